//! The text fields that may leave. Any other becomes an outline, so a field that is added to the model cannot leak.
//!
//! List a field here once it is a name or told's own wording, or once `outline` decides how much of it goes.

/// The field that holds an object, and those of the object's fields that may leave.
const LEAVING: &[(&str, &str)] = &[
    ("writeup", "title summary"),
    ("notes", "id delegation quote text"),
    ("problems", "file cause"),
    ("info", "id harness title project local_project log"),
    ("turns", "text name subject"),
    (
        "delegations",
        "id agent_id run harness replay_of parent agent_type description refusal parent_log asked release child_log folder report_gap",
    ),
    ("person_said", "text"),
    ("input", "label text later_text path gap"),
    ("steps", "model id tool subject input result spawned text"),
    ("parent_errors", "id tool subject input result spawned"),
    ("effects", "target"),
    ("earlier_replies", "text received cause remedy retold"),
    ("report", "text received cause remedy retold"),
    ("definition", "path description front_matter"),
    ("defects", "subject cause remedy"),
    ("unsent_instructions", "paths cause remedy"),
    ("tools", "names deferred gap vocabulary aliases roles schemas declared disallowed at_most how_to_grant parent"),
    ("barred", "name cause remedy"),
    ("model", "asked_by_call ran overridden_by settings asked_by_definition"),
    ("copies", "source_name"),
    ("boundary", "summarised_orders"),
    ("orders", "against"),
    ("collisions", "path other other_agent_type other_description"),
    ("references", "tool"),
    ("findings", "tool message fix pattern"),
    ("marks", "label"),
    ("details", "label text"),
    ("value", "tools fields paths"),
    ("silenced", "tool reason"),
    ("unchecked", "reason"),
    ("spend", "unpriced_models"),
    ("worth", "removed_tools"),
    ("permission", "label text"),
    ("context", "label text"),
    ("economy", "label text"),
];

/// `path` names the fields that lead to a string, the outermost first.
pub(super) fn may_leave(path: &[&str]) -> bool {
    let [.., object, field] = path else { return false };
    LEAVING.iter().any(|(holder, fields)| holder == object && fields.split(' ').any(|listed| listed == *field))
}
