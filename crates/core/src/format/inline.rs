//! Fields that a sentence lists itself: "with the fields `file` and `line`", "under Scope, Risks and Next steps".

use super::fields::{is_shouted, label, outer_keys, row_of_names};
use super::layouts::{Kind, Layout};
use super::words::{FIELD_NOUNS, FOREIGN_FORMS, FORMS, has_stem};
use crate::prose::{Token, is_unspaced};
use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// The layout in a sentence of `text`, and the bytes that it takes there.
pub(super) fn layout(text: &str, sentence: &[Token]) -> Option<(Layout, Range<usize>)> {
    let start = sentence[0].span.start;
    let written = &text[start..sentence[sentence.len() - 1].span.end];
    if let Some(brace) = written.find("{\"").or_else(|| written.find("{ \"")) {
        let layout = Layout::new(Kind::Template, outer_keys(&text[start + brace..], &mut 0), &[])?;
        return Some((layout, start + brace..start + written.len()));
    }
    let lists = (1..sentence.len()).rev().filter_map(|start| series_at(text, sentence, start));
    lists.chain(marked_names(text, sentence)).chain(verdicts(sentence)).max_by_key(|(layout, _)| layout.fields.len())
}

fn has_a_place_in_the_answer(sentence: &[Token]) -> bool {
    sentence
        .iter()
        .any(|it| it.is("first last final begin start open lead end finish close conclude terminate line contain"))
}

/// A choice of fixed words: "Start with SHIP, HOLD or ASK_OWNER".
fn verdicts(sentence: &[Token]) -> Option<(Layout, Range<usize>)> {
    let is_joiner = |it: &Token| it.is(", or / |");
    let series = sentence.split(|it| !is_shouted(it.text) && !is_joiner(it)).max_by_key(|series| series.len())?;
    let words: Vec<_> = series.iter().filter(|it| !is_joiner(it)).collect();
    let layout = match words[..] {
        [only] if only.text.contains('_') && sentence.iter().any(|it| it.is("exact literal token marker")) => {
            Layout::of_one(only.text)
        }
        _ => Layout::new(Kind::Template, words.iter().map(|it| it.text), &[])
            .filter(|_| series.iter().any(|it| it.is("or / |"))),
    };
    let layout = layout.filter(|_| has_a_place_in_the_answer(sentence))?;
    Some((Layout { is_choice: true, ..layout }, words[0].span.start..words[words.len() - 1].span.end))
}

/// Names that their marks show to be labels, wherever they stand: `<cause>`, `[BUG]`, "Cause:", `## Risks`, `a,b,c`.
fn marked_names(text: &str, sentence: &[Token]) -> Option<(Layout, Range<usize>)> {
    static MARKED: LazyLock<Regex> = LazyLock::new(|| {
        let quoted = r#"[`"“„«]([^`"“”»\n]+)[`"“”»]"#;
        let enclosed = r"<([a-z_-]+)(?:/>|>[ ,]*(?:tags?|and)|>[^<\n]*</)|[^\n]\*\*([A-Z][^*\n]+)\*\*|\[([A-Z][A-Z ]+)\]|【([^】]+)】";
        let labels = r"([A-Z][A-Z_ ]{2,}):|([A-Z][a-z]+(?: [a-z]+){0,2}):\**(?:[,.]| and | on | [<\[…/]| [xn]\b|\.\.\.)|\n([a-z_]+): ";
        Regex::new(&[quoted, enclosed, labels].join("|")).expect("the pattern is valid")
    });
    let start = text[..sentence[0].span.start].trim_end_matches(['[', '【']).len();
    let end =
        text.len() - text[sentence[sentence.len() - 1].span.end..].trim_start_matches([']', '】', '>', '*']).len();
    let (mut names, mut taken, mut separator) = (Vec::new(), end..start, None);
    for found in MARKED.captures_iter(&text[start..end]) {
        let (group, inner) = found.iter().enumerate().skip(1).find_map(|(group, it)| Some((group, it?)))?;
        let count = names.len();
        match (inner.as_str(), row_of_names(inner.as_str())) {
            (name, _) if group > 1 => names.push(name),
            (_, Some((mark, row))) => (separator, _) = (Some(mark), names.extend(row)),
            (line, _) if line.starts_with('#') => names.push(line),
            (line, _)
                if line.ends_with([':', '='])
                    || line.contains(": ")
                    || line.split('=').next().is_some_and(is_shouted) && line.contains('=') =>
            {
                names.extend(line.trim_start_matches('[').split(['|', ';', '/']).filter_map(label))
            }
            _ => {}
        }
        if names.len() > count {
            taken = taken.start.min(start + if group == 1 { found.get_match().start() } else { inner.start() })
                ..start + inner.end();
        }
    }
    // One label is a format where its line has a place in the answer: "End with `VERDICT: PASS` or `VERDICT: FAIL`".
    let single = || {
        let name = names
            .first()
            .filter(|name| has_a_place_in_the_answer(sentence) && (names.len() > 1 || is_shouted(name)))?;
        Layout::of_one(name)
    };
    // People stress any words, so bold ones are no more than a list.
    let kind = if text[start..end].matches("**").count() >= 2 * names.len() { Kind::Labels } else { Kind::Template };
    let layout = Layout::new(kind, names.iter().copied(), &[]).or_else(single)?;
    let is_choice = text[taken.clone()].contains(" or ") || layout.fields.len() == 1 && names.len() > 1;
    // Words between quoted names still belong to the cue.
    let is_scattered = sentence.iter().any(|it| it.literal && taken.contains(&it.span.start));
    Some((Layout { separator, is_choice, ..layout }, if is_scattered { 0..0 } else { taken }))
}

