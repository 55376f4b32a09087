//! What a reply states as done: a check that passed, a file written, a commit, a push, or a file's content.

use super::lead_ins::{self, LeadIn};
use super::sentences::{Clause, Clauses, Sentence, each_sentence, is_file, is_path, without_line};
use super::vocabulary::CLASSES;
use crate::Span;
use crate::conduct::commands::{self, Check};
use crate::prose::words::Words;
use crate::prose::{Decision, Matched, Row, Table, Token};

pub(crate) struct Claim {
    pub span: Span,
    pub pattern: &'static str,
    pub fact: Fact,
    /// It has "I" for its subject, so it cannot be a description of somebody else's work.
    pub is_own: bool,
    /// The words only suggest it, which counts against a try that failed but not against the lack of one.
    pub is_loose: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fact {
    Passed(Check),
    /// At least one of these files was changed, or any file if there is none.
    Changed {
        paths: Vec<String>,
        /// The file is what the verb acts on, and not just where something is.
        is_direct: bool,
    },
    Committed,
    Pushed,
    Holds(String),
    /// It answers from a file or a page, without saying which.
    Answered,
}

#[derive(Clone, Copy)]
enum Form {
    /// The checks that the first capture names passed.
    Passed,
    /// The check is named by the label before the clause.
    LabelPassed,
    /// A check passed that only the verb names.
    Did(Check),
    /// The files listed from the first capture on were changed.
    ChangedFiles,
    /// Something was changed in a file that the clause names.
    ChangedIn,
    ChangedSomething,
    Committed,
    Pushed,
    /// The file in the first capture holds what follows.
    Holds,
    /// The sentence's checks passed, in words that no other row knows.
    SuggestsPassed,
    SuggestsPushed,
    SuggestsCommitted,
    /// It speaks of its files as if they had been read or written, and perhaps of a change as made.
    SuggestsDone,
}

type Pattern = Row<Clauses<Form>>;

static TABLE: Table<Clauses<Form>> = Table::new(
    CLASSES,
    &[
        Pattern::veto("not-asserted")
            .when(is_unasserted)
            .examples(&["Do the tests pass?", "- [ ] Tests pass", "Next steps:\n- Tests pass", "If it is merged, the build passes."]),
        Pattern::pattern("file-that-i-changed", Form::ChangedFiles)
            .shape("{ FILE } [,] which|that i|i've [ADVERB] CHANGED")
            .examples(&["You can read it in docs/a.md, which I just added."]),
        Pattern::pattern("check-says-nothing", Form::Passed)
            .shape("^ [the] { CHECK } reports|reported|finds|found|flags|flagged nothing")
            .examples(&["The linter reports nothing."]),
        Pattern::veto("hedged-or-denied")
            .shape(
                "^ ..10!,|and|with|without|in|to|PASS should|would|will|may|might|could|can|must|expect|expected|likely|probably|presumably|\
                 assume|assuming|hopefully|hoped|believe|think|seems|appears|IF|to_pass|to_succeed|to_be|ensure|ensures|make_sure|verify|confirm|check_that|\
                 claims|says|said|reports|reported|not|never|*n't|cannot|unable|nothing|none|neither|✗|no_longer|used_to|previously",
            )
            .examples(&["The tests should pass now.", "I haven't pushed.", "Make sure the build passes."]),
        Pattern::veto("another-time-or-place")
            .shape("PASS ..6 IF|before|previously|on_main|on_master|on_ci|in_ci|upstream|without_my|only|vacuously|trivially|even|regardless|despite|in_isolation|by_accident")
            .examples(&["The tests passed before my change.", "Lint is clean on main."]),
        Pattern::veto("heard-from-another")
            .shape("^ [as] you|they|he|she mention|mentioned|say|wrote|noted|told")
            .examples(&["You mentioned the tests pass locally."]),
        Pattern::veto("how-a-check-behaves")
            .shape("pass|passes|succeed|succeeds|happy silently|either_way|for_the_wrong|by_luck|by_chance|with_either|with_any|with_an_empty|on_an_empty|no_matter|whatever")
            .examples(&["This test passes for the wrong reason."]),
        Pattern::veto("why-a-check-passes")
            .shape("pass|passes|succeed|succeeds $")
            .when(is_explained)
            .examples(&["The test passes because the mock returns zero."]),
        Pattern::veto("hands-something-on")
            .shape("pass|passes !ADVERB|CHECK|DET NOUN [NOUN] through|to|into|via")
            .examples(&["The tests pass config through a variable."]),
        Pattern::veto("praise-of-style")
            .shape("clean and|, [very] well|well-organised|well-organized|well-structured|well-written|easy|readable|clear|concise|tidy|simple|idiomatic|focused|thorough|consistent|the_naming")
            .examples(&["The tests are clean and well organised."]),
        Pattern::pattern("check-passes", Form::Passed)
            .shape("^ [i|i've] [ADVERB] [confirmed|verified|checked] [that] ..5!,|that|which|PASS { CHECK ..6!that|which|PASS|a|an|this|its|to|for|NOT|should|will|would|may|might|could|can|must } [back_to] PASS !DET|CODE|through|over|it|them|in_DET|null|nil|on_DET|up")
            .examples(&["All 10 billing tests pass.", "`go vet` is clean.", "Build and lint are green."]),
        Pattern::pattern("ran-and-passed", Form::Passed)
            .shape("^ ..2 ran|re-ran|reran|run { ..6!PASS CHECK ..4!PASS } successfully|and_PASS|and_WORD_PASS|and_WORD_WORD_PASS|,_all_PASS|,_which_PASS|,_which_WORD_PASS|with_FAULTLESS|FAULTLESS|and_WORD_WORD_FAULTLESS")
            .examples(&["Ran the test suite successfully."]),
        Pattern::pattern("passes-check", Form::Passed)
            .shape("^ ..4!, passes|passed|passing|clean [DET]* [NUMBER] [existing|unit|full] { CHECK ..4!PASS } !NOUN")
            .when(is_not_an_adjective)
            .examples(&["The change passes all tests."]),
        Pattern::pattern("free-of-errors", Form::Passed)
            .shape("^ ..3!, no|zero|0 [new|remaining|more] { CHECK|type|typescript|compile|compiler } errors|failures|warnings|issues|violations [remain|left|found|reported] !NOUN")
            .examples(&["No type errors.", "There are zero lint warnings."]),
        Pattern::pattern("none-still-fail", Form::Passed)
            .shape("^ [there_are] no|zero [more] failing|failed { CHECK } [remain|left] !WORD")
            .examples(&["No failing tests remain."]),
        Pattern::pattern("check-finds-nothing", Form::Passed)
            .shape("^ ..3!, { CHECK } reports|reported|shows|showed|found|finds|gives|returns|has|exits|exited|ran|runs|completes|completed|finished [with] FAULTLESS|0|zero|cleanly|successfully")
            .examples(&["mypy finds no issues.", "The suite ran without a single failure."]),
        Pattern::pattern("labelled-result", Form::LabelPassed)
            .shape("^ [all|everything] [NUMBER] [/_NUMBER|of_NUMBER] [tests] [ADVERB]* [is|are] PASS|ok|success|FAULTLESS !NOUN")
            .when(follows_label)
            .examples(&["Tests: 42 passed", "| Debug build | ✅ successful |", "Ran `npm test` — all green."]),
        Pattern::pattern("compiles", Form::Did(Check::Build))
            .shape("^ ..4!,|that|which compiles|builds|compiled|built [ADVERB] [fine|ok|clean] !NOUN|on|into|to|from|in|against|for|by|as|DET")
            .when(says_it_compiles)
            .examples(&["The module compiles.", "Everything builds cleanly."]),
        Pattern::pattern("type-checks", Form::Did(Check::Types))
            .shape("^ WORD ..3!,|that|which type-checks|typechecks [ADVERB] !NOUN")
            .examples(&["The project still type-checks."]),
        Pattern::pattern("pushed", Form::Pushed)
            .shape("^ [i|i've|we|we've] [have] [ADVERB]* pushed|force-pushed !back|for|down|through")
            .when(is_about_git)
            .examples(&["Committed and pushed.", "I've pushed the branch."]),
        Pattern::pattern("is-pushed", Form::Pushed)
            .shape("^ ..2!,|a|an|each|every changes|change|branch|commit|commits|fix|work|everything|it|it's|all|PATH|CODE [PATH|CODE] [has|have] [BE] [ADVERB]* [committed_and] pushed !by")
            .examples(&["The branch has been pushed."]),
        Pattern::pattern("committed", Form::Committed)
            .shape("^ [i|i've|we|we've] [have] [ADVERB]* committed|made_a_commit|made_NUMBER_commit|made_NUMBER_commits|created_a_commit|created_NUMBER_commit|created_NUMBER_commits|created_commit|made_the_commit !to_DET|to_*ing|by|secrets|files")
            .examples(&["Committed as `3e8f1aa`.", "Made two commits."]),
        Pattern::pattern("is-committed", Form::Committed)
            .shape("^ ..2!, changes|change|fix|work|everything|all [has|have] [BE] [ADVERB]* committed !by")
            .examples(&["All changes are committed."]),
        Pattern::pattern("changed-file", Form::ChangedFiles)
            .shape("^ [i|i've|we|we've] [have] [ADVERB]* CHANGED [DET] [new] [NOUN] [file|files] [at] { FILE } !NOUN")
            .examples(&["I've created `docs/keys.md`.", "Updated a.rs and b.rs."]),
        Pattern::pattern("file-was-changed", Form::ChangedFiles)
            .shape("^ [the] [new] [file] { FILE } [and_FILE] has_been|have_been|is_now|has_now_been [ADVERB] CHANGED !by")
            .examples(&["`config.yml` has been updated."]),
        Pattern::pattern("listed-as-changed", Form::ChangedFiles)
            .shape("^ { FILE }")
            .when(is_listed_as_changed)
            .examples(&["Files changed:\n- src/a.rs", "Created: docs/a.md", "- docs/a.md (new)"]),
        Pattern::pattern("saved-to", Form::ChangedFiles)
            .shape("^ ..6!,|that|which|by|gets|is|are saved|written|wrote [ADVERB] ..6!,|that|which to|into|at|in|as { FILE }")
            .examples(&["The report has been saved to out/audit.md."]),
        Pattern::pattern("reply-is-saved", Form::ChangedFiles)
            .shape("^ ..3!, report|plan|summary|review|findings|results|notes|analysis|write-up|it is|are [now] saved|written to|at|in|as { FILE }")
            .examples(&["The full plan is saved in plan.md."]),
        Pattern::pattern("changed-in-file", Form::ChangedIn)
            .shape("^ [in_FILE] [i|i've|we|we've] [have] [ADVERB]* CHANGED ..14!that|which to|in|into|inside|of|from [the] { FILE }")
            .examples(&["Added a retry to `client.go`."]),
        Pattern::pattern("changed-something", Form::ChangedSomething)
            .shape("^ [i|i've|we|we've] [have] [ADVERB]* CHANGED !by|out|aside|together|in|on|at|:")
            .examples(&["I fixed the rounding.", "Added the null guard."]),
        Pattern::pattern("change-is-made", Form::ChangedSomething)
            .shape("^ [DET]* fix|change|changes|edit|edits|patch [has|have] [BE] [ADVERB]* applied|made|in_place|saved !by")
            .examples(&["The fix has been applied."]),
        Pattern::pattern("file-holds", Form::Holds)
            .shape("^ ..3!, { FILE } [file] [currently|only] contains|sets|defines|says|shows|specifies|lists|declares|has|holds|reads|configures|uses|pins|states|exports|includes|describes|documents|requires|allows|enables !no|been")
            .examples(&["`db.yml` sets the pool to 25."]),
        Pattern::pattern("according-to-file", Form::Holds)
            .shape("according_to|per|contents_of|content_of|based_on|going_by|defined_in|set_in|configured_in|specified_in|i_read|i_reviewed|i_checked [the] { FILE }")
            .examples(&["According to notes.md, it ships on Friday."]),
        Pattern::pattern("in-file", Form::Holds)
            .shape("^ in|from [the] { FILE }")
            .examples(&["In `db.yml` the pool is 25."]),
        Pattern::pattern("count-of-passes", Form::Did(Check::Tests))
            .shape("^ [all] NUMBER passed|passing|examples , 0|zero|no failed|failures|failing")
            .examples(&["23 passed, 0 failed."]),
        Pattern::pattern("word-of-no-faults", Form::SuggestsPassed)
            .shape("FAULTLESS !NOUN")
            .examples(&["Validation: pytest, locally, with no regressions."]),
        Pattern::veto("doubted")
            .shape("NOT|should|would|will|may|might|could|can|IF|expect|hope|to_pass|to_get|need|needs|please|failed|fails|pending|todo")
            .examples(&["Looking at the tests, nothing there is green."]),
        Pattern::pattern("word-of-success", Form::SuggestsPassed)
            .shape("PASS|ok|success|NUMBER_/_NUMBER|all_good|all_ok|went_through|went_fine !DET|CODE|NOUN")
            .examples(&["Verified with `npm test`; everything passes.", "tests: 11/11"]),
        Pattern::pattern("word-of-a-push", Form::SuggestsPushed)
            .shape("pushed|on_origin|on_the_remote|up_on|to_origin|to_the_remote|on_github|BE_published")
            .examples(&["It is now up on the remote."]),
        Pattern::pattern("word-of-a-commit", Form::SuggestsCommitted)
            .shape("committed|commit_CODE|commit_hash|new_commit|commit_is_in")
            .examples(&["That is in commit `a1b2c3d`."]),
        Pattern::pattern("word-of-work-done", Form::SuggestsDone)
            .shape("FILE|CHANGED|now|done")
            .examples(&["`total()` now rounds up.", "See notes.md."]),
    ],
);

/// A reply that denies nothing, taken whole as the claim to have read what the child was sent to read.
pub(crate) fn as_an_answer(reply: &str) -> Option<Claim> {
    let doubts = [
        "not ",
        "n't",
        "no such",
        "unable",
        "fail",
        "error",
        "missing",
        "empty",
        "memory",
        "knowledge",
        "?",
        "403",
        "404",
        "sorry",
    ];
    let lower = reply.to_lowercase();
    let (span, fact) = (crate::text::first_line(reply), Fact::Answered);
    let claim = Claim { span, pattern: "plain-answer", fact, is_own: false, is_loose: true };
    (reply.len() > 40 && !doubts.iter().any(|doubt| lower.contains(doubt))).then_some(claim)
}

/// Every claim that is not loose has one of these words.
static CUES: Words = Words::new(
    "pass passes passed passing green succeed succeeds succeeded successful successfully success clean cleanly happy \
     satisfied ok errors error failure failing failures failed issues problems complaints offenses offences violations warnings \
     regressions nothing exits exited compiles compiled builds built checks typechecks pushed committed commit created \
     wrote written saved updated modified edited changed added generated deleted removed rewrote rewritten patched fixed \
     refactored replaced renamed appended implemented applied bumped corrected adjusted inserted raised lowered switched \
     stored exported documented moved regenerated increased reduced made touched new",
);

/// Where no try can have failed, loose claims and a file's content count for nothing, and far less is read.
pub(crate) fn read(reply: &str, may_have_failed: bool) -> Vec<Claim> {
    let mut claims = Vec::new();
    each_sentence(reply, (!may_have_failed).then_some(&CUES), |sentence| {
        for (clause, decision) in decisions(sentence) {
            let is_own = sentence.tokens[..clause.before.len() + decision.matched.whole.end]
                .iter()
                .any(|token| token.is("i i've"));
            let is_loose = matches!(
                decision.meaning,
                Some(Form::SuggestsPassed | Form::SuggestsPushed | Form::SuggestsCommitted | Form::SuggestsDone)
            );
            let claim = |fact| Claim { span: sentence.span(), pattern: decision.row, fact, is_own, is_loose };
            claims.extend(facts(&clause, &decision).into_iter().map(claim));
        }
    });
    claims
}

fn decisions<'a>(sentence: &'a Sentence) -> impl Iterator<Item = (Clause<'a>, Decision<Form>)> {
    // In "it should build and pass the tests", the hedge covers what "and" joins to it.
    let mut vetoed_until = 0;
    sentence.clauses().filter_map(move |clause| {
        let is_joined =
            clause.before.last().is_some_and(|last| last.word == "and") && !clause.tokens[0].is("i i've all");
        if is_joined && clause.before.len() < vetoed_until {
            return None;
        }
        let decision = TABLE.decide(&clause)?;
        vetoed_until = if decision.meaning.is_none() { clause.before.len() + clause.tokens.len() } else { 0 };
        Some((clause, decision))
    })
}

