//! What must be remembered of a tab from one connection to the next.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

const REMEMBERED: usize = 1024;

/// The most recently used comes last.
#[derive(Default)]
pub struct Tabs(Mutex<VecDeque<Tab>>);

#[derive(Default)]
struct Tab {
    id: u64,
    last_serial: u64,
    /// The room whose audio it took, until another tab takes that.
    audio: Option<u64>,
}

impl Tabs {
    /// Whether this message is new. It is not when only its acknowledgement was lost.
    pub fn admit(&self, tab: u64, serial: u64) -> bool {
        self.change(tab, |tab| {
            let is_new = serial > tab.last_serial;
            tab.last_serial = tab.last_serial.max(serial);
            is_new
        })
    }

    pub fn another_took_audio(&self, tab: u64, room: u64) -> bool {
        self.lock().iter().any(|other| other.id != tab && other.audio == Some(room))
    }

    pub fn take_audio(&self, tab: u64, room: u64) {
        for other in self.lock().iter_mut() {
            other.audio.take_if(|taken| *taken == room);
        }
        self.change(tab, |tab| tab.audio = Some(room));
    }

    fn change<T>(&self, id: u64, change: impl FnOnce(&mut Tab) -> T) -> T {
        let mut tabs = self.lock();
        let known = tabs.iter().position(|tab| tab.id == id).and_then(|index| tabs.remove(index));
        let mut tab = known.unwrap_or(Tab { id, ..Tab::default() });
        let result = change(&mut tab);
        if tabs.len() == REMEMBERED {
            tabs.pop_front();
        }
        tabs.push_back(tab);
        result
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Tab>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
