//! What the heading, lead-in or table around a line says about the names in it.

use super::clauses::{Mood, clauses, is_reader, is_verb};
use super::names::{Lexicon, Shape};
use crate::prose::words::*;
use crate::prose::{self, Block, BlockKind, Token};
use std::cell::OnceCell;

static SHOWING: Words = Words::new(
    "said says wrote reads shows showed printed logged transcript log logs excerpt quote template prompt output outputs \
     frontmatter message",
);
static OFFERING: Words = Words::new(
    "available your you allowed permitted use usage using required primary key core preferred recommended essential \
     selection strategy priority",
);
static ROLES: Words = Words::new("agent agents subagent subagents role roles model tier hook hooks event matcher");

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Stance {
    #[default]
    Neutral,
    /// "Never:", "Forbidden tools".
    Forbids,
    /// "The reviewer will:", "Tell each agent to:".
    OfOthers,
    /// "The log shows:", "Output template".
    Shows,
    /// "The parser knows these:".
    Describes,
    /// "Your tools", "Use:".
    Offers,
    /// "Then check the following:".
    Orders,
}

pub(super) struct Setting<'a> {
    pub kind: BlockKind<'a>,
    /// Of the lead-in, or failing that of the section.
    pub stance: Stance,
    index: usize,
    blocks: &'a [Block<'a>],
    lexicon: &'a Lexicon<'a>,
    among_tools: OnceCell<bool>,
}

/// Each heading and lead-in is read once, however many lines stand under it.
pub(super) struct Stances<'a> {
    blocks: &'a [Block<'a>],
    known: Vec<Option<Stance>>,
}

impl<'a> Stances<'a> {
    pub(super) fn new(blocks: &'a [Block<'a>]) -> Self {
        Self { blocks, known: vec![None; blocks.len()] }
    }

    fn at(&mut self, index: usize) -> Stance {
        let block = &self.blocks[index];
        *self.known[index].get_or_insert_with(|| match block.kind {
            BlockKind::Row => of_columns(&prose::tokens(block.text)),
            BlockKind::Tag => of_title(&prose::tokens(&block.text.replace(['_', '-'], " "))),
            BlockKind::Heading { .. } => of_title(&prose::tokens(block.text)),
            _ => {
                let tokens = prose::tokens(block.text);
                match prose::sentences(&tokens).pop().map(|last| Stance::of(&tokens[last])).unwrap_or_default() {
                    Stance::Forbids | Stance::Shows | Stance::Describes if !block.introduces() => Stance::Neutral,
                    stance => stance,
                }
            }
        })
    }
}

impl<'a> Setting<'a> {
    pub(super) fn of(index: usize, stances: &mut Stances<'a>, lexicon: &'a Lexicon<'a>) -> Self {
        let blocks = stances.blocks;
        let block = &blocks[index];
        let lead_ins = std::iter::successors(block.lead_in, |&lead_in| blocks[lead_in].lead_in).take(3);
        let section = block.section.filter(|_| !matches!(block.kind, BlockKind::Heading { .. }));
        let mut stance =
            lead_ins.chain(section).map(|it| stances.at(it)).find(|&it| it != Stance::Neutral).unwrap_or_default();
        // A card or row that names a model describes some agent.
        let names_model = || prose::tokens(block.text).iter().any(|token| token.is("haiku sonnet opus"));
        let labels_model =
            |other: &Block| other.text.split(|it: char| !it.is_alphabetic()).find(|it| !it.is_empty()) == Some("Model");
        if block.kind == BlockKind::Row && names_model() || block.is_prose() && beside(blocks, index).any(labels_model)
        {
            stance = Stance::OfOthers;
        }
        Self { kind: block.kind, stance, index, blocks, lexicon, among_tools: OnceCell::new() }
    }

    /// Whether it is in a list whose entries start with names, of which one can only be a tool's.
    pub(super) fn is_among_tools(&self) -> bool {
        let entry = |block: &Block<'a>| {
            let tokens = prose::tokens(crate::text::start_of(block.text, 80));
            let first = self.lexicon.groups(&tokens).into_iter().next()?;
            let is_bare = tokens.get(first.after).is_none_or(|next| next.is_mark() || next.is("for to"));
            let opens = tokens[..first.tokens.start].iter().all(Token::is_mark);
            let shape = first.shape();
            (opens && (shape >= Shape::Jargon || shape == Shape::Verb && is_bare))
                .then(|| (shape, tokens[first.tokens.start].text))
        };
        *self.among_tools.get_or_init(|| {
            let own = entry(&self.blocks[self.index]);
            let others = beside(self.blocks, self.index).filter_map(entry).filter(|&other| Some(other) != own).max();
            self.kind != BlockKind::Paragraph
                && others.is_some()
                && others.max(own).is_some_and(|(shape, _)| shape >= Shape::Jargon)
        })
    }
}

