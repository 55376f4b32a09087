//! Replays an agent's model spans into a transcript. Each request repeats the conversation, so only its news is taken.

use super::messages::{Item, Role, plain};
use super::opening::{self, Opening, add};
use super::request::{self, Messages, text_gap};
use super::span::{Dialect, Span};
use super::tool_table::TOOL_TABLE;
use super::tree::{Agent, Origin};
use crate::family::{self, Event, ToolCall, Transcript};
use regex::Regex;
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::sync::LazyLock;
use told_core::{Delivery, Outcome, Part, PartKind, Reply, Text, TurnRole};

#[derive(Default)]
pub struct Replay<'a> {
    pub transcript: Transcript,
    /// For the id of each tool span, the index of the call that it ran.
    pub calls: FxHashMap<&'a str, usize>,
    /// The transcript up to this index holds everything that was in the agent's window.
    pub readable_until: usize,
    pub inherits_history: bool,
    pub report_gap: Option<String>,
    has_gap: bool,
    is_root: bool,
    /// The latest reply's calls that have no result yet: their ids, and the spans that ran them.
    open: Vec<(String, Option<&'a Span>)>,
}

/// The children of one agent: for the id of each tool span that ran one, its name.
pub type Children<'a> = FxHashMap<&'a str, &'a str>;

pub fn replay<'a>(agent: &Agent<'a>, children: &Children) -> Replay<'a> {
    let mut replay = Replay::default();
    // A hand-written orchestrator may put the messages on the agent's own span.
    let requests = if agent.requests.is_empty() { agent.span.as_slice() } else { &agent.requests };
    let (mut held, mut has_replied) = (0, false);
    for (number, &span) in requests.iter().enumerate() {
        let input = request::input(span);
        if number == 0 {
            let Opening { transcript, inherits_history, has_gap } = opening::read(agent, span, &input);
            replay = Replay {
                transcript,
                inherits_history,
                has_gap,
                is_root: matches!(agent.origin, Origin::Root),
                ..replay
            };
        } else {
            replay.go_on(span, &input, held, has_replied, children);
        }
        held = input.items.len();
        let output = request::output(span);
        let next = requests.get(number + 1);
        let from = agent.tools.partition_point(|tool| tool.start < span.start);
        let until = agent.tools.partition_point(|tool| next.is_none_or(|next| tool.start < next.start));
        let tools = agent.tools.get(from..until).unwrap_or_default();
        has_replied = replay.take_output(span, &output, tools, children, next.is_none());
    }
    replay.close_calls(children);
    replay.transcript.tool_table = TOOL_TABLE;
    replay
}

impl<'a> Replay<'a> {
    /// Takes what a later request adds: results, and messages after the agent's last reply.
    fn go_on(&mut self, span: &Span, input: &Messages, held: usize, has_replied: bool, children: &Children) {
        let is_own =
            |item: &Item| matches!(item, Item::Text(Role::Assistant, _) | Item::Call { .. } | Item::Thinking(_));
        let last_own = input.items.iter().rposition(is_own);
        let is_retry = last_own.is_none() && input.items.len() == held && self.open.is_empty() && !has_replied;
        let news = if input.is_cut || is_retry { &[] } else { &input.items[last_own.map_or(0, |index| index + 1)..] };
        for item in news {
            if let Item::Result { id, text } = item
                && let Some(place) = self.open.iter().position(|(open, _)| open == id || id.is_empty())
            {
                let (id, tool) = self.open.remove(place);
                self.answer(&id, tool, text.clone(), children);
            }
        }
        self.close_calls(children);
        if last_own.is_some() && input.is_readable() && input.items.len() <= held {
            // The application trimmed or summarised the conversation.
            let mut kept = Transcript::default();
            input.items.iter().for_each(|item| add(&mut kept, span, item));
            let own = if self.is_root { TurnRole::Person } else { TurnRole::Brief };
            let addressed =
                if kept.first_message() == self.transcript.first_message() { own } else { TurnRole::Summary };
            let turns = (0..kept.entries.len()).filter_map(|index| kept.turn(index, addressed));
            self.transcript.push(span.started_at(), Event::Restarted(turns.collect()));
            return;
        }
        // Pydantic AI adds a user message only to ask for another try.
        let is_follow_up = has_replied && span.source.dialect != Dialect::PydanticAi;
        let leading =
            news.iter().take_while(|item| last_own.is_none() && matches!(item, Item::Text(Role::System, _))).count();
        for item in &news[leading..] {
            match item {
                Item::Text(Role::User, _) if is_follow_up => add(&mut self.transcript, span, item),
                Item::Text(_, Some(text)) => self
                    .transcript
                    .tell(span.started_at(), Part::recorded(PartKind::Harness, text.clone()).labelled("added message")),
                _ => {}
            }
        }
    }

