//! Lines inside fences: a call that is given as the thing to do, as against a program or a template.

use super::clauses::{is_finite, is_participle};
use super::names::{Lexicon, Shape};
use super::setting::{Setting, Stance};
use super::{Force, Mention, frames};
use crate::Span;
use crate::prose::words::Words;
use crate::prose::{self, Block};

static TYPES: Words = Words::new("string String str &str number int integer float bool boolean object dict list any");

/// `lines` starts at the line to read; a call's arguments may follow on the next ones.
pub(super) fn read(lines: &[Block], language: &str, setting: &Setting, lexicon: &Lexicon) -> Vec<Mention> {
    let line = lines[0].text;
    let is_template = matches!(language, "markdown" | "md" | "json" | "jsonl" | "diff" | "log" | "mermaid" | "toml");
    if is_template || matches!(setting.stance, Stance::Forbids | Stance::OfOthers | Stance::Describes) {
        return Vec::new();
    }
    let is_plain = matches!(language, "" | "text" | "txt" | "plaintext");
    if let Some(name) =
        call(lines, is_plain, lexicon).filter(|_| setting.stance != Stance::Shows || line.contains(['(', '=']))
    {
        return vec![Mention {
            name: Span::within(line, name),
            sentence: Span::new(0, line.len()),
            force: Force::Implied,
        }];
    }
    if !is_plain || setting.stance == Stance::Shows || line.starts_with('#') {
        return Vec::new();
    }
    frames::read(line, setting, lexicon)
        .into_iter()
        // Square brackets hold a template's blanks.
        .filter(|it| line[..it.name.start].bytes().rev().take(200).find(|byte| b"[]".contains(byte)) != Some(b'['))
        .map(|it| Mention { force: it.force.min(Force::Implied), ..it })
        .collect()
}

fn call<'a>(lines: &[Block<'a>], is_plain: bool, lexicon: &Lexicon) -> Option<&'a str> {
    let (kind, line) = prose::marked(lines[0].text);
    if matches!(kind, prose::BlockKind::Heading { .. }) || line.starts_with(['#', '"', '\'', '`']) {
        return None;
    }
    let tokens = prose::tokens(line);
    let assigned =
        tokens.iter().take(3).position(|token| token.is("=")).filter(|_| lexicon.shape(&tokens[0]).is_none());
    let mut at = assigned.map_or(0, |at| at + 1);
    at += usize::from(tokens.get(at)?.is("await"));
    let token = tokens.get(at).filter(|token| !token.literal)?;
    let rest = &tokens[at + 1..];
    let arguments = &rest[rest.iter().take_while(|it| it.is(":")).count()..];
    let has_named_argument =
        matches!(arguments, [name, sign, ..] if sign.is("= :") && name.text.starts_with(char::is_lowercase));
    let has_literal_argument = arguments.first().is_some_and(|it| it.literal);
    let delegates = || lines.iter().take(6).any(|line| line.text.contains("subagent") || line.text.contains("skill"));
    let is_call = match lexicon.shape(token)? {
        _ if matches!(rest, [noun, colon] if noun.is("tool") && colon.is(":")) => true,
        Shape::Qualified => !rest.first().is_some_and(|it| is_participle(it) || is_finite(it)),
        Shape::Coined if matches!(rest, [colon] if colon.is(":")) => true,
        Shape::Coined if is_plain => token.arguments.is_some() || has_named_argument || has_literal_argument,
        Shape::Coined | Shape::Jargon if !is_plain => token.arguments.is_some(),
        Shape::Jargon => {
            token.arguments.is_some()
                || has_named_argument
                || has_literal_argument
                || rest.first().is_some_and(|it| it.is(":"))
        }
        Shape::Verb => {
            (token.arguments.is_some() && assigned.is_none() && (is_plain || line.contains("path")))
                || is_plain && has_named_argument && arguments[1].is("=")
        }
        _ => {
            token.arguments.is_some()
                && (delegates() || is_plain && assigned.is_none() && !frames::builds_an_object(line))
        }
    };
    // `Bash(git:*)` is a permission, not a call.
    let is_permission = token.arguments.is_some_and(|arguments| arguments.ends_with('*'));
    (is_call && !is_permission && !token.arguments.is_some_and(declares_types)).then_some(token.text)
}

/// Whether these are a signature's parameters, as in `Read(path: string)`, and not a call's arguments.
fn declares_types(arguments: &str) -> bool {
    let mut types = arguments.split(',').filter_map(|parameter| parameter.split_once(':')).map(|(_, it)| it.trim());
    !arguments.contains(['"', '\'', '`']) && types.any(|it| TYPES.has(it.trim_end_matches(['[', ']', '?', '}', ' '])))
}
