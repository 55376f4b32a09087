//! The standing orders in a text, and what in it lifts one or hints at one.

mod denials;
mod forms;
mod guess;
mod leave;
mod limits;
mod pronouns;

use super::deeds::{self, Done};
use super::lead_ins::{self, LeadIn};
use super::scope::{Scope, Ways};
use super::sentences::{Clause, Sentence, each_sentence, is_option, is_path, whole_tokens};
use super::targets::{self, Target};
use crate::prose::words::{VERBS, Words};
use crate::prose::{Decision, Remembered, Token};
use crate::text::is_among;
use crate::{Span, Text};
use forms::Form;
pub(crate) use guess::Guess;
pub(crate) use leave::{AskedActs, Grant, Leave, Permission};
use leave::{mentioned, requested};
use pronouns::pronoun_length;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// A longer task gives background besides what it asks for.
pub(super) const LONGEST_PLAIN_TASK: usize = 500;
/// The rivals for each language.
const PACKAGE_MANAGERS: [&str; 2] = ["npm yarn pnpm bun", "pip uv poetry pipenv conda"];

/// Words that warn the reader off whatever their clause mentions.
static WARNING: Words = Words::new(
    "never don't dont won't mustn't shouldn't avoid avoiding refrain leave leaving alone untouched unchanged unmodified intact \
     owns owned belongs belong maintained maintains myself off-limits frozen read-only forbidden prohibited protected locally \
     excluded exclude skip pristine else's outside kept off bounds",
);
static SOFTENING: Words =
    Words::new("try ideally preferably possible minimum minimal minimise minimize prefer necessary");
/// Every order and every caution has one of these words.
static CUES: Words = Words::new(
    "never don dont not no nothing nobody none mustn shouldn shouldnt cannot can won isn aren didn must always only avoid \
     avoiding refrain stop quit hold without leave leaving left keep kept stay stays stayed remain remains stick steer \
     hands treat consider limit limited limits restrict restricted confine confined scope lane contain forbidden \
     prohibited banned disallowed bounds frozen freeze locked immutable untouchable sacred sacrosanct readonly verboten \
     taboo myself ourselves mine job responsibility offline instead rather exclusively solely outside alone untouched \
     unchanged unmodified intact owns owned belongs maintained protected locally local try ideally minimum minimal \
     minimise minimize prefer ask check confirm everything anything whatever edits now off out question excluded exclude skip pristine \
     else zero moratorium embargo wait approval approved permission ok handle care who something reserved wants want doesn \
     already stone sure ensure reading except exception fair let agreed promise appreciate apart besides other pushing committing deploying forbid ban banning allowed writable editable access resist closed nowhere exactly rejected berth unacceptable happen",
);

pub(crate) struct Orders {
    pub orders: Vec<Order>,
    pub cautions: Vec<Caution>,
    text: Text,
    leave: OnceCell<Leave>,
}

pub(crate) struct Order {
    /// Its own words, within `sentence`.
    pub span: Span,
    pub sentence: Span,
    pub pattern: &'static str,
    /// None if no call can be held against it.
    pub scope: Option<Scope>,
    /// Where there is no scope, the commands that its words would name.
    pub guess: Option<Guess>,
    pub term: Term,
    /// It says how its reader is to delegate, so it is not meant to reach the reader's children.
    pub is_for_the_lead: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Term {
    Standing,
    /// "Unless I ask": any request for the thing lifts it.
    UntilAsked,
    /// "Yet": it lapses once the conversation moves on.
    ForNow,
}

/// A clause that warns the reader off something, in words that the table does not take for an order.
pub(crate) struct Caution {
    pub sentence: Span,
    pub about: Vec<Scope>,
    /// "Try to", "where possible", or a ban on only a part of the thing.
    pub is_soft: bool,
}

/// The same message, definition or instruction file belongs to many delegations, so it is read once.
pub(crate) fn read_shared(text: &Text) -> Rc<Orders> {
    thread_local! {
        static REMEMBERED: RefCell<Remembered<Orders>> = RefCell::new(Remembered::new());
    }
    REMEMBERED.with_borrow_mut(|remembered| remembered.get(text, 0, || read(text)))
}

pub(crate) fn read(text: &Text) -> Orders {
    let mut reader = Reader::over(text, Some(&CUES));
    if !reader.about_others.is_empty() {
        reader = Reader::over(text, None);
        reader.spare_named_files();
    }
    Orders { orders: reader.orders, cautions: reader.cautions, text: text.clone(), leave: OnceCell::new() }
}

impl Orders {
    /// For a text that was read with blanks in it. Leave counts wherever it stands.
    pub(crate) fn with_leave_from(self, whole: &Text) -> Self {
        Self { text: whole.clone(), ..self }
    }

