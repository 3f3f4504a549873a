//! What the microphone hears: any echo at all, and the user over it.
//!
//! AEC3 subtracts the echo, then damps whatever might be left of it, and that damages words said over us. It also
//! assumes an echo until it has heard many seconds without one. So its damping is only used while it is needed.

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

/// The user is speaking when this share of the input survives damping, this far above the noise.
const USER_SHARE: f32 = 0.15;
const USER_MARGIN: f32 = 10.0;
const USER_FAINTEST: f32 = 0.004 * 0.004;
/// Bridges the closure of a "t" or a "p".
const USER_HOLD: usize = blocks(160);

/// The energy of one block at each stage.
#[derive(Clone, Copy)]
pub(super) struct Energies {
    pub played: f32,
    pub input: f32,
    pub subtracted: f32,
    pub damped: f32,
}

/// The stage to hand on.
pub(super) enum Stage {
    Input,
    Subtracted,
    Damped,
}

pub(super) struct Presence {
    /// An echo is assumed until its absence has been shown.
    absent: bool,
    smoothed: Option<Energies>,
    noise: f32,
    /// For each block since the input was last audible, as far back as an echo may take: whether we were loud.
    awaiting_echo: VecDeque<bool>,
    unheard: usize,
    explained: usize,
    user_left: usize,
}

impl Presence {
    pub fn new() -> Self {
        let awaiting_echo = VecDeque::new();
        Self { absent: false, smoothed: None, noise: 1.0, awaiting_echo, unheard: 0, explained: 0, user_left: 0 }
    }

    pub fn judge(&mut self, block: Energies) -> Stage {
        let smoothed = self.smoothed.get_or_insert(block);
        smoothed.input += (block.input - smoothed.input) * SMOOTHING;
        smoothed.subtracted += (block.subtracted - smoothed.subtracted) * SMOOTHING;
        smoothed.damped += (block.damped - smoothed.damped) * SMOOTHING;
        let Energies { input, subtracted, damped, .. } = *smoothed;

        self.watch_for_echo(block.played, input, subtracted);
        let user_speaks = damped > (input * USER_SHARE).max(self.noise * USER_MARGIN).max(USER_FAINTEST);
        self.user_left = if user_speaks { USER_HOLD } else { self.user_left.saturating_sub(1) };
        match (self.absent, self.user_left) {
            (true, _) => Stage::Input,
            (false, 1..) => Stage::Subtracted,
            (false, 0) => Stage::Damped,
        }
    }

    fn watch_for_echo(&mut self, played: f32, input: f32, subtracted: f32) {
        self.noise = (self.noise * NOISE_RISE).min(input).max(INAUDIBLE / NOISE_MARGIN);

        if input <= self.noise * NOISE_MARGIN {
            self.awaiting_echo.push_back(played > LOUD);
            if self.awaiting_echo.len() > LONGEST_DELAY && self.awaiting_echo.pop_front() == Some(true) {
                self.unheard += 1;
                self.absent |= self.unheard >= PROOF_OF_ABSENCE;
            }
        } else {
            self.awaiting_echo.clear();
            self.unheard = 0;
            self.explained = match subtracted < input / 3.0 {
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
