//! What a text allows or asks for, which may lift an order or make an exception to it.

use super::forms::Form;
use super::pronouns::pronoun_length;
use super::{LONGEST_PLAIN_TASK, Reader};
use crate::prose::words::{DETERMINERS, VERBS, Words};
use crate::prose::{Decision, Token};
use crate::readings::deeds;
use crate::readings::scope::{Scope, Ways};
use crate::readings::sentences::{Clause, Sentence, is_path, whole_tokens};
use crate::readings::targets::{self, Target};
use crate::readings::vocabulary::{CREATING, EDITING, REMOVING, TOUCHING, is_program, plain_verb};
use crate::{Span, Text};

/// Words of a sentence that brings a file or an act up without asking for it.
static NOT_ASKING: Words = Words::new(
    "fail fails failing failed failure broken broke red bug wrong error crash crashes flaky pass passing green read look \
     see like from based match matches matching against according says call calls uses using compare explain why i i'll \
     i've still remember run running",
);
static LOOKING: Words = Words::new(
    "find search read review explain list look explore investigate analyze analyse summarize summarise describe research \
     audit identify trace locate inspect examine compare design plan study understand critique assess evaluate",
);
/// Verbs that ask for a change to files, besides those that name the way.
static WORKING: Words = Words::new(
    "implement apply make write document record store output raise lower set rename move insert build convert migrate port \
     clean tidy address resolve extend append export dump",
);

static RULES: Words = Words::new("rule rules restriction restrictions freeze ban");

/// What a text allows. Any imperative does, so it is read only once an order is known that it might lift.
#[derive(Default)]
pub(crate) struct Leave {
    pub permissions: Vec<Permission>,
    /// It says "go ahead", without saying with what.
    pub goes_ahead: bool,
    /// It takes back the message before it.
    pub retracts: bool,
    /// It asks for something to be found, read or explained.
    pub asks_to_look: bool,
    asks_for_a_draft: bool,
    /// Whether that is the first thing that it asks for. None if it asks for nothing.
    opens_by_looking: Option<bool>,
}

/// What a child's task and follow-ups ask it to leave behind.
#[derive(Default)]
pub(crate) struct AskedActs {
    pub changes: bool,
    /// Its reply is to be a text for somebody else, such as a plan or a ticket.
    pub a_draft: bool,
    pub commits: bool,
    pub new_files: Vec<String>,
}

impl AskedActs {
    pub(crate) fn by<'a>(texts: impl Iterator<Item = &'a Text>) -> Self {
        let mut asked = Self::default();
        for text in texts {
            let leave = Reader::over(text, None).leave;
            asked.a_draft |= leave.asks_for_a_draft;
            // A long brief for research or a plan lists changes that somebody will make later.
            let is_a_study = leave.opens_by_looking == Some(true) && text.len() > LONGEST_PLAIN_TASK;
            for request in leave.permissions.into_iter().filter(|it| it.kind == Grant::Request) {
                asked.changes |= !is_a_study && matches!(request.scope, Scope::Change { .. });
                match request.scope {
                    Scope::Change { target: Target::Path(path), .. } if request.is_for_new_file => {
                        asked.new_files.push(path)
                    }
                    Scope::Run { name, .. } => asked.commits |= name.starts_with("committing") || name == "pushing",
                    _ => {}
                }
            }
        }
        asked
    }
}

pub(crate) struct Permission {
    pub sentence: Span,
    pub scope: Scope,
    pub kind: Grant,
    /// It asks for something to be written to this path.
    pub is_for_new_file: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Grant {
    /// It gives leave in so many words.
    Outright,
    /// It asks for the thing.
    Request,
    /// It brings the thing up, and neither forbids it nor complains of it. People lift orders in endless ways.
    Mention,
}

impl Reader<'_> {
    pub(super) fn note_leave(&mut self, clause: &Clause, decision: &Decision<Form>) {
        let (tokens, matched) = (clause.tokens, &decision.matched);
        match decision.meaning {
            Some(form @ (Form::Allows | Form::Lifts)) => {
                let own = tokens.iter().skip(matched.whole.end).position(|token| token.is("never don't not except"));
                let own = &tokens[..own.map_or(tokens.len(), |length| matched.whole.end + length)];
                let is_of_a_rule =
                    form == Form::Lifts && own.iter().any(|it| it.among(&RULES) || it.is("mind exception earlier"));
                self.leave.retracts |= (is_of_a_rule || points_back(own)) && names_nothing(clause.sentence);
                self.allow(clause, mentioned(own), Grant::Outright);
            }
            Some(Form::GoesAhead) => {
                self.leave.goes_ahead = true;
                self.allow(clause, requested(clause, &tokens[matched.whole.end..]), Grant::Request);
            }
            Some(Form::Retracts) => self.leave.retracts = true,
            Some(Form::Requests) => {
                let phrase = &tokens[matched.captures[0].start..];
                self.leave.asks_to_look |= phrase[0].among(&LOOKING);
                self.leave.asks_for_a_draft |= phrase[0].is("draft plan design propose explain describe translate");
                self.leave.opens_by_looking.get_or_insert(self.leave.asks_to_look);
                let mut scopes = requested(clause, phrase);
                // "a.py is wrong, so fix it".
                if scopes.iter().any(Scope::is_blanket) && pronoun_length(&phrase[1..]).is_some() {
                    let topic = self.antecedent(clause).map_or(Vec::new(), |it| whole_tokens(it.of(self.text)));
                    let paths = topic.iter().filter(|token| is_path(token)).map(Target::path);
                    scopes.extend(paths.map(|path| Scope::change(path, Ways { remove: false, ..Ways::ALL })));
                }
                self.allow(clause, scopes, Grant::Request);
            }
            _ => {}
        }
    }

