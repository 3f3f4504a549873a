//! Connects a room to the speech crate. The user sits at this machine's devices or pipe, or at the end of a [`AudioLink`].

mod ears;
mod engines;
mod link;
mod local;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use sayso_core::effect::{Cue, Preference, SpeechOrder};
use sayso_core::grammar::Sensitivity;
use sayso_core::recognizer_offer::RecognizerNews;
use sayso_core::secrets::redact;
use sayso_core::voices::News;
use sayso_speech as speech;
use sayso_speech::audio::Notice;
use sayso_speech::{Hearing, Models, Playback, Speaker, Vocabulary, Voices};
use tokio::sync::{mpsc, watch};

use ears::Ears;
pub use ears::{EarId, Microphone};
pub use engines::{Engines, LoadedModels, recognizer_settings};
pub use link::AudioLink;
pub use local::{LocalAudio, Transport, Wiring};

use crate::disk::settings::{Settings, speech_language};

#[derive(Debug)]
pub enum Sound {
    Heard(EarId, Hearing),
    Played(Playback),
    Notice(Notice),
    HintsChanged,
    Voices(News),
    Recognizer(RecognizerNews),
    HungUp(SeatId),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct SeatId(u64);

impl SeatId {
    const LOCAL: Self = Self(0);
}

pub struct Audio {
    engines: Engines,
    voices: Option<Voices>,
    /// The last one holds the audio. This machine's own waits beneath a line, for when that hangs up.
    seats: Vec<Seat>,
    lines_lent: u64,
    ears: Ears,
    speaking: HashSet<EarId>,
    cues: bool,
    speed: f32,
    lines: HashSet<u64>,
    words: Words,
    // Unbounded, since the audio threads must never wait; they produce only as fast as sound arrives.
    sender: mpsc::UnboundedSender<Sound>,
    sounds: mpsc::UnboundedReceiver<Sound>,
}

struct Seat {
    id: SeatId,
    speaker: Speaker,
    hears: bool,
    speaks: bool,
    is_pipe: bool,
    /// Audio flows for as long as this is kept.
    _transport: Box<dyn Send>,
}

/// A project's names, which are learned only once somebody can say them.
#[derive(Default)]
struct Words {
    wanted: Option<Names>,
    models: Option<Models>,
    vocabulary: Option<Vocabulary>,
    /// The side tasks' names.
    tasks: Vec<String>,
}

pub(super) struct Names {
    pub directory: PathBuf,
    pub agents_and_projects: Vec<String>,
    pub own: Vec<String>,
}

impl Audio {
    /// With nobody to hear or to speak to yet.
    pub fn new(settings: &Settings, engines: Engines) -> Self {
        let (speech, (sender, sounds)) = (&settings.speech, mpsc::unbounded_channel());
        let listen = speech::ListenSettings {
            language: settings.language.fixed().map(speech_language),
            patience: speech.patience,
            closing_word: speech.closing_word.clone(),
            sensitivity: sensitivity(speech.sensitivity),
            keep_audio: speech.keep_audio.clone(),
        };
        Self {
            engines,
            voices: None,
            seats: Vec::new(),
            lines_lent: 0,
            ears: Ears::new(listen, sender.clone()),
            speaking: HashSet::new(),
            cues: speech.cues,
            speed: speech.speed,
            lines: HashSet::new(),
            words: Words::default(),
            sender,
            sounds,
        }
    }

    pub fn wiring(&self) -> Wiring {
        Wiring { engines: self.engines.clone(), ears: self.ears.clone(), sounds: self.sender.clone() }
    }

    /// Returns with the models warm. On a machine with no audio device it does nothing.
    pub fn open_local(&mut self, settings: &Settings, transport: Transport) -> Result<()> {
        if let Some(LocalAudio { seat, warm }) = self.wiring().open_local(settings, transport)? {
            self.equip(&seat.speaker, warm);
            self.seats.push(seat);
        }
        Ok(())
    }

    /// Puts these in the place of this machine's devices. Returns whether the audio changed hands: a line keeps it.
    pub(super) fn change_local(&mut self, local: Option<LocalAudio>) -> bool {
        let is_lent = self.seats.last().is_some_and(|seat| seat.id != SeatId::LOCAL);
        let changes_hands = !is_lent && (local.is_some() || !self.seats.is_empty());
        if changes_hands {
            self.silence();
        }
        self.seats.retain(|seat| seat.id != SeatId::LOCAL);
        if let Some(LocalAudio { seat, warm }) = local {
            self.equip(&seat.speaker, warm);
            self.seats.insert(0, seat);
        }
        if changes_hands {
            self.reseat(None);
        }
        changes_hands
    }

