//! A child's life: one ordered list of what it was told and did, from which its window at any request follows.
//!
//! It starts with the parts of the input that are not `late`. A call's result is in view from the next request on.

use super::{Call, Delegation, Text, Timestamp};

exported! {
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Step {
        /// The harness sent all that was in view to the model. The steps that the child wrote next are the response.
        Request(ModelRequest),
        /// A late part of the input arrived: a follow-up, an instruction file, a hook, a skill, a compaction's summary.
        Told { part: usize },
        Call(Call),
        /// Prose that was not a reply.
        Said { text: Text },
        Thought { text: Text },
        /// The child gave the reply with this number.
        Replied {
            reply: usize,
            /// It handed the reply over in the call before this step, and not as prose.
            by_call: bool,
        },
        Compacted(Compaction),
    }

    #[derive(Default)]
    pub struct ModelRequest {
        pub at: Option<Timestamp>,
        /// Set where it is not the model that the child started on.
        pub model: Option<String>,
        /// Null where unrecorded.
        pub usage: Option<RequestUsage>,
    }

    /// The provider's counts for one request. The four classes do not overlap.
    #[derive(Copy, Default, Eq)]
    pub struct RequestUsage {
        /// Neither read from the cache nor written to it.
        pub input: usize,
        pub cache_write: usize,
        /// The part of `cache_write` that is kept for an hour, which costs more.
        #[serde(default)]
        pub hour_cache_write: usize,
        pub cache_read: usize,
        pub output: usize,
    }

    /// Everything left the window but what is listed. The summary follows as a `Told` step.
    #[derive(Default)]
    pub struct Compaction {
        pub at: Option<Timestamp>,
        /// Indexes in `input`.
        pub kept_parts: Vec<usize>,
        /// Indexes in `steps`.
        pub kept_steps: Vec<usize>,
        /// The counts of the request that wrote the summary, which is not among the child's own. Null where unrecorded.
        pub usage: Option<RequestUsage>,
    }

    /// What a child had in view at one moment.
    #[derive(Default)]
    pub struct InView {
        /// Indexes in `input`, in order, late parts included.
        pub parts: Vec<usize>,
        /// Indexes in `steps`, in order, without requests and compactions.
        pub steps: Vec<usize>,
    }
}

impl RequestUsage {
    /// The size of the window that was sent.
    pub fn sent(self) -> usize {
        self.input.saturating_add(self.cache_write).saturating_add(self.cache_read)
    }
}

impl Delegation {
    /// The child's calls, each with its index in `steps`.
    pub fn calls(&self) -> impl Iterator<Item = (usize, &Call)> {
        self.steps.iter().enumerate().filter_map(|(index, step)| match step {
            Step::Call(call) => Some((index, call)),
            _ => None,
        })
    }

    /// The child's requests, each with its index in `steps`.
    pub fn requests(&self) -> impl Iterator<Item = (usize, &ModelRequest)> {
        self.steps.iter().enumerate().filter_map(|(index, step)| match step {
            Step::Request(request) => Some((index, request)),
            _ => None,
        })
    }

    /// The child's compactions, each with its index in `steps`.
    pub fn compactions(&self) -> impl Iterator<Item = (usize, &Compaction)> {
        self.steps.iter().enumerate().filter_map(|(index, step)| match step {
            Step::Compacted(compaction) => Some((index, compaction)),
            _ => None,
        })
    }

    /// What was in view just before the step with this index.
    pub fn in_view_before(&self, step: usize) -> InView {
        let first = self.input.iter().enumerate().filter(|(_, part)| !part.late);
        let mut view = InView { parts: first.map(|(index, _)| index).collect(), steps: Vec::new() };
        (0..step.min(self.steps.len())).for_each(|step| drop(view.advance(self, step)));
        view
    }

    /// What the compaction at this step took out of view.
    pub fn dropped_at(&self, step: usize) -> InView {
        self.in_view_before(step).advance(self, step)
    }
}

impl InView {
    /// Moves past the step with this index, and returns what that took out of view.
    pub(crate) fn advance(&mut self, facts: &Delegation, step: usize) -> Self {
        match facts.steps.get(step) {
            None | Some(Step::Request(_)) => {}
            Some(Step::Compacted(Compaction { kept_parts, kept_steps, .. })) => {
                let is_dropped = |step: &mut usize| match facts.steps[*step] {
                    Step::Told { part } => !kept_parts.contains(&part),
                    _ => !kept_steps.contains(step),
                };
                let parts = self.parts.extract_if(.., |part| !kept_parts.contains(part)).collect();
                return Self { parts, steps: self.steps.extract_if(.., is_dropped).collect() };
            }
            Some(Step::Told { part }) => {
                self.parts.push(*part);
                self.steps.push(step);
            }
            Some(_) => self.steps.push(step),
        }
        Self::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Part, PartKind};

    #[test]
    fn a_compaction_leaves_only_what_it_kept_and_what_came_after() {
        let late = |text| Part { late: true, ..Part::recorded(PartKind::Harness, text) };
        let opening = [Part::recorded(PartKind::Definition, "Review."), Part::recorded(PartKind::Task, "Never push.")];
        let child = Delegation {
            input: opening.into_iter().chain([late("A reminder."), late("A summary.")]).collect(),
            steps: vec![
                Step::Request(ModelRequest::default()),
                Step::Call(Call::default()),
                Step::Told { part: 2 },
                Step::Call(Call::default()),
                Step::Compacted(Compaction { kept_parts: vec![0], kept_steps: vec![3], ..Compaction::default() }),
                Step::Told { part: 3 },
                Step::Request(ModelRequest::default()),
            ],
            ..Delegation::default()
        };
        assert_eq!(child.in_view_before(0), InView { parts: vec![0, 1], steps: vec![] });
        assert_eq!(child.in_view_before(4), InView { parts: vec![0, 1, 2], steps: vec![1, 2, 3] });
        assert_eq!(child.in_view_before(6), InView { parts: vec![0, 3], steps: vec![3, 5] });
        assert_eq!(child.dropped_at(4), InView { parts: vec![1, 2], steps: vec![1, 2] });
    }
}
