//! What the words before a layout say it is for: the child's answer, or a file, a commit, the input.

use super::fields::FIELD_NOUNS;
use super::layouts::Kind;
use crate::prose::clauses::{Clause, Mood, clauses, may_be_a_verb};
use crate::prose::words::{ADVERBS, PREPOSITIONS, VERBS, Words};
use crate::prose::{self, Class, Matched, Reading, Row, Table, Token};

static ANSWERS: Words = Words::new(
    "output outputs report reports response responses reply replies answer answers return returns findings results \
     result reporting verdict review summary outcome conclusions write-up writeup assessment analysis hand-off handoff deliverable feedback",
);
static ANSWERING: Words = Words::new("return report respond reply answer output returning reporting");
static FORMS: Words = Words::new(
    "format form structure structured template schema contract layout shape skeleton outline pattern block \
     json yaml xml table object",
);
static FOREIGN_ANSWERS: Words = Words::new(
    "antwort antworte antworten antwortformat ausgabeformat respuesta responde responda réponse réponds répondez resposta \
     risposta rispondi ответ ответь отвечай",
);
/// With the words for "thus" and "your", which say as much beside a word for an answer.
static FOREIGN_FORMS: Words = Words::new(
    "format formato antwortformat ausgabeformat struktur felder feldern abschnitte deine folgt estructura campos secciones \
     así tu structure champs ainsi ta votre estrutura assim sua struttura campi così tua формате",
);
/// What an answer is a list of.
static ENTRIES: Words = Words::new(
    "finding findings issue issues problem problems bug bugs defect defects violation violations vulnerability risk \
     risks match hit result item entry concern gap recommendation recommendations suggestion failure fault flaw observation discrepancy",
);
/// Verbs of putting something into words.
static TELLING: Words = Words::new(
    "present give provide format structure deliver describe list write record note state summarise summarize lay set \
     organise organize arrange put emit produce fill include show tell send hand document capture label wrap tabulate group split \
     divide break print express render supply share explain shape",
);
/// Verbs of the work itself, whose list says what to look at or to build.
static WORKING: Words = Words::new(
    "check review examine inspect look consider cover address focus evaluate assess verify validate ensure judge read \
     search find analyse analyze investigate watch audit compare parse test run apply fix update change edit add make \
     remove rename translate implement build create configure post commit open restructure refactor accept handle \
     match extract do perform determine identify choose pick select define log brief teach ask instruct convert extend",
);
static OTHER_PRODUCTS: Words = Words::new(
    "commit commits changelog api endpoint function command script logs pr docstring docstrings frontmatter subagent \
     subagents prompt prompts ticket tickets email readme config configuration request requests component class \
     database adr spec branch memory",
);
static TITLE_WORDS: Words = Words::new(
    "expected required final your the of and to in for each mandatory standard strict exact what how back my you must \
     when done step phase audit verification validation completion evaluation finding requirements specification \
     orchestrator caller parent lead present generate provide deliver hand send give me value",
);

