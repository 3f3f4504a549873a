//! An open device. Its callbacks never block or allocate.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::thread::Thread;
use std::time::Duration;

use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{
    BufferSize, Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig, SupportedStreamConfig,
};
use rtrb::{Consumer, Producer, RingBuffer};

use super::choice::Direction;
use crate::RATE;
use crate::audio::{RATES, Resampler, mix_down, samples_in};

const INPUT_PERIOD: Duration = Duration::from_millis(30);
pub(super) const OUTPUT_PERIOD: Duration = Duration::from_millis(15);
/// What a ring can hold. The one that plays is kept nearly empty.
const RING: Duration = Duration::from_secs(4);
const BUILD_LIMIT: Option<Duration> = Some(Duration::from_secs(5));

pub(super) struct Opened {
    pub stream: Stream,
    pub vitals: Arc<Vitals>,
    pub tap: Tap,
    /// Output only.
    pub feed: Option<Feed>,
}

/// What the microphone recorded, or what the loudspeaker really took, gaps and all.
pub(super) struct Tap {
    ring: Consumer<f32>,
    resampler: Resampler,
}

impl Tap {
    /// All that has come since the last call, at our rate.
    pub fn take(&mut self) -> Vec<f32> {
        let samples: Vec<f32> = self.ring.read_chunk(self.ring.slots()).into_iter().flatten().collect();
        self.resampler.push(&samples)
    }
}

/// Takes mono sound at the device's rate.
pub(super) struct Feed {
    pub rate: u32,
    pub ring: Producer<f32>,
    pub vitals: Arc<Vitals>,
}

#[derive(Default)]
pub(super) struct Vitals {
    pub failed: AtomicBool,
    pub callbacks: AtomicU64,
    /// Frames that the last callback asked for.
    pub appetite: AtomicUsize,
    /// From a callback until its first frame is heard.
    pub latency_micros: AtomicU64,
}

/// Opens and starts the stream. Each callback wakes `worker`.
pub(super) fn open(
    device: &Device,
    supported: &SupportedStreamConfig,
    direction: Direction,
    worker: &Thread,
) -> Result<Opened, cpal::Error> {
    let period = if direction == Direction::Input { INPUT_PERIOD } else { OUTPUT_PERIOD };
    let short = BufferSize::Fixed(samples_in(period, supported.sample_rate()) as u32);
    let attempt = |format, buffer_size| {
        build_as(format, device, StreamConfig { buffer_size, ..supported.config() }, direction, worker)
    };
    // PulseAudio does not extend the sign of 24-bit samples into their fourth byte, as cpal expects.
    let own = supported.sample_format();
    let preferred = if own == SampleFormat::I24 { SampleFormat::I32 } else { own };
    let opened = attempt(preferred, short).or_else(|_| attempt(own, BufferSize::Default))?;
    opened.stream.play()?;
    Ok(opened)
}

fn build_as(
    format: SampleFormat,
    device: &Device,
    config: StreamConfig,
    direction: Direction,
    worker: &Thread,
) -> Result<Opened, cpal::Error> {
    let unsupported = || cpal::Error::with_message(ErrorKind::UnsupportedConfig, "its sample format is not supported");
    let build = match format {
        _ if !RATES.contains(&config.sample_rate) || config.channels == 0 => return Err(unsupported()),
        SampleFormat::I8 => build::<i8>,
        SampleFormat::I16 => build::<i16>,
        SampleFormat::I24 => build::<cpal::I24>,
        SampleFormat::I32 => build::<i32>,
        SampleFormat::U8 => build::<u8>,
        SampleFormat::U16 => build::<u16>,
        SampleFormat::U24 => build::<cpal::U24>,
        SampleFormat::U32 => build::<u32>,
        SampleFormat::F32 => build::<f32>,
        SampleFormat::F64 => build::<f64>,
        _ => return Err(unsupported()),
    };
    build(device, config, direction, worker)
}

fn build<T>(device: &Device, config: StreamConfig, direction: Direction, worker: &Thread) -> Result<Opened, cpal::Error>
where
    T: SizedSample + FromSample<f32>,
    f32: FromSample<T>,
{
    let (rate, channels) = (config.sample_rate, usize::from(config.channels));
    let (mut passing, passed) = RingBuffer::new(samples_in(RING, rate));
    let (shared_vitals, mut feed) = (Arc::<Vitals>::default(), None);
    let (vitals, watched, worker) = (shared_vitals.clone(), shared_vitals.clone(), worker.clone());
    let on_error = move |error: cpal::Error| {
        let harmless = matches!(error.kind(), ErrorKind::Xrun | ErrorKind::RealtimeDenied | ErrorKind::DeviceChanged);
        watched.failed.fetch_or(!harmless, Relaxed);
    };

    let stream = if direction == Direction::Input {
        let record = move |data: &[T], _: &cpal::InputCallbackInfo| {
            for frame in data.chunks_exact(channels) {
                let _ = passing.push(mix_down(frame.iter().map(|sample| sample.to_sample())));
            }
            vitals.callbacks.fetch_add(1, Relaxed);
            worker.unpark();
        };
        device.build_input_stream(config, record, on_error, BUILD_LIMIT)?
    } else {
        let (ring, mut playing) = RingBuffer::new(samples_in(RING, rate));
        feed = Some(Feed { rate, ring, vitals: vitals.clone() });
        let play = move |data: &mut [T], info: &cpal::OutputCallbackInfo| {
            for frame in data.chunks_exact_mut(channels) {
                let sample: f32 = playing.pop().unwrap_or(0.0);
                // Beyond the front pair come the subwoofer and the surrounds.
                frame.fill(T::EQUILIBRIUM);
                frame[..channels.min(2)].fill(T::from_sample(sample.clamp(-1.0, 0.9999)));
                let _ = passing.push(sample);
            }
            let latency = info.timestamp().playback.saturating_duration_since(info.timestamp().callback);
            vitals.latency_micros.store(latency.as_micros() as u64, Relaxed);
            vitals.appetite.store(data.len() / channels, Relaxed);
            vitals.callbacks.fetch_add(1, Relaxed);
            worker.unpark();
        };
        device.build_output_stream(config, play, on_error, BUILD_LIMIT)?
    };
    Ok(Opened { stream, vitals: shared_vitals, tap: Tap { ring: passed, resampler: Resampler::new(rate, RATE) }, feed })
}
