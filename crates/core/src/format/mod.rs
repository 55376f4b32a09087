//! The shape that a prompt asks an answer to have, and whether an answer has it.
//!
//! Shape leads: `layouts` finds everything that names fields, and only then does `cues` ask whom it is meant for.
//! `media` finds what the answer is to be written as, which holds even where no field is named. `score` speaks for the
//! wordings that their tables lack, and `weighing` settles between the two.
//!
//! Invariant: in doubt there is no format, and in doubt a field is there.

mod cues;
mod fields;
mod inline;
mod layouts;
mod loose;
mod media;
mod replies;
mod score;
mod search;
mod surroundings;
mod voice;
mod weighing;
mod words;

pub(crate) use cues::Duty;
pub(crate) use media::{Medium, Request, is_plain_prose};
pub(crate) use replies::is_plain_answer;

use crate::prose::words::Words;
use crate::prose::{self, Remembered, Token};
use crate::{Part, PartKind, Span};
use layouts::{Kind, Layout};
use regex::Regex;
use search::{Decided, search, span_in};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

/// A longer list is an outline, of which an answer uses what applies.
const MOST_REQUIRED_FIELDS: usize = 8;

static OUTCOMES: Words = Words::new(
    "success failure pass fail approve approved reject rejected block blocked error blocker critical high medium low \
     major minor warning warnings suggestion suggestions info important nit",
);

static SCHEMA_KEYWORDS: Words =
    Words::new("type properties required items schema title description additionalproperties defs id");

/// What a text asks of the answer. An answer needs to follow only one of its formats, and to use one of its media.
#[derive(Default)]
pub(crate) struct Asked {
    pub formats: Vec<Format>,
    pub media: Vec<Request>,
}

pub(crate) struct Format {
    /// From the words that announce it to its last field.
    pub span: Span,
    pub fields: Vec<String>,
    /// The name of the pattern that took it for a format.
    pub pattern: &'static str,
    pub duty: Duty,
    needs: Needs,
    separator: Option<char>,
}

/// How many of its fields an answer must have.
#[derive(Clone, Copy, PartialEq)]
enum Needs {
    /// One of the names, even in passing.
    Word,
    /// Half of the names, even in passing.
    Words,
    Some,
    Most,
    All,
}

thread_local! {
    static REMEMBERED: RefCell<Remembered<Asked>> = RefCell::new(Remembered::new());
}

pub(crate) fn asked_by(part: &Part) -> Rc<Asked> {
    let Some(text) = &part.text else { return Rc::default() };
    let is_shared = part.kind == PartKind::Instructions;
    match part.kind {
        PartKind::Task | PartKind::FollowUp => read(text, is_shared).into(),
        _ => REMEMBERED.with_borrow_mut(|remembered| remembered.get(text, is_shared.into(), || read(text, is_shared))),
    }
}

/// The sentences that say anything about how to deliver or lay out the answer.
pub(crate) fn directions(text: &str) -> Vec<Span> {
    let mut found: Vec<Span> = Vec::new();
    for block in prose::blocks(text).iter().filter(|block| block.is_prose() && !block.quoted) {
        let tokens = prose::tokens(block.text);
        for sentence in
            prose::sentences(&tokens).into_iter().map(|it| &tokens[it]).filter(|it| cues::directs_output(it))
        {
            let span = span_in(block, sentence);
            match found.last_mut().filter(|before| text[before.end..span.start].trim_matches(' ').is_empty()) {
                Some(before) => before.end = span.end,
                None => found.push(span),
            }
        }
    }
    found
}

/// Whether the text tells its reader to do without its usual form of answer.
pub(crate) fn waives_the_usual(text: &str) -> bool {
    let tokens = prose::tokens(text);
    let wants_none = |pair: &[Token]| {
        pair[0].is("no without than not") && pair[1].is("sections headings template format json table")
            || pair[0].is("plain") && pair[1].is("english prose")
    };
    tokens.windows(2).any(wants_none)
        || (0..tokens.len()).filter(|&at| tokens[at].is("usual normal standard default regular")).any(|at| {
            let is_form =
                |it: &Token| it.among(&words::ANSWERS) || it.among(&words::FORMS) || it.among(&words::FIELD_NOUNS);
            let before = tokens[..at].iter().rev().take(5).take_while(|it| !it.is_mark());
            let waivers =
                before.filter(|it| it.is("skip ignore forget drop instead without no not don't override")).count();
            waivers == 1 && tokens[at + 1..].iter().take(3).any(is_form)
        })
}

