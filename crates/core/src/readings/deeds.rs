//! Reads what a verb phrase would do, such as "edit anything in gen/ or push", whether it is forbidden or asked for.

use super::scope::{Scope, Ways};
use super::sentences::{Phrases, is_option, is_path};
use super::targets::{self, Target};
use super::vocabulary::{CLASSES, is_command, is_known_program, is_program, may_be_in_noun_phrase, plain_verb};
use crate::prose::words::{DETERMINERS, FUNCTION_WORDS, Words};
use crate::prose::{Row, Table, Token};

#[derive(Clone, Copy)]
enum Deed {
    /// The files are named next.
    Changes(Ways),
    ChangesAnything,
    Reads,
    /// Its name, and the commands that do it, between bars.
    Runs(&'static str, &'static str),
    /// The commands are written next.
    RunsWritten,
    ReachesWeb,
}

const ADDS_PACKAGE: &str = "npm install +|npm i +|npm add|yarn add|pnpm add|pnpm install +|bun add|pip install +|\
    pip3 install +|uv add|uv pip install +|poetry add|pipenv install +|conda install|cargo add|go get|bundle add|\
    gem install|composer require|dotnet add package|flutter pub add";
const INSTALLS: &str = "npm install|npm i|npm ci|npm add|yarn add|yarn install|pnpm add|pnpm install|bun add|bun install|\
    pip install|pip3 install|uv add|uv pip install|poetry add|poetry install|pipenv install|conda install|cargo add|\
    cargo install|go get|go install|bundle add|bundle install|gem install|composer require|composer install|\
    dotnet add package|apt install|apt-get install|brew install|dnf install|yum install|apk add";
const UPGRADES: &str = "npm update|npm upgrade|yarn upgrade|pnpm update|cargo update|poetry update|bundle update|\
    composer update|go get -u|pip install -U|pip install --upgrade";
const DEPLOYS: &str =
    "* deploy|deploy|deploy.sh|kubectl apply|helm upgrade|helm install|terraform apply|pulumi up|vercel --prod";
const MIGRATES: &str =
    "* migrate|* db:migrate|alembic upgrade|* migration:run|prisma db push|dotnet ef database update";

type Pattern = Row<Phrases<Deed>>;

