//! Printing. Colour is dropped for pipes and `NO_COLOR`.
//!
//! Invariant: text from a log or a file passes through `safe` before it is printed.

pub mod columns;
mod progress;
pub mod style;

pub use progress::ProgressBar;

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, Write};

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

/// The text with control characters made visible, so that it cannot move the cursor or reorder a line.
pub fn safe(text: &str) -> Cow<'_, str> {
    if text.contains(|character| stand_in(character).is_some()) {
        let text = text.replace("\r\n", "\n");
        text.chars().map(|character| stand_in(character).unwrap_or(character)).collect::<String>().into()
    } else {
        text.into()
    }
}

fn stand_in(character: char) -> Option<char> {
    match character {
        '\n' | '\t' => None,
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)),
        '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some('\u{fffd}'),
        _ => None,
    }
}
