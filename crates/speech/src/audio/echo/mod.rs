//! Keeps our own voice out of the input.

mod canceller;
mod gate;
mod history;
mod presence;
mod separator;

use std::collections::VecDeque;

use super::Duplex;
use crate::{RATE, Sound};
use canceller::BLOCK;
use separator::Separator;

const MILLISECOND: usize = RATE as usize / 1000;
/// How long after a sound its echo may still come in: a wireless loudspeaker's delay, and the room's ring.
const ECHO_SPAN: usize = 800 * MILLISECOND;
const HALF_DUPLEX_TAIL: usize = 400 * MILLISECOND;
/// Slack for the two streams not arriving in step. Any real echo is later than this.
const SLACK: usize = 20 * MILLISECOND;
/// Played sound that always waits longer than this for its input has slipped, and would come after its own echo.
const MAX_WAIT: usize = 100 * MILLISECOND;
const MAX_QUEUED: usize = 2000 * MILLISECOND;

const fn blocks(milliseconds: usize) -> usize {
    milliseconds * MILLISECOND / BLOCK
}

/// Takes what was played and what was recorded, both at 16 kHz, and gives the input without our voice.
///
/// The two streams are matched sample for sample in the order they come. It has no clock.
pub struct EchoGuard {
    duplex: Duplex,
    separator: Option<Separator>,
    /// Played sound that no input has been matched with yet.
    played: VecDeque<f32>,
    /// The least that `played` has held lately, and over how much input.
    shortest_queue: (usize, usize),
    /// Input that does not fill a block yet.
    pending: Vec<f32>,
    /// Input samples for which an echo is still possible, and for which half duplex still mutes.
    echo_left: usize,
    muted_left: usize,
}

impl EchoGuard {
    pub fn new(duplex: Duplex) -> Self {
        Self {
            duplex,
            separator: duplex.echo_cancellation.then(Separator::new),
            played: VecDeque::new(),
            shortest_queue: (usize::MAX, 0),
            pending: Vec::new(),
            echo_left: 0,
            muted_left: 0,
        }
    }

    /// Call when output starts after a time without any, since its echo may now have another delay.
    pub fn begin_spell(&mut self) {
        if let Some(separator) = &mut self.separator {
            separator.forget_delay();
        }
        self.played.resize(self.played.len().max(SLACK), 0.0);
    }

    /// Sound that is going out now, silence included.
    pub fn played(&mut self, samples: &[f32], sound: Sound) {
        if self.duplex.half_duplex && sound == Sound::Speech {
            self.muted_left = HALF_DUPLEX_TAIL;
        }
        if let Some(separator) = &mut self.separator {
            separator.history.push(samples);
        }
        self.played.extend(samples);
        self.played.drain(..self.played.len().saturating_sub(MAX_QUEUED));
    }

    /// Call when input returns after a break. It may only have been held up, so its echo is still looked for.
    pub fn realign(&mut self) {
        let stale = self.played.len().saturating_sub(2 * SLACK);
        if self.played.drain(..stale).rev().take(ECHO_SPAN).any(|sample| sample != 0.0) {
            self.echo_left = ECHO_SPAN;
        }
        self.muted_left = 0;
    }

    /// While we have been silent this is `input` itself. Otherwise some of it may wait for a later call.
    pub fn filter(&mut self, input: &[f32]) -> Vec<f32> {
        let mut waiting = std::mem::take(&mut self.pending);
        waiting.extend_from_slice(input);
        let mut output = Vec::with_capacity(waiting.len());
        for block in waiting.chunks(BLOCK) {
            let count = block.len();
            if self.played.iter().take(count).any(|&sample| sample != 0.0) {
                self.echo_left = ECHO_SPAN;
            }
            if self.separator.is_some() && self.echo_left > 0 && count < BLOCK {
                self.pending = block.to_vec();
                break;
            }
            let mut played = [0.0; BLOCK];
            played[..count].fill_with(|| self.played.pop_front().unwrap_or(0.0));
            let done = output.len();
            match (&mut self.separator, block.first_chunk()) {
                (Some(separator), Some(block)) if self.echo_left > 0 => {
                    separator.process(&played, block, self.played.len().saturating_sub(2 * MAX_WAIT), &mut output);
                }
                (separator, _) => {
                    if let Some(separator) = separator {
                        separator.gate.flush(&mut output);
                    }
                    output.extend_from_slice(block);
                }
            }
            if self.muted_left > 0 {
                output[done..].fill(0.0);
            }
            self.echo_left = self.echo_left.saturating_sub(count);
            self.muted_left = self.muted_left.saturating_sub(count);
        }
        self.catch_up(input.len());
        output
    }

    /// Two devices' clocks drift apart, and input gets dropped.
    fn catch_up(&mut self, input: usize) {
        let (shortest, watched) = &mut self.shortest_queue;
        (*shortest, *watched) = ((*shortest).min(self.played.len()), *watched + input);
        if *watched >= RATE as usize {
            if *shortest > MAX_WAIT {
                self.played.drain(..*shortest - SLACK);
            }
            self.shortest_queue = (usize::MAX, 0);
        }
    }
}
