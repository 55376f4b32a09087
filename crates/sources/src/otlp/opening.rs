//! An agent's first request, which is the record of what it was told: definition, history and task.

use super::messages::{Item, Role};
use super::request::{self, Messages, text_gap};
use super::span::Span;
use super::tree::{Agent, Origin};
use crate::family::{Event, ToolCall, Transcript};
use told_core::{Channel, Outcome, Part, PartKind, TurnRole};

const ON_SERVER: &str =
    "Earlier turns stayed on the provider's server. Send them as input, without previous_response_id, to record them.";
const LEFT_OUT: &str = "The trace leaves out earlier messages. Set include_message_history=True to record them.";

pub struct Opening {
    pub transcript: Transcript,
    pub inherits_history: bool,
    pub has_gap: bool,
}

pub fn read(agent: &Agent, span: &Span, input: &Messages) -> Opening {
    let is_handoff = matches!(agent.origin, Origin::Handoff(_));
    let is_system = |item: &Item| matches!(item, Item::Text(Role::System, _));
    let is_user = |item: &Item| matches!(item, Item::Text(Role::User, _));
    let (system, rest) = input.items.split_at(input.items.iter().take_while(|item| is_system(item)).count());
    let last_message = rest.iter().rev().take(input.latest);
    let mut addressed =
        last_message.take_while(|item| is_system(item) || is_user(item) || matches!(item, Item::Media(_))).count();
    // Pydantic AI joins a history that ends in a user message with the task.
    let was_given_history = agent.span.and_then(|span| span.count(&["pydantic_ai.new_message_index"])) > Some(0);
    if was_given_history && let Some(last) = rest.iter().rposition(is_user) {
        addressed = addressed.min(rest.len() - last);
    }
    let (history, latest) = rest.split_at(rest.len() - if is_handoff || input.is_cut { 0 } else { addressed });
    let elsewhere = match was_given_history && history.is_empty() && !input.is_cut {
        _ if request::continues_on_server(span) => Some(ON_SERVER),
        is_left_out => is_left_out.then_some(LEFT_OUT),
    };

    let (mut transcript, at) = (Transcript::default(), span.started_at());
    for item in system {
        transcript.tell(
            at,
            match item {
                Item::Text(_, Some(text)) => Part::recorded(PartKind::Definition, text.clone()),
                _ => Part::unknown(PartKind::Definition, text_gap(span)),
            },
        );
    }
    if let Some(gap) = elsewhere {
        transcript.tell(at, Part::unknown(PartKind::History, gap));
    }
    history.iter().for_each(|item| add(&mut transcript, span, item));
    transcript.inherit();
    for item in latest {
        if let Item::Text(Role::User, Some(text)) = item {
            let (preamble, task) = split_fork_preamble(text);
            transcript.tell(at, Part::recorded(PartKind::Harness, preamble).labelled("fork preamble"));
            transcript.tell(at, Part::recorded(PartKind::Task, task));
        } else {
            add(&mut transcript, span, item);
        }
    }
    if input.is_cut {
        transcript.tell(at, Part::unknown(if is_handoff { PartKind::History } else { PartKind::Task }, text_gap(span)));
    }
    Opening {
        transcript,
        inherits_history: !history.is_empty() || elsewhere.is_some(),
        has_gap: !input.is_readable() || elsewhere.is_some(),
    }
}

/// Adds an item of a request as it stands.
pub fn add(transcript: &mut Transcript, span: &Span, item: &Item) {
    let at = span.started_at();
    match item.clone() {
        Item::Text(Role::User, Some(text)) => transcript.tell(at, Part::recorded(PartKind::Task, text)),
        Item::Text(Role::System, Some(text)) => transcript
            .tell(at, Part::recorded(PartKind::Harness, text).labelled("system notice").through(Channel::System)),
        Item::Text(Role::Assistant, Some(text)) => transcript.push(at, Event::Said(text)),
        Item::Text(Role::System, None) => transcript.tell(at, Part::unknown(PartKind::Harness, text_gap(span))),
        Item::Text(_, None) => transcript.tell(at, Part::unknown(PartKind::Task, text_gap(span))),
        Item::Thinking(text) => transcript.push(at, Event::Thought(text)),
        Item::Call { id, name, arguments } => {
            transcript.call(at, &id, ToolCall::new(name, arguments.unwrap_or_default()))
        }
        Item::Result { id, text } if transcript.call_named(&id).is_some() => {
            transcript.answer(at, &id, Outcome::Worked, text, None)
        }
        Item::Result { text, .. } => {
            text.into_iter().for_each(|text| transcript.tell(at, Part::history(TurnRole::Result, text)))
        }
        Item::Media(kind) => transcript.tell(at, Part::unknown(PartKind::Task, "It is not text.").labelled(kind)),
    }
}

/// deepagents puts a note in brackets before a fork's task.
fn split_fork_preamble(message: &str) -> (&str, &str) {
    let end = message.find("]\n\n").filter(|_| message.starts_with("[The messages above"));
    end.map_or(("", message), |end| (&message[..=end], &message[end + 3..]))
}
