//! What differs between releases, as observed on seven of them.
//!
//! Invariant: between two observed releases a behaviour is known only if both agree.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release([u32; 3]);

/// One mark for each observed release: `#` yes, `.` no, `?` it depends on the mode or model.
#[derive(Clone, Copy)]
pub struct Behaviour(&'static [u8; 7]);

pub const NEWEST: &str = "2.1.358";

#[rustfmt::skip]
mod table {
    use super::Behaviour as B;

    pub const OBSERVED: [[u32; 3]; 7] =
        [[1, 0, 113], [2, 0, 57], [2, 1, 26], [2, 1, 90], [2, 1, 210], [2, 1, 275], [2, 1, 358]];

    pub const LOGS_SKILLS:              B = B(b"..#####");
    pub const LOGS_START_HOOKS:         B = B(b"....###");
    pub const LOGS_BUSY_FOLLOW_UPS:     B = B(b".....?#");
    pub const HAS_START_HOOKS:          B = B(b".######");
    pub const PRELOADS_SKILLS:          B = B(b".######");

    pub const FINDS_AGENTS_ABOVE:       B = B(b".######");
    pub const LOADS_WITH_BOM:           B = B(b".....##");
    pub const LOADS_CRLF_WITH_COLON:    B = B(b"##....#");
    pub const LOADS_PLAIN_COLON:        B = B(b"##.####");
    pub const LOADS_COLON_IN_NAME:      B = B(b"??###..");
    pub const READS_YAML_LISTS:         B = B(b"..#####");
    pub const READS_DISALLOWED_TOOLS:   B = B(b".######");
    pub const EXPANDS_MCP_SERVERS:      B = B(b"....###");
    pub const MEMORY_GRANTS_WRITING:    B = B(b"...####");
    pub const BASH_REPLACES_SEARCH:     B = B(b"....###");
    pub const RENAMES_KILL_SHELL:       B = B(b"....###");
    pub const DISALLOWS_WHOLE_TOOL:     B = B(b".?#####");
    pub const DENIAL_REMOVES_TOOL:      B = B(b"??#####");
    pub const BACKGROUND_BY_DEFAULT:    B = B(b"....###");
    pub const MODEL_VARIABLE_WINS:      B = B(b"#####..");

    pub const LOADS_RULES:              B = B(b"..#####");
    pub const LOADS_MEMORY:             B = B(b"...####");
    pub const LOADS_AGENTS_MD:          B = B(b"......#");
    pub const READS_EXCLUDES:           B = B(b"...####");
    pub const READS_OMIT_INSTRUCTIONS:  B = B(b".....##");
    pub const KEEPS_COMMENTS:           B = B(b"###....");
    pub const INSTRUCTS_EXPLORERS:      B = B(b"###....");

    /// Whether a child loses each of these by running in the background.
    pub const BACKGROUND_LOSSES: &[(&str, B)] = &[
        ("ReportFindings",   B(b"....###")),
        ("CronCreate",       B(b"...####")),
        ("CronDelete",       B(b"...####")),
        ("CronList",         B(b"...####")),
        ("ListAgents",       B(b".....##")),
        ("TaskCreate",       B(b"..??#??")),
        ("TaskGet",          B(b"..??#??")),
        ("TaskList",         B(b"..??#??")),
        ("TaskUpdate",       B(b"..??#??")),
    ];

    /// Whether a child can have each of the harness's own tools.
    pub const CHILD_TOOLS: &[(&str, B)] = &[
        ("Read",             B(b"#######")),
        ("Write",            B(b"#######")),
        ("Edit",             B(b"#######")),
        ("Bash",             B(b"#######")),
        ("Glob",             B(b"#######")),
        ("Grep",             B(b"#######")),
        ("NotebookEdit",     B(b"#######")),
        ("WebFetch",         B(b"#######")),
        ("WebSearch",        B(b"#######")),
        ("Skill",            B(b".######")),
        ("Agent",            B(b"....###")),
        ("TodoWrite",        B(b"####???")),
        ("MultiEdit",        B(b"#......")),
        ("BashOutput",       B(b"##.....")),
        ("KillShell",        B(b"#......")),
        ("SlashCommand",     B(b".#.....")),
        ("LS",               B(b".......")),
        ("NotebookRead",     B(b".......")),
        ("TodoRead",         B(b".......")),
        ("KillBash",         B(b"?......")),
        ("EnterWorktree",    B(b"...####")),
        ("ExitWorktree",     B(b"...####")),
        ("CronCreate",       B(b"...###?")),
        ("CronDelete",       B(b"...###?")),
        ("CronList",         B(b"...###?")),
        ("ReportFindings",   B(b"....???")),
        ("SendMessage",      B(b"..??###")),
        ("TaskStop",         B(b"....###")),
        ("TaskCreate",       B(b"..?????")),
        ("TaskGet",          B(b"..?????")),
        ("TaskList",         B(b"..?????")),
        ("TaskUpdate",       B(b"..?????")),
        ("ListAgents",       B(b".....#?")),
        ("Monitor",          B(b"....??#")),
        ("ToolSearch",       B(b"..?????")),
        ("LSP",              B(b"..?????")),
        ("PowerShell",       B(b"...????")),
        ("SubagentHandback", B(b"......?")),
        ("AskUserQuestion",  B(b".......")),
        ("EnterPlanMode",    B(b".......")),
        ("ExitPlanMode",     B(b"?.?????")),
        ("TaskOutput",       B(b".......")),
        ("Workflow",         B(b".......")),
        ("ScheduleWakeup",   B(b".......")),
    ];
}

pub use table::*;

impl Release {
    pub fn newest() -> Self {
        Self(OBSERVED[OBSERVED.len() - 1])
    }

    /// A version that cannot be read is older than any observed, so nothing is known of it.
    pub fn parse(version: &str) -> Self {
        let mut numbers = version.split(['.', '-']).map(|number| number.parse().unwrap_or(0));
        Self(std::array::from_fn(|_| numbers.next().unwrap_or(0)))
    }

    pub fn does(self, behaviour: Behaviour) -> Option<bool> {
        let mark = |index: usize| (behaviour.0[index] != b'?').then_some(behaviour.0[index] == b'#');
        match OBSERVED.binary_search(&self.0) {
            Ok(index) => mark(index),
            Err(0) => None,
            Err(next) if next == OBSERVED.len() => mark(next - 1),
            Err(next) => mark(next).filter(|&later| mark(next - 1) == Some(later)),
        }
    }

    pub fn surely(self, behaviour: Behaviour) -> bool {
        self.does(behaviour) == Some(true)
    }

    pub fn never(self, behaviour: Behaviour) -> bool {
        self.does(behaviour) == Some(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_behaviour_is_unknown_between_releases_that_disagree() {
        let loads_rules = |version| Release::parse(version).does(LOADS_RULES);
        assert_eq!(
            ["2.0.1", "2.0.57", "2.0.70", "2.1.26", "3.0.0"].map(loads_rules),
            [Some(false), Some(false), None, Some(true), Some(true)]
        );
        assert_eq!(Release::parse(NEWEST), Release::newest());
    }
}
