//! Tells the user's voice from ours, block by block.
//!
//! Subtraction alone cannot be trusted: it fails whenever the delay jumps. So whatever it leaves is looked for in what
//! we played, at any delay, and only sound that is not found there opens the gate.

use std::collections::VecDeque;

use super::canceller::{BLOCK, Canceller};
use super::gate::Gate;
use super::history::{History, Match, PROBE};
use super::presence::{Echo, Presence};
use super::{ECHO_SPAN, blocks};
use crate::audio::energy;

/// Blocks between two searches while the user may be speaking, and otherwise.
const CLOSE_WATCH: usize = blocks(16);
const LOOSE_WATCH: usize = blocks(64);
const SMOOTHING: f32 = 1.0 / blocks(16) as f32;

/// Likenesses: probably our voice, nothing but our voice, and a plain copy of it.
const ALIKE: f32 = 0.5;
const OURS: f32 = 0.8;
const COPY: f32 = 0.98;
/// Matches in a row at one delay that prove an echo.
const PROOF_OF_ECHO: usize = 5;
/// Failed searches in a row that prove the user. They span more than a probe, so a break in the echo is not enough.
const PROOF_OF_USER: usize = 4;

/// For each block: 60 dB in 0.8 s, which is slower than an ordinary room.
const RING_DECAY: f32 = 0.933;

/// The user is this far above the noise, and no fainter than this.
const USER_MARGIN: f32 = 10.0;
const USER_FAINTEST: f32 = 0.002 * 0.002;
/// The share of the input that must survive subtraction, and AEC3's damping.
const USER_SHARE_LEFT: f32 = 0.01;
const USER_SHARE_SURVIVING: f32 = 0.15;

pub(super) struct Separator {
    pub history: History,
    pub gate: Gate,
    canceller: Canceller,
    presence: Presence,
    /// The position and gain of an echo that is a plain copy, as from a loopback. It is subtracted exactly.
    copy: Option<(usize, f32)>,
    /// The latest input, before and after subtraction.
    input: Vec<f32>,
    cleaned: Vec<f32>,
    levels: Levels,
    /// The energy of each played block whose echo may be coming in.
    played: VecDeque<f32>,
    /// The most that the room may still ring with our voice. That sound matches nothing that we played.
    ring: f32,
    since_search: usize,
    last_match: Match,
    steady_matches: usize,
    misses: usize,
}

/// Smoothed energies.
#[derive(Default)]
struct Levels {
    input: f32,
    cleaned: f32,
    surviving: f32,
}

impl Separator {
    pub fn new() -> Self {
        Self {
            history: History::new(),
            canceller: Canceller::new(),
            gate: Gate::default(),
            presence: Presence::new(),
            copy: None,
            input: vec![0.0; PROBE],
            cleaned: vec![0.0; PROBE],
            levels: Levels::default(),
            played: vec![0.0; ECHO_SPAN / BLOCK].into(),
            ring: 0.0,
            since_search: 0,
            last_match: Match::default(),
            steady_matches: 0,
            misses: 0,
        }
    }

    pub fn forget_delay(&mut self) {
        self.canceller.forget_delay();
        self.copy = None;
    }

    /// `too_new` is as for [`History::find`].
    pub fn process(&mut self, played: &[f32; BLOCK], input: &[f32; BLOCK], too_new: usize, output: &mut Vec<f32>) {
        let cleaned = self.subtract(played, input);
        self.played.pop_front();
        self.played.push_back(energy(played));
        self.presence.watch(energy(played), self.levels.input);

        let faintest = (self.presence.noise * USER_MARGIN).max(USER_FAINTEST).max(self.levels.input * USER_SHARE_LEFT);
        // Smoothing would outlast an echo that breaks off, and silence matches nothing.
        let [before, after] = [&self.input, &self.cleaned].map(|sound| energy(&sound[PROBE - CLOSE_WATCH * BLOCK..]));
        // Subtracting at the wrong delay adds sound.
        let level = before.min(after);
        let audible = level > faintest;
        let suspected = audible && self.may_be_user();
        self.ring *= RING_DECAY;
        self.since_search += 1;
        if audible && self.since_search >= if suspected { CLOSE_WATCH } else { LOOSE_WATCH } {
            let likeness = self.search(too_new);
            if likeness >= ALIKE && self.copy.is_none() && self.presence.echo != Echo::Unknown {
                self.ring = self.ring.max(level);
            }
            self.misses = if suspected && likeness < ALIKE && level > self.ring { self.misses + 1 } else { 0 };
            if likeness > OURS {
                self.gate.silence_held();
            }
        } else if !suspected {
            self.misses = 0;
        }
        let proof = if self.gate.is_open() { PROOF_OF_USER / 2 } else { PROOF_OF_USER };
        if self.misses >= proof {
            self.gate.open();
        }
        self.gate.pass(cleaned, self.presence.echo == Echo::Unknown && !audible, output);
        if self.presence.echo == Echo::Absent {
            self.gate.flush(output);
        }
    }

    fn subtract(&mut self, played: &[f32; BLOCK], input: &[f32; BLOCK]) -> [f32; BLOCK] {
        let (cleaned, surviving) = match (self.presence.echo, &mut self.copy) {
            (Echo::Absent, _) => (*input, 0.0),
            (echo, copy) => {
                let cancelled = self.canceller.process(played, input);
                let cleaned = match copy {
                    Some((position, gain)) => {
                        let start = *position;
                        *position += BLOCK;
                        std::array::from_fn(|index| input[index] - *gain * self.history.at(start + index))
                    }
                    None if echo == Echo::Unknown => *input,
                    None => cancelled.subtracted,
                };
                (cleaned, cancelled.surviving)
            }
        };
        for (recent, block) in [(&mut self.input, input), (&mut self.cleaned, &cleaned)] {
            recent.drain(..BLOCK);
            recent.extend_from_slice(block);
        }
        let levels = &mut self.levels;
        levels.input += (energy(input) - levels.input) * SMOOTHING;
        levels.cleaned += (energy(&cleaned) - levels.cleaned) * SMOOTHING;
        levels.surviving += (surviving - levels.surviving) * SMOOTHING;
        if levels.cleaned > 2.0 * levels.input + USER_FAINTEST {
            self.copy = None;
        }
        cleaned
    }

    /// Whether the gate might need opening. Over a room's echo that takes AEC3's word, or sheer loudness.
    fn may_be_user(&self) -> bool {
        let Echo::Present(coupling) = self.presence.echo else { return self.presence.echo == Echo::Unknown };
        self.copy.is_some()
            || self.levels.surviving > self.levels.input * USER_SHARE_SURVIVING
            || self.levels.input > 2.0 * coupling * self.played.iter().copied().fold(0.0, f32::max)
    }

    /// How much the sound that subtraction left is like our own.
    fn search(&mut self, too_new: usize) -> f32 {
        let found = self.history.find(&self.input, too_new);
        let expected = self.last_match.end + std::mem::take(&mut self.since_search) * BLOCK;
        let steady = found.likeness > ALIKE && found.end.abs_diff(expected) <= 1;
        (self.last_match, self.steady_matches) = (found, if steady { self.steady_matches + 1 } else { 0 });
        if found.likeness > COPY || self.steady_matches >= PROOF_OF_ECHO {
            self.presence.confirm(found);
        }
        if found.likeness > COPY {
            self.copy = Some((found.end, found.gain));
        } else if energy(&self.cleaned) < energy(&self.input) {
            return self.history.find(&self.cleaned, too_new).likeness;
        }
        found.likeness
    }
}
