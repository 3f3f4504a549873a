//! Smart Turn: judges by the sound of the last words whether the speaker has finished.

use std::f32::consts::PI;
use std::path::Path;
use std::sync::Arc;

use realfft::RealFftPlanner;
use rten::{Model, RunOptions, ThreadPool};
use rten_tensor::{NdTensor, Tensor};

use crate::detector::millis;
use crate::{Error, Models};

const REPOSITORY: &str = "pipecat-ai/smart-turn-v3";
const FILE: &str = "smart-turn-v3.2-cpu.onnx";
const HEARD: usize = Intonation::HEARD;
const WINDOW: usize = 400;
const HOP: usize = 160;
const BANDS: usize = 80;

pub struct Intonation {
    model: Model,
    threads: Arc<ThreadPool>,
}

impl Intonation {
    /// It takes Whisper's spectrogram of this much sound.
    pub(crate) const HEARD: usize = millis(8000);

    /// Downloads its 9 MB if they can be had. Turns end without it too, so a failure is only logged.
    pub fn fetch(models: &Models) {
        if let Err(error) = models.fetch(REPOSITORY, FILE) {
            tracing::info!("turns will end by their words alone: {error}");
        }
    }

    /// `None` unless it has been fetched.
    pub(crate) fn find(models: &Models) -> Option<Self> {
        let path = models.clone().offline().fetch(REPOSITORY, FILE).ok()?;
        Self::load(&path).inspect_err(|error| tracing::warn!("{error}")).ok()
    }

    pub fn load(path: &Path) -> Result<Self, Error> {
        let model = Model::load_file(path)
            .map_err(|error| Error::Model(format!("cannot load {}: {error}. Delete it", path.display())))?;
        Ok(Self { model, threads: Arc::new(ThreadPool::with_num_threads(1)) })
    }

    /// From 0 to 1: the chance that the turn is over. `samples` end a little after the last word.
    pub fn finished(&self, samples: &[f32]) -> Option<f32> {
        let features = NdTensor::from_data([1, BANDS, HEARD / HOP], spectrogram(samples));
        let options = RunOptions::default().with_thread_pool(Some(self.threads.clone()));
        let chance = self.model.run_one(features.into(), Some(options));
        let chance = chance.inspect_err(|error| tracing::warn!("Smart Turn failed: {error}")).ok()?;
        Tensor::<f32>::try_from(chance).ok()?.into_data().pop()
    }
}

/// Band by band.
fn spectrogram(samples: &[f32]) -> Vec<f32> {
    let last = &samples[samples.len().saturating_sub(HEARD)..];
    let sound = [&vec![0.0; HEARD - last.len()], last].concat();
    let mean = sound.iter().sum::<f32>() / HEARD as f32;
    let deviation = (sound.iter().map(|sample| (sample - mean).powi(2)).sum::<f32>() / HEARD as f32 + 1e-7).sqrt();
    // The sound is mirrored at both ends.
    let sample = |at: usize| (sound[HEARD - 1 - at.abs_diff(WINDOW / 2).abs_diff(HEARD - 1)] - mean) / deviation;

    let hann = Vec::from_iter((0..WINDOW).map(|at| (PI * at as f32 / WINDOW as f32).sin().powi(2)));
    let filters = Vec::from_iter((0..BANDS).map(|band| sayso_parakeet::mel_filter(band, BANDS, WINDOW)));
    let transform = RealFftPlanner::new().plan_fft_forward(WINDOW);
    let (mut spectrum, mut bands) = (transform.make_output_vec(), vec![0.0; BANDS * HEARD / HOP]);
    for column in 0..HEARD / HOP {
        let mut window = Vec::from_iter(hann.iter().enumerate().map(|(at, weight)| weight * sample(column * HOP + at)));
        transform.process(&mut window, &mut spectrum).expect("both have the transform's own lengths");
        for (row, filter) in bands.chunks_mut(HEARD / HOP).zip(&filters) {
            let power: f32 = filter.iter().map(|&(bin, weight)| spectrum[bin].norm_sqr() * weight).sum();
            row[column] = power.max(1e-10).log10();
        }
    }
    let floor = bands.iter().copied().fold(f32::MIN, f32::max) - 8.0;
    bands.into_iter().map(|band| (band.max(floor) + 4.0) / 4.0).collect()
}
