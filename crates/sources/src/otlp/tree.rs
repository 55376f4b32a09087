//! Finds the agents in a trace, and how each was started.

use super::span::{Dialect, Kind, Span};
use rustc_hash::FxHashMap;

/// One run of one agent.
pub struct Agent<'a> {
    pub id: &'a str,
    pub name: Option<String>,
    /// Missing while the agent runs, and for good if its process died.
    pub span: Option<&'a Span>,
    /// Its model calls, in order.
    pub requests: Vec<&'a Span>,
    pub tools: Vec<&'a Span>,
    pub origin: Origin<'a>,
    start: u64,
    end: u64,
    above: Place<'a>,
}

/// Agents are named by their index.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Root,
    Call {
        parent: Option<usize>,
        tool: Option<&'a Span>,
    },
    Handoff(usize),
    /// Code ran it after this one.
    Stage(usize),
}

/// The nearest agent and tool call that enclose a span. The tool is that agent's.
#[derive(Clone, Copy, Default)]
struct Place<'a> {
    agent: Option<usize>,
    tool: Option<&'a Span>,
    in_request: bool,
    /// The span above it that is not in the trace, if it has no other place.
    missing: Option<&'a str>,
}

/// `spans` are one trace's, each once, in the order of starting.
pub fn agents<'a>(spans: &[&'a Span]) -> Vec<Agent<'a>> {
    let by_id: FxHashMap<&str, &Span> = spans.iter().map(|&span| (span.id.as_str(), span)).collect();
    let mut children: FxHashMap<&str, Vec<&Span>> = FxHashMap::default();
    let mut agents: Vec<Agent> = Vec::new();
    let mut unexported: FxHashMap<&str, usize> = FxHashMap::default();
    let mut pending = Vec::new();
    for &span in spans {
        match span.parent.as_deref() {
            Some(parent) if by_id.contains_key(parent) => children.entry(parent).or_default().push(span),
            // Spans that share a missing parent are the work of one agent, or of the program itself.
            parent if parent.is_some() || matches!(span.kind, Kind::Model | Kind::Tool) => {
                let id = parent.unwrap_or(&span.trace);
                let agent = *unexported.entry(id).or_insert_with(|| {
                    agents.push(Agent::new(id, None, span, Place::default()));
                    agents.len() - 1
                });
                pending.push((span, None, Place { agent: Some(agent), ..Place::default() }));
            }
            _ => pending.push((span, None, Place::default())),
        }
    }
    while let Some((span, parent, mut place)) = pending.pop() {
        let name_above = place.agent.and_then(|agent| agents[agent].name.as_deref());
        if span.kind == Kind::Agent || is_graph(span, parent, name_above) {
            agents.push(Agent::new(&span.id, Some(span), span, place));
            place = Place { agent: Some(agents.len() - 1), ..Place::default() };
        } else if matches!(span.kind, Kind::Model | Kind::Tool) {
            // Without an agent span, the span that holds the model calls stands for the agent.
            let owner = *place.agent.get_or_insert_with(|| {
                let holder = parent.unwrap_or(span);
                *unexported.entry(&holder.id).or_insert_with(|| {
                    agents.push(Agent::new(&holder.id, None, holder, Place::default()));
                    agents.len() - 1
                })
            });
            // What a tool does inside is not the agent's work, and a second instrumentation repeats a model call.
            match (span.kind, place.tool) {
                (Kind::Model, None) if !place.in_request => agents[owner].requests.push(span),
                (Kind::Tool, None) => agents[owner].tools.push(span),
                _ => {}
            }
            place.in_request |= span.kind == Kind::Model;
            place.tool = place.tool.or((span.kind == Kind::Tool).then_some(span));
        }
        pending.extend(children.remove(span.id.as_str()).into_iter().flatten().map(|child| (child, Some(span), place)));
    }
    for agent in &mut agents {
        agent.requests.sort_by_key(|span| (span.start, &span.id));
        agent.tools.sort_by_key(|span| (span.start, &span.id));
        agent.name = agent.name.take().or_else(|| agent.requests.first()?.agent_name());
        agent.end = agent.requests.iter().map(|span| span.end).fold(agent.end, u64::max);
    }
    link(&mut agents);
    agents
}

