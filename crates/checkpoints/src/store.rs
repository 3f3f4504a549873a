//! The folder that holds one working tree's checkpoints: its files and its locks.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::git::{CHECKPOINTS, Git};
use crate::{Checkpoint, FOLDER, inside};

/// Locks, in the order in which they are taken. Whoever waits to write holds the turnstile, so that a room with a long
/// queue cannot keep the tree to itself.
const TURNSTILE: &str = "turnstile.flock";
const WRITE: &str = "write.flock";
pub const STEPS: &str = "steps.flock";
pub const OBJECTS: &str = "store.flock";

/// A mark that damage was found, and that nobody has been told.
pub const DAMAGED: &str = "damaged";
/// A mark that the last checkpoint could not be taken.
pub const FAILING: &str = "failing";

pub struct Store {
    pub git: Git,
}

/// The right to write to the tree, until it is dropped.
pub struct WriteLock(File);

impl Drop for WriteLock {
    /// Closing would not do, as a child that another thread is just starting shares the file for a moment.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

impl Store {
    pub fn folder_of(data: &Path, top: &Path) -> PathBuf {
        if let Some(folder) = crate::fork::store_of(data, top) {
            return folder;
        }
        let digest = ring::digest::digest(&ring::digest::SHA256, top.as_os_str().as_bytes());
        data.join(FOLDER).join(hex(&digest.as_ref()[..12]))
    }

    pub fn folders_in(data: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        inside(&data.join(FOLDER)).chain(crate::fork::stores_in(data))
    }

    pub fn at(folder: PathBuf) -> Result<Self> {
        Git::at(folder).map(|git| Self { git })
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.git.folder.join(name)
    }

    /// Writes a file in one step.
    pub fn replace(&self, name: &str, content: &[u8]) -> Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(&self.git.folder)?;
        draft.write_all(content)?;
        draft.persist(self.file(name))?;
        Ok(())
    }

    pub fn set_mark(&self, name: &str, is_set: bool) {
        let _ = if is_set { fs::write(self.file(name), "") } else { fs::remove_file(self.file(name)) };
    }

    /// The time by the clock that stamps files, which lags behind the system's.
    pub fn now(&self) -> Result<SystemTime> {
        Ok(tempfile::tempfile_in(&self.git.folder)?.metadata()?.modified()?)
    }

    pub fn reference(&self, checkpoint: &Checkpoint) -> PathBuf {
        self.file(CHECKPOINTS).join(&checkpoint.0)
    }

    pub fn holds(&self, checkpoint: &Checkpoint) -> bool {
        self.reference(checkpoint).exists()
    }

    /// The reference's time says when the checkpoint was last taken.
    pub fn keep(&self, checkpoint: &Checkpoint) -> Result<()> {
        if !self.holds(checkpoint) {
            self.replace(&format!("{CHECKPOINTS}/{}", checkpoint.0), checkpoint.0.as_bytes())?;
        }
        Ok(File::options().write(true).open(self.reference(checkpoint))?.set_modified(SystemTime::now())?)
    }

    /// Each with the time when it was last taken, oldest first.
    pub fn checkpoints(&self) -> Vec<(SystemTime, Checkpoint)> {
        let read = |file: PathBuf| {
            Some((file.metadata().ok()?.modified().ok()?, Checkpoint(file.file_name()?.to_str()?.to_owned())))
        };
        let mut all: Vec<_> = inside(&self.file(CHECKPOINTS)).filter_map(read).collect();
        all.sort_by_key(|(time, _)| *time);
        all
    }

    pub fn newest(&self) -> Option<Checkpoint> {
        self.checkpoints().pop().map(|(_, checkpoint)| checkpoint)
    }

    pub fn write_lock(&self, mut keep_waiting: impl FnMut() -> bool) -> Result<Option<WriteLock>> {
        let mut wait_for = |name| loop {
            let file = self.lock_file(name)?;
            match file.try_lock() {
                Ok(()) if is_deleted(&file) => {}
                Ok(()) => return Ok(Some(WriteLock(file))),
                Err(TryLockError::WouldBlock) if keep_waiting() => {}
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(error)) => return Err(error).context("cannot lock the working tree"),
            }
        };
        let Some(_turnstile) = wait_for(TURNSTILE)? else { return Ok(None) };
        let Some(mut lock) = wait_for(WRITE)? else { return Ok(None) };
        // On a full disk the lock still holds.
        let _ = lock.0.write_all(format!("{:10}", std::process::id()).as_bytes());
        Ok(Some(lock))
    }

    pub fn writer(&self) -> Option<u32> {
        fs::read_to_string(self.file(WRITE)).ok()?.trim().parse().ok()
    }

    pub fn lock(&self, name: &str) -> Result<File> {
        loop {
            let file = self.lock_file(name)?;
            file.lock().context("cannot lock the checkpoints")?;
            if !is_deleted(&file) {
                return Ok(file);
            }
        }
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        create_private_folder(&self.git.folder)?;
        let opened = File::options().write(true).create(true).truncate(false).mode(0o600).open(self.file(name));
        opened.with_context(|| format!("cannot write to {}", self.file(name).display()))
    }
}

/// A lock that went with its store keeps nobody out.
fn is_deleted(file: &File) -> bool {
    file.metadata().is_ok_and(|file| file.nlink() == 0)
}

pub fn create_private_folder(folder: &Path) -> Result<()> {
    let created = fs::DirBuilder::new().recursive(true).mode(0o700).create(folder);
    created.with_context(|| format!("cannot create {}", folder.display()))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
