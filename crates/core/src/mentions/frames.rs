//! The ways in which a sentence gives a name as the thing to call.

use super::clauses::{Clause, Mood, clauses, is_adverb, is_reader};
use super::names::{Group, Lexicon, Shape};
use super::setting::{Setting, Stance};
use super::{Force, Mention, unspaced};
use crate::Span;
use crate::prose::words::*;
use crate::prose::{self, BlockKind, Token};

/// Words around a name that are looked at. It keeps the cost linear in a sentence that never ends.
pub(super) const REACH: usize = 60;

/// "Research it (WebSearch)" names a means; further on, a name is part of the subject.
const ESSAY_SUBJECT_WORDS: usize = 6;

/// Nouns for how a tool is granted or written down.
static DECLARATIONS: Words = Words::new(
    "permission permissions allowlist frontmatter matcher matchers field name names capitalization capitalisation \
     casing spelling syntax",
);

/// One group of names in its sentence.
pub(super) struct Frame<'a> {
    pub tokens: &'a [Token<'a>],
    pub clauses: &'a [Clause],
    pub clause: Clause,
    pub group: &'a Group,
    pub setting: &'a Setting<'a>,
    /// The block speaks to its reader somewhere.
    pub addressed: bool,
    /// An earlier name in the sentence was a direction.
    pub follows_one: bool,
    /// The word after the sentence, which in a table opens the next cell.
    pub next_cell: Option<&'a Token<'a>>,
}

pub(super) fn read(text: &str, setting: &Setting, lexicon: &Lexicon) -> Vec<Mention> {
    let all = prose::tokens(text);
    let addressed = all.iter().any(|token| is_reader(token) || token.is("must always"));
    let mut mentions = Vec::new();
    for sentence in prose::sentences(&all) {
        let (next_cell, tokens) = (all.get(sentence.end), &all[sentence]);
        let groups = lexicon.groups(tokens);
        if groups.is_empty() {
            continue;
        }
        let (clauses, is_unspaced, is_hedged) = (clauses(tokens), unspaced::applies(tokens), is_hedged(tokens));
        let sentence = sentence_span(text, tokens);
        for group in &groups {
            let (clause, follows_one) =
                (clauses[group.tokens.start], mentions.last().is_some_and(|it: &Mention| it.sentence == sentence));
            let frame = Frame { tokens, clauses: &clauses, clause, group, setting, addressed, follows_one, next_cell };
            let force = if is_unspaced {
                unspaced::force(tokens, group).filter(|_| !frame.is_excluded())
            } else {
                frame.force()
            };
            let Some(force) = force.map(|force| if is_hedged { Force::Optional } else { force }) else { continue };
            let names = group.names.iter().map(|(index, _)| Span::within(text, tokens[*index].text));
            mentions.extend(names.map(|name| Mention { name, sentence, force }));
        }
    }
    mentions
}

/// With the emphasis marks at its ends, which are not tokens.
fn sentence_span(text: &str, tokens: &[Token]) -> Span {
    let (start, end) = (tokens[0].span.start, tokens[tokens.len() - 1].span.end);
    let span =
        Span::new(text[..start].trim_end_matches('*').len(), text.len() - text[end..].trim_start_matches('*').len());
    Span::within(text, span.of(text).trim_end_matches(['|', ' ']))
}

/// Whether these are a constructor's arguments, as in `Agent(model, tools=…)`, and not a spawn's.
pub(super) fn builds_an_object(arguments: &str) -> bool {
    !arguments.contains("subagent") && ["model", "=>", "agent=", "role="].iter().any(|word| arguments.contains(word))
}

/// "If it is available", "if you have it".
fn is_hedged(tokens: &[Token]) -> bool {
    tokens.iter().enumerate().filter(|(_, token)| token.is("if when where whenever")).any(|(index, _)| {
        let condition = || tokens[index + 1..].iter().take(8).take_while(|token| !token.is(", : ; )"));
        let has_it = condition().any(is_reader) && condition().any(|token| token.is("access it them tool"));
        !condition().any(|token| token.among(&NEGATORS))
            && (condition().any(|token| token.is("available enabled installed configured connected"))
                || has_it && condition().any(|it| it.is("have")))
    })
}

