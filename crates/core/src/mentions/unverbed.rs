//! Frames with no verb of use: a name that opens its clause, or one that an order takes for granted.

use super::Force;
use super::clauses::{Mood, is_finite, is_reader};
use super::frames::{Frame, REACH};
use super::names::Shape;
use super::setting::Stance;
use crate::prose::Token;
use crate::prose::words::*;

impl Frame<'_> {
    /// The names open their clause: as a subject, a label, a list or a verb.
    pub(super) fn at_head(&self) -> Option<Force> {
        let intro = self.intro();
        let stance = if intro == Stance::Neutral { self.setting.stance } else { intro };
        let is_elsewhere = matches!(stance, Stance::Forbids | Stance::OfOthers | Stance::Describes | Stance::Shows);
        if is_elsewhere || self.is_permission() && stance != Stance::Offers || self.is_denied_by_gloss() {
            return None;
        }
        if self.is_prescribed() {
            return Some(Force::Ordered);
        }
        let implied = if stance == Stance::Offers {
            self.is_offered()
        } else if self.is_counted() {
            self.is_quantified()
        } else if self.next().is_some_and(is_finite) {
            false
        } else if self.group.shape() == Shape::Qualified || self.is_called() {
            true
        } else if self.next_is("to for with when if first") {
            self.has_purpose()
        } else if !self.stands_alone() {
            self.has_object()
        } else {
            self.is_label(intro)
        };
        implied.then_some(Force::Implied)
    }

    /// The names are further into a clause, and nothing before them says that they are used.
    pub(super) fn in_passing(&self, governor: &Token) -> Option<Force> {
        let (head, start) = (&self.tokens[self.clause.head], self.group.tokens.start);
        let lead_up = &self.tokens[self.clause.head.max(start.saturating_sub(REACH))..start];
        if self.is_prescribed() && !self.clause.embedded {
            return Some(Force::Ordered);
        }
        // "If WebSearch finds nothing…" expects that it was tried.
        if self.clause.mood == Mood::Preamble
            && start == self.clause.head + 1
            && self.is_toolish()
            && self.next_is("fails returns finds gives yields")
        {
            return Some(Force::Optional);
        }
        let is_next_step =
            governor.is(", and then or") && (self.has_purpose() || self.follows_one && self.next_is("to for"));
        let implied = match self.clause.mood {
            Mood::Order if self.clause.embedded || self.next().is_some_and(|it| it.among(&AUXILIARIES)) => false,
            Mood::Order if is_next_step || governor.is("than except but") => self.is_the_tool(),
            Mood::Order if self.is_about() || is_subject_matter(lead_up) => false,
            Mood::Order if governor.is("of about for between from") => {
                self.group.shape() == Shape::Qualified && governor.is("from")
                    || head.among(&USE_VERBS) && self.group.called_tool && governor.is("of")
            }
            Mood::Order if is_reader(head) && Stance::of(lead_up) == Stance::Offers => {
                self.is_the_tool() && (self.is_toolish() || self.is_several())
            }
            Mood::Order if is_reader(head) && lead_up.iter().any(|it| it.is("are is")) && !self.group.called_tool => {
                false
            }
            Mood::Order if self.next_is("agent agents subagent subagents") => head.is("spawn launch dispatch start"),
            Mood::Order if self.is_counted() => {
                self.group.shape() >= Shape::Verb || self.is_quantified() || head.is("batch make send")
            }
            // A list of plain names that nothing uses is being granted or named.
            Mood::Order if self.is_several() && self.group.shape() < Shape::Coined && !self.group.called_tool => false,
            Mood::Order => self.is_unmistakable() || self.is_quantified() && self.next_is("per of on"),
            Mood::Fragment if self.clause.of_others || matches!(self.intro(), Stance::Describes | Stance::Forbids) => {
                false
            }
            Mood::Fragment if matches!(self.setting.stance, Stance::Describes | Stance::Shows) => false,
            Mood::Fragment => {
                let runs_it = self.group.shape() == Shape::Jargon && self.next().is_some_and(|next| next.literal);
                let is_listed = governor.is(",")
                    && self.is_unmistakable()
                    && self.stands_alone()
                    && matches!(self.intro(), Stance::Orders | Stance::Offers);
                self.group.shape() == Shape::Qualified
                    || is_next_step
                    || is_listed
                    || runs_it
                    || (self.is_counted() || self.next_is("per")) && self.is_quantified()
            }
            Mood::Preamble | Mood::Statement => false,
        };
        implied.then_some(Force::Implied)
    }

    /// Under "Your tools" or after "Use:".
    fn is_offered(&self) -> bool {
        let is_name = self.is_toolish() || self.is_several() || self.is_literal();
        let is_entry = self.stands_alone()
            && (self.setting.among_tools || self.group.shape() == Shape::Verb || !self.next_is(":"));
        is_entry || is_name && (self.is_the_tool() || self.has_object()) || self.has_purpose()
    }

    /// "Glob to list the pages", "Read for examining code". "Grep for callers" may be plain English.
    fn has_purpose(&self) -> bool {
        let following = self.tokens.get(self.group.after + 1);
        let is_infinitive = self.next_is("to") && following.is_some_and(|it| it.among(&VERBS));
        let is_gerund = self.next_is("for") && following.is_some_and(|it| it.word.ends_with("ing"));
        let follows_tools = self
            .clause
            .intro
            .is_some_and(|last| self.tokens[..=last].iter().rev().take(12).any(|it| it.among(&TOOL_NOUNS)));
        let is_verb = self.next_is("for")
            && !is_gerund
            && !self.is_several()
            && !self.is_literal()
            && self.names().all(|it| it.among(&VERBS));
        match self.group.shape() {
            _ if !self.next_is("to for with when if first") => false,
            _ if self.is_toolish() => !is_verb || self.group.called_tool,
            Shape::Verb => {
                self.is_literal() || (is_infinitive || is_gerund) && (follows_tools || self.setting.among_tools)
            }
            _ => false,
        }
    }

    /// "SendMessage the lead", "Glob `*.rs`".
    fn has_object(&self) -> bool {
        let is_argument = self.next().is_some_and(|next| next.literal)
            || self
                .tokens
                .get(self.group.after + 1)
                .is_some_and(|it| it.is("=") || it.literal && self.next_is("pattern"));
        let is_noun_phrase = self.next().is_some_and(|next| next.among(&DETERMINERS) || next.is("it them"));
        let is_distinct = self.group.shape() >= Shape::Coined || self.is_several() || self.is_literal();
        let follows_preamble = self.clause.head > 0
            && self.tokens[self.clause.head - 1].is(", then")
            && self.group.shape() == Shape::Coined;
        self.is_toolish()
            && (is_argument || follows_preamble && self.clause.intro.is_none() || is_noun_phrase && is_distinct)
    }

    /// "Search the repo (Grep)", "Need docs → WebFetch", "**Glob**: find files".
    fn is_label(&self, intro: Stance) -> bool {
        if let Some(opener) = self.clause.intro.map(|last| &self.tokens[last + 1]) {
            let is_aside = opener.is("(") && self.next_is(")") && self.group.shape() == Shape::Verb;
            return intro == Stance::Orders && (self.is_toolish() || is_aside)
                || opener.is("→") && self.is_toolish()
                || self.group.called_tool;
        }
        let Some(gloss) = self.tokens.get(self.group.after + 1).filter(|_| self.next_is(": —")) else {
            return self.is_unmistakable() && (self.setting.stance == Stance::Orders || self.next_is("only"));
        };
        let says_when = gloss.is("for to when only") || gloss.among(&VERBS) || gloss.among(&USE_VERBS);
        self.is_unmistakable() && !is_finite(gloss) || self.setting.among_tools && (says_when || self.is_toolish())
    }

    /// "Bash: not available", "Write (blocked)".
    fn is_denied_by_gloss(&self) -> bool {
        let gloss = self.tokens[self.group.after..].iter().skip(1).take(2);
        self.next_is(": — ( |")
            && gloss
                .take_while(|token| !token.is(", ) ."))
                .any(|token| token.among(&RULED_OUT) || token.among(&NEGATORS))
    }

    /// "Every Task call must…", "Read should be used…", "WebSearch is your main source", "your Bash tool".
    fn is_prescribed(&self) -> bool {
        let rest = &self.tokens[self.group.after + usize::from(self.is_counted())..];
        let says = |words: &str| rest.iter().skip(1).take(3).any(|token| token.is(words));
        let is_name = self.is_toolish()
            || self.next_is("call calls")
            || self.is_several() && self.group.shape() == Shape::Verb && says("used your");
        let is_owned = (self.group.called_tool || self.next_is("calls"))
            && self.group.tokens.start > 0
            && self.tokens[self.group.tokens.start - 1].is("your");
        is_owned
            || is_name
                && rest.first().is_some_and(|verb| {
                    verb.is("must should can may") && (self.is_counted() || says("used called invoked"))
                        || verb.is("is are")
                            && (says("your mandatory allowed permitted preferred fine")
                                || says("available required") && self.addressed)
                        || verb.is("gives lets allows") && says("you")
                })
    }

    /// "One Grep call", "10 Read calls".
    fn is_quantified(&self) -> bool {
        let before = self.tokens[..self.group.tokens.start].iter().rev().take(2);
        before.take_while(|token| !token.is_mark()).any(|token| {
            token.is("one single two three multiple several parallel separate")
                || token.word.starts_with(|first: char| first.is_ascii_digit())
        })
    }

    fn stands_alone(&self) -> bool {
        self.next().is_none_or(|token| token.is_mark() || token.is("etc only in"))
    }

    fn is_several(&self) -> bool {
        self.group.names.len() > 1
    }

    fn is_toolish(&self) -> bool {
        self.group.shape() >= Shape::Jargon || self.group.called_tool || self.is_called()
    }

    /// It can mean nothing but the tool. "Bash" alone may be the language, and "Glob patterns" are patterns.
    fn is_unmistakable(&self) -> bool {
        let is_verb_jargon = self.names().any(|name| name.among(&VERBS)) && self.is_the_tool();
        self.group.shape() >= Shape::Coined
            || self.group.called_tool
            || self.is_called() && !self.is_permission()
            || self.group.shape() == Shape::Jargon && (is_verb_jargon || self.is_literal())
    }
}

/// "Look for…", "make sure the page shows…", "update it to mention…": the name is what the work is about.
fn is_subject_matter(lead_up: &[Token]) -> bool {
    let is_sought = matches!(lead_up, [verb, next, ..] if verb.is("look search check watch") && next.is("for"));
    is_sought
        || lead_up.windows(2).skip(1).any(|pair| {
            pair[0].is("to") && pair[1].among(&TOPIC_VERBS)
                || pair[0].is("sure") && !is_reader(&pair[1]) && !pair[1].is("to")
        })
}
