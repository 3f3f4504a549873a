//! Decides whether words were meant for sayso, and whether they are the second half of a request.

use super::Floor;
use super::attention::Alertness;
use super::questions::Timing;
use std::time::Duration;

use crate::command::Command;
use crate::effect::{Cue, Effect, SpeechOrder};
use crate::event::Event;
use crate::grammar;
use crate::grammar::Reply;
use crate::input::Utterance;
use crate::language::{Language, Sentence};
use crate::memory::RequestId;
use crate::question::{ANSWER_WINDOW, Owner};
use crate::time::Time;

/// Speech that begins this soon after a request is its second half...
const CONTINUATION_GAP: Duration = Duration::from_millis(3_500);
/// ...unless the user had heard this much of the answer, and so is replying to it.
const ANSWER_REGISTERED: Duration = Duration::from_millis(1_000);

#[derive(Debug, Default)]
pub(super) struct Ear {
    /// Someone is speaking, and their words have not come yet.
    pub is_speaking: bool,
    /// The last keystroke of a line that is not yet sent.
    pub typed_at: Option<Time>,
    pub is_muted: bool,
    /// As the host was last told.
    pub expects_answer: bool,
    pub last_heard: Option<String>,
    /// They were a command, and no agent has had them.
    was_a_command: bool,
    /// The request that the words in hand have made.
    requested: Option<RequestId>,
    /// The last spoken request and when it ended, while a second half could still follow.
    first_half: Option<(RequestId, Time)>,
    /// The last utterance was ended for its length, after this many minutes.
    cut_after: Option<usize>,
}

/// What words would mean to the rest of the room.
pub(crate) trait Meanings {
    fn command_in(&self, text: &str) -> Option<Command>;
    /// One of sayso's own phrases, with none of the user's free text in it.
    fn is_set_phrase(&self, text: &str) -> bool;
    fn answers_question(&self, text: &str) -> bool;
    fn is_working(&self) -> bool;
}

/// What the floor knows of words that it has accepted.
pub(crate) struct Heard {
    /// The request that they may be the second half of.
    pub first_half: Option<RequestId>,
    /// The words before them were ended for their length, after this many minutes.
    pub cut_after: Option<usize>,
}

impl Floor {
    pub fn set_user_speaking(&mut self, is_speaking: bool) {
        self.ear.is_speaking = is_speaking;
    }

    pub fn note_typing(&mut self) {
        self.ear.typed_at = Some(self.now);
    }

    pub fn toggle_mute(&mut self) {
        self.set_muted(!self.ear.is_muted);
    }

    pub(super) fn set_muted(&mut self, is_muted: bool) {
        self.ear.is_muted = is_muted;
        self.effect(Effect::Mute(is_muted));
        if !is_muted {
            self.attention.alertness = Alertness::Awake;
            self.attention.note_activity(self.now);
        }
    }

    pub fn note_cut(&mut self, minutes: usize) {
        self.ear.cut_after = Some(minutes);
    }

    /// The speech without the wake word, if it was meant for sayso.
    pub fn screen(&mut self, speech: Utterance, meanings: &impl Meanings) -> Option<Utterance> {
        if self.is_murmur(&speech, meanings) {
            return None;
        }
        // A scrap of our voice is recognised as almost anything. No request is that short.
        let is_scrap = self.could_be_echo(&speech)
            && !meanings.is_set_phrase(&speech.text)
            && !self.is_prompt_answer(&speech, meanings);
        if is_scrap || self.has_our_words(&speech) {
            self.note(Sentence::OwnVoice, &[("words", &speech.text)]);
            return None;
        }
        self.addressed_to_us(speech, meanings)
    }

    pub fn may_be_our_voice(&self, speech: &Utterance) -> bool {
        self.has_our_words(speech) || self.could_be_echo(speech)
    }

    fn has_our_words(&self, speech: &Utterance) -> bool {
        self.narrator.has_said(speech)
    }

    /// By its timing alone.
    pub(super) fn could_be_echo(&self, utterance: &Utterance) -> bool {
        utterance.spoken && self.narrator.could_be_echo(utterance.began, utterance.ended)
    }

    /// "Mm-hmm" means carry on, unless it could be an answer.
    fn is_murmur(&self, speech: &Utterance, meanings: &impl Meanings) -> bool {
        let is_over_us = self.narrator.spoken_over(speech.began, speech.ended).is_some();
        let could_answer = match self.questions.timing(speech) {
            Some(Timing::Before) => false,
            Some(Timing::Early) => grammar::is_bare_reply(&speech.text),
            Some(Timing::Prompt | Timing::Late) => true,
            None => self.narrator.is_offering(),
        };
        (is_over_us || meanings.is_working()) && !could_answer && grammar::is_murmur(&speech.text)
    }

