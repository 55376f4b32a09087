//! What the heading, lead-in or table around a line says about the names in it.

use super::names::{Lexicon, Shape};
use super::usage::CLASSES;
use crate::prose::clauses::{Clause, Mood, clauses};
use crate::prose::words::*;
use crate::prose::{self, Block, BlockKind, Reading, Row, Table, Token};
use std::cell::OnceCell;

static SHOWING: Words = Words::new(
    "said says wrote reads shows showed printed logged transcript log logs excerpt quote template prompt output outputs \
     frontmatter message",
);
/// How many lines back a fence is searched for the line that introduces a step.
const FARTHEST_LEAD_IN: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Stance {
    #[default]
    Neutral,
    Forbids,
    OfOthers,
    Shows,
    Describes,
    Offers,
    Orders,
}

/// The last clause of the words that lead up to a colon, a bracket or a list, or a whole title or header row.
struct LeadIn<'a> {
    tokens: &'a [Token<'a>],
    clause: Clause,
    kind: BlockKind<'a>,
}

struct LeadIns;

impl Reading for LeadIns {
    type Subject<'a> = LeadIn<'a>;
    type Meaning = Stance;

    fn tokens<'a>(lead_in: &'a LeadIn<'_>) -> &'a [Token<'a>] {
        lead_in.tokens
    }
}

type LeadInRow = Row<LeadIns>;

