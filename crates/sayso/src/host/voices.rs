//! Runs a room's errands about voices.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::anyhow;
use sayso_core::input::Input;
use sayso_core::language::Language;
use sayso_core::voices::{Candidate, Errand, News};
use sayso_speech::{Hearing, Replaced};

use super::Host;
use super::audio::{self, EarId};
use crate::voices::{self, sample};

/// A change of voice that takes longer is announced.
const QUICK: Duration = Duration::from_secs(3);

/// Follows who is speaking, so that a voice sample is that of the person who agreed to it.
#[derive(Default)]
pub(super) struct Recorder {
    /// Whose words the room is dealing with.
    speaker: Option<EarId>,
    /// `None` if they agreed by key or by typing, and so could be anyone.
    agreed: Option<EarId>,
    tapes: Vec<(EarId, Vec<f32>)>,
    take: Option<(Vec<f32>, String)>,
}

impl Recorder {
    pub fn hear(&mut self, ear: EarId, hearing: &Hearing) {
        match hearing {
            Hearing::Recorded(samples) => self.tapes.push((ear, samples.clone())),
            Hearing::Final { text, .. } => {
                let tape = self.tapes.extract_if(.., |(taped, _)| *taped == ear).last();
                (self.speaker, self.take) = (Some(ear), tape.map(|(_, samples)| (samples, text.clone())));
            }
            _ => {}
        }
    }

    /// No sound is kept beyond the utterance that it belongs to.
    pub fn heard(&mut self) {
        (self.speaker, self.take) = (None, None);
    }
}

impl Host {
    pub(super) fn voice_errand(&mut self, errand: Errand) {
        let (home, settings) = (&self.with.home, &self.with.settings);
        let news = match errand {
            Errand::Find(language, wish) => Some(voices::find(settings, language, &wish, &self.voice_of(language))),
            Errand::Use(candidate) => return self.use_voice(candidate),
            Errand::Offer(language) => {
                voices::offer(settings, language).filter(|_| self.is_first_offer(language)).map(News::Offered)
            }
            Errand::Describe(language) => {
                let others = voices::names(settings).into_iter().map(|voice| voices::label(settings, &voice.name));
                Some(News::Speaking {
                    label: voices::label(settings, &self.voice_of(language)),
                    others: others.collect(),
                })
            }
            Errand::Record(recording) => {
                self.recorder.agreed = self.recorder.speaker;
                self.with.audio.set_recording(recording);
                None
            }
            Errand::KeepSample => Some(match self.recorder.take.take() {
                _ if self.recorder.agreed.is_some_and(|ear| Some(ear) != self.recorder.speaker) => {
                    News::SampleOfAnother
                }
                Some((samples, transcript)) => sample::keep(home, samples, &transcript),
                None => News::SampleTooShort,
            }),
            Errand::DescribeSample => Some(News::Sample(sample::seconds(home))),
        };
        self.pending.extend(news.map(Input::Voices));
    }

    fn voice_of(&self, language: Language) -> String {
        let speaking = self.with.audio.voices().map(|voices| voices.speaking(audio::language(language)));
        speaking.unwrap_or_else(|| voices::chosen(&self.with.settings, language).to_owned())
    }

    /// Leaves a mark, so that the offer is made once on this machine.
    fn is_first_offer(&self, language: Language) -> bool {
        let mark = self.with.home.data_file(&format!("voice-offered-{}", language.code()));
        mark.is_ok_and(|mark| std::fs::File::create_new(mark).is_ok())
    }

    fn use_voice(&mut self, candidate: Candidate) {
        let (engines, settings) = (self.with.audio.engines(), self.with.settings.clone());
        let (tell, (done, outcome)) = (self.with.audio.voice_news(), mpsc::channel());
        thread::spawn(move || done.send(engines.change_voice(&settings, &candidate).map(|()| candidate)));
        thread::spawn(move || {
            let outcome = match outcome.recv_timeout(QUICK) {
                Err(RecvTimeoutError::Timeout) => {
                    tell(News::Loading);
                    outcome.recv().ok()
                }
                early => early.ok(),
            };
            let outcome = outcome.unwrap_or_else(|| Err(anyhow!("the voice crashed as it loaded")));
            tell(outcome.map_or_else(|error| News::NotChanged(format!("{error:#}")), News::Changed));
        });
    }

    pub(super) fn voice_news(&mut self, news: News) {
        if let News::Changed(candidate) = &news {
            *self.with.settings.speech.voices.of_mut(candidate.language) = Some(candidate.name.clone());
            self.check(voices::save(&self.with.home, candidate));
        }
        self.step(Input::Voices(news));
    }

    /// The room that is speaking when a voice fails is the one that says so.
    pub(super) fn report_replaced_voices(&mut self) {
        for Replaced { voice, cause } in self.with.audio.voices().map(|it| it.take_replaced()).unwrap_or_default() {
            let label = voices::label(&self.with.settings, &voice);
            self.pending.push_back(Input::Voices(News::Replaced { label, cause }));
        }
    }
}
