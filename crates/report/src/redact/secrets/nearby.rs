//! The frame of last resort: a word that looks like a password, on a line about passwords or logging in.

use super::words::{is_code_word, is_in, is_term, is_type, words};
use super::{Hit, just_before};
use crate::SecretKind;
use told_core::Span;
use told_core::text::start_of;

/// Like the name of a password, each of these says that a line is likely to hold one, even within a longer word.
pub(super) const STRONG_CUES: &str = "chpasswd credential crypt identified keychain keystore login logon pfx unlock";
/// These only allow it.
pub(super) const WEAK_CUES: &str =
    "admin auth community connect ftp imap ldap mysql postgres root smtp ssid sudo superuser user vpn wifi";

/// Products whose names are written with their versions.
const PRODUCTS: &str = "android chrome debian java mac node pad phone postgres python safari ubuntu windows";
/// The numbers that names in code hold.
const SIZES: &str = "16 32 64 86 128 192 256 384 512 1024 2048 4096";

/// Searches the line around `cue`, from `from` at the earliest. Returns how far it got.
pub(super) fn search(text: &str, cue: usize, is_strong: bool, from: usize, hits: &mut Vec<Hit>) -> usize {
    let before = just_before(text, cue).rsplit('\n').next().unwrap_or_default();
    let end = cue + start_of(&text[cue..], 256).split('\n').next().unwrap_or_default().len();
    let line = &text[(cue - before.len()).max(from)..end];
    for piece in line.split(|c: char| c.is_whitespace() || "\"'`,;:=()[]{}<>|".contains(c)) {
        let span = Span::within(text, piece.trim_end_matches(['.', '?']));
        let (lead, rest) = (&text[..span.start], &text[span.end..]);
        let is_declared = rest.trim_start_matches([' ', '"']).starts_with(['(', '=', '{', '<', ':']);
        let is_quoted = lead.ends_with(['"', '\'']) && rest.starts_with(['"', '\'']);
        if !is_declared && is_password_like(span.of(text), is_strong, is_quoted) {
            hits.push(Hit::new(SecretKind::Password, span.range()));
        }
    }
    end
}

/// Whether it mixes letters and digits as people do in passwords, and not as they do in the names of things.
fn is_password_like(word: &str, is_strong: bool, is_quoted: bool) -> bool {
    let is_mixed = (8..=24).contains(&word.len())
        && word.starts_with(char::is_alphanumeric)
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "!#$%^&*@".contains(c))
        && word.contains(char::is_lowercase)
        && word.contains(char::is_numeric)
        && !word.chars().all(|c| c.is_ascii_hexdigit());
    if !is_mixed {
        return false;
    }
    let parts = words(word);
    let numbers = || word.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty());
    let has_sign = word.contains(['!', '#', '$', '^', '&', '*', '@'])
        && word.contains(char::is_uppercase)
        && !word.starts_with("RFC");
    let has_long_number = numbers().any(|number| number.len() >= 2 && !is_in(SIZES, number));
    let is_from_code = |part: &&str| is_code_word(part) || is_type(part) || is_in("error http status test", part);
    let is_named = parts.iter().any(|part| part.len() > 2 && is_term(part) || is_in(PRODUCTS, part))
        || numbers().all(|number| is_in(SIZES, number))
        || parts.len() > 3
        || parts.contains(&"V")
        || parts.iter().any(is_from_code) && !is_quoted && !word.ends_with("123")
        || parts.iter().all(is_from_code) && numbers().all(|number| number.len() == 1);
    let is_cased = word.contains(char::is_uppercase);
    parts.iter().any(|part| part.len() >= 4)
        && (has_sign
            || !is_named
                && if is_strong {
                    is_cased || is_quoted || has_long_number
                } else {
                    is_cased && (has_long_number || is_quoted)
                })
}
