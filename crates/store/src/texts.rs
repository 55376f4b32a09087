//! Long texts, kept once by content and compressed, and the records that refer to them.

use crate::packs::{self, Pack, Shelf};
use crate::{Result, StoreError};
use rayon::prelude::*;
use rusqlite::Connection;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Serialize, de::DeserializeOwned};
use std::cell::RefCell;
use told_core::Text;
use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::{CParameter, ParamSwitch};

/// A shorter text compresses better among its neighbours, and costs less there than a row of its own.
const LONG_TEXT_BYTES: usize = 1024;
/// Starts a reference to a text. A text that itself starts this way is always kept apart, so the two never mix.
const REFERENCE: char = '\0';
/// It skips most of the search for repeats. Level 1 makes texts a fifth smaller, and takes half as long again.
const COMPRESSION_LEVEL: i32 = -12;
/// Shorter matches cost much time for little room.
const SHORTEST_MATCH: u32 = 7;

pub type Hash = [u8; 16];

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

pub fn hash(bytes: impl AsRef<[u8]>) -> Hash {
    let mut short = Hash::default();
    short.copy_from_slice(&blake3::hash(bytes.as_ref()).as_bytes()[..size_of::<Hash>()]);
    short
}

pub fn hex(hash: Hash) -> String {
    format!("{:032x}", u128::from_be_bytes(hash))
}

/// The hashes in a column that lists them.
pub fn hashes_in(list: &[u8]) -> &[Hash] {
    list.as_chunks().0
}

pub fn compress(bytes: &[u8]) -> Result<Vec<u8>> {
    COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.set_compression_level(COMPRESSION_LEVEL)?;
        compressor.set_parameter(CParameter::MinMatch(SHORTEST_MATCH))?;
        compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
        let mut compressed = compressor.compress(bytes)?;
        compressed.shrink_to_fit();
        Ok(compressed)
    })
}

pub fn decompress(compressed: &[u8]) -> Result<String> {
    let damaged = || StoreError::Damaged("a text does not decompress".into());
    let size = zstd::zstd_safe::get_frame_content_size(compressed).ok().flatten();
    let size = size.and_then(|size| u32::try_from(size).ok()).ok_or_else(damaged)?;
    let bytes = DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(compressed, size as usize));
    bytes.ok().and_then(|bytes| String::from_utf8(bytes).ok()).ok_or_else(damaged)
}

/// Remembers hashes by address, since a reader shares one text among delegations and among readings of a growing log.
#[derive(Default)]
pub struct Hashes(FxHashMap<usize, (Text, Hash)>);

impl Hashes {
    pub fn of(&mut self, text: &Text) -> Hash {
        // Holding the text keeps its address from being used again.
        self.0.entry(text.as_ptr().addr()).or_insert_with(|| (text.clone(), hash(text.as_bytes()))).1
    }

    pub fn release_unused(&mut self) {
        self.0.retain(|_, (text, _)| Text::strong_count(text) > 1);
    }
}

/// A value whose long texts are kept apart from it.
pub trait Storable: Serialize + DeserializeOwned {
    fn texts(&mut self) -> impl Iterator<Item = &mut Text>;
}

pub struct Record {
    pub compressed: Vec<u8>,
    /// The hashes of the texts that it refers to.
    pub texts: Vec<u8>,
}

/// Makes records, and collects the long texts that they refer to.
#[derive(Default)]
pub struct Packer {
    pub hashes: Hashes,
    long: Vec<(Hash, Text)>,
    json: Vec<u8>,
}

impl Packer {
    pub fn pack(&mut self, mut value: impl Storable) -> Result<Record> {
        let mut texts = Vec::new();
        for text in value.texts().filter(|text| text.len() >= LONG_TEXT_BYTES || text.starts_with(REFERENCE)) {
            let hash = self.keep(text);
            texts.extend(hash);
            *text = format!("{REFERENCE}{}", hex(hash)).into();
        }
        self.json.clear();
        serde_json::to_writer(&mut self.json, &value)?;
        Ok(Record { compressed: compress(&self.json)?, texts })
    }

    pub fn keep(&mut self, text: &Text) -> Hash {
        let hash = self.hashes.of(text);
        self.long.push((hash, text.clone()));
        hash
    }

    /// Leaves each text once, unless the library has it or `is_coming`.
    pub fn drop_known(&mut self, connection: &Connection, is_coming: impl Fn(&Hash) -> bool) -> Result<()> {
        let mut seen = FxHashSet::default();
        for (hash, text) in std::mem::take(&mut self.long) {
            if seen.insert(hash) && !is_coming(&hash) && !packs::has(connection, &hash)? {
                self.long.push((hash, text));
            }
        }
        Ok(())
    }

    /// The slow step, which needs no connection.
    pub fn packs(&mut self) -> impl Iterator<Item = Result<Pack>> {
        packs::pack(self.long.drain(..))
    }

    pub fn write(&mut self, connection: &Connection) -> Result<()> {
        self.drop_known(connection, |_| false)?;
        self.packs().try_for_each(|pack| pack?.write(connection))
    }
}

/// Reads records, fetching each long text once.
pub struct Unpacker<'a> {
    pub connection: &'a Connection,
    shelf: Shelf,
    fetched: FxHashMap<Hash, Text>,
}

impl<'a> Unpacker<'a> {
    pub fn new(connection: &'a Connection) -> Self {
        Self { connection, shelf: Shelf::default(), fetched: FxHashMap::default() }
    }

    pub fn unpack<T: Storable>(&mut self, compressed: &[u8]) -> Result<T> {
        let mut value: T = outline(compressed)?;
        value.texts().try_for_each(|text| self.fill(text))?;
        Ok(value)
    }

    pub fn unpack_all<T: Storable + Send>(&mut self, records: &[Vec<u8>]) -> Result<Vec<T>> {
        let mut values: Vec<T> = records.par_iter().map(|record| outline(record)).collect::<Result<_>>()?;
        values.iter_mut().flat_map(T::texts).try_for_each(|text| self.fill(text))?;
        Ok(values)
    }

    /// Replaces a reference with its text.
    pub fn fill(&mut self, text: &mut Text) -> Result<()> {
        if let Some(digits) = text.strip_prefix(REFERENCE) {
            let hash = u128::from_str_radix(digits, 16).map_err(|error| StoreError::Damaged(error.to_string()))?;
            *text = self.text(hash.to_be_bytes())?;
        }
        Ok(())
    }

    pub fn text(&mut self, hash: Hash) -> Result<Text> {
        if let Some(text) = self.fetched.get(&hash) {
            return Ok(text.clone());
        }
        let text = self.shelf.text(self.connection, hash)?;
        Ok(self.fetched.entry(hash).or_insert(text).clone())
    }
}

/// A record's value with references still in place of its long texts.
pub fn outline<T: Storable>(compressed: &[u8]) -> Result<T> {
    Ok(serde_json::from_str(&decompress(compressed)?)?)
}
