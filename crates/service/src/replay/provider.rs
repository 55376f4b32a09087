//! Where a replay goes, and with which key. A key comes from the provider's usual variable, never from a harness's files.

use super::{ReplayPlan, invalid};
use crate::network::Endpoint;
use crate::{Failure, Result};
use serde_json::Value;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use told_report::{Api, Prompt, Response};
use told_sources::Machine;

/// A response is not streamed, and a model that thinks at length takes minutes.
const PATIENCE: Duration = Duration::from_secs(600);
const CANCEL_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Provider {
    api: Api,
    endpoint: Arc<Endpoint>,
    /// The name of the variable whose key is sent.
    key_variable: Option<&'static str>,
}

/// The variables of one provider.
struct Account {
    address_variable: &'static str,
    usual_address: &'static str,
    /// Each variable that may hold a key, with the header that takes it and what goes before it there.
    keys: &'static [(&'static str, &'static str, &'static str)],
}

const ANTHROPIC: Account = Account {
    address_variable: "ANTHROPIC_BASE_URL",
    usual_address: "https://api.anthropic.com",
    keys: &[("ANTHROPIC_API_KEY", "x-api-key", ""), ("ANTHROPIC_AUTH_TOKEN", "authorization", "Bearer ")],
};
const OPENAI: Account = Account {
    address_variable: "OPENAI_BASE_URL",
    usual_address: "https://api.openai.com",
    keys: &[("OPENAI_API_KEY", "authorization", "Bearer ")],
};

impl Provider {
    /// Also readies the prompt for the model and the API that it goes to.
    pub fn new(
        prompt: &mut Prompt,
        other_model: Option<&String>,
        plan: &ReplayPlan,
        machine: &Machine,
    ) -> Result<Self> {
        let model = other_model.unwrap_or(&prompt.model).clone();
        if model.starts_with('[') {
            return Err(invalid("the child's model is not recorded").with_next_step("Name a model."));
        }
        let named = plan.endpoint.as_deref().map(str::trim).filter(|address| !address.is_empty());
        let path = named.and_then(|address| address.split('?').next()).unwrap_or_default().trim_end_matches('/');
        let implied = [Api::Messages, Api::Responses, Api::Chat].into_iter().find(|api| path.ends_with(api.path()));
        let api = plan.api.or(implied).unwrap_or(other_model.map_or(prompt.api, |model| Api::of(model, "")));
        prompt.move_to(&model, api);

        let account = if api == Api::Messages { ANTHROPIC } else { OPENAI };
        let chosen = named.or(machine.variable(account.address_variable));
        let key = account.keys.iter().find_map(|key| Some((key, machine.variable(key.0)?)));
        let is_providers_own =
            model.starts_with("claude") || model.starts_with("gpt-") || Api::of(&model, "") == Api::Responses;
        match (chosen, key) {
            (None, _) if !is_providers_own => {
                return Err(
                    invalid(format!("told does not know who serves {model}")).with_next_step("Name an endpoint.")
                );
            }
            (None, None) => {
                let failure = invalid(format!("{} is not set", account.keys[0].0));
                return Err(failure.with_next_step("Set it, or name the endpoint of a gateway or a local server."));
            }
            _ => {}
        }
        let full_path = |path: &str| match path {
            _ if path.ends_with(api.path()) => path.to_owned(),
            // OpenAI's clients take an address with its version, and Anthropic's one without.
            _ if path.is_empty() || api == Api::Messages && !path.ends_with("/v1") => {
                format!("{path}/v1{}", api.path())
            }
            _ => format!("{path}{}", api.path()),
        };
        let mut endpoint = Endpoint::new(chosen.unwrap_or(account.usual_address), full_path, PATIENCE, machine)?;
        key.iter().try_for_each(|((_, header, lead), key)| endpoint.set_header(header, &format!("{lead}{key}")))?;
        if api == Api::Messages {
            endpoint.set_header("anthropic-version", "2023-06-01")?;
        }
        if !prompt.betas.is_empty() {
            endpoint.set_header("anthropic-beta", &prompt.betas.join(","))?;
        }
        Ok(Self { api, endpoint: endpoint.into(), key_variable: key.map(|(key, _)| key.0) })
    }

    /// As a sentence.
    pub fn destination(&self, model: &str) -> String {
        let key = self.key_variable.map_or("no key".into(), |variable| format!("the key in {variable}"));
        format!("To {model} at {}, through {}, with {key}.", self.endpoint, self.api.name())
    }

    /// None if it was cancelled. The request is then left to end by itself, since a socket cannot be interrupted.
    pub fn ask(&self, body: &Value, cancel: &AtomicBool) -> Result<Option<Response>> {
        let (endpoint, body, (sender, receiver)) = (self.endpoint.clone(), body.to_string(), mpsc::channel());
        std::thread::spawn(move || sender.send(endpoint.post("application/json", body.as_bytes())));
        let answer = loop {
            match receiver.recv_timeout(CANCEL_INTERVAL) {
                Ok(answer) => break answer?,
                Err(_) if cancel.load(Ordering::Relaxed) => return Ok(None),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(error) => return Err(Failure::internal(error)),
            }
        };
        let json: Value = serde_json::from_slice(answer.body()).unwrap_or_default();
        let said = json["error"]["message"].as_str().or(json["error"].as_str());
        if !answer.status().is_success() {
            return Err(self.endpoint.refusal(&answer, said.unwrap_or(&String::from_utf8_lossy(answer.body()))));
        }
        match said {
            Some(said) => {
                Err(self.endpoint.failure(format_args!("it reported an error: {}", self.endpoint.quoted(said))))
            }
            None => self.api.read(&json).map(Some).ok_or_else(|| {
                let failure = self.endpoint.failure(format_args!("its answer is not one of {}", self.api.name()));
                failure.with_next_step("Check the address, or choose another API.")
            }),
        }
    }
}