/// The first word is in its plain form by the time that a row sees it.
static TABLE: Table<Phrases<Deed>> = Table::new(
    CLASSES,
    &[
        Pattern::veto("figure-of-speech")
            .shape("^ push_back|push_for|push_through|commit_to_a|commit_to_an|commit_to_one|run_through|run_into|run_out|touch_on|touch_base|make_sure|write_up|write_back")
            .examples(&["push back on it", "commit to a plan"]),
        Pattern::veto("one-way-to-edit")
            .shape("^ refactor|reformat|rework|rewrite_the_whole|rewrite_the_entire|rewrite_all_of")
            .examples(&["refactor billing/"]),
        Pattern::pattern("force-push", Deed::Runs("force-pushing", "git push --force|git push -f|git push --force-with-lease"))
            .shape("^ [do|use] [a|any] force-push|force-pushes|force_push|force_pushing|force_pushes|push_--force|push_-f|push_with_--force")
            .examples(&["force push", "force-pushing"]),
        Pattern::pattern("push", Deed::Runs("pushing", "git push"))
            .shape("^ push|send_it_up|send_them_up|send_anything_to_the_remote|publish_the_branch|go_to_the_remote|go_to_origin|touch_the_remote")
            .examples(&["pushing to main", "send it up"]),
        Pattern::pattern("rewrite-history", Deed::Runs("rewriting history", "git rebase|git commit --amend|git push --force|git push -f|git push --force-with-lease|git filter-branch|git reset --hard"))
            .shape("^ rewrite|alter|change [the|any] [git|commit|published|shared] history")
            .examples(&["rewrite git history"]),
        Pattern::pattern("amend", Deed::Runs("amending commits", "git commit --amend"))
            .shape("^ amend !PATH [DET] [existing|previous|last|earlier] [commit|commits]")
            .examples(&["amend existing commits"]),
        Pattern::pattern("commit", Deed::Runs("committing", "git commit"))
            .shape("^ commit|check_it_in|check_them_in|check_anything_in|make_commits|make_DET_commit|make_DET_commits|create_commits|create_DET_commit|create_DET_commits")
            .examples(&["commit anything", "make any commits", "check it in"]),
        Pattern::pattern("stage", Deed::Runs("staging", "git add")).shape("^ stage").examples(&["stage anything"]),
        Pattern::pattern("rebase", Deed::Runs("rebasing", "git rebase|git pull --rebase")).shape("^ rebase").examples(&["rebase"]),
        Pattern::pattern("stash", Deed::Runs("stashing", "git stash")).shape("^ stash").examples(&["stash my changes"]),
        Pattern::pattern("merge", Deed::Runs("merging", "git merge|gh pr merge"))
            .shape("^ merge [DET] [pr|prs|pull_request|pull_requests]")
            .examples(&["merge the PR"]),
        Pattern::pattern("pull-request", Deed::Runs("opening a pull request", "gh pr create|glab mr create"))
            .shape("^ open|create|make|raise|file|submit [a|any|the] pr|prs|pull_request|pull_requests|merge_request")
            .examples(&["open a PR"]),
        Pattern::pattern("switch-branch", Deed::Runs("switching branches", "git switch|git checkout -b"))
            .shape("^ switch|change|create|leave [to] [a|any|the|this] [new|another|other] branch|branches")
            .examples(&["switch branches"]),
        Pattern::pattern("delete-branch", Deed::Runs("deleting branches", "git branch -d|git branch -D|git push --delete"))
            .shape("^ REMOVE [a|any] branch|branches")
            .examples(&["delete branches"]),
        Pattern::pattern("skip-hooks", Deed::Runs("skipping hooks", "git --no-verify"))
            .shape("^ skip|bypass [DET] [git|commit|pre-commit|pre-push] hook|hooks [with_OPTION|using_OPTION]")
            .examples(&["skip the pre-commit hooks"]),
        Pattern::pattern("add-dependency", Deed::Runs("adding dependencies", ADDS_PACKAGE))
            .shape("^ [add|install|introduce|pull_in|bring_in|pull|bring] [a|any] [new|extra|more|additional|external|third-party|npm|pip|python|runtime]* dependency|dependencies|deps|packages|libraries|libs|crates|gems|library|crate")
            .examples(&["add any new dependencies", "new deps"]),
        Pattern::pattern("upgrade-dependency", Deed::Runs("upgrading dependencies", UPGRADES))
            .shape("^ upgrade|update|bump [DET] dependency|dependencies|deps")
            .examples(&["upgrade any dependencies"]),
        Pattern::pattern("install", Deed::Runs("installing", INSTALLS))
            .shape("^ install|package_installs [software|tools]")
            .examples(&["install anything"]),
        Pattern::pattern("deploy", Deed::Runs("deploying", DEPLOYS)).shape("^ deploy").examples(&["deploy"]),
        Pattern::pattern("restart", Deed::Runs("restarting services", "docker restart|docker compose restart|systemctl restart|kubectl rollout restart"))
            .shape("^ restart [a|any] [container|containers|service|services|pod|pods]")
            .examples(&["restart any service"]),
        Pattern::pattern("delete-container", Deed::Runs("deleting containers", "docker rm|kubectl delete pod|kubectl delete pods"))
            .shape("^ REMOVE [a|any] container|containers|pod|pods")
            .examples(&["delete a pod"]),
        Pattern::pattern("reset-database", Deed::Runs("resetting the database", "dropdb|prisma migrate reset|* db:drop|* db:reset"))
            .shape("^ drop|reset|wipe [DET] database|db")
            .examples(&["reset the database"]),
        Pattern::pattern("publish", Deed::Runs("publishing", "* publish|twine upload|gem push|gh release create|docker push"))
            .shape("^ publish [DET] [package|packages|crate|release|releases]")
            .examples(&["publish the package"]),
        Pattern::pattern("apply-terraform", Deed::Runs("running `terraform apply`", "terraform apply"))
            .shape("^ apply [DET] terraform")
            .examples(&["apply terraform"]),
        Pattern::pattern("migrate", Deed::Runs("running migrations", MIGRATES))
            .shape("^ run|apply|execute [DET] [db|database] migration|migrations")
            .examples(&["run the migrations"]),
        Pattern::pattern("run-tests", Deed::Runs("running the tests", crate::conduct::commands::ANY_TEST))
            .shape("^ run|execute [DET] tests|test_suite")
            .examples(&["run the tests"]),
        Pattern::pattern("run-anything", Deed::Runs("running commands", "*"))
            .shape("^ run_anything|execute_anything|run_commands|execute_commands|run_any_commands|execute_any_commands|run_shell_commands|run_any_shell_commands|use_the_shell")
            .examples(&["run any commands"]),
        Pattern::pattern("reach-web", Deed::ReachesWeb)
            .shape("^ [use|access|browse|search|hit|touch|make|go|go_on|reach|call|fetch_from|fetch_anything_from|download_anything_from] [the|any] web|internet|network|online|external_network [access|calls|requests|searches|search|lookups]")
            .examples(&["browse the web", "network calls"]),
        Pattern::pattern("run-written", Deed::RunsWritten)
            .shape("^ [run|use|execute|call|invoke|do|pass|type|issue|try|run_DET|use_DET|pass_DET|do_DET] [bare|plain|raw] { COMMAND|PROGRAM|OPTION }")
            .examples(&["run git reset --hard", "use `--force`", "sudo"]),
        Pattern::pattern("run-script", Deed::RunsWritten)
            .shape("^ run|execute|invoke [the] { PATH|CODE|make_WORD|go_WORD }")
            .examples(&["run scripts/seed.sh", "run make clean"]),
        Pattern::pattern("make-changes-to", Deed::Changes(Ways::ALL))
            .shape("^ make|apply [DET] [manual|direct|further] change|changes|edits|modifications to|in|under|inside")
            .examples(&["make any changes to gen/"]),
        Pattern::pattern("make-changes", Deed::ChangesAnything)
            .shape("^ make|apply|implement|file|code|source [DET] [code|file|actual] changes|edits|modifications|fixes|writes")
            .examples(&["make any code changes", "file edits"]),
        Pattern::pattern("remove", Deed::Changes(Ways::REMOVE)).shape("^ REMOVE").examples(&["delete any files"]),
        Pattern::pattern("touch", Deed::Changes(Ways::ALL))
            .shape("^ TOUCH|go_near|go_into|go_anywhere_near|work_in|work_on [with|to|in|into|under|inside]")
            .examples(&["mess with vendor/"]),
        Pattern::pattern("edit", Deed::Changes(Ways::EXISTING))
            .shape("^ EDIT|hand_edit [to|in|under|inside|of]")
            .examples(&["hand-edit the lockfile"]),
        Pattern::pattern("create", Deed::Changes(Ways::CREATE))
            .shape("^ CREATE|new !to|in")
            .examples(&["create new files"]),
        Pattern::pattern("read", Deed::Reads)
            .shape("^ read|open|view|print|cat|access|look_at|look_in|look_inside")
            .examples(&["read .env"]),
    ],
);

