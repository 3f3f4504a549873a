//! Deleting what was said, so that it cannot be read back from the file.

use std::path::Path;

use anyhow::Result;

use super::Store;

impl Store {
    /// What outlives its room: the boards of teams in this directory, or else all boards and the matcher's lessons.
    pub fn delete_leftovers(&self, directory: Option<&Path>) -> Result<()> {
        let directory = directory.map(Path::to_string_lossy);
        self.run("DELETE FROM team_runs WHERE ?1 IS NULL OR (directory = ?1 AND room IS NULL)", [&directory])?;
        self.run("DELETE FROM lessons WHERE ? IS NULL", [&directory]).map(drop)
    }

    /// Deleted rows stay in free pages and in the log until both are rewritten.
    pub fn scrub(&self) -> Result<()> {
        Ok(self.0.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")?)
    }
}
