//! What the words before a layout say it is for: the child's answer, or a file, a commit, the input.

use super::layouts::Kind;
use super::surroundings::Surroundings;
use super::voice::{Subject, Voice};
use super::words::*;
use crate::prose::words::{NEGATORS, Words};
use crate::prose::{self, Class, Matched, Reading, Row, Table, Token};

/// A sentence with more tokens than this introduces nothing. The limit keeps the cost linear.
pub(super) const LONGEST_CUE: usize = 120;

/// Words that may introduce a layout: its own sentence, one before it, or the title above it.
pub(super) struct Cue<'a> {
    /// Without the names of any fields.
    pub tokens: &'a [Token<'a>],
    pub is_title: bool,
    pub voice: Voice,
    pub around: &'a Surroundings,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Duty {
    Required,
    /// The words do not say what it is for. It is the answer's, unless the child wrote or read something that may have it.
    Presumed,
    /// For success, or for "otherwise". It is required if the text has a format for the other case too.
    Remaining,
    /// An answer may follow it instead of another format, and need not.
    Allowed,
}

pub(super) struct Cues;

impl Reading for Cues {
    type Subject<'a> = Cue<'a>;
    type Meaning = Duty;

    fn tokens<'a>(cue: &'a Cue<'_>) -> &'a [Token<'a>] {
        cue.tokens
    }
}

type CueRow = Row<Cues>;

