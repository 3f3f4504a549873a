//! Runs a room's errands about voices.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::anyhow;
use sayso_core::input::Input;
use sayso_core::language::Language;
use sayso_core::speakable::Pronunciations;
use sayso_core::voices::{Candidate, Loudness, News, Pronunciation, VoiceJob};
use sayso_speech::{Hearing, Replaced, Voices};

use super::Host;
use super::address::Address;
use super::audio::EarId;
use crate::disk::settings::{save_pronunciation, speech_language};
use crate::outside::voices::{self, sample};

/// A change of voice that takes longer is announced.
const QUICK: Duration = Duration::from_secs(3);

pub(super) type Recorder = voices::Recorder<EarId>;

impl Recorder {
    pub(super) fn hear(&mut self, ear: EarId, hearing: &Hearing) {
        match hearing {
            Hearing::Recorded(samples) => self.tape(ear, samples.clone()),
            Hearing::Final { text, .. } => self.words(ear, text),
            _ => {}
        }
    }
}

impl Host {
    pub(super) fn do_voice_job(&mut self, job: VoiceJob) {
        let (home, settings) = (&self.with.home, &self.with.settings);
        let news = match job {
            VoiceJob::Find(language, wish) => Some(voices::find(settings, language, &wish, &self.voice_of(language))),
            VoiceJob::Use(candidate) => return self.use_voice(candidate),
            VoiceJob::Offer(language) => {
                voices::offer(settings, language).filter(|_| self.is_first_offer(language)).map(News::Offered)
            }
            VoiceJob::Describe(language) => {
                let others = voices::names(settings).into_iter().map(|voice| voices::label(settings, &voice.name));
                Some(News::Speaking {
                    label: voices::label(settings, &self.voice_of(language)),
                    others: others.collect(),
                })
            }
            VoiceJob::Volume(loudness) => Some(self.change_volume(loudness)),
            VoiceJob::Remember(wish) => return self.remember(wish),
            VoiceJob::Record => {
                let is_agreed = self.recorder.agree(matches!(self.address, Address::Channel { .. }));
                self.with.audio.set_recording(is_agreed);
                Some(if is_agreed { News::Recording } else { News::ConsentUnspoken })
            }
            VoiceJob::StopRecording => return self.with.audio.set_recording(false),
            VoiceJob::KeepSample => Some(match self.recorder.take() {
                Ok((samples, transcript)) => sample::keep(home, samples, &transcript),
                Err(refusal) => refusal,
            }),
            VoiceJob::ForgetSample => Some(News::SampleForgotten(sample::forget(home).map_err(|it| format!("{it:#}")))),
            VoiceJob::DescribeSample => Some(News::Sample(sample::seconds(home))),
        };
        let is_about_sample = matches!(news, Some(News::SampleKept | News::SampleForgotten(_) | News::Sample(_)));
        let exception = is_about_sample.then(|| voices::with_own_sample(&self.with.settings)).flatten();
        self.pending.extend(news.into_iter().chain(exception.map(News::HasOwnSample)).map(Input::Voices));
    }

    /// Another room may have changed it since this one read the settings.
    fn change_volume(&mut self, loudness: Loudness) -> News {
        let (loaded, setting) = (self.with.audio.voices(), &mut self.with.settings.speech.volume);
        let Some(volume) = voices::next_volume(loaded.map_or(*setting, Voices::volume), loudness) else {
            return News::Volume(None);
        };
        *setting = volume;
        if let Some(voices) = loaded {
            voices.set_volume(volume);
        }
        self.check(voices::save_volume(&self.with.home, volume));
        News::Volume(Some(loudness))
    }

    fn remember(&mut self, wish: Pronunciation) {
        self.check(save_pronunciation(&self.with.home, &wish));
        let say = &mut self.with.settings.speech.say;
        say.retain(|written, _| Pronunciations::key(written) != Pronunciations::key(&wish.written));
        say.extend(wish.spoken.map(|spoken| (wish.written, spoken)));
    }

    fn voice_of(&self, language: Language) -> String {
        let speaking = self.with.audio.voices().map(|voices| voices.speaking(speech_language(language)));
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
