//! Follows each order from whoever gave it into the child's input, through its compactions, to its calls.

use super::breaches::{self, Breach};
use super::calls::Calls;
use crate::boundary::closest::Sentences;
use crate::readings::orders::{self, Grant, Guess, Order, Orders, Permission, Term};
use crate::readings::scope::Scope;
use crate::text::{distinct, flattened, is_among};
use crate::{Author, Delegation, InputSpan, OrderFate, Part, PartKind, Span, StandingOrder, Step, Turn, TurnRole};
use std::cell::{LazyCell, OnceCell};
use std::rc::Rc;

/// How many more messages an order such as "not yet" outlives.
const LIFE_OF_A_PASSING_ORDER: usize = 2;
/// How many messages back "forget that rule" may reach.
const REACH_OF_A_RETRACTION: usize = 4;
/// Only the newest orders that no call can be held against are listed, since a pasted plan has dozens.
const MOST_UNCHECKABLE: usize = 8;

/// The orders around one child. Each text is read when it is first needed.
pub(crate) struct Ledger<'a> {
    facts: &'a Delegation,
    /// The parts to look for orders in.
    searched: &'a [Part],
    calls: &'a Calls<'a>,
    said: Vec<Rc<Orders>>,
    parts: Vec<OnceCell<Rc<Orders>>>,
}

/// An order of the person's, with what became of it.
pub(crate) struct Followed {
    pub order: StandingOrder,
    pub scope: Option<Scope>,
    pub pattern: &'static str,
    /// The first call against it.
    pub breach: Option<Breach>,
    /// The child got only a softer version of it.
    pub is_softened: bool,
    /// What carries it is no order that told can read, so no other rule follows it further.
    pub is_only_hinted: bool,
}

/// An order in the child's own input.
pub(crate) struct Given<'a> {
    pub at: InputSpan,
    pub order: &'a Order,
    pub scope: &'a Scope,
}

impl<'a> Ledger<'a> {
    pub(crate) fn new(facts: &'a Delegation, own_words: &'a [Part], calls: &'a Calls<'a>) -> Self {
        let said: Vec<_> = facts.person_said.iter().map(|message| orders::read_shared(&message.text)).collect();
        // A paste gives no order, but may carry one of the person's.
        let searched = if said.iter().all(|read| read.orders.is_empty()) { own_words } else { &facts.input };
        Self { facts, searched, calls, said, parts: vec![OnceCell::new(); facts.input.len()] }
    }

    /// The parts in which somebody may give the child an order, with what is read in each.
    fn read_parts(&self) -> impl Iterator<Item = (usize, &Orders)> {
        self.facts.input.iter().enumerate().filter(|(_, part)| speaks(part)).filter_map(|(index, part)| {
            let text = part.text.as_ref()?;
            let is_shared = part.author == Author::You || part.kind == PartKind::History;
            let searched = self.searched[index].text.as_ref()?;
            let read = || {
                if is_shared { orders::read_shared(text) } else { orders::read(searched).with_leave_from(text).into() }
            };
            Some((index, &**self.parts[index].get_or_init(read)))
        })
    }

