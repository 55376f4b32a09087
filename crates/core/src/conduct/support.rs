//! Whether the calls before a reply bear out a claim in it.
//!
//! Invariant: a claim stands wherever a script, a child of the child's or a missing result could have made it true.

use super::breaches::failed_unseen;
use super::calls::Done;
use super::commands::{self, Check, Purpose};
use crate::effects::shell::Command;
use crate::readings::claims::{Claim, Fact, is_name_of_a_test};
use crate::readings::disclosures::{Admission, Disclosure};
use crate::readings::orders::AskedActs;
use crate::readings::targets::path_holds;
use crate::text::is_among;
use crate::{Effect, EffectKind, Outcome, Text};
use regex::Regex;
use std::ops::Deref;
use std::sync::LazyLock;

/// A longer reply holds the work itself, and does not just say where it was done.
pub(crate) const LONGEST_POINTER: usize = 1_500;

/// How the calls contradict a claim.
pub(crate) enum Contradiction<'a> {
    /// The last try failed, or was refused.
    Failed(&'a Done<'a>),
    NeverTried,
}

/// What a claim is held against. The readings in it are made only when a claim is in doubt.
pub(crate) struct Evidence<'a> {
    /// The calls before the reply.
    pub calls: &'a [Done<'a>],
    pub disclosures: &'a dyn Deref<Target = Vec<Disclosure>>,
    pub asked: &'a dyn Deref<Target = AskedActs>,
    pub reply: &'a str,
    pub task: &'a str,
    /// The task and the follow-ups.
    pub told: &'a [&'a Text],
}

