//! The terminal's views of an inspection. They only draw.

pub mod boundary;
pub mod comparison;
pub mod delegation;
pub mod diagnostic;
pub mod run;

use serde::Serialize;

/// A variant as its JSON spells it, with spaces.
pub fn word(variant: impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| Some(name.as_str()?.replace('_', " "))).unwrap_or_default()
}

/// A path relative to the project, if it lies in it.
pub fn short_path<'a>(path: &'a str, project: Option<&str>) -> &'a str {
    project.and_then(|project| path.strip_prefix(project)?.strip_prefix(['/', '\\'])).unwrap_or(path)
}