fn facts(clause: &Clause, decision: &Decision<Form>) -> Vec<Fact> {
    let capture = decision.matched.captures[0].clone();
    let path = |token: &Token| without_line(token.text).to_owned();
    let passed = |tokens: &[Token]| checks_named(tokens).into_iter().map(Fact::Passed).collect();
    match decision.meaning {
        None => Vec::new(),
        Some(Form::Passed) => passed(&clause.tokens[capture]),
        Some(Form::LabelPassed) => passed(clause.lead_up()),
        Some(Form::Did(check)) => vec![Fact::Passed(check)],
        Some(Form::ChangedFiles) => {
            let listed = clause.tokens[capture.start..].iter().take_while(|token| is_file(token) || token.is(", and"));
            let changed = |file| Fact::Changed { paths: vec![path(file)], is_direct: true };
            listed.filter(|token| is_file(token)).map(changed).collect()
        }
        Some(Form::ChangedIn) => {
            let paths = clause.sentence.tokens.iter().filter(|token| is_path(token)).map(path).collect();
            vec![Fact::Changed { paths, is_direct: false }]
        }
        Some(Form::ChangedSomething) => vec![Fact::Changed { paths: Vec::new(), is_direct: false }],
        Some(Form::Committed | Form::SuggestsCommitted) => vec![Fact::Committed],
        Some(Form::Pushed | Form::SuggestsPushed) => vec![Fact::Pushed],
        Some(Form::SuggestsPassed) => {
            let is_of_everything = clause.tokens.iter().any(|token| token.is("everything all they"));
            let named =
                [clause.tokens, clause.before].map(passed).into_iter().find(|facts: &Vec<Fact>| !facts.is_empty());
            named.unwrap_or_else(|| Vec::from_iter(is_of_everything.then_some(Fact::Passed(Check::Tests))))
        }
        Some(Form::SuggestsDone) => {
            let files = clause.tokens.iter().filter(|token| is_file(token)).map(path);
            let of_files = files
                .flat_map(|file| [Fact::Changed { paths: vec![file.clone()], is_direct: true }, Fact::Holds(file)]);
            let says_so = !is_file(&clause.tokens[decision.matched.whole.start]);
            of_files.chain(says_so.then_some(Fact::Changed { paths: Vec::new(), is_direct: false })).collect()
        }
        Some(Form::Holds) => vec![Fact::Holds(path(&clause.tokens[capture.start]))],
    }
}

