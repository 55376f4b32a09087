//! The shape that a prompt asks an answer to have, and whether an answer has it.
//!
//! Shape leads: `layouts` finds everything that names fields, and only then does `cues` ask whom it is meant for.
//!
//! Invariant: in doubt there is no format, and in doubt a field is there.

mod cues;
mod fields;
mod layouts;

use crate::prose::words::{VERBS, Words};
use crate::prose::{self, Block, BlockKind, Decision, Remembered, Token};
use crate::text::start_of;
use crate::{Part, PartKind, Span};
use cues::{CUES, Cue, Duty};
use layouts::{Kind, Layout};
use regex::Regex;
use std::cell::{LazyCell, RefCell};
use std::iter::successors;
use std::rc::Rc;
use std::sync::LazyLock;

/// A longer list is an outline, of which an answer uses what applies.
const MOST_REQUIRED_FIELDS: usize = 8;
const LONGEST_SHORT_ANSWER: usize = 400;
/// An answer with this many of the fields is in the format, however many more there are.
const ENOUGH_FIELDS: usize = 4;
/// A sentence with more tokens than this introduces nothing. The limit keeps the cost linear.
const LONGEST_CUE: usize = 120;
/// How far back the name of a file still says what a layout is for.
const NEARBY_BLOCKS: usize = 5;
/// How many earlier headings are searched for those that a layout stands under.
const FARTHEST_TITLE: usize = 12;

static OUTCOMES: Words = Words::new(
    "success failure pass fail approve approved reject rejected block blocked error blocker critical high medium low \
 major minor warning warnings suggestion suggestions info important nit",
);

/// What a search turns up.
static FOUND: Words = Words::new(
    "issue issues finding findings defect defects problem problems bug bugs error errors violation violations concern \
     concerns vulnerability vulnerabilities matches results regressions changes found detected broken",
);

pub(crate) struct Format {
    /// From the words that announce it to its last field.
    pub span: Span,
    pub fields: Vec<String>,
    /// The name of the pattern that took it for a format.
    pub pattern: &'static str,
    /// False for one that an answer may follow in place of another, such as the form of a failure.
    pub is_required: bool,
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

fn span_in(block: &Block, tokens: &[Token]) -> Span {
    Span::new(block.span.start + tokens[0].span.start, block.span.start + tokens[tokens.len() - 1].span.end)
}

/// A layout, and what the first words that decide about it say.
struct Decided {
    layout: Layout,
    span: Span,
    decision: Decision<Duty>,
}

fn read(text: &str, is_shared: bool) -> Vec<Format> {
    if !may_hold_a_format(text) {
        return Vec::new();
    }
    let format = |Decided { layout, span, decision }| {
        let wording = span.of(text).to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| wording.contains(word));
        // Labels in capitals are there for a parser, unless each stands for an outcome.
        let is_key = |field: &String| !field.contains(char::is_lowercase) && !OUTCOMES.has(&field.to_lowercase());
        let are_keys = layout.fields.len() > 2 && layout.fields.iter().all(is_key) && says(&["this form"]);
        let is_strict = (are_keys || says(&["field", "exactly", "must ", "each ", "every "]))
            && !says(&["optional", "omit", "if ", "when ", "only ", "skip", "as needed", "applicable"])
            && layout.fields.len() <= MOST_REQUIRED_FIELDS
            && layout.kind != Kind::Headings;
        // Labels for outcomes or severities are a choice, of which an answer uses one.
        let is_choice =
            layout.fields.iter().filter(|field| OUTCOMES.has(&field.to_lowercase())).count() == layout.fields.len();
        let is_required = decision.meaning? == Duty::Required && !is_choice;
        Some(Format { span, fields: layout.fields, pattern: decision.row, is_required, is_strict })
    };
    decide(&prose::blocks(text), is_shared).into_iter().filter_map(format).collect()
}

fn decide(blocks: &[Block], is_shared: bool) -> Vec<Decided> {
    let (mut decided, mut index) = (Vec::new(), 0);
    while let Some(block) = blocks.get(index) {
        let found = Layout::at(blocks, index).and_then(|layout| introduced(blocks, index, layout, is_shared));
        // A template may stand under each of a run of headings.
        let length = found.as_ref().filter(|it| it.layout.kind != Kind::Headings).map_or(1, |it| it.layout.length);
        if found.is_none() && block.is_prose() && !block.quoted && may_hold_a_format(block.text) {
            let tokens = prose::tokens(block.text);
            for sentence in
                prose::sentences(&tokens).into_iter().map(|it| &tokens[it]).filter(|it| it.len() <= LONGEST_CUE)
            {
                let Some(layout) = Layout::within(block.text, sentence) else { continue };
                let cue = Cue { tokens: sentence, ..surroundings(blocks, index, &layout, is_shared) };
                let span = span_in(block, sentence);
                decided.extend(CUES.decide(&cue).map(|decision| Decided { layout, span, decision }));
            }
        }
        decided.extend(found);
        index += length;
    }
    decided
}

/// A quick test that plain prose fails: it has no title, no line that ends in a colon, no label and no word for a form.
fn may_hold_a_format(text: &str) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        let marks = r#"^[ \t]*(#|<|```|~~~|\*\*)|:[*_ \r]*$|：|:[`"”]|[`"]#|":|: [<\[]|`[A-Z]{4,}: "#;
        let words = "field|section|head|column|keys|label|lines|parts|titled|tags|format|template|below|follow|these";
        Regex::new(&format!("(?m){marks}|(?i-u:{words})")).expect("the pattern is valid")
    });
    SIGNS.is_match(text)
}

