//! Dated copies of definitions and instruction files.
//!
//! The hook must never wait for the database, so it leaves its copies in a spool folder that the next index absorbs.

use crate::database::{create_private_folder, execute, open_private_file, select};
use crate::texts::{Hash, Packer, Unpacker, hash, hex};
use crate::{Result, Store};
use rusqlite::Connection;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use told_core::{Text, Timestamp};
use told_sources::{FileCopy, Snapshots};

const SPOOL: &str = "spool";

#[derive(serde::Serialize, serde::Deserialize)]
struct Spooled {
    seen: Timestamp,
    files: Vec<(String, Timestamp, Text)>,
}

/// Keeps copies of files as they are now, for the library in `folder`. It takes no lock.
pub fn keep_snapshots(folder: &Path, files: &[FileCopy]) -> io::Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    let seen = Timestamp::now();
    let files: Vec<_> = files.iter().map(|file| (name_of(&file.path), file.modified, file.text.clone())).collect();
    // Named by content, so that spawns with unchanged files replace one another and the spool stays small.
    let name = hex(hash(serde_json::to_vec(&files)?));
    let spool = folder.join(SPOOL);
    create_private_folder(&spool)?;
    let unfinished = spool.join(format!("{}-{}.part", std::process::id(), seen.as_nanosecond()));
    open_private_file(&unfinished)?.write_all(&serde_json::to_vec(&Spooled { seen, files })?)?;
    fs::rename(unfinished, spool.join(format!("{name}.json")))
}

/// The copies that the library has of each file.
pub struct KeptFiles<'a> {
    store: &'a Store,
    copies: BTreeMap<PathBuf, Vec<Kept>>,
    /// When each copy was last seen.
    ends: BTreeSet<i64>,
}

struct Kept {
    modified: i64,
    seen: i64,
    hash: Hash,
    text: OnceLock<Option<Text>>,
}

impl Store {
    pub fn snapshots(&self) -> Result<KeptFiles<'_>> {
        let mut copies: BTreeMap<PathBuf, Vec<Kept>> = BTreeMap::new();
        // The spool comes first: what an index takes from it meanwhile is then found in the database.
        let spooled = self.folder.iter().flat_map(|folder| spool_files(folder)).filter_map(|path| read_spooled(&path));
        for Spooled { seen, files } in spooled {
            for (path, modified, text) in files {
                let (modified, seen) = (modified.as_millisecond(), seen.as_millisecond());
                let kept = Kept { modified, seen, hash: hash(text.as_bytes()), text: Some(text).into() };
                copies.entry(path.into()).or_default().push(kept);
            }
        }
        let add = |row: &rusqlite::Row| {
            let kept = Kept { modified: row.get(1)?, seen: row.get(2)?, hash: row.get(3)?, text: OnceLock::new() };
            copies.entry(row.get::<_, String>(0)?.into()).or_default().push(kept);
            Ok(())
        };
        self.read(|connection| select(connection, "SELECT path, modified, seen, text FROM snapshots", [], add))?;
        let ends = copies.values().flatten().map(|kept| kept.seen).collect();
        Ok(KeptFiles { store: self, copies, ends })
    }

    /// Moves the spool into the database. The caller holds the exclusive lock.
    pub(crate) fn absorb_spool(&self) -> Result<()> {
        let Some(folder) = self.lasting_folder() else { return Ok(()) };
        let mut taken = Vec::new();
        for (number, path) in spool_files(folder).into_iter().enumerate() {
            // Under a new name, it cannot be replaced by a later copy between being read and being removed.
            let claimed = path.with_file_name(format!("{}-{number}.json", Timestamp::now().as_nanosecond()));
            taken.extend(fs::rename(&path, &claimed).ok().map(|()| claimed));
        }
        if taken.is_empty() {
            return Ok(());
        }
        self.write(|connection| {
            for Spooled { seen, files } in taken.iter().filter_map(|path| read_spooled(path)) {
                let copy = |(path, modified, text): (String, _, _)| FileCopy { path: path.into(), modified, text };
                write(connection, &files.into_iter().map(copy).collect::<Vec<_>>(), seen)?;
            }
            Ok(())
        })?;
        Ok(taken.iter().try_for_each(fs::remove_file)?)
    }
}

impl Snapshots for KeptFiles<'_> {
    fn text(&self, path: &Path, from: Timestamp, until: Timestamp) -> Option<Text> {
        let covers = |kept: &&Kept| kept.modified <= from.as_millisecond() && until.as_millisecond() <= kept.seen;
        // A tool that restores modification times can leave two candidates; the one seen sooner after is the surer.
        let kept = self.copies.get(path)?.iter().filter(covers).min_by_key(|kept| kept.seen)?;
        let fetch = || self.store.read(|connection| Unpacker::new(connection).text(kept.hash)).ok();
        kept.text.get_or_init(fetch).clone()
    }

    fn paths_under(&self, folder: &Path) -> Vec<PathBuf> {
        let from_folder = self.copies.range::<Path, _>((Bound::Included(folder), Bound::Unbounded));
        from_folder.map(|(path, _)| path).take_while(|path| path.starts_with(folder)).cloned().collect()
    }

    fn lapses_between(&self, from: Timestamp, until: Timestamp) -> bool {
        self.ends.range(from.as_millisecond()..).next().is_some_and(|&end| end < until.as_millisecond())
    }
}

/// Records that the files still held their texts at `seen`.
pub(crate) fn write(connection: &Connection, files: &[FileCopy], seen: Timestamp) -> Result<()> {
    let sql = "INSERT INTO snapshots VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET seen = ?4 WHERE seen < ?4";
    let mut packer = Packer::default();
    for file in files {
        let hash = packer.keep(&file.text);
        execute(connection, sql, (name_of(&file.path), file.modified.as_millisecond(), hash, seen.as_millisecond()))?;
    }
    packer.write(connection)
}

fn name_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn spool_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder.join(SPOOL)).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect()
}

/// None for a file that a power cut left empty.
fn read_spooled(path: &Path) -> Option<Spooled> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
