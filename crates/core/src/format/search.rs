//! Goes through a text's blocks for layouts and media, and finds the words that decide about each.

use super::cues::{CUES, Cue, Duty, LONGEST_CUE};
use super::layouts::{Kind, Layout};
use super::media::{Medium, Request};
use super::score::{Score, Scores};
use super::surroundings::{Surroundings, surroundings, titles};
use super::voice::Subject;
use super::weighing::{FAINT, FIRM, weigh};
use super::{inline, loose, words};
use crate::Span;
use crate::prose::{self, Block, BlockKind, Decision, Token};
use std::iter::{once_with, successors};
use std::ops::Range;

/// A layout, and what the words that lead up to it say.
pub(super) struct Decided {
    pub layout: Layout,
    pub span: Span,
    pub decision: Decision<Duty>,
}

/// The words that lead up to a layout, and the first row that fits them.
struct Introduction {
    /// From those words to the layout's end.
    span: Span,
    /// Only those words.
    lead_in: Span,
    around: Surroundings,
    row: Option<Decision<Duty>>,
}

pub(super) fn search(blocks: &[Block], is_shared: bool) -> (Vec<Decided>, Vec<Request>) {
    let scores = Scores::of(blocks);
    let (mut decided, mut media, mut unnamed) = (Vec::new(), Vec::new(), Vec::new());
    let mut index = 0;
    let settle =
        |Introduction { span, lead_in, around, row }| Some((span, weigh(row, scores.best_in(lead_in), &around)?));
    while let Some(block) = blocks.get(index) {
        let found = Layout::at(blocks, index).and_then(|layout| {
            let settled = introduced(blocks, index, &layout, is_shared).and_then(settle);
            let (span, decision) = settled.or_else(|| another_form(blocks, index, &layout))?;
            Some(Decided { layout, span, decision })
        });
        // A template may stand under each of a run of headings.
        let length = found.as_ref().filter(|it| it.layout.kind != Kind::Headings).map_or(1, |it| it.layout.length);
        if found.is_none() && block.is_prose() && !block.quoted && scores.best_in(block.span) > FAINT {
            let tokens = without_folders(prose::tokens(block.text));
            let sentences = sentences_of(&tokens);
            for (at, &sentence) in sentences.iter().enumerate().filter(|(_, it)| it.len() <= LONGEST_CUE) {
                let score = scores.best_in(span_in(block, sentence));
                if score > FAINT {
                    let mut layouts = in_sentence(blocks, index, (&sentences, at), is_shared);
                    decided.extend(layouts.find_map(|(layout, introduction)| {
                        let (span, decision) = settle(introduction)?;
                        Some(Decided { layout, span, decision })
                    }));
                    media.extend(medium_in(blocks, index, sentence, is_shared));
                }
                if score > FIRM {
                    unnamed.extend(unnamed_shape(blocks, index, sentence, score, is_shared));
                }
            }
        }
        decided.extend(found);
        index += length;
    }
    let known: Vec<Span> = decided.iter().map(|it| it.span).chain(media.iter().map(|it| it.span)).collect();
    media.extend(unnamed.into_iter().filter(|it| !known.iter().any(|span| span.overlaps(it.span))));
    (decided, media)
}

/// "Short output:" does not bind the answer, but a child that follows it has followed a format.
fn another_form(blocks: &[Block], index: usize, layout: &Layout) -> Option<(Span, Decision<Duty>)> {
    let label = &blocks[blocks[index].lead_in?];
    let span = Span::new(label.span.start, blocks[index + layout.length - 1].span.end);
    let decision = Decision { row: "another-form", meaning: Some(Duty::Allowed), matched: Default::default() };
    prose::tokens(label.text).iter().any(|it| it.among(&words::ANSWERS)).then_some((span, decision))
}

