//! Brings the library's copy of one run up to date with a reading of it.

use super::held::{Held, agree_on_ids, positions};
use super::layout::{Layout, window};
use super::live::Memory;
use super::merge;
use super::update::Update;
use super::worker::Worker;
use super::writer::Job;
use crate::forget::Traces;
use crate::read::{find_run, inspection};
use crate::record::{completeness, time_of};
use crate::search::own_texts;
use crate::texts::{Hashes, Unpacker};
use crate::turns::{self, as_spans};
use crate::{Result, Store};
use rusqlite::Connection;
use rustc_hash::{FxHashMap, FxHashSet};
use told_core::{Delegation, Run, RunInfo, Span};

/// The delegations that must be inspected and written.
#[derive(Default)]
struct Changes {
    delegations: Vec<Delegation>,
    /// The ids of those whose searchable words are as they were.
    same_words: FxHashSet<String>,
}

impl Worker<'_> {
    /// Returns whether the run has anything that is not forgotten.
    pub(super) fn absorb(&self, library: &Store, run: Run, memory: &mut Memory) -> Result<bool> {
        let Run { info, turns, mut delegations } = run;
        let (stored_info, mut held, slot_hashes, order) = library.read(|connection| {
            let id = &info.id;
            let (slot_hashes, order) = (turns::slot_hashes(connection, id)?, turns::order(connection, id)?);
            Ok((find_run(connection, id)?, Held::in_run(connection, id)?, slot_hashes, order))
        })?;
        let renamed = agree_on_ids(&mut delegations, &mut held);
        let mut positions =
            positions(delegations.iter().map(|facts| (facts.id.clone(), time_of(facts, &info))).collect(), &held);
        let (mut delegations, forgotten) = self.pass.tombstones.partition(delegations, &info);
        if delegations.is_empty() {
            return Ok(false);
        }
        let has_main_log =
            delegations.iter().any(|facts| facts.window.is_some()) || held.values().all(|held| held.slots.is_empty());
        let info = stored_info.into_iter().fold(info, |fresh, stored| merge::run_info(stored, fresh, has_main_log));
        self.settle_rivals(library, &mut delegations, &mut held, &info)?;
        if delegations.is_empty() {
            return Ok(true);
        }

        let mut layout = Layout::new(turns, &delegations, &slot_hashes, &order, &mut memory.packer.hashes);
        let Changes { delegations: changed, same_words } = changes(library, delegations, &held, &mut layout, memory)?;
        let written: FxHashSet<&String> = changed.iter().map(|facts| &facts.id).collect();
        positions.retain(|id, place| written.contains(id) || held.get(id).is_some_and(|held| held.position != *place));
        let staying = held.iter().filter(|(id, held)| held.run == info.id && !written.contains(id));
        let staying = numbered_windows(staying.map(|(_, held)| held), &layout);
        let turns = library.read(|connection| layout.turns_for(&changed, connection, &info.id))?;
        let mut placement = layout.place(changed.iter().flat_map(window).chain(&staying));
        let judge = self.pass.judges.of(info.local_project.as_deref());
        let mut inspected = told_core::inspect(Run { info, turns, delegations: changed }, &judge.config);

        let traces = Traces::of(&forgotten);
        for turn in &mut placement.new_turns {
            traces.erase_from_turn(turn);
        }
        for inspection in &mut inspected.delegations {
            traces.erase_from_history(&mut inspection.facts);
        }
        drop(inspected.turns);
        let packer = &mut memory.packer;
        let mut update = Update::new(inspected.info, placement, inspected.delegations, &judge, packer)?;
        (update.positions, update.renamed, update.judged_by) = (positions, renamed, Some(judge.hash));
        for entry in update.entries.iter_mut().filter(|entry| same_words.contains(&entry.row.id)) {
            entry.words = None;
        }
        if !memory.is_kept {
            // Each text then leaves memory as it is compressed.
            packer.hashes = Hashes::default();
        }
        self.send_texts(library, packer)?;
        self.send_update(update)?;
        memory.settle(&layout);
        Ok(true)
    }

    /// Drops the delegations that another run keeps, and adds to `held` those that this run takes from another.
    fn settle_rivals(
        &self,
        library: &Store,
        delegations: &mut Vec<Delegation>,
        held: &mut FxHashMap<String, Held>,
        info: &RunInfo,
    ) -> Result<()> {
        let mut lost = FxHashSet::default();
        library.read(|connection| {
            for facts in delegations.iter() {
                match if held.contains_key(&facts.id) { None } else { Held::of(connection, &facts.id)? } {
                    Some(rival) if rival.prevails(connection, completeness(facts), info)? => lost.extend([rival.id]),
                    rival => held.extend(rival.map(|rival| (rival.id.clone(), rival))),
                }
            }
            Ok(())
        })?;
        delegations.retain(|facts| !lost.contains(&facts.id));
        lost.into_iter().try_for_each(|delegation| self.send(Job::Copy { delegation, run: info.id.clone() }))
    }
}

fn changes(
    library: &Store,
    read: Vec<Delegation>,
    held: &FxHashMap<String, Held>,
    layout: &mut Layout,
    memory: &mut Memory,
) -> Result<Changes> {
    let mut changes = Changes::default();
    for mut fresh in read {
        let held = held.get(&fresh.id);
        if held.is_some_and(|held| held.run == fresh.run) && memory.has(&mut fresh, layout) {
            continue;
        }
        memory.note(&fresh);
        let Some(held) = held else {
            changes.delegations.push(fresh);
            continue;
        };
        let stored = library.read(|connection| stored_facts(connection, held, &fresh.run, layout))?;
        let same_reader = held.reader_version == told_sources::VERSION;
        let merged = merge::uncounted(merge::delegation(&stored, &fresh, same_reader));
        if merged != stored || !same_reader {
            if merged.id == stored.id && own_texts(&merged).eq(own_texts(&stored)) {
                changes.same_words.insert(merged.id.clone());
            }
            changes.delegations.push(merged);
        }
    }
    Ok(changes)
}

fn numbered_windows<'a>(held: impl Iterator<Item = &'a Held>, layout: &Layout) -> Vec<Span> {
    let used = turns::marked(layout.numbers.len(), held.flat_map(|held| &held.slots));
    as_spans(
        layout
            .numbers
            .iter()
            .zip(used)
            .filter(|&(&number, used)| used && number != usize::MAX)
            .map(|(&number, _)| number),
    )
}

/// The library's facts, with turns numbered as in the layout of `run`.
fn stored_facts(connection: &Connection, held: &Held, run: &str, layout: &mut Layout) -> Result<Delegation> {
    let unpacker = &mut Unpacker::new(connection);
    let mut facts = merge::uncounted(inspection(unpacker, &held.id)?.facts);
    if facts.run == run {
        turns::renumber_window(&mut facts, &layout.numbers);
    } else if facts.window.is_some() {
        let turns = turns::load(unpacker, &facts.run, &facts.window_turns().collect::<Vec<_>>())?;
        facts.window = Some(vec![layout.adopt(turns)]);
    }
    Ok(facts)
}
