//! Reads a page's socket: its words, buttons and microphone.

use std::future::{pending, ready};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use axum::extract::ws::{self, WebSocket};
use futures_util::future::BoxFuture;
use futures_util::stream::{FuturesOrdered, SplitStream};
use futures_util::{FutureExt, StreamExt};
use sayso_core::protocol::{Message, Refusal};
use sayso_speech::audio::Duplex;
use tokio::sync::mpsc;

use super::Site;
use super::audio::PageAudio;
use super::wire::{AudioState, FromPage, Outgoing, ToPage};
use crate::hub::{AudioLink, RoomHandle};
use crate::protocol::feed::Attendance;
use crate::protocol::inbox::Keyboard;

/// A page answers every beat, so one that is silent for this long is gone.
const SILENCE: Duration = Duration::from_secs(35);

const UNKNOWN: &str = "the page sent an unknown message. Reload it";

/// A message's serial, and what became of it.
type Acknowledgement = (Option<u64>, Result<(), Refusal>);

pub struct Inbound {
    site: Arc<Site>,
    room: RoomHandle,
    tab: u64,
    outgoing: mpsc::Sender<Outgoing>,
    /// The microphone is read on while these wait.
    unacknowledged: FuturesOrdered<BoxFuture<'static, Acknowledgement>>,
    /// The models may have to load, or even to download.
    taking: Option<BoxFuture<'static, Result<AudioLink>>>,
    audio: Option<PageAudio>,
    half_duplex: bool,
    output_latency: Duration,
    attendance: Option<Attendance>,
    talking: bool,
    messages: RateLimit,
    frames: RateLimit,
}

impl Inbound {
    pub fn new(site: Arc<Site>, room: RoomHandle, tab: u64, outgoing: mpsc::Sender<Outgoing>) -> Self {
        Self {
            site,
            room,
            tab,
            outgoing,
            unacknowledged: FuturesOrdered::new(),
            taking: None,
            audio: None,
            half_duplex: false,
            output_latency: Duration::ZERO,
            attendance: None,
            talking: false,
            messages: RateLimit::new(20.0, 200.0),
            frames: RateLimit::new(75.0, 1500.0),
        }
    }

    pub async fn run(mut self, mut stream: SplitStream<WebSocket>) -> Result<()> {
        loop {
            tokio::select! {
                message = tokio::time::timeout(SILENCE, stream.next()) => match message {
                    Err(_) | Ok(None) => return Ok(()),
                    Ok(Some(Ok(ws::Message::Close(_)))) => {
                        self.give_up_audio();
                        return Ok(());
                    }
                    Ok(Some(message)) => self.take(message.context("cannot read the page's message")?).await?,
                },
                Some(acknowledgement) = self.unacknowledged.next() => self.acknowledge(acknowledgement).await?,
                link = or_never(self.taking.as_mut()) => self.took_audio(link).await?,
                state = or_never(self.audio.as_mut().map(PageAudio::ended)) => {
                    self.cut_audio();
                    self.tell(ToPage::Audio { state, reason: None }).await?;
                }
            }
        }
    }

    async fn take(&mut self, message: ws::Message) -> Result<()> {
        if let ws::Message::Binary(frame) = &message {
            ensure!(self.frames.spend(), "the page sent sound faster than it can be spoken");
            return self.audio.as_ref().map_or(Ok(()), |audio| audio.hear(frame));
        }
        ensure!(self.messages.spend(), "the page sent too many messages");
        let ws::Message::Text(text) = message else { return Ok(()) };
        match serde_json::from_str(&text).ok().context(UNKNOWN)? {
            FromPage::Message { message, serial, key } => self.forward(message, serial, key)?,
            FromPage::TakeAudio { resume: true, .. } if self.site.tabs.another_took_audio(self.tab, self.room.id()) => {
                self.tell(ToPage::Audio { state: AudioState::Elsewhere, reason: None }).await?;
            }
            FromPage::TakeAudio { half_duplex, output_latency_ms, .. } => {
                self.give_up_audio();
                self.half_duplex = half_duplex;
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
            FromPage::Beat => {}
        }
        Ok(())
    }

    fn forward(&mut self, message: Message, serial: Option<u64>, key: Option<String>) -> Result<()> {
        let is_wanted = match &message {
            Message::Typed { .. } | Message::Typing | Message::Command { .. } => true,
            Message::Mute { .. } | Message::Unheard => self.audio.is_some(),
            Message::Talk { held: Some(held) } => {
                self.audio.is_some() && std::mem::replace(&mut self.talking, *held) != *held
            }
            _ => bail!(UNKNOWN),
        };
        let is_new = serial.is_none_or(|serial| self.site.tabs.admit(self.tab, serial));
        let outcome = if !is_wanted || !is_new {
            ready(Ok(())).boxed()
        } else if key.is_some_and(|key| key != self.room.view().room.key) {
            // A message can wait out a restart or a change of project, and ids repeat from room to room.
            let words = if let Message::Typed { text, .. } = &message { text } else { "a press of a button" };
            ready(Err(Refusal::Because(format!("Not sent, since it was meant for another room: {words}")))).boxed()
        } else {
            self.room.sender().at(Keyboard::Tab(self.tab)).send(message).map(|ack| ack.map(drop)).boxed()
        };
        self.unacknowledged.push_back(outcome.map(move |outcome| (serial, outcome)).boxed());
        Ok(())
    }

    async fn acknowledge(&mut self, (serial, outcome): Acknowledgement) -> Result<()> {
        match outcome {
            Ok(()) => {}
            Err(Refusal::Closed) => bail!("the room has closed"),
            Err(refusal) => self.tell(self.refused(&refusal)).await?,
        }
        match serial {
            Some(serial) => self.tell(ToPage::Done { serial }).await,
            None => Ok(()),
        }
    }

    fn refused(&self, refusal: &Refusal) -> ToPage {
        let stale = if let Refusal::Stale(stale) = refusal { Some(*stale) } else { None };
        ToPage::Refused { message: self.site.fit_to_show(&refusal.to_string()), stale }
    }

    async fn took_audio(&mut self, link: Result<AudioLink>) -> Result<()> {
        self.taking = None;
        let link = match link {
            Ok(link) => link,
            Err(error) => {
                let reason = Some(self.site.fit_to_show(&format!("{error:#}")));
                return self.tell(ToPage::Audio { state: AudioState::Failed, reason }).await;
            }
        };
        self.site.tabs.take_audio(self.tab, self.room.id());
        // The page counts frames from this message on, so it must come before the first.
        self.tell(ToPage::Audio { state: AudioState::Held, reason: None }).await?;
        let echo_cancellation = self.site.hub.settings().speech.echo_cancellation;
        let duplex = Duplex { echo_cancellation, half_duplex: self.half_duplex };
        self.audio = Some(PageAudio::start(link, duplex, self.output_latency, self.outgoing.clone()));
        Ok(())
    }

    fn cut_audio(&mut self) {
        if let Some(audio) = &self.audio {
            audio.cut();
        }
        self.give_up_audio();
    }

    fn give_up_audio(&mut self) {
        (self.taking, self.audio) = (None, None);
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
