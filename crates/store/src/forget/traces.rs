//! A forgotten delegation's task, follow-ups and replies, where the delegations that stay repeat them as tool traffic.

use told_core::text::start_of;
use told_core::{Call, Delegation, InspectedRun, PartKind, Text, TurnRole};

const MARKER: &str = "[forgotten]";
/// A shorter text may turn up anywhere by chance, so it is erased only where it is all that was sent.
const DISTINCTIVE_BYTES: usize = 24;
/// A call keeps only the start and the end of a long text, and this much of the start identifies it.
const IDENTIFYING_BYTES: usize = 200;

pub struct Traces<'a> {
    ids: Vec<&'a str>,
    texts: Vec<&'a str>,
    /// The start of each text, as a call's result and as its JSON arguments would have it.
    starts: Vec<(&'a str, String)>,
}

impl<'a> Traces<'a> {
    pub fn of(forgotten: &'a [Delegation]) -> Self {
        let texts = forgotten.iter().flat_map(|facts| {
            let replies = facts.replies().flat_map(|reply| [Some(&reply.text), reply.received.as_ref()]).flatten();
            let prompts = facts.input.iter().filter(|part| matches!(part.kind, PartKind::Task | PartKind::FollowUp));
            replies.chain(prompts.filter_map(|part| part.text.as_ref()))
        });
        let texts: Vec<&str> = texts.map(|text| text.trim()).filter(|text| !text.is_empty()).collect();
        let starts = texts.iter().map(|text| start_of(text, IDENTIFYING_BYTES)).map(|start| {
            let quoted = serde_json::Value::from(start).to_string();
            (start, if start.len() < DISTINCTIVE_BYTES { quoted } else { quoted[1..quoted.len() - 1].into() })
        });
        Self { ids: forgotten.iter().map(|facts| &*facts.id).collect(), starts: starts.collect(), texts }
    }

    pub fn erase_from(&self, run: &mut InspectedRun) {
        if self.ids.is_empty() {
            return;
        }
        run.turns.iter_mut().for_each(|turn| self.erase_from_turn(turn.role, &mut turn.text));
        for inspection in &mut run.delegations {
            let facts = &mut inspection.facts;
            for (role, text) in facts.input.iter_mut().filter_map(|part| part.turn_role.zip(part.text.as_mut())) {
                self.erase_from_turn(role, text);
            }
            let calls = facts
                .steps
                .iter_mut()
                .filter_map(|step| if let told_core::Step::Call(call) = step { Some(call) } else { None });
            calls.chain(&mut facts.parent_errors).for_each(|call| self.erase_from_call(call));
        }
    }

    /// The text keeps its length, so that the spans and figures of the delegations that stay still hold.
    fn erase_from_turn(&self, role: TurnRole, text: &mut Text) {
        for &trace in self.texts.iter().filter(|_| !role.is_spoken()) {
            let is_found = match trace.len() {
                ..DISTINCTIVE_BYTES => role == TurnRole::Report && text.trim() == trace,
                _ => text.contains(trace),
            };
            if is_found {
                let filler: String = MARKER.chars().chain(std::iter::repeat(' ')).take(trace.len()).collect();
                *text = text.replace(trace, &filler).into();
            }
        }
    }

    fn erase_from_call(&self, call: &mut Call) {
        let is_its_spawn = call.spawned.as_deref().or(call.id.as_deref()).is_some_and(|id| self.ids.contains(&id));
        // A sibling may have been given the same task, and a child that wrote a file may have been told its text.
        let is_message = call.spawned.is_none() && call.effects.is_empty();
        if is_its_spawn || is_message && self.starts.iter().any(|(_, as_json)| call.input.contains(as_json)) {
            (call.input, call.input_cuts) = (serde_json::json!({ "arguments": MARKER }).to_string().into(), Vec::new());
            call.subject = None;
        }
        let repeats = |result: &str| {
            self.starts.iter().any(|(start, _)| start.len() >= DISTINCTIVE_BYTES && result.contains(start))
        };
        if call.result.as_deref().is_some_and(|result| is_its_spawn || is_message && repeats(result)) {
            (call.result, call.result_cut) = (Some(MARKER.into()), None);
        }
    }
}
