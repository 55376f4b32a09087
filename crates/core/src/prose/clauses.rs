//! Follows a sentence from left to right, to know at each word whose action it is and whether it is negated.

use super::Token;
use super::words::*;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Mood {
    /// No verb yet: a label, a list, a phrase.
    #[default]
    Fragment,
    /// An imperative, a duty, or something said of "you".
    Order,
    /// "If…", "When…", "For large files…": the main clause is still to come.
    Preamble,
    /// It says how things are.
    Statement,
}

/// The state of the clause that a word is in, as of that word.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clause {
    pub mood: Mood,
    /// The index of its first word that is not an adverb.
    pub head: usize,
    pub negated: bool,
    /// Its subject is somebody other than the reader.
    pub of_others: bool,
    /// The word is in a clause within it: "check that…", "tell the lead to…".
    pub embedded: bool,
    /// The last index of the clause that leads to this one through a colon, dash, arrow or bracket.
    pub intro: Option<usize>,
}

pub(crate) fn clauses(tokens: &[Token]) -> Vec<Clause> {
    let (mut clause, mut outer) = (Clause::default(), Vec::new());
    let mut wants_head = true;
    let mut clauses = Vec::with_capacity(tokens.len());
    for (index, token) in tokens.iter().enumerate() {
        match &*token.word {
            "(" | ":" | "—" | "→" | ";" => {
                if token.is("(") {
                    outer.push(clause);
                }
                let intro = index.checked_sub(1).filter(|_| !token.is(";"));
                (clause, wants_head) = (Clause { head: index + 1, intro, ..Clause::default() }, true);
            }
            ")" => (clause, wants_head) = (outer.pop().unwrap_or(clause), false),
            _ if wants_head && is_lead(token) => clause.head = index + 1,
            _ if wants_head => {
                clause.open(tokens, index);
                wants_head = false;
            }
            _ => match clause.next(tokens, index) {
                Some(next) => (clause, wants_head) = (next, true),
                None => clause.advance(tokens, index),
            },
        }
        clauses.push(clause);
    }
    clauses
}

pub(crate) fn is_adverb(token: &Token) -> bool {
    token.among(&ADVERBS) || token.word.len() > 5 && token.word.ends_with("ly")
}

pub(crate) fn is_participle(token: &Token) -> bool {
    token.word.len() > 3 && token.word.ends_with("ed") && !token.word.ends_with("eed")
        || token.is("written done made sent built found given")
}

pub(crate) fn is_reader(token: &Token) -> bool {
    token.is("you your you'll you're you've yourself")
}

/// A verb that needs a subject: "is", "will", "uses".
pub(crate) fn is_finite(token: &Token) -> bool {
    let is_verb = |stem: Option<&str>| stem.is_some_and(|stem| VERBS.has(stem) || USE_VERBS.has(stem));
    token.among(&AUXILIARIES) || is_verb(token.word.strip_suffix('s')) || is_verb(token.word.strip_suffix("es"))
}

/// An unlisted verb still shows by its object: "queues a message".
pub(crate) fn is_finite_at(tokens: &[Token], index: usize) -> bool {
    let Some(token) = tokens.get(index) else { return false };
    let is_inflected = token.word.len() > 4 && token.word.ends_with('s') && !token.word.ends_with("ss");
    is_finite(token)
        || is_inflected
            && !is_adverb(token)
            && !token.among(&TOOL_NOUNS)
            && tokens.get(index + 1).is_some_and(|next| next.is("the a an its these") || next.text.contains("__"))
}

pub(crate) fn is_verb(token: &Token) -> bool {
    token.among(&VERBS) || token.among(&USE_VERBS)
}

/// "Inventory source files by size": after an unlisted verb, a word such as "files" is no verb.
fn is_plural_object(tokens: &[Token], head: usize, index: usize) -> bool {
    let is_last =
        tokens.get(index + 1).is_none_or(|next| next.is_mark() || next.among(&PREPOSITIONS) || next.among(&MEANS));
    is_last
        && may_be_a_verb(&tokens[head])
        && !tokens[index].among(&AUXILIARIES)
        && !tokens[index - 1].among(&TOOL_NOUNS)
}

pub(crate) fn may_be_a_verb(token: &Token) -> bool {
    !(token.literal
        || token.word.ends_with('s')
        || token.word.ends_with("ing")
        || is_participle(token)
        || token.among(&DETERMINERS)
        || token.among(&MEANS)
        || token.among(&ACTORS))
}

/// "Atlas", but not "Results", "Delegation" or "Research".
fn is_proper_name(token: &Token) -> bool {
    let ends = |endings: &[&str]| endings.iter().any(|ending| token.word.ends_with(ending));
    let is_thing = ends(&["s", "ion", "ing", "ment"]) && !ends(&["as", "us", "is"]) || is_verb(token);
    token.text.starts_with(char::is_uppercase) && !is_thing && !token.is("claude this that it all each")
}

