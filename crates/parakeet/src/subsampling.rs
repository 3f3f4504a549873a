//! Three strided convolutions that turn eight rows of the spectrogram into one frame.

use std::io;
use std::ops::Range;

use rayon::prelude::*;

use crate::WIDTH;
use crate::math::{add_products, add_scaled, add_to_rows, dot_products, matrix, product, relu};
use crate::mel::{self, BANDS};
use crate::weights::Weights;

pub const ROWS_PER_FRAME: usize = 8;
const CHANNELS: usize = 256;
const LAST_BANDS: usize = BANDS / ROWS_PER_FRAME;
/// The first convolution makes a quarter of a megabyte for each frame, so they are taken a few at a time.
const FRAMES_PER_JOB: usize = 8;

pub struct Subsampling {
    first: Layer,
    /// A convolution of each channel by itself, and then a mix of the channels.
    later: [(Layer, Layer); 2],
    out: Layer,
}

struct Layer {
    weights: Vec<f32>,
    bias: Vec<f32>,
}

/// A stretch of time at one stage, by row, then band, then channel.
struct Image {
    values: Vec<f32>,
    rows: Range<usize>,
    bands: usize,
}

impl Subsampling {
    pub fn load(weights: &Weights) -> io::Result<Self> {
        let layer = |number: usize, inputs| {
            let name = |part| format!("encoder.subsampling.layers.{number}.{part}");
            let bias = weights.floats(&name("bias"), CHANNELS)?;
            io::Result::Ok(Layer { weights: weights.transposed(&name("weight"), CHANNELS, inputs)?, bias })
        };
        let out = Layer {
            weights: weights.floats("encoder.subsampling.linear.weight", WIDTH * CHANNELS * LAST_BANDS)?,
            bias: weights.floats("encoder.subsampling.linear.bias", WIDTH)?,
        };
        let later = [(layer(2, 9)?, layer(3, CHANNELS)?), (layer(5, 9)?, layer(6, CHANNELS)?)];
        Ok(Self { first: layer(0, 9)?, later, out })
    }

    /// The frames of a spectrogram, from the one numbered `first` on.
    pub fn apply(&self, spectrogram: &[f32], first: usize) -> Vec<f32> {
        let length = spectrogram.len() / BANDS;
        let (rows, end) =
            ((first * ROWS_PER_FRAME).saturating_sub(ROWS_PER_FRAME)..length, length.div_ceil(ROWS_PER_FRAME));
        let input = Image { values: mel::normalised(spectrogram, rows.clone()), rows, bands: BANDS };
        let jobs = (first..end).into_par_iter().step_by(FRAMES_PER_JOB);
        let features: Vec<f32> =
            jobs.flat_map_iter(|start| self.features(&input, start..end.min(start + FRAMES_PER_JOB))).collect();

        // With the weights on the left they are read in place.
        let columns = CHANNELS * LAST_BANDS;
        let by_output = dot_products(matrix(&self.out.weights, columns), matrix(&features, columns));
        let value =
            |index: usize| by_output[index % WIDTH * (end - first) + index / WIDTH] + self.out.bias[index % WIDTH];
        (0..by_output.len()).map(value).collect()
    }

    /// By frame, then channel, then band.
    fn features(&self, input: &Image, frames: Range<usize>) -> Vec<f32> {
        let needed = |rows: &Range<usize>, stride: usize| {
            (2 * rows.start).saturating_sub(1)..(2 * rows.end).min(input.rows.end.div_ceil(stride))
        };
        let middle = needed(&frames, 4);
        let mut image = self.first.convolve(input, needed(&middle, 2));
        relu(&mut image.values);
        for ((each, mix), rows) in self.later.iter().zip([middle, frames]) {
            image = each.convolve(&image, rows);
            image.values = product(matrix(&image.values, CHANNELS), matrix(&mix.weights, CHANNELS));
            add_to_rows(&mut image.values, &mix.bias);
            relu(&mut image.values);
        }
        let frames = image.values.chunks(CHANNELS * LAST_BANDS);
        frames
            .flat_map(|frame| (0..frame.len()).map(|at| frame[at % LAST_BANDS * CHANNELS + at / LAST_BANDS]))
            .collect()
    }
}

impl Layer {
    /// Three by three with a stride of two. What lies outside the input counts as zero.
    fn convolve(&self, input: &Image, rows: Range<usize>) -> Image {
        let (bands, channels) = (input.bands / 2, input.values.len() / input.rows.len() / input.bands);
        let mut values = self.bias.repeat(rows.len() * bands);
        for (index, out) in values.chunks_mut(CHANNELS).enumerate() {
            for (tap, weights) in self.weights.chunks(CHANNELS).enumerate() {
                let row = (2 * (rows.start + index / bands) + tap / 3).checked_sub(1);
                let band = (2 * (index % bands) + tap % 3).checked_sub(1);
                let Some((row, band)) = row.filter(|row| input.rows.contains(row)).zip(band) else { continue };
                match &input.values[((row - input.rows.start) * input.bands + band) * channels..][..channels] {
                    [value] => add_scaled(out, weights, *value),
                    values => add_products(out, weights, values),
                }
            }
        }
        Image { values, rows, bands }
    }
}
