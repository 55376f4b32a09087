//! How much a word, taken alone, looks like something that a person made up to be a secret.

use super::values::{is_expression, is_inflected, is_location};
use super::words::{is_code_word, is_in, is_naming_word, is_ordinary, is_term, is_type, words};

/// Products whose names are written with their versions.
const PRODUCTS: &str =
    "android chrome debian firefox ios java latin mac node pad phone postgres python safari ubuntu windows";
/// The numbers that names in code hold.
const SIZES: &str = "16 32 64 86 128 192 256 384 512 1024 2048 4096";
/// A value without digits that holds one of these is the name of a field, an event or a message.
const SUBJECTS: &str = "auth key localhost login passw pwd secret token";

/// From the least telling to the most.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Look {
    /// It could as well be a name or a word, as `storeFront` and `sunshine` could.
    Plain,
    /// It joins words that names are seldom made of, as `blueTeapot` does.
    Unusual,
    /// It has such a word and a number, or digits for letters: `heron_77`, `tr33house`.
    Likely,
    /// It has what rules for passwords ask for: `Walnut42`, `p4ss!word`.
    Evident,
}

/// `None` for what is surely something else, such as a term, a version, a date or a name in code.
pub(super) fn of(word: &str) -> Option<Look> {
    let word = word.trim_start_matches(['!', '#', '@']);
    let is_format = word.split('%').skip(1).any(|rest| rest.starts_with(|c| matches!(c, 's' | 'd' | '2'..='7')));
    let can_be_secret = (6..=40).contains(&word.len())
        && word.is_ascii()
        && word.starts_with(char::is_alphanumeric)
        && word.contains(char::is_lowercase)
        && !word.starts_with("0x")
        && !word.starts_with("RFC");
    if !can_be_secret || is_format || word.contains('.') || is_term(word) {
        return None;
    }
    let (parts, has_digits) = (words(word), word.contains(char::is_numeric));
    if is_hex(word) {
        // Git's ids have 40 digits, or are cut short.
        return (has_digits && (16..40).contains(&word.len()) && !word.contains('-')).then_some(Look::Likely);
    }
    if word.trim_end_matches(['!', '*']).contains(['!', '#', '$', '%', '^', '&', '*', '@', '+', '~'])
        || word.ends_with('!') && has_digits
    {
        return has_telling_sign(word).then_some(Look::Evident);
    }
    let is_technical = |part: &&str| {
        part.len() > 2 && is_term(part)
            || is_in(PRODUCTS, part)
            || is_in("error http status test v", part) && !word.ends_with("123")
    };
    if parts.iter().any(is_technical) {
        return None;
    }
    if has_digits { of_numbered(word, &parts) } else { of_letters(word, &parts) }
}

pub(super) fn is_hex(word: &str) -> bool {
    word.chars().all(|c| c.is_ascii_hexdigit() || c == '-')
}

/// Whether it is what a generator of passwords makes, with whatever punctuation.
pub(super) fn is_generated(run: &str) -> bool {
    let classes = [char::is_lowercase, char::is_uppercase, char::is_numeric];
    if !(8..=32).contains(&run.len()) || !run.is_ascii() || !classes.into_iter().all(|class| run.contains(class)) {
        return false;
    }
    let parts = words(run);
    let letters: usize = parts.iter().map(|part| part.len()).sum();
    let readable = parts.iter().filter(|part| part.len() >= 3 && (is_ordinary(part) || is_naming_word(part)));
    parts.len() >= 4
        && letters <= parts.len() * 3
        && readable.map(|part| part.len()).sum::<usize>() * 3 < letters
        && !["0x", "a-z", "0-9", "%2", "%3", "\\"].iter().any(|code| run.contains(code))
        && !run.starts_with(['-', '/'])
        && !is_location(run)
        && !is_expression(run)
}

