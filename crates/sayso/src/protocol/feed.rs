//! What a room shows to any number of front ends, none of which can hold it up.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use sayso_core::agent::TurnId;
use sayso_core::event::{Event, Live, Microphone, Status};
use serde::Deserialize;
use tokio::sync::broadcast;

use crate::disk::store::RoomRecord;

/// A front end that falls this far behind must catch up from the store.
const BACKLOG: usize = 1024;

#[derive(Debug, Clone)]
pub enum Feed {
    Event(Arc<Record>),
    Live(Live),
    /// [`View::room`] is another room now, with its own numbers, or the same one in another directory.
    Moved,
    Closed,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Record {
    pub seq: i64,
    pub turn: Option<TurnId>,
    #[serde(flatten)]
    pub event: Event,
    /// The event as public JSON.
    #[serde(skip)]
    pub line: String,
}

impl Record {
    pub fn parse(line: String) -> Result<Self> {
        let record: Self = serde_json::from_str(&line)?;
        Ok(Self { line, ..record })
    }
}

#[derive(Debug, Clone)]
pub struct View {
    pub room: RoomRecord,
    pub last_seq: i64,
    pub status: Status,
    pub question: Option<Arc<Record>>,
    /// What an agent is working on.
    pub request: Option<String>,
    /// Someone holds the audio and is awake to it, or is looking at a page.
    pub attended: bool,
    /// Where a person can reach the room.
    pub link: Option<String>,
}

/// The host writes to it, and front ends read.
#[derive(Clone)]
pub struct Window {
    shown: Arc<Mutex<Shown>>,
    feed: broadcast::Sender<Feed>,
}

struct Shown {
    view: View,
    watchers: usize,
}

/// Someone is looking at the room for as long as this is kept.
pub struct Attendance(Window);

impl Drop for Attendance {
    fn drop(&mut self) {
        self.0.shown().watchers -= 1;
    }
}

impl Window {
    pub fn new(room: RoomRecord, last_seq: i64) -> Self {
        let status = Status::default();
        let view = View { room, last_seq, status, question: None, request: None, attended: false, link: None };
        Self { shown: Arc::new(Mutex::new(Shown { view, watchers: 0 })), feed: broadcast::Sender::new(BACKLOG) }
    }

    /// The view is current before anyone hears the news.
    pub fn publish(&self, news: Feed) {
        let view = &mut self.shown().view;
        match &news {
            Feed::Event(record) => {
                view.last_seq = record.seq;
                match &record.event {
                    Event::Question { .. } => view.question = Some(record.clone()),
                    Event::Resolved { id, .. } => drop(
                        view.question.take_if(|open| matches!(&open.event, Event::Question { id: it, .. } if it == id)),
                    ),
                    _ => {}
                }
            }
            Feed::Live(Live::Status(status)) => view.status = status.clone(),
            _ => {}
        }
        let _ = self.feed.send(news);
    }

    pub fn moved(&self, room: RoomRecord, last_seq: i64) {
        self.change(|view| (view.room, view.last_seq, view.question) = (room, last_seq, None));
        self.publish(Feed::Moved);
    }

    pub fn change(&self, change: impl FnOnce(&mut View)) {
        change(&mut self.shown().view);
    }

    pub fn view(&self) -> View {
        let shown = self.shown();
        let is_listening = matches!(shown.view.status.microphone, Microphone::Open | Microphone::Muted);
        View { attended: is_listening || shown.watchers > 0, ..shown.view.clone() }
    }

    pub fn watch(&self) -> broadcast::Receiver<Feed> {
        self.feed.subscribe()
    }

    pub fn attend(&self) -> Attendance {
        self.shown().watchers += 1;
        Attendance(self.clone())
    }

    fn shown(&self) -> MutexGuard<'_, Shown> {
        self.shown.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
