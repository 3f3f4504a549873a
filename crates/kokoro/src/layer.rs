//! A layer of the vocoder: it normalises each channel as the style says, bends it by a squared sine, and convolves.
//!
//! The graph makes ten passes over a phrase between two convolutions. Here one finds the moments, and all the rest is
//! done to a few frames at a time, while they are in the cache.

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::Sin;

use crate::STYLE;
use crate::frames::Frames;
use crate::winograd::{self, Mix, POINTS, SPAN};

/// What PyTorch's norms add to a variance.
const EPSILON: f64 = 1e-5;
/// Spans in one job: a multiple of every dilation, and of the matrix kernels' height.
const SPANS: usize = 60;
const JOB: usize = SPANS * SPAN;
/// Channels come in multiples of the widest vector.
const LANES: usize = 16;

pub(crate) struct Layer {
    /// For each span of taps, a matrix at each point.
    kernels: Vec<[PackedBMatrix<f32>; POINTS]>,
    width: usize,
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

/// What each channel is put through before the convolution.
struct Curves<'a> {
    gains: Vec<f32>,
    shifts: Vec<f32>,
    frequencies: &'a [f32],
    periods: Vec<f32>,
}

#[derive(Default)]
struct Scratch {
    bent: Vec<f32>,
    factors: Vec<f32>,
    products: Vec<f32>,
    sums: Vec<f32>,
}

impl Layer {
    /// `None` if the weights' sizes do not agree.
    pub fn new(mut weights: Weights, dilation: usize) -> Option<Self> {
        let (channels, kernel) = (weights.bias.len(), std::mem::take(&mut weights.kernel));
        let width = kernel.len().checked_div(channels * channels).filter(|width| width % 2 == 1)?;
        let sizes = [kernel.len(), weights.style.len(), weights.style_bias.len(), weights.frequencies.len()];
        let wanted = [channels * channels * width, channels * STYLE, 2 * channels, channels];
        if sizes != wanted || !channels.is_multiple_of(LANES) {
            return None;
        }
        let pack = |first: usize, point: usize| {
            let at_point = Vec::from_iter(kernel.chunks(width).map(|taps| winograd::taps_at(point, &taps[first..])));
            GemmExecutor::<f32>::new().prepack_b(Matrix::from_data([channels, channels], &at_point[..]).transposed())
        };
        let kernels = (0..width).step_by(SPAN).map(|first| std::array::from_fn(|point| pack(first, point))).collect();
        Some(Self { kernels, width, dilation, weights })
    }

    pub fn channels(&self) -> usize {
        self.weights.bias.len()
    }

    /// Both have this layer's channels, and the same length.
    pub fn add_to(&self, output: &mut Frames, input: &Frames, style: &[f32]) {
        let curves = self.curves(input, style);
        let jobs = output.values.par_chunks_mut(JOB * self.channels()).enumerate();
        jobs.for_each_init(Scratch::default, |scratch, (job, output)| {
            self.bend(input, job * JOB, &curves, &mut scratch.bent);
            self.convolve(output, scratch);
        });
    }

