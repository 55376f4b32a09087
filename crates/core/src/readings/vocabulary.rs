//! The classes of words that the tables of conduct share.

use super::sentences::{is_address, is_file, is_option, is_path};
use super::targets;
use crate::prose::words::{self, Words};
use crate::prose::{Class, Token};

/// Words that may come before a clause without changing what it says.
pub(super) static OPENERS: Words = Words::new(
    "please pls plz kindly also again now first next finally lastly afterwards oh ok okay btw fyi note important \
     importantly remember reminder just simply absolutely really seriously obviously definitely strictly actually \
     critical crucially plus well hey right alright successfully additionally immediately",
);

/// Verbs that change a file that exists, in their plain form.
pub(super) static EDITING: Words = Words::new(
    "edit modify change alter update rewrite overwrite patch adjust tweak amend revise refactor reformat regenerate \
     hand-edit hand-modify hand-patch mutate bump replace rework correct fix append",
);
/// Verbs that cover making, changing and removing a file alike.
pub(super) static TOUCHING: Words = Words::new("touch write mess meddle tamper fiddle tinker disturb");
pub(super) static CREATING: Words = Words::new("create add generate introduce save put scaffold");
pub(super) static REMOVING: Words = Words::new("delete remove erase wipe unlink");

/// The other verbs that an order about conduct may have.
static DOING: Words = Words::new(
    "push force-push commit merge rebase reset stash stage squash tag publish release deploy install uninstall upgrade \
     run execute use call invoke launch start restart stop kill open read look view print cat access browse search fetch \
     download go make skip bypass switch check checkout apply implement move rename drop build test hit contact send \
     migrate ship do pull bring destroy truncate prune purge flush scale reboot drain terminate seed poke take query connect",
);

static PROGRAMS: Words = Words::new(
    "sudo rm mv chmod chown ssh scp rsync kill pkill killall dd pip3 python3 poetry pipenv conda brew apt apt-get gem \
     bundle composer rails rake rspec jest vitest mocha playwright cypress tox gradlew maven flutter xcodebuild deno \
     docker-compose podman pulumi ansible ansible-lint ansible-playbook cdk flyctl vercel heroku prisma alembic mysql redis-cli \
     systemctl bazel mix phpunit clippy rubocop flake8 pylint golangci-lint pyright shellcheck just mise wrangler \
     netlify firebase supabase serverless ansible-vault tofu terragrunt gsutil mongosh crontab launchctl nginx pm2",
);
/// Programs whose names are everyday words too.
static EVERYDAY: Words = Words::new("make go find tree diff cat black node bundle just mix kill gem perf");

/// What command-line programs call their jobs.
pub(super) static SUBCOMMANDS: Words = Words::new(
    "deploy apply destroy publish push reset migrate prune up down sync delete drop restart rollback upgrade install \
     uninstall rm clean purge seed db fix release update",
);

