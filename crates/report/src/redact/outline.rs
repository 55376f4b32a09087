//! Shortens what stays home by default: tool traffic, withheld turns and later versions of files.

use super::edits::Edits;
use super::shorten::{LINE_CHARS, MARKER, REQUEST_CHARS, first_words, is_outline, size_only, without_pastes};
use super::{Content, RedactOptions, move_spans};
use crate::Report;
use crate::places::{Site, noted};
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::collections::BTreeMap;
use told_core::text::{counted, outline};
use told_core::{Call, Delegation, InspectedRun, Note, Outcome, PartKind, Passage, Place, Span, Step, Text, TurnRole};

struct Outliner<'a> {
    options: &'a RedactOptions,
    counts: BTreeMap<Content, usize>,
    /// By the id of the run, for a turn, or of the delegation.
    edits: FxHashMap<(String, Site), Edits>,
}

/// Returns how many texts of each kind it shortened.
pub(super) fn apply(report: &mut Report, options: &RedactOptions) -> BTreeMap<Content, usize> {
    let mut outliner = Outliner { options, counts: BTreeMap::new(), edits: FxHashMap::default() };
    for run in &mut report.runs {
        outliner.turns(run, &report.notes);
        outliner.delegations(run, &report.notes);
    }
    let edits = |facts: &Delegation, site| {
        let owner = if matches!(site, Site::Turn(_)) { &facts.run } else { &facts.id };
        outliner.edits.get(&(owner.clone(), site))
    };
    move_spans(report, |facts, _, site, span| edits(facts, site).map_or(span, |edits| edits.moved(span)));

    for run in &mut report.runs {
        for inspection in &mut run.delegations {
            let facts = &inspection.facts;
            for note in &mut report.notes {
                match noted(note, facts) {
                    _ if note.delegation != facts.id => {}
                    Some((site, span)) if !span.is_empty() => {
                        note.quote = site.text(facts, &run.turns).map_or("", |text| span.of(text)).to_owned();
                    }
                    // Its words are no longer in the run, so nothing says that they may leave.
                    _ => note.quote = size_only(&note.quote).apply(&note.quote).unwrap_or(note.quote.clone()),
                }
            }
            if let Some(boundary) = &mut inspection.boundary {
                boundary.withheld_lines.dedup_by_key(|line| (line.turn, line.span));
                boundary.crossed.iter_mut().for_each(|crossed| crossed.spans.dedup());
            }
        }
    }
    outliner.counts
}

