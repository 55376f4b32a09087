//! Groups rollouts into families. A child's lies beside its parent's, under a later day, or in the archive.

use super::record::Meta;
use super::rollout::Rollout;
use crate::lines::Tail;
use crate::{LogFile, compressed};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

pub const FOLDERS: [&str; 2] = ["sessions", "archived_sessions"];
/// The first line holds the vendor's prompt, of some tens of kilobytes.
const LONGEST_FIRST_LINE: u64 = 4 << 20;
const ID_LENGTH: usize = 36;

/// The families that have a rollout at or under `path`, each under a key made of its root's id.
pub fn families(path: &Path) -> BTreeMap<PathBuf, Vec<LogFile>> {
    let is_log = |name: &str| name.ends_with(".jsonl") || name.ends_with(".jsonl.zst");
    let is_file = path.is_file();
    let store = store_of(path);
    let identify = |file: LogFile| Some((meta(&file.path)?, file));
    if is_file && (!is_log(&path.to_string_lossy()) || meta(path).is_none()) {
        return BTreeMap::new();
    }
    let files = match (store, path.parent()) {
        (Some(store), _) if path.exists() => {
            FOLDERS.iter().flat_map(|folder| LogFile::under(&store.with_file_name(folder), is_log)).collect()
        }
        (None, Some(folder)) if is_file => {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            entries
                .filter(|entry| entry.file_name().to_str().is_some_and(is_log))
                .filter_map(|entry| LogFile::at(entry.path()))
                .collect()
        }
        _ => LogFile::under(path, is_log),
    };
    let mut threads: Vec<(Meta, LogFile)> = files.into_par_iter().filter_map(identify).collect();
    threads.sort_by(|a, b| (a.0.spawn.is_some(), &a.1.path).cmp(&(b.0.spawn.is_some(), &b.1.path)));
    let by_id: FxHashMap<&str, &Meta> = threads.iter().map(|(meta, _)| (meta.id.as_str(), meta)).collect();

    let mut families: BTreeMap<PathBuf, Vec<LogFile>> = BTreeMap::new();
    // Outside a store, as in a folder of saved transcripts, relatives may lie anywhere, and join the first one found.
    let mut first_of_family: FxHashMap<&str, &Path> = FxHashMap::default();
    for (meta, file) in &threads {
        let root = root_id(meta, &by_id);
        let home = store_of(&file.path).unwrap_or_else(|| first_of_family.entry(root).or_insert(&file.path));
        families.entry(home.with_file_name(root)).or_default().push(file.clone());
    }
    // A family that is split between the two folders belongs to the one that holds its first file.
    let members = if store == Some(path) { 1 } else { usize::MAX };
    families.retain(|_, files| files.iter().take(members).any(|file| file.path.starts_with(path)));
    families
}

/// The id of the main thread, whose own rollout may be gone.
pub fn root_id<'a>(meta: &'a Meta, by_id: &FxHashMap<&str, &'a Meta>) -> &'a str {
    let parent = |meta: &&Meta| by_id.get(meta.spawn.as_ref()?.parent_thread_id.as_str()).copied();
    let top = std::iter::successors(Some(meta), parent).take(by_id.len()).last().unwrap_or(meta);
    match &top.spawn {
        Some(spawn) => top.root.as_ref().filter(|root| **root != top.id).unwrap_or(&spawn.parent_thread_id),
        None => &top.id,
    }
}

/// A rollout whose first line is damaged is still known by its name.
pub fn meta_from_name(path: &Path) -> Option<Meta> {
    let stem = path.file_name()?.to_str()?.strip_prefix("rollout-")?.split(".jsonl").next()?;
    Some(Meta { id: stem.get(stem.len().checked_sub(ID_LENGTH)?..)?.into(), ..Meta::default() })
}

fn meta(path: &Path) -> Option<Meta> {
    let mut stream = compressed::open(path).ok()?;
    if memchr::memmem::find(stream.fill_buf().ok()?, b"\"session_meta\"").is_none() {
        // Rollouts from before sub-agents have no wrapper around their records.
        return meta_from_name(path).filter(|_| stream.fill_buf().is_ok_and(|head| !head.starts_with(b"{\"id\"")));
    }
    let mut line = Vec::new();
    stream.take(LONGEST_FIRST_LINE).read_until(b'\n', &mut line).ok()?;
    let mut first = Tail::<Rollout>::default();
    first.read_from(&line[..]).ok()?;
    first.records.meta.map(|meta| Meta { base_instructions: None, ..meta }).or_else(|| meta_from_name(path))
}

/// The `sessions` or `archived_sessions` folder that `path` is in, at the depth at which Codex keeps rollouts.
fn store_of(path: &Path) -> Option<&Path> {
    let is_date =
        |name: &std::ffi::OsStr| name.to_str().is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_digit()));
    let folder = if path.is_file() { path.parent()? } else { path };
    let store = folder.ancestors().find(|folder| !folder.file_name().is_some_and(is_date))?;
    FOLDERS.iter().any(|name| store.ends_with(name)).then_some(store)
}
