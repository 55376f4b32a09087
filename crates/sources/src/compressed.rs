//! Opens a log however it was saved: compressed, or in UTF-16 as PowerShell writes it.

use std::io::{self, BufRead, BufReader};
use std::path::Path;

const GZIP: &[u8] = &[0x1f, 0x8b];
const ZSTD: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];
const UTF_16_MARKS: [&[u8]; 2] = [&[0xff, 0xfe], &[0xfe, 0xff]];

pub fn is_compressed(head: &[u8]) -> bool {
    head.starts_with(GZIP) || head.starts_with(ZSTD)
}

/// The stream's content, whether it is gzip, zstd or plain.
pub fn unpacked<'a>(mut stream: impl BufRead + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    let head = stream.fill_buf()?;
    Ok(if head.starts_with(GZIP) {
        Box::new(BufReader::new(flate2::bufread::MultiGzDecoder::new(stream)))
    } else if head.starts_with(ZSTD) {
        Box::new(BufReader::new(zstd::Decoder::with_buffer(stream)?))
    } else {
        Box::new(stream)
    })
}

/// The file's content, unpacked, and in UTF-8 if it is text.
pub fn open(path: &Path) -> io::Result<Box<dyn BufRead>> {
    let mut stream = unpacked(BufReader::new(std::fs::File::open(path)?))?;
    if is_utf_16(stream.fill_buf()?) {
        stream = Box::new(BufReader::new(encoding_rs_io::DecodeReaderBytes::new(stream)));
    }
    Ok(stream)
}

fn is_utf_16(head: &[u8]) -> bool {
    UTF_16_MARKS.iter().any(|mark| head.starts_with(mark))
}
