//! What passes between a room and a front end.

pub mod agent_tools;
pub mod feed;
pub mod socket;

use std::time::Instant;

use sayso_core::event::{Event, Live};

/// The longest utterance, in bytes. A longer one is refused whole, with a message.
pub const MAX_UTTERANCE: usize = 100_000;

#[derive(Debug, Clone, PartialEq)]
pub enum Update {
    Event(Event),
    Live(Live),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Control {
    /// `began` is the first keystroke, so a line begun before a question appeared cannot answer it.
    Typed {
        text: String,
        began: Instant,
    },
    /// A line was longer than [`MAX_UTTERANCE`].
    TooLong,
    /// The user spoke while the connection was down.
    Unheard,
    /// A key or button chose one of a question's options.
    Choose {
        question: String,
        option: String,
    },
    /// Recent chat beside the conversation, offered to the agent with the next request.
    Context(String),
    /// Speak this Markdown, which is no request.
    Say(String),
    Stop,
    ToggleMute,
    Mute(bool),
    /// Push-to-talk went down or came up.
    Talk(bool),
    /// No more lines will come: finish accepted work, then exit.
    EndOfInput,
    Quit,
}
