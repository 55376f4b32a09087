//! The model of a delegation, the boundary between parent and child, and the rules.
//!
//! Invariant: nothing here does I/O or knows a harness by name. What differs between harnesses arrives as facts.

/// Declares types that leave the process: in JSON, in its schema and in the UI's generated types.
#[macro_export]
macro_rules! exported {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema, ts_rs::TS)]
        $item
    )*};
}

mod boundary;
mod compare;
mod conduct;
pub mod config;
pub mod effects;
mod figures;
mod format;
mod inspect;
mod inspection;
pub mod mentions;
mod model;
mod notes;
mod overview;
mod prose;
mod readings;
mod recheck;
mod row;
pub mod rules;
mod served_request;
mod spend;
pub mod text;
mod timeline;
pub mod tokens;
mod tools;
mod trend;
mod worth;

pub use compare::*;
pub use config::Config;
pub use figures::*;
pub use inspect::{inspect, judge};
pub use inspection::*;
pub use model::*;
pub use notes::*;
pub use overview::*;
pub use recheck::*;
pub use row::*;
pub use spend::*;
pub use timeline::*;
pub use trend::*;
pub use worth::*;
