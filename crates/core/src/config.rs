//! Thresholds, severities, silenced rules and prices, as `told.toml` sets them.
//!
//! Invariant: a setting that could have no effect is an error, with the line that holds it.

use crate::{Finding, Prices, RuleName, Severity, tool_matches};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub thresholds: Thresholds,
    pub severity: BTreeMap<RuleName, Level>,
    pub silence: Vec<Silence>,
    pub verdicts: VerdictPatterns,
    pub prices: Prices,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Thresholds {
    pub inherited_fraction: Fraction,
    pub inherited_tokens: usize,
    pub crossed_fraction: Fraction,
    pub spoken_turns: usize,
    pub heavy_return_tokens: usize,
}

/// A severity for all of a rule's findings, or none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Off,
    #[serde(alias = "info")]
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Silence {
    pub rule: RuleName,
    /// An agent type. A trailing `*` is a wildcard, here and in `tool`.
    pub agent: String,
    pub tool: Option<String>,
    pub reason: Reason,
}

/// Regular expressions that tell a reviewing agent's approvals from its rejections, in any letter case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct VerdictPatterns {
    /// The agent types that review.
    pub agents: Vec<Pattern>,
    pub approve: Vec<Pattern>,
    pub reject: Vec<Pattern>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Fraction(pub f64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Reason(pub String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(String);

impl Config {
    pub fn parse(text: &str) -> Result<Self, toml::de::Error> {
        toml::from_str(text)
    }

    pub(crate) fn level(&self, rule: RuleName) -> Option<Level> {
        self.severity.get(&rule).copied()
    }

    /// Why this finding is silenced for this agent, if it is.
    pub(crate) fn silences(&self, finding: &Finding, agent_type: &str) -> Option<&str> {
        let applies = |silence: &&Silence| {
            let names_tool = |pattern: &String| finding.tool.as_ref().is_some_and(|tool| tool_matches(pattern, tool));
            silence.rule == finding.rule
                && tool_matches(&silence.agent, agent_type)
                && silence.tool.as_ref().is_none_or(names_tool)
        };
        self.silence.iter().find(applies).map(|silence| silence.reason.0.as_str())
    }
}

impl Level {
    pub(crate) fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Note => Some(Severity::Note),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            inherited_fraction: Fraction(0.5),
            inherited_tokens: 500,
            crossed_fraction: Fraction(0.5),
            spoken_turns: 3,
            heavy_return_tokens: 10_000,
        }
    }
}

impl Default for VerdictPatterns {
    fn default() -> Self {
        let patterns = |texts: &[&str]| texts.iter().map(|text| Pattern((*text).into())).collect();
        Self {
            agents: patterns(&["review|audit|critic|judge|verif|validat|approv"]),
            approve: patterns(&[
                r"\b(verdict|decision|recommendation|result|status)\W{1,8}(approved?|accept(ed)?|pass(ed)?|go|ship)\b",
                r"^\W*(approved?|lgtm|looks good)\b",
                r"\b(i approve|(is|are) approved|(safe|ready|good) to (merge|ship|proceed))\b",
            ]),
            reject: patterns(&[
                r"\b(verdict|decision|recommendation|result|status)\W{1,8}(reject(ed)?|fail(ed)?|block(ed)?|no.go|revise)\b",
                r"^\W*(reject(ed)?|blocked)\b",
                r"\b(i reject|(is|are) rejected|changes (requested|required)|request(ing)?.changes|needs.(changes|work|revision))\b",
                r"(\bnot|\bcannot|n't) (be |yet )?(approved?|(safe|ready|good) to (merge|ship|proceed))\b",
            ]),
        }
    }
}

impl Pattern {
    /// In the expression, `^` and `$` match at every line.
    pub fn regex(&self) -> Result<regex::Regex, regex::Error> {
        // Unicode word boundaries are matched far more slowly, and ASCII words do not need them.
        let source = if self.0.is_ascii() && !self.0.contains(r"\\") {
            self.0.replace(r"\b", r"(?-u:\b)")
        } else {
            self.0.clone()
        };
        regex::RegexBuilder::new(&source).case_insensitive(true).multi_line(true).crlf(true).build()
    }
}

impl TryFrom<f64> for Fraction {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        if (0.0..=1.0).contains(&value) { Ok(Self(value)) } else { Err(format!("{value} is not between 0 and 1")) }
    }
}

impl TryFrom<String> for Reason {
    type Error = &'static str;

    fn try_from(reason: String) -> Result<Self, &'static str> {
        if reason.trim().is_empty() { Err("say why the rule is silenced") } else { Ok(Self(reason)) }
    }
}

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(text: String) -> Result<Self, regex::Error> {
        let pattern = Self(text);
        pattern.regex().map(|_| pattern)
    }
}