static LEAD_INS: Table<LeadIns> = Table::new(
    CLASSES,
    &[
        LeadInRow::pattern("columns-about-agents", Stance::OfOthers)
            .shape("agent|agents|subagent|subagents|role|roles|model|tier|hook|hooks|event|matcher")
            .when(|it, _| it.kind == BlockKind::Row)
            .examples(&["| Agent | Tools |"]),
        LeadInRow::pattern("column-of-what-to-use", Stance::Offers)
            .shape("use|tool [this|tool] $")
            .when(|it, _| it.kind == BlockKind::Row && !it.clause.negated && !it.says("avoid don't not instead") && (!it.says("when") || it.says("you")))
            .examples(&["| Goal | Use |", "| Need | Tool |"]),
        LeadInRow::pattern("column-of-tools", Stance::Offers)
            .shape("BAR tool|use_this_tool|tool_to_use|use_this|도구|ツール|工具 BAR")
            .when(|it, _| it.kind == BlockKind::Row && it.says("task need goal instead not 유형 用途 场景"))
            .examples(&["| Task | Use this tool | Not this command |"]),
        LeadInRow::veto("other-columns").when(|it, _| it.kind == BlockKind::Row).examples(&["| Avoid | Instead |"]),
        LeadInRow::pattern("forbidding-title", Stance::Forbids)
            .shape("^ ..8!(|if|when RULED|never|not|don't|avoid|cannot|✗")
            .when(|it, _| it.is_title() && !it.says("do's dos and & vs /"))
            .examples(&["## Forbidden"]),
        LeadInRow::pattern("prohibition", Stance::Forbids)
            .when(|it, _| !it.is_title() && it.forbids())
            .examples(&["Never:", "Blocked tools:", "Instead of:"]),
        LeadInRow::pattern("off-limits", Stance::Forbids).shape("^ off_limits|out_of_bounds $").examples(&["Off limits:"]),
        LeadInRow::pattern("faults", Stance::Describes)
            .shape("^ [_] red_flags|warning_signs|known_issue|known_issues|current_issue|regression|changelog")
            .examples(&["**Red flags in a definition:**", "## Known issues"]),
        LeadInRow::veto("own-voice").shape("^ i [ADVERB] VERB").examples(&["I always check:"]),
        LeadInRow::pattern("anothers-steps", Stance::OfOthers)
            .when(|it, _| {
                let is_named = matches!(it.tokens, [the, _] if the.is("the"));
let is_subject = it.clause.of_others && (is_named || it.is(Mood::Statement) || it.says("tools") && !it.is(Mood::Preamble));
                !it.is_title() && (is_subject || it.says("tell instruct give grant") && it.has(&ACTORS))
            })
            .examples(&["The reviewer will:", "Tell each agent to:"]),
        LeadInRow::pattern("what-the-reader-knows", Stance::Describes)
            .shape("^ you understand|know|are_familiar|are_an_expert")
            .examples(&["You know these tools:"]),
        LeadInRow::pattern("tools-to-be-granted", Stance::Describes)
            .shape("include|add|grant|allow|declare|list ..3 permissions|allowlist")
            .examples(&["Always include these permissions:"]),
        LeadInRow::pattern("leave-to-use", Stance::Offers)
            .shape("you are authorized|authorised|allowed|permitted to use")
            .examples(&["You are authorized to use:"]),
        LeadInRow::pattern("own-tools", Stance::Offers)
            .shape("available|your|you|allowed|permitted|use|usage|using|required|primary|key|core|preferred|recommended|essential|selection|strategy|priority|mcp|calling|disponibles|disponíveis|verfügbare|사용")
            .when(|it, _| it.has(&TOOL_NOUNS) && !it.clause.negated || it.says("you your") && it.says("access have capabilities"))
            .examples(&["## Available tools", "You have access to:"]),
        LeadInRow::pattern("tools-as-a-label", Stance::Offers)
            .shape("^ tools|toolset $")
            // In lower case it is a key of some definition.
            .when(|it, _| it.tokens[0].text != "tools" || it.is_title())
            .examples(&["**Tools**:"]),
        LeadInRow::veto("other-title").when(|it, _| it.is_title()).examples(&["## Output"]),
        LeadInRow::pattern("open-order-to-use", Stance::Offers)
            .shape("USE|using|via $")
            .when(|it, _| !it.is(Mood::Statement))
            .examples(&["For searching, use:"]),
        LeadInRow::pattern("shown-text", Stance::Shows)
            .when(|it, _| it.has(&SHOWING) && !it.is(Mood::Preamble) && !(it.tokens[0].among(&USE_VERBS) && it.says("tool")))
            .examples(&["The log shows:", "Output template:"]),
        LeadInRow::pattern("question-or-name", Stance::Describes)
            .shape("^ ..2!ask which|what|whether|name|names|prefix")
            .when(|it, _| !it.is(Mood::Preamble))
            .examples(&["Work out which tool it was:"]),
        LeadInRow::pattern("steps", Stance::Orders)
            .shape("^ _ _")
            .when(|it, _| {
                let is_study = it.tokens[0].among(&TOPIC_VERBS) && !it.tokens[0].is("find identify analyze analyse");
                it.is(Mood::Order) && !(is_study && it.tokens.len() > 4)
            })
            .examples(&["Then check the following:"]),
        LeadInRow::pattern("description", Stance::Describes)
            .shape("^ _ _ _")
            .when(|it, _| it.is(Mood::Statement) || it.is(Mood::Order))
            .examples(&["The parser knows these:", "Review the plan for these points:"]),
    ],
);

impl LeadIn<'_> {
    fn is(&self, mood: Mood) -> bool {
        self.clause.mood == mood
    }

    /// A title is no sentence, so only its nouns are trusted.
    fn is_title(&self) -> bool {
        matches!(self.kind, BlockKind::Heading { .. } | BlockKind::Tag)
    }

    fn has(&self, words: &Words) -> bool {
        self.tokens.iter().any(|token| token.among(words))
    }

    fn says(&self, words: &str) -> bool {
        self.tokens.iter().any(|token| token.is(words))
    }

    fn forbids(&self) -> bool {
        let is_label = self.is(Mood::Fragment) || self.tokens.len() <= 2;
        // "If it fails, do not retry:" is a whole prohibition, and what follows is what to do.
        let is_open = self.clause.head == 0
            || self.says("following these")
            || self
                .tokens
                .last()
                .is_some_and(|last| last.among(&NEGATORS) || last.among(&USE_VERBS) || last.is("do to for"));
        // In "Library not in the index:" only a condition is negated.
        let mut ends = self
            .tokens
            .iter()
            .take(if self.is(Mood::Fragment) { 1 } else { 4 })
            .chain(self.tokens.iter().rev().take(2));
        let is_negated = self.clause.negated && is_open && ends.any(|it| it.among(&NEGATORS) && !it.is("without"));
        !self.is(Mood::Preamble) && (is_negated || self.has(&RULED_OUT) && (is_label || self.has(&TOOL_NOUNS)))
            || self.says("✗")
            || matches!(self.tokens, [instead, _] if instead.is("instead"))
    }
}

