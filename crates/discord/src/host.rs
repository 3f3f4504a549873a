//! What this crate needs of the program around it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use async_trait::async_trait;
use futures_util::future::BoxFuture;
use sayso_core::event::Status;
use sayso_core::grammar::Sensitivity;
use sayso_core::language::Language;
use sayso_core::protocol::{Ack, Message, Update};

use crate::Id;

/// A failure is worded for the user.
pub type Outcome<T> = Result<T, String>;

#[async_trait]
pub trait Host: Send + Sync {
    /// The language to use until a room has shown its own.
    fn language(&self) -> Language;
    /// Tells whoever runs the program.
    fn report(&self, line: &str);

    fn bindings(&self) -> Outcome<Vec<Binding>>;
    /// Takes the voice channel from any other binding.
    fn bind(&self, binding: &Binding) -> Outcome<()>;
    /// Those that may be chosen from Discord.
    fn projects(&self) -> Outcome<Vec<Project>>;
    /// Fails if there is no such project, or if it may not be chosen from Discord.
    fn project(&self, name: &str) -> Outcome<Project>;
    fn add_project(&self, name: &str, directory: &str, context: Option<String>) -> Outcome<Project>;

    /// Opens a channel's room. The feed starts with what the room said as it opened.
    async fn room(&self, place: Place) -> Outcome<(Arc<dyn Room>, Box<dyn Feed>)>;
    /// The channels with requests or a plan still open, among those that this bot last served in this server.
    fn unfinished(&self, bot: &str, server: Option<Id>) -> Outcome<Vec<Id>>;

    /// A table for a font of fixed width.
    fn latency(&self) -> Outcome<String>;
    fn sensitivity(&self) -> Outcome<Sensitivity>;
}

/// What was chosen for a text channel with the `session` commands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Binding {
    pub channel: Id,
    pub bot: String,
    /// `None` is the bot's own directory.
    pub project: Option<String>,
    /// What is said in this voice channel goes to the text channel's room.
    pub voice: Option<Id>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Project {
    pub name: String,
    pub directory: String,
}

pub struct Place {
    pub binding: Binding,
    /// `None` in direct messages.
    pub server: Option<Id>,
    /// Opens the channel in Discord.
    pub link: String,
}

#[async_trait]
pub trait Room: Send + Sync {
    fn send(&self, message: Message) -> Receipt;
    fn status(&self) -> Status;
    fn directory(&self) -> String;
    /// The id of the question that is open.
    fn question(&self) -> Option<String>;
    /// It is a terminal's, which the channel has joined. Closing it only leaves it.
    fn is_terminals(&self) -> bool;
    /// It is the channel's own and at rest, and a terminal's room could be joined instead.
    fn gives_way(&self) -> bool;
    async fn close(&self);
    async fn take_audio(&self) -> Outcome<Box<dyn AudioLink>>;
    /// Fetches an attachment, and gives the path at which an agent finds it. A failure has been reported.
    async fn keep(&self, name: &str, url: &str) -> Option<PathBuf>;
    /// Fetches a voice message and keeps none of it. `language` is the one that the room last used.
    async fn transcribe(&self, url: &str, language: Language) -> Outcome<Transcript>;
}

pub struct Transcript {
    pub text: String,
    /// Nothing was left out that may have been words.
    pub is_whole: bool,
}

/// A message's acknowledgement. The message arrives whether or not this is awaited.
pub type Receipt = BoxFuture<'static, Ack>;

/// Every event of a room in order, however slowly they are taken.
#[async_trait]
pub trait Feed: Send {
    /// `None` once the room has closed. Loses nothing if it is cancelled.
    async fn next(&mut self) -> Option<Update>;
}

/// A room's audio, for as long as this is kept.
#[async_trait]
pub trait AudioLink: Send + Sync {
    fn outlet(&self, rate: u32) -> Box<dyn Outlet>;
    /// One for each speaker.
    fn microphone(&self) -> Microphone;
    /// Someone else took the audio, or the room closed.
    async fn lost(&self);
}

/// Takes 16 kHz mono without a break, and never blocks.
/// `None` says that sound is missing at this point.
pub type Microphone = Box<dyn FnMut(Option<&[f32]>) + Send>;

/// Neither call may block.
pub trait Outlet: Send {
    fn has_sound(&self) -> bool;
    /// Fills a frame whose first sample will be heard at `at`. False if it is silence.
    fn fill(&mut self, frame: &mut [f32], at: Instant) -> bool;
}