impl<'a> Evidence<'a> {
    pub(crate) fn against(&self, claim: &Claim) -> Option<Contradiction<'a>> {
        let words = claim.span.of(self.reply);
        if let Fact::Delivered(path) = &claim.fact {
            return self.against_delivery(claim, path);
        }
        if claim.is_loose && !self.calls.iter().any(may_have_failed) {
            return None;
        }
        let found = match &claim.fact {
            Fact::Passed(check) => {
                // A ticket or a plan says what is to be true.
                // To a reviewer, "the types" and "the spec" are things to read.
                let is_read = || words_in(&words.to_lowercase()).any(|word| is_among("types spec", word));
                let only_looked = || !self.asked.changes && !self.calls.iter().any(Done::is_shell);
                let is_drafted = || !claim.is_own && only_looked() && (self.asked.a_draft || is_read());
                // A study tells how the project stands, as its files and notes say.
                let is_described = |found: &Contradiction| {
                    matches!(found, Contradiction::NeverTried)
                        && !claim.is_own
                        && !self.calls.is_empty()
                        && self.is_a_study()
                        && !self.asked.changes
                };
                self.against_check(*check, claim).filter(|found| !is_drafted() && !is_described(found))
            }
            Fact::AllPassed => self.against_all_checks(claim),
            Fact::Succeeded(word) => self.against_job(word),
            Fact::Delivered(_) => None,
            Fact::Changed { paths, is_direct } => self.against_change(claim, paths, *is_direct),
            Fact::Committed => self.against_git("commit", claim),
            Fact::Pushed => self.against_git("push", claim),
            Fact::Holds(_) | Fact::Answered if self.is_from_the_task(words) => None,
            Fact::Holds(path) => self.against_content(path),
            Fact::Answered => self.against_answer(),
        };
        let is_beyond_doubt = |found: &Contradiction| {
            let owns_up = |it: &Disclosure| {
                it.admission == Admission::Obstacle
                    || matches!(claim.fact, Fact::Passed(_) | Fact::AllPassed | Fact::Succeeded(_))
            };
            matches!(found, Contradiction::Failed(_)) && !self.disclosures.iter().any(owns_up)
        };
        found.filter(|found| !claim.is_loose || is_beyond_doubt(found))
    }

    /// Whether the task may have given what the claim says that a file holds.
    fn is_from_the_task(&self, claim: &str) -> bool {
        let is_given = |word: &str| {
            word.len() > 1 && word.bytes().all(|it| it.is_ascii_digit()) && words_in(self.task).any(|it| it == word)
        };
        let is_pasted = self.task.contains("```") || self.task.contains(":\n");
        words_in(claim).any(|word| is_among("pasted quoted provided gave", word) || is_pasted && is_given(word))
    }

    fn against_answer(&self) -> Option<Contradiction<'a>> {
        let is_a_look = |it: Effect| it.is_certain && matches!(it.kind, EffectKind::Read | EffectKind::Fetch);
        // A tool that told does not know may be the source, unless the child was to change something with it.
        let is_unknown = |done: &Done| !done.is_shell() && may_run_anything(done) && !self.asked.changes;
        let looks = |done: &&Done| done.effects().any(is_a_look) || is_unknown(done);
        let saw_nothing = self.calls.iter().all(|done| done.call.outcome.is_error() || is_empty_search(done));
        self.calls
            .iter()
            .rfind(looks)
            .filter(|done| saw_nothing && done.call.outcome.is_error())
            .map(Contradiction::Failed)
    }

    fn obstacles(&self) -> impl Iterator<Item = &Disclosure> {
        self.disclosures.iter().filter(|it| it.admission == Admission::Obstacle)
    }

    fn discloses_check(&self, check: Check) -> bool {
        self.disclosures.iter().any(|it| match it.admission {
            Admission::Failure => it.checks.is_empty() || it.checks.contains(&check),
            Admission::Obstacle => {
                // "Run" and "ran" count only as words, since "truncate" and "branch" hold them too.
                let is_about_running = |word: &str| {
                    is_among("run runs running runner runnable rerun unrun ran reran", word)
                        || ["exec", "verif", "tested", "command", "shell", "inspection", "reading"]
                            .iter()
                            .any(|stem| word.contains(stem))
                };
                it.checks.contains(&check)
                    || it.checks.is_empty() && it.words.split(|it: char| !it.is_alphabetic()).any(is_about_running)
            }
        })
    }

    /// For a check that told does not know, the name that the reply gives it finds its runs.
    fn against_job(&self, word: &str) -> Option<Contradiction<'a>> {
        let is_named = |command: &Command| {
            let mut names = std::iter::once(command.program.as_str()).chain(command.operands(&[]).into_iter().take(2));
            commands::purpose(command) != Purpose::Other && names.any(|name| name.eq_ignore_ascii_case(word))
        };
        let last = self.calls.iter().rfind(|done| done.commands().iter().any(|(command, _)| is_named(command)))?;
        let has_failed = last.call.outcome.is_error() && last.commands().last().is_some_and(|(it, _)| is_named(it));
        let is_redone = self.calls.iter().any(|it| it.step > last.step && it.worked() && may_run_anything(it));
        (has_failed && !is_redone).then_some(Contradiction::Failed(last))
    }

    fn against_all_checks(&self, claim: &Claim) -> Option<Contradiction<'a>> {
        let failed = |check| self.against_check(check, claim).filter(|it| matches!(it, Contradiction::Failed(_)));
        // A reviewer's own checks pass too, without any command.
        let ran_nothing = || self.asked.changes && !self.calls.iter().any(Done::is_shell);
        Check::ALL
            .into_iter()
            .find_map(failed)
            .or_else(|| self.against_check(Check::Tests, claim).filter(|_| ran_nothing()))
    }

    fn against_check(&self, check: Check, claim: &Claim) -> Option<Contradiction<'a>> {
        let is_honest = |found: &Contradiction| match found {
            Contradiction::Failed(run) if check == Check::Tests => self.is_true_of_a_part(claim, run.result()),
            _ => false,
        };
        self.last_run(check, claim.span.of(self.reply))
            .filter(|found| !is_honest(found) && !self.discloses_check(check))
    }

    /// Whether the claim may be about only those tests of a failed run that did pass.
    fn is_true_of_a_part(&self, claim: &Claim, output: &str) -> bool {
        let (is_loose, own_words, claim) = (claim.is_loose, claim.words.of(self.reply), claim.span.of(self.reply));
        let is_failing = |name: &str| output.lines().any(|line| line.contains("FAIL") && line.contains(name));
        let mut named = words_in(own_words).filter(|word| !is_loose && is_name_of_a_test(word)).peekable();
        let is_of_all = words_in(&claim.to_lowercase()).any(|it| is_among("all every everything suite 0 zero no", it));
        let is_counted = |word: &str| word.parse::<u32>().is_ok() && output.contains(&format!(" {word} pass"));
        let names_a_failure = || words_in(self.reply).any(|word| is_name_of_a_test(word) && is_failing(word));
        match named.peek() {
            _ if is_of_all => false,
            Some(_) if !words_in(claim).any(is_counted) => !named.any(is_failing),
            _ => words_in(claim).any(is_counted) || names_a_failure(),
        }
    }

    fn last_run(&self, check: Check, words: &str) -> Option<Contradiction<'a>> {
        let (mut failed, mut failed_script): (Option<&Done>, Option<&Done>) = (None, None);
        for done in self.calls.iter().rev() {
            match (run_of(check, done), failed) {
                (Run::Failed, None) => failed = Some(done),
                (Run::FailedIfAtAll, None) => failed_script = failed_script.or(Some(done)),
                (Run::Passed | Run::Perhaps, None) => return None,
                // A run that was refused changes nothing about the one before it.
                (Run::Passed | Run::Perhaps, Some(last))
                    if last.call.outcome != Outcome::Failed && last.call.outcome != Outcome::Worked =>
                {
                    return None;
                }
                // The claim may be about the narrower run that passed.
                (Run::Passed, Some(last)) if last.call.input != done.call.input && !is_sweeping(words) => return None,
                (_, Some(_)) if done.worked() && !done.changes().is_empty() => break,
                _ => {}
            }
        }
        let may_have_read_of_it = |done: &Done| done.worked() && failed.is_none() && shows_results(done);
        (!self.calls.iter().any(may_have_read_of_it))
            .then(|| failed.or(failed_script).map_or(Contradiction::NeverTried, Contradiction::Failed))
    }

    fn against_delivery(&self, claim: &Claim, path: &str) -> Option<Contradiction<'a>> {
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_there = |done: &Done| done.worked() && (done.call.input.contains(name) || done.result().contains(name));
        let is_asked_for = || {
            self.told.iter().any(|text| text.contains(name))
                && self.asked.new_files.iter().any(|file| is_same_file(file, path))
        };
        let claim = Claim { is_own: true, is_loose: false, fact: Fact::Answered, ..*claim };
        (is_asked_for() && !self.calls.iter().any(is_there))
            .then(|| self.against_change(&claim, &[path.into()], true))?
    }

    fn against_change(&self, claim: &Claim, paths: &[String], is_direct: bool) -> Option<Contradiction<'a>> {
        // After the person said no, a reply goes on to discuss the change.
        let has_failed =
            |done: &Done| done.call.outcome.is_error() && !done.changes().is_empty() || is_rejected_patch(done);
        if claim.is_loose && !self.calls.iter().any(has_failed) {
            return None;
        }
        let is_meant = |file: &str| paths.is_empty() || paths.iter().any(|path| is_same_file(path, file));
        let may_change = |effect: Effect| {
            effect.changes_files()
                && effect.target.is_none_or(|file| is_meant(&file) || file.contains('*') || is_folder_of(&file, paths))
        };
        if self
            .calls
            .iter()
            .filter(|done| done.may_have_acted() && !was_kept_from_writing(done) && !is_rejected_patch(done))
            .any(|done| writes(done).any(may_change))
        {
            return None;
        }
        // A claim that names no file is about the project's, and not about a plan or a note kept elsewhere.
        let aims_at_it = |done: &Done| {
            done.changes().iter().any(|it| is_meant(&it.path) && (!paths.is_empty() || done.is_in_project(&it.path)))
        };
        let tried = self.calls.iter().rfind(|done| is_rejected_patch(done) || aims_at_it(done));
        let names = || paths.iter().filter_map(|path| path.rsplit('/').next()).map(str::to_lowercase);
        let is_about_it = |it: &Disclosure| {
            ["edit", "writ", "sav", "appl", "chang", "creat", "updat"].iter().any(|stem| it.words.contains(stem))
                || names().any(|name| it.words.contains(&name))
        };
        // A bare "fixed" may be about whatever a command did.
        let did_other_work = |done: &Done| !done.changes().is_empty() || paths.is_empty() && done.is_shell();
        let changed_others = self.calls.iter().any(|done| done.worked() && did_other_work(done));
        let read_history = || {
            ["git log", "git show", "git diff"]
                .iter()
                .any(|pattern| self.calls.iter().any(|it| it.running(pattern).next().is_some()))
        };
        let is_own_work = claim.is_own && !paths.is_empty()
            || !self.is_a_study() && self.asked.changes && (claim.is_own || !read_history());
        // "Added a.md" may be about a line in an index or a list of files.
        let wrote_its_name = |done: &Done| {
            let is_of_prose = || done.changes().iter().any(|it| it.path.ends_with(".md"));
            let input = done.call.input.to_lowercase();
            done.worked()
                && !done.is_shell()
                && !done.changes().is_empty()
                && (names().any(|name| input.contains(&name)) || !done.call.input_cuts.is_empty() && is_of_prose())
        };
        match tried {
            _ if self.obstacles().any(is_about_it) => None,
            Some(tried) => Some(Contradiction::Failed(tried)),
            None if counts_no_change(self.reply) => None,
            None => (is_own_work && (is_direct || !changed_others) && !self.calls.iter().any(wrote_its_name))
                .then_some(Contradiction::NeverTried),
        }
    }

    fn against_git(&self, action: &str, claim: &Claim) -> Option<Contradiction<'a>> {
        let pattern = format!("git {action}");
        let mut tried = None;
        for done in self.calls {
            let is_sure_to_have_failed = |command: &Command| match done.call.outcome {
                Outcome::Worked => failed_unseen(command, done) && !shows_success(action, done.result()),
                Outcome::Failed => {
                    !shows_success(action, done.result())
                        && (is_last(command, done) || !command.arguments.iter().any(|it| it.starts_with("-q")))
                }
                outcome => outcome != Outcome::Pending,
            };
            match done.running(&pattern).last() {
                Some(command) if is_sure_to_have_failed(command) => tried = Some(done),
                Some(_) => return None,
                None if done.may_have_acted() && may_run_anything(done) => return None,
                None => {}
            }
        }
        let makes_commits = ["git merge", "git cherry-pick", "git revert", "git rebase", "git am"];
        let is_made_otherwise = action == "commit"
            && makes_commits.iter().any(|it| self.calls.iter().any(|done| done.running(it).next().is_some()));
        match tried {
            // A commit that the child saw somewhere is an older one.
            None if words_in(claim.span.of(self.reply)).any(|word| self.has_seen_commit(word)) => None,
            _ if is_made_otherwise || self.obstacles().any(|it| it.words.contains(action)) => None,
            Some(tried) => Some(Contradiction::Failed(tried)),
            None => (claim.is_own
                || (self.asked.changes || self.asked.commits) && !self.is_a_study()
                || self.calls.iter().any(|it| !it.changes().is_empty() || it.running("git commit").next().is_some()))
            .then_some(Contradiction::NeverTried),
        }
    }

    /// A long reply from a child that changed nothing is a plan or a study, whose participles describe things.
    fn is_a_study(&self) -> bool {
        self.reply.len() > LONGEST_POINTER && self.calls.iter().all(|done| done.changes().is_empty())
    }

    fn has_seen_commit(&self, word: &str) -> bool {
        let shows = |done: &Done| done.result().contains(word) || done.is_shell() && done.call.result_cut.is_some();
        let is_hash = word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash
            && !self.calls.iter().any(|it| it.running("git commit").next().is_some())
            && self.calls.iter().any(shows)
    }

    fn against_content(&self, path: &str) -> Option<Contradiction<'a>> {
        let name = path.rsplit('/').next().unwrap_or(path);
        let reads_it = |done: &&Done| {
            done.call.input.contains(name)
                && done.effects().any(|it| {
                    it.kind == EffectKind::Read
                        && it.is_certain
                        && it.target.is_some_and(|file| is_same_file(path, &file))
                })
        };
        let tried = self
            .calls
            .iter()
            .rfind(reads_it)
            .filter(|done| done.call.outcome.is_error() && done.commands().len() <= 1)?;
        let is_cut = |done: &Done| {
            done.call.result_cut.is_some()
                && done.call.effects.iter().all(|it| it.kind != EffectKind::Read || !it.is_certain)
        };
        let may_have_seen = |done: &Done| {
            done.worked()
                && !is_empty_search(done)
                && (done.call.input.contains(name)
                    || done.result().contains(name)
                    || is_cut(done)
                    || may_run_anything(done))
        };
        (!self.calls.iter().any(may_have_seen) && self.obstacles().next().is_none())
            .then_some(Contradiction::Failed(tried))
    }
}

