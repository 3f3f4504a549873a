//! A text channel and its room.

mod chat;
mod poster;
mod progress;
mod shown;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use sayso_core::event::Choice;
use sayso_core::language::Language;
use sayso_core::protocol::{Message, OnScreen};
use tokio::task::JoinHandle;

pub(crate) use chat::Chat;

use crate::rest::Rest;
use crate::{Feed, Host, Id, Receipt, Room, lock};

/// The poster may be this many written messages behind before it posts one of them again as heard.
const MAX_WRITTEN: usize = 64;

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
    /// The receipts of what was lately written in the channel. Each tells which events that caused.
    written: VecDeque<futures_util::future::Shared<Receipt>>,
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
            Arc::new(Mutex::new(Shared { language: host.language(), written: VecDeque::new(), asked: vec![] }));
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
        self.send(Message::Typed { text, age_ms: 0, on_screen })
    }

    /// For what was written in the channel, so that the room's hearing of it is not posted there again.
    pub fn send(&self, message: Message) -> Receipt {
        // Held from before the room can answer, so that the poster finds the receipt.
        let mut shared = lock(&self.shared);
        let receipt = self.room.send(message).shared();
        if shared.written.len() == MAX_WRITTEN {
            shared.written.pop_front();
        }
        shared.written.push_back(receipt.clone());
        receipt.boxed()
    }

    /// `None` if the button's question is known to be closed.
    pub fn press(&self, message: Id, button: &str) -> Option<Receipt> {
        let open = self.room.question()?;
        let shared = lock(&self.shared);
        let asked = shared.asked.iter().find(|asked| asked.message == message && asked.question == open)?;
        let option = asked.options.get(button.parse::<usize>().ok()?)?.id.clone();
        Some(self.room.send(Message::Choose { question: open, option }))
    }
}
