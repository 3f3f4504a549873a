//! Changes the sample rate of a mono stream.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler as _, SincInterpolationParameters, SincInterpolationType, WindowFunction};

use super::RATES;

/// The filter's length in samples of the lower rate. It holds back half of that.
const FILTER_LENGTH: f64 = 64.0;

/// Takes input in pieces of any size. The output is not shifted in time, and is as long as the input.
pub struct Resampler {
    /// None when the rates are equal.
    filter: Option<Async<f32>>,
    ratio: f64,
    pending: Vec<f32>,
    delay_left: usize,
    taken: u64,
    given: u64,
}

impl Resampler {
    /// A rate outside [`RATES`] is taken as its nearest end.
    pub fn new(from: u32, to: u32) -> Self {
        let [from, to] = [from, to].map(|rate| rate.clamp(*RATES.start(), *RATES.end()));
        let ratio = f64::from(to) / f64::from(from);
        let filter = (from != to).then(|| {
            let length = (FILTER_LENGTH / ratio.min(1.0)) as usize;
            let mut parameters =
                SincInterpolationParameters::new(length.next_multiple_of(8), WindowFunction::Blackman2);
            parameters.interpolation = SincInterpolationType::Linear;
            Async::new_sinc(ratio, 1.0, &parameters, from as usize / 200, 1, FixedAsync::Input)
                .expect("both rates are in range")
        });
        let delay_left = filter.as_ref().map_or(0, Async::output_delay);
        Self { filter, ratio, pending: Vec::new(), delay_left, taken: 0, given: 0 }
    }

    pub fn push(&mut self, samples: &[f32]) -> Vec<f32> {
        let Some(filter) = &mut self.filter else { return samples.to_vec() };
        self.pending.extend_from_slice(samples);
        self.taken += samples.len() as u64;

        let mut output = Vec::new();
        let chunks = self.pending.chunks_exact(filter.input_frames_next());
        let used = self.pending.len() - chunks.remainder().len();
        for chunk in chunks {
            let chunk = InterleavedSlice::new(chunk, 1, chunk.len()).expect("one channel of its own length");
            output.extend(filter.process(&chunk, None).expect("the chunk has the size asked for").take_data());
        }
        self.pending.drain(..used);
        self.delay_left -= output.drain(..self.delay_left.min(output.len())).len();
        self.given += output.len() as u64;
        output
    }

    /// What the filter still holds.
    pub fn finish(mut self) -> Vec<f32> {
        let owed = ((self.taken as f64 * self.ratio).round() as u64).saturating_sub(self.given) as usize;
        let mut output = Vec::new();
        while output.len() < owed {
            output.extend(self.push(&[0.0; 256]));
        }
        output.truncate(owed);
        output
    }
}
