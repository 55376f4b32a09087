//! Finds a secret whatever the syntax: a word that looks made up, near a word about secrets or logging in.
//!
//! The more a word's place says that it is a value, the less its look has to.

use super::looks::{self, Look};
use super::names::{Meaning, Name, is_about};
use super::words::{is_in, words};
use super::{Hit, just_before, shapes};
use crate::SecretKind;
use std::ops::Range;
use told_core::Span;
use told_core::text::is_unspaced;

/// Each of these says that a line is about logging in, even within a longer word.
pub(super) const LOGIN_CUES: &str =
    "credential creds crypt identified keychain keystore login logon passw pfx sign_in signin unlock unseal";
pub(super) const LOGIN_PHRASES: [&str; 4] = ["log in", "logged in", "sign in", " -u "];
/// These only allow it.
pub(super) const WEAK_CUES: &str = "/u: account admin auth community conn ftp imap ldap mysql postgres root smtp ssh ssid sudo superuser user vpn wifi";
/// What is assigned to one of these is no secret, however it looks.
const OPEN_LABELS: &str = "account app branch bucket cluster database db email host image login namespace owner profile \
    project region repo role server table tag testid u user username";
/// The string that such a function takes says where a value is, or how it is encoded.
const LOOKUPS: &str = "attr decode encode env fetch find from get getenv import load query read require";

/// How many bytes may lie between a cue and a secret.
const REACH: usize = 160;
/// The same, for a secret that only its place gives away.
const SHORT_REACH: usize = 60;
/// How many cues on each side of a word are tried, which keeps the search linear.
const NEAREST: usize = 6;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Strength {
    Weak,
    Login,
    /// The name of something that is always a secret.
    Secret,
}

/// A word that makes a secret near it likely.
pub(super) struct Cue {
    pub range: Range<usize>,
    pub strength: Strength,
    pub kind: SecretKind,
}

impl From<Name> for Cue {
    fn from(name: Name) -> Self {
        let strength = match name.meaning {
            Meaning::Secret | Meaning::Phrase => Strength::Secret,
            Meaning::Token => Strength::Login,
            Meaning::Possible | Meaning::Digits => Strength::Weak,
        };
        Self { range: name.range, strength, kind: name.kind }
    }
}

pub(super) fn search(text: &str, mut cues: Vec<Cue>) -> Vec<Hit> {
    let mut hits = Vec::new();
    if cues.is_empty() {
        return hits;
    }
    cues.sort_by_key(|cue| cue.range.end);
    let ends_run = |c: char| {
        c.is_whitespace() || matches!(c, '"' | '\'' | '`') || !c.is_ascii() && (!c.is_alphanumeric() || is_unspaced(c))
    };
    for run in text.split(ends_run).filter(|run| run.len() >= 6) {
        let whole = run.trim_end_matches(['.', ',', ';', ':']);
        let generated = Word::new(text, whole).secret(&cues, |run| looks::is_generated(run).then_some(Look::Evident));
        if generated.is_some() {
            hits.extend(generated);
            continue;
        }
        let pieces = run.split([',', ';', ':', '=', '(', ')', '[', ']', '{', '}', '<', '>', '|', '/', '\\']);
        let pieces = pieces.map(|piece| piece.trim_end_matches(['.', '?']));
        hits.extend(pieces.filter_map(|piece| Word::new(text, piece).secret(&cues, looks::of)));
    }
    hits
}

/// A word in its place.
struct Word<'a> {
    text: &'a str,
    span: Span,
    before: &'a str,
    after: &'a str,
}

impl<'a> Word<'a> {
    fn new(text: &'a str, word: &str) -> Self {
        let span = Span::within(text, word);
        Self { text, span, before: just_before(text, span.start), after: &text[span.end..] }
    }

