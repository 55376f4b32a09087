//! The shapes that name fields, whatever the words around them: labels, headings, a template, keys, columns.

use super::fields::{FIELD_NOUNS, clean, label, outer_keys, tag};
use crate::prose::{self, Block, BlockKind, Token};
use crate::text::distinct;

/// A heading with more text than this under it is a section of the prompt, and no longer part of a template.
const LONGEST_GLOSS_BYTES: usize = 400;
/// How many tokens from a noun such as "fields" a list of them may start.
const LIST_REACH: usize = 16;
const MOST_BLOCKS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A fence, JSON, tags, or labels with blanks to fill in.
    Template,
    Headings,
    Columns,
    /// Labels with words after them, which a checklist has too.
    Labels,
    /// A list of bare names, which needs words that call them fields.
    Names,
}

pub(super) struct Layout {
    pub kind: Kind,
    pub fields: Vec<String>,
    /// How many blocks it takes.
    pub length: usize,
}

impl Layout {
    /// The layout that starts at this block, if one does.
    pub(super) fn at(blocks: &[Block], index: usize) -> Option<Self> {
        let (first, previous) = (&blocks[index], blocks.get(index.checked_sub(1)?)?);
        let rest = &blocks[index..blocks.len().min(index + MOST_BLOCKS)];
        let run = |belongs: &dyn Fn(&Block) -> bool| &rest[..rest.iter().take_while(|it| belongs(it)).count()];
        match first.kind {
            BlockKind::Code { language, .. } => {
                let is_text = matches!(
                    language,
                    "" | "text" | "txt" | "plaintext" | "markdown" | "md" | "json" | "jsonc" | "yaml" | "yml" | "xml"
                );
                (is_text && previous.kind != first.kind).then(|| Self::template(run(&|it| it.kind == first.kind)))?
            }
            BlockKind::Heading { level } => Self::headings(rest, level, previous),
            BlockKind::Tag if previous.introduces() => {
                let tags = run(&|it| it.kind == BlockKind::Tag || it.section.is_some_and(|tag| tag >= index));
                Self::new(Kind::Template, tags.iter().filter(|it| it.kind == BlockKind::Tag).map(|it| it.text), tags)
            }
            BlockKind::Row if previous.kind != BlockKind::Row => Self::table(run(&|it| it.kind == BlockKind::Row)),
            BlockKind::Paragraph if first.text.starts_with(['{', '[', '"']) && first.text.contains("\":") => {
                Self::template(run(&|it| it.text.starts_with(['{', '[', '"'])))
            }
            BlockKind::Paragraph
                if is_row_of_names(first.text) || first.text.split(" | ").filter_map(label).count() > 1 =>
            {
                Self::template(&rest[..1])
            }
            BlockKind::Item if previous.kind != BlockKind::Item || previous.indent < first.indent => {
                let items = run(&|it| it.indent > first.indent || it.kind == first.kind && it.indent == first.indent);
                Self::labels(items).or_else(|| {
                    let names = items.iter().filter(|it| it.indent == first.indent).map(|it| name_of_item(it.text));
                    Self::new(Kind::Names, names, items)
                })
            }
            // The first label may turn out to introduce the others, but a run does not start again further in.
            BlockKind::Paragraph
                if is_labelled(first) && !(index > 1 && blocks[index - 2..index].iter().all(is_labelled)) =>
            {
                let is_bold = |block: &Block| block.text.starts_with("**");
                // What stands under a label that has its line to itself only explains it.
                let goes_on = |pair: &[Block]| {
                    pair[1].kind == BlockKind::Item
                        || pair[1].kind == BlockKind::Paragraph
                            && (field_of(&pair[1]).is_some() && is_bold(&pair[1]) == is_bold(first)
                                || pair[0].introduces())
                };
                Self::labels(&rest[..1 + rest.windows(2).take_while(|pair| goes_on(pair)).count()])
            }
            _ => None,
        }
    }

