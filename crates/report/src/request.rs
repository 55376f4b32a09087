//! A child's first request as a provider's request body, to reproduce its window.
//!
//! Providers refuse unknown fields, so a part whose text is not known is marked where it stood.

use crate::json::pretty;
use crate::redact::is_outlined;
use serde_json::{Value, json};
use told_core::text::{counted, listed};
use told_core::{Channel, Delegation, Evidence, Inspection, Part, TurnRole};

/// The Messages API requires a limit, and logs do not record the one that was sent.
const MAX_TOKENS: usize = 8192;

pub struct Request {
    pub body: String,
    /// Where the body differs from what was sent, or may, a sentence each.
    pub gaps: Vec<String>,
}

/// For a Claude model, a body for Anthropic's Messages API; for any other, one for Chat Completions.
pub fn request(child: &Inspection) -> Request {
    let facts = &child.facts;
    let mut gaps = Vec::new();
    let mut messages: Vec<(Channel, Vec<String>)> = Vec::new();
    let mut parts: Vec<_> = facts.input.iter().filter(|part| !part.late).collect();
    parts.sort_by_key(|part| part.channel != Channel::System);
    for part in &parts {
        let text = text_of(part, &mut gaps);
        match messages.last_mut() {
            _ if text.trim().is_empty() => {}
            Some((channel, texts)) if *channel == part.channel => texts.push(text),
            _ => messages.push((part.channel, vec![text])),
        }
    }
    let count = |is: fn(&Part) -> bool| Some(parts.iter().filter(|part| is(part)).count()).filter(|&count| count > 0);
    if let Some(count) = count(|part| part.text.as_deref().is_some_and(is_outlined)) {
        gaps.push(format!(
            "Only an outline is given for {}; include tool results to send them whole.",
            counted(count, "part")
        ));
    }
    if count(|part| matches!(part.turn_role, Some(TurnRole::Call | TurnRole::Thinking))).is_some() {
        gaps.push("Inherited calls, results and thinking are given as plain text.".into());
    }
    let tools = tools(facts, &mut gaps);
    let model = facts.model.ran.as_deref().unwrap_or_else(|| {
        gaps.push("The model is not recorded.".into());
        "[unknown model]"
    });

    let is_anthropic = model.contains("claude") || facts.harness.contains("claude");
    let blocks = |texts: &[String]| texts.iter().map(|text| json!({ "type": "text", "text": text })).collect::<Value>();
    let mut body = json!({ "model": model });
    if is_anthropic {
        body["max_tokens"] = MAX_TOKENS.into();
        if let Some((Channel::System, _)) = messages.first() {
            body["system"] = blocks(&messages.remove(0).1);
        }
    }
    body["messages"] = messages.iter().map(|(role, texts)| json!({ "role": role, "content": blocks(texts) })).collect();
    let tool = |tool: &Value| {
        let mut written =
            json!({ "name": tool["name"], "description": tool["description"].as_str().unwrap_or_default() });
        let schema = Some(&tool["input_schema"]).filter(|schema| schema.is_object()).cloned();
        written[if is_anthropic { "input_schema" } else { "parameters" }] =
            schema.unwrap_or(json!({ "type": "object" }));
        if is_anthropic { written } else { json!({ "type": "function", "function": written }) }
    };
    if !tools.is_empty() {
        body["tools"] = tools.iter().map(tool).collect();
    }
    Request { body: pretty(&body), gaps }
}

fn text_of(part: &Part, gaps: &mut Vec<String>) -> String {
    let which = part.path.as_ref().or(part.label.as_ref()).map_or_else(String::new, |which| format!(" ({which})"));
    let name = format!("{}{which}", part.kind.name());
    let Some(text) = &part.text else {
        let gap = format!("Unknown: {name}. {}", part.gap.as_deref().unwrap_or_default());
        gaps.push(gap.trim_end().into());
        return format!("[{}]", gap.trim_end());
    };
    if part.evidence == Evidence::Git {
        gaps.push(format!("Taken from a commit, which uncommitted edits may have differed from: {name}."));
    }
    text.to_string()
}

fn tools(facts: &Delegation, gaps: &mut Vec<String>) -> Vec<Value> {
    let tools = &facts.tools;
    if let Some(schemas) = tools.schemas.as_deref().and_then(|schemas| serde_json::from_str(schemas).ok()) {
        return schemas;
    }
    if !tools.names.is_empty() {
        gaps.push(format!("Unknown: the descriptions and schemas of {}.", listed(&tools.names, 6)));
    }
    if !tools.complete {
        gaps.push("Unknown: which other tools the child had.".into());
    }
    let unknown =
        |name| json!({ "name": name, "description": "[Unknown: its description and schema are not recorded.]" });
    tools.names.iter().map(unknown).collect()
}