pub(super) static CUES: Table<Cues> = Table::new(
    &[
        ("ANSWER", Class::Words(&ANSWERS)),
        ("ANSWERING", Class::Words(&ANSWERING)),
        ("REPLY", Class::OneOf("ANSWERING|BACK_back|BACK_it_back|BACK_me_back|tell_me|give_me|send_me|CLOSE_with|need_back|want_back")),
        ("BACK", Class::OneOf("hand|send|come|get|bring|give|write|pass")),
        ("CLOSE", Class::OneOf("end|finish|close|conclude|wrap_up|sign_off")),
        ("ENTRY", Class::Words(&ENTRIES)),
        ("FORM", Class::Words(&FORMS)),
        ("FIELDS", Class::Words(&FIELD_NOUNS)),
        ("PRODUCT", Class::Test(is_another_product)),
        ("YOUR", Class::OneOf("your|final|last|your_whole|your_entire")),
        ("WORD", Class::Test(|token| !token.is_mark())),
        ("WHOLE", Class::OneOf("reply|answer|report|message")),
        ("YOURS", Class::OneOf("YOUR_ANSWER|YOUR_message|your_WORD_message|each_WHOLE|every_WHOLE|the_answer|the_reply|the_message|you_return|you_send|you_report|you_hand|you_BACK_back|tell_the_caller")),
        ("NEGATOR", Class::Words(&NEGATORS)),
        ("RELEVANT", Class::OneOf("appropriate|needed|relevant|applicable|useful")),
        ("FAILURE", Class::OneOf("failure|error|blocked|stuck|cannot|can't|unsure|unclear")),
        ("PATH", Class::Test(is_path)),
        ("SAVE", Class::OneOf("write|writes|written|save|saved|create|creates|append|generate|produce|store|persist")),
    ],
    &[
        CueRow::veto("format-for-a-file")
            .shape("SAVE|draft|output|update|add|put|record|document ..10!:|ANSWERING PATH|a_file|the_file|disk")
            .when(|cue, matched| !cue.returns_after(matched))
            .examples(&["Write the result to `notes.md`:"]),
        CueRow::veto("format-for-a-new-file")
            .shape("SAVE ..3!to|of|for|your|in file|files|document")
            .when(|cue, matched| !cue.returns_after(matched))
            .examples(&["Write one JSON file with these keys:"]),
        CueRow::veto("format-of-a-file")
            .shape("^ ..4!ANSWERING|for|your PATH|file|document|documents|page|plan|plans FORM|FIELDS")
            .examples(&["**Check file format:**"]),
        CueRow::veto("format-of-the-input")
            .shape("^ ..6!ANSWERING|your_ANSWER input|inputs|receive|receives|arrive|arrives|will_be_given|you_are_given|reach_you|will_get|incoming|come_in|comes_in")
            .examples(&["The input has this format:", "You will be given these fields:"]),
        CueRow::pattern("form-that-the-parent-expects", Duty::Required)
            .shape("caller|parent|orchestrator|lead expects|needs|wants|parses")
            .when(|cue, _| cue.has_fields() && !cue.around.is_shared)
            .examples(&["The caller expects:"]),
        CueRow::veto("format-of-something-else")
            .when(|cue, _| !cue.is_title && cue.voice.subject == Some(Subject::Another) && !cue.concerns_the_reader() || cue.has_stem(&FOREIGN_PRODUCTS))
            .examples(&["The runner prints JSON:", "Each page has these sections:", "The helpers you start must answer in this format:"]),
        CueRow::veto("format-of-the-speaker")
            .shape("^ i'll|we'll|i'm|we're|i_will|we_will|i_am")
            .when(|cue, _| !cue.says("you your need want expecting parse parsing"))
            .examples(&["I'll write my own report like this:"]),
        CueRow::veto("format-asked-of-another")
            .shape("^ tell|ask|instruct|have !me|us ..4 to")
            .examples(&["Tell your helpers to answer like this:"]),
        CueRow::veto("format-of-another-product")
            .shape("^ [format|structure] ..7!ANSWERING|FORM|FIELDS|your|ENTRY|check|review|for|of|in|from|on PRODUCT")
            .when(|cue, matched| !cue.returns_after(matched))
            .examples(&["Format every commit like this:"]),
        CueRow::veto("format-of-an-endpoint")
            .when(|cue, _| cue.around.is_near_an_endpoint && (cue.says("response responses request payload body") || cue.has_stem(&FOREIGN_ANSWERS)) && !cue.tokens.iter().any(|it| it.is("your you me")))
            .examples(&["Add POST /loans.\n\nResponse format:"]),
        CueRow::veto("format-to-avoid")
            .shape("never|don't|do_not|no_longer|avoid|bad|wrong|incorrect|✗ !deviate|forget|skip|omit|change")
            .when(|cue, matched| {
                let is_first = !cue.tokens[..matched.whole.start].iter().any(|it| it.among(&ANSWERS) || it.among(&TELLING) || it.is("use"));
                is_first && !cue.tokens[matched.whole.end..].iter().any(|it| it.is("; — but instead"))
            })
            .examples(&["Do not answer in this form:"]),
        CueRow::veto("format-of-the-past")
            .shape("^ last_time|previously|earlier|yesterday|last_week [,] you|we|i|it !must|should|will|want|need")
            .examples(&["Last time you sent a table like this:"]),
        CueRow::veto("fields-that-something-has")
            .shape("^ the|this|our form|page|table|screen|dialog has|contains|needs|shows")
            .when(|cue, _| cue.tokens[1].word != "table" || !cue.around.is_under_an_answer_title)
            .examples(&["The form has these fields:"]),
        CueRow::veto("qualities-of-the-answer")
            .shape("must|should|will be :")
            .when(|cue, _| cue.around.kind != Kind::Template)
            .examples(&["Your output must be:\n- **Short**: a page\n- **Cited**: with links\n\nSo:"]),
        CueRow::veto("steps-or-advice")
            .when(|cue, _| cue.around.are_steps || cue.is_title && cue.around.is_advice)
            .examples(&["## Output format\n- **Code:** Provide it in one block.\n- **Tests:** Use the runner.\n\nSo:"]),
        CueRow::veto("way-of-working")
            .shape("as_you_work|while_you_work|in_your_head [:] $")
            .when(|cue, _| !cue.is_addressed_to_the_answer() && !cue.has(&ANSWERS))
            .examples(&["Follow this structure as you work:"]),
        CueRow::veto("parts-of-something-else")
            .shape("FIELDS|output of|in|from the")
            .when(|cue, matched| !cue.tokens[matched.whole.end..].iter().take(2).any(|it| it.among(&ANSWERS) || it.among(&FORMS) || it.is("same following form")))
            .examples(&["Skim these sections of the audit:"]),
        CueRow::veto("format-in-a-shared-file")
            .when(|cue, _| {
                let is_own = |pair: &[Token]| pair[0].is("your") && pair[1].among(&ANSWERS) || pair[0].is("respond reply");
                cue.around.is_shared && !cue.tokens.windows(2).any(is_own)
            })
            .examples(&["CLAUDE.md: Report failures in this format:"]),
        CueRow::pattern("format-for-success", Duty::Remaining)
            .shape("^ if|on|when|upon ..4!not|NEGATOR success|successful|succeed|succeeds|succeeded|worked|works|passes|pass|passed")
            .examples(&["If it worked, answer:"]),
        CueRow::pattern("format-for-the-other-case", Duty::Remaining)
            .shape("^ otherwise [,] REPLY")
            .examples(&["Otherwise return:"]),
        CueRow::pattern("format-for-one-case", Duty::Allowed)
            .shape("if|unless|otherwise|only_when|only_for|only_where|should_the|should_you|should_it|in_case|on_FAILURE|when_FAILURE|when_you_FAILURE|escalation|escalate|blocker_report|wenn|falls|si|если")
            .when(|cue, matched| {
                // In "print it so, otherwise it is lost" the word gives a reason.
                let is_a_reason = matched.whole.start > 2 && cue.tokens[matched.whole.start].is("otherwise") && !cue.voice.orders.iter().any(|&at| at > matched.whole.start);
                let is_polite = cue.tokens[matched.whole.end..].iter().take(4).any(|it| it.is("mind"));
                let is_aside = is_a_reason || is_polite || cue.tokens[..matched.whole.start].iter().any(|it| it.is("( even"));
                // Having something to report is the usual case.
                let mut condition = cue.tokens[matched.whole.end..].iter().take(4).take_while(|it| !it.is("no nothing"));
                let is_one_of_two = cue.tokens[0].is("only") || cue.tokens.iter().any(|it| it.is("nothing none"));
                !is_aside && (is_one_of_two || !condition.any(|it| it.is("any anything find done each every")))
            })
            .examples(&["If the build fails, answer in this form:", "## Escalation format"]),
        CueRow::pattern("format-of-an-error", Duty::Allowed).shape("^ error|errors|failure|failures _ [_] $").examples(&["Error message:"]),
        CueRow::pattern("format-for-one-outcome", Duty::Allowed)
            .shape("^ when|for !each|every|all|your|this|any ..10!, ,")
            .when(|cue, matched| !cue.tokens[matched.whole.clone()].iter().any(|it| it.is("you you're you've done finished complete") || it.word.ends_with("ing")))
            .examples(&["When the cause is not found, return:"]),
        CueRow::pattern("format-for-one-event", Duty::Allowed)
            .shape("— when|on ..4!you|done|finished , REPLY")
            .examples(&["Audit trail — when blocking, return:"]),
        CueRow::pattern("format-for-one-stage", Duty::Allowed)
            .shape("^ in|on|during ..3!each|every round|rounds|turn|contact|pass|phase|mode ..5!, ,")
            .examples(&["In the final round, answer in this form:"]),
        CueRow::pattern("choice-of-formats", Duty::Allowed)
            .shape("one_of|any_of|more_of|whichever|may|might|could|you_can|feel_free|optional|optionally|suggested|that_apply|as_RELEVANT|where_RELEVANT|such_as|example|examples")
            .when(|cue, matched| {
                let is_illustration = cue.tokens[matched.whole.start].is("example examples such optional");
                let is_of_all = cue.tokens[..matched.whole.start].iter().any(|it| it.is("every none"));
                // A capital in mid-sentence is that of a field's name.
                let is_a_name = matched.whole.start > 0 && !cue.is_title && cue.tokens[matched.whole.start].text.starts_with(char::is_uppercase);
                let sorts_entries = cue.tokens[matched.whole.start].is("one") && cue.says("each every") && cue.has(&FIELD_NOUNS);
                let is_polite = matches!(&cue.tokens[matched.whole.start..], [could, you, ..] if could.is("could") && you.is("you"));
                !(cue.around.is_choice || is_polite || is_of_all || is_a_name || sorts_entries || is_illustration && cue.tokens[..matched.whole.start].iter().any(|it| it.is("( this follow following none not")))
            })
            .examples(&["Answer with one of these:", "Use whichever of these headings apply:"]),
        CueRow::pattern("order-to-answer-so", Duty::Required)
            .shape("REPLY !path|file|location|directory|early|to_comments|to_these")
            .when(|cue, matched| !cue.is_title && cue.voice.orders.contains(&matched.whole.start) && cue.has_fields() && !cue.is_work())
            .examples(&["Reply in exactly this format:", "When you are done, hand back these lines:", "Return:"]),
        CueRow::pattern("form-of-your-answer", Duty::Required)
            .shape("YOURS")
            .when(|cue, _| {
                let is_described = (cue.has_a_form() || cue.says("this") || cue.around.is_inline || cue.around.kind == Kind::Loose) && !cue.is_work() && !cue.says("previous earlier");
                (!cue.is_title || cue.says("your every each")) && !cue.around.is_near_a_file && cue.has_fields() && (is_described || cue.prescribes())
            })
            .examples(&["Your report must have three sections:", "Lay your answer out like so:"]),
        CueRow::veto("format-beside-a-file")
            .when(|cue, _| cue.around.is_near_a_file)
            .examples(&["## Output\nWrite to: `notes/a.md`\n\nUse this structure:"]),
        CueRow::pattern("title-of-the-answer", Duty::Required)
            .when(|cue, _| {
                let is_a_form = cue.has(&FORMS) || cue.has(&FIELD_NOUNS);
                cue.is_title && is_answer_title(cue.tokens) && match cue.around.kind {
                    Kind::Columns => false,
                    Kind::Names => is_a_form,
                    Kind::Template => is_a_form || cue.has(&ANSWERING) || cue.says("response message back"),
                    // Under a bare "Output", people list what the agent delivers.
                    _ => is_a_form || cue.says("return reply response message back how what"),
                }
            })
            .examples(&["## Output format", "## Report"]),
        CueRow::veto("what-another-says-or-said")
            .shape("^ the|yesterday's|last|i'm|we're ..3 *ed|*ing|comments|says|posts :|a|an")
            .when(|cue, _| !cue.says("following expected required"))
            .examples(&["The last reviewer answered:"]),
        CueRow::veto("list-of-work")
            .when(|cue, _| !cue.is_title && (cue.is_work() || cue.says("was were had previous earlier")))
            .examples(&["Check these:"]),
        CueRow::pattern("form-of-each-entry", Duty::Required)
            .shape("each|every|per|all|any ..2!checklist ENTRY|one|you_find|you_check|you_flag|you_raise")
            .when(|cue, _| !cue.is_title && (cue.prescribes() || cue.has_a_form() || cue.is_bare_phrase()) && cue.has_fields() && cue.around.kind != Kind::Columns)
            .examples(&["Describe every problem with exactly these labels:", "For each finding:"]),
        CueRow::pattern("form-of-each-thing-found", Duty::Required)
            .shape("^ for each|every ..14 give|list|note|state|provide|include|record|show|tell")
            .when(|cue, matched| cue.voice.orders.contains(&(matched.whole.end - 1)) && cue.around.is_untitled && cue.has_fields() && cue.around.kind != Kind::Columns)
            .examples(&["For each package that is out of date, list:"]),
        CueRow::pattern("form-of-the-answer-in-another-language", Duty::Presumed)
            .when(|cue, _| (cue.is_title || cue.around.is_in_a_short_text && !cue.around.is_inline) && cue.has_stem(&FOREIGN_ANSWERS) && cue.has_stem(&FOREIGN_FORMS) && !cue.has(&ANSWERS))
            .examples(&["## Formato de saída", "## 出力形式"]),
    ],
);

