//! The file system, as the core's permissions see it.

use std::ffi::OsString;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sayso_core::permission::{CallNews, Disk, Entry};

/// A larger script is not looked into.
const LARGEST_TEXT: u64 = 1 << 20;

/// What a project's checkpoints hold, as far as a permission needs to know.
pub trait UndoRecord: Debug + Send + Sync {
    fn has_undo(&self) -> bool;
    fn can_restore(&self, path: &Path) -> bool;
    fn leaves_out(&self, folder: &Path) -> bool;
    fn has_unsaved_work(&self, file: &Path) -> bool;
    fn added_by(&self, revision: &str) -> Vec<PathBuf>;
    fn witness(&self, news: CallNews);
}

/// Without a record, nothing counts as restorable.
#[derive(Debug, Clone, Default)]
pub struct RealDisk {
    pub undo_record: Option<Arc<dyn UndoRecord>>,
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
        self.undo_record.as_ref().is_some_and(|undo_record| undo_record.has_undo())
    }

    fn can_restore(&self, path: &Path) -> bool {
        self.undo_record.as_ref().is_some_and(|undo_record| undo_record.can_restore(path))
    }

    fn leaves_out(&self, folder: &Path) -> bool {
        self.undo_record.as_ref().is_some_and(|undo_record| undo_record.leaves_out(folder))
    }

    fn has_unsaved_work(&self, file: &Path) -> bool {
        self.undo_record.as_ref().is_some_and(|undo_record| undo_record.has_unsaved_work(file))
    }

    fn added_by(&self, revision: &str) -> Vec<PathBuf> {
        self.undo_record.as_ref().map(|undo_record| undo_record.added_by(revision)).unwrap_or_default()
    }

    fn witness(&self, news: CallNews) {
        if let Some(undo_record) = &self.undo_record {
            undo_record.witness(news);
        }
    }
}
