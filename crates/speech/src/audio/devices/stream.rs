//! An open device. Its callbacks never block or allocate.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::thread::Thread;
use std::time::Duration;

use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{BufferSize, Device, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig, SupportedStreamConfig};
use rtrb::{Consumer, Producer, RingBuffer};

use super::choice::Direction;
use crate::RATE;
use crate::audio::mixer::Mixer;
use crate::audio::{RATES, Resampler, duration_of, samples_in};

pub(super) const INPUT_PERIOD: Duration = Duration::from_millis(30);
const OUTPUT_PERIOD: Duration = Duration::from_millis(15);
/// What a ring can hold. The one that plays is kept nearly empty.
const RING: Duration = Duration::from_secs(4);
pub(super) const BUILD_LIMIT: Option<Duration> = Some(Duration::from_secs(5));
/// Bounds on what a device may claim, so that a wrong figure cannot hold the conversation up.
const MAX_LATENCY: Duration = Duration::from_secs(1);
const MAX_APPETITE: Duration = Duration::from_millis(500);

pub(super) struct Opened {
    /// Runs until it is dropped.
    pub stream: Box<dyn Any>,
    pub health: Arc<StreamHealth>,
    pub tap: Tap,
    /// Output only.
    pub feed: Option<Box<dyn Feed>>,
}

/// What the microphone recorded, or what the loudspeaker really took, gaps and all.
pub(super) struct Tap {
    ring: Consumer<f32>,
    resampler: Resampler,
}

impl Tap {
    /// With the end that takes samples at `rate`.
    pub fn new(rate: u32) -> (Producer<f32>, Self) {
        let (passing, ring) = RingBuffer::new(samples_in(RING, rate));
        (passing, Self { ring, resampler: Resampler::new(rate, RATE) })
    }

    /// All that has come since the last call, at our rate.
    pub fn take(&mut self) -> Vec<f32> {
        let samples: Vec<f32> = self.ring.read_chunk(self.ring.slots()).into_iter().flatten().collect();
        self.resampler.push(&samples)
    }
}

/// Takes mono sound at the device's rate.
pub(super) trait Feed: Send {
    fn rate(&self) -> u32;

    /// How many samples it wants now, and how long until the first of them is heard.
    fn wanted(&self) -> (usize, Duration);

    fn push(&mut self, samples: &[f32]);
}

/// What a callback plays from.
struct Ring {
    rate: u32,
    ring: Producer<f32>,
    health: Arc<StreamHealth>,
}

impl Feed for Ring {
    fn rate(&self) -> u32 {
        self.rate
    }

    /// Stays two periods ahead of the device, unless it takes larger bites.
    fn wanted(&self) -> (usize, Duration) {
        let bite =
            duration_of(self.health.frames_wanted.load(Relaxed), self.rate).clamp(2 * OUTPUT_PERIOD, MAX_APPETITE);
        let queued = self.ring.buffer().capacity() - self.ring.slots();
        (samples_in(bite, self.rate).saturating_sub(queued), duration_of(queued, self.rate) + self.health.latency())
    }

    fn push(&mut self, samples: &[f32]) {
        samples.iter().for_each(|sample| _ = self.ring.push(*sample));
    }
}

#[derive(Default)]
pub(super) struct StreamHealth {
    pub failed: AtomicBool,
    pub callbacks: AtomicU64,
    /// Frames that the last callback asked for, or that a sound server is still waiting for.
    pub frames_wanted: AtomicUsize,
    /// From a callback until its first frame is heard.
    pub latency_micros: AtomicU64,
}

impl StreamHealth {
    pub fn latency(&self) -> Duration {
        Duration::from_micros(self.latency_micros.load(Relaxed)).min(MAX_LATENCY)
    }
}

/// Opens and starts the stream. Each callback wakes `worker`.
pub(super) fn open(
    device: &Device,
    supported: &SupportedStreamConfig,
    direction: Direction,
    worker: &Thread,
) -> Result<Opened, cpal::Error> {
    #[cfg(target_os = "linux")]
    if let Some(id) = device.id().ok().filter(|id| id.host() == cpal::HostId::PulseAudio) {
        // The server converts, so a microphone can be asked for just what is needed.
        let rate = if direction == Direction::Input { RATE } else { supported.sample_rate() };
        return super::pulse::open(id.id(), rate.clamp(*RATES.start(), *RATES.end()), direction, worker)
            .map_err(|error| cpal::Error::with_message(ErrorKind::DeviceNotAvailable, error.to_string()));
    }
    let period = if direction == Direction::Input { INPUT_PERIOD } else { OUTPUT_PERIOD };
    let short = BufferSize::Fixed(samples_in(period, supported.sample_rate()) as u32);
    let attempt = |format, buffer_size| {
        build_as(format, device, StreamConfig { buffer_size, ..supported.config() }, direction, worker)
    };
    // Not every driver extends the sign of 24-bit samples into their fourth byte, as cpal expects.
    let own = supported.sample_format();
    let preferred = if own == SampleFormat::I24 { SampleFormat::I32 } else { own };
    attempt(preferred, short).or_else(|_| attempt(own, BufferSize::Default))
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
    let (mut passing, tap) = Tap::new(rate);
    let (shared_health, mut feed) = (Arc::<StreamHealth>::default(), None);
    let (health, watched, worker) = (shared_health.clone(), shared_health.clone(), worker.clone());
    let on_error = move |error: cpal::Error| {
        let harmless = matches!(error.kind(), ErrorKind::Xrun | ErrorKind::RealtimeDenied | ErrorKind::DeviceChanged);
        watched.failed.fetch_or(!harmless, Relaxed);
    };

    let stream = if direction == Direction::Input {
        let mut mixer = Mixer::default();
        let record = move |data: &[T], _: &cpal::InputCallbackInfo| {
            for frame in data.chunks_exact(channels) {
                let _ = passing.push(mixer.mix(frame.iter().map(|sample| sample.to_sample())));
            }
            health.callbacks.fetch_add(1, Relaxed);
            worker.unpark();
        };
        device.build_input_stream(config, record, on_error, BUILD_LIMIT)?
    } else {
        let (ring, mut playing) = RingBuffer::new(samples_in(RING, rate));
        feed = Some(Box::new(Ring { rate, ring, health: health.clone() }) as Box<dyn Feed>);
        let play = move |data: &mut [T], info: &cpal::OutputCallbackInfo| {
            for frame in data.chunks_exact_mut(channels) {
                let sample: f32 = playing.pop().unwrap_or(0.0);
                // Beyond the front pair come the subwoofer and the surrounds.
                frame.fill(T::EQUILIBRIUM);
                frame[..channels.min(2)].fill(T::from_sample(sample.clamp(-1.0, 0.9999)));
                let _ = passing.push(sample);
            }
            let latency = info.timestamp().playback.saturating_duration_since(info.timestamp().callback);
            health.latency_micros.store(latency.as_micros() as u64, Relaxed);
            health.frames_wanted.store(data.len() / channels, Relaxed);
            health.callbacks.fetch_add(1, Relaxed);
            worker.unpark();
        };
        device.build_output_stream(config, play, on_error, BUILD_LIMIT)?
    };
    stream.play()?;
    Ok(Opened { stream: Box::new(stream), health: shared_health, tap, feed })
}