impl Outliner<'_> {
    fn turns(&mut self, run: &mut InspectedRun, notes: &[Note]) {
        // What crossed leaves with the child's input anyway, and what a note marks was chosen to leave.
        let mut kept = vec![Vec::new(); run.turns.len()];
        for inspection in &run.delegations {
            let copies = inspection.boundary.iter().flat_map(|boundary| &boundary.copies);
            let crossed = inspection.boundary.iter().flat_map(|boundary| &boundary.crossed);
            let spans = (copies.map(|copy| (Site::Turn(copy.turn), copy.turn_span)))
                .chain(crossed.flat_map(|turn| turn.spans.iter().map(|&span| (Site::Turn(turn.turn), span))))
                .chain(notes.iter().filter_map(|note| noted(note, &inspection.facts)));
            for (site, span) in spans {
                if let Site::Turn(turn) = site {
                    kept.get_mut(turn).into_iter().for_each(|kept| kept.push(span));
                }
            }
        }
        for (index, (turn, kept)) in run.turns.iter_mut().zip(kept).enumerate() {
            let is_request = || run.delegations.iter().any(|child| child.facts.asked.as_ref() == Some(&turn.text));
            let (content, edits) = match turn.role {
                _ if turn.outlined_from.is_some() => continue,
                TurnRole::Result => (Content::ToolResults, size_only(&turn.text)),
                TurnRole::Call if turn.subject.as_deref() == Some(turn.text.trim()) => continue,
                TurnRole::Call => (Content::ToolResults, size_only(&turn.text)),
                TurnRole::Person if is_request() => (Content::Withheld, first_words(&turn.text, kept, REQUEST_CHARS)),
                _ => (Content::Withheld, first_words(&turn.text, kept, LINE_CHARS)),
            };
            let bytes = turn.text.len();
            if self.shorten(content, &mut turn.text, &edits) {
                turn.outlined_from = Some(bytes);
                self.edits.insert((run.info.id.clone(), Site::Turn(index)), edits);
            }
        }
    }

    fn delegations(&mut self, run: &mut InspectedRun, notes: &[Note]) {
        for inspection in &mut run.delegations {
            let copies = || inspection.boundary.iter().flat_map(|boundary| &boundary.copies);
            let is_pasted = |copy: &&Passage| is_traffic(copy.source);
            let marks = inspection.findings.iter().flat_map(|finding| &finding.marks);
            let is_in_paste = |site: Site, span: Span| {
                let mut pastes = copies().filter(is_pasted).map(|copy| copy.child);
                pastes.any(|at| Site::Part(at.part) == site && at.span.start < span.end && span.start < at.span.end)
            };
            let marked = marks.filter_map(|mark| match mark.place {
                Place::Input { part, span, focus } => Some((Site::Part(part), span, focus.is_some())),
                _ => None,
            });
            let noted = notes.iter().filter_map(|note| noted(note, &inspection.facts));
            // Of a paste, only a sentence whose very words are at fault is kept.
            let marked: Vec<_> = (marked.chain(noted.map(|(site, span)| (site, span, false))))
                .filter(|&(site, span, is_at_fault)| is_at_fault || !is_in_paste(site, span))
                .collect();
            let facts = &mut inspection.facts;

            for (index, part) in facts.input.iter_mut().enumerate() {
                if let Some(later) = &mut part.later_text {
                    self.shorten(Content::LaterText, later, &size_only(later));
                }
                let Some(text) = &mut part.text else { continue };
                let kept = marked.iter().filter(|(site, ..)| *site == Site::Part(index)).map(|(_, span, _)| *span);
                let sends_traffic = self.options.include.contains(&Content::ToolResults);
                let (content, edits) = if part.turn_role.is_some_and(is_traffic) && !sends_traffic {
                    (Content::ToolResults, size_only(text))
                } else if self.options.outline.contains(&part.kind) {
                    (Content::Parts, first_words(text, kept.collect(), 0))
                } else if part.kind == PartKind::Task {
                    let pasted = copies().filter(is_pasted).filter(|copy| copy.child.part == index);
                    (Content::ToolResults, without_pastes(text, pasted, &kept.collect::<Vec<_>>()))
                } else {
                    continue;
                };
                if self.shorten(content, text, &edits) {
                    self.edits.insert((facts.id.clone(), Site::Part(index)), edits);
                }
            }
            if let Some(asked) = facts.asked.as_mut().filter(|_| !self.options.include.contains(&Content::Withheld)) {
                first_words(asked, Vec::new(), REQUEST_CHARS).apply(asked).into_iter().for_each(|t| *asked = t.into());
            }
            let own_calls = facts.steps.iter_mut().filter_map(|step| match step {
                Step::Call(call) => Some(call),
                _ => None,
            });
            own_calls.chain(&mut facts.parent_errors).for_each(|call| self.call(call));
        }
    }

    fn call(&mut self, call: &mut Call) {
        if !has_only_names(call) {
            let edits = size_only(&call.input);
            self.shorten(Content::ToolResults, &mut call.input, &edits);
        }
        let Some(result) = call.result.as_mut().filter(|result| !is_outline(result)) else { return };
        let first_line = result.trim().lines().next().unwrap_or_default();
        let size = format!("{MARKER}{}]", counted(call.result_bytes.max(result.len()), "byte"));
        // An error's first line says why it failed; the lines after it quote code.
        let line = match call.outcome {
            _ if first_line.is_empty() => return,
            Outcome::Worked | Outcome::Pending => size,
            _ if first_line == result.trim() && first_line.len() <= LINE_CHARS => return,
            _ => format!("{} {size}", outline(first_line, LINE_CHARS)),
        };
        let mut edits = Edits::default();
        edits.replace(Span::new(0, result.len()), line);
        self.shorten(Content::ToolResults, result, &edits);
    }

    fn shorten(&mut self, content: Content, text: &mut Text, edits: &Edits) -> bool {
        if edits.is_empty() || self.options.include.contains(&content) {
            return false;
        }
        edits.apply(text).into_iter().for_each(|edited| *text = edited.into());
        *self.counts.entry(content).or_default() += 1;
        true
    }
}

fn is_traffic(role: TurnRole) -> bool {
    matches!(role, TurnRole::Call | TurnRole::Result)
}

/// Whether the arguments say no more than the call's subject, and some options.
fn has_only_names(call: &Call) -> bool {
    let is_name = |value: &Value| match value {
        Value::String(text) => {
            call.subject.as_ref() == Some(text)
                || text.len() <= LINE_CHARS && text.chars().all(|c| c.is_alphanumeric() || "/\\._-*:~".contains(c))
        }
        _ => !value.is_array() && !value.is_object(),
    };
    matches!(serde_json::from_str(&call.input), Ok(Value::Object(arguments)) if arguments.values().all(is_name))
}
