//! Builds the delegations that the tests judge.

use told_core::*;

pub const PARENT_TOOLS: &str =
    "Agent AskUserQuestion Bash Edit Glob Grep MultiEdit Read Skill TodoWrite WebFetch WebSearch Write";
const OTHER_TOOLS: &str =
    "Task LS ExitPlanMode NotebookEdit PowerShell Workflow SendMessage TaskList TaskUpdate read_file shell";

#[derive(Clone)]
pub struct Child(pub Inspection);

pub fn names(list: &str) -> Vec<String> {
    list.split_whitespace().map(String::from).collect()
}

/// A finished child that had only `Read`, and has been told nothing yet.
pub fn child() -> Child {
    let tools = Tools {
        names: names("Read"),
        complete: true,
        parent: names(PARENT_TOOLS),
        parent_complete: true,
        vocabulary: names(OTHER_TOOLS).into(),
        roles: [
            (ToolRole::Shell, "Bash"),
            (ToolRole::Search, "Grep Glob"),
            (ToolRole::Bookkeeping, "TodoWrite"),
            (ToolRole::Leading, "Agent Task"),
        ]
        .map(|(role, list)| (role, names(list)))
        .into(),
        aliases: vec![("Task".into(), "Agent".into())],
        how_to_grant: Some("Add `{tool}` to its list.".into()),
        ..Tools::default()
    };
    let facts = Delegation {
        id: "one".into(),
        agent_type: "checker".into(),
        started: true,
        status: Status::Finished,
        child_log: Some("child.jsonl".into()),
        tools,
        ..Delegation::default()
    };
    Child(Inspection { facts, ..Inspection::default() })
}

pub fn reply(text: &str) -> Reply {
    Reply { text: text.into(), tokens: 20, received_tokens: 20, delivery: Delivery::Whole, ..Reply::default() }
}

/// `turns` gives, for each role, how many turns the parent had and how many crossed.
pub fn boundary(inherited: usize, own: usize, crossed_fraction: f64, turns: &[(TurnRole, usize, usize)]) -> Boundary {
    Boundary {
        inherited_from_parent_tokens: inherited,
        task_specific_tokens: own,
        inherited_fraction: inherited as f64 / (inherited + own) as f64,
        crossed_fraction,
        turn_counts: turns.iter().map(|&(role, turns, crossed)| TurnCount { role, turns, crossed }).collect(),
        ..Boundary::default()
    }
}

impl Child {
    pub fn with(mut self, change: impl FnOnce(&mut Delegation)) -> Self {
        change(&mut self.0.facts);
        self
    }

    pub fn told(self, kind: PartKind, text: &str) -> Self {
        self.with(|facts| facts.input.push(Part::recorded(kind, text)))
    }

    pub fn task(self, text: &str) -> Self {
        self.told(PartKind::Task, text)
    }

    pub fn defined(self, text: &str) -> Self {
        let definition = Definition { evidence: Evidence::Disk, tools_line: Some(4), ..Definition::default() };
        self.told(PartKind::Definition, text).with(|facts| facts.definition = Some(definition))
    }

    pub fn called(self, tool: &str, outcome: Outcome) -> Self {
        self.with(|facts| facts.steps.push(Step::Call(Call { tool: tool.into(), outcome, ..Call::default() })))
    }

    pub fn replied(self, text: &str) -> Self {
        self.with(|facts| facts.report = Some(reply(text)))
    }

    pub fn bounded(mut self, boundary: Boundary) -> Self {
        self.0.boundary = Some(boundary);
        self
    }

    /// Records that this stretch of the last part is a copy of a turn of the parent's.
    pub fn copied(mut self, stretch: &str, source: TurnRole, turn: usize) -> Self {
        let part = self.0.facts.input.len() - 1;
        let start = self.0.facts.input[part].text.as_ref().unwrap().find(stretch).unwrap();
        let (child, tokens) = (InputSpan { part, span: Span::new(start, start + stretch.len()) }, stretch.len() / 4);
        let boundary = self.0.boundary.get_or_insert_default();
        boundary.inherited_from_parent_tokens += tokens;
        boundary.copies.push(Passage {
            child,
            turn,
            turn_span: Span::default(),
            source,
            source_name: None,
            tokens,
            edits: Vec::new(),
        });
        self
    }

    pub fn judged_by(mut self, config: &Config) -> Inspection {
        rules::apply(&mut self.0, config);
        self.0
    }

    pub fn judged(self) -> Inspection {
        self.judged_by(&Config::default())
    }

    /// The only finding, which must be this rule's.
    #[track_caller]
    pub fn raises(self, rule: &str, severity: Severity) -> Finding {
        let mut findings = self.judged().findings;
        let raised: Vec<_> = findings.iter().map(|finding| (finding.rule.as_str(), finding.severity)).collect();
        assert_eq!(raised, [(rule, severity)], "{findings:#?}");
        findings.remove(0)
    }

    #[track_caller]
    pub fn stays_quiet(self) {
        let inspection = self.judged();
        assert_eq!(
            inspection.findings,
            [],
            "{:?}",
            inspection.facts.input.iter().map(|part| &part.text).collect::<Vec<_>>()
        );
    }
}

#[track_caller]
pub fn detail<'a>(finding: &'a Finding, label: &str) -> &'a str {
    &finding.details.iter().find(|detail| detail.label == label).expect(label).text
}

/// The text under each mark that points into the input.
pub fn marked<'a>(finding: &Finding, facts: &'a Delegation) -> Vec<&'a str> {
    let text = |mark: &Mark| match mark.place {
        Place::Input { part, span, .. } => Some(span.of(facts.input[part].text.as_deref()?)),
        _ => None,
    };
    finding.marks.iter().filter_map(text).collect()
}
