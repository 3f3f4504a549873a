//! A room's [`Memory`], in explicit tables so that the core's types can change without changing the format.

use anyhow::Result;
use rusqlite::types::Type;
use rusqlite::{Row, params};
use sayso_core::memory::{Counters, Exchange, History, Memory, Settled, TaskId, TaskMemory};

use super::Store;

/// The key of a task's rows: its room, and its number there.
pub(super) type TaskKey = [i64; 2];

pub(super) fn key(room: i64, task: TaskId) -> TaskKey {
    [room, task.0.cast_signed()]
}

impl Store {
    pub fn load_memory(&self, room: i64) -> Result<Memory> {
        let sql = "SELECT turns, questions, requests, readings, tasks FROM rooms WHERE id = ?";
        let last: (i64, i64, i64, i64, i64) = self.0.query_row(sql, [room], |row| row.try_into())?;
        let [turns, questions, requests, readings, tasks] = <[_; 5]>::from(last).map(i64::cast_unsigned);
        let mut memory =
            Memory { counters: Counters { turns, questions, requests, readings, tasks }, ..Memory::default() };
        let tasks =
            self.all("SELECT task FROM tasks WHERE room = ?", [room], |row| row.get(0).map(i64::cast_unsigned))?;
        for task in std::collections::BTreeSet::from_iter(tasks.into_iter().map(TaskId).chain([TaskId::MAIN])) {
            memory.tasks.insert(task, self.load_task(key(room, task))?);
        }
        let pins = self.all("SELECT agent, model FROM pins WHERE room = ?", [room], |row| row.try_into())?;
        Ok(Memory { pins: pins.into_iter().collect(), ..memory })
    }

    fn load_task(&self, task: TaskKey) -> Result<TaskMemory> {
        let sticky = self.all("SELECT sticky_agent FROM tasks WHERE room = ? AND task = ?", task, |row| row.get(0))?;
        let sessions =
            self.all("SELECT agent, session FROM sessions WHERE room = ? AND task = ?", task, |row| row.try_into())?;
        Ok(TaskMemory {
            side: self.load_side(task)?,
            sticky: sticky.into_iter().next().flatten(),
            unfinished: self.load_requests(task, false)?,
            queue: self.load_requests(task, true)?,
            plan: self.load_plan(task)?,
            team: self.load_team(task)?,
            history: self.load_history(task)?,
            sessions: sessions.into_iter().collect(),
        })
    }

    /// Writes the parts in which `memory` differs from what is `stored`, all or nothing.
    pub fn save_memory(&self, room: i64, memory: &Memory, stored: &Memory) -> Result<()> {
        self.save_with_receipts(room, memory, stored, &[])
    }

    pub(super) fn write_memory(&self, room: i64, memory: &Memory, stored: &Memory) -> Result<()> {
        let Counters { turns, questions, requests, readings, tasks } = memory.counters;
        let [turns, questions, requests, readings, tasks] =
            [turns, questions, requests, readings, tasks].map(u64::cast_signed);
        let sql = "UPDATE rooms SET turns = ?, questions = ?, requests = ?, readings = ?, tasks = ?, used_at = unixepoch() WHERE id = ?";
        self.run(sql, [turns, questions, requests, readings, tasks, room])?;
        if memory.pins != stored.pins {
            self.run("DELETE FROM pins WHERE room = ?", [room])?;
            for (agent, model) in &memory.pins {
                self.run("INSERT INTO pins VALUES (?, ?, ?)", params![room, agent, model])?;
            }
        }
        for gone in stored.tasks.keys().filter(|task| !memory.tasks.contains_key(task)) {
            self.save_team(key(room, *gone), None, None)?;
            self.run("DELETE FROM tasks WHERE room = ? AND task = ?", key(room, *gone))?;
        }
        let blank = TaskMemory::default();
        for (id, task) in memory.tasks.iter().filter(|(id, task)| stored.tasks.get(id) != Some(task)) {
            self.save_task(key(room, *id), task, stored.tasks.get(id).unwrap_or(&blank))?;
        }
        Ok(())
    }

    fn save_task(&self, task @ [room, id]: TaskKey, memory: &TaskMemory, stored: &TaskMemory) -> Result<()> {
        let sql = "INSERT INTO tasks VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET sticky_agent = ?3 WHERE sticky_agent IS NOT ?3";
        self.run(sql, params![room, id, memory.sticky])?;
        if let Some(side) = memory.side.as_ref().filter(|_| memory.side != stored.side) {
            self.save_side(task, side)?;
        }
        if (&memory.unfinished, &memory.queue) != (&stored.unfinished, &stored.queue) {
            self.save_requests(task, &memory.unfinished, &memory.queue)?;
        }
        if memory.plan != stored.plan {
            self.save_plan(task, memory.plan.as_ref())?;
        }
        if memory.team != stored.team {
            self.save_team(task, memory.team.as_ref(), stored.team.as_ref())?;
        }
        if memory.history != stored.history {
            self.save_history(task, &memory.history)?;
        }
        if memory.sessions != stored.sessions {
            self.run("DELETE FROM sessions WHERE room = ? AND task = ?", task)?;
            for (agent, session) in &memory.sessions {
                self.run("INSERT INTO sessions VALUES (?, ?, ?, ?)", params![room, id, agent, session])?;
            }
        }
        Ok(())
    }