    fn curves(&self, input: &Frames, style: &[f32]) -> Curves<'_> {
        let Weights { style: rows, style_bias, frequencies, .. } = &self.weights;
        let dot = |row: &[f32]| row.iter().zip(style).map(|(weight, value)| weight * value).sum::<f32>();
        let styled: Vec<f32> = rows.chunks(style.len()).zip(style_bias).map(|(row, bias)| dot(row) + bias).collect();
        let (gains, shifts) = Iterator::unzip(input.moments().into_iter().enumerate().map(|(at, (mean, variance))| {
            let gain = f64::from(1.0 + styled[at]) / (variance + EPSILON).sqrt();
            (gain as f32, styled[self.channels() + at] - (gain * mean) as f32)
        }));
        Curves { gains, shifts, frequencies, periods: frequencies.iter().map(|it| it.recip()).collect() }
    }

    /// All that the job which begins at frame `first` reads, with silence beyond the phrase.
    fn bend(&self, input: &Frames, first: usize, curves: &Curves, bent: &mut Vec<f32>) {
        let (channels, margin) = (self.channels(), self.width / 2 * self.dilation);
        bent.clear();
        bent.resize((JOB + (SPAN * self.kernels.len() - 1) * self.dilation) * channels, 0.0);
        let frames = &input.values[first.saturating_sub(margin) * channels..];
        Bend { curves, frames, bent: &mut bent[margin.saturating_sub(first) * channels..] }.dispatch();
    }

    /// Dilation makes several convolutions that are interleaved, and so are their spans: the next of the same
    /// convolution lies `dilation` rows on.
    fn convolve(&self, output: &mut [f32], Scratch { bent, factors, products, sums }: &mut Scratch) {
        let (channels, dilation) = (self.channels(), self.dilation);
        let spans = (output.len() / channels).div_ceil(SPAN * dilation) * dilation;
        let rows = spans + (self.kernels.len() - 1) * dilation;
        let start = |span: usize| (span / dilation * SPAN * dilation + span % dilation) * channels;
        let (frame_step, factor_step, product_step) = (dilation * channels, rows * channels, spans * channels);
        factors.resize(POINTS * factor_step, 0.0);
        products.resize(POINTS * product_step, 0.0);
        sums.resize(SPAN * product_step, 0.0);

        for row in 0..rows {
            let (from, to) = ((&bent[start(row)..], frame_step), (&mut factors[row * channels..], factor_step));
            Mix { weights: &winograd::INPUTS, from, to, channels }.dispatch();
        }
        let executor = GemmExecutor::<f32>::new();
        for (point, products) in products.chunks_mut(product_step).enumerate() {
            for (index, kernels) in self.kernels.iter().enumerate() {
                let shifted = &factors[point * factor_step + index * frame_step..][..product_step];
                let left = GemmInputA::Unpacked(Matrix::from_data([spans, channels], shifted));
                let options = GemmOptions { beta: if index == 0 { 0.0 } else { 1.0 }, ..GemmOptions::default() };
                let done = executor.gemm(products, left, GemmInputB::Packed(&kernels[point]), options);
                done.expect("sizes are checked on loading");
            }
        }
        for span in 0..spans {
            let (from, to) = ((&products[span * channels..], product_step), (&mut sums[start(span)..], frame_step));
            Mix { weights: &winograd::OUTPUTS, from, to, channels }.dispatch();
        }
        for (frame, sums) in output.chunks_mut(channels).zip(sums.chunks(channels)) {
            for ((value, sum), bias) in frame.iter_mut().zip(sums).zip(&self.weights.bias) {
                *value += sum + bias;
            }
        }
    }
}

/// Goes on until either slice ends.
struct Bend<'a> {
    curves: &'a Curves<'a>,
    frames: &'a [f32],
    bent: &'a mut [f32],
}

impl SimdOp for Bend<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, Curves { gains, shifts, frequencies, periods }) = (isa.f32(), self.curves);
        for (bent, frame) in self.bent.chunks_exact_mut(gains.len()).zip(self.frames.chunks_exact(gains.len())) {
            for at in (0..gains.len()).step_by(ops.len()) {
                let value = ops.mul_add(ops.load(&frame[at..]), ops.load(&gains[at..]), ops.load(&shifts[at..]));
                let sine = Sin::apply(isa, ops.mul(value, ops.load(&frequencies[at..])));
                ops.store(ops.mul_add(ops.mul(sine, sine), ops.load(&periods[at..]), value), &mut bent[at..]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rten_tensor::NdTensor;
    use rten_tensor::prelude::*;

    use super::*;

    const CHANNELS: usize = 16;

    fn noise(count: usize, seed: usize) -> Vec<f32> {
        (0..count).map(|at| ((at * 7919 + seed * 104_729) % 1009) as f32 / 1009.0 - 0.45).collect()
    }

    #[test]
    fn a_layer_is_the_graphs_formula() {
        for (width, dilation) in [(3, 1), (7, 3), (11, 5)] {
            // One frame is left for the last job.
            compare(2 * JOB + 1, width, dilation);
            compare(9, width, dilation);
        }
    }

    fn compare(length: usize, width: usize, dilation: usize) {
        let style = noise(STYLE / 2, 1);
        let weights = || Weights {
            kernel: noise(CHANNELS * CHANNELS * width, 2),
            bias: noise(CHANNELS, 3),
            style: noise(CHANNELS * STYLE, 4),
            style_bias: noise(2 * CHANNELS, 5),
            frequencies: noise(CHANNELS, 6).iter().map(|it| it + 1.0).collect(),
        };
        let input = NdTensor::from_data([1, CHANNELS, length], noise(CHANNELS * length, 7)).map(|it| it + 5.0);
        let (layer, frames) = (Layer::new(weights(), dilation).unwrap(), Frames::new(input.clone().into()).unwrap());
        let mut output = frames.clone();
        layer.add_to(&mut output, &frames, &style);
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
            assert!((output[[0, to, time]] - wanted).abs() < 2e-3, "width {width}, channel {to} at {time}");
        }
    }
}
