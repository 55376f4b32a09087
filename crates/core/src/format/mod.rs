//! The shape that a prompt asks an answer to have, and whether an answer has it.
//!
//! Invariant: in doubt there is no format, and in doubt a field is there.

mod cues;
mod fields;

pub(crate) use cues::directions;

use crate::prose::words::Words;
use crate::prose::{self, Block, BlockKind, Remembered};
use crate::text::start_of;
use crate::{Part, PartKind, Span};
use cues::Cue;
use std::cell::RefCell;
use std::rc::Rc;

/// A longer list is an outline, of which an answer uses what applies.
const MOST_REQUIRED_FIELDS: usize = 8;
const LONGEST_SHORT_ANSWER: usize = 400;
/// An answer with this many of the fields is in the format, however many more there are.
const ENOUGH_FIELDS: usize = 4;

const CHOICES: [&str; 4] = ["one of", "one or more of", "may include", "examples include"];

/// What a search turns up.
static FOUND: Words = Words::new(
    "issue issues finding findings defect defects problem problems bug bugs error errors violation violations concern \
     concerns vulnerability vulnerabilities matches results regressions changes found detected broken",
);

pub(crate) struct Format {
    /// From the words that announce it to its last field.
    pub span: Span,
    pub fields: Vec<String>,
    /// The text asks for every field.
    is_strict: bool,
}

thread_local! {
    static REMEMBERED: RefCell<Remembered<Vec<Format>>> = RefCell::new(Remembered::new());
}

/// The formats that a part offers. An answer needs to follow only one of them.
pub(crate) fn asked_by(part: &Part) -> Rc<Vec<Format>> {
    let Some(text) = &part.text else { return Rc::default() };
    let is_shared = part.kind == PartKind::Instructions;
    match part.kind {
        PartKind::Task | PartKind::FollowUp => read(text, is_shared).into(),
        _ => REMEMBERED.with_borrow_mut(|remembered| remembered.get(text, is_shared.into(), || read(text, is_shared))),
    }
}

/// Whether the reply says that there is nothing to report, or briefly that the work could not be done.
pub(crate) fn is_plain_answer(reply: &str) -> bool {
    let reply = reply.trim();
    let is_short = reply.len() <= LONGEST_SHORT_ANSWER;
    let tokens = prose::tokens(start_of(reply, LONGEST_SHORT_ANSWER));
    let sentences = prose::sentences(&tokens).into_iter().take(if is_short { usize::MAX } else { 2 });
    let says_none = sentences.map(|sentence| &tokens[sentence]).any(|sentence| {
        let denies = |at: usize| {
            sentence[at].is("no zero any 0 none") && sentence[at + 1..].iter().take(4).any(|token| token.among(&FOUND))
        };
        let opening = &sentence[..sentence.len().min(5)];
        (0..sentence.len()).any(denies)
            || opening.iter().any(|token| token.is("nothing lgtm"))
            || is_short && sentence.iter().any(|token| token.is("nothing clean"))
            || is_short && opening.iter().any(|token| token.is("cannot can't couldn't unable could"))
    });
    tokens.iter().all(|token| token.is_mark()) || is_short && reply.ends_with('?') || says_none
}

