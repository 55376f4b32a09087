//! The names of the rules, as findings, `told.toml` and the command line spell them.

use serde::{Deserialize, Deserializer, Serialize, de};
use std::fmt;
use std::str::FromStr;

macro_rules! rule_names {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, schemars::JsonSchema, ts_rs::TS)]
        pub enum RuleName {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl RuleName {
            const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

rule_names! {
    MissingTool = "missing-tool",
    DefinitionFault = "definition-fault",
    SpawnRefused = "spawn-refused",
    ImpossibleTask = "impossible-task",
    UnavailableCall = "unavailable-call",
    ImaginedCalls = "imagined-calls",
    ReportLost = "report-lost",
    UnsupportedClaim = "unsupported-claim",
    ConstraintDropped = "constraint-dropped",
    ConstraintBroken = "constraint-broken",
    ContextLost = "context-lost",
    EditCollision = "edit-collision",
    InheritedContext = "inherited-context",
    FormatIgnored = "format-ignored",
    InstructionsAbsent = "instructions-absent",
    ModelMismatch = "model-mismatch",
    HeavyReturn = "heavy-return",
}

impl fmt::Display for RuleName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl FromStr for RuleName {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|rule| rule.as_str() == name).ok_or_else(|| {
            let known: Vec<_> = Self::ALL.iter().map(|rule| rule.as_str()).collect();
            format!("there is no rule `{name}`; the rules are {}", known.join(", "))
        })
    }
}

/// By hand, so that a slip in `told.toml` is called an unknown rule and not an unknown variant.
impl<'de> Deserialize<'de> for RuleName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
