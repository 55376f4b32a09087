//! A child's own word that it lacks a tool.

use super::Lexicon;
use super::usage::{CLASSES, Uses};
use crate::Span;
use crate::prose::{Row, Table};

type AdmissionRow = Row<Uses<()>>;

pub(super) static ADMISSIONS: Table<Uses<()>> = Table::new(
    CLASSES,
    &[
        AdmissionRow::veto("lack-quoted-or-supposed")
            .when(|it, _| it.setting.block.quoted || it.setting.block.is_code() || it.tokens[0].is("if unless when"))
            .examples(&["If I do not have WebSearch, I will say so."]),
        AdmissionRow::pattern("i-do-not-have-it", ())
            .shape("i [ADVERB] don't|do_not|didn't|did_not [ADVERB|seem_to] have|see [access_to] @")
            .examples(&["I do not have a SendMessage tool."]),
        AdmissionRow::pattern("i-lack-it", ())
            .shape("i lack|have_no|had_no|was_not_given|wasn't_given [access_to] @")
            .examples(&["I have no access to WebSearch."]),
        AdmissionRow::pattern("it-is-not-available-to-me", ())
            .shape("@ [is|are|was|were] not|isn't|aren't|wasn't|unavailable ..3!, me|my|this_session|this_environment|this_context")
            .examples(&["The SendMessage tool is not available in this session."]),
    ],
);

pub(crate) struct Admission {
    pub name: Span,
    pub sentence: Span,
}

/// The tools that the writer of `text` says it does not have.
pub(crate) fn admissions(text: &str, lexicon: &Lexicon) -> Vec<Admission> {
    let mut found = Vec::new();
    super::each_usage(text, &lexicon.candidates(text), lexicon, |usage, sentence| {
        if usage.is_the_tool() && ADMISSIONS.decide(usage).is_some_and(|decision| decision.meaning.is_some()) {
            found.extend(usage.names().map(|name| Admission { name: Span::within(text, name.text), sentence }));
        }
        false
    });
    found
}
