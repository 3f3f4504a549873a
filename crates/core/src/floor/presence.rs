//! The user's voice comes and goes: a phone leaves the channel, or a page takes the microphone.

use super::Floor;
use super::narrator::Author;
use crate::event::Event;
use crate::language::Sentence;
use crate::memory::{Exchange, clip};
use crate::plan::without_blocks;
use crate::question::Owner;
use crate::setup::Front;
use crate::speakable::sentences;

/// How much of a missed answer is read out unasked.
const SENTENCES_RECAPPED: usize = 2;
const REQUEST_BYTES: usize = 80;

/// What has happened since the user could last hear the room.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Absence {
    answers: usize,
    failed: bool,
}

impl Absence {
    pub fn note(&mut self, event: &Event) {
        match event {
            Event::Answer { .. } => (self.answers, self.failed) = (self.answers + 1, false),
            Event::Error { .. } => self.failed = true,
            _ => {}
        }
    }
}

impl Floor {
    pub(super) fn note_for_recaps(&mut self, event: &Event) {
        self.since_request.note(event);
        match (&mut self.absence, event) {
            // Whoever types has the conversation in front of them.
            (Some(absence), Event::Heard { .. }) => (*absence, self.tasks.missed) = Default::default(),
            (Some(absence), _) => absence.note(event),
            (None, _) => {}
        }
    }

    /// "What did I miss?" Returns whether anything has ended.
    pub fn catch_up(&mut self, last: Option<(&Exchange, String)>) -> bool {
        let missed = self.since_request;
        if missed.failed || missed.answers > 0 {
            self.hush();
            self.narrator.clear_shelf();
        }
        self.recap(&missed, last)
    }

    /// What was missed is told once, on screen if there is no voice.
    pub fn welcome_back(&mut self, missed: Absence, hears: bool, speaks: bool, last: Option<(&Exchange, String)>) {
        self.absence = Some(missed);
        self.change_audio(hears, speaks, last.clone());
        if let Some(untold) = self.absence.as_mut().map(std::mem::take) {
            self.recap(&untold, last);
        }
    }

    pub fn set_aloud(&mut self, is_aloud: bool) {
        let has_speaker = self.text_only.take().unwrap_or(self.front.speaks());
        self.text_only = (!is_aloud).then_some(has_speaker);
        if self.front.speaks() != (is_aloud && has_speaker) {
            (self.absence, self.tasks.missed) = Default::default();
            // It was paused for these very words, and is the same voice when it comes back.
            self.narrator.set_paused(false, &mut self.effects);
            self.change_audio(self.front.hears(), has_speaker, None);
        }
        let sentence = match (is_aloud, has_speaker) {
            (false, _) => Sentence::TextOnly,
            (true, true) => Sentence::AloudAgain,
            (true, false) => Sentence::NoSpeakerHere,
        };
        self.reply(sentence, &[]);
    }

    /// `last` is the latest exchange, with its agent's label.
    pub fn change_audio(&mut self, hears: bool, speaks: bool, last: Option<(&Exchange, String)>) {
        let Front::Attended { speaks: spoke, .. } = self.front else { return };
        self.text_only = self.text_only.map(|_| speaks);
        let speaks = speaks && self.text_only.is_none();
        self.front = Front::Attended { hears, speaks };
        self.set_user_speaking(false);
        self.attention.start_over(hears, self.now);
        // The answer of a turn that is still running is counted when it ends.
        let was_answering = !self.turns.contains_key(&self.focus) && self.narrator.is_answering();
        self.narrator.change_voice(speaks, self.now, &mut self.effects);
        if !speaks {
            if spoke {
                self.absence = Some(Absence { answers: was_answering.into(), failed: false });
            }
            return;
        }
        if let Some(absence) = self.absence.take() {
            self.recap(&absence, last);
        }
        self.announce_missed();
        // Whoever listens now has not heard the question, so nothing that they say can answer it yet.
        self.questions.forget_reading();
        self.read_question();
    }

    fn recap(&mut self, absence: &Absence, last: Option<(&Exchange, String)>) -> bool {
        let missed = match last {
            _ if absence.failed => {
                self.tell(Sentence::FailedMeanwhile, &[]);
                self.said.repeatable.clone()
            }
            Some((last, agent)) if absence.answers > 0 => {
                let is_one = absence.answers == 1;
                let sentence = if is_one { Sentence::FinishedMeanwhile } else { Sentence::ManyFinishedMeanwhile };
                let (request, count) = (clip(&last.request, REQUEST_BYTES), absence.answers.to_string());
                self.tell(
                    sentence,
                    &[("agent", &agent), ("request", request.trim_end_matches('.')), ("count", &count)],
                );
                sentences(&without_blocks(&last.answer), self.language)
            }
            _ => return false,
        };
        let author = Author { owner: Owner::Task(self.focus), turn: None };
        self.narrator.recap(missed, SENTENCES_RECAPPED, author, self.language);
        true
    }
}
