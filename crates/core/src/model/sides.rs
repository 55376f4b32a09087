//! Says which source tells each fact, so that two readings can be merged a side at a time.
//!
//! The parent's log, the child's log and the project's files are cut, deleted and edited independently.

/// A source of facts about a delegation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Parent,
    Child,
    Files,
}

pub trait Sided {
    /// Replaces every fact that `side` tells with that of `source`.
    fn take_side(&mut self, side: Side, source: &Self);
}

/// Declares an exported struct with its fields grouped by side, and implements `Sided` for it.
///
/// The fields stay flat, because the JSON keys are a promise. Those under `identity` belong to no side, and those under
/// `mixed` are `Sided` themselves.
macro_rules! sided {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $(identity { $($(#[$identity_attribute:meta])* pub $identity:ident: $identity_type:ty,)* })?
            $(from $side:ident { $($(#[$field_attribute:meta])* pub $field:ident: $type:ty,)* })*
            $(mixed { $($(#[$mixed_attribute:meta])* pub $mixed:ident: $mixed_type:ty,)* })?
        }
    ) => {
        exported! {
            $(#[$attribute])*
            pub struct $name {
                $($($(#[$identity_attribute])* pub $identity: $identity_type,)*)?
                $($($(#[$field_attribute])* pub $field: $type,)*)*
                $($($(#[$mixed_attribute])* pub $mixed: $mixed_type,)*)?
            }
        }

        impl $crate::Sided for $name {
            fn take_side(&mut self, side: $crate::Side, source: &Self) {
                $(if side == $crate::Side::$side {
                    $(self.$field.clone_from(&source.$field);)*
                })*
                $($(self.$mixed.take_side(side, &source.$mixed);)*)?
            }
        }
    };
}

pub(crate) use sided;

#[cfg(test)]
mod tests {
    use crate::{Delegation, Side, Sided, Status};

    #[test]
    fn a_side_is_taken_whole_and_alone() {
        let mut source = Delegation { id: "other".into(), status: Status::Finished, ..Delegation::default() };
        (source.asked, source.tools.parent) = (Some("Go.".into()), vec!["Bash".into()]);
        (source.tools.names, source.tools.declared) = (vec!["Read".into()], Some(Vec::new()));

        let mut merged = Delegation::default();
        merged.take_side(Side::Parent, &source);
        assert_eq!((&merged.asked, &merged.tools.parent), (&source.asked, &source.tools.parent));
        assert_eq!((merged.status, merged.tools.names.len()), (Status::Unknown, 0));

        merged.take_side(Side::Child, &source);
        merged.take_side(Side::Files, &source);
        assert_eq!(merged, Delegation { id: String::new(), ..source });
    }
}
