//! Runs as OpenTelemetry traces: a span for the run, and under it a span per spawn.
//!
//! Invariant: no prompt text, title or finding's message goes in, only names, figures and rules.
//! Ids are hashes of the harness's own ids, so the same run always gives the same spans.

use crate::Report;
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::common::v1::any_value::Value;
use opentelemetry_proto::tonic::common::v1::{AnyValue, ArrayValue, InstrumentationScope, KeyValue};
use opentelemetry_proto::tonic::resource::v1::Resource;
use opentelemetry_proto::tonic::trace::v1::{ResourceSpans, ScopeSpans, Span, Status, span, status};
use rustc_hash::FxHashSet;
use told_core::{InspectedRun, Inspection, RuleName, Severity, Timestamp};

pub fn otlp(report: &Report) -> ExportTraceServiceRequest {
    let scope =
        InstrumentationScope { name: "told".into(), version: env!("CARGO_PKG_VERSION").into(), ..Default::default() };
    let resource_spans = report.runs.iter().map(|run| ResourceSpans {
        resource: Some(Resource {
            attributes: attributes([("service.name", text(&run.info.harness))]),
            ..Default::default()
        }),
        scope_spans: vec![ScopeSpans { scope: Some(scope.clone()), spans: spans(run), ..Default::default() }],
        ..Default::default()
    });
    ExportTraceServiceRequest { resource_spans: resource_spans.collect() }
}

/// One line of OTLP's JSON encoding, as the Collector's file receiver reads it.
pub fn otlp_json(report: &Report) -> String {
    serde_json::to_string(&otlp(report)).expect("traces have only string keys") + "\n"
}

fn spans(run: &InspectedRun) -> Vec<Span> {
    let info = &run.info;
    let id = |of: &str, own: &str, bytes: usize| {
        blake3::hash([of, &info.harness, own].join("\0").as_bytes()).as_bytes()[..bytes].to_vec()
    };
    let times = || run.delegations.iter().flat_map(|child| [child.facts.spawned_at, child.facts.ended_at]).flatten();
    let (start, end) = (times().chain(info.started_at).min(), times().chain(info.ended_at).max());
    let project = info.project.as_deref().and_then(|project| project.rsplit(['/', '\\']).find(|name| !name.is_empty()));
    let root = Span {
        trace_id: id("trace", &info.id, 16),
        span_id: id("run", &info.id, 8),
        name: "run".into(),
        kind: span::SpanKind::Internal.into(),
        start_time_unix_nano: nanoseconds(start),
        end_time_unix_nano: nanoseconds(end),
        attributes: attributes([("gen_ai.conversation.id", text(&info.id)), ("told.project", project.and_then(text))]),
        ..Span::default()
    };
    let exported: FxHashSet<_> = run.delegations.iter().map(|child| child.facts.id.as_str()).collect();
    let spawn = |child: &Inspection| {
        let facts = &child.facts;
        // A receiver holds back or drops a span whose parent never comes, so such a child goes under the run.
        let parent = facts.parent.as_deref().filter(|parent| exported.contains(parent));
        let began = facts.spawned_at.or(start);
        let errors = child.findings.iter().filter(|finding| finding.severity == Severity::Error);
        let message = errors.map(|finding| finding.rule.as_str()).collect::<Vec<_>>().join(", ");
        Span {
            span_id: id("spawn", &facts.id, 8),
            parent_span_id: parent.map_or(root.span_id.clone(), |parent| id("spawn", parent, 8)),
            name: format!("invoke_agent {}", facts.agent_type),
            start_time_unix_nano: nanoseconds(began),
            end_time_unix_nano: nanoseconds(facts.ended_at.max(began)),
            attributes: [root.attributes.clone(), facts_of(child), figures_of(child)].concat(),
            status: (!message.is_empty()).then(|| Status { code: status::StatusCode::Error.into(), message }),
            ..root.clone()
        }
    };
    std::iter::once(root.clone()).chain(run.delegations.iter().map(spawn)).collect()
}

fn facts_of(child: &Inspection) -> Vec<KeyValue> {
    let (facts, findings) = (&child.facts, &child.findings);
    let with = |severity| count(findings.iter().filter(|finding| finding.severity == severity).count());
    let missing = findings.iter().filter(|finding| finding.rule == RuleName::MissingTool);
    attributes([
        ("gen_ai.operation.name", text("invoke_agent")),
        ("gen_ai.agent.name", text(&facts.agent_type)),
        ("gen_ai.response.model", facts.model.ran.as_deref().and_then(text)),
        ("told.delegation", text(&facts.id)),
        ("told.release", facts.release.as_deref().and_then(text)),
        ("told.depth", count(facts.depth as usize)),
        ("told.mechanism", word(facts.mechanism)),
        ("told.status", word(facts.status)),
        ("told.findings", texts(findings.iter().map(|finding| finding.rule.as_str()))),
        ("told.missing_tools", texts(missing.filter_map(|finding| finding.tool.as_deref()))),
        ("told.errors", with(Severity::Error)),
        ("told.warnings", with(Severity::Warning)),
        ("told.returned_tokens", count(child.worth.returned_tokens)),
    ])
}

/// Named as in `told inspect --json`. A figure that is not known is left out, since a zero would be queried as one.
fn figures_of(child: &Inspection) -> Vec<KeyValue> {
    let Some(boundary) = &child.boundary else { return Vec::new() };
    attributes([
        ("input_tokens", count(boundary.input_tokens)),
        ("setup_tokens", count(boundary.setup_tokens)),
        ("inherited_from_parent_tokens", count(boundary.inherited_from_parent_tokens)),
        ("task_specific_tokens", count(boundary.task_specific_tokens)),
        ("measured_input_tokens", boundary.measured_input_tokens.and_then(count)),
        ("parent_window_tokens", boundary.parent_window_tokens.and_then(count)),
        ("inherited_fraction", Some(Value::DoubleValue(boundary.inherited_fraction))),
        ("task_inherited_fraction", Some(Value::DoubleValue(boundary.task_inherited_fraction))),
        ("told.partial", boundary.is_partial.then_some(Value::BoolValue(true))),
        ("crossed_fraction", Some(Value::DoubleValue(boundary.crossed_fraction))),
    ])
}

fn attributes<const N: usize>(pairs: [(&str, Option<Value>); N]) -> Vec<KeyValue> {
    let known = pairs.into_iter().filter(|(_, value)| value.is_some());
    known
        .map(|(key, value)| KeyValue { key: key.into(), value: Some(AnyValue { value }), ..Default::default() })
        .collect()
}

fn text(text: &str) -> Option<Value> {
    Some(Value::StringValue(text.into()))
}

fn word(variant: impl serde::Serialize) -> Option<Value> {
    text(serde_json::to_value(variant).ok()?.as_str()?)
}

fn texts<'a>(texts: impl Iterator<Item = &'a str>) -> Option<Value> {
    let values: Vec<_> = texts.map(|each| AnyValue { value: text(each) }).collect();
    (!values.is_empty()).then_some(Value::ArrayValue(ArrayValue { values }))
}

fn count(count: usize) -> Option<Value> {
    count.try_into().ok().map(Value::IntValue)
}

fn nanoseconds(time: Option<Timestamp>) -> u64 {
    time.and_then(|time| time.as_nanosecond().try_into().ok()).unwrap_or_default()
}
