//! Holds what a child did against what it was told and what it said. The rules only word what is found here.

pub(crate) mod breaches;
pub(crate) mod calls;
pub(crate) mod collisions;
pub(crate) mod commands;
pub(crate) mod standing;
pub(crate) mod support;
