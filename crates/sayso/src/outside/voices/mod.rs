//! The user's voices: loading the chosen ones, finding and keeping another, and the sample of their own.

mod finding;
mod recorder;
pub mod sample;

pub use finding::{candidate, find, label, listed, names, offer};
pub use recorder::Recorder;

use anyhow::Result;
use sayso_core::language::Language;
use sayso_core::voices::{Candidate, Loudness};
use sayso_speech::{Models, VOLUMES, VoiceSettings, Voices, built_in_voice};

use crate::disk::home::Home;
use crate::disk::settings::{self, Settings, speech_language};

/// About 3 dB.
const VOLUME_STEP: f32 = std::f32::consts::SQRT_2;

pub fn load(settings: &Settings, models: &Models) -> Result<Voices> {
    let chosen = |language| Some((speech_language(language), settings.speech.voices.of(language)?.to_owned()));
    let chosen = VoiceSettings { by_language: Language::ALL.into_iter().filter_map(chosen).collect() };
    Ok(Voices::load_among(&settings.voice_engines, models, &chosen, settings.speech.volume)?)
}

/// The language's voice according to the settings.
pub fn chosen(settings: &Settings, language: Language) -> &str {
    settings.speech.voices.of(language).unwrap_or(built_in_voice(speech_language(language)))
}

/// The label of a chosen voice that clones a file of its own, whatever has been recorded.
pub fn with_own_sample(settings: &Settings) -> Option<String> {
    let has_own = |voice: &&str| settings.voice_engines.find(voice).is_some_and(|(engine, _)| engine.has_own_sample());
    Language::ALL
        .into_iter()
        .map(|language| chosen(settings, language))
        .find(has_own)
        .map(|voice| label(settings, voice))
}

/// Makes the candidate speak in `voices`, or says why it cannot. Blocks, for minutes if a model is downloaded.
pub fn take_on(voices: &Voices, settings: &Settings, candidate: &Candidate) -> Result<()> {
    Ok(voices.choose(&settings.voice_engines, speech_language(candidate.language), &candidate.name)?)
}

pub fn save(home: &Home, candidate: &Candidate) -> Result<()> {
    settings::set(home, &[(&format!("speech.voices.{}", candidate.language.code()), candidate.name.as_str().into())])
}

/// One step from `volume`, unless it is at its limit. Steps are counted from 1, so that one can return there.
pub fn next_volume(volume: f32, loudness: Loudness) -> Option<f32> {
    let steps = volume.log(VOLUME_STEP).round() + if loudness == Loudness::Louder { 1.0 } else { -1.0 };
    let next = ((VOLUME_STEP.powf(steps) * 100.0).round() / 100.0).clamp(*VOLUMES.start(), *VOLUMES.end());
    (next != volume).then_some(next)
}

pub fn save_volume(home: &Home, volume: f32) -> Result<()> {
    settings::set(home, &[("speech.volume", ((f64::from(volume) * 100.0).round() / 100.0).into())])
}
