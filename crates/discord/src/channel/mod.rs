//! A text channel and its room.

mod chat;
mod intake;
mod poster;
mod progress;
mod shown;
mod tasks;
mod timeline;

use std::sync::{Arc, Mutex};

use futures_util::future;
use sayso_core::command::Command;
use sayso_core::event::Choice;
use sayso_core::language::Language;
use tokio::task::JoinHandle;

pub(crate) use chat::Chat;

use self::timeline::Timeline;
use crate::rest::Rest;
use crate::{Feed, Host, Id, Receipt, Room, lock};

pub(crate) struct Channel {
    /// The bot that posts here.
    pub bot: usize,
    pub room: Arc<dyn Room>,
    /// A call has been written down here, so plain messages are for the room.
    pub has_had_call: bool,
    pub poster: JoinHandle<()>,
    shared: Arc<Mutex<Shared>>,
}

struct Shared {
    /// The one that the room last used.
    language: Language,
    timeline: Timeline,
    /// The questions whose buttons are showing.
    asked: Vec<Asked>,
    /// The latest message that was a stop.
    last_stop: Option<Id>,
    /// The last message that could not go to the room at once.
    arriving: Option<future::Shared<Receipt>>,
}

struct Asked {
    question: String,
    options: Vec<Choice>,
    message: Id,
    text: String,
}

impl Channel {
    pub fn open(id: Id, bot: usize, rest: Rest, host: Arc<dyn Host>, room: Arc<dyn Room>, feed: Box<dyn Feed>) -> Self {
        let (timeline, asked, last_stop, arriving) = Default::default();
        let shared = Arc::new(Mutex::new(Shared { language: host.language(), timeline, asked, last_stop, arriving }));
        let poster = tokio::spawn(poster::Poster::new(id, rest, host, room.clone(), shared.clone()).run(feed));
        Self { bot, room, has_had_call: false, poster, shared }
    }

    pub fn language(&self) -> Language {
        lock(&self.shared).language
    }

    /// Stops what was running when `message` was written.
    pub fn stop(&self, message: Id) -> Receipt {
        let mut shared = lock(&self.shared);
        (shared.last_stop, shared.arriving) = (shared.last_stop.max(Some(message)), None);
        self.room.send(shared.timeline.stop_in(message).into())
    }

    /// `None` if the button's question is known to be closed.
    pub fn press(&self, message: Id, button: &str) -> Option<Receipt> {
        let open = self.room.question()?;
        let shared = lock(&self.shared);
        let asked = shared.asked.iter().find(|asked| asked.message == message && asked.question == open)?;
        let option = asked.options.get(button.parse::<usize>().ok()?)?.id.clone();
        Some(self.room.send(Command::Choose { question: open, option }.into()))
    }
}
