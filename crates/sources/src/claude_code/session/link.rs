//! Pairs the calls that spawn children with the children's logs.

use crate::claude_code::frames;
use crate::claude_code::log::{Block, Owner, Thread, ToolCall, ToolResult, Voice, key};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use std::path::Path;
use told_core::{Mechanism, Outcome, Timestamp};

const WARM_UP: &str = "Warmup";

/// A thread, and where it was found.
#[derive(Clone, Copy)]
pub struct Agent<'a> {
    pub thread: &'a Thread,
    pub log: &'a Path,
    /// The file beside a child's log; null if there is none.
    pub meta: &'a Value,
}

/// One delegation: a call, a child's thread, or both. Agents are indexes in the session's list of them.
pub struct Spawn<'a> {
    pub mechanism: Mechanism,
    pub site: Option<Site<'a>>,
    pub child: Option<usize>,
}

/// A call in a parent's thread.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub parent: usize,
    pub entry: usize,
    pub at: Option<Timestamp>,
    pub call: &'a ToolCall,
    pub result: Option<&'a ToolResult>,
    pub result_at: Option<Timestamp>,
}

#[derive(Default)]
pub struct Links<'a> {
    pub spawns: Vec<Spawn<'a>>,
    /// Calls that send a child a further message, by the id or name that they address.
    pub follow_ups: FxHashMap<&'a str, Vec<Site<'a>>>,
}

impl<'a> Agent<'a> {
    pub fn id(&self) -> Option<&'a str> {
        match &self.thread.owner {
            Owner::Agent(id) => Some(id),
            _ => None,
        }
    }

    pub fn meta(&self, key: &str) -> Option<&'a str> {
        self.meta[key].as_str()
    }

    /// The id of the workflow's run that it belongs to.
    pub fn workflow_run(&self) -> Option<&'a str> {
        self.log.parent()?.file_name()?.to_str().filter(|folder| folder.starts_with("wf_"))
    }

    /// The first message, unless the release did not log it.
    pub fn first_message(&self) -> Option<&'a str> {
        self.thread.blocks().map(|(_, block)| block).next().and_then(|block| match block {
            Block::Heard(voice, text) if *voice != Voice::Summary => Some(&**text),
            _ => None,
        })
    }

    fn was_spawned_by(&self, call: &ToolCall) -> bool {
        let descriptions = self.meta("description").zip(call.argument("description"));
        self.meta("toolUseId") == Some(&call.id) && descriptions.is_none_or(|(ours, theirs)| ours == theirs)
    }

    /// The harness also starts agents for its own ends: to warm a cache, compact, or suggest a prompt.
    fn is_delegated(&self) -> bool {
        let has_plain_id = self.id().is_some_and(|id| id.chars().all(|character| character.is_ascii_hexdigit()));
        let has_work = self.first_message().map_or(!self.thread.calls.is_empty(), |task| task != WARM_UP);
        // The harness answers a warm-up's calls with that word, which shows even when the log has lost its start.
        let warms_up = |(_, block): (_, &Block)| matches!(block, Block::Result(result) if &*result.text == WARM_UP);
        self.meta.is_object() || (has_plain_id && has_work && !self.thread.blocks().any(warms_up))
    }
}

impl<'a> Site<'a> {
    pub fn agent_id(&self) -> Option<&'a str> {
        self.result.and_then(|result| result.detail("agentId").or_else(|| frames::agent_id(&result.text)))
    }

    fn could_have_started(&self, child: &Agent) -> bool {
        let began = child.thread.started_at();
        let is_before =
            |earlier: Option<Timestamp>, later: Option<Timestamp>| earlier.zip(later).is_none_or(|(a, b)| a <= b);
        let failed_at = self.result_at.filter(|_| self.result.is_some_and(|result| result.outcome != Outcome::Worked));
        is_before(self.at, child.thread.ended_at()) && is_before(began, failed_at)
    }
}

/// The lead's calls that `is_settled` accepts are left out, as their children's logs were.
pub fn link<'a>(agents: &[Agent<'a>], is_settled: impl Fn(&ToolCall) -> bool) -> Links<'a> {
    let mut links = Links::default();
    let mut workflows = FxHashMap::default();
    let mut known_agents = FxHashSet::default();
    for site in sites(agents) {
        if agents[site.parent].thread.owner == Owner::Lead && is_settled(site.call) {
            continue;
        }
        let spawn = |mechanism| Spawn { mechanism, site: Some(site), child: None };
        let status = site.result.and_then(|result| result.detail("status"));
        let resumed = site.call.argument("resume").filter(|agent| known_agents.contains(agent));
        if let Some(addressee) = resumed.or(site.call.argument("to").filter(|_| site.call.name == "SendMessage")) {
            links.follow_ups.entry(addressee).or_default().push(site);
        } else if site.call.is_spawn() {
            known_agents.extend(site.agent_id());
            links.spawns.push(spawn(if status == Some("teammate_spawned") {
                Mechanism::Teammate
            } else {
                Mechanism::Call
            }));
        } else if status == Some("forked") {
            links.spawns.push(spawn(Mechanism::Skill));
        } else if let Some(run) = site.result.and_then(|result| result.detail("runId")) {
            workflows.entry(run).or_insert(site);
        }
    }
    let mut free: Vec<usize> = (0..agents.len()).filter(|&index| agents[index].thread.owner != Owner::Lead).collect();
    free.sort_by_cached_key(|&child| agents[child].thread.started_at());
    pair_by_id(agents, &mut links.spawns, &mut free);
    pair_by_likeness(agents, &mut links.spawns, &mut free);
    let has_lead = agents.iter().any(|agent| agent.thread.owner == Owner::Lead);
    for child in free {
        let agent = &agents[child];
        if let Some(run) = agent.workflow_run() {
            links.spawns.push(Spawn {
                mechanism: Mechanism::Workflow,
                site: workflows.get(run).copied(),
                child: Some(child),
            });
        } else if agent.is_delegated() && (!has_lead || agent.first_message().is_some() || agent.meta.is_object()) {
            let is_skill = agent.first_message().and_then(frames::skill).is_some();
            links.spawns.push(Spawn {
                mechanism: if is_skill { Mechanism::Skill } else { Mechanism::Call },
                site: None,
                child: Some(child),
            });
        }
    }
    for spawn in &mut links.spawns {
        let child = spawn.child.map(|child| &agents[child]);
        let asks_for_fork = spawn.site.is_some_and(|site| site.call.argument("subagent_type") == Some("fork"));
        if asks_for_fork || child.is_some_and(|child| child.thread.is_fork || child.meta["isFork"] == true) {
            spawn.mechanism = Mechanism::Fork;
        } else if child.is_some_and(|child| child.meta("teamName").is_some()) {
            spawn.mechanism = Mechanism::Teammate;
        }
    }
    links
}

