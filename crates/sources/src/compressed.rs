//! Opens a log that may be compressed.

use std::io::{self, BufRead, BufReader};

const GZIP: &[u8] = &[0x1f, 0x8b];
const ZSTD: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];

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

pub fn open(path: &std::path::Path) -> io::Result<Box<dyn BufRead>> {
    unpacked(BufReader::new(std::fs::File::open(path)?))
}