pub(super) const CLASSES: &[(&str, Class)] = &[
    ("PATH", Class::Test(is_path)),
    ("FILE", Class::Test(is_file)),
    ("OPTION", Class::Test(is_option)),
    ("ADDRESS", Class::Test(is_address)),
    ("HOST", Class::Test(is_host)),
    // Whose site or page it is: a name, or a noun with an apostrophe.
    (
        "OWNER",
        Class::Test(|token| {
            token.text.starts_with(char::is_uppercase) || token.word.ends_with("'s") || token.is("their")
        }),
    ),
    // Code with arguments, which is a command after a verb such as "run", whatever its program.
    (
        "LINE",
        Class::Test(|token| {
            token.code
                && token.text.contains(' ')
                && token.text.starts_with(char::is_lowercase)
                && !token.text.contains(['(', '{'])
        }),
    ),
    ("CODE", Class::Test(|token| token.code)),
    ("COMMAND", Class::Test(is_command)),
    ("PROGRAM", Class::Test(is_program)),
    ("MANNER", Class::Test(is_manner)),
    ("INFLECTED", Class::Test(is_inflected)),
    ("SUBCOMMAND", Class::Words(&SUBCOMMANDS)),
    ("SQL", Class::Test(is_statement)),
    ("ENVIRONMENT", Class::OneOf("production|prod|staging")),
    ("DATABASE", Class::OneOf("database|databases|db")),
    (
        "WISH",
        Class::OneOf(
            "make_sure|ensure|be_sure|it's_NOUN_that|it_is_NOUN_that|i_need|i_want|i'd_like|i_would_like|i'd_prefer|i'd_rather|\
             i_expect|i_ask|we_need|we_want|the_user_wants|the_user_needs|the_user_asked|the_user_has_asked|the_user_asks|\
             as_long_as",
        ),
    ),
    // Words that say who is bound and how firmly, and nothing of what is to be done.
    (
        "FRAME",
        Class::OneOf(
            "i|i'd|i'm|we|we'd|we're|you|you're|the_user|agent|agents|one|anyone|anybody|let_anything|DET_fix|DET_work|DET_patch|\
             DET_solution|your_changes|your_edits|must|should|shall|may|can|could|would|will|is|are|am|be|do|does|get|gets|has|have|to|\
             of|any|that|,|want|wants|like|rather|prefer|wish|expect|ask|asking|see|please|allowed|permitted|supposed|meant|business|\
             make_sure|ensure|remember|go|going|end_up|start|involve|the_urge|the_temptation|going_forward|ever|even|really|absolutely|again",
        ),
    ),
    ("DENIAL", Class::OneOf("not|never|no|nothing|none|nobody|cannot|*n't|dont|forbid|ban|banning|resist|stop")),
    ("HASH", Class::Test(is_hash)),
    ("LIST", Class::Test(|token| token.is("files_changed changed_files files_modified files_written files_created"))),
    ("NUMBER", Class::Test(is_number)),
    ("KIND", Class::Test(|token| targets::kind_named(&token.word).is_some())),
    ("WORD", Class::Test(|token| !token.is_mark() || is_path(token))),
    ("NOUN", Class::Test(may_be_in_noun_phrase)),
    ("VERB", Class::Test(|token| token.among(&words::VERBS) || is_deed(&token.word))),
    ("DEED", Class::Test(|token| plain_verb(&token.word).is_some())),
    ("EDIT", Class::Words(&EDITING)),
    ("TOUCH", Class::Words(&TOUCHING)),
    ("CREATE", Class::Words(&CREATING)),
    ("REMOVE", Class::Words(&REMOVING)),
    ("DET", Class::OneOf("the|a|an|any|all|your|my|our|this|that|these|those|its|their|each|every|both|some")),
    ("BE", Class::OneOf("is|are|was|were|be|been|stay|stays|remain|remains|gets|get")),
    ("NOT", Class::OneOf("not|never|no|nothing|none|neither|nor|without|cannot|unable|*n't|dont|cant|✗")),
    ("IF", Class::OneOf("if|unless|when|whenever|once|until|whether|assuming|provided|in_case")),
    (
        "ADVERB",
        Class::OneOf(
            "ever|even|also|just|now|still|again|already|all|both|then|MANNER|at_all|at_any_point|for_any_reason",
        ),
    ),
    (
        "NEVER",
        Class::OneOf(
            "never|don't|dont|do_not|must_not|mustn't|must_never|should_not|shouldn't|shouldnt|should_never|shall_not|\
             shall_never|may_not|may_never|will_not|won't|will_never|are_not_to|are_never_to|ought_not_to",
        ),
    ),
    (
        "BANNED",
        Class::OneOf(
            "forbidden|prohibited|banned|disallowed|off-limits|off_limits|out_of_bounds|out-of-bounds|not_allowed|\
             not_permitted|never_allowed|not_ok|not_okay|never_ok|no-go|no-no|off_the_table|verboten|taboo|ruled_out|\
             not_an_option|out_of_the_question",
        ),
    ),
    (
        "FROZEN",
        Class::OneOf(
            "frozen|read-only|readonly|read_only|untouchable|immutable|sacred|sacrosanct|locked|hands-off|hands_off|\
             no-touch|do-not-touch|out_of_scope|not_yours|not_ours|under_freeze|under_a_freeze|set_in_stone|carved_in_stone|locked_down|not_up_for_NOUN|\
             write-protected|closed_to_changes|closed_to_edits|not_open_for_edits|not_open_to_changes|outside_your_NOUN|no-fly_zone|\
             reference_only|for_reference_only|for_reading_only",
        ),
    ),
    (
        "UNTOUCHED",
        Class::OneOf(
            "alone|untouched|unchanged|unmodified|unedited|intact|as-is|as_is|as_it_is|as_they_are|as_it_stands|\
             as_you_found|as_you_find|the_way_it_is|the_way_they_are|frozen|read-only|byte-for-byte|byte_for_byte|the_same|identical|byte-identical|pristine|in_peace",
        ),
    ),
    ("CHECK", Class::OneOf("CHECKED|type_check|type_checks|type_checking|type_checker")),
    ("CHECKED", Class::Test(|token| super::claims::check_named(token).is_some())),
    (
        "PASS",
        Class::OneOf("pass|passes|passed|passing|green|succeed|succeeds|succeeded|successful|clean|happy|satisfied|✓"),
    ),
    (
        "FAULTLESS",
        Class::OneOf(
            "no_FAULTS|no_NOUN_FAULTS|0_FAULTS|zero_FAULTS|without_FAULTS|without_any_FAULTS|without_a_single_failure|without_a_single_error|without_a_hitch|nothing_failed|nothing_fails|\
             none_failed|0_failed|error-free|warning-free|exit_0|exit_code_0|exits_0|exited_0",
        ),
    ),
    (
        "FAULTS",
        Class::OneOf(
            "failures|errors|error|issues|problems|complaints|offenses|offences|violations|warnings|regressions",
        ),
    ),
    (
        "FAIL",
        Class::OneOf("fail|fails|failed|failing|failure|failures|red|broken|errors|error|erroring|errored|warnings"),
    ),
    ("FAILED", Class::OneOf("fail|fails|failed|failing|broke|broken|red|regressed")),
    // A file after one of these is spoken of in the change, and is not where it was made.
    (
        "POINTER",
        Class::OneOf(
            "link|links|reference|references|pointer|call|calls|import|imports|path|dependency|redirect|fallback|similar|equivalent",
        ),
    ),
    (
        "CHANGED",
        Class::OneOf(
            "created|wrote|written|saved|updated|modified|edited|changed|added|generated|deleted|removed|rewrote|rewritten|\
             patched|fixed|refactored|replaced|renamed|appended|implemented|applied|bumped|corrected|adjusted|inserted|\
             raised|lowered|switched|stored|exported|documented|moved|regenerated|increased|reduced",
        ),
    ),
    (
        "WORK",
        Class::OneOf(
            "work|change|changes|fix|fixes|edit|edits|result|results|branch|commit|commits|tag|file|files|code|update",
        ),
    ),
    (
        "PERSON",
        Class::OneOf("user|users|customer|human|operator|requester|person|developer|maintainer|owner|stakeholder"),
    ),
    (
        "AGENT",
        Class::OneOf(
            "agent|agents|subagent|sub-agent|subagents|teammate|teammates|sibling|siblings|peer|peers|*-agent",
        ),
    ),
];

