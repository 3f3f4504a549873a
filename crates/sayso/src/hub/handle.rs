//! A front end's hold on one room.

use std::sync::Arc;

use anyhow::{Context, Result};
use tokio::sync::{broadcast, mpsc, oneshot, watch};

use super::{Address, Attendance, AudioLink, Feed, Record, Shared, View, Window};
use crate::host::{Ending, HubRequest};
use crate::protocol::Control;

#[derive(Clone)]
pub struct RoomHandle {
    pub(super) id: u64,
    pub(super) address: Address,
    pub(super) shared: Arc<Shared>,
    pub(super) window: Window,
    pub(super) controls: mpsc::Sender<Control>,
    pub(super) errands: mpsc::Sender<HubRequest>,
    pub(super) ended: watch::Receiver<Option<Ending>>,
}

impl RoomHandle {
    /// Stays the same for as long as the room is hosted, also when it moves to another project.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// False once the room has closed.
    pub async fn send(&self, control: Control) -> bool {
        self.controls.send(control).await.is_ok()
    }

    pub fn controls(&self) -> mpsc::Sender<Control> {
        self.controls.clone()
    }

    /// What happens from now on. After a lag, or to begin earlier, use [`Self::events_after`].
    pub fn watch(&self) -> broadcast::Receiver<Feed> {
        self.window.watch()
    }

    pub fn view(&self) -> View {
        self.window.view()
    }

    pub fn events_after(&self, seq: i64, limit: usize) -> Result<Vec<Record>> {
        let lines = self.shared.store().events_after(self.view().room.id, seq, limit)?;
        lines.into_iter().map(Record::parse).collect()
    }

    pub fn attend(&self) -> Attendance {
        self.window.attend()
    }

    /// Takes the audio from whoever holds it. While nobody does, the room is silent and works on.
    pub async fn take_audio(&self) -> Result<AudioLink> {
        let shared = self.shared.clone();
        let warm = tokio::task::spawn_blocking(move || shared.engines.warm(&shared.settings, true)).await??;
        self.ask(|reply| HubRequest::Lend(Box::new(warm), reply)).await.context("the room has closed")
    }

    /// A new conversation: agents, their sessions, the history and the queue are dropped.
    pub async fn reset(&self) {
        self.ask(HubRequest::Reset).await;
    }

    /// Ends the room's agents, and waits for that.
    pub async fn close(&self) {
        self.send(Control::Quit).await;
        self.ended().await;
    }

    pub async fn ended(&self) -> Ending {
        self.ended.clone().wait_for(Option::is_some).await.ok().and_then(|ending| *ending).unwrap_or(Ending::Crashed)
    }

    pub(super) fn is_open(&self) -> bool {
        !self.controls.is_closed()
    }

    async fn ask<T>(&self, errand: impl FnOnce(oneshot::Sender<T>) -> HubRequest) -> Option<T> {
        let (reply, replied) = oneshot::channel();
        self.errands.send(errand(reply)).await.ok()?;
        replied.await.ok()
    }
}
