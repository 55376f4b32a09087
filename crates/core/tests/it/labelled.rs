//! The labelled passages in `mentions.txt` and `formats.txt`, and the figures that docs/rules.md gives for them.

use std::collections::BTreeSet;

/// A line of labels, a bar, and a text with `\n` for its line breaks.
pub struct Labelled {
    pub labels: BTreeSet<&'static str>,
    pub text: String,
    pub is_misread: bool,
}

pub fn passages(file: &'static str) -> impl Iterator<Item = Labelled> {
    file.lines().filter_map(|line| line.split_once("| ")).map(|(labels, text)| Labelled {
        labels: labels.split_whitespace().filter(|label| *label != "~").collect(),
        text: text.replace("\\n", "\n"),
        is_misread: labels.starts_with('~'),
    })
}

/// Fails unless exactly the marked passages are misread, and the docs give the resulting counts.
pub fn assert_readings(file: &'static str, read: impl Fn(&str) -> BTreeSet<&str>) {
    let (mut right, mut spurious, mut missed, mut surprises) = (0, 0, 0, Vec::new());
    for Labelled { labels, text, is_misread } in passages(file) {
        let found = read(&text);
        let agreed = found.iter().filter(|label| labels.contains(*label)).count();
        (right, spurious, missed) = (right + agreed, spurious + found.len() - agreed, missed + labels.len() - agreed);
        if is_misread == (found == labels) {
            surprises.push(format!("{found:?} in {text:?}"));
        }
    }
    assert!(surprises.is_empty(), "{surprises:#?}");
    let row = format!("| {} | {right} | {spurious} | {missed} |", passages(file).count());
    assert!(include_str!("../../../../docs/rules.md").contains(&row), "docs/rules.md should say {row}");
}
