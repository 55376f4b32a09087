//! Which words can be the name of a tool, and how much the word alone proves.

use crate::Tools;
use crate::prose::Token;
use crate::prose::words::{DETERMINERS, PROGRAMS, TOOL_NOUNS, VERBS, Words};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;
use std::ops::Range;

/// Names that ordinary prose seldom capitalises for any other reason.
static JARGON: Words = Words::new("Grep Glob Bash");
/// Names that far more often mean the product after which the tool is named.
static PRODUCTS: Words = Words::new("PowerShell");
/// First words of names that are coined for tools, beside verbs.
static TOOL_PREFIXES: Words = Words::new("web task todo notebook multi slash team cron kill tool structured");

/// How much a name says by itself, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    /// Not known, or a plain lower-case word: it counts only where the text calls it a tool.
    Unknown,
    /// Also a noun: "Task".
    Noun,
    /// Also a verb: "Read".
    Verb,
    /// "Grep".
    Jargon,
    /// No other word looks like it: "WebSearch", "read_file".
    Coined,
    /// It carries its server's name.
    Qualified,
}

/// Names that stand together: "Read, Grep and Glob".
pub(super) struct Group {
    pub tokens: Range<usize>,
    pub names: Vec<(usize, Shape)>,
    /// The text says that they are tools.
    pub called_tool: bool,
    /// The index after the names and any "tool" that follows them.
    pub after: usize,
}

pub(crate) struct Lexicon<'a> {
    known: FxHashSet<&'a str>,
}

impl<'a> Lexicon<'a> {
    pub(crate) fn new(tools: &'a Tools) -> Self {
        let lists = [&*tools.vocabulary, &tools.parent, &tools.names, &tools.deferred];
        let aliases = tools.aliases.iter().flat_map(|(one, other)| [one, other]);
        let names = lists.into_iter().flatten().chain(aliases).chain(tools.barred.iter().map(|barred| &barred.name));
        let mut known = FxHashSet::with_capacity_and_hasher(tools.vocabulary.len() + tools.parent.len(), FxBuildHasher);
        known.extend(names.map(String::as_str));
        Self { known }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.known.iter().copied()
    }

    pub(crate) fn knows(&self, name: &str) -> bool {
        self.known.contains(name)
    }

    pub(super) fn fingerprint(&self) -> u64 {
        self.names().map(|name| FxBuildHasher.hash_one(name)).fold(0, u64::wrapping_add)
    }

    /// Sorted offsets near which a mention may be. Most text has none, and is read no further.
    pub(super) fn candidates(&self, text: &str) -> Vec<usize> {
        let bytes = text.as_bytes();
        let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let mut found: Vec<_> = memchr::memmem::find_iter(bytes, b" tool").map(|at| at + 1).collect();
        let mut at = 0;
        while let Some(skipped) = bytes[at..].iter().position(|byte| matches!(byte, b'A'..=b'Z' | b'_' | b'`')) {
            let hit = at + skipped + usize::from(bytes[at + skipped] == b'`');
            let start = hit - bytes[at..hit].iter().rev().take_while(|byte| is_letter(byte)).count();
            at = hit + bytes[hit..].iter().take_while(|byte| is_letter(byte)).count();
            let word = text[start..at].trim_matches('_');
            if self.knows(word) || word.starts_with("mcp_") || word == "Tool" {
                found.push(start);
            }
        }
        found.sort_unstable();
        found
    }

    pub(super) fn shape(&self, token: &Token) -> Option<Shape> {
        let name = token.text;
        if is_qualified(name) {
            return Some(Shape::Qualified);
        }
        if !self.knows(name) || PRODUCTS.has(name) {
            return None;
        }
        Some(if name.contains(['_', '-']) || name.bytes().skip(1).any(|byte| byte.is_ascii_uppercase()) {
            Shape::Coined
        } else if !name.starts_with(char::is_uppercase) {
            return token.literal.then_some(Shape::Noun);
        } else if JARGON.has(name) {
            Shape::Jargon
        } else if VERBS.has(&name.to_lowercase()) {
            Shape::Verb
        } else {
            Shape::Noun
        })
    }

