//! Lines inside fences: a call that is given as the thing to do, as against a program or a template.

use super::Force::Implied;
use super::names::Shape;
use super::setting::Stance;
use super::usage::{CLASSES, Usage, Uses};
use super::uses::UseRow;
use crate::prose::words::Words;
use crate::prose::{BlockKind, Table};

static TYPES: Words = Words::new("string String str &str number int integer float bool boolean object dict list any");

/// A line of a plain fence that no row decides is read as prose.
pub(super) static CALLS: Table<Uses> = Table::new(
    CLASSES,
    &[
        UseRow::veto("template-or-comment")
            .when(|it, _| {
                let Some(language) = language(it) else { return false };
                let line = it.setting.block.text;
                // Square brackets hold a template's blanks.
                let before = &line[..it.sentence[it.group.tokens.start].span.start];
                matches!(language, "markdown" | "md" | "json" | "jsonl" | "diff" | "log" | "mermaid" | "toml")
                    || line.starts_with('#')
                    || before.bytes().rev().take(200).find(|byte| b"[]".contains(byte)) == Some(b'[') && is_plain(it)
                    || it.setting.stance == Stance::Describes && it.shape() < Shape::Qualified
                    || it.setting.stance == Stance::Shows && !line.contains(['(', '='])
            })
            .examples(&["```markdown\nUse WebSearch\n```", "```\nOpen loans: [results from mcp__desk__list]\n```"]),
        UseRow::veto("signature-or-permission")
            .when(|it, _| {
                language(it).and(it.arguments()).is_some_and(|text| text.ends_with('*') || declares_types(text))
            })
            .examples(&["```ts\nGrep(pattern: string): string[]\n```"]),
        UseRow::pattern("call-with-brackets", Implied)
            .when(|it, _| {
                let Some(arguments) = it.arguments().filter(|_| opens_statement(it)) else { return false };
                let is_bare = it.group.tokens.start == 0;
                match it.shape() {
                    Shape::Unknown | Shape::Noun => {
                        it.setting.lines_ahead().any(|line| line.contains("subagent") || line.contains("skill"))
                            || is_plain(it) && is_bare && !builds_an_object(arguments)
                    }
                    Shape::Verb => is_bare && (is_plain(it) || arguments.contains("path")),
                    _ => true,
                }
            })
            .examples(&[
                "```js\nreturn await mcp__queue__send({ job });\n```",
                "```\nTask(\n  subagent_type=\"critic\"\n)\n```",
            ]),
        UseRow::pattern("call-without-brackets", Implied)
            .shape("@ !FINITE|PARTICIPLE")
            .when(|it, _| {
                let rest = it.after();
                let is_block = matches!(rest, [colon] if colon.is(":")) && it.is_marked();
                let has_argument = rest
                    .iter()
                    .take(3)
                    .any(|token| token.is("=") || it.is_distinct() && (token.literal || token.is(":")));
                let value = it.setting.block.text.split_once(": ").map_or("", |(_, value)| value);
                let has_path = it.shape() == Shape::Verb && value.contains(['/', '.']) && !value.contains(' ');
                let has_prompt = it.setting.lines_ahead().nth(1).is_some_and(|line| line.starts_with("Prompt:"));
                opens_statement(it)
                    && (it.shape() == Shape::Qualified
                        || is_block
                        || is_plain(it) && it.group.tokens.start == 0 && (has_path || has_prompt)
                        || is_plain(it) && has_argument && it.shape() > Shape::Noun)
            })
            .examples(&[
                "```\nRead path=\"a.md\"\n```",
                "```\nRead: notes/a.md\n```",
                "```\nTask: critic\nPrompt: Judge it.\n```",
                "```yaml\nAskUserQuestion:\n  question: Which?\n```",
            ]),
        UseRow::veto("program")
            .when(|it, _| language(it).is_some() && (!is_plain(it) || it.setting.stance == Stance::Shows))
            .examples(&["```python\nchosen = WebSearch\n```"]),
    ],
);

fn language<'a>(it: &Usage<'a>) -> Option<&'a str> {
    if let BlockKind::Code { language, .. } = it.setting.block.kind { Some(language) } else { None }
}

fn is_plain(it: &Usage) -> bool {
    matches!(language(it), Some("" | "text" | "txt" | "plaintext"))
}

/// Whether the name is in a fence, with no more before it on the line than a label, an assignment or a keyword.
fn opens_statement(it: &Usage) -> bool {
    let before = &it.sentence[..it.group.tokens.start];
    let after_assignment =
        before.iter().take(8).position(|token| token.is("=") || token.is(":") && is_plain(it)).map_or(0, |at| at + 1);
    language(it).is_some()
        && !it.names().any(|name| name.literal)
        && before[after_assignment..].iter().all(|token| token.is("await return yield"))
}

/// Whether these are a constructor's arguments, as in `Agent(model, tools=…)`, and not a spawn's.
pub(super) fn builds_an_object(arguments: &str) -> bool {
    let is_one_text = arguments.starts_with('"') && arguments.ends_with('"') && !arguments.contains('=');
    !is_one_text
        && !arguments.contains("subagent")
        && ["model", "=>", "agent=", "role="].iter().any(|word| arguments.contains(word))
}

/// Whether these are a signature's parameters, as in `Read(path: string)`, and not a call's arguments.
fn declares_types(arguments: &str) -> bool {
    let mut types = arguments.split(',').filter_map(|parameter| parameter.split_once(':')).map(|(_, it)| it.trim());
    !arguments.contains(['"', '\'', '`']) && types.any(|it| TYPES.has(it.trim_end_matches(['[', ']', '?', '}', ' '])))
}
