//! A residual block of the vocoder.
//!
//! Frames lie one after another here, so a convolution is a sum of matrix products on shifted views of its input, and
//! nothing has to be gathered for it. The ten passes that the graph makes between two convolutions are two.

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdUnaryOp;
use rten_tensor::prelude::*;
use rten_tensor::{Matrix, NdTensor, Tensor};
use rten_vecmath::Sin;

use crate::{STYLE, text};

/// What PyTorch's norms add to a variance.
const EPSILON: f64 = 1e-5;
/// So many frames make one job: a multiple of the kernels' height that stays in the cache.
const TILE: usize = 60;

#[derive(Clone)]
pub(crate) struct Frames {
    values: Vec<f32>,
    channels: usize,
}

/// Each pair of layers adds to what it was given.
pub(crate) struct Block(pub [[Layer; 2]; 3]);

/// Normalises each channel as the style says, bends it by a squared sine, and convolves.
pub(crate) struct Layer {
    taps: Vec<PackedBMatrix<f32>>,
    dilation: usize,
    weights: Weights,
}

pub(crate) struct Weights {
    /// Shaped [output, input, tap].
    pub kernel: Vec<f32>,
    pub bias: Vec<f32>,
    /// A row for each channel's gain, and then for each one's shift.
    pub style: Vec<f32>,
    pub style_bias: Vec<f32>,
    pub frequencies: Vec<f32>,
}

impl Frames {
    /// From a tensor shaped [1, channels, time].
    pub fn new(tensor: Tensor) -> Result<Self, String> {
        let tensor: NdTensor<f32, 3> = tensor.try_into().map_err(text)?;
        Ok(Self { values: tensor.permuted([0, 2, 1]).to_vec(), channels: tensor.size(1) })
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
        add(&mut self.values, &other.values);
    }

    /// Each channel's mean and variance.
    fn moments(&self) -> Vec<(f64, f64)> {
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
        let tiles: Vec<_> = self.values.par_chunks(4 * TILE * self.channels).map(of_tile).collect();
        let count = self.shape().0 as f64;
        let totals =
            (0..self.channels).map(|at| tiles.iter().fold((0.0, 0.0), |a, it| (a.0 + it[at].0, a.1 + it[at].1)));
        totals.map(|(sum, squares)| (sum / count, (squares / count - (sum / count).powi(2)).max(0.0))).collect()
    }
}

impl Block {
    pub fn fits(&self, frames: &Frames) -> bool {
        self.0[0][0].weights.bias.len() == frames.channels
    }

    pub fn apply(&self, mut frames: Frames, style: &[f32]) -> Frames {
        let (mut between, mut bent) = (frames.clone(), Vec::new());
        for [first, second] in &self.0 {
            between.values.fill(0.0);
            first.bend(&frames, style, &mut bent);
            first.convolve_onto(&mut between, &bent);
            second.bend(&between, style, &mut bent);
            second.convolve_onto(&mut frames, &bent);
        }
        frames
    }
}

impl Layer {
    /// `None` if the weights' sizes do not agree.
    pub fn new(mut weights: Weights, dilation: usize) -> Option<Self> {
        let (channels, kernel) = (weights.bias.len(), std::mem::take(&mut weights.kernel));
        let width = kernel.len().checked_div(channels * channels).filter(|width| width % 2 == 1)?;
        let sizes = [kernel.len(), weights.style.len(), weights.style_bias.len(), weights.frequencies.len()];
        if sizes != [channels * channels * width, channels * STYLE, 2 * channels, channels] {
            return None;
        }
        let kernel = NdTensor::from_data([channels, channels, width], kernel);
        let pack = |tap: usize| GemmExecutor::<f32>::new().prepack_b(kernel.slice((.., .., tap)).transposed());
        Some(Self { taps: (0..width).map(pack).collect(), dilation, weights })
    }

