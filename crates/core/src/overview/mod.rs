//! A run at a glance: its delegations, what the splits gained, its chains and its findings.

mod chains;
mod groups;
mod repeated;
mod run_worth;

pub use chains::*;
pub use groups::*;
pub use repeated::*;
pub use run_worth::*;

use crate::{Inspection, Row, RunInfo, Spend, Unchecked};

exported! {
    pub struct RunOverview {
        pub info: RunInfo,
        /// In the order of spawning.
        pub rows: Vec<Row>,
        pub worth: RunWorth,
        /// Of all the children. The main agent's own requests are not in it.
        pub spend: Spend,
        pub chains: Vec<Chain>,
        /// Worst first.
        pub findings: Vec<FindingGroup>,
        /// The rules that could not run on some delegation, by reason.
        pub unchecked: Vec<Unchecked>,
    }
}

impl RunOverview {
    pub fn of(info: &RunInfo, inspections: &[Inspection]) -> Self {
        Self {
            info: info.clone(),
            rows: inspections.iter().map(|inspection| Row::of(inspection, info)).collect(),
            worth: RunWorth::of(inspections),
            spend: Spend::total(inspections.iter().map(|inspection| &inspection.spend)),
            chains: Chain::find(inspections),
            findings: FindingGroup::gather(inspections),
            unchecked: Unchecked::gather(inspections),
        }
    }
}
