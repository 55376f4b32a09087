//! What a parent heard, said and failed at around its delegations, whichever harness logged it.
//!
//! A position is the index of an entry in the parent's log.

use told_core::text::distinct;
use told_core::{Call, Delegation, Text};

/// Enough to show a pattern, however long the parent went on failing.
const MOST_ERRORS: usize = 20;
/// Of the messages that a compaction removed, a delegation keeps this many of the first and of the latest.
/// With all of them, a session's size would grow as the square of its length.
const FIRST_MESSAGES: usize = 10;
const LATEST_MESSAGES: usize = 40;

/// Each list is sorted by position.
#[derive(Default)]
pub struct ParentEvents {
    /// Where it was spoken to: by the person, or by its own parent.
    pub addressed: Vec<usize>,
    pub compactions: Vec<usize>,
    pub prose: Vec<(usize, Text)>,
    pub failures: Vec<(usize, Call)>,
    /// The results of its calls that may have read a file.
    pub readings: Vec<(usize, Text)>,
}

impl ParentEvents {
    /// Where the work that was under way at `position` ended, if it has: when the parent was next spoken to.
    ///
    /// An agent that nobody speaks to has moved on by its second compaction. The first may come at once, because a
    /// long reply filled its context window.
    pub fn end_of_turn(&self, position: usize) -> Option<usize> {
        let later = |positions: &[usize], skipped: usize| {
            positions.get(positions.partition_point(|&other| other <= position) + skipped).copied()
        };
        later(&self.addressed, 0).into_iter().chain(later(&self.compactions, 1)).min()
    }

    /// The calls that failed after the spawn, up to the end of the turn in which the child last returned.
    pub fn errors(&self, spawn: usize, returned: usize) -> Vec<Call> {
        let failures = between(&self.failures, spawn, self.end_of_turn(returned.max(spawn)));
        failures.iter().take(MOST_ERRORS).map(|(_, call)| call.clone()).collect()
    }

    /// The subjects of the child's calls whose result the parent read for itself after the child had returned.
    pub fn read_again(&self, child: &Delegation, returned: usize) -> Vec<String> {
        let readings = between(&self.readings, returned, self.end_of_turn(returned));
        let is_read_again = |call: &&Call| readings.iter().any(|(_, result)| call.has_result(result));
        distinct(child.calls().map(|(_, call)| call).filter(is_read_again).filter_map(|call| call.subject.clone()))
    }

    /// The parent's last words in the turn in which a reply arrived.
    pub fn retelling(&self, arrived: usize) -> Option<Text> {
        between(&self.prose, arrived, self.end_of_turn(arrived)).last().map(|(_, text)| text.clone())
    }
}

/// Those of the person's messages from before a compaction that a delegation keeps.
pub fn remembered<T>(messages: &[T]) -> impl Iterator<Item = &T> {
    let (first, rest) = messages.split_at(messages.len().min(FIRST_MESSAGES));
    first.iter().chain(&rest[rest.len().saturating_sub(LATEST_MESSAGES)..])
}

fn between<T>(events: &[(usize, T)], after: usize, until: Option<usize>) -> &[(usize, T)] {
    let later = &events[events.partition_point(|(position, _)| *position <= after)..];
    &later[..later.partition_point(|(position, _)| until.is_none_or(|until| *position < until))]
}
