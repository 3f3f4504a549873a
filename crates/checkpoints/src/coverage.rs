//! Whether undo could bring a path back, asked before anything overwrites it.

use std::collections::HashMap;
use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::contents::listed_files;
use crate::objects::blob_id;
use crate::record::Part;
use crate::store::FAILING;
use crate::survey::{Standing, stamp};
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
            Ok(_) => !self.store.file(FAILING).exists() && self.keeps_all_in(path).unwrap_or(false),
        }
    }

    fn keeps_all_in(&self, path: &Path) -> Result<bool> {
        let (mut paths, mut files) = (Vec::new(), Vec::new());
        for entry in WalkDir::new(path).follow_root_links(false) {
            let entry = entry?;
            let is_left_out = entry.file_name().eq_ignore_ascii_case(".git") || entry.path() == self.own_folder;
            if is_left_out || paths.len() == MAX_ENTRIES {
                return Ok(false);
            }
            paths.push(entry.path().strip_prefix(&self.layout.top)?.to_owned());
            files.push(entry.metadata()?);
        }
        let (git, ignoring) = (&self.store.git, &mut self.known().ignoring);
        git.create()?;
        ignoring.refresh(git, &self.layout)?;
        let standings = ignoring.judge(git, &self.layout.top, &paths)?;
        let is_kept = |(file, standing): (&Metadata, &Standing)| match file.is_dir() {
            true => *standing == Standing::Plain,
            false => (file.is_file() || file.is_symlink()) && standing.keeps(file.len()),
        };
        Ok(files.iter().zip(&standings).all(is_kept) && !self.has_passed_over(&paths, &files)?)
    }

    /// Whether the last checkpoint left one of these out, for being unreadable or one ignored file too many.
    fn has_passed_over(&self, paths: &[PathBuf], files: &[Metadata]) -> Result<bool> {
        let Some(newest) = self.store.newest() else { return Ok(false) };
        let listing = self.store.git.run(&["ls-tree", "-r", "-z", &newest.0, "--", Part::Skipped.name()])?;
        let skipped: HashMap<_, _> = listed_files(&listing)?.into_iter().map(|it| (it.path, it.blob)).collect();
        let is_unchanged = |marked: &&str, file| **marked == blob_id(stamp(file).to_string().as_bytes());
        Ok(paths.iter().zip(files).any(|(path, file)| skipped.get(&**path).is_some_and(|it| is_unchanged(it, file))))
    }
}