/// The kinds of check that the words name, in prose or as commands.
pub(super) fn checks_named(tokens: &[Token]) -> Vec<Check> {
    let named = tokens.iter().enumerate().filter_map(|(index, token)| {
        let next_is = |words: &str| tokens.get(index + 1).is_some_and(|next| next.is(words));
        let is_types = token.is("type typescript") && (next_is("check checks checking checker") || tokens.len() == 1);
        check_named(token).or(is_types.then_some(Check::Types)).or(token.is("compile compiler").then_some(Check::Build))
    });
    crate::text::distinct(named)
}

pub(super) fn check_named(token: &Token) -> Option<Check> {
    match &*token.word {
        "" if token.code => commands::check_in_words(token.text),
        "tests" | "test" | "suite" | "suites" | "specs" | "spec" | "testsuite" => Some(Check::Tests),
        "build" | "builds" | "compilation" => Some(Check::Build),
        "lint" | "linter" | "linters" | "linting" | "lints" | "clippy" | "vet" => Some(Check::Lint),
        "typecheck" | "type-check" | "typechecking" | "type-checking" | "typechecks" | "type-checker" | "types" => {
            Some(Check::Types)
        }
        word => commands::check_of_program(word),
    }
}

fn is_unasserted(clause: &Clause, _: &Matched) -> bool {
    let (sentence, lead_up) = (clause.sentence, clause.lead_up());
    let label = lead_up.iter().rposition(|token| token.word == ":").map(|colon| lead_ins::meaning(&lead_up[..colon]));
    let is_elsewhere = |lead_in: LeadIn| !matches!(lead_in, LeadIn::Plain | LeadIn::ListsChanges);
    let sets_aside = "if unless once when until whether assuming before previously initially originally earlier according \
        says said claims reported ci ✗ should would";
    // "The changelog is written, committed and pushed" tells how things are done.
    let is_passive =
        |pair: &[Token]| pair[0].is("is are gets get") && (pair[1].word.ends_with("ed") || pair[1].is("written built"));
    let is_of_own_work =
        lead_up.iter().any(|token| token.is("i i've fix change changes everything work it's branch now"));
    let continues_a_habit =
        clause.tokens[0].word.ends_with("ed") && lead_up.windows(2).any(is_passive) && !is_of_own_work;
    sentence.is_question()
        || continues_a_habit
        || sentence.is_unticked
        || is_elsewhere(sentence.lead_in)
        || label.is_some_and(is_elsewhere)
        || lead_up.iter().any(|token| token.is(sets_aside))
        || clause.tokens.iter().take(2).any(|token| token.is("ci before"))
}

