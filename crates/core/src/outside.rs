//! What a room asks of services outside the machine, and what comes back: pushes, searches and summaries.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::hidden::without_hidden;
use crate::language::Language;
use crate::secrets::redact;

/// Text as it may leave: with nothing hidden in it, and no secret. Call it before the text is cut or reworded.
pub fn fit_to_send(text: &str) -> String {
    redact(&without_hidden(text))
}

/// What the user has set up. By default nothing is, and a room asks for nothing.
#[derive(Debug, Clone, Default)]
pub struct Services {
    pub pushes: Option<Pushes>,
    pub searches: bool,
    pub summarises: bool,
    /// Progress is spoken from the start, as after "verbose on".
    pub verbose: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Pushes {
    pub notify: Notify,
    /// A shorter task ends without a push.
    pub task_after: Duration,
    /// `None` never pushes a question.
    pub question_after: Option<Duration>,
    /// The body may quote the answer or the question.
    pub details: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Notify {
    Off,
    /// A task's end is pushed only if nobody is listening.
    #[default]
    On,
    Always,
}

/// All text in these has been through [`fit_to_send`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outbound {
    Push(Push),
    /// Always answered with [`Inbound::Found`].
    Search {
        id: u64,
        query: String,
    },
    /// Always answered with [`Inbound::Summary`].
    Summarise {
        id: u64,
        steps: Vec<String>,
        language: Language,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Push {
    pub occasion: Occasion,
    pub title: String,
    pub body: String,
    /// The host holds it back while someone is listening.
    pub only_if_unattended: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    Finished,
    Failed,
    Question,
}

/// Each `String` that tells of a failure is for the screen, in English.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Inbound {
    Pushed(Result<(), String>),
    Found { id: u64, hits: Vec<Hit>, failures: Vec<String> },
    Summary { id: u64, sentence: Result<String, String> },
}

/// A search result. Strangers wrote all of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Hit {
    pub title: String,
    pub url: String,
    pub excerpt: String,
}
