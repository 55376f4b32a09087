//! Splits a JSON Lines log into records, resuming where the last read stopped.
//!
//! The harness may still be writing, so an unfinished last line is left for the next read.
//!
//! Invariant: bad content never fails a read. It becomes a `Problem` with its line number.

use crate::abridge::is_escaped;
use crate::json::mend_surrogates;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use told_core::Problem;

/// Far above any real record; a request's images and documents are limited to a fraction of it.
const LONGEST_LINE: usize = 128 << 20;
const BUFFER_BYTES: usize = 256 << 10;
const USUAL_LINE: usize = 4 << 10;
const REMEMBERED_BYTES: usize = 128;
const MOST_PROBLEMS: usize = 100;

/// What is built from a log's records, one at a time.
pub trait Records: Default {
    /// Takes one line of JSON. It must change nothing when it fails, because the line may be mended and offered again.
    fn push(&mut self, json: &str) -> serde_json::Result<Taken>;

    /// Says at which byte of the log the next line starts.
    fn start_line(&mut self, _offset: u64) {}

    /// Forgets all records, to read the log again from its start.
    fn clear(&mut self) {
        *self = Self::default();
    }

    /// Whether skipping this valid JSON, which `push` refused, would lose part of a conversation.
    fn is_conversation(_json: &str) -> bool {
        false
    }
}

pub enum Taken {
    Known,
    /// Skipped, and counted under this name.
    Unknown(String),
}

/// A log, as far as it has been read.
#[derive(Default)]
pub struct Tail<R> {
    pub records: R,
    skipped: BTreeMap<String, usize>,
    broken: Vec<(Option<usize>, String)>,
    /// What stopped the last read; it may not stop the next.
    setback: Option<(Option<usize>, String)>,
    offset: u64,
    lines: usize,
    /// The bytes before `offset`, to notice a file that was cut or replaced.
    ending: Vec<u8>,
}

impl<R: Records> Tail<R> {
    /// Reads what was appended since the last call, or all of a file that is no longer the same.
    pub fn catch_up(&mut self, path: &Path) {
        self.setback = None;
        if let Err(error) = File::open(path).and_then(|file| self.resume(file)) {
            self.setback = Some((None, error.to_string()));
        }
    }

    /// Goes back to the start of the log.
    pub fn restart(&mut self) {
        self.records.clear();
        *self = Self { records: std::mem::take(&mut self.records), ..Self::default() };
    }

    /// Adds this log's problems and skipped records to those of a reading.
    pub fn report(&self, path: &Path, reading: &mut crate::Reading) {
        let problems = self.broken.iter().chain(&self.setback);
        reading.problems.extend(problems.map(|(line, cause)| Problem::new(path, *line, cause)));
        for (name, count) in &self.skipped {
            *reading.skipped.entry(name.clone()).or_default() += count;
        }
    }

    fn resume(&mut self, mut file: File) -> io::Result<()> {
        if self.offset > 0 {
            let mut found = vec![0; self.ending.len()];
            file.seek(SeekFrom::Start(self.offset - found.len() as u64))?;
            if file.read_exact(&mut found).is_err() || found != self.ending {
                self.restart();
                file.rewind()?;
            }
        }
        self.read_from(BufReader::with_capacity(BUFFER_BYTES, file))
    }

    /// Reads to the end of a stream, such as a decompressed log.
    pub fn read_from(&mut self, stream: impl BufRead) -> io::Result<()> {
        self.read_before(u64::MAX, stream)
    }

    /// Reads only the lines that start in a range of bytes, which must begin at the start of one.
    pub fn read_range(&mut self, mut file: &File, range: Range<u64>) -> io::Result<()> {
        self.offset = file.seek(SeekFrom::Start(range.start))?;
        let buffer_bytes = range.end.saturating_sub(range.start).clamp(USUAL_LINE as u64, BUFFER_BYTES as u64);
        self.read_before(range.end, BufReader::with_capacity(buffer_bytes as usize, file))
    }

    /// How many bytes and how many lines precede the next line.
    pub fn position(&self) -> (u64, usize) {
        (self.offset, self.lines)
    }

    /// Counts on as if that many lines had been read, and forgets their problems, which an earlier read reported.
    pub fn count_from(&mut self, lines: usize) {
        (self.lines, self.broken, self.skipped, self.setback) = (lines, Vec::new(), BTreeMap::new(), None);
    }

    fn read_before(&mut self, end: u64, mut stream: impl BufRead) -> io::Result<()> {
        let mut long_line = Vec::new();
        while self.offset < end {
            let buffered = stream.fill_buf()?;
            if let Some(end) = memchr::memchr(b'\n', buffered) {
                self.take(&buffered[..=end]);
                stream.consume(end + 1);
                continue;
            }
            if buffered.is_empty() {
                return Ok(());
            }
            if read_long_line(&mut stream, &mut long_line)? {
                let memory = if long_line.len() < LONGEST_LINE { ", and there is no memory for more" } else { "" };
                self.complain(format!("the line is longer than {} MB{memory}", long_line.len() >> 20));
                self.advance((long_line.len() + stream.skip_until(b'\n')?) as u64, b"\n");
            } else if long_line.ends_with(b"\n") || serde_json::from_slice::<IgnoredAny>(unpadded(&long_line)).is_ok() {
                self.take(&long_line);
            } else {
                let unfinished = (Some(self.lines + 1), "the last line is unfinished".into());
                self.setback = (!unpadded(&long_line).is_empty()).then_some(unfinished);
                return Ok(());
            }
        }
        Ok(())
    }

