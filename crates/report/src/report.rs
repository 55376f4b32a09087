//! What is exported: inspections, with what a person added to them.

use crate::Redaction;
use crate::places::turn_indexes;
use rustc_hash::FxHashSet;
use told_core::{Anchor, Delegation, InspectedRun, Inspection, Note, Problem, Span, Turn, Writeup};

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Report {
    pub writeup: Writeup,
    pub runs: Vec<InspectedRun>,
    pub notes: Vec<Note>,
    pub problems: Vec<Problem>,
    /// What was replaced or shortened; `None` if the report was never redacted.
    pub redaction: Option<Redaction>,
}

impl Report {
    /// Every delegation with its run, in order.
    pub fn delegations(&self) -> impl Iterator<Item = (&InspectedRun, &Inspection)> {
        self.runs.iter().flat_map(|run| run.delegations.iter().map(move |inspection| (run, inspection)))
    }

    /// Keeps the chosen delegations, and only the runs, turns, notes and problems that belong to them.
    pub fn retain(&mut self, chosen: impl Fn(&Inspection) -> bool) {
        let runs_before = self.runs.len();
        self.runs.retain_mut(|run| {
            run.delegations.retain(&chosen);
            drop_unseen_turns(run);
            !run.delegations.is_empty()
        });
        let kept = || self.runs.iter().flat_map(|run| &run.delegations);
        self.notes.retain(|note| kept().any(|inspection| inspection.facts.id == note.delegation));
        if self.runs.len() < runs_before {
            let files: FxHashSet<_> = self.files().map(|(_, file)| file.to_owned()).collect();
            self.problems.retain(|problem| files.contains(&problem.file));
        }
    }

    /// The logs, definitions and instruction files that the report was made from, as their runs name them.
    pub fn files(&self) -> impl Iterator<Item = (&InspectedRun, &str)> {
        self.delegations().flat_map(|(run, Inspection { facts, .. })| {
            let parts = facts.input.iter().map(|part| &part.path).chain(facts.definition.iter().map(|file| &file.path));
            let named = parts.chain([&facts.parent_log, &facts.child_log]).flatten().chain([&run.info.log]);
            named.map(move |file| (run, file.as_str()))
        })
    }

    /// Points each note at its words again, where its text has changed. One whose words are gone marks nothing.
    pub fn place_notes(&mut self) {
        for note in &mut self.notes {
            for run in &self.runs {
                for facts in
                    run.delegations.iter().map(|child| &child.facts).filter(|facts| facts.id == note.delegation)
                {
                    note.anchor = placed(note, facts, &run.turns);
                }
            }
        }
    }
}

fn placed(note: &Note, facts: &Delegation, turns: &[Turn]) -> Anchor {
    let found = |texts: Vec<&str>, index: usize, span: Span| {
        if texts.get(index).is_some_and(|text| span.of(text) == note.quote) {
            return (index, span);
        }
        let found = std::iter::once(index).chain(0..texts.len()).find_map(|index| {
            texts.get(index)?.find(&note.quote).map(|start| (index, Span::new(start, start + note.quote.len())))
        });
        found.unwrap_or((index, Span::default()))
    };
    match note.anchor {
        Anchor::Input { part, span } => {
            let texts = facts.input.iter().map(|part| part.text.as_deref().unwrap_or_default());
            let (part, span) = found(texts.collect(), part, span);
            Anchor::Input { part, span }
        }
        Anchor::Window { position, span } => {
            let texts = facts.window_turns().filter_map(|turn| Some(&*turns.get(turn)?.text));
            let (position, span) = found(texts.collect(), position, span);
            Anchor::Window { position, span }
        }
        Anchor::Reply { reply, span } => {
            let (reply, span) = found(facts.replies().map(|reply| &*reply.text).collect(), reply, span);
            Anchor::Reply { reply, span }
        }
        Anchor::Step { .. } => note.anchor,
    }
}

fn drop_unseen_turns(run: &mut InspectedRun) {
    let count = run.turns.len();
    let mut seen = vec![false; count];
    for window in run.delegations.iter().filter_map(|inspection| inspection.facts.window.as_ref()) {
        window.iter().for_each(|range| seen.get_mut(range.range()).unwrap_or_default().fill(true));
    }
    let mut kept_before = vec![0; count + 1];
    for (index, &seen) in seen.iter().enumerate() {
        kept_before[index + 1] = kept_before[index] + usize::from(seen);
    }
    let moved = |index: usize| kept_before[index.min(count)];
    for inspection in &mut run.delegations {
        for range in inspection.facts.window.iter_mut().flatten() {
            *range = Span::new(moved(range.start), moved(range.end));
        }
        turn_indexes(inspection).for_each(|index| *index = moved(*index));
    }
    let mut seen = seen.into_iter();
    run.turns.retain(|_| seen.next() == Some(true));
}
