//! Which tab holds each room's audio, so that one which reconnects does not take it from another.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

#[derive(Default)]
pub struct Tabs(Mutex<Vec<Weak<Holder>>>);

/// The tab counts as holding the hosted room's audio for as long as this is kept.
pub struct Holder {
    tab: u64,
    room: u64,
}

impl Tabs {
    pub fn another_holds_audio(&self, tab: u64, room: u64) -> bool {
        self.lock().iter().filter_map(Weak::upgrade).any(|holder| holder.room == room && holder.tab != tab)
    }

    pub fn take_audio(&self, tab: u64, room: u64) -> Arc<Holder> {
        let (holder, mut all) = (Arc::new(Holder { tab, room }), self.lock());
        all.retain(|other| other.upgrade().is_some_and(|other| other.room != room));
        all.push(Arc::downgrade(&holder));
        holder
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Weak<Holder>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