fn is_lead(token: &Token) -> bool {
    is_adverb(token) || token.is(", . e.g i.e") || token.is_numeral()
}

impl Clause {
    fn open(&mut self, tokens: &[Token], index: usize) {
        let (token, next) = (&tokens[index], tokens.get(index + 1));
        let next_is = |test: &dyn Fn(&Token) -> bool| next.is_some_and(test);
        let is_subject = next_is(&|next| {
            next.among(&AUXILIARIES)
                || next.is("must should")
                || is_participle(next) && tokens.get(index + 2).is_some_and(|it| it.is("from to by"))
                || next.is("tool tools") && !token.among(&USE_VERBS)
        }) || index > 0
            && tokens[index - 1].is("(")
            && token.text.starts_with(char::is_uppercase)
            && next_is(&|next| next.is(", /"));
        self.head = index;
        // Some definitions are written in the agent's own voice: "I always use…".
        if token.is("i")
            && tokens[index + 1..]
                .iter()
                .find(|it| !is_adverb(it))
                .is_some_and(|it| it.is("must use call invoke expect"))
        {
            self.mood = Mood::Order;
            return;
        }
        self.mood = if token.is("at") && next_is(&|next| next.is("most least"))
            || token.is("can could would will") && next_is(&|next| next.is("you"))
        {
            Mood::Order
        } else if token.among(&SUBORDINATORS) || token.among(&PREPOSITIONS) || token.is("without using") {
            Mood::Preamble
        } else if is_reader(token) || token.is("must should never don't dont avoid") || is_verb(token) && !is_subject {
            Mood::Order
        } else if is_finite(token) && next_is(&|next| !next.is_mark() && !next.is("must should"))
            || token.is("it there i we they")
        {
            Mood::Statement
        } else if may_be_a_verb(token) && next_is(&|next| next.is("the a an all each every your its their it them")) {
            // An unlisted verb still shows by its object.
            Mood::Order
        } else {
            Mood::Fragment
        };
        self.of_others |= token.among(&ACTORS) && !token.text.starts_with("Agent");
        self.negated |= negates(tokens, index);
    }

    /// The clause that starts after this comma or conjunction, if one does.
    fn next(&self, tokens: &[Token], index: usize) -> Option<Self> {
        let token = &tokens[index];
        if !token.is(", but so then and otherwise") {
            return None;
        }
        let rest = &tokens[index + 1..];
        let leads = rest.iter().take(4).take_while(|token| is_lead(token) || token.is("instead")).count();
        let head = rest.get(leads)?;
        // A capital in mid-sentence is a name in a list.
        let is_name = head.text.starts_with(char::is_uppercase) && head.text.ends_with(char::is_lowercase);
        let starts_clause = is_verb(head) && !is_name || is_reader(head) || head.is("i we they it never don't must");
        let fresh = Self { head: index + 1, ..Self::default() };
        if self.mood == Mood::Preamble {
            let in_list = is_name && tokens[index - 1].text.starts_with(char::is_uppercase) && index > self.head + 1;
            return (token.is(", then") && !in_list).then_some(fresh);
        }
        let is_series = rest.iter().take(24).take_while(|token| !token.is("; — : (")).any(|token| token.is("or nor"));
        let turns =
            token.is("but so otherwise") || rest[..leads].iter().any(|token| token.is("but so instead always just"));
        if self.of_others && !turns && !is_reader(head) {
            return None;
        }
        if token.is("and") && self.mood != Mood::Order && !is_reader(head)
            || token.is("and") && self.embedded && !head.among(&USE_VERBS)
        {
            return None;
        }
        // "Do not, for any reason, use…".
        let is_interrupted =
            tokens[self.head..].windows(2).take(3).any(|pair| pair[0].is("not never don't") && pair[1].is(","));
        let acts_by_name = token.is("then") && head.text.bytes().skip(1).any(|byte| byte.is_ascii_uppercase());
        let turns = turns || token.is("and") && tokens[self.head].is("skip avoid");
        let negated = self.negated && !self.embedded && !turns && (is_series || token.is("and") || is_interrupted);
        (starts_clause || acts_by_name || token.is("but so")).then_some(Self { negated, ..fresh })
    }

