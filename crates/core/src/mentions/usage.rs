//! One group of names in its clause: the subject that the tables decide about, and the words that their rows use.

use super::Force;
use super::names::{Group, Shape};
use super::setting::{Setting, Stance};
use crate::prose::clauses::{Clause, Mood, is_adverb, is_finite, is_participle};
use crate::prose::words::*;
use crate::prose::{BlockKind, Class, Reading, Token};
use std::marker::PhantomData;
use std::ops::Range;

/// Words before a name that are looked at. It keeps the cost linear in a sentence that never ends.
pub(super) const REACH: usize = 60;

pub(super) const CLASSES: &[(&str, Class)] = &[
    ("USE", Class::Words(&USE_VERBS)),
    ("VERB", Class::Words(&VERBS)),
    ("STUDY", Class::Words(&TOPIC_VERBS)),
    ("THROUGH", Class::Words(&MEANS)),
    (
        "MEANS",
        Class::OneOf("THROUGH|FALL_to|rely_on|relying_on|lean_on|back_on|reach_for|make_use_of|by_way_of|by_means_of"),
    ),
    ("FALL", Class::OneOf("back|fallback|switch|default|resort|stick|limited|restricted|turn|go|skip|yourself")),
    ("NEGATOR", Class::Words(&NEGATORS)),
    ("RULED", Class::Words(&RULED_OUT)),
    ("BARRED", Class::OneOf("RULED|NEGATOR|out_of|off_the|off_limits|a_mistake|a_waste|too")),
    ("APPROVAL", Class::Words(&APPROVAL)),
    ("AUXILIARY", Class::Words(&AUXILIARIES)),
    ("DETERMINER", Class::Words(&DETERMINERS)),
    ("ACTOR", Class::Words(&ACTORS)),
    ("CALL", Class::Words(&CALL_NOUNS)),
    ("TOPIC", Class::Words(&TOPIC_NOUNS)),
    ("ADVERB", Class::Test(is_adverb)),
    ("FINITE", Class::Test(is_finite)),
    ("PARTICIPLE", Class::Test(is_participle)),
    ("WORD", Class::Test(|token| !token.is_mark())),
    ("LITERAL", Class::Test(|token| token.literal)),
    ("BAR", Class::Test(|token| token.is("|"))),
    ("GLOSS", Class::Test(|token| token.is(": — ( | →"))),
];

pub(super) struct Usage<'a> {
    /// From the head of the clause to the end of the sentence, so that `^` in a shape is that head.
    pub tokens: &'a [Token<'a>],
    /// In `tokens`: the names, with the determiners before them and any "tool" after them.
    phrase: Range<usize>,
    /// The tokens of the sentence before the clause.
    pub earlier: &'a [Token<'a>],
    pub sentence: &'a [Token<'a>],
    pub clauses: &'a [Clause],
    pub clause: Clause,
    pub group: &'a Group,
    pub setting: &'a Setting<'a>,
    /// What the words before the colon, dash or bracket that opens the clause say.
    pub intro: Stance,
    pub around: Around<'a>,
}

/// What holds of the whole sentence or block.
#[derive(Clone, Copy)]
pub(super) struct Around<'a> {
    /// The block speaks to its reader somewhere.
    pub is_addressed: bool,
    /// The sentence, or a line that it stands under, allows for a tool's absence.
    pub is_hedged: bool,
    pub is_unspaced: bool,
    /// An earlier name in the sentence was a direction.
    pub follows_one: bool,
    /// The word after the sentence, which in a table opens the next cell.
    pub next_cell: Option<&'a Token<'a>>,
}

pub(super) struct Uses<Meaning = Force>(PhantomData<Meaning>);

impl<Meaning: Copy + 'static> Reading for Uses<Meaning> {
    type Subject<'a> = Usage<'a>;
    type Meaning = Meaning;

    fn tokens<'a>(usage: &'a Usage<'_>) -> &'a [Token<'a>] {
        usage.tokens
    }

    fn focus(usage: &Usage) -> Range<usize> {
        usage.phrase.clone()
    }
}