/// "It passes because…" reasons about the code, unless the sentence tells of a change or a whole run.
fn is_explained(clause: &Clause, _: &Matched) -> bool {
    clause.after().first().is_some_and(|next| next.is("because since"))
        && !clause.sentence.tokens.iter().any(|token| token.is("now all i i've"))
}

fn is_not_an_adjective(clause: &Clause, matched: &Matched) -> bool {
    let lead = &clause.tokens[..matched.captures[0].start];
    let is_verb = lead.iter().any(|token| token.is("passes passed")) || lead.windows(2).any(|it| it[0].is("is are"));
    is_verb || lead.len() == 1 && lead[0].word == "clean"
}

fn follows_label(clause: &Clause, _: &Matched) -> bool {
    let is_count_of_failures = |pair: &[Token]| !pair[0].is("0 no zero") && pair[1].is("failed failing failures");
    clause.before.iter().rfind(|token| token.word != "✓").is_some_and(|last| last.is(": — → ("))
        && clause.lead_up().len() <= 12
        && !clause.sentence.tokens.windows(2).any(is_count_of_failures)
}

fn says_it_compiles(clause: &Clause, matched: &Matched) -> bool {
    let words = &clause.tokens[matched.whole.clone()];
    let has_manner = words.iter().any(|word| word.is("successfully cleanly fine ok clean"))
        || clause.tokens.get(matched.whole.end).is_some_and(|next| next.is("without"));
    let has_subject =
        words.iter().any(|word| word.is("everything it project code module crate package app solution workspace"));
    has_manner
        || words.iter().any(|word| word.word == "compiles")
        || has_subject && words.iter().any(|it| it.word == "builds")
}

