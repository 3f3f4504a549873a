//! The file system, as the core's permissions see it.

use std::ffi::OsString;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sayso_core::permission::{CallNews, Disk, Entry};

/// A larger script is not looked into.
const LARGEST_TEXT: u64 = 1 << 20;

/// Whoever keeps a project's checkpoints.
pub trait Keeper: Debug + Send + Sync {
    fn has_undo(&self) -> bool;
    fn can_restore(&self, path: &Path) -> bool;
    fn leaves_out(&self, folder: &Path) -> bool;
    fn has_unsaved_work(&self, file: &Path) -> bool;
    fn added_by(&self, revision: &str) -> Vec<PathBuf>;
    fn witness(&self, news: CallNews);
}

/// Without a keeper, nothing counts as restorable.
#[derive(Debug, Clone, Default)]
pub struct RealDisk {
    pub keeper: Option<Arc<dyn Keeper>>,
}

impl Disk for RealDisk {
    fn entry(&self, path: &Path) -> Option<Entry> {
        match path.symlink_metadata().ok()?.file_type() {
            kind if kind.is_symlink() => path.read_link().ok().map(Entry::Link),
            kind if kind.is_dir() => Some(Entry::Folder),
            _ => Some(Entry::File),
        }
    }

    fn names(&self, folder: &Path, most: usize) -> Vec<OsString> {
        folder.read_dir().into_iter().flatten().flatten().take(most).map(|entry| entry.file_name()).collect()
    }

    fn text(&self, file: &Path) -> Option<String> {
        // Opening a pipe would wait for its other end.
        file.metadata().ok().filter(|it| it.is_file() && it.len() <= LARGEST_TEXT)?;
        std::fs::read_to_string(file).ok()
    }

    fn home(&self) -> Option<PathBuf> {
        std::env::home_dir()
    }

    fn has_undo(&self) -> bool {
        self.keeper.as_ref().is_some_and(|keeper| keeper.has_undo())
    }

    fn can_restore(&self, path: &Path) -> bool {
        self.keeper.as_ref().is_some_and(|keeper| keeper.can_restore(path))
    }

    fn leaves_out(&self, folder: &Path) -> bool {
        self.keeper.as_ref().is_some_and(|keeper| keeper.leaves_out(folder))
    }

    fn has_unsaved_work(&self, file: &Path) -> bool {
        self.keeper.as_ref().is_some_and(|keeper| keeper.has_unsaved_work(file))
    }

    fn added_by(&self, revision: &str) -> Vec<PathBuf> {
        self.keeper.as_ref().map(|keeper| keeper.added_by(revision)).unwrap_or_default()
    }

    fn witness(&self, news: CallNews) {
        if let Some(keeper) = &self.keeper {
            keeper.witness(news);
        }
    }
}
