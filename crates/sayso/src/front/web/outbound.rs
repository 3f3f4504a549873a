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

use super::drafts::Drafts;
use super::wire::{Joining, Outgoing, ToPage};
use super::{Site, markup, panels};
use crate::disk::settings::LanguageSetting;
use crate::hub::RoomHandle;
use crate::protocol::updates::{Cursor, Detail, Updates};

/// How far back a new page begins, and how much further each "earlier" goes.
const WINDOW: i64 = 1000;
const BATCH: usize = 100;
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
    drafts: Drafts,
    panels: Value,
    panels_due: Option<Instant>,
}

impl<'a> Outbound<'a> {
    pub fn new(site: Arc<Site>, room: RoomHandle, sink: &'a mut Sink) -> Self {
        let (key, drafts) = Default::default();
        Self { site, room, sink, key, drafts, panels: Value::Null, panels_due: None }
    }

    pub async fn run(mut self, joining: &Joining, mut outgoing: mpsc::Receiver<Outgoing>) -> Result<()> {
        self.key = joining.key.clone().unwrap_or_default();
        let mut updates = self.begin(joining.after).await?;
        let mut beat = interval(BEAT);
        loop {
            let (drafts_due, panels_due) = (self.drafts.due(), self.panels_due);
            let at = |due: Option<Instant>| sleep_until(due.unwrap_or_else(Instant::now));
            tokio::select! {
                biased;
                Some(next) = outgoing.recv() => match next {
                    Outgoing::Tell(message) => self.tell(message).await?,
                    Outgoing::Play(frame) => write(self.sink, Message::Binary(frame.into())).await?,
                    Outgoing::Earlier { than } => updates = self.begin(Some(than.max(WINDOW) - WINDOW)).await?,
                },
                _ = beat.tick() => self.tell(ToPage::Beat).await?,
                () = at(drafts_due), if drafts_due.is_some() => {
                    let changed = self.drafts.changed();
                    self.show_drafts(changed, false).await?;
                }
                () = at(panels_due), if panels_due.is_some() => self.show_panels().await?,
                update = updates.recv() => match update {
                    Some(Update::Event(record)) => self.event(&record).await?,
                    Some(Update::Live(live)) => self.live(live).await?,
                    Some(Update::Moved) => updates = self.begin(None).await?,
                    Some(Update::Gap(cause)) => bail!(cause),
                    Some(Update::CaughtUp) => {}
                    None => return Ok(()),
                },
            }
        }
    }

    /// Sends the conversation so far: from `after` if that is a place in this room, and otherwise the latest.
    async fn begin(&mut self, after: Option<i64>) -> Result<Updates> {
        loop {
            let view = self.room.view();
            let before_question = view.question.as_ref().map_or(i64::MAX, |open| open.seq - 1);
            let latest = (view.last_seq - WINDOW).min(before_question).max(0);
            let after = after.filter(|after| self.key == view.room.key && (0..=view.last_seq).contains(after));
            let from = Cursor { room: view.room.id, seq: after.unwrap_or(latest) };
            (self.key, self.drafts) = (view.room.key, Drafts::default());
            let settings = self.site.hub.settings();
            let (half_duplex, is_korean) = (settings.speech.half_duplex, settings.language == LanguageSetting::Ko);
            let (id, key) = (self.room.id(), self.key.clone());
            let mut updates = self.room.follow(from, Detail::Everything);
            // It may have moved since the look above.
            if self.room.view().room.id == from.room {
                self.tell(ToPage::Room { id, key, after: from.seq, half_duplex, is_korean }).await?;
                self.show_history(&mut updates).await?;
                return Ok(updates);
            }
        }
    }

    async fn show_history(&mut self, updates: &mut Updates) -> Result<()> {
        let mut batch = Vec::new();
        while let Some(update) = updates.try_recv().filter(|update| *update != Update::CaughtUp) {
            match update {
                Update::Event(record) => batch.push(record),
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
        self.status(self.room.view().status).await?;
        self.show_panels().await?;
        self.tell(ToPage::CaughtUp).await
    }

    async fn show_batch(&mut self, records: Vec<Arc<Record>>) -> Result<()> {
        let site = self.site.clone();
        let draw = move || records.iter().map(|record| for_page(&site, record)).collect();
        self.tell(ToPage::Events { events: tokio::task::spawn_blocking(draw).await? }).await
    }

    async fn event(&mut self, record: &Record) -> Result<()> {
        // Only the focus has a draft, which another task's answer does not finish.
        if !matches!(record.event, Event::Answer { .. }) || record.task == self.room.view().status.focus {
            let abandoned = self.drafts.settle(record.turn, &record.event);
            self.show_drafts(abandoned, true).await?;
        }
        let changes_panels = matches!(
            record.event,
            Event::Idle
                | Event::Plan { .. }
                | Event::Question { .. }
                | Event::Resolved { .. }
                | Event::Say { source: Source::Notice, .. }
        );
        if changes_panels {
            self.panels_due.get_or_insert(Instant::now() + PANELS_DELAY);
        }
        self.tell(ToPage::Events { events: vec![for_page(&self.site, record)] }).await
    }

    async fn live(&mut self, live: Live) -> Result<()> {
        match live {
            Live::Reply { agent, delta } => self.drafts.add(agent, &delta),
            Live::Partial(text) => self.tell(ToPage::Partial { text: self.site.fit_to_show(&text) }).await?,
            Live::Status(status) => self.status(*status).await?,
            // The page measures its own microphone.
            _ => {}
        }
        Ok(())
    }

    async fn status(&mut self, mut status: Status) -> Result<()> {
        let menu = std::mem::take(&mut status.menu);
        self.tell(ToPage::Status { status: Box::new(status), menu }).await
    }

    async fn show_drafts(&mut self, drafts: Vec<(String, String)>, cut_short: bool) -> Result<()> {
        for (agent, text) in drafts {
            let markup = markup::of_reply(&self.site.fit_to_show(&text));
            self.tell(ToPage::Draft { agent, markup, cut_short }).await?;
        }
        Ok(())
    }

    async fn show_panels(&mut self) -> Result<()> {
        self.panels_due = None;
        let (site, room) = (self.site.clone(), self.room.clone());
        let mut panels = tokio::task::spawn_blocking(move || panels::read(&site.hub, &room)).await??;
        fit_to_show(&self.site, &mut panels);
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

/// The public event, and for one that holds Markdown, its `markup`.
fn for_page(site: &Site, record: &Record) -> Value {
    let mut event: Value = serde_json::from_str(&record.json).unwrap_or_default();
    fit_to_show(site, &mut event);
    let field = match event["type"].as_str() {
        Some("answer") => "text",
        Some("board") => "content",
        _ => return event,
    };
    let markup = markup::of_reply(event[field].as_str().unwrap_or_default());
    event["markup"] = serde_json::to_value(markup).unwrap_or_default();
    event
}

fn fit_to_show(site: &Site, value: &mut Value) {
    match value {
        Value::String(text) => *text = site.fit_to_show(text),
        Value::Array(items) => items.iter_mut().for_each(|item| fit_to_show(site, item)),
        Value::Object(fields) => fields.values_mut().for_each(|field| fit_to_show(site, field)),
        _ => {}
    }
}
