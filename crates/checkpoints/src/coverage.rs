//! Whether undo could bring a path back, asked before anything overwrites it.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use anyhow::Result;
use walkdir::WalkDir;

use crate::survey::MAX_FILE_BYTES;
use crate::{Checkpoints, is_inside};

/// A folder with more in it takes too long to vouch for.
const MAX_ENTRIES: usize = 20_000;

impl Checkpoints {
    /// Whether undo could bring back all that is now at `path`, if a turn overwrote or deleted it. The path is absolute,
    /// with the links among its folders resolved, and a folder stands for all that is in it.
    ///
    /// True where nothing is yet, since nothing can be lost. False outside the tree, inside `.git`, and in any doubt.
    /// It runs git but takes no checkpoint, so it is quick.
    pub fn could_restore(&self, path: &Path) -> bool {
        let Ok(within) = path.strip_prefix(&self.layout.top) else { return false };
        if !is_inside(&self.layout.top, within) || path.starts_with(&self.own_folder) {
            return false;
        }
        match path.symlink_metadata() {
            Err(error) => error.kind() == ErrorKind::NotFound,
            Ok(_) => self.keeps_all_in(path).unwrap_or(false),
        }
    }

    fn keeps_all_in(&self, path: &Path) -> Result<bool> {
        let mut paths: Vec<PathBuf> = Vec::new();
        for entry in WalkDir::new(path).follow_root_links(false) {
            let entry = entry?;
            let (within, file) = (entry.path().strip_prefix(&self.layout.top)?, entry.metadata()?);
            let fits = file.is_dir() || file.is_symlink() || (file.is_file() && file.len() <= MAX_FILE_BYTES);
            let is_left_out = entry.file_name().eq_ignore_ascii_case(".git") || entry.path() == self.own_folder;
            if !fits || is_left_out || paths.len() == MAX_ENTRIES {
                return Ok(false);
            }
            paths.push(within.to_owned());
        }
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        self.git.create()?;
        known.ignoring.refresh(&self.git, &self.layout)?;
        Ok(known.ignoring.among(&self.git, &self.layout.top, &paths)?.is_empty())
    }
}
