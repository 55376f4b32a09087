//! Splits a block into words and marks. Emphasis is dropped; a code span or a quotation is one token.

use super::words::Words;
use crate::Span;
use std::borrow::Cow;
use std::ops::Range;

/// A quotation mark or bracket that is not closed within this many bytes is taken to be stray.
const LONGEST_ENCLOSED: usize = 1000;

#[derive(Clone, Debug)]
pub(crate) struct Token<'a> {
    /// As written. For code that starts with an identifier, that identifier.
    pub text: &'a str,
    /// In lower case; empty for code and quotations. Every dash is "—", and every arrow "→".
    pub word: Cow<'a, str>,
    /// In the block, with any backticks and arguments.
    pub span: Span,
    /// It is in backticks or quotation marks.
    pub literal: bool,
    /// It is in backticks.
    pub code: bool,
    /// What follows it at once in brackets, or after it within the backticks.
    pub arguments: Option<&'a str>,
}

impl Token<'_> {
    /// Whether it is one of these words, separated by spaces.
    pub(crate) fn is(&self, words: &str) -> bool {
        crate::text::is_among(words, &self.word)
    }

    pub(crate) fn among(&self, words: &Words) -> bool {
        words.has(&self.word)
    }

    pub(crate) fn is_numeral(&self) -> bool {
        self.word.starts_with(|first: char| first.is_ascii_digit())
    }

    pub(crate) fn is_mark(&self) -> bool {
        // A reading may keep a path such as `.env` whole.
        let is_path = || self.text.len() > 2 && self.text.starts_with(['.', '/', '*', '~']);
        !self.literal && !self.text.starts_with(char::is_alphanumeric) && !is_path()
    }
}

pub(crate) fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(text.len() / 5);
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let (rest, before) = (&text[at..], text[..at].chars().next_back());
        let token = if first.is_alphanumeric() {
            Some(word(rest))
        } else {
            enclosed(rest, before).or_else(|| mark(rest, before))
        };
        let length = token.as_ref().map_or(first.len_utf8(), |token| token.span.end);
        tokens.extend(token.map(|token| Token { span: Span::new(at, at + length), ..token }));
        at += length;
    }
    tokens
}

/// Ranges of tokens. A table's cells are sentences too.
pub(crate) fn sentences(tokens: &[Token]) -> Vec<Range<usize>> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        let is_abbreviation = || index > 0 && tokens[index - 1].is("e.g i.e vs etc cf") && token.word == ".";
        if index + 1 == tokens.len() || matches!(&*token.word, "." | "!" | "?" | "|") && !is_abbreviation() {
            sentences.push(start..index + 1);
            start = index + 1;
        }
    }
    sentences
}

/// Whether the character is of a script that puts no spaces around words, or joins particles to them.
pub(crate) fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

fn word(rest: &str) -> Token<'_> {
    let text = identifier(rest);
    let arguments = rest[text.len()..].strip_prefix('(').filter(|_| text.is_ascii()).map(bracketed);
    let length = arguments.map_or(text.len(), |inner| (text.len() + inner.len() + 2).min(rest.len()));
    let word = match text.is_ascii() {
        true if !text.bytes().any(|byte| byte.is_ascii_uppercase()) => text.into(),
        true => text.to_ascii_lowercase().into(),
        false => text.to_lowercase().replace('’', "'").into(),
    };
    let length = rest.floor_char_boundary(length);
    Token {
        text,
        word,
        span: Span::new(0, length),
        literal: false,
        code: false,
        arguments: arguments.filter(|inner| *inner != "s"),
    }
}

/// The word at the start, with the hyphens, dots and apostrophes inside it.
fn identifier(rest: &str) -> &str {
    let unspaced = rest.starts_with(is_unspaced);
    let is_letter = |character: char| character.is_alphanumeric() && is_unspaced(character) == unspaced;
    let ends = |&(at, character): &(usize, char)| match character {
        '_' => unspaced,
        '*' => !(rest[..at].ends_with('_') && rest[..at].contains("__")),
        '-' if rest[at..].starts_with("-Tool") => true,
        '-' | '.' | '\'' | '’' => unspaced || !rest[at + character.len_utf8()..].starts_with(is_letter),
        _ => !is_letter(character),
    };
    rest[..rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)].trim_end_matches('_')
}

