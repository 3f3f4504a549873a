//! Writes to a page's socket: each of the room's events once and in order, what is live, and the sound.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::extract::ws::{Message, WebSocket};
use futures_util::SinkExt;
use futures_util::stream::SplitSink;
use sayso_core::event::{Event, Live, Source, Status};
use sayso_core::protocol::{Record, Update};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::time::{Instant, interval, sleep_until, timeout};

use super::wire::{Joining, Outgoing, ToPage};
use super::{Site, drawn, panels};
use crate::hub::RoomHandle;
use crate::protocol::updates::{Cursor, Detail, Updates};

/// How far back a new page begins, and how much further each "earlier" goes.
const WINDOW: i64 = 1000;
const BATCH: usize = 100;
/// An acknowledgement waits for at most this many updates, so that an agent which floods does not hold it up.
const AHEAD_OF_ACKNOWLEDGEMENT: usize = 1000;
const BEAT: Duration = Duration::from_secs(10);
/// A page that takes nothing for this long is dropped, and catches up when it returns.
const WRITE_PATIENCE: Duration = Duration::from_secs(30);
/// Gathers the events of one change into one look at the store.
const PANELS_DELAY: Duration = Duration::from_millis(100);

type Sink = SplitSink<WebSocket, Message>;

pub struct Outbound<'a> {
    site: Arc<Site>,
    room: RoomHandle,
    sink: &'a mut Sink,
    key: String,
    panels: Value,
    panels_due: Option<Instant>,
}

impl<'a> Outbound<'a> {
    pub fn new(site: Arc<Site>, room: RoomHandle, sink: &'a mut Sink) -> Self {
        Self { site, room, sink, key: String::new(), panels: Value::Null, panels_due: None }
    }

    pub async fn run(
        mut self,
        joining: &Joining,
        mut outgoing: mpsc::Receiver<Outgoing>,
        mut watched: mpsc::Receiver<ToPage>,
    ) -> Result<()> {
        self.key = joining.key.clone().unwrap_or_default();
        let mut updates = self.begin(joining.after).await?;
        let mut beat = interval(BEAT);
        loop {
            let panels_due = self.panels_due;
            tokio::select! {
                biased;
                Some(next) = outgoing.recv() => match next {
                    Outgoing::Tell(message) => self.tell(message).await?,
                    Outgoing::Play(frame) => write(self.sink, Message::Binary(frame.into())).await?,
                    Outgoing::Earlier { than } => self.show_earlier(than).await?,
                },
                _ = beat.tick() => self.tell(ToPage::Beat).await?,
                Some(message) = watched.recv() => {
                    if matches!(message, ToPage::Done { .. } | ToPage::Refused { .. }) {
                        self.catch_up(&mut updates).await?;
                    }
                    self.tell(message).await?;
                }
                () = sleep_until(panels_due.unwrap_or_else(Instant::now)), if panels_due.is_some() => {
                    self.show_panels().await?;
                }
                update = updates.recv() => match update {
                    Some(update) => self.show(update, &mut updates).await?,
                    None => return Ok(()),
                },
            }
        }
    }

    async fn show(&mut self, update: Update, updates: &mut Updates) -> Result<()> {
        match update {
            Update::Event(record) => self.event(&record).await,
            Update::Live(Live::Partial(text)) => {
                self.tell(ToPage::Partial { text: self.site.fit_to_show(&text) }).await
            }
            Update::Live(Live::Status(status)) => self.status(*status).await,
            Update::Moved => self.begin(None).await.map(|new| *updates = new),
            Update::Gap(cause) => bail!(cause),
            // The page measures its own microphone, and the watcher sends replies.
            Update::Live(_) | Update::CaughtUp => Ok(()),
        }
    }

    async fn catch_up(&mut self, updates: &mut Updates) -> Result<()> {
        for _ in 0..AHEAD_OF_ACKNOWLEDGEMENT {
            let Some(update) = updates.try_recv() else { break };
            self.show(update, updates).await?;
        }
        if self.panels_due.is_some() { self.show_panels().await } else { Ok(()) }
    }

