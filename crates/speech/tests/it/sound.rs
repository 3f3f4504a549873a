//! Sounds, voices and measures that the tests of speaking and audio share.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use sayso_speech::{Chunks, Error, Models, Playback, RATE, Scheduler, Speaker, Voice, VoiceSettings, Voices, audio};

/// Only ever reached by a test that has failed.
pub const DEADLINE: Duration = Duration::from_secs(120);
pub const SECOND: usize = RATE as usize;

pub fn models() -> Models {
    Models::new(std::env::var_os("SAYSO_MODELS").map(PathBuf::from), |_| {}).unwrap()
}

pub fn voices() -> Voices {
    static VOICES: LazyLock<Voices> = LazyLock::new(|| Voices::load(&models(), &VoiceSettings::default()).unwrap());
    VOICES.clone()
}

/// Piper with its randomness off, so that every run hears the same.
pub fn steady_voices(speaker: &str) -> Voices {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("steady.onnx");
    let fetch = |ending| {
        let file = format!("en/en_US/{speaker}/medium/en_US-{speaker}-medium.{ending}");
        models().fetch("rhasspy/piper-voices", &file).unwrap()
    };
    let json = std::fs::read(fetch("onnx.json")).unwrap();
    let mut description: serde_json::Value = serde_json::from_slice(&json).unwrap();
    description["inference"] = serde_json::json!({ "noise_scale": 0, "length_scale": 1, "noise_w": 0 });
    std::fs::write(model.with_added_extension("json"), description.to_string()).unwrap();
    std::fs::copy(fetch("onnx"), &model).unwrap();

    let settings =
        VoiceSettings { by_language: [(sayso_speech::Language::English, model.display().to_string())].into() };
    Voices::load(&models(), &settings).unwrap()
}

pub fn request_path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(format!("../../bench/requests/{name}.wav"))
}

pub fn request(name: &str) -> Vec<f32> {
    audio::read_file(&request_path(name)).unwrap()
}

/// Says a number as that many tenths of a second of one level, all at once. Anything else fails.
pub struct Hum;

impl Hum {
    pub const RATE: u32 = 22_050;
    pub const LEVEL: f32 = 0.5;
}

impl Voice for Hum {
    fn rate(&self) -> u32 {
        Self::RATE
    }

    fn speak(&self, phrase: &str, speed: f32) -> Result<Chunks<'_>, Error> {
        let tenths: f32 = phrase.trim_end_matches('.').parse().map_err(|_| Error::Voice("not a number".to_owned()))?;
        Ok(Box::new([Ok(vec![Self::LEVEL; (tenths * Self::RATE as f32 / 10.0 / speed) as usize])].into_iter()))
    }
}

pub fn speaker_with(voices: Voices) -> (Speaker, Receiver<Playback>) {
    let (sender, events) = crossbeam_channel::unbounded();
    (Speaker::start(voices, Scheduler::new(), move |event| drop(sender.send(event))), events)
}

/// The event that ends the next line.
pub fn next_end(events: &Receiver<Playback>) -> Playback {
    let mut events = std::iter::repeat_with(|| events.recv_timeout(DEADLINE).expect("a line never ended"));
    events.find(|event| !matches!(event, Playback::Started { .. })).unwrap()
}

#[track_caller]
pub fn until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < DEADLINE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

pub fn energy(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample * sample).sum()
}

/// The correlation of two sounds as they are aligned: 1 for the same shape, near 0 for unrelated ones. It leaves out
/// the hiss of an "s", whose shape no lossy format or shift by half a sample keeps.
pub fn likeness(a: &[f32], b: &[f32]) -> f32 {
    let [a, b]: [Vec<f32>; 2] = [a, b].map(|sound| sound.windows(6).step_by(3).map(|w| w.iter().sum()).collect());
    a.iter().zip(&b).map(|(a, b)| a * b).sum::<f32>() / (energy(&a) * energy(&b)).sqrt().max(f32::MIN_POSITIVE)
}
