rule_files: [rules.yaml]
evaluation_interval: 1h
tests:
  - interval: 1h
    input_series:
      - { series: 'told_delegations_total{gen_ai_agent_name="reviewer"}', values: 0+2x24 }
      - { series: 'told_inheriting_delegations_total{gen_ai_agent_name="reviewer"}', values: 0+1x24 }
      # One in ten is too few.
      - { series: 'told_delegations_total{gen_ai_agent_name="scout"}', values: 0+10x24 }
      - { series: 'told_inheriting_delegations_total{gen_ai_agent_name="scout"}', values: 0+1x24 }
      # Two delegations are too few to judge by.
      - { series: 'told_delegations_total{gen_ai_agent_name="writer"}', values: 0x11 2x12 }
      - { series: 'told_inheriting_delegations_total{gen_ai_agent_name="writer"}', values: 0x11 2x12 }
    alert_rule_test:
      - eval_time: 24h
        alertname: AgentInheritsItsParentsContext
        exp_alerts:
          - exp_labels: { gen_ai_agent_name: reviewer, severity: warning }
            exp_annotations:
              summary: "reviewer was handed its parent's conversation in over a quarter of a day's delegations."