    /// Takes the audio from whoever holds it.
    pub(super) fn lend(&mut self, warm: LoadedModels) -> AudioLink {
        self.lines_lent += 1;
        let (id, speaker, (holding, held)) =
            (SeatId(self.lines_lent), self.wiring().connect(&warm), watch::channel(()));
        self.equip(&speaker, warm);
        let seat = Seat {
            id,
            speaker: speaker.clone(),
            hears: true,
            speaks: true,
            is_pipe: false,
            _transport: Box::new(holding),
        };
        self.reseat(Some(seat));
        AudioLink { seat: id, speaker, ears: self.ears.clone(), sounds: self.sender.clone(), held }
    }

    /// Whether that line held the audio.
    pub(super) fn hang_up(&mut self, line: SeatId) -> bool {
        let held = self.seats.last().is_some_and(|seat| seat.id == line);
        if held {
            self.reseat(None);
        }
        held
    }

    fn reseat(&mut self, line: Option<Seat>) {
        self.silence();
        self.seats.retain(|seat| seat.id == SeatId::LOCAL);
        self.seats.extend(line);
        let seat = self.seats.last().map(|seat| seat.id);
        self.ears.switch(|ears| (ears.seat, ears.held) = (seat, false));
        self.speaking.clear();
        self.learn_names();
    }

    fn equip(&mut self, speaker: &Speaker, warm: LoadedModels) {
        if warm.recognizer.is_some() {
            self.words.models = Some(warm.models);
        }
        self.voices = Some(warm.voices);
        speaker.set_speed(self.speed);
    }

    pub fn hears(&self) -> bool {
        self.seats.last().is_some_and(|seat| seat.hears)
    }

    pub fn speaks(&self) -> bool {
        self.seats.last().is_some_and(|seat| seat.speaks)
    }

    /// Whether a program holds the audio.
    pub(super) fn is_piped(&self) -> bool {
        self.seats.last().is_some_and(|seat| seat.is_pipe)
    }

    pub(super) fn would_gain_by_parakeet(&self) -> bool {
        self.hears() && self.ears.model_settings().is_some_and(|it| it.would_gain_by_parakeet())
    }

    pub(super) fn fit_recognizer(&self) {
        self.ears.fit_model(&self.engines);
    }

    /// The way back to the room, for a thread that fetches a recogniser.
    pub(super) fn recognizer_news(&self) -> impl Fn(RecognizerNews) + use<> {
        forward(&self.sender, Sound::Recognizer)
    }

    /// Whether this machine's own microphone is open, or will be again.
    pub(super) fn has_local_microphone(&self) -> bool {
        self.seats.first().is_some_and(|seat| seat.id == SeatId::LOCAL && seat.hears)
    }

    pub(super) fn is_anyone_speaking(&self) -> bool {
        !self.speaking.is_empty()
    }

    pub(super) fn close(&mut self) {
        self.seats.clear();
        self.words = Words::default();
    }

    pub(super) async fn next(&mut self) -> Option<Sound> {
        loop {
            let sound = self.sounds.recv().await?;
            match &sound {
                Sound::Played(Playback::Finished { line, .. } | Playback::Failed { line, .. }) => {
                    self.lines.remove(line);
                }
                Sound::Heard(ear, Hearing::Started { .. }) => drop(self.speaking.insert(*ear)),
                Sound::Heard(ear, Hearing::Final { .. } | Hearing::Discarded) => drop(self.speaking.remove(ear)),
                // A caller or a terminal that leaves does not end the room's input.
                Sound::Heard(ear, Hearing::Ended)
                    if ear.seat != SeatId::LOCAL || !self.seats.first().is_some_and(|seat| seat.is_pipe) =>
                {
                    continue;
                }
                _ => {}
            }
            return Some(sound);
        }
    }

    /// Begins to learn a project's names.
    pub(super) fn enter(&mut self, names: Names) {
        (self.words.wanted, self.words.vocabulary) = (Some(names), None);
        self.learn_names();
    }

    fn learn_names(&mut self) {
        if let Some(models) = self.words.models.clone().filter(|_| self.hears()) {
            self.vocabulary(&models);
        }
    }

    /// Begins to learn the project's names, unless that has begun.
    pub(super) fn vocabulary(&mut self, models: &Models) -> Option<Vocabulary> {
        if let Some(Names { directory, agents_and_projects, own }) = self.words.wanted.take() {
            let changed = forward(&self.sender, |()| Sound::HintsChanged);
            self.words.vocabulary =
                Some(Vocabulary::start(&directory, models, agents_and_projects, own, move || changed(())));
        }
        self.favour_tasks();
        self.update_hints();
        self.words.vocabulary.clone()
    }

    /// Drops all that the last room had left to say.
    pub(super) fn start_over(&mut self) {
        self.silence();
        self.expect_answer(false);
        self.set_recording(false);
    }

    fn silence(&mut self) {
        let Some(Seat { speaker, .. }) = self.seats.last() else { return };
        self.lines.drain().for_each(|line| speaker.cancel(line));
        speaker.resume();
    }

