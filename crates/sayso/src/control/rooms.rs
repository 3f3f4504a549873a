//! Finds the rooms that are running.

use std::path::Path;

use anyhow::{Result, bail};
use sayso_core::event::Microphone;

use super::{Request, Running, call};
use crate::home::Home;
use crate::store::{RoomRecord, Store};

/// The room that is named; else that of `here` or of a folder above it; else the one with a microphone.
pub fn find_running(home: &Home, room: Option<&str>, here: Option<&Path>) -> Result<(RoomRecord, Running)> {
    let rooms = Store::open(home)?.rooms()?.into_iter().filter(|it| room.is_none_or(|room| it.key == room));
    let mut running = Vec::new();
    let mut silent = None;
    for room in rooms {
        match call(home, &room, Request::Status) {
            Ok(status) => running.extend(status.map(|status| (room, status))),
            Err(error) => silent = Some(error),
        }
    }
    narrow(&mut running, |room, _| Some(&*room.directory) == here);
    narrow(&mut running, |room, _| here.is_some_and(|here| here.starts_with(&room.directory)));
    narrow(&mut running, |_, it| it.status.microphone != Microphone::Absent);
    match running.as_slice() {
        [only] => Ok(only.clone()),
        [] if let Some(error) = silent => Err(error),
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
    rooms.iter().filter_map(|room| call(home, room, Request::Reload).err()).collect()
}

/// Keeps those that fit, unless none does.
fn narrow(running: &mut Vec<(RoomRecord, Running)>, fits: impl Fn(&RoomRecord, &Running) -> bool) {
    if running.iter().any(|(room, status)| fits(room, status)) {
        running.retain(|(room, status)| fits(room, status));
    }
}
