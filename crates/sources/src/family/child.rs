//! What follows about a child from its own log and its parent's together: its status, its tools, its replies' fate.

use jiff::SignedDuration;
use told_core::text::flattened;
use told_core::{Delegation, Delivery, Part, PartKind, Reply, Status, Step, Text, Timestamp, tool_matches};

/// No harness leaves a working agent silent for this long.
const LONGEST_SILENCE: SignedDuration = SignedDuration::from_mins(30);

/// The status of a child whose log has no ending.
pub fn unfinished(last_seen: Option<Timestamp>) -> Status {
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

/// Whether what a parent received has all that a child wrote, however it was wrapped or indented.
pub fn holds(received: &str, written: &str) -> bool {
    received.contains(written.trim()) || flattened(received).contains(&flattened(written))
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
