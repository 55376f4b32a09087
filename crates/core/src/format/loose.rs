//! The last resort, for a form that no layout describes: keys and short lines, in and after a sentence.
//!
//! Such names are uncertain, so an answer that uses half of them, anywhere, follows the format.

use super::fields::{is_shouted, label};
use super::layouts::{Kind, Layout};
use crate::prose::{self, Block, BlockKind, Token};
use regex::Regex;
use std::sync::LazyLock;

const MOST_BLOCKS: usize = 12;
const LONGEST_LINE: usize = 160;
const FEWEST_NAMES: usize = 3;

/// `following` is empty unless the sentence ends its block.
pub(super) fn layout(text: &str, sentence: &[Token], following: &[Block]) -> Option<Layout> {
    let is_open = !sentence.last()?.is(". ! ?") || sentence.iter().any(|it| it.is("follows below"));
    let is_short = |block: &&Block| block.text.lines().all(|line| line.len() <= LONGEST_LINE);
    let below = following.iter().take(if is_open { MOST_BLOCKS } else { 0 }).take_while(is_short);
    let below: Vec<_> = below.map(names_in).take_while(|names| !names.is_empty()).collect();
    let written = &text[sentence[0].span.start..sentence.last()?.span.end];
    let is_name = |it: &&Token| it.literal && !it.text.contains(['.', '/']) || is_shouted(it.text);
    let own = sentence[1..].iter().filter(is_name).map(|it| it.text);
    let names = own.chain(keys(written).filter(|_| is_code(written))).chain(below.iter().flatten().copied());
    let is_marked = is_code(written) || following[..below.len()].iter().any(|block| is_code(block.text));
    let layout = Layout::new(Kind::Loose, names, &[]).filter(|it| is_marked || it.fields.len() >= FEWEST_NAMES)?;
    Some(Layout { length: below.len(), ..layout })
}

fn is_code(text: &str) -> bool {
    text.contains(['=', '<', '{']) || text.contains(":\"")
}

fn names_in<'a>(block: &Block<'a>) -> Vec<&'a str> {
    let name = |line: &'a str| {
        let line = prose::marked(line.trim()).1;
        let is_title = line.split(' ').count() <= 5 && !line.ends_with(['.', '。']);
        label(line).or(is_title.then(|| line.rsplit([':', '.']).next().unwrap_or(line)))
    };
    match block.kind {
        BlockKind::Row => block.text.split('|').collect(),
        _ if block.is_code() || is_code(block.text) => keys(block.text).chain([""]).collect(),
        _ => block.text.lines().filter_map(name).collect(),
    }
}

/// `name:`, `name=`, `"name"` and `<name>`.
fn keys(text: &str) -> impl Iterator<Item = &str> {
    static KEYS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"([A-Za-z_]+)\s*[:=]|["<]([a-z_]+)[">]"#).expect("the pattern is valid"));
    KEYS.captures_iter(text).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
}
