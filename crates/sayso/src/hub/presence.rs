//! Who is in a room, and so whether it may close by itself.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Clone, Default)]
pub struct Presence(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    holds: usize,
    linger: Duration,
    unused_since: Option<Instant>,
    is_closing: bool,
}

/// The room does not close by itself while this is kept.
pub struct Hold(Presence);

impl Presence {
    /// `None` if it is closing already.
    pub fn hold(&self) -> Option<Hold> {
        let mut state = self.state();
        (!state.is_closing).then(|| {
            (state.holds, state.unused_since) = (state.holds + 1, None);
            Hold(self.clone())
        })
    }

    pub fn holds(&self) -> usize {
        self.state().holds
    }

    /// From now on it waits a while before it closes, for someone who comes by phone and cannot start it again.
    pub fn linger(&self) {
        self.state().linger = Self::LINGER;
    }

    const LINGER: Duration = Duration::from_secs(3600);

    /// Whether the room is to be closed now. It says so once.
    pub(super) fn lapses(&self, is_in_use: bool, now: Instant) -> bool {
        let mut state = self.state();
        if is_in_use || state.holds > 0 || state.is_closing {
            state.unused_since = None;
            return false;
        }
        state.is_closing = now >= *state.unused_since.get_or_insert(now) + state.linger;
        state.is_closing
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.state().holds -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_lapses_once_and_only_when_nobody_and_nothing_is_in_it() {
        let (presence, now) = (Presence::default(), Instant::now());
        let hold = presence.hold();
        assert!(!presence.lapses(false, now));
        drop(hold);
        assert_eq!([true, false, false].map(|is_in_use| presence.lapses(is_in_use, now)), [false, true, false]);
        assert!(presence.hold().is_none());
    }

    #[test]
    fn lingering_counts_from_the_last_use() {
        let (presence, start) = (Presence::default(), Instant::now());
        presence.linger();
        let lapses =
            |(minutes, is_in_use): (u64, bool)| presence.lapses(is_in_use, start + Duration::from_secs(minutes * 60));
        let looks = [(0, false), (59, true), (61, false), (120, false), (121, false)];
        assert_eq!(looks.map(lapses), [false, false, false, false, true]);
    }
}
