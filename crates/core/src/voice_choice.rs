//! Changes the voice that the room speaks with, and records the user's own as a sample to clone.

use std::time::Duration;

use crate::context::Context;
use crate::effect::Effect;
use crate::event::QuestionKind;
use crate::grammar;
use crate::grammar::{Reply, VoiceCommand};
use crate::language::{Language, Sentence};
use crate::question::{
    ANSWER_WINDOW, Asker, Attempt, DECLINED, Given, NO, Question, QuestionId, Urgency, WITHDRAWN, Words, YES,
};
use crate::time::Time;
use crate::voices::{Candidate, Loudness, News, Terms, VoiceJob};

/// After this, words are requests again.
const SAMPLE_AWAITED: Duration = Duration::from_secs(45);

#[derive(Debug, Default)]
pub(crate) struct VoiceChoice {
    /// Jobs whose last news has yet to come.
    awaited: usize,
    /// Since when the next utterance is the sample.
    recording: Option<Time>,
    offered: Vec<Language>,
    asked: Option<(QuestionId, Topic)>,
}

#[derive(Debug)]
enum Topic {
    /// Does the user accept this voice's terms?
    Use { candidate: Candidate, unasked: bool },
    /// Is the voice that is about to be recorded theirs to use?
    Sample,
}

impl VoiceChoice {
    pub fn is_busy(&self) -> bool {
        self.awaited > 0
    }

    pub fn command(&mut self, cx: &mut Context, command: VoiceCommand) {
        match command {
            VoiceCommand::Change(language, wish) => {
                self.order(cx, VoiceJob::Find(language.unwrap_or(cx.language), wish))
            }
            VoiceCommand::Which => self.order(cx, VoiceJob::Describe(cx.language)),
            VoiceCommand::SampleStatus => self.order(cx, VoiceJob::DescribeSample),
            VoiceCommand::ForgetSample => self.order(cx, VoiceJob::ForgetSample),
            VoiceCommand::Volume(loudness) => self.order(cx, VoiceJob::Volume(loudness)),
            VoiceCommand::RecordSample if cx.floor.front.hears() => {
                self.stop_recording(cx);
                let question = confirmation(cx, cx.text(Sentence::IsVoiceYours, &[]));
                self.ask(cx, Topic::Sample, question.showing(cx.text(Sentence::SampleStaysHere, &[])));
            }
            VoiceCommand::RecordSample => cx.reply(Sentence::SampleNeedsMicrophone, &[]),
            VoiceCommand::CancelSample => {
                self.stop_recording(cx);
                cx.reply(Sentence::SampleCancelled, &[]);
            }
        }
    }

    fn order(&mut self, cx: &mut Context, job: VoiceJob) {
        self.awaited += 1;
        cx.effect(Effect::Voices(job));
    }

    pub fn news(&mut self, cx: &mut Context, news: News) {
        if !matches!(news, News::Offered(_) | News::Loading | News::Replaced { .. } | News::HasOwnSample(_)) {
            self.awaited = self.awaited.saturating_sub(1);
        }
        match news {
            News::Found(candidate) if candidate.terms.is_none() => self.order(cx, VoiceJob::Use(candidate)),
            News::Found(candidate) => self.put_terms(cx, candidate, false),
            News::Offered(candidate) => self.put_terms(cx, candidate, true),
            News::NotFound => {
                cx.reply(Sentence::NoSuchVoice, &[]);
                cx.note(Sentence::HowToListVoices, &[]);
            }
            News::NeedsSample(label) => cx.reply(Sentence::VoiceNeedsSample, &[("voice", &label)]),
            News::Loading => cx.reply(Sentence::VoiceLoading, &[]),
            News::Changed(Candidate { language, .. }) if language == cx.language => {
                cx.reply(Sentence::VoiceChanged, &[])
            }
            News::Changed(Candidate { language, label, .. }) => {
                let language = cx.text(language.pack().name, &[]);
                cx.reply(Sentence::OtherVoiceChanged, &[("language", &language), ("voice", &label)]);
            }
            News::NotChanged(cause) => cx.complain(cx.text(Sentence::VoiceNotChanged, &[]), &[&cause]),
            News::Speaking { label, others } => {
                cx.inform(cx.text(Sentence::VoiceInUse, &[("voice", &label)]));
                cx.note(Sentence::OtherVoices, &[("voices", &others.join(", "))]);
            }
            News::Replaced { label, cause } => {
                let again = cx.text(Sentence::HowToRetryVoice, &[("voice", &label)]);
                cx.complain(cx.text(Sentence::VoiceReplaced, &[("voice", &label)]), &[&cause, &again]);
            }
            News::Volume(Some(Loudness::Louder)) => cx.reply(Sentence::Louder, &[]),
            News::Volume(Some(Loudness::Quieter)) => cx.reply(Sentence::Quieter, &[]),
            News::Volume(None) => cx.reply(Sentence::VolumeLimit, &[]),
            News::Recording => self.record(cx, Sentence::SampleGoAhead),
            News::ConsentUnspoken => {
                cx.reply(Sentence::SampleNeedsSpokenYes, &[]);
                self.command(cx, VoiceCommand::RecordSample);
            }
            News::SampleKept => {
                self.stop_recording(cx);
                cx.reply(Sentence::SampleSaved, &[]);
            }
            News::HasOwnSample(label) => cx.reply(Sentence::VoiceHasOwnSample, &[("voice", &label)]),
            News::SampleTooShort => self.record(cx, Sentence::SampleTooShort),
            News::SampleTooLong => self.record(cx, Sentence::SampleTooLong),
            News::SampleOfAnother => cx.reply(Sentence::SampleOfAnother, &[]),
            News::SampleNotKept(cause) => {
                self.stop_recording(cx);
                cx.complain(cx.text(Sentence::SampleNotSaved, &[]), &[&cause]);
            }
            News::Sample(_) if self.recording.is_some() => self.record(cx, Sentence::SampleGoAhead),
            News::Sample(Some(seconds)) => cx.reply(Sentence::SampleLength, &[("seconds", &seconds.to_string())]),
            News::Sample(None) | News::SampleForgotten(Ok(false)) => cx.reply(Sentence::NoSample, &[]),
            News::SampleForgotten(Ok(true)) => cx.reply(Sentence::SampleForgotten, &[]),
            News::SampleForgotten(Err(cause)) => cx.complain(cx.text(Sentence::SampleNotForgotten, &[]), &[&cause]),
        }
    }

