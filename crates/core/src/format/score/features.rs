//! What a sentence's score is made of: its words, the title above it, and the lines below it.

use crate::Span;
use crate::format::cues::LONGEST_CUE;
use crate::format::fields::{is_shouted, label};
use crate::format::layouts::{has_blank, is_empty};
use crate::format::search::span_in;
use crate::format::words::{ANSWERS, ENTRIES, FIELD_NOUNS, FORMS, OTHER_PRODUCTS, TELLING};
use crate::prose::words::Words;
use crate::prose::{self, Block, BlockKind, Token};
use crate::text::start_of;

/// Two neighbouring words, or a role and a word. Capitals stand for a role or a class, since words are in lower case.
pub(super) type Feature<'a> = [&'a str; 2];

const STEM_CHARS: usize = 4;
const LINES_BELOW: usize = 4;
const WORDS_OF_A_LINE_BELOW: usize = 4;
const LONGEST_FORM_LINE: usize = 90;
const COUNTS: [&str; 4] = ["0", "1", "2", "MANY"];

/// Visits the sentences and titles that the author says in their own voice.
pub(super) fn each_sentence(blocks: &[Block], mut visit: impl FnMut(Span, &[Feature])) {
    let texts: Vec<_> = blocks.iter().map(Block::words).collect();
    let tokens: Vec<Vec<Token>> = texts.iter().map(|text| prose::tokens(text)).collect();
    let shapes: Vec<&str> = blocks.iter().map(shape).collect();
    let mut features = Vec::new();
    let is_said = |block: &Block| !block.quoted && !block.is_code() && block.kind != BlockKind::Row;
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| is_said(block)) {
        let title = if block.is_prose() { block.section } else { Some(index) };
        for range in prose::sentences(&tokens[index]).into_iter().filter(|range| range.len() <= LONGEST_CUE) {
            let (is_last, sentence) = (range.end == tokens[index].len(), &tokens[index][range]);
            features.clear();
            features.extend([["ANY", "SENTENCE"], ["KIND", kind(block)]]);
            add_words(&mut features, sentence, &texts[index]);
            let title = title.iter().flat_map(|&title| &tokens[title]).take(LONGEST_CUE);
            features.extend(title.map(|token| ["TITLE", word(token)]));
            let below = index + 1..blocks.len().min(index + 1 + LINES_BELOW);
            if is_last && !below.is_empty() {
                let ending = if sentence[sentence.len() - 1].word == "." { "AFTER_STOP" } else { "AFTER_OPEN" };
                add_below(&mut features, ending, &shapes[below.clone()], &tokens[below]);
            }
            visit(span_in(block, sentence), &features);
        }
    }
}

fn add_words<'a>(features: &mut Vec<Feature<'a>>, sentence: &'a [Token], text: &'a str) {
    let (mut previous, mut previous_class, mut names) = ("START", "START", 0);
    for (at, token) in sentence.iter().enumerate() {
        let word = word(token);
        let name = match token.text {
            _ if text[..token.span.start].ends_with(['<', '[', '{']) => Some("BLANK"),
            _ if token.literal => Some(word).filter(|&word| word != "PATH"),
            text if text.len() > 2 && is_capitalised(text) && !text.contains(char::is_lowercase) => Some("CAPITALS"),
            text if is_capitalised(text) && text != "I" && at > 0 && !sentence[at - 1].is(": (") => Some("NAME"),
            text => text.contains('_').then_some("IDENTIFIER"),
        };
        let class = name.or_else(|| class(word)).unwrap_or(word);
        features.extend([["WORD", word], [previous, word]]);
        if class != word || previous_class != previous {
            features.extend([["WORD", class], [previous_class, class]]);
        }
        if let Some((at, last)) = word.char_indices().nth(STEM_CHARS - 1).filter(|_| !is_capitalised(word)) {
            features.push(["STEM", &word[..at + last.len_utf8()]]);
        }
        names += usize::from(name.is_some());
        (previous, previous_class) = (word, class);
    }
    let written = &text[sentence[0].span.start..sentence[sentence.len() - 1].span.end];
    // Scripts without spaces have no words to weigh, so each two characters stand for one.
    for run in written.split(|character| !prose::is_unspaced(character)).take_while(|_| !written.is_ascii()) {
        let starts = run.char_indices().map(|(at, _)| at);
        let ends = starts.clone().skip(2).chain([run.len()]);
        features.extend(starts.zip(ends).map(|(start, end)| ["WORD", &run[start..end]]));
    }
    features.extend([[previous, "END"], [previous_class, "END"], ["NAMES", COUNTS[names.min(COUNTS.len() - 1)]]]);
}

