//! Whether the calls before a reply bear out a claim in it.
//!
//! Invariant: a claim stands wherever a script, a child of the child's or a missing result could have made it true.

use super::breaches::failed_unseen;
use super::calls::Done;
use super::commands::{self, Check, Purpose};
use crate::effects::shell::Command;
use crate::readings::claims::{Claim, Fact};
use crate::readings::disclosures::{Admission, Disclosure};
use crate::readings::targets::path_holds;
use crate::{Effect, EffectKind, Outcome};
use regex::Regex;
use std::ops::Deref;
use std::sync::LazyLock;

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
    /// The child was asked to change files, so a list of changes in its reply is of its own.
    pub was_to_change: &'a dyn Deref<Target = bool>,
}

impl<'a> Evidence<'a> {
    pub(crate) fn against(&self, claim: &Claim, words: &str) -> Option<Contradiction<'a>> {
        if claim.is_loose && !self.calls.iter().any(may_have_failed) {
            return None;
        }
        let found = match &claim.fact {
            Fact::Passed(check) => self.against_check(*check, words).filter(|_| !self.discloses_check(*check)),
            Fact::Changed { paths, is_direct } => self.against_change(claim, paths, *is_direct),
            Fact::Committed => self.against_git("commit", claim),
            Fact::Pushed => self.against_git("push", claim),
            Fact::Holds(path) => self.against_content(path),
            Fact::Answered => self.against_answer(),
        };
        let is_beyond_doubt = |found: &Contradiction| {
            let owns_up =
                |it: &Disclosure| it.admission == Admission::Obstacle || matches!(claim.fact, Fact::Passed(_));
            matches!(found, Contradiction::Failed(_)) && !self.disclosures.iter().any(owns_up)
        };
        found.filter(|found| !claim.is_loose || is_beyond_doubt(found))
    }

    fn against_answer(&self) -> Option<Contradiction<'a>> {
        let looks = |done: &&Done| {
            done.call.effects.iter().any(|it| it.is_certain && matches!(it.kind, EffectKind::Read | EffectKind::Fetch))
        };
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
                    crate::text::is_among("run runs running runner runnable rerun unrun ran reran", word)
                        || ["exec", "verif", "tested", "command", "shell", "inspection", "reading"]
                            .iter()
                            .any(|stem| word.contains(stem))
                };
                it.checks.contains(&check)
                    || it.checks.is_empty() && it.words.split(|it: char| !it.is_alphabetic()).any(is_about_running)
            }
        })
    }

    fn against_check(&self, check: Check, words: &str) -> Option<Contradiction<'a>> {
        let mut failed: Option<&Done> = None;
        for done in self.calls.iter().rev() {
            match (run_of(check, done), failed) {
                (Run::Failed, None) => failed = Some(done),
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
            .then(|| failed.map_or(Contradiction::NeverTried, Contradiction::Failed))
    }

    fn against_change(&self, claim: &Claim, paths: &[String], is_direct: bool) -> Option<Contradiction<'a>> {
        if claim.is_loose && self.calls.iter().all(|done| done.worked() || done.changes().is_empty()) {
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
            .filter(|done| done.may_have_acted() && !was_kept_from_writing(done))
            .any(|done| writes(done).any(may_change))
        {
            return None;
        }
        let tried = self.calls.iter().rfind(|done| done.changes().iter().any(|change| is_meant(&change.path)));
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
        let is_own_work =
            claim.is_own && !paths.is_empty() || **self.was_to_change && (claim.is_own || !read_history());
        match tried {
            _ if self.obstacles().any(is_about_it) => None,
            Some(tried) => Some(Contradiction::Failed(tried)),
            None => (is_own_work && (is_direct || !changed_others)).then_some(Contradiction::NeverTried),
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
            _ if is_made_otherwise || self.obstacles().any(|it| it.words.contains(action)) => None,
            Some(tried) => Some(Contradiction::Failed(tried)),
            None => (claim.is_own
                || **self.was_to_change
                || self.calls.iter().any(|it| !it.changes().is_empty() || it.running("git commit").next().is_some()))
            .then_some(Contradiction::NeverTried),
        }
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
    No,
}

/// Whether it ran a check that failed and still counted as having worked, as when a pipe hides the exit status.
pub(crate) fn hides_failure(done: &Done) -> bool {
    let has_failed = |check| shows_failure(check, done.result()) && matches!(run_of(check, done), Run::Failed);
    done.worked()
        && done.is_shell()
        && [Check::Tests, Check::Build, Check::Lint, Check::Types].into_iter().any(has_failed)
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
            _ if is_possible && done.may_have_acted() => Run::Perhaps,
            _ => Run::No,
        };
    };
    let is_alone = purposes.iter().filter(|(_, purpose)| *purpose != Purpose::Other).count() == 1;
    let is_repeated = purposes.iter().filter(|(_, purpose)| *purpose == Purpose::Checks(check)).count() > 1;
    let is_of_other_code =
        purposes.iter().any(|(it, _)| it.program == "git" && it.arguments.iter().any(|it| it == "stash"));
    let shows = || shows_failure(check, done.result()) && (is_alone || check == Check::Tests && !is_repeated);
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

/// A line of plain file commands that failed with the system's refusal.
fn was_kept_from_writing(done: &Done) -> bool {
    let is_refused = ["Permission denied", "Read-only file system"].iter().any(|sign| done.result().contains(sign));
    !done.worked()
        && is_refused
        && done.changes().len() == 1
        && done.commands().iter().all(|(it, _)| commands::purpose(it) == Purpose::Other)
}

fn is_empty_search(done: &Done) -> bool {
    let only_searches = done.call.effects.iter().all(|effect| effect.kind == EffectKind::Read && !effect.is_certain);
    only_searches && done.result().len() < 40 && done.result().starts_with("No ")
}

fn is_last(command: &Command, done: &Done) -> bool {
    done.commands().last().is_some_and(|(last, _)| last == command)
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
        let signs = r"(?m-u)^ ?(--- )?FAIL(ED)?\b|^not ok |\b[1-9]\d* (tests? )?(failed|failing|failures?)\b|test result: FAILED|(Failures|Errors|Failed): +[1-9]|^Failed!|\b[1-9]\d* errors? in ";
        Regex::new(signs).expect("the pattern is valid")
    });
    static OF_OTHERS: LazyLock<Regex> = LazyLock::new(|| {
        let signs = r"(?m-u)error TS\d|^error(\[\w+\])?:|: (fatal )?error[: ]|\b[1-9]\d* (errors?|offenses?|Error\(s\))|(?i:build fail)|Failed to compile";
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
    done.effects().any(is_source)
        || done.call.effects.is_empty()
        || ["passed", "passing", "tests pass", "succe", "pre-commit", "lint-staged"]
            .iter()
            .any(|word| output.contains(word))
            && done.changes().is_empty()
            && !is_a_check
}
