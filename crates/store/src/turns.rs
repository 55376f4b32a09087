//! The parents' turns, kept in batches that are named by their content.
//!
//! A stored delegation lists its window as stretches of batches, and numbers its turns by their position in that
//! window. So it depends on no other delegation, and nothing is ever renumbered in the library.

use crate::database::{column, execute};
use crate::record::Stored;
use crate::texts::{Hash, Packer, Record, Storable, Unpacker, hash, unfilled};
use crate::{Result, StoreError};
use rusqlite::Connection;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use told_core::text::start_of;
use told_core::{Boundary, Delegation, Inspection, Span, Text, Turn};

const USUAL_BATCH_TURNS: u64 = 48;
/// A stretch counts its turns in one byte.
const MOST_BATCH_TURNS: usize = u8::MAX as usize;
const STRETCH_BYTES: usize = size_of::<Hash>() + 2;

impl Storable for Vec<Turn> {
    fn texts(&mut self) -> impl Iterator<Item = &mut Text> {
        self.iter_mut().map(|turn| &mut turn.text)
    }
}

pub struct Batch {
    hash: Hash,
    record: Record,
}

/// A parent's window. Each stretch is a batch's hash, followed by the start and the end of the turns taken from it.
#[derive(Clone, Default, PartialEq)]
pub struct Window(pub Vec<u8>);

impl Batch {
    pub fn write(&self, connection: &Connection) -> Result<()> {
        let values = (self.hash, &self.record.texts, &self.record.compressed);
        execute(connection, "INSERT OR IGNORE INTO turn_batches VALUES (?, ?, ?)", values).map(drop)
    }
}

impl Window {
    pub fn stretches(&self) -> impl Iterator<Item = (Hash, Span)> {
        self.0
            .as_chunks::<STRETCH_BYTES>()
            .0
            .iter()
            .map(|&[hash @ .., start, end]| (hash, Span::new(start.into(), end.into())))
    }
}

/// Makes batches of the turns that the delegations have in their windows, and gives each delegation with its window.
pub fn separate(
    turns: &[Turn],
    inspections: Vec<Inspection>,
    packer: &mut Packer,
) -> Result<(Vec<Batch>, Vec<Stored>)> {
    let is_used = in_windows(turns.len(), inspections.iter().map(|inspection| &inspection.facts));
    let used: Vec<usize> = (0..turns.len()).filter(|&index| is_used[index]).collect();
    // A batch ends where a turn's own text says so. Another reading of the same turns then gives the same batches.
    let ends_batch =
        |&index: &usize| FxBuildHasher.hash_one(start_of(&turns[index].text, 200)).is_multiple_of(USUAL_BATCH_TURNS);
    let (mut batches, mut addresses) = (Vec::new(), vec![(0, 0); turns.len()]);
    for indexes in used.split_inclusive(ends_batch).flat_map(|indexes| indexes.chunks(MOST_BATCH_TURNS)) {
        indexes.iter().zip(0..u8::MAX).for_each(|(&index, offset)| addresses[index] = (batches.len(), offset));
        let record = packer.pack(indexes.iter().map(|&index| turns[index].clone()).collect::<Vec<_>>())?;
        batches.push(Batch { hash: hash(&record.compressed), record });
    }
    let mut positions = vec![0; turns.len()];
    let stored = inspections.into_iter().map(|mut inspection| {
        let indexes: Vec<usize> = inspection.facts.window_turns().take_while(|&index| index < turns.len()).collect();
        let mut window = Vec::new();
        let follows = |&one: &usize, &next: &usize| addresses[next] == (addresses[one].0, addresses[one].1 + 1);
        for stretch in indexes.chunk_by(follows) {
            let (batch, start) = addresses[stretch[0]];
            window.extend(batches[batch].hash.into_iter().chain([start, start + stretch.len() as u8]));
        }
        indexes.iter().enumerate().for_each(|(position, &index)| positions[index] = position);
        renumber(&mut inspection, &positions);
        Stored { inspection, window: Window(window) }
    });
    let stored = stored.collect();
    Ok((batches, stored))
}