impl Stance {
    /// Of the words that lead up to a colon, a bracket or a list.
    pub(super) fn of(tokens: &[Token]) -> Self {
        decide(tokens, BlockKind::Paragraph).and_then(|decision| decision.meaning).unwrap_or_default()
    }
}

fn decide(tokens: &[Token], kind: BlockKind) -> Option<prose::Decision<Stance>> {
    let tokens = &tokens[..=tokens.iter().rposition(|token| !token.is(": . — ("))?];
    let clause = clauses(tokens).pop()?;
    let is_prose = matches!(kind, BlockKind::Item | BlockKind::Paragraph);
    let tokens = tokens.get(if is_prose { clause.head } else { 0 }..).filter(|own| !own.is_empty())?;
    LEAD_INS.decide(&LeadIn { tokens, clause, kind })
}

/// "If it is available", "when you have it", "(optional)".
pub(super) fn is_hedged(tokens: &[Token]) -> bool {
    let allows_absence = |index: usize| {
        let condition = || tokens[index + 1..].iter().take(10).take_while(|token| !token.is(", : ; )"));
        let says = |words: &str| condition().any(|token| token.is(words));
        !condition().any(|token| token.among(&NEGATORS))
            && (says("available unavailable enabled installed configured connected present possible")
                || says("you") && says("have") && says("access it them tool tools mcp"))
    };
    tokens
        .iter()
        .enumerate()
        .any(|(index, token)| token.is("if when where whenever provided assuming") && allows_absence(index))
}

pub(super) struct Setting<'a> {
    pub block: &'a Block<'a>,
    /// Of the lead-in, or failing that of the section.
    pub stance: Stance,
    /// A line that it stands under allows for a tool's absence.
    pub is_hedged: bool,
    /// The line opens with a "do not" of its own, so a heading such as "Forbidden" does not negate the rest.
    pub forbids_by_itself: bool,
    index: usize,
    blocks: &'a [Block<'a>],
    lexicon: &'a Lexicon<'a>,
    among_tools: OnceCell<bool>,
}

/// Each heading and lead-in is read once, however many lines stand under it.
pub(super) struct Stances<'a> {
    blocks: &'a [Block<'a>],
    /// The stance of each block, and whether it is hedged.
    known: Vec<Option<(Stance, bool)>>,
}

impl<'a> Stances<'a> {
    pub(super) fn new(blocks: &'a [Block<'a>]) -> Self {
        Self { blocks, known: vec![None; blocks.len()] }
    }

    fn at(&mut self, index: usize) -> (Stance, bool) {
        let block = &self.blocks[index];
        *self.known[index].get_or_insert_with(|| {
            let words = block.words();
            let tokens = prose::tokens(&words);
            let last = prose::sentences(&tokens).pop().filter(|_| block.is_prose()).unwrap_or(0..tokens.len());
            let stance = match decide(&tokens[last], block.kind).and_then(|it| it.meaning).unwrap_or_default() {
                Stance::Forbids | Stance::Shows | Stance::Describes
                    if block.is_prose() && (!block.introduces() || tokens.last().is_some_and(|it| it.is("."))) =>
                {
                    Stance::Neutral
                }
                stance => stance,
            };
            let is_optional = tokens.len() <= 8 && tokens.iter().any(|token| token.is("optional"));
            // "Avoid | Use instead" holds only for an agent that could do what is to be avoided.
            let is_substitute = block.is_header && tokens.iter().any(|token| token.is("instead"));
            (stance, is_optional || is_substitute || is_hedged(&tokens))
        })
    }
}

