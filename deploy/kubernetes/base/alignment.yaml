apiVersion: apps/v1
kind: Deployment
metadata:
  name: alignment
  labels: {app.kubernetes.io/name: alignment, app.kubernetes.io/component: server}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: alignment}
  template:
    metadata:
      labels: {app.kubernetes.io/name: alignment}
    spec:
      containers:
        - name: server
          image: localhost/ritornello/alignment
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: ritornello, key: redis-password}
            - {name: RITORNELLO_REDIS_URL, value: "redis://:$(REDIS_PASSWORD)@redis:6379/0"}
          ports:
            - {name: grpc, containerPort: 50052}
          startupProbe:
            grpc: {port: 50052, service: liveness}
          readinessProbe:
            grpc: {port: 50052}
          livenessProbe:
            grpc: {port: 50052, service: liveness}
          resources:
            requests: {cpu: 500m, memory: 384Mi}
            limits: {cpu: "2", memory: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: alignment
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: alignment}
  ports:
    - {name: grpc, port: 50052, appProtocol: kubernetes.io/h2c}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: alignment
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: alignment}
  maxReplicas: 20
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: alignment
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: alignment}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: alignment
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: alignment}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector: {matchLabels: {app.kubernetes.io/name: gateway}}
      ports: [{port: 50052}]
  egress:
    - to:
        - podSelector: {matchLabels: {app.kubernetes.io/name: redis}}
      ports: [{port: 6379}]
