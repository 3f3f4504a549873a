//! What page and server say to each other, around a room's messages and updates. Only the events inside are public.
//!
//! Text messages are JSON. A binary message to the page is 20 ms of sound. One from the page is the count of such
//! frames that it has begun to play, as four bytes, and then 20 ms of its microphone. `codec` has their form.

use sayso_core::event::{ModelMenu, Status};
use sayso_core::language::Language;
use sayso_core::memory::TaskId;
use sayso_core::protocol::{Message, Refusal};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Room for the longest utterance, however JSON escapes it.
pub const MAX_MESSAGE_BYTES: usize = 1 << 20;

/// The socket's query.
#[derive(Debug, Deserialize)]
pub struct Joining {
    /// A random number that the page keeps until it is reloaded.
    pub tab: u64,
    /// The id of a stored room, as a push's link has it.
    pub room: Option<i64>,
    /// The room that the page was in or has chosen, and the last event of it that the page has.
    pub key: Option<String>,
    pub after: Option<i64>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromPage {
    /// For the room. One with an `id` is sent again after every reconnection, until it is acknowledged.
    Message {
        message: Message,
        id: Option<String>,
        /// The room that it is meant for, which need not be the socket's.
        key: Option<String>,
        /// The task that a line is meant for. It is refused if another has the focus by then.
        focus: Option<TaskId>,
    },
    /// With `resume`, only if no other tab holds it.
    TakeAudio {
        resume: bool,
        half_duplex: bool,
        output_latency_ms: u16,
        #[serde(default)]
        opus: bool,
    },
    GiveUpAudio,
    HalfDuplex {
        on: bool,
    },
    Visible {
        on: bool,
    },
    /// Asks for the events up to this one.
    Earlier {
        than: i64,
    },
    /// The user has chosen another room.
    Leave,
    Beat,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToPage {
    /// The events that follow begin after `after`. If that is not where the page had got to, it starts over.
    Room {
        key: String,
        after: i64,
        half_duplex: bool,
    },
    Events {
        events: Vec<Value>,
    },
    /// They begin after `after`, and end with `than`.
    Earlier {
        after: i64,
        than: i64,
        events: Vec<Value>,
    },
    /// All that is stored has been sent. No question is open but this one.
    CaughtUp {
        question: Option<String>,
    },
    Status {
        status: Box<Status>,
        menu: ModelMenu,
        language: Language,
        is_language_fixed: bool,
    },
    Partial {
        text: String,
    },
    /// The focus's reply so far.
    Draft {
        draft: Option<Value>,
    },
    /// Every room that can be chosen, with its tasks.
    Tasks {
        rooms: Vec<Value>,
    },
    Panels {
        panels: Value,
    },
    Audio {
        state: AudioState,
        reason: Option<String>,
    },
    /// The room has acted on the message, and the page has been sent what that changed.
    Done {
        id: String,
    },
    Beat,
    /// A message was not carried out. The page has its own words for most kinds of `refusal`.
    Refused {
        id: Option<String>,
        message: String,
        refusal: Option<Refusal>,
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