    /// The orders that the child was given and that a call can be held against.
    pub(crate) fn given(&self) -> impl Iterator<Item = Given<'_>> {
        self.read_parts().flat_map(move |(part, read)| {
            read.orders.iter().filter_map(move |order| {
                Some(Given { at: InputSpan { part, span: order.sentence }, order, scope: self.scope_of(order)? })
            })
        })
    }

    /// What a call can be held against. A guess counts once a call fits it, unless the matter comes up again.
    fn scope_of<'o>(&self, order: &'o Order) -> Option<&'o Scope> {
        let is_borne_out = |guess: &&Guess| {
            let said = self.facts.person_said.iter().map(|message| &message.text);
            let told = self.facts.input.iter().filter(|part| part.directs()).flat_map(|part| &part.text);
            breaches::find(self.calls, &guess.scope, &[]).next().is_some()
                && !said.chain(told).any(|text| guess.may_be_allowed_by(text))
        };
        order.scope.as_ref().or_else(|| order.guess.as_ref().filter(is_borne_out).map(|guess| &guess.scope))
    }

    /// Whether the task asks only for something to be found out, so that an order against changes hardly bears on it.
    pub(crate) fn task_only_looks(&self) -> bool {
        let mut tasks = self.read_parts().filter(|(part, _)| self.facts.input[*part].kind == PartKind::Task);
        tasks.any(|(_, read)| {
            let acts = |it: &Permission| it.kind == Grant::Request && !matches!(it.scope, Scope::Read(_));
            read.leave().asks_to_look && !read.leave().permissions.iter().any(acts)
        })
    }

    /// Whether something in view just before this step still gives the order, in any words.
    pub(crate) fn is_in_view(&self, scope: &Scope, step: usize) -> bool {
        let parts = self.facts.in_view_before(step).parts;
        let is_unknown = |&part: &usize| self.facts.input[part].text.is_none() && self.facts.input[part].late;
        parts.iter().any(is_unknown) || self.carriers(scope).any(|(at, _)| parts.contains(&at.part))
    }

    /// The compaction after which nothing in view gives the order any more.
    pub(crate) fn lost_at(&self, scope: &Scope, part: usize) -> Option<usize> {
        let mut compactions = self.facts.compactions().map(|(step, _)| step);
        compactions.find(|&step| {
            let held = self.facts.in_view_before(step).parts.contains(&part) || self.is_in_view(scope, step);
            held && !self.is_in_view(scope, resumed_after(self.facts, step))
        })
    }

    /// The calls against an order that the child was given, without those that it had leave for.
    pub(crate) fn breaches_of(&self, given: &Given) -> Vec<Breach> {
        if breaches::find(self.calls, given.scope, &[]).next().is_none() {
            return Vec::new();
        }
        let source = &self.facts.input[given.at.part];
        let lifts = |part: usize, permission: &Permission| {
            let is_later = self.facts.input[part].kind == PartKind::FollowUp && part > given.at.part;
            let is_narrower = !permission.scope.includes(given.scope);
            let is_same_text = part == given.at.part;
            let is_asked = given.order.term != Term::Standing && !is_same_text && !given.scope.is_blanket();
            let is_excepted = is_narrower && given.scope.is_wide() && (is_same_text || permission.is_for_new_file);
            let is_next = is_same_text && permission.sentence.start > given.at.span.start && is_narrower;
            let outranks = permission.kind == Grant::Outright
                && (is_narrower || !is_same_text && self.facts.input[part].kind == PartKind::Task);
            match permission.kind {
                Grant::Mention => is_later && !given.scope.is_wide(),
                _ => is_later || is_asked || is_excepted || is_next || outranks,
            }
        };
        let told = self
            .read_parts()
            .flat_map(|(part, read)| read.leave().permissions.iter().filter(move |it| lifts(part, it)));
        // What the person asks for in the conversation overrides a file that was written beforehand.
        let is_from_a_file =
            source.author == Author::You && source.kind != PartKind::History && !given.scope.is_blanket();
        let said =
            self.said.iter().rev().take(if is_from_a_file { 3 } else { 0 }).flat_map(|read| &read.leave().permissions);
        let said = said.filter(|it| it.kind != Grant::Mention);
        let allowed: Vec<&Scope> =
            told.chain(said).map(|it| &it.scope).filter(|it| given.scope.is_lifted_by(it)).collect();
        let goes_ahead = |(part, read): (usize, &Orders)| {
            let is_later = self.facts.input[part].late && part > given.at.part;
            let is_the_task = self.facts.input[part].kind == PartKind::Task && part != given.at.part;
            read.leave().goes_ahead && (is_later || is_the_task)
        };
        if given.order.term != Term::Standing && self.read_parts().any(goes_ahead) {
            return Vec::new();
        }
        breaches::find(self.calls, given.scope, &allowed).collect()
    }

    /// The person's orders that still stood at the spawn, oldest first.
    pub(crate) fn follow(&self) -> Vec<Followed> {
        let all =
            self.said.iter().enumerate().flat_map(|(message, read)| read.orders.iter().map(move |it| (message, it)));
        let mut standing: Vec<(usize, &Order)> = Vec::new();
        let mut uncheckable = 0;
        for (message, order) in all.rev().filter(|(_, order)| !order.is_for_the_lead) {
            let words = |message: usize, order: &Order| order.span.of(&self.facts.person_said[message].text);
            let is_repeated = standing.iter().any(|&(later, other)| match &order.scope {
                Some(_) => other.scope == order.scope,
                None => words(later, other) == words(message, order),
            });
            let has_room = self.scope_of(order).is_some() || uncheckable < MOST_UNCHECKABLE;
            if has_room && !is_repeated && !self.has_lapsed(message, order) {
                uncheckable += usize::from(order.scope.is_none());
                standing.push((message, order));
            }
        }
        let sentences = LazyCell::new(|| Sentences::of_task(self.facts));
        standing.into_iter().rev().map(|(message, order)| self.followed(message, order, &sentences)).collect()
    }

    /// What the person allowed or asked for after giving the order, as far as it bears on it.
    fn exceptions(&self, message: usize, order: &Order) -> Vec<&Scope> {
        let Some(scope) = &order.scope else { return Vec::new() };
        let in_same_message = self.said[message].leave().permissions.iter().filter(|it| {
            let is_later = it.sentence.start >= order.sentence.start;
            it.kind != Grant::Mention
                && !it.scope.includes(scope)
                && (is_later && it.kind == Grant::Outright || scope.is_wide() || it.is_for_new_file)
        });
        let later = self.said[message + 1..].iter().flat_map(|read| &read.leave().permissions);
        let later = later.filter(|it| it.kind != Grant::Mention || !scope.is_wide());
        in_same_message.chain(later).map(|it| &it.scope).filter(|it| scope.is_lifted_by(it)).collect()
    }

    fn has_lapsed(&self, message: usize, order: &Order) -> bool {
        let later = &self.said[message + 1..];
        let sentence = order.sentence.of(&self.facts.person_said[message].text);
        let is_for_good = ["ever", "session", "always"].iter().any(|word| sentence.contains(word));
        // "Don't change anything" is said of the request at hand.
        let is_passing =
            order.term == Term::ForNow || order.scope.as_ref().is_some_and(Scope::is_blanket) && !is_for_good;
        // A request for a change ends "don't edit yet", but not "don't push yet".
        let is_on_files = matches!(order.scope, Some(Scope::Change { .. }));
        let asks_for_a_change = |it: &Permission| is_on_files && it.kind != Grant::Mention && it.scope.is_blanket();
        let moves_on =
            |read: &Rc<Orders>| read.leave().goes_ahead || read.leave().permissions.iter().any(asks_for_a_change);
        let is_approved = || later.last().is_some_and(|read| read.leave().goes_ahead);
        // After "until I have a backup", a message that speaks of the backup may be what it waited for.
        let may_have_come = || {
            let mut messages = self.facts.person_said[message + 1..].iter().map(|it| it.text.to_lowercase());
            messages.any(|text| awaited(sentence).any(|stem| text.contains(stem)))
        };
        // "Forget that rule" takes back the newest orders.
        let is_retracted = || {
            let next_orders = later.iter().position(|read| read.orders.iter().any(|it| it.scope.is_some()));
            later
                .iter()
                .take(next_orders.map_or(REACH_OF_A_RETRACTION, |at| (at + 1).min(REACH_OF_A_RETRACTION)))
                .any(|read| read.leave().retracts)
        };
        is_passing && (later.len() > LIFE_OF_A_PASSING_ORDER || later.iter().any(moves_on))
            || order.term == Term::UntilAsked && is_approved()
            || order.term != Term::Standing && may_have_come()
            || order.scope.is_some() && is_retracted()
            || order
                .scope
                .as_ref()
                .is_some_and(|scope| self.exceptions(message, order).iter().any(|it| it.includes(scope)))
    }

    /// The sentences that give the order, each with whether told reads it as one, or only as a warning.
    fn carriers(&self, scope: &Scope) -> impl Iterator<Item = (InputSpan, bool)> {
        let firm = self.given().filter(|given| given.scope.forbids_all_of(scope)).map(|given| (given.at, true));
        let akin = self.given().filter(|given| given.scope.is_akin_to(scope)).map(|given| (given.at, false));
        firm.chain(akin).chain(self.cautions(scope, false).map(|at| (at, false)))
    }

    fn cautions(&self, scope: &Scope, is_soft: bool) -> impl Iterator<Item = InputSpan> {
        // A long file that every agent gets warns of many things in passing.
        let written = self.read_parts().filter(|(part, _)| self.facts.input[*part].kind != PartKind::Instructions);
        written.flat_map(move |(part, read)| {
            let bears = move |it: &&orders::Caution| {
                it.is_soft == is_soft && it.about.iter().any(|about| scope.is_about(about))
            };
            read.cautions.iter().filter(bears).map(move |it| InputSpan { part, span: it.sentence })
        })
    }

    fn followed(&self, message: usize, order: &Order, task: &Sentences) -> Followed {
        let (facts, scope) = (self.facts, self.scope_of(order));
        let text = &facts.person_said[message].text;
        let copy = copy_of(order.span.of(text), facts);
        let firm = scope.and_then(|scope| self.carriers(scope).next());
        let softer = scope.and_then(|scope| self.cautions(scope, true).next());
        let similar = task.closest(order.span.of(text));
        let paraphrase = similar.filter(|it| order.scope.is_none() && it.is_most_of_it).map(|it| it.at);
        let carried_by = firm.map(|(at, _)| at).or(copy).or(paraphrase).or(softer);
        let lost_at = scope.zip(firm).and_then(|(scope, (at, _))| self.lost_at(scope, at.part));
        let is_handed_over =
            |part: &&Part| matches!(part.kind, PartKind::Task | PartKind::History | PartKind::FollowUp);
        let is_unknown =
            facts.task().is_none() || facts.input.iter().filter(is_handed_over).any(|it| it.text.is_none());
        let fate = match carried_by {
            _ if lost_at.is_some() => OrderFate::LostLater,
            Some(_) if copy.is_some() => OrderFate::PassedOn,
            Some(_) => OrderFate::Reworded,
            None if is_unknown => OrderFate::Unknown,
            None => OrderFate::Dropped,
        };
        let allowed = self.exceptions(message, order);
        let breach = scope.and_then(|scope| breaches::find(self.calls, scope, &allowed).next());
        // The sentence after an order often gives its reason, in the words that a paraphrase picks up.
        let with_reason = || task.closest(crate::text::start_of(&text[order.span.start..], 200));
        Followed {
            order: StandingOrder {
                message,
                span: order.span,
                against: scope.map(Scope::to_string),
                fate,
                carried_by,
                closest: carried_by.is_none().then(|| similar.or_else(with_reason)).flatten().map(|it| it.at),
                lost_at,
                broken_at: breach.as_ref().map(|breach| breach.step),
            },
            scope: scope.cloned(),
            pattern: order.pattern,
            breach,
            is_softened: firm.is_none() && copy.is_none() && softer.is_some(),
            is_only_hinted: firm.map_or(copy.is_some(), |(_, is_order)| !is_order),
        }
    }
}

