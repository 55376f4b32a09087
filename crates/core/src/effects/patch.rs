//! Reads the patch format in which OpenAI's models edit files, whichever harness applies it.

use crate::{Effect, EffectKind, FileEdit};

const OPENING: &str = "*** Begin Patch";

/// The patch in a call's arguments: the text itself, or a string in JSON or in a script.
pub fn within(arguments: &str) -> Option<String> {
    let start = arguments.find(OPENING)?;
    if !arguments[start + OPENING.len()..].starts_with('\\') {
        return Some(arguments[start..].into());
    }
    let quoted = format!("\"{}", &arguments[start..]);
    serde_json::Deserializer::from_str(&quoted).into_iter().next()?.ok()
}

pub fn effects(patch: &str) -> Vec<Effect> {
    let mut effects: Vec<Effect> = Vec::new();
    for (action, path) in patch.lines().filter_map(heading) {
        if let Some(source) = effects.last_mut().filter(|_| action == "Move to") {
            source.kind = EffectKind::Remove;
        }
        let kind = if action == "Delete File" { EffectKind::Remove } else { EffectKind::Write };
        effects.push(Effect::certain(kind, path));
    }
    effects
}

/// An edit for each added file and each hunk.
pub(super) fn edits(patch: &str) -> Vec<FileEdit> {
    let mut edits: Vec<FileEdit> = Vec::new();
    let blank = |path: &str, is_new: bool| FileEdit {
        path: path.into(),
        before: (!is_new).then(String::new),
        after: String::new(),
    };
    for line in patch.lines().take_while(|line| !line.starts_with("*** End Patch")) {
        match (heading(line), edits.last_mut()) {
            (Some((action, path)), _) => edits.push(blank(path, action == "Add File")),
            (None, Some(edit)) if line.starts_with("@@") => {
                let next = blank(&edit.path, false);
                edits.push(next);
            }
            (None, Some(edit)) if !line.starts_with("***") => {
                let text = [line.strip_prefix(['+', '-', ' ']).unwrap_or(line), "\n"];
                edit.before.iter_mut().filter(|_| !line.starts_with('+')).for_each(|before| before.extend(text));
                edit.after.extend(text.into_iter().filter(|_| !line.starts_with('-')));
            }
            _ => {}
        }
    }
    edits.retain(|edit| edit.before.as_ref() != Some(&edit.after));
    edits
}

fn heading(line: &str) -> Option<(&str, &str)> {
    let (action, path) = line.strip_prefix("*** ")?.split_once(": ")?;
    matches!(action, "Add File" | "Update File" | "Delete File" | "Move to").then(|| (action, path.trim()))
}