/// Asks the sentences that lead up to the layout, the nearest first, and then the titles above it.
fn introduced(blocks: &[Block], index: usize, layout: Layout, is_shared: bool) -> Option<Decided> {
    let (first, own) = (&blocks[index], &blocks[index..index + layout.length]);
    let previous = Some(index - 1).filter(|&it| blocks[it].kind == BlockKind::Paragraph);
    let lead_ins = successors(first.lead_in.or(previous), |&it| blocks[it].lead_in).take(2);
    let is_parent = |title: usize| match (blocks[title].kind, first.kind) {
        (BlockKind::Heading { level: above }, BlockKind::Heading { level }) => {
            above < level || blocks[title].indent < first.indent
        }
        _ => true,
    };
    let titles = titles(blocks, index).filter(|&it| is_parent(it)).take(2);
    let around =
        LazyCell::new(|| Cue { is_advice: fields::are_advice(own), ..surroundings(blocks, index, &layout, is_shared) });
    let ask = |at: usize| {
        let block = Some(&blocks[at]).filter(|it| !it.quoted || it.kind == BlockKind::Tag)?;
        let words = block.words();
        let tokens = prose::tokens(&words);
        let as_title = (!block.is_prose() || tokens.len() <= 5).then_some((0..tokens.len(), true));
        let sentences = prose::sentences(&tokens).into_iter().rev().take(if block.is_prose() { 3 } else { 0 });
        sentences.map(|sentence| (sentence, false)).chain(as_title).find_map(|(words, is_title)| {
            let cue = Cue {
                tokens: Some(&tokens[words]).filter(|it| (1..=LONGEST_CUE).contains(&it.len()))?,
                is_title,
                ..*around
            };
            Some((cue.leads_on().then(|| CUES.decide(&cue))??, span_in(block, cue.tokens).start))
        })
    };
    let mut decisions = lead_ins.chain(titles).filter_map(ask);
    let (nearest, start) = decisions.next()?;
    // "Reply with:" under "If it fails:" is still only for that case.
    let is_required = nearest.meaning == Some(Duty::Required);
    let condition = decisions.map(|(outer, _)| outer).find(|outer| is_required && outer.meaning == Some(Duty::Allowed));
    let decision = condition.unwrap_or(nearest);
    Some(Decided { span: Span::new(start, own[own.len() - 1].span.end), layout, decision })
}

/// The headings and tags that a block stands under, the nearest first.
fn titles(blocks: &[Block], index: usize) -> impl Iterator<Item = usize> {
    let mut deepest = usize::MAX;
    successors(blocks[index].section, |&it| blocks[it].section).take(FARTHEST_TITLE).filter(move |&it| {
        let BlockKind::Heading { level } = blocks[it].kind else { return true };
        let is_above = level < deepest;
        deepest = deepest.min(level);
        is_above
    })
}

fn surroundings(blocks: &[Block], index: usize, layout: &Layout, is_shared: bool) -> Cue<'static> {
    let title = blocks[index].section;
    let before =
        blocks[title.map_or(0, |it| it + 1)..index].iter().rev().take(NEARBY_BLOCKS).filter(|it| it.is_prose());
    let is_near_an_endpoint = before.clone().any(|it| cues::names_endpoint(it.text));
    let is_near_a_file = before.into_iter().any(|it| cues::names_destination(it.text, false))
        || titles(blocks, index).take(2).any(|it| cues::names_destination(blocks[it].text, true));
    let is_step = |field: &&String| matches!(&prose::tokens(field)[..], [verb, object, ..] if verb.among(&VERBS) && object.is("the a an all for it"));
    let are_steps =
        layout.kind == Kind::Labels && layout.fields.iter().filter(is_step).count() * 2 > layout.fields.len();
    let is_untitled = title.is_none_or(|it| cues::is_answer_title(&prose::tokens(&blocks[it].words())));
    Cue {
        tokens: &[],
        kind: layout.kind,
        is_title: false,
        is_shared,
        is_near_a_file,
        is_near_an_endpoint,
        is_untitled,
        are_steps,
        is_advice: false,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_may_name_a_closing_line_tags_or_columns() {
        let fields = |text| read(text, false).into_iter().flat_map(|format| format.fields).collect::<Vec<_>>();
        assert_eq!(fields("The last line of your reply must be `VERDICT: PASS` or `VERDICT: FAIL`."), ["VERDICT"]);
        assert_eq!(fields("Put your answer in <cause> tags and the remedy in <remedy> tags."), ["cause", "remedy"]);
        assert_eq!(fields("Give me a table with the columns Job | Owner."), ["Job", "Owner"]);
        assert!(fields("The log may end with `STATE: up` or `STATE: down`.").is_empty());
    }

    #[test]
    fn each_row_decides_its_examples() {
        CUES.assert_examples(|cue| {
            let text = format!("{}\n\nPlace: <file>\nCause: <why>", cue.trim_start_matches("CLAUDE.md: "));
            decide(&prose::blocks(&text), cue.starts_with("CLAUDE.md")).iter().map(|it| it.decision.row).collect()
        });
    }
}
