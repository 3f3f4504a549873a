//! The tasks' trees and snapshots, with the disk that they take.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use sayso_checkpoints::map_in_parallel;
use walkdir::WalkDir;

use crate::State;
use crate::record::{Folder, Record, SNAPSHOT};

#[derive(Debug, Clone, PartialEq)]
pub struct Listed {
    pub id: String,
    pub name: String,
    pub project: PathBuf,
    /// The tree, or its snapshot once it has been put away.
    pub directory: PathBuf,
    pub branch: String,
    pub state: State,
    /// With its checkpoints. Blocks that it shares with the user's files count too.
    pub bytes: u64,
}

/// Those of every project, by id.
pub fn list(data: &Path) -> Vec<Listed> {
    let describe = |folder: &Folder| {
        let record = folder.read().ok()?;
        let state = folder.state(&record)?;
        let directory = if record.is_in_use { folder.top(&record) } else { folder.file(SNAPSHOT) };
        let Record { name, project, branch, .. } = record;
        let files = WalkDir::new(folder.path()).into_iter().filter_map(|entry| entry.ok()?.metadata().ok());
        let bytes = files.map(|file| file.blocks() * 512).sum();
        Some(Listed { id: folder.id().to_owned(), name, project, directory, branch, state, bytes })
    };
    let folders: Vec<_> = Folder::all(data).collect();
    let mut all: Vec<_> = map_in_parallel(&folders, 1, describe).into_iter().flatten().collect();
    all.sort_by(|one, other| one.id.cmp(&other.id));
    all
}
