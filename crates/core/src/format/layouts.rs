//! The shapes that name fields, whatever the words around them: labels, headings, a template, keys, columns.

use super::fields::{clean, is_shouted, label, outer_keys, row_of_names, tag};
use super::words::{FIELD_NOUNS, FOREIGN_POINTERS, has_stem};
use crate::prose::{self, Block, BlockKind};
use crate::text::distinct;

/// A heading with more text than this under it is a section of the prompt, and no longer part of a template.
const LONGEST_GLOSS_BYTES: usize = 400;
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
    /// Bare names that their sentence calls fields.
    Fields,
    /// Whatever looks like a name, in and after a sentence.
    Loose,
}

pub(super) struct Layout {
    pub kind: Kind,
    pub fields: Vec<String>,
    /// How many blocks it takes.
    pub length: usize,
    /// What stands between the cells, where the answer is rows of values.
    pub separator: Option<char>,
    /// The names are alternatives: "[BUG] or [STYLE]".
    pub is_choice: bool,
}

impl Layout {
    /// The layout that starts at this block, if one does.
    pub(super) fn at(blocks: &[Block], index: usize) -> Option<Self> {
        let (first, previous) = (&blocks[index], blocks.get(index.checked_sub(1)?)?);
        let rest = &blocks[index..blocks.len().min(index + MOST_BLOCKS)];
        let run = |belongs: &dyn Fn(&Block) -> bool| &rest[..rest.iter().take_while(|it| belongs(it)).count()];
        match first.kind {
            BlockKind::Code { language, .. } => {
                let is_text =
                    matches!(
                        language,
                        "" | "text"
                            | "txt"
                            | "plaintext"
                            | "markdown"
                            | "md"
                            | "json"
                            | "jsonc"
                            | "yaml"
                            | "yml"
                            | "xml"
                            | "csv"
                            | "toml"
                    ) || ["interface ", "type ", "class ", "{"].iter().any(|opening| first.text.starts_with(opening));
                (is_text && previous.kind != first.kind).then(|| Self::template(run(&|it| it.kind == first.kind)))?
            }
            BlockKind::Heading { level } => Self::headings(rest, level, previous),
            BlockKind::Tag if previous.introduces() || previous.kind == BlockKind::Tag => {
                let tags = run(&|it| it.kind == BlockKind::Tag || it.section.is_some_and(|tag| tag >= index));
                Self::new(Kind::Template, tags.iter().filter(|it| it.kind == BlockKind::Tag).map(|it| it.text), tags)
            }
            BlockKind::Row if previous.kind != BlockKind::Row => Self::table(run(&|it| it.kind == BlockKind::Row)),
            BlockKind::Paragraph if first.text.starts_with(['{', '[', '"']) && first.text.contains("\":") => {
                Self::template(run(&|it| it.text.starts_with(['{', '[', '"'])))
            }
            BlockKind::Paragraph
                if row_of_names(first.text).is_some() || first.text.split(" | ").filter_map(label).count() > 1 =>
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
            // Titles by themselves, which may be underlined.
            BlockKind::Paragraph if is_bare_title(first) && !is_bare_title(previous) => {
                let titles = run(&is_bare_title);
                Self::new(Kind::Names, titles.iter().map(|it| it.text), titles)
            }
            _ => None,
        }
    }