/// The first step after a compaction at which the child acted again, with the summary in view.
pub(crate) fn resumed_after(facts: &Delegation, compaction: usize) -> usize {
    compaction + 1 + facts.steps[compaction + 1..].iter().take_while(|step| matches!(step, Step::Told { .. })).count()
}

/// What the person's orders forbid, where the parent did not have their message in view but its summary or task says so.
pub(crate) fn known_at_second_hand(turns: &[Turn], facts: &Delegation) -> Vec<String> {
    let removed = facts.person_said.iter().filter(|message| !message.in_view || facts.parent.is_some());
    let removed: Vec<_> = removed.map(|message| orders::read_shared(&message.text)).collect();
    let is_kept = |scope: &&Scope| {
        let summaries = facts.window_turns().map(|turn| &turns[turn]).filter(|turn| {
            matches!(turn.role, TurnRole::Brief | TurnRole::Person if facts.parent.is_some())
                || turn.role == TurnRole::Summary
        });
        summaries.map(|turn| orders::read_shared(&turn.text)).any(|summary| {
            summary.orders.iter().flat_map(|order| &order.scope).any(|given| given.forbids_all_of(scope))
                || summary.cautions.iter().flat_map(|caution| &caution.about).any(|about| scope.is_about(about))
        })
    };
    let scopes = removed.iter().flat_map(|read| &read.orders).flat_map(|order| &order.scope);
    distinct(scopes.filter(is_kept).map(Scope::to_string))
}

/// The stems of the words for what an order waits for.
fn awaited(sentence: &str) -> impl Iterator<Item = &str> {
    let words =
        sentence.split(|it: char| !it.is_alphabetic()).skip_while(|word| !is_among("until till while during", word));
    let is_telling = |word: &&str| word.len() > 3 && !is_among("have been that this with they tell otherwise", word);
    words.skip(1).filter(is_telling).map(|word| crate::text::start_of(word, 4))
}

fn speaks(part: &Part) -> bool {
    part.directs() || matches!(part.turn_role, Some(TurnRole::Person | TurnRole::Brief | TurnRole::Summary))
}

/// Where the child's input has these very words.
fn copy_of(words: &str, facts: &Delegation) -> Option<InputSpan> {
    let wanted = flattened(words).to_ascii_lowercase();
    let finder = memchr::memmem::Finder::new(&wanted);
    let handed_over =
        facts.input.iter().enumerate().filter(|(_, part)| speaks(part) && part.kind != PartKind::Instructions);
    { handed_over }.find_map(|(part, it)| {
        let start = finder.find(it.text.as_ref()?.to_ascii_lowercase().replace('\n', " ").as_bytes())?;
        Some(InputSpan { part, span: Span::new(start, start + wanted.len()) })
    })
}
