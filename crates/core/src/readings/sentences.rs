//! Splits prose into sentences and clauses, in which a path, an address or an option is a single token.

use super::foreign;
use super::lead_ins::{self, LeadIn};
use super::vocabulary::OPENERS;
use crate::Span;
use crate::prose::words::{FUNCTION_WORDS, Words};
use crate::prose::{self, Block, BlockKind, Reading, Token};
use std::marker::PhantomData;

/// A longer sentence is pasted data, and nobody's order or claim.
const MOST_TOKENS: usize = 160;
/// A longer line that breaks before a small letter was wrapped, and did not end.
const LONGEST_UNWRAPPED_LINE: usize = 60;

pub(super) static EXTENSIONS: Words = Words::new(
    "md mdx txt rst adoc json jsonl jsonc yml yaml toml ini cfg conf env lock xml csv tsv sql html css scss less js jsx \
     mjs cjs ts tsx vue svelte astro py pyi ipynb rb erb rake go mod sum rs java kt kts gradle scala swift m mm c h cc \
     cpp hpp cs csproj sln fs php ex exs erl hs ml clj lua dart r jl zig sh bash zsh ps1 bat tf tfvars tfstate hcl proto \
     graphql gql prisma snap log pem key crt properties plist cmake mk nix svg png pdf db sqlite patch diff tex po",
);
static BARE_FILES: Words =
    Words::new("makefile dockerfile gemfile rakefile procfile jenkinsfile justfile podfile pipfile codeowners");
/// They look like files, and are products.
static PRODUCTS: Words = Words::new("node.js next.js vue.js nuxt.js react.js three.js d3.js express.js chart.js");

pub(super) struct Sentence<'a> {
    pub tokens: &'a [Token<'a>],
    pub lead_in: LeadIn,
    /// It is an item of a checklist whose box is empty.
    pub is_unticked: bool,
    pub is_ticked: bool,
    /// It opens an item of a list or a row of a table.
    pub opens_item: bool,
    /// Without one of the reading's cues, it has no clause worth asking about.
    has_cue: bool,
    /// Where its block starts in the text.
    offset: usize,
}

/// What the rows of a table look at: some tokens of a sentence, from a word that may open a clause.
#[derive(Clone, Copy)]
pub(super) struct Clause<'a> {
    pub tokens: &'a [Token<'a>],
    /// The tokens of the sentence before these.
    pub before: &'a [Token<'a>],
    pub sentence: &'a Sentence<'a>,
}

/// The reading that gives clauses a meaning of type `M`.
pub(super) struct Clauses<M>(PhantomData<M>);

impl<M: Copy + 'static> Reading for Clauses<M> {
    type Subject<'a> = Clause<'a>;
    type Meaning = M;

    fn tokens<'a>(clause: &'a Clause<'_>) -> &'a [Token<'a>] {
        clause.tokens
    }
}

/// The reading that gives a bare run of tokens a meaning of type `M`.
pub(super) struct Phrases<M>(PhantomData<M>);

