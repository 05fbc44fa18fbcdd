# Scraping and alerts, for the Prometheus Operator in the namespace `monitoring`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - scraping.yaml
  - alerts.yaml
patches:
  - path: port.yaml
    target: {kind: Deployment, name: gateway|alignment|segmentation}
