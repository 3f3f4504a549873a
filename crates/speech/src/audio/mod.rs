//! Sound in and out: devices, pipes and files.

mod arriving;
mod devices;
mod echo;
mod file;
mod mixer;
mod pipe;
mod resample;

use std::ops::RangeInclusive;
use std::time::Duration;

pub(crate) use arriving::Arriving;
pub use devices::Devices;
pub use echo::EchoGuard;
pub(crate) use file::wav_bytes;
pub use file::{read_file, write_wav};
pub use pipe::Pipe;
pub use resample::Resampler;

/// The sample rates that a file, a voice or a device may have.
pub const RATES: RangeInclusive<u32> = 4_000..=384_000;

/// How our own voice is kept out of the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Duplex {
    pub echo_cancellation: bool,
    /// Input is silence while we speak, and briefly after.
    pub half_duplex: bool,
}

impl Default for Duplex {
    fn default() -> Self {
        Self { echo_cancellation: true, half_duplex: false }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    InputEnded,
    OutputClosed,
    /// The microphone is open, but gives only exact zeros.
    SilentMicrophone,
    Lost {
        device: String,
    },
    Restored {
        device: String,
    },
}

pub(crate) const fn samples_in(duration: Duration, rate: u32) -> usize {
    (duration.as_micros() * rate as u128 / 1_000_000) as usize
}

pub(crate) fn duration_of(samples: usize, rate: u32) -> Duration {
    Duration::from_secs_f64(samples as f64 / f64::from(rate))
}

/// The mean of the squares.
pub(crate) fn energy(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len().max(1) as f32
}

pub fn from_pcm(sample: i16) -> f32 {
    f32::from(sample) / 32768.0
}

pub fn to_pcm(sample: f32) -> i16 {
    (sample * 32768.0).round() as i16
}