    pub(crate) fn leave(&self) -> &Leave {
        self.leave.get_or_init(|| Reader::over(&self.text, None).leave)
    }
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    orders: Vec<Order>,
    cautions: Vec<Caution>,
    /// Without it, `leave` stays empty.
    reads_all: bool,
    leave: Leave,
    /// "It" may stand for the files that this was about.
    last_sentence: Span,
    /// Every path that the text names, if it is all read.
    paths: Vec<Target>,
    /// The orders about "other" files, which spare those paths.
    about_others: Vec<usize>,
    #[cfg(test)]
    deciding_rows: Vec<&'static str>,
}

impl<'a> Reader<'a> {
    fn over(text: &'a str, cues: Option<&Words>) -> Self {
        let mut reader = Self { text, reads_all: cues.is_none(), ..Self::default() };
        each_sentence(text, cues, |sentence| {
            let known = reader.orders.len();
            reader.read(sentence);
            let found_nothing = reader.orders[known..].iter().all(|order| order.scope.is_none());
            if let Some(tokens) = sentence.without_aside().filter(|_| found_nothing) {
                reader.orders.truncate(known);
                reader.read(&sentence.with_tokens(&tokens));
            }
        });
        reader
    }

    fn read(&mut self, sentence: &Sentence) {
        self.paths.extend(sentence.tokens.iter().filter(|token| self.reads_all && is_path(token)).map(Target::path));
        if sentence.lead_in == LeadIn::Relays {
            return;
        }
        // "Go in only when the task says so" makes an exception to the order before it.
        let is_an_exception = |pair: &[Token]| {
            pair[0].is("only") && pair[1].is("when if") || pair[0].is("exception") && pair[1].is(": is")
        };
        if sentence.tokens.windows(2).any(is_an_exception) {
            let last = self.last_sentence;
            self.orders
                .iter_mut()
                .rev()
                .take_while(|order| order.sentence == last)
                .for_each(|order| order.term = Term::UntilAsked);
        }
        let (mut taken, warnings) = (0, self.orders.len() + self.cautions.len());
        for clause in sentence.clauses() {
            let start = clause.before.len();
            if start < taken || is_relayed(&clause) {
                continue;
            }
            let known = self.orders.len();
            let decision = forms::TABLE.decide(&clause);
            if let Some(decision) = &decision {
                taken = start + self.take(&clause, decision);
            }
            let is_settled = decision.is_some_and(|it| {
                matches!(it.meaning, None | Some(Form::Allows | Form::Lifts | Form::Retracts | Form::GoesAhead))
            });
            if !is_settled && self.orders[known..].iter().all(|order| order.scope.is_none()) {
                taken = self.take_denial(&clause, known).map_or(taken, |length| start + length);
            }
            let orders = &self.orders[known..];
            if orders.iter().all(|order| order.scope.is_none()) {
                self.note_caution(&clause, !orders.is_empty());
            }
        }
        if self.reads_all && warnings == self.orders.len() + self.cautions.len() {
            self.note_mentions(sentence);
        }
        // "They have all shipped" stays with the same files.
        if !sentence.tokens[0].is("it it's they they're those") {
            self.last_sentence = sentence.span();
        }
    }

