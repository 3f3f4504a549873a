//! Whether undo could bring a path back, asked before anything overwrites it.

use std::collections::HashMap;
use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use walkdir::WalkDir;

use crate::contents::listed_files;
use crate::git::output;
use crate::moves::is_before;
use crate::objects::blob_id;
use crate::record::{self, Part};
use crate::store::FAILING;
use crate::survey::{GitStatus, changed, stamp};
use crate::{Authorship, Checkpoints, is_inside};

/// A folder with more in it takes too long to vouch for.
const MAX_ENTRIES: usize = 20_000;
/// More takes too long to read.
const MAX_COMPARED_BYTES: u64 = 64 << 20;
/// How far the clock that stamps files may be behind the system's.
const CLOCK_LAG: Duration = Duration::from_millis(20);

impl Checkpoints {
    /// Whether undo could bring back all that is now at `path`, if a turn overwrote or deleted it. The path is absolute,
    /// with the links among its folders resolved, and a folder stands for all that is in it.
    ///
    /// True where nothing is yet, since nothing can be lost. False outside the tree, inside `.git`, and in any doubt.
    /// It runs git but takes no checkpoint, so it is quick.
    pub fn could_restore(&self, path: &Path) -> bool {
        let Ok(within) = path.strip_prefix(&self.layout.top) else { return false };
        // A task's tree lies in sayso's folder, and a project may hold that folder.
        let is_ours = self.own_folder.starts_with(&self.layout.top) && path.starts_with(&self.own_folder);
        if !is_inside(&self.layout.top, within) || is_ours {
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
        let git_statuses = self.git_statuses(&paths)?;
        let is_kept = |(file, git_status): (&Metadata, &GitStatus)| match file.is_dir() {
            true => *git_status == GitStatus::Plain,
            false => (file.is_file() || file.is_symlink()) && git_status.keeps(file.len()),
        };
        Ok(files.iter().zip(&git_statuses).all(is_kept) && !self.has_missed(&paths, &files)?)
    }

    /// Whether the last checkpoint lacks one of these, though it is older: it was unreadable, one ignored file too
    /// many, or has since been moved here from a place that is not kept. The first path holds the others.
    fn has_missed(&self, paths: &[PathBuf], files: &[Metadata]) -> Result<bool> {
        let Some((taken, newest)) = self.store.checkpoints().pop() else { return Ok(false) };
        let mut command = self.store.git.command(&["ls-tree", "-r", "-z", &newest.0, "--", Part::Skipped.name()]);
        command.args([Part::Files, Part::Ignored].map(|part| Path::new(part.name()).join(&paths[0])));
        let listing = output(&mut command, |_| Ok(()))?;
        let listed: HashMap<_, _> = listed_files(&listing)?.into_iter().map(|it| (it.path, it.blob)).collect();
        let mut newcomers = Vec::new();
        for (path, file) in paths.iter().zip(files) {
            let blob = listed.get(&**path);
            if blob.is_some_and(|marked| *marked == blob_id(stamp(file).to_string().as_bytes())) {
                return Ok(true);
            }
            let is_older = [file.modified(), file.created().or_else(|_| file.modified())]
                .into_iter()
                .all(|time| is_before(time.ok(), taken - CLOCK_LAG));
            if file.is_file() && file.len() > 0 && is_older && (blob.is_none() || changed(file) > taken - CLOCK_LAG) {
                newcomers.push((self.layout.top.join(path), file.len()));
            }
        }
        Ok(!self.has_copies(&newcomers)?)
    }

    /// Whether the file has content that no checkpoint holds and that the agent's calls did not write, such as the
    /// user's own edit during the turn.
    pub fn has_unsaved_work(&self, path: &Path, agent: &Authorship) -> bool {
        let Some(file) = path.symlink_metadata().ok().filter(|it| it.is_file() && it.len() > 0) else { return false };
        let Some((taken, _)) = self.store.checkpoints().pop() else { return false };
        !is_before(Some(changed(&file)), taken - CLOCK_LAG)
            && !agent.wrote(path, &file, taken)
            && !self.has_copies(&[(path.to_owned(), file.len())]).unwrap_or(false)
    }

    /// Whether git ignores this folder as a whole.
    pub fn leaves_out(&self, folder: &Path) -> bool {
        let Some(within) = folder.strip_prefix(&self.layout.top).ok().filter(|_| folder != self.layout.top) else {
            return false;
        };
        !self.git_statuses(&[within.to_owned()]).is_ok_and(|git_statuses| git_statuses == [GitStatus::Plain])
    }

    fn git_statuses(&self, paths: &[PathBuf]) -> Result<Vec<GitStatus>> {
        let (git, ignoring) = (&self.store.git, &mut self.known().ignoring);
        git.create()?;
        ignoring.refresh(git, &self.layout)?;
        ignoring.judge(git, &self.layout.top, paths)
    }

    /// Whether the store has the present content of these files, each given with its size, under whatever name.
    fn has_copies(&self, files: &[(PathBuf, u64)]) -> Result<bool> {
        if files.is_empty() || files.iter().map(|(_, size)| size).sum::<u64>() > MAX_COMPARED_BYTES {
            return Ok(files.is_empty());
        }
        let mut ids = String::new();
        for (file, size) in files {
            ids.extend([&blob_id(&record::read(file, *size)?), "\n"]);
        }
        let mut command = self.store.git.command(&["cat-file", "--batch-check=%(objectname)"]);
        Ok(output(&mut command, |input| input.write_all(ids.as_bytes()))? == ids.as_bytes())
    }
}
