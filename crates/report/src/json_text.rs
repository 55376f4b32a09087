//! Edits a value's JSON as text, which costs a fraction of building its tree.

use serde::Serialize;

#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    Key,
    String,
    /// An array or an object, with the edits inside it made.
    Group,
}

/// The value as JSON, with each piece replaced by what `edit` gives for its JSON, if anything.
///
/// `edit` also gets the names of the fields that lead to the piece, the outermost first.
pub fn edited(value: &impl Serialize, mut edit: impl FnMut(Piece, &[&str], &str) -> Option<String>) -> String {
    let json = serde_json::to_string(value).expect("the model has only string keys");
    let (bytes, mut output, mut open) = (json.as_bytes(), String::new(), Vec::new());
    let (mut at, mut copied, mut path) = (0, 0, Vec::new());
    while let Some(&byte) = bytes.get(at) {
        let here = output.len() + at - copied;
        at += 1;
        let (piece, start) = match byte {
            b'"' => {
                let inside = at;
                at = string_end(bytes, at);
                let is_key = bytes.get(at) == Some(&b':');
                if let Some(field) = path.last_mut().filter(|_| is_key) {
                    *field = &json[inside..at - 1];
                }
                (if is_key { Piece::Key } else { Piece::String }, here)
            }
            b']' | b'}' => {
                path.truncate(path.len() - usize::from(byte == b'}'));
                (Piece::Group, open.pop().expect("it was opened"))
            }
            b'[' | b'{' => {
                path.extend((byte == b'{').then_some(""));
                open.push(here);
                continue;
            }
            _ => continue,
        };
        output.push_str(&json[std::mem::replace(&mut copied, at)..at]);
        if let Some(replacement) = edit(piece, &path, &output[start..]) {
            output.truncate(start);
            output.push_str(&replacement);
        }
    }
    output + &json[copied..]
}

/// Just past the closing quote.
fn string_end(json: &[u8], mut at: usize) -> usize {
    loop {
        at += memchr::memchr2(b'"', b'\\', &json[at..]).expect("it is closed");
        match json[at] {
            b'"' => return at + 1,
            _ => at += 2,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_are_edited_from_the_inside_out() {
        let value = serde_json::json!({ "a\"]": ["x\\", { "b": 1 }], "c": "}:" });
        let mut seen = Vec::new();
        let output = edited(&value, |piece, _, json| {
            seen.push(json.to_owned());
            (piece == Piece::String).then(|| "0".into())
        });
        assert_eq!(output, r#"{"a\"]":[0,{"b":1}],"c":0}"#);
        assert_eq!(
            seen,
            [r#""a\"]""#, r#""x\\""#, r#""b""#, r#"{"b":1}"#, r#"[0,{"b":1}]"#, r#""c""#, r#""}:""#, &output]
        );
    }
}
