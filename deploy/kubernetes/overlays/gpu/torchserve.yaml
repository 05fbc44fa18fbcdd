apiVersion: apps/v1
kind: Deployment
metadata:
  name: torchserve
spec:
  template:
    spec:
      # The label that NVIDIA's GPU Operator gives its nodes.
      nodeSelector: {nvidia.com/gpu.present: "true"}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: server
          env:
            - {name: RITORNELLO_REQUIRE_GPU, value: "true"}
          resources:
            requests: {cpu: "1", memory: 3Gi}
            limits: {memory: 6Gi, nvidia.com/gpu: 1}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: torchserve
spec:
  minReplicas: 1
  maxReplicas: 4