/// A sentence may plainly ask for some shape, though neither its fields nor its medium can be made out.
fn unnamed_shape(blocks: &[Block], index: usize, sentence: &[Token], score: Score, is_shared: bool) -> Option<Request> {
    let around = surroundings(blocks, index, &Layout::unnamed(), is_shared);
    let shows_a_shape =
        |it: &Token| it.literal || it.is(": <") || it.text.contains(char::is_uppercase) && it.word != "i";
    (around.is_in_a_short_text && !is_shared && sentence[1..].iter().any(shows_a_shape)).then_some(())?;
    let decision = weigh(CUES.decide(&Cue::new(sentence, false, &around)?), score, &around)?;
    matches!(decision.meaning, Some(Duty::Required | Duty::Presumed)).then(|| Request {
        span: span_in(&blocks[index], sentence),
        pattern: decision.row,
        duty: Duty::Presumed,
        medium: Medium::Other("a fixed shape"),
        samples: Vec::new(),
    })
}

/// In `config/flags.yml`, "config" says nothing about a format.
fn without_folders(mut tokens: Vec<Token>) -> Vec<Token> {
    for at in (2..tokens.len()).rev() {
        let [folder, slash, name] = &tokens[at - 2..=at] else { continue };
        let is_joined = folder.span.end == slash.span.start && slash.span.end == name.span.start;
        if is_joined && slash.word == "/" && name.text.contains('.') {
            tokens[at - 2].word = "".into();
        }
    }
    tokens
}

/// A bar ends a table's cell, but not "the columns Job | Owner".
fn sentences_of<'a>(tokens: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    let cells = prose::sentences(tokens);
    let rows = cells.chunk_by(|cell, _| tokens[cell.end - 1].is("|"));
    rows.map(|row| &tokens[row[0].start..row[row.len() - 1].end]).collect()
}

fn medium_in(blocks: &[Block], index: usize, sentence: &[Token], is_shared: bool) -> Option<Request> {
    Request::may_be_in(sentence).then_some(())?;
    let around = surroundings(blocks, index, &Layout::unnamed(), is_shared);
    let request = Request::of(&Cue::new(sentence, false, &around)?, span_in(&blocks[index], sentence))?;
    // The line or title above may keep it for one case, or for something else.
    let is_limited = blocks[index].lead_in.into_iter().chain(blocks[index].section).any(|above| {
        let words = blocks[above].words();
        let tokens = prose::tokens(&words);
        let last = prose::sentences(&tokens).pop().unwrap_or_default();
        let decision = Cue::new(&tokens[last], !blocks[above].is_prose(), &around).and_then(|cue| CUES.decide(&cue));
        decision.is_some_and(|it| !matches!(it.meaning, Some(Duty::Required | Duty::Presumed)))
    });
    Some(if is_limited { Request { duty: Duty::Allowed, ..request } } else { request })
}

/// Asks a sentence about the fields that it lists, and the sentence before where its subject is "it".
///
/// The listed fields come first, and then a loose reading.
fn in_sentence(
    blocks: &[Block],
    index: usize,
    (sentences, at): (&[&[Token]], usize),
    is_shared: bool,
) -> impl Iterator<Item = (Layout, Introduction)> {
    let (block, sentence) = (&blocks[index], sentences[at]);
    let ask = move |(layout, taken): (Layout, Range<usize>)| {
        let around = surroundings(blocks, index, &layout, is_shared);
        let words: Vec<Token> = sentence.iter().filter(|it| !taken.contains(&it.span.start)).cloned().collect();
        let own = Cue::new(&words, false, &around)?;
        let earlier = at.checked_sub(1).filter(|_| own.voice.subject == Some(Subject::Pronoun)).map(|at| sentences[at]);
        let row = earlier.and_then(|it| CUES.decide(&Cue::new(it, false, &around)?)).or_else(|| CUES.decide(&own));
        let (own, last) = (span_in(block, sentence), &blocks[index + layout.length]);
        let span = if layout.length == 0 { own } else { Span::new(own.start, last.span.end) };
        let lead_in = earlier.map_or(own, |it| Span::new(span_in(block, it).start, own.end));
        Some((layout, Introduction { span, lead_in, around, row }))
    };
    let following = if at + 1 == sentences.len() && may_lead_on(block) { &blocks[index + 1..] } else { &[] };
    let loose = once_with(move || Some((loose::layout(block.text, sentence, following)?, 0..0))).flatten();
    inline::layout(block.text, sentence).into_iter().chain(loose).filter_map(ask)
}

/// What follows a list's item is the next item or the next subject, unless the item ends in a colon.
fn may_lead_on(block: &Block) -> bool {
    block.kind != BlockKind::Item || block.introduces()
}

