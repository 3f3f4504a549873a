//! A frame of sound as bytes: an Opus packet, or s16le for a browser that has no Opus of its own.

use anyhow::Result;
use opus2::{Application, Bitrate, Channels, Decoder, Encoder};
use sayso_speech::RATE;
use sayso_speech::audio::{from_pcm, to_pcm};

pub const OUTPUT_RATE: u32 = 24_000;
const INPUT_FRAME: usize = RATE as usize / 50;
const BITS_PER_SECOND: i32 = 32_000;
const PACKET_BYTES: usize = BITS_PER_SECOND as usize / 8 / 50;

pub struct Packer(Option<Encoder>);
pub struct Unpacker(Option<Decoder>);

pub fn pair(opus: bool) -> Result<(Packer, Unpacker)> {
    if !opus {
        return Ok((Packer(None), Unpacker(None)));
    }
    // It looks 2.5 ms ahead, and the other modes 6.5.
    let mut encoder = Encoder::new(OUTPUT_RATE, Channels::Mono, Application::LowDelay)?;
    encoder.set_bitrate(Bitrate::Bits(BITS_PER_SECOND))?;
    // Packets whose size follows the speech give words away, even under TLS.
    encoder.set_vbr(false)?;
    Ok((Packer(Some(encoder)), Unpacker(Some(Decoder::new(RATE, Channels::Mono)?))))
}

impl Packer {
    pub fn pack(&mut self, samples: &[f32]) -> Option<Vec<u8>> {
        match &mut self.0 {
            Some(encoder) => encoder.encode_vec_float(samples, PACKET_BYTES).ok(),
            None => Some(samples.iter().flat_map(|&sample| to_pcm(sample).to_le_bytes()).collect()),
        }
    }
}

impl Unpacker {
    /// `None` unless it is 20 ms of sound.
    pub fn unpack(&mut self, bytes: &[u8]) -> Option<Vec<f32>> {
        let Some(decoder) = &mut self.0 else {
            let samples = bytes.as_chunks().0.iter().map(|&pair| from_pcm(i16::from_le_bytes(pair)));
            return (bytes.len() == 2 * INPUT_FRAME).then(|| samples.collect());
        };
        let mut samples = vec![0.0; INPUT_FRAME];
        (decoder.decode_float(bytes, &mut samples, false).ok()? == INPUT_FRAME).then_some(samples)
    }
}