impl<'a> Cue<'a> {
    pub(super) fn new(tokens: &'a [Token<'a>], is_title: bool, around: &'a Surroundings) -> Option<Self> {
        (1..=LONGEST_CUE).contains(&tokens.len()).then(|| Self { tokens, is_title, voice: Voice::of(tokens), around })
    }

    pub(super) fn has(&self, words: &Words) -> bool {
        self.tokens.iter().any(|token| token.among(words))
    }

    fn has_stem(&self, stems: &Stems) -> bool {
        self.tokens.iter().any(|token| has_stem(&token.word, stems))
    }

    pub(super) fn says(&self, words: &str) -> bool {
        self.tokens.iter().any(|token| token.is(words))
    }

    /// Whether it names the reader's answer, or whoever waits for it.
    pub(super) fn is_addressed_to_the_answer(&self) -> bool {
        let is_yours =
            |pair: &[Token]| pair[0].is("your final whole") && (pair[1].among(&ANSWERS) || pair[1].is("message"));
        self.says("reply respond answer answers me i i'd findings feedback") || self.tokens.windows(2).any(is_yours)
    }

    /// "The import needs your…", "a script parses every reply".
    fn concerns_the_reader(&self) -> bool {
        let points_at_it = |pair: &[Token]| {
            pair[0].is("from to") && pair[1].is("you me") || pair[0].is("each every") && pair[1].is("answer reply")
        };
        self.says("your everyone") || self.tokens.windows(2).any(points_at_it)
    }

    fn returns_after(&self, matched: &Matched) -> bool {
        let is_own = |pair: &[Token]| pair[0].is("your") && pair[1].is("reply answer response message");
        self.voice.orders.iter().any(|&at| at >= matched.whole.end && self.tokens[at].among(&ANSWERING))
            || self.tokens[matched.whole.end..].windows(2).any(is_own)
    }

    /// The words from the last order on.
    fn order(&self) -> Option<&[Token<'_>]> {
        self.voice.orders.last().map(|&at| &self.tokens[at..])
    }

    /// Whether the last order is to look at something or to build it.
    fn is_work(&self) -> bool {
        self.order().is_some_and(|order| {
            let makes_sure = order[0].is("make ensure add match") && self.says("your answer")
                || order[0].is("log") && self.has(&ENTRIES)
                || order[0].is("open") && order.get(1).is_some_and(|it| it.is("with your")) && self.says("with")
                || order.windows(3).any(|it| it[0].is("with under") && it[1].is("the these") && it[2].is("headings"))
                    && self.says("me");
            (order[0].among(&WORKING) || order.iter().take(3).any(|it| it.is("why how whether that"))) && !makes_sure
        })
    }

    /// Whether it says how to put something, and does not describe a thing or list what to look at.
    fn prescribes(&self) -> bool {
        match (self.voice.subject, self.order()) {
            (Some(Subject::Answer | Subject::Form), _) => {
                self.points_at_a_form() || self.says("gets needs has like be consist consists")
            }
            (None, Some(order)) => {
                // In "hide the columns Job and Owner" the fields are what the work is done to.
                let adopts = !self.around.is_inline
                    || order[0].is("use follow keep want need expect like")
                    || self.says("each every your");
                !self.is_work()
                    && (order[0].among(&TELLING) || order[0].among(&ANSWERING) || adopts && self.has_a_form())
            }
            _ => false,
        }
    }

    fn has_a_form(&self) -> bool {
        matches!(self.around.kind, Kind::Template | Kind::Headings) || self.points_at_a_form()
    }

    /// "Format:", "Only this:", "One entry per bug:".
    fn is_bare_phrase(&self) -> bool {
        let is_bare = |it: &Token| {
            is_plain(it)
                || it.among(&ENTRIES)
                || it.is("only just this one two three four five per every i need with line order")
        };
        self.tokens.iter().all(is_bare)
    }

    /// Whether it speaks of what follows, and is not only the end of what came before.
    pub(super) fn leads_on(&self) -> bool {
        self.is_title
            || self.has(&FORMS) && (self.around.kind == Kind::Template || self.says("this"))
            || self.says("below following follows these")
            || self.has_stem(&FOREIGN_POINTERS)
            || self.tokens.last().is_some_and(|it| !it.is(". ! ?") && (it.is_mark() || self.tokens.len() > 1))
            || self.around.kind == Kind::Template && self.tokens[0].is("your")
    }

    /// Whether the layout names fields. Bare names may be only the topics to cover.
    fn has_fields(&self) -> bool {
        !matches!(self.around.kind, Kind::Names | Kind::Loose)
            || self.has(&FIELD_NOUNS)
            || self.says("under template checklist format layout shape")
            || self.around.kind == Kind::Loose && (self.has(&FORMS) || self.says("with as contain into"))
    }

    /// "In this form", "these labels", "as follows", "like so".
    fn points_at_a_form(&self) -> bool {
        let points = |pair: &[Token]| {
            pair[0].is("as like") && pair[1].is("follows this so below shown :")
                || pair[1].is("way thus")
                || pair[0].is("so under") && pair[1].is(":")
        };
        let has_form = self.has(&FORMS) || self.tokens.windows(2).any(points) || self.says("exactly");
        self.around.kind == Kind::Fields
            || self.tokens.iter().any(|it| {
                it.among(&FIELD_NOUNS)
                    && (it.word.ends_with(['s', 'd']) || matches!(self.around.kind, Kind::Names | Kind::Loose))
            })
            || has_form && self.has_fields()
    }
}

