//! Gives a room what is written in its channel, in order, though files and voice messages take a while to fetch.

use std::sync::Mutex;
use std::time::Instant;

use futures_util::FutureExt;
use futures_util::future::OptionFuture;
use sayso_core::command::Command;
use sayso_core::event::Activity;
use sayso_core::grammar::{self, Names, Scene};
use sayso_core::protocol::{Message, OnScreen, Refusal};

use super::timeline::Written;
use super::{Channel, Shared};
use crate::parcel::{Parcel, Unpacked};
use crate::wording::Text;
use crate::{Id, Receipt, Room, lock};

impl Channel {
    /// Gives the room what was written or said in `message`.
    pub fn take_in(&self, mut parcel: Parcel, message: Id) -> Receipt {
        // "Stop", with a screenshot of what is going wrong, is no request and waits for no download.
        if parcel.needs_fetching() && self.room.status().activity != Activity::Listening && is_stop(&parcel.words) {
            parcel.keep_only_words();
        }
        let (open, language, came) = (self.room.question(), self.language(), Instant::now());
        let earlier = lock(&self.shared).arriving.take().filter(|earlier| earlier.clone().now_or_never().is_none());
        // People can answer a question before Discord has told us where it stands in the channel.
        let asking = lock(&self.shared).asking.clone();
        let may_be_answer = asking.try_lock().is_err() && !is_stop(&parcel.words);
        let seen = on_screen(&self.shared, open.clone(), message);
        if earlier.is_none() && !may_be_answer && !parcel.needs_fetching() {
            return self.send(Message::typed(parcel.as_text(language), 0, seen), message);
        }
        let (room, shared) = (self.room.clone(), self.shared.clone());
        let arriving = tokio::spawn(async move {
            let seen = if may_be_answer {
                drop(asking.lock().await);
                on_screen(&shared, open, message)
            } else {
                seen
            };
            let unpacked = parcel.unpack(&*room, language).await;
            if unpacked.as_ref().is_ok_and(|unpacked| is_stop(&unpacked.text)) {
                let last_stop = &mut lock(&shared).last_stop;
                *last_stop = Some(message).max(*last_stop);
            } else {
                OptionFuture::from(earlier).await;
            }
            if lock(&shared).last_stop > Some(message) {
                return Err(Refusal::Because(Text::StoppedOnItsWay.with(language, &[])));
            }
            let age_ms = came.elapsed().saturating_add(parcel.age()).as_millis().try_into().unwrap_or(u32::MAX);
            let Unpacked { text, files } = unpacked.map_err(Refusal::Because)?;
            let words = Message::Typed { text, age_ms, on_screen: seen, files };
            deliver(&*room, &shared, words, message, !parcel.is_spoken()).await
        });
        let arriving = arriving.map(|ack| ack.unwrap_or(Err(Refusal::Closed))).boxed().shared();
        lock(&self.shared).arriving.insert(arriving).clone().boxed()
    }

    /// For what was written in `written_in`, so that the poster can tell what the room does about it.
    pub fn send(&self, message: Message, written_in: Id) -> Receipt {
        deliver(&*self.room, &self.shared, message, written_in, true)
    }
}

/// Posts can be slow and messages late. A "yes" counts only if Discord has it below the question.
fn on_screen(shared: &Mutex<Shared>, open: Option<String>, message: Id) -> OnScreen {
    let is_above = |open: &String| lock(shared).asked.iter().any(|it| it.question == *open && it.message < message);
    open.filter(is_above).map_or(OnScreen::NoQuestion, OnScreen::Question)
}

/// Words that cannot be read in the channel are quoted there, as all that is heard is.
fn deliver(room: &dyn Room, shared: &Mutex<Shared>, message: Message, came_in: Id, is_readable: bool) -> Receipt {
    let is_command = matches!(message, Message::Command { .. });
    // Held from before the room can answer, so that the poster finds the receipt.
    let timeline = &mut lock(shared).timeline;
    timeline.mark(came_in, room.status().request_id);
    let receipt = room.send(message).shared();
    if is_readable {
        timeline.add(Written { receipt: receipt.clone(), is_command });
    }
    receipt.boxed()
}

/// A stop cannot wait its turn, and the room knows nothing of the message that it is meant to catch.
fn is_stop(text: &str) -> bool {
    let (names, scene) = (Names::default(), Scene { is_working: true, ..Scene::default() });
    grammar::command(text, &names).or_else(|| grammar::own_command(text, &names, &scene)) == Some(Command::Stop)
}