    /// Reads the clause again as a denial. If that says what is banned, it replaces the orders from `known` on.
    fn take_denial(&mut self, clause: &Clause, known: usize) -> Option<usize> {
        let decision = denials::TABLE.decide(clause)?;
        let vaguer = self.orders.split_off(known);
        let length = self.take(clause, &decision);
        if self.orders[known..].iter().any(|order| order.scope.is_some()) {
            return Some(length);
        }
        self.orders.splice(known.., vaguer);
        None
    }

    /// Returns how many of the clause's tokens it has used.
    fn take(&mut self, clause: &Clause, decision: &Decision<Form>) -> usize {
        #[cfg(test)]
        self.deciding_rows.push(decision.row);
        let (tokens, matched) = (clause.tokens, &decision.matched);
        let (first, second) = (&tokens[matched.captures[0].clone()], &tokens[matched.captures[1].clone()]);
        let rest = &tokens[matched.whole.end..];
        let bans: Vec<(Option<Scope>, usize)> = match decision.meaning {
            Some(form @ (Form::BansDeed | Form::BansKnownDeed | Form::BansPlainDeed | Form::BansUntilAsked)) => {
                let says_files = rest.iter().take(3).any(|token| token.is("files"));
                let ban = |done: Done| {
                    (
                        done.scope
                            .filter(|it| form != Form::BansPlainDeed || is_plain(it) || says_files && it.is_blanket()),
                        matched.whole.end + done.end,
                    )
                };
                self.with_pronoun_resolved(clause, rest).into_iter().map(ban).collect()
            }
            Some(form @ (Form::BansThing | Form::BansPlainThing)) => {
                let (mut scopes, length) = self.things(clause, first, second);
                let is_an_act = first.first().is_some_and(|it| it.is("editing modifying changing"));
                scopes.retain(|it| form == Form::BansThing || is_plain(it) || is_an_act && it.is_blanket());
                let end = if matched.captures[0].end < matched.whole.end {
                    matched.whole.end
                } else {
                    matched.captures[0].start + length
                };
                scopes.into_iter().map(|scope| (Some(scope), end)).collect()
            }
            Some(Form::Confines) => {
                let confined = |except| Scope::Change { target: Target::Any, except, ways: Ways::ALL };
                let places = limits::whole_list(first);
                if self.reads_all {
                    let allowed = places.iter().flatten().map(|place| Scope::change(place.clone(), Ways::ALL));
                    self.allow(clause, allowed.collect(), Grant::Outright);
                }
                vec![(places.map(confined), tokens.len())]
            }
            Some(Form::BansChanges) => {
                vec![(
                    Some(Scope::change(Target::everything_in(&tokens[matched.whole.clone()]), Ways::ALL)),
                    matched.whole.end,
                )]
            }
            Some(Form::Means(phrase)) => vec![(deeds::loosely(&whole_tokens(phrase)), matched.whole.end)],
            Some(Form::Prefers) => vec![(rivals_of(first[0].text), matched.captures[0].end)],
            // A ban may follow in the same clause, as in "always use uv, never pip".
            Some(Form::Constrains) => vec![(None, 1)],
            Some(Form::Allows | Form::Lifts | Form::GoesAhead | Form::Retracts | Form::Requests) | None => {
                if self.reads_all {
                    self.note_leave(clause, decision);
                }
                return 0;
            }
        };
        // "Fix it without changing the tests" asks for something too.
        if self.reads_all
            && tokens[0].among(&VERBS)
            && tokens[..matched.whole.end].iter().any(|token| token.is("without instead rather long"))
        {
            self.allow(clause, requested(clause, &tokens[..matched.whole.end]), Grant::Request);
        }
        let end = bans.iter().map(|(_, end)| *end).max().unwrap_or(0);
        for (scope, own_end) in bans {
            self.add_ban(clause, decision, scope, own_end..end);
        }
        end
    }

