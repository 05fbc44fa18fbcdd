apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - gateway.yaml
  - alignment.yaml
  - segmentation.yaml
  - redis.yaml
components:
  - ../components/servers
