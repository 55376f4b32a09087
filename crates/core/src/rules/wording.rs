//! Phrases that several rules share.

use crate::text::outline;
pub(super) use crate::text::without_tags;
use crate::tools::{allowlist, spellings};
use crate::{BarredTool, Call, Delegation, DetailValue, Finding, Part, PartKind, Place, tool_matches};

/// What a part is called within a sentence in which it may speak.
pub(super) fn part_name(part: &Part) -> String {
    match (part.kind, file_name(part), &part.label) {
        (_, Some(file), _) => file.into(),
        (PartKind::Skill, _, Some(name)) => format!("the skill {name}"),
        (PartKind::Task, ..) => "the task".into(),
        (PartKind::Hook, ..) => "a hook".into(),
        (PartKind::History | PartKind::Harness, ..) => "the harness".into(),
        (kind, ..) => kind.name().into(),
    }
}

/// The same at the start of a sentence.
pub(super) fn part_title(part: &Part) -> String {
    let mut name = part_name(part);
    if file_name(part).is_none() {
        name[..1].make_ascii_uppercase();
    }
    name
}

fn file_name(part: &Part) -> Option<&str> {
    part.path.as_deref().filter(|_| part.kind == PartKind::Instructions)?.rsplit(['/', '\\']).next()
}

/// A sentence, with a space before it, that gives the start of a call's error without the harness's tags around it.
pub(super) fn quoted_error(call: &Call) -> String {
    let error = without_tags(call.result.as_deref().unwrap_or_default());
    // A first line that ends in a colon only announces the cause.
    let end = error.match_indices('\n').map(|(at, _)| at).find(|&at| !error[..at].trim_end().ends_with(':'));
    match outline(&error[..end.unwrap_or(error.len())], 160) {
        line if line.is_empty() => line,
        line => format!(" The error: “{line}”"),
    }
}

/// Whether the harness or the parent is known to have the tool.
pub(super) fn is_known(facts: &Delegation, tool: &str) -> bool {
    facts
        .tools
        .vocabulary
        .iter()
        .chain(&facts.tools.parent)
        .any(|known| tool_matches(tool, known) || tool_matches(known, tool))
}

/// No list can grant a tool that the session does not have.
pub(super) fn is_grantable(facts: &Delegation, tool: &str) -> bool {
    is_known(facts, tool) || !facts.tools.parent_complete
}

pub(super) fn times(count: usize) -> String {
    match count {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{count} times"),
    }
}

/// Says what the child had in the tool's place and why, and returns how to give it the tool, if that is known.
pub(super) fn explain_lack(
    finding: &mut Finding,
    facts: &Delegation,
    tool: &str,
    barred: Option<&BarredTool>,
) -> Option<String> {
    let tools = &facts.tools;
    if let Some(allowed) = allowlist(tools) {
        finding.value(DetailValue::AllowedTools { tools: allowed, is_exact: tools.complete });
    }
    if let Some(barred) = barred {
        finding.detail("why", &*barred.cause);
        return Some(barred.remedy.to_string());
    }
    if let Some(line) = facts.definition.as_ref().and_then(|definition| definition.tools_line) {
        finding.mark(Place::FrontMatter { line }, format!("`{tool}` is not granted here"));
    }
    if spellings(tools, tool).any(|name| tools.disallowed.iter().any(|pattern| tool_matches(pattern, name))) {
        finding.detail("why", "Its definition rules the tool out.");
        return Some(format!("Take `{tool}` out of the tools that the definition disallows."));
    }
    tools.how_to_grant.as_ref().map(|how| how.replace("{tool}", tool))
}

/// The name by which a list grants the tool: `Bash`, where a text says "the bash tool".
pub(super) fn listed_name<'a>(facts: &'a Delegation, tool: &'a str) -> &'a str {
    let known = facts.tools.vocabulary.iter().chain(&facts.tools.parent).map(String::as_str);
    known.filter(|known| known.eq_ignore_ascii_case(tool)).max_by_key(|&known| known == tool).unwrap_or(tool)
}

/// A tool of the child's that `written` is a misspelling of.
pub(super) fn near_miss(facts: &Delegation, written: &str) -> Option<String> {
    let tools = &facts.tools;
    if is_known(facts, written) {
        return None;
    }
    let candidates = allowlist(tools).unwrap_or_else(|| tools.names.clone()).into_iter();
    candidates.filter(|name| is_misspelling(written, name)).min_by_key(|name| distance(written, name))
}

/// Whether `written` is a slip for `name`: a letter or two off, in another case, or under another server's name.
pub(super) fn is_misspelling(written: &str, name: &str) -> bool {
    // A wrong letter counts as one removed and one added.
    let is_one_letter_off =
        written.len() == name.len() && written.bytes().zip(name.bytes()).filter(|(a, b)| a != b).count() == 1;
    let most = if is_one_letter_off { 2 } else { (written.len() / 4).min(2) };
    let same_ending = written.rsplit_once("__").is_some_and(|(_, last)| name.ends_with(&format!("__{last}")));
    written != name && (same_ending || written.len().abs_diff(name.len()) <= 4 && distance(written, name) <= most)
}

fn distance(one: &str, other: &str) -> usize {
    let plain = |name: &str| -> Vec<u8> { name.to_lowercase().bytes().filter(u8::is_ascii_alphanumeric).collect() };
    let operations = similar::capture_diff_slices(similar::Algorithm::Myers, &plain(one), &plain(other));
    let changes = operations.iter().filter(|operation| operation.tag() != similar::DiffTag::Equal);
    changes.map(|operation| operation.old_range().len().max(operation.new_range().len())).sum()
}
