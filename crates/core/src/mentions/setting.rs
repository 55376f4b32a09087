//! What the heading, lead-in or table around a line says about the names in it.

use super::clauses::{Mood, clauses, is_reader};
use super::names::{Lexicon, Shape};
use crate::prose::words::*;
use crate::prose::{self, Block, BlockKind, Token};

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
    /// The items beside it also start with names that can only be tools'.
    pub among_tools: bool,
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
    pub(super) fn of(index: usize, stances: &mut Stances<'a>, lexicon: &Lexicon) -> Self {
        let blocks = stances.blocks;
        let block = &blocks[index];
        let lead_ins = std::iter::successors(block.lead_in, |&lead_in| blocks[lead_in].lead_in).take(3);
        let section = block.section.filter(|_| !matches!(block.kind, BlockKind::Heading { .. }));
        let mut stance =
            lead_ins.chain(section).map(|it| stances.at(it)).find(|&it| it != Stance::Neutral).unwrap_or_default();
        let nearby = || {
            blocks[index.saturating_sub(3)..]
                .iter()
                .take(7)
                .filter(|other| other.span != block.span && other.kind == block.kind && other.section == block.section)
        };
        let first_words = || {
            nearby().filter_map(|other| {
                prose::tokens(crate::text::start_of(other.text, 80)).into_iter().find(|it| !it.is_mark())
            })
        };
        // A card or row that names a model describes some agent.
        let names_model = || prose::tokens(block.text).iter().any(|token| token.is("haiku sonnet opus"));
        if block.kind == BlockKind::Row && names_model()
            || block.is_prose() && first_words().any(|first| first.text == "Model")
        {
            stance = Stance::OfOthers;
        }
        let among_tools = block.kind != BlockKind::Paragraph
            && first_words().any(|first| lexicon.shape(&first) >= Some(Shape::Jargon));
        Self { kind: block.kind, stance, among_tools }
    }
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
        if is_main
            && (clause.negated
                && own
                    .iter()
                    .take(4)
                    .chain(own.iter().rev().take(3))
                    .any(|it| it.among(&NEGATORS) && !it.is("without"))
                || has(&RULED_OUT) && (is_label || has(&TOOL_NOUNS)))
            || says("✗")
        {
            Self::Forbids
        } else if is_main && clause.of_others && (clause.mood == Mood::Statement || says("tools"))
            || says("tell instruct give grant") && has(&ACTORS)
        {
            Self::OfOthers
        } else if has(&TOOL_NOUNS)
            && (has(&OFFERING)
                || own.len() == 1 && own[0].text != "tools" && !own[0].is("tool")
                || says("mcp") && is_label)
            || own.iter().any(is_reader) && says("access have")
            || clause.mood != Mood::Statement
                && own.last().is_some_and(|last| last.among(&USE_VERBS) || last.is("using via"))
        {
            Self::Offers
        } else if has(&SHOWING) && is_main && !own.first().is_some_and(|first| first.among(&USE_VERBS) && says("tool"))
        {
            Self::Shows
        } else {
            match clause.mood {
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
