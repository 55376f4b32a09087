//! Where a framed value ends, and whether it is a secret or only code, a stand-in or a word of a sentence.

use super::names::{Meaning, Name};
use super::words::{
    is_all_ordinary, is_code_word, is_file_ending, is_in, is_no_value, is_ordinary, is_prose_word, is_term, is_type,
    words,
};
use super::{is_cut, just_before};
use std::ops::Range;
use told_core::text::start_of;

const LONGEST_VALUE: usize = 4096;
/// What can follow `NAME=value` on a shell's line, where it is no part of the value.
const COMMANDS: &str = "bash bundle cargo curl docker dotnet env exec export go gradle java make mvn mysql node npm npx \
    pg_dump php pnpm poetry psql pytest python rails rake ruby sh sudo terraform uv yarn";

/// How "password" ends in the languages that labels are translated to.
const TRANSLATIONS: &str =
    "contraseña hasło kennwort lösenord passe passwort senha wachtwoord Пароль パスワード 密码 비밀번호";

/// How far a frame vouches for its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trust {
    /// Nothing but a literal can stand there.
    Certain,
    /// It is a literal if it is quoted, and code otherwise.
    Quoted,
    /// Settings and code share the frame, so it is a secret unless it reads as code.
    UnlessCode,
    /// Prose shares the frame, so it is a secret only if it looks like one.
    Doubtful,
}

pub(super) struct Value<'a> {
    text: &'a str,
    range: Range<usize>,
    is_quoted: bool,
}

impl<'a> Value<'a> {
    pub fn exactly(text: &'a str, range: Range<usize>) -> Option<Self> {
        let value = text.get(range.clone())?.trim_end_matches(['…', ' ']);
        Some(Self { text, range: range.start..range.start + value.len(), is_quoted: false })
    }

    /// The string literal or the bare word that starts here.
    pub fn starting_at(text: &'a str, start: usize) -> Option<Self> {
        let rest = start_of(text.get(start..)?, LONGEST_VALUE);
        let unprefixed = rest.strip_prefix(['b', 'r', 'u', 'f', 'N', 'L', 'E', '@', '$']).unwrap_or(rest);
        let quotes = [
            ("\"\"\"", "\"\"\""),
            ("'''", "'''"),
            ("\"", "\""),
            ("'", "'"),
            ("`", "`"),
            ("q{", "}"),
            ("“", "”"),
            ("‘", "’"),
        ];
        let Some((opening, closing)) = quotes.into_iter().find(|(opening, _)| unprefixed.starts_with(opening)) else {
            return Some(Self { text, range: start..start + bare_length(rest), is_quoted: false });
        };
        let start = start + rest.len() - unprefixed.len() + opening.len();
        let line = unprefixed[opening.len()..].split(['\n', '\r']).next()?.split("[…").next()?.split('…').next()?;
        let mut closings = line.match_indices(closing).map(|(at, _)| at);
        let end = closings
            .clone()
            .find(|&at| {
                let rest = &line[at + closing.len()..];
                // SQL and YAML write a quote within a string twice.
                ends_value(rest)
                    && !(rest.starts_with(closing) && rest[closing.len()..].starts_with(char::is_alphanumeric))
            })
            .or(closings.next());
        Some(Self { text, range: start..start + end.unwrap_or(line.len()), is_quoted: true })
    }

