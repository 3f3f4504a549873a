//! What page and server say to each other, around a room's messages and updates. Only the events inside are public.
//!
//! Text messages are JSON. A binary message to the page is 20 ms of 24 kHz s16le. One from the page is the count of
//! such frames that it has begun to play, as four bytes, and then 20 ms of 16 kHz s16le.

use sayso_core::command::Stale;
use sayso_core::event::{ModelMenu, Status};
use sayso_core::protocol::Message;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::markup::Piece;

/// Room for the longest utterance, however JSON escapes it.
pub const MAX_MESSAGE_BYTES: usize = 1 << 20;

/// The socket's query.
#[derive(Debug, Deserialize)]
pub struct Joining {
    /// A random number that the page keeps until it is reloaded.
    pub tab: u64,
    /// The id of a hosted room.
    pub room: Option<u64>,
    /// The stored room and the last event of it that the page has.
    pub key: Option<String>,
    pub after: Option<i64>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromPage {
    /// For the room. One with a `serial` is sent again after every reconnection, until it is acknowledged.
    Message {
        message: Message,
        serial: Option<u64>,
        /// The stored room that was on screen.
        key: Option<String>,
    },
    /// With `resume`, only if no other tab has taken it since this one.
    TakeAudio {
        resume: bool,
        half_duplex: bool,
        output_latency_ms: u16,
    },
    GiveUpAudio,
    HalfDuplex {
        on: bool,
    },
    Visible {
        on: bool,
    },
    /// Start the conversation over, from further back.
    Earlier {
        than: i64,
    },
    Beat,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToPage {
    /// The events that follow begin after `after`. If that is not where the page had got to, it starts over.
    Room {
        id: u64,
        key: String,
        after: i64,
        half_duplex: bool,
        is_korean: bool,
    },
    Events {
        events: Vec<Value>,
    },
    /// All that is stored has been sent.
    CaughtUp,
    Status {
        status: Box<Status>,
        menu: ModelMenu,
    },
    Partial {
        text: String,
    },
    /// A reply so far. One that is `cut_short` gets no answer event.
    Draft {
        agent: String,
        markup: Vec<Piece>,
        cut_short: bool,
    },
    Panels {
        panels: Value,
    },
    Audio {
        state: AudioState,
        reason: Option<String>,
    },
    /// The room has taken the message with this serial and all before it, or has refused it.
    Done {
        serial: u64,
    },
    Beat,
    /// A message was not carried out.
    Refused {
        message: String,
        /// What a command named and is gone. The page has its own words for each.
        stale: Option<Stale>,
    },
    /// Why the socket is about to close.
    Trouble {
        message: String,
    },
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AudioState {
    Held,
    /// Another tab or front end has it.
    Elsewhere,
    /// The page did not play what it was sent.
    Stalled,
    Failed,
}

/// What the reading half and the player ask of the writing half.
#[derive(Debug)]
pub enum Outgoing {
    Tell(ToPage),
    Play(Vec<u8>),
    Earlier { than: i64 },
}
