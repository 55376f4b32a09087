//! Holds what a child wrote against what its parent received.
//!
//! Invariant: a reply is cut or lost only on positive evidence. Silence in the parent's log proves nothing.

use super::case::Case;
use super::inbox::{Arrival, Ending, Received};
use super::stretch::{Answer, Stretch};
use crate::family::holds;
use told_core::text::outline;
use told_core::{Delivery, Reply, Status, Text};

const SHORTEN: &str = "Ask for a shorter report, or have the child write the long part to a file and return its path.";
const END_WITH_REPORT: &str = "Tell the child to end with its whole report as its last message.";
const TURN_LIMIT: (&str, &str) = (
    "The child reached its `maxTurns` while it was still calling tools.",
    "Raise `maxTurns` in the definition, or narrow the task.",
);
/// A mark that the harness leaves when it shortens a report, and what that means.
const CUTS: [(&str, &str); 4] = [
    ("<persisted-output>", "The report was too long, so the parent got a preview and the path of a file."),
    ("characters truncated] ...", "The report was too long, so the harness removed its middle."),
    ("[result truncated", "A teammate's last reply is cut at 4,000 characters."),
    ("{\"parentUuid\":", "The parent fetched the output and was given the child's raw log in place of the report."),
];

impl Case<'_> {
    /// The replies, each with the number of its stretch, and how the child ended. `task` is an index in the input.
    pub fn outcome(&self, stretches: &[Stretch], task: Option<usize>) -> (Vec<(usize, Reply)>, Status) {
        if !self.started {
            return (Vec::new(), Status::Refused);
        }
        if stretches.is_empty() {
            let (replies, status) = self.outcome_in_parent(task);
            return (replies.into_iter().enumerate().collect(), status);
        }
        let mut replies = Vec::new();
        let mut status = Status::Unknown;
        for (number, stretch) in stretches.iter().enumerate() {
            let is_last = number + 1 == stretches.len();
            let notice = self.ending(stretches, number);
            let ending = notice.map(|received| &received.arrival);
            status = self.status(stretch, ending);
            if status == Status::Finished || (!is_last && stretch.answer != Answer::Interrupted) {
                let reply = self.reply(stretch, ending);
                let carries =
                    |received: &&Received| !reply.text.is_empty() && holds(&received.arrival.text, &reply.text);
                let arrived = notice.or_else(|| self.received.iter().copied().find(carries));
                let retold = arrived.and_then(|received| self.retelling(received));
                replies.push((number, Reply { answers: stretch.follow_up.or(task), at: stretch.at, retold, ..reply }));
            }
        }
        (replies, status)
    }

    fn arrivals(&self) -> impl Iterator<Item = &Arrival> {
        self.received.iter().map(|received| &received.arrival)
    }

    fn retelling(&self, received: &Received) -> Option<Text> {
        self.session.parent(received.parent).events.retelling(received.entry)
    }

    /// The notice that ended a stretch. It is found by time, because a stop may be told of twice, late, or never.
    fn ending(&self, stretches: &[Stretch], number: usize) -> Option<&Received> {
        let (stretch, next) = (&stretches[number], stretches.get(number + 1));
        let follows = |received: &Received, stretch: &Stretch| received.at.is_none() || received.at >= stretch.at;
        let quotes =
            |arrival: &Arrival, stretch: &Stretch| stretch.last_text.as_deref().map(str::trim) == Some(&*arrival.text);
        let is_late = |arrival: &Arrival| {
            !quotes(arrival, stretch) && stretches[..number].iter().any(|earlier| quotes(arrival, earlier))
        };
        let mut notices = self
            .received
            .iter()
            .filter(|received| follows(received, stretch) && next.is_none_or(|next| !follows(received, next)))
            .filter(|received| received.arrival.ending != Ending::None && !is_late(&received.arrival))
            .copied();
        match next {
            Some(_) => notices.next(),
            None => notices.max_by_key(|received| !received.arrival.text.is_empty()),
        }
    }

    fn status(&self, stretch: &Stretch, ending: Option<&Arrival>) -> Status {
        let has_answered = matches!(stretch.answer, Answer::Text { is_final: true } | Answer::HandedBack(_));
        let was_stopped = self.child.is_some_and(|child| child.meta["stoppedByUser"] == true);
        match ending.map(|arrival| arrival.ending) {
            _ if stretch.answer == Answer::Interrupted => Status::Interrupted,
            Some(Ending::Stopped) if !has_answered => Status::Interrupted,
            Some(_) => Status::Finished,
            None if has_answered => Status::Finished,
            None if was_stopped => Status::Interrupted,
            None if self.is_recent(stretch.at) => Status::Running,
            None if stretch.answer == Answer::None => Status::Unknown,
            None => Status::Finished,
        }
    }

    fn reply(&self, stretch: &Stretch, ending: Option<&Arrival>) -> Reply {
        let text = stretch.last_text.clone().unwrap_or_default();
        let arrived = ending.map(|arrival| &arrival.text).filter(|text| !text.is_empty());
        let failure = match (&stretch.answer, ending) {
            (Answer::Error(error), _) => Some(error),
            (Answer::None, Some(Arrival { ending: Ending::Failed, text, .. })) => Some(text),
            _ => None,
        };
        if let Some(error) = failure {
            return failed(error);
        }
        match &stretch.answer {
            Answer::HandedBack(message) => self.delivered(message.clone(), stretch, ending),
            Answer::Unfinished => fault(text, Delivery::Cut, None, "The reply ran into the output limit.", SHORTEN),
            Answer::Text { .. } => match &stretch.cut_off {
                Some(head) => {
                    let cause = "The reply ran into the output limit, and only what followed was passed on.";
                    fault(format!("{head}\n{text}").into(), Delivery::Cut, Some(text), cause, SHORTEN)
                }
                None if stretch.has_only_signed_off() => {
                    let cause = "The child wrote its report before a last call, and only what it wrote after that call \
                        was passed on.";
                    fault(text, Delivery::Cut, None, cause, END_WITH_REPORT)
                }
                None => self.delivered(text, stretch, ending),
            },
            // The child's log lacks its answer, and the parent's has it.
            _ if arrived.is_some_and(|arrived| text.is_empty() || !holds(arrived, &text)) => {
                received_only(arrived.cloned().unwrap_or_default())
            }
            _ => self.unanswered(text, stretch, ending),
        }
    }

    /// The child ended on a tool's result, so the parent got its last text, however stray.
    fn unanswered(&self, text: Text, stretch: &Stretch, ending: Option<&Arrival>) -> Reply {
        if let Some(message) = stretch.messages.last() {
            return self.delivered(message.clone(), stretch, ending);
        }
        if !self.has_own_log() {
            return Reply { text, ..Reply::default() };
        }
        let limit = self.loaded.as_ref().and_then(|loaded| loaded.as_of_run()?.max_turns);
        let hit_limit = ending.is_some_and(|arrival| arrival.ending == Ending::TurnLimit)
            || limit.is_some_and(|limit| stretch.requests >= limit);
        let delivery = if text.is_empty() { Delivery::Lost } else { Delivery::Cut };
        let (cause, remedy) = match (hit_limit, text.is_empty()) {
            (true, _) => TURN_LIMIT,
            (false, true) => ("The child ended without writing anything.", END_WITH_REPORT),
            (false, false) => (
                "The child ended after a tool call with no answer, so the parent got the last thing that it had said.",
                END_WITH_REPORT,
            ),
        };
        fault(text, delivery, None, cause, remedy)
    }

    fn delivered(&self, text: Text, stretch: &Stretch, ending: Option<&Arrival>) -> Reply {
        let cut =
            |arrival: &&Arrival| CUTS.iter().find(|(mark, _)| arrival.text.contains(mark) && !text.contains(mark));
        if ending
            .into_iter()
            .chain(self.arrivals())
            .any(|arrival| cut(&arrival).is_none() && holds(&arrival.text, &text))
        {
            return Reply { text, delivery: Delivery::Whole, ..Reply::default() };
        }
        let received = ending.map(|arrival| arrival.text.clone()).filter(|text| !text.is_empty());
        match (ending.map(|arrival| arrival.ending), ending.as_ref().and_then(cut), stretch.messages.last()) {
            (_, Some((_, cause)), _) => fault(text, Delivery::Cut, received, cause, SHORTEN),
            (Some(Ending::Unreported), ..) => {
                let cause =
                    "In this mode only a SubagentHandback call reaches the parent, and the child never made one.";
                fault(
                    text,
                    Delivery::Lost,
                    None,
                    cause,
                    "Tell the child to deliver its report through SubagentHandback.",
                )
            }
            (Some(Ending::Idle), _, None) => {
                let cause =
                    "In this release only what a teammate passes to SendMessage reaches the lead, and it sent nothing.";
                fault(text, Delivery::Lost, None, cause, "Tell the teammate to send its report with SendMessage.")
            }
            (.., message) => Reply { text, received: received.or(message.cloned()), ..Reply::default() },
        }
    }

    /// Without the child's log, the replies are what the parent received.
    fn outcome_in_parent(&self, task: Option<usize>) -> (Vec<Reply>, Status) {
        let reply = |arrival: &Arrival| match arrival.ending {
            Ending::Stopped | Ending::Idle => None,
            Ending::Failed => Some(failed(&arrival.text)),
            Ending::TurnLimit if arrival.text.is_empty() => {
                Some(fault(Text::default(), Delivery::Lost, None, TURN_LIMIT.0, TURN_LIMIT.1))
            }
            _ => (!arrival.text.is_empty()).then(|| received_only(arrival.text.clone())),
        };
        let retold =
            |received: &&Received| Some(Reply { retold: self.retelling(received), ..reply(&received.arrival)? });
        let mut replies: Vec<Reply> = self.received.iter().filter_map(retold).collect();
        replies.dedup_by(|a, b| a.text == b.text);
        if let Some(first) = replies.first_mut() {
            first.answers = task;
            let whole = self.site.and_then(|site| site.result?.whole_report());
            if let Some(whole) = whole.filter(|_| first.delivery == Delivery::Cut) {
                first.received = Some(std::mem::replace(&mut first.text, whole.into()));
            }
        }
        let endings = self.arrivals().map(|arrival| arrival.ending).filter(|&ending| ending != Ending::None);
        let status = match endings.last() {
            Some(Ending::Stopped) => Status::Interrupted,
            Some(_) => Status::Finished,
            None if self.is_recent(self.site.and_then(|site| site.at)) => Status::Running,
            None => Status::Unknown,
        };
        (replies, status)
    }
}

fn received_only(text: Text) -> Reply {
    match CUTS.iter().find(|(mark, _)| text.starts_with(mark)) {
        Some((_, cause)) => fault(text, Delivery::Cut, None, cause, SHORTEN),
        None => Reply { text, delivery: Delivery::Whole, ..Reply::default() },
    }
}

fn failed(error: &str) -> Reply {
    let cause = format!("The child failed before it answered: {}", outline(error, 200));
    fault(Text::default(), Delivery::Lost, None, &cause, "Run it again once that is put right.")
}

fn fault(text: Text, delivery: Delivery, received: Option<Text>, cause: &str, remedy: &str) -> Reply {
    Reply { text, delivery, received, cause: Some(cause.into()), remedy: Some(remedy.into()), ..Reply::default() }
}
