//! Changes the voice that the room speaks with, and records the user's own as a sample to clone.

use std::time::Duration;

use super::asking::{NO, WITHDRAWN, YES};
use super::{Front, Room};
use crate::attention::Alertness;
use crate::effect::Effect;
use crate::event::Event;
use crate::grammar::{self, Command, Reply, VoiceCommand};
use crate::input::Utterance;
use crate::language::{Language, Sentence};
use crate::question::{Question, Subject, VoiceTopic};
use crate::time::Time;
use crate::voices::{Candidate, Errand, Loudness, News, Terms};

/// After this, words are requests again.
const SAMPLE_AWAITED: Duration = Duration::from_secs(45);

#[derive(Debug, Default)]
pub(super) struct Voicing {
    /// Errands whose last news has yet to come.
    awaited: usize,
    /// Since when the next utterance is the sample.
    recording: Option<Time>,
    offered: Vec<Language>,
}

impl Voicing {
    pub fn is_busy(&self) -> bool {
        self.awaited > 0
    }

    pub fn sample_due(&self) -> Option<Time> {
        self.recording.map(|since| since + SAMPLE_AWAITED)
    }
}

impl Room {
    pub(super) fn voice_command(&mut self, command: VoiceCommand) {
        match command {
            VoiceCommand::Change(language, wish) => self.send_on(Errand::Find(language.unwrap_or(self.language), wish)),
            VoiceCommand::Which => self.send_on(Errand::Describe(self.language)),
            VoiceCommand::SampleStatus => self.send_on(Errand::DescribeSample),
            VoiceCommand::ForgetSample => self.send_on(Errand::ForgetSample),
            VoiceCommand::Volume(loudness) => self.send_on(Errand::Volume(loudness)),
            VoiceCommand::RecordSample if matches!(self.setup.front, Front::Attended { hears: true, .. }) => {
                self.stop_recording();
                let detail = self.text(Sentence::SampleStaysHere, &[]);
                self.ask_about_voice(VoiceTopic::Sample, self.text(Sentence::IsVoiceYours, &[]), None, Some(detail));
            }
            VoiceCommand::RecordSample => self.reply(Sentence::SampleNeedsMicrophone, &[]),
            VoiceCommand::CancelSample => {
                self.stop_recording();
                self.reply(Sentence::SampleCancelled, &[]);
            }
        }
    }

    fn send_on(&mut self, errand: Errand) {
        self.voicing.awaited += 1;
        self.out.push(Effect::Voices(errand));
    }

