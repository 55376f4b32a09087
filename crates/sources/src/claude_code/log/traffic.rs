//! Parses a tool's call or result without stepping through its long strings, which are over half of all logs.

use super::wire::{Json, Record};
use crate::abridge::{Abridged, SHORTEST_WORTHWHILE};
use told_core::text::start_of;

/// A record says what it is within this many bytes.
const OPENING_BYTES: usize = 640;
/// More than any id or name has.
const KEPT_BYTES: usize = 256;

pub fn abridged(line: &str) -> Option<Abridged<'_>> {
    let opening = (line.len() >= SHORTEST_WORTHWHILE).then(|| start_of(line, OPENING_BYTES))?;
    let is_traffic = opening.contains(r#""type":"tool_result""#) || opening.contains(r#""type":"tool_use""#);
    is_traffic.then(|| Abridged::of(line, KEPT_BYTES))?
}

/// The record, with its long pieces pointing into the whole line. Nothing if it holds more than calls and results.
pub fn record<'a>(line: &'a Abridged) -> Option<Record<'a>> {
    let mut record: Record = serde_json::from_str(line.short()).ok()?;
    let restore = |piece: &mut Json<'a>| piece.whole = line.restore(piece.short);
    for block in &mut record.message.as_mut()?.content {
        if block.text.is_some() {
            return None;
        }
        block.input.iter_mut().chain(&mut block.content).for_each(restore);
    }
    record.cwd.iter_mut().chain(&mut record.tool_use_result).for_each(restore);
    Some(record)
}
