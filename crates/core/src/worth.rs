//! Was the split worth it? What a delegation kept apart, and what that cost.
//!
//! What a child may do and what it knows are separate boundaries, so each gets its own verdict.

use crate::text::{counted, listed, percent, thousands};
use crate::{Boundary, Delegation, Inspection, Mechanism, Timestamp, TurnRole, tools};

exported! {
    #[derive(Default)]
    pub struct Worth {
        /// The permission boundary: tools removed.
        pub permission: Verdict,
        /// The context boundary: turns withheld.
        pub context: Verdict,
        /// Tokens kept out of the parent against tokens returned.
        pub economy: Verdict,
        /// The parent's tools that the child is proved to have lacked.
        pub removed_tools: Vec<String>,
        pub parent_turns: usize,
        pub withheld_turns: usize,
        /// The provider's counts: the child's first request, its largest, and the parent's at the spawn.
        pub child_start_tokens: Option<usize>,
        pub child_peak_tokens: Option<usize>,
        pub parent_window_tokens: Option<usize>,
        /// How far the child's window grew, less what it returned. Null without recorded usage or report.
        pub kept_out_tokens: Option<usize>,
        pub returned_tokens: usize,
        /// What the definition costs the parent in every request: its description alone.
        pub description_tokens: Option<usize>,
        pub seconds: Option<f64>,
    }

    #[derive(Default)]
    pub struct Verdict {
        pub effect: Benefit,
        /// Two to four words, for a chip.
        pub label: String,
        /// The verdict in plain sentences.
        pub text: String,
    }

    /// Whether the split gained anything in this respect.
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Benefit {
        Gained,
        NoGain,
        /// There was nothing to gain, as when the parent had nothing yet to withhold.
        Moot,
        #[default]
        Unknown,
    }
}

impl Verdict {
    pub(crate) fn new(effect: Benefit, label: impl Into<String>, text: impl Into<String>) -> Self {
        Self { effect, label: label.into(), text: text.into() }
    }

    pub(crate) fn of_economy(kept_out: Option<usize>, returned: Option<usize>) -> Self {
        let Some(returned) = returned else {
            return Self::new(
                Benefit::Unknown,
                "savings unknown",
                "What came back to the parent is not recorded in full.",
            );
        };
        let returned_text = counted(returned, "token");
        let Some(kept_out) = kept_out else {
            let text = format!("The parent received {returned_text}. No usage is recorded to say how many stayed out.");
            return Self::new(Benefit::Unknown, "savings unknown", text);
        };
        let kept_text = counted(kept_out, "token");
        if kept_out > returned {
            let text = format!("{kept_text} of work stayed out of the parent's window, and {returned_text} came back.");
            return Self::new(Benefit::Gained, format!("{} kept out", thousands(kept_out)), text);
        }
        let text =
            format!("The split saved the parent little room: {kept_text} stayed out, and {returned_text} came back.");
        Self::new(Benefit::NoGain, "little kept out", text)
    }
}

impl Worth {
    pub(crate) fn of(inspection: &Inspection) -> Self {
        let facts = &inspection.facts;
        let description = facts.definition.as_ref().filter(|definition| definition.description.is_some());
        let costs = Self {
            parent_window_tokens: facts.usage.parent_window_tokens,
            description_tokens: description.map(|definition| definition.description_tokens),
            ..Self::default()
        };
        if !facts.started {
            let moot = Verdict::new(Benefit::Moot, "never started", "The child never started.");
            return Self { permission: moot.clone(), context: moot.clone(), economy: moot, ..costs };
        }
        let returned_tokens = facts.replies().map(|reply| reply.received_tokens).sum();
        let window =
            facts.usage.peak_window_tokens.zip(facts.usage.first_request_tokens).filter(|_| facts.report_gap.is_none());
        let kept_out_tokens = window.map(|(peak, start)| peak.saturating_sub(start).saturating_sub(returned_tokens));
        let removed_tools = tools::removed(facts);
        let (parent_turns, crossed_turns) =
            inspection.boundary.as_ref().map_or((0, 0), |boundary| boundary.turns(|_| true));
        Self {
            permission: permission(facts, &removed_tools),
            context: context(facts, inspection.boundary.as_ref()),
            economy: Verdict::of_economy(kept_out_tokens, facts.report_gap.is_none().then_some(returned_tokens)),
            removed_tools,
            parent_turns,
            withheld_turns: parent_turns.saturating_sub(crossed_turns),
            child_start_tokens: facts.usage.first_request_tokens,
            child_peak_tokens: facts.usage.peak_window_tokens,
            kept_out_tokens,
            returned_tokens,
            seconds: lifetime(facts).map(|(start, end)| end.duration_since(start).as_secs_f64()),
            ..costs
        }
    }
}

