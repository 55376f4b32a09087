//! What a thread has from before: the records that a fork copies, and the turns that compaction keeps.

use super::blocks;
use super::record::{Item, Meta, Record};
use told_core::{PartKind, Text, Turn, TurnRole};

/// The index of the first record that is not a copy of the parent's.
pub fn first_own(meta: &Meta, records: &[Record], parent: Option<&[Record]>) -> usize {
    let turn = |record: &Record| if let Item::TurnStarted(id) = &record.item { Some(id.clone()) } else { None };
    let own = match (meta.first_own_ordinal, parent) {
        (Some(first), _) => records.iter().position(|record| record.ordinal >= Some(first)),
        (None, _) if !meta.is_fork => Some(0),
        (None, Some(parent)) => {
            let parents: rustc_hash::FxHashSet<String> = parent.iter().filter_map(turn).collect();
            records.iter().position(|record| turn(record).is_some_and(|id| !parents.contains(&id)))
        }
        // Ids begin with their time, so a thread's own turns sort after it.
        (None, None) => records.iter().position(|record| turn(record).is_some_and(|id| id > meta.id)),
    };
    own.unwrap_or(records.len())
}

/// What compaction left in the window.
pub fn kept_turns(summary: &Text, kept: &[Item]) -> Vec<Turn> {
    let mut turns = Vec::new();
    for item in kept {
        let Item::Message { role, blocks } = item else { continue };
        for part in blocks.iter().flat_map(|block| blocks::parts(role, block, &[])) {
            let is_summary = !summary.is_empty() && part.text.as_ref().is_some_and(|text| text.contains(&**summary));
            match part.text {
                Some(text) if role == "assistant" => turns.push(Turn::new(TurnRole::Prose, text)),
                Some(text) if part.kind == PartKind::Task && !is_summary => {
                    turns.push(Turn::new(TurnRole::Person, text))
                }
                _ => {}
            }
        }
    }
    turns.extend((!summary.is_empty()).then(|| Turn::new(TurnRole::Summary, summary.clone())));
    turns
}
