apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      serviceAccountName: ritornello
      # They would add variables named after Services, and a server refuses a RITORNELLO_ one that it does not know.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          startupProbe: {periodSeconds: 3, timeoutSeconds: 10, failureThreshold: 60}
          readinessProbe: {timeoutSeconds: 10}
          livenessProbe: {timeoutSeconds: 10, failureThreshold: 6}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
