//! Holds a room with a file lock, which the system frees however the process ends. The lock file names the socket.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tokio::net::UnixListener;
use tokio::task::JoinHandle;

use super::server::serve;
use crate::disk::home::{Home, open_private};
use crate::disk::store::RoomRecord;
use crate::protocol::inbox::Sender;

/// The shortest limit on a socket's path among the systems that we run on.
const MAX_SOCKET_PATH: usize = 100;

/// A room that this process holds until the lease is dropped.
pub struct Lease {
    pub room: RoomRecord,
    socket: PathBuf,
    server: JoinHandle<()>,
    _socket_folder: Option<tempfile::TempDir>,
    lock: File,
}

impl Lease {
    /// `None` if another process holds the room.
    pub fn take(home: &Home, room: RoomRecord, messages: Sender) -> Result<Option<Self>> {
        let Some(mut lock) = Self::lock(home, &room)? else { return Ok(None) };
        let mut socket = home.run_file(&format!("room-{}.sock", room.id))?;
        let mut socket_folder = None;
        if socket.as_os_str().len() > MAX_SOCKET_PATH {
            let private = fs::Permissions::from_mode(0o700);
            let folder = tempfile::Builder::new().prefix("sayso-").permissions(private).tempdir_in("/tmp")?;
            socket = socket_folder.insert(folder).path().join("room.sock");
        }
        let _ = fs::remove_file(&socket);
        let listener = UnixListener::bind(&socket).with_context(|| format!("cannot listen on {}", socket.display()))?;
        fs::set_permissions(&socket, fs::Permissions::from_mode(0o600))?;
        lock.set_len(0)?;
        lock.write_all(socket.as_os_str().as_bytes())?;
        let server = tokio::spawn(serve(listener, messages));
        Ok(Some(Self { room, socket, server, _socket_folder: socket_folder, lock }))
    }

    /// Keeps every process out of the room until the file is dropped. `None` if one is in it.
    pub fn lock(home: &Home, room: &RoomRecord) -> Result<Option<File>> {
        let lock = open_private(&lock_file(home, room)?)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            locked => {
                locked.map(|()| Some(lock)).context("cannot lock the room. Set SAYSO_HOME to a folder on a local disk")
            }
        }
    }

    pub fn socket(&self) -> &Path {
        &self.socket
    }

    /// For a room that has been deleted. Its id is never used again.
    pub fn discard(self, home: &Home) {
        let _ = lock_file(home, &self.room).map(fs::remove_file);
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.server.abort();
        let _ = fs::remove_file(&self.socket);
        let _ = self.lock.set_len(0);
    }
}

/// Empty if nobody has held the room.
pub fn socket_of(home: &Home, room: &RoomRecord) -> Result<PathBuf> {
    Ok(OsString::from_vec(fs::read(lock_file(home, room)?).unwrap_or_default()).into())
}

fn lock_file(home: &Home, room: &RoomRecord) -> Result<PathBuf> {
    home.run_file(&format!("room-{}.lock", room.id))
}
