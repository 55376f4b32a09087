//! What a saved place holds: how far the lead's log was read, and which delegations are settled.

use crate::claude_code::log::Key;
use crate::claude_code::session::{Footprint, Settled};
use crate::{LogFile, Place, VERSION, family};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, Read, Seek, SeekFrom};
use told_core::{Problem, Timestamp};

/// Hashing all that was read would cost as much as the session again, so this many blocks of it are compared.
const SAMPLES: u64 = 64;
const SAMPLE_BYTES: u64 = 2 << 10;

/// Offsets are bytes of the lead's log.
#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    /// Where the lines begin that no read has seen, and how many precede them.
    pub read_to: u64,
    pub lines_read: usize,
    /// Where the next read must begin, for the context windows of the next spawn and of those that are not settled.
    pub start: u64,
    /// Where the lines are that are read even when they lie before `start`.
    pub typed_lines: BTreeSet<u64>,
    pub lasting_lines: BTreeSet<u64>,
    pub started_at: Option<Timestamp>,
    pub ended_at: Option<Timestamp>,
    /// Those of the lead's lines that were read, and of the settled children's files.
    pub problems: Vec<Problem>,
    settled: Vec<SettledDelegation>,
    /// Stands for the log up to `read_to`.
    fingerprint: u64,
    /// The log's size and its `stamp`.
    seen: (u64, u64),
}

/// A delegation that was handed over, and is not read again until something concerns it.
#[derive(Serialize, Deserialize)]
struct SettledDelegation {
    keys: Vec<Key>,
    addresses: Vec<Key>,
    agent_type: String,
    call: Option<u64>,
    start: Option<u64>,
    lacks_log: bool,
    /// The `stamp` of each of its child's logs, with the file beside it.
    logs: Vec<u64>,
}

impl Progress {
    /// The progress that a place holds, if the lead's log has only grown since.
    pub fn restore(place: &Place, lead: &LogFile, file: &File) -> Option<Self> {
        let progress: Self = serde_json::from_slice(&place.0).ok()?;
        let (bytes, last_stamp) = progress.seen;
        let has_only_grown = lead.bytes > bytes || stamp([lead]) == last_stamp;
        let is_same = fingerprint(file, progress.read_to).ok()? == progress.fingerprint;
        (has_only_grown && is_same && progress.start <= progress.read_to).then_some(progress)
    }

    pub fn save(mut self, lead: &LogFile, file: &File) -> Option<Place> {
        (self.fingerprint, self.seen) = (fingerprint(file, self.read_to).ok()?, (lead.bytes, stamp([lead])));
        serde_json::to_vec(&self).ok().map(Place)
    }

    /// The lines before `start` that must be read all the same, in order.
    pub fn earlier_lines(&self) -> BTreeSet<u64> {
        let typed: Vec<u64> = self.typed_lines.range(..self.start).copied().collect();
        family::remembered(&typed).chain(self.lasting_lines.range(..self.start)).copied().collect()
    }

    pub fn has_settled(&self) -> bool {
        !self.settled.is_empty()
    }

    pub fn settled(&self) -> Settled {
        let mut agent_types: FxHashMap<Key, Vec<_>> = FxHashMap::default();
        for SettledDelegation { addresses, call, agent_type, .. } in &self.settled {
            addresses
                .iter()
                .for_each(|&address| agent_types.entry(address).or_default().push((*call, agent_type.clone())));
        }
        Settled {
            keys: self.settled.iter().flat_map(|settled| &settled.keys).copied().collect(),
            agent_types,
            started_at: self.started_at,
            ended_at: self.ended_at,
        }
    }

    pub fn settled_logs(&self) -> FxHashSet<u64> {
        self.settled.iter().flat_map(|settled| &settled.logs).copied().collect()
    }

    pub fn settle(&mut self, footprint: Footprint, logs: Vec<u64>) {
        let Footprint { keys, addresses, agent_type, call, start, lacks_log, .. } = footprint;
        self.settled.push(SettledDelegation { keys, addresses, agent_type, call, start, lacks_log, logs });
    }

    /// Reopens the delegations of which a log has changed or gone. `logs` has the stamps of those that exist.
    pub fn reopen_changed(&mut self, logs: &FxHashSet<u64>) {
        self.reopen_where(|settled| settled.logs.iter().any(|log| !logs.contains(log)));
    }

    /// Reopens the delegations that have one of the keys, and those without a log if one has turned up without a call.
    ///
    /// Returns whether there were any.
    pub fn reopen(&mut self, keys: &FxHashSet<Key>, has_stray_log: bool) -> bool {
        self.reopen_where(|settled| {
            (has_stray_log && settled.lacks_log) || settled.keys.iter().any(|key| keys.contains(key))
        })
    }

    fn reopen_where(&mut self, is_concerned: impl Fn(&SettledDelegation) -> bool) -> bool {
        let mut is_open: Vec<bool> = self.settled.iter().map(is_concerned).collect();
        if !is_open.contains(&true) {
            return false;
        }
        open_relatives(&self.settled.iter().map(|settled| &*settled.keys).collect::<Vec<_>>(), &mut is_open);
        let mut is_open = is_open.into_iter();
        let reopened = self.settled.extract_if(.., |_| is_open.next() == Some(true));
        self.start = reopened.filter_map(|settled| settled.start).fold(self.start, u64::min);
        true
    }
}

/// Opens every delegation that shares a key with an open one, however indirectly, as none can be read without the others.
pub fn open_relatives(keys: &[&[Key]], is_open: &mut [bool]) {
    let mut holders: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
    for (delegation, keys) in keys.iter().enumerate() {
        keys.iter().for_each(|&key| holders.entry(key).or_default().push(delegation));
    }
    let mut waiting: Vec<usize> = (0..keys.len()).filter(|&delegation| is_open[delegation]).collect();
    while let Some(delegation) = waiting.pop() {
        let relatives = keys[delegation].iter().filter_map(|key| holders.remove(key)).flatten();
        waiting.extend(relatives.filter(|&relative| !std::mem::replace(&mut is_open[relative], true)));
    }
}

/// Changes when any of the files does.
pub fn stamp<'a>(files: impl IntoIterator<Item = &'a LogFile>) -> u64 {
    let mut hasher = FxHasher::default();
    files.into_iter().for_each(|file| (file.path.as_os_str(), file.bytes, file.modified).hash(&mut hasher));
    hasher.finish()
}

/// Changes when the file is replaced or cut, when anything before `end` moves, and when a sampled block is written over.
fn fingerprint(mut file: &File, end: u64) -> io::Result<u64> {
    let mut hasher = FxHasher::default();
    (VERSION, file.metadata()?.created().ok()).hash(&mut hasher);
    let mut block = vec![0; SAMPLE_BYTES.min(end) as usize];
    let last = end - block.len() as u64;
    for sample in 0..=SAMPLES {
        file.seek(SeekFrom::Start(last.saturating_mul(sample) / SAMPLES))?;
        file.read_exact(&mut block)?;
        hasher.write(&block);
    }
    Ok(hasher.finish())
}
