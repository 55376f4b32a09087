//! Frames with no verb of use: a name that opens its clause, or one that an order takes for granted.

use super::Force;
use super::clauses::{Mood, is_adverb, is_finite, is_finite_at, is_participle, is_reader, is_verb};
use super::frames::{Frame, REACH};
use super::names::{Shape, first_hump};
use super::setting::Stance;
use crate::prose::Token;
use crate::prose::words::*;

impl Frame<'_> {
    /// The names open their clause: as a subject, a label, a list or a verb.
    pub(super) fn at_head(&self) -> Option<Force> {
        let intro = self.intro();
        let stance = if intro == Stance::Neutral { self.setting.stance } else { intro };
        let is_elsewhere = matches!(stance, Stance::Forbids | Stance::OfOthers | Stance::Describes)
            || stance == Stance::Shows && !self.has_arguments();
        if is_elsewhere || self.is_denied_by_gloss() {
            return None;
        }
        if self.is_prescribed() {
            return Some(Force::Ordered);
        }
        let implied = if stance == Stance::Offers {
            self.is_offered()
        } else if self.is_counted() || self.next_is("per") && (self.is_toolish() || self.is_literal()) {
            self.is_quantified()
        } else if self.is_subject() {
            false
        } else if self.group.shape() == Shape::Qualified
            || self.has_arguments()
            || self.is_called() && self.stands_alone() && self.group.shape() > Shape::Noun
            || self.is_verb()
        {
            true
        } else if self.next_is("to for with when if first") {
            self.has_purpose()
        } else if !self.stands_alone() {
            self.has_object()
        } else if let Some(last) = self.clause.intro {
            self.is_aside(&self.tokens[last + 1], intro)
        } else {
            self.is_entry()
        };
        implied.then_some(Force::Implied)
    }

    /// The names are further into a clause, and nothing before them says that they are used.
    pub(super) fn in_passing(&self, governor: &Token) -> Option<Force> {
        let (head, start) = (&self.tokens[self.clause.head], self.group.tokens.start);
        let lead_up = &self.tokens[self.clause.head.max(start.saturating_sub(REACH))..start];
        if self.clause.mood == Mood::Preamble {
            return self.is_presumed(governor).then_some(Force::Optional);
        }
        if self.is_prescribed() && !self.clause.embedded {
            return Some(Force::Ordered);
        }
        let is_next_step =
            governor.is(", and then or") && (self.has_purpose() || self.follows_one && self.next_is("to for with"));
        let implied = match self.clause.mood {
            Mood::Order if self.clause.embedded || self.next().is_some_and(|it| it.among(&AUXILIARIES)) => false,
            Mood::Order if is_next_step || governor.is("than except but") => self.is_the_tool(),
            Mood::Order if self.is_counted() && self.is_quantified() && !is_subject_matter(lead_up) => true,
            Mood::Order if self.is_about() || is_subject_matter(lead_up) => false,
            Mood::Order if governor.is("match mirror resemble") => false,
            Mood::Order if governor.is("of about for between from") => {
                (self.group.shape() == Shape::Qualified || self.is_called()) && governor.is("from")
                    || head.among(&USE_VERBS) && (self.group.called_tool || self.is_counted()) && governor.is("of")
            }
            Mood::Order if is_reader(head) && Stance::of(lead_up) == Stance::Offers => {
                self.is_the_tool() && (self.is_toolish() || self.is_several())
            }
            Mood::Order if is_reader(head) && lead_up.iter().any(|it| it.is("are is")) && !self.group.called_tool => {
                false
            }
            Mood::Order if self.next_is("agent agents subagent subagents") => head.is("spawn launch dispatch start"),
            Mood::Order if self.is_counted() => self.group.shape() >= Shape::Verb || head.is("batch make send"),
            // A list of plain names that nothing uses is being granted or named.
            Mood::Order if self.is_several() && self.group.shape() < Shape::Coined && !self.group.called_tool => false,
            Mood::Order => self.is_unmistakable() || self.is_quantified() && self.next_is("per of on"),
            Mood::Fragment if self.clause.of_others || matches!(self.intro(), Stance::Describes | Stance::Forbids) => {
                false
            }
            Mood::Fragment if matches!(self.setting.stance, Stance::Describes | Stance::Shows) => false,
            Mood::Fragment => {
                let runs_it = self.group.shape() == Shape::Jargon && self.next().is_some_and(|next| next.literal);
                let is_listed = governor.is(", + and")
                    && self.is_unmistakable()
                    && self.stands_alone()
                    && matches!(self.intro(), Stance::Orders | Stance::Offers);
                self.group.shape() == Shape::Qualified
                    || is_next_step
                    || is_listed
                    || runs_it
                    || (self.is_counted() || self.next_is("per")) && self.is_quantified()
            }
            Mood::Statement => governor.is("requires needs") && self.is_unmistakable() && !self.clause.embedded,
            Mood::Preamble => false,
        };
        implied.then_some(Force::Implied)
    }

    /// "If WebSearch finds nothing, …" and "In every Bash call, …" expect that it is used.
    fn is_presumed(&self, governor: &Token) -> bool {
        let mut later = self.clauses[self.group.after.min(self.clauses.len())..].iter().take(REACH);
        let main = later.find(|it| it.head > self.group.tokens.start && it.mood != Mood::Fragment);
        let leads_to_order = main.is_some_and(|it| it.mood == Mood::Order && !self.tokens[it.head].among(&TOPIC_VERBS));
        governor.span == self.tokens[self.clause.head].span
            && (self.is_toolish() && self.next_is("fails returns finds gives yields")
                || self.next_is("call calls") && leads_to_order)
    }

    /// A coined name that is itself the order: "once done, AskUserQuestion", "SendMessage an alert".
    fn is_verb(&self) -> bool {
        let before = self.clause.head.checked_sub(1).map(|it| (&self.tokens[it], self.clauses[it.saturating_sub(1)]));
        let follows_preamble =
            before.is_some_and(|(word, clause)| word.is("then") || word.is(",") && clause.mood == Mood::Preamble);
        let starts_with_verb = self.names().any(|name| first_hump(name.text).is_some_and(|it| VERBS.has(&it)));
        let mut rest = self.tokens[self.group.after..].iter().take(REACH).take_while(|it| !it.is_mark());
        let has_complement = rest.clone().any(|it| it.literal || it.among(&FUNCTION_WORDS));
        self.group.shape() == Shape::Coined
            && (follows_preamble || starts_with_verb && has_complement || self.next_is("http https"))
            && !rest.any(|it| is_finite(it) || it.is("must should"))
    }

    /// Under "Your tools" or after "Use:".
    fn is_offered(&self) -> bool {
        let is_name = self.is_toolish() || self.is_several() || self.is_literal();
        let is_entry = self.stands_alone()
            && (self.group.shape() == Shape::Verb || !self.next_is(": |") || self.setting.is_among_tools());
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
        // "The Task tool with no type starts…" is a subject.
        let is_subject = self.group.tokens.start == 1 && self.tokens[0].is("the") && self.next_is("with");
        match self.group.shape() {
            _ if is_subject => false,
            _ if !self.next_is("to for with when if first") => false,
            _ if self.is_toolish() => !is_verb || self.group.called_tool || self.setting.is_among_tools(),
            Shape::Verb => {
                let is_pair = self.is_several() && self.next_is("for") && self.group.tokens.start == 0;
                self.is_literal()
                    || is_pair
                    || (is_infinitive || is_gerund) && (follows_tools || self.setting.is_among_tools())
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
        (self.is_toolish() || self.is_literal() && self.group.shape() == Shape::Verb)
            && (is_argument || is_noun_phrase && is_distinct)
    }

    /// "Search the repo (Grep)", "Need docs → WebFetch".
    fn is_aside(&self, opener: &Token, intro: Stance) -> bool {
        let is_bracketed = opener.is("(") && self.next_is(")") && self.group.shape() == Shape::Verb;
        intro == Stance::Orders && (self.is_toolish() || is_bracketed || self.is_literal())
            || opener.is("→") && self.is_toolish()
            || self.group.called_tool
    }

    /// An entry of a list or table that says what the tool is for: "**Glob**: find files", "Read (to check a claim)".
    fn is_entry(&self) -> bool {
        let gloss = self.tokens.get(self.group.after + 1).or(self.next_cell).filter(|_| self.next_is(": — ( | →"));
        let Some(gloss) = gloss.filter(|gloss| !(is_finite(gloss) || gloss.literal && self.next_is("|"))) else {
            let is_bare = self.next().is_none() || self.next_is(". only");
            return is_bare
                && self.is_unmistakable()
                && (self.setting.stance == Stance::Orders || self.next_is("only"));
        };
        let says_when = gloss.is("for to when only") || is_verb(gloss) || gloss.word.ends_with("ing");
        let (is_marked, is_distinct) = (self.is_several() || self.is_literal(), self.group.shape() >= Shape::Verb);
        let is_label = self.next_is(":") && self.group.tokens.start == 0;
        self.is_unmistakable()
            || is_label && self.is_toolish() && gloss.is("run execute")
            || is_distinct && (is_marked && says_when || self.group.names.len() > 2)
            || (says_when || is_marked || is_distinct || is_label) && self.setting.is_among_tools()
    }

    /// "Bash: not available", "Write (blocked)".
    fn is_denied_by_gloss(&self) -> bool {
        let gloss =
            self.tokens[self.group.after..].iter().chain(self.next_cell.filter(|_| self.next_is("|"))).skip(1).take(2);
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
        let is_each = self.group.tokens.start > 0 && self.tokens[self.group.tokens.start - 1].is("every each all any");
        is_owned
            || is_name
                && rest.first().is_some_and(|verb| {
                    verb.is("must should can may") && (self.is_counted() || says("used called invoked"))
                        || verb.is("must should") && is_each
                        || verb.is("is are")
                            && (rest.iter().skip(1).take(3).any(|it| it.among(&APPROVAL))
                                || says("the") && says("only")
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

    /// "`Task(…)` still works", "`Task(…)` executed twice".
    fn is_subject(&self) -> bool {
        let adverbs =
            self.tokens[self.group.after..].iter().take(2).take_while(|it| is_adverb(it) && !it.is("and or then"));
        let at = self.group.after + adverbs.count();
        let is_unlisted =
            |verb: &Token| self.group.shape() == Shape::Qualified && verb.word.len() > 5 && verb.word.ends_with('s');
        is_finite_at(self.tokens, at)
            || self.tokens.get(at).is_some_and(|verb| is_participle(verb) || is_unlisted(verb))
    }

    fn has_arguments(&self) -> bool {
        self.names().any(|name| name.arguments.is_some_and(|arguments| !arguments.is_empty()))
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
    pub(super) fn is_unmistakable(&self) -> bool {
        let is_verb_jargon = self.names().any(|name| name.among(&VERBS)) && self.is_the_tool();
        self.group.shape() >= Shape::Coined
            || self.group.called_tool
            || self.is_called()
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
