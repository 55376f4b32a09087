//! The few styles that every command uses.

use anstyle::{AnsiColor, Style};
use told_core::Severity;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const NOTE: Style = AnsiColor::BrightBlue.on_default().bold();

/// The text in a style, made safe to print.
pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", super::safe(text))
}

pub fn of_severity(severity: Severity) -> Style {
    match severity {
        Severity::Error => ERROR,
        Severity::Warning => WARNING,
        Severity::Note => NOTE,
    }
}
