apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: ritornello
spec:
  groups:
    - name: ritornello
      rules:
        - alert: RitornelloGatewayGone
          expr: absent(ritornello_calls_admitted{job="gateway"})
          for: 2m
          labels: {severity: critical}
          annotations: {summary: No gateway can be scraped.}
        - alert: RitornelloServiceDown
          expr: max by (part) (ritornello_ready{job="gateway"}) == 0
          for: 2m
          labels: {severity: critical}
          annotations: {summary: "No gateway reaches a ready {{ $labels.part }} pod."}
        - alert: RitornelloCallsFail
          expr: |
            sum(rate(ritornello_calls_total{job="gateway", code=~"internal|unavailable|deadline_exceeded"}[5m]))
              / sum(rate(ritornello_calls_total{job="gateway"}[5m])) > 0.01
          for: 5m
          labels: {severity: critical}
          annotations: {summary: Over 1% of calls fail through no fault of the caller.}
        - alert: RitornelloShedsLoad
          expr: |
            sum by (job) (rate(ritornello_calls_total{code="overloaded"}[5m]))
              / sum by (job) (rate(ritornello_calls_total[5m])) > 0.05
          for: 10m
          labels: {severity: warning}
          annotations: {summary: "{{ $labels.job }} turns away over 5% of calls."}
        - alert: RitornelloSlow
          expr: |
            histogram_quantile(0.95, sum by (le, operation) (
              rate(ritornello_call_seconds_bucket{job="gateway", operation=~"segment|align|make_guide"}[5m])
            )) > 5
          for: 10m
          labels: {severity: warning}
          annotations: {summary: "One {{ $labels.operation }} call in twenty takes over 5 s."}
