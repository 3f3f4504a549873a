//! An audio file that is still arriving. Plain mono WAV is decoded as it comes, and anything else once it is whole.

use super::file::{samples_of, wav_chunk};
use super::{RATES, Resampler, from_pcm};

pub(crate) struct Arriving {
    bytes: Vec<u8>,
    rate: u32,
    /// Once it is known to be plain: how many of its samples have been read, and their way to our rate.
    plain: Option<(usize, Resampler)>,
}

impl Arriving {
    pub fn new(rate: u32) -> Self {
        Self { bytes: Vec::new(), rate, plain: None }
    }

    pub fn received(&self) -> usize {
        self.bytes.len()
    }

    pub fn push(&mut self, bytes: &[u8]) -> Vec<f32> {
        self.bytes.extend(bytes);
        let Some(data) = wav_chunk(&self.bytes, self.bytes.len(), b"data") else { return Vec::new() };
        if self.plain.is_none() {
            self.plain = self.plain_rate().map(|rate| (0, Resampler::new(rate, self.rate)));
        }
        let Some((read, resampler)) = &mut self.plain else { return Vec::new() };
        let pairs = self.bytes[data].as_chunks().0;
        let new = pairs.iter().skip(std::mem::replace(read, pairs.len()));
        resampler.push(&Vec::from_iter(new.map(|pair| from_pcm(i16::from_le_bytes(*pair)))))
    }

    /// The rest, or what it was if it was no sound.
    pub fn finish(self) -> Result<Vec<f32>, &'static str> {
        match self.plain {
            Some((1.., resampler)) => Ok(resampler.finish()),
            None if !self.bytes.is_empty() => match samples_of(self.bytes, self.rate) {
                Ok(samples) => Some(samples).filter(|samples| !samples.is_empty()).ok_or("no sound"),
                Err(_) => Err("something other than WAV, FLAC, MP3 or Ogg"),
            },
            _ => Err("no sound"),
        }
    }

    fn plain_rate(&self) -> Option<u32> {
        // Integers, one channel, the rate, and 16 bits.
        let format = self.bytes.get(wav_chunk(&self.bytes, self.bytes.len(), b"fmt ")?)?;
        let [1, 0, 1, 0, a, b, c, d, .., 16, 0] = *format.first_chunk::<16>()? else { return None };
        Some(u32::from_le_bytes([a, b, c, d])).filter(|rate| RATES.contains(rate))
    }
}
