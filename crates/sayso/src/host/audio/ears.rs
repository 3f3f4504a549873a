//! A room's listeners, one for each speaker, all kept to the same settings.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sayso_speech::{Hearing, Language, ListenSettings, Listener, Recognizer, RecognizerSettings, Scheduler};
use tokio::sync::mpsc::UnboundedSender;

use super::engines::{LoadedRecognizer, has_parakeet};
use super::{Engines, SeatId, Sound};

/// Tells one speaker's words from another's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct EarId {
    pub(super) seat: SeatId,
    number: u64,
}

#[derive(Clone)]
pub(super) struct Ears(Arc<Mutex<State>>);

pub(super) struct State {
    pub settings: ListenSettings,
    pub hints: Vec<String>,
    pub vocabulary: Option<sayso_speech::Vocabulary>,
    pub muted: bool,
    pub held: bool,
    pub expecting_answer: bool,
    pub recording: bool,
    /// Only this seat's microphones are heard.
    pub seat: Option<SeatId>,
    model: Option<(RecognizerSettings, Recognizer, Scheduler)>,
    /// The name of the model that is in use, or on its way.
    wanted_model: String,
    listeners: Vec<(EarId, Listener)>,
    opened: u64,
    sounds: UnboundedSender<Sound>,
}

/// One speaker's way into a room. When its last clone is dropped, their utterance ends.
#[derive(Clone)]
pub struct Microphone(Arc<Plugged>);

struct Plugged {
    id: EarId,
    listener: Option<Listener>,
    is_abandoned: Arc<AtomicBool>,
    ears: Ears,
}

impl Microphone {
    /// Takes 16 kHz mono. A turn ends only on silence that is fed too.
    pub fn feed(&self, samples: &[f32]) {
        if let Some(listener) = &self.0.listener {
            listener.feed(samples);
        }
    }

    /// Sound is missing at this point, so the words around it approve nothing.
    pub fn lose_audio(&self) {
        if let Some(listener) = &self.0.listener {
            listener.lose_audio();
        }
    }

    pub(super) fn allow_stalls(&self) {
        if let Some(listener) = &self.0.listener {
            listener.allow_stalls();
        }
    }

    /// For sound that a network can hold up. Whoever calls this must end the microphone if none comes for long.
    pub fn wait_out_stalls(&self) {
        if let Some(listener) = &self.0.listener {
            listener.wait_out_stalls();
        }
    }

    /// What has not been delivered yet never will be. Half of a sentence can mean the opposite of the whole.
    pub fn abandon(&self) {
        self.0.is_abandoned.store(true, Ordering::Relaxed);
    }
}

impl Drop for Plugged {
    fn drop(&mut self) {
        // Its speaker may have been about to go on.
        if let Some(listener) = &self.listener {
            listener.lose_audio();
        }
        self.ears.unplug(|id| id == self.id);
    }
}

impl Ears {
    pub fn new(settings: ListenSettings, sounds: UnboundedSender<Sound>) -> Self {
        Self(Arc::new(Mutex::new(State {
            settings,
            hints: Vec::new(),
            vocabulary: None,
            muted: false,
            held: false,
            expecting_answer: false,
            recording: false,
            seat: None,
            model: None,
            wanted_model: String::new(),
            listeners: Vec::new(),
            opened: 0,
            sounds,
        })))
    }

    /// The first model stays: it may be the one that the room's language has called for since.
    pub fn offer_model(&self, loaded: LoadedRecognizer, scheduler: Scheduler) {
        let mut state = self.state();
        if state.model.is_none() {
            state.wanted_model = loaded.model_name;
            state.model = Some((loaded.settings, loaded.recognizer, scheduler));
        }
    }

