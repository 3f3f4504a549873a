//! One front end's updates: every event once and in order, however slowly they are taken and from wherever they begin.

mod backlog;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use sayso_core::event::Live;
use sayso_core::protocol::{Record, Update};
use tokio::sync::mpsc;

use self::backlog::{Backlog, Entry, Span};
use crate::disk::store::Store;

/// Events that are read from the store at a time.
const BATCH: usize = 100;

/// A place in a stored room's events: just after the one numbered `seq`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cursor {
    pub room: i64,
    pub seq: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Of [`Update::Live`], only the status.
    Events,
    Everything,
}

/// Ends when the room has closed and all of it has been taken. As an iterator it blocks, so give it a thread.
pub struct Updates {
    backlog: Arc<Mutex<Backlog>>,
    woken: mpsc::Receiver<()>,
    store: Arc<Mutex<Store>>,
    fetched: VecDeque<Record>,
    /// What is still to be fetched before the backlog goes on.
    unfetched: Option<Span>,
}

/// The room's end of [`Updates`].
pub(super) struct Follower {
    detail: Detail,
    backlog: Arc<Mutex<Backlog>>,
    wake: mpsc::Sender<()>,
}

pub(super) fn channel(detail: Detail, store: Arc<Mutex<Store>>) -> (Follower, Updates) {
    let (backlog, (wake, woken)) = (Arc::<Mutex<Backlog>>::default(), mpsc::channel(1));
    let updates = Updates { backlog: backlog.clone(), woken, store, fetched: VecDeque::new(), unfetched: None };
    (Follower { detail, backlog, wake }, updates)
}

impl Follower {
    /// `kept_in` is the stored room that has the event. False once the front end has gone.
    pub fn send(&self, update: &Update, kept_in: Option<i64>) -> bool {
        let is_detail = matches!(update, Update::Live(live) if !matches!(live, Live::Status(_)));
        if self.detail == Detail::Everything || !is_detail {
            lock(&self.backlog).push(update.clone(), kept_in);
            let _ = self.wake.try_send(());
        }
        !self.wake.is_closed()
    }

    pub fn send_stored(&self, from: Cursor, through: i64) {
        if from.seq < through {
            lock(&self.backlog).push_stored(Span { room: from.room, after: from.seq, through });
        }
    }
}

impl Updates {
    /// Loses nothing if it is cancelled.
    pub async fn recv(&mut self) -> Option<Update> {
        loop {
            if let Some(update) = self.try_recv() {
                return Some(update);
            }
            self.woken.recv().await?;
        }
    }

    /// `None` if nothing is waiting.
    pub fn try_recv(&mut self) -> Option<Update> {
        loop {
            if let Some(record) = self.fetched.pop_front() {
                return Some(Update::Event(Arc::new(record)));
            }
            if let Some(span) = self.unfetched.take() {
                match self.fetch(span) {
                    Ok(()) => continue,
                    Err(error) => return Some(Update::Gap(format!("cannot read the conversation: {error:#}"))),
                }
            }
            match lock(&self.backlog).pop()? {
                Entry::Held(update) => return Some(update),
                Entry::Stored(span) => self.unfetched = Some(span),
            }
        }
    }

    fn fetch(&mut self, span: Span) -> Result<()> {
        let wanted = usize::try_from(span.through - span.after).map_or(BATCH, |count| count.min(BATCH));
        let lines = lock(&self.store).events_after(span.room, span.after, wanted)?;
        let records = lines.into_iter().map(parse).collect::<Result<Vec<_>>>()?;
        self.fetched.extend(records.into_iter().take_while(|record| record.seq <= span.through));
        let last = self.fetched.back().map(|record| record.seq);
        self.unfetched = last.filter(|last| *last < span.through).map(|after| Span { after, ..span });
        Ok(())
    }
}

impl Iterator for Updates {
    type Item = Update;

    fn next(&mut self) -> Option<Update> {
        loop {
            if let Some(update) = self.try_recv() {
                return Some(update);
            }
            self.woken.blocking_recv()?;
        }
    }
}

pub fn parse(json: String) -> Result<Record> {
    let record: Record = serde_json::from_str(&json)?;
    Ok(Record { json, ..record })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