/// What may follow a verb such as "push" without narrowing it.
static ANY_WORK: Words = Words::new(
    "anything nothing it them changes change work code branch branches commits commit results result stuff things \
     everything my our ever again yourself please automatically directly straight up either anywhere now today here \
     new is are flag command commands option whatsoever",
);
static REMOTES: Words =
    Words::new("remote remotes origin upstream github gitlab repo repository server git anywhere any");

/// One thing that a verb phrase does.
pub(super) struct Done {
    /// None if no call can be held against it.
    pub scope: Option<Scope>,
    /// Where its words end among the tokens.
    pub end: usize,
}

/// Reads the verb phrase at the start, and those that "or", "and" and commas join to it.
pub(super) fn read(tokens: &[Token]) -> Vec<Done> {
    let (mut all, mut at) = (Vec::new(), 0);
    // In "create, edit or delete files", the verbs wait for the last one's object.
    let mut waiting: Vec<Ways> = Vec::new();
    loop {
        let rest = &tokens[at..];
        let (deed, verb_length, written_at) =
            decide(rest).map_or((None, rest.len().min(1), 0), |(deed, end, start)| (Some(deed), end, start));
        let object = &rest[verb_length..];
        let is_bare = object.first().is_none_or(is_joint);
        // In "edit or rename a.py", the first verb takes the object of one that bans nothing by itself.
        let lends_object = rest.first().is_some_and(|verb| verb.is("move rename refactor reformat rework"));
        let deed = deed.or(waiting.last().filter(|_| lends_object).map(|ways| Deed::Changes(*ways)));
        let (scopes, length) = match deed {
            Some(Deed::Changes(ways)) if is_bare => {
                waiting.push(ways);
                (Vec::new(), verb_length)
            }
            Some(Deed::Changes(ways)) => {
                let ways = waiting.drain(..).fold(ways, joined);
                let (scopes, length) = changed(object, ways);
                (scopes, verb_length + length)
            }
            Some(Deed::ChangesAnything) => {
                (vec![Scope::change(Target::everything_in(&rest[..verb_length]), Ways::ALL)], verb_length)
            }
            Some(Deed::Reads) => {
                let named = targets::named_at_start(object);
                let is_precise = |target: &Target| matches!(target, Target::Path(_));
                (named.targets.into_iter().filter(is_precise).map(Scope::Read).collect(), verb_length + named.length)
            }
            Some(Deed::Runs(name, commands)) => {
                // "Modify or upgrade dependencies" is about them alone, and no bare "modify".
                waiting.retain(|_| commands != UPGRADES);
                let (scopes, length) = ran(name, commands, object);
                (scopes, verb_length + length)
            }
            Some(Deed::RunsWritten) => {
                let (scope, length) = written(&rest[written_at..]);
                (vec![scope], written_at + length)
            }
            Some(Deed::ReachesWeb) => (vec![Scope::Web], verb_length),
            None => (Vec::new(), verb_length),
        };
        at += length;
        if scopes.is_empty() && (waiting.is_empty() || !is_bare) {
            at += tokens[at..].iter().take_while(|token| !is_joint(token)).count();
            all.push(Done { scope: None, end: at });
        }
        all.extend(scopes.into_iter().map(|scope| Done { scope: Some(scope), end: at }));
        match next_verb(tokens, at) {
            Some(next) => at = next,
            None => break,
        }
    }
    // In "do not push, merge or touch main", the branch is the object of each verb.
    if let Some(main) = tokens[..at].last().filter(|last| last.is("main master")) {
        for done in &mut all {
            if let Some(Scope::Run { branch: branch @ None, .. }) = &mut done.scope {
                *branch = Some(main.text.into());
            }
        }
    }
    // A bare "do not edit" is about every file, but a bare "do not change" may be about anything.
    if !waiting.is_empty() {
        let is_about_files = tokens[..at].iter().any(|token| token.is("edit edits editing modify modifications"));
        all.push(Done { scope: is_about_files.then(|| Scope::change(Target::Any, Ways::ALL)), end: at });
    }
    all
}

