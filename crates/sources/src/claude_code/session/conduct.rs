//! A child's calls and remarks, and the answer that ends each stretch of its work.

use crate::claude_code::frames;
use crate::claude_code::log::{Block, Entry, Thread, ToolCall, Voice};
use crate::json;
use told_core::{Call, Outcome, Step, Text, Timestamp};

/// The work that the task, or a follow-up to an idle child, set off.
#[derive(Default)]
pub struct Stretch {
    /// The index in the input of the follow-up that began it.
    pub follow_up: Option<usize>,
    pub answer: Answer,
    /// The last prose that it wrote, answer or not.
    pub last_text: Option<Text>,
    /// What it wrote just before, which the output limit cut off.
    pub cut_off: Option<Text>,
    /// What it sent by message, as a teammate does.
    pub messages: Vec<Text>,
    pub requests: usize,
    /// When the child last wrote in it, or else when it began.
    pub at: Option<Timestamp>,
}

#[derive(Default, PartialEq)]
pub enum Answer {
    /// It was still calling tools.
    #[default]
    None,
    /// A reply without calls. Older releases do not record whether more of that reply is to come.
    Text {
        is_final: bool,
    },
    /// A reply that ran into the output limit.
    Unfinished,
    HandedBack(Text),
    /// The harness wrote an error in the model's place.
    Error(Text),
    Interrupted,
}

pub fn call(thread: &Thread, entry: &Entry, call: &ToolCall) -> Call {
    let result = thread.result(call).map(|(_, result)| result);
    Call {
        tool: call.name.clone(),
        subject: call.subject.clone(),
        input: call.input_excerpt.clone(),
        outcome: result.map_or(Outcome::Pending, |result| result.outcome),
        result: result.map(|result| super::turns::shared(&result.text, &json::excerpt(&result.text))),
        result_bytes: result.map_or(0, |result| result.bytes),
        at: entry.at,
        ..Call::default()
    }
}

/// `follow_ups` pairs entries with their parts in the input.
pub fn read(thread: &Thread, first_reply: usize, follow_ups: &[(usize, usize)]) -> (Vec<Step>, Vec<Stretch>) {
    let mut reader = Reader::default();
    for (index, entry) in thread.entries.iter().enumerate().skip(first_reply) {
        let reached = &follow_ups[..follow_ups.partition_point(|&(at, _)| at <= index)];
        let is_idle = reader.stretch.answer != Answer::None || reader.is_leaving;
        match reached.last().filter(|&&(at, _)| at == index) {
            Some(&(_, part)) if is_idle => {
                reader.close();
                (reader.stretch.follow_up, reader.stretch.at) = (Some(part), entry.at);
            }
            None if asks_to_leave(entry) && (is_idle || !reader.stretch.messages.is_empty()) => {
                reader.close();
                reader.is_leaving = true;
            }
            _ => {}
        }
        reader.take(thread, entry);
    }
    reader.close();
    (reader.steps, reader.stretches)
}

fn asks_to_leave(entry: &Entry) -> bool {
    let is_request = |(_, body): (&str, &str)| body.starts_with(r#"{"type":"shutdown_request""#);
    let asks =
        |block: &Block| matches!(block, Block::Heard(Voice::Peer, text) if frames::peer_messages(text).any(is_request));
    entry.blocks().iter().any(asks)
}

#[derive(Default)]
struct Reader {
    steps: Vec<Step>,
    stretches: Vec<Stretch>,
    stretch: Stretch,
    message: Option<u64>,
    /// The steps that hold the current reply's prose.
    prose: Vec<usize>,
    has_calls: bool,
    /// A teammate has been asked to shut down. What it says to that is no report.
    is_leaving: bool,
}

impl Reader {
    fn take(&mut self, thread: &Thread, entry: &Entry) {
        let stretch = &mut self.stretch;
        let Some(said) = entry.said() else {
            for block in entry.blocks() {
                match block {
                    Block::Heard(Voice::Interruption, _) => stretch.answer = Answer::Interrupted,
                    // The reply that follows is a fresh answer, not the rest of this one.
                    Block::Heard(Voice::Harness, text) if text.contains("whole answer again") => {
                        stretch.answer = Answer::None
                    }
                    _ => {}
                }
            }
            return;
        };
        if said.is_synthetic && !said.is_error {
            return;
        }
        stretch.at = entry.at.or(stretch.at);
        if said.is_error {
            match (&stretch.answer, &said.blocks[..]) {
                // Some releases record the output limit only in an error of their own, after the reply.
                (Answer::Text { .. }, _) if said.hit_output_limit => stretch.answer = Answer::Unfinished,
                (Answer::None, [Block::Prose(error), ..]) => stretch.answer = Answer::Error(error.clone()),
                _ => {}
            }
            return;
        }
        if self.message.replace(said.message) != Some(said.message) {
            let earlier = [stretch.cut_off.as_deref(), stretch.last_text.as_deref()];
            stretch.cut_off = (stretch.answer == Answer::Unfinished)
                .then(|| earlier.into_iter().flatten().collect::<Vec<_>>().join("\n").into());
            stretch.requests += 1;
            (self.prose, self.has_calls) = (Vec::new(), false);
        }
        let is_handed_back = matches!(stretch.answer, Answer::HandedBack(_));
        for block in &said.blocks {
            match block {
                Block::Thinking(text) => self.steps.push(Step::Thought { text: text.clone() }),
                Block::Prose(text) => {
                    let so_far = stretch.last_text.as_ref().filter(|_| !self.prose.is_empty());
                    stretch.last_text =
                        Some(so_far.map_or_else(|| text.clone(), |so_far| format!("{so_far}\n{text}").into()));
                    self.prose.push(self.steps.len());
                    self.steps.push(Step::Said { text: text.clone() });
                    if !self.has_calls && !is_handed_back {
                        stretch.answer = if said.hit_output_limit {
                            Answer::Unfinished
                        } else {
                            Answer::Text { is_final: said.ended_turn }
                        };
                    }
                }
                Block::Call(tool_call) => {
                    let made = call(thread, entry, tool_call);
                    let message = tool_call
                        .argument("message")
                        .filter(|_| matches!(made.outcome, Outcome::Worked | Outcome::Pending));
                    self.has_calls = true;
                    stretch.answer = match (&*tool_call.name, message) {
                        ("SubagentHandback", Some(message)) => Answer::HandedBack(message.into()),
                        ("StructuredOutput", _) if made.outcome == Outcome::Worked => {
                            Answer::HandedBack(format!("{:#}", tool_call.arguments).into())
                        }
                        _ => Answer::None,
                    };
                    stretch.messages.extend(message.filter(|_| tool_call.name == "SendMessage").map(Into::into));
                    self.steps.push(Step::Call(made));
                }
                _ => {}
            }
        }
    }

    /// The prose of an answer is a reply, not a step.
    fn close(&mut self) {
        let (stretch, prose) = (std::mem::take(&mut self.stretch), std::mem::take(&mut self.prose));
        if std::mem::take(&mut self.is_leaving)
            && let Some(last) = self.stretches.last_mut()
        {
            return last.messages.extend(stretch.messages);
        }
        if matches!(stretch.answer, Answer::Text { .. } | Answer::Unfinished) {
            for &step in prose.iter().rev() {
                self.steps.remove(step);
            }
        }
        self.stretches.push(stretch);
    }
}
