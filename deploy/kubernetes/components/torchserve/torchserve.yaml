apiVersion: apps/v1
kind: Deployment
metadata:
  name: torchserve
  labels: {app.kubernetes.io/name: torchserve, app.kubernetes.io/component: server}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: torchserve}
  template:
    metadata:
      labels: {app.kubernetes.io/name: torchserve}
    spec:
      containers:
        - name: server
          image: localhost/ritornello/torchserve
          ports:
            - {name: grpc, containerPort: 7070}
          # Each check is a real prediction: TorchServe's own ping answers even with no working model.
          startupProbe:
            exec: &check
              command: [ritornello, torchserve, check]
          readinessProbe:
            exec: *check
            periodSeconds: 15
          livenessProbe:
            exec: *check
            periodSeconds: 60
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {cpu: "2", memory: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: torchserve
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: torchserve}
  ports:
    - {name: grpc, port: 7070, appProtocol: kubernetes.io/h2c}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: torchserve
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: torchserve}
  maxReplicas: 10
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: torchserve
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: torchserve}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: torchserve
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: torchserve}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {matchLabels: {app.kubernetes.io/name: segmentation}}
      ports: [{port: 7070}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: segmentation-to-torchserve
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: segmentation}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector: {matchLabels: {app.kubernetes.io/name: torchserve}}
      ports: [{port: 7070}]
