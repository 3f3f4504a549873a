//! Remembers where the user left a room, since the process may have ended by the time that they return.

use std::fs;
use std::path::PathBuf;

use sayso_core::event::Event;
use sayso_core::input::Absence;
use sayso_core::protocol::Update;

use crate::disk::home::{Home, create_private_folder};
use crate::hub::RoomHandle;
use crate::protocol::updates::{Cursor, Detail};

/// A mark that cannot be written costs only the recap.
pub fn mark(home: &Home, seen: Cursor) {
    if create_private_folder(&home.conversations(seen.room)).is_ok() {
        let _ = fs::write(file(home, seen.room), seen.seq.to_string());
    }
}

/// `None` unless a terminal was the last to leave the room.
pub fn take_mark(home: &Home, room: i64) -> Option<Cursor> {
    let seq = fs::read_to_string(file(home, room)).ok()?;
    let _ = fs::remove_file(file(home, room));
    Some(Cursor { room, seq: seq.parse().ok()? })
}

/// Of the focus. The other tasks announce their own results.
pub fn missed_since(room: &RoomHandle, seen: Cursor) -> Absence {
    let focus = room.view().status.focus;
    let (mut updates, mut missed) = (room.follow(seen, Detail::Events), Absence::default());
    while let Some(Update::Event(record)) = updates.try_recv() {
        // Somebody has opened the room in another way since, as with `sayso chat`.
        if record.event == Event::Ready && record.seq <= room.opened_at().seq {
            return Absence::default();
        }
        if record.task == focus {
            missed.note(&record.event);
        }
    }
    missed
}

fn file(home: &Home, room: i64) -> PathBuf {
    home.conversations(room).join("seen")
}