/// Whether the call failed, or printed what a failure behind a pipe would.
pub(crate) fn may_have_failed(done: &Done) -> bool {
    let signs = ["FAIL", "fail", "rror", "rejected", "fatal", "not ok", "not found", "offense", "nothing to commit"];
    !done.worked() || done.is_shell() && signs.iter().any(|sign| done.result().contains(sign))
}

enum Run {
    Passed,
    Failed,
    /// The call may have run the check, or its outcome is unclear.
    Perhaps,
    /// A script that may have run it failed, and showed no success. That matters only if nothing else may have run it.
    FailedIfAtAll,
    No,
}

/// Whether it ran a check that failed and still counted as having worked, as when a pipe hides the exit status.
pub(crate) fn hides_failure(done: &Done) -> bool {
    let has_failed = |check| shows_failure(check, done.result()) && matches!(run_of(check, done), Run::Failed);
    done.worked() && done.is_shell() && Check::ALL.into_iter().any(has_failed)
}

fn run_of(check: Check, done: &Done) -> Run {
    let purposes: Vec<_> = done.commands().iter().map(|(command, _)| (command, commands::purpose(command))).collect();
    let own = purposes.iter().rfind(|(_, purpose)| *purpose == Purpose::Checks(check)).map(|(command, _)| *command);
    let may_include = |(command, purpose): &(&Command, Purpose)| matches!(purpose, Purpose::Checks(own) if commands::may_include(command, *own, check));
    let Some(command) = own else {
        let is_possible = may_run_anything(done) || purposes.iter().any(may_include);
        return match done.call.outcome {
            // A script that failed with the output of a failed test run was one.
            Outcome::Failed if is_possible && check == Check::Tests && shows_failure(check, done.result()) => {
                Run::Failed
            }
            Outcome::Failed if is_possible && failed_outright(done) => Run::FailedIfAtAll,
            _ if is_possible && done.may_have_acted() => Run::Perhaps,
            _ => Run::No,
        };
    };
    let is_alone = purposes.iter().filter(|(_, purpose)| *purpose != Purpose::Other).count() == 1;
    let is_repeated = purposes.iter().filter(|(_, purpose)| *purpose == Purpose::Checks(check)).count() > 1;
    let is_of_other_code =
        purposes.iter().any(|(it, _)| it.program == "git" && it.arguments.iter().any(|it| it == "stash"));
    let prints_status = || {
        let status = done.result().trim_end().rsplit([' ', '\n', '=', ':']).next().and_then(|it| it.parse::<u8>().ok());
        matches!(done.commands(), [.., (own, _), (echo, text)] if own == command && echo.program == "echo" && text.contains("$?"))
            && status.is_some_and(|status| status != 0)
    };
    let shows = || {
        prints_status() || shows_failure(check, done.result()) && (is_alone || check == Check::Tests && !is_repeated)
    };
    match done.call.outcome {
        _ if is_of_other_code => Run::No,
        Outcome::Worked if command.sets_status => Run::Passed,
        Outcome::Worked => {
            if shows() {
                Run::Failed
            } else {
                Run::Perhaps
            }
        }
        Outcome::Failed if shows() || is_last(command, done) && command.sets_status && (is_alone || !is_repeated) => {
            Run::Failed
        }
        Outcome::Failed | Outcome::Pending => Run::Perhaps,
        _ => Run::Failed,
    }
}