    /// Fields that a sentence lists itself: "with the fields `file` and `line`", "under Scope, Risks and Next steps".
    pub(super) fn within(text: &str, sentence: &[Token]) -> Option<Self> {
        let written = |tokens: &[Token]| &text[tokens[0].span.start..tokens[tokens.len() - 1].span.end];
        let literals = || sentence.iter().filter(|it| it.literal).map(|it| written(std::slice::from_ref(it)));
        let inner = || literals().map(|it| it.trim_matches(['`', '"', '“', '”', '\'']));
        let rest = &text[sentence[0].span.start..];
        if let Some(start) = written(sentence).find("{\"").or_else(|| written(sentence).find("{ \"")) {
            return Self::new(Kind::Template, outer_keys(&rest[start..], &mut 0), &[]);
        }
        // A bar ends a sentence, so "the columns Job | Owner" runs on past this one.
        if sentence.last().is_some_and(|it| it.is("|"))
            && let Some(columns) = sentence.iter().find(|it| it.is("columns"))
        {
            return Self::new(Kind::Names, text[columns.span.end..].split(['\n', '.']).next()?.split('|'), &[]);
        }
        let labels = inner().filter(|it| it.starts_with('#') || it.ends_with(':') || it.contains(": "));
        let labels = labels.flat_map(|it| it.split(['|', ';'])).map(|it| label(it).unwrap_or(it));
        if let Some(layout) = Self::new(Kind::Template, labels, &[]) {
            return Some(layout);
        }
        // One label is a format where a closing line is spelt out for each outcome: `VERDICT: PASS` or `VERDICT: FAIL`.
        let mut outcomes = inner().filter_map(|it| it.split_once(": ")).map(|it| it.0).filter(|it| is_shouted(it));
        if let (Some(name), Some(_)) = (outcomes.next(), outcomes.next())
            && sentence.iter().any(|it| it.is("last final end finish close conclude"))
        {
            return Some(Self { kind: Kind::Template, fields: vec![clean(name)?], length: 0 });
        }
        let tags = written(sentence).split('<').skip(1).filter_map(|it| it.split_once("> tags")).map(|it| it.0);
        if let Some(layout) = Self::new(Kind::Template, tags, &[]).filter(|_| sentence.iter().any(|it| it.is("your"))) {
            return Some(layout);
        }
        let shouted =
            sentence.windows(2).filter(|pair| is_shouted(pair[0].text) && pair[1].is(":")).map(|pair| pair[0].text);
        if let Some(layout) = Self::new(Kind::Template, shouted, &[]) {
            return Some(layout);
        }
        let noun = sentence.iter().rposition(|token| token.among(&FIELD_NOUNS))?;
        let lists =
            (noun.saturating_sub(LIST_REACH).max(1)..sentence.len().min(noun + LIST_REACH)).filter_map(|start| {
                // Only words that are announced as fields can be in lower case.
                let is_announced = start > noun
                    && (sentence[start - 1].is(":")
                        || start <= noun + 2 && sentence[start - 1].is("( fields keys columns"));
                let names = names_from(&sentence[start..], is_announced);
                let last = names.last()?.last()?;
                let is_beside = is_announced
                    || start > noun && last.literal && !last.code
                    || (noun..=noun + 2).contains(&start)
                    || last.span.end >= sentence[noun.max(1) - 1].span.end && start < noun;
                Self::new(Kind::Names, names.into_iter().map(written), &[]).filter(|_| is_beside)
            });
        lists.rev().max_by_key(|layout| layout.fields.len())
    }

    fn new<'a>(kind: Kind, names: impl IntoIterator<Item = &'a str>, blocks: &[Block]) -> Option<Self> {
        let fields = distinct(names.into_iter().filter_map(clean));
        let is_json = blocks.iter().any(|block| block.text.contains("\":"));
        (fields.len() >= 2 || is_json && !fields.is_empty()).then_some(Self { kind, fields, length: blocks.len() })
    }

    fn template(blocks: &[Block]) -> Option<Self> {
        let (mut names, mut depth, mut in_table) = (Vec::new(), 0, false);
        for line in blocks.iter().flat_map(|block| block.text.lines()) {
            let (kind, text) = prose::marked(line.trim());
            let opens_json = (text.trim_start_matches(['[', ' ']).strip_prefix('{'))
                .is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with('"'));
            match kind {
                BlockKind::Row if in_table => {}
                BlockKind::Row => names.extend(text.split('|')),
                BlockKind::Heading { .. } => names.extend(text.split(':').next()),
                _ if depth > 0 || opens_json => names.extend(outer_keys(text, &mut depth)),
                // The brace that opens JSON outside a fence is no block.
                _ if text.starts_with('"') && !blocks[0].is_code() => {
                    depth = 1;
                    names.extend(outer_keys(text, &mut depth));
                }
                _ if text.starts_with('<') => names.extend(tag(text)),
                _ if is_row_of_names(text) => names.extend(text.split(" | ")),
                _ if is_shouted(text) => names.push(text),
                _ => names.extend(text.trim_matches('`').split(" | ").filter_map(label)),
            }
            in_table = kind == BlockKind::Row;
        }
        Self::new(Kind::Template, names, blocks)
    }

    fn headings(rest: &[Block], level: usize, previous: &Block) -> Option<Self> {
        let is_subsection = matches!(previous.kind, BlockKind::Heading { level: above } if above < level || previous.indent < rest[0].indent);
        let points_ahead = || ["below", "follow", "these"].iter().any(|word| previous.text.contains(word));
        if !(is_subsection || previous.introduces() || previous.is_prose() && points_ahead()) {
            return None;
        }
        let (mut length, mut names) = (0, Vec::new());
        for section in rest.chunk_by(|_, next| !matches!(next.kind, BlockKind::Heading { .. } | BlockKind::Tag)) {
            let is_within = matches!(section[0].kind, BlockKind::Heading { level: own } if own >= level);
            let bytes: usize = section[1..].iter().map(|block| block.text.len()).sum();
            if !is_within || section[0].indent < rest[0].indent || bytes > LONGEST_GLOSS_BYTES && !is_subsection {
                break;
            }
            names.extend(section[0].text.split(':').next());
            length += section.len();
        }
        Self::new(Kind::Headings, names, &rest[..length])
    }

    fn table(rows: &[Block]) -> Option<Self> {
        let first_cell = |row: &Block<'_>| row.text.split('|').nth(1).unwrap_or_default().trim().to_owned();
        // A table with a row for each field describes the answer, which is no table itself.
        if FIELD_NOUNS.has(&first_cell(&rows[0]).to_lowercase()) {
            let names: Vec<_> = rows[1..].iter().map(first_cell).collect();
            return Self::new(Kind::Labels, names.iter().map(String::as_str), rows);
        }
        let is_blank = rows.len() <= 2 || has_blank(rows[1].text);
        Self::new(if is_blank { Kind::Template } else { Kind::Columns }, rows[0].text.split('|'), rows)
    }

    fn labels(blocks: &[Block]) -> Option<Self> {
        let own = || blocks.iter().filter(|it| it.kind == blocks[0].kind && it.indent == blocks[0].indent);
        // Lines in lower case are read as one wrapped paragraph.
        let lines = || own().flat_map(|block| block.text.lines()).map(str::trim);
        let is_template = lines().filter(|line| has_blank(line) || is_shouted(label(line).unwrap_or(""))).count() * 2
            > lines().count()
            || own().all(|block| block.text.trim_end_matches('*').ends_with(':')) && own().count() == blocks.len();
        let layout =
            Self::new(if is_template { Kind::Template } else { Kind::Labels }, lines().filter_map(label), blocks);
        layout.filter(|layout| layout.fields.len() * 2 >= own().count() || blocks[0].kind == BlockKind::Paragraph)
    }
}

