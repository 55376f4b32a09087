//! Puts the logs of one session together into a run.

mod case;
mod conduct;
mod delivery;
mod inbox;
mod input;
mod link;
mod parent;
mod parts;
mod system_prompt;
mod tools;
mod turn_pool;
mod turns;
mod window;

pub use link::Agent;

use super::log::{Block, Owner, Thread};
use super::project::Project;
use crate::disk::Period;
use crate::family::TITLE_CHARS;
use case::Case;
use inbox::Received;
use link::{Links, Site, Spawn};
use parent::Parent;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use told_core::text::outline;
use told_core::{Delegation, Mechanism, Run, RunInfo, Timestamp};
use turn_pool::TurnPool;

pub struct Session<'a> {
    /// The lead first, if its log was found.
    agents: &'a [Agent<'a>],
    links: Links<'a>,
    parents: Vec<OnceCell<Parent<'a>>>,
    /// What parents received, by the name that it came under.
    inbox: FxHashMap<String, Vec<Received>>,
    /// The spawns that each id or name stands for, earliest first.
    names: FxHashMap<&'a str, Vec<usize>>,
    started_at: Option<Timestamp>,
    /// Each release that took the session over, with a time before which it had not started.
    restarts: Vec<(&'a str, Timestamp)>,
}

impl<'a> Session<'a> {
    /// Nothing if the session delegated nothing.
    pub fn new(agents: &'a [Agent<'a>]) -> Option<Self> {
        let mut session = Self {
            agents,
            links: Some(link::link(agents)).filter(|links| !links.spawns.is_empty())?,
            parents: agents.iter().map(|_| OnceCell::new()).collect(),
            inbox: FxHashMap::default(),
            names: FxHashMap::default(),
            started_at: agents.iter().filter_map(|agent| agent.thread.started_at()).min(),
            restarts: agents.first().map(|lead| restarts(lead.thread)).unwrap_or_default(),
        };
        let mut spawns = std::mem::take(&mut session.links.spawns);
        spawns.sort_by_cached_key(|spawn| session.spawned_at(spawn));
        for (number, spawn) in spawns.iter().enumerate() {
            session.addresses(spawn).for_each(|name| session.names.entry(name).or_default().push(number));
        }
        session.links.spawns = spawns;
        session.collect_inbox();
        Some(session)
    }

    /// `info` has the id, harness, log and project.
    pub fn run(&'a self, project: &'a Project<'a>, info: RunInfo) -> Run {
        let mut pool = TurnPool::default();
        let mut delegations: Vec<Delegation> = Vec::new();
        let mut by_child: FxHashMap<usize, usize> = FxHashMap::default();
        let mut uses: FxHashMap<String, usize> = FxHashMap::default();
        for spawn in &self.links.spawns {
            let id = self.id(spawn, &info.id);
            let ordinal = *uses.entry(id.clone()).and_modify(|uses| *uses += 1).or_insert(1);
            let case = Case::gather(self, project, spawn);
            let above = self.spawner(spawn).and_then(|agent| by_child.get(&agent)).map(|&number| &delegations[number]);
            let logged_depth = case.child.and_then(|child| u32::try_from(child.meta["spawnDepth"].as_u64()?).ok());
            let mut delegation = Delegation {
                id: if ordinal == 1 { id } else { format!("{id}-{ordinal}") },
                agent_id: case.child.and_then(|child| child.id()).or_else(|| spawn.site?.agent_id()).map(Into::into),
                run: info.id.clone(),
                parent: above.map(|above| above.id.clone()),
                depth: above.map(|above| above.depth + 1).or(logged_depth).unwrap_or(1).max(1),
                spawned_at: self.spawned_at(spawn),
                asked: above.and_then(|above| above.asked.clone()),
                ..case.delegation()
            };
            if let Some(site) = spawn.site {
                self.add_parents_side(&case, site, &mut pool, &mut delegation);
            }
            by_child.extend(spawn.child.map(|child| (child, delegations.len())));
            delegations.push(delegation);
        }
        let opening = (self.agents[0].thread.owner == Owner::Lead).then(|| self.parent(0).first_typed()).flatten();
        let info = RunInfo {
            title: outline(opening.map(|text| &**text).or(delegations[0].task()).unwrap_or_default(), TITLE_CHARS),
            started_at: self.started_at,
            ended_at: self.agents.iter().filter_map(|agent| agent.thread.ended_at()).max(),
            ..info
        };
        Run { info, turns: pool.into_turns(), delegations }
    }

    /// A turn is named by its agent, entry and block.
    fn add_parents_side(
        &self,
        case: &Case,
        site: Site,
        pool: &mut TurnPool<(usize, usize, usize)>,
        child: &mut Delegation,
    ) {
        let (parent, thread) = (self.parent(site.parent), self.agents[site.parent].thread);
        let blocks_of =
            |&entry: &usize| (0..thread.entries[entry].blocks().len()).map(move |block| (site.parent, entry, block));
        let block = |&(_, entry, block): &(usize, usize, usize)| &thread.entries[entry].blocks()[block];
        let is_the_call = |block: &Block| matches!(block, Block::Call(call) if std::ptr::eq(&**call, site.call));
        let seen = case.window.iter().flat_map(blocks_of).take_while(|key| !is_the_call(block(key)));
        child.window = Some(pool.window(seen, |key| turns::turn(thread, block(key), |id| self.agent_type(id))));

        let in_parent = case.received.iter().filter(|received| received.parent == site.parent);
        let returned = in_parent.map(|received| received.entry).max().unwrap_or(site.entry);
        child.parent_errors = parent.errors(site.entry, returned);
        child.asked = parent.asked(site.entry, &case.window).or(child.asked.take());
    }

    /// From the start of the process that made the spawn, which is when it may have read its files.
    fn period(&self, spawn: &Spawn, release: &str) -> Period {
        let spawned_at = self.spawned_at(spawn);
        let restart = self.restarts.iter().rfind(|&&(taker, at)| taker == release && Some(at) < spawned_at);
        Period::new(restart.map(|&(_, at)| at).or(self.started_at), spawned_at)
    }

    /// The spawning call's id, else the agent's. A skill's or a workflow's call is no spawning call.
    fn id(&self, spawn: &Spawn, session: &str) -> String {
        let child = spawn.child.map(|child| self.agents[child]);
        let call = spawn.site.filter(|site| site.call.is_spawn()).map(|site| &*site.call.id);
        // In some releases a skill's result names its child otherwise than the child's log does.
        let named = spawn.site.and_then(|site| site.agent_id());
        let agent = || named.or_else(|| child.and_then(|child| child.meta("toolUseId").or(child.id())));
        match call.or_else(agent).or_else(|| Some(&spawn.site?.call.id)).unwrap_or(session) {
            // Short ids, from early releases and from gateways, repeat between sessions.
            id if id.len() < 16 => format!("{id}-{session}"),
            id => id.into(),
        }
    }

    fn spawner(&self, spawn: &Spawn) -> Option<usize> {
        let named = spawn.child.and_then(|child| self.agents[child].meta("parentAgentId"));
        spawn
            .site
            .map(|site| site.parent)
            .or_else(|| self.agents.iter().position(|agent| named.is_some() && agent.id() == named))
    }

    fn spawned_at(&self, spawn: &Spawn) -> Option<Timestamp> {
        let began = spawn.child.and_then(|child| self.agents[child].thread.started_at());
        let called = spawn.site.and_then(|site| site.at);
        if spawn.mechanism == Mechanism::Workflow { began.or(called) } else { called.or(began) }
    }

    fn logged_type(&self, spawn: &Spawn<'a>) -> Option<&'a str> {
        let call = spawn.site.map(|site| site.call).filter(|call| call.is_spawn());
        let child = spawn.child.map(|child| self.agents[child]);
        // A teammate's `agentType` is its name.
        let keys: &[&str] = if spawn.mechanism == Mechanism::Teammate {
            &["spawnedAgentType", "customAgentType"]
        } else {
            &["agentType"]
        };
        let in_meta = child.and_then(|child| keys.iter().find_map(|key| child.meta(key)));
        let asked_for = call.and_then(|call| call.argument("subagent_type"));
        let in_result = spawn.site.and_then(|site| site.result?.detail("agentType"));
        let usual = match spawn.mechanism {
            Mechanism::Fork => Some("fork"),
            Mechanism::Workflow => Some("workflow-subagent"),
            _ => call.map(|_| "general-purpose"),
        };
        // Some releases put a named child's name there too.
        let is_name = |logged: &&str| call.is_some_and(|call| call.argument("name") == Some(logged));
        in_meta.or(in_result).filter(|logged| !is_name(logged)).or(asked_for).or(usual)
    }

    fn agent_type(&self, address: &str) -> Option<String> {
        let spawn = &self.links.spawns[*self.names.get(address)?.first()?];
        Some(self.logged_type(spawn).unwrap_or("agent").into())
    }

    /// Every id and name under which the child is addressed or answers.
    fn addresses(&self, spawn: &Spawn<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
        let site = spawn.site.filter(|_| spawn.mechanism != Mechanism::Workflow);
        let child = spawn.child.map(|child| self.agents[child]);
        let given =
            site.and_then(|site| site.result.and_then(|result| result.detail("name")).or(site.call.argument("name")));
        let agent = child.and_then(|child| child.id()).or_else(|| site?.agent_id());
        let resumes =
            agent.and_then(|agent| self.links.follow_ups.get(agent)).into_iter().flatten().map(|site| &*site.call.id);
        let names = [site.map(|site| &*site.call.id), agent, given.or_else(|| child?.meta("name"))];
        names.into_iter().flatten().chain(resumes).collect::<Vec<_>>().into_iter()
    }

    /// Whether what an agent addressed by `name` at that time concerns this spawn. A name may be given again later,
    /// or by another agent.
    fn concerns(&self, spawn: &Spawn, name: &str, agent: usize, at: Option<Timestamp>) -> bool {
        let Some(bearers) = self.names.get(name) else { return false };
        let spawned = bearers.partition_point(|&number| self.spawned_at(&self.links.spawns[number]) <= at);
        let latest_first = || bearers[..spawned.max(1)].iter().rev().map(|&number| &self.links.spawns[number]);
        let own = latest_first().find(|bearer| bearer.site.is_some_and(|site| site.parent == agent));
        own.or(latest_first().next()).is_some_and(|bearer| std::ptr::eq(bearer, spawn))
    }

    fn collect_inbox(&mut self) {
        let mut parents: Vec<usize> = self.links.spawns.iter().filter_map(|spawn| Some(spawn.site?.parent)).collect();
        parents.sort_unstable();
        parents.dedup();
        for parent in parents {
            let thread = self.agents[parent].thread;
            for (entry, block) in thread.blocks() {
                let call = if let Block::Result(result) = block { thread.call(result.call) } else { None };
                for arrival in inbox::arrivals(block, call) {
                    let received = Received { at: thread.entries[entry].at, parent, entry, arrival };
                    self.inbox.entry(received.arrival.from.clone()).or_default().push(received);
                }
            }
        }
    }

    fn received(&self, spawn: &Spawn<'a>) -> Vec<&Received> {
        let under = |name| {
            self.inbox
                .get(name)
                .into_iter()
                .flatten()
                .filter(move |received| self.concerns(spawn, name, received.parent, received.at))
        };
        let mut received: Vec<&Received> = self.addresses(spawn).flat_map(under).collect();
        received.sort_by_key(|received| (received.at, received.entry));
        received
    }

    fn follow_ups(&self, spawn: &Spawn<'a>) -> Vec<Site<'a>> {
        let to = |name| {
            let calls = self.links.follow_ups.get(name).into_iter().flatten();
            calls.filter(move |site| self.concerns(spawn, name, site.parent, site.at))
        };
        self.addresses(spawn).flat_map(to).copied().collect()
    }

    fn parent(&self, agent: usize) -> &Parent<'a> {
        self.parents[agent].get_or_init(|| Parent::of(self.agents[agent].thread))
    }
}

/// A log does not mark where a session was resumed, but another release proves that it was.
fn restarts(lead: &Thread) -> Vec<(&str, Timestamp)> {
    let mut restarts = Vec::new();
    for (before, after) in lead.entries.iter().zip(lead.entries.iter().skip(1)) {
        if !before.writer.version.is_empty() && before.writer.version != after.writer.version {
            restarts.extend(before.at.map(|at| (&*after.writer.version, at)));
        }
    }
    restarts
}
