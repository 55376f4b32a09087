//! Everything that bears on one spawn, gathered, and the delegation that it adds up to.

use super::inbox::Received;
use super::life::Life;
use super::link::{Agent, Site, Spawn};
use super::system_prompt::SystemPrompt;
use super::{Session, parts};
use crate::claude_code::frames;
use crate::claude_code::grants::{self, Role};
use crate::claude_code::log::{Body, Listed, Owner, Said, ToolResult, Writer};
use crate::claude_code::project::{Loaded, Project, Setting, Spawned};
use crate::claude_code::release::{MODEL_VARIABLE_WINS, Release};
use crate::claude_code::tool_table::TOOL_TABLE;
use crate::family::{self, files::defect};
use serde_json::json;
use told_core::{
    Defect, DefectKind, Definition, Delegation, Evidence, Mechanism, Model, Outcome, PartKind, Status, Timestamp, Usage,
};

pub struct Case<'a> {
    pub session: &'a Session<'a>,
    pub project: &'a Project<'a>,
    pub mechanism: Mechanism,
    pub site: Option<Site<'a>>,
    pub parent: Option<Agent<'a>>,
    pub child: Option<Agent<'a>>,
    /// The parent's entries in view at the call.
    pub window: Vec<usize>,
    /// The child's entries before this one make up its first request.
    pub first_reply: usize,
    pub started: bool,
    pub agent_type: String,
    pub is_built_in: bool,
    pub release: &'a str,
    /// The process as the child's first record shows it, or else as the call does.
    writer: Option<&'a Writer>,
    pub setting: Setting,
    pub system_prompt: Option<SystemPrompt<'a>>,
    pub loaded: Option<Loaded>,
    pub listed: Option<&'a Listed>,
    pub follow_ups: Vec<Site<'a>>,
    pub received: Vec<&'a Received>,
}

impl<'a> Case<'a> {
    pub fn gather(session: &'a Session<'a>, project: &'a Project<'a>, spawn: &Spawn<'a>) -> Self {
        let (site, child) = (spawn.site, spawn.child.map(|child| session.agents[child]));
        let parent = site.map(|site| session.agents[site.parent]);
        let writer = parent
            .zip(site)
            .map(|(parent, site)| &*parent.thread.entries[site.entry].writer)
            .or_else(|| child?.thread.writer());
        let release = writer.map_or("", |writer| &writer.version);
        let setting = Setting { release: Release::parse(release), period: session.period(spawn, release) };
        let skill_agent = || project.skill_agent(frames::skill(child?.first_message()?)?.0, setting);
        let agent_type =
            session.logged_type(spawn).map(Into::into).or_else(skill_agent).unwrap_or_else(|| "unknown".into());
        let system_prompt = match spawn.mechanism {
            Mechanism::Fork => {
                parent.zip(site).and_then(|(parent, site)| SystemPrompt::before(parent.thread, site.entry))
            }
            _ => child.and_then(|child| SystemPrompt::of(child.thread)),
        };
        let outcome = site.and_then(|site| site.result).map_or(Outcome::Pending, |result| result.outcome);
        let mut case = Self {
            session,
            project,
            mechanism: spawn.mechanism,
            site,
            parent,
            child,
            window: site.map(|site| session.parent(site.parent).branches.window(site.entry)).unwrap_or_default(),
            first_reply: child.map_or(0, |child| first_reply(child, spawn.mechanism)),
            started: child.is_some() || matches!(outcome, Outcome::Worked | Outcome::Cancelled | Outcome::Pending),
            is_built_in: grants::is_built_in(&agent_type),
            release,
            writer: child.and_then(|child| child.thread.writer()).or(writer),
            setting,
            system_prompt,
            loaded: None,
            listed: site.and_then(|site| session.parent(site.parent).listing(site.entry, &agent_type)),
            follow_ups: session.follow_ups(spawn),
            received: session.received(spawn),
            agent_type,
        };
        case.find_definition();
        case
    }

    fn find_definition(&mut self) {
        let said_built_in = self.child.and_then(|child| child.meta["isBuiltIn"].as_bool());
        let spawned = match self.refusal() {
            None => Spawned::Started(self.recorded_body()),
            Some(refusal) if refusal.text.contains("' not found") => Spawned::TypeNotFound,
            Some(_) => Spawned::Untried,
        };
        if said_built_in != Some(true) && self.mechanism != Mechanism::Fork {
            self.loaded = self.project.definition(&self.agent_type, self.setting, spawned);
        }
        if let (Spawned::Started(None), Some(listed)) = (spawned, self.listed) {
            self.loaded.take_if(|loaded| loaded.is_not_described_as(&listed.description));
        }
        // A file may take a built-in type's name, but one written later says nothing of this run.
        self.loaded.take_if(|loaded| self.is_built_in && loaded.as_of_run().is_none() && said_built_in.is_none());
        self.is_built_in = said_built_in.unwrap_or(self.is_built_in && self.loaded.is_none());
        if self.is_undefined_teammate() {
            self.loaded = None;
        }
    }

