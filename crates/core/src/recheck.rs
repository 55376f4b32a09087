//! Says what became of a recorded delegation's findings, given what the same spawn would be told today.
//!
//! Invariant: a finding is fixed only if a change to the files explains why it is gone. Planning assumes a healthy
//! session, so a finding that is merely absent from the plan may well come back, and needs a run to tell.

use crate::tools::{Standing, standing};
use crate::{
    Config, Defect, DefectKind, Delegation, Evidence, Finding, Inspection, Outcome, PartKind, Place, RuleName, Run,
    rules, tool_matches,
};

exported! {
    pub struct Recheck {
        /// One for each recorded finding, in their order.
        pub findings: Vec<RecheckedFinding>,
        /// The spawn as it would be today, with its findings. Null if today's files cannot say.
        pub today: Option<Inspection>,
        /// Why they cannot, as a sentence.
        pub unplanned: Option<String>,
        /// The indexes of today's findings that the recorded delegation did not have.
        pub new_findings: Vec<usize>,
    }

    pub struct RecheckedFinding {
        /// As it was recorded.
        pub finding: Finding,
        pub state: FixState,
        /// A sentence or two.
        pub reason: String,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum FixState {
        Fixed,
        StillThere,
        /// The files alone cannot tell.
        NeedsRun,
        /// It is still there, and `told.toml` hides it.
        Silenced,
    }
}

/// Why a finding is fixed, or else why only a run can tell.
type Proof = Result<String, String>;

impl Recheck {
    /// `planned` is the spawn by today's files, with the recorded task; or why there is none, as a sentence.
    pub fn of(then: &Inspection, planned: Result<Delegation, String>, config: &Config) -> Self {
        let rechecked =
            |finding: &Finding, (state, reason)| RecheckedFinding { finding: finding.clone(), state, reason };
        let mut planned = match planned {
            Ok(planned) => planned,
            Err(reason) => {
                let findings =
                    then.findings.iter().map(|it| rechecked(it, (FixState::NeedsRun, reason.clone()))).collect();
                return Self { findings, today: None, unplanned: Some(reason), new_findings: Vec::new() };
            }
        };
        // They let a fix say whether listing a tool would grant it.
        planned.tools.parent.clone_from(&then.facts.tools.parent);
        planned.tools.parent_complete = then.facts.tools.parent_complete;
        let unsilenced = crate::inspect(Run { delegations: vec![planned], ..Run::default() }, &Config::default());
        let unsilenced = &unsilenced.delegations[0];
        let mut today = unsilenced.clone();
        rules::apply(&mut today, config);

        let (recorded, planned) = (&then.facts, &today.facts);
        let has = |inspection: &Inspection, (finding, facts)| {
            inspection.findings.iter().any(|other| identity(other, &inspection.facts) == identity(finding, facts))
        };
        let state = |finding| match (has(&today, (finding, recorded)), has(unsilenced, (finding, recorded))) {
            (true, _) => (FixState::StillThere, "The same task would meet it again.".into()),
            (_, true) => (FixState::Silenced, "The same task would meet it again, and `told.toml` hides it.".into()),
            _ => match prove_fixed(finding, recorded, unsilenced) {
                Ok(reason) => (FixState::Fixed, reason),
                Err(reason) => (FixState::NeedsRun, reason),
            },
        };
        let findings = then.findings.iter().map(|finding| rechecked(finding, state(finding))).collect();
        let new_findings =
            (0..today.findings.len()).filter(|&index| !has(then, (&today.findings[index], planned))).collect();
        Self { findings, new_findings, today: Some(today), unplanned: None }
    }
}

/// What makes two findings the same, though a log and a plan word them differently.
fn identity<'a>(finding: &'a Finding, facts: &'a Delegation) -> (RuleName, Option<DefectKind>, Option<&'a str>) {
    match defect_of(finding, facts) {
        Some(Defect { kind: kind @ (DefectKind::NotLoaded | DefectKind::Shadowed), .. }) => {
            (finding.rule, Some(*kind), None)
        }
        Some(defect) => (finding.rule, Some(defect.kind), defect.subject.as_deref()),
        None => (finding.rule, None, finding.tool.as_deref()),
    }
}

fn defect_of<'a>(finding: &Finding, facts: &'a Delegation) -> Option<&'a Defect> {
    let definition = facts.definition.as_ref().filter(|_| finding.rule == RuleName::DefinitionFault)?;
    definition.defects.iter().find(|defect| finding.message == defect.cause)
}

