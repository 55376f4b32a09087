//! Frames in which a word before the name says that the tool is used: "call X", "with X".

use super::Force;
use super::clauses::{Mood, is_adverb, is_participle, is_reader};
use super::frames::{Frame, REACH};
use super::names::Shape;
use super::setting::Stance;
use crate::prose::BlockKind;
use crate::prose::words::*;

impl Frame<'_> {
    /// "Use Read", "you must call the Skill tool".
    pub(super) fn as_object(&self, verb: usize) -> Option<Force> {
        let before = self.tokens[..verb].iter().rposition(|token| !is_adverb(token) || token.is("and or then but"));
        let is_yours = match before.filter(|&index| index >= self.clause.head).map(|index| (index, &self.tokens[index]))
        {
            None => !self.tokens[verb].is("uses"),
            Some((_, token)) if is_reader(token) => true,
            // "Check that it is up by trying to use…".
            Some((index, _))
                if matches!(&self.tokens[..index], [.., by, _] if by.is("by")) && self.tokens[index].is("to") =>
            {
                self.clause.mood == Mood::Order && self.tokens[index - 1].is("trying attempting")
            }
            Some(_) if self.clause.embedded => false,
            Some((index, token)) if token.is("to") => {
                let matrix = index.checked_sub(1).map(|matrix| &self.tokens[matrix]);
                let is_purpose = matrix.is_none() || index == self.clause.head;
                is_purpose
                    || matrix.is_some_and(|it| is_reader(it) || it.is("failure failing"))
                    || self.clause.mood == Mood::Order
                        && !matrix.is_some_and(|it| it.among(&ACTORS) || it.is("them it him her") || it.literal)
                        && !self.tokens[self.clause.head]
                            .is("tell ask instruct remind require teach direct configure update change modify")
                        && !self.is_about()
            }
            Some((_, token)) if token.is("and or then but , must should can may will do") => {
                self.clause.mood != Mood::Statement
            }
            Some((_, token)) if token.is("i") => self.clause.mood == Mood::Order,
            Some((_, token)) if token.is("agent") => {
                self.clause.mood == Mood::Order && self.tokens[self.clause.head].is("this")
            }
            Some((_, token)) => {
                let may_be_subject = token.word.ends_with('s') && !self.tokens[self.clause.head].among(&PREPOSITIONS);
                self.clause.mood == Mood::Preamble && !may_be_subject && !token.among(&DETERMINERS)
            }
        };
        let is_supposed =
            self.clause.mood == Mood::Preamble && before.is_some_and(|index| is_reader(&self.tokens[index]));
        // One runs a workflow or a task without any tool of that name.
        let is_plain_noun = self.group.shape() == Shape::Noun
            && !(self.group.called_tool || self.is_literal() || self.is_called() || self.is_counted());
        let is_english = is_plain_noun && !self.tokens[verb].is("use call invoke");
        (is_yours && !is_english && self.is_the_tool()).then_some(if is_supposed {
            Force::Optional
        } else {
            Force::Ordered
        })
    }

    pub(super) fn is_means(&self, index: usize) -> bool {
        let (token, previous) = (&self.tokens[index], index.checked_sub(1).map(|previous| &self.tokens[previous]));
        let follows = |words: &str| previous.is_some_and(|previous| previous.is(words));
        token.among(&MEANS)
            || token.is("to") && follows("back fallback switch default resort stick limited restricted")
            || token.is("on") && follows("rely lean back")
            || token.is("for") && follows("reach")
            || token.is("of") && follows("use")
            || token.is("in") && self.tokens[self.clause.head].is("run execute")
    }

    /// "Save it with Write", "must be sent through the relay tool".
    pub(super) fn as_means(&self, governor: usize) -> Option<Force> {
        let is_with = self.tokens[governor].is("with");
        let previous = governor.checked_sub(1).map(|previous| &self.tokens[previous]);
        let is_passive = previous.is_some_and(is_participle);
        let is_weak = !self.group.called_tool && !self.is_literal() && self.group.shape() < Shape::Coined;
        if !self.is_the_tool() || is_weak && is_with && self.group.shape() == Shape::Noun {
            return None;
        }
        if is_weak
            && previous.is_some_and(|it| it.is("script scripts scripting"))
            && self.tokens[self.clause.head].is("write create")
        {
            return None;
        }
        // "Find the agents with Bash", "replace it with Edit": what something has, or becomes.
        if is_with
            && (previous.is_some_and(|it| it.among(&ACTORS)) && is_weak
                || self.tokens[self.clause.head].is("replace compare"))
        {
            return None;
        }
        if self.only_names_an_act(governor) {
            return None;
        }
        let outer = self.clause.intro.filter(|last| self.tokens[last + 1].is("(")).map(|last| self.clauses[last]);
        let is_expected = self.addressed || matches!(self.setting.stance, Stance::Offers | Stance::Orders);
        match self.clause.mood {
            Mood::Order if !is_with && self.is_about() && previous.is_some_and(|it| it.among(&ACTORS)) => None,
            Mood::Order if is_passive && (self.clause.embedded || self.is_about()) => None,
            Mood::Order if outer.is_some_and(|outer| outer.mood != Mood::Order) && !is_expected => None,
            Mood::Order => Some(Force::Ordered),
            Mood::Preamble if self.tokens[self.clause.head].is("using after before once by") && !is_passive => {
                Some(Force::Implied)
            }
            Mood::Preamble => {
                let own = &self.tokens[self.clause.head + 1..=governor];
                own.first()
                    .is_some_and(|first| is_reader(first) || first.word.ends_with("ing"))
                    .then_some(Force::Optional)
            }
            Mood::Fragment
                if matches!(self.intro(), Stance::Describes | Stance::Forbids)
                    || self.clause.of_others && (is_passive || self.tokens[self.clause.head].among(&ACTORS)) =>
            {
                None
            }
            Mood::Fragment if self.intro() == Stance::Orders => Some(Force::Ordered),
            Mood::Fragment => {
                (is_expected || !is_passive && self.setting.stance != Stance::Describes).then_some(Force::Implied)
            }
            // "All messages go through it" lays down a rule, and "it can be fetched with" says how.
            Mood::Statement
                if self.tokens[self.group.after..].iter().take(3).any(|it| it.is("you"))
                    && self.next_is(", which")
                    && !is_weak =>
            {
                Some(Force::Implied)
            }
            Mood::Statement => {
                let is_possible = matches!(&self.tokens[..governor], [.., can, be, _] if can.is("can may") && be.is("be"))
                    && !is_weak;
                let is_rule = self.tokens[self.clause.head].is("all every everything")
                    || self.tokens[..governor].iter().skip(self.clause.head).take(4).any(|it| it.is("only sole"));
                ((is_rule || is_possible) && !self.clause.embedded).then_some(Force::Implied)
            }
        }
    }

    /// An item such as "Calling Bash directly" is as often a fault as a step: only what it stands under can tell.
    fn only_names_an_act(&self, governor: usize) -> bool {
        let mut own = self.tokens.iter().zip(self.clauses).take(REACH).take_while(|(token, _)| !token.is("— ;"));
        self.setting.kind == BlockKind::Item
            && governor == 0
            && self.tokens[0].word.ends_with("ing")
            && !matches!(self.setting.stance, Stance::Offers | Stance::Orders)
            && !own.any(|(_, clause)| clause.head > 0 && clause.mood == Mood::Order)
    }
}
