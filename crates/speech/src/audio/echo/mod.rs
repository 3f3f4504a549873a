//! Keeps our own voice out of the input.

mod canceller;
mod presence;

use std::collections::VecDeque;

use super::Duplex;
use crate::{RATE, Sound};
use canceller::{BLOCK, Canceller};

const MILLISECOND: usize = RATE as usize / 1000;
/// How long after a sound its echo may still come in: a wireless loudspeaker's delay, and the room's ring.
const ECHO_SPAN: usize = 600 * MILLISECOND;
const HALF_DUPLEX_TAIL: usize = 400 * MILLISECOND;
/// Slack for the two streams not arriving in step. Any real echo is later than this.
const SLACK: usize = 20 * MILLISECOND;
/// Played sound that always waits longer than this for its input has slipped, and would come after its own echo.
const MAX_WAIT: usize = 100 * MILLISECOND;
const MAX_QUEUED: usize = 2000 * MILLISECOND;

/// Takes what was played and what was recorded, both at 16 kHz, and gives the input without our voice.
///
/// The two streams are matched sample for sample in the order they come. It has no clock.
pub struct EchoGuard {
    duplex: Duplex,
    canceller: Option<Canceller>,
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
            canceller: duplex.echo_cancellation.then(Canceller::new),
            played: VecDeque::new(),
            shortest_queue: (usize::MAX, 0),
            pending: Vec::new(),
            echo_left: 0,
            muted_left: 0,
        }
    }

    /// Call when output starts after a time without any, since its echo may now have another delay.
    pub fn begin_spell(&mut self) {
        self.canceller.iter_mut().for_each(Canceller::forget_delay);
        self.played.resize(self.played.len().max(SLACK), 0.0);
    }

    /// Sound that is going out now, silence included.
    pub fn played(&mut self, samples: &[f32], sound: Sound) {
        if self.duplex.half_duplex && sound == Sound::Speech {
            self.muted_left = HALF_DUPLEX_TAIL;
        }
        self.played.extend(samples);
        self.played.drain(..self.played.len().saturating_sub(MAX_QUEUED));
    }

    /// Call when input returns after a break.
    pub fn realign(&mut self) {
        self.played.drain(..self.played.len().saturating_sub(2 * SLACK));
        (self.echo_left, self.muted_left) = (0, 0);
    }

    /// While we have been silent this is `input` itself. Otherwise a few milliseconds may wait for the next call.
    pub fn filter(&mut self, input: &[f32]) -> Vec<f32> {
        let mut output = std::mem::take(&mut self.pending);
        output.extend_from_slice(input);
        let mut done = 0;
        while done < output.len() {
            let count = BLOCK.min(output.len() - done);
            if self.played.iter().take(count).any(|&sample| sample != 0.0) {
                self.echo_left = ECHO_SPAN;
            }
            let canceller = self.canceller.as_mut().filter(|_| self.echo_left > 0);
            if canceller.is_some() && count < BLOCK {
                self.pending = output.split_off(done);
                break;
            }
            let block = &mut output[done..done + count];
            let mut played = [0.0; BLOCK];
            played[..count].fill_with(|| self.played.pop_front().unwrap_or(0.0));
            if let Some(canceller) = canceller {
                canceller.process(&played, block);
            }
            if self.muted_left > 0 {
                block.fill(0.0);
            }
            self.echo_left = self.echo_left.saturating_sub(count);
            self.muted_left = self.muted_left.saturating_sub(count);
            done += count;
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