/// Signs also join a user to a host, a package to its version, a page to its anchor, and the terms of a sum.
fn has_telling_sign(word: &str) -> bool {
    let (has_capitals, has_digits) = (word.contains(char::is_uppercase), word.contains(char::is_numeric));
    let is_versioned = word.trim_end_matches(char::is_numeric).trim_end_matches('v').ends_with('@') && !has_capitals;
    let is_mixed = match has_digits {
        true => has_capitals || !word.contains(['@', '+', '*', '#']),
        false => has_capitals && word.contains(['!', '@', '$']),
    };
    is_mixed && !is_versioned && word.matches(char::is_alphabetic).count() >= 4
}

fn of_letters(word: &str, parts: &[&str]) -> Option<Look> {
    let lower = word.to_lowercase();
    if parts.len() > 4 || SUBJECTS.split(' ').any(|subject| lower.contains(subject)) || parts.iter().all(is_role) {
        return None;
    }
    let unusual = parts.iter().filter(|part| !is_naming_word(part)).count();
    match parts.len() {
        1 => (unusual == 1 && word == lower && !is_inflected(word)).then_some(Look::Plain),
        count if word.contains(['-', '_']) => (count >= 3 && unusual >= 2).then_some(Look::Unusual),
        _ => Some(if unusual > 0 { Look::Unusual } else { Look::Plain }),
    }
}

fn of_numbered(word: &str, parts: &[&str]) -> Option<Look> {
    let numbers = word.split(|c: char| !c.is_ascii_digit());
    let numbers: Vec<_> = numbers.filter(|number| !number.is_empty() && !is_in(SIZES, number)).collect();
    let (is_joined, has_capitals) = (word.contains(['-', '_']), word.contains(char::is_uppercase));
    let unusual = parts.iter().filter(|part| !is_naming_word(part)).count();
    let is_unusual = unusual > 0;
    let has_role = parts.iter().any(is_role);
    let has_long_number = numbers.iter().any(|number| number.len() >= 2);
    let is_digit_for_letter = |three: &[u8]| {
        three[0].is_ascii_alphanumeric() && b"013457".contains(&three[1]) && three[2].is_ascii_lowercase()
    };
    let has_digit_for_letter = word.as_bytes().windows(3).any(is_digit_for_letter);
    let is_interleaved =
        has_digit_for_letter && (is_unusual || spells_words(word)) || numbers.len() >= 3 && parts.len() >= 3;
    let is_measure_or_date = word.starts_with(char::is_numeric) && (is_joined || parts.len() == 1);
    let is_long_name =
        word.matches('_').count() >= 3 || parts.len() > 3 && if is_joined { unusual < 3 } else { !is_interleaved };
    if numbers.is_empty() || is_measure_or_date || is_long_name {
        return None;
    }
    let is_cased_word = !is_joined && has_capitals && word.len() >= 8;
    Some(if is_cased_word && (has_long_number || is_interleaved) && parts.iter().any(|part| part.len() >= 3) {
        if is_unusual || !has_role { Look::Evident } else { Look::Likely }
    } else if is_interleaved || word.ends_with("123") && !is_joined {
        Look::Likely
    } else if has_role && is_joined || parts.iter().all(is_role) {
        return None;
    } else if is_cased_word && !has_role || is_unusual && (has_long_number || has_capitals) {
        Look::Likely
    } else if is_unusual || is_cased_word || has_digit_for_letter {
        Look::Unusual
    } else {
        Look::Plain
    })
}

/// Whether it is common words once its digits are read as the letters that they resemble.
fn spells_words(word: &str) -> bool {
    let letter = |c: char| "013457".find(c).map_or(c, |at| char::from(b"oieast"[at]));
    let spelt: String = word.trim_end_matches(char::is_numeric).chars().map(letter).collect();
    words(&spelt).into_iter().all(|part| part.len() >= 4 && is_ordinary(part))
}

/// Whether the word says what a variable is for.
fn is_role(word: &&str) -> bool {
    is_code_word(word) || is_type(word) || is_in("login", word)
}
