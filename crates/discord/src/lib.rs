//! Discord as a front end: its gateway, voice and commands, turned into the inputs and outputs of rooms.
//!
//! Each bot's `gateway` drops what strangers send and hands the rest to the one `front`, which knows every bot, server
//! and channel. The front starts a task for each text `channel`, which posts a room's events, and one for each `voice`
//! connection. All that they need of sayso is a [`Host`].

mod backoff;
mod channel;
mod command;
mod front;
mod gateway;
mod guild;
mod host;
mod id;
#[cfg(test)]
#[path = "../../../fuzz/mangle.rs"]
mod mangle;
mod markup;
mod parcel;
mod rest;
mod slash;
mod split;
mod voice;
mod wire;
mod wording;

use std::collections::BTreeSet;

pub use front::serve;
pub use guild::find_channel;
pub use host::{
    AudioLink, Binding, Feed, Host, Microphone, Outcome, Outlet, Place, Project, Receipt, Room, Transcript,
};
pub use id::Id;
pub use rest::{Api, Error, Rest};
pub use wire::{Application, ChannelInfo, Named};

pub struct Settings {
    pub api: Api,
    pub allowed_users: BTreeSet<Id>,
    pub bots: Vec<Bot>,
}

/// It has no `Debug`, so that the token cannot reach a log.
pub struct Bot {
    pub name: String,
    pub token: String,
    /// A channel's name or id.
    pub voice_channel: Option<String>,
    pub text_channel: Option<String>,
    /// Goes to whichever voice channel an allowed user is in.
    pub follow: bool,
}

/// No holder of these locks can leave the value half changed.
fn lock<T: ?Sized>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
