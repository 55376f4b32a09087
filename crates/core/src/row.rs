//! A delegation in one line, for lists, trees and timelines.

use crate::text::outline;
use crate::{DelegationFigures, Inspection, Mechanism, RuleName, RunInfo, Severity, Spend, Status, Timestamp};

const TASK_OUTLINE_CHARS: usize = 200;

exported! {
    pub struct Row {
        pub id: String,
        pub run: String,
        pub run_title: String,
        pub parent: Option<String>,
        pub project: Option<String>,
        pub harness: String,
        pub release: Option<String>,
        pub agent_type: String,
        pub description: Option<String>,
        /// The start of the task prompt.
        pub task: Option<String>,
        pub model: Option<String>,
        pub depth: u32,
        pub mechanism: Mechanism,
        #[serde(default)]
        pub background: bool,
        pub status: Status,
        pub spawned_at: Option<Timestamp>,
        pub ended_at: Option<Timestamp>,
        /// What views show. The plain numbers below do not say how well they are known, so the page does not get them.
        #[serde(default)]
        pub figures: DelegationFigures,
        #[serde(default)]
        pub spend: Spend,
        /// The known text of the first request.
        #[ts(skip)]
        pub input_tokens: usize,
        #[ts(skip)]
        pub measured_input_tokens: Option<usize>,
        /// Null without a parent log, or when nothing that was handed over is readable.
        #[ts(skip)]
        pub classes: Option<TokenClasses>,
        #[ts(skip)]
        pub returned_tokens: usize,
        pub findings: Vec<FindingTag>,
    }

    #[derive(Copy)]
    pub struct TokenClasses {
        pub setup: usize,
        pub inherited: usize,
        pub task_specific: usize,
        pub inherited_fraction: f64,
    }

    pub struct FindingTag {
        pub rule: RuleName,
        pub severity: Severity,
        pub tool: Option<String>,
    }
}

impl Row {
    pub fn of(inspection: &Inspection, run: &RunInfo) -> Self {
        let facts = &inspection.facts;
        let tags = inspection.findings.iter().map(|finding| FindingTag {
            rule: finding.rule,
            severity: finding.severity,
            tool: finding.tool.clone(),
        });
        let measured = inspection
            .boundary
            .as_ref()
            .filter(|boundary| !boundary.is_partial || boundary.inherited_from_parent_tokens > 0);
        Self {
            id: facts.id.clone(),
            run: run.id.clone(),
            run_title: run.title.clone(),
            parent: facts.parent.clone(),
            project: run.project.clone(),
            harness: facts.harness.clone(),
            release: facts.release.clone(),
            agent_type: facts.agent_type.clone(),
            description: facts.description.clone(),
            task: facts.task().map(|task| outline(task, TASK_OUTLINE_CHARS)),
            model: facts.model.ran.clone(),
            depth: facts.depth,
            mechanism: facts.mechanism,
            background: facts.background,
            figures: inspection.figures,
            spend: inspection.spend.clone(),
            status: facts.status,
            spawned_at: facts.spawned_at,
            ended_at: facts.ended_at,
            input_tokens: facts.input.iter().filter(|part| !part.late).map(|part| part.tokens).sum(),
            measured_input_tokens: facts.usage.first_request_tokens,
            classes: measured.map(|boundary| TokenClasses {
                setup: boundary.setup_tokens,
                inherited: boundary.inherited_from_parent_tokens,
                task_specific: boundary.task_specific_tokens,
                inherited_fraction: boundary.inherited_fraction,
            }),
            returned_tokens: facts.replies().map(|reply| reply.received_tokens).sum(),
            findings: tags.collect(),
        }
    }
}
