//! Reads a page's socket: its words, buttons and microphone.

use std::future::pending;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use axum::extract::ws::{Message, WebSocket};
use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::SplitStream;
use sayso_core::event::Event;
use sayso_speech::audio::Duplex;
use tokio::sync::mpsc;

use super::Site;
use super::audio::PageAudio;
use super::protocol::{AudioState, Deed, FromPage, Order, ToPage};
use crate::hub::{Attendance, AudioLink, RoomHandle};
use crate::protocol::Control;

/// A page answers every beat, so one that is silent for this long is gone.
const SILENCE: Duration = Duration::from_secs(35);

pub struct Inbound {
    site: Arc<Site>,
    room: RoomHandle,
    tab: u64,
    orders: mpsc::Sender<Order>,
    /// The models may have to load, or even to download.
    taking: Option<BoxFuture<'static, Result<AudioLink>>>,
    voice: Option<PageAudio>,
    half_duplex: bool,
    output_latency: Duration,
    attendance: Option<Attendance>,
    talking: bool,
    messages: Allowance,
    frames: Allowance,
}

impl Inbound {
    pub fn new(site: Arc<Site>, room: RoomHandle, tab: u64, orders: mpsc::Sender<Order>) -> Self {
        Self {
            site,
            room,
            tab,
            orders,
            taking: None,
            voice: None,
            half_duplex: false,
            output_latency: Duration::ZERO,
            attendance: None,
            talking: false,
            messages: Allowance::new(20.0, 200.0),
            frames: Allowance::new(75.0, 1500.0),
        }
    }

    pub async fn run(mut self, mut stream: SplitStream<WebSocket>) -> Result<()> {
        loop {
            tokio::select! {
                message = tokio::time::timeout(SILENCE, stream.next()) => match message {
                    Err(_) | Ok(None) => return Ok(()),
                    Ok(Some(Ok(Message::Close(_)))) => {
                        self.give_up_audio();
                        return Ok(());
                    }
                    Ok(Some(message)) => self.take(message.context("cannot read the page's message")?).await?,
                },
                line = or_never(self.taking.as_mut()) => self.took_audio(line).await?,
                state = or_never(self.voice.as_mut().map(PageAudio::ended)) => {
                    self.voice.iter().for_each(PageAudio::cut);
                    self.give_up_audio();
                    self.tell(ToPage::Audio { state, reason: None }).await?;
                }
            }
        }
    }

    async fn take(&mut self, message: Message) -> Result<()> {
        if let Message::Binary(frame) = &message {
            ensure!(self.frames.spend(), "the page sent sound faster than it can be spoken");
            return self.voice.as_ref().map_or(Ok(()), |voice| voice.hear(frame));
        }
        ensure!(self.messages.spend(), "the page sent too many messages");
        let Message::Text(text) = message else { return Ok(()) };
        match serde_json::from_str(&text).ok().context("the page sent an unknown message. Reload it")? {
            // A deed can wait out a restart or a change of project, and question ids repeat from room to room.
            FromPage::Deed { serial, deed, key: Some(key) } if key != self.room.view().room.key => {
                if self.site.tabs.admit(self.tab, serial) {
                    let words = if let Deed::Typed { text, .. } = &deed { text } else { "a press of a button" };
                    let message = format!("Not sent, since it was meant for another room: {words}");
                    self.tell(ToPage::Refused { message }).await?;
                }
                self.tell(ToPage::Done { serial }).await?;
            }
            FromPage::Deed { serial, deed, .. } => {
                if self.site.tabs.admit(self.tab, serial) {
                    let sent = self.send(self.control_for(deed));
                    ensure!(sent.await?, "the room has closed");
                }
                self.tell(ToPage::Done { serial }).await?;
            }
            FromPage::Mute { on } => {
                if self.voice.is_some() {
                    self.room.send(Control::Mute(on)).await;
                }
            }
            FromPage::Talk { held } => {
                if self.voice.is_some() && std::mem::replace(&mut self.talking, held) != held {
                    self.room.send(Control::Talk(held)).await;
                }
            }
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
            FromPage::Unheard => {
                if self.voice.is_some() {
                    self.room.send(Control::Unheard).await;
                }
            }
            FromPage::HalfDuplex { on } => {
                self.half_duplex = on;
                self.voice.iter().for_each(|voice| voice.set_half_duplex(on));
            }
            FromPage::Visible { on } => self.attendance = on.then(|| self.room.attend()),
            FromPage::Earlier { than } => self.orders.send(Order::Earlier { than }).await?,
            FromPage::Beat => {}
        }
        Ok(())
    }

    fn control_for(&self, deed: Deed) -> Control {
        match deed {
            Deed::Typed { text, age_ms, question } => {
                // Words that were held up on their way must not answer a question that their writer never saw.
                let is_unseen =
                    |open: &Event| matches!(open, Event::Question { id, .. } if Some(id) != question.as_ref());
                let began = match self.room.view().question {
                    Some(open) if is_unseen(&open.event) => None,
                    _ => Instant::now().checked_sub(Duration::from_millis(age_ms.into())),
                };
                Control::Typed { text, began: began.unwrap_or(self.site.started) }
            }
            Deed::Choose { question, option } => Control::Choose { question, option },
            Deed::Stop => Control::Stop,
        }
    }

    /// It arrives even if the socket closes meanwhile.
    fn send(&self, control: Control) -> tokio::task::JoinHandle<bool> {
        let room = self.room.clone();
        tokio::spawn(async move { room.send(control).await })
    }

    async fn took_audio(&mut self, line: Result<AudioLink>) -> Result<()> {
        self.taking = None;
        let line = match line {
            Ok(line) => line,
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
        self.voice = Some(PageAudio::start(line, duplex, self.output_latency, self.orders.clone()));
        Ok(())
    }

    fn give_up_audio(&mut self) {
        (self.taking, self.voice) = (None, None);
        if std::mem::take(&mut self.talking) {
            self.send(Control::Talk(false));
        }
    }

    fn tell(&self, message: ToPage) -> impl Future<Output = Result<()>> + use<> {
        let orders = self.orders.clone();
        async move { Ok(orders.send(Order::Tell(message)).await?) }
    }
}

impl Drop for Inbound {
    fn drop(&mut self) {
        self.voice.iter().for_each(PageAudio::cut);
        self.give_up_audio();
    }
}

async fn or_never<F: Future>(future: Option<F>) -> F::Output {
    match future {
        Some(future) => future.await,
        None => pending().await,
    }
}

/// A rate, with room for the burst that follows a stalled connection.
struct Allowance {
    per_second: f64,
    burst: f64,
    left: f64,
    counted: Instant,
}

impl Allowance {
    fn new(per_second: f64, burst: f64) -> Self {
        Self { per_second, burst, left: burst, counted: Instant::now() }
    }

    fn spend(&mut self) -> bool {
        let earned = std::mem::replace(&mut self.counted, Instant::now()).elapsed().as_secs_f64() * self.per_second;
        self.left = (self.left + earned).min(self.burst) - 1.0;
        self.left >= 0.0
    }
}
