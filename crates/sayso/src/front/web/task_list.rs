//! Every room that a page can go to, with its tasks: the open ones, the projects, and those that have side tasks left.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use futures_util::future::join_all;
use sayso_core::lookup::Spending;
use sayso_core::memory::TaskId;
use sayso_core::protocol::{Message, Reply};
use sayso_core::screen::{Overview, TaskOverview};
use serde_json::{Value, json};

use super::Site;
use crate::disk::store::{RoomRecord, Store};
use crate::protocol::socket;

/// A room that takes longer is shown as it last was.
const PATIENCE: Duration = Duration::from_secs(1);
/// What other processes change in the store is seen this late.
const STORE_READ_EVERY: Duration = Duration::from_secs(5);

/// One page's list. It keeps what is slow to find out.
#[derive(Default)]
pub struct TaskList {
    open: HashMap<i64, Overview>,
    closed: Vec<Value>,
    /// When `closed` was read, and which rooms were open then.
    closed_as_of: Option<(Instant, Vec<i64>)>,
    /// For each room, the last event that has been added up, and the sums.
    spent: HashMap<i64, (i64, BTreeMap<TaskId, Spending>)>,
}

impl TaskList {
    pub async fn read(&mut self, site: &Arc<Site>) -> Result<Vec<Value>> {
        let asked = site.hub.rooms().into_iter().map(|room| async move {
            let before = room.view().room.id;
            let reply = tokio::time::timeout(PATIENCE, room.send(Message::Overview)).await;
            (room.view(), before, reply)
        });
        let mut open = Vec::new();
        for (view, before, reply) in join_all(asked).await {
            if let (Ok(Ok(Reply::Overview(overview))), true) = (reply, before == view.room.id) {
                self.open.insert(view.room.id, overview);
            }
            open.push((view.room, view.status.project));
        }
        let (mut list, site) = (std::mem::take(self), site.clone());
        let read = tokio::task::spawn_blocking(move || list.with_store(&site, &open).map(|rooms| (list, rooms)));
        let rooms;
        (*self, rooms) = read.await??;
        Ok(rooms)
    }

    fn with_store(&mut self, site: &Site, open: &[(RoomRecord, Option<String>)]) -> Result<Vec<Value>> {
        let ids: Vec<_> = open.iter().map(|(room, _)| room.id).collect();
        self.open.retain(|id, _| ids.contains(id));
        if self.closed_as_of.as_ref().is_none_or(|(read, then)| read.elapsed() > STORE_READ_EVERY || *then != ids) {
            self.closed = self.closed_rooms(site, open)?;
            self.closed_as_of = Some((Instant::now(), ids));
        }
        let mut rooms = Vec::new();
        for (room, project) in open {
            let Some(Overview { focus, question, tasks }) = self.open.get(&room.id).cloned() else { continue };
            let tasks = self.with_costs(&site.hub.store(), room.id, tasks)?;
            let name = project.as_deref().filter(|_| room.is_own());
            let rest = json!({ "state": "open", "focus": focus, "question": question, "tasks": tasks });
            rooms.push(entry(site, &room.key, name, rest));
        }
        rooms.extend(self.closed.iter().cloned());
        rooms.sort_by_cached_key(|room| room["name"].as_str().map(str::to_lowercase));
        Ok(rooms)
    }

    fn closed_rooms(&mut self, site: &Site, open: &[(RoomRecord, Option<String>)]) -> Result<Vec<Value>> {
        let (projects, stored, with_tasks) = {
            let store = site.hub.store();
            (store.projects()?, store.rooms()?, store.rooms_with_side_tasks()?)
        };
        let directories = projects.iter().map(|project| project.directory.as_path()).chain([site.hub.directory()]);
        let mut keys: Vec<_> = directories.map(|directory| directory.to_string_lossy().into_owned()).collect();
        keys.extend(stored.iter().filter(|room| with_tasks.contains(&room.id)).map(|room| room.key.clone()));
        keys.retain(|key| open.iter().all(|(room, _)| room.key != *key));
        keys.sort();
        keys.dedup();
        let mut rooms = Vec::new();
        for key in keys {
            let (mut state, mut tasks) = ("closed", Vec::new());
            if let Some(room) = stored.iter().find(|room| room.key == key) {
                let memory = site.hub.store().load_memory(room.id)?;
                let all = memory.tasks.iter().map(|(id, task)| TaskOverview::of(*id, task));
                let left = all.filter(|task| task.name.is_some() || task.is_paused).collect();
                tasks = self.with_costs(&site.hub.store(), room.id, left)?;
                if !tasks.is_empty() && socket::is_held(site.hub.home(), room)? {
                    state = "elsewhere";
                }
            }
            let name = projects.iter().find(|it| it.directory == Path::new(&key)).map(|project| project.name.as_str());
            rooms.push(entry(site, &key, name, json!({ "state": state, "tasks": tasks })));
        }
        Ok(rooms)
    }

    fn with_costs(&mut self, store: &Store, room: i64, tasks: Vec<TaskOverview>) -> Result<Vec<Value>> {
        let (through, sums) = self.spent.entry(room).or_default();
        let last = store.last_seq(room)?;
        for (task, more) in store.spent_by_task(room, std::mem::replace(through, last), last)? {
            let sum = sums.entry(task).or_default();
            (sum.dollars, sum.unpriced_tokens) =
                (sum.dollars + more.dollars, sum.unpriced_tokens + more.unpriced_tokens);
        }
        let with_cost = |task: TaskOverview| {
            let mut shown = json!(task);
            shown["cost"] =
                json!(sums.get(&task.id).map(|it| json!({ "dollars": it.dollars, "tokens": it.unpriced_tokens })));
            shown
        };
        Ok(tasks.into_iter().map(with_cost).collect())
    }
}

/// The page sends the key back, so that alone is not filtered.
fn entry(site: &Site, key: &str, name: Option<&str>, mut rest: Value) -> Value {
    rest["name"] = json!(name.or(key.rsplit('/').find(|part| !part.is_empty())).unwrap_or(key));
    site.fit_all(&mut rest);
    rest["key"] = json!(key);
    rest
}
