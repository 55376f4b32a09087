//! Divides a child's work into stretches, and finds the answer that ends each.

use crate::claude_code::frames;
use crate::claude_code::log::{Block, Entry, Key, Said, Thread, ToolCall, Voice};
use told_core::{Outcome, Text, Timestamp};

/// Calls that only tidy up. A model makes them after it believes that it has reported.
const HOUSEKEEPING: [&str; 4] = ["TodoWrite", "TaskUpdate", "TaskList", "ExitWorktree"];
const SHORTEST_REPORT_BYTES: usize = 600;
const LONGEST_SIGN_OFF_BYTES: usize = 400;

/// The work that the task, or a follow-up to an idle child, set off.
#[derive(Default)]
pub struct Stretch {
    /// The index in the input of the follow-up that began it.
    pub follow_up: Option<usize>,
    pub answer: Answer,
    /// The last prose that it wrote, answer or not.
    pub last_text: Option<Text>,
    /// The steps that hold `last_text`.
    pub last_text_steps: Vec<usize>,
    /// What it wrote just before, which the output limit cut off.
    pub cut_off: Option<Text>,
    /// What it sent by message, as a teammate does.
    pub messages: Vec<Text>,
    /// The step of the last call that handed something over: a report or a message.
    pub handing_step: Option<usize>,
    /// Its last step.
    pub last_step: Option<usize>,
    pub requests: usize,
    /// When the child last wrote in it, or else when it began.
    pub at: Option<Timestamp>,
    /// The length of the prose before `last_text`, and the calls between the two.
    earlier_text_bytes: usize,
    calls_between: Calls,
    calls_since: Calls,
}

/// The most that a run of calls did.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Calls {
    #[default]
    None,
    Housekeeping,
    Work,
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

impl Stretch {
    /// Whether it wrote its report, made a last call, and then only said that it was done.
    pub fn has_only_signed_off(&self) -> bool {
        let Some(last) = self.last_text.as_deref().filter(|_| self.messages.is_empty()) else { return false };
        let points_back = |word: &str| word.eq_ignore_ascii_case("above");
        self.earlier_text_bytes >= SHORTEST_REPORT_BYTES
            && last.len() <= LONGEST_SIGN_OFF_BYTES.min(self.earlier_text_bytes / 4)
            && match self.calls_between {
                Calls::None => false,
                Calls::Housekeeping => true,
                Calls::Work => last.split(|letter: char| !letter.is_alphabetic()).any(points_back),
            }
    }
}

/// Follows a child's entries in order.
#[derive(Default)]
pub struct Stretches {
    closed: Vec<Stretch>,
    current: Stretch,
    message: Option<Key>,
    has_prose: bool,
    has_calls: bool,
    /// A teammate has been asked to shut down. What it says to that is no report.
    is_leaving: bool,
}

impl Stretches {
    /// Takes an entry that the child did not write. `follow_up` is its index in the input, if it is one.
    pub fn hear(&mut self, entry: &Entry, follow_up: Option<usize>) {
        let is_idle = self.current.answer != Answer::None || self.is_leaving;
        if follow_up.is_some() && is_idle {
            self.close();
            (self.current.follow_up, self.current.at) = (follow_up, entry.at);
        } else if follow_up.is_none() && asks_to_leave(entry) && (is_idle || !self.current.messages.is_empty()) {
            self.close();
            self.is_leaving = true;
        }
        for block in entry.blocks() {
            match block {
                Block::Heard(Voice::Interruption, _) => self.current.answer = Answer::Interrupted,
                // The reply that follows is a fresh answer, not the rest of this one.
                Block::Heard(Voice::Harness, text) if text.contains("whole answer again") => {
                    self.current.answer = Answer::None
                }
                _ => {}
            }
        }
    }

    /// Takes an error that the harness wrote in the model's place.
    pub fn fail(&mut self, entry: &Entry, said: &Said) {
        let stretch = &mut self.current;
        stretch.at = entry.at.or(stretch.at);
        match (&stretch.answer, &said.blocks[..]) {
            // Some releases record the output limit only in an error of their own, after the reply.
            (Answer::Text { .. }, _) if said.hit_output_limit => stretch.answer = Answer::Unfinished,
            (Answer::None | Answer::Text { is_final: false }, [Block::Prose(error), ..]) => {
                stretch.answer = Answer::Error(error.clone());
            }
            _ => {}
        }
    }

