//! Removes the echo, with sonora's port of WebRTC's AEC3.

use sonora_aec3::block::Block;
use sonora_aec3::block_processor::BlockProcessor;
use sonora_aec3::config::EchoCanceller3Config;

use super::presence::{Energies, Presence, Stage};
use crate::RATE;
use crate::audio::energy;

pub(super) const BLOCK: usize = sonora_aec3::common::BLOCK_SIZE;
/// AEC3 works in the range of 16-bit samples.
const SCALE: f32 = 32768.0;

pub(super) struct Canceller {
    /// Made on first use.
    processor: Option<BlockProcessor>,
    presence: Presence,
    block: Block,
    /// The input less the predicted echo, before what is left of the echo is damped.
    subtracted: Block,
    /// The same for the block before, since damping runs one block late.
    earlier: [f32; BLOCK],
}

impl Canceller {
    pub fn new() -> Self {
        Self {
            processor: None,
            presence: Presence::new(),
            block: Block::new(1, 1),
            subtracted: Block::new(1, 1),
            earlier: [0.0; BLOCK],
        }
    }

    /// AEC3 lets nothing through while it learns a delay, but leaks while it trusts one that has changed.
    pub fn forget_delay(&mut self) {
        self.processor = None;
    }

    /// Where there is no echo, `input` stays as it is. AEC3 still runs, to notice one that appears.
    pub fn process(&mut self, played: &[f32; BLOCK], input: &mut [f32]) {
        let new = || BlockProcessor::new(&EchoCanceller3Config::default(), RATE as usize, 1, 1);
        let processor = self.processor.get_or_insert_with(new);
        copy(played, self.block.view_mut(0, 0), SCALE);
        processor.buffer_render(&self.block);
        copy(input, self.block.view_mut(0, 0), SCALE);
        let clipped = input.iter().any(|sample| sample.abs() > 0.998);
        processor.process_capture(false, clipped, Some(&mut self.subtracted), &mut self.block);

        let (subtracted, damped) = (self.subtracted.view(0, 0), self.block.view(0, 0));
        let energies = Energies {
            played: energy(played),
            input: energy(input),
            subtracted: energy(subtracted) / SCALE.powi(2),
            damped: energy(damped) / SCALE.powi(2),
        };
        match self.presence.judge(energies) {
            Stage::Input => {}
            Stage::Subtracted => copy(&self.earlier, input, 1.0 / SCALE),
            Stage::Damped => copy(damped, input, 1.0 / SCALE),
        }
        self.earlier.copy_from_slice(subtracted);
    }
}

fn copy(from: &[f32], to: &mut [f32], scale: f32) {
    to.iter_mut().zip(from).for_each(|(out, sample)| *out = sample * scale);
}
