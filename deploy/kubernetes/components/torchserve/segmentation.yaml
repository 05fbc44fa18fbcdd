apiVersion: apps/v1
kind: Deployment
metadata:
  name: segmentation
spec:
  template:
    spec:
      containers:
        - name: server
          env:
            - {name: RITORNELLO_TORCHSERVE_ADDRESS, value: "dns:///torchserve:7070"}
