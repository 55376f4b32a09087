//! Makes a report safe to hand over: one pure transform, before any format is written.
//!
//! It first outlines what stays home, and then masks the secrets in every string that is left.
//!
//! Invariant: spans follow their texts, and no figure changes.

mod edits;
mod fields;
mod outline;
mod secrets;
mod strings;
mod vault;

use crate::Report;
use crate::places::{move_spans, noted};
use edits::Edits;
use outline::{FileContent, Outlines};
pub(crate) use outline::{is_outline, is_outlined};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::rc::Rc;
use told_core::text::{counted, thousands};
use told_core::{Anchor, Delegation, PartKind, Step, exported};
use vault::{Texts, Vault};

exported! {
    #[derive(Default)]
    pub struct RedactOptions {
        /// What to send whole, although it normally goes as outlines.
        pub include: Vec<Content>,
        /// Kinds of part to send as outlines, although they normally go whole.
        pub outline: Vec<PartKind>,
        /// More words to replace, in any letter case, where they stand as whole words.
        pub hide: Vec<String>,
    }

    /// What goes out as one-line outlines.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum Content {
        /// Tool results, and the arguments of calls.
        ToolResults,
        /// What was said in the parent's window and not copied.
        Withheld,
        /// What the child said and thought between its calls.
        Reasoning,
        LaterText,
        /// Parts of the kinds that the person chose.
        Parts,
    }

    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum SecretKind {
        PrivateKey,
        Key,
        Password,
        Email,
        User,
        /// A word that the person chose.
        Hidden,
    }

    /// What redaction did. It holds nothing of what was removed.
    #[derive(Default)]
    pub struct Redaction {
        pub replaced: Vec<Replaced>,
        pub outlined: Vec<Outlined>,
    }

    /// One value, which has the same placeholder throughout.
    pub struct Replaced {
        pub placeholder: String,
        pub kind: SecretKind,
        /// How often it was replaced, counting a text that recurs once.
        pub places: usize,
    }

    #[derive(Copy)]
    pub struct Outlined {
        pub content: Content,
        pub count: usize,
    }
}

/// `home` is the exporting person's home folder, whose name is hidden even where it is not under a usual root.
pub fn redact(report: Report, options: &RedactOptions, home: Option<&str>) -> Report {
    redact_with_logs(report, options, home, &|_| {})
}

/// Puts back what was cut from a child's calls, as far as its log is at hand.
type MakeWhole<'a> = &'a (dyn Fn(&mut Delegation) + Sync);

/// The same, and it also finds what a reply quotes from the middle of a result, which only the log holds.
pub fn redact_with_logs(
    mut report: Report,
    options: &RedactOptions,
    home: Option<&str>,
    make_whole: MakeWhole,
) -> Report {
    let file_content = match options.include.contains(&Content::ToolResults) {
        true => FileContent::default(),
        false => FileContent::of(&report, make_whole),
    };
    let mut record = report.redaction.take().unwrap_or_default();
    write_out_cuts(&mut report);
    let mut staying = strings::distinct(&report);
    let Outlines { counts, echoes } = outline::apply(&mut report, options, file_content);
    for (content, count) in counts {
        match record.outlined.iter_mut().find(|earlier| earlier.content == content) {
            Some(earlier) => earlier.count += count,
            None => record.outlined.push(Outlined { content, count }),
        }
    }
    let mut report = strings::without_unlisted(&report);
    if !echoes.is_empty() {
        report = edit_every_text(report, |text| echoes.cut_from(text));
    }

    let leaving = strings::distinct(&report);
    staying.retain(|text| !leaving.contains(text));
    let texts = Texts { leaving: &leaving, staying: &staying };
    let mut vault = Vault::learn(&report, texts, &options.hide, home, record.replaced);
    let mut report = edit_every_text(report, |text| vault.mask(text));
    quote_notes_again(&mut report);
    record.replaced = vault.into_replaced();
    report.redaction = Some(record);
    report
}

/// Marks each call's cuts in its text, where they follow it through any edit, and show that a secret was cut in two.
fn write_out_cuts(report: &mut Report) {
    for child in report.runs.iter_mut().flat_map(|run| &mut run.delegations) {
        let own =
            child.facts.steps.iter_mut().filter_map(|step| if let Step::Call(call) = step { Some(call) } else { None });
        for call in own.chain(&mut child.facts.parent_errors) {
            (call.input, call.result) = (call.marked_input().into(), call.marked_result().map(Into::into));
            (call.input_cuts, call.result_cut) = (Vec::new(), None);
        }
    }
}

