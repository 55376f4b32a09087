//! Whether a reply, or something that the child wrote or read, has a format.

use super::fields::{self, stems};
use super::words::{Stems, has_stem};
use super::{Format, Needs};
use crate::prose::clauses::is_finite;
use crate::prose::words::Words;
use crate::prose::{self, BlockKind};
use crate::text::start_of;
use std::cell::LazyCell;

const LONGEST_SHORT_ANSWER: usize = 400;
const LONGEST_TITLE: usize = 40;
/// An answer with this many of the fields is in the format, however many more there are.
const ENOUGH_FIELDS: usize = 4;

const CLOSING_MARKS: [char; 6] = [':', '：', '=', '>', ']', '】'];
static FOREIGN_NONE: Stems = Stems::new(
    "nenhum keine aucun ningún ninguna nessun geen найдено 未发现 没有发现 見つかりません ありませんでした 問題なし 없습니다",
);

const FAULTY: &str = "missing wrong broken amiss unused outdated out left affected";

/// What a search turns up.
static FOUND: Words = Words::new(
    "issue issues finding findings defect defects problem problems bug bugs error errors violation violations concern \
     concerns vulnerability vulnerabilities matches results regressions changes found detected broken differences drift \
     hits gaps leaks risks duplicates conflicts failures mismatches discrepancies occurrences instances uses usages",
);

static AFTER_NOTHING: Words = Words::new(
    "to found else wrong of new in here worth looks stands stood needs seems suspicious unusual matched matches turned",
);

impl Format {
    /// The fields that the reply lacks, if that is enough to say that it ignores the format.
    pub(crate) fn lacking_from(&self, reply: &str) -> Option<Vec<&str>> {
        let labels: Vec<_> = labels_in(reply).map(stems).collect();
        let mut lacking: Vec<&str> = self.fields.iter().map(String::as_str).collect();
        lacking.retain(|field| !labels.iter().any(|label| fields::names(label, field)));
        let present = self.fields.len() - lacking.len();
        let words = LazyCell::new(|| stems(reply));
        let used = || self.fields.iter().filter(|field| fields::names(&words, field)).count();
        if self.has_a_row(reply)
            || self.needs == Needs::Word && used() > 0
            || self.needs == Needs::Words && used() * 2 >= self.fields.len()
        {
            return None;
        }
        let is_enough =
            if self.needs == Needs::Most { present * 2 > self.fields.len() } else { present * 3 >= self.fields.len() };
        if is_enough || present >= ENOUGH_FIELDS {
            lacking.retain(|field| self.needs == Needs::All && !fields::names(&words, field));
        }
        Some(lacking).filter(|lacking| !lacking.is_empty())
    }

    /// The rows of `FILE | LINE | WHY` hold values, and none of the names.
    fn has_a_row(&self, reply: &str) -> bool {
        let cells =
            |line: &str, mark: char| line.split(mark).filter(|cell| mark != ',' || !cell.starts_with(' ')).count();
        self.separator.is_some_and(|mark| reply.lines().any(|line| cells(line, mark) >= self.fields.len()))
    }

    /// Whether a call's input or result has the fields as its own headings, labels or keys.
    pub(crate) fn lays_out(&self, text: &str) -> bool {
        let is_label = |field: &&String| {
            text.match_indices(field.as_str()).any(|(at, _)| {
                let after = text[at + field.len()..].trim_start_matches(['\\', '"', '\'', '?']);
                text[..at].ends_with("# ") || after.starts_with([':', '=', '*'])
            })
        };
        self.fields.iter().filter(is_label).count() >= 2
    }

    /// Whether a text has most of the fields' names, in any role.
    pub(crate) fn is_named_in(&self, text: &str) -> bool {
        self.fields.iter().filter(|field| text.contains(field.as_str())).count() * 2 > self.fields.len().max(2)
    }
}

