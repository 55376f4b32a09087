//! Finds the places where prose directs its reader to a tool.
//!
//! Matching names alone is wrong more often than right, so a name counts only in a frame that gives it as the thing to
//! call, in a clause that is addressed to the reader and not negated, outside quoted material.
//!
//! Invariant: in doubt there is no mention. A false accusation is worse than a missed one.

mod clauses;
mod code;
mod frames;
mod names;
mod setting;
mod unspaced;
mod unverbed;
mod verbed;

pub(crate) use names::Lexicon;

use crate::prose::{self, BlockKind, Remembered};
use crate::{Span, Text, Tools};
use setting::Setting;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mention {
    pub name: Span,
    pub sentence: Span,
    pub force: Force,
}

/// How firmly the text asks for the tool, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Force {
    /// The text allows for its absence: "if it is available", "when you use it".
    Optional,
    /// It is listed or shown as the way to work, without an order.
    Implied,
    Ordered,
}

thread_local! {
    static REMEMBERED: RefCell<Remembered<Vec<Mention>>> = RefCell::new(Remembered::new());
}

/// The tools that `text` directs its reader to, in order. `tools` supplies the names that are known.
pub fn find(text: &str, tools: &Tools) -> Vec<Mention> {
    read(text, &Lexicon::new(tools))
}

pub(crate) fn read_shared(text: &Text, lexicon: &Lexicon) -> Rc<Vec<Mention>> {
    REMEMBERED.with_borrow_mut(|remembered| remembered.get(text, lexicon.fingerprint(), || read(text, lexicon)))
}

pub(crate) fn read(text: &str, lexicon: &Lexicon) -> Vec<Mention> {
    let candidates = lexicon.candidates(text);
    if candidates.is_empty() {
        return Vec::new();
    }
    let blocks = prose::blocks(text);
    let mut mentions = Vec::new();
    let mut stances = setting::Stances::new(&blocks);
    for (index, block) in blocks.iter().enumerate() {
        let next = candidates.partition_point(|&at| at < block.span.start);
        if block.quoted || block.is_header || candidates.get(next).is_none_or(|&at| at >= block.span.end) {
            continue;
        }
        let setting = Setting::of(index, &mut stances, lexicon);
        let found = match block.kind {
            BlockKind::Tag => continue,
            BlockKind::Code { language, .. } => code::read(&blocks[index..], language, &setting, lexicon),
            _ => frames::read(block.text, &setting, lexicon),
        };
        let shift = |span: Span| Span::new(block.span.start + span.start, block.span.start + span.end);
        mentions.extend(found.into_iter().map(|it| Mention {
            name: shift(it.name),
            sentence: shift(it.sentence),
            ..it
        }));
    }
    mentions
}