/// Asks the sentences that lead up to the layout, the nearest first, and then the titles above it.
fn introduced(blocks: &[Block], index: usize, layout: &Layout, is_shared: bool) -> Option<Introduction> {
    let (first, own) = (&blocks[index], &blocks[index..index + layout.length]);
    let previous = Some(index - 1).filter(|&it| blocks[it].kind == BlockKind::Paragraph);
    let lead_ins = successors(first.lead_in.or(previous), |&it| blocks[it].lead_in);
    // A type's declaration belongs to its fields, and the words before it say what they are for.
    let declares =
        |it: usize| ["class ", "interface ", "struct ", "type "].iter().any(|word| blocks[it].text.starts_with(word));
    let lead_ins = lead_ins.filter(|&it| !declares(it)).take(2);
    let is_parent = |title: usize| match (blocks[title].kind, first.kind) {
        (BlockKind::Heading { level: above }, BlockKind::Heading { level }) => {
            above < level || blocks[title].indent < first.indent
        }
        _ => true,
    };
    let titles = titles(blocks, index).filter(|&it| is_parent(it)).take(2);
    let around = surroundings(blocks, index, layout, is_shared);
    let ask = |at: usize| {
        let is_said = |it: &&Block| !it.quoted && !it.text.starts_with(['"', '“']) || it.kind == BlockKind::Tag;
        let block = Some(&blocks[at]).filter(is_said)?;
        let words = block.words();
        let tokens = prose::tokens(&words);
        let as_title = (!block.is_prose() || tokens.len() <= 5).then_some((0..tokens.len(), true));
        let sentences = prose::sentences(&tokens).into_iter().rev().take(if block.is_prose() { 3 } else { 0 });
        let mut refers_back = false;
        sentences.map(|sentence| (sentence, false)).chain(as_title).find_map(|(words, is_title): (Range<usize>, _)| {
            let cue = Cue::new(&tokens[words], is_title, &around).filter(|cue| refers_back || cue.leads_on())?;
            refers_back = cue.voice.subject == Some(Subject::Pronoun) || cue.tokens[0].is("its");
            Some((CUES.decide(&cue)?, span_in(block, cue.tokens).start))
        })
    };
    let mut decisions = lead_ins.chain(titles).filter_map(ask);
    let unannounced = || {
        let before = Some(&blocks[first.lead_in.unwrap_or(index - 1)]).filter(|it| !it.is_code() && may_lead_on(it))?;
        let tokens = prose::tokens(before.text);
        Some((None, span_in(before, &tokens[prose::sentences(&tokens).pop()?]).start))
    };
    let announced = decisions.next().map(|(nearest, start)| (Some(nearest), start));
    let (nearest, start) = announced.or_else(unannounced)?;
    // "Reply with:" under "If it fails:" is still only for that case, and "Output format" says whose a template is.
    let overrules = |inner: &Decision<Duty>, outer: &Decision<Duty>| match (inner.meaning, outer.meaning) {
        (Some(Duty::Required | Duty::Presumed), Some(Duty::Allowed)) => true,
        (inner, outer) => (inner, outer) == (Some(Duty::Presumed), Some(Duty::Required)),
    };
    let row = nearest.map(|it| decisions.map(|(outer, _)| outer).find(|outer| overrules(&it, outer)).unwrap_or(it));
    let (span, lead_in) = (Span::new(start, own[own.len() - 1].span.end), Span::new(start, first.span.start));
    Some(Introduction { span, lead_in, around, row })
}

pub(super) fn span_in(block: &Block, tokens: &[Token]) -> Span {
    Span::new(block.span.start + tokens[0].span.start, block.span.start + tokens[tokens.len() - 1].span.end)
}

#[test]
fn each_row_decides_its_examples() {
    CUES.assert_examples(|cue| {
        let text = format!("{}\n\nPlace: <file>\nCause: <why>", cue.trim_start_matches("CLAUDE.md: "));
        let (blocks, is_shared) = (prose::blocks(&text), cue.starts_with("CLAUDE.md"));
        let found = |index| introduced(&blocks, index, &Layout::at(&blocks, index)?, is_shared);
        (0..blocks.len()).filter_map(|index| Some(found(index)?.row?.row)).collect()
    });
}
