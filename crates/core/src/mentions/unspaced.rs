//! Chinese, Japanese and Korean, where particles and verbs stand against the name with no space.

use super::Force;
use super::frames::REACH;
use super::names::{Group, Shape};
use crate::prose::words::TOOL_NOUNS;
use crate::prose::{Token, is_unspaced};

const NEGATIONS: [&str; 17] = [
    "禁止",
    "ないで",
    "しない",
    "わない",
    "わず",
    "ません",
    "不可",
    "不要",
    "不得",
    "不能",
    "不使用",
    "没有",
    "请勿",
    "금지",
    "않",
    "마세요",
    "말 ",
];
const BEFORE: [&str; 7] = ["使用", "调用", "呼叫", "通过", "利用", "用", "执行"];
const AFTER: [&str; 19] = [
    "ツール",
    "を使",
    "を呼",
    "を実行",
    "を活用",
    "で",
    "にて",
    "による",
    "により",
    "によって",
    "経由",
    "工具",
    "도구",
    "를",
    "을",
    "로",
    "으로",
    "사용",
    "호출",
];

pub(super) fn applies(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| !token.literal && token.text.starts_with(is_unspaced))
}

pub(super) fn force(tokens: &[Token], group: &Group) -> Option<Force> {
    let is_break = |token: &&Token| token.is(", ; — ( )");
    let before = tokens[..group.tokens.start].iter().rev().take(REACH).take_while(|token| !is_break(token));
    let after = tokens[group.after..].iter().take(REACH).take_while(|token| !is_break(token));
    if before.chain(after).any(|token| token.is("✗") || NEGATIONS.iter().any(|word| token.text.contains(word))) {
        return None;
    }
    let previous = group.tokens.start.checked_sub(1).map_or("", |index| tokens[index].text);
    let next = tokens.get(group.after).map_or("", |token| token.text);
    let called_tool = group.called_tool || ["ツール", "工具", "도구"].iter().any(|word| next.starts_with(word));
    let is_means =
        BEFORE.iter().any(|word| previous.ends_with(word)) || AFTER.iter().any(|word| next.starts_with(word));
    let is_called = group.names.iter().any(|(index, _)| tokens[*index].arguments.is_some());
    let is_object = next.starts_with('を') && (called_tool || group.shape() >= Shape::Jargon);
    if is_object || is_means && (called_tool || group.shape() >= Shape::Verb) {
        Some(Force::Ordered)
    } else {
        let is_listed = matches!(&tokens[..group.tokens.start], [label, _] if label.among(&TOOL_NOUNS));
        (group.shape() == Shape::Qualified || is_listed || group.shape() >= Shape::Jargon && is_called)
            .then_some(Force::Implied)
    }
}
