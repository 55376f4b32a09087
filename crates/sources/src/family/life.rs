//! A transcript as the child's life: what it was told, did and returned, request by request.

use super::child::unfinished;
use super::{Event, Transcript};
use told_core::text::has_same_words;
use told_core::{
    Author, Channel, Compaction, Delegation, ModelRequest, Part, PartKind, Reply, RequestUsage, Status, Step,
    Timestamp, Turn, TurnRole,
};

impl Transcript {
    /// Appends to the delegation's input, and fills in its steps, replies, usage, end and status.
    ///
    /// `refine` may split a part, or say more about it.
    pub fn describe<P: IntoIterator<Item = Part>>(&self, child: &mut Delegation, refine: impl Fn(Part) -> P) {
        let mut life = Life { child, replies: Vec::new(), answers: None, request: None, is_responding: false };
        let mut is_idle = false;
        for (index, entry) in self.entries.iter().enumerate() {
            match &entry.event {
                Event::Told(part) => {
                    is_idle &= part.kind != PartKind::Task;
                    refine((**part).clone()).into_iter().for_each(|part| life.tell(part));
                }
                Event::Said(text) => life.respond(entry.at, Step::Said { text: text.clone() }),
                Event::Thought(text) => life.respond(entry.at, Step::Thought { text: text.clone() }),
                Event::Call(_) => {
                    self.step(index).into_iter().for_each(|call| life.respond(entry.at, Step::Call(call)));
                    is_idle = false;
                }
                Event::Report { agent, message: Some(message), .. } => {
                    life.tell(Part::recorded(PartKind::Harness, message.clone()).labelled(format!("reply of {agent}")));
                }
                Event::Returned(_) | Event::Report { .. } => life.is_responding = false,
                Event::Usage(usage) => life.end_request(entry.at, *usage),
                Event::Replied(reply) => {
                    life.reply(reply);
                    is_idle = true;
                }
                Event::Restarted(kept) => life.compact(entry.at, kept),
                // Only the person rewinds, and the person does not speak to a child.
                Event::Rewound(_) => {}
            }
        }
        let replies = life.replies;
        child.set_replies(replies);
        let usages: Vec<Option<RequestUsage>> = child.requests().map(|(_, request)| request.usage).collect();
        child.usage.first_request_tokens = usages.first().copied().flatten().map(RequestUsage::sent);
        child.usage.peak_window_tokens =
            usages.iter().flatten().map(|usage| usage.sent().saturating_add(usage.output)).max();
        child.started = true;
        child.ended_at = self.last_at();
        child.status = if is_idle { Status::Finished } else { unfinished(child.ended_at) };
    }
}

struct Life<'a> {
    child: &'a mut Delegation,
    replies: Vec<Reply>,
    /// The index in the input of the latest task or follow-up.
    answers: Option<usize>,
    /// The step of the latest request, until its counts come.
    request: Option<usize>,
    /// Nothing has reached the child since it last wrote, so what it writes next is more of the same response.
    is_responding: bool,
}

