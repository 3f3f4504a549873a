//! One of the encoder's conformer blocks.

use std::io;

use rten_simd::SimdUnaryOp;
use rten_vecmath::Silu;

use crate::WIDTH;
use crate::attention::Attention;
use crate::convolution::{self, Convolution};
use crate::linear::Linear;
use crate::math::{LayerNorm, add_scaled};
use crate::weights::Weights;

pub struct Block {
    first: FeedForward,
    attention: (LayerNorm, Attention),
    convolution: (LayerNorm, Convolution),
    second: FeedForward,
    out: LayerNorm,
}

/// What later frames need to know of earlier ones. Each list has a row for each frame, the latest last.
#[derive(Default)]
pub struct Cache {
    keys: Rows,
    values: Rows,
    neighbours: Rows,
}

#[derive(Default)]
struct Rows {
    rows: Vec<f32>,
    /// The number of the first row's frame.
    start: usize,
}

struct FeedForward {
    norm: LayerNorm,
    up: Linear,
    down: Linear,
}

/// How many earlier frames a pass attends to: 12.8 s. The bound keeps its time and memory level in a long utterance.
const CONTEXT: usize = 160;

impl Block {
    pub fn load(weights: &Weights, name: &str) -> io::Result<Self> {
        let norm = |part: &str| LayerNorm::load(weights, &format!("{name}.norm_{part}"));
        let feed_forward = |part: &str| {
            io::Result::Ok(FeedForward {
                norm: norm(part)?,
                up: Linear::load(weights, &format!("{name}.{part}.linear1.weight"), WIDTH, 4 * WIDTH)?,
                down: Linear::load(weights, &format!("{name}.{part}.linear2.weight"), 4 * WIDTH, WIDTH)?,
            })
        };
        Ok(Self {
            first: feed_forward("feed_forward1")?,
            attention: (norm("self_att")?, Attention::load(weights, &format!("{name}.self_attn"))?),
            convolution: (norm("conv")?, Convolution::load(weights, &format!("{name}.conv"))?),
            second: feed_forward("feed_forward2")?,
            out: norm("out")?,
        })
    }

    /// `frames` begin with the one numbered `first`, and replace whatever `cache` has from there on.
    pub fn apply(&self, mut frames: Vec<f32>, first: usize, cache: &mut Cache) -> Vec<f32> {
        self.first.add_to(&mut frames);

        let (norm, attention) = &self.attention;
        let (keys, values) = (cache.keys.before(first, CONTEXT), cache.values.before(first, CONTEXT));
        let attended = attention.apply(&norm.apply(&frames), keys, values);
        add_scaled(&mut frames, &attended, 1.0);

        let (norm, convolution) = &self.convolution;
        let mixed = convolution.apply(&norm.apply(&frames), cache.neighbours.before(first, convolution::REACH));
        add_scaled(&mut frames, &mixed, 1.0);

        self.second.add_to(&mut frames);
        self.out.apply(&frames)
    }
}

impl FeedForward {
    fn add_to(&self, frames: &mut [f32]) {
        let hidden = self.up.apply_then(&self.norm.apply(frames), |row| Silu {}.map_mut(row));
        add_scaled(frames, &self.down.apply(&hidden), 0.5);
    }
}

impl Rows {
    /// Keeps only the last `most` before `frame`.
    fn before(&mut self, frame: usize, most: usize) -> &mut Vec<f32> {
        let start = frame.saturating_sub(most);
        self.rows.truncate((frame - self.start) * WIDTH);
        self.rows.drain(..(start - self.start) * WIDTH);
        self.start = start;
        &mut self.rows
    }
}
