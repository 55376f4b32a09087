//! A repository's files as of a date.

use std::path::{Path, PathBuf};
use told_core::{Text, Timestamp};

pub(super) struct Commit {
    root: PathBuf,
    repository: gix::Repository,
    tree: gix::ObjectId,
}

impl Commit {
    /// The newest commit on the current branch's own line that is not after `time`.
    pub fn before(root: &Path, time: Timestamp, within_reach: impl Fn(&Path) -> bool) -> Option<Self> {
        let repository = gix::open_opts(root, gix::open::Options::isolated()).ok()?;
        if !within_reach(repository.common_dir()) {
            return None;
        }
        let tree = {
            let history = repository.head_id().ok()?.ancestors().first_parent_only().all().ok()?;
            let mut commits = history.map_while(|info| info.ok()?.object().ok());
            let commit = commits.find(|commit| commit.time().is_ok_and(|made| made.seconds <= time.as_second()))?;
            commit.tree_id().ok()?.detach()
        };
        Some(Self { root: root.into(), repository, tree })
    }

    pub fn text(&self, path: &Path) -> Option<Text> {
        let entry = self.entry(path).filter(|entry| entry.mode().is_blob())?;
        entry.id().header().ok().filter(|header| header.size() <= super::LARGEST_FILE)?;
        Some(String::from_utf8_lossy(&entry.object().ok()?.data).into())
    }

    pub fn paths_under(&self, folder: &Path) -> Vec<PathBuf> {
        let files = || self.entry(folder)?.object().ok()?.try_into_tree().ok()?.traverse().breadthfirst.files().ok();
        files().unwrap_or_default().iter().map(|file| folder.join(file.filepath.to_string())).collect()
    }

    fn entry(&self, path: &Path) -> Option<gix::object::tree::Entry<'_>> {
        let tree = self.repository.find_tree(self.tree).ok()?;
        tree.lookup_entry_by_path(path.strip_prefix(&self.root).ok()?).ok()?
    }
}
