//! The texts that a writing call put into files. Tools name their arguments alike, so the shape tells.

use super::patch;
use crate::{Call, EffectKind, FileEdit};
use serde_json::Value;

const BEFORE: [&str; 3] = ["old_string", "oldString", "old_str"];
const AFTER: [&str; 6] = ["new_string", "newString", "new_str", "content", "file_text", "new_source"];

impl Call {
    /// What it asked to have written, with any cut marked in the text. A command's writes are not known this closely.
    pub fn file_edits(&self) -> Vec<FileEdit> {
        let written = self.effects.iter().filter(|effect| effect.kind == EffectKind::Write);
        let Some(path) = written.filter_map(|effect| effect.target.as_deref()).next() else { return Vec::new() };
        let input = self.marked_input();
        let arguments: Value = serde_json::from_str(&input).unwrap_or_default();
        let edit = |fields: &Value| {
            let text = |keys: &[&str]| keys.iter().find_map(|key| fields[key].as_str()).map(String::from);
            Some(FileEdit { path: path.into(), before: text(&BEFORE), after: text(&AFTER)? })
        };
        let replacements = arguments["edits"].as_array().map_or(std::slice::from_ref(&arguments), Vec::as_slice);
        let edits: Vec<FileEdit> = replacements.iter().filter_map(edit).collect();
        // A cut may have taken a file's heading, and its lines would then seem to be another file's.
        let is_readable_patch = self.input_cuts.is_empty() || self.effects.len() == 1;
        match patch::within(&input).filter(|_| edits.is_empty() && is_readable_patch) {
            Some(patch) => patch::edits(&patch),
            None => edits,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Effect;
    use serde_json::json;

    fn edit(path: &str, before: Option<&str>, after: &str) -> FileEdit {
        FileEdit { path: path.into(), before: before.map(Into::into), after: after.into() }
    }

    #[test]
    fn replacements_and_whole_files_become_edits() {
        let effects = vec![Effect::certain(EffectKind::Write, "a.py")];
        let call = |input: Value| Call { input: input.to_string().into(), effects: effects.clone(), ..Call::default() };
        assert_eq!(call(json!({"content": "x"})).file_edits(), [edit("a.py", None, "x")]);
        let several = call(json!({"edits": [{"oldString": "1", "newString": "2"}]}));
        assert_eq!(several.file_edits(), [edit("a.py", Some("1"), "2")]);
    }

    #[test]
    fn a_patch_is_read_bare_and_from_a_string() {
        let patch = "*** Begin Patch\n*** Add File: n.py\n+new\n*** Update File: a.py\n*** Move to: b.py\n@@ f\n keep\n-1\n+2\n\
                     *** Delete File: d.py\n*** End Patch";
        let effects = patch::effects(patch);
        let kinds: Vec<_> = effects.iter().map(|effect| (effect.kind, effect.target.as_deref().unwrap())).collect();
        let (write, remove) = (EffectKind::Write, EffectKind::Remove);
        assert_eq!(kinds, [(write, "n.py"), (remove, "a.py"), (write, "b.py"), (remove, "d.py")]);
        for input in [patch.to_owned(), format!("await tools.apply_patch({});", json!(patch))] {
            let call = Call { input: input.into(), effects: effects.clone(), ..Call::default() };
            assert_eq!(call.file_edits(), [edit("n.py", None, "new\n"), edit("b.py", Some("keep\n1\n"), "keep\n2\n")]);
        }
    }
}