/// Applies to each string of the report the edits that `edits_of` gives, which it asks once for each different text.
fn edit_every_text(mut report: Report, mut edits_of: impl FnMut(&str) -> Edits) -> Report {
    let mut by_text = FxHashMap::<String, Rc<Edits>>::default();
    let mut edits_of = |text: &str| match by_text.get(text) {
        Some(edits) => edits.clone(),
        None => by_text.entry(text.into()).or_insert(edits_of(text).into()).clone(),
    };
    // A text may hold thousands of spans, and must not be hashed again for each.
    let mut by_address = FxHashMap::default();
    move_spans(&mut report, |facts, turns, site, span| match site.text(facts, turns) {
        Some(text) => by_address.entry(text.as_ptr()).or_insert_with(|| edits_of(text)).moved(span),
        None => span,
    });
    strings::rewrite(&report, |text| edits_of(text).apply(text))
}

/// A note may mark half of a secret, which only the whole text gives away, so its words are taken from there.
fn quote_notes_again(report: &mut Report) {
    for note in report.notes.iter_mut().filter(|note| !matches!(note.anchor, Anchor::Step { .. })) {
        let mut children = report.runs.iter().flat_map(|run| run.delegations.iter().map(move |child| (run, child)));
        let marked = children.find_map(|(run, child)| {
            let (site, span) = noted(note, &child.facts)?;
            Some(span.of(site.text(&child.facts, &run.turns)?))
        });
        note.quote = match marked.filter(|words| !words.is_empty()) {
            Some(words) => words.into(),
            None if is_outline(&note.quote) => continue,
            // Its words are no longer in the run, so nothing says that they may leave.
            None => outline::size(&note.quote),
        };
    }
}

impl Redaction {
    /// What was done, or that nothing was, in a sentence or two.
    pub fn sentences(redaction: Option<&Self>) -> Vec<String> {
        let Some(Self { replaced, outlined }) = redaction else {
            return vec!["Not redacted: it may hold keys, personal data and source code.".into()];
        };
        let mut values = BTreeMap::<SecretKind, usize>::new();
        replaced.iter().for_each(|replaced| *values.entry(replaced.kind).or_default() += 1);
        let values: Vec<_> = values.into_iter().map(|(kind, count)| kind.counted(count)).collect();
        let outlined: Vec<_> = outlined.iter().map(|outlined| outlined.content.counted(outlined.count)).collect();
        let mut sentences = vec![match values.is_empty() {
            true => "Found no key, password, e-mail address or user name to replace.".to_owned(),
            false => format!("Replaced {}.", values.join(", ")),
        }];
        sentences.extend((!outlined.is_empty()).then(|| format!("Shortened to outlines: {}.", outlined.join(", "))));
        sentences
    }
}

impl SecretKind {
    fn counted(self, count: usize) -> String {
        match self {
            Self::PrivateKey => counted(count, "private key"),
            Self::Key => counted(count, "key"),
            Self::Password => counted(count, "password"),
            Self::Email if count == 1 => "1 e-mail address".into(),
            Self::Email => thousands(count) + " e-mail addresses",
            Self::User => counted(count, "user name"),
            Self::Hidden => counted(count, "chosen word"),
        }
    }

    fn placeholder(self, number: usize) -> String {
        let name = match self {
            Self::PrivateKey => "private-key",
            Self::Key => "key",
            Self::Password => "password",
            Self::Email => "email",
            Self::User => "user",
            Self::Hidden => "hidden",
        };
        format!("[{name}-{number}]")
    }
}

impl Content {
    fn counted(self, count: usize) -> String {
        match self {
            Self::ToolResults if count == 1 => "1 tool call or result".to_owned(),
            Self::ToolResults => counted(count, "tool call") + " and results",
            Self::Withheld => counted(count, "withheld turn"),
            Self::Reasoning => counted(count, "step") + " of reasoning",
            Self::LaterText => counted(count, "later file version"),
            Self::Parts => counted(count, "chosen part"),
        }
    }
}
