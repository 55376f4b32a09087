//! Finds the definition file that an agent type stood for.

use super::{AgentFile, Plugin, Project, Setting};
use crate::claude_code::release::{FINDS_AGENTS_ABOVE, Release};
use crate::disk::{Period, Version};
use crate::family::files::defect;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use told_core::text::has_same_words;
use told_core::{Defect, DefectKind, Definition, Evidence, Part, PartKind, Text};

const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}";

/// What the log says of the spawn. It is trusted over the files.
#[derive(Clone, Copy, PartialEq)]
pub enum Spawned<'a> {
    /// With the body that was sent, if the log holds it.
    Started(Option<&'a str>),
    TypeNotFound,
    /// Refused for another reason, or yet to happen.
    Untried,
}

/// A definition file, as of the run.
#[derive(Clone)]
pub struct Loaded {
    pub agent_type: String,
    pub file: Rc<AgentFile>,
    pub local_path: PathBuf,
    pub path: String,
    pub evidence: Evidence,
    pub body: Text,
    pub defects: Vec<Defect>,
    pub plugin: Option<String>,
    /// Why its whole plugin is not loaded.
    plugin_rejection: Option<Defect>,
    /// Lower wins.
    rank: usize,
}

impl Loaded {
    /// The file, if what it says was the case at the time of the run, or probably so.
    pub fn as_of_run(&self) -> Option<&AgentFile> {
        (self.evidence <= Evidence::Git).then_some(&*self.file)
    }

    /// Why the release would not load it. A plugin's agent needs no front matter at all.
    pub fn load_error(&self, release: Release, is_refused: bool) -> Option<Defect> {
        match self.plugin {
            Some(_) => self.plugin_rejection.clone(),
            None => self.file.load_error(release, is_refused),
        }
    }

    /// With the defects that the file shows by itself.
    pub fn with_own_defects(self, release: Release) -> Self {
        let ignored = || self.file.ignored_keys(release, self.plugin.is_some());
        Self { defects: self.load_error(release, false).map_or_else(ignored, |error| vec![error]), ..self }
    }

    pub fn part(&self) -> Part {
        if self.evidence == Evidence::Unknown {
            return Part::unknown(
                PartKind::Definition,
                "Several files define this agent, and the log does not say which was used.",
            );
        }
        let version = Version { evidence: self.evidence, text: self.body.clone() };
        Part {
            first_line: Some(self.file.body_line),
            ..version.part(PartKind::Definition, self.path.clone(), self.body.clone())
        }
    }

    pub fn definition(&self) -> Definition {
        let file = self.as_of_run();
        Definition {
            path: Some(self.path.clone()),
            evidence: self.evidence,
            description: file.and_then(|file| file.description.clone()),
            front_matter: file.map(|file| file.front_matter.clone()),
            tools_line: file.and_then(|file| Some(file.tools.as_ref()?.line)),
            defects: self.defects.clone(),
            ..Definition::default()
        }
    }

    /// Whether the parent's listing proves that the agent was defined some other way, as by `--agents`.
    pub fn is_not_described_as(&self, listed: &str) -> bool {
        // Releases unescape, fold and cut a description differently, so only its first letters are compared.
        fn letters(text: &str) -> impl Iterator<Item = char> {
            text.chars().take_while(|&letter| letter != '\\').filter(|letter| letter.is_alphanumeric()).take(24)
        }
        let written = self.file.description.as_deref().unwrap_or_default();
        self.evidence.is_proof() && letters(written).zip(letters(listed)).any(|(one, other)| one != other)
    }
}