/// LangChain marks no agents. One is a runnable at the top, right under a tool, or named as its metadata names the agent.
fn is_graph(span: &Span, parent: Option<&Span>, name_above: Option<&str>) -> bool {
    let is_top = parent.map_or(span.parent.is_none(), |parent| {
        parent.kind == Kind::Tool || parent.source.dialect != Dialect::LangChain
    });
    let is_named = || name_above != Some(&span.name) && span.agent_name().is_some_and(|name| name == span.name);
    span.kind == Kind::Runnable && (is_top || is_named())
}

fn link(agents: &mut [Agent]) {
    // An agent span that calls no model itself only groups the agents inside it.
    let mut is_group = vec![false; agents.len()];
    for index in 0..agents.len() {
        let Some(outer) = agents[index].above.agent else { continue };
        if agents[index].above.tool.is_none() && agents[outer].requests.is_empty() {
            is_group[outer] = true;
            let missing = agents[outer].span.is_none().then_some(agents[outer].id).or(agents[outer].above.missing);
            agents[index].above = Place { missing, ..agents[outer].above };
        }
    }
    let is_real = |&index: &usize| {
        let agent = &agents[index];
        !agent.requests.is_empty() || !is_group[index] && agent.span.is_some_and(|span| span.kind == Kind::Agent)
    };
    let mut order: Vec<usize> = (0..agents.len()).filter(is_real).collect();
    order.sort_by_key(|&index| (agents[index].start, agents[index].id));
    // For each place, the agents that ran there, by the time they ended.
    let mut ended: FxHashMap<_, std::collections::BTreeMap<u64, usize>> = FxHashMap::default();
    for index in order {
        let agent = &agents[index];
        if agent.span.is_none() {
            continue;
        }
        let Place { agent: parent, tool, missing, .. } = agent.above;
        let siblings = ended.entry((parent, tool.map(|tool| &tool.id), missing)).or_default();
        let before = siblings.range(..=agent.start.saturating_add(CLOCK_SLACK)).next_back().map(|(_, &before)| before);
        let before = before.filter(|&before| agents[before].start < agent.start && agents[before].end < agent.end);
        siblings.insert(agent.end, index);
        agents[index].origin = match before {
            Some(before) if agents[before].hands_off_to(agent) => Origin::Handoff(before),
            // The same agent again is a loop or a next turn, not a next stage.
            Some(before) if agents[before].name == agent.name => agents[before].origin,
            Some(before) if parent.is_none() || tool.is_some() => Origin::Stage(before),
            _ if parent.is_none() && tool.is_none() => Origin::Root,
            _ => Origin::Call { parent, tool },
        };
    }
}

/// A span may be closed a moment after its successor was opened.
const CLOCK_SLACK: u64 = 1_000_000;

impl<'a> Agent<'a> {
    fn new(id: &'a str, span: Option<&'a Span>, first: &Span, above: Place<'a>) -> Self {
        let name = span.map(|span| match span.kind {
            Kind::Runnable => span.name.clone(),
            _ => span.agent_name().unwrap_or_else(|| span.name.trim_start_matches("invoke_agent ").into()),
        });
        Self {
            id,
            name,
            span,
            requests: Vec::new(),
            tools: Vec::new(),
            origin: Origin::Root,
            start: first.start,
            end: first.end,
            above,
        }
    }

    fn hands_off_to(&self, next: &Agent) -> bool {
        let is_transfer = |tool: &&Span| tool.is_handoff() || tool.tool_name().starts_with("transfer_to_");
        let named = next
            .span
            .filter(|span| span.source.dialect == Dialect::OpenAiAgents)
            .and_then(|span| span.text(&["graph.node.parent_id"]));
        self.tools.last().is_some_and(is_transfer) || named.is_some() && named == self.name.as_deref()
    }

    /// Whether it is certainly an agent, and the span that would say who started it is not in the trace.
    pub fn is_adrift(&self) -> bool {
        // LangChain's model spans hang from a node of the agent, so a missing parent of one is not the agent.
        let is_node =
            |span: &&Span| span.source.dialect == Dialect::LangChain && span.parent.as_deref() == Some(self.id);
        match self.span {
            Some(span) => span.parent.is_some() && matches!(self.origin, Origin::Root),
            None => self.name.is_some() && !self.requests.iter().any(is_node),
        }
    }

    /// A span of its own, to say when it started and which instrumentation recorded it.
    pub fn first_span(&self) -> Option<&'a Span> {
        self.span.or(self.requests.first().copied())
    }
}
