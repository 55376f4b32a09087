//! The rules, a file each.

use crate::{Config, Inspection};

/// Moves whenever a rule's results do, so that stored findings are computed again.
pub const VERSION: u32 = 1;

/// Replaces the references and findings. It counts no tokens, so the hook can afford it.
pub fn apply(inspection: &mut Inspection, _config: &Config) {
    inspection.references.clear();
    inspection.findings.clear();
}