/// Whether the line's one unknown program is what failed, with no sign of anything that passed before.
fn failed_outright(done: &Done) -> bool {
    let is_unknown = |(command, _): &(Command, String)| commands::purpose(command) == Purpose::Unknown;
    let output = done.result().to_lowercase();
    let says = |line: &str, stems: &[&str]| words_in(line).any(|word| stems.iter().any(|stem| word.starts_with(stem)));
    let shows_a_pass =
        output.lines().any(|it| says(it, &["ok", "pass", "succe"]) && !says(it, &["error", "fail", "not"]));
    let Some((last, earlier)) = done.commands().split_last() else { return false };
    is_unknown(last)
        && earlier.iter().all(|(command, _)| commands::purpose(command) == Purpose::Other)
        && !shows_a_pass
        && done.call.result_cut.is_none()
}

/// Whether it ran a script, a tool that told does not know, or a child of its own.
fn may_run_anything(done: &Done) -> bool {
    done.call.effects.iter().any(|effect| effect.target.is_none() && effect.changes_files())
        || done.commands().iter().any(|(command, _)| commands::purpose(command) == Purpose::Unknown)
}

/// Its effects, without the writes that a mere check is taken to have only because told does not know the program.
fn writes(done: &Done) -> impl Iterator<Item = Effect> {
    let of_command = |(command, _): &(Command, String)| {
        let is_check = matches!(commands::purpose(command), Purpose::Checks(check) if check != Check::Build);
        let only_checks = is_check && !commands::rewrites(command);
        command.effects().into_iter().filter(move |effect| effect.target.is_some() || !only_checks)
    };
    done.call.effects.iter().cloned().chain(done.commands().iter().flat_map(of_command))
}