impl<M: Copy + 'static> Reading for Phrases<M> {
    type Subject<'a> = &'a [Token<'a>];
    type Meaning = M;

    fn tokens<'a>(phrase: &'a &[Token<'_>]) -> &'a [Token<'a>] {
        phrase
    }
}

/// Visits what the author says in their own voice, which leaves out code, quotations and pasted logs.
///
/// Most prose says nothing that a reading is after. With `cues`, a block that has none of those words is not even split.
pub(super) fn each_sentence(text: &str, cues: Option<&Words>, mut visit: impl FnMut(&Sentence)) {
    let is_foreign = foreign::is_foreign(text);
    let has_cue = |text: &str| is_foreign || cues.is_none_or(|cues| has_word_among(text, cues));
    if !has_cue(text) && !text.contains("[x]") {
        return;
    }
    let blocks = prose::blocks(text);
    let mut lead_ins = lead_ins::Known::new(&blocks);
    for (index, block) in blocks.iter().enumerate() {
        let marker = text[..block.span.start].trim_end_matches(' ');
        let is_quotation = marker.trim_end_matches(['-', '*', ' ']).ends_with("\n>") || marker == ">";
        if block.quoted || block.is_code() || block.is_header || block.kind == BlockKind::Tag || is_quotation {
            continue;
        }
        // A cue in the line or heading above, as in "Never:", stands for each item under it.
        let above = block.lead_in.or(block.section).filter(|_| block.kind == BlockKind::Item);
        let is_cued_above = above.is_some_and(|above| has_cue(blocks[above].text));
        let is_ticked = marker.ends_with("[x]");
        let is_cued_above = is_cued_above || is_ticked;
        if !is_cued_above && !has_cue(block.text) {
            continue;
        }
        let tokens = block_tokens(block);
        let lead_in = lead_ins.above(index);
        for range in prose::sentences(&tokens).into_iter().filter(|range| range.len() <= MOST_TOKENS) {
            let opens_item = range.start == 0 && matches!(block.kind, BlockKind::Item | BlockKind::Row);
            let (is_unticked, offset) = (marker.ends_with("[ ]"), block.span.start);
            let english = is_foreign.then(|| foreign::in_english(&tokens[range.clone()])).flatten();
            let sentence = Sentence {
                tokens: english.as_deref().unwrap_or(&tokens[range]),
                lead_in,
                is_unticked,
                is_ticked,
                opens_item,
                has_cue: true,
                offset,
            };
            let is_whole = sentence.tokens.len() == tokens.len();
            let is_marked = || sentence.tokens.iter().any(|token| matches!(&*token.word, "✓" | "✗"));
            visit(&Sentence {
                has_cue: is_whole || is_cued_above || has_cue(sentence.span().of(text)) || is_marked(),
                ..sentence
            });
        }
    }
}

impl<'a> Sentence<'a> {
    pub(super) fn span(&self) -> Span {
        self.span_of(self.tokens)
    }

    /// Where some of its tokens are in the text.
    pub(super) fn span_of(&self, tokens: &[Token]) -> Span {
        let (first, last) = (tokens.first().map(|it| it.span), tokens.last().map(|it| it.span));
        Span::new(self.offset + first.unwrap_or_default().start, self.offset + last.unwrap_or_default().end)
    }

    pub(super) fn is_question(&self) -> bool {
        self.tokens.last().is_some_and(|last| last.word == "?")
    }

    /// Its tokens without a bracket that stands between a subject and its verb, as in "the lint (both configs) passes".
    pub(super) fn without_aside(&self) -> Option<Vec<Token<'a>>> {
        let open = self.tokens.iter().position(|token| token.word == "(").filter(|&open| open > 0)?;
        let close = open + self.tokens[open..].iter().position(|token| token.word == ")")?;
        let limits = self.tokens[open..close].iter().any(|it| it.is("except unless if not but only apart other"));
        let goes_on = self.tokens.get(close + 1).is_some_and(|next| !next.is_mark() && !next.is("and but so or"));
        (goes_on && !limits).then(|| [&self.tokens[..open], &self.tokens[close + 1..]].concat())
    }

    /// The same sentence in other words.
    pub(super) fn with_tokens<'b>(&self, tokens: &'b [Token<'b>]) -> Sentence<'b> {
        Sentence { tokens, ..*self }
    }

    /// "For the rest of today only change…" needs no comma.
    fn opens_with_a_time(&self, last: usize) -> bool {
        (1..7).contains(&last)
            && self.tokens[0].is("for from going during in")
            && self
                .tokens
                .get(last + 1)
                .is_some_and(|next| next.is("only never don't do no you keep stay leave nothing"))
    }

    /// Each place where a clause may open, with the words from there to the next firm break.
    pub(super) fn clauses(&'a self) -> impl Iterator<Item = Clause<'a>> {
        let mut may_open = true;
        self.tokens.iter().enumerate().take_while(|_| self.has_cue).filter_map(move |(index, token)| {
            let is_joint = is_break(token)
                || matches!(&*token.word, "," | "and" | "then" | "&")
                || matches!(&*token.word, "please" | "pls" | "anyway" | "btw")
                    && index > 0
                    && !self.tokens[index - 1].is("you to")
                || matches!(&*token.word, "today" | "now" | "on" | "session" | "forward" | "task")
                    && self.opens_with_a_time(index);
            let stands_alone = || self.tokens.get(index + 1).is_none_or(is_break) && token.word == "ok";
            let is_lead = token.among(&OPENERS) && !stands_alone() || token.is_mark() && !is_option(token);
            let opens = may_open && !is_joint && !is_lead;
            may_open = is_joint || may_open && is_lead;
            let (before, rest) = self.tokens.split_at(index);
            let length = opens.then(|| rest.iter().position(is_break).unwrap_or(rest.len()))?;
            Some(Clause { tokens: &rest[..length], before, sentence: self })
        })
    }
}

impl<'a> Clause<'a> {
    /// The tokens of the sentence after these.
    pub(super) fn after(&self) -> &'a [Token<'a>] {
        &self.sentence.tokens[self.before.len() + self.tokens.len()..]
    }

    /// The tokens before it, back to the last semicolon.
    pub(super) fn lead_up(&self) -> &'a [Token<'a>] {
        self.before.rsplit(|token| token.word == ";").next().unwrap_or_default()
    }
}

/// Ticks and crosses count as cues too.
fn has_word_among(text: &str, words: &Words) -> bool {
    words.occur_in(text) || !text.is_ascii() && text.contains(|character| is_tick(character) || character == '❌')
}

fn is_break(token: &Token) -> bool {
    matches!(&*token.word, ";" | ":" | "—" | "→" | "(" | ")" | "." | "!" | "?" | "but" | "so" | "because" | "since")
}

/// The tokens of a block. The cells of a table's row read as a label and its values.
pub(super) fn block_tokens<'a>(block: &Block<'a>) -> Vec<Token<'a>> {
    let mut tokens = whole_tokens(block.text);
    if block.kind == BlockKind::Row {
        tokens.iter_mut().filter(|token| token.word == "|").for_each(|token| token.word = ":".into());
    }
    tokens
}

