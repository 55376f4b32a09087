//! Small operations on prose that several modules need.

use crate::Span;

/// The first `max_chars` characters of the text on one line, with an ellipsis if there was more.
pub fn outline(text: &str, max_chars: usize) -> String {
    let mut characters = text.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let mut line: String = characters.by_ref().take(max_chars).collect();
    if characters.next().is_some() {
        line.truncate(line.trim_end().len());
        line.push('…');
    }
    line
}

/// At most the first `max_bytes` of the text, cut between characters.
pub fn start_of(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}

/// The span without the white space at its ends.
pub fn trimmed(text: &str, span: Span) -> Span {
    let inner = span.of(text);
    let start = span.start + inner.len() - inner.trim_start().len();
    Span::new(start, start + inner.trim().len())
}

/// The text on one line with single spaces, to compare texts that were wrapped or indented differently.
pub fn flattened(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A count with thousands separators.
pub fn thousands(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

/// A count with its noun, such as "1 turn" or "1,200 turns".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_is_one_line_and_says_when_it_is_cut() {
        assert_eq!(outline("  one\n\ttwo  three", 20), "one two three");
        assert_eq!(outline("één twee drie", 4), "één…");
    }

    #[test]
    fn counts_read_as_english() {
        assert_eq!(counted(1, "turn"), "1 turn");
        assert_eq!(counted(1_002_030, "token"), "1,002,030 tokens");
    }
}