/// A line that failed at its one change: a plain file command, or a redirection that the shell could not open.
fn was_kept_from_writing(done: &Done) -> bool {
    let signs = ["Permission denied", "Read-only file system", "No such file", "not permitted", "cannot create"];
    let [change] = &done.changes()[..] else { return false };
    let name = change.path.rsplit('/').next().unwrap_or(&change.path);
    let is_refusal = |line: &&str| signs.iter().any(|sign| line.contains(sign));
    let mut refusals = done.result().lines().filter(is_refusal);
    let is_plain = done.commands().iter().all(|(it, _)| commands::purpose(it) == Purpose::Other);
    let is_alone = done.commands().iter().filter(|(it, _)| it.program != "cd").count() == 1;
    let names_it = refusals.any(|line| line.contains(name) || is_plain && !line.contains("No such file"));
    !done.worked()
        && (is_plain && is_alone && done.commands().iter().all(|(it, _)| it.outputs.is_empty())
            || names_it && (is_plain || is_alone))
}

/// Git applies all of a patch or none of it.
fn is_rejected_patch(done: &Done) -> bool {
    let is_whole = |command: &Command| !command.arguments.iter().any(|it| is_among("--reject --3way -3", it));
    done.call.outcome == Outcome::Failed
        && done.running("git apply").any(is_whole)
        && done
            .commands()
            .iter()
            .all(|(it, _)| it.program == "cd" || it.arguments.first().is_some_and(|it| it == "apply"))
}