    fn secret(&self, cues: &[Cue], look_of: impl Fn(&str) -> Option<Look>) -> Option<Hit> {
        let word = self.span.of(self.text);
        // Most words are dismissed here, before anything costly.
        let is_lower_word = || word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase() || b"_-.".contains(&byte));
        if !(6..=40).contains(&word.len()) || is_lower_word() && !self.is_quoted() {
            return None;
        }
        let next = cues.partition_point(|cue| cue.range.end <= self.span.start);
        let nearest = &cues[next.saturating_sub(NEAREST)..cues.len().min(next + NEAREST)];
        let mut near = nearest.iter().filter(|cue| self.is_reached_by(cue)).peekable();
        near.peek()?;
        if self.is_name() {
            return None;
        }
        let look = look_of(word)?;
        let cue = near.filter(|cue| look >= self.least_look(cue)).max_by_key(|cue| cue.strength as u8)?;
        let is_open = self.label().is_some_and(|label| is_about(label) || is_in(OPEN_LABELS, label))
            && !self.follows_user()
            || shapes::is_id(self.text, self.span.range());
        (!is_open).then_some(Hit { span: self.span, kind: cue.kind, guessed: true })
    }

    /// The text from the cue to the word, if the cue comes first.
    fn gap(&self, cue: &Cue) -> Option<&'a str> {
        self.text.get(cue.range.end..self.span.start)
    }

    /// A cue reaches over its own line and, unless it is weak, the next one that is not blank.
    fn is_reached_by(&self, cue: &Cue) -> bool {
        let Some(gap) = self.gap(cue) else {
            let back = self.text.get(self.span.end..cue.range.start).unwrap_or_default();
            return back.len() <= REACH && !back.contains('\n');
        };
        let is_next_line = |rest: &str| cue.strength > Strength::Weak && !rest.trim_start().contains('\n');
        gap.len() <= REACH && gap.split_once('\n').is_none_or(|(_, rest)| is_next_line(rest))
    }

    /// How the word must look, at the least, for this cue to make it a secret.
    fn least_look(&self, cue: &Cue) -> Look {
        let is_hex = looks::is_hex(self.span.of(self.text));
        let is_set_apart = cue.strength > Strength::Weak || (self.is_quoted() || self.follows_user()) && !is_hex;
        let usual = if is_set_apart { Look::Likely } else { Look::Evident };
        let Some(gap) = self.gap(cue) else {
            let is_announced = ["as the ", "is the "].iter().any(|verb| {
                self.is_quoted() && self.after[1..].strip_prefix(' ').is_some_and(|rest| rest.starts_with(verb))
            });
            return match cue.strength {
                _ if is_hex || cue.range.start < self.span.end => Look::Evident,
                Strength::Secret if is_announced => Look::Plain,
                _ => usual,
            };
        };
        let is_called_value =
            self.label().is_some_and(|label| is_in("value default", label)) || self.before.ends_with("<value>");
        match gap.split_once('\n') {
            _ if is_called_value && cue.strength == Strength::Secret && gap.len() <= SHORT_REACH => Look::Plain,
            Some((line, next)) if line.trim_end().ends_with(':') || next.trim().is_empty() || self.is_quoted() => usual,
            Some(_) => Look::Evident,
            None if gap.len() > SHORT_REACH => usual,
            None if self.is_quoted() => self.least_as_string(cue, gap).unwrap_or(usual),
            None => self.least_as_argument(cue, gap).unwrap_or(usual),
        }
    }

    /// For a string soon after the cue, unless it is the value of another name or says where to look one up.
    fn least_as_string(&self, cue: &Cue, gap: &str) -> Option<Look> {
        let (lead, gap) = (&self.before[..self.before.len() - 1], gap.get(..gap.len().checked_sub(1)?)?);
        let function = lead.trim_end_matches(['(', ' ']).rsplit(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        let is_lookup = lead.ends_with('[') || words(function).first().is_some_and(|verb| is_in(LOOKUPS, verb));
        if is_lookup && !lead.contains("Encoder.") || self.label().is_some() && gap.contains(char::is_alphabetic) {
            return None;
        }
        let is_later_argument = gap.contains('(') && gap.trim_end().ends_with(',');
        match cue.strength {
            // After a name that is itself a string, more names often follow.
            Strength::Secret if gap.starts_with(['"', '\'']) => Some(Look::Unusual),
            // A sentence quotes names and labels too.
            Strength::Secret if gap.len() > 1 && !gap.contains(['=', '(', '{']) => Some(Look::Unusual),
            Strength::Secret => Some(Look::Plain),
            _ if is_later_argument && gap.contains(['"', '\'']) => Some(Look::Unusual),
            Strength::Login if is_later_argument || gap.ends_with('(') && !gap.contains(' ') => Some(Look::Unusual),
            _ => None,
        }
    }

    /// For a bare word where a command or a settings file would have the secret.
    fn least_as_argument(&self, cue: &Cue, gap: &str) -> Option<Look> {
        let word = self.span.of(self.text);
        let is_last = self.after.chars().next().is_none_or(|next| matches!(next, '\r' | '\n' | ';'));
        let is_command = gap.starts_with(' ') && gap.ends_with(' ') && gap.matches(' ').count() <= 4;
        if self.after.starts_with([',', ')', '}', '`']) {
            None
        } else if [" -p ", " -P ", " /p:", " /p "].iter().any(|option| self.before.ends_with(option))
            || cue.strength == Strength::Secret && gap == " " && is_last
        {
            Some(Look::Plain)
        } else {
            let follows_cue = cue.strength > Strength::Weak && [" ", "=", ": "].contains(&gap);
            let ends_command = cue.strength == Strength::Secret && is_command && is_last && !gap.contains(['=', ':']);
            (word.starts_with(char::is_lowercase) && (follows_cue || ends_command && word.contains(char::is_uppercase)))
                .then_some(Look::Unusual)
        }
    }

    fn is_quoted(&self) -> bool {
        self.before.ends_with(['"', '\'']) && self.after.starts_with(['"', '\'', '\r', '\n'])
            || self.before.ends_with('>') && self.after.starts_with("</")
    }

    /// Whether it stands as in `ann:secret`.
    fn follows_user(&self) -> bool {
        self.before.strip_suffix(':').is_some_and(|user| user.ends_with(char::is_lowercase))
    }

    /// Whether it is being declared, called or assigned to, or is part of a path.
    fn is_name(&self) -> bool {
        let next = self.after.strip_prefix(['"', '\'']).unwrap_or(self.after);
        let is_declared = next.strip_prefix(' ').unwrap_or(next).starts_with(['=', '{'])
            || next.starts_with(['(', ':'])
            || next.starts_with('<') && !next.starts_with("</");
        // A single slash may also part a user from a password.
        let is_in_path = self.before.ends_with(['/', '\\'])
            && (self.before.rsplit(' ').next().is_some_and(|path| path.matches('/').count() != 1)
                || !self.span.of(self.text).contains(char::is_uppercase));
        is_declared || is_in_path || self.after.starts_with(['/', '\\', '[']) || self.before.ends_with("::")
    }

    /// The last word of the name or option that this is the value of.
    fn label(&self) -> Option<&'a str> {
        let lead = self.before.strip_suffix(['"', '\'']).unwrap_or(self.before).trim_end_matches(' ');
        let assigned = lead.strip_suffix(['=', ':']).map(|name| name.trim_end_matches([' ', '"', '\'']));
        let name = assigned.unwrap_or(lead).rsplit(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').next()?;
        (assigned.is_some() || name.starts_with('-')).then(|| words(name).pop())?
    }
}
