# For Prometheus, on the counters of collector.yaml.
groups:
  - name: told
    rules:
      - alert: AgentInheritsItsParentsContext
        expr: |
          sum by (gen_ai_agent_name) (increase(told_inheriting_delegations_total[1d]))
            / (sum by (gen_ai_agent_name) (increase(told_delegations_total[1d])) >= 5)
            > 0.25
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.gen_ai_agent_name }} was handed its parent's conversation in over a quarter of a day's delegations."
