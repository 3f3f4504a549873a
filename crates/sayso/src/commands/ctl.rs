//! `sayso ctl`.

use anyhow::{Context, Result, ensure};
use sayso_core::event::Microphone;

use crate::commands::cli::Switch;
use crate::disk::home::{Home, real_directory};
use crate::protocol::socket::{Key, Request, call, find_running};

pub fn run(home: &Home, key: Key, state: Option<Switch>, room: Option<&str>) -> Result<()> {
    ensure!(key != Key::Stop || state.is_none(), "stop takes no on or off");
    // A pedal or shortcut runs anywhere, so the current directory is only the first clue.
    let (room, status) = find_running(home, room, real_directory(None).ok().as_deref())?;
    ensure!(
        key == Key::Stop || status.status.microphone != Microphone::Absent,
        "the sayso in {} has no microphone",
        room.key
    );
    let press = Request::Press { key, on: state.map(|state| state == Switch::On) };
    call(home, &room, press)?.with_context(|| format!("the sayso in {} has just ended", room.key)).map(drop)
}