/// Up to the bracket that closes the one before `rest`.
fn bracketed(rest: &str) -> &str {
    let rest = crate::text::start_of(rest, LONGEST_ENCLOSED);
    let mut depth = 1;
    let end = rest.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    &rest[..end.unwrap_or(rest.len())]
}

fn enclosed(rest: &str, before: Option<char>) -> Option<Token<'_>> {
    let opening = rest.chars().next()?;
    let closing = match opening {
        '`' if !before.is_some_and(|it| it.is_ascii_alphanumeric()) => '`',
        '"' | '\'' if !before.is_some_and(|it| it.is_ascii_alphanumeric()) => opening,
        '“' => '”',
        '‘' => '’',
        '«' => '»',
        '「' => '」',
        _ => return None,
    };
    let body = crate::text::start_of(&rest[opening.len_utf8()..], LONGEST_ENCLOSED);
    let is_apostrophe =
        |at: usize| matches!(closing, '\'' | '’') && body[at + closing.len_utf8()..].starts_with(char::is_alphabetic);
    let end = body.match_indices(closing).map(|(at, _)| at).find(|&at| !is_apostrophe(at)).filter(|&end| end > 0)?;
    let inner = body[..end].trim();
    // `Read/Grep` is a list of names.
    let is_name = |part: &str| part.starts_with(char::is_uppercase) && part.bytes().all(|it| it.is_ascii_alphabetic());
    if opening == '`' && inner.contains('/') && inner.split('/').all(is_name) {
        return None;
    }
    let name = identifier(inner);
    let is_an_argument =
        |rest: &str| name.ends_with(char::is_lowercase) && !rest.contains(' ') && rest.contains(['/', '*']);
    let (text, arguments) = match inner[name.len()..].chars().next() {
        Some('(') if opening == '`' => (name, Some(bracketed(&inner[name.len() + 1..]))),
        Some(' ') if opening == '`' && (name.contains("__") || inner.contains(['=', '"'])) => {
            (name, Some(&inner[name.len()..]))
        }
        // `Glob docs/*.md` is a call too.
        Some(' ') if opening == '`' && is_name(name) && is_an_argument(&inner[name.len() + 1..]) => {
            (name, Some(&inner[name.len()..]))
        }
        Some(':')
            if opening == '`' && name.starts_with(char::is_uppercase) && inner[name.len()..].starts_with(": ") =>
        {
            (name, Some(&inner[name.len()..]))
        }
        _ => (inner, None),
    };
    let span = Span::new(0, opening.len_utf8() + end + closing.len_utf8());
    Some(Token { text, word: "".into(), span, literal: true, code: opening == '`', arguments })
}

fn mark(rest: &str, before: Option<char>) -> Option<Token<'_>> {
    let first = rest.chars().next()?;
    let mut length = first.len_utf8();
    let word = match first {
        '-' | '=' if rest[1..].starts_with('>') => {
            length = 2;
            "→"
        }
        '-' if before.is_none_or(|it| matches!(it, ' ' | '-')) && rest[1..].starts_with(' ') => "—",
        '—' | '–' => "—",
        '→' | '⇒' | '➜' => "→",
        '.' if rest[1..].starts_with(char::is_alphanumeric) => return None,
        '。' => ".",
        '，' | '、' => ",",
        '：' => ":",
        '（' => "(",
        '）' => ")",
        '❌' | '🚫' | '⛔' | '✗' | '✘' => "✗",
        '.' | ',' | ';' | ':' | '!' | '?' | '(' | ')' | '/' | '+' | '&' | '|' | '=' | '<' | '{' => &rest[..1],
        _ => return None,
    };
    Some(Token {
        text: &rest[..length],
        word: word.into(),
        span: Span::new(0, length),
        literal: false,
        code: false,
        arguments: None,
    })
}
