//! OpenTelemetry traces in OTLP JSON or protobuf, in the GenAI and OpenInference conventions.
//!
//! A trace is a run. An agent's first model span is the record of what it was told; nothing is read from disk.

mod files;
mod messages;
mod opening;
mod protobuf;
mod replay;
mod request;
mod run;
mod span;
mod tool_table;
mod tree;
mod wire;

use crate::followed::Followed;
use crate::{Context, Harness, LogFile, LogSet, Machine, Reader, Reading};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use span::{Span, Spans};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const NAME: &str = "otlp";

pub struct Otlp;

impl Harness for Otlp {
    fn name(&self) -> &'static str {
        NAME
    }

    fn newest_known_release(&self) -> Option<&'static str> {
        None
    }

    fn usual_folders(&self, _machine: &Machine) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The files of one folder are read together, because an exporter may spread one trace over several.
    fn find(&'static self, path: &Path) -> Vec<LogSet> {
        let mut sets: BTreeMap<PathBuf, Vec<LogFile>> = BTreeMap::new();
        for file in files::find(path) {
            let key = file.path.parent().filter(|_| file.path != path).unwrap_or(path);
            sets.entry(key.into()).or_default().push(file);
        }
        sets.into_iter().map(|(key, files)| LogSet { harness: self, key, files }).collect()
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<TraceReader>::default()
    }
}

#[derive(Default)]
struct TraceReader {
    files: Followed<Spans>,
}

impl Reader for TraceReader {
    fn read(&mut self, logs: &LogSet, _context: &Context) -> Reading {
        let mut reading = Reading::default();
        self.files.catch_up(&logs.files, files::load, &mut reading);
        let mut traces: BTreeMap<&str, (&Path, FxHashMap<&str, Cow<Span>>)> = BTreeMap::new();
        for (path, file) in self.files.logs() {
            if file.has_own_export {
                reading.problems.push(told_core::Problem::new(path, None, "told wrote this trace, and it holds only figures; a report exported with --format json opens again"));
            }
            for span in &file.spans {
                traces
                    .entry(&span.trace)
                    .or_insert((path, FxHashMap::default()))
                    .1
                    .entry(&span.id)
                    .or_insert(Cow::Borrowed(span));
            }
        }
        for (trace, id, content) in self.files.logs().flat_map(|(_, file)| &file.details) {
            if let Some(span) = traces.get_mut(trace.as_str()).and_then(|(_, spans)| spans.get_mut(id.as_str())) {
                span.to_mut().attributes.extend(content.iter().cloned());
            }
        }
        let runs = traces.into_par_iter().filter_map(|(_, (path, spans))| {
            let mut spans: Vec<&Span> = spans.values().map(AsRef::as_ref).collect();
            spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end), &span.id));
            run::read(&spans, path)
        });
        reading.runs = runs.collect();
        reading.runs.sort_by_key(|run| run.info.started_at);
        reading
    }
}