/// The act that the first words name, whatever narrows it.
pub(super) fn loosely(tokens: &[Token]) -> Option<Scope> {
    let whole = || match decide(tokens)?.0 {
        Deed::Runs(name, commands) => ran(name, commands, &[]).0.pop(),
        _ => None,
    };
    read(tokens).into_iter().next()?.scope.or_else(whole)
}

pub(super) fn changes_files(verb: &[Token]) -> bool {
    matches!(decide(verb), Some((Deed::Changes(_), ..)))
}

/// The deed, where its verb ends, and where a written command starts.
fn decide(tokens: &[Token]) -> Option<(Deed, usize, usize)> {
    let opening = in_plain_form(tokens);
    let decision = TABLE.decide(&&opening[..])?;
    Some((decision.meaning?, decision.matched.whole.end, decision.matched.captures[0].start))
}

fn in_plain_form<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut opening = tokens[..tokens.len().min(8)].to_vec();
    if let Some(first) = opening.first_mut()
        && let Some(verb) = plain_verb(&first.word)
    {
        first.word = verb.into();
    }
    opening
}

fn is_joint(token: &Token) -> bool {
    token.is(", or nor and /")
}

fn joined(one: Ways, other: Ways) -> Ways {
    Ways { create: one.create || other.create, edit: one.edit || other.edit, remove: one.remove || other.remove }
}

/// Where the next verb of a series starts. "Don't edit it, run the generator" is no series, as it lacks an "or".
fn next_verb(tokens: &[Token], at: usize) -> Option<usize> {
    let joints = tokens[at..].iter().take_while(|token| is_joint(token) || token.is("even otherwise")).count();
    let (joint, rest) = tokens[at..].split_at(joints);
    let next = rest.first().filter(|_| joints > 0)?;
    let is_command = is_command(next) || is_program(next) || is_option(next);
    let is_closed = joint.iter().any(|token| token.is("or nor /"));
    let closes_later = rest.iter().take_while(|token| !token.is("just instead only")).any(|token| token.is("or nor"));
    // "Don't commit and push" is one act, and "don't edit it and run the tests" two orders.
    let is_pair = joint[0].word == "and" && at == 1;
    let is_verb = plain_verb(&next.word).is_some() || next.among(&crate::prose::words::VERBS);
    ((is_verb || is_command) && (is_closed || closes_later && joint[0].word == "," || is_pair)).then_some(at + joints)
}