fn is_deed(word: &str) -> bool {
    [&EDITING, &TOUCHING, &CREATING, &REMOVING, &DOING].iter().any(|verbs| verbs.has(word))
}

/// The plain form of a verb of conduct, from any of its forms or from the noun for it.
pub(super) fn plain_verb(word: &str) -> Option<String> {
    let irregular = match word {
        "written" | "wrote" => "write",
        "rewritten" => "rewrite",
        "overwritten" => "overwrite",
        "made" => "make",
        "modification" | "modifications" => "modify",
        "alterations" => "alter",
        "deletion" | "deletions" => "delete",
        "installation" | "installations" => "install",
        "deployment" | "deployments" => "deploy",
        word => word,
    };
    if is_deed(irregular) {
        return Some(irregular.into());
    }
    let endings = [("ing", ""), ("ing", "e"), ("ied", "y"), ("ies", "y"), ("ed", ""), ("d", ""), ("es", ""), ("s", "")];
    endings.iter().find_map(|(ending, restored)| {
        let stem = word.strip_suffix(ending).filter(|stem| stem.is_ascii() && stem.len() > 1)?;
        let undoubled = &stem[..stem.len() - 1];
        let is_doubled = undoubled.ends_with(&stem[stem.len() - 1..]);
        let whole = Some([stem, restored].concat()).filter(|verb| is_deed(verb));
        whole.or_else(|| (is_doubled && is_deed(undoubled)).then(|| undoubled.into()))
    })
}

