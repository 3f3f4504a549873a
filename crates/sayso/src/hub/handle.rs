//! A front end's hold on one room.

use std::sync::Arc;

use anyhow::{Context, Result};
use sayso_core::protocol::Message;
use tokio::sync::{mpsc, oneshot, watch};

use super::{Address, AudioLink, Shared};
use crate::host::{AudioRequest, Ending};
use crate::protocol::feed::{Attendance, Feed, View};
use crate::protocol::inbox::{Receipt, Sender};
use crate::protocol::updates::{Cursor, Detail, Updates};

#[derive(Clone)]
pub struct RoomHandle {
    pub(super) id: u64,
    pub(super) address: Address,
    pub(super) shared: Arc<Shared>,
    pub(super) feed: Feed,
    pub(super) messages: Sender,
    pub(super) audio_requests: mpsc::Sender<AudioRequest>,
    pub(super) ended: watch::Receiver<Option<Ending>>,
}

impl RoomHandle {
    /// Stays the same for as long as the room is hosted, also when it moves to another project.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn send(&self, message: Message) -> Receipt {
        self.messages.send(message)
    }

    pub fn sender(&self) -> Sender {
        self.messages.clone()
    }

    pub fn follow(&self, from: Cursor, detail: Detail) -> Updates {
        self.feed.follow(from, detail, self.shared.store.clone())
    }

    pub fn view(&self) -> View {
        self.feed.view()
    }

    pub fn attend(&self) -> Attendance {
        self.feed.attend()
    }

    /// Says where a person can reach the room. It is sent in pushes, so it must hold no token.
    pub fn set_link(&self, url: String) {
        self.feed.set_link(url);
    }

    /// Takes the audio from whoever holds it. While nobody does, the room is silent and works on.
    pub async fn take_audio(&self) -> Result<AudioLink> {
        let shared = self.shared.clone();
        let warm = tokio::task::spawn_blocking(move || shared.engines.warm(&shared.settings, true)).await??;
        let (reply, link) = oneshot::channel();
        // If the room has closed, the request is dropped, and `reply` with it.
        drop(self.audio_requests.send(AudioRequest { warm, reply }).await);
        link.await.ok().context("the room has closed")
    }

    /// Ends the room's agents, and waits for that.
    pub async fn close(&self) {
        self.messages.queue(Message::Quit).await;
        self.ended().await;
    }

    pub async fn ended(&self) -> Ending {
        self.ended.clone().wait_for(Option::is_some).await.ok().and_then(|ending| *ending).unwrap_or(Ending::Crashed)
    }

    pub(super) fn is_open(&self) -> bool {
        self.messages.is_open()
    }
}
