//! Checkpoints of a working tree, kept in a git object store of sayso's own. Every call here blocks.
//!
//! git never opens the user's repository, so none of its settings, hooks or filters can run, and it never reads or
//! writes a checkpointed file, so no line ending is converted. docs/undo.md describes the store.

mod baseline;
mod compare;
mod coverage;
mod git;
mod ignoring;
mod layout;
mod patch;
mod prune;
mod record;
mod restore;
mod steps;
mod survey;
#[cfg(test)]
mod tests;
mod undo;

use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result};
use sayso_core::event::ChangedFile;
use serde::{Deserialize, Serialize};

pub use layout::Layout;
pub use patch::apply_patch;
pub use steps::{Evidence, Steps};

use git::Git;
use ignoring::Ignoring;
use survey::Survey;

/// In the data folder, with a store for each working tree.
pub const FOLDER: &str = "checkpoints";

/// The id of a git tree in the store. It stays valid for a week, across restarts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint(pub String);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Diff {
    /// Cut short if it is very long. `files` is always whole.
    pub patch: String,
    pub files: Vec<ChangedFile>,
}

pub struct Checkpoints {
    layout: Layout,
    git: Git,
    /// sayso's own data, which the tree may happen to hold.
    own_folder: PathBuf,
    known: Mutex<Known>,
}

/// What lets the next checkpoint read only the files that have changed.
#[derive(Default)]
struct Known {
    last: Option<(Survey, Checkpoint)>,
    is_saved: bool,
    ignoring: Ignoring,
}

impl Checkpoints {
    /// For the whole working tree that `directory` is in. `None` outside git. `data` is sayso's data folder.
    pub fn open(data: &Path, directory: &Path) -> Result<Option<Self>> {
        let Some(layout) = Layout::around(directory).filter(Layout::has_head) else { return Ok(None) };
        // A repository of dotfiles does not make a project of everything that the user owns.
        if std::env::home_dir().and_then(|folder| folder.canonicalize().ok()).is_some_and(|it| it == layout.top) {
            return Ok(None);
        }
        create_private_folder(data)?;
        let (stores, own_folder) = (data.join(FOLDER), data.canonicalize()?);
        let digest = ring::digest::digest(&ring::digest::SHA256, layout.top.as_os_str().as_bytes());
        let name: String = digest.as_ref()[..12].iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Some(Self { git: Git::at(stores.join(name))?, layout, own_folder, known: Mutex::default() }))
    }

    /// The tree as it is now. If nothing has changed since the last one, this costs one `stat` a file.
    pub fn take(&self) -> Result<Checkpoint> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let _store = self.lock("store")?;
        self.git.create()?;
        let last = known.last.take().or_else(|| Survey::load(&self.git.folder.join("survey")));
        let last = last.filter(|(_, checkpoint)| self.reference(checkpoint).exists());
        known.ignoring.refresh(&self.git, &self.layout)?;
        let survey = self.survey(&known.ignoring, last.as_ref().map(|(survey, _)| survey))?;
        let checkpoint = match self.record(&survey, last.as_ref()) {
            // A power cut may have cost the store an object that the last checkpoint needs.
            Err(_) if last.is_some() => self.record(&survey, None),
            recorded => recorded,
        }?;
        self.keep(&checkpoint).context("cannot keep a checkpoint. Check the free disk space")?;
        known.is_saved &= last.is_some_and(|(last, _)| last == survey);
        known.last = Some((survey, checkpoint.clone()));
        Ok(checkpoint)
    }

    pub fn folder(&self) -> &Path {
        &self.git.folder
    }

    /// The chores that no prompt should wait for.
    pub fn tidy(&self) -> Result<()> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((survey, checkpoint)) = known.last.as_ref().filter(|_| !known.is_saved) {
            self.replace("survey", &survey.to_bytes(checkpoint))?;
            known.is_saved = true;
        }
        self.prune_if_due(SystemTime::now())
    }

    /// The right to write to the tree, until the file is dropped. `keep_waiting` is asked while another has it.
    pub fn write_lock(&self, mut keep_waiting: impl FnMut() -> bool) -> Result<Option<File>> {
        // Whoever waits holds the turnstile, so a room with a long queue cannot keep the tree to itself.
        let (turnstile, lock) = (self.lock_file("turnstile")?, self.lock_file("write")?);
        for file in [&turnstile, &lock] {
            loop {
                match file.try_lock() {
                    Ok(()) => break,
                    Err(fs::TryLockError::WouldBlock) if keep_waiting() => {}
                    Err(fs::TryLockError::WouldBlock) => return Ok(None),
                    Err(fs::TryLockError::Error(error)) => return Err(error).context("cannot lock the working tree"),
                }
            }
        }
        Ok(Some(lock))
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        create_private_folder(&self.git.folder)?;
        let path = self.git.folder.join(format!("{name}.flock"));
        let opened = File::options().append(true).create(true).mode(0o600).open(&path);
        opened.with_context(|| format!("cannot write to {}", path.display()))
    }

    fn lock(&self, name: &str) -> Result<File> {
        let file = self.lock_file(name)?;
        file.lock().context("cannot lock the checkpoints")?;
        Ok(file)
    }

    fn reference(&self, checkpoint: &Checkpoint) -> PathBuf {
        self.git.folder.join(git::CHECKPOINTS).join(&checkpoint.0)
    }

    /// The reference's time says when the checkpoint was last taken.
    fn keep(&self, checkpoint: &Checkpoint) -> Result<()> {
        match File::options().write(true).open(self.reference(checkpoint)) {
            Ok(file) => Ok(file.set_modified(SystemTime::now())?),
            Err(_) => self.replace(&format!("{}/{}", git::CHECKPOINTS, checkpoint.0), checkpoint.0.as_bytes()),
        }
    }

    /// Writes a file of the store in one step.
    fn replace(&self, name: &str, content: &[u8]) -> Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(&self.git.folder)?;
        std::io::Write::write_all(&mut draft, content)?;
        draft.persist(self.git.folder.join(name))?;
        Ok(())
    }
}

fn create_private_folder(folder: &Path) -> Result<()> {
    let created = fs::DirBuilder::new().recursive(true).mode(0o700).create(folder);
    created.with_context(|| format!("cannot create {}", folder.display()))
}

/// A path as the user reads it. Bytes that are not UTF-8 are escaped, so that two names never look alike.
fn shown(path: &Path) -> String {
    path.to_str().map_or_else(|| path.as_os_str().as_bytes().escape_ascii().to_string(), str::to_owned)
}

fn path_of(bytes: &[u8]) -> &Path {
    Path::new(std::ffi::OsStr::from_bytes(bytes))
}

/// The parts of what git prints with `-z`.
fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|field| !field.is_empty())
}

/// Whether a path from the top stays inside the tree, out of `.git`, and reaches its folder through no link.
fn is_inside(top: &Path, path: &Path) -> bool {
    use std::path::Component::Normal;
    path.components().all(|part| matches!(part, Normal(name) if !name.eq_ignore_ascii_case(".git")))
        && !folders_above(path).any(|folder| top.join(folder).is_symlink())
}

/// Nearest first, without the top itself.
fn folders_above(path: &Path) -> impl Iterator<Item = &Path> {
    path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty())
}