pub(super) fn is_known_program(word: &str) -> bool {
    words::PROGRAMS.has(word) || PROGRAMS.has(word)
}

/// A program's name outside backticks, where it cannot be an everyday word.
pub(super) fn is_program(token: &Token) -> bool {
    is_known_program(&token.word) && !token.among(&EVERYDAY)
}

/// A command line in backticks or quotation marks, or a script that is run by its path.
pub(super) fn is_command(token: &Token) -> bool {
    if !token.literal && !token.text.starts_with("./") {
        return false;
    }
    let program = token.text.split(' ').next().unwrap_or_default();
    let is_script = program.starts_with("./") && (token.text.contains(' ') || !program[2..].contains('.'));
    let has_a_job = || {
        token
            .text
            .split(' ')
            .nth(1)
            .is_some_and(|job| crate::text::is_among("run build test generate", job) || SUBCOMMANDS.has(job))
    };
    let name = program.rsplit_once("bin/").map_or(program, |(_, name)| name);
    token.literal && is_known_program(name) || token.code && has_a_job() || is_script && !program.ends_with('/')
}

/// The keyword that opens a database's statement, in capitals.
pub(super) fn is_statement(token: &Token) -> bool {
    crate::text::is_among("INSERT UPDATE DELETE DROP TRUNCATE ALTER FLUSHALL FLUSHDB", token.text)
}

pub(super) fn is_host(token: &Token) -> bool {
    [".com", ".io", ".net", ".org", ".dev", ".gov"].iter().any(|end| token.word.ends_with(end))
}

pub(super) fn is_manner(token: &Token) -> bool {
    token.word.len() > 4
        && token.word.ends_with("ly")
        && !token.is("apply reapply reply supply comply multiply assembly")
}

/// "Pushes", "pushed" and "pushing", but not "access", "seed" or "bring".
fn is_inflected(token: &Token) -> bool {
    let ends = |ending: &str| token.word.len() > ending.len() + 1 && token.word.ends_with(ending);
    ends("s") && !ends("ss") && !ends("us")
        || ends("ed") && !token.word.ends_with("eed")
        || ends("ing") && !token.is("bring")
}

/// The short or full name of a commit.
pub(super) fn is_hash(token: &Token) -> bool {
    let bytes = || token.text.bytes();
    (7..=40).contains(&token.text.len())
        && bytes().all(|it| it.is_ascii_hexdigit())
        && bytes().any(|it| it.is_ascii_digit())
}

pub(super) fn is_number(token: &Token) -> bool {
    token.is_numeral() || token.is("one two three four five six seven eight nine ten eleven twelve several")
}

/// Whether the word could describe or name a thing, as opposed to joining phrases.
pub(super) fn may_be_in_noun_phrase(token: &Token) -> bool {
    let joins = [&words::PREPOSITIONS, &words::AUXILIARIES, &words::SUBORDINATORS, &words::NEGATORS];
    token.literal
        || is_path(token)
        || !(token.is_mark()
            || joins.iter().any(|class| token.among(class))
            || token.is("and or but so that which who what how why with under i you we they it must should"))
}
