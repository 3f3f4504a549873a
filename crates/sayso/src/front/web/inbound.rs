//! Reads a page's socket: its words, buttons and microphone.

use std::future::{pending, ready};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use axum::extract::ws::{self, WebSocket};
use futures_util::future::BoxFuture;
use futures_util::stream::{FuturesOrdered, SplitStream};
use futures_util::{FutureExt, StreamExt};
use sayso_core::memory::TaskId;
use sayso_core::protocol::{Message, Refusal};
use sayso_speech::audio::Duplex;
use serde_json::Value;
use tokio::sync::mpsc;

use super::Site;
use super::audio::PageAudio;
use super::codec;
use super::tabs::Holder;
use super::wire::{AudioState, FromPage, Outgoing, ToPage};
use crate::hub::{AudioLink, RoomHandle};
use crate::protocol::feed::Attendance;
use crate::protocol::inbox::{Keyboard, Ticket};

/// A page answers every beat, so one that is silent for this long is gone.
const SILENCE: Duration = Duration::from_secs(35);

const UNKNOWN: &str = "the page sent an unknown message. Reload it";

const MAX_ID_BYTES: usize = 64;

/// A message's id, and what became of it.
type Acknowledgement = (Option<String>, Result<(), Refusal>);

#[derive(PartialEq, Eq)]
pub enum Parting {
    /// The page may be back.
    Dropped,
    /// Its user has chosen another room, and nothing of theirs is on its way here.
    Left,
}

pub struct Inbound {
    site: Arc<Site>,
    room: RoomHandle,
    tab: u64,
    outgoing: mpsc::Sender<Outgoing>,
    acknowledgements: mpsc::Sender<ToPage>,
    /// The microphone is read on while these wait.
    unacknowledged: FuturesOrdered<BoxFuture<'static, Acknowledgement>>,
    /// The models may have to load, or even to download.
    taking: Option<BoxFuture<'static, Result<AudioLink>>>,
    audio: Option<PageAudio>,
    holder: Option<Arc<Holder>>,
    half_duplex: bool,
    opus: bool,
    has_left: bool,
    output_latency: Duration,
    attendance: Option<Attendance>,
    talking: bool,
    messages: RateLimit,
    frames: RateLimit,
}

impl Inbound {
    pub fn new(
        site: Arc<Site>,
        room: RoomHandle,
        tab: u64,
        outgoing: mpsc::Sender<Outgoing>,
        acknowledgements: mpsc::Sender<ToPage>,
    ) -> Self {
        Self {
            site,
            room,
            tab,
            outgoing,
            acknowledgements,
            unacknowledged: FuturesOrdered::new(),
            taking: None,
            audio: None,
            holder: None,
            half_duplex: false,
            opus: false,
            has_left: false,
            output_latency: Duration::ZERO,
            attendance: None,
            talking: false,
            messages: RateLimit::new(20.0, 200.0),
            frames: RateLimit::new(75.0, 1500.0),
        }
    }

    pub async fn run(mut self, mut stream: SplitStream<WebSocket>) -> Result<Parting> {
        while !self.has_left {
            tokio::select! {
                message = tokio::time::timeout(SILENCE, stream.next()) => match message {
                    Err(_) | Ok(None) => return Ok(Parting::Dropped),
                    Ok(Some(Ok(ws::Message::Close(_)))) => {
                        self.give_up_audio();
                        return Ok(Parting::Dropped);
                    }
                    Ok(Some(message)) => self.take(message.context("cannot read the page's message")?).await?,
                },
                Some(acknowledgement) = self.unacknowledged.next() => self.acknowledge(acknowledgement).await?,
                link = or_never(self.taking.as_mut()) => self.took_audio(link).await?,
                state = or_never(self.audio.as_mut().map(PageAudio::ended)) => {
                    self.cut_audio();
                    // A room that closes takes its audio from everyone, and the page asks again when it is back.
                    if self.room.sender().is_open() {
                        self.tell(ToPage::Audio { state, reason: None }).await?;
                    }
                }
            }
        }
        Ok(if self.unacknowledged.is_empty() { Parting::Left } else { Parting::Dropped })
    }

    async fn take(&mut self, message: ws::Message) -> Result<()> {
        if let ws::Message::Binary(frame) = &message {
            ensure!(self.frames.spend(), "the page sent sound faster than it can be spoken");
            return self.audio.as_mut().map_or(Ok(()), |audio| audio.hear(frame));
        }
        ensure!(self.messages.spend(), "the page sent too many messages");
        let ws::Message::Text(text) = message else { return Ok(()) };
        let Ok(message) = serde_json::from_str(&text) else { return self.refuse_unknown(&text) };
        match message {
            FromPage::Message { message, id, key, focus } => self.forward(message, id, key, focus).await?,
            FromPage::TakeAudio { resume: true, .. }
                if self.site.tabs.another_holds_audio(self.tab, self.room.id()) =>
            {
                self.tell(ToPage::Audio { state: AudioState::Elsewhere, reason: None }).await?;
            }
            FromPage::TakeAudio { half_duplex, output_latency_ms, opus, .. } => {
                self.give_up_audio();
                (self.half_duplex, self.opus) = (half_duplex, opus);
                self.output_latency = Duration::from_millis(output_latency_ms.min(1000).into());
                let room = self.room.clone();
                self.taking = Some(Box::pin(async move { room.take_audio().await }));
            }
            FromPage::GiveUpAudio => self.give_up_audio(),
            FromPage::HalfDuplex { on } => {
                self.half_duplex = on;
                if let Some(audio) = &self.audio {
                    audio.set_half_duplex(on);
                }
            }
            FromPage::Visible { on } => self.attendance = on.then(|| self.room.attend()),
            FromPage::Earlier { than } => self.outgoing.send(Outgoing::Earlier { than }).await?,
            FromPage::Leave => self.has_left = true,
            FromPage::Beat => {}
        }
        Ok(())
    }

