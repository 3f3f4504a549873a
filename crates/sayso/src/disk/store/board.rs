//! Team runs with their boards, and each project's check command.

use std::path::Path;

use anyhow::Result;
use rusqlite::types::Type;
use rusqlite::{Row, params};
use sayso_core::agent::TurnId;
use sayso_core::memory::{RequestId, TaskId};
use sayso_core::team::{Entry, EntryKind, Member, Run};

use super::Store;
use super::memory::{TaskKey, key};

const RUNS_KEPT: u32 = 100;

pub struct StoredRun {
    /// The room whose latest run it is.
    pub room: Option<i64>,
    pub run: Run,
    /// When each entry was made, in seconds since 1970.
    pub times: Vec<f64>,
}

impl Store {
    /// The directory's runs, from any room, oldest first.
    pub fn team_runs(&self, directory: &Path) -> Result<Vec<i64>> {
        self.all("SELECT id FROM team_runs WHERE directory = ? ORDER BY id", [directory.to_string_lossy()], |row| {
            row.get(0)
        })
    }

    pub fn team_run(&self, id: i64) -> Result<StoredRun> {
        let sql = "SELECT room, turn, request, baseline FROM team_runs WHERE id = ?";
        let (room, turn, request, baseline): (_, i64, Option<i64>, _) =
            self.0.query_row(sql, [id], |row| row.try_into())?;
        let sql = "SELECT sender, recipient, kind, content, time FROM board WHERE run = ? ORDER BY position";
        let entries = self.all(sql, [id], |row| {
            let (from, to) = (named(row, 0, Member::named)?, named(row, 1, Member::named)?);
            Ok((
                Entry { from, to, kind: named(row, 2, EntryKind::named)?, content: row.get(3)? },
                row.get::<_, f64>(4)?,
            ))
        })?;
        let (board, times) = entries.into_iter().unzip();
        let (turn, request) = (TurnId(turn.cast_unsigned()), request.map(|id| RequestId(id.cast_unsigned())));
        Ok(StoredRun { room, run: Run { turn, request, baseline, board }, times })
    }

    /// To the main task of a new room. The room that it leaves no longer offers to take it up.
    pub fn move_team_run(&self, id: i64, room: i64) -> Result<()> {
        let transaction = self.0.unchecked_transaction()?;
        let sql = "DELETE FROM requests WHERE purpose = 'team'
                   AND (room, task, id) = (SELECT room, task, request FROM team_runs WHERE id = ?)";
        self.run(sql, [id])?;
        let [room, task] = key(room, TaskId::MAIN);
        self.run("UPDATE team_runs SET room = ?, task = ?, request = NULL WHERE id = ?", [room, task, id])?;
        Ok(transaction.commit()?)
    }

    /// The other task's `request` goes on with it.
    pub(super) fn hand_team_run_over(&self, [room, task]: TaskKey, to: TaskKey, request: u64) -> Result<()> {
        self.save_team(to, None, None)?;
        let sql = "UPDATE team_runs SET room = ?, task = ?, request = ? WHERE room = ? AND task = ?";
        self.run(sql, [to[0], to[1], request.cast_signed(), room, task]).map(drop)
    }

    pub(super) fn load_team(&self, task: TaskKey) -> Result<Option<Run>> {
        let id = self.all("SELECT id FROM team_runs WHERE room = ? AND task = ?", task, |row| row.get(0))?.pop();
        id.map(|id| Ok(self.team_run(id)?.run)).transpose()
    }

    /// A board only grows, so only its new entries are written.
    pub(super) fn save_team(&self, [room, task]: TaskKey, run: Option<&Run>, stored: Option<&Run>) -> Result<()> {
        // A run that came from another room may have begun in a turn of the same number.
        let stored = stored
            .filter(|stored| run.is_some_and(|run| run.turn == stored.turn && run.board.starts_with(&stored.board)));
        if stored.is_none() {
            self.run("UPDATE team_runs SET room = NULL WHERE room = ? AND task = ?", [room, task])?;
        }
        let Some(run) = run else { return Ok(()) };
        if stored.is_none() {
            let sql = "INSERT INTO team_runs (room, task, directory, turn) SELECT id, ?, directory, ? FROM rooms WHERE id = ?";
            self.run(sql, [task, run.turn.0.cast_signed(), room])?;
            let sql = "DELETE FROM team_runs WHERE room IS NULL AND id IN (SELECT id FROM team_runs
                       WHERE directory = (SELECT directory FROM rooms WHERE id = ?) ORDER BY id DESC LIMIT -1 OFFSET ?)";
            self.run(sql, params![room, RUNS_KEPT])?;
        }
        let sql = "UPDATE team_runs SET baseline = ?, request = ? WHERE room = ? AND task = ?";
        self.run(sql, params![run.baseline, run.request.map(|id| id.0.cast_signed()), room, task])?;
        for (entry, position) in run.board.iter().zip(1..).skip(stored.map_or(0, |stored| stored.board.len())) {
            let sql = "INSERT INTO board SELECT id, ?, ?, ?, ?, ?, unixepoch('subsec') FROM team_runs WHERE room = ? AND task = ?";
            self.run(
                sql,
                params![position, entry.from.name(), entry.to.name(), entry.kind.name(), entry.content, room, task],
            )?;
        }
        Ok(())
    }

    pub fn check_command(&self, directory: &Path) -> Result<Option<String>> {
        let sql = "SELECT command FROM check_commands WHERE directory = ?";
        Ok(self.all(sql, [directory.to_string_lossy()], |row| row.get(0))?.pop())
    }

    pub fn set_check_command(&self, directory: &Path, command: Option<&str>) -> Result<()> {
        let directory = directory.to_string_lossy();
        match command {
            Some(command) => self.run("INSERT OR REPLACE INTO check_commands VALUES (?, ?)", [&*directory, command]),
            None => self.run("DELETE FROM check_commands WHERE directory = ?", [directory]),
        }
        .map(drop)
    }
}

fn named<T>(row: &Row, column: usize, known: fn(&str) -> Option<T>) -> rusqlite::Result<T> {
    let name: String = row.get(column)?;
    let unknown = || rusqlite::Error::FromSqlConversionFailure(column, Type::Text, format!("unknown {name:?}").into());
    known(&name).ok_or_else(unknown)
}

#[cfg(test)]
mod tests {
    use sayso_core::memory::{Memory, TaskMemory};

    use super::super::tests::scratch;
    use super::*;

    #[test]
    fn a_room_resumes_its_latest_run_and_older_ones_stay_readable_up_to_a_limit() {
        let (_folder, home) = scratch();
        let (store, directory) = (Store::open(&home).unwrap(), Path::new("/p"));
        let room = store.own_room(directory).unwrap().id;
        let mut stored = Memory::default();
        for turn in 0..u64::from(RUNS_KEPT) + 3 {
            let mut run = Run { baseline: Some("tree".into()), ..Run::new(TurnId(turn)) };
            for kind in [EntryKind::Task, EntryKind::Remark] {
                run.board.push(Entry { from: Member::User, to: Member::Everyone, kind, content: format!("'{turn}\0") });
                let memory = Memory::from(TaskMemory { team: Some(run.clone()), ..TaskMemory::default() });
                store.save_memory(room, &memory, &stored).unwrap();
                stored = memory;
            }
        }
        assert_eq!(store.load_memory(room).unwrap(), stored);

        store.delete_room(room).unwrap();
        let runs = store.team_runs(directory).unwrap();
        assert_eq!(runs.len(), RUNS_KEPT as usize);
        assert_eq!(store.team_run(runs[0]).unwrap().run.task(), "'3\0");
    }
}