    pub(super) fn new<'a>(kind: Kind, names: impl IntoIterator<Item = &'a str>, blocks: &[Block]) -> Option<Self> {
        let fields = distinct(names.into_iter().filter_map(clean));
        let is_json = kind == Kind::Template && blocks.iter().any(|block| block.text.contains("\":"));
        (fields.len() >= 2 || is_json && !fields.is_empty()).then_some(Self {
            kind,
            fields,
            length: blocks.len(),
            ..Self::unnamed()
        })
    }

    /// A layout with no fields yet. It also stands for those of a medium, which a sentence need not name.
    pub(super) fn unnamed() -> Self {
        Self { kind: Kind::Fields, fields: Vec::new(), length: 0, separator: None, is_choice: false }
    }

    /// A single label or word, which counts only where a sentence gives it a place in the answer.
    pub(super) fn of_one(name: &str) -> Option<Self> {
        let fields = vec![clean(name)?];
        Some(Self { kind: Kind::Template, fields, ..Self::unnamed() })
    }

    fn template(blocks: &[Block]) -> Option<Self> {
        let (mut names, mut depth, mut in_table, mut separator) = (Vec::new(), 0, false, None);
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
                _ if let Some((mark, row)) = row_of_names(text) => (separator, _) = (Some(mark), names.extend(row)),
                _ if is_shouted(text) => names.push(text),
                _ => names.extend(text.trim_matches('`').split(" | ").filter_map(label)),
            }
            in_table = kind == BlockKind::Row;
        }
        Some(Self { separator, ..Self::new(Kind::Template, names, blocks)? })
    }

    fn headings(rest: &[Block], level: usize, previous: &Block) -> Option<Self> {
        let is_subsection = matches!(previous.kind, BlockKind::Heading { level: above } if above < level || previous.indent < rest[0].indent);
        let points_ahead = || {
            ["below", "follow", "these", "this"].iter().any(|it| previous.text.contains(it))
                || has_stem(previous.text, &FOREIGN_POINTERS)
        };
        if !(is_subsection
            || previous.introduces()
            || previous.kind == BlockKind::Tag
            || previous.is_prose() && points_ahead())
        {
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
            names.extend(section[1..].iter().filter(|it| it.text.starts_with("**")).filter_map(|it| label(it.text)));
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
        // A card has a name in each row, and nothing beside it.
        if rows.len() > 2
            && rows[1..].iter().all(|row| row.text.split('|').filter(|it| !it.trim().is_empty()).count() == 1)
        {
            let names: Vec<_> = rows.iter().filter(|row| !row.is_header).map(first_cell).collect();
            return Self::new(Kind::Template, names.iter().map(String::as_str), rows);
        }
        let is_blank = rows.len() <= 2 || has_blank(rows[1].text);
        Self::new(if is_blank { Kind::Template } else { Kind::Columns }, rows[0].text.split('|'), rows)
    }

    fn labels(blocks: &[Block]) -> Option<Self> {
        let own = || blocks.iter().filter(|it| it.kind == blocks[0].kind && it.indent == blocks[0].indent);
        // Lines in lower case are read as one wrapped paragraph.
        let lines = || own().flat_map(|block| block.text.lines()).map(str::trim);
        let is_template = lines()
            .filter(|line| {
                has_blank(line)
                    || is_empty(line) && own().count() == blocks.len()
                    || is_shouted(label(line).unwrap_or(""))
            })
            .count()
            * 2
            > lines().count();
        // "DECISION: GO" over "DECISION: WAIT" is one label, with a choice of values.
        if let [only] = distinct(lines().map(label))[..]
            && let Some(name) = only.filter(|name| is_shouted(name) && lines().count() > 1)
        {
            return Some(Self { length: blocks.len(), is_choice: true, ..Self::of_one(name)? });
        }
        let layout =
            Self::new(if is_template { Kind::Template } else { Kind::Labels }, lines().filter_map(label), blocks);
        layout.filter(|layout| layout.fields.len() * 2 >= own().count() || blocks[0].kind == BlockKind::Paragraph)
    }
}

/// The label that opens a paragraph. "Report back with:" only introduces what follows.
fn field_of<'a>(block: &Block<'a>) -> Option<&'a str> {
    let is_lead_in = |name: &str| block.introduces() && !block.text.contains('\n') && super::cues::announces(name);
    block.text.lines().take(2).find_map(|line| label(line).filter(|name| clean(name).is_some() && !is_lead_in(name)))
}

fn is_bare_title(block: &Block) -> bool {
    block.kind == BlockKind::Paragraph
        && !block.text.contains([':', '：', '。'])
        && clean(block.text).is_some_and(|name| block.text.trim_end_matches('*').ends_with(&name))
}

fn is_labelled(block: &Block) -> bool {
    block.kind == BlockKind::Paragraph && field_of(block).is_some()
}

fn name_of_item(text: &str) -> &str {
    text.split(" - ").flat_map(|it| it.split(['—', '–', ':'])).next().unwrap_or(text)
}

/// "Cause:", "**Cause** –".
pub(super) fn is_empty(line: &str) -> bool {
    line.trim_end_matches(['*', ' ', '|', '│']).ends_with([':', '：', '–', '—'])
}

/// Whether the line leaves something to fill in: "Cause: <why>", "[file]", "…".
pub(super) fn has_blank(line: &str) -> bool {
    let value =
        line.split_once([':', '：', '|', '=']).map_or("", |(_, value)| value.trim_start_matches(['*', '`', ' ']));
    value.starts_with(['<', '[', '{', '(', '…'])
        || line.contains(" ...")
        || line.ends_with('>') && line.contains(" <")
        || value.starts_with("...")
        || value.contains(" | ") && line.contains(':')
}