/// The nearest blocks of the same kind and section.
fn beside<'a>(blocks: &'a [Block<'a>], index: usize) -> impl Iterator<Item = &'a Block<'a>> {
    let block = &blocks[index];
    let nearby = blocks[index.saturating_sub(3)..].iter().take(7);
    nearby.filter(|other| other.span != block.span && other.kind == block.kind && other.section == block.section)
}

impl Stance {
    /// Of the words that lead up to a colon, a bracket or a list.
    pub(super) fn of(tokens: &[Token]) -> Self {
        let tokens = &tokens[..tokens.iter().rposition(|token| !token.is(": . — (")).map_or(0, |last| last + 1)];
        let Some(clause) = clauses(tokens).pop() else { return Self::Neutral };
        let own = &tokens[clause.head.min(tokens.len())..];
        let has = |words: &Words| own.iter().any(|token| token.among(words));
        let says = |words: &str| own.iter().any(|token| token.is(words));
        let is_label = clause.mood == Mood::Fragment || own.len() <= 2;
        let is_main = clause.mood != Mood::Preamble;
        // "If it fails, do not retry:" is a whole prohibition, and what follows is what to do.
        let is_open = clause.head == 0
            || own.last().is_some_and(|last| last.among(&NEGATORS) || last.among(&USE_VERBS) || last.is("do to for"))
            || says("following these");
        // "…by calling the real tools:".
        let ends_in_means = own.last().is_some_and(|last| last.among(&TOOL_NOUNS))
            && own.iter().rev().take(4).any(|it| it.among(&MEANS) && !it.is("with"))
            && !(clause.negated || clause.of_others);
        let mut ends = own.iter().take(4).chain(own.iter().rev().take(3));
        if is_main
            && (clause.negated && is_open && ends.any(|it| it.among(&NEGATORS) && !it.is("without"))
                || has(&RULED_OUT) && (is_label || has(&TOOL_NOUNS)))
            || says("✗")
            || matches!(own, [instead, _] if instead.is("instead"))
        {
            Self::Forbids
        } else if own.first().is_some_and(|first| first.is("i")) && own.iter().take(3).any(is_verb) {
            // A definition in the agent's own voice: "I always check:".
            Self::Neutral
        } else if is_main && clause.of_others && (clause.mood == Mood::Statement || says("tools"))
            || says("tell instruct give grant") && has(&ACTORS)
        {
            Self::OfOthers
        } else if has(&TOOL_NOUNS)
            && (has(&OFFERING)
                || own.len() == 1 && own[0].text != "tools" && !own[0].is("tool")
                || says("mcp") && is_label)
            || own.iter().any(is_reader) && says("access have")
            || ends_in_means
            || clause.mood != Mood::Statement
                && own.last().is_some_and(|last| last.among(&USE_VERBS) || last.is("using via"))
        {
            Self::Offers
        } else if has(&SHOWING) && is_main && !own.first().is_some_and(|first| first.among(&USE_VERBS) && says("tool"))
        {
            Self::Shows
        } else {
            match clause.mood {
                Mood::Order if own.iter().take(3).any(|it| it.is("which what whether")) && !own[0].is("ask") => {
                    Self::Describes
                }
                Mood::Fragment if own.last().is_some_and(|it| it.is("name names prefix")) => Self::Describes,
                Mood::Order if !own[0].among(&TOPIC_VERBS) || own[0].is("find identify analyze analyse review") => {
                    Self::Orders
                }
                Mood::Order if own.len() > 4 => Self::Describes,
                Mood::Order if own.len() > 1 => Self::Orders,
                Mood::Statement if own.len() > 2 => Self::Describes,
                _ => Self::Neutral,
            }
        }
    }
}

/// A title is no sentence, so only its nouns are trusted.
fn of_title(tokens: &[Token]) -> Stance {
    let has = |words: &Words| tokens.iter().any(|token| token.among(words));
    let is_mixed = tokens.iter().any(|token| token.is("do's dos and & vs /"));
    if !is_mixed && (has(&RULED_OUT) || tokens.iter().any(|token| token.is("never not don't avoid cannot ✗"))) {
        Stance::Forbids
    } else if has(&TOOL_NOUNS) && (has(&OFFERING) || tokens.len() == 1 || tokens[0].is("mcp"))
        || matches!(tokens, [your, what] if your.is("your") && what.is("capabilities"))
    {
        Stance::Offers
    } else {
        Stance::Neutral
    }
}

fn of_columns(tokens: &[Token]) -> Stance {
    let has = |words: &Words| tokens.iter().any(|token| token.among(words));
    if has(&ROLES) {
        Stance::OfOthers
    } else if has(&TOOL_NOUNS) && tokens.iter().any(|token| token.is("use when purpose for usage need task goal")) {
        Stance::Offers
    } else {
        Stance::Neutral
    }
}