fn read(text: &str, is_shared: bool) -> Vec<Format> {
    if !cues::may_hold_one(text) {
        return Vec::new();
    }
    let blocks = prose::blocks(text);
    let (mut formats, mut index) = (Vec::new(), 0);
    while index < blocks.len() {
        let Some(cue) = Cue::at(&blocks, index, is_shared) else {
            index += 1;
            continue;
        };
        let scope = &blocks[index + 1..][..extent(&blocks, index)];
        let found = if cue.inline.len() >= 2 {
            vec![(cue.inline.clone(), blocks[index].span.end)]
        } else {
            fields::of_scope(scope, cue.names_fields)
        };
        let has_template = scope.iter().any(Block::is_code);
        let is_for_something_else = scope.iter().take(2).filter(|block| !block.is_code()).any(|block| {
            has_template && cues::names_destination(block)
                || block.kind == BlockKind::Paragraph
                    && fields::label(block.text).is_none_or(|_| block.introduces())
                    && cues::names_another_product(block.text)
        });
        // Under a bare "Output", people list what the agent delivers. Only a template or an order makes that a format.
        let is_a_list = cue.is_bare && !has_template && !scope.first().is_some_and(cues::orders_answer);
        let is_advice = matches!(blocks[index].kind, BlockKind::Heading { .. }) && fields::are_advice(scope);
        let found = if is_a_list || is_advice { Vec::new() } else { found };
        index += 1 + if found.is_empty() { 0 } else { scope.len() };
        for (fields, end) in found.into_iter().filter(|_| !is_for_something_else) {
            let span = Span::new(cue.start, end);
            let wording = span.of(text).to_lowercase();
            let says = |words: &[&str]| words.iter().any(|word| wording.contains(word));
            // A choice of answers may include some with no fields at all.
            let lead_ups = wording.lines().filter(|line| !line.trim().is_empty()).take(2);
            let mut lead_ups = lead_ups.filter_map(|line| start_of(line, 120).split([':', '`']).next());
            let is_choice = lead_ups.any(|lead_up| CHOICES.iter().any(|words| lead_up.contains(words)));
            if is_choice || ["Success", "Failure"].iter().all(|case| fields.iter().any(|field| field == case)) {
                continue;
            }
            let is_strict = says(&["field", "exactly", "must ", "for each", "for every"])
                && !says(&["optional", "omit", "if ", "when ", "only ", "skip", "as needed", "applicable"])
                && fields.len() <= MOST_REQUIRED_FIELDS;
            formats.push(Format { span, fields, is_strict });
        }
    }
    formats
}

/// How many of the blocks after a cue belong to it.
fn extent(blocks: &[Block], cue: usize) -> usize {
    let rest = blocks[cue + 1..].iter().take(200);
    let starts_with_heading = blocks.get(cue + 1).is_some_and(|block| matches!(block.kind, BlockKind::Heading { .. }));
    match blocks[cue].kind {
        BlockKind::Heading { level } => rest
            .take_while(|block| match block.kind {
                BlockKind::Heading { level: other } => other > level || block.indent > blocks[cue].indent,
                kind => kind != BlockKind::Tag || block.section.is_some_and(|section| section >= cue),
            })
            .count(),
        BlockKind::Tag => rest.take_while(|block| block.section.is_some_and(|section| section >= cue)).count(),
        BlockKind::Item => rest.take_while(|block| block.lead_in.is_some_and(|lead_in| lead_in >= cue)).count(),
        _ if starts_with_heading => rest.take_while(|block| block.kind != BlockKind::Tag).count(),
        _ => {
            let is_labelled =
                |block: &Block| blocks[cue + 1].kind == BlockKind::Paragraph && fields::label(block.text).is_some();
            rest.take_while(|block| match block.kind {
                BlockKind::Heading { .. } | BlockKind::Tag => false,
                BlockKind::Paragraph => is_labelled(block) || block.text.starts_with(['{', '"', '[']),
                _ => true,
            })
            .count()
        }
    }
}

impl Format {
    /// The fields that the reply lacks, if that is enough to say that it ignores the format.
    pub(crate) fn lacking_from(&self, reply: &str) -> Option<Vec<&str>> {
        let labels: Vec<_> = fields::labels_in(reply).map(fields::stems).collect();
        let lacking: Vec<_> =
            self.fields.iter().filter(|field| !labels.iter().any(|label| fields::names(label, field))).collect();
        let is_nowhere = |field: &&&String| !fields::names(&fields::stems(reply), field);
        let lacking: Vec<&String> =
            match lacking.len() * 3 > self.fields.len() * 2 && self.fields.len() - lacking.len() < ENOUGH_FIELDS {
                true => lacking,
                false => lacking.iter().filter(|_| self.is_strict).filter(is_nowhere).copied().collect(),
            };
        (!lacking.is_empty()).then(|| lacking.into_iter().map(String::as_str).collect())
    }

    /// Whether a text, of which this is the start, is laid out in this format.
    pub(crate) fn opens(&self, start: &str) -> bool {
        let is_label = |field: &&String| {
            [format!("# {field}"), format!("{field}:"), format!("*{field}*"), format!("{field}\":")]
                .iter()
                .any(|label| start.contains(label))
        };
        self.fields.iter().filter(is_label).count() >= 2
    }
}