    fn addressed_to_us(&mut self, speech: Utterance, meanings: &impl Meanings) -> Option<Utterance> {
        let after_name = self.attention.after_name(&speech.text);
        let is_named = after_name.is_some();
        let speech = Utterance { text: after_name.unwrap_or(speech.text), ..speech };
        let is_awake = self.attention.alertness == Alertness::Awake;
        let wakes = !is_awake && meanings.command_in(&speech.text) == Some(Command::StartListening);
        let is_listening = wakes || self.attention.is_listening(speech.began);
        if self.attention.alertness == Alertness::Asleep {
            return is_listening.then_some(speech);
        }
        if is_named && !speech.text.chars().any(char::is_alphanumeric) {
            self.attention.addressed();
            self.attention.await_words(self.now);
            self.reply(Sentence::Attending, &[]);
            return None;
        }
        if is_named || is_listening || self.is_prompt_answer(&speech, meanings) || self.continues_request(&speech) {
            return Some(speech);
        }
        let name = self.attention.name().to_owned();
        self.note(Sentence::NotAddressed, &[("name", &name)]);
        None
    }

    fn is_prompt_answer(&self, speech: &Utterance, meanings: &impl Meanings) -> bool {
        match self.questions.timing(speech) {
            Some(timing) => timing == Timing::Prompt && meanings.answers_question(&speech.text),
            None => {
                self.narrator.is_offering()
                    && speech.began <= self.attention.last_activity() + ANSWER_WINDOW
                    && (matches!(grammar::reply(&speech.text, &[]), Reply::Yes | Reply::No)
                        || meanings.command_in(&speech.text) == Some(Command::GoOn))
            }
        }
    }

    fn continues_request(&self, utterance: &Utterance) -> bool {
        self.ear.first_half.is_some_and(|(_, ended)| {
            utterance.spoken
                && utterance.began <= ended + CONTINUATION_GAP
                && self.narrator.answer_played(ended, utterance.began) < ANSWER_REGISTERED
        })
    }

    /// Puts the user's words on record.
    pub fn note_heard(&mut self, text: &str) {
        self.emit(Owner::Room, Event::Heard { text: text.to_owned() });
        self.attention.note_activity(self.now);
    }

    /// Takes words that were meant for sayso. [`Self::finish_words`] follows once they have been acted on.
    pub fn accept(&mut self, utterance: &Utterance) -> Heard {
        let text = utterance.text.trim();
        self.note_heard(text);
        self.attention.addressed();
        self.forget_naming();
        // A command's name is English in every language.
        self.follow_language(if text.starts_with('/') {
            text.trim_start_matches(|it: char| it.is_ascii())
        } else {
            text
        });
        let continues = self.continues_request(utterance);
        let first_half = self.ear.first_half.take().filter(|_| continues).map(|(request, _)| request);
        self.ear.typed_at.take_if(|_| !utterance.spoken);
        self.ear.requested = None;
        let cut_after = self.ear.cut_after.take();
        if !utterance.is_whole && cut_after.is_none() {
            self.note(Sentence::MayHaveMissedPart, &[]);
        }
        Heard { first_half, cut_after }
    }

    pub fn follow_language(&mut self, words: &str) {
        if !self.is_language_fixed {
            self.language = Language::of(words).unwrap_or(self.language);
        }
    }

    /// The user's own words outrank it.
    pub fn expect_language(&mut self, language: Language) {
        if !self.is_language_fixed && self.ear.last_heard.is_none() {
            self.language = language;
        }
    }

    pub fn note_request(&mut self, request: RequestId) {
        self.ear.requested = Some(request);
        self.take_just_failed();
        (self.since_request, self.tasks.requested_at) = (Default::default(), Some(self.now));
    }

    pub fn finish_words(&mut self, utterance: &Utterance, heard: &Heard, command: Option<&Command>) {
        if command != Some(&Command::WhatDidYouHear) {
            self.ear.last_heard = Some(utterance.text.trim().to_owned());
            self.ear.was_a_command = command.is_some_and(|it| !it.carries_request() && *it != Command::NotACommand);
        }
        if let Some(request) = self.ear.requested.take().filter(|_| utterance.spoken) {
            // Or talking on to a colleague would never need the wake word again.
            let may_go_on = heard.first_half.is_none() || !self.attention.needs_name();
            self.ear.first_half = may_go_on.then_some((request, utterance.ended));
            self.effect(Effect::Speech(SpeechOrder::Cue(Cue::Heard)));
        }
    }

    /// The last words, if they were taken for a command.
    pub fn take_last_command(&mut self) -> Option<String> {
        std::mem::take(&mut self.ear.was_a_command).then(|| self.ear.last_heard.clone())?
    }

    pub fn is_talked_over_by(&self, utterance: &Utterance) -> bool {
        utterance.spoken && self.narrator.is_speaking()
    }
}
