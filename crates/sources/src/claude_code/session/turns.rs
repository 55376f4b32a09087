//! A parent's records as the turns of its conversation.

use super::inbox::{self, Ending};
use crate::claude_code::frames;
use crate::claude_code::log::{Block, Owner, Thread, Voice};
use told_core::{Text, Turn, TurnRole};

/// Nothing for a spawn prompt or the harness's own text. `agent_type` names the child that an id stands for.
pub fn turn(thread: &Thread, block: &Block, agent_type: impl Fn(&str) -> Option<String>) -> Option<Turn> {
    let call = match block {
        Block::Result(result) => thread.call(result.call),
        Block::Call(call) => Some(&**call),
        _ => None,
    };
    let mut arrivals = inbox::arrivals(block, call);
    // A refusal or a failure is the harness's text, not a child's.
    arrivals.retain(|arrival| !matches!(arrival.ending, Ending::Stopped | Ending::Failed));
    if let Some(first) = arrivals.first() {
        let text: Text = match &arrivals[..] {
            [only] => only.text.clone(),
            all => all.iter().map(|arrival| &*arrival.text).collect::<Vec<_>>().join("\n\n").into(),
        };
        let name = agent_type(&first.from);
        let role = match (&name, &thread.owner, block) {
            (Some(_), ..) => TurnRole::Report,
            (None, Owner::Agent(_), Block::Heard(Voice::Peer, _)) => TurnRole::Brief,
            (None, ..) => TurnRole::Result,
        };
        return Some(Turn { name, ..Turn::new(role, text) });
    }
    if call.is_some_and(|call| call.is_spawn() || call.name == "Workflow") {
        return None;
    }
    let of_call = |role, text| Turn {
        name: call.map(|call| call.name.clone()),
        subject: call.and_then(|call| call.subject()),
        ..Turn::new(role, text)
    };
    let named = |name: &str, text| Turn { name: Some(name.into()), ..Turn::new(TurnRole::Result, text) };
    Some(match block {
        Block::Prose(text) => Turn::new(TurnRole::Prose, text.clone()),
        Block::Thinking(text) => Turn::new(TurnRole::Thinking, text.clone()),
        Block::Call(call) => of_call(TurnRole::Call, call.text()),
        Block::Result(result) => {
            of_call(TurnRole::Result, shared(&result.text, frames::without_reminders(&result.text)))
        }
        Block::Heard(Voice::Direct | Voice::Command, _) if thread.owner == Owner::Lead => {
            Turn::new(TurnRole::Person, typed(block)?)
        }
        Block::Heard(Voice::Direct, text) => Turn::new(TurnRole::Brief, shared(text, frames::task(text).of(text))),
        Block::Heard(Voice::Coordinator, text) => Turn::new(TurnRole::Brief, frames::follow_up(text)),
        Block::Heard(Voice::Summary, text) => Turn::new(TurnRole::Summary, text.clone()),
        Block::Heard(Voice::Expansion, text) => named("skill or command", text.clone()),
        Block::Heard(Voice::Output, text) => named("attached", text.clone()),
        Block::Heard(..) | Block::Media => return None,
    })
}

/// What the person typed, if this block of a lead's thread is that.
pub fn typed(block: &Block) -> Option<Text> {
    match block {
        Block::Heard(Voice::Direct, text) => Some(text.clone()),
        Block::Heard(Voice::Command, text) => Some(frames::command(text).into()),
        _ => None,
    }
}

/// `piece` of `whole`, without a copy when it is all of it.
pub fn shared(whole: &Text, piece: &str) -> Text {
    if piece.len() == whole.len() { whole.clone() } else { piece.into() }
}
