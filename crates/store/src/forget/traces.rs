//! A forgotten delegation's task and replies, where its parent's conversation repeats them.
//!
//! They are overwritten with as many bytes, so that the spans and figures of the delegations that stay still hold.

use told_core::{Delegation, Text, Turn, TurnRole};

const MARKER: &str = "[forgotten]";
/// A shorter text may turn up anywhere by chance, so it is erased only where it is a whole report.
const DISTINCTIVE_BYTES: usize = 24;

pub struct Traces<'a>(Vec<&'a str>);

impl<'a> Traces<'a> {
    pub fn of(forgotten: impl IntoIterator<Item = &'a Delegation>) -> Self {
        let texts = forgotten.into_iter().flat_map(|facts| {
            let replies = facts.replies().flat_map(|reply| [Some(&reply.text), reply.received.as_ref()]).flatten();
            replies.map(|text| &**text).chain(facts.task())
        });
        Self(texts.map(str::trim).filter(|text| !text.is_empty()).collect())
    }

    /// Returns whether it had any.
    pub fn erase_from_turn(&self, turn: &mut Turn) -> bool {
        self.erase(turn.role, &mut turn.text)
    }

    /// Returns whether a fork's history had any.
    pub fn erase_from_history(&self, facts: &mut Delegation) -> bool {
        let history = facts.input.iter_mut().filter_map(|part| Some((part.turn_role?, part.text.as_mut()?)));
        history.fold(false, |erased, (role, text)| self.erase(role, text) | erased)
    }

    fn erase(&self, role: TurnRole, text: &mut Text) -> bool {
        let mut erased = false;
        for &trace in self.0.iter().filter(|_| !role.is_spoken()) {
            let is_found = match trace.len() {
                ..DISTINCTIVE_BYTES => role == TurnRole::Report && text.trim() == trace,
                _ => text.contains(trace),
            };
            if is_found {
                let filler: String = MARKER.chars().chain(std::iter::repeat(' ')).take(trace.len()).collect();
                *text = text.replace(trace, &filler).into();
                erased = true;
            }
        }
        erased
    }
}
