//! The tools that a child's input directs it to, whoever wrote the direction.

use crate::mentions::{self, Force, Lexicon};
use crate::text::start_of;
use crate::tools::{Standing, standing};
use crate::{Delegation, InputSpan, Inspection, PartKind, Passage, Span, ToolReference, TurnRole};

const FEWEST_FRAMING_BYTES: usize = 12;
const LONGEST_ECHO_BYTES: usize = 300;

pub(super) struct Reference<'a> {
    pub tool: &'a str,
    pub part: usize,
    pub name: Span,
    pub sentence: Span,
    pub force: Force,
    pub standing: Standing<'a>,
}

pub(super) fn find(inspection: &Inspection) -> Vec<Reference<'_>> {
    let facts = &inspection.facts;
    let lexicon = Lexicon::new(&facts.tools);
    let mut references = Vec::new();
    for (index, part) in facts.input.iter().enumerate().filter(|(_, part)| part.directs()) {
        let Some(text) = &part.text else { continue };
        let is_fresh = matches!(part.kind, PartKind::Task | PartKind::FollowUp);
        let found =
            if is_fresh { mentions::read(text, &lexicon).into() } else { mentions::read_shared(text, &lexicon) };
        for mention in found.iter() {
            // A file that every agent gets describes the project too, so only its orders count.
            let is_description = part.kind == PartKind::Instructions && mention.force != Force::Ordered
                || part.kind == PartKind::Definition && spawns(&text[mention.name.end..], &facts.agent_type);
            if !(is_description || is_fresh && is_pasted(inspection, index, mention.name)) {
                let (tool, name, sentence, force) =
                    (mention.name.of(text), mention.name, mention.sentence, mention.force);
                references.push(Reference {
                    tool,
                    part: index,
                    name,
                    sentence,
                    force,
                    standing: judge(facts, tool, &lexicon),
                });
            }
        }
    }
    references
}

impl Reference<'_> {
    pub(super) fn exported(&self) -> ToolReference {
        let (at, availability) = (InputSpan { part: self.part, span: self.name }, self.standing.availability());
        ToolReference { tool: self.tool.into(), at, sentence: self.sentence, availability }
    }
}

/// Whether the orchestrator is showing the child some of the parent's conversation here, not speaking to it.
pub(super) fn is_pasted(inspection: &Inspection, part: usize, span: Span) -> bool {
    let all = inspection.boundary.iter().flat_map(|boundary| &boundary.copies);
    let copies = || all.clone().filter(|copy| copy.child.part == part);
    let Some(copy) = copies().find(|copy| copy.child.span.range().contains(&span.start)) else { return false };
    let length = inspection.facts.input[part].text.as_deref().map_or(0, str::len);
    let is_reasoning = |copy: &Passage| matches!(copy.source, TurnRole::Prose | TurnRole::Thinking);
    if copies().any(is_reasoning) && copies().any(|other| other.source != copy.source) {
        return true;
    }
    match copy.source {
        // With no words around it, the copy is the task.
        _ if length.saturating_sub(copy.child.span.len()) < FEWEST_FRAMING_BYTES => false,
        // A request that is passed on is still a request.
        TurnRole::Person | TurnRole::Brief => false,
        // The parent announced the order, or an earlier child quoted it back.
        TurnRole::Prose | TurnRole::Thinking | TurnRole::Report => copy.child.span.len() > LONGEST_ECHO_BYTES,
        TurnRole::Call | TurnRole::Result | TurnRole::Summary => true,
    }
}

/// Whether the call that starts here spawns this agent, as in a definition that shows how it is to be invoked.
fn spawns(call: &str, agent_type: &str) -> bool {
    let paragraph = start_of(call, 200).lines().take(3).take_while(|line| !line.trim().is_empty());
    let mut words = paragraph
        .flat_map(|line| line.split([' ', '=', ':', '"', '\'', '`', ',', '(', ')']))
        .filter(|word| !word.is_empty());
    words.any(|word| word == "subagent_type") && words.next() == Some(agent_type)
}

fn judge<'a>(facts: &'a Delegation, tool: &str, lexicon: &Lexicon) -> Standing<'a> {
    let found = standing(facts, tool);
    if lexicon.knows(tool) || tool.contains("__") || !matches!(found, Standing::Lacked { .. }) {
        return found;
    }
    // "The read tool" is `Read`.
    if let Some(known) = lexicon.names().filter(|known| known.eq_ignore_ascii_case(tool)).min() {
        return standing(facts, known);
    }
    // An unknown lower-case name may be a program that its shell runs, or a tool of a server that it has whole.
    let tools = &facts.tools;
    let mut possible = tools.names.iter().chain(&tools.deferred).chain(tools.at_most.iter().flatten());
    let is_shell = |name: &str| ["bash", "shell", "exec"].iter().any(|word| name.to_lowercase().contains(word));
    let was_refused = facts.calls().any(|(_, call)| call.tool == tool);
    let is_open = possible.any(|name| name.ends_with('*') || !tool.contains('_') && is_shell(name));
    if tool.starts_with(char::is_lowercase) && is_open && !was_refused { Standing::Unproved } else { found }
}
