//! Ordered tables of named patterns and vetoes, on which every reading of prose is built.
//!
//! A reading splits text into subjects, such as clauses or names in their sentences, and asks its table about each. The
//! first row that fits decides: a pattern gives the subject a meaning, and a veto says that it has none. A finding
//! records that row's name, so a false alarm leads straight to the row to mend.
//!
//! Invariant: every row has examples, and a test shows that this row, and no earlier one, decides them.

use super::Token;
use super::screen::Screen;
use super::shape::{Classes, Matched, Shape};
use std::ops::Range;
use std::sync::OnceLock;

/// One way of reading prose: what its rows look at, and what they conclude.
pub(crate) trait Reading: 'static {
    type Subject<'a>;
    type Meaning: Copy + 'static;

    /// The tokens that shapes are matched against.
    fn tokens<'a>(subject: &'a Self::Subject<'_>) -> &'a [Token<'a>];

    /// The tokens that `@` stands for in a shape.
    fn focus(_subject: &Self::Subject<'_>) -> Range<usize> {
        0..0
    }
}

type Condition<R> = for<'a> fn(&<R as Reading>::Subject<'a>, &Matched) -> bool;

pub(crate) struct Row<R: Reading> {
    name: &'static str,
    /// None for a veto.
    meaning: Option<R::Meaning>,
    shape: &'static str,
    condition: Option<Condition<R>>,
    #[cfg_attr(not(test), expect(dead_code, reason = "they stand beside the row, and only its test reads them"))]
    examples: &'static [&'static str],
}

pub(crate) struct Table<R: Reading> {
    classes: Classes,
    rows: &'static [Row<R>],
    /// Parsed on first use, so that a command which reads no prose pays nothing.
    shapes: OnceLock<(Vec<Shape>, Screen)>,
}

/// What the first row that fits says of a subject.
pub(crate) struct Decision<M> {
    pub row: &'static str,
    /// None if the row is a veto.
    pub meaning: Option<M>,
    pub matched: Matched,
}

impl<R: Reading> Row<R> {
    pub(crate) const fn pattern(name: &'static str, meaning: R::Meaning) -> Self {
        Self { meaning: Some(meaning), ..Self::veto(name) }
    }

    pub(crate) const fn veto(name: &'static str) -> Self {
        Self { name, meaning: None, shape: "", condition: None, examples: &[] }
    }

    /// The words that it needs, in the notation of `shape.rs`. A row without a shape fits any words.
    pub(crate) const fn shape(self, shape: &'static str) -> Self {
        Self { shape, ..self }
    }

    /// What it needs besides the words, such as the heading that they stand under.
    pub(crate) const fn when(self, condition: Condition<R>) -> Self {
        Self { condition: Some(condition), ..self }
    }

    pub(crate) const fn examples(self, examples: &'static [&'static str]) -> Self {
        Self { examples, ..self }
    }
}

impl<R: Reading> Table<R> {
    pub(crate) const fn new(classes: Classes, rows: &'static [Row<R>]) -> Self {
        Self { classes, rows, shapes: OnceLock::new() }
    }

    fn parsed(&self) -> &(Vec<Shape>, Screen) {
        self.shapes.get_or_init(|| {
            let shapes: Vec<Shape> = self.rows.iter().map(|row| Shape::parse(row.shape, self.classes)).collect();
            let screen = Screen::of(&shapes);
            (shapes, screen)
        })
    }

    /// Whether the shape of some pattern matches. If none does, the table gives these tokens no meaning.
    pub(crate) fn may_fit(&self, tokens: &[Token]) -> bool {
        let (shapes, screen) = self.parsed();
        let fits = |row: usize| self.rows[row].meaning.is_some() && shapes[row].matches(tokens, 0..0).next().is_some();
        screen.rows(tokens).any(fits)
    }

    pub(crate) fn decide(&self, subject: &R::Subject<'_>) -> Option<Decision<R::Meaning>> {
        let (shapes, screen) = self.parsed();
        let (tokens, focus) = (R::tokens(subject), R::focus(subject));
        let decide = |index: usize| {
            let row = &self.rows[index];
            let holds = |matched: &Matched| row.condition.is_none_or(|condition| condition(subject, matched));
            let matched = shapes[index].matches(tokens, focus.clone()).find(holds)?;
            Some(Decision { row: row.name, meaning: row.meaning, matched })
        };
        // Shapes around a focus look at a few tokens only, and a sentence may have thousands of foci.
        if focus.is_empty() { screen.rows(tokens).find_map(decide) } else { (0..shapes.len()).find_map(decide) }
    }

    /// Runs every row's examples. `deciding_rows` reads a text, and names the row of each decision that it made.
    #[cfg(test)]
    pub(crate) fn assert_examples(&self, deciding_rows: impl Fn(&str) -> Vec<&'static str>) {
        let mut faults = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            if row.examples.is_empty() || self.rows[..index].iter().any(|earlier| earlier.name == row.name) {
                faults.push(format!("{} needs examples, and a name of its own", row.name));
            }
            for example in row.examples {
                let rows = deciding_rows(example);
                if !rows.contains(&row.name) {
                    faults.push(format!("{}: {example:?} was decided by {rows:?}", row.name));
                }
            }
        }
        assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prose::{Class, tokens};

    struct Bans;

    impl Reading for Bans {
        type Subject<'a> = Vec<Token<'a>>;
        type Meaning = ();

        fn tokens<'a>(subject: &'a Self::Subject<'_>) -> &'a [Token<'a>] {
            subject
        }
    }

    static BANS: Table<Bans> = Table::new(
        &[("NEVER", Class::OneOf("never|do_not"))],
        &[
            Row::veto("reminder").shape("NEVER forget").examples(&["Never forget to push."]),
            Row::<Bans>::pattern("ban", ())
                .shape("NEVER { _ }")
                .when(|tokens, matched| !tokens[matched.captures[0].start].is_mark())
                .examples(&["Do not push.", "Never, and I mean never push."]),
        ],
    );

    #[test]
    fn the_first_row_that_fits_decides() {
        BANS.assert_examples(|text| BANS.decide(&tokens(text)).map(|it| it.row).into_iter().collect());
        assert!(BANS.decide(&tokens("Never forget it.")).is_some_and(|it| it.meaning.is_none()));
        assert!(BANS.decide(&tokens("Never!")).is_none());
    }

    #[test]
    #[should_panic(expected = "was decided by")]
    fn an_example_that_its_row_does_not_decide_fails() {
        BANS.assert_examples(|_| vec!["ban"]);
    }
}
