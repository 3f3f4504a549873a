//! `sayso ctl`.

use anyhow::{Context, Result, ensure};
use sayso_core::event::Microphone;
use sayso_core::protocol::Message;

use crate::commands::cli::{Key, Switch};
use crate::disk::home::{Home, real_directory};
use crate::protocol::socket::{find_running, send};

pub fn run(home: &Home, key: Key, state: Option<Switch>, room: Option<&str>) -> Result<()> {
    ensure!(key != Key::Stop || state.is_none(), "stop takes no on or off");
    // A pedal or shortcut runs anywhere, so the current directory is only the first clue.
    let (room, status) = find_running(home, room, real_directory(None).ok().as_deref())?;
    ensure!(
        key == Key::Stop || status.status.microphone != Microphone::Absent,
        "the sayso in {} has no microphone",
        room.key
    );
    let on = state.map(|state| state == Switch::On);
    let message = match key {
        Key::Mute => Message::Mute { on },
        Key::Talk => Message::Talk { held: on },
        Key::Stop => Message::stop(&status.status),
    };
    send(home, &room, &message)?.with_context(|| format!("the sayso in {} has just ended", room.key)).map(drop)
}