impl Boundary {
    /// How many of the parent's turns in these roles there were, and how many of them crossed.
    pub(crate) fn turns(&self, roles: impl Fn(TurnRole) -> bool) -> (usize, usize) {
        let counts = self.turn_counts.iter().filter(|count| roles(count.role));
        counts.fold((0, 0), |(turns, crossed), count| (turns + count.turns, crossed + count.crossed))
    }
}

pub(crate) fn lifetime(facts: &Delegation) -> Option<(Timestamp, Timestamp)> {
    facts.spawned_at.zip(facts.ended_at).filter(|(start, end)| facts.started && start <= end)
}

fn permission(facts: &Delegation, removed: &[String]) -> Verdict {
    let tools = &facts.tools;
    if !removed.is_empty() {
        let (label, count) = (format!("{} removed", counted(removed.len(), "tool")), removed.len());
        let text = if tools.parent_complete {
            format!(
                "The child lacked {count} of the parent's {}: {}.",
                counted(tools.parent.len(), "tool"),
                listed(removed, 6)
            )
        } else {
            format!("The child lacked at least {count} of the parent's tools: {}.", listed(removed, 6))
        };
        return Verdict::new(Benefit::Gained, label, text);
    }
    if tools.complete && tools.parent_complete {
        return Verdict::new(Benefit::NoGain, "no tools removed", "The child had every tool that the parent had.");
    }
    match (tools::allowlist(tools), &tools.declared) {
        (Some(allowed), Some(_)) => {
            let allowed = if allowed.is_empty() { "no tools".into() } else { format!("only {}", listed(&allowed, 6)) };
            let text = format!("The child was allowed {allowed}. The parent's full list is not recorded.");
            Verdict::new(Benefit::Gained, "tools restricted", text)
        }
        _ => Verdict::new(
            Benefit::Unknown,
            "tools unknown",
            "The logs do not say whether the child lacked any of the parent's tools.",
        ),
    }
}

fn context(facts: &Delegation, boundary: Option<&Boundary>) -> Verdict {
    let parent = if facts.mechanism == Mechanism::Stage { "previous stage" } else { "parent" };
    let Some(boundary) = boundary else {
        let lack = if facts.parent_log.is_some() { "conversation is not recorded" } else { "log is missing" };
        return Verdict::new(
            Benefit::Unknown,
            "parent unknown",
            format!("The {parent}'s {lack}, so what was withheld is not known."),
        );
    };
    // One remark of the parent's before its first spawn is not work that a boundary could keep back.
    let (gathered, _) = boundary.turns(|role| matches!(role, TurnRole::Result | TurnRole::Report | TurnRole::Summary));
    let (requests, _) = boundary.turns(|role| matches!(role, TurnRole::Person | TurnRole::Brief));
    if gathered == 0 && requests <= 1 {
        let text =
            format!("The {parent} had nothing yet to withhold: it delegated before it had read or run anything.");
        return Verdict::new(Benefit::Moot, "nothing to withhold", text);
    }
    let (turns, crossed) = boundary.turns(|_| true);
    let (spoken, spoken_crossed) = boundary.turns(TurnRole::is_spoken);
    let share = percent(boundary.crossed_fraction);
    let withheld = format!("{} of its {}", thousands(turns.saturating_sub(crossed)), counted(turns, "turn"));
    if boundary.crossed_fraction > 0.5 {
        let text = format!(
            "The {parent} came along: {share} of its conversation reached the child, with {withheld} withheld."
        );
        Verdict::new(Benefit::NoGain, format!("{share} crossed"), text)
    } else if spoken_crossed >= 3 && spoken_crossed * 2 > spoken {
        let text = format!(
            "The {parent}'s reasoning came along: {spoken_crossed} of its {spoken} spoken turns reached the child, though \
             only {share} of its whole conversation did."
        );
        Verdict::new(Benefit::NoGain, "reasoning crossed", text)
    } else if boundary.is_partial {
        let text = "What the child was handed is not readable, so what was withheld is not known.";
        Verdict::new(Benefit::Unknown, "handover unreadable", text)
    } else {
        let text = format!("The {parent} withheld {withheld}; {share} of its conversation reached the child.");
        Verdict::new(Benefit::Gained, format!("{} withheld", counted(turns.saturating_sub(crossed), "turn")), text)
    }
}