    pub fn microphone(&self, seat: SeatId) -> Microphone {
        let mut state = self.state();
        state.opened += 1;
        let (id, sounds) = (EarId { seat, number: state.opened }, state.sounds.clone());
        let is_abandoned = Arc::new(AtomicBool::new(false));
        let listener = state.model.clone().map(|(_, recognizer, scheduler)| {
            let is_abandoned = is_abandoned.clone();
            let tell = move |hearing| {
                let is_void = matches!(hearing, Hearing::Final { .. }) && is_abandoned.load(Ordering::Relaxed);
                drop(sounds.send(Sound::Heard(id, if is_void { Hearing::Discarded } else { hearing })));
            };
            Listener::start(recognizer, scheduler, state.settings.clone(), tell)
        });
        if let Some(listener) = &listener {
            listener.set_hints(state.hints.clone());
            listener.set_vocabulary(state.vocabulary.clone());
            listener.expect_answer(state.expecting_answer);
            listener.set_recording(state.recording);
            state.open_or_close(id, listener);
            state.listeners.push((id, listener.clone()));
        }
        Microphone(Arc::new(Plugged { id, listener, is_abandoned, ears: self.clone() }))
    }

    /// What they have heard so far is still delivered.
    pub fn unplug(&self, which: impl Fn(EarId) -> bool) {
        self.state().listeners.extract_if(.., |(id, _)| which(*id)).for_each(|(_, listener)| listener.end_of_input());
    }

    /// Changes a setting for microphones to come, and tells those that are there.
    pub fn change(&self, note: impl FnOnce(&mut State), tell: impl Fn(&Listener)) {
        let mut state = self.state();
        note(&mut state);
        state.listeners.iter().for_each(|(_, listener)| tell(listener));
    }

    /// Changes who is heard: `muted`, `held` or `seat`.
    pub fn switch(&self, note: impl FnOnce(&mut State)) {
        let mut state = self.state();
        note(&mut state);
        state.listeners.iter().for_each(|(id, listener)| state.open_or_close(*id, listener));
    }

    pub fn set_language(&self, language: Option<Language>, engines: &Engines) {
        self.change(|state| state.settings.language = language, |listener| listener.set_language(language));
        self.fit_model(engines);
    }

    /// What a model would be chosen by now. `None` while nobody is heard.
    pub fn model_settings(&self) -> Option<RecognizerSettings> {
        let state = self.state();
        let (settings, ..) = state.model.as_ref()?;
        Some(RecognizerSettings { language: state.settings.language, has_parakeet: has_parakeet(), ..settings.clone() })
    }

    /// If the language or a download calls for another model, the old one listens until the new one is warm.
    pub fn fit_model(&self, engines: &Engines) {
        engines.drop_unused_recognizers();
        let Some(wanted) = self.model_settings() else { return };
        let name = wanted.model_name().to_owned();
        // One that cannot be loaded is not tried over and over.
        if std::mem::replace(&mut self.state().wanted_model, name.clone()) == name {
            return;
        }
        let (ears, engines) = (self.clone(), engines.clone());
        std::thread::spawn(move || {
            // The old one may not know the language at all.
            for settings in wanted.stand_in().iter().chain([&wanted]) {
                // This can take minutes, so the state is not locked yet.
                let loaded = engines.recognizer(settings);
                ears.state().take_on(loaded, &wanted);
            }
        });
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn take_on(&mut self, loaded: anyhow::Result<Recognizer>, wanted: &RecognizerSettings) {
        let Some((settings, recognizer, _)) = &mut self.model else { return };
        match loaded {
            // The language has changed again during a slow download.
            _ if self.wanted_model != wanted.model_name() => {}
            Ok(loaded) => {
                self.listeners.iter().for_each(|(_, listener)| listener.set_recognizer(loaded.clone()));
                (*settings, *recognizer) = (wanted.clone(), loaded);
            }
            Err(error) => {
                let message = format!("keeping the present model for listening: {error}");
                let nobody = EarId { seat: SeatId::LOCAL, number: 0 };
                drop(self.sounds.send(Sound::Heard(nobody, Hearing::Trouble(message))));
            }
        }
    }

    fn open_or_close(&self, id: EarId, listener: &Listener) {
        let is_seated = self.seat == Some(id.seat);
        if !is_seated {
            listener.lose_audio();
        }
        listener.set_muted(self.muted || !is_seated);
        listener.hold(self.held && is_seated);
    }
}
