//! One delegation: what the child was told, what it had, and what came of it.

use super::{diagnostic, short_path, word};
use crate::terminal::columns::{self, Cell};
use crate::terminal::style::{BOLD, DIM, paint};
use crate::terminal::{Page, safe};
use told_core::text::{counted, duration, listed, outline, percent, thousands};
use told_core::{Boundary, Delegation, Delivery, Inspection, Mechanism, Outcome, Part, PartKind, Tools};

const OPENING_CHARS: usize = 320;

pub fn heading(page: &mut Page, inspection: &Inspection) {
    let facts = &inspection.facts;
    let title = facts
        .description
        .as_ref()
        .map_or(facts.agent_type.clone(), |task| format!("{}: {}", facts.agent_type, outline(task, 60)));
    page.heading(&title, &facts.id);
}

/// With `full`, every text is printed whole.
pub fn account(page: &mut Page, inspection: &Inspection, project: Option<&str>, full: bool) {
    let (facts, worth) = (&inspection.facts, &inspection.worth);
    let opening = |text: &str| if full { text.trim().into() } else { outline(text, OPENING_CHARS) };
    heading(page, inspection);
    page.field("ran", &circumstances(inspection));
    facts.asked.iter().for_each(|asked| page.field("you typed", &opening(asked)));
    facts.task().iter().filter(|_| !full).for_each(|task| page.field("was told", &opening(task)));
    facts.refusal.iter().for_each(|refusal| page.field("refused", &opening(refusal)));
    if facts.started {
        page.table_field("input", &input_table(facts, project));
        let mut gaps: Vec<&str> = facts.input.iter().filter_map(|part| part.gap.as_deref()).collect();
        gaps.sort_unstable();
        gaps.dedup();
        if !gaps.is_empty() {
            page.field("not known", &gaps.join(" "));
        }
        inspection.boundary.iter().for_each(|boundary| page.field("tokens", &classes(boundary)));
        page.field("tools", &tools(&facts.tools));
        page.field("permissions", &worth.permission.text);
        page.field("context", &worth.context.text);
        calls(facts).iter().for_each(|calls| page.field("did", calls));
        page.field("returned", &returned(facts));
        page.field("economy", &worth.economy.text);
    }
    for silenced in &inspection.silenced {
        page.field("silenced", &format!("{}: {}", silenced.rule, silenced.reason));
    }
    if full {
        texts(page, facts, project);
    }
    inspection.findings.iter().for_each(|finding| diagnostic::finding(page, finding, facts, project));
}

/// Every part and reply, whole.
pub fn texts(page: &mut Page, facts: &Delegation, project: Option<&str>) {
    for part in &facts.input {
        let about = format!("{}, by {}, {}", word(part.kind), word(part.author), word(part.evidence));
        page.heading(&format!("  {}", source(part, project)), &about);
        match &part.text {
            Some(text) => page.quoted(&safe(text.trim_end())),
            None => page.quoted(&paint(DIM, part.gap.as_deref().unwrap_or("Not known."))),
        }
    }
    for reply in facts.replies() {
        page.heading("  reply", &counted(reply.tokens, "token"));
        page.quoted(&safe(&reply.text));
    }
}

