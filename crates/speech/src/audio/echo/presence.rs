//! Whether the microphone hears the loudspeaker at all.
//!
//! AEC3 assumes an echo until it has heard many seconds without one, and meanwhile damps whatever is said over us.
//! With headphones that would cost the user their first word, for nothing.

use std::collections::VecDeque;

use super::MILLISECOND;
use super::canceller::BLOCK;

const fn blocks(milliseconds: usize) -> usize {
    milliseconds * MILLISECOND / BLOCK
}

/// Energies, as means of squares.
const LOUD: f32 = 0.02 * 0.02;
const INAUDIBLE: f32 = 0.0003 * 0.0003;
/// Input within this factor of the room's noise holds nothing else.
const NOISE_MARGIN: f32 = 3.0;
/// For each block: the noise estimate climbs about 2 dB a second.
const NOISE_RISE: f32 = 1.002;
const SMOOTHING: f32 = 1.0 / blocks(32) as f32;

/// The latest that an echo starts.
const LONGEST_DELAY: usize = blocks(400);
/// Loud sound that must go unheard. It is more than a cue has.
const PROOF_OF_ABSENCE: usize = blocks(160);
/// Input of which the canceller must explain most.
const PROOF_OF_ECHO: usize = blocks(100);

pub(super) struct Presence {
    absent: bool,
    input: f32,
    unexplained: f32,
    noise: f32,
    /// For each block since the input was last audible, as far back as an echo may take: whether we were loud.
    awaiting_echo: VecDeque<bool>,
    unheard: usize,
    explained: usize,
}

impl Presence {
    pub fn new() -> Self {
        let awaiting_echo = VecDeque::new();
        Self { absent: false, input: 0.0, unexplained: 0.0, noise: 1.0, awaiting_echo, unheard: 0, explained: 0 }
    }

    /// An echo is assumed until its absence has been shown.
    pub fn is_absent(&self) -> bool {
        self.absent
    }

    /// Takes one block's energies: what we played, what came in, and what the canceller could not subtract.
    pub fn observe(&mut self, played: f32, input: f32, unexplained: f32) {
        if self.input == 0.0 {
            (self.input, self.unexplained) = (input, unexplained);
        }
        self.input += (input - self.input) * SMOOTHING;
        self.unexplained += (unexplained - self.unexplained) * SMOOTHING;
        self.noise = (self.noise * NOISE_RISE).min(self.input).max(INAUDIBLE / NOISE_MARGIN);

        if self.input <= self.noise * NOISE_MARGIN {
            self.awaiting_echo.push_back(played > LOUD);
            if self.awaiting_echo.len() > LONGEST_DELAY && self.awaiting_echo.pop_front() == Some(true) {
                self.unheard += 1;
                self.absent |= self.unheard >= PROOF_OF_ABSENCE;
            }
        } else {
            self.awaiting_echo.clear();
            self.unheard = 0;
            self.explained = match self.unexplained < self.input / 3.0 {
                true => (self.explained + 1).min(PROOF_OF_ECHO),
                false => self.explained.saturating_sub(1),
            };
            self.absent &= self.explained < PROOF_OF_ECHO;
        }
        if self.unheard >= PROOF_OF_ABSENCE {
            self.explained = 0;
        }
    }
}
