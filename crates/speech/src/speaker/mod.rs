//! The room's one player: lines go in as text, and come out of an [`Outlet`] as sound.

mod cue;
mod outlet;
mod player;
mod synthesis;

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;
use std::{fmt, thread};

use crate::{Language, Scheduler, Voices};
pub use cue::Cue;
pub use outlet::{Outlet, Sound};
use player::Player;

/// The rate of most voices, so that they are converted only once, on their way out.
const PLAYER_RATE: u32 = 22_050;

/// Clones share one player, which ends when the last clone and the last outlet are dropped.
#[derive(Clone)]
pub struct Speaker(Arc<Owner>);

/// What really came out of the loudspeaker. A line that is not cancelled ends in `Finished` or `Failed`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Playback {
    Started { line: u64, at: Instant },
    Finished { line: u64, at: Instant },
    Failed { line: u64, message: String },
}

impl Speaker {
    pub fn start(voices: Voices, scheduler: Scheduler, on_event: impl Fn(Playback) + Send + Sync + 'static) -> Self {
        let shared =
            Arc::new(Shared { player: Mutex::default(), changed: Condvar::new(), on_event: Box::new(on_event) });
        let worker = shared.clone();
        thread::spawn(move || synthesis::work(&worker, &voices, &scheduler));
        Self(Arc::new(Owner(shared)))
    }

    /// Lines play in order. The next is made while this one plays.
    pub fn say(&self, line: u64, text: &str, language: Language) {
        self.shared().change(|player| player.add(line, text, language, false));
    }

    /// Like [`say`](Self::say), in the built-in voice if the chosen one is slow.
    pub fn remark(&self, line: u64, text: &str, language: Language) {
        self.shared().change(|player| player.add(line, text, language, true));
    }

    /// Drops a line, whether it waits or plays. It sends no further events.
    pub fn cancel(&self, line: u64) {
        self.shared().change(|player| player.cancel(line));
    }

    /// Holds all lines, also those that come later, until [`resume`](Self::resume). Cues still play.
    pub fn pause(&self) {
        self.shared().change(Player::pause);
    }

    /// Goes on from a little before the pause, so that no word is lost.
    pub fn resume(&self) {
        self.shared().change(Player::resume);
    }

    /// 1.0 is the voice's own pace. Applies to every line that has not begun.
    pub fn set_speed(&self, speed: f32) {
        self.shared().change(|player| player.set_speed(speed));
    }

    pub fn cue(&self, cue: Cue) {
        self.shared().change(|player| player.cue(cue));
    }

    /// Where a transport takes the sound from, at `rate`. Nothing plays without one, and one is used at a time.
    pub fn outlet(&self, rate: u32) -> Outlet {
        Outlet::new(self.clone(), rate)
    }

    fn shared(&self) -> &Shared {
        &self.0.0
    }
}

impl fmt::Debug for Speaker {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Speaker").finish_non_exhaustive()
    }
}

struct Shared {
    player: Mutex<Player>,
    changed: Condvar,
    on_event: Box<dyn Fn(Playback) + Send + Sync>,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Player> {
        self.player.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, change: impl FnOnce(&mut Player) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
    }
}

/// Held by everyone but the synthesis thread, which it ends.
struct Owner(Arc<Shared>);

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.change(Player::close);
    }
}
