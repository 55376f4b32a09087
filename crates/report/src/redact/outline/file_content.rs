//! Finds what a tool read or wrote where it recurs: pasted into a prompt, or quoted in a reply.
//!
//! Lines are compared by their ends, so whatever a tool put before them (a path, a number, a diff's sign) does not matter.
//! A line or two is a quotation, and stays.

use crate::Report;
use crate::redact::MakeWhole;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;
use told_core::text::start_of;
use told_core::{Call, Delegation, InspectedRun, PartKind, Passage, Span, Step, TurnRole};

const FEWEST_PASTED_LINES: usize = 3;
const FEWEST_PASTED_BYTES: usize = 320;
/// Code that no recorded result holds is known by its look alone, which takes more lines to be sure of.
const FEWEST_CODE_LINES: usize = 6;
/// How many bytes of a line's end stand for it. The shorter length is for lines that lack the longer.
const ENDINGS: [usize; 2] = [24, 12];
/// Two pastes from one result that are no further apart than this are one, with an alteration in it.
const LONGEST_ALTERATION: usize = 160;

#[derive(Default)]
pub(in crate::redact) struct FileContent {
    endings: FxHashSet<u64>,
}

impl FileContent {
    pub fn of(report: &Report, make_whole: MakeWhole) -> Self {
        let mut known = Self::default();
        for run in &report.runs {
            for turn in &run.turns {
                known.learn_turn(turn.role, &turn.text);
            }
            for child in &run.delegations {
                known.learn_life(run, &child.facts);
            }
            let quoted =
                run.delegations.par_iter().flat_map_iter(|child| quoted_from_cuts(run, &child.facts, make_whole));
            quoted.collect::<Vec<_>>().iter().for_each(|quoted| known.learn(quoted));
        }
        known
    }

    /// The stretches of the text that are file content.
    pub fn within(&self, text: &str) -> Vec<Span> {
        let is_known = |line: &str| {
            let line = squeezed(without_prefix(line));
            let length = ENDINGS.into_iter().find(|&length| length <= line.len()).unwrap_or(line.len());
            self.endings.contains(&FxBuildHasher.hash_one(&line[line.len() - length..]))
        };
        let runs = runs(text, is_known).into_iter();
        runs.filter(|&(span, lines)| lines >= FEWEST_PASTED_LINES || span.len() > FEWEST_PASTED_BYTES)
            .map(|run| run.0)
            .collect()
    }

    fn learn_turn(&mut self, role: TurnRole, text: &str) {
        match role {
            TurnRole::Result => self.learn(text),
            // A call also carries messages, plans and replies, which are no file's content.
            TurnRole::Call => self.learn_code(text, FEWEST_PASTED_LINES),
            TurnRole::Report | TurnRole::Summary => self.learn_code(text, FEWEST_CODE_LINES),
            _ => {}
        }
    }

    fn learn_life(&mut self, run: &InspectedRun, facts: &Delegation) {
        for part in &facts.input {
            match (part.turn_role, part.text.as_deref()) {
                (Some(role), Some(text)) => self.learn_turn(role, text),
                (None, Some(text)) if part.kind == PartKind::Harness && part.late => {
                    self.learn_code(text, FEWEST_PASTED_LINES)
                }
                _ => {}
            }
        }
        for reply in facts.replies() {
            let texts = [Some(&reply.text), reply.received.as_ref(), reply.retold.as_ref()];
            texts.into_iter().flatten().for_each(|text| self.learn_code(text, FEWEST_CODE_LINES));
        }
        let children = run.delegations.iter().filter(|child| child.facts.parent.as_ref() == Some(&facts.id));
        let replies = children.flat_map(|child| child.facts.replies()).filter(|reply| !reply.text.is_empty());
        let openings: Vec<_> =
            replies.map(|reply| start_of(reply.text.lines().next().unwrap_or_default(), 200)).collect();
        let brings_reply = |call: &Call, result: &str| {
            call.effects.is_empty()
                && (call.spawned.is_some() || openings.iter().any(|opening| result.contains(opening)))
        };
        for step in &facts.steps {
            let Step::Call(call) = step else { continue };
            call.result.iter().filter(|result| !brings_reply(call, result)).for_each(|result| self.learn(result));
            if !call.effects.is_empty() {
                self.learn_code(&call.input, FEWEST_PASTED_LINES);
            }
        }
    }

    fn learn(&mut self, text: &str) {
        for line in lines(text).filter(|line| !line.trim_start().starts_with("```")) {
            let line = squeezed(without_prefix(line));
            let lengths =
                ENDINGS.into_iter().chain([line.len()]).filter(|&length| length <= line.len().min(ENDINGS[0]));
            self.endings.extend(lengths.map(|length| FxBuildHasher.hash_one(&line[line.len() - length..])));
        }
    }

    fn learn_code(&mut self, text: &str, fewest_lines: usize) {
        let mut is_fenced = false;
        let is_code = |line: &str| match line.trim_start().strip_prefix("```") {
            Some(language) => {
                is_fenced =
                    !matches!(language.trim(), "" | "json" | "markdown" | "md" | "text" | "txt" | "xml" | "yaml");
                false
            }
            None => is_fenced || looks_like_code(line),
        };
        let runs = runs(text, is_code).into_iter().filter(|&(_, lines)| lines >= fewest_lines);
        runs.for_each(|(span, _)| self.learn(span.of(text)));
    }
}

