//! Printing. Colour is dropped for pipes and `NO_COLOR`.
//!
//! Invariant: text from a log or a file passes through `safe` before it is printed.

pub mod columns;
mod page;
mod progress;
pub mod style;

pub use page::Page;
pub use progress::ProgressBar;
pub use told_core::text::visible as safe;

use std::io::{self, BufWriter, IsTerminal, Write};
use told_core::Problem;
use told_core::text::counted;

const MOST_PROBLEMS: usize = 10;

/// Prints text that may carry styles, in one write.
pub fn print(text: &str) -> io::Result<()> {
    anstream::stdout().lock().write_all(text.as_bytes())
}

/// Indented for a person, compact for a program.
pub fn print_json(value: &impl serde::Serialize) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    if io::stdout().is_terminal() {
        // JSON leaves C1 controls unescaped, and terminals obey them.
        let escape = |character| match character {
            '\u{7f}'..='\u{9f}' => write!(out, "\\u{:04x}", u32::from(character)),
            _ => write!(out, "{character}"),
        };
        serde_json::to_string_pretty(value)?.chars().try_for_each(escape)?;
    } else {
        serde_json::to_writer(&mut out, value)?;
    }
    writeln!(out)?;
    out.flush()
}

pub fn complain(message: &str) {
    anstream::eprintln!("{}: {}", style::paint(style::ERROR, "error"), safe(message));
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// How many columns to fill. Pipes get a fixed width, so that their output does not depend on the terminal.
pub fn width() -> usize {
    terminal_size::terminal_size_of(io::stdout()).map_or(100, |(width, _)| usize::from(width.0).clamp(60, 120))
}

/// Says on standard error what could not be read.
pub fn warn(problems: &[Problem]) {
    for Problem { file, line, cause } in problems.iter().take(MOST_PROBLEMS) {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        anstream::eprintln!("{}: {}", style::paint(style::WARNING, "warning"), safe(&format!("{file}{line}: {cause}")));
    }
    if problems.len() > MOST_PROBLEMS {
        anstream::eprintln!("--json lists all {}.", counted(problems.len(), "problem"));
    }
}