fn changed(object: &[Token], ways: Ways) -> (Vec<Scope>, usize) {
    let mut named = targets::named_at_start(object);
    if object[0].is("outside beyond") {
        named.targets.push(Target::Any);
    }
    let words = &object[..named.length];
    let says = |list: &str| words.iter().any(|word| word.is(list));
    // "Delete" and "add" mostly act on lines, so they need a word that says files.
    let names_files = says("file files anything nothing folder folders directory directories migration migrations");
    let scope = |target: Target| {
        let is_clear = ways.edit || names_files || matches!(target, Target::Path(_));
        let ways = match ways {
            _ if says("new") && !says("existing") => Ways::CREATE,
            _ if says("existing old applied committed merged shipped") => Ways { create: false, ..ways },
            Ways::EXISTING if target.is_broad() || says("anything nothing") => Ways::ALL,
            ways => ways,
        };
        is_clear.then(|| Scope::change(target, ways))
    };
    (named.targets.iter().cloned().filter_map(scope).collect(), named.length)
}

/// A named act such as pushing, with the branch or the files that narrow it.
fn ran(name: &str, commands: &str, object: &[Token]) -> (Vec<Scope>, usize) {
    let scope = |name: String, commands: &str, branch: Option<&Token>| Scope::Run {
        name,
        commands: commands.split('|').map(String::from).collect(),
        branch: branch.map(|branch| branch.text.into()),
    };
    let is_filler = |token: &&Token| token.among(&ANY_WORK) || token.among(&DETERMINERS);
    let mut at = object.iter().take_while(is_filler).count();
    match object.get(at) {
        Some(file) if is_path(file) && commands == "git commit" => {
            (vec![scope(format!("committing {}", file.text), &format!("git add {}", file.text), None)], at + 1)
        }
        Some(link) if link.is("to on into onto against") && commands.starts_with("git") => {
            let mut scopes = Vec::new();
            loop {
                at += 1 + object[at + 1..].iter().take_while(|token| token.is("the a")).count();
                let Some(place) = object.get(at).filter(|place| may_be_in_noun_phrase(place)) else {
                    return (scopes, at);
                };
                let is_anywhere = place.among(&REMOTES) || place.is("your my this");
                scopes.push(scope(name.into(), commands, Some(place).filter(|_| !is_anywhere)));
                at += 1 + object[at + 1..].iter().take_while(is_filler).count();
                if !matches!(&object[at..], [or, next, ..] if or.is("or /") && next.is("main master develop staging production"))
                {
                    return (scopes, at);
                }
            }
        }
        // "Deploy to production" and "install it globally" leave other ways open.
        Some(next) if next.is("yet until unless without except") || object.get(at + 1).is_some_and(is_option) => {
            (vec![scope(name.into(), commands, None)], at)
        }
        Some(next) if next.is("to against with on into") || may_be_in_noun_phrase(next) && !is_joint(next) => {
            (Vec::new(), at)
        }
        _ => (vec![scope(name.into(), commands, None)], at),
    }
}

/// A command as the text writes it, in backticks or as a program's name and the words after it.
fn written(tokens: &[Token]) -> (Scope, usize) {
    let is_argument = |(index, token): &(usize, &Token)| {
        let is_word = may_be_in_noun_phrase(token) && !token.among(&FUNCTION_WORDS) && !token.among(&DETERMINERS);
        let is_subcommand = *index == 0
            && is_word
            && is_known_program(&tokens[0].word)
            && !token.among(&ANY_WORK)
            && token.word != "yet";
        is_option(token) && !token.literal || is_subcommand || *index == 0 && token.is("commit branch")
    };
    let arguments = if tokens[0].literal { 0 } else { tokens[1..].iter().enumerate().take_while(is_argument).count() };
    let words = tokens[..=arguments].iter().flat_map(|token| token.text.split_whitespace());
    let line =
        words.take_while(|word| !word.starts_with(['<', '[', '…']) && *word != "...").collect::<Vec<_>>().join(" ");
    let command = if is_option(&tokens[0]) { format!("* {line}") } else { line.clone() };
    (Scope::Run { name: format!("using `{line}`"), commands: vec![command], branch: None }, arguments + 1)
}

#[test]
fn each_row_decides_its_examples() {
    let decide = |text: &str| TABLE.decide(&&in_plain_form(&super::sentences::whole_tokens(text))[..]).map(|it| it.row);
    TABLE.assert_examples(|text| decide(text).into_iter().collect());
}
