//! The facts that support a finding.

use crate::Ability;
use crate::text::listed;

exported! {
    pub struct Detail {
        /// A word or two, such as "allowed" or "instead".
        pub label: String,
        pub text: String,
        /// The data from which `text` was written. Null where the detail is only prose.
        #[serde(default)]
        pub value: Option<DetailValue>,
    }

    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum DetailValue {
        /// The tools that the child had.
        AllowedTools {
            tools: Vec<String>,
            /// False when it may have lacked some of these too.
            is_exact: bool,
        },
        /// The other tools of the same server that the child is directed to and lacks.
        SameServer { tools: Vec<String> },
        /// What a text requires and no tool of the child's can do.
        Needs { ability: Ability },
        /// The fields of a format that a reply lacks.
        MissingFields { fields: Vec<String> },
        /// The instruction files that the child did not get.
        UnsentFiles { paths: Vec<String> },
    }
}

impl From<DetailValue> for Detail {
    fn from(value: DetailValue) -> Self {
        let (label, text) = match &value {
            DetailValue::AllowedTools { tools, .. } if tools.is_empty() => ("allowed", "No tools at all.".into()),
            DetailValue::AllowedTools { tools, is_exact: true } => ("allowed", format!("{}.", listed(tools, 12))),
            DetailValue::AllowedTools { tools, .. } => ("allowed", format!("At most {}.", listed(tools, 12))),
            DetailValue::SameServer { tools } => ("also", format!("{}, of the same server.", listed(tools, 6))),
            DetailValue::Needs { ability } => ("needs", format!("A tool to {}.", ability.deed())),
            DetailValue::MissingFields { fields } => ("missing", listed(fields, 10)),
            DetailValue::UnsentFiles { paths } => ("not sent", listed(paths, 4)),
        };
        Self { label: label.into(), text, value: Some(value) }
    }
}