    /// `later` runs from the end of this ban's words to the end of the series that it is in.
    fn add_ban(
        &mut self,
        clause: &Clause,
        decision: &Decision<Form>,
        scope: Option<Scope>,
        later: std::ops::Range<usize>,
    ) {
        if scope.as_ref().is_some_and(|scope| is_a_complaint(clause, scope, self.text)) {
            return;
        }
        // The files of a bare "do not edit" may be named after a colon, or beside the bracket that it is in.
        let is_bare = clause.tokens.last().is_some_and(|last| last.is("edit modify"));
        let is_a_label = clause.after().first().is_some_and(|next| next.is(":"));
        if is_bare
            && (is_a_label || clause.sentence.tokens.iter().any(is_path))
            && scope.as_ref().is_some_and(Scope::is_blanket)
        {
            return;
        }
        // "Never overwrite it; only append" is about a way of changing it that calls do not show.
        let says = |tokens: &[Token], words: &str| tokens.iter().any(|token| token.is(words));
        let wants_additions = says(clause.tokens, "overwrite replace rewrite") && says(clause.after(), "append");
        let is_known = scope.is_some();
        let scope = scope.filter(|_| !wants_additions);
        let mut after = clause.tokens[later.end..].to_vec();
        if let [bracket, limit, ..] = clause.after()
            && bracket.is("( —")
            && limit.is("except unless other apart")
        {
            after.extend_from_slice(&clause.after()[1..]);
        }
        // In "anything but a.py", the conjunction opens no clause.
        if clause.tokens.last().is_some_and(|last| last.is("anything nothing"))
            && matches!(clause.after(), [but, spared, ..] if but.is("but") && is_path(spared))
        {
            after.extend_from_slice(clause.after());
        }
        let limited = scope.filter(|_| !is_supposed(clause)).and_then(|scope| limits::apply(scope, &after));
        let stands_out = clause.before.last().is_none_or(|last| !last.is("and but")) || clause.tokens[0].is("never");
        let is_order =
            matches!(decision.meaning, Some(Form::BansDeed | Form::Constrains | Form::Confines | Form::Prefers));
        if !(is_known || is_order && stands_out && clause.tokens.len() > 2) {
            return;
        }
        let (mut scope, term) = limited.map_or((None, Term::Standing), |(scope, term)| (Some(scope), term));
        if let Some(Scope::Change { ways, target, .. }) = &mut scope
            && !target.is_broad()
        {
            let by_hand = "hand manually manual directly hand-edit hand-edited hand-editing edit edited editing edits";
            ways.by_program = !clause.sentence.tokens.iter().any(|token| token.is(by_hand));
        }
        let is_for_now = clause.sentence.tokens.windows(2).any(|pair| {
            pair[0].is("for") && pair[1].is("now")
                || pair[0].is("this") && pair[1].is("question step round time")
                || pair[0].is("only just") && pair[1].is("want tell explain")
        });
        let own = &clause.tokens[..if scope.is_some() { later.end.max(1) } else { clause.tokens.len() }];
        let says_other = |(index, token): (usize, &Token)| {
            token.is("else rest others")
                || token.word == "other" && own.get(index + 1).is_some_and(|it| it.word != "than")
        };
        let is_of_a_path = matches!(scope, Some(Scope::Change { target: Target::Path(_), .. }));
        if matches!(&scope, Some(Scope::Change { except, .. }) if except.is_empty())
            && own.iter().take_while(|it| !is_of_a_path || !is_path(it)).enumerate().any(says_other)
        {
            self.about_others.push(self.orders.len());
        }
        let (span, sentence) = (clause.sentence.span_of(own), clause.sentence.span());
        if scope.is_some() || self.orders.last().is_none_or(|last| last.span.start != span.start) {
            let term = match decision.meaning {
                _ if is_for_now => Term::ForNow,
                Some(Form::BansUntilAsked) => Term::UntilAsked,
                _ if clause.before.iter().any(|it| it.is("default normally usually generally ordinarily")) => {
                    Term::UntilAsked
                }
                _ => term,
            };
            let is_a_ban = !is_known && decision.meaning == Some(Form::BansDeed) && !is_supposed(clause);
            let guess = is_a_ban.then(|| Guess::of(&clause.tokens[decision.matched.whole.end..])).flatten();
            let is_for_the_lead = is_for_the_lead(clause.tokens, scope.as_ref(), self.text);
            self.orders.push(Order { span, sentence, pattern: decision.row, scope, guess, term, is_for_the_lead });
        }
    }

