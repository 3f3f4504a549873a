//! A channel whose directory has a terminal's room open joins that room, in place of its own.

use std::path::Path;
use std::sync::Arc;

use tokio::sync::watch;

use crate::hub::{Hub, RoomHandle};

/// Lasts until its last clone is dropped.
#[derive(Clone)]
pub struct Visit {
    _admission: Arc<String>,
    is_over: watch::Sender<bool>,
}

impl Visit {
    /// `None` if there is no such room, or another channel has joined it.
    pub fn begin(hub: &Hub, key: &str, directory: &Path) -> Option<(RoomHandle, Self)> {
        let room = hub.room_in(directory).filter(RoomHandle::has_had_terminal)?;
        let _admission = room.admit_channel(key)?;
        Some((room, Self { _admission, is_over: watch::Sender::new(false) }))
    }

    pub fn end(&self) {
        self.is_over.send_replace(true);
    }

    /// Never resolves for a channel that is in its own room.
    pub async fn ended(visit: Option<&Self>) {
        match visit {
            Some(visit) => drop(visit.is_over.subscribe().wait_for(|is_over| *is_over).await),
            None => std::future::pending().await,
        }
    }
}