/// The label that opens a paragraph. "Report back with:" only introduces what follows.
fn field_of<'a>(block: &Block<'a>) -> Option<&'a str> {
    label(block.text).filter(|name| clean(name).is_some() && !(block.introduces() && super::cues::announces(name)))
}

fn is_labelled(block: &Block) -> bool {
    block.kind == BlockKind::Paragraph && field_of(block).is_some()
}

fn name_of_item(text: &str) -> &str {
    text.split(" - ").flat_map(|it| it.split(['—', '–', ':'])).next().unwrap_or(text)
}

/// Whether the line leaves something to fill in: "Cause: <why>", "[file]", "…".
fn has_blank(line: &str) -> bool {
    let value = line.split_once([':', '|']).map_or("", |(_, value)| value.trim_start_matches(['*', '`', ' ']));
    value.starts_with(['<', '[', '{', '…']) || value.starts_with("...") || value.contains(" | ") && line.contains(':')
}

/// "FILE | LINE | WHY".
fn is_row_of_names(text: &str) -> bool {
    text.matches(" | ").count() > 1
        && !text.contains([':', '<', '['])
        && text.trim_start_matches('`').starts_with(char::is_uppercase)
}

/// "VERDICT", "NEXT STEPS".
fn is_shouted(text: &str) -> bool {
    text.len() > 3 && text.bytes().all(|byte| byte.is_ascii_uppercase() || matches!(byte, b' ' | b'_'))
}

/// The names of a list that starts here, without their remarks in brackets.
fn names_from<'a>(mut tokens: &'a [Token<'a>], allows_lower_case: bool) -> Vec<&'a [Token<'a>]> {
    let mut names = Vec::new();
    while let Some(first) = tokens.first() {
        let is_word = |token: &&Token| {
            !token.is_mark()
                && !token.literal
                && !token.is("and then followed in as for with")
                && !token.among(&FIELD_NOUNS)
        };
        let length = if first.literal { 1 } else { tokens.iter().take(5).take_while(is_word).count() };
        if !(1..=3).contains(&length)
            || !(first.literal || first.text.starts_with(char::is_uppercase) || allows_lower_case)
        {
            break;
        }
        names.push(&tokens[..length]);
        tokens = &tokens[length..];
        tokens = &tokens[usize::from(tokens.first().is_some_and(|it| it.among(&FIELD_NOUNS)))..];
        if tokens.first().is_some_and(|it| it.is("(")) {
            tokens = &tokens[tokens.iter().take(30).position(|it| it.is(")")).map_or(0, |at| at + 1)..];
        }
        match tokens.iter().take_while(|it| it.is(", ; | / → and then followed by a an finally")).count() {
            0 => break,
            joiners => tokens = &tokens[joiners..],
        }
    }
    names
}