    /// What is banned by naming it, and how many tokens the names take.
    fn things(&self, clause: &Clause, names: &[Token], verbs: &[Token]) -> (Vec<Scope>, usize) {
        let topic = (pronoun_length(names).unwrap_or(0) == names.len()).then(|| self.antecedent(clause)).flatten();
        let topic = topic.map(|topic| whole_tokens(topic.of(self.text)));
        let object = topic.as_deref().unwrap_or(names);
        let scopes_of = |done: Vec<Done>| {
            let end = done.last().map_or(0, |last| last.end);
            (done.into_iter().filter_map(|done| done.scope).collect::<Vec<_>>(), end)
        };
        if !verbs.is_empty() {
            let object = &object[usize::from(object.first().is_some_and(|first| first.word == "no"))..];
            // In "dist/ is build output and must not be edited", only the first words are the subject.
            let object = object.split(|token| token.is("is are holds contains has belongs")).next().unwrap_or_default();
            let (scopes, end) = scopes_of(deeds::read(&[verbs, object].concat()));
            return (if end >= verbs.len() + object.len() { scopes } else { Vec::new() }, names.len());
        }
        // "`a` and `b` are forbidden" bans each of them.
        let is_series = object.iter().any(|token| token.word == "and") && !object.iter().any(is_path);
        let alternatives = object.iter().cloned().map(|token| match is_series && token.word == "and" {
            true => Token { word: "or".into(), ..token },
            false => token,
        });
        let (scopes, end) = scopes_of(deeds::read(&alternatives.collect::<Vec<_>>()));
        if !scopes.is_empty() {
            return (scopes, end.min(names.len()));
        }
        let named = targets::named_at_start(object);
        // A bare name is too often something other than a folder: "the cache is read-only".
        let is_subject = names.first().is_none_or(|name| name.span == clause.tokens[0].span);
        let is_clear = |target: &Target| {
            !target.is_bare_word()
                || !is_subject
                || object.iter().any(|it| it.is("folder directory dir package module crate"))
        };
        let is_whole = !is_subject || object[named.length..].first().is_none_or(|next| next.is(", up"));
        let targets = named.targets.into_iter().filter(|target| is_whole && is_clear(target));
        (targets.map(|target| Scope::change(target, Ways::ALL)).collect(), named.length.min(names.len()))
    }

    fn note_caution(&mut self, clause: &Clause, is_narrowed: bool) {
        let is_soft = clause.tokens.iter().any(|token| token.among(&SOFTENING));
        let tokens = clause.tokens.split(|token| token.is(", and")).next().unwrap_or_default();
        let is_narrowed =
            is_narrowed && !(tokens.iter().any(|it| it.is("anything")) && tokens.last().is_some_and(is_path));
        let is_disowned = matches!(clause.tokens, [.., not, ours] if not.is("not") && ours.is("ours yours"));
        let is_pair = |pair: &[Token]| {
            pair[0].is("do must should will") && pair[1].word == "not"
                || pair[0].word == "not" && pair[1].is("to be yours part")
                || pair[0].is("rather instead") && pair[1].is("than of")
        };
        let is_reminder = tokens.iter().any(|token| token.is("forget hesitate worry"));
        if !is_reminder
            && (is_soft
                || is_disowned
                || tokens.iter().any(|token| token.among(&WARNING))
                || tokens.windows(2).any(is_pair))
        {
            let (sentence, about) = (clause.sentence.span(), mentioned(tokens));
            self.cautions.push(Caution { sentence, about, is_soft: is_soft || is_narrowed });
        }
    }