    /// The stretch to replace, if the value is a secret.
    pub fn secret(mut self, trust: Trust, meaning: Meaning, name: Option<&Name>) -> Option<Range<usize>> {
        let is_bare_setting = !self.is_quoted && name.is_some_and(|name| self.is_setting(name));
        if !self.is_quoted && name.is_some_and(|name| self.text[..name.range.start].ends_with(['?', '&'])) {
            self.range.end = self.range.start + self.value().split('&').next()?.len();
        }
        if !self.is_quoted && (trust == Trust::UnlessCode || meaning == Meaning::Phrase) {
            self.take_phrase(meaning);
        }
        let value = self.value();
        let is_excluded = is_stand_in(value)
            || is_sentence(value)
            || is_location(value)
            || is_version(value)
            || self.after().starts_with("...") && !is_jumbled(value, 10)
            || match trust {
                Trust::Doubtful => !self.looks_secret(meaning),
                _ if self.is_quoted => name.is_some_and(|name| repeats(&self.text[name.range.clone()], value)),
                Trust::Quoted => true,
                Trust::Certain => {
                    value.starts_with('-') || is_prose_word(value) || is_variable_name(value) || is_type(value)
                }
                Trust::UnlessCode if is_bare_setting => is_expression(value) && is_code_word(words(value).first()?),
                Trust::UnlessCode => self.is_code_or_prose(name?),
            };
        let fits = match meaning {
            Meaning::Secret | Meaning::Phrase => value.len() >= 3 && (value.len() >= 4 || !is_number(value)),
            // In a parser or a theme, a token has a pattern or a colour.
            Meaning::Token if value.contains(['\\', '[']) || value.starts_with('#') && value.len() == 7 => false,
            Meaning::Token if trust == Trust::Doubtful => true,
            Meaning::Token => {
                is_jumbled(value, 6)
                    || value.len() >= 8 && (is_bare_setting && words(value).len() > 2 || !is_name_like(value))
            }
            Meaning::Possible => is_jumbled(value, if is_cut(self.text, self.range.end) { 6 } else { 8 }),
            Meaning::Digits => value.len() >= 4 && is_number(value) || is_jumbled(value, 12),
        };
        (fits && !is_excluded).then_some(self.range)
    }

