//! A run's turns. Each has a slot that never changes, and stored inspections refer to slots.
//!
//! A reader numbers turns as it likes, and differently once a log has grown or lost a file. The run's `turn_order`
//! gives the numbering that callers see: the latest reading's, followed by the turns that only the library still has.

use crate::database::{execute, json_at, select};
use crate::texts::{Hash, Hashes, Packer, Record, Storable, Unpacker, hash, hashes_in, outline};
use crate::{Result, StoreError};
use rusqlite::Connection;
use rustc_hash::FxHashMap;
use told_core::{Delegation, Inspection, Span, Text, Turn, TurnRole};

pub const BATCH_TURNS: usize = 256;
/// The hash of a slot whose turn was removed.
const VACANT: Hash = [0; 16];

impl Storable for Vec<Turn> {
    fn texts(&mut self) -> impl Iterator<Item = &mut Text> {
        self.iter_mut().map(|turn| &mut turn.text)
    }
}

pub struct Batch {
    first_slot: usize,
    turn_hashes: Vec<Hash>,
    record: Record,
}

impl Batch {
    pub fn new(first_slot: usize, turns: Vec<Turn>, packer: &mut Packer) -> Result<Self> {
        let turn_hashes = turns.iter().map(|turn| turn_hash(turn, &mut packer.hashes)).collect();
        Ok(Self { first_slot, turn_hashes, record: packer.pack(turns)? })
    }

    pub fn write(&self, connection: &Connection, run: &str) -> Result<()> {
        let values =
            (run, self.first_slot, self.turn_hashes.as_flattened(), &self.record.texts, &self.record.compressed);
        execute(connection, "INSERT OR REPLACE INTO turn_batches VALUES (?, ?, ?, ?, ?)", values).map(drop)
    }
}

pub fn blank() -> Turn {
    Turn::new(TurnRole::Result, Text::default())
}

pub fn turn_hash(turn: &Turn, hashes: &mut Hashes) -> Hash {
    let mut bytes = Vec::with_capacity(128);
    bytes.extend(hashes.of(&turn.text));
    bytes.extend(turn.role.source().bytes().chain([u8::from(turn.role == TurnRole::Thinking)]));
    for label in [&turn.name, &turn.subject] {
        bytes.extend(label.iter().flat_map(|label| label.bytes()).chain([0]));
    }
    hash(bytes)
}

/// The hash of the turn in each slot.
pub fn slot_hashes(connection: &Connection, run: &str) -> Result<Vec<Hash>> {
    let sql = "SELECT turn_hashes FROM turn_batches WHERE run = ? ORDER BY first_slot";
    Ok(select(connection, sql, [run], |row| Ok(hashes_in(&row.get::<_, Vec<u8>>(0)?).to_vec()))?.concat())
}

/// The turns in these slots, in the order given.
pub fn load(unpacker: &mut Unpacker, run: &str, slots: &[usize]) -> Result<Vec<Turn>> {
    let sql = "SELECT first_slot, record FROM turn_batches WHERE run = ? AND first_slot <= ? ORDER BY first_slot DESC LIMIT 1";
    let mut outlines: FxHashMap<usize, Turn> = FxHashMap::default();
    let mut turns = Vec::with_capacity(slots.len());
    for slot in slots {
        if !outlines.contains_key(slot) {
            let batch = |row: &rusqlite::Row| Ok((row.get(0)?, outline(&row.get::<_, Vec<u8>>(1)?)?));
            let batches: Vec<(usize, Vec<Turn>)> = select(unpacker.connection, sql, (run, slot), batch)?;
            outlines.extend(batches.into_iter().flat_map(|(first_slot, turns)| (first_slot..).zip(turns)));
        }
        let mut turn = outlines.get(slot).cloned().ok_or_else(|| StoreError::Damaged("a turn is missing".into()))?;
        unpacker.fill(&mut turn.text)?;
        turns.push(turn);
    }
    Ok(turns)
}

/// The slot of each of the run's turns.
pub fn order(connection: &Connection, run: &str) -> Result<Vec<usize>> {
    let spans = select(connection, "SELECT turn_order FROM runs WHERE id = ?", [run], |row| json_at(row, 0))?;
    Ok(spans.into_iter().flat_map(|spans: Vec<Span>| spans).flat_map(Span::range).collect())
}