    fn advance(&mut self, tokens: &[Token], index: usize) {
        let (token, previous) = (&tokens[index], &tokens[index - 1]);
        let next_is = |words: &str| tokens.get(index + 1).is_some_and(|next| next.is(words));
        let is_undecided = matches!(self.mood, Mood::Fragment | Mood::Preamble) && !self.embedded;
        if self.negated && (token.is("without except unless until besides") || token.is("other") && next_is("than")) {
            // "Never edit without calling Read" asks for it.
            self.negated = false;
        } else if negates(tokens, index) || token.is("except") {
            let is_aside = self.embedded
                && !tokens.get(index + 1).is_some_and(|next| next.among(&USE_VERBS) || next.among(&MEANS));
            self.negated |= !(is_aside && (previous.among(&AUXILIARIES) || previous.is("do")));
        }
        if self.mood == Mood::Order
            && is_reader(&tokens[self.head])
            && !self.embedded
            && (is_done_to_reader(previous, token) || is_about_another(tokens, self.head, index))
        {
            self.mood = Mood::Statement;
        } else if is_reader(token)
            && token.word != "your"
            && !is_finite(previous)
            && !is_participle(previous)
            && !previous.among(&PREPOSITIONS)
        {
            (self.of_others, self.embedded) = (false, false);
            let is_past = tokens.get(index + 1).is_some_and(is_participle);
            self.mood = match self.mood {
                Mood::Preamble => Mood::Preamble,
                _ if is_past => Mood::Statement,
                _ => Mood::Order,
            };
        } else if token.is("that which who whether how what why where")
            && (!previous.among(&PREPOSITIONS) || token.is("how why"))
            || token.among(&SUBORDINATORS) && !token.is("as")
        {
            let acts = tokens.get(index + 1).is_some_and(|next| next.word.ends_with("ing"));
            self.embedded |= !acts;
        } else if token.among(&ACTORS) && !token.text.starts_with(char::is_uppercase) || token.is("i i'll i'm i've") {
            let is_everyone = previous.is("this all each every any") && token.word.contains("agent");
            if is_everyone && is_undecided && previous.is("this") {
                self.mood = Mood::Order;
            }
            if token.is("i we") && self.mood == Mood::Fragment {
                self.mood = Mood::Statement;
            }
            // "Let the lead do it".
            self.of_others |= index <= self.head + 2 && tokens[self.head].is("let have");
            self.of_others |= is_undecided
                && !is_everyone
                && !(self.mood == Mood::Preamble && tokens[self.head + 1].word.ends_with("ing"));
        } else if self.mood == Mood::Fragment
            && self.of_others
            && previous.among(&ACTORS)
            && previous.word.ends_with('s')
            && is_verb(token)
        {
            self.mood = Mood::Statement;
        } else if self.mood == Mood::Fragment && token.is("must should shall") {
            // A lone capitalised word before "must use" is somebody's name. Before "must be" it is a thing.
            let is_named = index == self.head + 1 && is_proper_name(previous) && !next_is("be not never");
            self.of_others |= is_named;
            self.mood = if self.of_others { Mood::Statement } else { Mood::Order };
        } else if self.mood == Mood::Fragment
            && is_finite_at(tokens, index)
            && !token.among(&CALL_NOUNS)
            && !is_plural_object(tokens, self.head, index)
            && (!previous.among(&DETERMINERS) || previous.is("this") && index == self.head + 1)
        {
            self.mood = if tokens[index + 1..].iter().take(3).any(|next| next.is("must should")) {
                Mood::Fragment
            } else {
                Mood::Statement
            };
        }
    }
}

/// "You were spawned with…", "your output is passed to…", but not "you are expected to…".
fn is_done_to_reader(previous: &Token, token: &Token) -> bool {
    let grants = "expected required allowed limited restricted equipped encouraged asked given provided supposed permitted granted tasked";
    (previous.is("you are were is been you're") || previous.is("be") && token.is("passed given spawned invoked called"))
        && is_participle(token)
        && !token.is(grants)
}

/// "Your colleague will…", "your caller started…".
fn is_about_another(tokens: &[Token], head: usize, index: usize) -> bool {
    tokens[head].is("your") && index == head + 2 && (tokens[index].is("will has had") || is_participle(&tokens[index]))
}

fn negates(tokens: &[Token], index: usize) -> bool {
    let token = &tokens[index];
    let next_is = |words: &str| tokens.get(index + 1).is_some_and(|next| next.is(words));
    let is_preferred_to =
        token.is("over") && tokens[..index].iter().rev().take(12).any(|it| it.is("prefer favor favour use preferred"));
    token.among(&NEGATORS) && !next_is("forget hesitate only just") && !(token.is("skip") && next_is("to"))
        || token.is("instead") && next_is("of")
        || token.is("rather") && next_is("than")
        || token.is("unlike")
        || token.is("stop") && tokens.get(index + 1).is_some_and(|next| next.word.ends_with("ing"))
        || is_preferred_to
}
