//! Who speaks each language: the chosen voice, and the built-in one that takes over when that fails.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use super::cooldown::Cooldown;
use super::espeak::Espeak;
use super::kokoro::{self, Kokoro};
use super::outside::{self, Engines, Outside};
use super::piper::Piper;
use super::{Clip, ESPEAK, InHand, Reading, SPEEDS, Voice, VoiceSettings, built_in_voice, text};
use crate::{Cancel, Error, Language, Models};

/// How long a start waits for a worker. After that the built-in voice speaks until the worker is warm.
const WORKER_AWAITED: Duration = Duration::from_secs(15);
/// For a voice that fell behind, since a build seldom ends sooner.
const REST: Duration = Duration::from_secs(30);

/// A loaded voice for each language. Clones share them, and any change to them.
#[derive(Clone)]
pub struct Voices(Arc<Shared>);

/// A voice that failed. It does not speak again until it has passed a trial that nobody hears.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Replaced {
    pub voice: String,
    pub cause: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub text: &'a str,
    pub language: Language,
    pub speed: f32,
    pub hurried: bool,
    /// If someone hears it as it is made.
    pub in_hand: Option<InHand<'a>>,
    pub cancel: &'a Cancel,
}

struct Shared {
    models: Option<Models>,
    state: Mutex<State>,
    /// A lock of its own, which is held while one loads.
    built_in: Mutex<BTreeMap<Language, Arc<dyn Voice>>>,
}

#[derive(Default)]
struct State {
    volume: f32,
    /// As they were last given, for trials.
    engines: Engines,
    cooldown: Cooldown,
    chosen: BTreeMap<Language, Arc<LoadedVoice>>,
    replaced: Vec<Replaced>,
    /// The name that was last asked for, so that a slow download cannot undo a later choice.
    wanted: BTreeMap<Language, String>,
}

struct LoadedVoice {
    name: String,
    backend: Backend,
    /// It fell behind, and the built-in voice speaks for it.
    rests_until: Mutex<Option<Instant>>,
}

enum Backend {
    Local(Arc<dyn Voice>),
    Outside(Box<Outside>),
}

impl Voices {
    /// Downloads what is missing, and returns once the voices are warm.
    pub fn load(models: &Models, settings: &VoiceSettings) -> Result<Self, Error> {
        Self::load_among(&Engines::default(), models, settings, 1.0)
    }

    /// The same, where names may also be those of `engines`. A chosen voice that cannot be loaded is [`Replaced`].
    pub fn load_among(
        engines: &Engines,
        models: &Models,
        settings: &VoiceSettings,
        volume: f32,
    ) -> Result<Self, Error> {
        let voices = Self::unloaded(models, volume);
        voices.state().engines = engines.clone();
        for language in Language::ALL {
            let name = settings.by_language.get(&language).map(|name| name.trim());
            let name = name.filter(|name| *name != built_in_voice(language));
            match name.map(|name| (name, voices.open(engines, language, name))) {
                Some((_, Ok(chosen))) => voices.install(language, chosen),
                Some((_, Err(error @ Error::NotDownloaded(_)))) => return Err(error),
                Some((name, Err(error))) => {
                    let mut state = voices.state();
                    state.cooldown.voices.insert(language, name.to_owned());
                    state.report(engines.find(name).map_or(name, |(engine, _)| &engine.label), error.to_string());
                }
                None => {}
            }
            match voices.chosen(language) {
                Some(chosen) if matches!(chosen.backend, Backend::Local(_)) => {}
                Some(chosen) => {
                    // Ready before it is needed. If it is missing, that matters only then.
                    drop(voices.built_in(language));
                    voices.warm_up(chosen);
                }
                None => voices.built_in(language).map(drop)?,
            }
        }
        Ok(voices)
    }

    /// Each built-in voice loads when it is first needed.
    pub fn unloaded(models: &Models, volume: f32) -> Self {
        Self::new(Some(models.clone()), volume, BTreeMap::new())
    }

    /// One engine for every language.
    pub fn only(voice: impl Voice + 'static) -> Self {
        let voice: Arc<dyn Voice> = Arc::new(voice);
        Self::new(None, 1.0, Language::ALL.into_iter().map(|language| (language, voice.clone())).collect())
    }

    fn new(models: Option<Models>, volume: f32, built_in: BTreeMap<Language, Arc<dyn Voice>>) -> Self {
        let state = Mutex::new(State { volume, ..State::default() });
        Self(Arc::new(Shared { models, state, built_in: Mutex::new(built_in) }))
    }

    pub fn volume(&self) -> f32 {
        self.state().volume
    }