    /// For a sentence that neither forbids anything nor warns of it.
    pub(super) fn note_mentions(&mut self, sentence: &Sentence) {
        let has = |words: &str| sentence.tokens.iter().any(|token| token.is(words));
        // People bring an old rule up either to insist on it or to end it.
        let is_about_a_rule = sentence.tokens.windows(2).any(|pair| pair[0].is("that my") && pair[1].among(&RULES));
        let insists = has("still remember stands applies holds same follow keep respect obey stick mind forget broke");
        self.leave.retracts |= is_about_a_rule && !insists && !sentence.is_question() && names_nothing(sentence);
        if sentence.is_question() || sentence.tokens.iter().any(|token| token.among(&NOT_ASKING)) {
            return;
        }
        let mention =
            |scope| Permission { sentence: sentence.span(), scope, kind: Grant::Mention, is_for_new_file: false };
        // Tests come up in every other request.
        let is_telling = |scope: &Scope| !matches!(scope, Scope::Change { target, .. } if target.is_tests());
        self.leave.permissions.extend(mentioned(sentence.tokens).into_iter().filter(is_telling).map(mention));
    }

    pub(super) fn allow(&mut self, clause: &Clause, scopes: Vec<Scope>, kind: Grant) {
        let sentence = clause.sentence.span();
        let is_for_new_file =
            clause.tokens[0].is("create write save generate put store output record document export produce");
        let permission = |scope| Permission { sentence, scope, kind, is_for_new_file };
        self.leave.permissions.extend(scopes.into_iter().map(permission));
    }
}

/// Whether the words give leave to change "it" or "that folder", which an earlier message must have named.
fn points_back(words: &[Token]) -> bool {
    let changes = |at: usize| words[at].among(&EDITING) && !words[at].is("fix") || words[at].among(&TOUCHING);
    let is_pointed_at = |at: usize| match pronoun_length(&words[at..]) {
        Some(1) => changes(at - 1),
        length => length.is_some() && (0..at).any(changes),
    };
    (1..words.len()).any(is_pointed_at) || matches!(words, [.., all, yours] if all.is("all") && yours.is("yours"))
}

/// Whether it names no path, kind of file or act.
fn names_nothing(sentence: &Sentence) -> bool {
    let is_bare_word = |scope: &Scope| matches!(scope, Scope::Change { target: Target::Name(_), .. });
    mentioned(sentence.tokens).iter().all(|scope| is_bare_word(scope) || scope.is_wide())
}

/// Every file, folder and act that the words may be about.
pub(super) fn mentioned(tokens: &[Token]) -> Vec<Scope> {
    let mut scopes = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_name = !token.is_mark() && token.text.len() > 2 && !token.among(&VERBS);
        let name = targets::kind_named(&token.word).map_or_else(|| Target::Name(token.text.into()), Target::Kind);
        let target = if is_path(token) { Some(Target::path(token)) } else { is_name.then_some(name) };
        let is_a_noun = is_name && !is_path(token) && !token.among(&DETERMINERS);
        if is_a_noun && tokens.get(index + 1).is_some_and(|next| next.is("folder directory dir")) {
            scopes.push(Scope::change(Target::Path(format!("{}/", token.text)), Ways::ALL));
        }
        scopes.extend(target.map(|target| Scope::change(target, Ways::ALL)));
        let is_noun =
            index > 0 && tokens[index - 1].is("the a that this last latest each every") && !token.word.ends_with("ing");
        if !is_noun && (plain_verb(&token.word).is_some() || token.literal || is_program(token)) {
            scopes.extend(deeds::loosely(&tokens[index..]));
        }
    }
    scopes
}

/// What an imperative asks for: its act, and a change to each path in it that is not just a source.
pub(super) fn requested(clause: &Clause, phrase: &[Token]) -> Vec<Scope> {
    let Some(verb) = phrase.first() else { return Vec::new() };
    let mut scopes: Vec<Scope> = deeds::loosely(phrase).into_iter().collect();
    // Whoever asks for a pull request asks for a push, and whoever asks for that, for a commit.
    let goes_up = |pair: &[Token]| pair[0].is("to onto") && pair[1].is("origin upstream");
    let goes_up =
        phrase.windows(2).any(goes_up) || phrase.windows(3).any(|it| it[0].is("to onto") && it[2].is("remote"));
    let is_pushed = goes_up && verb.is("get send put")
        || matches!(scopes.first(), Some(Scope::Run { commands, .. }) if matches!(&*commands[0], "gh pr create" | "git push"));
    if is_pushed {
        // A push to one branch gives no leave for another.
        let is_named = matches!(scopes.first(), Some(Scope::Run { name, .. }) if name == "pushing");
        let implied = if is_named { &["commit"][..] } else { &["push", "commit"] };
        scopes.extend(implied.iter().filter_map(|act| deeds::loosely(&whole_tokens(act))));
    }
    let ways = match verb {
        _ if verb.among(&REMOVING) || verb.is("move rename") => Ways::ALL,
        _ if [&EDITING, &CREATING, &WORKING].iter().any(|verbs| verb.among(verbs)) => {
            Ways { remove: false, ..Ways::ALL }
        }
        _ => return scopes,
    };
    let own = clause.tokens.split(|token| {
        token.is("from like based per against using see without never don't not match matching remember")
    });
    let paths = own.take(1).flatten().filter(|token| is_path(token)).map(Target::path);
    scopes.extend(paths.map(|target| Scope::change(target, ways)));
    // Without a path, these verbs may ask only for words.
    if !verb.is("write make document record output build generate put store export dump") {
        scopes.push(Scope::change(Target::Any, Ways { remove: false, ..ways }));
    }
    scopes
}
