//! One sample: the model goes on from the request, and gets a recorded result for each call that the child also made.

use super::Setup;
use crate::Result;
use serde_json::{Value, json};
use std::sync::atomic::AtomicBool;
use told_core::text::{counted, outline};
use told_core::{Call, Delegation, ModelRequest, Reply, Status, Step, Timestamp, Usage, exported};
use told_report::{Prompt, Response};

/// Arguments that only label a call for the person, and that a model words afresh each time.
const LABELS: [&str; 3] = ["description", "explanation", "justification"];

exported! {
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Ending {
        Replied,
        /// It made a call that the child did not, for which no result is recorded.
        Parted,
        /// It reached the limit on turns or on tokens.
        Capped,
        /// The model or its provider declined to answer.
        Refused,
    }
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub turns: usize,
    pub tokens: usize,
}

pub(super) struct Taken {
    pub facts: Delegation,
    pub ending: Ending,
    pub remark: String,
}

struct Sampler<'a> {
    /// The child's life as recorded, with the replay's changes.
    recorded: &'a Delegation,
    facts: Delegation,
    prompt: Prompt,
    /// The indexes in the recorded steps of the calls whose results have been given.
    used: Vec<usize>,
}

/// The index in `steps` of the request with this index.
pub(super) fn start(facts: &Delegation, request: usize) -> usize {
    facts.requests().nth(request).map_or(0, |(step, _)| step)
}

/// None if it was cancelled. `on_turn` gets the number of each request before it is sent.
pub(super) fn take(
    setup: &Setup,
    request: usize,
    limits: Limits,
    cancel: &AtomicBool,
    on_turn: &mut dyn FnMut(usize),
) -> Result<Option<Taken>> {
    let start = start(&setup.facts, request);
    let facts = life_before(&setup.facts, start, &setup.prompt.model);
    let mut sampler =
        Sampler { recorded: &setup.facts, facts, prompt: setup.prompt.clone(), used: (0..start).collect() };
    let mut tokens_left = limits.tokens;
    let out_of_tokens = || (Ending::Capped, format!("It reached the limit of {}.", counted(limits.tokens, "token")));
    let mut turns = 1..=limits.turns;
    let (ending, remark) = loop {
        let Some(turn) = turns.next() else {
            break (Ending::Capped, format!("It was still at work after {}.", counted(limits.turns, "request")));
        };
        on_turn(turn);
        sampler.prompt.settings.insert(sampler.prompt.api.limit_field().into(), tokens_left.into());
        let Some(response) = setup.provider.ask(&sampler.prompt.body(), cancel)? else { return Ok(None) };
        let written = response
            .usage
            .map_or_else(|| told_core::tokens::count(&json!(response.blocks).to_string()), |it| it.output);
        tokens_left = tokens_left.saturating_sub(written);
        match sampler.follow(&response) {
            Some(end) => break end,
            None if response.is_cut || tokens_left == 0 => break out_of_tokens(),
            None => {}
        }
    };
    Ok(Some(Taken { facts: sampler.finish(ending), ending, remark }))
}

/// The delegation as it stood before this step, with nothing of what the parent did afterwards.
fn life_before(recorded: &Delegation, step: usize, model: &str) -> Delegation {
    let mut facts = recorded.clone();
    facts.steps.truncate(step);
    let told = facts.steps.iter().filter_map(|step| if let Step::Told { part } = step { Some(*part) } else { None });
    let last_part = told.chain(facts.input.iter().rposition(|part| !part.late)).max();
    facts.input.truncate(last_part.map_or(0, |last| last + 1));
    let replied = facts.steps.iter().filter(|step| matches!(step, Step::Replied { .. })).count();
    facts.earlier_replies = recorded.replies().take(replied).cloned().collect();
    (facts.report, facts.report_gap, facts.parent_errors) = (None, None, Vec::new());
    (facts.spawned_at, facts.agent_id) = (Some(Timestamp::now()), None);
    if facts.model.ran.as_deref() != Some(model) {
        // The person chose it, so it is no mismatch.
        facts.model = told_core::Model { ran: Some(model.into()), ..Default::default() };
    }
    facts
}

