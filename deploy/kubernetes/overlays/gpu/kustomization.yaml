apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ritornello
resources:
  - ../../base
components:
  - ../../components/torchserve
patches:
  - path: torchserve.yaml
images:
  - {name: localhost/ritornello/torchserve, newName: localhost/ritornello/torchserve-cuda}
