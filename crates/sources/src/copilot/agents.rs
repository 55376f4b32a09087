//! Agent definitions: where Copilot CLI looks for them, and what it makes of one.

use crate::disk::{Disk, Period, Version};
use crate::family::files::{self, defect};
use crate::front_matter::Document;
use std::path::{Path, PathBuf};
use told_core::{Defect, DefectKind, Delegation, Evidence, Part, PartKind};

pub const BUILT_IN: [&str; 7] =
    ["general-purpose", "explore", "task", "code-review", "research", "security-review", "rubber-duck"];
/// Keys that restrict an agent in other harnesses.
const FOREIGN_KEYS: [&str; 3] = ["disallowedTools", "allowed-tools", "allowedTools"];

pub struct AgentFile {
    pub name: String,
    pub local_path: PathBuf,
    pub path: String,
    pub version: Version,
    pub tools: Option<Vec<String>>,
    pub skills: Vec<String>,
    pub wants_instructions: bool,
    /// Only the person can choose it, as the main agent.
    pub is_for_people: bool,
    /// Only another agent can start it.
    pub is_only_child: bool,
    defects: Vec<Defect>,
}

/// Every definition, the one that wins first.
pub fn find(disk: &Disk, project: Option<&Path>, period: Period) -> Vec<AgentFile> {
    let folders = project.map(|project| files::from_repository_root(disk, project)).unwrap_or_default();
    let in_projects = |name| folders.iter().rev().map(move |folder| folder.join(name));
    let folders =
        disk.machine().map(super::home).into_iter().chain([".github", ".claude"].into_iter().flat_map(in_projects));
    let mut agents: Vec<AgentFile> = Vec::new();
    for folder in folders.map(|folder| folder.join("agents")) {
        for file in
            disk.list(&folder, "md", period).iter().filter_map(|path| AgentFile::read(disk, &folder, path, period))
        {
            // A file for Claude Code beside one for Copilot is meant to be passed over.
            let is_rival = file.loads() && file.version.evidence != Evidence::DiskChanged && !file.is_for_claude_code();
            if let Some(winner) =
                agents.iter_mut().find(|winner| is_rival && winner.name == file.name && winner.loads())
            {
                winner.defects.push(files::shadows(&file.name, &file.path));
            }
            agents.push(file);
        }
    }
    agents
}

/// The file that a type stands for, or failing that, one that would have if it loaded.
pub fn named<'a>(agents: &'a [AgentFile], agent_type: &str) -> Option<&'a AgentFile> {
    let named = || agents.iter().filter(|file| file.name == agent_type);
    named().find(|file| file.loads()).or_else(|| named().next())
}

impl AgentFile {
    /// Without a `name`, the agent is called after the file's path below `folder`.
    pub fn read(disk: &Disk, folder: &Path, path: &Path, period: Period) -> Option<Self> {
        let version = disk.read(path, period)?;
        let document = Document::parse(&version.text);
        let by_path = path.strip_prefix(folder).ok()?.with_extension("").to_string_lossy().replace(['/', '\\'], "--");
        let name = document.text("name").unwrap_or_else(|| by_path.trim_end_matches(".agent").into());
        let is = |key: &str, value: &str| document.text(key).is_some_and(|text| text == value);
        Some(Self {
            defects: defects(&document, &name),
            tools: document.get("tools").map(|entry| entry.list()),
            skills: document.get("skills").map(|entry| entry.list()).unwrap_or_default(),
            wants_instructions: is("include-custom-instructions", "true"),
            is_for_people: is("disable-model-invocation", "true") || is("infer", "false"),
            is_only_child: is("user-invocable", "false"),
            local_path: path.into(),
            path: disk.recorded(path),
            version: version.clone(),
            name,
        })
    }

    pub fn loads(&self) -> bool {
        files::loads(&self.defects)
    }

    pub fn is_for_claude_code(&self) -> bool {
        self.local_path.iter().any(|name| name == ".claude")
    }

    /// The body as it is sent to a child that works in `folder`.
    pub fn part(&self, folder: Option<&str>) -> Part {
        let document = Document::parse(&self.version.text);
        let body = folder.map_or_else(|| document.body.into(), |folder| document.body.replace("{{cwd}}", folder));
        Part {
            first_line: Some(document.body_line),
            ..self.version.part(PartKind::Definition, self.path.clone(), body)
        }
    }

    /// Adds what the front matter says of the child.
    pub fn describe(&self, child: &mut Delegation) {
        let (mut definition, document) = files::definition(&self.path, &self.version, child.started, &self.defects);
        if let Some(document) = document {
            let listed = self.tools.as_deref().filter(|_| child.started).unwrap_or_default();
            definition.defects.extend(super::tools::dropped(listed, child.release.as_deref(), definition.tools_line));
            // A list of models is a list of choices, and a name with spaces is an editor's name for one.
            child.model.asked_by_definition =
                document.text("model").filter(|model| !model.contains([' ', '[']) && model != "inherit");
        }
        child.definition = Some(definition);
    }
}

fn defects(document: &Document, name: &str) -> Vec<Defect> {
    let not_loaded = |line, cause: &str, remedy: &str| {
        vec![defect(
            DefectKind::NotLoaded,
            "",
            Some(line),
            format!("{cause}, so Copilot CLI does not load the file."),
            remedy,
        )]
    };
    if let Some((cause, remedy)) = document.misplaced_front_matter() {
        return not_loaded(1, cause, remedy);
    }
    if document.front_matter.is_empty() {
        return not_loaded(1, "It has no front matter", "Start it with a `---` block that has `description:`.");
    }
    if let Some((key, line)) = document.entries.iter().find_map(|entry| Some((entry.key, entry.invalid_line?))) {
        let cause = format!("The value of `{key}` is not valid YAML");
        return not_loaded(line, &cause, "Put the text on this line in quotes.");
    }
    if document.text("description").is_none() {
        return not_loaded(1, "It has no `description`", "Add `description:` to the front matter.");
    }
    let foreign = document.entries.iter().filter(|entry| FOREIGN_KEYS.contains(&entry.key)).map(|entry| {
        let cause = format!("Copilot CLI does not read `{}`, so it restricts nothing.", entry.key);
        defect(
            DefectKind::IgnoredKey,
            entry.key,
            Some(entry.line),
            cause,
            "List under `tools:` just what the agent may have.",
        )
    });
    let shadowed = BUILT_IN.contains(&name).then(|| {
        let cause = format!("Copilot CLI uses the prompt of its built-in agent `{name}` in this one's place.");
        defect(DefectKind::Shadowed, name, None, cause, "Give it another name.")
    });
    foreign.chain(shadowed).collect()
}