/// Words that may introduce a layout: a sentence before it, or the title above it.
pub(super) struct Cue<'a> {
    pub tokens: &'a [Token<'a>],
    pub kind: Kind,
    pub is_title: bool,
    /// It stands in a file that every agent gets.
    pub is_shared: bool,
    /// The text around it names a file to write.
    pub is_near_a_file: bool,
    /// The text around it is about an HTTP endpoint, which has responses of its own.
    pub is_near_an_endpoint: bool,
    /// No title gives the text around it another subject than the answer.
    pub is_untitled: bool,
    /// Most labels are orders, such as "Verify the fix".
    pub are_steps: bool,
    /// The words after most labels are orders.
    pub is_advice: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Duty {
    Required,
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
        ("REPLY", Class::OneOf("ANSWERING|BACK_back|BACK_it_back|BACK_me_back|tell_me|give_me|send_me|CLOSE_with|i_need_back|i_want_back|what_i_need|what_i_want")),
        ("BACK", Class::OneOf("hand|send|come|get|bring|give|write|pass")),
        ("CLOSE", Class::OneOf("end|finish|close|conclude|up|off")),
        ("TELL", Class::Words(&TELLING)),
        ("ENTRY", Class::Words(&ENTRIES)),
        ("FORM", Class::Words(&FORMS)),
        ("FIELDS", Class::Words(&FIELD_NOUNS)),
        ("PRODUCT", Class::Words(&OTHER_PRODUCTS)),
        ("ADVERB", Class::Words(&ADVERBS)),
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
            .shape("^ ..4!ANSWERING|for PATH|file|document|documents|page|plan|plans [must|should|has|uses|follows]* FORM|FIELDS|have|contain|this|these")
            .examples(&["**Check file format:**", "Each page has these sections:"]),
        CueRow::veto("format-of-the-input")
            .shape("^ ..6!ANSWERING|your_ANSWER input|inputs|receive|receives|arrive|arrives|will_be_given|are_given|reach_you|will_get|incoming|come_in|comes_in")
            .examples(&["The input has this format:", "You will be given these fields:"]),
        CueRow::veto("format-of-anothers-answer")
            .shape("^ !this|you|your|i _ ..2!,|:|you returns|outputs|prints|emits|sends|answers|replies")
            .when(|cue, _| !cue.is_title && cue.order().is_none())
            .examples(&["The runner prints JSON:"]),
        CueRow::veto("format-for-another-agent")
            .shape("^ the|each|every|all ..2 agent|agents|subagents|sub-agents|helper|helpers|worker|workers ..3 must|should|will")
            .examples(&["The helpers you start must answer in this format:"]),
        CueRow::veto("format-asked-of-another")
            .shape("^ tell|ask|instruct|have !me|us ..4 to")
            .examples(&["Tell your helpers to answer like this:"]),
        CueRow::veto("format-of-another-product")
            .shape("^ [format|structure] ..7!ANSWERING|FORM|FIELDS|your|ENTRY|check|review|for|of|in|from|on PRODUCT")
            .when(|cue, matched| !cue.returns_after(matched))
            .examples(&["Format every commit like this:"]),
        CueRow::veto("format-of-an-endpoint")
            .shape("response|responses|request|payload|body")
            .when(|cue, _| cue.is_near_an_endpoint && !cue.tokens.iter().any(|it| it.is("your you me")))
            .examples(&["Add POST /loans.\n\nResponse format:"]),
        CueRow::veto("format-to-avoid")
            .shape("never|don't|do_not|avoid|bad|wrong|incorrect|✗ !deviate|forget|skip|omit|change")
            .when(|cue, matched| {
                let is_first = !cue.tokens[..matched.whole.start].iter().any(|it| it.among(&ANSWERS) || it.among(&TELLING) || it.is("use"));
                is_first && !cue.tokens[matched.whole.end..].iter().any(|it| it.is("; — but instead"))
            })
            .examples(&["Do not answer in this form:"]),
        CueRow::veto("qualities-of-the-answer")
            .shape("must|should be :")
            .when(|cue, _| cue.kind != Kind::Template)
            .examples(&["Your output must be:\n- **Short**: a page\n- **Cited**: with links\n\nSo:"]),
        CueRow::veto("steps-or-advice")
            .when(|cue, _| cue.are_steps || cue.is_title && cue.is_advice)
            .examples(&["## Output format\n- **Code:** Provide it in one block.\n- **Tests:** Use the runner.\n\nSo:"]),
        CueRow::veto("parts-of-something-else")
            .shape("FIELDS of|in|from the")
            .when(|cue, matched| !cue.tokens[matched.whole.end..].iter().take(2).any(|it| it.among(&ANSWERS) || it.among(&FORMS) || it.is("same following")))
            .examples(&["Skim these sections of the audit:"]),
        CueRow::veto("format-in-a-shared-file")
            .when(|cue, _| {
                let is_own = |pair: &[Token]| pair[0].is("your") && pair[1].among(&ANSWERS) || pair[0].is("respond reply");
                cue.is_shared && !cue.tokens.windows(2).any(is_own)
            })
            .examples(&["CLAUDE.md: Report failures in this format:"]),
        CueRow::pattern("format-for-one-case", Duty::Allowed)
            .shape("if|unless|otherwise|should_the|should_you|should_it|in_case|on_FAILURE|when_FAILURE|when_you_FAILURE|escalation|escalate|blocker_report")
            .when(|cue, matched| {
                let is_aside = cue.tokens[..matched.whole.start].iter().any(|it| it.is("( even"));
                !is_aside && !cue.tokens[matched.whole.end..].iter().take(4).any(|it| it.is("any anything find done"))
            })
            .examples(&["If the build fails, answer in this form:", "## Escalation format"]),
        CueRow::pattern("format-for-one-outcome", Duty::Allowed)
            .shape("^ when ..10!, ,")
            .when(|cue, matched| !cue.tokens[matched.whole.clone()].iter().any(|it| it.is("you you're you've done finished complete") || it.word.ends_with("ing")))
            .examples(&["When the cause is not found, return:"]),
        CueRow::pattern("choice-of-formats", Duty::Allowed)
            .shape("one_of|may_include|more_of|optional|optionally|suggested|as_appropriate|as_needed|as_relevant|where_applicable|as_applicable|might|could_look|such_as|example|examples")
            .when(|cue, matched| {
                let is_illustration = cue.tokens[matched.whole.start].is("example examples such optional");
                !(is_illustration && cue.tokens[..matched.whole.start].iter().any(|it| it.is("( this follow following")))
            })
            .examples(&["Answer with one of these:"]),
        CueRow::pattern("order-to-answer-so", Duty::Required)
            .shape("REPLY !format|structure|template|schema|path|file|location|directory|early|to_comments|to_these")
            .when(|cue, matched| !cue.is_title && cue.is_order_at(matched.whole.start) && cue.has_fields())
            .examples(&["Reply in exactly this format:", "When you are done, hand back these lines:", "Return:"]),
        CueRow::pattern("form-that-the-parent-expects", Duty::Required)
            .shape("caller|parent|orchestrator|lead expects|needs|wants|parses")
            .when(|cue, _| cue.has_fields())
            .examples(&["The caller expects:"]),
        CueRow::pattern("form-of-your-answer", Duty::Required)
            .shape("your|final|last [final|whole|entire|last] ANSWER|message")
            .when(|cue, _| {
                let is_work = cue.tokens[0].among(&WORKING) && !cue.tokens[0].is("make ensure");
                let is_described = cue.has_a_form() && !is_work && !cue.is_bare_phrase() && !cue.tokens.iter().any(|it| it.is("previous earlier"));
                !cue.is_title && !cue.is_near_a_file && cue.has_fields() && (is_described || cue.prescribes())
            })
            .examples(&["Your report must have three sections:", "Lay your answer out like so:"]),
        CueRow::veto("format-beside-a-file")
            .when(|cue, _| cue.is_near_a_file)
            .examples(&["## Output\nWrite to: `notes/a.md`\n\nUse this structure:"]),
        CueRow::pattern("form-of-the-answer-in-another-language", Duty::Required)
            .when(|cue, _| {
                let has = |words: &Words, unspaced: &[&str]| {
                    cue.has(words) || cue.tokens.iter().any(|it| unspaced.iter().any(|word| it.text.contains(word)))
                };
                has(&FOREIGN_ANSWERS, &["回复", "回答", "返答", "답변"])
                    && has(&FOREIGN_FORMS, &["格式", "形式", "フォーマット", "형식"])
                    && cue.kind != Kind::Names
                    && !cue.is_near_an_endpoint
                    && !cue.tokens.iter().any(|it| is_path(it) || it.is("wenn falls si se api"))
            })
            .examples(&["Antworte in diesem Format:", "Structure ta réponse ainsi :", "次の形式で回答してください："]),
        CueRow::pattern("form-of-each-entry", Duty::Required)
            .shape("each|every|per|all|any ..2 ENTRY|one|you_find|you_check|you_flag|you_raise")
            .when(|cue, _| {
                let is_phrase = cue.tokens.len() <= 7 && cue.kind == Kind::Template || cue.is_bare_phrase();
                !cue.is_title && (cue.prescribes() || is_phrase) && cue.has_fields() && cue.kind != Kind::Columns
            })
            .examples(&["Describe every problem with exactly these labels:", "For each finding:"]),
        CueRow::pattern("form-of-each-thing-found", Duty::Required)
            .shape("^ for each|every ..14 , ..2 give|list|note|state|provide|include|record|show|tell")
            .when(|cue, _| cue.is_untitled && cue.has_fields() && cue.kind != Kind::Columns)
            .examples(&["For each package that is out of date, list:"]),
        CueRow::pattern("form-of-the-answer", Duty::Required)
            .shape("ANSWER|ENTRY|what_you|to_me|this_back")
            .when(|cue, matched| {
                let is_a_form = cue.is_untitled && cue.has_a_form() || cue.points_at_a_form();
                !cue.is_title && (matched.whole.start > 0 || !cue.tokens[0].among(&VERBS)) && is_a_form && cue.prescribes()
            })
            .examples(&["The summary needs these headings:", "Present the findings as a table:"]),
        CueRow::pattern("form-with-no-other-subject", Duty::Required)
            .when(|cue, _| {
                !cue.is_title && cue.is_untitled && cue.has_a_form() && (cue.prescribes() && !cue.has_another_subject() || cue.is_bare_phrase())
            })
            .examples(&["Fill in this template:", "I need exactly these lines:"]),
        CueRow::pattern("title-of-the-answer", Duty::Required)
            .when(|cue, _| {
                // Under a bare "Output", people list what the agent delivers.
                let is_a_form = cue.has(&FORMS) || cue.has(&FIELD_NOUNS) || cue.tokens.iter().any(|it| it.is("return back how what"));
                cue.is_title && is_answer_title(cue.tokens) && cue.kind != Kind::Columns && cue.kind != Kind::Names
                    && (is_a_form || cue.kind == Kind::Template && cue.tokens.iter().any(|it| it.among(&ANSWERING) || it.is("response")))
            })
            .examples(&["## Output format", "## Report"]),
    ],
);