    /// Takes a reply, and says whether it ended the agent's turn.
    fn take_output(
        &mut self,
        span: &Span,
        output: &Messages,
        tools: &[&'a Span],
        children: &Children,
        is_last: bool,
    ) -> bool {
        let at = span.ended_at();
        let mut unclaimed = tools.iter().map(|&tool| (tool, tool.call_id())).collect::<Vec<_>>();
        let (mut said, mut structured) = (Vec::new(), None);
        self.has_gap |= !output.is_readable() && span.error.is_none();
        for item in &output.items {
            match item {
                Item::Call { id, name, arguments } => {
                    let tool = claim(&mut unclaimed, id, name, arguments.as_deref());
                    structured = structured.or(arguments.clone().filter(|_| name.starts_with("final_result")));
                    self.open_call(
                        span,
                        id,
                        ToolCall::new(name, arguments.clone().unwrap_or_default()),
                        tool,
                        children,
                    );
                }
                Item::Text(_, text) => {
                    said.extend(text.clone());
                    if let Some(text) = text {
                        self.transcript.push(at, Event::Said(text.clone()));
                    }
                }
                other => add(&mut self.transcript, span, other),
            }
        }
        // Where the reply is lost, or code ran the tool, its span is the only record of the call.
        for (tool, _) in unclaimed.into_iter().filter(|(tool, _)| !tool.is_handoff()) {
            let arguments =
                tool.text(&["gen_ai.tool.call.arguments", "tool_arguments", "input.value"]).unwrap_or_default();
            self.open_call(span, &tool.id, ToolCall::new(tool.tool_name(), arguments), Some(tool), children);
        }
        let input = span.count(&["gen_ai.usage.input_tokens", "llm.token_count.prompt", "gen_ai.usage.prompt_tokens"]);
        let written =
            span.count(&["gen_ai.usage.output_tokens", "llm.token_count.completion", "gen_ai.usage.completion_tokens"]);
        let read = span.count(&["gen_ai.usage.cache_read.input_tokens", "llm.token_count.prompt_details.cache_read"]);
        let cached =
            span.count(&["gen_ai.usage.cache_creation.input_tokens", "llm.token_count.prompt_details.cache_write"]);
        let usage = family::usage(input, read.unwrap_or(0), cached.unwrap_or(0), written.unwrap_or(0));
        self.transcript.push(at, Event::Usage(usage));
        if !self.has_gap {
            self.readable_until = self.transcript.entries.len();
        }

        let hands_off =
            output.items.iter().any(|item| matches!(item, Item::Call { name, .. } if name.starts_with("transfer_to_")));
        let ends_turn = span.error.is_none()
            && (self.open.is_empty() || is_last && (structured.is_some() || hands_off && !said.is_empty()));
        if ends_turn && !output.is_readable() {
            self.report_gap = is_last.then(|| text_gap(span));
        } else if ends_turn && (is_last || span.source.dialect != Dialect::PydanticAi) {
            let mut reply = Reply { text: structured.unwrap_or_else(|| said.join("\n").into()), ..Reply::default() };
            if request::hit_output_limit(span) {
                reply.delivery = Delivery::Cut;
                reply.cause = Some("The model reached its limit on output tokens.".into());
                reply.remedy = Some("Raise the agent's output limit, or ask for a shorter report.".into());
            }
            self.transcript.reply(at, reply);
        }
        ends_turn
    }

    fn open_call(&mut self, span: &Span, id: &str, call: ToolCall, tool: Option<&'a Span>, children: &Children) {
        let id = if id.is_empty() { self.transcript.entries.len().to_string() } else { id.into() };
        // Until its span or its result is there, any call may turn out to be a spawn.
        let delegates = tool.is_none_or(|tool| children.contains_key(tool.id.as_str()));
        self.calls.extend(tool.map(|tool| (tool.id.as_str(), self.transcript.entries.len())));
        self.transcript.call(span.ended_at(), &id, ToolCall { delegates, ..call });
        self.open.push((id, tool));
    }

    /// Answers from their spans the calls whose results no request shows.
    fn close_calls(&mut self, children: &Children) {
        for (id, tool) in std::mem::take(&mut self.open) {
            if tool.is_some() {
                self.answer(&id, tool, None, children);
            }
        }
    }

    fn answer(&mut self, id: &str, tool: Option<&Span>, text: Option<Text>, children: &Children) {
        static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"^\W*(error\W+)?(Unknown tool name: |Tool '[^']+' not found|Error: \S+ is not a valid tool)";
            Regex::new(pattern).expect("the pattern is valid")
        });
        let text = text.or_else(|| result_of(tool.filter(|tool| !tool.is_handoff())?));
        let outcome = match (tool, &text) {
            (_, Some(text))
                if REFUSAL.is_match(text) && tool.is_none_or(|tool| !children.contains_key(tool.id.as_str())) =>
            {
                Outcome::Unavailable
            }
            (Some(tool), _) if tool.error.is_some() => Outcome::Failed,
            // With neither a span nor words, nothing shows that the tool exists.
            (None, None) => return,
            _ => Outcome::Worked,
        };
        if tool.is_none()
            && let Some((_, call)) = self.transcript.call_named(id)
        {
            call.delegates = false;
        }
        let agent =
            tool.and_then(|tool| children.get(tool.id.as_str())).copied().filter(|_| outcome == Outcome::Worked);
        self.transcript.answer(tool.and_then(Span::ended_at), id, outcome, text, agent);
    }
}

