//! Where did these words come from? Their earliest source in the child's context window, and then in the parent's.

use super::search::{Match, Sought};
use super::{TimelineEntry, detail, is_summary, short_path};
use crate::text::{counted, outline};
use crate::{Delegation, Span, Step, Turn};
use std::borrow::Cow;

/// How much of the source is quoted on each side of the words.
const CONTEXT_BYTES: usize = 160;
const SUBJECT_CHARS: usize = 80;

exported! {
    /// Where the words stand whose source is asked for. Only what came before that can be their source.
    #[derive(Copy)]
    #[serde(tag = "in", rename_all = "snake_case")]
    pub enum Moment {
        /// An index in `steps`.
        Step { step: usize },
        Reply { reply: usize },
        /// After the child's last step, as in the parent's retelling.
        End,
    }

    pub struct Provenance {
        pub in_child: Option<Source>,
        pub in_parent: Option<Source>,
        /// What could not be searched, a sentence each. An earlier source may lie there.
        pub unsearched: Vec<String>,
    }

    pub struct Source {
        pub place: SourcePlace,
        /// Follows the word "in", such as "the result of Read notes.md (step 2)".
        pub label: String,
        /// False when it holds only a stretch of the words.
        pub is_whole: bool,
        /// A compaction had taken it out of the child's view by then.
        pub was_dropped: bool,
        /// The words with what stands around them, and where they are in that.
        pub excerpt: String,
        pub found: Span,
    }

    #[derive(Copy)]
    #[serde(tag = "in", rename_all = "snake_case")]
    pub enum SourcePlace {
        Input { part: usize, span: Span },
        Result { step: usize, span: Span },
        /// The child's own arguments, prose or reply.
        Step { step: usize },
        /// `position` counts the turns of the parent's context window, from 0.
        Turn { position: usize, span: Span },
    }
}

impl Provenance {
    /// `turns` are those of the parent's context window, in order. None if `words` has no word in it.
    pub fn of(words: &str, moment: Moment, facts: &Delegation, turns: &[Turn]) -> Option<Self> {
        let sought = Sought::new(words)?;
        let end = seen_until(facts, moment);
        let turn = |position: usize| {
            (SourcePlace::Turn { position, span: Span::default() }, Cow::from(&*turns[position].text))
        };
        let source = |(place, text, found): (SourcePlace, Cow<str>, Match)| {
            let (excerpt, found_in_excerpt) = excerpt(&text, found.span);
            let (label, was_dropped) = (place.label(facts, turns), place.was_dropped(facts, end));
            let place = place.narrowed(found.span);
            Source { place, label, is_whole: found.is_whole, was_dropped, excerpt, found: found_in_excerpt }
        };
        Some(Self {
            in_child: earliest(&sought, child_texts(facts, end)).map(source),
            in_parent: earliest(&sought, (0..turns.len()).map(turn)).map(source),
            unsearched: unsearched(facts, end),
        })
    }
}

/// The index of the first step that the child had not seen. It writes a whole response before any of its calls returns.
fn seen_until(facts: &Delegation, moment: Moment) -> usize {
    let step = match moment {
        Moment::Step { step } => Some(step.min(facts.steps.len())),
        Moment::Reply { reply: number } => {
            facts.steps.iter().position(|step| matches!(step, Step::Replied { reply, .. } if *reply == number))
        }
        Moment::End => None,
    };
    let Some(step) = step else { return facts.steps.len() };
    let is_told = matches!(facts.steps.get(step), Some(Step::Told { .. }));
    let request = facts.steps[..step].iter().rposition(|step| matches!(step, Step::Request(_)));
    request.filter(|_| !is_told).unwrap_or(step)
}

/// Every text that entered the child's context window before the step `end`, in order.
fn child_texts(facts: &Delegation, end: usize) -> impl Iterator<Item = (SourcePlace, Cow<'_, str>)> {
    let span = Span::default();
    let part =
        move |part: usize| Some((SourcePlace::Input { part, span }, facts.input.get(part)?.text.as_deref()?.into()));
    let later = facts.steps[..end].iter().enumerate().flat_map(move |(step, event)| {
        let own = |text| Some((SourcePlace::Step { step }, text));
        match event {
            Step::Told { part: index } => [part(*index), None],
            Step::Call(call) => [
                own(detail::arguments(call).text.into()),
                call.marked_result().map(|result| (SourcePlace::Result { step, span }, result)),
            ],
            Step::Said { text } | Step::Thought { text } => [own(Cow::from(&**text)), None],
            Step::Replied { reply, .. } => {
                [facts.replies().nth(*reply).and_then(|reply| own(Cow::from(&*reply.text))), None]
            }
            Step::Request(_) | Step::Compacted(_) => [None, None],
        }
    });
    facts.in_view_before(0).parts.into_iter().map(part).chain(later).flatten()
}

