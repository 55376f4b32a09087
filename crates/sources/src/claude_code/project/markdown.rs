//! What the harness makes of the Markdown in an instruction file.

use pulldown_cmark::{Event, Parser, Tag};
use regex::Regex;
use std::sync::LazyLock;

/// The `@path` references outside code and comments.
pub fn imports(markdown: &str) -> Vec<String> {
    if !markdown.contains('@') {
        return Vec::new();
    }
    let mut prose = String::new();
    let mut code_until = 0;
    for (event, at) in Parser::new(markdown).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) => code_until = at.end,
            Event::Text(text) if at.start >= code_until => prose.push_str(&text),
            _ => prose.push(' '),
        }
    }
    // A backslash keeps a space inside a path.
    let prose = prose.replace("\\ ", "\0");
    let paths = prose.split_whitespace().filter_map(|word| word.strip_prefix('@')?.split('#').next());
    paths.filter(|path| !path.is_empty()).map(|path| path.replace('\0', " ")).collect()
}

/// Comments that open a block are removed, with any others in that block. Those inside a paragraph or in code stay.
pub fn without_comments(markdown: &str) -> String {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?s)<!--.*?-->").expect("the pattern is valid"));
    let (mut kept, mut from) = (String::new(), 0);
    for (event, block) in Parser::new(markdown).into_offset_iter() {
        let html = &markdown[block.clone()];
        if event != Event::Start(Tag::HtmlBlock) || !html.trim_start().starts_with("<!--") || block.start < from {
            continue;
        }
        kept.push_str(&markdown[from..block.start]);
        let words = COMMENT.replace_all(html, "");
        from = block.end;
        if words.trim().is_empty() {
            from = markdown.len() - markdown[from..].trim_start_matches(['\r', '\n']).len();
        } else {
            kept.push_str(&words);
        }
    }
    kept + &markdown[from..]
}