/// Takes the span that ran a call: the one with its id, else one of its tool with the same arguments, else the first of its tool.
fn claim<'a>(
    spans: &mut Vec<(&'a Span, Option<String>)>,
    id: &str,
    name: &str,
    arguments: Option<&str>,
) -> Option<&'a Span> {
    let parse = |json: Option<&str>| crate::json::parse::<Value>(json?).ok();
    let is_candidate = |(span, own): &(&Span, Option<String>)| {
        (own.is_none() || id.is_empty())
            && (span.tool_name() == name || span.is_handoff() && name.starts_with("transfer_to_"))
    };
    let arguments = parse(arguments);
    let place = (spans.iter().position(|(_, own)| own.as_deref() == Some(id)))
        .or_else(|| {
            spans.iter().position(|pair| is_candidate(pair) && parse(pair.0.text(&["input.value"])) == arguments)
        })
        .or_else(|| spans.iter().position(is_candidate))?;
    Some(spans.remove(place).0)
}

/// A tool span's own record of its result. LangChain wraps that in a message, or in an update of the graph's state.
fn result_of(tool: &Span) -> Option<Text> {
    let wrapped = tool.json("output.value").filter(|_| tool.source.dialect == Dialect::LangChain);
    let inner = wrapped.as_ref().and_then(|output| {
        output.pointer("/data/content").or_else(|| output.pointer("/update/messages/0/data/content"))
    });
    let recorded = inner
        .or_else(|| ["gen_ai.tool.call.result", "tool_response", "output.value"].iter().find_map(|key| tool.get(key)));
    recorded.and_then(plain).or_else(|| tool.error.as_deref().map(Into::into))
}
