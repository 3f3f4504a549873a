//! What a side task has beside all that any task has. Its row is what keeps its worktree from being forgotten.

use std::path::Path;

use anyhow::Result;
use rusqlite::params;
use sayso_core::memory::{Memory, RequestId, TaskId, TaskMemory};
use sayso_core::side::{SideMemory, TaskState, Worktree};

use super::Store;
use super::memory::TaskKey;

impl Store {
    pub(super) fn load_side(&self, task: TaskKey) -> Result<Option<SideMemory>> {
        let sql = "SELECT name, title, state, worktree, directory, branch FROM side_tasks WHERE room = ? AND task = ?";
        let sides = self.all(sql, task, |row| {
            let (state, key): (String, Option<String>) = (row.get(2)?, row.get(3)?);
            let worktree = match key {
                Some(key) => Some(Worktree { key, directory: row.get::<_, String>(4)?.into(), branch: row.get(5)? }),
                None => None,
            };
            let state = TaskState::ALL.into_iter().find(|known| known.name() == state).unwrap_or(TaskState::Stopped);
            Ok(SideMemory { name: row.get(0)?, title: row.get(1)?, state, worktree })
        })?;
        Ok(sides.into_iter().next())
    }

    pub(super) fn save_side(&self, [room, task]: TaskKey, side: &SideMemory) -> Result<()> {
        let worktree = side.worktree.as_ref();
        let (key, branch) = worktree.map(|it| (&it.key, &it.branch)).unzip();
        let directory = worktree.map(|it| it.directory.to_string_lossy());
        let row = params![room, task, side.name, side.title, side.state.name(), key, directory, branch];
        self.run("INSERT OR REPLACE INTO side_tasks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row).map(drop)
    }

    pub fn rooms_with_side_tasks(&self) -> Result<Vec<i64>> {
        self.all("SELECT DISTINCT room FROM side_tasks", [], |row| row.get(0))
    }

    /// Gives a room's side tasks to another, all or nothing.
    pub fn move_side_tasks(&self, from: i64, to: i64) -> Result<()> {
        let transaction = self.0.unchecked_transaction()?;
        let (old_left, old_taken) = (self.load_memory(from)?, self.load_memory(to)?);
        let (mut left, mut taken) = (old_left.clone(), old_taken.clone());
        for (_, task) in left.tasks.extract_if(.., |_, task| task.side.is_some()) {
            adopt(&mut taken, task);
        }
        if left != old_left {
            self.write_memory(from, &left, &old_left)?;
            self.write_memory(to, &taken, &old_taken)?;
        }
        Ok(transaction.commit()?)
    }

    /// The next room that opens in the directory takes it on.
    pub fn leave_side_task(&self, directory: &Path, side: SideMemory) -> Result<()> {
        let mut memory = Memory::default();
        adopt(&mut memory, TaskMemory { side: Some(side), ..TaskMemory::default() });
        self.save_memory(self.fresh_room(directory)?.id, &memory, &Memory::default())
    }
}

/// The task and its requests get ids of that room's, and a name that no other task there has.
fn adopt(room: &mut Memory, mut task: TaskMemory) {
    for request in task.unfinished.iter_mut().chain(&mut task.queue) {
        room.counters.requests += 1;
        request.id = RequestId(room.counters.requests);
    }
    // Its board stays where it is, and can still be read.
    task.team = None;
    let taken: Vec<_> = room.tasks.values().filter_map(|other| Some(other.side.as_ref()?.name.clone())).collect();
    if let Some(side) = task.side.as_mut().filter(|side| taken.contains(&side.name)) {
        side.name = sayso_core::grammar::task_name(&side.title, &taken);
    }
    if let Some(plan) = &mut task.plan {
        room.counters.readings += 1;
        plan.reading = room.counters.readings;
    }
    room.counters.tasks += 1;
    room.tasks.insert(TaskId(room.counters.tasks), task);
}
