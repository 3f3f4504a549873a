//! The commands that are about speaking and listening.

use super::Floor;
use super::attention::Alertness;
use crate::effect::{Effect, Preference};
use crate::grammar::Sensitivity;
use crate::language::{Language, Sentence};
use crate::memory::clip;
use crate::output::Manner;
use crate::question::Owner;
use crate::voices::{Pronunciation, VoiceJob};

/// The slowest and the fastest voice, as multiples of its own pace.
pub const SPEEDS: std::ops::RangeInclusive<f32> = 0.5..=2.0;
const SPEED_STEP: f32 = 0.15;
const HEARD_BYTES: usize = 600;

impl Floor {
    /// Takes up the answer or the question. Returns whether there was either.
    pub fn go_on(&mut self) -> bool {
        let had_any = self.narrator.go_on(self.language) || self.open_question().is_some();
        self.read_question();
        had_any
    }

    pub fn skip(&mut self) {
        if !self.narrator.skip_sentence(self.now, &mut self.effects) {
            self.skip_to_end();
        }
    }

    pub fn skip_to_end(&mut self) {
        if !self.narrator.skip_to_end(self.now, &mut self.effects) {
            self.reply(Sentence::NothingToSkip, &[]);
        }
    }

    pub fn repeat(&mut self) {
        if self.open_question().is_some() {
            return self.read_question();
        }
        if self.said.repeatable.is_empty() {
            return self.reply(Sentence::NothingToRepeat, &[]);
        }
        self.hush();
        self.narrator.clear_shelf();
        self.narrator.end_passage();
        self.queue_passage(self.author(Owner::Task(self.focus)), None, self.said.repeatable.clone());
    }

    pub fn say_what_was_heard(&mut self) {
        let Some(words) = &self.ear.last_heard else { return self.reply(Sentence::HeardNothing, &[]) };
        let said = Sentence::IHeard.with(self.language, &[("words", &clip(words, HEARD_BYTES))]);
        self.say(Owner::Room, said, Manner::Inform);
    }

    pub fn speak_slower(&mut self) {
        self.set_speed(self.speed - SPEED_STEP, Sentence::Slower);
    }

    pub fn speak_faster(&mut self) {
        self.set_speed(self.speed + SPEED_STEP, Sentence::Faster);
    }

    pub fn speak_normally(&mut self) {
        self.set_speed(1.0, Sentence::NormalSpeed);
    }

    fn set_speed(&mut self, speed: f32, acknowledgement: Sentence) {
        let speed = ((speed * 100.0).round() / 100.0).clamp(*SPEEDS.start(), *SPEEDS.end());
        let is_at_limit = speed == self.speed && acknowledgement != Sentence::NormalSpeed;
        self.speed = speed;
        self.effect(Effect::Prefer(Preference::Speed(speed)));
        self.reply(if is_at_limit { Sentence::SpeedLimit } else { acknowledgement }, &[]);
    }

    pub fn pronounce(&mut self, wish: Pronunciation) {
        if !wish.is_fit() {
            return self.reply(Sentence::PronunciationUnfit, &[]);
        }
        let had_own = self.narrator.pronounce(&wish.written, wish.spoken.as_deref());
        let sentence = match wish.spoken {
            Some(_) => Sentence::PronunciationKept,
            None if had_own => Sentence::PronunciationForgotten,
            None => Sentence::PronunciationUsual,
        };
        self.reply(sentence, &[("word", &wish.written)]);
        self.effect(Effect::Voices(VoiceJob::Remember(wish)));
    }

    /// `None` follows whichever language the user speaks.
    pub fn set_language(&mut self, language: Option<Language>) {
        self.is_language_fixed = language.is_some();
        self.language = language.unwrap_or(self.language);
        self.effect(Effect::Prefer(Preference::Language(language)));
        self.reply(if language.is_some() { Sentence::LanguageSet } else { Sentence::LanguageDetected }, &[]);
    }

    pub fn set_sensitivity(&mut self, sensitivity: Sensitivity) {
        self.effect(Effect::Prefer(Preference::Sensitivity(sensitivity)));
        let is_normal = sensitivity == Sensitivity::Normal;
        self.reply(if is_normal { Sentence::SensitivityNormal } else { Sentence::SensitivityLow }, &[]);
    }

    pub fn stop_listening(&mut self) {
        self.attention.alertness = Alertness::Asleep;
        self.reply(Sentence::NotListening, &[]);
    }

    pub fn start_listening(&mut self) {
        self.set_muted(false);
        self.reply(Sentence::Listening, &[]);
    }

    pub fn say_help(&mut self) {
        self.say(Owner::Room, Sentence::Help.plain(self.language), Manner::Inform);
        self.note(Sentence::HelpOnScreen, &[]);
    }
}
