//! Subtracts a room's echo, with sonora's port of WebRTC's AEC3. It needs a delay that stays the same for a while.

use sonora_aec3::block::Block;
use sonora_aec3::block_processor::BlockProcessor;
use sonora_aec3::config::EchoCanceller3Config;

use crate::RATE;
use crate::audio::energy;

pub(super) const BLOCK: usize = sonora_aec3::common::BLOCK_SIZE;
/// AEC3 works in the range of 16-bit samples.
const SCALE: f32 = 32768.0;

pub(super) struct Canceller {
    /// Made on first use.
    processor: Option<BlockProcessor>,
    block: Block,
    subtracted: Block,
}

pub(super) struct Cancelled {
    /// The input less the predicted echo.
    pub subtracted: [f32; BLOCK],
    /// The energy left once AEC3 has damped whatever might still be echo. That sound itself has damaged words.
    pub surviving: f32,
}

impl Canceller {
    pub fn new() -> Self {
        Self { processor: None, block: Block::new(1, 1), subtracted: Block::new(1, 1) }
    }

    /// AEC3 learns a new delay faster than it gives up an old one.
    pub fn forget_delay(&mut self) {
        self.processor = None;
    }

    pub fn process(&mut self, played: &[f32; BLOCK], input: &[f32; BLOCK]) -> Cancelled {
        let new = || BlockProcessor::new(&EchoCanceller3Config::default(), RATE as usize, 1, 1);
        let processor = self.processor.get_or_insert_with(new);
        self.block.view_mut(0, 0).copy_from_slice(&played.map(|sample| sample * SCALE));
        processor.buffer_render(&self.block);
        self.block.view_mut(0, 0).copy_from_slice(&input.map(|sample| sample * SCALE));
        let clipped = input.iter().any(|sample| sample.abs() > 0.998);
        processor.process_capture(false, clipped, Some(&mut self.subtracted), &mut self.block);

        let subtracted = self.subtracted.view(0, 0);
        Cancelled {
            subtracted: std::array::from_fn(|index| subtracted[index] / SCALE),
            surviving: energy(self.block.view(0, 0)) / SCALE.powi(2),
        }
    }
}
