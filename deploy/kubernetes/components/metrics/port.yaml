apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: server
          env:
            - {name: RITORNELLO_METRICS_PORT, value: "9090"}
          ports:
            - {name: metrics, containerPort: 9090}
