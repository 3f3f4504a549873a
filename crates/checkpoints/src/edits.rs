//! Changes to files as values, which can be carried from one tree to another.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};

use crate::contents::{LINK, Version, read_on_disk};
use crate::objects::{Objects, blob_id};
use crate::record::{Part, delete, put_file};
use crate::store::{OBJECTS, Store};
use crate::{Checkpoint, Checkpoints, path_of, shown};

/// A file's bytes, or a link's target.
#[derive(Debug, Clone, PartialEq)]
pub struct Content {
    pub mode: u32,
    pub bytes: Vec<u8>,
}

/// `None` stands for no file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Edit {
    pub old: Option<Content>,
    pub new: Option<Content>,
}

pub type Edits = BTreeMap<PathBuf, Edit>;
pub type Files = BTreeMap<PathBuf, Content>;

/// What has been done to a tree between two checkpoints.
#[derive(Default)]
pub struct Work {
    pub edits: Edits,
    /// Files that are new or changed, and that git ignores.
    pub ignored: BTreeSet<PathBuf>,
}

impl Content {
    /// `None` if there is no file or link at this path from `top`.
    pub fn read(top: &Path, path: &Path) -> io::Result<Option<Self>> {
        Ok(read_on_disk(top, path)?.map(|(mode, bytes)| Self { mode, bytes }))
    }

    /// With the folders above it, where there is nothing yet.
    pub fn create(&self, file: &Path) -> io::Result<()> {
        file.parent().map(fs::create_dir_all).transpose()?;
        if self.is_link() {
            return std::os::unix::fs::symlink(path_of(&self.bytes), file);
        }
        io::Write::write_all(&mut fs::File::create_new(file)?, &self.bytes)?;
        fs::set_permissions(file, Permissions::from_mode(self.mode))
    }

    pub fn is_link(&self) -> bool {
        self.mode == LINK
    }

    pub(crate) fn version(&self) -> Version {
        Version { mode: self.mode, blob: blob_id(&self.bytes) }
    }
}

impl Checkpoints {
    /// A file that has only come to be ignored, or too large to keep, is not taken for deleted.
    pub fn work(&self, from: &Checkpoint, to: &Checkpoint) -> Result<Work> {
        let (changes, mut work, mut paths) = (self.changes(from, to)?, Work::default(), BTreeSet::new());
        for (path, change) in &changes.files {
            let is_gone = change.old.is_some() && change.new.is_none();
            if is_gone && (change.was_ignored || !changes.is_certain(path)) {
                continue;
            }
            let is_ignored = change.is_ignored && (change.was_ignored || change.old.is_none());
            if is_ignored { &mut work.ignored } else { &mut paths }.insert(path.clone());
        }
        let (mut old, mut new) = (self.files(from, &paths)?, self.files(to, &paths)?);
        for path in paths {
            let edit = Edit { old: old.remove(&path), new: new.remove(&path) };
            work.edits.insert(path, edit);
        }
        Ok(work)
    }

    /// From a checkpoint of this tree to one of another.
    pub fn work_across(&self, from: &Checkpoint, other: &Self, to: &Checkpoint) -> Result<Work> {
        let store = Store { git: self.store.git.borrowing(&other.store.git) };
        let (layout, own_folder) = (self.layout.clone(), self.own_folder.clone());
        Self { layout, store, own_folder, known: Mutex::default() }.work(from, to)
    }

    /// Those of the paths that the checkpoint has a copy of.
    pub fn files(&self, checkpoint: &Checkpoint, paths: &BTreeSet<PathBuf>) -> Result<Files> {
        if paths.is_empty() {
            return Ok(Files::new());
        }
        let mut objects = Objects::of(&self.store);
        let read = |(path, Version { mode, blob }): (PathBuf, Version)| {
            let bytes = objects.read(&blob)?.with_context(|| format!("the copy of {} is damaged", shown(&path)))?;
            Ok((path, Content { mode, bytes }))
        };
        self.versions(checkpoint, paths)?.into_iter().map(read).collect()
    }

    /// A checkpoint like this one, but for the edits.
    pub(crate) fn edited(&self, checkpoint: &Checkpoint, edits: &Edits) -> Result<Checkpoint> {
        let _objects = self.store.lock(OBJECTS)?;
        let edited = self.store.resealing(|| self.import(Some(checkpoint), true, |input| put_edits(input, edits)))?;
        self.store.keep(&edited).map(|()| edited)
    }
}

/// For `git fast-import`. Removals come first, since a file may be where a folder belongs.
pub(crate) fn put_edits(input: &mut dyn io::Write, edits: &Edits) -> io::Result<()> {
    for (path, _) in edits.iter().filter(|(_, edit)| edit.old.is_some()) {
        for part in [Part::Files, Part::Ignored, Part::Modes] {
            delete(input, part, path)?;
        }
    }
    for (path, edit) in edits {
        if let Some(new) = &edit.new {
            delete(input, Part::Skipped, path)?;
            put_file(input, Part::Files, path, new.mode, &new.bytes)?;
        }
    }
    Ok(())
}
