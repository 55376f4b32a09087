//! Decides what leaves, and puts an outline in place of the rest.
//!
//! What leaves is what crossed the boundary, what came back, the start of the person's messages, and what a finding or
//! a note points at. File content is outlined even there. A text that this module does not know is left to `fields`.

mod calls;
mod echoes;
mod file_content;
mod shorten;

pub(super) use echoes::Echoes;
pub(super) use file_content::FileContent;
pub(super) use shorten::size;
pub(crate) use shorten::{is_outline, is_outlined};

use super::edits::Edits;
use super::{Content, RedactOptions};
use crate::Report;
use crate::places::{Site, marked_span, move_spans, noted};
use file_content::pastes;
use rustc_hash::{FxHashMap, FxHashSet};
use shorten::{first_words, sizes, whole, without};
use std::collections::BTreeMap;
use told_core::text::start_of;
use told_core::{Anchor, Definition, InspectedRun, Inspection, Note, PartKind, Place, Span, Step, Text, TurnRole};

const MESSAGE_CHARS: usize = 160;
/// The person's request is what a summary opens on, so it keeps more than a line.
const REQUEST_CHARS: usize = 600;
/// A finding may point at a whole transcript, and its start is enough to show what is meant.
const MARKED_BYTES: usize = 600;

pub(super) struct Outlines {
    /// How many texts of each kind were shortened.
    pub counts: BTreeMap<Content, usize>,
    /// What the person chose to cut, which has yet to be cut where it recurs.
    pub echoes: Echoes,
}

struct Outliner<'a> {
    options: &'a RedactOptions,
    file_content: FileContent,
    done: Outlines,
    /// By the id of the run, for a turn, or of the delegation.
    edits: FxHashMap<String, FxHashMap<Site, Edits>>,
}

/// What the findings and notes of one delegation point at.
#[derive(Default)]
struct Marks {
    spans: FxHashMap<Site, Vec<Span>>,
    /// Those that are kept even within file content: a note's, and a finding's whose very words are at fault.
    quotations: FxHashMap<Site, Vec<Span>>,
    steps: FxHashSet<usize>,
    front_matter_lines: FxHashSet<usize>,
}

pub(super) fn apply(report: &mut Report, options: &RedactOptions, file_content: FileContent) -> Outlines {
    let mut outliner = Outliner {
        options,
        file_content,
        done: Outlines { counts: BTreeMap::new(), echoes: Echoes::default() },
        edits: FxHashMap::default(),
    };
    for run in &mut report.runs {
        let marks: Vec<_> = run.delegations.iter().map(|child| Marks::of(child, &report.notes)).collect();
        outliner.turns(run, &marks);
        for (child, marks) in run.delegations.iter_mut().zip(&marks) {
            outliner.input(child, marks);
            outliner.person(child, marks);
            outliner.life(child, marks);
        }
    }
    move_spans(report, |facts, _, site, span| {
        let owner = if matches!(site, Site::Turn(_)) { &facts.run } else { &facts.id };
        outliner.edits.get(owner).and_then(|edits| edits.get(&site)).map_or(span, |edits| edits.moved(span))
    });
    for boundary in
        report.runs.iter_mut().flat_map(|run| &mut run.delegations).filter_map(|child| child.boundary.as_mut())
    {
        boundary.withheld_lines.dedup_by_key(|line| (line.turn, line.span));
        boundary.crossed.iter_mut().for_each(|crossed| crossed.spans.dedup());
    }
    outliner.done
}

impl Marks {
    fn of(child: &Inspection, notes: &[Note]) -> Self {
        let mut marks = Self::default();
        for mark in child.findings.iter().flat_map(|finding| &finding.marks) {
            let mut place = mark.place;
            match (mark.place, marked_span(&mut place)) {
                (Place::Step { step }, _) => _ = marks.steps.insert(step),
                (Place::FrontMatter { line }, _) => _ = marks.front_matter_lines.insert(line),
                (place, Some((site, span))) => {
                    let text = site.text(&child.facts, &[]).map_or("", |text| span.of(text));
                    let start = Span::new(span.start, span.start + start_of(text, MARKED_BYTES).len());
                    let is_sentence = start == *span && text.trim().lines().nth(1).is_none();
                    marks.add(site, start, is_sentence && !matches!(place, Place::Input { focus: None, .. }));
                }
                _ => {}
            }
        }
        for note in notes.iter().filter(|note| note.delegation == child.facts.id) {
            match (note.anchor, noted(note, &child.facts)) {
                (Anchor::Step { step, in_result: false }, _) => _ = marks.steps.insert(step),
                (_, Some((site, span))) => marks.add(site, span, true),
                _ => {}
            }
        }
        marks
    }