impl<'a> Setting<'a> {
    pub(super) fn of(index: usize, stances: &mut Stances<'a>, lexicon: &'a Lexicon<'a>) -> Self {
        let (blocks, block) = (stances.blocks, &stances.blocks[index]);
        let lead_ins = std::iter::successors(block.lead_in, |&lead_in| blocks[lead_in].lead_in).take(3);
        let above = lead_ins.chain(block.section.filter(|_| !matches!(block.kind, BlockKind::Heading { .. })));
        let mut stance = above.clone().map(|it| stances.at(it).0).find(|&it| it != Stance::Neutral).unwrap_or_default();
        let in_fence =
            (0..index).rev().take(FARTHEST_LEAD_IN).take_while(|&it| block.is_code() && blocks[it].kind == block.kind);
        let step = in_fence.into_iter().find(|&it| blocks[it].text.ends_with(':'));
        let is_hedged = above.chain(step).any(|it| stances.at(it).1);
        // A card or row that names a model, or says when to use it, describes some agent.
        let names_model = || prose::tokens(block.text).iter().any(|token| token.is("haiku sonnet opus"));
        let is_of_a_card = |other: &Block| {
            let label = other.text.split(|it: char| !it.is_alphabetic()).find(|it| !it.is_empty());
            let is_titled_by_name = || other.section.is_some_and(|title| is_an_agents_name(blocks[title].text));
            label == Some("Model") || matches!(label, Some("Purpose" | "Description" | "Role")) && is_titled_by_name()
        };
        let is_on_a_card =
            || beside(blocks, index).any(is_of_a_card) || block.text.contains('\n') && is_of_a_card(block);
        if block.kind == BlockKind::Row && names_model() || block.is_prose() && is_on_a_card() {
            stance = Stance::OfOthers;
        }
        let forbids_by_itself = stance == Stance::Forbids
            && prose::tokens(crate::text::start_of(block.text, 20)).iter().take(2).any(|it| it.is("never not don't"));
        Self { block, stance, is_hedged, forbids_by_itself, index, blocks, lexicon, among_tools: OnceCell::new() }
    }

    /// This line and the next few, onto which a call's arguments may run.
    pub(super) fn lines_ahead(&self) -> impl Iterator<Item = &str> {
        self.blocks[self.index..].iter().take(6).map(|block| block.text)
    }

    /// Whether it is in a list whose entries start with names, of which one can only be a tool's.
    pub(super) fn is_among_tools(&self) -> bool {
        let entry = |block: &Block<'a>| {
            let tokens = prose::tokens(crate::text::start_of(block.text, 80));
            let first = self.lexicon.groups(&tokens, || false).into_iter().next()?;
            let is_bare = tokens.get(first.after).is_none_or(|next| next.is_mark() || next.is("for to"));
            let opens = tokens[..first.tokens.start].iter().all(Token::is_mark);
            let shape = first.shape();
            (opens && (shape >= Shape::Jargon || shape == Shape::Verb && is_bare))
                .then(|| (shape, tokens[first.tokens.start].text))
        };
        *self.among_tools.get_or_init(|| {
            let own = entry(self.block);
            let others = beside(self.blocks, self.index).filter_map(entry).filter(|&other| Some(other) != own).max();
            self.block.kind != BlockKind::Paragraph
                && others.is_some()
                && others.max(own).is_some_and(|(shape, _)| shape >= Shape::Jargon)
        })
    }
}

/// `test-runner`, "2. test-runner (new)".
fn is_an_agents_name(title: &str) -> bool {
    let name = prose::marked(title).1.split(" (").next().unwrap_or(title).trim_matches(['`', '*']);
    name.contains('-') && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
}

/// The nearest blocks of the same kind and section.
fn beside<'a>(blocks: &'a [Block<'a>], index: usize) -> impl Iterator<Item = &'a Block<'a>> {
    let block = &blocks[index];
    let nearby = blocks[index.saturating_sub(3)..].iter().take(7);
    nearby.filter(|other| other.span != block.span && other.kind == block.kind && other.section == block.section)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_decides_its_examples() {
        LEAD_INS.assert_examples(|text| {
            let block = prose::blocks(text)[0];
            decide(&prose::tokens(block.text), block.kind).map(|decision| decision.row).into_iter().collect()
        });
    }
}
