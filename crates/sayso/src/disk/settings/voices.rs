//! `[speech.voices]`, which chooses each language's voice, and `[voices.NAME]`, which describes outside engines.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use sayso_core::language::Language;
use sayso_core::speakable::Pronunciations;
use sayso_core::voices::{DEFAULT_VOICE, Pronunciation};
use sayso_speech::{EngineSettings, Engines, VOLUMES, built_in_voice, is_local_voice};
use serde::Deserialize;
use serde_json::Value;

use super::values::speech_language;
use super::{Settings, resolve};
use crate::disk::credentials;
use crate::disk::home::Home;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Voices {
    pub en: Option<String>,
    pub ko: Option<String>,
}

impl Voices {
    /// `None` until the user has chosen.
    pub fn of(&self, language: Language) -> Option<&str> {
        match language {
            Language::English => self.en.as_deref(),
            Language::Korean => self.ko.as_deref(),
        }
    }

    pub fn of_mut(&mut self, language: Language) -> &mut Option<String> {
        match language {
            Language::English => &mut self.en,
            Language::Korean => &mut self.ko,
        }
    }
}

impl Settings {
    pub(super) fn check_voices(&mut self, folder: &Path) -> Result<()> {
        ensure!(VOLUMES.contains(&self.speech.volume), "speech.volume must be from 0.1 to 2");
        for (written, spoken) in self.speech.say.clone() {
            let is_fit = Pronunciation { written: written.clone(), spoken: Some(spoken) }.is_fit();
            let name = sayso_core::secrets::redact(&written);
            ensure!(is_fit, "speech.say: give {name:?} a sound in words. Each has up to 60 letters, and no secret");
        }
        resolve_paths(&mut self.voices, folder);
        self.voice_engines = Engines::new(&self.voices)?;
        self.voice_engines.redact = sayso_core::secrets::redact;
        for language in Language::ALL {
            let Some(name) = self.speech.voices.of_mut(language) else { continue };
            *name = match name.trim() {
                DEFAULT_VOICE => built_in_voice(speech_language(language)).to_owned(),
                name => name.to_owned(),
            };
            let is_known = self.voice_engines.find(name).is_some() || is_local_voice(name);
            is_known.then_some(()).with_context(|| {
                format!(
                    "speech.voices.{}: {name:?} is not a voice. Name a Piper voice such as en_US-john-medium, an \
                     .onnx file, kokoro, espeak-ng, a preset such as supertonic, or a [voices.NAME] of your own",
                    language.code()
                )
            })?;
        }
        Ok(())
    }

    pub fn pronunciations(&self) -> Pronunciations {
        self.speech.say.iter().map(|(written, spoken)| (written.as_str(), spoken.as_str())).collect()
    }

    /// Tells the engines where the user's voice sample and keys are.
    pub(super) fn settle_voices(mut self, home: &Home) -> Self {
        let home = home.clone();
        self.voice_engines.sample = Some(home.voice_sample());
        self.voice_engines.find_key = Arc::new(move |name| {
            let key = credentials::find(&home, name).map_err(|error| format!("{error:#}"))?;
            Ok(key.map(|key| key.expose().to_owned()))
        });
        self
    }
}

/// Engines run in a temporary folder, so whatever is written as a path from here or from home is made absolute.
fn resolve_paths(voices: &mut BTreeMap<String, EngineSettings>, folder: &Path) {
    let absolute = |text: &mut String| *text = resolve(Path::new(text), folder).display().to_string();
    for engine in voices.values_mut() {
        engine.sample = engine.sample.as_deref().map(|sample| resolve(sample, folder));
        let programs = engine.program.first_mut().into_iter().chain(engine.command.iter_mut().flatten().take(1));
        programs.filter(|program| program.contains('/')).for_each(absolute);

        let values = engine.options.values_mut().chain(&mut engine.model).chain(&mut engine.voice).flat_map(strings);
        let words = engine.command.iter_mut().flatten().chain(&mut engine.program).chain(&mut engine.arguments);
        let is_relative = |text: &&mut String| ["~/", "./", "../"].iter().any(|start| text.starts_with(start));
        words.chain(engine.env.values_mut()).chain(values).filter(is_relative).for_each(absolute);
    }
}

fn strings(value: &mut Value) -> Vec<&mut String> {
    match value {
        Value::String(text) => vec![text],
        Value::Object(by_language) => by_language.values_mut().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