    fn value(&self) -> &'a str {
        &self.text[self.range.clone()]
    }

    /// The rest of the value's line.
    fn after(&self) -> &'a str {
        start_of(&self.text[self.range.end..], 400).lines().next().unwrap_or_default()
    }

    /// Whether the name and value are written as only the environment, an option or a connection string has them.
    fn is_setting(&self, name: &Name) -> bool {
        let (spelling, before) = (&self.text[name.range.clone()], &self.text[..name.range.start]);
        &self.text[name.range.end..self.range.start] == "="
            && (!spelling.contains(char::is_lowercase)
                || spelling.starts_with('-')
                || before.ends_with(['?', '&', ';']))
    }

    /// Extends a bare value over the words after it, where the line is a passphrase and no sentence or command.
    fn take_phrase(&mut self, meaning: Meaning) {
        let rest = self.after().split(" #").next().unwrap_or_default().trim_end_matches(['.', ' ', '"', '\'']);
        let line = &self.text[self.range.start..self.range.end + rest.len()];
        let all: Vec<_> = line.split(' ').collect();
        let is_plain = |word: &&str| !word.is_empty() && word.chars().all(char::is_alphanumeric);
        let is_sentence =
            all.iter().filter(|word| is_prose_word(word) || is_in(COMMANDS, word)).count() > all.len() / 12;
        let fewest = if meaning == Meaning::Phrase { 2 } else { 3 };
        if all.len() >= fewest && all.iter().all(is_plain) && !is_sentence && !is_jumbled(all[0], 8) {
            self.range.end += rest.len();
        }
    }

    /// For a bare value after `name =` or `name:`.
    fn is_code_or_prose(&self, name: &Name) -> bool {
        let (value, after) = (self.value(), self.after());
        let value = value.trim_start_matches(['&', '*', '@', ':', '$', '!']).trim_end_matches(['?', '!', ':']);
        if is_expression(value)
            || value.starts_with(['=', '>', '|', '(', '{', '['])
                && (!is_jumbled(value, 8) || value.contains(['"', '\'']))
        {
            return true;
        }
        let parts = words(value);
        if !value.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') || parts.is_empty() {
            return false;
        }
        if value.contains(char::is_numeric) {
            // As in `password2`, `new_password1` and `Uint8Array`, and unlike in `password123`.
            let is_numbered = value.matches(char::is_numeric).count() == 1;
            return is_term(value) || is_numbered && parts.iter().all(|word| is_code_word(word) || is_type(word));
        }
        let next = after.trim_start();
        // In a list of options, the next one follows its comma without a space.
        let is_option =
            after.strip_prefix(',').is_some_and(|rest| rest.starts_with(char::is_alphabetic)) && !after.contains(')');
        let is_in_code = !is_option && next.starts_with([',', ';', ')', '}', '=', '|', '?', '+', '<', '{'])
            || next.is_empty() && start_of(&self.text[self.range.end..], 80).trim_start().starts_with(['}', ')']);
        let is_in_sentence =
            next.starts_with(char::is_alphanumeric) && !next.split(' ').next().unwrap_or("").contains(['=', ':']);
        let is_assigned = self.text[name.range.end..self.range.start].contains(" =");
        // Settings files do not indent their lines, and most code does.
        let is_indented =
            just_before(self.text, name.range.start).rsplit('\n').next().is_some_and(|lead| !lead.is_empty());
        let is_statement = is_assigned && (is_indented && is_all_ordinary(value) || name.meaning == Meaning::Token);
        let is_boast = is_in("my super top very", parts[0]);
        let last = parts[parts.len() - 1];
        let is_spelt_as_code = is_assigned || value.contains('_') || value.starts_with(char::is_uppercase);
        let is_named_for_role = is_in("hash password secret token", last)
            || is_spelt_as_code && is_in("key pass pw pwd str string type value", last)
            || parts.iter().all(|word| is_code_word(word) || is_type(word));
        !value.contains('-')
            && (is_in_code || is_statement || !is_boast && (is_named_for_role || is_variable_name(value)))
            || is_assigned && value.contains('_') && !is_boast && is_all_ordinary(value)
            || (is_in_sentence || is_prose_word(value)) && (is_all_ordinary(value) || is_inflected(value))
    }

    /// For a value in a sentence or a table, where most words are no secret.
    fn looks_secret(&self, meaning: Meaning) -> bool {
        let value = self.value();
        let is_stated =
            self.is_quoted && just_before(self.text, self.range.start).ends_with(" is \"") && value.contains(' ');
        if meaning == Meaning::Phrase && value.split(' ').count() >= 4 || meaning == Meaning::Secret && is_stated {
            return true;
        }
        let is_one_word = !value.contains(' ') && !is_expression(value) && !is_variable_name(value);
        let is_made_up = || {
            let is_set_apart = self.is_quoted
                || self.after().trim_start().starts_with('|')
                || [" is ", ": "].iter().any(|lead| just_before(self.text, self.range.start).ends_with(lead))
                    && ends_value(self.after().trim_start());
            let is_name =
                words(value).into_iter().any(|word| is_code_word(word) || is_type(word)) || is_inflected(value);
            let is_long = value.split('-').count() >= 3 && !value.split('-').any(is_prose_word);
            is_set_apart && !is_name && (is_long || value.chars().all(char::is_alphabetic) && !is_all_ordinary(value))
        };
        let is_numbered_phrase = || {
            let pieces: Vec<_> = value.split(['-', '_']).collect();
            pieces.len() >= 3
                && pieces[0].starts_with(char::is_alphabetic)
                && pieces.iter().any(|piece| is_number(piece))
        };
        let is_fields = value.contains('=') && meaning == Meaning::Token;
        (is_one_word && !value.contains("=\"") || is_fields)
            && value.len() >= 6
            && !is_term(value)
            && is_jumbled(value, 6)
            || is_one_word && value.len() >= 6 && meaning == Meaning::Secret && (is_made_up() || is_numbered_phrase())
            || meaning == Meaning::Digits
    }
}

/// Whether a value can end before this text.
fn ends_value(rest: &str) -> bool {
    rest.chars().next().is_none_or(|next| next.is_whitespace() || ",;:.)]}>/<\"'`|".contains(next))
}

/// How much of the text is a value without quotes. Punctuation belongs to it, unless it starts the next field.
fn bare_length(text: &str) -> usize {
    let starts_field = |rest: &str| {
        let name = rest.split(|c: char| !c.is_ascii_alphabetic() && !"_ .".contains(c)).next().unwrap_or_default();
        name.len() >= 3 && !name.starts_with(' ') && rest[name.len()..].starts_with(['=', ':'])
    };
    let end = text.char_indices().find(|&(at, c)| match c {
        '"' | '\'' | '`' => ends_value(&text[at + 1..]),
        '&' | ';' | ',' => starts_field(&text[at + 1..]) || text[at + 1..].starts_with('"'),
        '<' | '[' => text[at..].starts_with("</") || text[at..].starts_with("[…"),
        _ => c.is_whitespace() || "…，。".contains(c),
    });
    let mut word = &text[..end.map_or(text.len(), |(at, _)| at)];
    loop {
        let is_unpaired =
            |open, close| word.ends_with(close) && word.matches(open).count() < word.matches(close).count();
        let is_closing = is_unpaired('(', ')') || is_unpaired('{', '}') || is_unpaired('[', ']');
        if !is_closing && !word.ends_with([',', ';', '.', '\\']) {
            return word.len();
        }
        word = word[..word.len() - 1].trim_end_matches([',', ';', '.', '\\']);
        if !is_closing || word.len() > 200 {
            return word.len();
        }
    }
}

