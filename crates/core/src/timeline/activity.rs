//! What a child's calls came to: the files that changed, and the calls that failed.

use super::{EntryKind, TimelineEntry};
use crate::conduct::calls::{Calls, Done};
use crate::conduct::support;
use crate::effects::paths;
use crate::{Delegation, EffectKind, Outcome};
use std::collections::BTreeMap;

exported! {
    /// Working it out parses every command line, so it is kept apart from the timeline.
    #[derive(Default)]
    pub struct Activity {
        /// False for calls that the first release stored, which have no effects. No file is then known either way.
        pub are_effects_known: bool,
        /// By path.
        pub files: Vec<ChangedFile>,
        /// How many calls may have changed any file, as a script or another agent may.
        pub opaque_calls: usize,
        /// The calls that went wrong, in order, with those that hide a failure.
        pub failures: Vec<TimelineEntry>,
        /// The most used first.
        pub tools: Vec<ToolUse>,
    }

    pub struct ChangedFile {
        pub path: String,
        /// The last call that touched it removed it.
        pub is_removed: bool,
        /// False when every call that names it may have left it alone.
        pub is_certain: bool,
        /// The indexes in `steps` of those calls.
        pub steps: Vec<usize>,
    }

    pub struct ToolUse {
        pub tool: String,
        pub calls: usize,
        pub failed: usize,
    }
}

impl Activity {
    pub fn of(facts: &Delegation) -> Self {
        let mut activity = Self { are_effects_known: Calls::of(facts).has_effects(), ..Self::default() };
        let (mut files, mut tools) = (BTreeMap::new(), BTreeMap::new());
        for (place, step) in facts.listed_steps().enumerate() {
            let crate::Step::Call(call) = &facts.steps[step] else { continue };
            let used =
                tools.entry(&call.tool).or_insert_with(|| ToolUse { tool: call.tool.clone(), calls: 0, failed: 0 });
            used.calls += 1;
            if call.outcome.is_error() || support::hides_failure(&Done::of(facts, step, call)) {
                used.failed += 1;
                activity.failures.push(TimelineEntry::of(facts, step, place + 1));
            }
            // A command line may have written before it failed, and a call without a result may have run.
            let has_worked = call.outcome == Outcome::Worked;
            let is_command = super::entry::kind_of(call) == EntryKind::Command;
            if !(has_worked || call.outcome == Outcome::Pending || call.outcome == Outcome::Failed && is_command) {
                continue;
            }
            let changes: Vec<_> = call.all_effects().into_iter().filter(|effect| effect.changes_files()).collect();
            activity.opaque_calls += usize::from(changes.iter().any(|change| change.target.is_none()));
            for (path, change) in changes.iter().filter_map(|change| Some((change.target.as_deref()?, change))) {
                let path = paths::shortened(facts.folder.as_deref(), path);
                let new = ChangedFile { path: path.clone(), is_removed: false, is_certain: false, steps: Vec::new() };
                let file = files.entry(path).or_insert(new);
                file.is_removed = change.kind == EffectKind::Remove;
                file.is_certain |= change.is_certain && has_worked;
                file.steps.extend(Some(step).filter(|step| file.steps.last() != Some(step)));
            }
        }
        activity.files = files.into_values().collect();
        activity.tools = tools.into_values().collect();
        activity.tools.sort_by_key(|used| std::cmp::Reverse(used.calls));
        activity
    }
}
