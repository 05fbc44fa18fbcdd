apiVersion: apps/v1
kind: Deployment
metadata:
  name: segmentation
  labels: {app.kubernetes.io/name: segmentation, app.kubernetes.io/component: server}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: segmentation}
  template:
    metadata:
      labels: {app.kubernetes.io/name: segmentation}
    spec:
      containers:
        - name: server
          image: localhost/ritornello/segmentation
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: ritornello, key: redis-password}
            - {name: RITORNELLO_REDIS_URL, value: "redis://:$(REDIS_PASSWORD)@redis:6379/0"}
          ports:
            - {name: grpc, containerPort: 50051}
          startupProbe:
            grpc: {port: 50051, service: liveness}
          readinessProbe:
            grpc: {port: 50051}
          livenessProbe:
            grpc: {port: 50051, service: liveness}
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {cpu: "2", memory: 4Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: segmentation
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: segmentation}
  ports:
    - {name: grpc, port: 50051, appProtocol: kubernetes.io/h2c}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: segmentation
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: segmentation}
  maxReplicas: 20
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: segmentation
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: segmentation}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: segmentation
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: segmentation}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector: {matchLabels: {app.kubernetes.io/name: gateway}}
      ports: [{port: 50051}]
  egress:
    - to:
        - podSelector: {matchLabels: {app.kubernetes.io/name: redis}}
      ports: [{port: 6379}]
