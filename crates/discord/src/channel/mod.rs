//! A text channel and its room.

mod chat;
mod poster;
mod progress;
mod shown;
mod tasks;
mod timeline;

use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use sayso_core::command::Command;
use sayso_core::event::Choice;
use sayso_core::language::Language;
use sayso_core::protocol::{Message, OnScreen};
use tokio::task::JoinHandle;

pub(crate) use chat::Chat;

use self::timeline::{Timeline, Written};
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
}

struct Asked {
    question: String,
    options: Vec<Choice>,
    message: Id,
    text: String,
}

impl Channel {
    pub fn open(id: Id, bot: usize, rest: Rest, host: Arc<dyn Host>, room: Arc<dyn Room>, feed: Box<dyn Feed>) -> Self {
        let shared =
            Arc::new(Mutex::new(Shared { language: host.language(), timeline: Timeline::default(), asked: vec![] }));
        let poster = tokio::spawn(poster::Poster::new(id, rest, host, room.clone(), shared.clone()).run(feed));
        Self { bot, room, has_had_call: false, poster, shared }
    }

    pub fn language(&self) -> Language {
        lock(&self.shared).language
    }

    /// Gives the room words that were written in `message`.
    pub fn type_in(&self, text: String, message: Id) -> Receipt {
        let open = self.room.question();
        // Posts can be slow and messages late. A "yes" counts only if Discord has it below the question.
        let is_above =
            |open: &String| lock(&self.shared).asked.iter().any(|it| it.question == *open && it.message < message);
        let on_screen = open.filter(is_above).map_or(OnScreen::NoQuestion, OnScreen::Question);
        self.send(Message::Typed { text, age_ms: 0, on_screen }, message)
    }

    /// For what was written in `written_in`, so that the poster can tell what the room does about it.
    pub fn send(&self, message: Message, written_in: Id) -> Receipt {
        let is_command = matches!(message, Message::Command { .. });
        // Held from before the room can answer, so that the poster finds the receipt.
        let timeline = &mut lock(&self.shared).timeline;
        timeline.mark(written_in, self.room.status().request_id);
        let receipt = self.room.send(message).shared();
        timeline.add(Written { receipt: receipt.clone(), is_command });
        receipt.boxed()
    }

    /// Stops what was running when `message` was written.
    pub fn stop(&self, message: Id) -> Receipt {
        let stop = lock(&self.shared).timeline.stop_in(message);
        self.room.send(stop.into())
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
