//! Whether the microphone hears the loudspeaker at all.

use std::collections::VecDeque;

use super::blocks;
use super::history::Match;

/// Energies, as means of squares.
const LOUD: f32 = 0.02 * 0.02;
const INAUDIBLE: f32 = 0.0003 * 0.0003;
/// Input within this factor of the room's noise holds nothing else.
const NOISE_MARGIN: f32 = 3.0;
/// For each block: the noise estimate climbs about 2 dB a second.
const NOISE_RISE: f32 = 1.002;

/// The latest that an echo starts.
const LONGEST_DELAY: usize = blocks(400);
/// Loud sound that must go unheard. It is more than a cue has.
const PROOF_OF_ABSENCE: usize = blocks(160);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Echo {
    Unknown,
    Absent,
    /// With its energy as a share of what is played.
    Present(f32),
}

pub(super) struct Presence {
    pub echo: Echo,
    pub noise: f32,
    /// For each block since the input was last audible, as far back as an echo may take: whether we were loud.
    awaiting_echo: VecDeque<bool>,
    unheard: usize,
}

impl Presence {
    pub fn new() -> Self {
        Self { echo: Echo::Unknown, noise: 1.0, awaiting_echo: VecDeque::new(), unheard: 0 }
    }

    /// Takes the energies of one block.
    pub fn watch(&mut self, played: f32, input: f32) {
        self.noise = (self.noise * NOISE_RISE).min(input).max(INAUDIBLE / NOISE_MARGIN);
        if input > self.noise * NOISE_MARGIN {
            self.awaiting_echo.clear();
            self.unheard = 0;
            return;
        }
        self.awaiting_echo.push_back(played > LOUD);
        if self.awaiting_echo.len() > LONGEST_DELAY && self.awaiting_echo.pop_front() == Some(true) {
            self.unheard += 1;
            if self.unheard >= PROOF_OF_ABSENCE {
                self.echo = Echo::Absent;
            }
        }
    }

    /// For a match that cannot be chance.
    pub fn confirm(&mut self, found: Match) {
        let known = if let Echo::Present(coupling) = self.echo { coupling } else { found.coupling };
        self.echo = Echo::Present(known + (found.coupling - known) / 8.0);
    }
}
