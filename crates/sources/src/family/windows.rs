//! A transcript as the parent's side of its delegations: what it had in view at each.

use super::{Event, MOST_PARENT_ERRORS, Transcript};
use std::rc::Rc;
use told_core::{Call, Delegation, RequestUsage, Span, Text, Turn, TurnRole};

/// The window at one moment. Only a rewind leaves anything in `earlier`.
#[derive(Clone, Default)]
struct View {
    earlier: Rc<[Span]>,
    latest: Span,
    asked: Option<Text>,
}

pub struct Windows<'a> {
    transcript: &'a Transcript,
    /// The view before each entry, up to the last spawn.
    views: Vec<View>,
    failures: Vec<usize>,
    messages: Vec<usize>,
    usages: Vec<(usize, Option<usize>)>,
    /// The tools that its calls prove it had.
    tools: Vec<String>,
}

impl<'a> Windows<'a> {
    /// Adds the turns before the entry `last_spawn` to `turns`. Messages to the agent take the role `addressed`.
    pub fn new(transcript: &'a Transcript, addressed: TurnRole, last_spawn: usize, turns: &mut Vec<Turn>) -> Self {
        let mut view = View { latest: Span::new(turns.len(), turns.len()), ..View::default() };
        let mut views: Vec<View> = Vec::with_capacity(last_spawn + 1);
        for (index, entry) in transcript.entries.iter().enumerate().take(last_spawn) {
            views.push(view.clone());
            let fresh = Span::new(turns.len(), turns.len());
            match &entry.event {
                Event::Restarted(kept) => {
                    view = View { earlier: Rc::default(), latest: fresh, ..view };
                    turns.extend(kept.iter().cloned());
                }
                Event::Rewound(to) => {
                    let then = &views[index.min(*to)];
                    view = View { earlier: then.spans().into(), latest: fresh, asked: then.asked.clone() };
                }
                _ => {
                    if let Some(turn) = transcript.turn(index, addressed).filter(|turn| !turn.text.trim().is_empty()) {
                        if turn.role == TurnRole::Person {
                            view.asked = Some(turn.text.clone());
                        }
                        turns.push(turn);
                    }
                }
            }
            view.latest.end = turns.len();
        }
        views.push(view);

        let (mut failures, mut messages, mut usages, mut tools) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (index, entry) in transcript.entries.iter().enumerate() {
            match &entry.event {
                Event::Told(part) if part.kind == told_core::PartKind::Task => messages.push(index),
                Event::Usage(usage) => usages.push((index, usage.map(RequestUsage::sent))),
                Event::Call(call) => {
                    if call.outcome.is_error() {
                        failures.push(index);
                    }
                    if call.outcome.proves_presence() && !tools.contains(&call.tool) {
                        tools.push(call.tool.clone());
                    }
                }
                _ => {}
            }
        }
        Self { transcript, views, failures, messages, usages, tools }
    }

    /// Fills in the parent's side of the delegation made at the entry `spawn`.
    pub fn describe(&self, spawn: usize, child: &mut Delegation) {
        let view = &self.views[spawn.min(self.views.len() - 1)];
        child.window = Some(view.spans());
        child.asked.clone_from(&view.asked);
        let request = self.usages.partition_point(|&(index, _)| index < spawn);
        child.usage.parent_window_tokens = self.usages.get(request).or(self.usages.last()).and_then(|usage| usage.1);
        child.parent_errors = self.failures_after(spawn);
        if !child.tools.parent_complete {
            let called = self.tools.iter().filter(|tool| !child.tools.parent.contains(tool)).cloned();
            child.tools.parent.extend(called.collect::<Vec<_>>());
        }
    }

    fn failures_after(&self, spawn: usize) -> Vec<Call> {
        let after = |indexes: &[usize]| indexes.partition_point(|&index| index <= spawn);
        let next_message = self.messages.get(after(&self.messages)).copied().unwrap_or(usize::MAX);
        let failures = self.failures[after(&self.failures)..].iter().take_while(|&&index| index < next_message);
        failures.take(MOST_PARENT_ERRORS).filter_map(|&index| self.transcript.step(index)).collect()
    }
}

impl View {
    fn spans(&self) -> Vec<Span> {
        self.earlier.iter().copied().chain([self.latest]).filter(|span| !span.is_empty()).collect()
    }
}