impl Cue<'_> {
    fn has(&self, words: &Words) -> bool {
        self.tokens.iter().any(|token| token.among(words))
    }

    fn returns_after(&self, matched: &Matched) -> bool {
        (matched.whole.end..self.tokens.len()).any(|at| self.tokens[at].among(&ANSWERING) && self.is_order_at(at))
    }

    /// Whether the verb at this index is an order to the reader.
    fn is_order_at(&self, index: usize) -> bool {
        let clause = clauses(&self.tokens[..=index])[index];
        let before = self.tokens[..index].iter().rfind(|it| !it.among(&ADVERBS) || it.is("and then"));
        let follows =
            |it: &Token| it.is("and then must should you i will done finished wrap sign by") || it.among(&ENTRIES);
        let is_asked = matches!(&self.tokens[..index], [.., asker, to] if to.is("to") && asker.is("you sure remember need have is"));
        clause.head == index
            || is_asked
            || before.is_some_and(follows) && !self.tokens[clause.head.min(index)].is("the every each")
    }

    /// The words from the last order to the reader on, unless it is an order to work on something.
    fn order(&self) -> Option<&[Token<'_>]> {
        let is_order = |(at, clause): &(usize, Clause)| {
            let is_verb_with_object = may_be_a_verb(&self.tokens[*at])
                && clause.head == *at
                && clause.mood == Mood::Fragment
                && self.tokens.get(at + 1).is_some_and(|next| next.is("up out down to for what these this"));
            (clause.mood == Mood::Order || is_verb_with_object)
                && !(clause.negated || clause.of_others || clause.embedded)
                || self.tokens[*at].is("want need expect like") && self.tokens[clause.head.min(*at)].is("i i'd we")
                || self.tokens[*at].among(&TELLING) && self.is_order_at(*at)
        };
        let (_, clause) = clauses(self.tokens).into_iter().enumerate().rfind(is_order)?;
        let words = self.tokens.get(clause.head..)?;
        let verb = words.iter().position(|it| it.is("must should will")).filter(|&at| at < 8).map_or(0, |at| at + 1);
        let is_work = words.get(verb).is_some_and(|it| it.among(&WORKING))
            || words.iter().take(3).any(|it| it.is("why how whether"))
            || words.get(1).is_some_and(|it| it.is("that"));
        // In "the server should print" the duty is not the reader's.
        let is_own = |it: &Token| it.among(&ANSWERS) || it.among(&ENTRIES) || it.is("you message");
        let is_anothers = words.first()?.is("the each every all your") && !words.iter().take(verb.max(3)).any(is_own);
        // In "Results: Complete Catalog" the capitals show a title.
        let is_title = words.len() > 3
            && words.iter().all(|it| {
                it.is_mark() || it.text.starts_with(char::is_uppercase) && it.text.ends_with(char::is_lowercase)
            });
        (!is_work && !is_anothers && !is_title).then_some(words)
    }

    /// Whether it says how to put something, and does not describe a thing or list what to look at.
    fn prescribes(&self) -> bool {
        let tells = |order: &[Token]| {
            self.has_a_form()
                || matches!(order, [.., last, _] if last.is("with as under using"))
                || order.iter().take(8).any(|it| it.among(&TELLING) || it.is("needs need"))
        };
        // "Each finding gets…", but not "the response from the server has…".
        let subject = &self.tokens[..self.tokens.len().min(4)];
        let is_rule = subject[0].is("the a your each every all final") || subject[0].word.ends_with('s');
        let is_of_the_answer = subject.iter().any(|it| it.among(&ANSWERS) || it.among(&ENTRIES) || it.is("message"))
            && (self.points_at_a_form() || self.tokens.iter().any(|it| it.is("gets needs has like be")))
            && !self.tokens.windows(2).take(5).any(|pair| {
                pair[0].is("from of previous earlier current was were")
                    || pair[0].is("in that") && pair[1].is("the we")
                    || pair[0].among(&WORKING) && !pair[0].among(&ANSWERS)
            });
        is_rule && is_of_the_answer || self.order().is_some_and(tells)
    }

    fn has_a_form(&self) -> bool {
        matches!(self.kind, Kind::Template | Kind::Headings) || self.points_at_a_form()
    }

    /// "Format:", "Only this:", "One entry per bug:".
    fn is_bare_phrase(&self) -> bool {
        self.tokens.iter().all(|it| is_plain(it) || it.among(&ENTRIES) || it.is("only just this one per every i need"))
    }

    /// Whether it speaks of what follows, and is not only the end of what came before.
    pub(super) fn leads_on(&self) -> bool {
        self.is_title
            || self.has(&FORMS) && self.kind == Kind::Template
            || self.tokens.iter().any(|it| it.is("below following follows these"))
            || self.tokens.last().is_some_and(|it| it.is(":"))
            || self.kind == Kind::Template && self.tokens[0].is("your")
    }

    /// Whether the order's object is something other than the answer or its form: "give the struct these fields".
    fn has_another_subject(&self) -> bool {
        let is_own = |it: &Token| {
            [&ANSWERS, &ENTRIES, &FORMS, &FIELD_NOUNS].iter().any(|words| it.among(words)) || it.is("following you")
        };
        let Some((verb, rest)) = self.order().unwrap_or(self.tokens).split_first() else { return false };
        let is_another =
            |phrase: &[Token]| phrase.first().is_some_and(|it| it.is("the a an")) && !phrase.iter().any(is_own);
        let rest = &rest[rest.iter().take_while(|it| it.is("up out down off")).count()..];
        let mut phrases = rest.split(|it| it.is("with as under like") || it.is_mark() || it.among(&PREPOSITIONS));
        match phrases.next().unwrap_or_default() {
            // "Put this in the fixture".
            [this] if this.is("this these") => phrases.next().is_some_and(is_another),
            // In "shorten the labels" the fields are what the work is done to.
            object if object.iter().take(2).any(|it| it.among(&FIELD_NOUNS)) => {
                !verb.among(&TELLING) && !verb.is("use follow keep i i'd")
            }
            object => is_another(object.split(|it| it.is("this these")).next().unwrap_or(object)),
        }
    }

    /// Whether the layout names fields. Bare names may be only the topics to cover.
    fn has_fields(&self) -> bool {
        self.kind != Kind::Names || self.has(&FIELD_NOUNS)
    }

    /// "In this form", "these labels", "as follows", "like so".
    fn points_at_a_form(&self) -> bool {
        let points = |pair: &[Token]| {
            pair[0].is("as like") && pair[1].is("follows this so below shown")
                || pair[1].is("way thus")
                || pair[0].is("so") && pair[1].is(":")
        };
        let has_form =
            self.has(&FORMS) || self.tokens.windows(2).any(points) || self.tokens.iter().any(|it| it.is("exactly"));
        self.tokens
            .iter()
            .any(|it| it.among(&FIELD_NOUNS) && (it.word.ends_with(['s', 'd']) || self.kind == Kind::Names))
            || has_form && self.kind != Kind::Names
    }
}