    /// For a moment at which the user's next "yes" is owed to nobody else.
    pub fn offer_better_voice(&mut self, cx: &mut Context) {
        if cx.language != Language::default() && !self.offered.contains(&cx.language) && self.recording.is_none() {
            self.offered.push(cx.language);
            cx.effect(Effect::Voices(VoiceJob::Offer(cx.language)));
        }
    }

    fn put_terms(&mut self, cx: &mut Context, candidate: Candidate, unasked: bool) {
        let voice = ("voice", candidate.label.as_str());
        let terms = match &candidate.terms {
            Some(Terms::Cloud(recipient)) => cx.text(Sentence::VoiceIsCloud, &[voice, ("recipient", recipient)]),
            Some(Terms::Licence { name, commercial }) => {
                let sentence = if *commercial { Sentence::VoiceLicence } else { Sentence::VoiceLicenceNonCommercial };
                cx.text(sentence, &[voice, ("licence", name)])
            }
            None => String::new(),
        };
        let opening = if unasked { cx.text(Sentence::BetterVoice, &[]) } else { String::new() };
        let name = format!("{} --language {}", candidate.name, candidate.language.code());
        let question = confirmation(cx, format!("{opening} {terms}").trim().to_owned())
            .followed_by([cx.text(Sentence::UseThisVoice, &[])])
            .showing(unasked.then(|| cx.text(Sentence::HowToChooseLater, &[("name", &name)])));
        self.ask(cx, Topic::Use { candidate, unasked }, question);
    }

    fn ask(&mut self, cx: &mut Context, topic: Topic, question: Question) {
        self.withdraw(cx);
        self.asked = Some((cx.ask(question), topic));
    }

    pub fn withdraw(&mut self, cx: &mut Context) {
        self.close(cx, WITHDRAWN);
    }

    fn close(&mut self, cx: &mut Context, outcome: &str) -> Option<Topic> {
        let (question, topic) = self.asked.take()?;
        cx.close(question, outcome);
        Some(topic)
    }

    fn record(&mut self, cx: &mut Context, prompt: Sentence) {
        self.recording = Some(cx.now);
        cx.reply(prompt, &[]);
    }

    /// Whether speech that began then may be the sample.
    pub fn awaits_sample(&self, began: Time) -> bool {
        self.recording.is_some_and(|since| since <= began)
    }

    pub fn keep_sample(&mut self, cx: &mut Context) {
        self.order(cx, VoiceJob::KeepSample);
    }

    pub fn sample_due(&self) -> Option<Time> {
        self.recording.map(|since| since + SAMPLE_AWAITED)
    }

    pub fn give_up_on_sample(&mut self, cx: &mut Context) {
        self.stop_recording(cx);
        cx.tell(Sentence::SampleNeverCame, &[]);
    }

    /// Whether a sample was awaited.
    pub fn stop_recording(&mut self, cx: &mut Context) -> bool {
        let was_recording = self.recording.take().is_some();
        if was_recording {
            cx.effect(Effect::Voices(VoiceJob::StopRecording));
        }
        was_recording
    }
}

fn confirmation(cx: &Context, action: String) -> Question {
    Question::new(QuestionKind::Confirm, Urgency::Lapses(ANSWER_WINDOW), action, cx.yes_or_no())
}

impl Asker for VoiceChoice {
    fn read_answer(&self, _: &Context, _: &Question, words: Words) -> Option<Attempt> {
        let (_, topic) = self.asked.as_ref().filter(|_| words.command.is_none())?;
        match (topic, grammar::reply(words.text, &[])) {
            (Topic::Sample, _) if grammar::claims_voice(words.text) => Attempt::yes_or_no(Reply::Yes, words),
            // Only after a question that the user brought up is a word or two more likely a misheard answer.
            (Topic::Use { unasked: true, .. }, Reply::Unrelated) => None,
            (_, reply) => Attempt::yes_or_no(reply, words),
        }
    }

    fn answered(&mut self, cx: &mut Context, _: &Question, answer: Given) {
        let Given::Option(option) = answer else { return };
        match (self.close(cx, &option), option.as_str()) {
            (Some(Topic::Use { candidate, .. }), YES) => self.order(cx, VoiceJob::Use(candidate)),
            (Some(Topic::Sample), YES) => self.order(cx, VoiceJob::Record),
            (Some(Topic::Use { .. }), NO) => cx.reply(Sentence::KeepingVoice, &[]),
            (Some(Topic::Sample), NO) => cx.reply(Sentence::SampleCancelled, &[]),
            _ => {}
        }
    }

    fn passed_over(&mut self, cx: &mut Context, _: &Question, words: Words) -> bool {
        if words.moves_on() {
            self.withdraw(cx);
        }
        false
    }

    fn declined(&mut self, cx: &mut Context, _: &Question) {
        self.close(cx, DECLINED);
    }
}
