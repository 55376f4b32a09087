//! Recognises trace files, and loads each of their encodings.

use super::protobuf::{self, FIRST_BYTE};
use super::span::Spans;
use crate::family::files::holds_secrets;
use crate::followed::{self, load_lines};
use crate::lines::{Records, Tail};
use crate::{LogFile, compressed};
use rayon::prelude::*;
use serde_json::value::RawValue;
use std::io::{self, Read};
use std::path::Path;

/// Room for a resource's attributes, which come before the first span.
const HEAD_BYTES: u64 = 8 << 10;
const EXTENSIONS: [&str; 10] = ["jsonl", "ndjson", "pb", "binpb", "proto", "protobuf", "otlp", "bin", "gz", "zst"];
/// Credentials are JSON too, so in a folder a `.json` file is opened only if it or its folder is named like a trace.
const HINTS: [&str; 5] = ["trace", "span", "otlp", "otel", "telemetry"];
const TOP_KEYS: [&str; 5] = ["resourceSpans", "resource_spans", "batches", "resourceLogs", "resource_logs"];

enum Encoding {
    Lines,
    /// JSON that is indented, or a list of exports.
    Document,
    Protobuf,
    /// The Collector's `format: proto`: each message follows its length.
    Framed,
}

/// The trace files at or under `path`.
pub fn find(path: &Path) -> Vec<LogFile> {
    let is_named = path.is_file();
    let hints = |name: &str| HINTS.iter().any(|hint| name.to_lowercase().contains(hint));
    let is_candidate = |file: &LogFile| {
        let mut names = file.path.iter().rev().take(2).filter_map(|name| name.to_str());
        match file.path.extension().and_then(|extension| extension.to_str()) {
            _ if is_named => true,
            Some("json") => names.any(hints),
            extension => extension.is_some_and(|extension| EXTENSIONS.contains(&extension)),
        }
    };
    let files = LogFile::under(path, |name| !holds_secrets(name));
    files.into_par_iter().filter(|file| is_candidate(file) && encoding(&file.path).is_some()).collect()
}

pub fn load(path: &Path, tail: &mut Tail<Spans>) -> io::Result<()> {
    let is_framed = match encoding(path) {
        None | Some(Encoding::Lines) => return load_lines(path, tail),
        Some(Encoding::Document) => return load_document(path, tail),
        Some(encoding) => matches!(encoding, Encoding::Framed),
    };
    *tail = Tail::default();
    let bytes = followed::whole(compressed::open(path)?)?;
    let mut is_sound = is_framed || take(&bytes, &mut tail.records);
    let mut frames = if is_framed { &bytes[..] } else { &[] };
    while let Some((length, rest)) = frames.split_first_chunk() {
        let (frame, rest) = rest.split_at(rest.len().min(u32::from_be_bytes(*length) as usize));
        is_sound &= compressed::unpacked(frame)
            .and_then(followed::whole)
            .is_ok_and(|message| take(&message, &mut tail.records));
        frames = rest;
    }
    is_sound.then_some(()).ok_or_else(|| io::Error::other("part of the protobuf is cut short or damaged"))
}

/// Adds one export in either encoding, and says whether all of it was sound.
fn take(message: &[u8], spans: &mut Spans) -> bool {
    if message.starts_with(b"{") {
        return std::str::from_utf8(message).is_ok_and(|json| spans.push(json).is_ok());
    }
    let (export, is_sound) = protobuf::decode(message);
    spans.add(export);
    is_sound
}

fn load_document(path: &Path, tail: &mut Tail<Spans>) -> io::Result<()> {
    *tail = Tail::default();
    let text = followed::document(path)?;
    for value in serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>() {
        let value = value?;
        for export in serde_json::from_str(value.get()).unwrap_or_else(|_| vec![value]) {
            tail.records.push(export.get())?;
        }
    }
    Ok(())
}

fn encoding(path: &Path) -> Option<Encoding> {
    let mut head = Vec::with_capacity(HEAD_BYTES as usize);
    // A compressed file that is cut short still gives its start.
    let _ = compressed::open(path).ok()?.take(HEAD_BYTES).read_to_end(&mut head);
    let is_padding = |character: char| character.is_whitespace() || "\u{feff}\0".contains(character);
    let names_spans = |bytes: &[u8]| {
        TOP_KEYS.iter().any(|key| memchr::memmem::find(bytes, format!("\"{key}\"").as_bytes()).is_some())
    };
    let start = String::from_utf8_lossy(&head[..head.len().min(256)]);
    let start = start.trim_start_matches(is_padding);
    let first_key = start.trim_start_matches(|character| is_padding(character) || "[{".contains(character));
    if first_key.strip_prefix('"').is_some_and(|key| TOP_KEYS.iter().any(|known| key.starts_with(known))) {
        let opening = &start[..start.len() - first_key.len()];
        return Some(if opening.contains(['[', '\n']) { Encoding::Document } else { Encoding::Lines });
    }
    match &head[..] {
        [FIRST_BYTE, ..] if protobuf::is_export(&head) => Some(Encoding::Protobuf),
        [0..8, _, _, _, frame @ ..] => {
            let mut message = Vec::new();
            let _ = compressed::unpacked(frame).ok()?.take(HEAD_BYTES).read_to_end(&mut message);
            // A zstd block gives nothing until all of it is there.
            (protobuf::is_export(&message) || names_spans(&message) || compressed::is_compressed(frame))
                .then_some(Encoding::Framed)
        }
        // The Collector writes metrics to the same file, and one of those may come first.
        _ => start.starts_with("{\"resourceMetrics\"").then_some(Encoding::Lines),
    }
}
