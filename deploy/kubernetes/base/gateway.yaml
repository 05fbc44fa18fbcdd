apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  labels: {app.kubernetes.io/name: gateway, app.kubernetes.io/component: server}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gateway}
    spec:
      containers:
        - name: server
          image: localhost/ritornello/gateway
          env:
            - {name: RITORNELLO_ALIGNMENT_ADDRESS, value: "dns:///alignment:50052"}
            - {name: RITORNELLO_SEGMENTATION_ADDRESS, value: "dns:///segmentation:50051"}
            - name: RITORNELLO_API_KEYS
              valueFrom:
                secretKeyRef: {name: ritornello, key: api-keys}
          ports:
            - {name: http, containerPort: 8080}
            - {name: grpc, containerPort: 8081}
          startupProbe:
            httpGet: {port: http, path: /healthz}
          readinessProbe:
            # With one service down, the other's calls and half of a guide are still answered.
            httpGet: {port: http, path: "/readyz?need=any"}
          livenessProbe:
            httpGet: {port: http, path: /healthz}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {cpu: "2", memory: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {app.kubernetes.io/name: gateway}
  ports:
    - {name: http, port: 8080}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway-grpc
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: gateway}
  ports:
    - {name: grpc, port: 8081, appProtocol: kubernetes.io/h2c}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gateway
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  maxReplicas: 10
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: gateway}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 8080}, {port: 8081}]
  egress:
    - to:
        - podSelector: {matchLabels: {app.kubernetes.io/name: alignment}}
      ports: [{port: 50052}]
    - to:
        - podSelector: {matchLabels: {app.kubernetes.io/name: segmentation}}
      ports: [{port: 50051}]
