//! Splits a Markdown file into front matter and body, as leniently as harnesses do.
//!
//! One file in ten is not valid YAML, so each key is parsed alone, and one that fails keeps the text of its line.

use serde_json::Value;

#[derive(Debug)]
pub struct Document<'a> {
    /// The block with its `---` lines; empty if the file has none.
    pub front_matter: &'a str,
    pub entries: Vec<Entry<'a>>,
    /// What follows the front matter, trimmed.
    pub body: &'a str,
    /// The line of the file on which `body` starts.
    pub body_line: usize,
}

#[derive(Debug)]
pub struct Entry<'a> {
    pub key: &'a str,
    pub line: usize,
    /// What stands after the colon on the key's own line.
    pub inline: &'a str,
    /// The value by YAML's rules, or nothing if it breaks them.
    pub yaml: Option<Value>,
    /// The line at which it breaks them, which in a list or a map is not the key's.
    pub invalid_line: Option<usize>,
}

impl<'a> Document<'a> {
    pub fn parse(file: &'a str) -> Self {
        let file = file.strip_prefix('\u{feff}').unwrap_or(file);
        let lines: Vec<(usize, &str)> = offset_lines(file).take_while(|_| file.starts_with("---")).collect();
        let is_fence = |(_, line): &(usize, &str)| line.trim_end() == "---";
        let closing = lines.first().filter(|first| is_fence(first)).and_then(|_| lines[1..].iter().position(is_fence));
        let (inside, end) =
            closing.map_or((&[][..], 0), |at| (&lines[1..=at], lines[at + 1].0 + lines[at + 1].1.len()));
        let body = file[end..].trim_start();
        Self {
            front_matter: file[..end].trim_end(),
            entries: entries(file, inside),
            body_line: 1 + file[..file.len() - body.len()].matches('\n').count(),
            body: body.trim_end(),
        }
    }

    /// For a file without front matter that seems meant to have some: what is wrong with it, and what to change.
    pub fn misplaced_front_matter(&self) -> Option<(&'static str, &'static str)> {
        if self.front_matter.is_empty()
            && self.body.starts_with("```")
            && self.body.lines().nth(1).is_some_and(|line| line.trim_end() == "---")
        {
            return Some(("The front matter is inside a code fence", "Remove the fence's first and last lines."));
        }
        let opening = || self.body.lines().take(12).take_while(|line| !line.starts_with("```"));
        let first_key = opening().next().filter(|_| self.front_matter.is_empty()).map(key_and_value)?;
        if first_key.is_some_and(|(key, _)| ["name", "description"].contains(&key)) {
            return Some(("The front matter is not opened", "Put its keys between two lines that hold only `---`."));
        }
        opening().skip_while(|line| line.trim_end() != "---").nth(1).and_then(key_and_value)?;
        let is_at_top = self.body_line == 1 && self.body.starts_with("---");
        Some(match is_at_top {
            true => ("The front matter is not closed", "End it with a line that holds only `---`."),
            false => ("The front matter does not start on the first line", "Move it to the very top of the file."),
        })
    }

    /// The last entry with this key, as a repeated key overrides.
    pub fn get(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries.iter().rfind(|entry| entry.key == key)
    }

    /// The key's value as text, unless it is absent or blank.
    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(Entry::text).filter(|text| !text.is_empty())
    }
}

impl Entry<'_> {
    pub fn text(&self) -> String {
        match &self.yaml {
            Some(Value::String(text)) => text.trim().into(),
            Some(Value::Null) => String::new(),
            Some(scalar @ (Value::Bool(_) | Value::Number(_))) => scalar.to_string(),
            _ => self.inline.into(),
        }
    }

    /// The value as a list, whether it is written as one or as names with commas between.
    pub fn list(&self) -> Vec<String> {
        match &self.yaml {
            Some(Value::Array(items)) => items.iter().filter_map(Value::as_str).flat_map(split_names).collect(),
            _ => split_names(&self.text()),
        }
    }
}

/// Splits at commas and white space, except inside brackets as in `Agent(planner, tester)`.
pub fn split_names(list: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let separates = |character: char| {
        depth = (depth + usize::from(character == '(')).saturating_sub(usize::from(character == ')'));
        depth == 0 && (character == ',' || character.is_whitespace())
    };
    list.split(separates).filter(|name| !name.is_empty()).map(Into::into).collect()
}

fn offset_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |offset, line| Some((std::mem::replace(offset, *offset + line.len()), line)))
}

fn entries<'a>(file: &'a str, lines: &[(usize, &'a str)]) -> Vec<Entry<'a>> {
    let mut number = 2;
    let blocks = lines.chunk_by(|_, (_, next)| key_and_value(next).is_none());
    let entry = |block: &[(usize, &'a str)]| {
        let line = number;
        number += block.len();
        let (key, inline) = key_and_value(block[0].1)?;
        let (last_start, last) = block[block.len() - 1];
        let (yaml, lines_on) = match serde_saphyr::from_str::<Value>(&file[block[0].0..last_start + last.len()]) {
            Ok(mut mapping) => (mapping.get_mut(key).map(Value::take), 0),
            Err(error) => (None, error.location().map_or(1, |at| at.line() as usize).clamp(1, block.len()) - 1),
        };
        Some(Entry { key, line, inline, invalid_line: yaml.is_none().then_some(line + lines_on), yaml })
    };
    blocks.filter_map(entry).collect()
}

fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let is_name = |character: char| character.is_alphanumeric() || "_-".contains(character);
    (key.starts_with(char::is_alphabetic) && key.trim_end().chars().all(is_name))
        .then(|| (key.trim_end(), value.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_is_not_yaml_keeps_its_line_and_spares_the_others() {
        let file = "---\nname: sql\ndescription: Checks SQL. Example: user: \"look\"\ntools:\n  - Read\n  - Grep\n---\n\nBody.\n";
        let document = Document::parse(file);
        assert_eq!(document.text("description").unwrap(), "Checks SQL. Example: user: \"look\"");
        assert_eq!(
            document.get("tools").map(|tools| (tools.line, tools.list())),
            Some((4, vec!["Read".into(), "Grep".into()]))
        );
        assert_eq!((document.body, document.body_line), ("Body.", 9));
    }

    #[test]
    fn a_fault_inside_a_list_has_its_own_line() {
        let document = Document::parse("---\nname: a\nsteps:\n  - label: One\n    prompt: Do this: now\n---\n");
        assert_eq!(Vec::from_iter(document.entries.iter().map(|entry| entry.invalid_line)), [None, Some(5)]);
    }

    #[test]
    fn a_file_saved_on_windows_has_the_same_values() {
        let document =
            Document::parse("\u{feff}---\r\nname: a # mine\r\ntools: Agent(x, y), Bash(git log:*)\r\n---\r\nBody.\r\n");
        assert_eq!(document.text("name").unwrap(), "a");
        assert_eq!(document.get("tools").unwrap().list(), ["Agent(x, y)", "Bash(git log:*)"]);
        assert_eq!(document.body, "Body.");
    }

    #[test]
    fn a_fence_around_the_file_is_named_as_the_cause() {
        let fenced = Document::parse("```chatagent\n---\nname: a\n---\nHelp.\n```\n").misplaced_front_matter();
        assert_eq!(fenced.map(|(cause, _)| cause), Some("The front matter is inside a code fence"));
    }

    #[test]
    fn a_block_that_is_not_at_the_top_is_body() {
        let document = Document::parse("# Role\n---\nname: a\n---\n");
        assert!(document.entries.is_empty() && document.body.starts_with("# Role"));
    }
}
