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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mangled_wav_gives_sound_in_range_and_the_same_however_it_arrives() {
        let wav = super::super::wav_bytes(&[0.5, -0.25, 0.0].repeat(20), 16_000).unwrap();
        let (format, sound) = (&wav[12..36], &wav[44..]);
        let sizes = [&[0; 8][..], &(sound.len() as u64).to_le_bytes(), &[0; 12]].concat();
        let rf64 = [&b"RF64\0\0\0\0WAVEds64\x1c\0\0\0"[..], &sizes, format, b"data\xff\xff\xff\xff", sound].concat();
        let stereo_floats = b"fmt \x10\0\0\0\x03\0\x02\0\x80\x3e\0\0\0\xf4\x01\0\x08\0\x20\0note\x01\0\0\0a\0";
        let examples = [wav.clone(), rf64, [&wav[..12], &stereo_floats[..], &wav[36..]].concat()];
        let hear = |pieces: &[&[u8]]| {
            let mut file = Arriving::new(16_000);
            let early = Vec::from_iter(pieces.iter().flat_map(|piece| file.push(piece)));
            file.finish().map(|rest| [early, rest].concat())
        };
        assert_eq!(examples.each_ref().map(|it| hear(&[it]).unwrap().len()), [60, 60, 15]);
        for mut dice in crate::mangle::cases(600) {
            let example = dice.pick(&examples);
            let bytes = dice.bytes(example);
            let (whole, in_pieces) = (hear(&[&bytes]), hear(&dice.pieces(&bytes)));
            // A resampler overshoots a little.
            assert!(whole.iter().flatten().all(|sample| sample.abs() < 3.0));
            assert_eq!(whole.map(|it| it.len()), in_pieces.map(|it| it.len()));
        }
    }
}