/// "Commit", "the API's", "`score()`".
fn is_another_product(token: &Token) -> bool {
    OTHER_PRODUCTS.has(token.word.trim_end_matches("'s")) || token.arguments == Some("")
}

/// Whether the word adds no subject of its own to a title.
pub(super) fn is_plain(token: &Token) -> bool {
    token.is_mark()
        || token.is_numeral()
        || [&ANSWERS, &FORMS, &FIELD_NOUNS, &TITLE_WORDS].iter().any(|words| token.among(words))
}

/// "Output format", "Step 4: Report", "Expected response structure (strict)".
pub(super) fn is_answer_title(tokens: &[Token]) -> bool {
    let title = &tokens[..tokens.iter().position(|token| token.is("(")).unwrap_or(tokens.len())];
    // Any word may qualify "output format", but a "bug report format" is that of one product among several.
    title.windows(2).any(|pair| pair[0].is("output response return reply answer") && pair[1].is("format structure"))
        && !title.iter().any(|it| it.is("error api"))
        || title.split(|token| token.is(": —")).any(|part| {
            // A "review checklist" says what to look at.
            part.iter().all(is_plain)
                && !matches!(part, [.., work, list] if work.is("review analysis assessment") && list.is("checklist"))
                && part.iter().any(|it| it.among(&ANSWERS) || it.is("finding back message completion write respond"))
        })
}