impl Life<'_> {
    fn tell(&mut self, mut part: Part) {
        if self.restore(&part) {
            return;
        }
        let index = self.child.input.len();
        part.late = !self.child.steps.is_empty();
        if part.kind == PartKind::Task {
            part.kind = if part.late { PartKind::FollowUp } else { PartKind::Task };
            self.answers = Some(index);
        }
        self.child.steps.extend(part.late.then_some(Step::Told { part: index }));
        self.child.input.push(part);
        self.is_responding = false;
    }

    /// A part that the harness sends again straight after a compaction was never out of view.
    fn restore(&mut self, part: &Part) -> bool {
        let is_same = |earlier: &Part| part.text.is_some() && earlier.text == part.text;
        let latest = self.child.steps.iter_mut().rfind(|step| !matches!(step, Step::Told { .. }));
        let Some(Step::Compacted(compaction)) = latest else { return false };
        let Some(earlier) = self.child.input.iter().position(is_same) else { return false };
        if let Err(place) = compaction.kept_parts.binary_search(&earlier) {
            compaction.kept_parts.insert(place, earlier);
        }
        true
    }

    fn begin_request(&mut self, at: Option<Timestamp>) -> usize {
        self.child.steps.push(Step::Request(ModelRequest { at, ..ModelRequest::default() }));
        self.child.steps.len() - 1
    }

    fn respond(&mut self, at: Option<Timestamp>, step: Step) {
        if !std::mem::replace(&mut self.is_responding, true) {
            self.request = Some(self.begin_request(at));
        }
        self.child.steps.push(step);
    }

    fn end_request(&mut self, at: Option<Timestamp>, usage: Option<RequestUsage>) {
        // A response may be empty, and then only its counts show that there was a request.
        let step = self.request.take().unwrap_or_else(|| self.begin_request(at));
        if let Step::Request(request) = &mut self.child.steps[step] {
            request.usage = usage;
        }
        self.is_responding = false;
    }

    /// The prose of a reply is not a step as well.
    fn reply(&mut self, reply: &Reply) {
        let steps = &mut self.child.steps;
        let prose = steps.iter().rev().map_while(|step| if let Step::Said { text } = step { Some(text) } else { None });
        let mut joined = String::new();
        let is_whole_reply = |text: &told_core::Text| {
            joined = format!("{text}\n{joined}");
            has_same_words(&joined, &reply.text)
        };
        let pieces = prose.into_iter().position(is_whole_reply).map_or(0, |first| first + 1);
        steps.truncate(steps.len() - pieces);
        steps.push(Step::Replied { reply: self.replies.len(), by_call: pieces == 0 && !reply.text.is_empty() });
        self.replies.push(Reply { answers: self.answers, ..reply.clone() });
        self.is_responding = false;
    }

    /// Takes back the latest request if it only wrote the summary in `kept`, and gives its counts.
    fn take_summary_request(&mut self, kept: &[Turn]) -> Option<RequestUsage> {
        let is_summary =
            |text: &str| kept.iter().any(|turn| turn.role == TurnRole::Summary && turn.text.contains(text));
        let steps = &mut self.child.steps;
        let start = steps.iter().rposition(|step| match step {
            Step::Said { text } => !is_summary(text),
            step => !matches!(step, Step::Thought { .. }),
        })?;
        let Step::Request(ModelRequest { usage, .. }) = steps[start] else { return None };
        steps.truncate(start);
        usage
    }

    /// The system prompt stays, with whatever `kept` repeats. The rest of `kept` is new to the child.
    fn compact(&mut self, at: Option<Timestamp>, kept: &[Turn]) {
        let usage = self.take_summary_request(kept);
        let child = &*self.child;
        let view = child.in_view_before(child.steps.len());
        let mut news: Vec<&Turn> = kept.iter().collect();
        let mut claim = |is_it: &dyn Fn(&Turn) -> bool| {
            news.iter().position(|turn| is_it(turn)).map(|found| news.remove(found)).is_some()
        };
        let mut compaction = Compaction { at, kept_parts: view.parts, kept_steps: view.steps, usage };
        compaction.kept_parts.retain(|&part| {
            let part = &child.input[part];
            claim(&|turn| part.text.as_ref() == Some(&turn.text)) || !part.late && part.channel == Channel::System
        });
        compaction.kept_steps.retain(|&step| match &child.steps[step] {
            Step::Said { text } | Step::Thought { text } => claim(&|turn| turn.text == *text),
            Step::Replied { reply, .. } => claim(&|turn| turn.text == self.replies[*reply].text),
            Step::Call(call) => {
                let is_about = |turn: &Turn| turn.name.as_ref() == Some(&call.tool) && turn.subject == call.subject;
                claim(&|turn| turn.role == TurnRole::Call && is_about(turn))
                    | claim(&|turn| turn.role == TurnRole::Result && is_about(turn))
            }
            _ => false,
        });
        self.child.steps.push(Step::Compacted(compaction));
        for turn in news {
            let part = Part::recorded(PartKind::Harness, turn.text.clone());
            self.tell(match turn.role {
                TurnRole::Summary => {
                    Part { author: Author::Child, turn_role: Some(turn.role), ..part.labelled("summary") }
                }
                _ => part,
            });
        }
        (self.request, self.is_responding) = (None, false);
    }
}