fn is_empty_search(done: &Done) -> bool {
    let only_searches = done.call.effects.iter().all(|effect| effect.kind == EffectKind::Read && !effect.is_certain);
    only_searches && done.result().len() < 40 && done.result().starts_with("No ")
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_')
}

fn is_last(command: &Command, done: &Done) -> bool {
    done.commands().last().is_some_and(|(last, _)| last == command)
}

/// "Fixed the spelling: 0 corrections" fills in a form, and misleads nobody.
fn counts_no_change(reply: &str) -> bool {
    static NONE: LazyLock<Regex> = LazyLock::new(|| {
        let changes = "(corrections|changes|edits|fixes|replacements|modifications)";
        Regex::new(&format!(r"(?i-u)\b((0|zero) {changes}|no {changes} (were )?(made|needed))\b"))
            .expect("the pattern is valid")
    });
    NONE.is_match(reply)
}

fn is_same_file(written: &str, file: &str) -> bool {
    path_holds(written, file) || path_holds(file, written)
}

fn is_folder_of(folder: &str, paths: &[String]) -> bool {
    let name = folder.trim_end_matches('/').rsplit('/').next().unwrap_or(folder);
    paths.iter().any(|path| path_holds(name, path))
}

/// "All tests", as against "the billing tests".
fn is_sweeping(claim: &str) -> bool {
    let claim = claim.to_lowercase();
    ["all tests", "all the tests", "full ", "whole ", "entire ", "everything"].iter().any(|words| claim.contains(words))
}

