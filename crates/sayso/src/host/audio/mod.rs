//! Connects a room to the speech crate: one listener, one speaker, and the devices or pipe between them and the user.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result};
use sayso_core::effect::{Cue, Preference, VoiceOrder};
use sayso_core::grammar::Sensitivity;
use sayso_core::language::Language;
use sayso_core::room::Front;
use sayso_speech as speech;
use sayso_speech::audio::{Devices, Duplex, Notice, Pipe};
use sayso_speech::{Hearing, Listener, Models, Playback, Recognizer, Scheduler, Speaker, Vocabulary, Voices};
use tokio::sync::mpsc;

use crate::settings::Settings;

#[derive(Debug)]
pub enum Sound {
    Heard(Hearing),
    Played(Playback),
    Notice(Notice),
    HintsChanged,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transport {
    Devices,
    Pipe,
}

pub struct Audio {
    /// Audio flows for as long as this is kept.
    _transport: Box<dyn Send>,
    speaker: Speaker,
    speaks: bool,
    cues: bool,
    lines: HashSet<u64>,
    ear: Option<Ear>,
    models: Models,
    // Unbounded, since the audio threads must never wait; they produce only as fast as sound arrives.
    sender: mpsc::UnboundedSender<Sound>,
    sounds: mpsc::UnboundedReceiver<Sound>,
}

struct Ear {
    listener: Listener,
    settings: speech::RecognizerSettings,
    /// Counts changes of model, so that a slow download cannot undo a later change.
    changes: Arc<AtomicU64>,
    vocabulary: Option<Vocabulary>,
}

impl Audio {
    /// Returns with the models warm, or with `None` if the machine has no audio device.
    pub fn open(settings: &Settings, models: Models, transport: Transport) -> Result<Option<Self>> {
        let (inputs, outputs) = match transport {
            Transport::Devices => Devices::names(),
            Transport::Pipe => (vec![String::new()], Vec::new()),
        };
        let speech = &settings.speech;
        if inputs.is_empty() && outputs.is_empty() && speech.input.is_none() && speech.output.is_none() {
            return Ok(None);
        }
        let recognition = recognizer_settings(settings)?;
        let (voices, recognizer) = std::thread::scope(|scope| {
            let voices = scope.spawn(|| load_voices(settings, &models));
            let recognizer = (!inputs.is_empty()).then(|| Recognizer::load(&models, &recognition));
            (voices.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), recognizer.transpose())
        });
        let (voices, recognizer) = (voices?, recognizer?);

        let (sender, sounds) = mpsc::unbounded_channel();
        let scheduler = Scheduler::new();
        let speaker = Speaker::start(voices, scheduler.clone(), forward(&sender, Sound::Played));
        speaker.set_speed(speech.speed);
        let listen = speech::ListenSettings {
            language: recognition.language,
            patience: speech.patience,
            closing_word: speech.closing_word.clone(),
            sensitivity: sensitivity(speech.sensitivity),
            keep_audio: speech.keep_audio.clone(),
        };
        let listener = recognizer.map(|it| Listener::start(it, scheduler, listen, forward(&sender, Sound::Heard)));
        let feed = {
            let listener = listener.clone();
            move |samples: &[f32]| listener.iter().for_each(|listener| listener.feed(samples))
        };
        let duplex = Duplex { echo_cancellation: speech.echo_cancellation, half_duplex: speech.half_duplex };
        let notice = forward(&sender, Sound::Notice);
        let (hears, speaks, transport): (_, _, Box<dyn Send>) = match transport {
            Transport::Pipe => {
                let pipe = Pipe::start(std::io::stdin(), std::io::stdout(), duplex, speaker.clone(), feed, notice);
                (true, true, Box::new(pipe))
            }
            Transport::Devices => {
                let (input, output) = (speech.input.as_deref(), speech.output.as_deref());
                match Devices::open(input, output, duplex, speaker.clone(), feed, notice) {
                    Ok(devices) => (devices.has_input(), devices.has_output(), Box::new(devices)),
                    Err(speech::Error::NoAudioDevice) => return Ok(None),
                    Err(error) => return Err(error.into()),
                }
            }
        };
        let ear = listener.filter(|_| hears).map(|listener| Ear {
            listener,
            settings: recognition,
            changes: Arc::default(),
            vocabulary: None,
        });
        let (cues, lines) = (speech.cues && speaks, HashSet::new());
        Ok(Some(Self { _transport: transport, speaker, speaks, cues, lines, ear, models, sender, sounds }))
    }

    pub fn front(&self) -> Front {
        Front::Attended { hears: self.ear.is_some(), speaks: self.speaks }
    }

    pub(super) async fn next(audio: &mut Option<Self>) -> Option<Sound> {
        let audio = audio.as_mut()?;
        let sound = audio.sounds.recv().await?;
        if let Sound::Played(Playback::Finished { line, .. } | Playback::Failed { line, .. }) = &sound {
            audio.lines.remove(line);
        }
        Some(sound)
    }

    /// Begins to learn a project's names.
    pub(super) fn enter(&mut self, directory: &Path, names: Vec<String>, own: Vec<String>) {
        let hints_changed = forward(&self.sender, |()| Sound::HintsChanged);
        if let Some(ear) = &mut self.ear {
            ear.vocabulary = Some(Vocabulary::start(directory, &self.models, names, own, move || hints_changed(())));
        }
        self.update_hints();
    }

    /// Drops all that the last room had left to say.
    pub(super) fn start_over(&mut self) {
        self.lines.drain().for_each(|line| self.speaker.cancel(line));
        self.speaker.resume();
        self.expect_answer(false);
    }