fn prove_fixed(finding: &Finding, then: &Delegation, today: &Inspection) -> Proof {
    let was_lacked = |tool| then.calls().any(|(_, call)| call.tool == tool && call.outcome == Outcome::Unavailable);
    let needs_no_run = rules::catalogue().iter().any(|rule| rule.name == finding.rule && rule.before_run);
    let lacked_tool = finding.tool.as_deref().filter(|&tool| match finding.rule {
        RuleName::MissingTool => true,
        RuleName::UnavailableCall => was_lacked(tool),
        _ => false,
    });
    if !needs_no_run && lacked_tool.is_none() {
        return Err("It depends on what the agents do, and no file settles that.".into());
    }
    if !today.facts.started {
        return Err("The definition does not load now, so the child would not start.".into());
    }
    if needs_no_run && is_direction_gone(finding, then, &today.facts) {
        let is_still_named = lacked_tool.is_some_and(|tool| today.references.iter().any(|it| it.tool == tool));
        if !is_still_named {
            return Ok("The words that it rested on are no longer in the files.".into());
        }
    }
    if let Some(tool) = lacked_tool {
        return prove_granted(tool, then, &today.facts);
    }
    let front_matter = today.facts.definition.as_ref().and_then(|definition| definition.front_matter.as_deref());
    if let (_, Some(DefectKind::DroppedTool | DefectKind::DroppedSkill), Some(name)) = identity(finding, then)
        && front_matter.is_some_and(|text| text.contains(name))
    {
        return Err(format!("The definition still lists `{name}`, and it is the session that provides it or not."));
    }
    match today.unchecked.iter().find(|unchecked| unchecked.rules.contains(&finding.rule)) {
        Some(unchecked) => Err(unchecked.reason.clone()),
        None if is_definition_changed(then, &today.facts) => {
            Ok("The definition has changed, and no longer causes it.".into())
        }
        None => Err("The definition is as it was, so the cause may have lain in the session.".into()),
    }
}

/// Whether the finding quotes the input, and none of those sentences would be sent today.
fn is_direction_gone(finding: &Finding, then: &Delegation, today: &Delegation) -> bool {
    let mut quotes = Vec::new();
    for mark in &finding.marks {
        let Place::Input { part, span, .. } = mark.place else { continue };
        let Some((part, text)) = then.input.get(part).and_then(|part| Some((part, part.text.as_deref()?))) else {
            continue;
        };
        let is_planned = match part.kind {
            PartKind::Task | PartKind::FollowUp => true,
            // A file that today's plan lacks may be somebody's own, which this machine never had.
            PartKind::Instructions => {
                !part.late && today.input.iter().any(|other| is_same_file(&other.path, &part.path))
            }
            PartKind::Definition | PartKind::Skill => !part.late,
            PartKind::History | PartKind::Hook | PartKind::Harness => false,
        };
        quotes.push((span.of(text), is_planned));
    }
    let is_sent = |quote: &str| {
        let quote = crate::text::flattened(quote);
        today
            .input
            .iter()
            .filter_map(|part| part.text.as_deref())
            .any(|text| crate::text::flattened(text).contains(&quote))
    };
    !quotes.is_empty() && quotes.iter().all(|&(quote, is_planned)| is_planned && !is_sent(quote))
}

/// The project may have moved since, so this compares the names, and whether each lies in a hidden folder.
fn is_same_file(one: &Option<String>, other: &Option<String>) -> bool {
    let ending = |path: &String| {
        let mut names = path.rsplit(['/', '\\']);
        (names.next().map(str::to_owned), names.next().is_some_and(|folder| folder.starts_with('.')))
    };
    one.as_ref().map(ending) == other.as_ref().map(ending)
}

fn prove_granted(tool: &str, then: &Delegation, today: &Delegation) -> Proof {
    let session_had_it = then.tools.parent.iter().any(|name| name == tool);
    let is_harness_tool = today.tools.vocabulary.iter().any(|name| name == tool);
    let lists = |list: &[String]| list.iter().any(|pattern| tool_matches(pattern, tool));
    let was_left_out = then.tools.declared.as_deref().is_some_and(|declared| !lists(declared));
    let was_barred = matches!(standing(then, tool), Standing::Lacked { barred: Some(_), .. });
    let was_the_files_doing = was_left_out || was_barred || lists(&then.tools.disallowed);
    match standing(today, tool) {
        Standing::Lacked { .. } => {
            Err(format!("The child would still lack `{tool}`, and only a run shows if it matters."))
        }
        _ if !was_the_files_doing => {
            Err(format!("The definition already allowed `{tool}`, so the session withheld it."))
        }
        _ if !is_definition_changed(then, today) => {
            Err(format!("The definition is as it was, so it may be the session that withheld `{tool}`."))
        }
        Standing::Had if session_had_it || is_harness_tool => Ok(format!("The child would now have `{tool}`.")),
        Standing::Unproved if session_had_it && today.tools.at_most.is_none() => {
            Ok(format!("The child would now get its parent's tools, and the parent had `{tool}`."))
        }
        _ => Err(format!("The definition now allows `{tool}`, but the session is not known to provide it.")),
    }
}

/// Whether its front matter is known to differ, which holds the tools and every other setting.
fn is_definition_changed(then: &Delegation, today: &Delegation) -> bool {
    let words = |facts: &Delegation| Some(crate::text::flattened(facts.definition.as_ref()?.front_matter.as_deref()?));
    match (words(then), words(today)) {
        (Some(before), Some(now)) => before != now,
        _ if then.tools.declared.is_some() => then.tools.declared != today.tools.declared,
        _ => then.definition.as_ref().is_some_and(|definition| definition.evidence == Evidence::DiskChanged),
    }
}
