//! The transport's end of the player.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::{PLAYER_RATE, Speaker};
use crate::audio::{Resampler, duration_of};

/// What the player is asked for at a time: 5 ms.
const STEP: usize = PLAYER_RATE as usize / 200;

/// Gives the speaker's sound to whoever keeps time. Playback events are sent from its calls, so call it regularly.
pub struct Outlet {
    speaker: Speaker,
    rate: u32,
    resampler: Resampler,
    converted: VecDeque<f32>,
    hold_ready_cue: bool,
}

/// The most notable thing in a frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sound {
    Silence,
    Cue,
    Speech,
}

impl Outlet {
    pub(super) fn new(speaker: Speaker, rate: u32) -> Self {
        let resampler = Resampler::new(PLAYER_RATE, rate);
        Self { speaker, rate, resampler, converted: VecDeque::new(), hold_ready_cue: false }
    }

    /// Fills `frame`, whose first sample will be heard at `at`. It takes a lock, so not from an audio callback.
    pub fn fill(&mut self, frame: &mut [f32], at: Instant) -> Sound {
        let shared = self.speaker.shared();
        let mut sound = Sound::Silence;
        while self.converted.len() < frame.len() {
            let mut step = [0.0; STEP];
            let at = at + duration_of(self.converted.len(), self.rate);
            sound = sound.max(shared.lock().play(&mut step, at, self.hold_ready_cue));
            self.converted.extend(self.resampler.push(&step));
        }
        let converted = self.converted.drain(..frame.len());
        frame.iter_mut().zip(converted).for_each(|(out, sample)| *out = sample);
        if sound == Sound::Speech {
            shared.changed.notify_all();
        }
        self.send_events();
        sound
    }

    /// Sleeps until there is something to play or to report, and says whether there is.
    pub fn wait(&self, timeout: Duration) -> bool {
        let shared = self.speaker.shared();
        let waited = shared.changed.wait_timeout_while(shared.lock(), timeout, |player| !player.has_work());
        waited.is_ok_and(|(_, result)| !result.timed_out())
    }

    /// Fails every waiting line. For when there is nowhere to play: a line that nobody heard must not count as played.
    pub fn refuse(&self, reason: &str) {
        self.speaker.shared().change(|player| player.fail_all(reason));
        self.send_events();
    }

    /// Keeps [`Cue::Ready`](super::Cue::Ready) waiting, for a microphone that is slow to start.
    pub fn hold_ready_cue(&mut self, hold: bool) {
        self.hold_ready_cue = hold;
    }

    fn send_events(&self) {
        let shared = self.speaker.shared();
        // The lock is released before each call, so the receiver may use the speaker.
        let next = || shared.lock().next_event(Instant::now());
        std::iter::from_fn(next).for_each(&shared.on_event);
    }
}
