//! Holds a room for this process, and answers on its socket.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;
use tokio::task::JoinHandle;

use super::locked::LockedSocket;
use super::server::serve;
use crate::disk::home::Home;
use crate::disk::store::RoomRecord;
use crate::protocol::inbox::Sender;

/// A room that this process holds until the lease is dropped.
pub struct Lease {
    pub room: RoomRecord,
    server: JoinHandle<()>,
    socket: LockedSocket,
}

impl Lease {
    /// `None` if another process holds the room.
    pub fn take(home: &Home, room: RoomRecord, messages: Sender) -> Result<Option<Self>> {
        let Some(socket) = LockedSocket::take(&lock_file(home, &room)?)? else { return Ok(None) };
        Ok(Some(Self { room, server: tokio::spawn(serve(socket.listen()?, messages)), socket }))
    }

    /// Keeps every process out of the room until the file is dropped. `None` if one is in it.
    pub fn lock(home: &Home, room: &RoomRecord) -> Result<Option<File>> {
        LockedSocket::lock(&lock_file(home, room)?)
    }

    pub fn socket(&self) -> &Path {
        self.socket.path()
    }

    /// For a room that has been deleted. Its id is never used again.
    pub fn discard(self, home: &Home) {
        let _ = fs::remove_file(self.socket());
        let _ = lock_file(home, &self.room).map(fs::remove_file);
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.server.abort();
    }
}

/// Empty if nobody has held the room.
pub fn socket_of(home: &Home, room: &RoomRecord) -> Result<PathBuf> {
    Ok(LockedSocket::socket_named_in(&lock_file(home, room)?))
}

fn lock_file(home: &Home, room: &RoomRecord) -> Result<PathBuf> {
    home.run_file(&format!("room-{}.lock", room.id))
}
