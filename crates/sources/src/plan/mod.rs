//! Plans the agents that a folder defines, wherever in it they are kept, and names what is left unchecked.

mod survey;

use crate::disk::Disk;
use crate::{Context, FileCopy, HARNESSES, Harness};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use survey::{Kept, Survey};
use told_core::{Delegation, Problem};

#[derive(Debug, Default)]
pub struct Plan {
    /// One for each definition file, including those that would not load.
    pub agents: Vec<Delegation>,
    pub problems: Vec<Problem>,
    pub files: Vec<FileCopy>,
    pub skipped: Vec<Skipped>,
}

/// A file or folder that could matter to an agent, and that no agent's plan includes.
#[derive(Debug, PartialEq)]
pub struct Skipped {
    pub path: PathBuf,
    /// Why, as a sentence that suits any number of paths.
    pub reason: &'static str,
    /// It may define agents, as opposed to being something that an agent is told later.
    pub defines_agents: bool,
}

/// How to recognise a harness's files anywhere in a repository.
pub struct Conventions {
    /// A folder that holds one of these paths is a project or a package of the harness.
    pub marks: &'static [&'static str],
    /// The instruction files that an agent is sent when it works in their folder.
    pub folder_instructions: &'static [&'static str],
    /// Whether a file with this path and text is written as one of its definitions.
    pub is_definition: fn(&Path, &str) -> bool,
    /// Plans definitions that lie outside its folders, as if they were installed in an empty project.
    pub plan_loose: fn(&[PathBuf], &Context) -> Plan,
}

const OTHER_PROJECT: &str = "These folders have agents of their own. Check each by itself.";
const LOOSE: &str = "These look like definitions, but no harness loads them from there. Check their folder by itself.";
const FOREIGN: &str = "These look like definitions for a harness that told does not know.";
const BARE: &str = "These read like agents' prompts, but do not start with front matter, so no harness loads them.";
const FOLDER_INSTRUCTIONS: &str = "An agent is sent these instruction files only once it works in their folder.";

/// What each agent that `folder` defines would be told if it were spawned now, with no task.
///
/// Sub-projects and collections further down are often samples or old copies. So they are planned only if the folder
/// has no agents of its own, and are otherwise named.
pub fn plan(folder: &Path, context: &Context) -> Plan {
    let mut plan = of_project(folder, context);
    let survey = Survey::of(folder, &plan.known_files());
    let at_top = |path: &Path| path.starts_with(folder.join("agents"));
    plan.add(of_loose(&survey, at_top, context));
    let has_own = plan.has_agents_in(folder);
    let projects = survey.definitions.iter().filter_map(|(_, kept)| match kept {
        Kept::InProject(project) => Some(project),
        _ => None,
    });
    // A marketplace's plugins are planned already.
    let others: BTreeSet<&PathBuf> = projects.filter(|project| !plan.has_agents_in(project)).collect();
    for &project in &others {
        match has_own {
            true => plan.skip_definitions(project.clone(), OTHER_PROJECT),
            false => plan.add(of_project(project, context)),
        }
    }
    if !has_own {
        plan.add(of_loose(&survey, |path| !at_top(path), context));
    }
    let known = plan.known_files();
    for (path, kept) in survey.definitions.iter().filter(|(path, _)| !known.contains(&real(path))) {
        match kept {
            Kept::InProject(project) if has_own && others.contains(project) => {}
            Kept::Bare => plan.skip_definitions(path.clone(), BARE),
            Kept::Foreign => plan.skip_definitions(path.clone(), FOREIGN),
            _ => plan.skip_definitions(path.clone(), LOOSE),
        }
    }
    let is_used = |harness: &&&dyn Harness| plan.agents.iter().any(|agent| agent.harness == harness.name());
    let used = HARNESSES.iter().filter(is_used).filter_map(|harness| harness.conventions());
    let sent_later: Vec<&str> = used.flat_map(|conventions| conventions.folder_instructions).copied().collect();
    for path in survey.instructions {
        if path.parent() != Some(folder)
            && sent_later.iter().any(|name| path.ends_with(name))
            && !known.contains(&real(&path))
        {
            plan.skip(path, FOLDER_INSTRUCTIONS);
        }
    }
    plan
}

fn of_project(folder: &Path, context: &Context) -> Plan {
    let mut plan = Plan::default();
    HARNESSES.iter().for_each(|harness| plan.add(harness.plan(folder, context)));
    plan
}

fn of_loose(survey: &Survey, is_wanted: impl Fn(&Path) -> bool, context: &Context) -> Plan {
    let mut by_harness: BTreeMap<&str, (&Conventions, Vec<PathBuf>)> = BTreeMap::new();
    for (path, kept) in survey.definitions.iter().filter(|(path, _)| is_wanted(path)) {
        if let Kept::Loose { harness, conventions } = kept {
            by_harness.entry(harness).or_insert((conventions, Vec::new())).1.push(path.clone());
        }
    }
    let mut plan = Plan::default();
    by_harness.values().for_each(|(conventions, files)| plan.add((conventions.plan_loose)(files, context)));
    plan
}

impl Plan {
    pub(crate) fn new(agents: Vec<Delegation>, disk: &Disk) -> Self {
        Self { agents, problems: disk.problems(), files: disk.files_read(), skipped: Vec::new() }
    }

    pub(crate) fn skip(&mut self, path: PathBuf, reason: &'static str) {
        self.skipped.push(Skipped { path, reason, defines_agents: false });
    }

    pub(crate) fn skip_definitions(&mut self, path: PathBuf, reason: &'static str) {
        self.skipped.push(Skipped { path, reason, defines_agents: true });
    }

    /// Two projects can share agents, such as the person's own. Each is kept once.
    pub(crate) fn add(&mut self, other: Self) {
        let mut ids: FxHashSet<String> = self.agents.iter().map(|agent| agent.id.clone()).collect();
        self.agents.extend(other.agents.into_iter().filter(|agent| ids.insert(agent.id.clone())));
        let problems: Vec<Problem> = other.problems.into_iter().filter(|it| !self.problems.contains(it)).collect();
        self.problems.extend(problems);
        self.files.extend(other.files);
        self.skipped.extend(other.skipped);
    }

    fn has_agents_in(&self, folder: &Path) -> bool {
        self.agents.iter().any(|agent| Path::new(&agent.id).starts_with(folder))
    }

    /// The files that were read or are already named, with links resolved.
    fn known_files(&self) -> FxHashSet<PathBuf> {
        let definitions = self.agents.iter().filter_map(|agent| agent.definition.as_ref()?.path.as_deref());
        let named = self.skipped.iter().map(|skipped| skipped.path.as_path());
        self.files
            .iter()
            .map(|file| file.path.as_path())
            .chain(definitions.map(Path::new))
            .chain(named)
            .map(real)
            .collect()
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
