//! A channel's updates, made fit for Discord.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;
use sayso_core::event::Event;
use sayso_core::protocol::Update;
use sayso_discord::{self as discord, Binding};

use super::errors::report;
use super::visit::Visit;
use crate::console::printable;
use crate::hub::{Hub, RoomHandle};
use crate::protocol::updates::{Cursor, Detail, Updates};

pub struct Feed {
    hub: Hub,
    room: RoomHandle,
    visit: Option<Visit>,
    updates: Updates,
    binding: Binding,
    directory: PathBuf,
}

impl Feed {
    /// A channel's room keeps its numbering wherever it moves, so `seen` holds for it all along.
    pub fn new(hub: Hub, room: RoomHandle, visit: Option<Visit>, binding: Binding, seen: i64) -> Self {
        let record = room.view().room;
        let updates = room.follow(Cursor { room: record.id, seq: seen }, Detail::Events);
        Self { hub, room, visit, updates, binding, directory: record.directory }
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
}

#[async_trait]
impl discord::Feed for Feed {
    async fn next(&mut self) -> Option<Update> {
        let mut update = tokio::select! {
            update = self.updates.recv() => update?,
            () = Visit::ended(self.visit.as_ref()) => return None,
        };
        match &mut update {
            Update::Event(record) if matches!(record.event, Event::Question { .. }) => {
                // Nothing may hide in what the user is asked to approve.
                if let Event::Question { text, detail, .. } = &mut Arc::make_mut(record).event {
                    (*text, *detail) = (printable(text), detail.as_deref().map(printable));
                }
            }
            Update::Moved => self
                .keep_binding()
                .unwrap_or_else(|error| report(&self.hub, &format!("cannot use the store: {error:#}"))),
            _ => {}
        }
        Some(update)
    }
}
