//! A text channel and its room.

mod chat;
mod intake;
mod poster;
mod progress;
mod shown;
mod tasks;
mod timeline;

use std::sync::{Arc, Mutex};

use futures_util::{FutureExt, future};
use sayso_core::command::{Command, Stale};
use sayso_core::event::Choice;
use sayso_core::language::Language;
use sayso_core::protocol::Refusal;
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
    /// Held while another is being posted.
    asking: Arc<tokio::sync::Mutex<()>>,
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
        let (timeline, asked, asking, last_stop, arriving) = Default::default();
        let shared =
            Arc::new(Mutex::new(Shared { language: host.language(), timeline, asked, asking, last_stop, arriving }));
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

    /// A button can be pressed before Discord has told us which message holds it.
    pub fn press(&self, message: Id, button: &str) -> Receipt {
        let (room, shared, button) = (self.room.clone(), self.shared.clone(), button.parse::<usize>().ok());
        let asking = lock(&shared).asking.clone();
        let choose = move || {
            let open = room.question()?;
            let shared = lock(&shared);
            let asked = shared.asked.iter().find(|asked| asked.message == message && asked.question == open)?;
            let option = asked.options.get(button?)?.id.clone();
            Some(room.send(Command::Choose { question: open, option }.into()))
        };
        if let Some(receipt) = choose() {
            return receipt;
        }
        let once_posted = tokio::spawn(async move {
            drop(asking.lock().await);
            choose().ok_or(Refusal::Stale(Stale::Question))?.await
        });
        once_posted.map(|ack| ack.unwrap_or(Err(Refusal::Closed))).boxed()
    }
}