/// A variable, a template, a mask, an earlier placeholder, or a word that asks for a value.
fn is_stand_in(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        let name = name.trim_start_matches("env:");
        let is_known = |word: &str| is_code_word(word) || is_ordinary(word);
        name.starts_with(['{', '('])
            || is_number(name) && name.len() <= 2
            || name.chars().all(|c| c.is_ascii_uppercase() || c == '_' || c.is_ascii_digit() && name.contains('_'))
            || !name.contains(char::is_numeric) && words(name).into_iter().all(is_known)
    });
    let inside = |(open, close)| value.strip_prefix(open).and_then(|rest: &str| rest.strip_suffix(close));
    let is_template =
        [("<", ">"), ("[", "]"), ("{", "}"), ("%", "%"), ("%(", ")s"), ("#{", "}"), ("__", "__")].into_iter().any(
            |pair| inside(pair).is_some_and(|name| !is_jumbled(name, 8) || is_expression(name) || name.ends_with("!r")),
        ) || ["{{", "<%", "[outline", "!ref", "!sub", "!vault", "!secret", "!env"]
            .iter()
            .any(|open| value.to_lowercase().starts_with(open))
            || value.starts_with('<') && value[1..].chars().all(char::is_alphabetic);
    let parts = words(value);
    let is_request = parts.len() > 1
        && value.chars().all(|c| c.is_alphabetic() || " _-".contains(c))
        && (is_in("your insert replace", parts[0]) || is_in("here placeholder", parts[parts.len() - 1]));
    let is_mask = value.chars().all(|c| !c.is_alphanumeric() || c == 'x' || c == 'X')
        || ["...", "***"].iter().any(|mask| value.ends_with(mask)) && !is_jumbled(value, 10)
        || value.to_lowercase().ends_with("xxxxxx");
    is_variable || is_template || is_request || is_mask || value.split('|').next().is_some_and(is_no_value)
}

/// A label or a message, such as "Enter your password".
fn is_sentence(value: &str) -> bool {
    let all: Vec<_> = value.split_whitespace().collect();
    let common = all.iter().filter(|word| is_prose_word(word)).count();
    let has_digits = value.contains(char::is_numeric);
    value.starts_with([' ', ','])
        || value.ends_with([' ', ':'])
        || all.len() > 1 && common * 3 >= all.len() + usize::from(has_digits)
}

/// A path or an address, which says where the secret is kept.
pub(super) fn is_location(value: &str) -> bool {
    let is_path = ["/", "~/", "./", "../"].iter().any(|root| value.starts_with(root))
        && value.split('/').all(|name| !is_jumbled(name, 8))
        && (value.rfind('/') > Some(0) || is_all_ordinary(&value[1..]));
    let is_file =
        value.rsplit_once('.').is_some_and(|(_, ending)| is_file_ending(ending.split(':').next().unwrap_or("")));
    let scheme = value.split_once(':').map_or("", |(scheme, _)| scheme);
    let is_host = value.split_once('@').is_some_and(|(_, host)| host.parse::<std::net::IpAddr>().is_ok());
    is_path || is_file || is_host || value.contains("://") || is_in("arn env file md5 sha256 unix vault", scheme)
}

/// Whether it reads as `form["password"]`, `process.env.TOKEN`, `Option<String>` or `read_secret()`.
pub(super) fn is_expression(value: &str) -> bool {
    let head = value.split(['(', '[', '<', '{']).next().unwrap_or_default();
    let is_name = |name: &str| {
        name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && (!name.contains(char::is_numeric) || name.matches(char::is_numeric).count() <= 2 && is_name_like(name))
    };
    let is_known = |word: &&str| is_code_word(word) || is_type(word);
    let is_chain = head.split(['.', ':', '?', '!', '-', '>', '$']).all(is_name) && !head.is_empty();
    let opened = &value[head.len()..];
    let is_call = !opened.is_empty()
        && (opened.ends_with([')', ']', '>', '}', '('])
            || opened.contains(['"', '\'', '.', '='])
            || is_all_ordinary(&opened[1..]));
    let is_member = [".", "::", "->"].iter().any(|step| head.contains(step)) && words(head).iter().any(is_known);
    let is_function = opened.starts_with('(')
        && head.contains(['.', '_'])
        && head.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
    is_function || is_chain && (is_call || is_member)
}

