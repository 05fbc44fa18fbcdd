# Moves the segmenter's network out of the segmentation pods, to TorchServe.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - torchserve.yaml
components:
  - ../servers
patches:
  - path: segmentation.yaml
