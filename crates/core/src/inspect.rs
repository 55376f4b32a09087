//! Turns a run's facts into its inspection.

use crate::{Config, Delivery, InspectedRun, Inspection, Reply, Run, boundary, conduct, rules, tokens};
use rayon::prelude::*;

/// Counts tokens, measures every boundary in one pass over the parents' turns, and applies the rules.
pub fn inspect(run: Run, config: &Config) -> InspectedRun {
    let Run { info, turns, delegations } = run;
    let overlap = boundary::Overlap::find(&turns, &delegations);
    let delegations = delegations
        .into_par_iter()
        .map(|mut facts| {
            for part in &mut facts.input {
                part.tokens = part.text.as_deref().map_or(0, tokens::count);
            }
            facts.earlier_replies.iter_mut().chain(&mut facts.report).for_each(count_reply);
            if let Some(definition) = &mut facts.definition {
                definition.description_tokens = definition.description.as_deref().map_or(0, tokens::count);
            }
            let boundary = overlap.measure(&facts);
            Inspection { facts, boundary, ..Inspection::default() }
        })
        .collect();
    let mut run = InspectedRun { info, turns, delegations };
    judge(&mut run.delegations, config);
    run
}

/// Applies the rules again to a run's inspections, as after a change of rules or configuration.
pub fn judge(inspections: &mut [Inspection], config: &Config) {
    conduct::collisions::find(inspections);
    inspections.par_iter_mut().for_each(|inspection| rules::apply(inspection, config));
}

fn count_reply(reply: &mut Reply) {
    reply.tokens = tokens::count(&reply.text);
    reply.received_tokens = match (&reply.received, reply.delivery) {
        (Some(received), _) => tokens::count(received),
        (None, Delivery::Lost) => 0,
        (None, _) => reply.tokens,
    };
}
