//! Words that announce the shape of the answer, as against that of a file, a commit or the input.

use crate::Span;
use crate::prose::words::{NEGATORS, Words};
use crate::prose::{self, Block, BlockKind, Token};
use regex::Regex;
use std::sync::LazyLock;

static ANSWERS: Words = Words::new(
    "output outputs report response responses reply answer return returns findings finding results reporting verdict review",
);
static SHAPES: Words = Words::new(
    "format formats form structure structured template schema contract layout shape fields sections headings headers \
     columns keys json table",
);
pub(super) static FIELD_NOUNS: Words = Words::new("fields sections headings columns keys");
static ANSWERING: Words =
    Words::new("return report respond reply answer output present give provide format structure end finish deliver");
static TITLE_WORDS: Words = Words::new(
    "expected required final your the of and to in for each structured mandatory standard strict exact what back my mandated",
);
/// What a whole report is called, as against one product among several: "Audit report format".
static REPORT_KINDS: Words = Words::new("analysis verification validation completion audit");
static OTHER_PRODUCTS: Words = Words::new(
    "commit commits changelog input inputs receive receives api endpoint function command script log logs error errors pr \
     comment comments docstring frontmatter save saved append create subagent subagents",
);

pub(super) struct Cue {
    pub start: usize,
    /// Fields that the announcing sentence lists itself.
    pub inline: Vec<String>,
    /// It says that what follows are the names of fields, so they need no colon or emphasis.
    pub names_fields: bool,
    /// It is only a title such as "Output".
    pub is_bare: bool,
}

/// A quick test that most task prompts fail.
pub(super) fn may_hold_one(text: &str) -> bool {
    static STEMS: LazyLock<Regex> = LazyLock::new(|| {
        let stems =
            "eturn|eport|espon|eply|nswer|utput|ormat|field|ETURN|EPORT|UTPUT|ORMAT|ection|resent|tructure|column|JSON";
        Regex::new(stems).expect("the pattern is valid")
    });
    STEMS.is_match(text)
}

impl Cue {
    /// In a file that all agents share, a format must say that it is for the reader's own answer.
    pub(super) fn at(blocks: &[Block], index: usize, is_shared: bool) -> Option<Self> {
        let block = &blocks[index];
        let is_title = matches!(block.kind, BlockKind::Heading { .. } | BlockKind::Tag);
        let precedes_fence = blocks.get(index + 1).is_some_and(|next| next.is_code());
        let may_list =
            || ["fields", "sections", "headings", "columns", "keys"].iter().any(|word| block.text.contains(word));
        if block.quoted && block.kind != BlockKind::Tag
            || !(is_title || block.introduces() || block.is_prose() && (precedes_fence || may_list()))
        {
            return None;
        }
        let spaced = if block.kind == BlockKind::Tag {
            block.text.replace(['_', '-'], " ").into()
        } else {
            std::borrow::Cow::from(block.text)
        };
        let tokens = prose::tokens(&spaced);
        let is_own = |tokens: &[Token]| {
            tokens.windows(2).any(|pair| pair[0].is("your") && pair[1].among(&ANSWERS))
                || tokens.iter().any(|it| it.is("respond reply"))
        };
        if is_title || tokens.len() <= 4 && is_answer_title(&tokens) {
            let has_shape = tokens.iter().any(|token| token.among(&SHAPES));
            let is_bare = !has_shape && !tokens.iter().any(|token| token.is("return"));
            // A line that says only "Output:" labels an example.
            let is_cue = is_answer_title(&tokens) && !is_shared && (is_title || !is_bare);
            return is_cue.then(|| Self { start: block.span.start, inline: Vec::new(), names_fields: false, is_bare });
        }
        let sentences = prose::sentences(&tokens);
        let last = sentences.len().checked_sub(1)?;
        sentences.into_iter().enumerate().find_map(|(number, sentence)| {
            let sentence = &tokens[sentence];
            let inline = super::fields::inline(block.text, sentence);
            let leads_on = number == last && (block.introduces() || precedes_fence);
            let is_cue = (leads_on || inline.len() >= 2) && announces(sentence) && (!is_shared || is_own(sentence));
            (is_cue && !names_another_product(block.text)).then(|| Self {
                start: block.span.start + sentence[0].span.start,
                inline,
                names_fields: sentence.iter().any(|token| token.among(&FIELD_NOUNS)),
                is_bare: false,
            })
        })
    }
}

/// "Output format", "Report", "Expected response structure".
fn is_answer_title(tokens: &[Token]) -> bool {
    let aside = tokens.iter().position(|token| token.is("( —")).unwrap_or(tokens.len());
    let start = tokens[..aside.saturating_sub(1)].iter().position(|token| token.is(":")).map_or(0, |colon| colon + 1);
    let words = || {
        tokens[start..aside]
            .iter()
            .filter(|token| !token.is_mark() && !token.word.starts_with(|first: char| first.is_ascii_digit()))
    };
    let has_shape = words().any(|token| token.among(&SHAPES));
    let is_about_answer =
        words().any(|token| if has_shape { token.among(&ANSWERS) } else { token.is("output response return") });
    is_about_answer
        && words().all(|token| {
            token.among(&ANSWERS)
                || token.among(&SHAPES)
                || token.among(&TITLE_WORDS)
                || has_shape && token.among(&REPORT_KINDS)
        })
}

