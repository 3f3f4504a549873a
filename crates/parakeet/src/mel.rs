//! From samples to a log-mel spectrogram, one row for each 10 ms.

use std::f32::consts::PI;
use std::ops::Range;

use rayon::prelude::*;
use sonora_fft::fft4g::Fft4g;

use crate::math::{EPSILON, add_scaled};

pub const BANDS: usize = 128;
pub const HOP: usize = 160;
const WINDOW: usize = 400;
const TRANSFORM: usize = 512;
const HIGHEST_HERTZ: f32 = 8000.0;
const PRE_EMPHASIS: f32 = 0.97;
const LEAST_POWER: f32 = 1.0 / (1 << 24) as f32;

pub struct Spectrogram {
    window: Vec<f32>,
    fft: Fft4g,
    /// For each band, the bins that count towards it and by how much.
    filters: Vec<Vec<(usize, f32)>>,
}

impl Spectrogram {
    pub fn new() -> Self {
        let window = (0..WINDOW).map(|index| (PI * index as f32 / (WINDOW - 1) as f32).sin().powi(2)).collect();
        Self {
            window,
            fft: Fft4g::new(TRANSFORM),
            filters: (0..BANDS).map(|band| filter(band, BANDS, TRANSFORM)).collect(),
        }
    }

    /// Brings `rows`, which were made from a beginning of `samples`, up to all of them.
    pub fn extend(&self, rows: &mut Vec<f32>, samples: &[f32]) {
        // The last rows reached past the samples that there were.
        let kept = (rows.len() / BANDS).saturating_sub((WINDOW / 2).div_ceil(HOP)).min(samples.len() / HOP);
        rows.resize(samples.len() / HOP * BANDS, 0.0);
        let new = rows.par_chunks_mut(BANDS).enumerate().skip(kept);
        new.with_min_len(64).for_each(|(index, row)| self.fill(row, samples, index * HOP));
    }

    fn fill(&self, row: &mut [f32], samples: &[f32], centre: usize) {
        let mut spectrum = [0.0; TRANSFORM];
        for (offset, (value, weight)) in spectrum.iter_mut().zip(&self.window).enumerate() {
            if let Some(at) = (centre + offset).checked_sub(WINDOW / 2).filter(|at| *at < samples.len()) {
                *value =
                    weight * (samples[at] - at.checked_sub(1).map_or(0.0, |before| PRE_EMPHASIS * samples[before]));
            }
        }
        self.fft.rdft(&mut spectrum);
        let power = |bin: usize| spectrum[2 * bin].powi(2) + spectrum[2 * bin + 1].powi(2);
        for (band, filter) in row.iter_mut().zip(&self.filters) {
            *band = (filter.iter().map(|&(bin, weight)| power(bin) * weight).sum::<f32>() + LEAST_POWER).ln();
        }
    }
}

/// Some of the rows, with each band scaled by its mean and deviation over all of them.
pub fn normalised(rows: &[f32], wanted: Range<usize>) -> Vec<f32> {
    let count = (rows.len() / BANDS) as f32;
    let (mut means, mut squares) = ([0.0; BANDS], [0.0; BANDS]);
    for row in rows.chunks(BANDS) {
        add_scaled(&mut means, row, count.recip());
    }
    for row in rows.chunks(BANDS) {
        for ((square, mean), value) in squares.iter_mut().zip(&means).zip(row) {
            *square += (value - mean).powi(2);
        }
    }
    let deviations = squares.map(|square| (square / (count - 1.0).max(1.0)).sqrt() + EPSILON);
    let values = rows[wanted.start * BANDS..wanted.end * BANDS].iter().enumerate();
    values.map(|(index, value)| (value - means[index % BANDS]) / deviations[index % BANDS]).collect()
}

/// A triangle of unit area on Slaney's scale, which is linear below 1 kHz. The first and last bins never count.
pub fn filter(band: usize, bands: usize, transform: usize) -> Vec<(usize, f32)> {
    let octave = 6.4_f32.ln() / 27.0;
    let highest = 15.0 + (HIGHEST_HERTZ / 1000.0).ln() / octave;
    let [low, peak, high] = [band, band + 1, band + 2].map(|edge| match highest * edge as f32 / (bands + 1) as f32 {
        mel @ ..15.0 => mel * 200.0 / 3.0,
        mel => 1000.0 * ((mel - 15.0) * octave).exp(),
    });
    let weight = |bin: usize| {
        let hertz = HIGHEST_HERTZ * bin as f32 / (transform / 2) as f32;
        ((hertz - low) / (peak - low)).min((high - hertz) / (high - peak)) * 2.0 / (high - low)
    };
    (1..transform / 2).map(|bin| (bin, weight(bin))).filter(|(_, weight)| *weight > 0.0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_made_bit_by_bit_equal_those_made_at_once() {
        let samples = Vec::from_iter((0..5000).map(|index| (index as f32 * 0.3).sin()));
        let (spectrogram, mut whole, mut grown) = (Spectrogram::new(), Vec::new(), Vec::new());
        spectrogram.extend(&mut whole, &samples);
        for end in [0, 100, 320, 1759, 1760, 5000] {
            spectrogram.extend(&mut grown, &samples[..end]);
        }
        assert_eq!((grown.len(), &grown), (31 * BANDS, &whole));
    }
}
