# Replacing a pod drops no call. Clients look a headless Service's name up again whenever a connection ends, so a
# stopping pod serves on until DNS has forgotten it (30 s at most) and every connection has ended once more.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  minReadySeconds: 10
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/component: server}
    spec:
      terminationGracePeriodSeconds: 80
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/component: server}
          matchLabelKeys: [app.kubernetes.io/name]
      containers:
        - name: server
          env:
            - {name: RITORNELLO_CONNECTION_SECONDS, value: "10"}
            - {name: RITORNELLO_DRAIN_SECONDS, value: "5"}
          lifecycle:
            preStop:
              sleep: {seconds: 45}
