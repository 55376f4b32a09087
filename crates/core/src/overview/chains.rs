//! Chains: stages that each carry an earlier stage's output.

use crate::text::listed;
use crate::{DelegationFigures, Figure, InputSpan, Inspection, Mechanism, Passage, TurnRole};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// Two stages are a plain hand-over, such as a plan given to its reviewer.
const FEWEST_STAGES: usize = 3;
/// Less than this of a report is a pointer to it, not the report.
const FEWEST_CARRIED_TOKENS: usize = 30;
const PROBE_WORDS: usize = 6;
/// How many earlier children are tried as the writer of a passage.
const MOST_CANDIDATES: usize = 32;

exported! {
    pub struct Chain {
        /// What makes it a chain, in plain sentences.
        pub summary: String,
        /// The last stage carries the output of most of the stages before it.
        pub accumulates: bool,
        pub stages: Vec<Stage>,
    }

    pub struct Stage {
        /// The delegation's id.
        pub delegation: String,
        pub agent_type: String,
        #[ts(skip)]
        pub inherited_tokens: usize,
        #[ts(skip)]
        pub task_specific_tokens: usize,
        #[ts(skip)]
        pub inherited_fraction: f64,
        pub figures: DelegationFigures,
        /// Where its inherited passages came from, the largest source first.
        pub sources: Vec<Inheritance>,
    }

    pub struct Inheritance {
        pub source: TurnRole,
        /// Such as "the person" or "triage's reply".
        pub label: String,
        /// The id of the earlier delegation that wrote it.
        pub written_by: Option<String>,
        pub tokens: usize,
        pub passages: Vec<InputSpan>,
    }
}

impl Chain {
    pub(super) fn find(inspections: &[Inspection]) -> Vec<Self> {
        let mut writers =
            Writers { inspections, replies: vec![OnceCell::new(); inspections.len()], by_turn: FxHashMap::default() };
        let sources: Vec<_> = (0..inspections.len()).map(|index| writers.sources_of(index)).collect();
        let carried = |index: usize| {
            let large = sources[index].iter().filter(|(_, source)| source.tokens >= FEWEST_CARRIED_TOKENS);
            large.filter_map(|(writer, _)| *writer)
        };
        let (mut lengths, mut previous) = (Vec::<usize>::new(), Vec::new());
        for index in 0..inspections.len() {
            let before = carried(index).max_by_key(|&writer| (lengths[writer], writer));
            lengths.push(before.map_or(1, |writer| lengths[writer] + 1));
            previous.push(before);
        }
        let mut ends: Vec<_> = (0..inspections.len()).filter(|&index| lengths[index] >= FEWEST_STAGES).collect();
        ends.sort_by_key(|&index| std::cmp::Reverse(lengths[index]));
        let (mut chains, mut taken) = (Vec::new(), vec![false; inspections.len()]);
        for end in ends {
            let mut path: Vec<_> =
                std::iter::successors(Some(end), |&at| previous[at]).take_while(|&at| !taken[at]).collect();
            if path.len() >= FEWEST_STAGES {
                path.iter().for_each(|&index| taken[index] = true);
                let accumulates = carried(end).filter(|writer| path.contains(writer)).count() * 2 > path.len() - 1;
                path.reverse();
                let stages = path.iter().map(|&index| Stage::of(&inspections[index], &sources[index]));
                chains.push(Self::new(stages.collect(), accumulates));
            }
        }
        chains
    }

    fn new(stages: Vec<Stage>, accumulates: bool) -> Self {
        let names: Vec<_> = stages.iter().map(|stage| &stage.agent_type).collect();
        let carries = if accumulates { "the earlier stages' output" } else { "the output of the one before" };
        let inherited = |stage: Option<&Stage>| {
            stage.map_or(Figure::Unknown, |stage| stage.figures.classes.inherited).in_words("token")
        };
        let summary = format!(
            "{} form a chain: each stage carries {carries}. The second inherits {} and the last {}.",
            listed(&names, 8),
            inherited(stages.get(1)),
            inherited(stages.last()),
        );
        Self { summary, accumulates, stages }
    }
}

