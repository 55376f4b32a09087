//! Puts the logs of one session together into a run.

mod case;
mod delivery;
mod inbox;
mod input;
mod life;
mod link;
mod parent;
mod parts;
mod settling;
mod stretch;
mod system_prompt;
mod tools;
mod turn_pool;
mod turns;
mod window;

pub use link::Agent;
pub use settling::{Footprint, Settled};
pub use turns::typed;

use super::log::{Block, Entry, Owner, Thread, key};
use super::project::Project;
use crate::disk::Period;
use crate::family::{self, Member};
use case::Case;
use inbox::Received;
use link::{Links, Site, Spawn};
use parent::Parent;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use told_core::{Delegation, Mechanism, Run, RunInfo, Timestamp};
use turn_pool::TurnPool;

pub struct Session<'a> {
    /// The lead first, if its log was found.
    agents: &'a [Agent<'a>],
    /// What is known of the delegations whose logs were left out.
    settled: &'a Settled,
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

/// A delegation that still lacks its parent's window and its place in the run.
pub struct Draft<'a> {
    spawn: &'a Spawn<'a>,
    case: Case<'a>,
    delegation: Delegation,
}

impl<'a> Session<'a> {
    pub fn new(agents: &'a [Agent<'a>], settled: &'a Settled) -> Self {
        let mut session = Self {
            agents,
            settled,
            links: link::link(agents, |call| settled.keys.contains(&key(&call.id))),
            parents: agents.iter().map(|_| OnceCell::new()).collect(),
            inbox: FxHashMap::default(),
            names: FxHashMap::default(),
            started_at: agents.iter().filter_map(|agent| agent.thread.started_at()).chain(settled.started_at).min(),
            restarts: agents.first().map(|lead| restarts(lead.thread)).unwrap_or_default(),
        };
        let mut spawns = std::mem::take(&mut session.links.spawns);
        spawns.sort_by_cached_key(|spawn| session.spawned_at(spawn));
        for (number, spawn) in spawns.iter().enumerate() {
            session.addresses(spawn).for_each(|name| session.names.entry(name).or_default().push(number));
        }
        session.links.spawns = spawns;
        session.collect_inbox();
        session
    }

    pub fn has_spawns(&self) -> bool {
        !self.links.spawns.is_empty()
    }

    /// In the order of spawning.
    pub fn drafts(&'a self, project: &'a Project<'a>, run: &str) -> Vec<Draft<'a>> {
        let mut uses: FxHashMap<String, usize> = FxHashMap::default();
        let draft = |spawn| {
            let id = self.id(spawn, run);
            let ordinal = *uses.entry(id.clone()).and_modify(|uses| *uses += 1).or_insert(1);
            let case = Case::gather(self, project, spawn);
            let id = if ordinal == 1 { id } else { format!("{id}-{ordinal}") };
            Draft {
                spawn,
                delegation: Delegation { id, spawned_at: self.spawned_at(spawn), ..case.delegation() },
                case,
            }
        };
        self.links.spawns.iter().map(draft).collect()
    }

    /// `info` has the id, harness, log and project.
    pub fn run(&self, drafts: impl IntoIterator<Item = Draft<'a>>, info: RunInfo) -> Run {
        let mut pool = TurnPool::default();
        let member = |Draft { spawn, case, mut delegation }| {
            if let Some(site) = spawn.site {
                self.add_parents_side(&case, site, &mut pool, &mut delegation);
            }
            let call = spawn.site.map(|site| site.call.id.clone());
            Member { parent: self.spawner(spawn), child: spawn.child, call, delegation }
        };
        let members = drafts.into_iter().map(member).collect();
        let opening = self.lead().and_then(|lead| lead.typed.first()).map(|(_, text)| &**text);
        let ends = self.agents.iter().filter_map(|agent| agent.thread.ended_at());
        let info = RunInfo { started_at: self.started_at, ended_at: ends.chain(self.settled.ended_at).max(), ..info };
        family::join(info, opening, pool.into_turns(), members)
    }

    /// A turn is named by its agent, entry and block.
    fn add_parents_side(
        &self,
        case: &Case,
        site: Site,
        pool: &mut TurnPool<(usize, usize, usize)>,
        child: &mut Delegation,
    ) {
        let parent @ Parent { thread, .. } = self.parent(site.parent);
        let blocks_of =
            |&entry: &usize| (0..thread.entries[entry].blocks().len()).map(move |block| (site.parent, entry, block));
        let block = |&(_, entry, block): &(usize, usize, usize)| &thread.entries[entry].blocks()[block];
        let is_the_call = |block: &Block| matches!(block, Block::Call(call) if std::ptr::eq(&**call, site.call));
        let seen = case.window.iter().flat_map(blocks_of).take_while(|key| !is_the_call(block(key)));
        let turn = |key: &(usize, usize, usize)| {
            turns::turn(thread, block(key), |id| self.agent_type(id, thread, &thread.entries[key.1]))
        };
        child.window = Some(pool.window(seen, turn));
        child.parent_errors = parent.events.errors(site.entry, case.returned(site));
        child.read_again_by_parent = parent.events.read_again(child, case.returned(site));
        child.person_said = parent.person_said(&case.window);
    }

    fn lead(&self) -> Option<&Parent<'a>> {
        self.agents.first().filter(|agent| agent.thread.owner == Owner::Lead).map(|_| self.parent(0))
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

    /// The type of the child that an address stands for in an entry of a parent's. A gateway may give an id again.
    fn agent_type(&self, address: &str, parent: &Thread, entry: &Entry) -> Option<String> {
        let spawns = self.names.get(address).into_iter().flatten().map(|&number| &self.links.spawns[number]);
        let open = spawns.map(|spawn| {
            let own = spawn.site.filter(|site| std::ptr::eq(self.agents[site.parent].thread, parent));
            (own.map(|site| parent.entries[site.entry].offset), self.shown_type(spawn))
        });
        let settled = self.settled.agent_types.get(&key(address)).into_iter().flatten();
        let mut bearers =
            open.chain(settled.map(|(call, name)| (call.filter(|_| parent.owner == Owner::Lead), &**name)));
        let latest_own = bearers.clone().filter(|(call, _)| call.is_some_and(|call| call <= entry.offset)).max();
        latest_own.or_else(|| bearers.next()).map(|(_, name)| name.into())
    }

    /// The name that its reply goes by among its parent's turns.
    fn shown_type(&self, spawn: &Spawn<'a>) -> &'a str {
        self.logged_type(spawn).unwrap_or("agent")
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
