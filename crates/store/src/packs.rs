//! Where long texts lie: compressed together in packs, and found by their hashes.

use crate::database::{column, execute, select};
use crate::texts::{Hash, compress, decompress, hash};
use crate::{Result, StoreError};
use rusqlite::Connection;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::ops::Range;
use told_core::Text;

/// Small enough to unpack for the sake of one text.
const PACK_BYTES: usize = 128 << 10;

pub struct Pack {
    slices: Vec<(Hash, Range<usize>)>,
    compressed: Vec<u8>,
}

/// Packs the texts in the order given. It goes a pack at a time, so that each text can leave memory.
pub fn pack(texts: impl IntoIterator<Item = (Hash, Text)>) -> impl Iterator<Item = Result<Pack>> {
    let (mut texts, mut joined) = (texts.into_iter(), String::new());
    std::iter::from_fn(move || {
        let mut slices = Vec::new();
        joined.clear();
        while joined.len() < PACK_BYTES
            && let Some((hash, text)) = texts.next()
        {
            slices.push((hash, joined.len()..joined.len() + text.len()));
            joined.push_str(&text);
        }
        (!slices.is_empty()).then(|| Ok(Pack { slices, compressed: compress(joined.as_bytes())? }))
    })
}

impl Pack {
    pub fn hashes(&self) -> Vec<Hash> {
        self.slices.iter().map(|(hash, _)| *hash).collect()
    }

    pub fn write(self, connection: &Connection) -> Result<()> {
        // A text that is alone needs no slice.
        let (name, slices) = match &self.slices[..] {
            [(only, _)] => (*only, &[][..]),
            all => (hash([b"\xff", self.hashes().as_flattened()].concat()), all),
        };
        execute(connection, "INSERT OR IGNORE INTO texts VALUES (?, ?)", (name, &self.compressed))?;
        let sql = "INSERT OR IGNORE INTO slices VALUES (?, ?, ?, ?)";
        slices.iter().try_for_each(|(hash, at)| execute(connection, sql, (hash, name, at.start, at.end)).map(drop))
    }
}

pub fn has(connection: &Connection, hash: &Hash) -> Result<bool> {
    let sql = "SELECT 1 FROM slices WHERE hash = ?1 UNION ALL SELECT 1 FROM texts WHERE hash = ?1";
    Ok(connection.prepare_cached(sql)?.exists([hash])?)
}

/// Fetches texts. Those that are read together were mostly packed together, so it keeps the last packs open.
#[derive(Default)]
pub struct OpenPacks(Vec<(Hash, String)>);

impl OpenPacks {
    const MOST: usize = 4;

    pub fn text(&mut self, connection: &Connection, name: Hash) -> Result<Text> {
        let text = self.unchecked_text(connection, name)?;
        if hash(text.as_bytes()) == name { Ok(text) } else { Err(StoreError::Damaged("a text has changed".into())) }
    }

    fn unchecked_text(&mut self, connection: &Connection, hash: Hash) -> Result<Text> {
        let sql = "SELECT pack, start, end FROM slices WHERE hash = ? LIMIT 1";
        let Some((pack, start, end)) = select(connection, sql, [hash], |row| Ok(row.try_into()?))?.pop() else {
            return unpacked(connection, hash).map(Into::into);
        };
        let open = match self.0.iter().position(|(open, _)| *open == pack) {
            Some(place) => self.0.remove(place),
            None => (pack, unpacked(connection, pack)?),
        };
        let text = open.1.get::<Range<usize>>(start..end).map(Into::into).ok_or_else(missing);
        self.0.insert(0, open);
        self.0.truncate(Self::MOST);
        text
    }
}

/// Removes every other text. A pack that held one is made again without it.
pub fn keep_only(connection: &Connection, used: &FxHashSet<&Hash>) -> Result<()> {
    let mut packs: BTreeMap<Hash, Vec<Hash>> = BTreeMap::new();
    for (pack, hash) in
        select(connection, "SELECT pack, hash FROM slices ORDER BY start", [], |row| Ok(row.try_into()?))?
    {
        packs.entry(pack).or_default().push(hash);
    }
    let mut open = OpenPacks::default();
    for name in column::<Hash>(connection, "SELECT hash FROM texts", [])? {
        let hashes = packs.remove(&name).unwrap_or(vec![name]);
        if hashes.iter().all(|hash| used.contains(hash)) {
            continue;
        }
        let kept = hashes.iter().filter(|hash| used.contains(hash));
        let kept: Vec<_> = kept.map(|&hash| Ok((hash, open.text(connection, hash)?))).collect::<Result<_>>()?;
        execute(connection, "DELETE FROM texts WHERE hash = ?", [name])?;
        for hash in hashes {
            execute(connection, "DELETE FROM slices WHERE hash = ? AND pack = ?", [hash, name])?;
        }
        pack(kept).try_for_each(|pack| pack?.write(connection))?;
    }
    Ok(())
}

fn unpacked(connection: &Connection, name: Hash) -> Result<String> {
    let compressed: Option<Vec<u8>> = column(connection, "SELECT compressed FROM texts WHERE hash = ?", [name])?.pop();
    decompress(&compressed.ok_or_else(missing)?)
}

fn missing() -> StoreError {
    StoreError::Damaged("a text is missing".into())
}