impl Stage {
    fn of(inspection: &Inspection, sources: &[(Option<usize>, Inheritance)]) -> Self {
        let boundary = inspection.boundary.as_ref();
        Self {
            delegation: inspection.facts.id.clone(),
            agent_type: inspection.facts.agent_type.clone(),
            inherited_tokens: boundary.map_or(0, |boundary| boundary.inherited_from_parent_tokens),
            task_specific_tokens: boundary.map_or(0, |boundary| boundary.task_specific_tokens),
            inherited_fraction: boundary.map_or(0.0, |boundary| boundary.inherited_fraction),
            figures: inspection.figures,
            sources: sources.iter().map(|(_, source)| source.clone()).collect(),
        }
    }
}

/// Finds which earlier child wrote a turn of the parent's.
struct Writers<'a> {
    inspections: &'a [Inspection],
    replies: Vec<OnceCell<String>>,
    by_turn: FxHashMap<usize, usize>,
}

impl Writers<'_> {
    /// Each source with the index of the child that wrote it.
    fn sources_of(&mut self, index: usize) -> Vec<(Option<usize>, Inheritance)> {
        let mut sources: Vec<(Option<usize>, Inheritance)> = Vec::new();
        for passage in self.inspections[index].boundary.iter().flat_map(|boundary| &boundary.copies) {
            let writer = self.writer_of(index, passage);
            let facts = writer.map(|writer| &self.inspections[writer].facts);
            let source = if writer.is_some() { TurnRole::Report } else { passage.source };
            let label = facts.map_or_else(|| source.source().into(), |facts| format!("{}'s reply", facts.agent_type));
            let known = sources.iter().position(|(by, known)| *by == writer && known.label == label);
            let place = known.unwrap_or_else(|| {
                let written_by = facts.map(|facts| facts.id.clone());
                sources.push((writer, Inheritance { source, label, written_by, tokens: 0, passages: Vec::new() }));
                sources.len() - 1
            });
            sources[place].1.tokens += passage.tokens;
            sources[place].1.passages.push(passage.child);
        }
        sources.sort_by_key(|(_, source)| std::cmp::Reverse(source.tokens));
        sources
    }

    fn writer_of(&mut self, index: usize, passage: &Passage) -> Option<usize> {
        let facts = &self.inspections[index].facts;
        // A stage has no orchestrator: earlier stages' output stands in its window as ordinary turns.
        let staged = matches!(facts.mechanism, Mechanism::Stage | Mechanism::Handoff) || facts.parent.is_some();
        let is_report = passage.source == TurnRole::Report;
        if !(is_report || staged && matches!(passage.source, TurnRole::Prose | TurnRole::Brief)) {
            return None;
        }
        if let Some(&writer) = self.by_turn.get(&passage.turn).filter(|&&writer| writer < index) {
            return Some(writer);
        }
        let text = facts.input.get(passage.child.part)?.text.as_deref()?;
        let copied: Vec<_> = words(passage.child.span.of(text)).collect();
        let step = (copied.len() / PROBE_WORDS / 5).max(1);
        let probes: Vec<_> = copied.chunks_exact(PROBE_WORDS).step_by(step).map(|probe| probe.join(" ")).collect();
        let matches = |&earlier: &usize| {
            let replies = self.inspections[earlier].facts.replies();
            let reply = self.replies[earlier]
                .get_or_init(|| replies.flat_map(|it| words(&it.text)).collect::<Vec<_>>().join(" "));
            probes.iter().filter(|probe| reply.contains(probe.as_str())).count()
        };
        let candidates = index.saturating_sub(MOST_CANDIDATES)..index;
        let (_, writer) =
            candidates.map(|it| (matches(&it), it)).filter(|(found, _)| found * 2 > probes.len()).max()?;
        if is_report {
            self.by_turn.insert(passage.turn, writer);
        }
        Some(writer)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty())
}