/// Whether the word adds no subject of its own to a title.
fn is_plain(token: &Token) -> bool {
    token.is_mark()
        || token.word.starts_with(|first: char| first.is_ascii_digit())
        || [&ANSWERS, &FORMS, &FIELD_NOUNS, &TITLE_WORDS].iter().any(|words| token.among(words))
}

/// "Output format", "Step 4: Report", "Expected response structure (strict)".
pub(super) fn is_answer_title(tokens: &[Token]) -> bool {
    let title = &tokens[..tokens.iter().position(|token| token.is("(")).unwrap_or(tokens.len())];
    // Any word may qualify "output format", but a "bug report format" is that of one product among several.
    title.windows(2).any(|pair| pair[0].is("output response return reply answer") && pair[1].is("format structure"))
        && !title.iter().any(|it| it.is("error api"))
        || title
            .split(|token| token.is(": —"))
            .any(|part| part.iter().all(is_plain) && part.iter().any(|it| it.among(&ANSWERS) || it.is("finding back")))
}

/// Whether a line that ends in a colon speaks of the answer, and so is no field of it.
pub(super) fn announces(line: &str) -> bool {
    let tokens = prose::tokens(line);
    tokens.len() > 3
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

fn is_path(token: &Token) -> bool {
    [".md", ".json", ".jsonl", ".txt", ".yaml", ".yml", ".html", ".csv"].iter().any(|end| token.text.ends_with(end))
        || token.code && token.text.ends_with('/')
        || token.is("scratchpad")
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
