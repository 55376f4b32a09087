//! The names of fields: in a template, in a sentence that lists them, and in an answer.

use crate::prose::words::{NEGATORS, Words};
use crate::prose::{self, Block, BlockKind, Token};

const MOST_WORDS: usize = 5;
/// Labels that open a piece of advice, not a field.
static ADVICE: Words = Words::new(
    "be use keep include always never avoid do don't make prefer ensure provide start end stay lead put write cite show \
     note important critical example examples rules guidelines remember tip if when for format tone length style",
);
static SMALL_WORDS: Words = Words::new("the a an of and or to for in on it is s");

/// Each set of fields in the blocks that follow a cue, with the offset at which it ends. A fence is a whole template.
pub(super) fn of_scope(scope: &[Block], are_names: bool) -> Vec<(Vec<String>, usize)> {
    let is_template = |language| {
        matches!(language, "" | "text" | "txt" | "markdown" | "md" | "json" | "jsonc" | "yaml" | "yml" | "xml")
    };
    let (fenced, unfenced): (Vec<Block>, Vec<Block>) = scope.iter().partition(|block| block.is_code());
    if fenced.is_empty() {
        return of_lines(scope, are_names).into_iter().collect();
    }
    let fences = fenced.chunk_by(|one, other| one.kind == other.kind);
    let templates =
        fences.filter(|lines| matches!(lines[0].kind, BlockKind::Code { language, .. } if is_template(language)));
    // The template may be the headings around the fences, and those only samples.
    let headings: Vec<_> =
        unfenced.into_iter().filter(|block| matches!(block.kind, BlockKind::Heading { .. })).collect();
    templates.chain([&headings[..]]).filter_map(|lines| of_lines(lines, false)).collect()
}

/// "**Code:** Provide it in one block" says how to treat a topic, and asks for no label.
pub(super) fn are_advice(scope: &[Block]) -> bool {
    let advises = |gloss: &str| {
        prose::tokens(gloss).first().is_some_and(|it| it.among(&ADVICE) || it.is("deliver present offer"))
    };
    let glosses = || scope.iter().filter_map(|block| Some(block.text.split_once(':')?.1));
    scope.iter().all(|block| block.kind == BlockKind::Item)
        && glosses().filter(|it| advises(it)).count() * 2 > glosses().count()
}

fn of_lines(lines: &[Block], are_names: bool) -> Option<(Vec<String>, usize)> {
    let (mut fields, mut end, mut in_table) = (Vec::<String>::new(), 0, false);
    let mut depth = 0;
    for block in lines {
        let is_fenced = block.is_code();
        let (kind, text) = if is_fenced { prose::marked(block.text) } else { (block.kind, block.text) };
        let names: Vec<&str> = match kind {
            BlockKind::Row if in_table => Vec::new(),
            BlockKind::Row => text.split('|').collect(),
            BlockKind::Heading { .. } => vec![text.split(':').next().unwrap_or(text)],
            _ if depth > 0
                || text
                    .trim_start_matches(['[', ' '])
                    .strip_prefix('{')
                    .is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with('"')) =>
            {
                outer_keys(text, &mut depth)
            }
            _ if text.starts_with('<') && is_fenced => tag(text).into_iter().collect(),
            // A line that only introduces a list is no field, unless it is set off as one.
            BlockKind::Paragraph if !is_fenced && text.ends_with(':') => Vec::new(),
            BlockKind::Item if are_names => vec![
                label(text).unwrap_or_else(|| text.split(" - ").flat_map(|it| it.split('—')).next().unwrap_or(text)),
            ],
            _ => label(text).into_iter().collect(),
        };
        in_table = kind == BlockKind::Row;
        for name in names.into_iter().filter_map(clean) {
            end = block.span.end;
            if !fields.contains(&name) {
                fields.push(name);
            }
        }
    }
    let is_json = lines.iter().any(|block| block.text.contains("\":"));
    (fields.len() >= 2 || is_json && !fields.is_empty()).then_some((fields, end))
}

