//! Holding a room, and reaching the process that holds one.
//!
//! A room is held with a file lock, which the system frees however the process ends. The lock file names a socket that
//! only the user can open, where one line of JSON is answered with one line of JSON.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use sayso_core::event::Status;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;

use crate::cli::Key;
use crate::home::{Home, open_private};
use crate::store::RoomRecord;

/// The shortest limit on a socket's path among the systems that we run on.
const MAX_SOCKET_PATH: usize = 100;
const MAX_REQUEST_BYTES: u64 = 4096;
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Status,
    /// The routing file has changed.
    Reload,
    /// `on` is `None` to toggle.
    Press {
        key: Key,
        on: Option<bool>,
    },
}

/// The reply to every request.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Running {
    pub pid: u32,
    #[serde(flatten)]
    pub status: Status,
    pub request: Option<String>,
}

pub type Call = (Request, oneshot::Sender<Running>);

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
    pub fn take(home: &Home, room: RoomRecord, calls: mpsc::Sender<Call>) -> Result<Option<Self>> {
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
        let server = tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(tokio::time::timeout(PATIENCE, answer(stream, calls.clone())));
            }
        });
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

async fn answer(mut stream: UnixStream, calls: mpsc::Sender<Call>) -> Result<()> {
    let (reader, mut writer) = stream.split();
    let mut line = String::new();
    tokio::io::BufReader::new(reader.take(MAX_REQUEST_BYTES)).read_line(&mut line).await?;
    let (reply, replied) = oneshot::channel();
    calls.send((serde_json::from_str(&line)?, reply)).await?;
    Ok(writer.write_all(format!("{}\n", serde_json::to_string(&replied.await?)?).as_bytes()).await?)
}

/// `None` if no process holds the room.
pub fn call(home: &Home, room: &RoomRecord, request: Request) -> Result<Option<Running>> {
    let socket = fs::read(lock_file(home, room)?).map(|path| PathBuf::from(OsString::from_vec(path)));
    let Ok(mut stream) = socket.and_then(std::os::unix::net::UnixStream::connect) else { return Ok(None) };
    let mut exchange = || -> Result<Running> {
        stream.set_read_timeout(Some(PATIENCE))?;
        writeln!(stream, "{}", serde_json::to_string(&request)?)?;
        let mut line = String::new();
        BufReader::new(&stream).read_line(&mut line)?;
        Ok(serde_json::from_str(&line)?)
    };
    exchange()
        .map(Some)
        .map_err(|_| anyhow::anyhow!("the sayso in {} does not answer. It may be starting or suspended", room.key))
}

fn lock_file(home: &Home, room: &RoomRecord) -> Result<PathBuf> {
    home.run_file(&format!("room-{}.lock", room.id))
}