    pub(super) fn order(&mut self, order: &VoiceOrder) {
        match order {
            VoiceOrder::Speak { line, text, language: spoken } => {
                self.lines.insert(line.0);
                self.speaker.say(line.0, text, language(*spoken));
            }
            VoiceOrder::Cancel(line) => {
                self.lines.remove(&line.0);
                self.speaker.cancel(line.0);
            }
            VoiceOrder::Pause => self.speaker.pause(),
            VoiceOrder::Resume => self.speaker.resume(),
            VoiceOrder::Cue(Cue::Heard) => self.cue(speech::Cue::Heard),
            VoiceOrder::Cue(Cue::Working) => self.cue(speech::Cue::Working),
        }
    }

    fn cue(&self, cue: speech::Cue) {
        if self.cues {
            self.speaker.cue(cue);
        }
    }

    pub(super) fn ready(&self) {
        self.cue(speech::Cue::Ready);
    }

    pub(super) fn prefer(&mut self, preference: Preference) {
        match (preference, &mut self.ear) {
            (Preference::Speed(speed), _) => self.speaker.set_speed(speed),
            (Preference::Sensitivity(wanted), Some(ear)) => ear.listener.set_sensitivity(sensitivity(wanted)),
            (Preference::Language(wanted), Some(ear)) => {
                ear.set_language(wanted.map(language), &self.models, forward(&self.sender, Sound::Heard));
            }
            (_, None) => {}
        }
    }

    fn listener(&self) -> impl Iterator<Item = &Listener> {
        self.ear.iter().map(|ear| &ear.listener)
    }

    pub(super) fn expect_answer(&self, expecting: bool) {
        self.listener().for_each(|listener| listener.expect_answer(expecting));
    }

    pub(super) fn set_muted(&self, muted: bool) {
        self.listener().for_each(|listener| listener.set_muted(muted));
    }

    pub(super) fn hold(&self, held: bool) {
        self.listener().for_each(|listener| listener.hold(held));
    }

    pub(super) fn end_of_input(&self) {
        self.listener().for_each(Listener::end_of_input);
    }

    fn vocabulary(&self) -> Option<&Vocabulary> {
        self.ear.as_ref()?.vocabulary.as_ref()
    }

    pub(super) fn update_hints(&self) {
        self.listener().zip(self.vocabulary()).for_each(|(listener, words)| listener.set_hints(words.hints()));
    }

    pub(super) fn restore(&self, heard: &str) -> String {
        self.vocabulary().map_or_else(|| heard.to_owned(), |vocabulary| vocabulary.restore(heard))
    }

    pub(super) fn learn(&self, word: &str) {
        self.vocabulary().into_iter().for_each(|vocabulary| vocabulary.learn(word));
    }

    /// The user may well say the names in this answer next, or those of files that the turn made.
    pub(super) fn answered(&self, text: &str) {
        if let Some(vocabulary) = self.vocabulary() {
            vocabulary.notice(text);
            vocabulary.refresh();
        }
    }
}

impl Ear {
    /// If the language calls for another model, the old one listens until the new one is warm.
    fn set_language(
        &mut self,
        language: Option<speech::Language>,
        models: &Models,
        tell: impl Fn(Hearing) + Send + 'static,
    ) {
        self.listener.set_language(language);
        let before = self.settings.model_name().to_owned();
        self.settings.language = language;
        if self.settings.model_name() == before {
            return;
        }
        let change = self.changes.fetch_add(1, Ordering::Relaxed) + 1;
        let (models, settings, listener, changes) =
            (models.clone(), self.settings.clone(), self.listener.clone(), self.changes.clone());
        std::thread::spawn(move || match Recognizer::load(&models, &settings) {
            Ok(recognizer) if changes.load(Ordering::Relaxed) == change => listener.set_recognizer(recognizer),
            Ok(_) => {}
            Err(error) => tell(Hearing::Trouble(format!("keeping the {before} model for listening: {error}"))),
        });
    }
}

fn forward<T, F: Fn(T) -> Sound>(sender: &mpsc::UnboundedSender<Sound>, wrap: F) -> impl Fn(T) + use<T, F> {
    let sender = sender.clone();
    move |event| drop(sender.send(wrap(event)))
}

pub fn recognizer_settings(settings: &Settings) -> Result<speech::RecognizerSettings> {
    let speech = &settings.speech;
    let key_in = |variable: &String| {
        std::env::var(variable).with_context(|| format!("speech.server.api_key_env names {variable}, which is not set"))
    };
    let server = speech.server.as_ref().map(|server| {
        let api_key = server.api_key_env.as_ref().map(key_in).transpose()?;
        anyhow::Ok(speech::Server { url: server.url.clone(), model: server.model.clone(), api_key })
    });
    Ok(speech::RecognizerSettings {
        model: speech.model.clone(),
        server: server.transpose()?,
        threads: speech.threads,
        language: settings.language.fixed().map(language),
    })
}

pub fn load_voices(settings: &Settings, models: &Models) -> Result<Voices> {
    let voices = &settings.speech.voices;
    let named = [(speech::Language::English, &voices.en), (speech::Language::Korean, &voices.ko)];
    let by_language = named.into_iter().filter_map(|(language, name)| Some((language, name.clone()?))).collect();
    Ok(Voices::load(models, &speech::VoiceSettings { by_language })?)
}

pub fn language(language: Language) -> speech::Language {
    match language {
        Language::English => speech::Language::English,
        Language::Korean => speech::Language::Korean,
    }
}

fn sensitivity(sensitivity: Sensitivity) -> speech::Sensitivity {
    match sensitivity {
        Sensitivity::Normal => speech::Sensitivity::Normal,
        Sensitivity::Conservative => speech::Sensitivity::Conservative,
    }
}
