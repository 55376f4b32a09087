//! Every span and turn index of an inspection, so that they can follow their texts.
//!
//! A test holds this against the schema, and fails when the model gains a span that is not listed here.

use crate::Report;
use told_core::{Anchor, Delegation, Inspection, Note, Place, Span, Text, Turn};

/// A text that spans point into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Site {
    Part(usize),
    Reply(usize),
    /// An index in `person_said`.
    Person(usize),
    /// What the parent said after the reply with this index.
    Retold(usize),
    /// An index in the run's turns.
    Turn(usize),
}

impl Site {
    pub fn text<'a>(self, facts: &'a Delegation, turns: &'a [Turn]) -> Option<&'a Text> {
        match self {
            Self::Part(part) => facts.input.get(part)?.text.as_ref(),
            Self::Reply(reply) => facts.replies().nth(reply).map(|reply| &reply.text),
            Self::Person(message) => facts.person_said.get(message).map(|message| &message.text),
            Self::Retold(reply) => facts.replies().nth(reply)?.retold.as_ref(),
            Self::Turn(turn) => turns.get(turn).map(|turn| &turn.text),
        }
    }

    pub fn turn(self) -> Option<usize> {
        if let Self::Turn(turn) = self { Some(turn) } else { None }
    }
}

/// The text and the stretch that a finding's mark points at, if it is one that points into a text.
pub(crate) fn marked_span(place: &mut Place) -> Option<(Site, &mut Span)> {
    match place {
        Place::Input { part, span, .. } => Some((Site::Part(*part), span)),
        Place::Reply { reply, span } => Some((Site::Reply(*reply), span)),
        Place::Person { message, span } => Some((Site::Person(*message), span)),
        Place::Retold { reply, span } => Some((Site::Retold(*reply), span)),
        Place::FrontMatter { .. } | Place::Step { .. } => None,
    }
}

/// Replaces every span of the report, its notes' too, with what `moved` makes of it.
pub(crate) fn move_spans(report: &mut Report, mut moved: impl FnMut(&Delegation, &[Turn], Site, Span) -> Span) {
    for run in &mut report.runs {
        for inspection in &mut run.delegations {
            each_span(inspection, |facts, site, span| *span = moved(facts, &run.turns, site, *span));
            for note in &mut report.notes {
                if let Some(((site, old), span)) = noted(note, &inspection.facts).zip(note.anchor.span_mut()) {
                    *span = moved(&inspection.facts, &run.turns, site, old);
                }
            }
        }
    }
}

/// Visits the spans of an inspection. Its facts are lent along, since the spans are borrowed from beside them.
pub(crate) fn each_span(inspection: &mut Inspection, mut visit: impl FnMut(&Delegation, Site, &mut Span)) {
    let mut visit = |site, span: &mut Span| visit(&inspection.facts, site, span);
    for reference in &mut inspection.references {
        visit(Site::Part(reference.at.part), &mut reference.at.span);
        visit(Site::Part(reference.at.part), &mut reference.sentence);
    }
    for mention in &mut inspection.mentions {
        visit(Site::Part(mention.part), &mut mention.span);
    }
    for mark in inspection.findings.iter_mut().flat_map(|finding| &mut finding.marks) {
        if let Place::Input { part, focus: Some(focus), .. } = &mut mark.place {
            visit(Site::Part(*part), focus);
        }
        marked_span(&mut mark.place).into_iter().for_each(|(site, span)| visit(site, span));
    }
    for order in &mut inspection.orders {
        visit(Site::Person(order.message), &mut order.span);
        order.carried_by.iter_mut().chain(&mut order.closest).for_each(|at| visit(Site::Part(at.part), &mut at.span));
    }
    let Some(boundary) = &mut inspection.boundary else { return };
    for copy in &mut boundary.copies {
        let (part, turn) = (Site::Part(copy.child.part), Site::Turn(copy.turn));
        visit(part, &mut copy.child.span);
        visit(turn, &mut copy.turn_span);
        for edit in &mut copy.edits {
            visit(part, &mut edit.child);
            visit(turn, &mut edit.parent);
        }
    }
    for crossed in &mut boundary.crossed {
        crossed.spans.iter_mut().for_each(|span| visit(Site::Turn(crossed.turn), span));
    }
    for line in &mut boundary.withheld_lines {
        visit(Site::Turn(line.turn), &mut line.span);
        if let Some(closest) = &mut line.closest {
            visit(Site::Part(closest.part), &mut closest.span);
        }
    }
}

pub(crate) fn turn_indexes(inspection: &mut Inspection) -> impl Iterator<Item = &mut usize> {
    inspection.boundary.iter_mut().flat_map(|boundary| {
        (boundary.copies.iter_mut().map(|copy| &mut copy.turn))
            .chain(boundary.crossed.iter_mut().map(|crossed| &mut crossed.turn))
            .chain(boundary.withheld_lines.iter_mut().map(|line| &mut line.turn))
            .chain(boundary.reached_later.iter_mut().map(|arrival| &mut arrival.turn))
    })
}

/// Where a note on this delegation points.
pub(crate) fn noted(note: &Note, facts: &Delegation) -> Option<(Site, Span)> {
    match note.anchor {
        _ if note.delegation != facts.id => None,
        Anchor::Input { part, span } => Some((Site::Part(part), span)),
        Anchor::Window { position, span } => Some((Site::Turn(facts.window_turns().nth(position)?), span)),
        Anchor::Reply { reply, span } => Some((Site::Reply(reply), span)),
        Anchor::Step { .. } => None,
    }
}
