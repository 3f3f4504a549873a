//! A room's events without a gap. Discord can be slow for minutes, so the store is the queue.

use std::collections::VecDeque;
use std::path::PathBuf;

use anyhow::Result;
use async_trait::async_trait;
use sayso_core::event::Event;
use sayso_discord::{self as discord, Binding, News};
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;

use super::host::report;
use crate::console::printable;
use crate::hub::{self, Hub, Record, RoomHandle};

const BATCH: usize = 100;

pub struct Feed {
    hub: Hub,
    room: RoomHandle,
    news: Receiver<hub::Feed>,
    binding: Binding,
    directory: PathBuf,
    /// A channel's room keeps its numbering wherever it moves.
    seen: i64,
    /// The store has events that `news` will not bring.
    is_behind: bool,
    fetched: VecDeque<Record>,
}

impl Feed {
    pub fn new(hub: Hub, room: RoomHandle, binding: Binding, seen: i64) -> Self {
        let (news, directory) = (room.watch(), room.view().room.directory);
        Self { hub, room, news, binding, directory, seen, is_behind: true, fetched: VecDeque::new() }
    }

    fn catch_up(&mut self) -> Result<()> {
        self.is_behind = false;
        self.keep_binding()?;
        self.fetched = self.room.events_after(self.seen, BATCH)?.into();
        self.is_behind = self.fetched.len() == BATCH;
        Ok(())
    }

    /// After "switch to project", the channel must come back to that project.
    fn keep_binding(&mut self) -> Result<()> {
        let directory = self.room.view().room.directory;
        if std::mem::replace(&mut self.directory, directory) == self.directory {
            return Ok(());
        }
        let store = self.hub.store();
        let is_there = |project: &_| std::fs::canonicalize(project).is_ok_and(|real| real == self.directory);
        let project = store.projects()?.into_iter().find(|project| is_there(&project.directory));
        let stored = store.discord_bindings()?.into_iter().find(|stored| stored.channel == self.binding.channel);
        let binding = Binding { project: project.map(|it| it.name), ..stored.unwrap_or_else(|| self.binding.clone()) };
        store.bind_discord_channel(&binding)
    }

    fn pass(&mut self, record: &Record) -> News {
        self.seen = record.seq;
        let mut event = record.event.clone();
        // Nothing may hide in what the user is asked to approve.
        if let Event::Question { text, detail, .. } = &mut event {
            (*text, *detail) = (printable(text), detail.as_deref().map(printable));
        }
        News::Event { turn: record.turn.map(|turn| turn.0), event }
    }
}

#[async_trait]
impl discord::Feed for Feed {
    async fn next(&mut self) -> Option<News> {
        let complain = |error| report(&format!("cannot use the store: {error:#}"));
        loop {
            if self.fetched.is_empty() && self.is_behind {
                self.catch_up().unwrap_or_else(complain);
            }
            if let Some(record) = self.fetched.pop_front() {
                return Some(self.pass(&record));
            }
            let news = tokio::select! {
                biased;
                news = self.news.recv() => news,
                _ = self.room.ended() => return None,
            };
            match news {
                Ok(hub::Feed::Event(record)) if record.seq > self.seen => return Some(self.pass(&record)),
                Ok(hub::Feed::Moved) => {
                    self.keep_binding().unwrap_or_else(complain);
                    return Some(News::Moved);
                }
                Ok(hub::Feed::Closed) | Err(RecvError::Closed) => return None,
                Err(RecvError::Lagged(_)) => self.is_behind = true,
                Ok(_) => {}
            }
        }
    }
}
