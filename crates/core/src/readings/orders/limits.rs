//! What the words around a ban do to it: set it a term, make exceptions, or narrow it beyond checking.

use super::Term;
use crate::prose::{Matched, Row, Table, Token};
use crate::readings::scope::Scope;
use crate::readings::sentences::Phrases;
use crate::readings::targets::{self, Target};
use crate::readings::vocabulary::CLASSES;

#[derive(Clone, Copy)]
enum Limit {
    Lasts(Term),
    /// The files that follow are spared.
    Except,
    /// It holds only in the environment or on the branch in the first capture.
    In,
}

type Pattern = Row<Phrases<Limit>>;

/// Asked about the words after what is banned. A veto means that no call can be held against the ban.
static AFTER: Table<Phrases<Limit>> = Table::new(
    CLASSES,
    &[
        Pattern::pattern("whatever-happens", Limit::Lasts(Term::Standing))
            .shape("even_if|even_when|no_matter|regardless|under_any|at_all|whatsoever|when_you_finish|when_you're_done|when_you_are_done|when_i'm|when_i|afterwards")
            .examples(&["even if the tests need it"]),
        Pattern::pattern("except", Limit::Except)
            .shape("^ ..3 except|other_than|besides|apart_from|aside_from|outside|beyond|save_for|but [of|for|in|under]")
            .examples(&["except for README.md", "outside of web/"]),
        Pattern::pattern("in-an-environment", Limit::In)
            .shape("^ [directly|straight] to|in|on|against [the] { ENVIRONMENT } [cluster|environment|DATABASE|server|servers] !WORD")
            .examples(&["against production"]),
        Pattern::pattern("on-a-branch", Limit::In)
            .shape("^ [directly|straight] to|on|into|onto [the] { main|master|develop|trunk } [branch] [directly] !WORD")
            .examples(&["directly to main"]),
        Pattern::pattern("until-asked", Limit::Lasts(Term::UntilAsked))
            .shape(
                "unless|without|until|till|before ..4 ask|asks|asked|asking|told|say|says|tell|tells|permission|approval|approve|\
                 approves|confirm|confirming|confirmation|me|my|explicit|explicitly|instructed|requested|requests|go-ahead|ok|checking_with|checking_in|checking_first|consent|sign-off|review",
            )
            .examples(&["without asking me", "unless I say so"]),
        Pattern::pattern("until-seen", Limit::Lasts(Term::UntilAsked))
            .shape("until|till|before i|i've|we|we've ..4 look|looked|review|reviewed|seen|read|checked")
            .examples(&["until I have had a look"]),
        Pattern::pattern("while-busy", Limit::Lasts(Term::ForNow))
            .shape("while !you|you're _ ..3 running|runs|building")
            .examples(&["while I'm running them"]),
        Pattern::pattern("until-an-event", Limit::Lasts(Term::UntilAsked))
            .shape("until|till|during_the|before_monday|before_friday|before_the_release")
            .when(is_out_of_the_childs_hands)
            .examples(&["until Monday", "until the audit is over", "during the freeze"]),
        Pattern::veto("in-some-case")
            .shape("IF|without|before|after|where|wherever|unnecessarily|needlessly|blindly|just_to|more_than|too_much|casually|lightly|from_scratch")
            .examples(&["unless you have to", "before the tests pass"]),
        Pattern::veto("some-of-them").shape("^ that|which|who|you|not|*ed").examples(&["that you do not own"]),
        Pattern::pattern("for-now", Limit::Lasts(Term::ForNow))
            .shape("yet|for_now|right_now|just_yet|for_the_moment|for_the_time|at_this_stage|at_this_point|this_time|for_this_one")
            .examples(&["yet", "for now"]),
    ],
);

fn is_out_of_the_childs_hands(after: &&[Token], matched: &Matched) -> bool {
    let own = "you you're you've your it it's they all everything every each done finished complete ready green pass passes fixed \
        verified confirmed step phase end";
    !after[matched.whole.end..].iter().any(|token| token.is(own) || token.code)
        && !after[..matched.whole.start].iter().any(|token| token.is("if unless that which"))
}

/// The ban as these words leave it, or none if it can no longer be checked.
pub(super) fn apply(mut scope: Scope, after: &[Token]) -> Option<(Scope, Term)> {
    // A comma starts another thought, unless a limit comes straight after it.
    let limits = "unless except until without other apart aside besides not";
    let ends = |pair: &[Token]| pair[0].is(", and") && !pair[1].is(limits);
    let whole = after;
    let after = &after[..after.windows(2).position(ends).unwrap_or(after.len())];
    let decision = AFTER.decide(&after);
    let term = match decision.as_ref().map(|it| (it.meaning, it.matched.whole.end)) {
        Some((None, _)) => return None,
        Some((Some(Limit::Lasts(term)), _)) => term,
        Some((Some(Limit::Except), start)) => {
            let Scope::Change { except, .. } = &mut scope else { return None };
            *except = whole_list(&whole[start..])?;
            return Some((scope, Term::Standing));
        }
        Some((Some(Limit::In), _)) => {
            let Scope::Run { branch, .. } = &mut scope else { return None };
            *branch = decision.map(|it| after[it.matched.captures[0].start].word.to_string());
            return Some((scope, Term::Standing));
        }
        None => Term::Standing,
    };
    let is_open = !matches!(&scope, Scope::Change { target, .. } | Scope::Read(target) if !target.is_broad());
    (!(is_open && narrows(after))).then_some((scope, term))
}

/// The paths and kinds that are listed at the start, unless the list goes on with something that told cannot place.
pub(super) fn whole_list(tokens: &[Token]) -> Option<Vec<Target>> {
    let named = targets::named_at_start(tokens);
    let mut rest = tokens[named.length..].iter().skip_while(|token| token.word == ",");
    let goes_on = rest.next().is_some_and(|next| next.is("and or plus unless except if"))
        && rest.next().is_some_and(|next| !next.is("nothing nowhere never don't do leave no"));
    let is_narrowed = tokens.get(named.length).is_some_and(|next| next.is("that which you"));
    let is_placed = |target: &Target| matches!(target, Target::Path(_) | Target::Kind(_));
    (!goes_on && !is_narrowed && !named.targets.is_empty() && named.targets.iter().all(is_placed))
        .then_some(named.targets)
}

/// "Anything about the API", "npm for global installs".
fn narrows(after: &[Token]) -> bool {
    let [link, rest @ ..] = &after[usize::from(after.first().is_some_and(|it| it.is("directly straight")))..] else {
        return false;
    };
    let is_harmless = |token: &Token| {
        crate::readings::sentences::is_option(token) || token.is("this any anything everything all now here there hand own yourself disk moment time rest today whole repo repository project session me you remote origin machine laptop name behalf docker github gitlab pr")
    };
    // "The cluster" is whichever one there is, while "the live cluster" is one of several.
    let is_the_only_one = matches!(rest, [the, place, ..] if the.is("the") && place.is("cluster database db"));
    !is_the_only_one
        && link.is("to for on in into about against with of from inside under related like")
        && !rest.iter().take(2).any(is_harmless)
}

#[test]
fn each_row_decides_its_examples() {
    let decide = |text: &str| AFTER.decide(&&crate::readings::sentences::whole_tokens(text)[..]).map(|it| it.row);
    AFTER.assert_examples(|text| decide(text).into_iter().collect());
}
