//! Holding a room, and reaching the process that holds one.
//!
//! A room is held with a file lock, which the system frees however the process ends. The lock file names a socket that
//! only the user can open, where one line of JSON is answered with one line of JSON.

mod rooms;
mod visits;

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use sayso_core::event::Status;
use sayso_core::visit::{Answer, Visit, VisitId, Visitor};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;

pub use self::rooms::{find_running, reload_running};
pub use self::visits::visit;
use crate::disk::home::{Home, open_private};
use crate::disk::store::RoomRecord;

/// The shortest limit on a socket's path among the systems that we run on.
const MAX_SOCKET_PATH: usize = 100;
const MAX_REQUEST_BYTES: u64 = 64 << 10;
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Key {
    /// Mute or unmute the microphone
    Mute,
    /// Begin or end push-to-talk
    Talk,
    /// Cancel the turn and fall silent
    Stop,
}

/// The reply to every [`Request`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Running {
    pub pid: u32,
    #[serde(flatten)]
    pub status: Status,
    pub request: Option<String>,
}

pub enum Call {
    Request(Request, oneshot::Sender<Running>),
    Visit(VisitId, Visitor, Visit, oneshot::Sender<Answer>),
    VisitorLeft(VisitId),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Line {
    Request(Request),
    Visit { visitor: Visitor, visit: Visit },
}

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
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => drop(tokio::spawn(answer(stream, calls.clone()))),
                    // A want of file descriptors passes, and the room must be reachable when it has.
                    Err(_) => tokio::time::sleep(PATIENCE / 10).await,
                }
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

async fn answer(mut stream: UnixStream, calls: mpsc::Sender<Call>) -> Result<()> {
    let (reader, mut writer) = stream.split();
    let (mut reader, mut line) = (tokio::io::BufReader::new(reader.take(MAX_REQUEST_BYTES)), String::new());
    tokio::time::timeout(PATIENCE, reader.read_line(&mut line)).await??;
    let reply = match serde_json::from_str(&line)? {
        Line::Request(request) => {
            let (reply, replied) = oneshot::channel();
            calls.send_timeout(Call::Request(request, reply), PATIENCE).await.ok().context("the room is busy")?;
            serde_json::to_string(&replied.await?)?
        }
        Line::Visit { visitor, visit } => {
            serde_json::to_string(&visits::receive(visitor, visit, &calls, reader.read_u8()).await?)?
        }
    };
    Ok(writer.write_all(format!("{reply}\n").as_bytes()).await?)
}

/// `None` if no process holds the room.
pub fn call(home: &Home, room: &RoomRecord, request: Request) -> Result<Option<Running>> {
    let Ok(mut stream) = std::os::unix::net::UnixStream::connect(socket_of(home, room)?) else { return Ok(None) };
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

/// Empty if nobody has held the room.
pub fn socket_of(home: &Home, room: &RoomRecord) -> Result<PathBuf> {
    Ok(OsString::from_vec(fs::read(lock_file(home, room)?).unwrap_or_default()).into())
}

fn lock_file(home: &Home, room: &RoomRecord) -> Result<PathBuf> {
    home.run_file(&format!("room-{}.lock", room.id))
}