    pub fn role(&self) -> Role<'_> {
        Role {
            agent_type: &self.agent_type,
            is_built_in: self.is_built_in || self.is_undefined_teammate(),
            is_teammate: self.mechanism == Mechanism::Teammate,
            is_background: self.is_background(),
            release: self.setting.release,
        }
    }

    pub fn recorded_body(&self) -> Option<&'a str> {
        parts::body(&self.system_prompt.as_ref()?.pieces[0], self.mechanism == Mechanism::Teammate)
    }

    /// As opposed to none, or the partial copy in its parent's progress records.
    pub fn has_own_log(&self) -> bool {
        self.child.is_some_and(|child| !matches!(child.thread.owner, Owner::Progress(_)))
    }

    /// A teammate that ran with neither the body nor the tool list of its type.
    pub fn is_undefined_teammate(&self) -> bool {
        self.child.is_some_and(|child| child.meta("teamName").is_some() && child.meta("customAgentType").is_none())
    }

    pub fn is_stale(&self) -> bool {
        self.loaded.iter().flat_map(|loaded| &loaded.defects).any(|defect| defect.kind == DefectKind::Stale)
    }

    pub fn is_recent(&self, last_reply: Option<Timestamp>) -> bool {
        let last_record = self.child.and_then(|child| child.thread.ended_at());
        family::is_recent(last_record.or(last_reply))
    }

    /// The parent's entry at which the child last returned, or else that of the call.
    pub fn returned(&self, site: Site) -> usize {
        let in_parent = self.received.iter().filter(|received| received.parent == site.parent);
        in_parent.map(|received| received.entry).fold(site.entry, usize::max)
    }

    fn is_background(&self) -> bool {
        self.site
            .and_then(|site| site.result)
            .is_some_and(|result| self.mechanism != Mechanism::Workflow && super::inbox::is_launch(result))
            || self.child.is_some_and(|child| child.meta("requestShape") == Some("background"))
    }

    fn refusal(&self) -> Option<&'a ToolResult> {
        self.site?.result.filter(|_| !self.started)
    }

    /// All that does not depend on the other delegations of the run.
    pub fn delegation(&self) -> Delegation {
        let mut input = self.input();
        let mut life =
            self.child.map(|child| Life::read(child.thread, self.first_reply, &mut input)).unwrap_or_default();
        let (mut input, unsent_instructions) = (input.parts, input.unsent_instructions);
        self.add_unlogged_follow_ups(&mut input, &mut life);
        input.iter_mut().for_each(|part| self.project.find_first_line(part));
        let (mut tools, dropped_tools) = self.tools();
        tools.abilities = TOOL_TABLE.abilities(&tools);
        let task = input.iter().position(|part| part.kind == PartKind::Task);
        let (replies, status) = self.outcome(&life.stretches, task);
        let skills: Vec<&str> =
            input.iter().filter(|part| part.kind == PartKind::Skill).filter_map(|part| part.label.as_deref()).collect();
        let definition = self.definition(dropped_tools, &skills);
        let child_end = self.child.and_then(|child| child.thread.ended_at());
        let parents_end = self.site.and_then(|site| site.result_at).filter(|_| !self.is_background());
        let description = self.site.and_then(|site| site.call.argument("description").or(site.call.argument("skill")));
        let mut delegation = Delegation {
            agent_id: self.child.and_then(|child| child.id()).or_else(|| self.site?.agent_id()).map(Into::into),
            depth: self.child.and_then(|child| u32::try_from(child.meta["spawnDepth"].as_u64()?).ok()).unwrap_or(0),
            release: Some(self.release).filter(|release| !release.is_empty()).map(Into::into),
            agent_type: self.agent_type.clone(),
            description: self.child.and_then(|child| child.meta("description")).or(description).map(Into::into),
            mechanism: self.mechanism,
            background: self.is_background(),
            started: self.started,
            status,
            refusal: self.refusal().map(|result| result.text.clone()),
            refused_by: self.refusal().and_then(|result| family::refuser(result.outcome)),
            ended_at: child_end.filter(|_| self.has_own_log()).or(parents_end).filter(|_| status != Status::Running),
            parent_log: self.parent.map(|parent| parent.log.display().to_string()),
            child_log: self.child.filter(|_| self.has_own_log()).map(|child| child.log.display().to_string()),
            input,
            definition,
            unsent_instructions,
            tools,
            model: self.model(),
            usage: self.usage(),
            steps: life.into_steps(&replies),
            folder: self.writer.map(|writer| writer.cwd.clone()).filter(|folder| !folder.is_empty()),
            ..Delegation::default()
        };
        delegation.set_replies(replies.into_iter().map(|(_, reply)| reply).collect());
        delegation
    }

    fn definition(&self, dropped_tools: Vec<Defect>, skills: &[&str]) -> Option<Definition> {
        if self.is_built_in && self.listed.is_none() {
            return None;
        }
        let logged =
            if self.listed.is_some() || self.system_prompt.is_some() { Evidence::Recorded } else { Evidence::Unknown };
        let mut definition =
            self.loaded.as_ref().map_or(Definition { evidence: logged, ..Definition::default() }, Loaded::definition);
        definition.description = self.listed.map(|listed| listed.description.clone()).or(definition.description);
        let line = definition.tools_line;
        let not_loaded = |cause: &str, remedy: &str| defect(DefectKind::NotLoaded, "", line, cause, remedy);
        if self.is_undefined_teammate() && !self.is_built_in {
            let cause = "The teammate ran without its definition: this release applies neither the body nor the tool list of a plugin's agent.";
            definition
                .defects
                .push(not_loaded(cause, "Copy the definition into `.claude/agents`, or upgrade Claude Code."));
        } else if self.refusal().is_some_and(|refusal| refusal.text.contains("zero tools")) {
            let remedy = dropped_tools.iter().map(|dropped| &*dropped.remedy).collect::<Vec<_>>().join(" ");
            let remedy = if remedy.is_empty() { "List at least one tool that a child can have." } else { &remedy };
            definition.defects.push(not_loaded(
                "No name under `tools:` is a tool, so the harness refused to start the agent.",
                remedy,
            ));
        } else if self.started {
            definition.defects.extend(dropped_tools);
            let has_logged_skills =
                self.logs_skills() && self.mechanism == Mechanism::Call && self.replies().next().is_some();
            let sent = has_logged_skills.then_some(skills);
            definition
                .defects
                .extend(self.loaded.iter().flat_map(|loaded| self.project.dropped_skills(loaded, sent, self.setting)));
        }
        Some(definition)
    }

    fn replies(&self) -> impl Iterator<Item = &'a Said> {
        let entries = self.child.map_or(&[][..], |child| &child.thread.entries[self.first_reply..]);
        entries.iter().filter_map(|entry| entry.said()).filter(|said| !said.is_synthetic)
    }

    fn model(&self) -> Model {
        let resolved = || self.site?.result?.detail("resolvedModel").map(Into::into);
        let file = self.loaded.as_ref().filter(|loaded| loaded.evidence.is_proof()).map(|loaded| &loaded.file);
        let overridden_by = match self.setting.release.never(MODEL_VARIABLE_WINS) {
            true => "CLAUDE_CODE_SUBAGENT_MODEL overrides both when CLAUDE_CODE_SUBAGENT_MODEL_FORCE is set.",
            false => "In this release CLAUDE_CODE_SUBAGENT_MODEL overrides both the definition and the call.",
        };
        let ran: Option<String> =
            self.replies().find_map(|said| said.model.as_deref().map(Into::into)).or_else(resolved);
        Model {
            is_foreign: ran.as_ref().is_some_and(|ran| !ran.to_lowercase().contains("claude")),
            ran,
            asked_by_call: self
                .site
                .and_then(|site| site.call.argument("model"))
                .filter(|&model| model != "inherit")
                .map(Into::into),
            asked_by_definition: file.and_then(|file| file.model.clone()),
            overridden_by: Some(overridden_by.into()),
            settings: self.child.and_then(|Agent { thread, .. }| {
                let of_effort = |effort| json!({ "output_config": { "effort": effort } }).to_string().into();
                thread.settings.clone().or_else(|| thread.effort.as_ref().map(of_effort))
            }),
        }
    }

    fn usage(&self) -> Usage {
        let total = || usize::try_from(self.site?.result?.details()["totalTokens"].as_u64()?).ok();
        let spawning = self.parent.zip(self.site).and_then(|(parent, site)| parent.thread.entries[site.entry].said());
        Usage {
            first_request_tokens: self.replies().next().and_then(Said::sent_tokens),
            peak_window_tokens: self
                .replies()
                .filter_map(|said| Some(said.sent_tokens()?.saturating_add(said.usage?.output)))
                .max()
                .or_else(total),
            parent_window_tokens: spawning.and_then(Said::sent_tokens),
        }
    }
}

/// A fork's log opens with a copy of the spawning call, which is not its own reply.
fn first_reply(child: Agent, mechanism: Mechanism) -> usize {
    let entries = &child.thread.entries;
    let own = if mechanism == Mechanism::Fork {
        entries.iter().take_while(|entry| entry.said().is_some()).count()
    } else {
        0
    };
    own + entries[own..].iter().take_while(|entry| !matches!(entry.body, Body::Said(_) | Body::Request)).count()
}
