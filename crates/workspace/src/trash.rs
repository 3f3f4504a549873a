//! Trees that have been put away wait here to be deleted, which for a large one takes longer than anyone should wait.

use std::fs;
use std::path::{Path, PathBuf};

use sayso_checkpoints::{FORKS, create_private_folder, inside};

use crate::record::lock;
use crate::{Result, remove_folder};

/// Among the tasks' folders, and so on their file system. No task's id begins with a dot.
pub const FOLDER: &str = ".trash";
const LOCK: &str = "trash.flock";

/// If it cannot be moved, it stays where it is.
pub fn throw_away(data: &Path, folder: &Path) {
    let trash = data.join(FORKS).join(FOLDER);
    let free = (0..u32::MAX).map(|number| trash.join(number.to_string())).find(|it| it.symlink_metadata().is_err());
    if let Some(free) = free.filter(|_| create_private_folder(&trash).is_ok()) {
        let _ = fs::rename(folder, free);
    }
}

pub fn has_trash(data: &Path) -> bool {
    !contents(data).is_empty()
}

/// Deletes the trees that have been put away, by any process. It may be cut short at any point, and run again.
pub fn empty_trash(data: &Path) -> Result<()> {
    if !has_trash(data) {
        return Ok(());
    }
    let _lock = lock(&data.join(FORKS).join(LOCK))?;
    // One that cannot be deleted must not keep the others.
    let removed: Vec<_> = contents(data).iter().map(|folder| remove_folder(folder)).collect();
    Ok(removed.into_iter().collect::<anyhow::Result<()>>()?)
}

fn contents(data: &Path) -> Vec<PathBuf> {
    inside(&data.join(FORKS).join(FOLDER)).collect()
}