pub(super) fn whole_tokens(text: &str) -> Vec<Token<'_>> {
    let pieces = prose::tokens(text);
    let mut tokens: Vec<Token> = Vec::with_capacity(pieces.len() + 1);
    let mark = |word: &'static str, at: usize| plain(word, Span::new(at, at));
    let (mut end, mut examined) = (0, 0);
    for mut token in pieces {
        let Some(gap) = text.get(end..token.span.start) else { continue };
        if gap.contains(is_tick) {
            tokens.push(mark("✓", end));
        }
        let line = || text[..end].rsplit('\n').next().unwrap_or_default();
        let is_open = |last: &Token| last.is_mark() || last.among(&FUNCTION_WORDS);
        if gap.contains('\n') && line().len() < LONGEST_UNWRAPPED_LINE && !tokens.last().is_none_or(is_open) {
            tokens.push(mark(";", end));
        }
        if token.code {
            token.text = token.span.of(text).trim_matches(['`', ' ']);
        } else if !token.literal && token.span.start >= examined {
            let start = end + gap.trim_end_matches(|it: char| it.is_ascii_graphic()).len();
            let chunk = text[start..].split(|it: char| it.is_whitespace() || ",;()|`\"—".contains(it)).next();
            examined = start + chunk.map_or(0, str::len);
            if let Some(whole) = chunk.and_then(path_or_option) {
                token = plain(whole, Span::within(text, whole));
            }
        }
        end = token.span.end;
        tokens.push(token);
    }
    if text[end..].contains(is_tick) {
        tokens.push(mark("✓", end));
    }
    tokens
}

pub(super) fn plain(text: &str, span: Span) -> Token<'_> {
    Token { text, word: text.to_lowercase().into(), span, literal: false, code: false, arguments: None }
}

fn is_tick(character: char) -> bool {
    matches!(character, '✅' | '✓' | '✔' | '☑' | '🟢')
}

fn path_or_option(chunk: &str) -> Option<&str> {
    if chunk.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let chunk = chunk.strip_prefix("**").filter(|rest| !rest.starts_with('/')).unwrap_or(chunk);
    let chunk = chunk.trim_start_matches(['@', '[']).trim_end_matches(['.', ':', '!', '?', '*', ']', '\'']);
    (looks_like_path(chunk) || looks_like_option(chunk) || looks_like_address(chunk)).then_some(chunk)
}

fn looks_like_option(text: &str) -> bool {
    text.starts_with('-') && text.trim_start_matches('-').starts_with(|first: char| first.is_ascii_alphabetic())
}

fn looks_like_address(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}

fn looks_like_path(text: &str) -> bool {
    let text = without_line(text.strip_suffix("'s").unwrap_or(text));
    if !text.contains(['/', '.']) || text == "w/" {
        return false;
    }
    let is_plain = |it: char| it.is_alphanumeric() || "/\\._-*~@[]{}<>$+:".contains(it);
    if !text.chars().all(is_plain) || text.contains("://") || !text.contains(char::is_alphabetic) {
        return false;
    }
    let name = text.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    let has_extension = name.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.has(extension));
    let is_hidden = name.len() > 3 && name.starts_with('.') && name[1..].starts_with(char::is_alphabetic);
    // "Edit/delete" and "and/or" are choices.
    let is_word = |part: &str| prose::words::VERBS.has(part) || FUNCTION_WORDS.has(part) || part.ends_with("ing");
    let is_choice = || text.to_lowercase().split('/').all(is_word);
    (has_extension || is_hidden || BARE_FILES.has(&name)) && !PRODUCTS.has(&text.to_lowercase())
        || text.contains('/') && !is_choice()
}

/// A path without the line number that follows it.
pub(super) fn without_line(path: &str) -> &str {
    let is_line = |rest: &str| rest.starts_with(|first: char| first.is_ascii_digit());
    path.split_once(':').filter(|(_, rest)| is_line(rest)).map_or(path, |(path, _)| path)
}

pub(super) fn is_path(token: &Token) -> bool {
    let is_word = token.text.bytes().all(|byte| byte.is_ascii_alphabetic());
    if is_word {
        token.text.ends_with("file") && BARE_FILES.has(&token.text.to_lowercase())
    } else {
        looks_like_path(token.text)
    }
}

/// A path that can only be a file's or a folder's, and no branch's or route's.
pub(super) fn is_file(token: &Token) -> bool {
    let name = token.text.rsplit('/').next().unwrap_or_default();
    is_path(token) && (name.is_empty() || name.contains('.') || name.ends_with("file"))
}

pub(super) fn is_option(token: &Token) -> bool {
    looks_like_option(token.text)
}

pub(super) fn is_address(token: &Token) -> bool {
    looks_like_address(token.text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_options_and_addresses_stay_whole() {
        let text = "Leave **./gen/v1/**, .env and *.lock; add/remove --force (https://a.example/b) in src/a.rs:3. ✅";
        let words: Vec<_> = whole_tokens(text).iter().map(|token| token.text).collect();
        let expected =
            "Leave ./gen/v1/ , .env and *.lock ; add / remove --force ( https://a.example/b ) in src/a.rs:3 . ✓";
        assert_eq!(words.join(" "), expected);
    }
}