    /// Takes a record of the model's, before its blocks. Returns whether it begins the response to a new request.
    pub fn respond(&mut self, entry: &Entry, said: &Said) -> bool {
        let stretch = &mut self.current;
        stretch.at = entry.at.or(stretch.at);
        let is_new = self.message.replace(said.message) != Some(said.message);
        if is_new {
            let earlier = [stretch.cut_off.as_deref(), stretch.last_text.as_deref()];
            stretch.cut_off = (stretch.answer == Answer::Unfinished)
                .then(|| earlier.into_iter().flatten().collect::<Vec<_>>().join("\n").into());
            stretch.requests += 1;
            (self.has_prose, self.has_calls) = (false, false);
        }
        is_new
    }

    /// Takes a block of the model's, which became the step with this index.
    pub fn write(&mut self, thread: &Thread, said: &Said, block: &Block, step: usize) {
        self.current.last_step = Some(step);
        match block {
            Block::Prose(text) => self.write_prose(said, text, step),
            Block::Call(call) => self.call(thread.outcome(call), call, step),
            _ => {}
        }
    }

    pub fn finish(mut self) -> Vec<Stretch> {
        self.close();
        self.closed
    }

    fn write_prose(&mut self, said: &Said, text: &Text, step: usize) {
        let stretch = &mut self.current;
        stretch.last_text = Some(match stretch.last_text.take() {
            Some(so_far) if self.has_prose => format!("{so_far}\n{text}").into(),
            earlier => {
                stretch.earlier_text_bytes = earlier.map_or(0, |earlier| earlier.len());
                stretch.calls_between = std::mem::take(&mut stretch.calls_since);
                stretch.last_text_steps.clear();
                text.clone()
            }
        });
        stretch.last_text_steps.push(step);
        self.has_prose = true;
        if !self.has_calls && !matches!(stretch.answer, Answer::HandedBack(_)) {
            let whole = Answer::Text { is_final: said.ended_turn };
            stretch.answer = if said.hit_output_limit { Answer::Unfinished } else { whole };
        }
    }

    fn call(&mut self, outcome: Outcome, call: &ToolCall, step: usize) {
        let stretch = &mut self.current;
        let may_have_worked = matches!(outcome, Outcome::Worked | Outcome::Pending);
        stretch.answer = match call.handed_back() {
            Some(report) if may_have_worked => Answer::HandedBack(report.into()),
            None if call.name == "StructuredOutput" && outcome == Outcome::Worked => {
                Answer::HandedBack(format!("{:#}", call.arguments).into())
            }
            _ => Answer::None,
        };
        let message = call.argument("message").filter(|_| may_have_worked && call.name == "SendMessage");
        if message.is_some() || stretch.answer != Answer::None {
            stretch.handing_step = Some(step);
        }
        stretch.messages.extend(message.map(Into::into));
        let kind = if HOUSEKEEPING.contains(&&*call.name) { Calls::Housekeeping } else { Calls::Work };
        stretch.calls_since = stretch.calls_since.max(kind);
        self.has_calls = true;
    }

    fn close(&mut self) {
        let stretch = std::mem::take(&mut self.current);
        self.has_prose = false;
        match (std::mem::take(&mut self.is_leaving), self.closed.last_mut()) {
            (true, Some(last)) => {
                last.messages.extend(stretch.messages);
                last.handing_step = stretch.handing_step.or(last.handing_step);
            }
            _ => self.closed.push(stretch),
        }
    }
}

fn asks_to_leave(entry: &Entry) -> bool {
    let is_request = |(_, body): (&str, &str)| body.starts_with(r#"{"type":"shutdown_request""#);
    let asks =
        |block: &Block| matches!(block, Block::Heard(Voice::Peer, text) if frames::peer_messages(text).any(is_request));
    entry.blocks().iter().any(asks)
}
