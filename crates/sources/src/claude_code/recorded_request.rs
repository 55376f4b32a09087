//! A child's request as it was sent, from the `api-request` records that newer releases may write.
//!
//! Such a record lists its messages by hash. A message has a record of its own unless the ordinary records since the request
//! before hold it as it was sent, as they do a response and its results.

use crate::followed;
use crate::lines::{Records, Tail, Taken};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::path::Path;
use told_core::Delegation;

#[derive(Default)]
struct Requests {
    shapes: FxHashMap<String, Value>,
    messages: FxHashMap<String, Value>,
    /// The messages of each request, by its id, as hashes.
    sent: FxHashMap<String, Vec<String>>,
    /// The last request, until an answer shows that it was no failed attempt.
    unanswered: Option<Value>,
    answered: Vec<Value>,
    /// What the ordinary records have added since the last request.
    added: Vec<Value>,
}

/// The body of the request with this index, with `betas` beside the provider's fields. None unless all of it is known.
///
/// The index after the child's last is that of a request that got no answer, if the log ends on one.
pub fn recorded_request(child: &Delegation, index: usize) -> Option<Value> {
    let mut tail = Tail::<Requests>::default();
    followed::load_lines(Path::new(child.child_log.as_ref()?), &mut tail).ok()?;
    let log = tail.records;
    // A log that has lost or gained requests would give another than the one that was asked for.
    let request = log.answered.iter().chain(&log.unanswered).nth(index);
    let request = request.filter(|_| log.answered.len() == child.requests().count())?;
    let hashes = log.sent.get(request["id"].as_str()?)?;
    let mut body = request["params"].as_object()?.clone();
    body.extend(log.shapes.get(request["shapeHash"].as_str()?)?.as_object()?.clone());
    body.insert("messages".into(), hashes.iter().map(|hash| log.messages.get(hash).cloned()).collect::<Option<_>>()?);

    let mut body = Value::Object(body);
    for mark in request["cacheControl"].as_array().into_iter().flatten() {
        let steps = mark["path"].as_array()?.iter().map(|step| format!("/{}", step.to_string().trim_matches('"')));
        if let Some(Value::Object(block)) = body.pointer_mut(&steps.collect::<String>()) {
            block.insert("cache_control".into(), mark["value"].clone());
        }
    }
    Some(body)
}

impl Records for Requests {
    fn push(&mut self, json: &str) -> serde_json::Result<Taken> {
        let mut record: Value = serde_json::from_str(json)?;
        if !record.is_object() {
            return Ok(Taken::Known);
        }
        let text = |name: &str| record[name].as_str().unwrap_or_default().to_owned();
        match text("type").as_str() {
            "api-request-shape" => _ = self.shapes.insert(text("shapeHash"), record["shape"].take()),
            "api-request-blob" => _ = self.messages.insert(text("hash"), record["message"].take()),
            "api-request" if text("querySource").starts_with("agent") => self.request(record),
            "assistant" if record["requestRef"].is_string() => {
                self.answered.extend(self.unanswered.take_if(|request| request["id"] == record["requestRef"]));
                self.add("assistant", &record["message"]["content"]);
            }
            "user" => self.add("user", &record["message"]["content"]),
            _ => {}
        }
        Ok(Taken::Known)
    }
}

impl Requests {
    fn request(&mut self, record: Value) {
        let kept = record["base"].as_str().and_then(|base| self.sent.get(base)).cloned().unwrap_or_default();
        let keep = record["keep"].as_u64().unwrap_or_default() as usize;
        let tail: Vec<_> = record["tail"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let (mut added, mut found) = (std::mem::take(&mut self.added).into_iter().peekable(), Vec::new());
        for &hash in &tail {
            match self.messages.get(hash) {
                Some(known) => _ = added.next_if(|message| message["role"] == known["role"]),
                None => found.extend(added.next().map(|message| (hash.to_owned(), message))),
            }
        }
        // A message that is left over shows that they were not paired rightly.
        if added.next().is_none() {
            self.messages.extend(found);
        }
        if let Some((id, kept)) = record["id"].as_str().zip(kept.get(..keep)) {
            self.sent.insert(id.into(), kept.iter().cloned().chain(tail.into_iter().map(str::to_owned)).collect());
        }
        self.unanswered = Some(record);
    }

    fn add(&mut self, role: &str, content: &Value) {
        let blocks = content.as_array().cloned().unwrap_or_else(|| vec![json!({ "type": "text", "text": content })]);
        let last = self.added.last_mut().filter(|last| last["role"] == role);
        match last.and_then(|last| last["content"].as_array_mut()) {
            Some(earlier) => earlier.extend(blocks),
            None => self.added.push(json!({ "role": role, "content": blocks })),
        }
    }
}
