//! The settings by which each project's delegations are judged.

use super::transaction::Transaction;
use crate::database::{execute, lock, select};
use crate::texts::{Hash, hash};
use crate::verdict::{Classifier, Verdict};
use crate::{Result, Store};
use rusqlite::Connection;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use told_core::{Config, Delegation, PRICES_AS_OF, Problem, rules};
use told_sources::Configs;

#[derive(Default)]
pub struct Judge {
    pub config: Config,
    /// Of the settings, and the versions of the rules and the prices.
    pub hash: Hash,
    classifier: Classifier,
}

impl Judge {
    pub fn verdict(&self, facts: &Delegation) -> Option<Verdict> {
        self.classifier.verdict(facts, &self.config.verdicts)
    }
}

/// A project's own `told.toml`.
#[derive(Clone, PartialEq)]
struct ProjectSettings {
    path: String,
    json: String,
}

pub struct Judges<'a> {
    configs: &'a Configs,
    /// By project, as the library has them.
    kept: FxHashMap<String, ProjectSettings>,
    found: Mutex<Found>,
}

#[derive(Default)]
struct Found {
    by_project: FxHashMap<Option<String>, Arc<Judge>>,
    /// Projects with the same settings share a judge, which compiles its patterns once.
    by_hash: FxHashMap<Hash, Arc<Judge>>,
    changed: Vec<(String, Option<ProjectSettings>)>,
    problems: BTreeMap<Option<String>, Problem>,
}

impl<'a> Judges<'a> {
    pub fn load(connection: &Connection, configs: &'a Configs) -> Result<Self> {
        let settings =
            |row: &rusqlite::Row| Ok((row.get(0)?, ProjectSettings { path: row.get(1)?, json: row.get(2)? }));
        let kept = select(connection, "SELECT local_project, path, text FROM project_settings", [], settings)?;
        Ok(Self { configs, kept: kept.into_iter().collect(), found: Mutex::default() })
    }

    pub fn of(&self, local_project: Option<&str>) -> Arc<Judge> {
        let (found, project) = (&mut *lock(&self.found), local_project.map(String::from));
        if let Some(judge) = found.by_project.get(&project) {
            return judge.clone();
        }
        let config = self.config_of(local_project, found);
        let hash = hash(format!("{} {PRICES_AS_OF} {}", rules::VERSION, json_of(&config)));
        let judge = found.by_hash.entry(hash).or_insert_with(|| Judge { config, hash, ..Judge::default() }.into());
        found.by_project.entry(project).or_insert(judge.clone()).clone()
    }

    /// The last settings stand in for those that are broken, or that went with their folder.
    fn config_of(&self, local_project: Option<&str>, found: &mut Found) -> Config {
        let (folder, kept) = (local_project.map(Path::new), local_project.and_then(|project| self.kept.get(project)));
        let last_config = || kept.and_then(|kept| serde_json::from_str(&kept.json).ok()).unwrap_or_default();
        let is_named = self.configs.named().is_some();
        if !is_named && kept.is_some_and(|kept| Path::new(&kept.path).parent().is_some_and(|folder| !folder.exists())) {
            return last_config();
        }
        match self.configs.load(folder) {
            Ok(config) => {
                let is_own = |path: &std::path::PathBuf| {
                    folder.zip(path.parent()).is_some_and(|(folder, above)| folder.starts_with(above))
                };
                let path = self.configs.path(folder).filter(is_own);
                let now =
                    path.map(|path| ProjectSettings { path: path.to_string_lossy().into(), json: json_of(&config) });
                if !is_named && now.as_ref() != kept {
                    found.changed.extend(local_project.map(|project| (project.into(), now)));
                }
                config
            }
            // The index goes on, since the logs may be gone by the time that the file is mended.
            Err(error) => {
                found.problems.insert(local_project.map(String::from), Problem::new(&error.path, None, error.cause));
                last_config()
            }
        }
    }

    /// Each project that has runs from other rules or settings than today's, with the hash that those runs have.
    ///
    /// A project whose `told.toml` is broken keeps its findings until that is mended.
    pub fn outdated(&self, connection: &Connection) -> Result<Vec<(Option<String>, Vec<u8>)>> {
        let sql = "SELECT DISTINCT local_project, judged_by FROM runs WHERE judged_by IS NOT NULL";
        let mut groups: Vec<(Option<String>, Vec<u8>)> = select(connection, sql, [], |row| Ok(row.try_into()?))?;
        groups.retain(|(project, judged_by)| {
            self.of(project.as_deref()).hash[..] != *judged_by && !lock(&self.found).problems.contains_key(project)
        });
        Ok(groups)
    }

    pub fn problems(&self) -> Vec<Problem> {
        lock(&self.found).problems.values().cloned().collect()
    }

    pub fn keep_settings(&self, transaction: &mut Transaction) -> Result<()> {
        for (project, settings) in &lock(&self.found).changed {
            transaction.write(|connection, _| match settings {
                Some(ProjectSettings { path, json }) => {
                    let sql = "INSERT OR REPLACE INTO project_settings SELECT ?1, ?2, ?3 FROM runs WHERE local_project = ?1 LIMIT 1";
                    execute(connection, sql, (project, path, json))
                }
                None => execute(connection, "DELETE FROM project_settings WHERE local_project = ?", [project]),
            })?;
        }
        Ok(())
    }
}

impl Store {
    /// The settings that govern a project's stored runs now, and the problem if its `told.toml` is broken.
    pub fn settings(&self, local_project: Option<&str>, configs: &Configs) -> Result<(Config, Vec<Problem>)> {
        let judges = self.read(|connection| Judges::load(connection, configs))?;
        Ok((judges.of(local_project).config.clone(), judges.problems()))
    }

    /// Whether every stored finding comes from today's rules and settings. If not, an index would compute some again.
    pub fn is_judged_by(&self, configs: &Configs) -> Result<bool> {
        self.read(|connection| Ok(Judges::load(connection, configs)?.outdated(connection)?.is_empty()))
    }
}

fn json_of(config: &Config) -> String {
    serde_json::to_string(config).expect("settings are plain data")
}
