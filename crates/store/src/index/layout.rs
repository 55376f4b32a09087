//! Lines up a reading's turns with those that the library has of the same run.
//!
//! While a run is being absorbed, turns are numbered as in the reading, followed by those that only the library has.

use crate::Result;
use crate::texts::{Hash, Hashes, Unpacker};
use crate::turns::{self, as_spans, marked, turn_hash};
use rusqlite::Connection;
use rustc_hash::FxHashMap;
use told_core::{Delegation, Span, Turn};

pub struct Layout {
    /// None for a turn that has not been fetched from the library.
    turns: Vec<Option<Turn>>,
    /// The slot of each turn that has one.
    slots: Vec<Option<usize>>,
    /// The number of the turn in each slot.
    pub numbers: Vec<usize>,
}

/// Where the turns that are in use go.
pub struct Placement {
    /// The slot of each turn.
    pub slots: Vec<usize>,
    pub order: Vec<Span>,
    pub first_new_slot: usize,
    pub new_turns: Vec<Turn>,
    /// Whether some slot is no longer in use.
    pub leaves_unused: bool,
}

impl Layout {
    /// `stored` is the hash of the turn in each slot, and `order` the slots that are in use.
    pub fn new(
        turns: Vec<Turn>,
        delegations: &[Delegation],
        stored: &[Hash],
        order: &[usize],
        hashes: &mut Hashes,
    ) -> Self {
        let mut free: FxHashMap<Hash, Vec<usize>> = FxHashMap::default();
        for &slot in order.iter().rev().filter(|&&slot| slot < stored.len()) {
            free.entry(stored[slot]).or_default().push(slot);
        }
        let used = marked(turns.len(), delegations.iter().flat_map(window));
        let find_slot = |(turn, used): (&Turn, bool)| {
            if used && !free.is_empty() { free.get_mut(&turn_hash(turn, hashes))?.pop() } else { None }
        };
        let mut slots: Vec<Option<usize>> = turns.iter().zip(used).map(find_slot).collect();
        let mut numbers = vec![usize::MAX; stored.len()];
        for (number, slot) in slots.iter().enumerate() {
            slot.iter().for_each(|&slot| numbers[slot] = number);
        }
        for &slot in order {
            if numbers.get(slot) == Some(&usize::MAX) {
                numbers[slot] = slots.len();
                slots.push(Some(slot));
            }
        }
        let mut turns: Vec<Option<Turn>> = turns.into_iter().map(Some).collect();
        turns.resize(slots.len(), None);
        Self { turns, slots, numbers }
    }

    /// Takes in turns from another run, and gives their numbers.
    pub fn adopt(&mut self, turns: Vec<Turn>) -> Span {
        let start = self.turns.len();
        self.turns.extend(turns.into_iter().map(Some));
        self.slots.resize(self.turns.len(), None);
        Span::new(start, self.turns.len())
    }

    /// A delegation's window in slots, if all of its turns have one.
    pub fn slots_of(&self, facts: &Delegation) -> Option<Option<Vec<Span>>> {
        let slots: Vec<usize> = facts.window_turns().map(|turn| *self.slots.get(turn)?).collect::<Option<_>>()?;
        Some(facts.window.as_ref().map(|_| as_spans(slots)))
    }

    /// The turns in these delegations' windows, with every other turn blank so that inspecting it costs nothing.
    pub fn turns_for(&mut self, delegations: &[Delegation], connection: &Connection, run: &str) -> Result<Vec<Turn>> {
        let needed = marked(self.turns.len(), delegations.iter().flat_map(window));
        let absent = (0..needed.len()).filter(|&number| needed[number] && self.turns[number].is_none());
        let (numbers, slots): (Vec<usize>, Vec<usize>) =
            absent.filter_map(|number| Some((number, self.slots[number]?))).unzip();
        for (number, turn) in numbers.into_iter().zip(turns::load(&mut Unpacker::new(connection), run, &slots)?) {
            self.turns[number] = Some(turn);
        }
        let blank = turns::blank();
        let turn = |(turn, needed): (&Option<Turn>, bool)| turn.as_ref().filter(|_| needed).unwrap_or(&blank).clone();
        Ok(self.turns.iter().zip(needed).map(turn).collect())
    }

    /// Gives a slot to each turn in these windows.
    pub fn place<'a>(&mut self, windows: impl IntoIterator<Item = &'a Span>) -> Placement {
        let (used, first_new_slot) = (marked(self.turns.len(), windows), self.numbers.len());
        let (mut new_turns, mut order, mut leaves_unused) = (Vec::new(), Vec::new(), false);
        for ((slot, turn), used) in self.slots.iter_mut().zip(&mut self.turns).zip(used) {
            if !used {
                leaves_unused |= slot.is_some();
                continue;
            }
            order.push(*slot.get_or_insert_with(|| {
                new_turns.push(turn.take().unwrap_or_else(turns::blank));
                first_new_slot + new_turns.len() - 1
            }));
        }
        let slots = self.slots.iter().map(|slot| slot.unwrap_or_default()).collect();
        Placement { slots, order: as_spans(order), first_new_slot, new_turns, leaves_unused }
    }
}

pub fn window(facts: &Delegation) -> &[Span] {
    facts.window.as_deref().unwrap_or_default()
}