    fn add(&mut self, site: Site, span: Span, is_quotation: bool) {
        self.spans.entry(site).or_default().push(span);
        self.quotations.entry(site).or_default().extend(is_quotation.then_some(span));
    }

    fn spans(&self, site: Site) -> Vec<Span> {
        self.spans.get(&site).cloned().unwrap_or_default()
    }

    fn quotations(&self, site: Site) -> Vec<Span> {
        self.quotations.get(&site).cloned().unwrap_or_default()
    }
}

impl Outliner<'_> {
    fn turns(&mut self, run: &mut InspectedRun, marks: &[Marks]) {
        let (mut crossed, mut marked) = (vec![Vec::new(); run.turns.len()], vec![Vec::new(); run.turns.len()]);
        for child in &run.delegations {
            for copy in child.boundary.iter().flat_map(|boundary| &boundary.copies) {
                let is_cut =
                    child.facts.input.get(copy.child.part).is_none_or(|part| self.options.outline.contains(&part.kind));
                match (run.turns.get(copy.turn), is_cut) {
                    (Some(turn), true) => self.done.echoes.add(copy.turn_span.of(&turn.text)),
                    (Some(_), false) => crossed[copy.turn].push(copy.turn_span),
                    (None, _) => {}
                }
            }
        }
        for (site, spans) in marks.iter().flat_map(|marks| &marks.spans) {
            if let Some(marked) = site.turn().and_then(|turn| marked.get_mut(turn)) {
                marked.extend(spans);
            }
        }
        let requests: FxHashSet<_> = run.delegations.iter().filter_map(|child| child.facts.asked.clone()).collect();
        for (index, (turn, (crossed, marked))) in run.turns.iter_mut().zip(crossed.into_iter().zip(marked)).enumerate()
        {
            if is_traffic(turn.role) && !self.includes(Content::ToolResults) {
                turn.subject = calls::turn_subject(turn);
            }
            let text = &turn.text;
            let kept = || [without(crossed, self.file_content.within(text)), marked.clone()].concat();
            let (content, edits) = match turn.role {
                _ if turn.outlined_from.is_some() => continue,
                role if is_traffic(role) => (Content::ToolResults, sizes(text, whole(text), marked)),
                _ if self.includes(Content::Withheld) => (Content::ToolResults, self.without_files(text, marked)),
                TurnRole::Person if requests.contains(text) => {
                    (Content::Withheld, first_words(text, kept(), REQUEST_CHARS))
                }
                TurnRole::Person => (Content::Withheld, first_words(text, kept(), MESSAGE_CHARS)),
                _ => (Content::Withheld, sizes(text, whole(text), kept())),
            };
            let bytes = text.len();
            if self.shorten_at(&run.info.id, Site::Turn(index), content, &mut turn.text, edits) {
                turn.outlined_from = Some(bytes);
            }
        }
    }

    fn input(&mut self, child: &mut Inspection, marks: &Marks) {
        let mut pasted = FxHashMap::<usize, Vec<_>>::default();
        for copy in child.boundary.iter().flat_map(|boundary| &boundary.copies).filter(|copy| is_traffic(copy.source)) {
            pasted.entry(copy.child.part).or_default().push(copy);
        }
        let facts = &mut child.facts;
        for (index, part) in facts.input.iter_mut().enumerate() {
            if let Some(later) = &mut part.later_text {
                let content =
                    if self.options.outline.contains(&part.kind) { Content::Parts } else { Content::LaterText };
                self.shorten_whole(content, later);
            }
            let (Some(text), site) = (&mut part.text, Site::Part(index)) else { continue };
            let mut files = match part.kind {
                _ if self.includes(Content::ToolResults) => Vec::new(),
                _ if part.turn_role.is_some_and(is_traffic) => whole(text),
                // These are files too, but reading them is what a report is for.
                PartKind::Definition | PartKind::Instructions | PartKind::Skill => Vec::new(),
                PartKind::Harness if !part.late => Vec::new(),
                _ => {
                    [self.file_content.within(text), pastes(text, pasted.remove(&index).into_iter().flatten())].concat()
                }
            };
            files = without(files, marks.quotations(site));
            let (content, edits) = if self.options.outline.contains(&part.kind) {
                let kept = without(marks.spans(site), files);
                without(whole(text), kept.clone()).into_iter().for_each(|cut| self.done.echoes.add(cut.of(text)));
                (Content::Parts, sizes(text, whole(text), kept))
            } else {
                (Content::ToolResults, sizes(text, files, Vec::new()))
            };
            self.shorten_at(&facts.id, site, content, text, edits);
        }
        if self.options.outline.contains(&PartKind::Harness) {
            facts.tools.schemas = None;
        }
        if let Some(definition) =
            facts.definition.as_mut().filter(|_| self.options.outline.contains(&PartKind::Definition))
        {
            self.definition(definition, marks);
        }
    }

    /// Outlines the front matter a line at a time, so that findings still point at their lines.
    fn definition(&mut self, definition: &mut Definition, marks: &Marks) {
        if let Some(description) = &mut definition.description {
            self.done.echoes.add(description);
            self.shorten_whole(Content::Parts, description);
        }
        let Some(text) = &mut definition.front_matter else { return };
        let lines = (1..).zip(text.lines()).filter(|(number, _)| !marks.front_matter_lines.contains(number));
        let edits = sizes(text, lines.map(|(_, line)| Span::within(text, line)).collect(), Vec::new());
        self.shorten(Content::Parts, text, &edits);
    }

    fn person(&mut self, child: &mut Inspection, marks: &Marks) {
        let facts = &mut child.facts;
        let said = facts.person_said.iter_mut().enumerate();
        let said = said.map(|(index, message)| (Some(Site::Person(index)), &mut message.text, MESSAGE_CHARS));
        for (site, text, chars) in said.chain(facts.asked.as_mut().map(|asked| (None, asked, REQUEST_CHARS))) {
            let marked = site.map_or_else(Vec::new, |site| marks.spans(site));
            let edits = match self.includes(Content::Withheld) {
                true => self.without_files(text, marked),
                false => first_words(text, marked, chars),
            };
            // These repeat the parent's turns, where they are counted.
            edits.apply(text).into_iter().for_each(|edited| *text = edited.into());
            if let Some(site) = site {
                self.edits.entry(facts.id.clone()).or_default().insert(site, edits);
            }
        }
    }

    fn life(&mut self, child: &mut Inspection, marks: &Marks) {
        let facts = &mut child.facts;
        let mut calls = Vec::from_iter(facts.parent_errors.iter_mut().map(|call| (call, false)));
        for (index, step) in facts.steps.iter_mut().enumerate() {
            let is_marked = marks.steps.contains(&index);
            match step {
                Step::Call(call) => calls.push((call, is_marked)),
                Step::Said { text } | Step::Thought { text } if is_marked || self.includes(Content::Reasoning) => {
                    let edits = self.without_files(text, Vec::new());
                    self.shorten(Content::ToolResults, text, &edits);
                }
                Step::Said { text } | Step::Thought { text } => self.shorten_whole(Content::Reasoning, text),
                _ => {}
            }
        }
        for (call, is_marked) in calls {
            if !self.includes(Content::ToolResults) && calls::outline_call(call, is_marked) {
                *self.done.counts.entry(Content::ToolResults).or_default() += 1;
            }
        }
        for (index, reply) in facts.earlier_replies.iter_mut().chain(&mut facts.report).enumerate() {
            let pointed_at =
                [(Site::Reply(index), Some(&mut reply.text)), (Site::Retold(index), reply.retold.as_mut())];
            for (site, text) in pointed_at.into_iter().filter_map(|(site, text)| Some((site, text?))) {
                let edits = self.without_files(text, marks.quotations(site));
                self.shorten_at(&facts.id, site, Content::ToolResults, text, edits);
            }
            if let Some(received) = &mut reply.received {
                let edits = self.without_files(received, Vec::new());
                self.shorten(Content::ToolResults, received, &edits);
            }
        }
    }

    fn includes(&self, content: Content) -> bool {
        self.options.include.contains(&content)
    }

    fn without_files(&self, text: &str, kept: Vec<Span>) -> Edits {
        sizes(text, self.file_content.within(text), kept)
    }

    fn shorten_whole(&mut self, content: Content, text: &mut Text) {
        let edits = sizes(text, whole(text), Vec::new());
        self.shorten(content, text, &edits);
    }

    /// Shortens a text that spans point into, and keeps the edits for moving them.
    fn shorten_at(&mut self, owner: &str, site: Site, content: Content, text: &mut Text, edits: Edits) -> bool {
        let is_shortened = self.shorten(content, text, &edits);
        if is_shortened {
            self.edits.entry(owner.into()).or_default().insert(site, edits);
        }
        is_shortened
    }

    fn shorten(&mut self, content: Content, text: &mut Text, edits: &Edits) -> bool {
        let Some(edited) = edits.apply(text).filter(|_| !self.includes(content)) else { return false };
        *text = edited.into();
        *self.done.counts.entry(content).or_default() += 1;
        true
    }
}

fn is_traffic(role: TurnRole) -> bool {
    matches!(role, TurnRole::Call | TurnRole::Result)
}
