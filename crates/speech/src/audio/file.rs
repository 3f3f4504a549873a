//! Audio files: any usual format in, WAV out.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error as FormatError;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

use super::mixer::Mixer;
use super::{RATES, Resampler, to_pcm};
use crate::{Clip, Error, RATE};

const MAX_BYTES: u64 = 1 << 30;
const MAX_SECONDS: usize = 4 * 3600;
const HEAD_BYTES: u64 = 1 << 16;
const OPUS_RATE: u32 = 48_000;
const FORMATS: &str = "sayso reads WAV, FLAC, MP3, M4A, Ogg Vorbis and Ogg Opus. Convert it to one of those";

/// The file as 16 kHz mono. Its content decides the format. A file that was cut short gives what it holds.
pub fn read_file(path: &Path) -> Result<Vec<f32>, Error> {
    let samples = read_bytes(path).and_then(|bytes| samples_of(bytes, RATE));
    samples.map_err(|problem| Error::File(format!("cannot read {}: {problem}", path.display())))
}

/// The content of an audio file, as mono at `rate`.
pub(super) fn samples_of(bytes: Vec<u8>, rate: u32) -> Result<Vec<f32>, String> {
    // Damaged files are known to trip decoders.
    panic::catch_unwind(AssertUnwindSafe(|| decode(bytes, rate))).unwrap_or_else(|_| Err(damaged()))
}

/// Writes 16-bit mono at the clip's own rate. It never seeks, so the path may be a pipe.
pub fn write_wav(path: &Path, clip: &Clip) -> Result<(), Error> {
    let write = || -> Result<(), hound::Error> { Ok(std::fs::write(path, wav_bytes(&clip.samples, clip.rate)?)?) };
    write().map_err(|error| Error::File(format!("cannot write {}: {error}. Choose another path", path.display())))
}

pub(crate) fn wav_bytes(samples: &[f32], rate: u32) -> Result<Vec<u8>, hound::Error> {
    let format = hound::SampleFormat::Int;
    let spec = hound::WavSpec { channels: 1, sample_rate: rate, bits_per_sample: 16, sample_format: format };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec)?;
    samples.iter().try_for_each(|&sample| writer.write_sample(to_pcm(sample)))?;
    writer.finalize()?;
    Ok(bytes.into_inner())
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let too_large = || "it is over 1 GiB. Split or compress it".to_owned();
    let explain = |error: io::Error| format!("{error}. Check the path");
    let mut file = File::open(path).map_err(explain)?;
    let size = file.metadata().map_err(explain)?.len();
    if size > MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).map_err(explain)?;
    if wav_seconds(&bytes, size as usize).is_some_and(|seconds| seconds > MAX_SECONDS) {
        return Err(too_long());
    }
    file.take(MAX_BYTES).read_to_end(&mut bytes).map_err(explain)?;
    match bytes.len() as u64 {
        0 => Err("it is empty. Check that the recording was saved".to_owned()),
        1..=MAX_BYTES => Ok(bytes),
        _ => Err(too_large()),
    }
}

fn open(bytes: &[u8]) -> Result<Box<dyn FormatReader + '_>, String> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    symphonia::default::get_probe()
        .probe(&Default::default(), source, Default::default(), Default::default())
        .map_err(|_| format!("it is not audio in a known format, or its start is damaged. {FORMATS}"))
}

/// Counting packets takes little time and no memory, and unlike a compressed file's header it is never a guess.
fn is_too_long(reader: &mut dyn FormatReader) -> bool {
    let track = reader.default_track(TrackType::Audio);
    let rate = track.and_then(|track| track.codec_params.as_ref()?.audio()?.sample_rate);
    let Some((track, rate)) = track.map(|track| track.id).zip(rate) else { return false };
    let packets = std::iter::from_fn(|| reader.next_packet().ok()?).filter(|packet| packet.track_id == track);
    packets.map(|packet| packet.dur.get()).sum::<u64>() > MAX_SECONDS as u64 * u64::from(rate)
}

fn decode(mut bytes: Vec<u8>, rate: u32) -> Result<Vec<f32>, String> {
    mend_wav_lengths(&mut bytes);
    if is_too_long(&mut *open(&bytes)?) {
        return Err(too_long());
    }
    let mut reader = open(&bytes)?;
    let mut decoder = Decoder::for_track_of(&*reader)?;
    let mut output = Output { rate, ..Output::default() };
    let mut faults = false;
    loop {
        match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id != decoder.track => {}
            Ok(Some(packet)) => match decoder.decode(&packet) {
                Some(clip) => output.push(&clip)?,
                None => faults = true,
            },
            // Ogg files can be joined end to end.
            Err(FormatError::ResetRequired) => decoder = Decoder::for_track_of(&*reader)?,
            Ok(None) => break,
            Err(_) => {
                faults = true;
                break;
            }
        }
    }
    output.flush();
    if faults && output.samples.is_empty() { Err(damaged()) } else { Ok(output.samples) }
}

fn damaged() -> String {
    "it is damaged. Record or copy it again".to_owned()
}

fn too_long() -> String {
    format!("it is longer than {} hours. Split it", MAX_SECONDS / 3600)
}

