//! Where the orchestrator shows the child some of the parent's conversation, and does not speak to it.

use crate::{Author, Inspection, Part, Passage, Span, TurnRole};

const FEWEST_FRAMING_BYTES: usize = 12;
const LONGEST_ECHO_BYTES: usize = 300;
/// The words before a paste may go on into it, as with "reply in this form:".
const LINES_KEPT: usize = 12;

/// The input with blanks for the middle of each long paste, and every other byte in its place.
///
/// No rule acts on what a paste says, and reading it all the same adds about 8% to an index of tasks with pastes.
pub(super) fn own_words(inspection: &Inspection) -> Vec<Part> {
    let blank = |(index, part): (usize, &Part)| {
        // A fork has thousands of parts that direct nothing, and finding a part's pastes goes through every copy.
        let may_have_pastes = part.author == Author::Orchestrator && part.directs();
        let pastes: Vec<Span> = if may_have_pastes { pastes(inspection, index).collect() } else { Vec::new() };
        let Some(text) = part.text.as_deref().filter(|_| !pastes.is_empty()) else { return part.clone() };
        let mut own = text.to_owned();
        for paste in pastes {
            let mut middle = paste.of(text).lines();
            middle.nth(LINES_KEPT - 1);
            middle.next_back();
            // Fences and tags say where the author speaks again.
            for line in
                middle.filter(|line| !line.trim_start().starts_with(['`', '~', '<']) && !line.contains("\"\"\""))
            {
                own.replace_range(Span::within(text, line).range(), &" ".repeat(line.len()));
            }
        }
        Part { text: Some(own.into()), ..part.clone() }
    };
    inspection.facts.input.iter().enumerate().map(blank).collect()
}

pub(super) fn is_pasted(inspection: &Inspection, part: usize, span: Span) -> bool {
    pastes(inspection, part).any(|paste| paste.range().contains(&span.start))
}

fn pastes(inspection: &Inspection, part: usize) -> impl Iterator<Item = Span> {
    let all = inspection.boundary.iter().flat_map(|boundary| &boundary.copies);
    let copies = all.filter(move |copy| copy.child.part == part);
    let length = inspection.facts.input[part].text.as_deref().map_or(0, str::len);
    let has_reasoning = copies.clone().any(|copy| matches!(copy.source, TurnRole::Prose | TurnRole::Thinking));
    let has_several_roles = copies.clone().zip(copies.clone().skip(1)).any(|(one, next)| one.source != next.source);
    let is_transcript = has_reasoning && has_several_roles;
    let is_shown = move |copy: &Passage| match copy.source {
        // With no words around it, the copy is the task.
        _ if length.saturating_sub(copy.child.span.len()) < FEWEST_FRAMING_BYTES => false,
        // A request that is passed on is still a request.
        TurnRole::Person | TurnRole::Brief => false,
        // The parent announced the order, or an earlier child quoted it back.
        TurnRole::Prose | TurnRole::Thinking | TurnRole::Report => copy.child.span.len() > LONGEST_ECHO_BYTES,
        TurnRole::Call | TurnRole::Result | TurnRole::Summary => true,
    };
    copies.filter(move |copy| is_transcript || is_shown(copy)).map(|copy| copy.child.span)
}
