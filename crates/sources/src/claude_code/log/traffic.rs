//! Parses a tool's call or result without stepping through its long strings, which are over half of all logs.

use super::wire::{Json, Record};
use crate::abridge::{Abridged, SHORTEST_WORTHWHILE};
use crate::json::SUBJECT_CHARS;
use told_core::text::start_of;

/// A record says what it is within this many bytes.
const OPENING_BYTES: usize = 640;
/// More than any id or name has.
const KEPT_OF_RESULT: usize = 256;
/// Enough for a subject, however it is escaped.
const KEPT_OF_CALL: usize = 12 * SUBJECT_CHARS;

pub fn abridged(line: &str) -> Option<Abridged<'_>> {
    let opening = (line.len() >= SHORTEST_WORTHWHILE).then(|| start_of(line, OPENING_BYTES))?;
    if opening.contains(r#""type":"tool_result""#) {
        Abridged::of(line, KEPT_OF_RESULT)
    } else {
        opening.contains(r#""type":"tool_use""#).then(|| Abridged::of(line, KEPT_OF_CALL))?
    }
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
