//! Keeps a room's memory and events in the store, and keeps the room going while the store is locked.

use std::collections::VecDeque;

use anyhow::Result;

use super::Host;
use crate::disk::store;

/// Beyond this many, the oldest are lost to the store. They have been shown all the same.
const MAX_UNSTORED: usize = 10_000;

/// What waits for the store.
#[derive(Default)]
pub struct Unstored {
    /// Each one's room, number and text.
    events: VecDeque<(i64, i64, String)>,
    /// The ids of messages that have been acted on. They are stored with what they changed, all or nothing.
    receipts: Vec<String>,
}

impl Host {
    pub(super) fn store_memory(&mut self) {
        let memory = self.room.memory();
        if memory != self.stored || !self.unstored.receipts.is_empty() {
            match self.with.store.save_with_receipts(self.lease.room.id, &memory, &self.stored, &self.unstored.receipts)
            {
                Ok(()) => (self.stored, self.unstored.receipts) = (memory, Vec::new()),
                failed => self.check_store(failed),
            }
        }
    }

    pub(super) fn give_receipt(&mut self, id: String) {
        let waiting = &mut self.unstored.receipts;
        waiting.drain(..waiting.len().saturating_sub(MAX_UNSTORED));
        waiting.push(id);
    }

    pub(super) fn has_receipt(&self, id: &str) -> bool {
        self.unstored.receipts.iter().any(|given| given == id) || self.with.store.has_receipt(id).unwrap_or(false)
    }

    /// Whether the store has it now.
    pub(super) fn store_event(&mut self, seq: i64, line: &str) -> bool {
        let waiting = &mut self.unstored.events;
        waiting.drain(..waiting.len().saturating_sub(MAX_UNSTORED));
        waiting.push_back((self.lease.room.id, seq, line.to_owned()));
        self.store_waiting_events()
    }

    /// Whether the store took them all.
    pub(super) fn store_waiting_events(&mut self) -> bool {
        let mut took_all = true;
        while let Some((room, seq, line)) = self.unstored.events.front() {
            let stored = self.with.store.add_event(*room, *seq, line);
            let is_locked = stored.as_ref().is_err_and(store::is_locked);
            took_all &= stored.is_ok();
            self.check_store(stored);
            if is_locked {
                break;
            }
            self.with.store.wait_for_locks(true);
            self.unstored.events.pop_front();
        }
        took_all
    }

    pub(super) fn check_store(&mut self, result: Result<()>) {
        let Err(error) = result else { return };
        // Otherwise each of a turn's many writes would wait for it anew.
        if store::is_locked(&error) {
            self.with.store.wait_for_locks(false);
        }
        self.check(Err(store::explain(error, &self.with.home.store()).context("cannot store this conversation")));
    }
}
