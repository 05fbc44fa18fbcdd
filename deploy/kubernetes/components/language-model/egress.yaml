# To a pod with this label in any namespace, or over HTTPS to a public address. Narrow it to the one that you use.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: language-model
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: alignment}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector: {}
          podSelector: {matchLabels: {app.kubernetes.io/component: language-model}}
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
      ports: [{port: 443}]
