//! What the terminals of one room share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::away;
use super::pages::RoomPage;
use crate::hub::{Hub, RoomHandle};
use crate::protocol::updates::Cursor;

#[derive(Default)]
pub struct Terminals {
    pub count: usize,
    /// How many have ever come, which gives each a number.
    pub arrivals: u64,
    pub page: Option<RoomPage>,
    /// While no terminal is there: how far the user has followed the room.
    pub seen: Option<Cursor>,
}

/// Locked while a terminal comes or goes, which takes as long as devices take to open.
pub type SharedTerminals = Arc<tokio::sync::Mutex<Terminals>>;

/// By the ids of hosted rooms.
#[derive(Clone, Default)]
pub struct TerminalsByRoom(Arc<Mutex<HashMap<u64, SharedTerminals>>>);

impl TerminalsByRoom {
    pub fn of(&self, room: &RoomHandle) -> SharedTerminals {
        self.lock().entry(room.id()).or_default().clone()
    }

    /// What the user follows through a page or a call is no news when they return to a terminal.
    pub fn note_what_is_seen(&self, hub: &Hub) {
        let (mut by_room, rooms) = (self.lock(), hub.rooms());
        by_room.retain(|id, _| rooms.iter().any(|room| room.id() == *id));
        for room in rooms {
            let view = room.view();
            if let Some(Ok(mut terminals)) = by_room.get(&room.id()).map(|terminals| terminals.try_lock())
                && view.attended
                && terminals.seen.is_some_and(|seen| seen != view.cursor())
            {
                away::mark(hub.home(), *terminals.seen.insert(view.cursor()));
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<u64, SharedTerminals>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
