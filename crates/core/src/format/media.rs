//! What an answer is to be written as, whatever its fields: JSON, a table, a diff, sections, one of a few words.
//!
//! People name a medium in far fewer ways than they list fields, and a reply plainly has it or lacks it.

use super::cues::{CUES, Cue, Duty};
use super::fields::{self, label};
use super::voice::Subject;
use super::words::*;
use crate::Span;
use crate::prose::clauses::is_participle;
use crate::prose::words::{FUNCTION_WORDS, Words};
use crate::prose::{self, BlockKind, Class, Matched, Reading, Row, Table, Token};

const MOST_LABEL_WORDS: usize = 3;
/// The marks that people put between the values of a line.
const SEPARATORS: [&str; 8] = [" | ", "|", " — ", " -> ", " → ", " => ", " - ", ":"];

const TABLES_IN_CODE: &str = "hash lookup database db sql new temp temporary join separate routing symbol";

/// A sentence that asks for a medium.
pub(crate) struct Request {
    pub span: Span,
    pub pattern: &'static str,
    pub duty: Duty,
    pub medium: Medium,
    /// The words to choose from, or the line to imitate.
    pub(super) samples: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Medium {
    Json,
    Table,
    /// Lines like a sample.
    Lines,
    /// One of a few fixed words.
    Word,
    /// Parts with these titles.
    Parts,
    /// Any reply that is not plain prose may be this, which is named as a message would name it.
    Other(&'static str),
}

struct Media;

impl Reading for Media {
    type Subject<'a> = Cue<'a>;
    type Meaning = Medium;

    fn tokens<'a>(cue: &'a Cue<'_>) -> &'a [Token<'a>] {
        cue.tokens
    }
}

type MediumRow = Row<Media>;

/// Verbs that can only be about how to put the answer.
static PRESENTING: Words = Words::new(
    "present give provide format structure deliver list summarise summarize lay organise organize arrange emit show \
     tell send hand tabulate group bucket split divide break head label prefix tag mark express want need like expect \
     condense end finish close conclude start begin open lead",
);
/// Verbs that are as often about the work.
static PLACING: Words = Words::new(
    "put write use keep stick follow make produce record note state set include describe document capture wrap print render \
     build do extract convert turn sort rank classify categorise categorize rate grade",
);
/// Words that may follow a medium's name without making it the name of something else, as "JSON parser" is.
static CONTINUING: Words = Words::new(
    "object objects array arrays map list lines line block blocks format only document dictionary output matching \
     containing having listing showing mapping comparing covering keyed sorted ordered grouped ranked titled headed \
     labelled labeled named called starting followed like each every exactly please back",
);

static MEDIA: Table<Media> = Table::new(
    &[
        ("ANSWERING", Class::Words(&ANSWERING)),
        ("AS", Class::OneOf("ANSWERING|as|in|into|with|under|using|be|is|only|just|emit|print|send|give|produce|provide|make|build|do|me|back|want|need|like|expect|use|keep_to|stick_to|first|then")),
        ("A", Class::OneOf("a|an|always|one|single|exactly|only|just|two|three|four|five|six|these|our|the_same|the_following|the_usual|one_of|usual|standard|plain|bare|raw|valid|strict|pure|compact|short|simple|small|flat|clear|separate|markdown|summary|comparison|indented|fenced|unified|matching|git|labelled|labeled|top-level")),
        ("SAMPLE", Class::Test(is_a_sample_line)),
        ("FIXED", Class::Test(is_a_fixed_word)),
        ("NAME", Class::Test(|token| token.literal && token.text.starts_with(|first: char| first.is_uppercase() || first == '#'))),
        ("FOREIGN", Class::Test(|token| has_stem(&token.word, &FOREIGN_ANSWERS) && !token.among(&ANSWERS) && !token.word.starts_with("respond") || token.is("responde responda"))),
        ("KIND", Class::Test(|token| !token.is_mark() && !token.among(&FUNCTION_WORDS) && !token.is(TABLES_IN_CODE))),
        ("TITLE", Class::Test(is_a_title)),
        ("WORD", Class::Test(|token| !token.is_mark())),
    ],
    &[
        MediumRow::veto("choice-of-media")
            .shape("or [AS] [A]* prose|text|paragraph|paragraphs|sentence|sentences")
            .examples(&["Answer in a table or in prose."]),
        MediumRow::pattern("one-of-two-media", Medium::Other("a structured answer"))
            .shape("AS [A]* json|yaml|csv|table|list|bullets or [AS] [A]* json|yaml|csv|table|list|bullets|markdown")
            .when(is_asked)
            .examples(&["Reply in JSON or YAML."]),
        MediumRow::pattern("as-json", Medium::Json)
            .shape("AS [A]* json|jsonl|ndjson|sarif")
            .when(is_asked)
            .examples(&["Reply with a JSON object that has the same keys as the source.", "The answer should be a JSON map."]),
        MediumRow::pattern("as-a-table", Medium::Table)
            .shape("AS A [A]* [KIND] table|matrix|grid")
            .when(is_asked)
            .examples(&["Put the differences in a table.", "Results always go in a table."]),
        MediumRow::pattern("tabulated", Medium::Table)
            .shape("tabulate|in_table_form|in_table_format|in_tabular_form|in_tabular_format")
            .when(|cue, matched| is_about_the_answer(cue, matched.whole.start))
            .examples(&["Tabulate the events for me."]),
        MediumRow::pattern("as-a-diff", Medium::Other("a diff"))
            .shape("AS A [A]* diff|patch")
            .when(is_asked)
            .examples(&["Your reply must be a unified diff."]),
        MediumRow::pattern("as-data", Medium::Other("data in a fixed syntax"))
            .shape("AS|with_the|ANSWERING_the|lines|them [A]* yaml|toml|xml|csv|tsv|tab-separated|comma-separated|pipe-separated|pipe-delimited")
            .when(is_asked)
            .examples(&["Answer with the TOML block only."]),
        MediumRow::pattern("as-a-block", Medium::Other("a code block"))
            .shape("AS A [A]* [_] [_] code_block|fenced_block|code_fence|mermaid_diagram|directory_tree|sequence_diagram")
            .when(is_asked)
            .examples(&["Return the flow as a Mermaid diagram.", "Respond with a single SQL code block."]),
        MediumRow::pattern("like-a-sample-line", Medium::Lines)
            .shape("as|like|form|format|shape|pattern|be|line|each [:|,] { SAMPLE }")
            .when(|cue, matched| is_about_the_answer(cue, matched.whole.start))
            .examples(&["Emit each finding as `path:line: message`."]),
        MediumRow::pattern("one-of-a-few-words", Medium::Word)
            .shape("as|be|just|marked|tagged|labelled|labeled|rated|with|either|of|:|,|( { FIXED [,_FIXED|/_FIXED]* [,] or|/ FIXED }")
            .when(|cue, matched| is_about_the_answer(cue, matched.whole.start) && is_a_choice(cue, matched))
            .examples(&["Prefix every comment with a tag, [P0], [P1] or [P2].", "Your reply should be just `SAME` or `UNIQUE`."]),
        MediumRow::pattern("as-a-list", Medium::Other("a list"))
            .shape("AS [A]* numbered_list|bulleted_list|bullet_list|ranked_list|ordered_list|checklist|bullets|bullet_points|numbered_steps")
            .when(is_asked)
            .examples(&["Give me the top three as a numbered list."]),
        MediumRow::pattern("one-on-each-line", Medium::Other("one entry on each line"))
            .shape("one_per_line|one_WORD_per_line|one_line_per|one_line_each|one_row_per|on_its_own_line|on_separate_lines|on_their_own_lines")
            .when(|cue, matched| is_about_the_answer(cue, matched.whole.start))
            .examples(&["Output bare paths, one per line."]),
        MediumRow::pattern("in-sections", Medium::Other("headings or labels"))
            .shape("AS|keep|has|have|the_lines [A]* sections|parts_:|lists|buckets|headings|headers|subheadings|labels|sub-bullets|key_:_value_lines")
            .when(|cue, matched| is_asked(cue, matched) && !cue.tokens.get(matched.whole.end).is_some_and(|it| it.is("of in")))
            .examples(&["I want your write-up in three sections.", "Keep to the same three headers every time."]),
        MediumRow::pattern("grouped", Medium::Other("groups"))
            .shape("organized|organised|grouped|bucketed|group_them|group_findings|group_results|group_your_findings|group_issues|organize_your_WORD|organise_your_WORD|group_your_WORD by|under|into")
            .when(|cue, matched| is_about_the_answer(cue, matched.whole.start) && cue.is_addressed_to_the_answer())
            .examples(&["Provide feedback organized by priority."]),
        MediumRow::pattern("in-titled-parts", Medium::Parts)
            .shape("as|into|under|include|includes|has|have|needs|contain|contains|of|with|: [a|an|the] { TITLE ..10 ,|/ [a|an|the] TITLE ..10 ,|/|and [and] [a|an|the] TITLE }")
            .when(|cue, matched| {
                let is_each_entry = cue.tokens[0].is("each every") && cue.tokens[1..3].iter().any(|it| it.among(&ENTRIES) || it.is("needs"));
                let lays_out = cue.says("organise organize structure structured split divide divided lay group bucket")
                    || cue.says("present need want give return") && cue.tokens[..=matched.whole.start].iter().rev().take(2).any(|it| it.is("as"));
                let lists_fields = cue.says("each every respond reply") && cue.tokens[matched.whole.start].is("with :");
                is_each_entry && cue.around.is_untitled || lists_fields && is_about_the_answer(cue, matched.whole.start) || lays_out && (cue.says("it") && cue.around.is_in_a_short_text || is_about_the_answer(cue, matched.whole.start))
            })
            .examples(&["Every finding must include an ID, a Severity and a Remedy.", "Lay it out as Causes, Impact and Cure."]),
        MediumRow::pattern("form-in-another-language", Medium::Other("a structured answer"))
            .shape("FOREIGN")
            .when(|cue, _| {
                let is_a_form = |it: &Token| has_stem(&it.word, &FOREIGN_FORMS) || it.is("json yaml");
                let is_excused = cue.says("the your no sin sem ohne kein keine nicht sans pas não non geen niet не без");
                cue.around.is_in_a_short_text && !cue.around.is_near_a_file && !is_excused && cue.tokens.iter().any(is_a_form)
                    && !cue.tokens.iter().any(|it| it.text.starts_with(prose::is_unspaced))
            })
            .examples(&["Antworte mit einer Tabelle."]),
        MediumRow::pattern("under-quoted-names", Medium::Other("headings or labels"))
            .shape("NAME ..6 NAME")
            .when(|cue, matched| {
                let lays_out = cue.says("lay head label title structure section line lines heading pair format");
                lays_out && cue.tokens.iter().any(|it| it.among(&PRESENTING) || it.among(&ANSWERING) || it.among(&ENTRIES))
                    && is_about_the_answer(cue, matched.whole.start)
                    && !cue.tokens[..matched.whole.start].last().is_some_and(|it| it.is("the of in from"))
            })
            .examples(&["Lay it out as \"Good\" and \"To improve\"."]),
    ],
);

impl Request {
    /// Whether the sentence has a word that some row needs, which is cheaper to know than its surroundings.
    pub(super) fn may_be_in(sentence: &[Token]) -> bool {
        MEDIA.may_fit(sentence)
    }

    /// `span` is that of the cue's sentence.
    pub(super) fn of(cue: &Cue, span: Span) -> Option<Self> {
        let decision = MEDIA.decide(cue)?;
        let medium = decision.meaning?;
        // What rules a list of fields out, or leaves it to the child, does the same to a medium.
        // What follows a semicolon or "so" only gives a reason.
        let end = decision.matched.whole.end;
        let own = &cue.tokens
            [..cue.tokens[end..].iter().position(|it| it.is("; so")).map_or(cue.tokens.len(), |at| end + at)];
        let duty = match CUES
            .decide(&Cue::new(own, false, cue.around)?)
            .filter(|it| !is_the_answer_itself(cue, it.row))
            .map(|it| it.meaning)
        {
            Some(None) => return None,
            Some(Some(duty @ (Duty::Allowed | Duty::Remaining))) => duty,
            _ if cue.is_addressed_to_the_answer() => Duty::Required,
            _ => Duty::Presumed,
        };
        let samples = cue.tokens[decision.matched.captures[0].clone()].iter().filter(|it| it.literal || is_a_title(it));
        let samples = samples.map(|it| [it.text, it.arguments.unwrap_or_default()].concat()).collect();
        Some(Self { span, pattern: decision.row, duty, medium, samples })
    }

    /// As in "the task asks for …".
    pub(crate) fn name(&self) -> String {
        match self.medium {
            Medium::Json => "JSON".into(),
            Medium::Table => "a table".into(),
            Medium::Lines => format!("lines like `{}`", self.samples.concat()),
            Medium::Word => format!("one of {}", crate::text::listed(&self.samples, self.samples.len())),
            Medium::Parts => "titled parts".into(),
            Medium::Other(name) => name.into(),
        }
    }

    pub(crate) fn is_met_by(&self, reply: &str) -> bool {
        let mut lines = reply.lines().map(str::trim);
        match self.medium {
            Medium::Json => reply.contains("\":") || lines.any(|line| line.starts_with(['{', '['])),
            Medium::Table => {
                lines.any(|line| line.contains(['|', '│', '\t']) || line.contains("   ") || line.contains("<tr"))
            }
            Medium::Lines => {
                let sample = self.samples.concat();
                let mark = SEPARATORS.into_iter().find(|mark| sample.contains(mark)).unwrap_or_default();
                !is_plain_prose(reply)
                    || lines.any(|line| line.matches(mark).count() >= sample.matches(mark).count().max(2))
                    || mark != ":" && reply.contains(mark.trim())
            }
            Medium::Word => {
                let words = fields::stems(reply);
                let is_used = |word: &str| {
                    reply.contains(word) && word.len() > 1 || word.len() > 2 && fields::names(&words, word)
                };
                !is_plain_prose(reply) && self.samples.iter().any(|word| word.len() == 1)
                    || self.samples.iter().filter_map(|it| it.split(' ').next()).any(is_used)
            }
            Medium::Parts => {
                let words = fields::stems(reply);
                let used = self.samples.iter().filter(|title| fields::names(&words, title)).count();
                !is_plain_prose(reply) || used * 2 >= self.samples.len()
            }
            Medium::Other(_) => !is_plain_prose(reply),
        }
    }
}

/// Whether a reply is only whole sentences, without a heading, a label, a list, a table or a fence.
pub(crate) fn is_plain_prose(reply: &str) -> bool {
    let is_prose = |line: &str| {
        let is_labelled = label(line).is_some_and(|name| {
            name.split(' ').count() <= MOST_LABEL_WORDS && !line.starts_with('`') && !name.contains(['.', ','])
        });
        prose::marked(line).0 == BlockKind::Paragraph
            && line.trim_end_matches(['"', '”', ')', '`', '*']).ends_with(['.', '!', '?', '。', ':'])
            && !line.starts_with(['[', '<', '{', '【'])
            && !line.strip_prefix("**").is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
            && !line.split('`').step_by(2).any(|words| words.contains(['\t', '|']))
            && !is_labelled
    };
    reply.lines().map(str::trim).filter(|line| !line.is_empty()).all(is_prose)
}

/// "Give me the commit message as your answer" asks for another product, and for it as the answer. And a medium's own
/// rows know which verbs of work lead to an answer.
fn is_the_answer_itself(cue: &Cue, veto: &str) -> bool {
    let is_yours = |pair: &[Token]| pair[0].is("your whole") && pair[1].is("reply answer");
    veto == "list-of-work" || veto == "format-of-another-product" && cue.tokens.windows(2).any(is_yours)
}

/// Whether the matched medium is the answer's, and its name is not part of a longer one.
fn is_asked(cue: &Cue, matched: &Matched) -> bool {
    let is_whole = cue.tokens.get(matched.whole.end).is_none_or(|next| {
        let is_a_version = next.text.starts_with(|first: char| first.is_ascii_digit());
        next.is_mark()
            || next.literal
            || next.among(&FUNCTION_WORDS)
            || next.among(&CONTINUING)
            || is_a_version
            || next.is("whose i")
    });
    is_whole && is_about_the_answer(cue, matched.whole.start)
}

/// Whether the words up to `at` tell the reader how to put its answer.
fn is_about_the_answer(cue: &Cue, at: usize) -> bool {
    let order = cue.voice.orders.iter().copied().rfind(|&order| order <= at);
    let lead_up = &cue.tokens[order.unwrap_or(0)..=at];
    // In "list the settings that are kept in YAML", the medium is what the answer tells of.
    let is_inner = lead_up
        .iter()
        .rev()
        .take(6)
        .take_while(|it| !it.is(", : —"))
        .any(|it| it.is("how whether why that which where who if"))
        || matches!(lead_up, [_, .., done, _] if is_participle(done) && !done.is("formatted structured presented returned wrapped reported given organized organised grouped listed written"))
        || lead_up.iter().any(|it| it.is("not no never without instead than"));
    let speaks_of_it = cue.is_addressed_to_the_answer() || cue.around.is_under_an_answer_title;
    let is_told = match order.map(|order| &cue.tokens[order]) {
        Some(verb) if verb.among(&ANSWERING) || verb.among(&PRESENTING) => speaks_of_it || cue.around.is_untitled,
        Some(verb) => {
            verb.among(&PLACING)
                && (speaks_of_it
                    || cue.around.is_in_a_short_text && !verb.is("use keep write set make")
                    || verb.is("use keep stick follow") && cue.has(&FIELD_NOUNS) && cue.around.is_in_a_short_text)
        }
        None => {
            cue.voice.subject == Some(Subject::Answer)
                || cue.voice.subject != Some(Subject::Another) && cue.around.is_under_an_answer_title
                || matches!(cue.tokens, [format, colon, ..] if format.is("format layout structure shape") && colon.is(":"))
                || cue.tokens[0].is("one") && cue.says("per") && cue.around.is_in_a_short_text
                || cue.tokens[0].among(&ANSWERS) && cue.around.is_untitled
        }
    };
    is_told && !is_inner && !cue.around.is_near_a_file
}

/// "Report calls with GET or POST" lists what to look for.
fn is_a_choice(cue: &Cue, matched: &Matched) -> bool {
    let before = &cue.tokens[..=matched.whole.start];
    before.iter().any(|it| {
        it.is("prefix tag tags label mark marked tagged labelled labeled rate rated grade classify verdict choice start begin end finish just strictly exactly")
    }) || matches!(before, [.., verb, _] if verb.among(&ANSWERING) || verb.is("must should"))
}

/// `path:line: message`, `old -> new`.
fn is_a_sample_line(token: &Token) -> bool {
    let text = [token.text, token.arguments.unwrap_or_default()].concat();
    token.literal && text.contains(' ') && SEPARATORS.iter().any(|mark| text.contains(mark))
}

fn is_a_title(token: &Token) -> bool {
    token.text.starts_with(char::is_uppercase)
}

/// PASS, P0, `DUPLICATE <id>`.
fn is_a_fixed_word(token: &Token) -> bool {
    let word = token.text.split(' ').next().unwrap_or_default().trim_matches(['[', ']']);
    word.starts_with(|first: char| first.is_ascii_uppercase()) && !word.contains(char::is_lowercase)
}

#[test]
fn each_row_decides_its_examples() {
    MEDIA.assert_examples(|text| {
        let (blocks, tokens) = (prose::blocks(text), prose::tokens(text));
        let around = super::surroundings::surroundings(&blocks, 0, &super::layouts::Layout::unnamed(), false);
        Cue::new(&tokens, false, &around).and_then(|cue| MEDIA.decide(&cue)).map(|it| it.row).into_iter().collect()
    });
}
