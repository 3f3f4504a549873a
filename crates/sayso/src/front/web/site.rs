//! What all connections share, and which room each of them reaches.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;
use tokio::sync::Semaphore;

use super::access::Token;
use super::reach::Reach;
use super::tabs::Tabs;
use crate::console::printable;
use crate::disk::store::RoomRecord;
use crate::hub::{Address, Hub, RoomHandle};

const MAX_PAGES: usize = 32;
const BETWEEN_LINKINGS: Duration = Duration::from_secs(2);

pub struct Site {
    pub hub: Hub,
    pub reach: Reach,
    pub token: Token,
    pub tabs: Tabs,
    pub seats: Arc<Semaphore>,
    /// The room that the page was started for, and ends with.
    own_room: Option<RoomHandle>,
}

impl Site {
    pub fn new(hub: Hub, reach: Reach, token: Token, own_room: Option<RoomHandle>) -> Self {
        Self { hub, reach, token, tabs: Tabs::default(), seats: Arc::new(Semaphore::new(MAX_PAGES)), own_room }
    }

    /// For a page that asks for none. It is opened on demand, since it starts an agent.
    pub async fn first_room(&self) -> Result<RoomHandle> {
        match &self.own_room {
            Some(room) => Ok(room.clone()),
            None => self.open(self.hub.directory().to_owned()).await,
        }
    }

    /// The room with this key or stored id, or else that of its directory. `None` if sayso knows of no such place.
    pub async fn find(&self, key: Option<&str>, id: Option<i64>) -> Result<Option<RoomHandle>> {
        if key.is_none() && id.is_none() {
            return Ok(None);
        }
        let is_meant = |room: &RoomRecord| key == Some(room.key.as_str()) || id == Some(room.id);
        if let Some(room) = self.hub.rooms().into_iter().find(|room| is_meant(&room.view().room)) {
            return Ok(Some(room));
        }
        let stored = self.hub.store().rooms()?.into_iter().find(is_meant).map(|room| room.directory);
        let projects = self.hub.store().projects()?.into_iter().map(|project| project.directory);
        let mut listed = projects.chain([self.hub.directory().to_owned()]);
        match stored.or_else(|| listed.find(|directory| key.map(Path::new) == Some(directory.as_path()))) {
            Some(directory) => self.open(directory).await.map(Some),
            None => Ok(None),
        }
    }

    async fn open(&self, directory: PathBuf) -> Result<RoomHandle> {
        let room = self.hub.room(Address::Directory(directory)).await?;
        room.set_page(self.reach.url.clone());
        Ok(room)
    }

    /// Or each project that was ever looked at would keep an agent running, and its room from other front ends.
    pub async fn close_if_unused(&self, room: &RoomHandle) {
        let (view, is_own) = (room.view(), self.own_room.as_ref().is_some_and(|own| own.id() == room.id()));
        let is_others = room.has_had_terminal() || room.is_channel() || view.guest_channel.strong_count() > 0;
        let has_tasks = view.has_work || view.question.is_some() || view.status.queued + view.status.tasks.len() > 0;
        if !(is_own || is_others || has_tasks || view.attended) && room.presence().holds() == 0 {
            room.close().await;
        }
    }

    /// So that a push from a room that a terminal has opened leads to the page too. It never returns.
    pub async fn keep_rooms_linked(&self) {
        loop {
            for room in self.own_room.clone().map_or_else(|| self.hub.rooms(), |own| vec![own]) {
                room.set_page(self.reach.url.clone());
            }
            tokio::time::sleep(BETWEEN_LINKINGS).await;
        }
    }

    /// Someone else's text as the page may show it: with nothing hidden, and with no secret if it leaves the machine.
    pub fn fit_to_show(&self, text: &str) -> String {
        let text = printable(text);
        if self.reach.is_remote() { sayso_core::secrets::redact(&text) } else { text }
    }

    pub fn fit_all(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.fit_to_show(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.fit_all(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.fit_all(field)),
            _ => {}
        }
    }
}