/// "Answer with two fields:", "Write your report in this form:".
fn announces(sentence: &[Token]) -> bool {
    let has = |words: &Words| sentence.iter().any(|token| token.among(words));
    let opens_clause =
        |index: usize| index == 0 || sentence[index - 1].is(", : — and then always please must should only");
    let orders = sentence.iter().enumerate().any(|(index, token)| token.among(&ANSWERING) && opens_clause(index));
    let names_answer =
        sentence.windows(2).any(|pair| pair[0].is("your each every per final") && pair[1].among(&ANSWERS));
    let names_answer = names_answer || sentence[0].is("use follow") && has(&ANSWERS);
    let has_shape = sentence.iter().skip(1).any(|token| {
        token.among(&SHAPES)
            || token.is("exactly follows")
            || token.is("this") && sentence.iter().any(|it| it.is("like"))
    });
    let is_conditional = sentence[0].is("if unless") || sentence.iter().take(3).any(|token| token.among(&NEGATORS));
    (orders || names_answer) && has_shape && !is_conditional
}

pub(super) fn orders_answer(block: &Block) -> bool {
    block.kind == BlockKind::Paragraph
        && prose::tokens(block.text)
            .iter()
            .take(4)
            .any(|token| token.among(&ANSWERING) || token.among(&FIELD_NOUNS) || token.is("each every"))
}

/// Whether the text says that the format is for a file, a commit, a program's output or another agent.
pub(super) fn names_another_product(text: &str) -> bool {
    let tokens = prose::tokens(text);
    let last = prose::sentences(&tokens).pop().map_or(&tokens[..], |last| &tokens[last]);
    let lead_up = &last[..last
        .iter()
        .skip(1)
        .position(|token| token.among(&SHAPES) || token.is("like follows"))
        .map_or(0, |shape| shape + 1)];
    let is_file = |token: &Token| token.is("file disk directory") || is_path(token);
    let writes = tokens
        .iter()
        .position(|token| token.is("write written writes save saved output produce generate create creates"));
    let is_a_programs = last.iter().any(|token| token.is("outputs prints"))
        && last[0].is("the it")
        && !last.iter().any(|token| token.is("agent you your"));
    is_a_programs
        || lead_up.iter().any(|token| token.among(&OTHER_PRODUCTS))
        || writes.is_some_and(|at| tokens[at..].iter().take(12).take_while(|token| !token.is(": .")).any(is_file))
}

/// "Output path: `plan.json`", or a heading that is a file's name.
pub(super) fn names_destination(block: &Block) -> bool {
    let tokens = prose::tokens(block.text);
    let is_labelled = || tokens.windows(2).take(3).any(|pair| pair[0].is("path location file") && pair[1].is(":"));
    (matches!(block.kind, BlockKind::Heading { .. }) || is_labelled()) && tokens.iter().take(6).any(is_path)
}

fn is_path(token: &Token) -> bool {
    [".md", ".json", ".txt", ".yaml"].iter().any(|end| token.text.ends_with(end))
        || token.code && token.text.ends_with('/')
}

/// The sentences that say anything about how to deliver or lay out the answer.
pub(crate) fn directions(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    for block in prose::blocks(text).iter().filter(|block| block.is_prose() && !block.quoted) {
        let tokens = prose::tokens(block.text);
        for sentence in prose::sentences(&tokens).into_iter().map(|sentence| &tokens[sentence]) {
            let verb = sentence.iter().enumerate().find(|(index, token)| {
                (token.among(&ANSWERING)
                    || token.is("submit send post rank list summarise summarize write keep include"))
                    && (*index == 0
                        || sentence[index - 1].is(", : and then always please must should to")
                        || sentence[0].is("for"))
            });
            let is_about_answer = |(_, verb): (usize, &Token)| {
                verb.is("return report respond reply answer submit rank")
                    || sentence.iter().any(|token| token.among(&ANSWERS) && token.word != verb.word)
                    || sentence[0].is("for") && sentence.get(1).is_some_and(|token| token.is("each every"))
            };
            if let Some(last) = sentence.last().filter(|_| verb.is_some_and(is_about_answer)) {
                let span = Span::new(block.span.start + sentence[0].span.start, block.span.start + last.span.end);
                match found
                    .last_mut()
                    .filter(|before: &&mut Span| text[before.end..span.start].trim_matches(' ').is_empty())
                {
                    Some(before) => before.end = span.end,
                    None => found.push(span),
                }
            }
        }
    }
    found
}
