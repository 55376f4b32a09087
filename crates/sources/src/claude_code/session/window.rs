//! Which of a thread's records its model had in view when it made a call.

use crate::claude_code::log::{Block, Body, Entry, Key, Thread, Voice};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

const USUAL_ENTRIES: usize = 400;

/// A thread's records as a tree.
pub struct Branches<'a> {
    thread: &'a Thread,
    /// Each entry's predecessor on its own branch.
    up: Vec<Option<usize>>,
    /// Each reply's records, and the results of its calls. Parallel calls put some of them on side branches.
    replies: FxHashMap<Key, Vec<usize>>,
}

impl<'a> Branches<'a> {
    pub fn of(thread: &'a Thread) -> Self {
        let mut branches = Self { thread, up: Vec::with_capacity(thread.entries.len()), replies: FxHashMap::default() };
        // After a compaction, a record may hang off the last preserved one, which now follows the summary.
        let mut moved_tail = None;
        for (index, entry) in thread.entries.iter().enumerate() {
            if let Body::Compaction { preserved } = entry.body {
                moved_tail = preserved.map(|(_, tail)| tail);
            }
            let named = entry
                .parent
                .filter(|&parent| Some(parent) != moved_tail)
                .and_then(|parent| thread.positions.get(&parent));
            let up = entry.parent.and(named.copied().or_else(|| branches.last_linked_before(index)));
            // Long chains of progress records are crossed in one step.
            let skipped = up.filter(|&up| up < index && matches!(thread.entries[up].body, Body::Link));
            branches.up.push(skipped.map_or(up, |link| branches.up[link]));
            if let Some(said) = entry.said() {
                let results = said.blocks.iter().filter_map(|block| match block {
                    Block::Call(call) => thread.results.get(&call.key).map(|&(entry, _)| entry),
                    _ => None,
                });
                branches.replies.entry(said.message).or_default().extend(results.chain([index]));
            }
        }
        branches
    }

    /// The entries in view when the model wrote entry `call`, that one included, in the order sent.
    pub fn window(&self, call: usize) -> Vec<usize> {
        let entries = &self.thread.entries;
        let mut window = self.branch(call, None);
        // Of the reply that holds the call, only what precedes the call was in view, and none of its results.
        let own_reply = entries[call].said().and_then(|said| self.replies.get(&said.message));
        let unseen = own_reply.into_iter().flatten().filter(|&&index| index > call || entries[index].said().is_none());
        let unseen: FxHashSet<usize> = unseen.copied().collect();
        window.retain(|index| !unseen.contains(index));
        if let Some(Body::Compaction { preserved: Some((head, tail)) }) =
            window.first().map(|&first| &entries[first].body)
            && let (Some(&head), Some(&tail)) = (self.thread.positions.get(head), self.thread.positions.get(tail))
        {
            let after_summary =
                window.iter().position(|&index| self.is_summary(index)).map_or(1, |summary| summary + 1);
            let preserved: Vec<usize> =
                self.branch(tail, Some(head)).into_iter().filter(|index| (head..window[0]).contains(index)).collect();
            window.splice(after_summary..after_summary, preserved);
        }
        window
    }

    /// Whether a compaction removed what came before the window.
    pub fn follows_compaction(&self, window: &[usize]) -> bool {
        let is_boundary = |index: usize| matches!(self.thread.entries[index].body, Body::Compaction { .. });
        window.iter().any(|&index| is_boundary(index) || self.is_summary(index))
    }

    /// The first byte of the records that make up the window, and of the calls that it has the results of.
    ///
    /// The log was read from the byte `read_from`. The answer is 0 if some of those records may lie before that.
    pub fn first_byte(&self, window: &[usize], read_from: u64) -> u64 {
        let Thread { entries, calls, positions, .. } = self.thread;
        let head = match window.first().map(|&first| &entries[first].body) {
            Some(Body::Compaction { preserved: Some((head, _)) }) => Some(*head),
            _ => None,
        };
        let own = window.iter().map(|&index| &entries[index]);
        let answered = own.clone().flat_map(Entry::blocks).filter_map(|block| match block {
            Block::Result(result) => Some(calls.get(&result.call).map(|&(entry, _)| entry)),
            _ => None,
        });
        let needed =
            window.iter().copied().map(Some).chain(answered).chain(head.map(|head| positions.get(&head).copied()));
        let first = needed.clone().flatten().map(|index| entries[index].offset).min().unwrap_or(0);
        let is_linked = |entry: &Entry| !self.thread.is_orphan(entry) || (head.is_some() && entry.id == head);
        let is_whole = || {
            self.follows_compaction(window) && own.clone().all(is_linked) && needed.clone().all(|index| index.is_some())
        };
        if read_from == 0 || (first >= read_from && is_whole()) { first } else { 0 }
    }

    /// From the start of the window, or from `head`, to `tip`.
    fn branch(&self, tip: usize, head: Option<usize>) -> Vec<usize> {
        let entries = &self.thread.entries;
        let expected = tip.min(USUAL_ENTRIES);
        let mut branch = Vec::with_capacity(2 * expected);
        let mut seen = FxHashSet::with_capacity_and_hasher(expected, FxBuildHasher);
        let mut replies_seen = FxHashSet::with_capacity_and_hasher(expected / 2, FxBuildHasher);
        let (mut next, mut earliest, mut has_summary) = (Some(tip), tip, false);
        while let Some(index) = next {
            if !seen.insert(index) {
                // A cycle: go on in file order.
                next = self.last_linked_before(earliest);
                continue;
            }
            earliest = earliest.min(index);
            branch.push(index);
            let entry = &entries[index];
            let reply = entry.said().filter(|said| replies_seen.insert(said.message));
            branch.extend(reply.and_then(|said| self.replies.get(&said.message)).into_iter().flatten());
            has_summary |= self.is_summary(index);
            // The record that is lost before a summary is its boundary.
            let is_boundary =
                matches!(entry.body, Body::Compaction { .. }) || (has_summary && self.thread.is_orphan(entry));
            let is_start = is_boundary || head.is_some_and(|head| index <= head);
            next = self.up[index].filter(|_| !is_start);
        }
        // It is nearly in reverse order, which a stable sort is quick at.
        branch.sort();
        branch.dedup();
        branch
    }

    fn is_summary(&self, index: usize) -> bool {
        matches!(self.thread.entries[index].blocks(), [Block::Heard(Voice::Summary, _), ..])
    }

    /// File order bridges a break in the chain.
    fn last_linked_before(&self, index: usize) -> Option<usize> {
        let entries = &self.thread.entries[..index];
        entries.iter().rposition(|entry| {
            entry.parent.is_some() || !matches!(entry.body, Body::Attached(_) | Body::Link | Body::Request)
        })
    }
}
