//! What differs between two checkpoints.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::git::output;
use crate::objects::blob_id;
use crate::record::Part;
use crate::survey::Survey;
use crate::{Checkpoint, Checkpoints, fields};

#[derive(Default)]
pub struct Changes {
    /// Files whose content, kind or permissions differ.
    pub files: BTreeMap<PathBuf, Change>,
    /// What differs, but has no copy in one checkpoint or in both. With the blob of its stamp in the first.
    pub skipped: BTreeMap<PathBuf, Option<String>>,
}

/// Has neither version if only permissions that git does not know have changed.
#[derive(Default)]
pub struct Change {
    pub old: Option<Object>,
    pub new: Option<Object>,
    pub was_ignored: bool,
    pub is_ignored: bool,
    has_new_mode: bool,
}

/// A file as git lists it.
#[derive(Clone, PartialEq)]
pub struct Object {
    pub mode: String,
    pub id: String,
}

/// A line of `git diff-tree --raw`, with its path in the checkpoints.
pub struct Difference {
    pub path: Vec<u8>,
    pub old: Option<Object>,
    pub new: Option<Object>,
}

impl Change {
    pub fn has_new_content(&self) -> bool {
        self.old.as_ref().map(|old| &old.id) != self.new.as_ref().map(|new| &new.id)
    }
}

impl Changes {
    /// Whether a checkpoint that has no copy of it shows that it was not there.
    pub fn is_certain(&self, path: &Path) -> bool {
        !path.ancestors().any(|path| self.skipped.contains_key(path))
    }

    /// What has changed with no copy to show for it. A file that has only come to be kept has not changed.
    pub fn unkept<'a>(&'a self, now: &'a Survey) -> impl Iterator<Item = &'a Path> {
        let is_as_it_was = |path: &Path, old: &Option<String>| {
            now.entry(path).is_some_and(|entry| Some(blob_id(entry.stamp.to_string().as_bytes())) == *old)
        };
        self.skipped.iter().filter(move |(path, old)| !is_as_it_was(path, old)).map(|(path, _)| path.as_path())
    }
}

impl Checkpoints {
    pub(crate) fn changes(&self, from: &Checkpoint, to: &Checkpoint) -> Result<Changes> {
        let mut changes = Changes::default();
        for Difference { path, old, new } in self.differences(from, to)? {
            match Part::split(&path) {
                Some((part @ (Part::Files | Part::Ignored), path)) => {
                    let change = changes.files.entry(path.to_owned()).or_default();
                    if old.is_some() {
                        (change.old, change.was_ignored) = (old, part == Part::Ignored);
                    }
                    if new.is_some() {
                        (change.new, change.is_ignored) = (new, part == Part::Ignored);
                    }
                }
                Some((Part::Modes, path)) => changes.files.entry(path.to_owned()).or_default().has_new_mode = true,
                Some((Part::Skipped, path)) => _ = changes.skipped.insert(path.to_owned(), old.map(|old| old.id)),
                Some((Part::Empty | Part::Folders, _)) | None => {}
            }
        }
        // A file that has only come to be ignored, or ceased to be, is as it was.
        changes.files.retain(|_, change| change.old != change.new || change.has_new_mode);
        Ok(changes)
    }

    pub(crate) fn differences(&self, from: &Checkpoint, to: &Checkpoint) -> Result<Vec<Difference>> {
        if from == to {
            return Ok(Vec::new());
        }
        let listed = self.read_store(&["diff-tree", "-r", "-z", "--raw", "--end-of-options", &from.0, &to.0])?;
        let read = |&[head, path]: &[&[u8]; 2]| {
            let words: Vec<_> = str::from_utf8(head).ok()?.trim_start_matches(':').split(' ').collect();
            let [old_mode, new_mode, old, new, _status] = words[..] else { return None };
            let object = |mode: &str, id: &str| (mode != "000000").then(|| Object { mode: mode.into(), id: id.into() });
            Some(Difference { path: path.to_vec(), old: object(old_mode, old), new: object(new_mode, new) })
        };
        let fields: Vec<_> = fields(&listed).collect();
        fields.as_chunks().0.iter().map(read).collect::<Option<_>>().context("cannot read git's list of changes")
    }

    /// Runs a git command that fails only if the store is damaged.
    pub(crate) fn read_store(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        let read =
            output(self.store.git.command(&[]).args(arguments), |_| Ok(())).inspect_err(|_| self.store.break_seal());
        read.context("a checkpoint is damaged, so its turn cannot be shown or undone. New turns are not affected")
    }
}
