//! `routing.json` on disk: read into a table, and changed only under a lock.

mod check;
mod origin;
#[cfg(test)]
mod tests;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use sayso_core::routing::{Document, Edit, MAX_BYTES, STARTER, Table};

pub use check::{Check, check};

use crate::disk::home::{Home, create_private_folder};
use crate::disk::settings::Settings;
use crate::disk::whole_file;

/// A write takes milliseconds, so a lock held this long belongs to a process that has been suspended.
const LOCK_PATIENCE: Duration = Duration::from_secs(10);

pub struct RoutingFile {
    home: Home,
    path: PathBuf,
    directory: PathBuf,
    table: Table,
    failure: Option<String>,
}

impl RoutingFile {
    /// Writes the file if this is the first start. One that cannot be read is skipped: see [`Self::problems`].
    pub fn open(home: &Home, settings: &Settings, directory: &Path) -> Self {
        let path = home.routing();
        let created = create_if_missing(home, &path);
        let read = created.and_then(|()| read(&path));
        let table = |file| Table::new(file, origin::repo_key(directory), settings.dispatch.machine());
        let (table, failure) = match read {
            Ok(file) => (table(file), None),
            Err(error) => {
                let failure = format!("{error:#}. Until then its rows are not used");
                (table(Document::default()).while_unreadable(), Some(failure))
            }
        };
        let opened = Self { home: home.clone(), path, directory: directory.to_owned(), table, failure };
        opened.log_problems();
        opened
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the table is what the files said at the last attempt to read them.
    pub fn is_current(&self) -> bool {
        self.failure.is_none()
    }

    /// What the last read failed on or left out, for the user.
    pub fn problems(&self) -> Vec<String> {
        self.failure.iter().chain(self.table.problems()).cloned().collect()
    }

    /// Reads every layer again, and returns the [`Self::problems`]. If one cannot be read, the whole table stays.
    pub fn reload(&mut self) -> Vec<String> {
        self.failure = None;
        self.table = self.read_table().unwrap_or_else(|error| {
            self.failure = Some(format!("{error:#}. Until then the routes stay as they were"));
            self.table.in_repository(origin::repo_key(&self.directory)).while_unreadable()
        });
        self.log_problems();
        self.problems()
    }

    /// [`Self::reload`], for another project.
    pub fn enter(&mut self, directory: &Path) -> Vec<String> {
        directory.clone_into(&mut self.directory);
        self.reload()
    }

    /// Makes the edit on the file as it is now, so that what other processes have decided stays.
    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        let written = self.write(edit);
        self.reload();
        written.context("nothing was saved")
    }

    fn write(&self, edit: &Edit) -> Result<()> {
        let _lock = lock(&self.home, &self.path)?;
        let table = self.read_table()?;
        let edited = table.edited(edit)?;
        let text = edited.to_text().with_context(|| format!("cannot change {}", self.path.display()))?;
        whole_file::replace(&self.path, &text)
    }

    fn read_table(&self) -> Result<Table> {
        let machine = Settings::load(&self.home)?.dispatch.machine();
        Ok(Table::new(read(&self.path)?, origin::repo_key(&self.directory), machine))
    }

    fn log_problems(&self) {
        for problem in self.problems() {
            tracing::warn!("routing: {problem}");
        }
    }
}

pub fn read(path: &Path) -> Result<Document> {
    let Some(text) = whole_file::read(path, MAX_BYTES)? else {
        match path.read_link() {
            Ok(target) => bail!("{} links to {}, which is gone. Put it back", path.display(), target.display()),
            Err(_) => bail!("{} is gone. Put it back, or run `sayso route` for a new one", path.display()),
        }
    };
    Document::parse(&text).with_context(|| format!("please correct {}", path.display()))
}

/// A link to nothing is not missing: its target may be on a disk that is not mounted yet.
fn create_if_missing(home: &Home, path: &Path) -> Result<()> {
    let is_missing = || path.symlink_metadata().is_err();
    if is_missing() {
        let _lock = lock(home, path)?;
        if is_missing() {
            whole_file::replace(path, STARTER)?;
        }
    }
    Ok(())
}

/// Locks the folder that the file is really in. Each write replaces the file itself, a lock file would litter the
/// user's repository, and one in our own home would not stop another home that links to the same file.
fn lock(home: &Home, path: &Path) -> Result<File> {
    let real = whole_file::real_path(path);
    let folder = real.parent().unwrap_or(&real);
    create_private_folder(folder)?;
    let handle = File::open(folder).with_context(|| format!("cannot open {}", folder.display()))?;
    let deadline = Instant::now() + LOCK_PATIENCE;
    loop {
        match handle.try_lock() {
            Ok(()) => return Ok(handle),
            // Network file systems do not lock folders.
            Err(TryLockError::Error(_)) => return home.lock("routing"),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(2)),
            Err(TryLockError::WouldBlock) => bail!("another sayso has {} locked. Resume or end it", path.display()),
        }
    }
}
