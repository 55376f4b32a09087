# For the OpenTelemetry Collector's contrib build. It counts, for each agent, the spans that `told export` sends.
receivers:
  otlp:
    protocols:
      http:
        endpoint: 127.0.0.1:4318

connectors:
  count:
    spans:
      told.delegations:
        description: Delegations whose inherited fraction is known.
        conditions:
          - 'attributes["inherited_fraction"] != nil'
        attributes:
          - key: gen_ai.agent.name
      told.inheriting.delegations:
        description: Delegations whose input was mostly a copy of most of the parent's conversation.
        # The fraction alone would accuse a small brief that quotes a plan which the parent also held.
        conditions:
          - 'attributes["inherited_fraction"] > 0.5 and attributes["crossed_fraction"] > 0.5'
        attributes:
          - key: gen_ai.agent.name

processors:
  deltatocumulative:
    max_stale: 48h

exporters:
  prometheus:
    endpoint: 127.0.0.1:8889
    metric_expiration: 48h

service:
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [count]
    metrics:
      receivers: [count]
      processors: [deltatocumulative]
      exporters: [prometheus]