/// "…with the fields `file`, `line` and `reason`", "three sections: Summary, Risks, Next steps".
pub(super) fn inline(text: &str, sentence: &[Token]) -> Vec<String> {
    let Some(noun) = sentence.iter().position(|token| token.among(&super::cues::FIELD_NOUNS)) else {
        return Vec::new();
    };
    let rest = &sentence[noun + 1..];
    let is_introduced = rest
        .first()
        .is_some_and(|token| token.is(": (") || token.literal || token.text.starts_with(char::is_uppercase));
    let rest = &rest[usize::from(rest.first().is_some_and(Token::is_mark))..];
    let mut depth = 0;
    let outside_brackets = rest.iter().filter(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth <= 0 && !token.is(")")
    });
    let listed: Vec<_> = outside_brackets.take_while(|token| !token.is(". ; —")).collect();
    let items = listed
        .split(|token| token.is(", and | /"))
        .filter_map(|item| Some(&text[item.first()?.span.start..item.last()?.span.end]));
    let fields: Option<Vec<_>> = items.map(|item| clean(item).filter(|name| name.split(' ').count() <= 3)).collect();
    fields.filter(|_| is_introduced).unwrap_or_default()
}

/// "**Evidence:** …", "`line` - …", "Verdict: …".
pub(super) fn label(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(|character: char| {
        !character.is_ascii() && !character.is_alphanumeric() || character == ' '
    });
    let enclosed =
        |mark: &str| line.strip_prefix(mark)?.split_once(mark).map(|(name, _)| name.split(':').next().unwrap_or(name));
    let plain = || {
        line.split_once([':', '：'])
            .filter(|(_, rest)| !rest.starts_with(|next: char| next.is_ascii_digit() || next == '/'))
            .map(|(name, _)| name)
    };
    enclosed("**").or_else(|| enclosed("`")).or_else(plain).filter(|name| name.len() <= 80)
}

/// Everything in an answer that stands where a field's name would.
pub(super) fn labels_in(reply: &str) -> impl Iterator<Item = &str> {
    reply.lines().flat_map(|line| {
        let (kind, text) = prose::marked(line.trim_start_matches([' ', '\t', '>']));
        let is_title = matches!(kind, BlockKind::Heading { .. } | BlockKind::Row) || text.len() <= 40;
        let bold = text.split("**").skip(1).step_by(2);
        let before_colons =
            text.split_inclusive(':').filter_map(|piece| piece.strip_suffix(':')?.rsplit(['.', ';', ',', '|']).next());
        is_title
            .then_some(text)
            .into_iter()
            .chain(bold)
            .chain(before_colons)
            .chain(tag(text))
            .chain(text.split_once(" — ").or(text.split_once(" - ")).map(|it| it.0).filter(|it| it.len() <= 40))
    })
}

/// The words that matter, in a form that ignores case, number and the joiners of identifiers.
pub(super) fn stems(text: &str) -> Vec<String> {
    let words =
        text.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase);
    words
        .filter(|word| !SMALL_WORDS.has(word))
        .map(|word| word.trim_end_matches(['s', 'e']).chars().take(6).collect())
        .collect()
}

/// Whether a label holds at least half of a field's words.
pub(super) fn names(label: &[String], field: &str) -> bool {
    let wanted = stems(field);
    wanted.iter().filter(|word| label.contains(word)).count() * 2 >= wanted.len()
}

/// Inner keys are absent from an answer whose lists are empty.
fn outer_keys<'a>(line: &'a str, depth: &mut usize) -> Vec<&'a str> {
    let pieces: Vec<_> = line.split('"').collect();
    let mut keys = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        if index % 2 == 0 {
            *depth = (*depth + piece.matches('{').count()).saturating_sub(piece.matches('}').count());
        } else if *depth == 1 && pieces.get(index + 1).is_some_and(|next| next.starts_with(':')) {
            keys.push(*piece);
        }
    }
    keys
}

fn tag(line: &str) -> Option<&str> {
    line.strip_prefix('<')?
        .split_once('>')
        .map(|(name, _)| name)
        .filter(|name| !name.contains([' ', '/']) && line.ends_with('>'))
}

/// The name without placeholders and decoration; None if it is no name.
fn clean(name: &str) -> Option<String> {
    let name = name.split(['[', '{', '<', '(']).next()?.trim_matches(|character: char| !character.is_alphabetic());
    let first = name.split(' ').next()?.to_lowercase();
    let is_advice = ADVICE.has(&first)
        && (name.contains(' ') || !matches!(&*first, "critical" | "important" | "end" | "start"))
        || NEGATORS.has(&first);
    let is_name = name.len() > 1
        && name.split_whitespace().count() <= MOST_WORDS
        && !name.contains(['.', ',', '"', '`', '|', '=']);
    (is_name && !is_advice && !stems(name).is_empty()).then(|| name.into())
}