/// Every call that concerns a delegation, once. A fork repeats its spawning call, and the lead comes first.
fn sites<'a>(agents: &[Agent<'a>]) -> Vec<Site<'a>> {
    let (mut sites, mut seen) = (Vec::new(), FxHashSet::default());
    for (parent, agent @ Agent { thread, .. }) in agents.iter().enumerate() {
        for (entry, block) in thread.blocks().filter(|_| !matches!(thread.owner, Owner::Progress(_))) {
            if let Block::Call(call) = block
                && !call.arguments.is_null()
                && thread.call(call.key).is_some_and(|first| std::ptr::eq(first, &**call))
                && !agent.was_spawned_by(call)
                && !(thread.is_fork && entry == 0)
            {
                let (result_at, result) =
                    thread.result(call).map(|(at, result)| (thread.entries[at].at, result)).unzip();
                if result.is_none_or(|result| result.outcome != Outcome::Unavailable)
                    && seen.insert((call.key, &call.input))
                {
                    sites.push(Site {
                        parent,
                        entry,
                        at: thread.entries[entry].at,
                        call,
                        result,
                        result_at: result_at.flatten(),
                    });
                }
            }
        }
    }
    sites
}

fn pair_by_id(agents: &[Agent], spawns: &mut [Spawn], free: &mut Vec<usize>) {
    let mut by_id: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for &child in &*free {
        let ids = [agents[child].meta("toolUseId"), agents[child].id()].into_iter().flatten();
        ids.for_each(|id| by_id.entry(id).or_default().push(child));
    }
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    spawns.iter().flat_map(|spawn| spawn.site).for_each(|site| *uses.entry(&site.call.id).or_default() += 1);
    let mut taken = FxHashSet::default();
    let (named, unnamed): (Vec<_>, Vec<_>) =
        spawns.iter_mut().partition(|spawn| spawn.site.is_some_and(|site| site.agent_id().is_some()));
    for spawn in named.into_iter().chain(unnamed) {
        let Some(site) = spawn.site else { continue };
        // An id that several calls have settles nothing, so the result's name for the child does, or else the time.
        let is_sure = uses[&*site.call.id] == 1;
        let ids = [Some(&*site.call.id).filter(|_| is_sure || site.agent_id().is_none()), site.agent_id()];
        let children = ids.into_iter().flatten().filter_map(|id| by_id.get(id)).flatten().copied();
        spawn.child = children
            .filter(|&child| is_sure || site.could_have_started(&agents[child]))
            .find(|&child| taken.insert(child));
    }
    free.retain(|child| !taken.contains(child));
}

/// For logs that no id names: older releases, teammates, and children that are still running or were stopped.
fn pair_by_likeness(agents: &[Agent], spawns: &mut [Spawn], free: &mut Vec<usize>) {
    let unpaired = spawns.iter().filter(|spawn| spawn.child.is_none()).count();
    let has_task = |site: &Site, child: &Agent| match child.first_message() {
        _ if child.meta("toolUseId").is_some() => false,
        _ if child.meta("teamName").is_some() && site.call.argument("name").is_some() => {
            child.meta("name") == site.result.and_then(|result| result.detail("name")).or(site.call.argument("name"))
        }
        Some(message) => match (frames::skill(message), site.call.argument("skill")) {
            (Some((folder, _)), Some(skill)) => skill.rsplit(':').next().is_some_and(|name| folder.ends_with(name)),
            _ => site
                .call
                .argument("prompt")
                .is_some_and(|prompt| prompt.trim() == frames::task(message).of(message).trim()),
        },
        None => unpaired == 1 && site.agent_id().is_none() && child.id().is_some() && child.is_delegated(),
    };
    let is_own_log = |site: &Site, child: &Agent| {
        !matches!(child.thread.owner, Owner::Progress(_)) && has_task(site, child) && site.could_have_started(child)
    };
    let is_copy = |site: &Site, child: &Agent| child.thread.owner == Owner::Progress(key(&site.call.id));
    for fits in [&is_own_log as &dyn Fn(&Site, &Agent) -> bool, &is_copy] {
        for spawn in spawns.iter_mut().filter(|spawn| spawn.child.is_none()) {
            let found = spawn.site.and_then(|site| free.iter().position(|&child| fits(&site, &agents[child])));
            spawn.child = found.map(|position| free.remove(position));
        }
    }
}
