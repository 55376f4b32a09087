//! Whether a child got by other means what a refused call would have given it.

use super::wording::is_misspelling;
use crate::effects::{paths, shell};
use crate::{Call, Delegation, Effect, EffectKind, Outcome, Step, ToolRole};

/// How many later calls are searched. A child that works round a refusal does so at once.
const MOST_LATER_CALLS: usize = 20;
/// Their effects on files are nil, but they do more than look.
const ACTIONS: [&str; 6] = ["add", "commit", "config", "push", "tag", "fetch"];

/// The index of the step that made up for the refused call at `step`.
pub(super) fn made_up_for(facts: &Delegation, step: usize, refused: &Call) -> Option<usize> {
    let later = facts.steps[step + 1..].iter().enumerate().filter_map(|(offset, step)| match step {
        Step::Call(call) => Some((offset, call)),
        _ => None,
    });
    let mut worked = later.take(MOST_LATER_CALLS).filter(|(_, call)| call.outcome == Outcome::Worked);
    // A search or a listing can be made in many ways, but a file that was wanted must be read.
    let is_needed =
        |effect: &Effect| effect.kind != EffectKind::Run && (effect.is_certain || effect.kind != EffectKind::Read);
    let needed: Vec<_> = refused.all_effects().into_iter().filter(is_needed).collect();
    let is_a_search = needed.is_empty() && only_looks(facts, refused);
    let replaces = |call: &Call| {
        let effects = call.all_effects();
        let does = |wanted: &Effect| effects.iter().any(|effect| is_same(facts, wanted, effect));
        call.tool == refused.tool && call.input == refused.input
            || refused.outcome == Outcome::Unavailable && is_misspelling(&refused.tool, &call.tool)
            || is_a_search && only_looks(facts, call)
            || !needed.is_empty() && needed.iter().all(does)
            || runs_the_same(refused, call)
    };
    worked.find(|(_, call)| replaces(call)).map(|(offset, _)| step + 1 + offset)
}

fn only_looks(facts: &Delegation, call: &Call) -> bool {
    let effects = call.all_effects();
    let acts = || {
        commands(call)
            .iter()
            .any(|it| it.program == "git" && it.operands(&["-C"]).first().is_some_and(|verb| ACTIONS.contains(verb)))
    };
    facts.tools.role(&call.tool) == Some(ToolRole::Search)
        || !effects.is_empty()
            && effects.iter().all(|effect| matches!(effect.kind, EffectKind::Read | EffectKind::Run))
            && !acts()
}

/// Any page that was fetched stands in for another, but a file only for itself.
fn is_same(facts: &Delegation, wanted: &Effect, effect: &Effect) -> bool {
    let path = |effect: &Effect| Some(paths::joined(facts.folder.as_deref(), effect.target.as_deref()?));
    wanted.kind == effect.kind
        && (wanted.kind == EffectKind::Fetch || path(wanted).is_some() && path(wanted) == path(effect))
}

/// Whether `call` ran every command of `refused` that does more than look, perhaps with other options.
fn runs_the_same(refused: &Call, call: &Call) -> bool {
    let gist =
        |command: &shell::Command| (command.program.clone(), command.operands(&[]).first().map(|it| it.to_string()));
    let ran: Vec<_> = commands(call).iter().map(gist).collect();
    let matters = |command: &&shell::Command| {
        command.program == "git" || command.effects().iter().any(|it| it.kind != EffectKind::Read)
    };
    let wanted: Vec<_> = commands(refused).iter().filter(matters).map(gist).collect();
    !wanted.is_empty() && wanted.iter().all(|command| ran.contains(command))
}

fn commands(call: &Call) -> Vec<shell::Command> {
    call.command_lines().flat_map(shell::commands).collect()
}
