//! A tool's result without the bytes that nobody reads, which are nearly half of all logs.

use super::wire::Record;
use crate::abridge::abridge;
use memchr::memmem::Finder;
use std::sync::LazyLock;
use told_core::text::start_of;

const SHORTEST_LINE: usize = 2 << 10;
/// A record says what it is within this many bytes.
const OPENING_BYTES: usize = 640;

pub struct ShortResult {
    line: String,
    left_out_bytes: usize,
}

impl ShortResult {
    /// Cuts the harness's second copy of a result, and a child's first copy too unless all of it is to be kept.
    pub fn of(line: &str, keeps_all: bool) -> Option<Self> {
        static SECOND_COPY: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""toolUseResult":"#));
        let opening = start_of(line, OPENING_BYTES);
        if line.len() < SHORTEST_LINE || !opening.contains(r#""type":"tool_result""#) {
            return None;
        }
        let (first, second) = line.split_at(SECOND_COPY.find(line.as_bytes()).unwrap_or(line.len()));
        let mut short = Self { line: String::with_capacity(SHORTEST_LINE), left_out_bytes: 0 };
        if !keeps_all && opening.contains(r#""isSidechain":true"#) {
            short.left_out_bytes = abridge(first, &mut short.line);
        } else {
            short.line.reserve(first.len() + SHORTEST_LINE);
            short.line.push_str(first);
        }
        abridge(second, &mut short.line);
        Some(short)
    }

    pub fn record(&self) -> Option<Record<'_>> {
        serde_json::from_str(&self.line).ok().map(|record| Record { left_out_bytes: self.left_out_bytes, ..record })
    }
}