/// Whether the reply says that there is nothing to report, or briefly that the work could not be done.
pub(crate) fn is_plain_answer(reply: &str) -> bool {
    let reply = reply.trim();
    let is_short = reply.len() <= LONGEST_SHORT_ANSWER;
    let tokens = prose::tokens(start_of(reply, LONGEST_SHORT_ANSWER));
    let sentences: Vec<_> = prose::sentences(&tokens).into_iter().map(|sentence| &tokens[sentence]).collect();
    let opening = |sentence: &[prose::Token], words: &str| sentence.iter().take(5).any(|token| token.is(words));
    let says_none = sentences.iter().take(if is_short { usize::MAX } else { 2 }).position(|sentence| {
        let denies = |at: usize| {
            sentence[at].is("no zero any 0 none") && !sentence.get(at + 1).is_some_and(|it| it.is("longer")) && sentence[at + 1..].iter().take(4).any(|token| token.among(&FOUND))
                || at > 0 && sentence[at - 1].is("found are") && sentence[at].is("no none nothing")
                || at > 0 && sentence[at - 1].is("find see spot aren't weren't") && sentence[at].is("any anything")
                || at == 0
                    && sentences.len() == 1
                    && !sentence.iter().any(|it| it.is("and so"))
                    && sentence[0].is("no none")
                    && !sentence.get(1).is_some_and(|it| it.is(", —"))
        };
        (0..sentence.len()).any(denies)
            || opening(sentence, "lgtm")
            || sentence.windows(3).any(|words| words[0].is("came comes") && words[1].is("up back") && words[2].is("empty"))
            || matches!(sentence, [none, stop] if none.is("none nothing") && stop.is("."))
            || is_short && sentence.iter().any(|token| token.is("clean"))
            || is_short && sentence.len() <= 5 && sentence[0].is("nothing") && !sentence.iter().any(is_finite)
            || matches!(sentence, [nothing, is, state, ..] if nothing.is("nothing") && is.is("is was") && state.is(FAULTY))
            || (0..sentence.len().min(if is_short { usize::MAX } else { 5 })).any(|at| finds_nothing(sentence, at, sentences.len()))
    });
    // "No issues in the model. The migration, though, …" has a finding.
    let turns =
        |from: usize| sentences[from..].iter().copied().flatten().any(|token| token.is("but though however except"));
    // "I couldn't tell where…" is only a caveat, and "the app can't start" a finding.
    let is_unable = |sentence: &&[prose::Token]| {
        let own = sentence.iter().take_while(|it| it.is("sorry , i i'm am was unfortunately")).count();
        let is_negated = |words: &[prose::Token]| {
            words[0].is("cannot can't couldn't unable wasn't") || words[0].is("could can") && words[1].is("not")
        };
        let is_blocked = sentence.get(own).is_some_and(|it| it.is("blocked stuck"));
        (is_blocked || sentence[own..].get(..2).is_some_and(is_negated))
            && !opening(sentence, "tell say confirm verify approve recommend")
    };
    let gives_up = is_short && sentences.iter().take(2).any(is_unable);
    tokens.iter().all(|token| token.is_mark())
        || is_short && reply.ends_with('?')
        || gives_up
        || reply.len() <= 2 * LONGEST_TITLE && has_stem(&reply.to_lowercase(), &FOREIGN_NONE)
        || says_none.is_some_and(|at| !turns(at))
}

/// "Found nothing", "nothing to report". "Nothing is cached" and "it has nothing to fall back on" are findings.
fn finds_nothing(sentence: &[prose::Token], at: usize, sentences: usize) -> bool {
    let is_the_childs = sentence[..at].last().is_none_or(|before| {
        before.is_mark()
            || before.is("found find see saw spotted is there's was up and but got so")
            || sentence[0].is("i")
    });
    let goes_on = |next: &prose::Token| next.is_mark() || next.among(&AFTER_NOTHING) || sentences == 1 && at == 0;
    sentence[at].is("nothing") && is_the_childs && sentence.get(at + 1).is_some_and(goes_on)
}

/// Everything in an answer that stands where a field's name would.
fn labels_in(reply: &str) -> impl Iterator<Item = &str> {
    reply.lines().flat_map(|line| {
        let (kind, text) = prose::marked(line.trim_start_matches([' ', '\t', '>']));
        let is_title = matches!(kind, BlockKind::Heading { .. } | BlockKind::Row)
            || text.len() <= LONGEST_TITLE && !text.ends_with(['.', '。'])
            || fields::row_of_names(text).is_some();
        let bold = text.split("**").skip(1).step_by(2);
        let before_marks = text.split_inclusive(CLOSING_MARKS).filter_map(|piece| {
            piece.strip_suffix(CLOSING_MARKS)?.rsplit(['.', '。', ';', ',', '|', '[', '【']).next()
        });
        let dashed =
            text.split_once(" — ").or(text.split_once(" - ")).map(|it| it.0).filter(|it| it.len() <= LONGEST_TITLE);
        is_title.then_some(text).into_iter().chain(bold).chain(before_marks).chain(dashed)
    })
}
