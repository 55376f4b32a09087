//! A report in brief, for a reader who has never seen told. The HTML and Markdown forms both open on it.

use crate::{Redaction, Report};
use told_core::text::{counted, listed, outline};
use told_core::{Boundary, FindingGroup, InputSpan, InspectedRun, Inspection, Severity, Span, TurnRole, exported};

const QUOTE_CHARS: usize = 240;
const MOST_WITHHELD_LINES: usize = 6;
/// A summary tells this many delegations in full, the worst first, and lists the rest.
const MOST_ACCOUNTS: usize = 12;

exported! {
    pub struct Summary {
        pub title: String,
        /// How many findings there are, and in how many delegations.
        pub headline: String,
        /// Worst first.
        pub findings: Vec<FindingGroup>,
        /// In the order of spawning.
        pub accounts: Vec<Account>,
        /// What redaction did, or that there was none.
        pub redaction: Vec<String>,
    }

    /// One delegation's boundary.
    pub struct Account {
        pub delegation: String,
        /// By source, the largest first.
        pub crossed: Vec<Crossing>,
        /// The first of the person's lines that were not copied.
        pub withheld_lines: Vec<LeftOut>,
        /// Every withheld turn by kind, as a sentence.
        pub withheld: String,
    }

    pub struct Crossing {
        /// Follows the word "from".
        pub source: String,
        pub tokens: usize,
        /// The largest passage, and its start.
        pub at: InputSpan,
        pub quote: String,
    }

    pub struct LeftOut {
        /// The turn's place in the delegation's window.
        pub position: usize,
        pub span: Span,
        pub text: String,
        /// The task's closest sentence, which may be a paraphrase.
        pub closest: Option<String>,
    }
}

impl Summary {
    pub fn of(report: &Report) -> Self {
        let all: Vec<_> = report.delegations().collect();
        let mut told: Vec<_> = (0..all.len()).collect();
        told.sort_by_key(|&index| {
            let child = all[index].1;
            let is_noted = report.notes.iter().any(|note| note.delegation == child.facts.id);
            std::cmp::Reverse((is_noted, child.findings.first().map(|finding| finding.severity)))
        });
        told.truncate(MOST_ACCOUNTS);
        told.sort_unstable();
        Self {
            title: match (report.writeup.title.trim(), &all[..]) {
                ("", [(_, only)]) => format!("What {} was told", only.facts.agent_type),
                ("", _) => format!("What {} were told", counted(all.len(), "sub-agent")),
                (title, _) => title.to_owned(),
            },
            headline: headline(&all),
            findings: FindingGroup::gather(all.iter().map(|(_, child)| *child)),
            accounts: told.into_iter().map(|index| Account::of(all[index].0, all[index].1)).collect(),
            redaction: Redaction::sentences(report.redaction.as_ref()),
        }
    }
}

fn headline(all: &[(&InspectedRun, &Inspection)]) -> String {
    let count = |(severity, noun)| {
        let findings = all.iter().flat_map(|(_, child)| &child.findings);
        Some(findings.filter(|finding| finding.severity == severity).count())
            .filter(|&count| count > 0)
            .map(|count| counted(count, noun))
    };
    let counts = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "note")].map(count);
    let counts: Vec<_> = counts.into_iter().flatten().collect();
    let affected = all.iter().filter(|(_, child)| !child.findings.is_empty()).count();
    match (affected, all.len()) {
        (0, total) => format!("No findings in {}.", counted(total, "delegation")),
        (_, 1) => format!("{}.", listed(&counts, 3)),
        (_, total) => format!("{}, in {affected} of {}.", listed(&counts, 3), counted(total, "delegation")),
    }
}

impl Account {
    fn of(run: &InspectedRun, child: &Inspection) -> Self {
        let (facts, delegation) = (&child.facts, child.facts.id.clone());
        let Some(boundary) = &child.boundary else {
            let withheld = child.worth.context.text.clone();
            return Self { delegation, crossed: Vec::new(), withheld_lines: Vec::new(), withheld };
        };
        let quoted = |at: InputSpan| Some(outline(at.span.of(facts.input.get(at.part)?.text.as_deref()?), QUOTE_CHARS));

        let mut copies: Vec<_> = boundary.copies.iter().collect();
        copies.sort_by_key(|copy| (copy.source.source(), std::cmp::Reverse(copy.tokens)));
        let by_source =
            copies.chunk_by(|one, next| one.source.source() == next.source.source()).map(|copies| Crossing {
                source: copies[0].source.source().into(),
                tokens: copies.iter().map(|copy| copy.tokens).sum(),
                at: copies[0].child,
                quote: quoted(copies[0].child).unwrap_or_default(),
            });
        let mut crossed: Vec<_> = by_source.collect();
        crossed.sort_by_key(|crossing| std::cmp::Reverse(crossing.tokens));

        // The request stands just above in a summary, so the person's other lines say more.
        let lines = boundary.withheld_lines.iter().filter_map(|line| {
            let turn = run.turns.get(line.turn).filter(|turn| Some(&turn.text) != facts.asked.as_ref())?;
            Some(LeftOut {
                position: facts.window_turns().position(|turn| turn == line.turn)?,
                span: line.span,
                text: outline(line.span.of(&turn.text), QUOTE_CHARS),
                closest: line.closest.and_then(quoted),
            })
        });
        Self {
            delegation,
            crossed,
            withheld_lines: lines.take(MOST_WITHHELD_LINES).collect(),
            withheld: withheld(boundary),
        }
    }
}

fn withheld(boundary: &Boundary) -> String {
    use TurnRole::{Brief, Call, Person, Prose, Report, Result, Summary, Thinking};
    let kinds: [(&[TurnRole], &str, &str); 7] = [
        (&[Person], "message", " from the person"),
        (&[Brief], "message", " to the parent"),
        (&[Prose, Thinking], "turn", " of the parent's reasoning"),
        (&[Call], "tool call", ""),
        (&[Result], "tool result", ""),
        (&[Report], "report", " from earlier sub-agents"),
        (&[Summary], "digest", " of compacted turns"),
    ];
    let kinds = kinds.iter().filter_map(|(roles, noun, rest)| {
        let counts = boundary.turn_counts.iter().filter(|count| roles.contains(&count.role));
        let count: usize = counts.map(|count| count.turns.saturating_sub(count.crossed)).sum();
        (count > 0).then(|| counted(count, noun) + rest)
    });
    match &kinds.collect::<Vec<_>>()[..] {
        [] => "Nothing: every turn of the parent's conversation crossed.".to_owned(),
        kinds => format!("Not copied: {}.", listed(kinds, kinds.len())),
    }
}
