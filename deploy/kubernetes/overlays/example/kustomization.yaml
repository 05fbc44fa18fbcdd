# A whole deployment, to copy beside this folder and edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ritornello
resources:
  - ../cpu # or ../gpu
components:
  - ../../components/ingress
  - ../../components/metrics
images:
  - {name: localhost/ritornello/gateway, newName: registry.example.com/ritornello/gateway}
  - {name: localhost/ritornello/alignment, newName: registry.example.com/ritornello/alignment}
  - {name: localhost/ritornello/segmentation, newName: registry.example.com/ritornello/segmentation}
  - {name: localhost/ritornello/torchserve, newName: registry.example.com/ritornello/torchserve}
  - {name: localhost/ritornello/torchserve-cuda, newName: registry.example.com/ritornello/torchserve-cuda}
patches:
  - target: {kind: Ingress, name: http}
    patch: |
      - {op: replace, path: /spec/rules/0/host, value: music.example.com}
      - {op: replace, path: /spec/tls/0/hosts/0, value: music.example.com}
  - target: {kind: Ingress, name: grpc}
    patch: |
      - {op: replace, path: /spec/rules/0/host, value: grpc.music.example.com}
      - {op: replace, path: /spec/tls/0/hosts/0, value: grpc.music.example.com}
