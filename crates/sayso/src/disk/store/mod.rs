//! The SQLite store, which any number of sayso processes share.

mod board;
mod discord;
mod drafts;
mod history;
mod leftovers;
mod lessons;
mod memory;
mod plans;
mod projects;
mod receipts;
mod requests;
mod rooms;
mod side_tasks;
mod timings;
mod trouble;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use rusqlite::{Connection, OpenFlags, Params, Row, TransactionBehavior};

pub use projects::Project;
pub use rooms::RoomRecord;
pub use timings::Timing;
pub use trouble::{explain, is_locked};

use crate::disk::home::{Home, STORE, open_private};

/// Each entry raises the schema's version by one. A released entry is never edited.
const MIGRATIONS: [&str; 4] = [
    include_str!("schema_1.sql"),
    include_str!("schema_2.sql"),
    include_str!("schema_3.sql"),
    include_str!("schema_4.sql"),
];

/// How long another process may keep us waiting. One of our own is done in milliseconds, unless it is deleting history.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Store(Connection);

impl Store {
    pub fn open(home: &Home) -> Result<Self> {
        let path = home.data_file(STORE)?;
        // SQLite does not wait for another process while it changes the journal mode.
        let _lock = home.lock("store")?;
        // SQLite gives its side files the permissions of this one. Closing a second handle on an open database
        // would drop SQLite's locks, so the file is touched only when it is new.
        if !path.exists() {
            open_private(&path)?;
        }
        let opened = Connection::open(&path).map_err(Into::into).and_then(Self::prepare);
        opened.map_err(|error| explain(error, &path))
    }

    /// Reads every page, and changes nothing.
    pub fn verify(path: &Path) -> Result<()> {
        let verified = || {
            let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
            readable_version(&connection)?;
            let verdict: String = connection.pragma_query_value(None, "quick_check", |row| row.get(0))?;
            ensure!(verdict == "ok", "the store {} {}: {verdict}", path.display(), trouble::DAMAGED);
            Ok(())
        };
        verified().map_err(|error| explain(error, path))
    }

    /// Whether a write waits for another process's lock, or fails at once.
    pub fn wait_for_locks(&self, waits: bool) {
        let _ = self.0.busy_timeout(if waits { PATIENCE } else { Duration::ZERO });
    }

    fn prepare(mut connection: Connection) -> Result<Self> {
        let version = readable_version(&connection)?;
        // A commit then survives kill -9 without making the next prompt wait for the disk.
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?;
        connection.set_transaction_behavior(TransactionBehavior::Immediate);
        for (migration, version) in MIGRATIONS.iter().zip(1_u32..).skip(version) {
            let transaction = connection.transaction()?;
            transaction.execute_batch(migration)?;
            transaction.pragma_update(None, "user_version", version)?;
            transaction.commit()?;
        }
        Ok(Self(connection))
    }

    fn all<T>(&self, sql: &str, params: impl Params, read: impl Fn(&Row) -> rusqlite::Result<T>) -> Result<Vec<T>> {
        self.explained(self.0.prepare_cached(sql).and_then(|mut query| query.query_map(params, read)?.collect()))
    }

    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.explained(self.0.prepare_cached(sql).and_then(|mut statement| statement.execute(params)))
    }

    fn explained<T>(&self, result: rusqlite::Result<T>) -> Result<T> {
        result.map_err(|error| explain(error.into(), Path::new(self.0.path().unwrap_or(STORE))))
    }
}

fn readable_version(connection: &Connection) -> Result<usize> {
    connection.busy_timeout(PATIENCE)?;
    let version = connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    let path = connection.path().unwrap_or(STORE);
    ensure!(version <= MIGRATIONS.len(), "a newer sayso wrote the store {path} (format {version}). Upgrade sayso");
    Ok(version)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    pub fn scratch() -> (tempfile::TempDir, Home) {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path().join("home"));
        (folder, home)
    }

    #[test]
    fn a_store_from_a_newer_sayso_is_refused_untouched() {
        let (_folder, home) = scratch();
        Store::open(&home).unwrap().0.pragma_update(None, "user_version", 99).unwrap();
        let before = std::fs::read(home.data_file("sayso.db").unwrap()).unwrap();
        let error = format!("{:#}", Store::open(&home).err().unwrap());
        assert!(error.contains("Upgrade sayso") && error.contains("sayso.db"), "{error}");
        assert_eq!(std::fs::read(home.data_file("sayso.db").unwrap()).unwrap(), before);
    }

    #[test]
    fn the_store_is_private() {
        let (_folder, home) = scratch();
        let _store = Store::open(&home).unwrap();
        for name in ["sayso.db", "sayso.db-wal"] {
            let mode = home.data_file(name).unwrap().metadata().unwrap().permissions().mode();
            assert_eq!(mode & 0o077, 0, "{name}");
        }
    }
}
