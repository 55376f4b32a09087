//! Answers of about 2,000 tokens at most. Whatever is left out is counted, and can be read with another call.
//!
//! A key that starts with `quoted` holds words from a log or a file.

use serde_json::{Value, json};
use told_core::text::{listed, outline, start_of};
use told_core::{Delegation, Finding, Inspection, Part, PartKind, Place, Step, StepDetail, Timeline, TimelineEntry};

const PAGE_BYTES: usize = 6000;
const STEPS_IN_A_PAGE: usize = 30;
const LINE_CHARS: usize = 160;
const PASSAGE_CHARS: usize = 700;
const MOST_PARTS: usize = 12;
const MOST_TOOLS: usize = 20;
/// Further findings get only their names.
const MOST_FINDINGS_IN_FULL: usize = 4;
const MOST_FINDINGS_NAMED: usize = 10;

pub fn row(child @ Inspection { facts, .. }: &Inspection) -> Value {
    let findings = &Vec::from_iter(child.listed_findings());
    json!({
        "id": facts.id,
        "spawned_at": facts.spawned_at,
        "agent": facts.agent_type,
        "status": facts.status,
        "quoted_task": facts.description.as_deref().or(facts.task()).map(|task| outline(task, LINE_CHARS)),
        "total_findings": findings.len(),
        "findings": names(findings),
    })
}

pub fn delegation(child @ Inspection { facts, figures, unchecked, .. }: &Inspection) -> Value {
    let findings = Vec::from_iter(child.listed_findings());
    let passage = |text: Option<&str>| text.map(|text| outline(text, PASSAGE_CHARS));
    // The harness's own text is seldom the cause, and comes in many parts.
    let written = (1..).zip(&facts.input).filter(|(_, part)| part.kind != PartKind::Harness);
    let parts = written.take(MOST_PARTS).map(|(number, part): (usize, _)| {
        json!({ "part": number, "kind": part.kind, "path": part.path, "evidence": part.evidence,
                "tokens": figures.of_parts([part]).to_string(), "late": part.late.then_some(true) })
    });
    let (in_full, named) = findings.split_at(findings.len().min(MOST_FINDINGS_IN_FULL));
    json!({
        "id": facts.id,
        "parent": facts.parent,
        "agent": facts.agent_type,
        "status": facts.status,
        "model": facts.model.ran,
        "spawned_at": facts.spawned_at,
        "quoted_person": facts.asked.as_deref().map(|asked| outline(asked, 2 * LINE_CHARS)),
        "quoted_task": passage(facts.task()),
        "input_tokens": figures.input.to_string(),
        "copied_from_parent": figures.inherited_share.in_words(),
        "total_parts": facts.input.len(),
        "parts": Vec::from_iter(parts),
        "tools": listed(&facts.tools.names, MOST_TOOLS),
        "tools_are_all": facts.tools.complete,
        "total_steps": facts.child_log.as_ref().map(|_| facts.listed_steps().count()),
        "total_replies": facts.replies().count(),
        "quoted_last_reply": passage(facts.report.as_ref().map(|reply| &*reply.text)),
        "total_findings": findings.len(),
        "findings": Vec::from_iter(in_full.iter().map(|it| finding(it, facts))),
        "more_findings": names(named),
        "not_checked": Vec::from_iter(unchecked.iter().map(|it| &it.reason)),
    })
}

/// For a spawn that has not happened, whose parts have no numbers that `read` could take.
pub fn planned_finding(planned: &Finding, facts: &Delegation) -> Value {
    let mut answer = finding(planned, facts);
    answer["at"]["part"].take();
    answer
}

fn finding(finding: &Finding, facts: &Delegation) -> Value {
    let place = finding.marks.first().map(|mark| match mark.place {
        Place::Input { part, span, .. } => {
            let own = facts.input.get(part);
            let words = own.and_then(|own| own.text.as_deref()).map(|text| outline(span.of(text), LINE_CHARS));
            json!({ "part": part + 1, "kind": own.map(|own| own.kind), "path": own.map(|own| &own.path), "quoted": words })
        }
        Place::FrontMatter { line } => json!({ "path": facts.definition.as_ref().map(|it| &it.path), "line": line }),
        Place::Step { step } => json!({ "step": facts.step_number(step) }),
        Place::Reply { reply, .. } | Place::Retold { reply, .. } => json!({ "reply": reply + 1 }),
        Place::Person { message, span } => {
            json!({ "quoted_person": facts.person_said.get(message).map(|said| outline(span.of(&said.text), LINE_CHARS)) })
        }
    });
    json!({
        "rule": finding.rule,
        "severity": finding.severity.name(),
        "message": outline(&finding.message, 2 * LINE_CHARS),
        "at": place,
        "fix": outline(&finding.fix, 2 * LINE_CHARS),
    })
}

fn names(findings: &[&Finding]) -> String {
    let name = |finding: &&Finding| format!("{}: {}", finding.severity.name(), finding.title());
    listed(&Vec::from_iter(findings.iter().map(name)), MOST_FINDINGS_NAMED)
}

pub fn steps(facts: &Delegation, offset: usize) -> Value {
    let entries = Timeline::of(facts).entries;
    json!({
        "total_steps": entries.len(),
        "gap": facts.child_log.is_none().then_some("The child's own log was not found, so its steps are not known."),
        "steps": Vec::from_iter(entries.iter().skip(offset).take(STEPS_IN_A_PAGE).map(step_line)),
        "next_offset": Some(offset.saturating_add(STEPS_IN_A_PAGE)).filter(|&next| next < entries.len()),
    })
}

fn step_line(entry: &TimelineEntry) -> Value {
    json!({ "step": entry.number, "what": entry.title, "quoted": entry.subject, "outcome": entry.outcome, "spawned": entry.spawned })
}

/// `step` is an index in `steps`, and `number` is what people call it.
pub fn step(facts: &Delegation, step: usize, number: usize, offset: usize) -> Value {
    let detail = StepDetail::of(facts, step);
    let is_call = matches!(facts.steps[step], Step::Call(_));
    let own = detail.texts.iter().map(|text| match is_call {
        true => format!("[{:?}]\n{}", text.kind, text.text),
        false => text.text.clone(),
    });
    let told = detail.parts.iter().filter_map(|&part| facts.input.get(part)?.text.as_deref());
    let replied = detail.reply.and_then(|reply| facts.replies().nth(reply)).map(|reply| &*reply.text);
    let texts = Vec::from_iter(own.chain(told.chain(replied).map(Into::into)));
    let mut answer = page(&texts.join("\n"), offset);
    answer["about"] = step_line(&TimelineEntry::of(facts, step, number));
    answer
}

pub fn part(part: &Part, offset: usize) -> Value {
    let mut answer = part.text.as_deref().map_or_else(|| json!({ "gap": part.gap }), |text| page(text, offset));
    answer["about"] = json!({ "kind": part.kind, "author": part.author, "path": part.path, "evidence": part.evidence });
    answer
}

pub fn page(text: &str, offset: usize) -> Value {
    let start = start_of(text, offset).len();
    let shown = start_of(&text[start..], PAGE_BYTES);
    json!({ "quoted": shown, "bytes": text.len(), "next_offset": Some(start + shown.len()).filter(|&next| next < text.len()) })
}

/// Without the fields that are null or empty.
pub fn without_blanks(value: Value) -> Value {
    let is_blank = |value: &Value| value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty);
    match value {
        Value::Array(items) => items.into_iter().map(without_blanks).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(_, value)| !is_blank(value))
            .map(|(key, value)| (key, without_blanks(value)))
            .collect(),
        other => other,
    }
}
