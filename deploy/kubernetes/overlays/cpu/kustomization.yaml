# The segmentation pods run the network themselves. To run it on TorchServe, add the component `torchserve`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ritornello
resources:
  - ../../base
