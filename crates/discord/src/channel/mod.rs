//! A text channel and its room.

mod chat;
mod poster;
mod progress;
mod shown;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use sayso_core::event::Choice;
use sayso_core::language::Language;
use tokio::task::JoinHandle;

pub(crate) use chat::Chat;

use crate::rest::Rest;
use crate::{Feed, Host, Id, Order, Room, lock};

/// Typed words that the room has not yet shown as heard.
const MAX_UNECHOED: usize = 32;

pub(crate) struct Channel {
    /// The bot that posts here.
    pub bot: usize,
    pub room: Arc<dyn Room>,
    /// A call has been written down here, so plain messages are for the room.
    pub has_had_call: bool,
    pub poster: JoinHandle<()>,
    opened: Instant,
    shared: Arc<Mutex<Shared>>,
}

struct Shared {
    /// The one that the room last used.
    language: Language,
    /// These are in the channel already.
    typed: VecDeque<String>,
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
        let shared = Arc::new(Mutex::new(Shared { language: host.language(), typed: VecDeque::new(), asked: vec![] }));
        let poster = tokio::spawn(poster::Poster::new(id, rest, host, room.clone(), shared.clone()).run(feed));
        Self { bot, room, has_had_call: false, poster, opened: Instant::now(), shared }
    }

    pub fn language(&self) -> Language {
        lock(&self.shared).language
    }

    /// Gives the room words that were written in `message`. False if it has closed.
    pub async fn type_in(&self, text: String, message: Id) -> bool {
        let open = self.room.question();
        let began = {
            let mut shared = lock(&self.shared);
            if shared.typed.len() == MAX_UNECHOED {
                shared.typed.pop_front();
            }
            shared.typed.push_back(text.trim().to_owned());
            // Posts can be slow and messages late. A "yes" counts only if Discord has it below the question.
            let follows = |open| shared.asked.iter().any(|asked| asked.question == open && asked.message < message);
            if open.is_none_or(follows) { Instant::now() } else { self.opened }
        };
        self.room.send(Order::Typed { text, began }).await
    }

    /// False if the button's question is not the one that is open.
    pub async fn press(&self, message: Id, button: &str) -> bool {
        let open = self.room.question();
        let order = || {
            let shared = lock(&self.shared);
            let is_pressed = |asked: &&Asked| asked.message == message && Some(&asked.question) == open.as_ref();
            let asked = shared.asked.iter().find(is_pressed)?;
            let option = asked.options.get(button.parse::<usize>().ok()?)?;
            Some(Order::Choose { question: asked.question.clone(), option: option.id.clone() })
        };
        let Some(order) = order() else { return false };
        self.room.send(order).await
    }
}
