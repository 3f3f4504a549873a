//! Asks the rooms for what is in no event: their tasks, and the reply that is being written.
//!
//! Acknowledgements pass through here, so that the page has what a message changed before it is told that it is done.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_core::event::Live;
use sayso_core::protocol::{Message, Reply, Update};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::task_list::TaskList;
use super::wire::ToPage;
use super::{Site, drawn};
use crate::hub::RoomHandle;
use crate::protocol::updates::Detail;

/// How often other rooms are looked at.
const TASKS_EVERY: Duration = Duration::from_secs(1);
/// Gathers the updates of one change into one look.
const SHORTEST_GAP: Duration = Duration::from_millis(80);
/// Longer drafts are sent less often, so that they never crowd the sound out.
const DRAFT_BYTES_PER_SECOND: f64 = 32_000.0;

pub struct Watcher {
    site: Arc<Site>,
    room: RoomHandle,
    /// It holds one message, so a slow page gets the latest state and not each one.
    page: mpsc::Sender<ToPage>,
    list: TaskList,
    /// As they were last sent.
    rooms: Vec<Value>,
    draft: Option<Value>,
    draft_gap: Duration,
}

impl Watcher {
    pub fn new(site: Arc<Site>, room: RoomHandle, page: mpsc::Sender<ToPage>) -> Self {
        Self { site, room, page, list: TaskList::default(), rooms: Vec::new(), draft: None, draft_gap: SHORTEST_GAP }
    }

    /// Returns only with an error: the writing half knows when the room has ended.
    pub async fn run(mut self, mut acknowledgements: mpsc::Receiver<ToPage>) -> Result<()> {
        let mut updates = self.room.follow(self.room.view().cursor(), Detail::Everything);
        let (mut tasks_due, mut draft_due) = (Instant::now(), Some(Instant::now()));
        let mut waiting = Vec::new();
        loop {
            tokio::select! {
                biased;
                () = sleep_until(draft_due.unwrap_or(tasks_due)), if draft_due.is_some() => {
                    draft_due = None;
                    self.show_draft().await?;
                }
                1.. = acknowledgements.recv_many(&mut waiting, 256) => {
                    self.show_tasks().await?;
                    for acknowledgement in waiting.drain(..) {
                        self.page.send(acknowledgement).await?;
                    }
                }
                () = sleep_until(tasks_due) => {
                    self.show_tasks().await?;
                    tasks_due = Instant::now() + TASKS_EVERY;
                }
                Some(update) = updates.recv() => {
                    let is_state = matches!(update, Update::Event(_) | Update::Live(Live::Status(_)) | Update::Moved);
                    if is_state {
                        tasks_due = tasks_due.min(Instant::now() + SHORTEST_GAP);
                    }
                    if is_state || matches!(update, Update::Live(Live::Reply { .. })) {
                        draft_due.get_or_insert(Instant::now() + self.draft_gap);
                    }
                }
            }
        }
    }

    async fn show_tasks(&mut self) -> Result<()> {
        let rooms = self.list.read(&self.site).await?;
        if rooms != self.rooms {
            self.rooms.clone_from(&rooms);
            self.page.send(ToPage::Tasks { rooms }).await?;
        }
        Ok(())
    }

    async fn show_draft(&mut self) -> Result<()> {
        let Ok(Reply::Draft(draft)) = self.room.send(Message::Draft).await else { return Ok(()) };
        let bytes = draft.as_ref().map_or(0, |draft| draft.text.len());
        self.draft_gap = SHORTEST_GAP + Duration::from_secs_f64(bytes as f64 / DRAFT_BYTES_PER_SECOND);
        let draft = draft.map(|draft| drawn::draft(&self.site, &draft, self.room.view().question.is_some()));
        if draft != self.draft {
            self.draft.clone_from(&draft);
            self.page.send(ToPage::Draft { draft }).await?;
        }
        Ok(())
    }
}
