//! Makes a report safe to hand over: one pure transform, before any format is written.
//!
//! It first outlines what stays home, and then masks the secrets in every string that is left.
//!
//! Invariant: spans follow their texts, and no figure changes.

mod edits;
mod outline;
mod secrets;
mod shorten;
mod strings;
mod vault;

use crate::Report;
use crate::places::{Site, each_span, noted};
pub(crate) use shorten::is_outlined;
use edits::Edits;
use std::collections::BTreeMap;
use std::rc::Rc;
use told_core::text::{counted, thousands};
use told_core::{Anchor, Delegation, PartKind, Span, Turn, exported};
use rustc_hash::FxHashMap;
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
        Withheld,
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
pub fn redact(mut report: Report, options: &RedactOptions, home: Option<&str>) -> Report {
    let mut record = report.redaction.take().unwrap_or_default();
    let mut staying = strings::distinct(&report);
    for (content, count) in outline::apply(&mut report, options) {
        match record.outlined.iter_mut().find(|earlier| earlier.content == content) {
            Some(earlier) => earlier.count += count,
            None => record.outlined.push(Outlined { content, count }),
        }
    }
    let leaving = strings::distinct(&report);
    staying.retain(|text| !leaving.contains(text));
    let texts = Texts { leaving: &leaving, staying: &staying };
    let mut vault = Vault::learn(&report, texts, &options.hide, home, record.replaced);

    // A text may hold thousands of spans, so its edits are found by its address, without hashing it for each.
    let mut masks = FxHashMap::<String, Rc<Edits>>::default();
    let mut mask = |text: &str| match masks.get(text) {
        Some(edits) => edits.clone(),
        None => masks.entry(text.into()).or_insert(vault.mask(text).into()).clone(),
    };
    let mut by_address = FxHashMap::default();
    move_spans(&mut report, |facts, turns, site, span| match site.text(facts, turns) {
        Some(text) => by_address.entry(text.as_ptr()).or_insert_with(|| mask(text)).moved(span),
        None => span,
    });
    let mut report = strings::rewrite(&report, |text| mask(text).apply(text));
    record.replaced = vault.into_replaced();
    report.redaction = Some(record);
    report
}

fn move_spans(report: &mut Report, mut moved: impl FnMut(&Delegation, &[Turn], Site, Span) -> Span) {
    for run in &mut report.runs {
        for inspection in &mut run.delegations {
            each_span(inspection, |facts, site, span| *span = moved(facts, &run.turns, site, *span));
            for note in &mut report.notes {
                if let Some((site, old)) = noted(note, &inspection.facts) {
                    let (Anchor::Input { span, .. } | Anchor::Window { span, .. }) = &mut note.anchor;
                    *span = moved(&inspection.facts, &run.turns, site, old);
                }
            }
        }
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
            Self::LaterText => counted(count, "later file version"),
            Self::Parts => counted(count, "chosen part"),
        }
    }
}
