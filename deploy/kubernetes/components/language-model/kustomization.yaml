# Offers the method language-model. The secret `language-model` has its `url`, its `model` and any `key`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - egress.yaml
patches:
  - path: servers.yaml