    /// Writes the convolution's input, with silence on both sides.
    fn bend(&self, frames: &Frames, style: &[f32], bent: &mut Vec<f32>) {
        let Weights { style: rows, style_bias, frequencies, .. } = &self.weights;
        let channels = frames.channels;
        let dot = |row: &[f32]| row.iter().zip(style).map(|(weight, value)| weight * value).sum::<f32>();
        let styled: Vec<f32> = rows.chunks(style.len()).zip(style_bias).map(|(row, bias)| dot(row) + bias).collect();
        let (gains, shifts): (Vec<f32>, Vec<f32>) =
            Iterator::unzip(frames.moments().into_iter().enumerate().map(|(at, (mean, variance))| {
                let gain = f64::from(1.0 + styled[at]) / (variance + EPSILON).sqrt();
                (gain as f32, styled[channels + at] - (gain * mean) as f32)
            }));
        let periods: Vec<f32> = frequencies.iter().map(|frequency| frequency.recip()).collect();

        let (margin, length) = (self.taps.len() / 2 * self.dilation * channels, frames.values.len());
        bent.resize(length + 2 * margin, 0.0);
        bent[..margin].fill(0.0);
        bent[margin + length..].fill(0.0);
        let tiles = bent[margin..margin + length].par_chunks_mut(TILE * channels);
        tiles.zip(frames.values.par_chunks(TILE * channels)).for_each(|(bent, tile)| {
            let mut sines = vec![0.0; channels];
            for (bent, frame) in bent.chunks_mut(channels).zip(tile.chunks(channels)) {
                for (((bent, value), gain), shift) in bent.iter_mut().zip(frame).zip(&gains).zip(&shifts) {
                    *bent = value * gain + shift;
                }
                for ((sine, value), frequency) in sines.iter_mut().zip(&*bent).zip(frequencies) {
                    *sine = value * frequency;
                }
                Sin::new().map_mut(&mut sines);
                for ((bent, sine), period) in bent.iter_mut().zip(&sines).zip(&periods) {
                    *bent += sine * sine * period;
                }
            }
        });
    }

    fn convolve_onto(&self, frames: &mut Frames, bent: &[f32]) {
        let channels = frames.channels;
        frames.values.par_chunks_mut(TILE * channels).enumerate().for_each(|(index, tile)| {
            let kernel = GemmExecutor::<f32>::new();
            for frame in tile.chunks_mut(channels) {
                add(frame, &self.weights.bias);
            }
            for (tap, weights) in self.taps.iter().enumerate() {
                let shifted = &bent[(index * TILE + tap * self.dilation) * channels..][..tile.len()];
                let input = GemmInputA::Unpacked(Matrix::from_data([tile.len() / channels, channels], shifted));
                let options = GemmOptions { beta: 1.0, ..GemmOptions::default() };
                kernel.gemm(tile, input, GemmInputB::Packed(weights), options).expect("sizes are checked on loading");
            }
        });
    }
}

fn add(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHANNELS: usize = 8;

    fn noise(count: usize, seed: usize) -> Vec<f32> {
        (0..count).map(|at| ((at * 7919 + seed * 104_729) % 1009) as f32 / 1009.0 - 0.45).collect()
    }

    #[test]
    fn a_layer_is_the_graphs_formula() {
        // The last tile is a single frame.
        let (length, width, dilation, style) = (4 * TILE + 1, 7, 3, noise(STYLE / 2, 1));
        let weights = || Weights {
            kernel: noise(CHANNELS * CHANNELS * width, 2),
            bias: noise(CHANNELS, 3),
            style: noise(CHANNELS * STYLE, 4),
            style_bias: noise(2 * CHANNELS, 5),
            frequencies: noise(CHANNELS, 6).iter().map(|it| it + 1.0).collect(),
        };
        let input = NdTensor::from_data([1, CHANNELS, length], noise(CHANNELS * length, 7)).map(|it| it + 5.0);
        let (layer, frames) = (Layer::new(weights(), dilation).unwrap(), Frames::new(input.clone().into()).unwrap());
        let (mut output, mut bent) = (frames.clone(), vec![9.0; 5]);
        layer.bend(&frames, &style, &mut bent);
        layer.convolve_onto(&mut output, &bent);
        let output = output.into_tensor(1.0);

        let w = weights();
        let styled = |row: usize| {
            w.style_bias[row] + (0..STYLE / 2).map(|at| w.style[row * STYLE / 2 + at] * style[at]).sum::<f32>()
        };
        let bend = |channel: usize| {
            let values = input.slice((0, channel)).to_vec();
            let mean = values.iter().sum::<f32>() / length as f32;
            let variance = values.iter().map(|it| (it - mean).powi(2)).sum::<f32>() / length as f32;
            let normal = |it: &f32| {
                (it - mean) / (variance + 1e-5).sqrt() * (1.0 + styled(channel)) + styled(CHANNELS + channel)
            };
            let frequency = w.frequencies[channel];
            Vec::from_iter(values.iter().map(normal).map(|it| it + (frequency * it).sin().powi(2) / frequency))
        };
        let bent: Vec<_> = (0..CHANNELS).map(bend).collect();
        for (to, time) in (0..CHANNELS).flat_map(|to| (0..length).map(move |time| (to, time))) {
            let terms = (0..CHANNELS * width).filter_map(|at| {
                let value = bent[at / width].get((time + at % width * dilation).checked_sub(width / 2 * dilation)?)?;
                Some(w.kernel[to * CHANNELS * width + at] * value)
            });
            let wanted = input[[0, to, time]] + w.bias[to] + terms.sum::<f32>();
            assert!((output[[0, to, time]] - wanted).abs() < 1e-3, "channel {to} at {time}");
        }
    }
}
