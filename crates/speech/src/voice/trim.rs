//! Replaces the silence that a voice puts around a phrase: none before it, and a chosen pause after it.

use std::time::Duration;

use crate::audio::samples_in;

/// Above a vocoder's hiss, below the start of an "f".
const AUDIBLE: f32 = 0.004;
const KEPT_BEFORE: Duration = Duration::from_millis(5);
const KEPT_AFTER: Duration = Duration::from_millis(30);

pub(super) struct Trim {
    rate: u32,
    pause: Duration,
    begun: bool,
    /// Held back until we know whether more sound follows.
    quiet: Vec<f32>,
}

impl Trim {
    pub fn new(rate: u32, pause: Duration) -> Self {
        Self { rate, pause, begun: false, quiet: Vec::new() }
    }

    pub fn push(&mut self, chunk: &[f32]) -> Vec<f32> {
        let mut sound = std::mem::take(&mut self.quiet);
        sound.extend(chunk.iter().copied().map(crate::detector::sane));
        let audible = |sample: &f32| sample.abs() > AUDIBLE;
        self.quiet = sound.split_off(sound.iter().rposition(audible).map_or(0, |last| last + 1));
        if let Some(first) = sound.iter().position(audible).filter(|_| !self.begun) {
            self.begun = true;
            sound.drain(..first.saturating_sub(samples_in(KEPT_BEFORE, self.rate)));
        }
        sound
    }

    pub fn finish(mut self) -> Vec<f32> {
        if !self.begun {
            return Vec::new();
        }
        self.quiet.truncate(samples_in(KEPT_AFTER, self.rate));
        self.quiet.resize(self.quiet.len() + samples_in(self.pause, self.rate), 0.0);
        self.quiet
    }
}
