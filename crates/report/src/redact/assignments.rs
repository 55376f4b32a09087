//! Secrets that their context gives away: assignments, options, headers and addresses.

use super::SecretKind;
use super::detect::{Hit, is_cut, pattern};
use regex::bytes::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// A name that announces a secret, and whatever joins it to its value.
const NAMED: &str = r#"(?xi)
    (?: (?P<password> pass(?:word|wd|phrase|code) | pwd | [_.-]pass | [_-]pw | \bpass )
      | (?P<secret> secret | (?:api|access|private|account|auth|license|master|signing|encryption)[\ _.-]?key
                  | (?:access|auth|api|refresh|session|bot)[_.-]?token )
      | token | key | credentials? | creds | auth | [_-]pat | [_-]sig(?:nature)? | \bsig | [_-]session | [_-]salt )
    (?: [_.-](?:base|value|id|hash|prod|production|dev|live|test|old|new|[a-z]?\d+) | \d )?
    (?: \\*["'`]? (?:\]|\*\*)? [\ \t]* (?: :\ ?(?:&?str|string)\ ?= | :=|=>|\?=|[=:] ) (?:\*\*\ )? [\ \t]*
      | \\*["']? \s+ value [=:] \ ?
      | (?P<tag> > )
      | (?P<prose> \ (?:is|was|to):?\  )
      | (?P<space> \ + ) )"#;

/// Each alternative captures the secret alone: first those that are keys, then those that are passwords.
const FRAMED: &str = r#"(?xi)
      authorization \\*["']?\]? \ *[:=,]\ * \\*["'`]?
        (?: (?:bearer|basic|token|bot|negotiate|ntlm|api-?key|ssws|key)\ +([\w.~+/=:|-]{3,})
          | (?:digest|oauth|aws4-hmac-sha256)\ +([^\r\n']{8,})
          | ([\w.~+/=:|-]{12,}) )
    | \bbearer\ +([\w.~+/=-]{12,})
    | \b(?:set-)?cookie \\*["']? :\ * \\*["']? ([\w.-]+=[^\r\n"'\\]{4,})
    | ://([\w-]{20,}) (?::|:x-oauth-basic)? @
    | ://[^\s:/@"'\\]* : (?: ([^\s/"'\\]+) @[\w\[][^\s@"']*(?:[\s"']|$) | ([^\s"'\\0-9][^\s"'\\]*|[^\s/"'\\]+) @[\w\[] )
    | \bcurl\b[^\n]*?\ (?:-u|--user)[\ =]*\\*["']?[^\s:"']*:([^\s"'\\]+)
    | \b(?:mysql\w*|mariadb)\b[^\n]*?\ (?-i:-p)["']?([^\s"'\\]+)
    | \b(?:sshpass|docker\ login)\b[^\n]*?\ -p\ *["']?([^\s"'\\]+)
    | ://[^\s:/@"'\\]*:([^\s/@"'\\0-9][^\s/@"'\\]*?)(?:\xE2\x80\xA6|@?$)"#;
/// Looking no further keeps a megabyte of JSON on one line from being read again for each name in it.
const LONGEST_VALUE: usize = 4096;
const FIRST_PASSWORD_GROUP: usize = 7;
const BEARER_GROUPS: [usize; 2] = [1, 4];

/// What stands where a value would, in code, schemas and prose.
const NOT_VALUES: &[&str] = &[
    "true",
    "false",
    "null",
    "none",
    "nil",
    "undefined",
    "yes",
    "no",
    "string",
    "str",
    "text",
    "int",
    "bool",
    "bytes",
    "required",
    "optional",
    "redacted",
    "hidden",
    "password",
    "secret",
    "token",
    "empty",
    "await",
    "new",
];

pub(super) fn find(text: &str, hits: &mut Vec<Hit>) {
    static NAMES: LazyLock<Regex> = LazyLock::new(|| pattern(NAMED));
    static FRAMES: LazyLock<Regex> = LazyLock::new(|| pattern(FRAMED));

    for found in FRAMES.captures_iter(text.as_bytes()) {
        let Some((group, value)) = found.iter().enumerate().skip(1).find_map(|(at, group)| Some((at, group?))) else {
            continue;
        };
        let Some(secret) = text.get(value.range()).map(|secret| secret.trim_end_matches(['.', '…'])) else {
            continue;
        };
        // "Bearer authentication" is prose.
        let is_word = BEARER_GROUPS.contains(&group) && secret.len() < 16 && is_plain_word(secret);
        if !is_stand_in(secret) && !is_word {
            let kind = if group < FIRST_PASSWORD_GROUP { SecretKind::Key } else { SecretKind::Password };
            hits.push(Hit::new(kind, value.start()..value.start() + secret.len()));
        }
    }

    for found in NAMES.captures_iter(text.as_bytes()) {
        let whole = found.get_match();
        let before =
            text[..whole.start()].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-');
        let name = &text[before.len()..whole.end()];
        let is_option = name.starts_with("--");
        let is_tag = found.name("tag").is_some();
        if is_tag && !before.ends_with('<') || found.name("space").is_some() && !is_option {
            continue;
        }
        let Some((range, quoted)) = value_at(text, whole.end()) else { continue };
        let value = &text[range.clone()];
        let after = text[range.end..].trim_start_matches([' ', '\r']);
        let is_password = found.name("password").is_some() || found.name("secret").is_some() && name.contains("SECRET");
        // A lone "pass" is as often a test's result.
        let is_sure = is_password && !name.to_ascii_lowercase().starts_with("pass:") && found.name("prose").is_none();
        let stands_alone = name.ends_with('=') || is_option || is_tag || after.is_empty() || after.starts_with('\n');

        let is_secret = match () {
            () if is_stand_in(value) || !quoted && is_code(value, after) => false,
            () if is_sure && quoted => !is_sentence(value),
            () if is_sure => stands_alone || !is_plain_word(value),
            () if is_password => value.len() >= 6 && (quoted || !is_plain_word(value)) && !is_sentence(value),
            () if found.name("secret").is_some() && found.name("prose").is_none() => {
                value.len() >= 6 && !is_sentence(value) && (quoted || name.ends_with('=') || !is_plain_word(value))
            }
            () if !name.contains(char::is_lowercase) && name.ends_with('=') && value.contains(char::is_uppercase) => {
                value.len() >= 12 && !is_plain_word(value) && !value.contains(' ')
            }
            () => is_opaque(value, if is_cut(text, range.end) { 6 } else { 12 }),
        };
        if is_secret {
            hits.push(Hit::new(
                if found.name("password").is_some() { SecretKind::Password } else { SecretKind::Key },
                range,
            ));
        }
    }
}

/// The value that starts here, and whether it is quoted. Inside JSON a quote comes with backslashes, as must its twin.
fn value_at(text: &str, start: usize) -> Option<(Range<usize>, bool)> {
    let text = &text[..text.floor_char_boundary(start + LONGEST_VALUE)];
    let rest = &text[start..];
    let slashes = rest.len() - rest.trim_start_matches('\\').len();
    let Some(quote) = rest[slashes..].chars().next().filter(|c| "\"'`".contains(*c)) else {
        let word = rest.split(|c: char| c.is_whitespace() || "\"'`<…".contains(c)).next()?;
        // In a query or a connection string, the next field is not part of the value.
        let mut fields = word.match_indices(['&', ';', ',']).map(|(at, _)| at);
        let word = fields.find(|&at| word[at..].contains('=')).map_or(word, |at| &word[..at]);
        let word = word.trim_end_matches([',', ';', '.', ')', '}', '\\']);
        return (!word.is_empty() && !word.starts_with(['=', ':'])).then(|| (start..start + word.len(), false));
    };
    let start = start + slashes + 1;
    let line = text[start..].split(['\n', '…']).next()?;
    let closing = line.match_indices(quote).map(|(at, _)| (line[..at].trim_end_matches('\\').len(), at));
    let end = closing.filter(|(value_end, at)| at - value_end <= slashes).map(|(value_end, _)| value_end).next();
    Some((start..start + end.unwrap_or(line.len()), true))
}

/// A variable, a template, a mask or an earlier placeholder.
fn is_stand_in(value: &str) -> bool {
    let is_variable = value
        .strip_prefix('$')
        .is_some_and(|name| name.starts_with(['{', '(']) || name.chars().all(|c| c.is_ascii_alphabetic() || c == '_'));
    let is_bracketed = [('<', '>'), ('[', ']'), ('{', '}'), ('%', '%')]
        .iter()
        .any(|&(open, close)| value.starts_with(open) && (value.ends_with(close) || open == '{'));
    is_variable
        || is_bracketed
        || value.chars().all(|c| !c.is_alphanumeric() || c == 'x' || c == 'X')
        || NOT_VALUES.iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// An expression or a path, such as `form["password"]`, `process.env.TOKEN` or `/run/secrets/db`.
fn is_code(value: &str, after: &str) -> bool {
    let name = value.split(['(', '[']).next().unwrap_or_default();
    let is_name = name.chars().all(|c| c.is_ascii_alphabetic() || "_.:?&".contains(c));
    let is_path = value.starts_with(['/', '~', '.']) && value.contains('/') && !value.contains(['+', '=']);
    let names_a_secret =
        ["pass", "secret", "token", "key"].iter().any(|word| name.to_ascii_lowercase().ends_with(word));
    is_path
        || is_name && (name.len() < value.len() || after.starts_with('<') && !after.starts_with("</"))
        || is_name && name.contains(['.', '_']) && (names_a_secret || name.contains("env."))
}

fn is_plain_word(value: &str) -> bool {
    value.chars().skip(1).all(|c| c.is_lowercase() || c == '-') || value.chars().all(|c| c.is_uppercase() || c == '_')
}

/// A label or a message, such as "Enter your password".
fn is_sentence(value: &str) -> bool {
    value.contains(' ')
        && ["password", "secret", " key", "token"].iter().any(|word| value.to_lowercase().contains(word))
}

/// One word of letters and digits in no readable order.
fn is_opaque(value: &str, shortest: usize) -> bool {
    let is_mixed =
        |piece: &str| piece.len() >= 4 && piece.contains(char::is_numeric) && piece.contains(char::is_alphabetic);
    value.len() >= shortest
        && !value.contains([' ', '('])
        && !value.contains("://")
        && value.split(['-', '_', '.', '/', ':']).any(|piece| is_mixed(piece) || piece.len() >= 20)
}