/// The first text that holds all of the words, or else the first of those that hold most.
fn earliest<'a>(
    sought: &Sought,
    texts: impl Iterator<Item = (SourcePlace, Cow<'a, str>)>,
) -> Option<(SourcePlace, Cow<'a, str>, Match)> {
    let mut best: Option<(SourcePlace, Cow<str>, Match)> = None;
    for (place, text) in texts {
        match sought.find(&text) {
            Some(found) if found.is_whole => return Some((place, text, found)),
            Some(found) if best.as_ref().is_none_or(|(.., best)| found.words > best.words) => {
                best = Some((place, text, found))
            }
            _ => {}
        }
    }
    best
}

/// The lines that hold the span, cut short on either side.
fn excerpt(text: &str, span: Span) -> (String, Span) {
    let from = text.ceil_char_boundary(span.start.saturating_sub(CONTEXT_BYTES));
    let to = text.floor_char_boundary(span.end + CONTEXT_BYTES);
    let (before, after) = (&text[from..span.start], &text[span.end..to]);
    let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
    let before =
        before.rsplit_once('\n').map_or_else(|| [ellipsis(from > 0), before].concat(), |(_, line)| line.into());
    let after =
        after.split_once('\n').map_or_else(|| [after, ellipsis(to < text.len())].concat(), |(line, _)| line.into());
    ([&before, span.of(text), &after].concat(), Span::new(before.len(), before.len() + span.len()))
}

fn unsearched(facts: &Delegation, end: usize) -> Vec<String> {
    let gaps = facts.input.iter().filter(|part| part.text.is_none()).count();
    let calls = facts.calls().take_while(|&(step, _)| step < end);
    let cut = calls.filter(|(_, call)| call.is_cut()).count();
    let sentences = [
        (gaps > 0).then(|| format!("The text of {} of the input is not recorded.", counted(gaps, "part"))),
        (cut > 0).then(|| format!("Only the start and the end of {} could be searched.", counted(cut, "long call"))),
        facts.child_log.is_none().then(|| "No log of the child's own work was found.".into()),
        facts.window.is_none().then(|| "The parent's conversation is not known.".into()),
    ];
    sentences.into_iter().flatten().collect()
}

impl SourcePlace {
    fn narrowed(mut self, found: Span) -> Self {
        if let Self::Input { span, .. } | Self::Result { span, .. } | Self::Turn { span, .. } = &mut self {
            *span = found;
        }
        self
    }

    fn was_dropped(self, facts: &Delegation, end: usize) -> bool {
        match self {
            Self::Input { part, .. } => {
                let text = &facts.input[part].text;
                facts
                    .in_view_before(end)
                    .parts
                    .iter()
                    .filter_map(|&part| facts.input.get(part))
                    .all(|part| part.text != *text)
            }
            Self::Result { step, .. } | Self::Step { step } => !facts.in_view_before(end).steps.contains(&step),
            Self::Turn { .. } => false,
        }
    }

    fn label(self, facts: &Delegation, turns: &[Turn]) -> String {
        let entry = |step| TimelineEntry::of(facts, step, facts.step_number(step));
        let named = |entry: &TimelineEntry| format!("{} {}", entry.title, outline(&entry.subject, SUBJECT_CHARS));
        match self {
            Self::Input { part, .. } => match &facts.input[part] {
                part if is_summary(part) => "a compaction's summary".into(),
                crate::Part { path: Some(path), kind, .. } => format!("{}, {}", kind.name(), short_path(facts, path)),
                part => part.kind.name().into(),
            },
            Self::Result { step, .. } => {
                let entry = entry(step);
                format!("the result of {} (step {})", named(&entry), entry.number)
            }
            Self::Step { step } => match entry(step) {
                entry if entry.outcome.is_some() => {
                    format!("the child's own call, {} (step {})", named(&entry), entry.number)
                }
                entry => format!("the child's own words (step {})", entry.number),
            },
            Self::Turn { position, .. } => match &turns[position] {
                Turn { role, name: Some(name), subject: Some(subject), .. } => {
                    format!("{}, {name} {}", role.source(), outline(short_path(facts, subject), SUBJECT_CHARS))
                }
                Turn { role: crate::TurnRole::Person, .. } => "a message from the person".into(),
                turn => turn.role.source().into(),
            },
        }
    }
}
