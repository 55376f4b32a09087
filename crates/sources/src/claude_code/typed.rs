//! What the person typed, read from a live log quickly enough for the hook.

use super::log::Log;
use super::session;
use crate::lines::{self, Tail};
use memchr::memmem::{self, Finder};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use told_core::PersonMessage;

/// As much as can be searched in about 10 ms. An order from before it may have been lifted since, so it is left out.
const SEARCHED_BYTES: usize = 24 << 20;
/// A record names its kind within this many bytes of its start.
const OPENING_BYTES: usize = 600;

/// The person's messages in the end of the log, oldest first.
pub fn messages(log: &Path) -> io::Result<Vec<PersonMessage>> {
    let mut reader = BufReader::with_capacity(128 << 10, lines::foot(log, SEARCHED_BYTES)?);
    let kinds = ["\"user\"", "\"queued_command\""].map(Finder::new);
    let (mut kept, mut line) = (Vec::new(), Vec::new());
    while reader.read_until(b'\n', &mut line)? > 0 {
        let opening = &line[..line.len().min(OPENING_BYTES)];
        let is_result =
            || [&b"\"tool_use_id\""[..], b"\"tool_result\""].iter().any(|key| memmem::find(opening, key).is_some());
        if kinds.iter().any(|kind| kind.find(opening).is_some()) && !is_result() {
            kept.append(&mut line);
        }
        line.clear();
    }
    let mut tail = Tail::<Log>::default();
    tail.read_from(&kept[..])?;
    let entries = tail.records.threads.first().into_iter().flat_map(|lead| &lead.entries);
    let typed = entries.flat_map(|entry| entry.blocks()).filter_map(session::typed);
    Ok(typed.map(|text| PersonMessage { text, in_view: true }).collect())
}