impl<'a> Usage<'a> {
    pub(super) fn new(
        sentence: &'a [Token<'a>],
        clauses: &'a [Clause],
        group: &'a Group,
        setting: &'a Setting<'a>,
        around: Around<'a>,
    ) -> Self {
        let (clause, start) = (clauses[group.tokens.start], group.tokens.start);
        let head = clause.head.clamp(start.saturating_sub(REACH), start);
        let (earlier, tokens) = sentence.split_at(head);
        let lead_up = |last: usize| &sentence[clauses[last].head.clamp(last.saturating_sub(REACH), last)..=last];
        let intro = clause.intro.map_or(Stance::Neutral, |last| Stance::of(lead_up(last)));
        let phrase = start - head..group.after - head;
        let mut usage = Self { tokens, phrase, earlier, sentence, clauses, clause, group, setting, intro, around };
        usage.phrase.start -= usage.modifiers_before();
        usage
    }

    fn modifiers_before(&self) -> usize {
        let before = &self.tokens[..self.phrase.start];
        let is_described = self.is_counted() || self.is_literal() || self.is_unmistakable();
        let is_modifier = |&at: &usize| {
            let (token, previous) = (&before[at], at.checked_sub(1).map(|at| &before[at]));
            let is_content = !(token.is_mark() || token.literal || token.among(&FUNCTION_WORDS) || token.among(&MEANS));
            let is_adjective = is_described
                && is_content
                && previous.is_some_and(|it| it.is("the a an your one") || it.among(&USE_VERBS));
            // "Use Search/Grep": the list began with a name that is not known.
            let is_unknown_name = is_described && at > 0 && before[at..].iter().take(2).any(|it| it.is("/"));
            token.among(&DETERMINERS)
                || token.among(&MODIFIERS)
                || token.is_numeral()
                || token.is("to") && previous.is_some_and(|it| it.is("up"))
                || is_adjective
                || is_unknown_name
        };
        (0..before.len()).rev().take(8).take_while(is_modifier).count()
    }

    /// That of the words which open the clause, or failing that of what the line stands under.
    pub(super) fn stance(&self) -> Stance {
        match (self.intro, self.setting.stance) {
            // A dash after a prohibition opens what holds instead.
            (Stance::Forbids, above) if self.opens_after("—") => above,
            (Stance::Neutral, above) | (Stance::Offers, above @ Stance::Describes) => above,
            (intro, _) => intro,
        }
    }

    pub(super) fn is(&self, mood: Mood) -> bool {
        self.clause.mood == mood
    }

    /// Whether the clause itself, and not one within it, is an order to the reader.
    pub(super) fn is_order(&self) -> bool {
        self.is(Mood::Order) && !self.clause.embedded
    }

    pub(super) fn is_heading(&self) -> bool {
        matches!(self.setting.block.kind, BlockKind::Heading { .. })
    }

    /// Whether the clause opens after one of these marks.
    pub(super) fn opens_after(&self, marks: &str) -> bool {
        self.clause.intro.is_some_and(|last| self.sentence[last + 1].is(marks))
    }

    /// Whether one of these words is among the determiners and modifiers before the names.
    pub(super) fn is_modified_by(&self, words: &str) -> bool {
        self.modifiers().iter().any(|token| token.is(words))
    }

    pub(super) fn modifiers(&self) -> &[Token<'_>] {
        &self.sentence[self.earlier.len() + self.phrase.start..self.group.tokens.start]
    }

    pub(super) fn after(&self) -> &[Token<'_>] {
        &self.tokens[self.phrase.end..self.tokens.len().min(self.phrase.end + REACH)]
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'a Token<'a>> {
        self.group.names.iter().map(|(index, _)| &self.sentence[*index])
    }

    pub(super) fn arguments(&self) -> Option<&str> {
        self.names().find_map(|name| name.arguments)
    }

    pub(super) fn shape(&self) -> Shape {
        self.group.shape()
    }

    pub(super) fn is_counted(&self) -> bool {
        self.after().first().is_some_and(|token| token.among(&CALL_NOUNS))
    }

    pub(super) fn is_literal(&self) -> bool {
        self.names().any(|token| token.code)
    }

    pub(super) fn is_several(&self) -> bool {
        self.group.names.len() > 1
    }

    /// Whether the name is not a plain English word, or the text shows that it is meant as a tool's.
    pub(super) fn is_distinct(&self) -> bool {
        self.shape() >= Shape::Jargon || self.group.called_tool || self.arguments().is_some()
    }

    /// Whether the word means the tool, given that something is used here. "Use Bash arrays" does not.
    pub(super) fn is_the_tool(&self) -> bool {
        let ends_phrase = self.after().first().is_none_or(|next| {
            let is_path = next.is("/") && self.shape() < Shape::Jargon;
            let joins = next.among(&FUNCTION_WORDS) || next.among(&PREPOSITIONS);
            // "Use Bash curl" says what to run with it.
            next.is_mark() && !is_path || next.literal || joins || is_adverb(next) || next.is("curl git gh jq")
        });
        // "The `Workflow`" is a workflow, or a section of that name.
        let is_common_noun =
            self.shape() == Shape::Noun && self.is_modified_by("the this that your") && !self.is_distinct();
        let names_tools = self.shape() >= Shape::Jargon && self.after().get(1).is_some_and(|it| it.is("tools"));
        names_tools
            || self.is_counted()
            || !is_common_noun && (self.is_marked() || ends_phrase)
            || self.is_several() && self.is_distinct()
    }

    /// Whether the spelling or the word "tool" marks it as a name.
    pub(super) fn is_marked(&self) -> bool {
        self.shape() >= Shape::Coined || self.group.called_tool || self.arguments().is_some() || self.is_literal()
    }

    /// Whether it can mean nothing but the tool. "Bash" alone may be the language, and "Glob patterns" are patterns.
    pub(super) fn is_unmistakable(&self) -> bool {
        let is_jargon = self.is_counted() || self.names().any(|name| !name.is("bash")) && self.is_the_tool();
        self.is_distinct() && self.is_marked() || self.shape() == Shape::Jargon && is_jargon
    }
}
