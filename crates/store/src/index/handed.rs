//! What the workers of one index have handed to the writer, which they cannot see in the library before a commit.

use crate::database::lock;
use crate::texts::{Hash, hash};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Mutex;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    NotHanded,
    Committed,
    Waiting,
}

#[derive(Default)]
pub struct Handed {
    /// By the id of a run or a delegation.
    stages: Mutex<FxHashMap<Hash, Stage>>,
    texts: Mutex<FxHashSet<Hash>>,
}

impl Handed {
    pub fn set<'a>(&self, ids: impl IntoIterator<Item = &'a String>, stage: Stage) {
        lock(&self.stages).extend(ids.into_iter().map(|id| (hash(id), stage)));
    }

    /// The greatest of their stages.
    pub fn stage<'a>(&self, ids: impl IntoIterator<Item = &'a String>) -> Stage {
        let stages = lock(&self.stages);
        ids.into_iter().filter_map(|id| stages.get(&hash(id)).copied()).max().unwrap_or(Stage::NotHanded)
    }

    pub fn add_texts(&self, hashes: Vec<Hash>) {
        lock(&self.texts).extend(hashes);
    }

    pub fn has_text(&self, hash: &Hash) -> bool {
        lock(&self.texts).contains(hash)
    }
}
