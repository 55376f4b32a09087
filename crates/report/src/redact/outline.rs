//! Shortens what stays home by default: tool traffic, withheld turns and later versions of files.
//!
//! What somebody said keeps its first words. What a tool read or wrote keeps only its size, since even a first line
//! is source code.

use super::edits::Edits;
use super::{Content, RedactOptions, move_spans};
use crate::Report;
use crate::places::{Site, noted};
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::collections::BTreeMap;
use told_core::text::{counted, outline, trimmed};
use told_core::{Call, Delegation, InspectedRun, Note, Outcome, Place, Span, Step, Text, TurnRole};

const LINE_CHARS: usize = 160;
/// The person's request is what a summary opens on, so it keeps more than a line.
const REQUEST_CHARS: usize = 600;
const MARKER: &str = "[outline of ";

pub(crate) fn is_outlined(text: &str) -> bool {
    text.contains(MARKER)
}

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
            let marks = inspection.findings.iter().flat_map(|finding| &finding.marks);
            let marked = marks.filter_map(|mark| match mark.place {
                Place::Input { part, span, .. } => Some((Site::Part(part), span)),
                _ => None,
            });
            let marked: Vec<_> = marked.chain(notes.iter().filter_map(|note| noted(note, &inspection.facts))).collect();
            let facts = &mut inspection.facts;

            for (index, part) in facts.input.iter_mut().enumerate() {
                if let Some(later) = &mut part.later_text {
                    self.shorten(Content::LaterText, later, &size_only(later));
                }
                let Some(text) = &mut part.text else { continue };
                let is_traffic = matches!(part.turn_role, Some(TurnRole::Call | TurnRole::Result));
                let (content, edits) = if is_traffic && !self.options.include.contains(&Content::ToolResults) {
                    (Content::ToolResults, size_only(text))
                } else if self.options.outline.contains(&part.kind) {
                    let kept = marked.iter().filter(|(site, _)| *site == Site::Part(index)).map(|(_, span)| *span);
                    (Content::Parts, first_words(text, kept.collect(), 0))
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

/// Whether this is already nothing but an outline, as in a report that is exported again.
fn is_outline(text: &str) -> bool {
    text.ends_with(']') && !text.contains('\n') && text.len() < REQUEST_CHARS * 5 && is_outlined(text)
}

fn size(text: &str) -> String {
    format!("{MARKER}{}, {}]", counted(text.lines().count(), "line"), counted(text.len(), "byte"))
}

fn size_only(text: &str) -> Edits {
    let mut edits = Edits::default();
    if !text.trim().is_empty() && !is_outline(text) {
        edits.replace(Span::new(0, text.len()), size(text));
    }
    edits
}

/// Shortens each stretch between the kept spans to its first words, unless it is that short already.
fn first_words(text: &str, mut kept: Vec<Span>, chars: usize) -> Edits {
    kept.retain(|span| !span.of(text).is_empty());
    kept.sort_unstable();
    let mut edits = Edits::default();
    let mut done = 0;
    for next in kept.into_iter().chain([Span::new(text.len(), text.len())]) {
        let gap = trimmed(text, Span::new(done, next.start.max(done)));
        let stretch = gap.of(text);
        if stretch.chars().nth(chars).is_some() && !is_outline(stretch) {
            let words = if chars == 0 { String::new() } else { outline(stretch, chars) + " " };
            edits.replace(gap, words + &size(stretch));
        }
        done = done.max(next.end);
    }
    edits
}