    /// For lines that are made from now on.
    pub fn set_volume(&self, volume: f32) {
        self.state().volume = volume;
    }

    /// Changes a language's voice, once the new one has shown that it works. That may take as long as a download.
    pub fn choose(&self, engines: &Engines, language: Language, name: &str) -> Result<(), Error> {
        self.state().wanted.insert(language, name.to_owned());
        self.state().engines = engines.clone();
        let chosen = self.audition(engines, language, name)?;
        if self.state().wanted.get(&language).is_some_and(|wanted| wanted != name) {
            return Err(Error::Voice(format!("another voice was asked for while {name} was loading")));
        }
        self.install(language, chosen);
        Ok(())
    }

    /// Waits for any worker that was too slow to be waited for at the start, until it is warm or has failed.
    pub fn wait_until_warm(&self) {
        while self.state().chosen.values().filter_map(|chosen| chosen.outside()).any(|outside| !outside.is_warm()) {
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// The name of the voice that speaks the language now.
    pub fn speaking(&self, language: Language) -> String {
        self.chosen(language).map_or_else(|| built_in_voice(language).to_owned(), |chosen| chosen.name.clone())
    }

    /// The failures that nobody has yet been told of.
    pub fn take_replaced(&self) -> Vec<Replaced> {
        std::mem::take(&mut self.state().replaced)
    }

    /// The whole text at once. Empty if there is nothing to pronounce.
    pub fn render(&self, text: &str, language: Language, speed: f32) -> Result<Clip, Error> {
        let line = Request { text, language, speed, hurried: false, in_hand: None, cancel: &Cancel::new() };
        self.perform(line, |reading| reading.into_clip())
    }

    /// Hands the line's reading to `play`; and if the chosen voice fails, that of the built-in voice.
    pub(crate) fn perform<T>(&self, line: Request, play: impl Fn(Reading) -> Result<T, Error>) -> Result<T, Error> {
        self.try_the_failed();
        let (language, volume) = (text::language_of(line.text, line.language), self.volume());
        let speed = if line.speed.is_nan() { 1.0 } else { line.speed.clamp(*SPEEDS.start(), *SPEEDS.end()) };
        if let Some(chosen) = self.chosen(language) {
            let reading = match &chosen.backend {
                Backend::Local(_) if line.in_hand.is_some_and(|in_hand| chosen.rests(in_hand())) => None,
                Backend::Local(voice) => Some(Reading::by(&**voice, line.text, speed, volume).giving_way(line.in_hand)),
                Backend::Outside(outside) => (outside.takes(line.text, line.hurried))
                    .then(|| Reading::of(outside.say(line.text, speed, line.cancel), outside::RATE, volume)),
            };
            match reading.map(&play) {
                Some(Err(_)) if line.in_hand.is_some() && chosen.is_behind() => {
                    tracing::info!("the voice fell behind, so the built-in one speaks");
                    *chosen.rests_until() = Some(Instant::now() + REST);
                }
                Some(Err(error)) if chosen.name != built_in_voice(language) => self.replace(&chosen, error.to_string()),
                Some(result) => return result,
                None => {}
            }
        }
        play(Reading::by(&*self.built_in(language)?, line.text, speed, volume))
    }

    /// In the background, so that no line waits for a voice that is still broken.
    fn try_the_failed(&self) {
        let Some(failed) = self.state().cooldown.begin_trial(Instant::now()) else { return };
        let (voices, engines) = (self.clone(), self.state().engines.clone());
        thread::spawn(move || {
            for (language, name) in failed {
                let Ok(chosen) = voices.audition(&engines, language, &name) else { continue };
                let mut state = voices.state();
                // The user may have chosen another meanwhile.
                if state.cooldown.voices.get(&language) == Some(&name) {
                    state.install(language, chosen);
                }
            }
            voices.state().cooldown.end_trial(engines.first_rest, Instant::now());
        });
    }

    fn audition(&self, engines: &Engines, language: Language, name: &str) -> Result<LoadedVoice, Error> {
        let chosen = self.open(engines, language, name)?;
        match &chosen.backend {
            Backend::Local(voice) => voice.audition()?,
            Backend::Outside(outside) => {
                outside.audition().map_err(|cause| Error::Voice(format!("{} {cause}", outside.label())))?
            }
        }
        Ok(chosen)
    }

    fn open(&self, engines: &Engines, language: Language, name: &str) -> Result<LoadedVoice, Error> {
        let backend = match engines.find(name) {
            Some((engine, speaker)) => {
                let others: Vec<_> = self.state().chosen.values().cloned().collect();
                let sibling = others.iter().filter_map(|other| other.outside()).find(|other| other.runs(engine));
                Backend::Outside(Box::new(Outside::new(engines, engine, speaker, language, sibling)?))
            }
            None if name == built_in_voice(language) => Backend::Local(self.built_in(language)?),
            None => Backend::Local(self.local(language, name)?),
        };
        Ok(LoadedVoice { name: name.to_owned(), backend, rests_until: Mutex::default() })
    }

    fn local(&self, language: Language, name: &str) -> Result<Arc<dyn Voice>, Error> {
        Ok(match (name, &self.0.models) {
            (ESPEAK, _) | (_, None) => Arc::new(Espeak::new(language.code())?),
            (name, Some(models)) if let Some(speaker) = kokoro::speaker_of(name) => {
                if language != Language::English {
                    return Err(Error::Voice(format!(
                        "Kokoro does not speak {language:?}. Choose another voice for it"
                    )));
                }
                // Ready to take over at once.
                self.built_in(language)?;
                Arc::new(Kokoro::load(models, speaker)?)
            }
            (name, Some(models)) => Arc::new(Piper::load(models, name)?),
        })
    }

    fn built_in(&self, language: Language) -> Result<Arc<dyn Voice>, Error> {
        let mut loaded = self.0.built_in.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(voice) = loaded.get(&language) {
            return Ok(voice.clone());
        }
        let voice = self.local(language, built_in_voice(language))?;
        loaded.insert(language, voice.clone());
        Ok(voice)
    }

    fn install(&self, language: Language, chosen: LoadedVoice) {
        let old = self.state().install(language, chosen);
        // Ending a worker takes a moment, which is not spent under the lock.
        drop(old);
    }

    fn warm_up(&self, chosen: Arc<LoadedVoice>) {
        let (voices, (done, warm)) = (self.clone(), mpsc::channel::<()>());
        thread::spawn(move || {
            if let Some(outside) = chosen.outside()
                && let Err(cause) = outside.warm_up()
            {
                voices.replace(&chosen, format!("{} {cause}", outside.label()));
            }
            drop(done);
        });
        let _ = warm.recv_timeout(WORKER_AWAITED);
    }

    /// An engine that fails in one language is given up in all, so that there is one notice and one wait.
    fn replace(&self, failed: &Arc<LoadedVoice>, cause: String) {
        let is_same = |chosen: &Arc<LoadedVoice>| {
            let engines = chosen.outside().zip(failed.outside());
            Arc::ptr_eq(chosen, failed) || engines.is_some_and(|(one, other)| one.label() == other.label())
        };
        let mut state = self.state();
        if state.chosen.values().any(|chosen| Arc::ptr_eq(chosen, failed)) {
            let State { chosen, cooldown, .. } = &mut *state;
            let given_up = chosen.extract_if(.., |_, chosen| is_same(chosen));
            cooldown.voices.extend(given_up.map(|(language, chosen)| (language, chosen.name.clone())));
            state.report(failed.outside().map_or(&failed.name, |outside| outside.label()), cause);
        }
    }

    fn chosen(&self, language: Language) -> Option<Arc<LoadedVoice>> {
        self.state().chosen.get(&language).cloned()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// Returns the voice that it replaces.
    fn install(&mut self, language: Language, chosen: LoadedVoice) -> Option<Arc<LoadedVoice>> {
        self.cooldown.voices.remove(&language);
        self.chosen.insert(language, Arc::new(chosen))
    }

    fn report(&mut self, voice: &str, cause: String) {
        if self.replaced.iter().all(|earlier| earlier.voice != voice) {
            self.cooldown.rest(self.engines.first_rest, Instant::now());
            self.replaced.push(Replaced { voice: voice.to_owned(), cause });
        }
    }
}

impl LoadedVoice {
    fn is_behind(&self) -> bool {
        matches!(&self.backend, Backend::Local(voice) if voice.is_behind())
    }

    /// It returns only after a silence, so that an answer changes its voice once at most.
    fn rests(&self, in_hand: Duration) -> bool {
        let mut until = self.rests_until();
        until.take_if(|until| *until <= Instant::now() && in_hand.is_zero());
        until.is_some()
    }

    fn rests_until(&self) -> MutexGuard<'_, Option<Instant>> {
        self.rests_until.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn outside(&self) -> Option<&Outside> {
        match &self.backend {
            Backend::Outside(outside) => Some(outside),
            Backend::Local(_) => None,
        }
    }
}

impl fmt::Debug for Voices {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Voices").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
