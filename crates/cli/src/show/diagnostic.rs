//! A finding, laid out as a compiler lays out an error.

use super::short_path;
use crate::terminal::style::{self, paint};
use crate::terminal::{Page, safe};
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use told_core::text::{counted, listed};
use told_core::{Delegation, Finding, FindingGroup, Inspection, Severity, Span};
use told_report::Quote;

/// What the renderer puts to the left of a line, with some room to spare.
const GUTTER: usize = 16;
const MOST_LINES: usize = 8;

pub fn finding(page: &mut Page, finding: &Finding, facts: &Delegation, project: Option<&str>) {
    render(page, finding, facts, project, None);
}

/// Each finding once, with the agents that share it.
pub fn groups(page: &mut Page, groups: &[FindingGroup], agents: &[&Inspection], project: Option<&str>) {
    for group in groups {
        let Some(first) = agents.iter().find(|agent| agent.facts.id == group.occurrences[0].delegation) else {
            continue;
        };
        let mut names: Vec<&str> = group.occurrences.iter().map(|occurrence| &*occurrence.agent_type).collect();
        names.sort_unstable();
        names.dedup();
        let times =
            (group.occurrences.len() > names.len()).then(|| format!(", {}", counted(group.occurrences.len(), "time")));
        let agents = format!("{}{}", listed(&names, 8), times.unwrap_or_default());
        render(page, &group.finding, &first.facts, project, Some(agents));
    }
}

/// Such as "1 error, 2 warnings", painted.
pub fn tally(severities: &[Severity]) -> String {
    let count = |severity: Severity| {
        let count = severities.iter().filter(|&&found| found == severity).count();
        (count > 0).then(|| paint(style::of_severity(severity), &counted(count, &super::word(severity))))
    };
    let counts: Vec<String> =
        [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(count).collect();
    if counts.is_empty() { "no findings".into() } else { counts.join(", ") }
}

fn render(page: &mut Page, finding: &Finding, facts: &Delegation, project: Option<&str>, agents: Option<String>) {
    let room = page.width - GUTTER;
    let wrapped = |text: &str| textwrap::fill(&safe(text), room);
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut group = Group::with_title(level.primary_title(safe(&finding.message)).id(safe(&finding.rule)));
    let mut quotes =
        finding.marks.iter().filter_map(|mark| Some((Quote::of(facts, mark.place)?, &mark.label))).peekable();
    if let Some(path) = facts.definition.as_ref().and_then(|definition| definition.path.as_deref())
        && quotes.peek().is_none()
        && finding.rule == "definition-fault"
    {
        group = group.element(Origin::path(safe(short_path(path, project))));
    }
    for (number, (quote, label)) in quotes.enumerate() {
        let kind = if number == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
        group = group.element(snippet(&quote, kind, label, room, project));
    }
    let details = finding.details.iter().map(|detail| (&*detail.label, &*detail.text));
    let unverified =
        finding.unverified.then_some(("unverified", "This rests on a commit; uncommitted edits cannot be ruled out."));
    for (label, text) in agents.iter().map(|agents| ("in", &**agents)).chain(details).chain(unverified) {
        group = group.element(Level::NOTE.with_name(safe(label).into_owned()).message(wrapped(text)));
    }
    group = group.element(Level::HELP.with_name("fix").message(wrapped(&finding.fix)));
    page.gap();
    page.line(&Renderer::styled().term_width(page.width + GUTTER).render(&[group]));
}

/// The quoted lines, with the words that matter underlined.
fn snippet<'a>(
    quote: &Quote,
    kind: AnnotationKind,
    label: &str,
    room: usize,
    project: Option<&str>,
) -> Snippet<'a, Annotation<'a>> {
    let text = &*quote.context;
    let span = Some(quote.span).filter(|span| !span.of(text).is_empty()).unwrap_or_default();
    let marked = quote.focus.filter(|focus| span.start <= focus.start && focus.end <= span.end).unwrap_or(span);
    let line_start = text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = text[span.end..].find(['\r', '\n']).map_or(text.len(), |newline| span.end + newline);
    // A paragraph on one long line is cut down to the sentence.
    let fits = text[line_start..line_end].lines().all(|line| line.chars().count() <= room);
    let shown = if fits { Span::new(line_start, line_end) } else { span };
    let pieces = [Span::new(shown.start, marked.start), marked, Span::new(marked.end, shown.end)]
        .map(|piece| safe(piece.of(text)));
    let mut source = pieces.concat();
    let lines = source.lines().count();
    textwrap::fill_inplace(&mut source, room);
    let is_rewrapped = source.lines().count() > lines;
    let underline_start = pieces[0].len();
    let after = source[underline_start..].match_indices('\n').nth(MOST_LINES - 1);
    source.truncate(after.map_or(source.len(), |(newline, _)| underline_start + newline));
    let underline = underline_start..(underline_start + pieces[1].len()).min(source.len());
    let line = quote.line_at(shown.start).filter(|_| !is_rewrapped);
    let path = safe(short_path(quote.source, project));
    let path =
        quote.line_at(marked.start).filter(|_| is_rewrapped).map_or(path.to_string(), |line| format!("{path}:{line}"));
    let snippet =
        Snippet::source(source).path(path).fold(false).line_start(line.unwrap_or(1)).line_numbering(line.is_some());
    snippet.annotation(kind.span(underline).label(safe(label).into_owned()))
}
