//! A task's folder in sayso's data, and what is on record there.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Context;
use sayso_checkpoints::{FORKS, Layout, OWN_FOLDER, create_private_folder, inside};
use serde::{Deserialize, Serialize};

use crate::large::Large;
use crate::{Error, Result, State, trash};

const RECORD: &str = "tree.json";
const LOCK: &str = "tree.flock";
pub const SNAPSHOT: &str = "snapshot";

#[derive(Clone)]
pub struct Folder(PathBuf);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub name: String,
    /// The top of the user's tree.
    pub project: PathBuf,
    pub branch: String,
    /// The first of its range.
    pub port: u16,
    /// Whether the tree has been made, and not put away.
    pub is_in_use: bool,
    pub is_landed: bool,
    /// When it was first made, by the clock that stamps files.
    pub made: Option<SystemTime>,
    /// The commit that the user had checked out when the task last took in their files: in the project, which has an
    /// empty path, and then in each submodule.
    pub commits: Vec<(PathBuf, String)>,
    /// The last of the user's commits that sayso set the branch to. If the branch is elsewhere, it has its own.
    pub tip: String,
    /// The last commit that was made for a pull request.
    pub proposed: Option<String>,
    pub large: Large,
    /// Files in which the task took back the user's uncommitted work, and has been told so.
    pub warned: BTreeSet<String>,
}

impl Folder {
    pub fn all(data: &Path) -> impl Iterator<Item = Self> + use<> {
        let all = inside(&data.join(FORKS).canonicalize().unwrap_or_default());
        all.filter(|path| path.is_dir() && !path.ends_with(trash::FOLDER)).map(Self)
    }

    /// Keeps other processes from choosing an id, a branch or ports meanwhile.
    pub fn lock_all(data: &Path) -> Result<File> {
        create_private_folder(&data.join(FORKS))?;
        lock(&data.join(FORKS).join(LOCK))
    }

    /// The first of these ids that is free.
    pub fn create(data: &Path, ids: impl Iterator<Item = String>) -> Result<Self> {
        let forks = data.join(FORKS).canonicalize()?;
        let folder = ids.map(|id| forks.join(id)).find(|it| it.symlink_metadata().is_err()).context("no id is free")?;
        create_private_folder(&folder.join(OWN_FOLDER))?;
        Ok(Self(folder))
    }

    pub fn id(&self) -> &str {
        self.0.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.join(OWN_FOLDER).join(name)
    }

    /// It has the name of the project's folder, which some tools take for the project's.
    pub fn top(&self, record: &Record) -> PathBuf {
        self.0.join(record.project.file_name().filter(|name| *name != OWN_FOLDER).unwrap_or("project".as_ref()))
    }

    /// Held while the tree is made, merged, proposed or put away.
    pub fn lock(&self) -> Result<File> {
        if self.0.join(OWN_FOLDER).is_dir() { lock(&self.file(LOCK)) } else { Err(Error::Unknown) }
    }

    pub fn try_lock(&self) -> Option<File> {
        File::create(self.file(LOCK)).ok().filter(|file| file.try_lock().is_ok())
    }

    pub fn read(&self) -> Result<Record> {
        let file = self.file(RECORD);
        match fs::read(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Err(Error::Unknown),
            stored => Ok(serde_json::from_slice(&stored?).with_context(|| {
                format!("{} is damaged. The task's files are still in {}", file.display(), self.0.display())
            })?),
        }
    }

    pub fn write(&self, record: &Record) -> Result<()> {
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(self.0.join(OWN_FOLDER))?;
            draft.write_all(&serde_json::to_vec(record)?)?;
            anyhow::Ok(draft.persist(self.file(RECORD)).map(drop)?)
        };
        Ok(write().context("cannot record the task's worktree. Check the free disk space")?)
    }

    /// `None` for a tree that is being made, or whose making was cut short.
    pub fn state(&self, record: &Record) -> Option<State> {
        let top = self.top(record);
        let is_there = || Layout::around(&top).is_some_and(|layout| layout.top == top && layout.has_head());
        match (record.is_in_use, record.is_landed) {
            (true, _) => Some(if is_there() { State::Present } else { State::Vanished }),
            (false, _) if !self.file(SNAPSHOT).exists() => None,
            (false, true) => Some(State::Landed),
            (false, false) => Some(State::Discarded),
        }
    }
}

impl Record {
    /// The innermost repository that holds a file: its path and its commit.
    pub fn repository_of(&self, path: &Path) -> Option<&(PathBuf, String)> {
        self.commits.iter().filter(|(top, _)| path.starts_with(top)).max_by_key(|(top, _)| top.as_os_str().len())
    }

    pub fn commit(&self) -> &str {
        self.commits.first().map_or("", |(_, commit)| commit)
    }
}

pub fn lock(file: &Path) -> Result<File> {
    let locked = File::create(file).and_then(|file| file.lock().map(|()| file));
    Ok(locked.with_context(|| format!("cannot lock {}", file.display()))?)
}
