//! A front end's hold on one room.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use sayso_core::input::Absence;
use sayso_core::language::Language;
use sayso_core::protocol::Message;
use tokio::sync::{mpsc, oneshot, watch};

use super::presence::Presence;
use super::{Address, AudioLink, Opener, Shared};
use crate::disk::settings::Settings;
use crate::host::audio::{LocalAudio, Transport, Wiring};
use crate::host::{AudioRequest, Ending};
use crate::protocol::feed::{Attendance, Feed, View};
use crate::protocol::inbox::{Receipt, Sender};
use crate::protocol::updates::{Cursor, Detail, Updates};

/// A recording can be the first sound in its room, and then waits up to this long for the project's names.
const INDEXING: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct RoomHandle {
    pub(super) id: u64,
    pub(super) address: Address,
    pub(super) shared: Arc<Shared>,
    pub(super) opener: Arc<Opener>,
    pub(super) opened_at: Cursor,
    pub(super) presence: Presence,
    pub(super) has_had_terminal: Arc<AtomicBool>,
    pub(super) feed: Feed,
    pub(super) messages: Sender,
    pub(super) wiring: Wiring,
    pub(super) audio_requests: mpsc::Sender<AudioRequest>,
    pub(super) ended: watch::Receiver<Option<Ending>>,
}

impl RoomHandle {
    /// Stays the same for as long as the room is hosted, also when it moves to another project.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn opener(&self) -> &Opener {
        &self.opener
    }

    /// Where its events stood as it opened.
    pub fn opened_at(&self) -> Cursor {
        self.opened_at
    }

    pub fn presence(&self) -> &Presence {
        &self.presence
    }

    pub fn has_had_terminal(&self) -> bool {
        self.has_had_terminal.load(Ordering::Relaxed)
    }

    pub fn is_channel(&self) -> bool {
        matches!(self.address, Address::Channel { .. })
    }

    /// Whether a command that still runs, such as `sayso serve`, keeps it open.
    pub fn is_kept_by_opener(&self) -> bool {
        !*self.opener.is_dismissed.borrow()
    }

    /// Whether closing it would take something from someone, those who hold it aside.
    pub fn is_in_use(&self) -> bool {
        let view = self.view();
        view.has_work || view.question.is_some() || view.attended || self.is_kept_by_opener()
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

    /// See [`Feed::admit_channel`].
    pub fn admit_channel(&self, key: &str) -> Option<Arc<String>> {
        self.feed.admit_channel(key)
    }

    /// Says where a person can reach the room. It is sent in pushes, so it must hold no token.
    pub fn set_link(&self, url: String) {
        self.feed.set_link(url);
    }

    /// The same, for the page.
    pub fn set_page(&self, url: String) {
        self.feed.set_page(url);
    }

    /// Takes the audio from whoever holds it. While nobody does, the room is silent and works on.
    pub async fn take_audio(&self) -> Result<AudioLink> {
        let (shared, opener) = (self.shared.clone(), self.opener.clone());
        let warm = tokio::task::spawn_blocking(move || shared.engines.warm(&opener.settings, true)).await??;
        self.ask(|reply| AudioRequest::Lend { warm, reply }).await
    }

    /// The words in an audio file, in the project's spellings, and whether none can be missing.
    pub async fn transcribe(&self, recording: Vec<u8>, language: Option<Language>) -> Result<(String, bool)> {
        let (engines, opener) = (self.shared.engines.clone(), self.opener.clone());
        let models = engines.downloads.models()?;
        let vocabulary = self.ask(|reply| AudioRequest::Vocabulary { models, reply }).await?;
        let vocabulary = vocabulary.context("the room has closed")?;
        let hints = vocabulary.hints();
        let hear = move || {
            let file = tempfile::NamedTempFile::new()?;
            std::fs::write(&file, recording)?;
            engines.transcribe(&opener.settings, language, file.path(), &hints)
        };
        let (heard, is_whole) = tokio::task::spawn_blocking(hear).await??;
        // A project may well have a function called `stop_talking`.
        if self.ask(|reply| AudioRequest::IsSetPhrase { words: heard.clone(), reply }).await? {
            return Ok((heard, is_whole));
        }
        let restore = move || {
            vocabulary.wait_for_index(INDEXING);
            vocabulary.restore(&heard)
        };
        Ok((tokio::task::spawn_blocking(restore).await?, is_whole))
    }

    async fn ask<T>(&self, request: impl FnOnce(oneshot::Sender<T>) -> AudioRequest) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        // If the room has closed, the request is dropped, and `reply` with it.
        drop(self.audio_requests.send(request(reply)).await);
        answer.await.ok().context("the room has closed")
    }

    /// Opens this machine's devices, for [`Self::welcome`]. `None` if it has none.
    pub async fn open_devices(&self, settings: Settings) -> Result<Option<LocalAudio>> {
        let wiring = self.wiring.clone();
        tokio::task::spawn_blocking(move || wiring.open_local(&settings, Transport::Devices)).await?
    }

    /// A terminal has come. Without `devices`, those that are open stay.
    pub async fn welcome(&self, devices: Option<LocalAudio>, missed: Absence) {
        drop(self.audio_requests.send(AudioRequest::Return { devices, missed }).await);
    }

    pub async fn close_devices(&self) {
        drop(self.audio_requests.send(AudioRequest::Leave).await);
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
