//! The skills that a definition asks to have preloaded, and those that run as children.

use super::{Loaded, Project, Setting};
use crate::disk::{Period, Version};
use crate::family::files::{defect, first_file};
use crate::front_matter::Document;
use std::path::PathBuf;
use told_core::{Defect, DefectKind, Delegation, Evidence, Part, PartKind};

impl Project<'_> {
    /// The skills' bodies as their files had them.
    pub fn preloaded_skills(&self, loaded: &Loaded, setting: Setting) -> Vec<Part> {
        let part = |name: &String| {
            let Some((path, version)) = self.skill(name, loaded.plugin.as_deref(), setting) else {
                return Some(Part::unknown(PartKind::Skill, "No file was found for this skill.").labelled(name));
            };
            let document = Document::parse(&version.text);
            let part = version.part(PartKind::Skill, self.disk.recorded(&path), document.body).labelled(name);
            (!is_for_people_only(&document)).then_some(Part { first_line: Some(document.body_line), ..part })
        };
        let listed = loaded.as_of_run().and_then(|file| file.skills.as_ref());
        listed.iter().flat_map(|skills| &skills.names).filter_map(part).collect()
    }

    /// The listed skills that the child did not get. `sent` names those that it did, where the log says.
    pub fn dropped_skills(&self, loaded: &Loaded, sent: Option<&[&str]>, setting: Setting) -> Vec<Defect> {
        let Some(skills) = loaded.as_of_run().and_then(|file| file.skills.as_ref()) else { return Vec::new() };
        let dropped = |name: &String| {
            if sent.is_some_and(|sent| sent.iter().any(|sent| sent.rsplit(':').next() == name.rsplit(':').next())) {
                return None;
            }
            let (cause, remedy) = match self.skill(name, loaded.plugin.as_deref(), setting) {
                Some((path, version))
                    if version.evidence <= Evidence::Git && is_for_people_only(&Document::parse(&version.text)) =>
                {
                    (
                        format!(
                            "The skill `{name}` is not preloaded, because it has `disable-model-invocation: true`."
                        ),
                        format!("Remove that line from {}.", self.disk.recorded(&path)),
                    )
                }
                _ if sent.is_some() => (
                    format!("The skill `{name}` was not preloaded."),
                    "Check the name against the skill's folder.".into(),
                ),
                _ => return None,
            };
            Some(defect(DefectKind::DroppedSkill, name, Some(skills.line), cause, remedy))
        };
        skills.names.iter().filter_map(dropped).collect()
    }

    /// The agent type that a forked skill runs as.
    pub fn skill_agent(&self, folder: &str, setting: Setting) -> Option<String> {
        let version = self.disk.read(&self.disk.locate(folder)?.join("SKILL.md"), setting.period)?;
        let named = Document::parse(&version.text).text("agent").unwrap_or_else(|| "general-purpose".into());
        (version.evidence <= Evidence::Git).then_some(named)
    }

    /// The project's skills that run as children: each one's agent type, and its body as the task.
    pub fn forked_skills(&self, setting: Setting) -> Vec<(String, Part)> {
        let forked = |path: PathBuf| {
            let version = self.disk.read(&path, setting.period)?;
            let document = Document::parse(&version.text);
            let part = version.part(PartKind::Skill, self.disk.recorded(&path), document.body);
            let part =
                Part { first_line: Some(document.body_line), ..part.labelled(path.parent()?.file_name()?.to_str()?) };
            (document.text("context")? == "fork")
                .then(|| (document.text("agent").unwrap_or_else(|| "general-purpose".into()), part))
        };
        self.own_skills(setting.period).filter_map(forked).collect()
    }

    /// The project's skills that some agent's definition names, and that it is not given from the start.
    pub fn skills_named_by(&self, agents: &[Delegation]) -> Vec<PathBuf> {
        let is_named = |path: &PathBuf| {
            let name = path.parent().and_then(|folder| folder.file_name()?.to_str()).unwrap_or_default();
            let names_it = |line: &str| {
                let mut words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '-' && letter != '_');
                line.contains(name) && line.to_lowercase().contains("skill") && words.any(|word| word == name)
            };
            agents.iter().any(|agent| {
                let mut bodies = agent.parts(PartKind::Definition).filter_map(|(_, part)| part.text.as_deref());
                let is_preloaded = agent.parts(PartKind::Skill).any(|(_, part)| part.label.as_deref() == Some(name));
                !is_preloaded && bodies.any(|body| body.contains(name) && body.lines().any(names_it))
            })
        };
        self.own_skills(Period::NOW).filter(is_named).collect()
    }

    fn own_skills(&self, period: Period) -> impl Iterator<Item = PathBuf> {
        let files = self
            .start
            .iter()
            .flat_map(move |start| self.disk.list(&start.join(".claude").join("skills"), "md", period));
        files.filter(|path| path.ends_with("SKILL.md"))
    }

    fn skill(&self, name: &str, own_plugin: Option<&str>, setting: Setting) -> Option<(PathBuf, Version)> {
        let (plugin, name) = name.split_once(':').map_or((own_plugin, name), |(plugin, name)| (Some(plugin), name));
        // The person's skill wins over the project's, though among agents it is the other way round.
        let mut folders = self.own_folders(true);
        folders.sort_by_key(|folder| !self.is_managed(folder) && Some(folder) != self.user_folder().as_ref());
        let folders = folders.into_iter().chain(plugin.and_then(|plugin| Some(self.plugin(plugin)?.folder.clone())));
        let paths = folders.map(|folder| folder.join("skills").join(name).join("SKILL.md"));
        first_file(&self.disk, paths.filter(|_| !name.contains(['/', '\\'])), setting.period)
    }
}

fn is_for_people_only(skill: &Document) -> bool {
    skill.text("disable-model-invocation").is_some_and(|value| value == "true")
}