impl Sampler<'_> {
    /// Adds a response to the life and to the conversation. Returns how the sample ends, unless it goes on or was cut.
    fn follow(&mut self, response: &Response) -> Option<(Ending, String)> {
        self.facts.steps.push(Step::Request(ModelRequest {
            at: Some(Timestamp::now()),
            usage: response.usage,
            ..Default::default()
        }));
        let thoughts =
            response.blocks.iter().filter_map(|block| block["thinking"].as_str()).filter(|text| !text.is_empty());
        self.facts.steps.extend(thoughts.map(|text| Step::Thought { text: text.into() }));
        let (text, calls) = (response.text(), response.blocks.iter().filter(|block| block["type"] == "tool_use"));
        let calls: Vec<_> = calls.collect();
        if calls.is_empty() && !response.is_cut && !response.is_refusal {
            return Some(self.reply(&text, false));
        }
        self.facts.steps.extend((!text.is_empty()).then(|| Step::Said { text: text.as_str().into() }));
        if response.is_refusal {
            return Some((
                Ending::Refused,
                format!("The model declined to answer. {}", outline(&text, 200)).trim_end().into(),
            ));
        }
        if response.is_cut {
            return None;
        }
        let mut results = Vec::new();
        for block in calls {
            let (tool, input) = (block["name"].as_str().unwrap_or_default(), &block["input"]);
            let recorded = self.recorded_call(tool, input);
            let mut call = recorded.cloned().unwrap_or_else(|| Call {
                tool: tool.into(),
                subject: told_sources::call_subject(input),
                input: input.as_str().map_or_else(|| input.to_string(), str::to_owned).into(),
                ..Call::default()
            });
            (call.id, call.at, call.spawned) = (block["id"].as_str().map(str::to_owned), Some(Timestamp::now()), None);
            self.facts.steps.push(Step::Call(call.clone()));
            if self.hands_back(tool) {
                let texts =
                    input.as_object().into_iter().flat_map(|arguments| arguments.values()).filter_map(Value::as_str);
                return Some(self.reply(texts.max_by_key(|text| text.len()).unwrap_or(&call.input), true));
            }
            let Some(result) = call.marked_result() else {
                let (number, what) = (
                    self.facts.step_number(self.facts.steps.len() - 1),
                    call.subject.as_deref().unwrap_or(&call.input),
                );
                let call = outline(&format!("{tool} {what}"), 120);
                return Some((
                    Ending::Parted,
                    format!("It parted from the recording at step {number}, with the call `{call}`."),
                ));
            };
            results.push(Prompt::result_block(block["id"].as_str().unwrap_or_default(), &result, call.outcome));
        }
        self.prompt.messages.push(json!({ "role": "assistant", "content": response.blocks }));
        self.prompt.messages.push(json!({ "role": "user", "content": results }));
        None
    }

    fn reply(&mut self, text: &str, by_call: bool) -> (Ending, String) {
        let answers = self
            .facts
            .input
            .iter()
            .rposition(|part| matches!(part.kind, told_core::PartKind::Task | told_core::PartKind::FollowUp));
        self.facts.steps.push(Step::Replied { reply: self.facts.earlier_replies.len(), by_call });
        self.facts.report = Some(Reply { text: text.into(), answers, at: Some(Timestamp::now()), ..Reply::default() });
        (Ending::Replied, format!("It replied: {}", outline(text, 120)))
    }

    /// Whether the child gave a reply through this tool.
    fn hands_back(&self, tool: &str) -> bool {
        let is_hand_back = |pair: &[Step]| matches!(pair, [Step::Call(call), Step::Replied { by_call: true, .. }] if call.tool == tool);
        self.recorded.steps.windows(2).any(is_hand_back)
    }

    fn finish(mut self, ending: Ending) -> Delegation {
        let usages: Vec<_> = self.facts.requests().map(|(_, request)| request.usage).collect();
        self.facts.usage = Usage {
            first_request_tokens: usages.first().copied().flatten().map(|usage| usage.sent()),
            peak_window_tokens: usages.iter().flatten().map(|usage| usage.sent().saturating_add(usage.output)).max(),
            ..self.facts.usage
        };
        self.facts.status = if ending == Ending::Replied { Status::Finished } else { Status::Interrupted };
        self.facts.ended_at = Some(Timestamp::now());
        self.facts
    }
}

impl<'a> Sampler<'a> {
    /// The child's call with these arguments. One that it made several times gives its results in their order.
    fn recorded_call(&mut self, tool: &str, input: &Value) -> Option<&'a Call> {
        let essence = |mut input: Value| {
            input
                .as_object_mut()
                .into_iter()
                .for_each(|arguments| arguments.retain(|name, _| !LABELS.contains(&name.as_str())));
            input
        };
        let wanted = essence(input.clone());
        let is_same = |call: &Call| {
            let arguments = || {
                serde_json::from_str(&call.input)
                    .ok()
                    .filter(Value::is_object)
                    .unwrap_or_else(|| call.input.as_ref().into())
            };
            call.tool == tool && call.result.is_some() && essence(arguments()) == wanted
        };
        // A tool that the replay added would not have answered that it does not exist.
        let has_tool = self.prompt.tools.iter().any(|known| known["name"] == tool);
        let is_true = |call: &Call| !has_tool || call.outcome != told_core::Outcome::Unavailable;
        let same: Vec<_> = self.recorded.calls().filter(|(_, call)| is_same(call) && is_true(call)).collect();
        let &(step, call) = same.iter().find(|(step, _)| !self.used.contains(step)).or(same.last())?;
        self.used.push(step);
        Some(call)
    }
}