/// For each of a run's `count` turns, whether one of the delegations has it in its window.
pub fn in_windows<'a>(count: usize, delegations: impl Iterator<Item = &'a Delegation>) -> Vec<bool> {
    let mut marks = vec![false; count];
    for span in delegations.flat_map(|facts| facts.window.iter().flatten()) {
        marks.get_mut(span.start..span.end.min(count)).unwrap_or_default().fill(true);
    }
    marks
}

/// Reads batches, each once.
#[derive(Default)]
pub struct Batches(FxHashMap<Hash, Vec<Turn>>);

impl Batches {
    pub fn turns(&mut self, unpacker: &mut Unpacker, window: &Window) -> Result<Vec<Turn>> {
        let mut turns = Vec::new();
        for (hash, span) in window.stretches() {
            turns.extend_from_slice(self.batch(unpacker.connection, hash)?.get(span.range()).ok_or_else(missing)?);
        }
        unpacker.fill(&mut turns)?;
        Ok(turns)
    }

    /// Gives the delegations one list of turns, still without their long texts, and numbers their turns by it.
    pub fn share_turns(mut self, connection: &Connection, delegations: &mut [Stored]) -> Result<Vec<Turn>> {
        for (hash, _) in delegations.iter().flat_map(|stored| stored.window.stretches()) {
            self.batch(connection, hash)?;
        }
        // Batches overlap where a log was read while it grew, so equal turns get one number.
        let (mut numbers, mut distinct) = (FxHashMap::default(), Vec::new());
        let mut numbered: FxHashMap<&Hash, Vec<usize>> = FxHashMap::default();
        for (hash, turns) in &self.0 {
            for turn in turns {
                let next = distinct.len();
                let number = *numbers.entry((turn.role, &turn.text, &turn.name, &turn.subject)).or_insert(next);
                distinct.extend((number == next).then_some(turn));
                numbered.entry(hash).or_default().push(number);
            }
        }
        // A turn that a window repeats, such as "Go on", needs an index for each time.
        let (mut turns, mut indexes_of) = (Vec::new(), vec![Vec::new(); distinct.len()]);
        for Stored { inspection, window } in delegations {
            let (mut repeats, mut indexes) = (vec![0; distinct.len()], Vec::new());
            for (hash, span) in window.stretches() {
                for &number in numbered[&hash].get(span.range()).ok_or_else(missing)? {
                    if indexes_of[number].len() == repeats[number] {
                        indexes_of[number].push(turns.len());
                        turns.push(distinct[number].clone());
                    }
                    indexes.push(indexes_of[number][repeats[number]]);
                    repeats[number] += 1;
                }
            }
            renumber(inspection, &indexes);
        }
        Ok(turns)
    }

    fn batch(&mut self, connection: &Connection, hash: Hash) -> Result<&Vec<Turn>> {
        Ok(match self.0.entry(hash) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let sql = "SELECT record FROM turn_batches WHERE hash = ?";
                let record: Vec<u8> = column(connection, sql, [hash])?.pop().ok_or_else(missing)?;
                unknown.insert(unfilled(&record)?)
            }
        })
    }
}

/// Gives every reference to turn `n` the number `numbers[n]`.
fn renumber(inspection: &mut Inspection, numbers: &[usize]) {
    let mut spans: Vec<Span> = Vec::new();
    for &number in inspection.facts.window_turns().map_while(|turn| numbers.get(turn)) {
        match spans.last_mut() {
            Some(last) if last.end == number => last.end += 1,
            _ => spans.push(Span::new(number, number + 1)),
        }
    }
    inspection.facts.window = inspection.facts.window.take().map(|_| spans);
    for turn in inspection.boundary.iter_mut().flat_map(Boundary::turn_indexes_mut) {
        *turn = numbers.get(*turn).copied().unwrap_or(*turn);
    }
}

fn missing() -> StoreError {
    StoreError::Damaged("a turn is missing".into())
}
