# For the cluster's default ingress class, with the certificate for both hosts in the Secret `ritornello-tls`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ingress.yaml
patches:
  - patch: |
      apiVersion: v1
      kind: Service
      metadata:
        name: gateway-grpc
        annotations: {traefik.ingress.kubernetes.io/service.serversscheme: h2c}
