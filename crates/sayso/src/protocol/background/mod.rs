//! What passes between the background process and the user's terminals, as lines of JSON on a socket of its own.
//!
//! Unlike a room's socket it takes answers, so each end first makes sure that the other is no agent's process.

mod build;
mod connection;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use sayso_core::event::Live;
use sayso_core::protocol::{Message, Refusal, Update};
use serde::{Deserialize, Serialize};

pub use self::build::Build;
pub use self::connection::{Connection, Incoming, Outgoing};
use crate::disk::home::Home;

/// Goes up with any change that another build could misread. [`Greeting`], [`Request::GiveWay`], [`Request::Quit`] and
/// their notices never change, so that any build can end any other.
pub const PROTOCOL: u32 = 1;

pub fn lock_file(home: &Home) -> Result<PathBuf> {
    home.run_file("background.lock")
}

/// The background process speaks first.
#[derive(Serialize, Deserialize)]
pub struct Greeting {
    pub protocol: u32,
    pub build: Build,
}

/// What a connection is for.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Talk(Caller),
    /// Serve the page and Discord for as long as the connection lasts.
    Serve(Caller),
    /// End the room of this directory, or else everything.
    Quit(Option<PathBuf>),
    /// End, if nothing is going on.
    GiveWay,
}

/// All that the command would have gone by in a process of its own.
#[derive(Serialize, Deserialize)]
pub struct Caller {
    pub arguments: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    pub directory: PathBuf,
    pub config: OsString,
    /// `--events`, if it is a file that another process can open.
    pub events: Option<OsString>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromTerminal {
    Message(Message),
    /// Ends the room, unless somebody else is in it. During work it brings [`Notice::Working`] instead.
    Quit,
    StopAndQuit,
    /// The same as closing the terminal.
    Leave,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    Download {
        name: String,
        done: u64,
        total: Option<u64>,
        finished: bool,
    },
    /// For standard output, before the conversation.
    Print(String),
    /// For standard error, likewise.
    Warn(String),
    Invitation {
        with_token: String,
        without_token: String,
    },
    /// The conversation follows. The terminal itself writes to `--events` what comes after this number, if there is one.
    Attached {
        unwritten_after: Option<i64>,
    },
    /// As public JSON.
    Event(String),
    Live(Live),
    CaughtUp,
    Moved,
    Gap(String),
    Refused(Refusal),
    Working,
    /// The request has been carried out, or the room has ended in good order.
    Done,
    /// The terminal may go, and the room goes on.
    Left,
    /// Not now, or not here.
    Declined,
    Failed(String),
}

impl From<Update> for Notice {
    fn from(update: Update) -> Self {
        match update {
            Update::Event(record) => Self::Event(record.json.clone()),
            Update::Live(live) => Self::Live(live),
            Update::CaughtUp => Self::CaughtUp,
            Update::Moved => Self::Moved,
            Update::Gap(cause) => Self::Gap(cause),
        }
    }
}