fn circumstances(inspection: &Inspection) -> String {
    let facts = &inspection.facts;
    let remarks = [
        Some(word(facts.status)),
        inspection.worth.seconds.map(duration),
        (facts.mechanism != Mechanism::Call).then(|| word(facts.mechanism)),
        facts.background.then(|| "in the background".into()),
        (facts.depth > 1).then(|| format!("depth {}", facts.depth)),
        facts.model.ran.clone(),
        Some(format!("{} {}", facts.harness, facts.release.as_deref().unwrap_or_default()).trim_end().into()),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub fn source(part: &Part, project: Option<&str>) -> String {
    let path = part.path.as_deref().map(|path| short_path(path, project));
    path.or(part.label.as_deref()).map_or_else(|| word(part.kind), Into::into)
}

/// A line for each part that somebody wrote. History shares one, and so does all of the harness's own text.
pub fn input_table(facts: &Delegation, project: Option<&str>) -> Vec<String> {
    let (harness, written): (Vec<&Part>, Vec<&Part>) =
        facts.input.iter().partition(|part| part.kind == PartKind::Harness);
    let (known, unknown): (Vec<&Part>, Vec<&Part>) = harness.into_iter().partition(|part| part.text.is_some());
    let groups = written
        .chunk_by(|a, b| a.kind == PartKind::History && b.kind == PartKind::History)
        .chain([&known[..], &unknown]);
    let row = |parts: &[&Part]| {
        let first = parts.first()?;
        let name = match parts.len() {
            1 if first.path.is_none() && first.label.is_none() => String::new(),
            1 => source(first, project),
            count => counted(count, if first.kind == PartKind::History { "message" } else { "piece" }),
        };
        Some([
            Cell::text(&word(first.kind), 16).styled(if first.kind == PartKind::Harness { DIM } else { BOLD }),
            Cell::text(&if first.kind == PartKind::History { "the parent".into() } else { word(first.author) }, 16),
            Cell::text(&word(first.evidence), 16),
            Cell::number(first.text.is_some().then(|| thousands(parts.iter().map(|part| part.tokens).sum()))),
            Cell::text(
                &if first.late && first.kind != PartKind::Harness { format!("{name} (sent later)") } else { name },
                80,
            ),
        ])
    };
    columns::lines(["part", "author", "evidence", "tokens", "from"], &groups.filter_map(row).collect::<Vec<_>>())
}

pub fn classes(boundary: &Boundary) -> String {
    let input = thousands(boundary.input_tokens);
    let mut text = if boundary.is_partial && boundary.inherited_from_parent_tokens == 0 {
        format!("About {input} are readable.")
    } else {
        format!(
            "About {input}: {} setup, {} inherited ({} of the rest), {} task-specific.",
            thousands(boundary.setup_tokens),
            thousands(boundary.inherited_from_parent_tokens),
            percent(boundary.inherited_fraction),
            thousands(boundary.task_specific_tokens),
        )
    };
    if let Some(schemas) = boundary.tool_schema_tokens.map(thousands) {
        text += &format!(" Tool schemas add about {schemas}.");
    }
    if let Some(measured) = boundary.measured_input_tokens.map(thousands) {
        let gap = boundary.gap_tokens.map(|tokens| format!(", so about {} are in no file", thousands(tokens)));
        text += &format!(" The provider counted {measured}{}.", gap.unwrap_or_default());
    }
    text
}

fn tools(tools: &Tools) -> String {
    let names = |names: &[String]| if names.is_empty() { "none".into() } else { listed(names, 24) };
    let deferred = Some(&tools.deferred).filter(|deferred| !deferred.is_empty());
    let sentences = [
        tools.complete.then(|| format!("Had {}.", names(&tools.names))),
        deferred.map(|deferred| format!("On demand: {}.", listed(deferred, 6))),
        (!tools.complete).then(|| tools.gap.clone().unwrap_or_else(|| "The list is not recorded.".into())),
        (!tools.complete && !tools.names.is_empty()).then(|| format!("It had {}.", names(&tools.names))),
        tools
            .declared
            .as_ref()
            .filter(|&declared| !tools.complete || *declared != tools.names)
            .map(|declared| format!("Declared: {}.", names(declared))),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn calls(facts: &Delegation) -> Option<String> {
    let mut counts: Vec<(String, usize)> = Vec::new();
    for (_, call) in facts.calls() {
        let is_plain = matches!(call.outcome, Outcome::Worked | Outcome::Pending);
        let name = if is_plain { call.tool.clone() } else { format!("{} ({})", call.tool, word(call.outcome)) };
        match counts.iter_mut().find(|(counted, _)| *counted == name) {
            Some((_, count)) => *count += 1,
            None => counts.push((name, 1)),
        }
    }
    let calls: Vec<String> = counts.iter().map(|(name, count)| format!("{name} ×{count}")).collect();
    (!calls.is_empty()).then(|| calls.join(", "))
}

fn returned(facts: &Delegation) -> String {
    let Some(report) = &facts.report else { return facts.report_gap.clone().unwrap_or_else(|| "Nothing.".into()) };
    let delivery = match report.delivery {
        Delivery::Cut => ", cut short",
        Delivery::Lost => ", which never reached the parent",
        Delivery::Whole | Delivery::Unknown => "",
    };
    format!("{}{delivery}: {}", counted(report.tokens, "token"), outline(&report.text, OPENING_CHARS / 2))
}
