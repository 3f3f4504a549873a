//! `sayso ctl`.

use anyhow::{Context, Result, bail, ensure};
use sayso_core::event::Microphone;

use crate::cli::{Key, Switch};
use crate::control::{Request, Running, call};
use crate::home::{Home, real_directory};
use crate::store::{RoomRecord, Store};

pub fn run(home: &Home, key: Key, state: Option<Switch>, room: Option<&str>) -> Result<()> {
    ensure!(key != Key::Stop || state.is_none(), "stop takes no on or off");
    let rooms = Store::open(home)?.rooms()?.into_iter().filter(|it| room.is_none_or(|room| it.key == room));
    let mut running = Vec::new();
    let mut silent = None;
    for room in rooms {
        match call(home, &room, Request::Status) {
            Ok(status) => running.extend(status.map(|status| (room, status))),
            Err(error) => silent = Some(error),
        }
    }
    // A pedal or shortcut runs anywhere, so the current directory is only the first clue.
    let here = real_directory(None).ok();
    narrow(&mut running, |room, _| Some(&room.directory) == here.as_ref());
    narrow(&mut running, |_, it| it.status.microphone != Microphone::Absent);
    let (room, status) = match running.as_slice() {
        [only] => only,
        [] if let Some(error) = silent => return Err(error),
        [] if let Some(room) = room => bail!("no sayso is running in room {room}. See: sayso status"),
        [] => bail!("sayso is not running. Start it in a project's folder"),
        several => {
            let keys: Vec<_> = several.iter().map(|(room, _)| room.key.as_str()).collect();
            bail!("several rooms are running. Choose one with --room:\n  {}", keys.join("\n  "))
        }
    };
    ensure!(
        key == Key::Stop || status.status.microphone != Microphone::Absent,
        "the sayso in {} has no microphone",
        room.key
    );
    let press = Request::Press { key, on: state.map(|state| state == Switch::On) };
    call(home, room, press)?.with_context(|| format!("the sayso in {} has just ended", room.key)).map(drop)
}

/// Keeps those that fit, unless none does.
fn narrow(running: &mut Vec<(RoomRecord, Running)>, fits: impl Fn(&RoomRecord, &Running) -> bool) {
    if running.iter().any(|(room, status)| fits(room, status)) {
        running.retain(|(room, status)| fits(room, status));
    }
}