/// Whether it is the name of a constant or of an environment variable, such as `DB_PASSWORD`.
fn is_variable_name(value: &str) -> bool {
    let is_capitals = value.chars().all(|c| c.is_ascii_uppercase() || c == '_' || c.is_ascii_digit());
    is_capitals && (value.contains('_') && is_name_like(value) || is_code_word(value))
}

/// Whether the value only spells its name again, as the members of an enumeration and the keys of a store do.
fn repeats(name: &str, value: &str) -> bool {
    let (own, last) = (words(value), words(name).pop().unwrap_or_default());
    let is_named = |word: &&str| name.to_lowercase().contains(&word.to_lowercase());
    is_variable_name(value)
        || own.last().is_some_and(|word| is_in(TRANSLATIONS, word) && !value.contains(char::is_numeric))
        || !value.contains(char::is_numeric)
            && own.iter().all(is_named)
            && own.iter().any(|word| word.eq_ignore_ascii_case(last))
}

fn is_version(value: &str) -> bool {
    let numbers: Vec<_> = value.trim_start_matches(['^', '~', 'v']).split('.').collect();
    numbers.len() == 3 && numbers.iter().all(|number| is_number(number) && number.len() <= 3)
}

fn is_number(value: &str) -> bool {
    value.chars().all(|c| c.is_ascii_digit())
}

/// Whether it ends as the participles and adjectives that describe a password do.
pub(super) fn is_inflected(word: &str) -> bool {
    ["ed", "ing", "ly", "ble", "ive", "less", "ant", "ent", "tion", "text"].iter().any(|ending| word.ends_with(ending))
}

/// Whether it is a short name made of common words, such as `access_token` or `semicolon`.
fn is_name_like(value: &str) -> bool {
    let parts = words(value);
    let is_known = |word: &&str| word.len() <= 2 || is_code_word(word) || is_ordinary(word);
    !parts.is_empty()
        && parts.iter().all(is_known)
        && (parts.len() <= 2 || !value.contains('-'))
        && !is_jumbled(value, 8)
}

/// Whether some piece of it, of at least `shortest` bytes, mixes letters with digits or signs as no name does.
fn is_jumbled(value: &str, shortest: usize) -> bool {
    let is_mixed = |piece: &str| {
        let inner = piece.trim_end_matches(['!', '?', '*', ')']).trim_start_matches(['(', '*', '@', '#', '$']);
        let is_unit = inner.starts_with(char::is_numeric)
            && is_in(
                "bit bits byte bytes chars days digits hours min minutes ms px sec seconds",
                inner.trim_start_matches(char::is_numeric),
            );
        let has_signs = inner.contains(|c: char| c.is_numeric() || "!@#$%^&*~".contains(c));
        let common = || words(piece).into_iter().filter(|word| word.len() > 2 && is_ordinary(word));
        let is_long_name = || piece.matches(|c: char| !c.is_alphabetic()).count() == 1 && common().count() >= 4;
        piece.len() >= shortest
            && has_signs
            && !is_long_name()
            && inner.contains(char::is_alphabetic)
            && !is_term(inner)
            && !is_unit
            || piece.len() >= 16 && common().map(str::len).sum::<usize>() * 2 < piece.len()
    };
    let pieces: Vec<_> = start_of(value, 200).split(['-', '_', '.', '/', ':', ',', '=', ' ']).collect();
    // Licence keys and UUIDs come in short groups.
    let is_group =
        |piece: &&&str| piece.len() >= 4 && piece.contains(char::is_numeric) && piece.contains(char::is_alphabetic);
    pieces.iter().any(|piece| is_mixed(piece)) || pieces.len() >= 3 && pieces.iter().filter(is_group).count() >= 2
}