    pub(super) fn order(&mut self, order: &SpeechOrder) {
        let Some(Seat { speaker, .. }) = self.seats.last() else { return };
        match order {
            SpeechOrder::Speak { line, text, language: spoken, hurried } => {
                self.lines.insert(line.0);
                let say = if *hurried { Speaker::remark } else { Speaker::say };
                say(speaker, line.0, text, speech_language(*spoken));
            }
            SpeechOrder::Cancel(line) => {
                self.lines.remove(&line.0);
                speaker.cancel(line.0);
            }
            SpeechOrder::Pause => speaker.pause(),
            SpeechOrder::Resume => speaker.resume(),
            SpeechOrder::Cue(Cue::Heard) => self.cue(speech::Cue::Heard),
            SpeechOrder::Cue(Cue::Working) => self.cue(speech::Cue::Working),
        }
    }

    fn cue(&self, cue: speech::Cue) {
        if let Some(seat) = self.seats.last().filter(|seat| seat.speaks && self.cues) {
            seat.speaker.cue(cue);
        }
    }

    pub(super) fn ready(&self) {
        self.cue(speech::Cue::Ready);
    }

    pub(super) fn prefer(&mut self, preference: Preference) {
        match preference {
            Preference::Speed(speed) => {
                self.speed = speed;
                self.seats.iter().for_each(|seat| seat.speaker.set_speed(speed));
            }
            Preference::Sensitivity(wanted) => {
                let wanted = sensitivity(wanted);
                self.ears.change(|ears| ears.settings.sensitivity = wanted, |ear| ear.set_sensitivity(wanted));
            }
            Preference::Notify(_) => {}
            Preference::Language(wanted) => self.ears.set_language(wanted.map(speech_language), &self.engines),
        }
    }

    pub(super) fn expect_answer(&self, expecting: bool) {
        self.ears.change(|ears| ears.expecting_answer = expecting, |ear| ear.expect_answer(expecting));
    }

    pub(super) fn set_recording(&self, recording: bool) {
        self.ears.change(|ears| ears.recording = recording, |ear| ear.set_recording(recording));
    }

    /// `None` until this room has had audio.
    pub(super) fn voices(&self) -> Option<&Voices> {
        self.voices.as_ref()
    }

    pub(super) fn engines(&self) -> Engines {
        self.engines.clone()
    }

    /// The way back to the room, for a thread that loads a voice.
    pub(super) fn voice_news(&self) -> impl Fn(News) + use<> {
        forward(&self.sender, Sound::Voices)
    }

    pub(super) fn set_muted(&self, muted: bool) {
        self.ears.switch(|ears| ears.muted = muted);
    }

    pub(super) fn hold(&self, held: bool) {
        self.ears.switch(|ears| ears.held = held);
    }

    pub(super) fn end_of_input(&self) {
        self.ears.unplug(|ear| ear.seat == SeatId::LOCAL);
    }

    pub(super) fn update_hints(&self) {
        let words = &self.words.vocabulary;
        self.ears.change(|ears| ears.vocabulary.clone_from(words), |ear| ear.set_vocabulary(words.clone()));
        if let Some(hints) = self.words.vocabulary.as_ref().map(Vocabulary::hints) {
            self.ears.change(|ears| ears.hints.clone_from(&hints), |ear| ear.set_hints(hints.clone()));
        }
    }

    pub(super) fn expect_tasks<'a>(&mut self, names: impl Iterator<Item = &'a String> + Clone) {
        if !names.clone().eq(&self.words.tasks) {
            self.words.tasks = names.cloned().collect();
            self.favour_tasks();
        }
    }

    fn favour_tasks(&self) {
        if let Some(vocabulary) = &self.words.vocabulary {
            vocabulary.favour(self.words.tasks.clone());
        }
    }

    pub(super) fn restore(&self, heard: &str) -> String {
        self.words.vocabulary.as_ref().map_or_else(|| heard.to_owned(), |vocabulary| vocabulary.restore(heard))
    }

    pub(super) fn learn(&mut self, word: &str) {
        if let Some(vocabulary) = &self.words.vocabulary {
            vocabulary.learn(word);
        }
        if let Some(names) = &mut self.words.wanted {
            names.own.push(word.to_owned());
        }
    }

    /// The user may well say the names in this answer next, or those of files that the turn made.
    pub(super) fn answered(&self, text: &str) {
        if let Some(vocabulary) = &self.words.vocabulary {
            // They become hints, which a speech server is sent.
            vocabulary.notice(&redact(text));
            vocabulary.refresh();
        }
    }
}

fn forward<T, F: Fn(T) -> Sound>(sender: &mpsc::UnboundedSender<Sound>, wrap: F) -> impl Fn(T) + use<T, F> {
    let sender = sender.clone();
    move |event| drop(sender.send(wrap(event)))
}

fn sensitivity(sensitivity: Sensitivity) -> speech::Sensitivity {
    match sensitivity {
        Sensitivity::Normal => speech::Sensitivity::Normal,
        Sensitivity::Conservative => speech::Sensitivity::Conservative,
    }
}
