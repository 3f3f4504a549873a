//! What passes between a room and any front end: a [`Message`] goes in and gets an [`Ack`], and [`Update`]s come out.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::agent::TurnId;
use crate::command::{Command, Stale};
use crate::event::{Event, Live, Status};
use crate::language::Language;
use crate::memory::TaskId;
use crate::screen::{Draft, Overview};
use crate::visit::{Visit, Visitor};

/// The longest utterance, in bytes. A longer one is refused whole, with a message.
pub const MAX_UTTERANCE: usize = 100_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Message {
    /// A person's words. They cannot answer a question that came after their first keystroke, `age_ms` ago.
    Typed {
        text: String,
        age_ms: u32,
        #[serde(default)]
        on_screen: OnScreen,
        /// See [`Utterance::files`](crate::input::Utterance::files). No other process may name any.
        #[serde(skip)]
        files: Vec<PathBuf>,
    },
    /// A line is being typed. It is sent every few seconds while that lasts.
    Typing,
    /// A line was longer than [`MAX_UTTERANCE`].
    TooLong,
    /// The user spoke while the connection was down.
    Unheard,
    /// From a key, button, picker or flag.
    Command {
        command: Command,
    },
    /// `None` toggles.
    Mute {
        on: Option<bool>,
    },
    /// Push-to-talk went down or came up. `None` toggles.
    Talk {
        held: Option<bool>,
    },
    /// Markdown to speak, which is no request.
    Say {
        text: String,
    },
    /// Recent chat beside the conversation, for the agent's next prompt. It replaces what was offered before.
    Context {
        chat: String,
    },
    /// Acknowledged with [`Reply::Answer`]. It is withdrawn when its sender stops waiting.
    Visit {
        visitor: Visitor,
        visit: Visit,
    },
    /// Acknowledged with [`Reply::Status`].
    Status,
    /// Acknowledged with [`Reply::Overview`].
    Overview,
    /// Acknowledged with [`Reply::Draft`].
    Draft,
    /// That of the user's browser. It holds until they say something.
    LikelyLanguage {
        language: Language,
    },
    /// The routing file has changed.
    ReloadRouting,
    /// Drops the agents, their sessions, the history and the queue.
    Reset,
    /// No more lines will come: finish accepted work, then close.
    EndOfInput,
    Quit,
}

impl Message {
    pub fn typed(text: impl Into<String>, age_ms: u32, on_screen: OnScreen) -> Self {
        Self::Typed { text: text.into(), age_ms, on_screen, files: Vec::new() }
    }

    /// Stops the work that `status` shows, and none that has begun since.
    pub fn stop(status: &Status) -> Self {
        Command::StopRequest { request: status.request_id }.into()
    }
}

impl From<Command> for Message {
    fn from(command: Command) -> Self {
        Self::Command { command }
    }
}

/// The question that someone could see as they began to type. Screens lag and messages are late, so it may not be the
/// one that is open.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OnScreen {
    #[default]
    NoQuestion,
    Question(String),
    /// Whichever was open: nothing lies between this front end and the room.
    Current,
}

/// Comes once the room has stored what the message changed.
pub type Ack = Result<Reply, Refusal>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// With the numbers of the events that the message caused at once.
    Done(Range<i64>),
    Status(Box<Running>),
    Overview(Overview),
    /// Of the focus.
    Draft(Option<Draft>),
    /// In English, for a visitor's model.
    Answer(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    Closed,
    Busy,
    /// It was meant for another room.
    Misdirected,
    /// What the command named is gone.
    Stale(Stale),
    /// Worded for whoever sent the message.
    Because(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Closed => "That conversation in sayso has ended.",
            Self::Busy => "The room is too busy to take that. Try again.",
            Self::Misdirected => "Not done, since it was meant for another room.",
            Self::Stale(stale) => return stale.fmt(formatter),
            Self::Because(reason) => reason,
        })
    }
}

impl std::error::Error for Refusal {}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Running {
    pub pid: u32,
    #[serde(flatten)]
    pub status: Status,
    /// What an agent is working on.
    pub request: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Update {
    Event(Arc<Record>),
    Live(Live),
    /// All that had happened when the front end began to follow the room has been given.
    CaughtUp,
    /// The room has started over, or is another one now with its own numbers. Its questions are void.
    Moved,
    /// Some events could not be read back from the store, for this reason.
    Gap(String),
}

/// An event with its number in the room.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Record {
    pub seq: i64,
    pub turn: Option<TurnId>,
    pub task: Option<TaskId>,
    #[serde(flatten)]
    pub event: Event,
    /// The whole of it as public JSON.
    #[serde(skip)]
    pub json: String,
}
