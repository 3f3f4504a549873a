//! Turns what is heard and played into the room's inputs.

use std::time::Instant;

use sayso_core::effect::LineId;
use sayso_core::event::Live;
use sayso_core::input::{Absence, Input, Playback, Trouble, Utterance};
use sayso_speech::audio::Notice;
use sayso_speech::{Hearing, Models, Vocabulary};
use tokio::sync::oneshot;

use super::audio::{AudioLink, LoadedModels, LocalAudio, Sound};
use super::{Ending, Host};

pub enum AudioRequest {
    /// A front end wants the room's audio.
    Lend { warm: LoadedModels, reply: oneshot::Sender<AudioLink> },
    /// A terminal has come, with these devices unless those that are open stay.
    Return { devices: Option<LocalAudio>, missed: Absence },
    /// The last terminal has gone.
    Leave,
    /// A front end has a recording to recognise.
    Vocabulary { models: Models, reply: oneshot::Sender<Option<Vocabulary>> },
    /// It has recognised these words. Are they one of sayso's own phrases?
    IsSetPhrase { words: String, reply: oneshot::Sender<bool> },
}

impl Host {
    pub(super) fn hand_over_audio(&mut self, request: AudioRequest) {
        let audio = &mut self.with.audio;
        match request {
            AudioRequest::Lend { warm, reply } => {
                let link = audio.lend(warm);
                audio.ready();
                self.audio_changed();
                drop(reply.send(link));
            }
            AudioRequest::Return { devices, missed } => {
                let changed_hands = devices.is_some() && audio.change_local(devices);
                if changed_hands {
                    audio.ready();
                }
                if missed != Absence::default() {
                    let (hears, speaks) = (audio.hears(), audio.speaks());
                    self.step(Input::Returned { missed, hears, speaks });
                } else if changed_hands {
                    self.audio_changed();
                }
            }
            AudioRequest::Vocabulary { models, reply } => drop(reply.send(audio.vocabulary(&models))),
            AudioRequest::IsSetPhrase { words, reply } => _ = reply.send(self.room.is_set_phrase(&words)),
            AudioRequest::Leave => {
                if audio.change_local(None) {
                    self.audio_changed();
                }
            }
        }
    }

    pub(super) fn sound(&mut self, sound: Sound) {
        use sayso_speech::Playback::{Failed, Finished, Started};
        match sound {
            Sound::Heard(ear, hearing) => {
                self.recorder.hear(ear, &hearing);
                self.heard(hearing);
                self.recorder.heard();
            }
            Sound::Voices(news) => self.voice_news(news),
            Sound::Recognizer(news) => {
                self.with.audio.fit_recognizer();
                self.step(Input::Recognizer(news));
            }
            Sound::Played(Started { line, at }) => {
                if let Some(timing) = self.stopwatch.playing(LineId(line), at) {
                    self.check_store(self.with.store.add_timing(timing));
                }
                self.played(line, Playback::Started, at);
            }
            Sound::Played(Finished { line, at }) => self.played(line, Playback::Finished, at),
            Sound::Played(Failed { line, message }) => self.played(line, Playback::Failed(message), Instant::now()),
            Sound::Notice(Notice::InputEnded) => self.with.audio.end_of_input(),
            Sound::Notice(Notice::OutputClosed) => self.ending = Some(Ending::Done),
            Sound::Notice(Notice::SilentMicrophone) => self.step(Input::Trouble(Trouble::SilentMicrophone)),
            Sound::Notice(Notice::Lost { device }) => self.step(Input::Trouble(Trouble::DeviceLost(device))),
            Sound::Notice(Notice::Restored { device }) => self.step(Input::Trouble(Trouble::DeviceRestored(device))),
            Sound::HintsChanged => self.with.audio.update_hints(),
            Sound::HungUp(line) if self.with.audio.hang_up(line) => self.audio_changed(),
            Sound::HungUp(_) => {}
        }
    }

    fn played(&mut self, line: u64, progress: Playback, at: Instant) {
        self.step(Input::Playback { line: LineId(line), progress, at: self.time_of(at) });
        self.report_replaced_voices();
    }

    fn heard(&mut self, hearing: Hearing) {
        match hearing {
            Hearing::Level(level) => self.publisher.live(Live::Level(level)),
            Hearing::Started { .. } => self.step(Input::SpeechStarted),
            Hearing::Partial(text) => self.publisher.live(Live::Partial(text)),
            Hearing::Final { text, mended, is_whole, began, ended, recognition, .. } => {
                self.stopwatch.heard(ended, recognition);
                self.publisher.live(Live::Partial(String::new()));
                // A project may well have a function called `stop_talking`.
                let text = if self.room.is_set_phrase(&text) { text } else { self.with.audio.restore(&mended) };
                let (began, ended) = (self.time_of(began), self.time_of(ended));
                self.words(Utterance { text, spoken: true, is_whole, began, ended, files: Vec::new() });
                self.step_pending();
                self.stopwatch.handled();
                // Another room or process may have fetched a better one.
                self.with.audio.fit_recognizer();
                self.leave_the_floor_to_others();
            }
            Hearing::Recorded(_) => {}
            Hearing::Discarded => {
                self.publisher.live(Live::Partial(String::new()));
                self.step(Input::SpeechDiscarded);
                self.leave_the_floor_to_others();
            }
            Hearing::AtLimit { minutes } => self.step(Input::Trouble(Trouble::SpokeTooLong { minutes })),
            Hearing::Trouble(message) => self.step(Input::Trouble(Trouble::Other(message))),
            Hearing::Ended => self.step(Input::EndOfInput),
        }
    }

    /// One speaker has finished, but another may not have.
    fn leave_the_floor_to_others(&mut self) {
        if self.with.audio.is_anyone_speaking() {
            self.step(Input::SpeechStarted);
        }
    }

    pub(super) fn audio_changed(&mut self) {
        self.talking = false;
        self.step(Input::Audio { hears: self.with.audio.hears(), speaks: self.with.audio.speaks() });
        self.consider_parakeet();
    }
}