impl Frame<'_> {
    fn force(&self) -> Option<Force> {
        if self.is_excluded() || self.is_ruled_out_afterwards() || self.is_topic() || self.illustrates_a_topic() {
            return None;
        }
        let is_heading = matches!(self.setting.kind, BlockKind::Heading { .. });
        match self.governor().map(|index| (index, &self.tokens[index])) {
            // Titles capitalise ordinary words.
            _ if is_heading && !self.group.called_tool && self.group.shape() < Shape::Jargon => None,
            Some((index, token)) if token.among(&USE_VERBS) || token.is("uses") => self.as_object(index),
            Some((index, _)) if self.is_means(index) => self.as_means(index),
            _ if is_heading || self.is_essay() => None,
            _ if self.is_permission() && ![self.setting.stance, self.intro()].contains(&Stance::Offers) => None,
            Some((index, token)) if index >= self.clause.head => self.in_passing(token),
            _ => self.at_head(),
        }
    }

    fn is_excluded(&self) -> bool {
        // "Do not guess — use Read" corrects what it forbids.
        let corrects =
            self.clause.mood == Mood::Order && self.tokens[self.clause.head].among(&USE_VERBS) && self.clause.head > 2;
        let says_instead = self.tokens[self.group.after..].iter().take(REACH).any(|token| token.is("instead"));
        let is_label = self.clause.intro.is_some_and(|last| last < 3 && self.tokens[last + 1].is(":"));
        let is_item = matches!(self.setting.kind, BlockKind::Item | BlockKind::Row);
        let lead_up = &self.tokens[self.clause.head..self.group.tokens.start.max(self.clause.head)];
        let is_duty = lead_up.iter().take(6).any(|it| it.is("must always"));
        let addresses = self.tokens.get(self.clause.head).is_some_and(is_reader);
        self.clause.negated
            || self.clause.of_others && self.clause.mood != Mood::Fragment
            || is_label && self.intro() == Stance::Forbids && !says_instead && !corrects
            || self.intro() == Stance::OfOthers && self.clause.mood != Mood::Order
            || match self.setting.stance {
                Stance::Forbids if is_duty => false,
                Stance::Forbids => is_item && !corrects && !says_instead || self.clause.mood != Mood::Order,
                Stance::OfOthers => !addresses,
                Stance::Shows => self.setting.kind == BlockKind::Paragraph,
                _ => false,
            }
    }

    /// "Write and Edit are blocked".
    fn is_ruled_out_afterwards(&self) -> bool {
        let rest =
            self.tokens[self.group.after..].iter().skip_while(|token| token.among(&CALL_NOUNS) || token.is("access"));
        let mut predicate = rest.take(4).take_while(|token| !token.is_mark()).peekable();
        predicate.peek().is_some_and(|verb| verb.among(&AUXILIARIES) || verb.is("must should"))
            && predicate.any(|token| token.among(&RULED_OUT) || token.among(&NEGATORS))
    }

    /// "Task tool outputs", "the TaskList component", or a type in a program.
    fn is_topic(&self) -> bool {
        let is_program = || {
            let mut nearby = self.tokens[self.group.after.saturating_sub(REACH)..].iter().take(2 * REACH);
            nearby
                .any(|token| token.text.split(' ').any(|word| matches!(word, "async" | "await" | "void" | "ValueTask")))
                || self.names().any(|name| name.arguments.is_some_and(builds_an_object))
        };
        let is_tag = self.group.tokens.start > 0 && self.tokens[self.group.tokens.start - 1].is("<");
        self.next().is_some_and(|token| token.among(&TOPIC_NOUNS) || token.is("= < {"))
            || is_tag
            || self.group.shape() == Shape::Noun && !self.group.called_tool && is_program()
    }

    /// "Narrow its permissions (e.g. Read)": an example of how tools are granted or spelt, not of one to use.
    fn illustrates_a_topic(&self) -> bool {
        let Some(last) = self.clause.intro else { return false };
        let is_example = match &self.tokens[last + 2..] {
            [first, ..] if first.is("e.g i.e like") => true,
            [first, second, ..] => first.is("for such") && second.is("example instance as"),
            _ => false,
        };
        let subject = &self.tokens[self.clauses[last].head.min(last).max(last.saturating_sub(REACH))..=last];
        is_example
            && (self.clause.mood != Mood::Order || self.clause.head == self.group.tokens.start)
            && (subject[0].is("specify declare grant allow restrict omit")
                || subject.iter().any(|token| token.among(&DECLARATIONS)))
    }

    /// The word that the names depend on, past determiners and modifiers.
    fn governor(&self) -> Option<usize> {
        let mut index = self.group.tokens.start;
        for _ in 0..8 {
            index = index.checked_sub(1)?;
            let (token, previous) = (&self.tokens[index], index.checked_sub(1).map(|previous| &self.tokens[previous]));
            // "Use Search/Grep": the list began with a name that is not known.
            if token.is("/") && index > self.clause.head + 1 && self.is_unmistakable() {
                index -= 1;
                continue;
            }
            let is_described =
                self.is_counted() || self.group.called_tool || self.is_literal() || self.is_unmistakable();
            let is_adjective = is_described
                && !(token.is_mark() || token.literal || token.among(&FUNCTION_WORDS) || token.among(&MEANS))
                && previous.is_some_and(|it| it.is("the a an your one") || it.among(&USE_VERBS));
            let is_quantity = token.word.starts_with(|first: char| first.is_ascii_digit())
                || token.is("to") && previous.is_some_and(|it| it.is("up"));
            if !(token.among(&DETERMINERS) || token.among(&MODIFIERS) || is_adjective || is_quantity) {
                return Some(index);
            }
        }
        None
    }

    /// Whether the word means the tool here, given that something is used.
    pub(super) fn is_the_tool(&self) -> bool {
        let ends_phrase = self.next().is_none_or(|next| {
            let is_path = next.is("/") && self.group.shape() < Shape::Jargon;
            next.is_mark() && !is_path || next.literal || next.among(&FUNCTION_WORDS) || is_adverb(next)
        });
        // "The Workflow" is a workflow.
        let has_article =
            self.group.tokens.start > 0 && self.tokens[self.group.tokens.start - 1].is("the this that your");
        let ends_phrase = ends_phrase && !(has_article && self.group.shape() == Shape::Noun);
        self.group.called_tool
            || self.is_counted()
            || self.is_literal()
            || self.is_called()
            || self.group.shape() >= Shape::Coined
            || ends_phrase
            || self.group.names.len() > 1 && self.group.shape() >= Shape::Jargon
    }

    /// Whether the order is to study or change something, so that a tool in it is its subject matter.
    pub(super) fn is_about(&self) -> bool {
        self.tokens[self.clause.head].among(&TOPIC_VERBS)
    }

    /// Whether the sentence asks for writing on a subject, which whatever follows only spells out.
    fn is_essay(&self) -> bool {
        let first = self.tokens.iter().find(|token| !is_adverb(token));
        first
            .is_some_and(|verb| verb.is("research explain describe document discuss compare summarise summarize study"))
            && self.clauses[0].mood != Mood::Statement
            && self.clause.mood != Mood::Order
            && self.tokens.get(1).is_some_and(|next| !next.is_mark())
            && self.group.tokens.start > ESSAY_SUBJECT_WORDS
    }

    /// What the words before the colon, dash or bracket say.
    pub(super) fn intro(&self) -> Stance {
        let Some(last) = self.clause.intro else { return Stance::Neutral };
        let start = self.clauses[last].head.min(last).max(last.saturating_sub(REACH));
        Stance::of(&self.tokens[start..=last])
    }

    pub(super) fn next(&self) -> Option<&Token<'_>> {
        self.tokens.get(self.group.after)
    }

    pub(super) fn next_is(&self, words: &str) -> bool {
        self.next().is_some_and(|token| token.is(words))
    }

    pub(super) fn is_counted(&self) -> bool {
        self.next().is_some_and(|token| token.among(&CALL_NOUNS))
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Token<'_>> {
        self.group.names.iter().map(|(index, _)| &self.tokens[*index])
    }

    pub(super) fn is_literal(&self) -> bool {
        self.names().any(|token| token.code)
    }

    pub(super) fn is_called(&self) -> bool {
        self.names().any(|token| token.arguments.is_some())
    }

    /// `Bash(git:*)`.
    fn is_permission(&self) -> bool {
        self.names()
            .any(|token| token.arguments.is_some_and(|arguments| arguments.ends_with('*') && !arguments.contains('/')))
    }
}
