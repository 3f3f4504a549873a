//! What we played lately, and where in it a stretch of input is to be found, whatever its delay.

use sonora_fft::fft4g::Fft4g;

use super::{MAX_QUEUED, MILLISECOND};
use crate::audio::energy;

/// The length of input that is looked for.
pub(super) const PROBE: usize = 48 * MILLISECOND;
const TRANSFORM: usize = 16_384;
/// How much played sound is searched: nearly a second.
const SEARCHED: usize = TRANSFORM - PROBE;
const ORDER: usize = 12;
/// Bounds whitening to 30 dB, or it would bring up the noise.
const WHITENING_FLOOR: f64 = 1e-3;
/// No echo is this much stronger, in energy, than the sound that made it.
const MAX_COUPLING: f32 = 30.0;

pub(super) struct History {
    samples: Vec<f32>,
    /// The position of the first sample, counted in all that was ever played.
    start: usize,
    fft: Fft4g,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    /// The position just after the matching sound.
    pub end: usize,
    /// The correlation: 1 for a copy.
    pub likeness: f32,
    pub gain: f32,
    /// The input's energy over the played sound's.
    pub coupling: f32,
}

impl History {
    pub fn new() -> Self {
        Self { samples: Vec::new(), start: 0, fft: Fft4g::new(TRANSFORM) }
    }

    pub fn push(&mut self, samples: &[f32]) {
        self.samples.extend_from_slice(samples);
        let excess = self.samples.len().saturating_sub(MAX_QUEUED + SEARCHED);
        if excess > SEARCHED {
            self.samples.drain(..excess);
            self.start += excess;
        }
    }

    /// Silence outside what is kept.
    pub fn at(&self, position: usize) -> f32 {
        position.checked_sub(self.start).and_then(|index| self.samples.get(index)).copied().unwrap_or(0.0)
    }

    /// The best match for `probe`, leaving out the `too_new` samples played last.
    ///
    /// Any two vowels of one pitch look alike, so both sides are first stripped of the probe's timbre.
    pub fn find(&self, probe: &[f32], too_new: usize) -> Match {
        let last = self.samples.len().saturating_sub(too_new);
        let first = last.saturating_sub(SEARCHED);
        let (played, filter) = (&self.samples[first..last], whitening_filter(probe));
        let whiten = |window: &[f32]| window.iter().rev().zip(&filter).map(|(sample, tap)| sample * tap).sum();
        let reversed: Vec<f32> = probe.windows(ORDER + 1).rev().map(whiten).collect();
        let white = self.convolve(played, &filter);
        let products = self.convolve(&white, &reversed);

        let own = f64::from(energy(&reversed)) * reversed.len() as f64;
        let faintest = (own / f64::from(MAX_COUPLING)).max(1e-9);
        let (white, products, span) = (white.as_slice(), products.as_slice(), reversed.len());
        let (mut power, mut best, mut found) = (0.0, 0.0, None);
        for index in 0..played.len() {
            let (entering, product) = (white[index] as f64, products[index] as f64);
            let leaving = if index < span { 0.0 } else { white[index - span] as f64 };
            power += entering * entering - leaving * leaving;
            if power > faintest && product * product > best * power {
                best = product * product / power;
                found = Some((index + 1, (product / power) as f32));
            }
        }
        found.map_or_else(Match::default, |(end, gain)| Match {
            end: self.start + first + end,
            likeness: (best / own).sqrt() as f32,
            gain,
            coupling: (energy(probe) / energy(&played[end.saturating_sub(PROBE)..end]).max(1e-12)).min(MAX_COUPLING),
        })
    }

    /// As long as `signal`.
    fn convolve(&self, signal: &[f32], taps: &[f32]) -> Vec<f32> {
        let [mut product, factor] = [signal, taps].map(|samples| {
            let mut spectrum = vec![0.0; TRANSFORM];
            spectrum[..samples.len()].copy_from_slice(samples);
            self.fft.rdft(&mut spectrum);
            spectrum
        });
        // The first pair holds the two real bins, at the very ends of the spectrum, where there is no speech.
        product[..2].fill(0.0);
        let scale = 2.0 / TRANSFORM as f32;
        for (bin, &[c, d]) in product.as_chunks_mut().0.iter_mut().zip(factor.as_chunks().0) {
            let [a, b] = *bin;
            *bin = [(a * c - b * d) * scale, (a * d + b * c) * scale];
        }
        self.fft.irdft(&mut product);
        product.truncate(signal.len());
        product
    }
}

/// The error filter of linear prediction, by the Levinson-Durbin recursion.
fn whitening_filter(sound: &[f32]) -> [f32; ORDER + 1] {
    let correlation: [f64; ORDER + 1] =
        std::array::from_fn(|lag| sound.iter().zip(&sound[lag..]).map(|(a, b)| f64::from(a * b)).sum());
    let mut error = correlation[0] * (1.0 + WHITENING_FLOOR) + 1e-12;
    let mut taps = [0.0; ORDER + 1];
    taps[0] = 1.0;
    for order in 1..=ORDER {
        let reflection = -(0..order).map(|tap| taps[tap] * correlation[order - tap]).sum::<f64>() / error;
        let before = taps;
        (1..=order).for_each(|tap| taps[tap] += reflection * before[order - tap]);
        error *= 1.0 - reflection * reflection;
    }
    taps.map(|tap| tap as f32)
}
