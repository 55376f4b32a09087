//! A run: its tree of delegations, and whether the split was worth it.

use crate::terminal::Page;
use crate::terminal::columns::{self, Cell};
use crate::terminal::local_time;
use crate::terminal::style::{self, BOLD, DIM};
use std::collections::{HashMap, HashSet};
use told_core::text::{counted, percent, thousands};
use told_core::{Row, RunInfo, RunOverview};

pub fn heading(page: &mut Page, info: &RunInfo) {
    page.heading(if info.title.is_empty() { "A run" } else { &info.title }, "");
    let started = info.started_at.map(|at| local_time(Some(at), "%Y-%m-%d %H:%M"));
    let about = [info.project.clone(), started, Some(format!("run {}", info.id))];
    page.paragraph(DIM, &about.into_iter().flatten().collect::<Vec<_>>().join(", "));
}

pub fn tree(page: &mut Page, rows: &[Row]) {
    let mut cells = Vec::new();
    let ids: HashSet<&String> = rows.iter().map(|row| &row.id).collect();
    let mut children: HashMap<Option<&String>, Vec<&Row>> = HashMap::new();
    for row in rows.iter().rev() {
        children.entry(row.parent.as_ref().filter(|parent| ids.contains(parent))).or_default().push(row);
    }
    let mut below = |parent, depth: usize| children.remove(&parent).into_iter().flatten().map(move |row| (row, depth));
    let mut pending: Vec<(&Row, usize)> = below(None, 0).collect();
    while let Some((row, depth)) = pending.pop() {
        pending.extend(below(Some(&row.id), depth + 1));
        cells.push([
            Cell::text(&format!("{}{}", "└ ".repeat(depth), row.agent_type), 32).styled(BOLD),
            Cell::text(&row.id, usize::MAX).styled(DIM),
            Cell::number(Some(thousands(row.input_tokens))),
            Cell::number(row.classes.map(|classes| percent(classes.inherited_fraction))),
            Cell::number(Some(thousands(row.returned_tokens))),
            findings(row),
        ]);
    }
    columns::lines(["agent", "id", "tokens", "inherited", "returned", "findings"], &cells)
        .iter()
        .for_each(|line| page.line(&format!("  {line}")));
}

/// The names of a row's findings, in the colour of the worst.
pub fn findings(row: &Row) -> Cell {
    let mut names: Vec<String> = Vec::new();
    for finding in &row.findings {
        let name = finding.tool.as_ref().map_or(finding.rule.to_string(), |tool| format!("{}({tool})", finding.rule));
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let worst = row.findings.iter().map(|finding| finding.severity).max();
    Cell::text(&names.join(", "), 80).styled(worst.map_or(DIM, style::of_severity))
}

pub fn worth(page: &mut Page, overview: &RunOverview) {
    let worth = &overview.worth;
    page.gap();
    for (label, verdict) in [
        ("permissions", &worth.permission),
        ("context", &worth.context),
        ("economy", &worth.economy),
        ("time", &worth.time),
    ] {
        page.field(label, &verdict.text);
    }
    for chain in &overview.chains {
        page.field("chain", &chain.summary);
        for stage in chain.stages.iter().filter(|stage| !stage.sources.is_empty()) {
            let sources: Vec<String> =
                stage.sources.iter().map(|source| format!("{} ({})", source.label, thousands(source.tokens))).collect();
            page.field(
                "",
                &format!(
                    "{} inherited {} from {}",
                    stage.agent_type,
                    counted(stage.inherited_tokens, "token"),
                    sources.join(", ")
                ),
            );
        }
    }
}