fn read(text: &str, is_shared: bool) -> Asked {
    let (mut decided, mut media) = search(&prose::blocks(text), is_shared);
    // What stands between triple quotation marks is shown to the child, not said to it.
    let quotes: Vec<usize> = text.match_indices("\"\"\"").map(|(at, _)| at).collect();
    let is_said = |span: Span| quotes.partition_point(|&at| at < span.start) % 2 == 0;
    decided.retain(|it| is_said(it.span));
    media.retain(|it| is_said(it.span));
    // A loose reading counts only where nothing better was found.
    let is_weak = |it: &Decided| {
        it.layout.kind == Kind::Loose || it.layout.kind == Kind::Names && it.decision.meaning == Some(Duty::Presumed)
    };
    let firm: Vec<Span> = decided.iter().filter(|it| !is_weak(it)).map(|it| it.span).collect();
    let is_firm_anywhere = decided.iter().any(|it| !is_weak(it) && it.decision.meaning.is_some());
    decided.retain(|it| !is_weak(it) || !is_firm_anywhere && !firm.iter().any(|span| span.overlaps(it.span)));
    let has_another_case = decided.iter().any(|it| it.decision.meaning == Some(Duty::Allowed));
    let format = |Decided { mut layout, span, decision }| {
        if is_a_json_schema(&layout) {
            layout.fields = required_keys(span.of(text))?;
        }
        // Labels for outcomes or severities are a choice, which an answer need not spell out.
        let are_outcomes = layout.fields.iter().all(|field| OUTCOMES.has(&field.to_lowercase()));
        let duty = match decision.meaning? {
            _ if are_outcomes => Duty::Allowed,
            Duty::Required if layout.kind == Kind::Loose => Duty::Presumed,
            Duty::Remaining if has_another_case => Duty::Required,
            duty => duty,
        };
        let needs = needs(&layout, duty, span.of(text), &text[span.end..]);
        let is_a_row = || layout.fields.len() > 1 && span.of(text).contains(&layout.fields.join(" | "));
        let separator = layout.separator.or_else(|| is_a_row().then_some('|'));
        Some(Format { span, fields: layout.fields, pattern: decision.row, duty, needs, separator })
    };
    Asked { formats: decided.into_iter().filter_map(format).collect(), media }
}

/// A JSON Schema's own keys describe the answer, and are none of its fields.
fn is_a_json_schema(layout: &Layout) -> bool {
    let has = |key: &str| layout.fields.iter().any(|field| field == key);
    has("type")
        && (has("properties") || has("required") || has("items"))
        && layout.fields.iter().all(|field| SCHEMA_KEYWORDS.has(&field.to_lowercase()))
}

/// The keys that a JSON Schema requires, if only its outer object requires any.
fn required_keys(schema: &str) -> Option<Vec<String>> {
    let [_, after] = schema.split("\"required\"").collect::<Vec<_>>()[..] else { return None };
    let keys: Vec<String> = serde_json::from_str(after[..=after.find(']')?].trim_start_matches([':', ' '])).ok()?;
    (schema.matches("\"object\"").count() == 1 && !keys.is_empty()).then_some(keys)
}

fn needs(layout: &Layout, duty: Duty, wording: &str, after: &str) -> Needs {
    static ALL_REQUIRED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\W*(All|Every|Each) [^.\n]{0,30}(is|are) (required|mandatory)").expect("the pattern is valid")
    });
    static FIRM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("(none|not) optional|even (if|when)").expect("the pattern is valid"));
    let wording = wording.to_lowercase();
    let wording = FIRM.replace_all(&wording, "exactly");
    let lead_in = wording.lines().next().unwrap_or_default();
    let says = |words: &[&str]| words.iter().any(|word| lead_in.contains(word));
    // Labels in capitals are there for a parser.
    let are_keys = layout.fields.len() > 2 && !layout.fields.iter().any(|field| field.contains(char::is_lowercase));
    let is_strict = (are_keys && says(&["this form"])
        || ALL_REQUIRED.is_match(after)
        || says(&["field", "exactly", "must ", "each ", "every ", "all ", "mandatory", "both ", "always "]))
        && !["optional", "omit", "if ", "when ", "only ", "skip", "as needed", "applicable"]
            .iter()
            .any(|it| wording.contains(it));
    match layout.kind {
        _ if layout.is_choice || wording.matches("optional").chain(wording.matches("only when")).count() > 1 => {
            Needs::Word
        }
        Kind::Loose => Needs::Words,
        Kind::Names if duty == Duty::Presumed => Needs::Words,
        Kind::Headings if is_strict => Needs::Most,
        Kind::Headings => Needs::Some,
        _ if is_strict && layout.fields.len() <= MOST_REQUIRED_FIELDS => Needs::All,
        _ => Needs::Some,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_may_name_a_closing_line_tags_or_columns() {
        let fields = |text| read(text, false).formats.into_iter().flat_map(|format| format.fields).collect::<Vec<_>>();
        assert_eq!(fields("The last line of your reply must be `VERDICT: PASS` or `VERDICT: FAIL`."), ["VERDICT"]);
        assert_eq!(fields("Put your answer in <cause> tags and the remedy in <remedy> tags."), ["cause", "remedy"]);
        assert_eq!(fields("Give me a table with the columns Job | Owner."), ["Job", "Owner"]);
        assert!(fields("The log may end with `STATE: up` or `STATE: down`.").is_empty());
    }
}
