//! A transcript as the parent's side of its delegations: what it had in view at each, and what it did after.

use super::{Event, ParentEvents, Transcript, holds, remembered};
use crate::tool_table::ToolKind;
use std::rc::Rc;
use told_core::{
    Delegation, Delivery, Outcome, PartKind, PersonMessage, Reply, RequestUsage, Span, Text, Turn, TurnRole,
};

/// The window at one moment. Only a rewind leaves anything in `earlier`.
#[derive(Clone, Default)]
struct View {
    earlier: Rc<[Span]>,
    latest: Span,
    /// The turns that the last compaction left.
    kept: Span,
    /// The person's last message, as an index in `typed`.
    last_typed: Option<usize>,
}

/// A message of the person's.
struct Typed {
    turn: usize,
    /// The one before it, which a rewind may have made an older one.
    previous: Option<usize>,
}

pub struct Windows<'a> {
    /// The view before each entry, up to the last spawn.
    views: Vec<View>,
    typed: Vec<Typed>,
    events: ParentEvents,
    /// What children returned.
    replies: Vec<(usize, &'a Text)>,
    usages: Vec<(usize, Option<usize>)>,
    /// The tools that its calls prove it had.
    tools: Vec<&'a String>,
}

impl<'a> Windows<'a> {
    /// Adds the turns before the entry `last_spawn` to `turns`. Messages to the agent take the role `addressed`.
    pub fn new(transcript: &'a Transcript, addressed: TurnRole, last_spawn: usize, turns: &mut Vec<Turn>) -> Self {
        let mut view = View { latest: Span::new(turns.len(), turns.len()), ..View::default() };
        let (mut views, mut typed) = (Vec::<View>::with_capacity(last_spawn + 1), Vec::new());
        for (index, entry) in transcript.entries.iter().enumerate().take(last_spawn) {
            views.push(view.clone());
            let fresh = Span::new(turns.len(), turns.len());
            match &entry.event {
                Event::Restarted(kept) => {
                    turns.extend(kept.iter().cloned());
                    view = View {
                        earlier: Rc::default(),
                        latest: fresh,
                        kept: Span::new(fresh.start, turns.len()),
                        ..view
                    };
                }
                Event::Rewound(to) => {
                    let then = &views[index.min(*to)];
                    view = View { earlier: then.spans().into(), latest: fresh, ..*then };
                }
                _ => {
                    if let Some(turn) = transcript.turn(index, addressed).filter(|turn| !turn.text.trim().is_empty()) {
                        if turn.role == TurnRole::Person {
                            typed.push(Typed { turn: turns.len(), previous: view.last_typed.replace(typed.len()) });
                        }
                        turns.push(turn);
                    }
                }
            }
            view.latest.end = turns.len();
        }
        views.push(view);

        let (mut events, mut replies, mut usages, mut tools) =
            (ParentEvents::default(), Vec::new(), Vec::new(), Vec::new());
        for (index, entry) in transcript.entries.iter().enumerate() {
            match &entry.event {
                Event::Told(part) if part.kind == PartKind::Task => events.addressed.push(index),
                Event::Restarted(_) => events.compactions.push(index),
                Event::Said(text) => events.prose.push((index, text.clone())),
                Event::Report { text, .. } => replies.push((index, text)),
                Event::Usage(usage) => usages.push((index, usage.map(RequestUsage::sent))),
                Event::Call(call) => {
                    // A spawn that failed is a delegation of its own.
                    if call.outcome.is_error() && (!call.delegates || call.outcome == Outcome::Unavailable) {
                        events.failures.push((index, call.step(transcript.tool_table, entry.at)));
                    }
                    if matches!(transcript.tool_table.kind(&call.tool), ToolKind::Read | ToolKind::Shell) {
                        events.readings.extend(call.result.clone().map(|result| (index, result)));
                    }
                    if call.outcome.proves_presence() && !tools.contains(&&call.tool) {
                        tools.push(&call.tool);
                    }
                }
                _ => {}
            }
        }
        Self { views, typed, events, replies, usages, tools }
    }

    /// Fills in the parent's side of the delegation made at the entry `spawn`.
    pub fn describe(&self, spawn: usize, turns: &[Turn], child: &mut Delegation) {
        let view = &self.views[spawn.min(self.views.len() - 1)];
        child.window = Some(view.spans());
        child.person_said = self.person_said(view, turns);
        let request = self.usages.partition_point(|&(index, _)| index < spawn);
        child.usage.parent_window_tokens = self.usages.get(request).or(self.usages.last()).and_then(|usage| usage.1);
        let mut returned = spawn;
        for reply in child.earlier_replies.iter_mut().chain(&mut child.report) {
            if let Some(arrived) = self.arrival(reply, returned) {
                (reply.retold, returned) = (self.events.retelling(arrived), arrived);
            }
        }
        child.parent_errors = self.events.errors(spawn, returned);
        child.read_again_by_parent = self.events.read_again(child, returned);
        if !child.tools.parent_complete {
            let called = self.tools.iter().filter(|tool| !child.tools.parent.contains(tool));
            child.tools.parent.extend(called.map(|&tool| tool.clone()).collect::<Vec<_>>());
        }
    }

    fn person_said(&self, view: &View, turns: &[Turn]) -> Vec<PersonMessage> {
        let latest_first = std::iter::successors(view.last_typed, |&message| self.typed[message].previous);
        let mut typed: Vec<usize> = latest_first.map(|message| self.typed[message].turn).collect();
        typed.reverse();
        let (earlier, later) = typed.split_at(typed.partition_point(|&turn| turn < view.kept.start));
        let message = |&turn: &usize| {
            let text = turns[turn].text.clone();
            let in_view = turn >= view.kept.start || turns[view.kept.range()].iter().any(|kept| kept.text == text);
            PersonMessage { text, in_view }
        };
        remembered(earlier).chain(later).map(message).collect()
    }

    /// The entry, after the one given, at which a reply reached the parent.
    fn arrival(&self, reply: &Reply, after: usize) -> Option<usize> {
        let has_arrived = matches!(reply.delivery, Delivery::Whole | Delivery::Cut);
        let words = Some(reply.received.as_ref().unwrap_or(&reply.text)).filter(|_| has_arrived)?;
        let later = &self.replies[self.replies.partition_point(|&(index, _)| index <= after)..];
        later.iter().find(|(_, text)| holds(text, words)).map(|&(index, _)| index)
    }
}

impl View {
    fn spans(&self) -> Vec<Span> {
        self.earlier.iter().copied().chain([self.latest]).filter(|span| !span.is_empty()).collect()
    }
}
