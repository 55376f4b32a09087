//! The parts of a child's first request, which may be known from its log, its parent's log or the files.
//!
//! The parts of one kind are taken together from one account.

use std::collections::BTreeSet;
use told_core::{Delegation, Evidence, Part, PartKind, Step};

/// `facts` has the input of the fresh account if `has_fresh_child`, and else that of the stored one.
pub fn take_better_parts(facts: &mut Delegation, stored: &Delegation, fresh: &Delegation, has_fresh_child: bool) {
    let other = if has_fresh_child { stored } else { fresh };
    let kinds: BTreeSet<PartKind> = stored.input.iter().chain(&fresh.input).map(|part| part.kind).collect();
    for kind in kinds {
        let (ours, theirs) = (Parts::of(facts, kind), Parts::of(other, kind));
        let takes_theirs = match (ours.has_recorded(), theirs.has_recorded()) {
            (true, false) => false,
            // Another release of the reader may have the same text under another kind.
            (false, true) => !theirs.0.iter().all(|part| facts.input.iter().any(|ours| ours.text == part.text)),
            (true, true) => theirs.explains_more_than(&ours),
            (false, false) => {
                are_fresh_files_better(stored, fresh, kind).is_some_and(|is_fresh| is_fresh != has_fresh_child)
            }
        };
        if takes_theirs && ours.0 != theirs.0 {
            replace(facts, other, kind);
        }
    }
}

/// Nothing if both have only gaps, which then go with the rest of the child's side.
fn are_fresh_files_better(stored: &Delegation, fresh: &Delegation, kind: PartKind) -> Option<bool> {
    let (was, is) = (Parts::of(stored, kind), Parts::of(fresh, kind));
    let has_text = |parts: &Parts| parts.count(|part| part.text.is_some() || part.later_text.is_some()) > 0;
    if !was.0.is_empty() && !has_text(&was) && !has_text(&is) {
        return None;
    }
    // The stored account saw the files nearer to the time of the run, unless it had no child to look them up for.
    let saw_nothing = !has_text(&was) && stored.child_log.is_none() && fresh.child_log.is_some();
    Some(saw_nothing || is.adds_to(&was))
}

struct Parts<'a>(Vec<&'a Part>);

impl<'a> Parts<'a> {
    fn of(facts: &'a Delegation, kind: PartKind) -> Self {
        Self(facts.parts(kind).map(|(_, part)| part).filter(|part| !part.late).collect())
    }

    fn has_recorded(&self) -> bool {
        self.count(|part| part.evidence == Evidence::Recorded) > 0
    }

    fn count(&self, is_counted: impl Fn(&Part) -> bool) -> usize {
        self.0.iter().filter(|part| is_counted(part)).count()
    }

    /// How much text is proved, leaving out the spaces that splitting a text into parts may drop.
    fn proved_bytes(&self) -> usize {
        let texts = self.0.iter().filter(|part| part.evidence.is_proof()).filter_map(|part| part.text.as_deref());
        texts.flat_map(str::split_whitespace).map(str::len).sum()
    }

    /// Whether it fills a gap of the other's, or traces the same text to more files.
    fn explains_more_than(&self, other: &Self) -> bool {
        let gaps = |parts: &Self| parts.count(|part| !part.evidence.is_proof());
        let traced = |parts: &Self| parts.count(|part| part.first_line.is_some());
        gaps(self) < gaps(other) && self.proved_bytes() > other.proved_bytes()
            || traced(self) > traced(other) && self.proved_bytes() == other.proved_bytes()
    }

    /// Whether it has every text that the other proves, and knows more.
    fn adds_to(&self, other: &Self) -> bool {
        let knowledge = |parts: &Self| parts.0.iter().map(|part| super::strength(part.evidence)).sum::<usize>();
        let mut proved = other.0.iter().filter(|part| part.evidence.is_proof());
        proved.all(|part| self.0.iter().any(|ours| ours.text == part.text)) && knowledge(self) > knowledge(other)
    }
}

/// Puts the other account's parts of this kind in place of ours, and keeps each index into the input on its part.
fn replace(facts: &mut Delegation, other: &Delegation, kind: PartKind) {
    let is_chosen = |part: &Part| part.kind == kind && !part.late;
    let mut theirs = Parts::of(other, kind).0.into_iter().cloned();
    let (mut input, mut moved_to, mut end) = (Vec::new(), Vec::new(), None);
    for part in std::mem::take(&mut facts.input) {
        let was_chosen = is_chosen(&part);
        let part = if was_chosen { theirs.next() } else { Some(part) };
        moved_to.push(part.is_some().then_some(input.len()));
        input.extend(part);
        end = was_chosen.then_some(input.len()).or(end);
    }
    let opening = input.iter().take_while(|part| !part.late).count();
    let place = end.or(other.input.iter().position(is_chosen).map(|place| place.min(opening))).unwrap_or(opening);
    let extra = theirs.len();
    input.splice(place..place, theirs);

    let moved = |index: usize| (*moved_to.get(index)?).map(|index| if index < place { index } else { index + extra });
    for reply in facts.earlier_replies.iter_mut().chain(&mut facts.report) {
        reply.answers = reply.answers.and_then(moved);
    }
    for step in &mut facts.steps {
        match step {
            Step::Told { part } => *part = moved(*part).unwrap_or(*part),
            Step::Compacted(compaction) => {
                let mut kept: Vec<usize> = compaction.kept_parts.iter().filter_map(|&part| moved(part)).collect();
                // The added parts fared as the one of their kind before them did. Where that is unknown, none was lost.
                if end.is_none_or(|end| kept.contains(&end.wrapping_sub(1))) {
                    kept.extend(place..place + extra);
                    kept.sort_unstable();
                }
                compaction.kept_parts = kept;
            }
            _ => {}
        }
    }
    facts.input = input;
}
