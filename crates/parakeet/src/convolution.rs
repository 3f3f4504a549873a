//! The part of a block that looks at a frame's near neighbours.

use std::io;

use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::{Sigmoid, Silu};

use crate::WIDTH;
use crate::linear::Linear;
use crate::math::{EPSILON, ROWS_PER_JOB, add_products};
use crate::weights::Weights;

/// How many frames it sees on each side.
pub const REACH: usize = 4;

pub struct Convolution {
    gated: Linear,
    /// One row for each neighbour, with the batch norm folded in.
    taps: Vec<f32>,
    bias: Vec<f32>,
    out: Linear,
}

impl Convolution {
    pub fn load(weights: &Weights, name: &str) -> io::Result<Self> {
        let norm = |part| weights.floats(&format!("{name}.norm.{part}"), WIDTH);
        let (gain, mean, variance, mut bias) =
            (norm("weight")?, norm("running_mean")?, norm("running_var")?, norm("bias")?);
        let mut taps = weights.transposed(&format!("{name}.depthwise_conv.weight"), WIDTH, 2 * REACH + 1)?;
        for channel in 0..WIDTH {
            let scale = gain[channel] / (variance[channel] + EPSILON).sqrt();
            bias[channel] -= mean[channel] * scale;
            for tap in taps.chunks_mut(WIDTH) {
                tap[channel] *= scale;
            }
        }
        let linear =
            |part, outputs| Linear::load(weights, &format!("{name}.pointwise_conv{part}.weight"), WIDTH, outputs);
        Ok(Self { gated: linear(1, 2 * WIDTH)?, taps, bias, out: linear(2, WIDTH)? })
    }

    /// `inputs` are what the taps saw of the frames just before, and gain that of `frames`.
    pub fn apply(&self, frames: &[f32], inputs: &mut Vec<f32>) -> Vec<f32> {
        let before = inputs.len() / WIDTH;
        for row in self.gated.apply(frames).chunks_mut(2 * WIDTH) {
            Sigmoid {}.map_mut(&mut row[WIDTH..]);
            inputs.extend(row[..WIDTH].iter().zip(&row[WIDTH..]).map(|(value, gate)| value * gate));
        }
        let mut mixed = self.bias.repeat(frames.len() / WIDTH);
        mixed.par_chunks_mut(WIDTH).enumerate().with_min_len(ROWS_PER_JOB).for_each(|(frame, mixed)| {
            let taps = self.taps.chunks(WIDTH).skip(REACH.saturating_sub(before + frame));
            for (tap, input) in taps.zip(inputs.chunks(WIDTH).skip((before + frame).saturating_sub(REACH))) {
                add_products(mixed, tap, input);
            }
            Silu {}.map_mut(mixed);
        });
        self.out.apply(&mixed)
    }
}
