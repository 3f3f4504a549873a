//! Which tab last took each room's audio, so that one which reconnects does not take it from another.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::hub::MAX_ROOMS;

/// Pairs of a hosted room and a tab, the latest first.
#[derive(Default)]
pub struct Tabs(Mutex<VecDeque<(u64, u64)>>);

impl Tabs {
    pub fn another_took_audio(&self, tab: u64, room: u64) -> bool {
        self.lock().iter().any(|taken| taken.0 == room && taken.1 != tab)
    }

    pub fn take_audio(&self, tab: u64, room: u64) {
        let mut taken = self.lock();
        taken.retain(|taken| taken.0 != room);
        taken.push_front((room, tab));
        taken.truncate(MAX_ROOMS);
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<(u64, u64)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