/// What a child's replies quote from its whole results. Those are dropped again, since together they are most of a log.
fn quoted_from_cuts<'a>(run: &InspectedRun, facts: &'a Delegation, make_whole: MakeWhole) -> Vec<&'a str> {
    let replies = || facts.replies().map(|reply| &*reply.text);
    let is_long = |text: &str| text.len() > FEWEST_PASTED_BYTES || text.lines().count() >= FEWEST_PASTED_LINES;
    if !replies().any(is_long) || facts.calls().all(|(_, call)| call.result_cut.is_none() && call.input_cuts.is_empty())
    {
        return Vec::new();
    }
    let (mut whole, mut own) = (facts.clone(), FileContent::default());
    make_whole(&mut whole);
    own.learn_life(run, &whole);
    replies().flat_map(|text| own.within(text).into_iter().map(|span| span.of(text))).collect()
}

/// The stretches of a part that the boundary found to be copied from tool traffic, however they were wrapped.
pub(super) fn pastes<'a>(text: &str, copies: impl Iterator<Item = &'a Passage>) -> Vec<Span> {
    let mut stretches: Vec<_> = copies.map(|copy| (copy.child.span, copy.turn)).collect();
    stretches.sort_unstable();
    stretches.dedup_by(|(next, next_turn), (first, turn)| {
        let continues = next.start <= first.end + if next_turn == turn { LONGEST_ALTERATION } else { 0 };
        first.end = if continues { first.end.max(next.end) } else { first.end };
        continues
    });
    let is_long =
        |span: &Span| span.len() > FEWEST_PASTED_BYTES || span.of(text).lines().count() >= FEWEST_PASTED_LINES;
    stretches.into_iter().map(|(span, _)| span).filter(is_long).collect()
}

/// A result that is JSON spells its line breaks out.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split("\\n"))
}

/// Each run of chosen lines, and how many they are. A fence ends it, and one other line does not.
fn runs(text: &str, mut is_chosen: impl FnMut(&str) -> bool) -> Vec<(Span, usize)> {
    let (mut runs, mut others) = (Vec::<(Span, usize)>::new(), usize::MAX);
    for line in lines(text) {
        let is_chosen = is_chosen(line);
        if line.trim_start().starts_with("```") && !is_chosen {
            others = usize::MAX;
        }
        // Brackets, and a path on its own, say nothing about where a text comes from.
        let content = without_prefix(line).trim();
        let is_path =
            content.contains(['/', '.']) && content.chars().all(|c| c.is_alphanumeric() || "/\\._-`".contains(c));
        if content.matches(char::is_alphanumeric).nth(3).is_none() || is_path && content.len() < FEWEST_PASTED_BYTES {
            continue;
        }
        let span = Span::within(text, line);
        match runs.last_mut() {
            _ if !is_chosen => others = others.saturating_add(1),
            Some((run, count)) if others <= 1 => (run.end, *count, others) = (span.end, *count + 1, 0),
            _ => {
                runs.push((span, 1));
                others = 0;
            }
        }
    }
    runs
}

/// The line without `src/a.py:12:`, `12→`, `12 |`, or the sign of a diff or a quotation.
fn without_prefix(line: &str) -> &str {
    let line = line.trim_start_matches([' ', '>', '+', '-']);
    let first = &line[..start_of(line, 200).find(char::is_whitespace).unwrap_or(start_of(line, 200).len())];
    let is_number_at = |at: usize| at == 0 || first[..at].ends_with([':', '-']);
    let numbered =
        first.char_indices().filter(|&(at, c)| c.is_ascii_digit() && is_number_at(at)).find_map(|(at, _)| {
            let rest = line[at..].trim_start_matches(|c: char| c.is_ascii_digit());
            [":", "-", "→", "\t", "\\t", "|", " |", " │"].iter().find_map(|separator| rest.strip_prefix(separator))
        });
    numbered.unwrap_or(line)
}

/// The end of the line without white space and escapes, which copying changes.
fn squeezed(line: &str) -> Vec<u8> {
    let kept = line.bytes().rev().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'\\');
    let mut end: Vec<u8> = kept.take(ENDINGS[0] + 1).collect();
    end.reverse();
    end
}

fn looks_like_code(line: &str) -> bool {
    const KEYWORDS: &str = "#include // async class const def elif else: except export fn func function import let \
        package pub raise return try: use var";
    let content = without_prefix(line);
    let is_listed = line.trim_start().split_once('→').is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    let (code, words) = (content.trim(), content.split_whitespace().take(2).collect::<Vec<_>>());
    // A list of findings, or one in JSON, is the reply itself.
    if code.starts_with(['"', '*']) || code.contains('`') {
        return is_listed;
    }
    is_listed
        || words.first().is_some_and(|first| KEYWORDS.split(' ').any(|keyword| keyword == *first))
            && !code.ends_with('.')
        || matches!(words[..], [_, "=" | ":=" | "+=" | "-="])
        || (code.ends_with(['{', '(', '[']) || code.ends_with("):") || code.ends_with(';') && code.contains(['(', '=']))
        || line.starts_with(['\t', ' '])
            && words.first().is_some_and(|first| first.contains('('))
            && code.ends_with([')', ','])
}
