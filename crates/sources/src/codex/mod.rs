//! Codex: a rollout file for each thread, which holds all of that thread's prose input.

mod blocks;
mod calls;
mod earlier;
mod find;
mod instructions;
mod keys;
mod record;
mod roles;
mod rollout;
mod run;
mod thread;
mod tool_table;
mod tools;

use crate::disk::{Disk, Period};
use crate::family::files;
use crate::followed::{Followed, load_lines};
use crate::whole::{WholeCall, child_records};
use crate::{Context, Conventions, Harness, LogSet, Machine, Plan, Reader, Reading};
use instructions::InstructionFiles;
use roles::{Role, Setup};
use rollout::Rollout;
use std::path::{Path, PathBuf};
use told_core::{Delegation, Evidence, Part, PartKind};

const NAME: &str = "codex";

pub struct Codex;

impl Harness for Codex {
    fn name(&self) -> &'static str {
        NAME
    }

    fn newest_known_release(&self) -> Option<&'static str> {
        Some("0.177.4")
    }

    fn usual_folders(&self, machine: &Machine) -> Vec<PathBuf> {
        find::FOLDERS.iter().map(|folder| home(machine).join(folder)).collect()
    }

    fn find(&'static self, path: &Path) -> Vec<LogSet> {
        find::families(path).into_iter().map(|(key, files)| LogSet { harness: self, key, files }).collect()
    }

    fn whole_calls(&self, child: &Delegation) -> Vec<WholeCall> {
        let rollout: Rollout = child_records(child, load_lines);
        // Taken for a thread that is no fork, it keeps every call in its log.
        thread::Thread::replay(&Default::default(), &rollout.records, None, &Default::default())
            .transcript
            .whole_calls()
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<RolloutReader>::default()
    }

    fn plan(&self, project: &Path, context: &Context) -> Plan {
        let disk = Disk::local(context);
        let setup = Setup::new(&disk, Some(project), Period::NOW);
        plan_roles(&setup, &setup.roles())
    }

    fn conventions(&self) -> Option<&'static Conventions> {
        Some(&Conventions {
            marks: &[".codex/agents"],
            folder_instructions: &[],
            is_definition: |path, text| {
                let sets =
                    |key: &str| text.lines().any(|line| line.split('=').next().is_some_and(|it| it.trim_end() == key));
                path.extension().is_some_and(|it| it == "toml") && sets("name") && sets("developer_instructions")
            },
            plan_loose: |files, context| {
                let disk = Disk::local(context);
                let setup = Setup::new(&disk, None, Period::NOW);
                plan_roles(&setup, &Vec::from_iter(files.iter().filter_map(|path| setup.role(path, None))))
            },
        })
    }
}

fn plan_roles(setup: &Setup, roles: &[Role]) -> Plan {
    let shared = if roles.is_empty() { Vec::new() } else { InstructionFiles::find(setup).parts(setup) };
    let agents = roles.iter().map(|role| {
        let mut agent = files::planned(NAME, &role.name, &role.path);
        agent.started = role.loads();
        agent.tools = tools::unlisted();
        agent.tools.barred.extend(tools::root_only_tools(Evidence::Disk));
        agent.input.extend(role.text("developer_instructions").map(|body| Part {
            first_line: role.body_line(body),
            ..role.version.part(PartKind::Definition, role.path.clone(), body)
        }));
        agent.input.extend(shared.iter().cloned());
        role.describe(&mut agent);
        agent.tools.abilities = tool_table::TOOL_TABLE.abilities(&agent.tools);
        agent
    });
    Plan::new(agents.collect(), setup.disk)
}

#[derive(Default)]
struct RolloutReader {
    rollouts: Followed<Rollout>,
}

impl Reader for RolloutReader {
    fn read(&mut self, logs: &LogSet, context: &Context) -> Reading {
        let mut reading = Reading::default();
        self.rollouts.catch_up(&logs.files, load_lines, &mut reading);
        let logs = self.rollouts.logs().filter_map(|(path, rollout)| {
            let meta = rollout.meta.clone().or_else(|| find::meta_from_name(path))?;
            Some(run::Log { path, meta, records: &rollout.records })
        });
        // A thread can be both archived and live, or both compressed and plain.
        let mut logs: Vec<run::Log> = logs.collect();
        logs.sort_by(|a, b| a.meta.id.cmp(&b.meta.id).then(b.records.len().cmp(&a.records.len())));
        logs.dedup_by(|a, b| a.meta.id == b.meta.id);
        let run = run::read(&logs, context, &mut reading);
        reading.runs.extend(run);
        reading
    }
}

fn home(machine: &Machine) -> PathBuf {
    machine.folder("CODEX_HOME", ".codex")
}

/// The 177 of 0.177.4.
fn minor_release(release: Option<&str>) -> Option<u32> {
    release?.strip_prefix("0.")?.split('.').next()?.parse().ok()
}
