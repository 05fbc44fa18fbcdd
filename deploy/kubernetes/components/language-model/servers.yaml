apiVersion: apps/v1
kind: Deployment
metadata:
  name: alignment
spec:
  template:
    spec:
      containers:
        - name: server
          env:
            - name: RITORNELLO_LANGUAGE_MODEL_URL
              valueFrom:
                secretKeyRef: {name: language-model, key: url}
            - name: RITORNELLO_LANGUAGE_MODEL
              valueFrom:
                secretKeyRef: {name: language-model, key: model}
            - name: RITORNELLO_LANGUAGE_MODEL_KEY
              valueFrom:
                secretKeyRef: {name: language-model, key: key, optional: true}
            - {name: RITORNELLO_TIMEOUT_SECONDS, value: "900"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  template:
    spec:
      containers:
        - name: server
          env:
            - {name: RITORNELLO_TIMEOUT_SECONDS, value: "900"}
