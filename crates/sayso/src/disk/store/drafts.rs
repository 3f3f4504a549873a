//! The replies of running turns, so that a crash does not lose what had been written.

use anyhow::Result;
use rusqlite::params;
use sayso_core::agent::TurnId;
use sayso_core::memory::TaskId;
use sayso_core::screen::Draft;

use super::Store;

impl Store {
    pub fn save_draft(&self, room: i64, Draft { task, turn, agent, text }: &Draft) -> Result<()> {
        let row = params![room, turn.0.cast_signed(), task.0.cast_signed(), agent, text];
        self.run("INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)", row).map(drop)
    }

    pub fn drafts(&self, room: i64) -> Result<Vec<Draft>> {
        self.all("SELECT turn, task, agent, text FROM drafts WHERE room = ? ORDER BY turn", [room], |row| {
            let (turn, task, agent, text): (i64, i64, _, _) = row.try_into()?;
            Ok(Draft { task: TaskId(task.cast_unsigned()), turn: TurnId(turn.cast_unsigned()), agent, text })
        })
    }

    pub fn delete_draft(&self, room: i64, turn: TurnId) -> Result<()> {
        self.run("DELETE FROM drafts WHERE room = ? AND turn = ?", [room, turn.0.cast_signed()]).map(drop)
    }
}
