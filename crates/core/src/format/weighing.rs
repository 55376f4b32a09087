//! Settles what some words ask for, from the row of `cues` that fits them and from their score.
//!
//! A row knows why words bind or do not, but fits few wordings. A score fits any wording, but gives no reason. So the row
//! stands, unless the score is firmly against it.

use super::cues::Duty;
use super::layouts::Kind;
use super::score::Score;
use super::surroundings::Surroundings;
use crate::prose::Decision;

/// Words that score no more than this ask for nothing, whatever row fits them.
pub(super) const FAINT: Score = -100;
/// Enough for the words that lead up to a layout, which is a sign by itself.
const LIKELY: Score = -20;
/// Enough where the layout is only a loose reading.
const CLEAR: Score = 40;
/// Enough for words with no layout, and to overrule a veto.
pub(super) const FIRM: Score = 80;

/// Nothing if no row fits and the score is too low.
pub(super) fn weigh(row: Option<Decision<Duty>>, score: Score, around: &Surroundings) -> Option<Decision<Duty>> {
    let scored = Decision { row: "scored-wording", meaning: Some(Duty::Presumed), matched: Default::default() };
    let passes = least_for(around).is_some_and(|least| score > least);
    let Some(row) = row else { return passes.then_some(scored) };
    Some(match row.meaning {
        Some(Duty::Required | Duty::Presumed) if score <= FAINT => Decision { meaning: Some(Duty::Allowed), ..row },
        None if passes && score > FIRM => scored,
        _ => row,
    })
}

/// What a score must pass in these surroundings. None where only a row can make a layout the answer's.
fn least_for(around: &Surroundings) -> Option<Score> {
    let is_drawn = matches!(around.kind, Kind::Template | Kind::Headings) && !around.is_inline;
    match () {
        _ if around.is_shared || around.is_near_a_file || !around.is_untitled => None,
        _ if around.are_steps || around.is_advice => None,
        _ if around.is_under_an_answer_title && is_drawn => Some(LIKELY),
        // Under a bare "Output", people list what the agent delivers.
        _ if around.is_under_an_answer_title && !around.is_inline => Some(FIRM),
        _ if around.is_in_a_short_text => Some(if around.kind == Kind::Loose { CLEAR } else { LIKELY }),
        // A long text has dozens of lists, so one of them scores fairly well by chance.
        _ => (!around.is_inline && !matches!(around.kind, Kind::Headings | Kind::Loose)).then_some(FIRM),
    }
}
