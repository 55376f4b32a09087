//! Whether an agent is getting better or worse.

use crate::Severity;

/// How many of an agent's latest delegations stand for its present state.
const RECENT: usize = 10;
/// With fewer on either side, one delegation would decide the direction.
const FEWEST_COMPARED: usize = 3;
/// The share that is flagged must move by this much to count as a change.
const LEAST_CHANGE: f64 = 0.3;

exported! {
    #[derive(Copy, Default)]
    pub struct Trend {
        /// How many of its latest delegations are counted.
        pub recent: usize,
        /// Those of them that had a warning or an error, and those that had an error.
        pub flagged: usize,
        pub errors: usize,
        /// Against the delegations before those. Null while there are too few to say.
        pub direction: Option<Direction>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Direction {
        Worse,
        Steady,
        Better,
    }
}

impl Trend {
    /// From each delegation's worst finding, oldest first.
    pub fn of(worst: &[Option<Severity>]) -> Self {
        let is_compared = worst.len() >= 2 * FEWEST_COMPARED;
        let (earlier, recent) = worst.split_at(if is_compared { worst.len() - RECENT.min(worst.len() / 2) } else { 0 });
        let earlier = &earlier[earlier.len().saturating_sub(3 * RECENT)..];
        let count = |among: &[Option<Severity>], least| among.iter().filter(|&&worst| worst >= Some(least)).count();
        let change = |least| {
            count(recent, least) as f64 / recent.len() as f64 - count(earlier, least) as f64 / earlier.len() as f64
        };
        let direction = is_compared.then(|| {
            let mut changes = [Severity::Error, Severity::Warning].into_iter().map(change);
            match changes.find(|change| change.abs() >= LEAST_CHANGE) {
                Some(change) if change > 0.0 => Direction::Worse,
                Some(_) => Direction::Better,
                None => Direction::Steady,
            }
        });
        let (flagged, errors) = (count(recent, Severity::Warning), count(recent, Severity::Error));
        Self { recent: recent.len(), flagged, errors, direction }
    }

    /// Greater for the agent that should be fixed sooner.
    pub fn urgency(self) -> impl Ord {
        (self.errors, self.flagged, self.direction == Some(Direction::Worse))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trend(history: &str) -> Trend {
        let worst = |mark| match mark {
            'E' => Some(Severity::Error),
            'w' => Some(Severity::Warning),
            _ => None,
        };
        Trend::of(&history.chars().map(worst).collect::<Vec<_>>())
    }

    #[test]
    fn the_direction_follows_the_latest_delegations() {
        let directions =
            ["......EEEE", "wwwwEEEE", "EEEE....", ".w...w...w...w..", "..EE"].map(|it| trend(it).direction);
        use Direction::{Better, Steady, Worse};
        assert_eq!(directions, [Some(Worse), Some(Worse), Some(Better), Some(Steady), None]);
    }

    #[test]
    fn an_agent_that_was_mended_is_less_urgent_than_one_that_broke() {
        assert!(trend("EEEEEE......").urgency() < trend("..........EE").urgency());
    }
}
