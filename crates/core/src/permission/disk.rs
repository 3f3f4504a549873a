//! What the host lets the core see of the file system.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt::Debug;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// As many links as the system follows before it gives up.
const MOST_LINKS: u32 = 40;
/// How often one command may ask what undo keeps. Beyond the limit, a file counts as not kept.
const FEW_QUESTIONS: usize = 3;
const MOST_QUESTIONS: usize = 48;

/// Paths are absolute. No call may wait for long, since a room's own thread makes them.
pub trait Disk: Debug + Send + Sync {
    /// What is at `path`, which is not followed if it is a link.
    fn entry(&self, path: &Path) -> Option<Entry>;

    /// Up to `most` of the names in a folder.
    fn names(&self, folder: &Path, most: usize) -> Vec<OsString>;

    /// `None` unless it is an ordinary file of text, and small.
    fn text(&self, file: &Path) -> Option<String>;

    fn home(&self) -> Option<PathBuf>;

    /// Whether the project has checkpoints at all.
    fn has_undo(&self) -> bool;

    /// Whether undo would bring back this file, or all that is in this folder. It may cost a few runs of git.
    fn can_restore(&self, path: &Path) -> bool;

    /// Whether undo keeps nothing of this folder, as of one that git ignores.
    fn leaves_out(&self, _folder: &Path) -> bool {
        false
    }

    /// Whether this file has content that no checkpoint holds yet, and that the agent's own calls did not write.
    fn has_unsaved_work(&self, _file: &Path) -> bool {
        false
    }

    /// The files that git tracks in `revision` and not in HEAD.
    fn added_by(&self, _revision: &str) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Hears of the agent's calls, to tell its writes from other people's.
    fn witness(&self, _news: CallNews) {}
}

/// `paths` are those that the call sets out to change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CallNews<'a> {
    Started {
        id: &'a str,
        paths: Vec<PathBuf>,
    },
    /// A permission was answered, so the calls that waited for it start only now.
    Resumed,
    Ended {
        id: &'a str,
        paths: Vec<PathBuf>,
        is_command: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry {
    File,
    Folder,
    Link(PathBuf),
}

/// Stands for the disk where only a command's words matter.
#[derive(Debug, Clone, Copy)]
pub struct NoFiles;

impl Disk for NoFiles {
    fn entry(&self, _: &Path) -> Option<Entry> {
        None
    }

    fn names(&self, _: &Path, _: usize) -> Vec<OsString> {
        Vec::new()
    }

    fn text(&self, _: &Path) -> Option<String> {
        None
    }

    fn home(&self) -> Option<PathBuf> {
        None
    }

    fn has_undo(&self) -> bool {
        true
    }

    fn can_restore(&self, _: &Path) -> bool {
        true
    }
}

/// The file that a write to `path` would reach. It need not exist, and neither need the target of a link.
pub fn resolved(path: &Path, disk: &dyn Disk) -> PathBuf {
    let mut real = PathBuf::new();
    follow(path, disk, &mut real, &mut 0);
    real
}

fn follow(path: &Path, disk: &dyn Disk, real: &mut PathBuf, links: &mut u32) {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(real.pop()),
            component => {
                real.push(component);
                if *links < MOST_LINKS
                    && let Some(Entry::Link(target)) = disk.entry(real)
                {
                    *links += 1;
                    real.pop();
                    follow(&target, disk, real, links);
                }
            }
        }
    }
}

/// The disk as the earlier steps of a command will have left it.
#[derive(Debug)]
pub(super) struct PredictedDisk<'a> {
    disk: &'a dyn Disk,
    entries: Vec<(PathBuf, Entry)>,
    texts: Vec<(PathBuf, Option<String>)>,
    /// Where files that undo has no copy of will have been moved.
    only_copies: Vec<PathBuf>,
    /// What undo would bring back.
    answers: Mutex<HashMap<PathBuf, bool>>,
    left_out: Mutex<HashMap<PathBuf, bool>>,
}

impl<'a> PredictedDisk<'a> {
    pub fn of(disk: &'a dyn Disk) -> Self {
        Self {
            disk,
            entries: Vec::new(),
            texts: Vec::new(),
            only_copies: Vec::new(),
            answers: Mutex::default(),
            left_out: Mutex::default(),
        }
    }

    pub fn put(&mut self, path: PathBuf, entry: Entry) {
        self.entries.push((path, entry));
    }

    pub fn put_only_copy(&mut self, file: PathBuf) {
        self.put(file.clone(), Entry::File);
        self.only_copies.push(file);
    }

    pub fn write(&mut self, file: PathBuf, text: Option<String>) {
        self.texts.push((file, text));
    }
}

impl Disk for PredictedDisk<'_> {
    fn entry(&self, path: &Path) -> Option<Entry> {
        let foreseen = self.entries.iter().rfind(|(its, _)| its == path);
        foreseen.map(|(_, entry)| entry.clone()).or_else(|| self.disk.entry(path))
    }

    fn names(&self, folder: &Path, most: usize) -> Vec<OsString> {
        let foreseen = self.entries.iter().filter(|(path, _)| path.parent() == Some(folder));
        let mut names = self.disk.names(folder, most);
        names.extend(foreseen.filter_map(|(path, _)| Some(path.file_name()?.to_owned())));
        names
    }

    fn text(&self, file: &Path) -> Option<String> {
        self.texts.iter().rfind(|(its, _)| its == file).map_or_else(|| self.disk.text(file), |(_, text)| text.clone())
    }

    fn home(&self) -> Option<PathBuf> {
        self.disk.home()
    }

    fn has_undo(&self) -> bool {
        self.disk.has_undo()
    }

    fn leaves_out(&self, folder: &Path) -> bool {
        let mut answers = self.left_out.lock().unwrap_or_else(PoisonError::into_inner);
        *answers.entry(folder.to_owned()).or_insert_with(|| self.disk.leaves_out(folder))
    }

    fn added_by(&self, revision: &str) -> Vec<PathBuf> {
        self.disk.added_by(revision)
    }

    /// Where a command names many files, one answer for their folder serves for all.
    fn can_restore(&self, path: &Path) -> bool {
        if self.only_copies.iter().any(|file| file.starts_with(path)) {
            return false;
        }
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if answers.iter().any(|(asked, is_kept)| *is_kept && path.starts_with(asked)) {
            return true;
        }
        let folder = path.parent().filter(|_| answers.len() >= FEW_QUESTIONS);
        folder.into_iter().chain([path]).any(|path| {
            let has_room = answers.len() < MOST_QUESTIONS;
            answers
                .get(path)
                .copied()
                .unwrap_or_else(|| has_room && *answers.entry(path.to_owned()).or_insert(self.disk.can_restore(path)))
        })
    }
}
