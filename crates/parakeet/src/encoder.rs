//! From a spectrogram to the frames that the decoder reads.

use std::io;

use rayon::prelude::*;

use crate::block::{Block, Cache};
use crate::linear::Linear;
use crate::math::add_to_rows;
use crate::subsampling::Subsampling;
use crate::weights::Weights;
use crate::{WIDTH, decoder};

pub const BLOCKS: usize = 24;

pub struct Encoder {
    subsampling: Subsampling,
    blocks: Vec<Block>,
    out: Linear,
    bias: Vec<f32>,
}

impl Encoder {
    pub fn load(weights: &Weights) -> io::Result<Self> {
        let blocks =
            (0..BLOCKS).into_par_iter().map(|number| Block::load(weights, &format!("encoder.layers.{number}")));
        Ok(Self {
            subsampling: Subsampling::load(weights)?,
            blocks: blocks.collect::<io::Result<_>>()?,
            out: Linear::load(weights, "encoder_projector.weight", WIDTH, decoder::WIDTH)?,
            bias: weights.floats("encoder_projector.bias", decoder::WIDTH)?,
        })
    }

    /// The frames from the one numbered `first` on. `None` if `give_up` said so, which is asked before each block.
    ///
    /// Blocks that have no cache get one that lasts only for their turn.
    pub fn apply(
        &self,
        spectrogram: &[f32],
        first: usize,
        caches: &mut [Cache],
        give_up: &dyn Fn() -> bool,
    ) -> Option<Vec<f32>> {
        let mut frames = self.subsampling.apply(spectrogram, first);
        for (number, block) in self.blocks.iter().enumerate() {
            if give_up() {
                return None;
            }
            frames = block.apply(frames, first, caches.get_mut(number).unwrap_or(&mut Cache::default()));
        }
        let mut frames = self.out.apply(&frames);
        add_to_rows(&mut frames, &self.bias);
        Some(frames)
    }
}
