//! The vocoder's signal. Frames lie one after another, so a convolution gathers nothing.

use rayon::prelude::*;
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};

use crate::text;

/// So many frames are summed in single precision.
const TILE: usize = 240;

#[derive(Clone, Default)]
pub(crate) struct Frames {
    pub values: Vec<f32>,
    pub channels: usize,
}

impl Frames {
    /// From a tensor shaped [1, channels, time].
    pub fn new(tensor: Tensor) -> Result<Self, String> {
        let tensor: NdTensor<f32, 3> = tensor.try_into().map_err(text)?;
        Ok(Self { values: tensor.permuted([0, 2, 1]).to_vec(), channels: tensor.size(1) })
    }

    pub fn silence((frames, channels): (usize, usize)) -> Self {
        Self { values: vec![0.0; frames * channels], channels }
    }

    pub fn into_tensor(mut self, scale: f32) -> NdTensor<f32, 3> {
        for value in &mut self.values {
            *value *= scale;
        }
        let (frames, channels) = self.shape();
        NdTensor::from_data([1, frames, channels], self.values).permuted([0, 2, 1]).to_tensor()
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.values.len() / self.channels, self.channels)
    }

    pub fn add(&mut self, other: &Self) {
        for (sum, value) in self.values.iter_mut().zip(&other.values) {
            *sum += value;
        }
    }

    /// Each channel's mean and variance.
    pub fn moments(&self) -> Vec<(f64, f64)> {
        let of_tile = |tile: &[f32]| {
            // Measured from the tile's first frame, the squares stay small enough for single precision.
            let (origin, count) = (&tile[..self.channels], (tile.len() / self.channels) as f64);
            let (mut sums, mut squares) = (vec![0.0_f32; self.channels], vec![0.0_f32; self.channels]);
            for frame in tile.chunks(self.channels) {
                for (((sum, square), value), origin) in sums.iter_mut().zip(&mut squares).zip(frame).zip(origin) {
                    *sum += value - origin;
                    *square += (value - origin) * (value - origin);
                }
            }
            let each = origin.iter().zip(sums).zip(squares).map(|((o, s), q)| [*o, s, q].map(f64::from));
            Vec::from_iter(each.map(|[o, s, q]| (s + count * o, q + 2.0 * o * s + count * o * o)))
        };
        let tiles: Vec<_> = self.values.par_chunks(TILE * self.channels).map(of_tile).collect();
        let count = self.shape().0 as f64;
        let totals =
            (0..self.channels).map(|at| tiles.iter().fold((0.0, 0.0), |a, it| (a.0 + it[at].0, a.1 + it[at].1)));
        totals.map(|(sum, squares)| (sum / count, (squares / count - (sum / count).powi(2)).max(0.0))).collect()
    }
}
