//! Rooms and their events.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rusqlite::{Row, params};
use sayso_core::lookup::Spending;
use sayso_core::memory::TaskId;

use super::Store;

const IS_USAGE: &str = r#"json LIKE '{"type":"usage"%'"#;
const SPENT: &str = "total(json ->> 'cost_usd'),
    total(iif(json ->> 'cost_usd' IS NULL, (json ->> 'input_tokens') + (json ->> 'output_tokens'), 0))";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RoomRecord {
    pub id: i64,
    /// The room's public name.
    pub key: String,
    pub directory: PathBuf,
}

impl RoomRecord {
    pub(super) fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self { id: row.get(0)?, key: row.get(1)?, directory: row.get::<_, String>(2)?.into() })
    }

    /// Whether it is the one that the next start in its directory resumes.
    pub fn is_own(&self) -> bool {
        Path::new(&self.key) == self.directory
    }
}

impl Store {
    /// The directory's own room, created on first use.
    pub fn own_room(&self, directory: &Path) -> Result<RoomRecord> {
        self.channel_room(&directory.to_string_lossy(), directory)
    }

    /// The room of that name, created in `directory` on first use.
    pub fn channel_room(&self, key: &str, directory: &Path) -> Result<RoomRecord> {
        let sql = "INSERT INTO rooms (key, directory) VALUES (?, ?)
                   ON CONFLICT DO UPDATE SET used_at = unixepoch() RETURNING id, key, directory";
        self.all(sql, [key, &directory.to_string_lossy()], RoomRecord::read)?.pop().context("the store lost a room")
    }

    pub fn move_room(&self, room: i64, directory: &Path) -> Result<()> {
        self.run("UPDATE rooms SET directory = ? WHERE id = ?", params![directory.to_string_lossy(), room]).map(drop)
    }

    /// A room that no later start resumes.
    pub fn fresh_room(&self, directory: &Path) -> Result<RoomRecord> {
        let transaction = self.0.unchecked_transaction()?;
        self.run("INSERT INTO rooms (key, directory) VALUES ('', ?)", [directory.to_string_lossy()])?;
        let sql = "UPDATE rooms SET key = directory || '#' || id WHERE key = '' RETURNING id, key, directory";
        let room = self.all(sql, [], RoomRecord::read)?.pop().context("the store lost a room")?;
        transaction.commit()?;
        Ok(room)
    }

    pub fn delete_room(&self, room: i64) -> Result<()> {
        self.run("DELETE FROM rooms WHERE id = ?", [room]).map(drop)
    }

    /// Most recently used first.
    pub fn rooms(&self) -> Result<Vec<RoomRecord>> {
        self.all("SELECT id, key, directory FROM rooms ORDER BY used_at DESC, id DESC", [], RoomRecord::read)
    }

    pub fn last_seq(&self, room: i64) -> Result<i64> {
        Ok(self.0.query_row("SELECT coalesce(max(seq), 0) FROM events WHERE room = ?", [room], |row| row.get(0))?)
    }

    pub fn events_after(&self, room: i64, seq: i64, limit: usize) -> Result<Vec<String>> {
        let sql = "SELECT json FROM events WHERE room = ? AND seq > ? ORDER BY seq LIMIT ?";
        self.all(sql, [room, seq, limit.try_into().unwrap_or(i64::MAX)], |row| row.get(0))
    }

    /// By the usage events of all rooms, from `since` in seconds since 1970. Older events are never read.
    pub fn spent_since(&self, since: u64) -> Result<Spending> {
        let sql = format!(
            "SELECT {SPENT} FROM rooms CROSS JOIN events ON room = id AND seq > coalesce(
                 (SELECT seq FROM events WHERE room = id AND json ->> 'time' < ?1 ORDER BY seq DESC LIMIT 1), 0)
             WHERE {IS_USAGE}"
        );
        Ok(self.all(&sql, [since.cast_signed()], spent)?.pop().unwrap_or_default())
    }

    /// By the usage events after `after`, up to `through`.
    pub fn spent_by_task(&self, room: i64, after: i64, through: i64) -> Result<Vec<(TaskId, Spending)>> {
        let sql = format!(
            "SELECT {SPENT}, coalesce(json ->> 'task', 0) AS task FROM events
             WHERE room = ? AND seq > ? AND seq <= ? AND {IS_USAGE} GROUP BY task"
        );
        self.all(&sql, [room, after, through], |row| Ok((TaskId(row.get::<_, i64>(2)?.cast_unsigned()), spent(row)?)))
    }

    pub fn add_event(&self, room: i64, seq: i64, json: &str) -> Result<()> {
        self.run("INSERT INTO events VALUES (?, ?, ?)", params![room, seq, json]).map(drop)
    }
}

fn spent(row: &Row) -> rusqlite::Result<Spending> {
    Ok(Spending { dollars: row.get(0)?, unpriced_tokens: row.get::<_, f64>(1)? as u64 })
}
