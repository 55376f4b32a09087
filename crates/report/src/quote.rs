//! What a finding's mark points at, for the formats that cannot link to it.

use told_core::{Delegation, PartKind, Place};

pub(crate) struct Quote {
    /// A file, or words such as "the task prompt".
    pub source: String,
    pub text: String,
}

impl Quote {
    pub fn of(facts: &Delegation, place: Place) -> Option<Self> {
        let quote = |source: &str, text: &str| Some(Self { source: source.into(), text: text.into() });
        match place {
            Place::Input { part, span, .. } => {
                let part = facts.input.get(part)?;
                quote(part.path.as_deref().unwrap_or(part_name(part.kind)), span.of(part.text.as_deref()?))
            }
            Place::FrontMatter { line } => {
                let definition = facts.definition.as_ref()?;
                let text = definition.front_matter.as_deref()?.lines().nth(line.checked_sub(1)?)?;
                quote(definition.path.as_deref().unwrap_or(part_name(PartKind::Definition)), text)
            }
            Place::Step { step } => {
                let (_, call) = facts.calls().find(|(index, _)| *index == step)?;
                let text = format!("{} {}", call.tool, call.subject.as_deref().unwrap_or_default());
                quote("the sub-agent's call", text.trim_end())
            }
            Place::Reply { reply, span } => quote("the sub-agent's reply", span.of(&facts.replies().nth(reply)?.text)),
        }
    }
}

pub(crate) fn part_name(kind: PartKind) -> &'static str {
    match kind {
        PartKind::Definition => "the definition",
        PartKind::Instructions => "an instruction file",
        PartKind::Task => "the task prompt",
        PartKind::History => "an inherited message",
        PartKind::Skill => "a skill",
        PartKind::Hook => "a hook's text",
        PartKind::Harness => "the harness's own text",
        PartKind::FollowUp => "a follow-up",
    }
}
