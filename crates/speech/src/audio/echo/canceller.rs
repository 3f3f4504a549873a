//! Subtracts the echo, with WebRTC's AEC3.

use sonora_aec3::block::Block;
use sonora_aec3::block_processor::BlockProcessor;
use sonora_aec3::config::EchoCanceller3Config;

use crate::RATE;

pub(super) const BLOCK: usize = sonora_aec3::common::BLOCK_SIZE;
/// AEC3 works in the range of 16-bit samples.
const SCALE: f32 = 32768.0;

pub(super) struct Canceller {
    processor: BlockProcessor,
    block: Block,
}

impl Canceller {
    pub fn new() -> Self {
        let config = EchoCanceller3Config::default();
        Self { processor: BlockProcessor::new(&config, RATE as usize, 1, 1), block: Block::new(1, 1) }
    }

    pub fn process(&mut self, played: &[f32; BLOCK], input: &mut [f32]) {
        self.load(played);
        self.processor.buffer_render(&self.block);
        self.load(input);
        let clipped = input.iter().any(|sample| sample.abs() > 0.998);
        self.processor.process_capture(false, clipped, None, &mut self.block);
        input.iter_mut().zip(self.block.view(0, 0)).for_each(|(out, sample)| *out = sample / SCALE);
    }

    fn load(&mut self, samples: &[f32]) {
        self.block.view_mut(0, 0).iter_mut().zip(samples).for_each(|(out, sample)| *out = sample * SCALE);
    }
}
