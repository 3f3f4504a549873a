//! Text into sound.

mod espeak;
mod piper;
mod piper_files;
mod text;
mod trim;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::{Error, Language, Models};
use espeak::Espeak;
use piper::Piper;
use text::Phrase;
pub(crate) use text::SENTENCE_PAUSE;
use trim::Trim;

/// Speeds outside this range are taken as its nearest end.
pub const SPEEDS: RangeInclusive<f32> = 0.5..=2.5;

#[derive(Debug, Clone, Default)]
pub struct VoiceSettings {
    /// A Piper voice by name or `.onnx` path, or "espeak-ng". A language left out gets its default.
    pub by_language: BTreeMap<Language, String>,
}

/// A loaded voice for each language.
#[derive(Clone)]
pub struct Voices(Arc<BTreeMap<Language, Arc<dyn Voice>>>);

/// Mono sound at its own rate.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    pub samples: Vec<f32>,
    pub rate: u32,
}

/// A speech engine.
pub trait Voice: Send + Sync {
    fn rate(&self) -> u32;

    /// Says one sentence, or a part of a long one. Waiting for another program belongs in this call, and computing in
    /// the iterator: each of its steps takes a turn on the scheduler.
    fn speak(&self, phrase: &str, speed: f32) -> Result<Chunks<'_>, Error>;
}

pub type Chunks<'a> = Box<dyn Iterator<Item = Result<Vec<f32>, Error>> + 'a>;

impl Voices {
    /// Downloads what is missing, and returns once the voices are warm.
    pub fn load(models: &Models, settings: &VoiceSettings) -> Result<Self, Error> {
        let mut voices = BTreeMap::new();
        for language in Language::ALL {
            let name = settings.by_language.get(&language).map_or(default_voice(language), |name| name.trim());
            let voice: Arc<dyn Voice> = match name {
                espeak::PROGRAM => Arc::new(Espeak::new(language.code())?),
                name => Arc::new(Piper::load(models, name)?),
            };
            voices.insert(language, voice);
        }
        Ok(Self(Arc::new(voices)))
    }

    /// One engine for every language.
    pub fn only(voice: impl Voice + 'static) -> Self {
        let voice: Arc<dyn Voice> = Arc::new(voice);
        Self(Arc::new(Language::ALL.into_iter().map(|language| (language, voice.clone())).collect()))
    }

    /// The whole text at once. Empty if there is nothing to pronounce.
    pub fn render(&self, text: &str, language: Language, speed: f32) -> Result<Clip, Error> {
        let mut reading = self.read(text, language, speed);
        let mut clip = Clip { samples: Vec::new(), rate: reading.rate() };
        while reading.prepare()? {
            clip.samples.extend(reading.step()?);
        }
        Ok(clip)
    }

    pub(crate) fn read(&self, text: &str, language: Language, speed: f32) -> Reading<'_> {
        Reading {
            voice: &*self.0[&text::language_of(text, language)],
            speed: if speed.is_nan() { 1.0 } else { speed.clamp(*SPEEDS.start(), *SPEEDS.end()) },
            phrases: text::phrases(text).into_iter(),
            current: None,
        }
    }
}

impl fmt::Debug for Voices {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Voices").finish_non_exhaustive()
    }
}

fn default_voice(language: Language) -> &'static str {
    match language {
        Language::English => "en_US-ljspeech-medium",
        Language::Korean => espeak::PROGRAM,
    }
}

/// One text, on its way through a voice a step at a time.
pub(crate) struct Reading<'a> {
    voice: &'a dyn Voice,
    speed: f32,
    phrases: std::vec::IntoIter<Phrase>,
    current: Option<(Chunks<'a>, Trim)>,
}

impl Reading<'_> {
    pub fn rate(&self) -> u32 {
        self.voice.rate()
    }

    /// Whether there is a step left. May wait for another program.
    pub fn prepare(&mut self) -> Result<bool, Error> {
        if self.current.is_none()
            && let Some(phrase) = self.phrases.next()
        {
            let pause = if self.phrases.len() == 0 { Default::default() } else { phrase.pause.div_f32(self.speed) };
            self.current = Some((self.voice.speak(&phrase.text, self.speed)?, Trim::new(self.rate(), pause)));
        }
        Ok(self.current.is_some())
    }

    /// Computes the next stretch of sound, which may be empty.
    pub fn step(&mut self) -> Result<Vec<f32>, Error> {
        let Some((chunks, trim)) = &mut self.current else { return Ok(Vec::new()) };
        if let Some(chunk) = chunks.next() {
            return Ok(trim.push(&chunk?));
        }
        Ok(self.current.take().map(|(_, trim)| trim.finish()).unwrap_or_default())
    }
}
