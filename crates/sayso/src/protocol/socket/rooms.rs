//! Finds the rooms that are running.

use std::path::Path;

use anyhow::{Result, bail};
use sayso_core::event::Microphone;
use sayso_core::protocol::{Message, Running};

use super::client::{send, status};
use crate::disk::home::Home;
use crate::disk::store::{RoomRecord, Store};

/// A room that is held, and its answer if it gave one.
type Held = (RoomRecord, Result<Running>);

/// The room that is named; else that of `here` or of the nearest folder above it; else the one with a microphone.
pub fn find_running(home: &Home, room: Option<&str>, here: Option<&Path>) -> Result<(RoomRecord, Running)> {
    let rooms = Store::open(home)?.rooms()?.into_iter().filter(|it| room.is_none_or(|room| it.key == room));
    let held = |room| status(home, &room).transpose().map(|status| (room, status));
    let mut held: Vec<Held> = rooms.filter_map(held).collect();
    // A suspended room stays among these, so that what is meant for it does not go to another project's.
    for folder in here.into_iter().flat_map(Path::ancestors) {
        narrow(&mut held, |(room, _)| room.directory == folder);
    }
    narrow(&mut held, |(_, status)| status.is_ok());
    narrow(&mut held, |(_, status)| status.as_ref().is_ok_and(|it| it.status.microphone != Microphone::Absent));
    let running = held.into_iter().map(|(room, status)| Ok((room, status?))).collect::<Result<Vec<_>>>()?;
    match running.as_slice() {
        [only] => Ok(only.clone()),
        [] if let Some(room) = room => bail!("no sayso is running in room {room}. See: sayso status"),
        [] => bail!("sayso is not running. Start it in a project's folder"),
        several => {
            let keys: Vec<_> = several.iter().map(|(room, _)| room.key.as_str()).collect();
            bail!("several rooms are running. Choose one with --room:\n  {}", keys.join("\n  "))
        }
    }
}

/// Has every room read the routing file again. Returns the failures.
pub fn reload_running(home: &Home) -> Vec<anyhow::Error> {
    let rooms = Store::open(home).and_then(|store| store.rooms()).unwrap_or_default();
    rooms.iter().filter_map(|room| send(home, room, &Message::ReloadRouting).err()).collect()
}

/// Keeps those that fit, unless none does.
fn narrow(held: &mut Vec<Held>, fits: impl Fn(&Held) -> bool) {
    if held.iter().any(&fits) {
        held.retain(fits);
    }
}
