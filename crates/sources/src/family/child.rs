//! A transcript as the child's side of a delegation: what it was told, did and returned.

use super::{Event, Transcript};
use jiff::SignedDuration;
use told_core::text::flattened;
use told_core::{Delegation, Delivery, Part, PartKind, Reply, Status, Step, Text, Timestamp, tool_matches};

/// No harness leaves a working agent silent for this long.
const LONGEST_SILENCE: SignedDuration = SignedDuration::from_mins(30);

impl Transcript {
    /// Appends to the delegation's input, and fills in its steps, replies, usage, end and status.
    ///
    /// `refine` may split a part, or say more about it.
    pub fn describe<P: IntoIterator<Item = Part>>(&self, child: &mut Delegation, refine: impl Fn(Part) -> P) {
        let (mut replies, mut answers) = (Vec::new(), None);
        let (mut has_begun, mut has_usage, mut is_idle) = (false, false, false);
        for entry in &self.entries {
            match &entry.event {
                Event::Told(part) => {
                    let mut part = Part { late: has_begun, ..(**part).clone() };
                    if part.kind == PartKind::Task {
                        part.kind = if has_begun { PartKind::FollowUp } else { PartKind::Task };
                        (answers, is_idle) = (Some(child.input.len()), false);
                    }
                    child.input.extend(refine(part));
                    continue;
                }
                Event::Said(text) => child.steps.push(Step::Said { text: text.clone() }),
                Event::Thought(text) => child.steps.push(Step::Thought { text: text.clone() }),
                Event::Call(call) => {
                    child.steps.push(Step::Call(call.step(entry.at)));
                    is_idle = false;
                }
                Event::Usage { input, output } => {
                    if !std::mem::replace(&mut has_usage, true) {
                        child.usage.first_request_tokens = *input;
                    }
                    let window = input.map(|input| input.saturating_add(output.unwrap_or(0)));
                    child.usage.peak_window_tokens = child.usage.peak_window_tokens.max(window);
                }
                Event::Replied(reply) => {
                    child.steps.pop_if(|step| matches!(step, Step::Said { text } if text.trim() == reply.text.trim()));
                    replies.push(Reply { answers, ..(**reply).clone() });
                    is_idle = true;
                }
                _ => continue,
            }
            has_begun = true;
        }
        child.set_replies(replies);
        child.started = true;
        child.ended_at = self.last_at();
        child.status = if is_idle { Status::Finished } else { unfinished(child.ended_at) };
    }
}

/// The status of a child whose log has no ending.
fn unfinished(last_seen: Option<Timestamp>) -> Status {
    if is_recent(last_seen) { Status::Running } else { Status::Unknown }
}

/// Whether an agent that was last heard from then may still be working.
pub fn is_recent(last_seen: Option<Timestamp>) -> bool {
    last_seen.is_some_and(|seen| Timestamp::now().duration_since(seen) < LONGEST_SILENCE)
}

/// Adds to an incomplete tool list the tools that the child's calls prove it had.
pub fn note_called_tools(child: &mut Delegation) {
    let tools = &mut child.tools;
    for step in &child.steps {
        if let Step::Call(call) = step
            && !tools.complete
            && call.outcome.proves_presence()
            && !tools.names.iter().chain(&tools.deferred).any(|known| tool_matches(known, &call.tool))
        {
            tools.names.push(call.tool.clone());
        }
    }
}

/// Marks the replies that arrived whole, given the texts that the parent got from this child.
///
/// Where the two pair off, a reply that did not is marked cut.
pub fn deliver(child: &mut Delegation, received: &[Text]) {
    let pairs_off = child.replies().count() == received.len();
    let arrived: Vec<String> = received.iter().map(|text| flattened(text)).collect();
    for (number, reply) in child.earlier_replies.iter_mut().chain(&mut child.report).enumerate() {
        let text = flattened(&reply.text);
        if reply.delivery != Delivery::Unknown {
            continue;
        }
        if arrived.get(number).into_iter().chain(&arrived).any(|whole| whole.contains(&text)) {
            reply.delivery = Delivery::Whole;
        } else if pairs_off {
            reply.delivery = Delivery::Cut;
            reply.received = Some(received[number].clone());
        }
    }
}

/// Fills in a child whose own log is gone from what its parent sent it and got back.
pub fn from_parent_alone(child: &mut Delegation, sent: Vec<Part>, received: &[Text]) {
    let first = child.input.len();
    let last = first + sent.len().saturating_sub(1);
    let numbered = sent.into_iter().enumerate();
    child.input.extend(numbered.map(|(number, part)| match number {
        0 => part,
        _ => Part { kind: PartKind::FollowUp, late: true, ..part },
    }));
    let reply = |(number, text): (usize, &Text)| Reply {
        text: text.clone(),
        answers: Some((first + number).min(last)).filter(|&part| part < child.input.len()),
        delivery: Delivery::Whole,
        ..Reply::default()
    };
    child.set_replies(received.iter().enumerate().map(reply).collect());
    child.started = true;
    child.status = if received.is_empty() { unfinished(child.spawned_at) } else { Status::Finished };
}
