//! Two delegations, part by part.

use crate::terminal::local_time;
use crate::terminal::style::{ERROR, GOOD, paint};
use crate::terminal::{Page, safe};
use told_core::text::outline;
use told_core::{Change, Comparison, Row, Section};

/// How much unchanged text stays on each side of a difference.
const CONTEXT_BYTES: usize = 80;
const OPENING_CHARS: usize = 400;

pub fn draw(page: &mut Page, comparison: &Comparison, full: bool) {
    let name = |row: &Row| format!("{}, {}, {}", row.agent_type, local_time(row.spawned_at, "%Y-%m-%d %H:%M"), row.id);
    page.field("[-left-]", &name(&comparison.left));
    page.field("{+right+}", &name(&comparison.right));
    page.field("in short", &comparison.summary);
    let (same, others): (Vec<&Section>, Vec<&Section>) =
        comparison.sections.iter().partition(|section| section.change == Change::Same);
    if !same.is_empty() {
        page.field("the same", &same.iter().map(|section| &*section.title).collect::<Vec<_>>().join(", "));
    }
    for section in others {
        page.heading(&section.title, &section.summary);
        if section.change == Change::Edited {
            page.quoted(&edited(section, full));
            continue;
        }
        for (side, text) in [("left", &section.left), ("right", &section.right)] {
            let text = text.as_ref().filter(|text| !section.summary.contains(&***text));
            text.iter()
                .for_each(|text| page.field(side, &if full { text.to_string() } else { outline(text, OPENING_CHARS) }));
        }
    }
}

/// As `git diff --word-diff` marks it, so that it reads without colour.
pub fn change(old: &str, new: &str) -> String {
    let mark = |style, words: &str, [open, close]: [&str; 2]| {
        let lines = words.lines().map(|line| {
            if line.trim().is_empty() { String::new() } else { paint(style, &format!("{open}{line}{close}")) }
        });
        lines.collect::<Vec<_>>().join("\n")
    };
    mark(ERROR, old, ["[-", "-]"]) + &mark(GOOD, new, ["{+", "+}"])
}

fn edited(section: &Section, full: bool) -> String {
    let (left, right) = (section.left.as_deref().unwrap_or_default(), section.right.as_deref().unwrap_or_default());
    let unchanged = |text: &str, is_first: bool, is_last: bool| {
        let head = if is_first { 0 } else { text.floor_char_boundary(CONTEXT_BYTES) };
        let tail =
            if is_last { text.len() } else { text.floor_char_boundary(text.len().saturating_sub(CONTEXT_BYTES)) };
        if full || tail <= head + CONTEXT_BYTES / 2 {
            safe(text).into_owned()
        } else {
            format!("{}…{}", safe(&text[..head]), safe(&text[tail..]))
        }
    };
    let changed =
        |words: &str| if full || words.len() <= OPENING_CHARS { words.into() } else { outline(words, OPENING_CHARS) };
    let (mut painted, mut end) = (String::new(), 0);
    for (number, difference) in section.differences.iter().enumerate() {
        painted += &unchanged(right.get(end..difference.right.start).unwrap_or_default(), number == 0, false);
        painted += &change(&changed(difference.left.of(left)), &changed(difference.right.of(right)));
        end = difference.right.end;
    }
    painted + &unchanged(right.get(end..).unwrap_or_default(), false, true)
}
