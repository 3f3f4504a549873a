//! A socket that one process at a time listens on. It is held with a file lock, which the system frees however the
//! process ends, so no process id is ever trusted. The lock file names the socket.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tokio::net::UnixListener;

use crate::disk::home::open_private;

/// The shortest limit on a socket's path among the systems that we run on.
const MAX_SOCKET_PATH: usize = 100;

pub struct LockedSocket {
    socket: PathBuf,
    _socket_folder: Option<tempfile::TempDir>,
    lock: File,
}

impl LockedSocket {
    /// `None` if another process holds it.
    pub fn take(lock_file: &Path) -> Result<Option<Self>> {
        let Some(mut lock) = Self::lock(lock_file)? else { return Ok(None) };
        let mut socket = lock_file.with_extension("sock");
        let mut socket_folder = None;
        if socket.as_os_str().len() > MAX_SOCKET_PATH {
            let private = fs::Permissions::from_mode(0o700);
            let folder = tempfile::Builder::new().prefix("sayso-").permissions(private).tempdir_in("/tmp")?;
            socket = socket_folder.insert(folder).path().join("room.sock");
        }
        lock.set_len(0)?;
        lock.write_all(socket.as_os_str().as_bytes())?;
        Ok(Some(Self { socket, _socket_folder: socket_folder, lock }))
    }

    /// Keeps every process out until the file is dropped. `None` if one is in.
    pub fn lock(lock_file: &Path) -> Result<Option<File>> {
        let lock = open_private(lock_file)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            locked => {
                locked.map(|()| Some(lock)).context("cannot lock the room. Set SAYSO_HOME to a folder on a local disk")
            }
        }
    }

    /// Empty if nobody has held it.
    pub fn socket_named_in(lock_file: &Path) -> PathBuf {
        OsString::from_vec(fs::read(lock_file).unwrap_or_default()).into()
    }

    /// Replaces whatever an earlier holder left there.
    pub fn listen(&self) -> Result<UnixListener> {
        let socket = &self.socket;
        let _ = fs::remove_file(socket);
        let listener = UnixListener::bind(socket).with_context(|| format!("cannot listen on {}", socket.display()))?;
        fs::set_permissions(socket, fs::Permissions::from_mode(0o600))?;
        Ok(listener)
    }

    pub fn path(&self) -> &Path {
        &self.socket
    }

    /// False once the lock file has been deleted, after which another process may have taken the same names.
    pub fn is_held(&self) -> bool {
        self.lock.metadata().is_ok_and(|about| about.nlink() > 0)
    }
}

impl Drop for LockedSocket {
    fn drop(&mut self) {
        if self.is_held() {
            let _ = fs::remove_file(&self.socket);
            let _ = self.lock.set_len(0);
        }
    }
}