/// For each slot in `order`, its place there.
pub fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.iter().max().map_or(0, |last| last + 1)];
    for (place, &slot) in order.iter().enumerate() {
        places[slot] = place;
    }
    places
}

pub fn as_spans(indexes: impl IntoIterator<Item = usize>) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for index in indexes {
        match spans.last_mut() {
            Some(last) if last.end == index => last.end += 1,
            _ => spans.push(Span::new(index, index + 1)),
        }
    }
    spans
}

pub fn renumber_window(facts: &mut Delegation, numbers: &[usize]) {
    if facts.window.is_some() {
        facts.window = Some(as_spans(facts.window_turns().map_while(|turn| numbers.get(turn).copied())));
    }
}

/// Gives every reference to turn `n` the number `numbers[n]`.
pub fn renumber(inspection: &mut Inspection, numbers: &[usize]) {
    renumber_window(&mut inspection.facts, numbers);
    let Some(boundary) = &mut inspection.boundary else { return };
    let turns = (boundary.copies.iter_mut().map(|passage| &mut passage.turn))
        .chain(boundary.crossed.iter_mut().map(|crossed| &mut crossed.turn))
        .chain(boundary.withheld_lines.iter_mut().map(|line| &mut line.turn))
        .chain(boundary.reached_later.iter_mut().map(|arrival| &mut arrival.turn));
    for turn in turns {
        *turn = numbers.get(*turn).copied().unwrap_or(*turn);
    }
}

/// Removes the turns that no window has any more, and the run itself once it has no delegation.
pub fn tidy(connection: &Connection, run: &str) -> Result<()> {
    let windows: Vec<Vec<Span>> =
        select(connection, "SELECT slots FROM delegations WHERE run = ?", [run], |row| json_at(row, 0))?;
    if windows.is_empty() {
        execute(connection, "DELETE FROM turn_batches WHERE run = ?", [run])?;
        return execute(connection, "DELETE FROM runs WHERE id = ?", [run]).map(drop);
    }
    let hashes = slot_hashes(connection, run)?;
    let used = marked(hashes.len(), windows.iter().flatten());
    let order = as_spans(order(connection, run)?.into_iter().filter(|&slot| used.get(slot) == Some(&true)));
    execute(connection, "UPDATE runs SET turn_order = ? WHERE id = ?", (serde_json::to_string(&order)?, run))?;
    rewrite(connection, run, |slot| !used[slot] && hashes[slot] != VACANT, |_| None)
}

/// For each of `count` indexes, whether one of the spans has it.
pub fn marked<'a>(count: usize, spans: impl IntoIterator<Item = &'a Span>) -> Vec<bool> {
    let mut marks = vec![false; count];
    for span in spans {
        marks.get_mut(span.start..span.end.min(count)).unwrap_or_default().fill(true);
    }
    marks
}

/// Replaces the turn in each chosen slot with what `change` makes of it, or vacates the slot.
pub fn rewrite(
    connection: &Connection,
    run: &str,
    is_chosen: impl Fn(usize) -> bool,
    change: impl Fn(Turn) -> Option<Turn>,
) -> Result<()> {
    let sql = "SELECT first_slot, turn_hashes FROM turn_batches WHERE run = ?";
    let batches: Vec<(usize, Vec<u8>)> = select(connection, sql, [run], |row| Ok((row.get(0)?, row.get(1)?)))?;
    for (first_slot, hashes) in batches {
        let mut turn_hashes = hashes_in(&hashes).to_vec();
        let slots: Vec<usize> = (first_slot..first_slot + turn_hashes.len()).collect();
        if !slots.iter().any(|&slot| is_chosen(slot)) {
            continue;
        }
        let mut turns = load(&mut Unpacker::new(connection), run, &slots)?;
        let mut packer = Packer::default();
        for (offset, turn) in turns.iter_mut().enumerate().filter(|(offset, _)| is_chosen(first_slot + offset)) {
            // A changed turn keeps its hash, so that the log's version of it is recognised and not stored again.
            *turn = change(turn.clone()).unwrap_or_else(|| {
                turn_hashes[offset] = VACANT;
                blank()
            });
        }
        Batch { first_slot, turn_hashes, record: packer.pack(turns)? }.write(connection, run)?;
        packer.write(connection)?;
    }
    Ok(())
}
