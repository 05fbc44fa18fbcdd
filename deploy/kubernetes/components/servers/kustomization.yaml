# What the workloads have in common.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: pod.yaml
    target: {kind: Deployment}
  - path: replacing.yaml
    target: {kind: Deployment, labelSelector: app.kubernetes.io/component=server}
  - path: autoscaler.yaml
    target: {kind: HorizontalPodAutoscaler}
  - path: budget.yaml
    target: {kind: PodDisruptionBudget}
images:
  - {name: localhost/ritornello/.*, newTag: 0.2.0}