    fn take(&mut self, line: &[u8]) {
        let json = unpadded(line);
        self.records.start_line(self.offset);
        if !json.is_empty()
            && let Err(cause) = self.offer(json)
        {
            let recovered = self.recover(json);
            self.complain(if recovered { format!("{cause}; a whole record on the same line was kept") } else { cause });
        }
        self.advance(line.len() as u64, line);
    }

    fn offer(&mut self, json: &[u8]) -> Result<(), String> {
        let json = simdutf8::basic::from_utf8(json).map_err(|_| "the line is not UTF-8")?;
        let taken = self.records.push(json).or_else(|error| match mend_surrogates(json) {
            Some(mended) => self.records.push(&mended),
            None => Err(error),
        });
        let unknown = match taken {
            Ok(Taken::Known) => return Ok(()),
            Ok(Taken::Unknown(name)) => name,
            Err(_) => match serde_json::from_str::<IgnoredAny>(json) {
                Ok(_) if R::is_conversation(json) => return Err("the message has a shape that told cannot read".into()),
                Ok(_) => "(unexpected shape)".into(),
                Err(error) if error.is_eof() => return Err("the record is cut short".into()),
                Err(error) => return Err(format!("the record is not valid JSON at byte {}", error.column())),
            },
        };
        *self.skipped.entry(unknown).or_default() += 1;
        Ok(())
    }

    /// Keeps the whole records of a line on which a writer died, or two writers met.
    fn recover(&mut self, line: &[u8]) -> bool {
        let mut leading = serde_json::Deserializer::from_slice(line).into_iter::<IgnoredAny>();
        let (mut start, mut kept) = (0, false);
        while let Some(Ok(_)) = leading.next() {
            kept |= self.offer(&line[start..leading.byte_offset()]).is_ok();
            start = leading.byte_offset();
        }
        let rest = &line[start..];
        last_object(rest).is_some_and(|last| self.offer(last).is_ok()) || kept
    }

    fn complain(&mut self, cause: String) {
        match self.broken.len() {
            ..MOST_PROBLEMS => self.broken.push((Some(self.lines + 1), cause)),
            MOST_PROBLEMS => self.broken.push((None, "more lines are broken than are listed".into())),
            _ => {}
        }
    }

    fn advance(&mut self, bytes: u64, line: &[u8]) {
        self.offset += bytes;
        self.lines += usize::from(line.ends_with(b"\n"));
        self.ending.clear();
        self.ending.extend_from_slice(&line[line.len().saturating_sub(REMEMBERED_BYTES)..]);
    }
}

/// Reads a line, and says whether it stopped short, at the limit or for lack of memory.
fn read_long_line(stream: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    for limit in [LONGEST_LINE / 256, LONGEST_LINE / 16, LONGEST_LINE / 4, LONGEST_LINE] {
        let room = limit - line.len();
        if line.try_reserve_exact(room).is_err() {
            break;
        }
        if stream.take(room as u64).read_until(b'\n', line)? < room || line.ends_with(b"\n") {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The object that ends a line. It is matched backwards, because what precedes it may stop anywhere.
fn last_object(line: &[u8]) -> Option<&[u8]> {
    let (mut depth, mut is_in_string) = (0_usize, false);
    for at in memchr::memchr3_iter(b'"', b'{', b'}', line).rev() {
        match line[at] {
            b'"' => is_in_string ^= !is_escaped(line, at),
            _ if is_in_string => {}
            b'}' => depth += 1,
            _ if depth > 1 => depth -= 1,
            _ => return Some(&line[at..]),
        }
    }
    None
}

/// The first bytes of a file, to recognise its format by.
pub fn head(path: &Path, bytes: usize) -> Vec<u8> {
    let mut head = Vec::with_capacity(bytes);
    // A file that cannot be read is recognised by nobody.
    let _ = File::open(path).and_then(|file| file.take(bytes as u64).read_to_end(&mut head));
    head
}

/// The last bytes of a file.
pub fn foot(path: &Path, bytes: usize) -> io::Result<impl BufRead + use<>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(bytes as u64)))?;
    Ok(BufReader::new(file.take(bytes as u64)))
}

/// Without a byte-order mark, line ends, or the zeros that a crash leaves.
fn unpadded(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let is_content = |byte: &u8| *byte != 0 && !byte.is_ascii_whitespace();
    match (line.iter().position(is_content), line.iter().rposition(is_content)) {
        (Some(first), Some(last)) => &line[first..=last],
        _ => &[],
    }
}