    pub(super) fn voice_news(&mut self, news: News) {
        if !matches!(news, News::Offered(_) | News::Loading | News::Replaced { .. } | News::HasOwnSample(_)) {
            self.voicing.awaited = self.voicing.awaited.saturating_sub(1);
        }
        match news {
            News::Found(candidate) if candidate.terms.is_none() => self.send_on(Errand::Use(candidate)),
            News::Found(candidate) => self.put_terms(candidate, false),
            News::Offered(candidate) => self.put_terms(candidate, true),
            News::NotFound => {
                self.reply(Sentence::NoSuchVoice, &[]);
                self.note(Sentence::HowToListVoices, &[]);
            }
            News::NeedsSample(label) => self.reply(Sentence::VoiceNeedsSample, &[("voice", &label)]),
            News::Loading => self.reply(Sentence::VoiceLoading, &[]),
            News::Changed(Candidate { language, .. }) if language == self.language => {
                self.reply(Sentence::VoiceChanged, &[]);
            }
            News::Changed(Candidate { language, label, .. }) => {
                let language = self.language_name(language);
                self.reply(Sentence::OtherVoiceChanged, &[("language", &language), ("voice", &label)]);
            }
            News::NotChanged(cause) => self.complain(self.text(Sentence::VoiceNotChanged, &[]), &[&cause]),
            News::Speaking { label, others } => {
                self.inform(self.text(Sentence::VoiceInUse, &[("voice", &label)]));
                self.note(Sentence::OtherVoices, &[("voices", &others.join(", "))]);
            }
            News::Replaced { label, cause } => {
                let again = self.text(Sentence::HowToRetryVoice, &[("voice", &label)]);
                self.complain(self.text(Sentence::VoiceReplaced, &[("voice", &label)]), &[&cause, &again]);
            }
            News::Volume(Some(Loudness::Louder)) => self.reply(Sentence::Louder, &[]),
            News::Volume(Some(Loudness::Quieter)) => self.reply(Sentence::Quieter, &[]),
            News::Volume(None) => self.reply(Sentence::VolumeLimit, &[]),
            News::Recording => self.record(Sentence::SampleGoAhead),
            News::ConsentUnspoken => {
                self.reply(Sentence::SampleNeedsSpokenYes, &[]);
                self.voice_command(VoiceCommand::RecordSample);
            }
            News::SampleKept => {
                self.stop_recording();
                self.reply(Sentence::SampleSaved, &[]);
            }
            News::HasOwnSample(label) => self.reply(Sentence::VoiceHasOwnSample, &[("voice", &label)]),
            News::SampleTooShort => self.record(Sentence::SampleTooShort),
            News::SampleTooLong => self.record(Sentence::SampleTooLong),
            News::SampleOfAnother => self.reply(Sentence::SampleOfAnother, &[]),
            News::SampleNotKept(cause) => {
                self.stop_recording();
                self.complain(self.text(Sentence::SampleNotSaved, &[]), &[&cause]);
            }
            News::Sample(_) if self.voicing.recording.is_some() => self.record(Sentence::SampleGoAhead),
            News::Sample(Some(seconds)) => self.reply(Sentence::SampleLength, &[("seconds", &seconds.to_string())]),
            News::Sample(None) | News::SampleForgotten(Ok(false)) => self.reply(Sentence::NoSample, &[]),
            News::SampleForgotten(Ok(true)) => self.reply(Sentence::SampleForgotten, &[]),
            News::SampleForgotten(Err(cause)) => self.complain(self.text(Sentence::SampleNotForgotten, &[]), &[&cause]),
        }
    }

    fn language_name(&self, language: Language) -> String {
        self.text(language.pack().name, &[])
    }

    /// Called while nothing is going on. The user's next "yes" must not be owed to anyone else.
    pub(super) fn offer_voice(&mut self) {
        let agent_asked = self.history.exchanges.last().is_some_and(|last| last.answer.contains(['?', '？']));
        let is_engaged = self.ear.speaking || self.narrator.is_offering() || self.route.next.is_armed();
        if matches!(self.setup.front, Front::Attended { speaks: true, .. })
            && self.language != Language::default()
            && !self.voicing.offered.contains(&self.language)
            && self.attention.alertness == Alertness::Awake
            && !(agent_asked
                || is_engaged
                || self.input_ended
                || self.plan.is_some()
                || self.voicing.recording.is_some())
        {
            self.voicing.offered.push(self.language);
            self.out.push(Effect::Voices(Errand::Offer(self.language)));
        }
    }

    fn put_terms(&mut self, candidate: Candidate, unasked: bool) {
        let voice = ("voice", candidate.label.as_str());
        let terms = match &candidate.terms {
            Some(Terms::Cloud(recipient)) => self.text(Sentence::VoiceIsCloud, &[voice, ("recipient", recipient)]),
            Some(Terms::Licence { name, commercial }) => {
                let sentence = if *commercial { Sentence::VoiceLicence } else { Sentence::VoiceLicenceNonCommercial };
                self.text(sentence, &[voice, ("licence", name)])
            }
            None => String::new(),
        };
        let opening = if unasked { self.text(Sentence::BetterVoice, &[]) } else { String::new() };
        let name = format!("{} --language {}", candidate.name, candidate.language.code());
        let detail = unasked.then(|| self.text(Sentence::HowToChooseLater, &[("name", &name)]));
        let action = format!("{opening} {terms}").trim().to_owned();
        self.ask_about_voice(VoiceTopic::Use { candidate, unasked }, action, Some(Sentence::UseThisVoice), detail);
    }