/// A program that streams a WAV cannot go back to write its lengths, and leaves zeros or huge numbers there. RF64 keeps
/// them elsewhere, and at any size that we read is otherwise the same.
fn mend_wav_lengths(bytes: &mut [u8]) {
    let total = bytes.len();
    if let Some(data) = wav_chunk(bytes, total, b"data") {
        bytes[..4].copy_from_slice(b"RIFF");
        bytes[4..8].copy_from_slice(&(total as u32 - 8).to_le_bytes());
        bytes[data.start - 4..data.start].copy_from_slice(&(data.len() as u32).to_le_bytes());
    }
}

/// `head` is the start of a file of `total` bytes.
fn wav_seconds(head: &[u8], total: usize) -> Option<usize> {
    let format = wav_chunk(head, total, b"fmt ")?;
    let bytes_a_second = u32::from_le_bytes(*head.get(format.start + 8..)?.first_chunk()?);
    wav_chunk(head, total, b"data")?.len().checked_div(bytes_a_second as usize)
}

/// Where the chunk's content really lies.
pub(super) fn wav_chunk(head: &[u8], total: usize, name: &[u8; 4]) -> Option<Range<usize>> {
    if ![b"RIFF", b"RF64", b"BW64"].contains(&head.first_chunk()?) || head.get(8..12) != Some(b"WAVE") {
        return None;
    }
    let mut start = 20;
    loop {
        let header = head.get(start - 8..start)?;
        let mut length = u32::from_le_bytes(*header.last_chunk()?) as usize;
        if header.starts_with(b"data")
            && let Some(sizes) = head.get(20..36).filter(|_| head[12..].starts_with(b"ds64"))
        {
            length = u64::from_le_bytes(*sizes.last_chunk()?).min(total as u64) as usize;
        }
        if header.starts_with(name) {
            return Some(start..if length == 0 { total } else { total.min(start + length) });
        }
        start += 8 + length.next_multiple_of(2);
    }
}

struct Decoder {
    track: u32,
    codec: Codec,
    mixer: Mixer,
}

enum Codec {
    Opus(opus2::Decoder),
    Other(Box<dyn AudioDecoder>),
}

impl Decoder {
    fn for_track_of(reader: &dyn FormatReader) -> Result<Self, String> {
        let unknown = || format!("it holds no audio in a known encoding. {FORMATS}");
        let track = reader.default_track(TrackType::Audio).ok_or_else(unknown)?;
        let parameters: &AudioCodecParameters =
            track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(unknown)?;
        let codec = if parameters.codec != CODEC_ID_OPUS {
            let decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default());
            Codec::Other(decoder.map_err(|_| unknown())?)
        } else if parameters.channels.as_ref().is_some_and(|channels| channels.count() > 2) {
            return Err("it is Opus with more than two channels. Convert it to stereo".to_owned());
        } else {
            Codec::Opus(opus2::Decoder::new(OPUS_RATE, opus2::Channels::Stereo).map_err(|_| unknown())?)
        };
        Ok(Self { track: track.id, codec, mixer: Mixer::default() })
    }

    /// None if the packet is damaged.
    fn decode(&mut self, packet: &Packet) -> Option<Clip> {
        let mut interleaved = Vec::new();
        let (channels, rate) = match &mut self.codec {
            Codec::Opus(decoder) => {
                interleaved.resize(2 * decoder.get_nb_samples(&packet.data).ok()?, 0.0);
                let frames = decoder.decode_float(&packet.data, &mut interleaved, false).ok()?;
                interleaved.truncate(2 * frames.saturating_sub(packet.trim_end.get() as usize));
                interleaved.drain(..interleaved.len().min(2 * packet.trim_start.get() as usize));
                (2, OPUS_RATE)
            }
            Codec::Other(decoder) => {
                let audio = decoder.decode(packet).ok()?;
                audio.copy_to_vec_interleaved(&mut interleaved);
                (audio.spec().channels().count().max(1), audio.spec().rate())
            }
        };
        let samples = interleaved.chunks_exact(channels).map(|frame| self.mixer.mix(frame.iter().copied())).collect();
        Some(Clip { samples, rate })
    }
}

/// Gathers packets at our rate, even if theirs changes along the way.
#[derive(Default)]
struct Output {
    rate: u32,
    samples: Vec<f32>,
    resampler: Option<(u32, Resampler)>,
}

impl Output {
    fn push(&mut self, clip: &Clip) -> Result<(), String> {
        if !RATES.contains(&clip.rate) {
            return Err(format!("its sample rate is {} Hz. Convert it to a usual one, such as 16000", clip.rate));
        }
        if self.resampler.as_ref().is_some_and(|(rate, _)| *rate != clip.rate) {
            self.flush();
        }
        let (_, resampler) = self.resampler.get_or_insert_with(|| (clip.rate, Resampler::new(clip.rate, self.rate)));
        self.samples.extend(resampler.push(&clip.samples));
        if self.samples.len() > MAX_SECONDS * self.rate as usize {
            return Err(too_long());
        }
        Ok(())
    }

    fn flush(&mut self) {
        self.samples.extend(self.resampler.take().into_iter().flat_map(|(_, resampler)| resampler.finish()));
    }
}