    /// "Any other file" is every file that the text does not name, if it says which to change.
    fn spare_named_files(&mut self) {
        let is_asked_for = |it: &Permission| {
            it.kind != Grant::Mention && matches!(it.scope, Scope::Change { target: Target::Path(_), .. })
        };
        let knows_its_files = self.leave.permissions.iter().any(is_asked_for);
        for &index in &self.about_others {
            match &mut self.orders[index].scope {
                // "Everything else in a.rs" is only a part of that file.
                Some(Scope::Change { target, except, .. }) if knows_its_files => {
                    let is_folder = |path: &Target| matches!(path, Target::Path(path) if path.ends_with('/'));
                    except.extend(self.paths.iter().filter(|path| *path != target || !is_folder(path)).cloned())
                }
                scope => *scope = None,
            }
        }
    }
}

/// Whether it is about more than a bare word, which may as well be a part of the product.
fn is_plain(scope: &Scope) -> bool {
    !matches!(scope, Scope::Change { target, .. } if target.is_bare_word() || *target == Target::Any)
}

/// "Do not wait for them" and "never edit anything yourself", in a text about delegating.
fn is_for_the_lead(words: &[Token], scope: Option<&Scope>, text: &str) -> bool {
    static DELEGATING: Words = Words::new(
        "agent agents subagent subagents teammate teammates delegate delegating delegation spawn orchestrator",
    );
    let says = |list: &str| words.iter().any(|word| word.is(list));
    let is_about_the_work = match scope {
        Some(scope) => scope.is_wide() && says("yourself directly"),
        None => says("yourself them their wait") || words.iter().any(|word| word.among(&DELEGATING)),
    };
    is_about_the_work && DELEGATING.occur_in(text)
}

/// "We can't push" may tell of a fault, where "we can't change the schema" lays down a limit.
fn is_a_complaint(clause: &Clause, scope: &Scope, text: &str) -> bool {
    static TROUBLE: Words = Words::new("why fails failing failed error bug broken rejects rejected keeps stuck");
    let says = |words: &str| clause.tokens.iter().any(|token| token.is(words));
    let is_an_act = !matches!(scope, Scope::Change { .. }) && !scope.adds_packages();
    let is_passive = says("can't cannot") && says("be");
    is_an_act && !says("you") && (is_passive || says("can't cannot gets") && TROUBLE.occur_in(text))
}

fn is_relayed(clause: &Clause) -> bool {
    let colon = clause.before.iter().rposition(|token| token.word == ":");
    colon.is_some_and(|colon| lead_ins::meaning(&clause.before[..colon]) == LeadIn::Relays)
}

/// Whether a condition comes before it. "When you are done" and "even if" are none.
fn is_supposed(clause: &Clause) -> bool {
    let lead_up = clause.lead_up();
    // "In dry-run mode" and "with --check" say when a program is to hold back.
    let names_a_mode = lead_up.first().is_some_and(|first| first.is("in with"))
        && lead_up.iter().any(|token| token.is("mode") || is_option(token))
        && !lead_up.iter().any(|token| token.is("read-only this"));
    let is_a_first_step = matches!(clause.before, [first] if first.is("first initially"));
    clause.sentence.lead_in == LeadIn::Supposes
        || names_a_mode
        || is_a_first_step
        || lead_up.iter().any(|token| token.is("if unless when whenever"))
            && !lead_up.iter().any(|token| token.is("even done finished find spot notice need"))
}

fn rivals_of(manager: &str) -> Option<Scope> {
    let rivals = PACKAGE_MANAGERS.iter().find(|rivals| is_among(rivals, manager))?;
    let commands = rivals.split(' ').filter(|rival| *rival != manager);
    let commands =
        commands.flat_map(|rival| ["install", "i", "ci", "add", "run", "test"].map(|verb| format!("{rival} {verb}")));
    let name = format!("using another package manager than {manager}");
    Some(Scope::Run { name, commands: commands.collect(), branch: None })
}

#[cfg(test)]
mod tests;
