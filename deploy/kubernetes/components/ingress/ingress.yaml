apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: http
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 64m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "130"
    traefik.ingress.kubernetes.io/router.tls: "true"
spec:
  tls:
    - {hosts: [ritornello.example.com], secretName: ritornello-tls}
  rules:
    - host: ritornello.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: gateway, port: {name: http}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: grpc
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: GRPC
    nginx.ingress.kubernetes.io/proxy-body-size: "0" # A stream has no end; the gateway limits each message.
    nginx.ingress.kubernetes.io/proxy-read-timeout: "130"
    traefik.ingress.kubernetes.io/router.tls: "true"
spec:
  tls:
    - {hosts: [grpc.ritornello.example.com], secretName: ritornello-tls}
  rules:
    - host: grpc.ritornello.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: gateway-grpc, port: {name: grpc}}