    /// Whether a word that is no known name would be a tool's, if the text called it a tool.
    fn could_name(&self, tokens: &[Token], index: usize) -> bool {
        let (token, name) = (&tokens[index], tokens[index].text);
        let is_identifier = name.starts_with(|it: char| it.is_ascii_alphabetic())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
        if !is_identifier || PROGRAMS.has(name) || token.among(&TOOL_NOUNS) || name.contains("__") {
            return false;
        }
        let is_coined = first_hump(name).is_some_and(|first| VERBS.has(&first) || TOOL_PREFIXES.has(&first));
        let is_definite = index > 0 && tokens[index - 1].is("the your");
        token.literal
            || self.knows(name) && PRODUCTS.has(name)
            || name.contains('_')
            || is_coined
            || is_definite && self.names().any(|known| known.eq_ignore_ascii_case(name))
    }

    pub(super) fn groups(&self, tokens: &[Token]) -> Vec<Group> {
        let shape_at = |index: usize| {
            let token = tokens.get(index)?;
            self.shape(token).or_else(|| self.could_name(tokens, index).then_some(Shape::Unknown))
        };
        let (mut groups, mut at) = (Vec::new(), 0);
        while at < tokens.len() {
            let Some(shape) = shape_at(at) else {
                at += 1;
                continue;
            };
            let mut names = vec![(at, shape)];
            let mut end = at + 1;
            while let Some((next, shape)) = next_in_list(tokens, end).and_then(|next| Some((next, shape_at(next)?))) {
                // "Use Glob and Read the matches" goes on with a verb.
                if shape == Shape::Verb
                    && tokens.get(next + 1).is_some_and(|it| it.among(&DETERMINERS) || it.is("it them"))
                {
                    break;
                }
                names.push((next, shape));
                end = next + 1;
            }
            groups.extend(Group::new(tokens, at..end, names));
            at = end;
        }
        groups
    }
}

impl Group {
    fn new(tokens: &[Token], range: Range<usize>, mut names: Vec<(usize, Shape)>) -> Option<Self> {
        let is = |index: usize, words: &str| tokens.get(index).is_some_and(|token| token.is(words));
        let noun = range.end + usize::from(is(range.end, "mcp built-in"));
        // "Read tools" are a kind of tool.
        let is_kind = is(noun, "tools") && matches!(names[..], [(_, Shape::Noun | Shape::Verb)]);
        let followed = is(noun, "tool tools") && !is_kind;
        let before = range.start.checked_sub(1 + usize::from(range.start > 1 && is(range.start - 1, "called named")));
        let preceded = before.is_some_and(|before| tokens[before].among(&TOOL_NOUNS));
        // One unknown word before "tools" names a server or a kind, as in "the `github` tools".
        let names_each = followed && (is(noun, "tool") || names.len() > 1) || preceded && !is(range.start - 1, "tools");
        names.retain(|(_, shape)| names_each || *shape != Shape::Unknown);
        let after = if followed { noun + 1 } else { range.end };
        (!names.is_empty()).then_some(Self { tokens: range, names, called_tool: followed || preceded, after })
    }

    pub(super) fn shape(&self) -> Shape {
        self.names.iter().map(|(_, shape)| *shape).max().unwrap_or(Shape::Unknown)
    }
}

/// "send" of `SendMessage`.
pub(super) fn first_hump(name: &str) -> Option<String> {
    let at = name.bytes().skip(1).position(|byte| byte.is_ascii_uppercase())?;
    (at > 1 && name.ends_with(char::is_lowercase)).then(|| name[..=at].to_lowercase())
}

/// Where a list would go on after a name that ends at `at`, past any remark in brackets.
fn next_in_list(tokens: &[Token], mut at: usize) -> Option<usize> {
    if tokens.get(at)?.is("(") {
        at += tokens[at..].iter().take(12).position(|token| token.is(")"))? + 1;
    }
    let joiners =
        tokens[at..].iter().take(3).take_while(|token| token.is(", / + & → and or then y e et ou und oder и")).count();
    (joiners > 0).then_some(at + joiners)
}

/// `mcp__docs__find` or `mcp__docs__*`, and not a pattern that explains such names.
fn is_qualified(name: &str) -> bool {
    let is_name =
        |rest: &str| rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'*'));
    let parts = name.strip_prefix("mcp__").and_then(|rest| rest.split_once("__"));
    parts.is_some_and(|(server, tool)| {
        is_name(server)
            && is_name(tool)
            && !tool.is_empty()
            && !["server", "xxx", "your"].iter().any(|placeholder| server.starts_with(placeholder))
    })
}
