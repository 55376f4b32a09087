//! The outline of a call: its tool, the files that it names, the program that it ran, and sizes.

use super::shorten::{is_outline, is_outlined, size, size_in_bytes};
use told_core::effects::shell;
use told_core::text::{distinct, outline};
use told_core::{Call, Effect, EffectKind, Outcome, Text, Turn};

/// How much a finding or a note shows of the command or the error that it points at.
const QUOTED_CHARS: usize = 200;
/// Words in the names of the tools that run a command line. A parent's turn has no effects to tell them by.
const SHELL_TOOLS: [&str; 6] = ["bash", "shell", "exec", "command", "terminal", "cmd"];

/// Returns whether anything was left out. `is_marked` says that a finding or a note points at the call.
pub(super) fn outline_call(call: &mut Call, is_marked: bool) -> bool {
    let before = call.clone();
    let command = call.command_lines().next().map(str::to_owned);
    let command = command.or_else(|| call.subject.clone().filter(|_| is_shell(&call.tool)));
    call.subject = match (command, call.subject.as_deref()) {
        (Some(command), _) => Some(shown_command(&command, is_marked)),
        (None, Some(subject)) if is_marked => Some(outline(subject, QUOTED_CHARS + 1)),
        (None, subject) => subject.and_then(named_place),
    };
    call.effects = distinct(before.effects.iter().flat_map(|effect| shown_effects(effect, is_marked)));
    if !is_outline(&call.input) {
        call.input = size(&call.input).into();
    }
    if let Some(result) = call.result.as_mut().filter(|result| !is_outline(result)) {
        let size = size_in_bytes(call.result_bytes.max(result.len()));
        // An error's first line says why it failed; the lines after it quote code.
        let first_line = result.trim().lines().next().unwrap_or_default();
        *result = match call.outcome {
            outcome if !is_marked || outcome == Outcome::Worked => size.into(),
            _ if first_line == result.trim() && (first_line.len() <= QUOTED_CHARS || first_line.ends_with(&size)) => {
                result.clone()
            }
            _ => format!("{} {size}", outline(first_line, QUOTED_CHARS)).into(),
        };
    }
    *call != before
}

/// What is left of the subject of a parent's call or result.
pub(super) fn turn_subject(turn: &Turn) -> Option<String> {
    let subject = turn.subject.as_deref()?;
    if turn.name.as_deref().is_some_and(is_shell) { Some(shown_command(subject, false)) } else { named_place(subject) }
}

fn is_shell(tool: &str) -> bool {
    SHELL_TOOLS.iter().any(|word| tool.to_lowercase().contains(word))
}

fn shown_effects(effect: &Effect, is_marked: bool) -> Vec<Effect> {
    let with = |target: Option<String>| Effect { target: target.map(Text::from), ..effect.clone() };
    match (effect.kind, effect.target.as_deref()) {
        (EffectKind::Run, Some(line)) => {
            let shown = shown_command(line, is_marked);
            // What the arguments would have changed can no longer be worked out, and must not read as nothing.
            let unknown = (shown != line).then(|| Effect::anywhere(EffectKind::Write));
            [with(Some(shown))].into_iter().chain(unknown).collect()
        }
        (EffectKind::Fetch, Some(address)) if !is_marked => vec![with(named_place(address))],
        _ => vec![effect.clone()],
    }
}

/// A marked command keeps its first line, up to any here-document. Any other keeps the name of its program.
fn shown_command(line: &str, is_marked: bool) -> String {
    let first = line.trim().lines().next().unwrap_or_default().split("<<").next().unwrap_or_default().trim_end();
    let shown = if is_marked { outline(first, QUOTED_CHARS) } else { program(first).unwrap_or_default() };
    match shown.strip_suffix('…').unwrap_or(&shown).trim_end() {
        _ if shown == line.trim() => shown,
        shown => format!("{shown} …").trim_start().into(),
    }
}

/// The first program of a command line that does more than change folders.
fn program(line: &str) -> Option<String> {
    // After a quotation that is not closed, as in a line that was cut, its words would be taken for commands.
    let unquoted = line.split(['"', '\'', '`']).next()?;
    let mut programs = shell::commands(unquoted).into_iter().map(|command| command.program);
    let is_name = |name: &String| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "._+-".contains(c));
    programs.find(|name| name != "cd" || !line.contains(['&', ';'])).filter(is_name)
}

/// A subject that is a path, or the host of one that is an address. A pattern or a query is a quotation, and goes.
fn named_place(subject: &str) -> Option<String> {
    if let Some((scheme, rest)) =
        subject.split_once("://").filter(|(scheme, _)| scheme.chars().all(char::is_alphabetic))
    {
        let host = rest.split(['/', '?', '#', ' ']).next()?.rsplit('@').next()?;
        return Some(format!("{scheme}://{host}"));
    }
    let is_rooted = subject.starts_with(['/', '~']) || subject.get(1..3) == Some(":\\");
    let is_part = |c: char| c.is_alphanumeric() || "/\\._-*~@[]".contains(c) || is_rooted && " :()".contains(c);
    (subject.contains(['/', '\\', '.']) && subject.chars().all(is_part) && !is_outlined(subject))
        .then(|| subject.into())
}