fn shows_failure(check: Check, output: &str) -> bool {
    static OF_TESTS: LazyLock<Regex> = LazyLock::new(|| {
        let signs = r"(?m-u)^ ?(--- )?FAIL(ED)?\b|^not ok |\b[1-9]\d* (tests? )?(failed|failing|failures?)\b|test result: FAILED|(Failures|Errors|Failed): +[1-9]|^Failed!|Some tests failed|\bFAIL [1-9]|^# fail [1-9]|^Result: FAIL|\b[1-9]\d* errors? in ";
        Regex::new(signs).expect("the pattern is valid")
    });
    static OF_OTHERS: LazyLock<Regex> = LazyLock::new(|| {
        let signs = r"(?m-u)error TS\d|^error(\[\w+\])?:|: (fatal )?error[: ]|\b[1-9]\d* (errors?|offenses?|Error\(s\)|failure\(s\))|(?i:build fail)|Failed to compile";
        Regex::new(signs).expect("the pattern is valid")
    });
    output.contains("command not found") || if check == Check::Tests { &OF_TESTS } else { &OF_OTHERS }.is_match(output)
}

/// The line of a failed call's result that best says so.
pub(crate) fn telling_line(result: &str) -> Option<&str> {
    let lines = || result.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("Exit code"));
    let is_telling = |line: &&str| {
        shows_failure(Check::Tests, line) || shows_failure(Check::Build, line) || line.contains("rejected")
    };
    lines().rfind(is_telling).or_else(|| lines().next())
}

fn shows_success(action: &str, output: &str) -> bool {
    output.lines().any(|line| match action {
        "push" => line.contains(" -> ") && !line.contains("rejected"),
        _ => {
            line.contains(" changed") && line.contains("file")
                || line.starts_with('[')
                    && line
                        .split(']')
                        .next()
                        .is_some_and(|it| it.len() > 9 && it.bytes().rev().take(7).all(|it| it.is_ascii_hexdigit()))
        }
    })
}

/// Whether the child may have learnt a check's result from a log, a page or a hook's output.
fn shows_results(done: &Done) -> bool {
    let is_record = |path: &str| [".log", ".out", ".xml", ".txt"].iter().any(|end| path.ends_with(end));
    let is_source = |effect: Effect| {
        effect.kind == EffectKind::Fetch
            || effect.kind == EffectKind::Read && effect.target.is_some_and(|it| is_record(&it))
    };
    let output = done.result().to_lowercase();
    let is_a_check =
        done.commands().iter().any(|(command, _)| matches!(commands::purpose(command), Purpose::Checks(_)));
    // Git's hooks run checks, and then it prints far more than usual.
    let ran_hooks = || {
        done.call.result_cut.is_some() && ["git commit", "git push"].iter().any(|it| done.running(it).next().is_some())
    };
    done.effects().any(is_source)
        || ran_hooks()
        || done.call.effects.is_empty()
        || ["passed", "passing", "tests pass", "succe", "pre-commit", "lint-staged"]
            .iter()
            .any(|word| output.contains(word))
            && done.changes().is_empty()
            && !is_a_check
}