    fn load_history(&self, task: TaskKey) -> Result<History> {
        let sql = "SELECT agent, request, answer, files FROM exchanges WHERE room = ? AND task = ? ORDER BY position";
        let exchanges = self.all(sql, task, |row| {
            Ok(Exchange { agent: row.get(0)?, request: row.get(1)?, answer: row.get(2)?, files: strings(row, 3)? })
        })?;
        let sql = "SELECT question, answer FROM decisions WHERE room = ? AND task = ? ORDER BY position";
        let decisions = self.all(sql, task, |row| Ok(Settled { question: row.get(0)?, answer: row.get(1)? }))?;
        Ok(History { exchanges, decisions })
    }

    fn save_history(&self, task @ [room, id]: TaskKey, history: &History) -> Result<()> {
        self.run("DELETE FROM exchanges WHERE room = ? AND task = ?", task)?;
        self.run("DELETE FROM decisions WHERE room = ? AND task = ?", task)?;
        for (Exchange { agent, request, answer, files }, position) in history.exchanges.iter().zip(0..) {
            let row = params![room, id, position, agent, request, answer, serde_json::to_string(files)?];
            self.run("INSERT INTO exchanges VALUES (?, ?, ?, ?, ?, ?, ?)", row)?;
        }
        for (Settled { question, answer }, position) in history.decisions.iter().zip(0..) {
            self.run("INSERT INTO decisions VALUES (?, ?, ?, ?, ?)", params![room, id, position, question, answer])?;
        }
        Ok(())
    }
}

pub(super) fn strings(row: &Row, column: usize) -> rusqlite::Result<Vec<String>> {
    serde_json::from_str(&row.get::<_, String>(column)?)
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use sayso_core::dispatch::Assignment;
    use sayso_core::memory::{Purpose, Request, RequestId};
    use sayso_core::plan::{Decision, Plan, Step};
    use sayso_core::routing::RowKey;
    use sayso_core::side::{SideMemory, TaskState, Worktree};

    use super::super::tests::scratch;
    use super::*;

    #[test]
    fn memory_comes_back_whole_and_stays_in_its_room() {
        let step = |number, text: &str| Step { number, text: text.into() };
        let options = vec!["Redis".into(), "a \"file\"".into()];
        let work = |id, text| Request::work(RequestId(id), text);
        let main = TaskMemory {
            side: None,
            sticky: Some("codex".into()),
            unfinished: vec![Request { begun: true, ..work(4, "fix it'; DROP TABLE rooms; --") }, work(1, "first")],
            queue: vec![
                Request {
                    assignment: Assignment {
                        role: Some(RowKey::skill("deploy")),
                        phase: Some("apply".into()),
                        model: Some("opus".into()),
                        effort: Some("low".into()),
                    },
                    ..work(2, "둘째")
                },
                Request { purpose: Purpose::Plan, agent: Some("aider".into()), ..work(3, "third") },
            ],
            plan: Some(Plan {
                request: "cache it".into(),
                agent: "claude".into(),
                reading: 2,
                steps: vec![step(Some(2), "Read"), step(None, "Write")],
                decisions: vec![Decision { slot: "store".into(), question: "Where?".into(), options, answer: None }],
            }),
            team: None,
            history: History {
                exchanges: vec![Exchange {
                    agent: "claude".into(),
                    request: "hi".into(),
                    answer: "a\0b".into(),
                    files: vec!["a.rs".into()],
                }],
                decisions: vec![Settled { question: "Which?".into(), answer: "That".into() }],
            },
            sessions: [("claude".into(), "abc".into())].into(),
        };
        let worktree =
            Some(Worktree { key: "k".into(), directory: "/trees/문서".into(), branch: "sayso/문서".into() });
        let side =
            Some(SideMemory { name: "문서".into(), title: "fix it".into(), state: TaskState::Waiting, worktree });
        let side =
            TaskMemory { side, sticky: None, sessions: [("claude".into(), "def".into())].into(), ..main.clone() };
        let counters = Counters { turns: 7, questions: 3, requests: 4, readings: 2, tasks: 1 };
        let pins = [("claude".into(), "opus".into())].into();
        let full = Memory { counters, tasks: [(TaskId::MAIN, main), (TaskId(1), side)].into(), pins };
        let (_folder, home) = scratch();
        let (writer, reader) = (Store::open(&home).unwrap(), Store::open(&home).unwrap());
        let (room, other) = (writer.own_room(Path::new("/p")).unwrap(), reader.fresh_room(Path::new("/p")).unwrap());

        writer.save_memory(room.id, &full, &Memory::default()).unwrap();
        assert_eq!(reader.own_room(Path::new("/p")).unwrap(), room);
        assert_eq!(reader.load_memory(room.id).unwrap(), full);
        assert_eq!(reader.load_memory(other.id).unwrap(), Memory::default());

        writer.save_memory(room.id, &Memory::default(), &full).unwrap();
        assert_eq!(reader.load_memory(room.id).unwrap(), Memory::default());
        writer.save_memory(room.id, &full, &Memory::default()).unwrap();
        assert_eq!(reader.load_memory(room.id).unwrap(), full);
    }
}
