//! Gemini CLI: a chat file for each session and child. A child's system prompt is rebuilt from disk.

mod agents;
mod chat;
mod find;
mod instructions;
mod journal;
mod run;
mod tool_table;
mod tools;

use crate::disk::{Disk, Period};
use crate::family::files;
use crate::followed::{self, Followed};
use crate::lines::Tail;
use crate::whole::{WholeCall, child_records};
use crate::{Context, Conventions, Harness, LogSet, Machine, Plan, Reader, Reading};
use agents::AgentFile;
use instructions::InstructionFiles;
use journal::Journal;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use told_core::Delegation;

const NAME: &str = "gemini-cli";

pub struct GeminiCli;

impl Harness for GeminiCli {
    fn name(&self) -> &'static str {
        NAME
    }

    fn newest_known_release(&self) -> Option<&'static str> {
        Some("0.72.0")
    }

    /// The second is used under the macOS sandbox.
    fn usual_folders(&self, machine: &Machine) -> Vec<PathBuf> {
        vec![home(machine).join("tmp"), home(machine).with_file_name(".cache").join(".gemini").join("tmp")]
    }

    fn find(&'static self, path: &Path) -> Vec<LogSet> {
        find::sessions(path).into_iter().map(|(key, files)| LogSet { harness: self, key, files }).collect()
    }

    fn whole_calls(&self, child: &Delegation) -> Vec<WholeCall> {
        chat::Chat::replay(&child_records(child, load), true).transcript.whole_calls()
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<ChatReader>::default()
    }

    fn plan(&self, project: &Path, context: &Context) -> Plan {
        let disk = Disk::local(context);
        plan_files(&disk, Some(project), agents::find(&disk, Some(project), Period::NOW))
    }

    fn conventions(&self) -> Option<&'static Conventions> {
        Some(&Conventions {
            marks: &[".gemini/agents", agents::EXTENSION],
            folder_instructions: &["GEMINI.md"],
            is_definition: agents::is_definition,
            plan_loose: |paths, context| {
                let disk = Disk::local(context);
                let read =
                    |path: &PathBuf| Some(AgentFile::new(disk.recorded(path), path, disk.read(path, Period::NOW)?));
                plan_files(&disk, None, paths.iter().filter_map(read).collect())
            },
        })
    }
}

fn plan_files(disk: &Disk, project: Option<&Path>, mut found: Vec<AgentFile>) -> Plan {
    found.retain(|file| !file.is_remote());
    let instructions = InstructionFiles::new(disk, project, Period::NOW, true);
    let shared =
        if found.is_empty() { Vec::new() } else { [instructions.personal(None), instructions.of_project()].concat() };
    let agents = found.iter().map(|file| {
        let mut agent = files::planned(NAME, &file.name, &file.path);
        agent.started = file.loads();
        agent.tools = tools::of_type("");
        agent.input = [file.part(None)].into_iter().chain(shared.iter().cloned()).collect();
        file.describe(&mut agent);
        agent.tools.abilities = tool_table::TOOL_TABLE.abilities(&agent.tools);
        agent
    });
    Plan::new(agents.collect(), disk)
}

#[derive(Default)]
struct ChatReader {
    journals: Followed<Journal>,
}

impl Reader for ChatReader {
    fn read(&mut self, logs: &LogSet, context: &Context) -> Reading {
        let mut reading = Reading::default();
        self.journals.catch_up(&logs.files, load, &mut reading);
        let folder_name =
            |path: &Path| path.parent().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        let is_nested = |path: &Path| {
            !find::is_main(path) && find::chats_folder(path).is_some_and(|chats| path.parent() != Some(chats))
        };
        // Resuming a `.json` session writes a `.jsonl` copy beside it.
        let is_superseded = |path: &Path| {
            path.extension().is_some_and(|extension| extension == "json")
                && logs.files.iter().any(|file| file.path == path.with_extension("jsonl"))
        };
        let mut sessions: BTreeMap<String, Vec<run::Log>> = BTreeMap::new();
        for (path, journal) in self.journals.logs().filter(|(path, _)| !is_superseded(path)) {
            let is_child = journal.is_child || is_nested(path);
            let id = if is_child && !find::is_main(path) { folder_name(path) } else { journal.session.clone() };
            // A main file whose header is damaged still has its children's folder.
            let id = id.or_else(|| {
                logs.files.iter().find(|file| is_nested(&file.path)).and_then(|file| folder_name(&file.path))
            });
            sessions
                .entry(id.unwrap_or_else(|| logs.key.file_name().unwrap_or_default().to_string_lossy().into()))
                .or_default()
                .push(run::Log { path, journal, is_child });
        }
        for (id, mut logs) in sessions {
            logs.sort_by_key(|log| (log.is_child, log.journal.started_at));
            let run = run::read(&id, &logs, context, &mut reading);
            reading.runs.extend(run);
        }
        reading
    }
}

fn load(path: &Path, tail: &mut Tail<Journal>) -> std::io::Result<()> {
    let is_lines = path.extension().is_some_and(|extension| extension == "jsonl");
    if is_lines { followed::load_lines(path, tail) } else { followed::load_document(path, tail) }
}

fn home(machine: &Machine) -> PathBuf {
    machine.folder("GEMINI_CLI_HOME", "").join(".gemini")
}
