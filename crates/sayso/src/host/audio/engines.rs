//! The speech models of a process, loaded once for all its rooms.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use sayso_core::language::Language;
use sayso_core::voices::Candidate;
use sayso_speech as speech;
use sayso_speech::{Models, Recognizer, RecognizerSettings, Scheduler, Voices};

use crate::disk::settings::{Settings, speech_language};
use crate::outside::downloads::Downloads;

#[derive(Clone, Default)]
pub struct Engines {
    pub downloads: Downloads,
    scheduler: Scheduler,
    voices: Arc<Mutex<SharedVoices>>,
    /// By their models' names: those that a room may still use.
    recognizers: Arc<Mutex<HashMap<String, Loading>>>,
}

/// Locked for as long as its model takes to download, which must not hold up a room that needs another.
type Loading = Arc<Mutex<Option<Recognizer>>>;

#[derive(Default)]
struct SharedVoices {
    loaded: Option<Voices>,
    /// Chosen before anybody wanted audio, and so since the settings were read.
    changes: Vec<Candidate>,
}

/// Models that are ready for use.
pub struct LoadedModels {
    pub(super) models: Models,
    pub(super) scheduler: Scheduler,
    pub(super) voices: Voices,
    pub(super) recognizer: Option<LoadedRecognizer>,
}

#[derive(Clone)]
pub(super) struct LoadedRecognizer {
    pub settings: RecognizerSettings,
    /// Not the one that the settings lead to, if that could not be had.
    pub model_name: String,
    pub recognizer: Recognizer,
}

impl Engines {
    /// Blocks, for minutes if a model has to be downloaded.
    pub fn warm(&self, settings: &Settings, hears: bool) -> Result<LoadedModels> {
        let (models, recognition) = (self.downloads.models()?, recognizer_settings(settings)?);
        let (voices, recognizer) = std::thread::scope(|scope| {
            let voices = scope.spawn(|| self.voices(settings, &models));
            let recognizer = hears.then(|| self.load(&recognition));
            (voices.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), recognizer.transpose())
        });
        Ok(LoadedModels { models, scheduler: self.scheduler.clone(), voices: voices?, recognizer: recognizer? })
    }

    fn voices(&self, settings: &Settings, models: &Models) -> Result<Voices> {
        let mut shared = self.voices.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(voices) = &shared.loaded {
            return Ok(voices.clone());
        }
        let mut settings = settings.clone();
        for change in &shared.changes {
            *settings.speech.voices.of_mut(change.language) = Some(change.name.clone());
        }
        Ok(shared.loaded.insert(crate::outside::voices::load(&settings, models)?).clone())
    }

    /// Changes the voice of every room. Blocks while it loads, unless no voice has been needed yet.
    pub fn change_voice(&self, settings: &Settings, candidate: &Candidate) -> Result<()> {
        let mut shared = self.voices.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(voices) = shared.loaded.clone() else {
            shared.changes.retain(|earlier| earlier.language != candidate.language);
            shared.changes.push(candidate.clone());
            return Ok(());
        };
        drop(shared);
        crate::outside::voices::take_on(&voices, settings, candidate)
    }

    /// The words in an audio file, and whether none can be missing. Blocks as [`Self::warm`] does.
    pub fn transcribe(
        &self,
        settings: &Settings,
        language: Option<Language>,
        file: &Path,
        hints: &[String],
    ) -> Result<(String, bool)> {
        let (samples, language) = (speech::audio::read_file(file)?, language.map(speech_language));
        let recognizer = self.load(&RecognizerSettings { language, ..recognizer_settings(settings)? })?.recognizer;
        let (text, gaps) = recognizer.transcribe_with_gaps(&samples, language, hints)?;
        Ok((text, gaps.is_empty()))
    }

    fn load(&self, settings: &RecognizerSettings) -> Result<LoadedRecognizer> {
        let load = |model: &RecognizerSettings| {
            let (settings, model_name) = (settings.clone(), model.model_name().to_owned());
            self.recognizer(model).map(|recognizer| LoadedRecognizer { settings, model_name, recognizer })
        };
        load(settings).or_else(|error| load(&settings.stand_in().ok_or(error)?))
    }

    pub(super) fn recognizer(&self, settings: &RecognizerSettings) -> Result<Recognizer> {
        let name = settings.model_name().to_owned();
        let loading = self.recognizers.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_default().clone();
        let mut loaded = loading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(recognizer) = &*loaded {
            return Ok(recognizer.clone());
        }
        Ok(loaded.insert(Recognizer::load(&self.downloads.models()?, settings)?).clone())
    }

    pub(super) fn drop_unused_recognizers(&self) {
        for loading in self.recognizers.lock().unwrap_or_else(PoisonError::into_inner).values() {
            if let Ok(mut loaded) = loading.try_lock() {
                loaded.take_if(|recognizer| !recognizer.is_shared());
            }
        }
    }
}

pub(super) fn has_parakeet() -> bool {
    Downloads::default().models().is_ok_and(|models| speech::has_parakeet(&models))
}

pub fn recognizer_settings(settings: &Settings) -> Result<speech::RecognizerSettings> {
    let speech = &settings.speech;
    let key_in = |variable: &String| {
        let key = settings.environment.text(variable).map(str::to_owned);
        key.with_context(|| format!("speech.server.api_key_env names {variable}, which is not set"))
    };
    let server = speech.server.as_ref().map(|server| {
        let api_key = server.api_key_env.as_ref().map(key_in).transpose()?;
        anyhow::Ok(speech::Server { url: server.url.clone(), model: server.model.clone(), api_key })
    });
    Ok(speech::RecognizerSettings {
        model: speech.model.clone(),
        server: server.transpose()?,
        threads: speech.threads,
        language: settings.language.fixed().map(speech_language),
        has_parakeet: has_parakeet(),
    })
}
