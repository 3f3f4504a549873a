//! Changes the sample rate of a mono stream.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler as _, SincInterpolationParameters, SincInterpolationType, WindowFunction};

use super::RATES;
use crate::Clip;

/// The filter's length in samples of the lower rate. It holds back half of that.
const FILTER_LENGTH: f64 = 64.0;

/// Takes input in pieces of any size. The output is not shifted in time, and is as long as the input.
pub struct Resampler {
    /// None when the rates are equal.
    filter: Option<Async<f32>>,
    ratio: f64,
    pending: Vec<f32>,
    delay_left: usize,
    /// The fewest samples in that make a whole number out, and that number. None if they last over 8 ms.
    period: Option<(usize, usize)>,
    /// How many exact zeros the input ends with, and how many it takes to empty the filter.
    zeros: usize,
    settled: usize,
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
        let common = (125..=from.min(to)).rfind(|each| from % each == 0 && to % each == 0);
        let period = common.map(|common| ((from / common) as usize, (to / common) as usize));
        let settled = from as usize / 10;
        Self { filter, ratio, pending: Vec::new(), delay_left, period, zeros: 0, settled, taken: 0, given: 0 }
    }

    pub fn push(&mut self, samples: &[f32]) -> Vec<f32> {
        let Some(filter) = &mut self.filter else { return samples.to_vec() };
        self.taken += samples.len() as u64;
        self.pending.extend_from_slice(samples);
        let zeros = samples.iter().rev().take_while(|sample| **sample == 0.0).count();
        let is_silent = zeros == samples.len() && self.zeros >= self.settled;
        self.zeros = if zeros == samples.len() { self.zeros.saturating_add(zeros) } else { zeros };
        // A loudspeaker mostly plays silence. Whole periods of it pass the filter by, which shifts nothing in time.
        if let Some((taken, given)) = self.period.filter(|_| is_silent) {
            let periods = self.pending.len() / taken;
            self.pending.truncate(self.pending.len() % taken);
            self.given += (periods * given) as u64;
            return vec![0.0; periods * given];
        }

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

impl Clip {
    pub fn samples_at(&self, rate: u32) -> Vec<f32> {
        let mut resampler = Resampler::new(self.rate, rate);
        [resampler.push(&self.samples), resampler.finish()].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipping_silence_changes_no_sample() {
        for (from, to) in [(22_050, 48_000), (44_100, 16_000), (48_000, 16_000)] {
            let click = [vec![1.0], vec![0.0; from as usize + 7]].concat();
            let clip = Clip { samples: click.repeat(3), rate: from };
            let mut resampler = Resampler::new(from, to);
            let mut pieces: Vec<f32> = clip.samples.chunks(700).flat_map(|piece| resampler.push(piece)).collect();
            pieces.extend(resampler.finish());
            let whole = clip.samples_at(to);
            assert_eq!(pieces.len(), whole.len());
            assert!(pieces.iter().zip(&whole).all(|(a, b)| (a - b).abs() < 1e-4), "{from} to {to}");
        }
    }
}