fn add_below<'a>(features: &mut Vec<Feature<'a>>, ending: &'a str, shapes: &[&'a str], lines: &'a [Vec<Token>]) {
    features.extend([["NEXT", shapes[0]], [ending, shapes[0]]]);
    features.extend(shapes.get(1).map(|&second| [shapes[0], second]));
    if shapes[0] != "OF_PROSE" {
        let openings = lines.iter().flat_map(|line| line.iter().filter(|it| !it.is_mark()).take(WORDS_OF_A_LINE_BELOW));
        features.extend(openings.map(|token| ["BELOW", word(token)]));
    }
}

/// The word in lower case, or its class where the word itself would say nothing.
fn word<'a>(token: &'a Token) -> &'a str {
    let text = token.text;
    let is_path = || text.len() > 3 && text.contains(['.', '/']) && !text.contains([' ', ':', '=']);
    match token.literal {
        _ if is_path() => "PATH",
        false if text.starts_with(|first: char| first.is_ascii_digit()) => "NUMBER",
        false => &token.word,
        true if text.contains([':', '=', '|', '#']) || token.arguments.is_some() || is_shouted(text) => "QUOTED_LABEL",
        true if text.contains(['<', '[', '{']) => "QUOTED_BLANK",
        true if is_capitalised(text) => "QUOTED_NAME",
        true => "QUOTED",
    }
}

/// A word that the passages lack counts for as much as others of its class do.
fn class(word: &str) -> Option<&'static str> {
    static CLASSES: [(&Words, &str); 6] = [
        (&ANSWERS, "ANSWER"),
        (&FORMS, "FORM"),
        (&FIELD_NOUNS, "FIELDS"),
        (&ENTRIES, "ENTRY"),
        (&TELLING, "TELLING"),
        (&OTHER_PRODUCTS, "PRODUCT"),
    ];
    CLASSES.iter().find(|(words, _)| words.has(word)).map(|(_, class)| *class)
}

fn is_capitalised(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
}

fn kind(block: &Block) -> &'static str {
    match block.kind {
        BlockKind::Item => "ITEM",
        BlockKind::Paragraph => "PARAGRAPH",
        _ => "HEADING",
    }
}

/// What a line looks like, whatever it says.
fn shape(block: &Block) -> &'static str {
    let (kind, line) = if block.is_code() { prose::marked(block.text) } else { (block.kind, block.text) };
    let line = start_of(line, 2 * LONGEST_FORM_LINE).lines().next().unwrap_or_default();
    match kind {
        BlockKind::Heading { .. } | BlockKind::Tag => "OF_A_HEADING",
        BlockKind::Row => "OF_A_ROW",
        _ if line.starts_with(['{', '"']) && (line.len() < 3 || line.contains("\":")) => "OF_JSON",
        _ if line.len() > LONGEST_FORM_LINE && !line.starts_with("**") => "OF_PROSE",
        _ if has_blank(line) => "OF_A_BLANK",
        _ if is_empty(line) => "OF_A_BARE_LABEL",
        _ => match label(line).filter(|name| name.split(' ').count() <= 4) {
            Some(name) if is_shouted(name) => "OF_A_KEY",
            Some(_) => "OF_A_LABEL",
            None if line.split(' ').count() <= 4 && !line.ends_with('.') => "OF_A_NAME",
            None => "OF_PROSE",
        },
    }
}
