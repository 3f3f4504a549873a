//! The short-time spectrum of the pitch's harmonics. Frames this small need no FFT, which rten would be built with.

use std::f32::consts::TAU;

use rten_tensor::NdTensor;

const WINDOW: usize = 20;
const HOP: usize = 5;
const BINS: usize = WINDOW / 2 + 1;

/// Each bin's magnitude and then each one's phase, over time. `samples` are already padded.
pub(crate) fn of(samples: &[f32]) -> NdTensor<f32, 3> {
    let frames = samples.windows(WINDOW).step_by(HOP);
    let mut spectrum = NdTensor::zeros([1, 2 * BINS, frames.len()]);
    for bin in 0..BINS {
        let waves: [(f32, f32); WINDOW] = std::array::from_fn(|at| {
            let hann = 0.5 - 0.5 * (TAU * at as f32 / WINDOW as f32).cos();
            let (sine, cosine) = (TAU * (bin * at % WINDOW) as f32 / WINDOW as f32).sin_cos();
            // The first bin and the last are real, whatever rounding would make of them.
            (hann * cosine, if bin % (BINS - 1) == 0 { 0.0 } else { -hann * sine })
        });
        for (time, frame) in frames.clone().enumerate() {
            let products = frame.iter().zip(&waves).map(|(sample, (cosine, sine))| (sample * cosine, sample * sine));
            let (real, imaginary) = products.fold((0.0_f32, 0.0_f32), |sum, it| (sum.0 + it.0, sum.1 + it.1));
            spectrum[[0, bin, time]] = (real * real + imaginary * imaginary).sqrt();
            spectrum[[0, BINS + bin, time]] = imaginary.atan2(real);
        }
    }
    spectrum
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    /// With -π there, the voice is quieter and whistles at 4,800 Hz.
    #[test]
    fn a_negative_level_has_the_phase_that_the_model_was_trained_on() {
        let spectrum = of(&[-0.5; WINDOW]);
        assert!((spectrum[[0, 0, 0]] - 5.0).abs() < 1e-5 && (spectrum[[0, 1, 0]] - 2.5).abs() < 1e-5);
        assert_eq!(spectrum[[0, BINS, 0]], PI);
    }
}
