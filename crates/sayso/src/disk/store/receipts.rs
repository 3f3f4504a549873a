//! Which messages have been acted on, so that one whose acknowledgement was lost is not acted on again.

use anyhow::Result;
use sayso_core::memory::Memory;

use super::Store;

const KEPT: i64 = 10_000;

impl Store {
    /// [`Self::save_memory`], in one transaction with the ids of the messages that led to it.
    pub fn save_with_receipts(&self, room: i64, memory: &Memory, stored: &Memory, ids: &[String]) -> Result<()> {
        let transaction = self.0.unchecked_transaction()?;
        self.write_memory(room, memory, stored)?;
        for id in ids {
            self.run("INSERT OR IGNORE INTO receipts (id) VALUES (?)", [id])?;
            self.run("DELETE FROM receipts WHERE position <= (SELECT max(position) FROM receipts) - ?", [KEPT])?;
        }
        Ok(transaction.commit()?)
    }

    pub fn has_receipt(&self, id: &str) -> Result<bool> {
        Ok(!self.all("SELECT 1 FROM receipts WHERE id = ?", [id], |_| Ok(()))?.is_empty())
    }
}