    /// A page keeps a message until it is acknowledged, even across an upgrade, so closing would only bring it again.
    fn refuse_unknown(&mut self, text: &str) -> Result<()> {
        let message: Value = serde_json::from_str(text).unwrap_or_default();
        let id = message["id"].as_str().filter(|id| id.len() <= MAX_ID_BYTES).context(UNKNOWN)?.to_owned();
        self.unacknowledged.push_back(ready((Some(id), Err(Refusal::Because(UNKNOWN.to_owned())))).boxed());
        Ok(())
    }

    async fn forward(
        &mut self,
        message: Message,
        id: Option<String>,
        key: Option<String>,
        focus: Option<TaskId>,
    ) -> Result<()> {
        ensure!(id.as_ref().is_none_or(|id| id.len() <= MAX_ID_BYTES), UNKNOWN);
        let is_wanted = match &message {
            Message::Typed { .. } | Message::Typing | Message::Command { .. } | Message::LikelyLanguage { .. } => true,
            Message::Mute { .. } | Message::Unheard => self.audio.is_some(),
            Message::Talk { held: Some(held) } => {
                self.audio.is_some() && std::mem::replace(&mut self.talking, *held) != *held
            }
            _ => bail!(UNKNOWN),
        };
        let (site, own) = (self.site.clone(), self.room.clone());
        let other = key.as_deref().filter(|key| *key != own.view().room.key);
        // If no room has that key, the socket's own knows whether the message has been acted on, and refuses it otherwise.
        let outcome = match site.find(other, None).await.map(|room| room.unwrap_or(own)) {
            Ok(_) if !is_wanted => ready(Ok(())).boxed(),
            Ok(room) => {
                let ticket = id.clone().map(|id| Ticket { id, room: key, focus });
                room.sender().at(Keyboard::Tab(self.tab)).send_with(message, ticket).map(|ack| ack.map(drop)).boxed()
            }
            Err(error) => ready(Err(Refusal::Because(format!("{error:#}")))).boxed(),
        };
        self.unacknowledged.push_back(outcome.map(move |outcome| (id, outcome)).boxed());
        Ok(())
    }

    async fn acknowledge(&mut self, (id, outcome): Acknowledgement) -> Result<()> {
        let told = match (id, outcome) {
            (None, Ok(())) => return Ok(()),
            (Some(id), Ok(())) => ToPage::Done { id },
            (_, Err(Refusal::Closed)) => bail!("the room has closed"),
            (id, Err(refusal)) => {
                let message = self.site.fit_to_show(&refusal.to_string());
                ToPage::Refused { id, message, refusal: Some(refusal).filter(|it| !matches!(it, Refusal::Because(_))) }
            }
        };
        Ok(self.acknowledgements.send(told).await?)
    }

    async fn took_audio(&mut self, link: Result<AudioLink>) -> Result<()> {
        self.taking = None;
        let (link, codec) = match link.and_then(|link| Ok((link, codec::pair(self.opus)?))) {
            Ok(opened) => opened,
            Err(error) => {
                let reason = Some(self.site.fit_to_show(&format!("{error:#}")));
                return self.tell(ToPage::Audio { state: AudioState::Failed, reason }).await;
            }
        };
        self.holder = Some(self.site.tabs.take_audio(self.tab, self.room.id()));
        // The page counts frames from this message on, so it must come before the first.
        self.tell(ToPage::Audio { state: AudioState::Held, reason: None }).await?;
        let echo_cancellation = self.site.hub.settings().speech.echo_cancellation;
        let duplex = Duplex { echo_cancellation, half_duplex: self.half_duplex };
        self.audio = Some(PageAudio::start(link, codec, duplex, self.output_latency, self.outgoing.clone()));
        Ok(())
    }

    fn cut_audio(&mut self) {
        if let Some(audio) = &self.audio {
            audio.cut();
        }
        self.give_up_audio();
    }

    fn give_up_audio(&mut self) {
        (self.taking, self.holder, self.audio) = (None, None, None);
        if std::mem::take(&mut self.talking) {
            drop(self.room.send(Message::Talk { held: Some(false) }));
        }
    }

    fn tell(&self, message: ToPage) -> impl Future<Output = Result<()>> + use<> {
        let outgoing = self.outgoing.clone();
        async move { Ok(outgoing.send(Outgoing::Tell(message)).await?) }
    }
}

impl Drop for Inbound {
    fn drop(&mut self) {
        self.cut_audio();
    }
}

async fn or_never<F: Future>(future: Option<F>) -> F::Output {
    match future {
        Some(future) => future.await,
        None => pending().await,
    }
}

/// A rate, with room for the burst that follows a stalled connection.
struct RateLimit {
    per_second: f64,
    burst: f64,
    left: f64,
    counted: Instant,
}

impl RateLimit {
    fn new(per_second: f64, burst: f64) -> Self {
        Self { per_second, burst, left: burst, counted: Instant::now() }
    }

    fn spend(&mut self) -> bool {
        let earned = std::mem::replace(&mut self.counted, Instant::now()).elapsed().as_secs_f64() * self.per_second;
        self.left = (self.left + earned).min(self.burst) - 1.0;
        self.left >= 0.0
    }
}