impl Project<'_> {
    pub fn definition(&self, agent_type: &str, setting: Setting, spawned: Spawned) -> Option<Loaded> {
        let all = match agent_type.split_once(':').and_then(|(plugin, _)| self.plugin(plugin)) {
            Some(plugin) => self.plugin_definitions(plugin, setting).into(),
            None => self.definitions(setting),
        };
        let mut named: Vec<Loaded> = all.iter().filter(|loaded| loaded.agent_type == agent_type).cloned().collect();
        if spawned == Spawned::TypeNotFound {
            let by_file_name =
                || all.iter().find(|loaded| loaded.local_path.file_stem().is_some_and(|stem| stem == agent_type));
            return named
                .first()
                .or_else(by_file_name)
                .cloned()
                .map(|loaded| self.not_found(loaded, agent_type, setting));
        }
        let loads = |loaded: &Loaded| loaded.load_error(setting.release, false).is_none();
        if named.iter().any(loads) || spawned == Spawned::Untried {
            named.retain(loads);
        }
        let sent = if let Spawned::Started(body) = spawned { body } else { None };
        let was_sent = |loaded: &Loaded| sent.is_some_and(|sent| has_same_words(sent, &loaded.body));
        let mut chosen = named.iter().find(|loaded| was_sent(loaded)).or(named.first())?.clone();
        if sent.is_some_and(|sent| self.missed_an_edit(&chosen, sent, setting)) {
            return Some(stale(chosen));
        }
        if sent.is_some() && !was_sent(&chosen) {
            // A file that was the same all along shows that the agent was defined some other way, as by `--agents`.
            return (!chosen.evidence.is_proof()).then_some(Loaded { evidence: Evidence::DiskChanged, ..chosen });
        }
        let others =
            named.iter().filter(|other| other.local_path != chosen.local_path && other.evidence <= Evidence::Git);
        let others: Vec<&Loaded> = others.collect();
        if chosen.as_of_run().is_some() {
            chosen.defects = chosen.file.ignored_keys(setting.release, chosen.plugin.is_some());
            for other in &others {
                let cause =
                    format!("{} defines `{agent_type}` too. Only one is used, and nothing is merged.", other.path);
                let remedy = "Give one of them another `name:`, or delete it.";
                let found = defect(DefectKind::Shadowed, &other.path, None, cause, remedy);
                let is_copy = other.body == chosen.body && other.file.front_matter == chosen.file.front_matter;
                chosen.defects.push(Defect { is_harmless: is_copy, ..found });
            }
        }
        if spawned == Spawned::Started(None)
            && others.iter().any(|other| other.rank == chosen.rank && other.body != chosen.body)
        {
            chosen.evidence = Evidence::Unknown;
        }
        Some(chosen)
    }

    /// Every file in the agents folders, the one that wins first.
    pub fn definitions(&self, setting: Setting) -> Rc<[Loaded]> {
        self.recall(&self.last_definitions, setting, |setting| self.read_definitions(setting).into())
    }

    fn read_definitions(&self, setting: Setting) -> Vec<Loaded> {
        let folders = self.own_folders(!setting.release.never(FINDS_AGENTS_ABOVE));
        let in_folder = |(rank, folder): (usize, &PathBuf)| {
            let paths = self.disk.list(&folder.join("agents"), "md", setting.period);
            paths.into_iter().filter_map(move |path| self.load(path, rank, setting))
        };
        let all: Vec<Loaded> = folders.iter().enumerate().flat_map(in_folder).collect();
        let mut namesakes: FxHashMap<&str, Vec<&Path>> = FxHashMap::default();
        let mut is_link = Vec::new();
        for loaded in &all {
            // A link to a file that is already there defines nothing new.
            let earlier = namesakes.entry(&loaded.agent_type).or_default();
            is_link.push(earlier.iter().any(|path| is_same_file(path, &loaded.local_path)));
            earlier.push(&loaded.local_path);
        }
        all.into_iter().zip(is_link).filter(|(_, is_link)| !is_link).map(|(loaded, _)| loaded).collect()
    }

    pub fn plugin_definitions(&self, plugin: &Plugin, setting: Setting) -> Vec<Loaded> {
        let agents = self.plugin_agents(plugin, setting.period);
        let load = |(path, subfolders): (PathBuf, String)| {
            let loaded = self.load(path, 0, setting)?;
            Some(Loaded {
                agent_type: format!("{}:{subfolders}{}", plugin.name, loaded.agent_type),
                plugin: Some(plugin.name.clone()),
                plugin_rejection: agents.rejection.clone(),
                body: loaded.body.replace(PLUGIN_ROOT, &self.disk.recorded(&plugin.folder)).into(),
                ..loaded
            })
        };
        agents.files.into_iter().filter_map(load).collect()
    }

    /// Of two definitions with one name, the lower `rank` wins.
    pub fn load(&self, local_path: PathBuf, rank: usize, setting: Setting) -> Option<Loaded> {
        let Version { evidence, text } = self.disk.read(&local_path, setting.period)?;
        let file = parsed(&text);
        Some(Loaded {
            agent_type: file.name.clone().or_else(|| Some(local_path.file_stem()?.to_str()?.into()))?,
            path: self.disk.recorded(&local_path),
            body: file.body.clone(),
            defects: Vec::new(),
            plugin: None,
            plugin_rejection: None,
            file,
            local_path,
            evidence,
            rank,
        })
    }

    fn not_found(&self, mut loaded: Loaded, asked_for: &str, setting: Setting) -> Loaded {
        let edit = self.edit_within(&loaded, setting.period);
        let was_edited = edit.is_some();
        if let Some(file) = edit {
            (loaded.file, loaded.evidence) = (file, Evidence::Disk);
        }
        if loaded.as_of_run().is_none() {
            return loaded;
        }
        let not_loaded = |cause: &str, remedy: &str| defect(DefectKind::NotLoaded, "", None, cause, remedy);
        let found = match loaded.load_error(setting.release, !was_edited) {
            Some(error) => error,
            None if loaded.agent_type != asked_for => not_loaded(
                &format!("An agent goes by its `name:`, which is `{}`, and not by its file's name.", loaded.agent_type),
                &format!("Write `name: {asked_for}`, or ask for the agent by its name."),
            ),
            None if was_edited => not_loaded(
                "The file was written after the session began, and the harness had not loaded it.",
                "Restart the session after adding a definition.",
            ),
            None => not_loaded(
                "The file was there, but the harness did not offer the agent.",
                "Check that its front matter is valid YAML, and that no setting disables it.",
            ),
        };
        loaded.defects.push(found);
        loaded
    }

    /// Whether the file was edited before the spawn, and the body that was sent is not the edited one.
    fn missed_an_edit(&self, loaded: &Loaded, sent: &str, setting: Setting) -> bool {
        let differs = |file: Rc<AgentFile>| !file.body.contains(PLUGIN_ROOT) && !has_same_words(&file.body, sent);
        !loaded.evidence.is_proof() && self.edit_within(loaded, setting.period).is_some_and(differs)
    }

    /// The file as it is now, if it was last written in the period. It is known to have been so at the spawn.
    pub fn edit_within(&self, loaded: &Loaded, period: Period) -> Option<Rc<AgentFile>> {
        let copy = self.disk.current(&loaded.local_path)?;
        (period.session_start..period.spawn).contains(&copy.modified).then(|| parsed(&copy.text))
    }
}

fn parsed(text: &str) -> Rc<AgentFile> {
    crate::recent::decoded(text, |text| AgentFile::parse(text).into())
}

/// Nothing is known of the front matter that the harness kept.
fn stale(loaded: Loaded) -> Loaded {
    let cause = "The file was edited before the spawn, but the child got the text that the harness read at start-up.";
    let stale = defect(DefectKind::Stale, "", None, cause, "Restart the session after editing a definition.");
    Loaded { file: AgentFile::parse("").into(), evidence: Evidence::Disk, defects: vec![stale], ..loaded }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