/// Whether a line that ends in a colon speaks of the answer, and so is no field of it.
pub(super) fn announces(line: &str) -> bool {
    let tokens = prose::tokens(line);
    tokens.len() > 3
        || has_stem(line, &FOREIGN_POINTERS)
        || tokens.iter().any(|it| it.among(&ANSWERING) || it.among(&FORMS) || it.among(&FIELD_NOUNS) || it.is("each"))
}

/// Whether the text says where to write something: "Save to `plan.md`", "Output path: …", or a file's name as a title.
pub(super) fn names_destination(text: &str, is_title: bool) -> bool {
    let tokens = prose::tokens(text);
    let is_sent = |at: usize| {
        tokens[..at].iter().rev().take(10).take_while(|it| !it.is(".")).any(|it| {
            it.is("write writes written save saved create append generate produce store path location output file document")
        })
    };
    (0..tokens.len()).any(|at| {
        (is_path(&tokens[at])
            || tokens[at].is("disk")
            || tokens[at].is("path file files")
                && tokens[..at].iter().any(|it| it.is("write save"))
                && tokens[..at].iter().any(|it| it.is("to")))
            && (is_title || is_sent(at))
    })
}

/// Whether the text names a route with its method, or an endpoint in so many words.
pub(super) fn names_endpoint(text: &str) -> bool {
    ["GET /", "POST /", "PUT /", "PATCH /", "DELETE /", "endpoint"].iter().any(|sign| text.contains(sign))
}

/// Whether the sentence says anything about how to deliver or lay out the answer.
pub(super) fn directs_output(sentence: &[Token]) -> bool {
    let is_about_entries = sentence[0].is("for") && sentence.get(1).is_some_and(|token| token.is("each every"));
    sentence.iter().enumerate().any(|(index, verb)| {
        let is_order = index == 0 || sentence[index - 1].is(", : and then always please must should to");
        let names_answer = || sentence.iter().any(|token| token.among(&ANSWERS) && token.word != verb.word);
        (is_order || sentence[0].is("for"))
            && (verb.is("return report respond reply answer submit rank")
                || (verb.among(&TELLING) || verb.is("output end finish post keep"))
                    && (is_about_entries || names_answer()))
    })
}