    fn ask_about_voice(&mut self, topic: VoiceTopic, action: String, tail: Option<Sentence>, detail: Option<String>) {
        self.withdraw_questions(|subject| matches!(subject, Subject::Voice(_)));
        let tail = tail.into_iter().map(|sentence| self.text(sentence, &[])).collect();
        let options = self.choices(&[(YES, Sentence::OptionYes), (NO, Sentence::OptionNo)]);
        self.ask_showing(Subject::Voice(topic), action, tail, options, detail);
    }

    /// Whether the user has gone on to other things. A question about a voice then gets out of the way.
    pub(super) fn leaves_voice_question(&mut self, open: &Question, text: &str, command: Option<&Command>) -> bool {
        let Subject::Voice(topic) = &open.subject else { return false };
        // After a question that the user brought up, a word or two is more likely a misheard answer.
        let is_request = matches!(topic, VoiceTopic::Use { unasked: true, .. }) || !super::answers::is_brief(text);
        let leaves = match command {
            Some(command) => !matches!(command, Command::Repeat | Command::Stop | Command::GoOn),
            None => is_request && self.read_reply(open, text) == Reply::Unrelated,
        };
        leaves && self.resolve(|question| question.id == open.id, WITHDRAWN).is_some()
    }

    pub(super) fn apply_voice(&mut self, topic: VoiceTopic, option: &str) {
        match (topic, option) {
            (VoiceTopic::Use { candidate, .. }, YES) => self.send_on(Errand::Use(candidate)),
            (VoiceTopic::Sample, YES) => self.send_on(Errand::Record),
            (VoiceTopic::Use { .. }, NO) => self.reply(Sentence::KeepingVoice, &[]),
            (VoiceTopic::Sample, NO) => self.reply(Sentence::SampleCancelled, &[]),
            _ => {}
        }
    }

    fn record(&mut self, prompt: Sentence) {
        self.voicing.recording = Some(self.now);
        self.reply(prompt, &[]);
    }

    /// Whether a sample was awaited.
    pub(super) fn stop_recording(&mut self) -> bool {
        let was_recording = self.voicing.recording.take().is_some();
        if was_recording {
            self.out.push(Effect::Voices(Errand::StopRecording));
        }
        was_recording
    }

    /// Whether the spoken words end here: as the sample, or by calling it off. They need no wake word.
    pub(super) fn takes_as_sample(&mut self, utterance: &Utterance) -> bool {
        let text = utterance.text.trim();
        let is_awaited = self.voicing.recording.is_some_and(|since| since <= utterance.began);
        if !is_awaited {
            return false;
        }
        let is_answer = self.questions.open().is_some_and(|open| self.read_reply(open, text) != Reply::Unrelated);
        let over_us = self.narrator.spoken_over(utterance.began, utterance.ended);
        let is_our_voice = over_us.is_some_and(|spoken| grammar::is_echo(text, &spoken))
            || self.narrator.could_be_echo(utterance.began, utterance.ended);
        if is_answer || is_our_voice {
            return false;
        }
        let calls_off = grammar::reply(text, &[]) == Reply::No
            || matches!(self.command_in(text), Some(Command::Stop | Command::Voice(VoiceCommand::CancelSample)));
        if !calls_off && (self.is_set_phrase(text) || grammar::is_murmur(text)) {
            return false;
        }
        self.emit(Event::Heard { text: text.to_owned() });
        self.told.owed_idle = true;
        self.attention.note_activity(self.now);
        match calls_off {
            true => self.voice_command(VoiceCommand::CancelSample),
            false => self.send_on(Errand::KeepSample),
        }
        true
    }
}