    /// Sends the conversation so far: from `after` if that is a recent place in this room, and otherwise the latest.
    async fn begin(&mut self, after: Option<i64>) -> Result<Updates> {
        loop {
            let view = self.room.view();
            let before_question = view.question.as_ref().map_or(i64::MAX, |open| open.seq - 1);
            let latest = (view.last_seq - WINDOW).min(before_question).max(0);
            let after = after.filter(|after| self.key == view.room.key && (latest..=view.last_seq).contains(after));
            let from = Cursor { room: view.room.id, seq: after.unwrap_or(latest) };
            self.key = view.room.key;
            let (key, half_duplex) = (self.key.clone(), self.site.hub.settings().speech.half_duplex);
            let mut updates = self.room.follow(from, Detail::Everything);
            // It may have moved since the look above.
            if self.room.view().room.id == from.room {
                self.tell(ToPage::Room { key, after: from.seq, half_duplex }).await?;
                self.show_history(&mut updates).await?;
                return Ok(updates);
            }
        }
    }

    async fn show_history(&mut self, updates: &mut Updates) -> Result<()> {
        let mut batch = Vec::new();
        while let Some(update) = updates.try_recv().filter(|update| *update != Update::CaughtUp) {
            match update {
                Update::Event(record) => batch.push(record.json.clone()),
                Update::Gap(cause) => bail!(cause),
                _ => {}
            }
            if batch.len() == BATCH {
                self.show_batch(std::mem::take(&mut batch)).await?;
            }
        }
        if !batch.is_empty() {
            self.show_batch(batch).await?;
        }
        let view = self.room.view();
        self.status(view.status).await?;
        self.show_panels().await?;
        self.tell(ToPage::CaughtUp { question: view.question.map(|open| open.id) }).await
    }

    async fn show_batch(&mut self, lines: Vec<String>) -> Result<()> {
        let site = self.site.clone();
        let draw = move || lines.iter().map(|json| drawn::event(&site, json)).collect();
        self.tell(ToPage::Events { events: tokio::task::spawn_blocking(draw).await? }).await
    }

    async fn show_earlier(&mut self, than: i64) -> Result<()> {
        let (site, room, after) = (self.site.clone(), self.room.view().room.id, than.max(WINDOW) - WINDOW);
        let read = move || {
            let lines = site.hub.store().events_after(room, after, than.clamp(0, WINDOW) as usize)?;
            let events = lines.iter().map(|json| drawn::event(&site, json));
            anyhow::Ok(events.filter(|event| event["seq"].as_i64() <= Some(than)).collect())
        };
        self.tell(ToPage::Earlier { after, than, events: tokio::task::spawn_blocking(read).await?? }).await
    }

    async fn event(&mut self, record: &Record) -> Result<()> {
        if matches!(record.event, Event::Idle | Event::Resolved { .. } | Event::Say { source: Source::Notice, .. }) {
            self.panels_due.get_or_insert(Instant::now() + PANELS_DELAY);
        }
        self.tell(ToPage::Events { events: vec![drawn::event(&self.site, &record.json)] }).await
    }

    async fn status(&mut self, mut status: Status) -> Result<()> {
        let (menu, language, is_language_fixed) =
            (std::mem::take(&mut status.menu), status.language, status.is_language_fixed);
        self.tell(ToPage::Status { status: Box::new(status), menu, language, is_language_fixed }).await
    }

    async fn show_panels(&mut self) -> Result<()> {
        self.panels_due = None;
        let (site, room) = (self.site.clone(), self.room.clone());
        let mut panels = tokio::task::spawn_blocking(move || panels::read(&site.hub, &room)).await??;
        self.site.fit_all(&mut panels);
        if panels != self.panels {
            self.panels.clone_from(&panels);
            self.tell(ToPage::Panels { panels }).await?;
        }
        Ok(())
    }

    async fn tell(&mut self, message: ToPage) -> Result<()> {
        write(self.sink, Message::Text(serde_json::to_string(&message)?.into())).await
    }
}

/// Closes the socket, saying why if something went wrong.
pub async fn part(sink: &mut Sink, trouble: Option<anyhow::Error>) {
    let trouble = trouble.map(|error| ToPage::Trouble { message: format!("{error:#}") });
    let farewell = async {
        if let Some(trouble) = trouble {
            sink.send(Message::Text(serde_json::to_string(&trouble)?.into())).await?;
        }
        anyhow::Ok(sink.close().await?)
    };
    let _ = timeout(Duration::from_secs(2), farewell).await;
}

async fn write(sink: &mut Sink, message: Message) -> Result<()> {
    Ok(timeout(WRITE_PATIENCE, sink.send(message)).await.context("the connection was too slow")??)
}