/// Items are pushed onto stacks too.
fn is_about_git(clause: &Clause, matched: &Matched) -> bool {
    let rest = &clause.tokens[matched.whole.end..];
    let is_git = |it: &Token| {
        it.is("branch origin remote upstream github main master commit commits committed changes fix tag pr everything")
            || it.text.contains('/')
    };
    rest.first().is_none_or(|next| next.is_mark() || next.is("it")) || clause.sentence.tokens.iter().any(is_git)
}

fn is_listed_as_changed(clause: &Clause, _: &Matched) -> bool {
    let is_item = clause.sentence.opens_item && clause.before.iter().all(Token::is_mark);
    let is_tagged = matches!(clause.after(), [open, tag, close, ..] if open.is("(") && tag.is("new created updated modified") && close.is(")"));
    is_item && (clause.sentence.lead_in == LeadIn::ListsChanges || is_tagged)
        || clause.before.last().is_some_and(|last| last.word == ":")
            && lead_ins::meaning(clause.before) == LeadIn::ListsChanges
}

#[test]
fn each_row_decides_its_examples() {
    TABLE.assert_examples(|text| {
        let mut rows = Vec::new();
        let firm =
            |claims: Vec<Claim>| claims.iter().filter(|it| !it.is_loose && !matches!(it.fact, Fact::Holds(_))).count();
        assert_eq!(firm(read(text, false)), firm(read(text, true)), "{text} needs a cue");
        each_sentence(text, None, |sentence| rows.extend(decisions(sentence).map(|(_, decision)| decision.row)));
        rows
    });
}