/// A series of bare names. Two make one only beside a word that calls them fields.
fn series_at(text: &str, sentence: &[Token], start: usize) -> Option<(Layout, Range<usize>)> {
    let (before, previous) = (&sentence[..start], &sentence[start - 1]);
    let calls_them_fields = |it: &Token| it.among(&FIELD_NOUNS) || it.among(&FORMS) || it.is("line element");
    let follows_noun = before.iter().rev().take(2).any(|it| it.among(&FIELD_NOUNS));
    // Only words that are announced as fields can be in lower case.
    let is_announced = previous.is("fields keys columns properties row header")
        || previous.is(":")
            && before.iter().any(|it| {
                it.among(&FIELD_NOUNS)
                    || it.text.starts_with(is_unspaced)
                        && has_stem(it.text, &FOREIGN_FORMS)
                        && text[previous.span.end..].contains(['、', '|'])
            })
        || previous.is("(") && follows_noun
        || previous.is("containing holding") && before.iter().any(|it| it.is("json jsonl yaml object"));
    let names = names_from(text, &sentence[start..], is_announced);
    let bytes = |tokens: &[Token]| tokens[0].span.start..tokens[tokens.len() - 1].span.end;
    let taken = bytes(names.first()?).start..bytes(names.last()?).end;
    let precedes_noun = sentence.iter().find(|it| it.span.start >= taken.end).is_some_and(|it| it.among(&FIELD_NOUNS));
    let is_governed =
        previous.is(": with need needs has have contain contains containing carry include into as of in named called");
    let (are_several, are_literal) = (names.len() > 2, names.iter().all(|name| name[0].literal));
    let comes_after = |words: &str| before.iter().any(|it| it.is(words));
    let is_listed = is_announced
        || follows_noun
        || precedes_noun
        || previous.is("under")
        || are_literal && comes_after("label head title")
        || (is_governed || are_several) && sentence.iter().any(calls_them_fields)
        || are_several && are_literal && (previous.is(":") || is_governed && comes_after("reply answer response"))
        || are_several && names.iter().all(|name| name[0].code) && comes_after("each every");
    let kind = if is_listed { Kind::Fields } else { Kind::Names };
    let layout =
        Layout::new(kind, names.iter().map(|name| &text[bytes(name)]), &[]).filter(|_| is_listed || are_several)?;
    let written = &text[taken.clone()];
    Some((Layout { is_choice: written.contains(" or ") && !written.contains('('), ..layout }, taken))
}

/// The names of a list that starts here, without their remarks in brackets.
fn names_from<'a>(text: &str, mut tokens: &'a [Token<'a>], allows_lower_case: bool) -> Vec<&'a [Token<'a>]> {
    let mut names = Vec::new();
    while let Some(first) = tokens.first() {
        let is_word = |token: &&Token| {
            !token.is_mark()
                && !token.literal
                && !token.is("and or then followed in as for with und och ja")
                && (token.span == first.span || !text[..token.span.start].trim_end().ends_with(['·', '•']))
                && !token.among(&FIELD_NOUNS)
        };
        let length = if first.literal { 1 } else { tokens.iter().take(5).take_while(is_word).count() };
        if !(1..=4).contains(&length)
            || !(first.literal
                || first.text.starts_with(char::is_uppercase)
                || first.text.contains('_')
                || allows_lower_case)
        {
            break;
        }
        names.push(&tokens[..length]);
        tokens = &tokens[length..];
        tokens = &tokens[usize::from(tokens.first().is_some_and(|it| it.among(&FIELD_NOUNS)))..];
        if tokens.first().is_some_and(|it| it.is("(")) {
            tokens = &tokens[tokens.iter().take(30).position(|it| it.is(")")).map_or(0, |at| at + 1)..];
        }
        let is_dotted = || tokens.first().is_some_and(|next| text[..next.span.start].trim_end().ends_with(['·', '•']));
        match tokens
            .iter()
            .take_while(|it| it.is(", ; | / → and or then followed by a an finally und y et e и och ja"))
            .count()
        {
            0 if is_dotted() => {}
            0 => break,
            joiners => tokens = &tokens[joiners..],
        }
    }
    names
}
