//! The user's voice comes and goes: a phone leaves the channel, or a page takes the microphone.

use super::{Front, Room};
use crate::event::Event;
use crate::language::Sentence;
use crate::question::Question;

/// How much of a missed answer is read out unasked.
const SENTENCES_RECAPPED: usize = 2;

/// What has happened since the user could last hear the room.
#[derive(Debug, Default)]
pub(super) struct Absence {
    answers: usize,
    failed: bool,
}

impl Absence {
    pub fn note(&mut self, event: &Event) {
        match event {
            Event::Answer { .. } => (self.answers, self.failed) = (self.answers + 1, false),
            Event::Error { .. } => self.failed = true,
            // Whoever types has the conversation in front of them.
            Event::Heard { .. } => *self = Self::default(),
            _ => {}
        }
    }
}

impl Room {
    pub(super) fn change_audio(&mut self, hears: bool, speaks: bool) {
        let Front::Attended { speaks: spoke, .. } = self.setup.front else { return };
        self.setup.front = Front::Attended { hears, speaks };
        self.ear.speaking = false;
        self.attention.start_over(self.setup.doze_after.filter(|_| hears), self.now);
        let was_answering = self.turn.is_none() && self.narrator.is_answering();
        self.narrator.change_voice(speaks, self.now, &mut self.out);
        if !speaks {
            if spoke {
                self.absence = Some(Absence { answers: was_answering.into(), failed: false });
            }
            return;
        }
        self.absence.take().into_iter().for_each(|absence| self.catch_up(&absence));
        // Whoever listens now has not heard the question, so nothing that they say can answer it yet.
        self.questions.open_mut().into_iter().for_each(Question::forget_reading);
        self.read_question();
    }

    fn catch_up(&mut self, absence: &Absence) {
        if let Some(last) = self.history.exchanges.last().filter(|_| absence.answers > 0 && !absence.failed) {
            let (agent, request) = (self.label(&last.agent), crate::memory::clip(&last.request, 80));
            let sentence =
                if absence.answers == 1 { Sentence::FinishedMeanwhile } else { Sentence::ManyFinishedMeanwhile };
            let answer = crate::speakable::sentences(&crate::plan::without_blocks(&last.answer), self.language);
            let count = absence.answers.to_string();
            self.tell(sentence, &[("agent", &agent), ("request", request.trim_end_matches('.')), ("count", &count)]);
            self.narrator.recap(answer, SENTENCES_RECAPPED, self.language);
        } else if absence.failed {
            self.tell(Sentence::FailedMeanwhile, &[]);
            self.narrator.recap(self.recall.repeatable.clone(), SENTENCES_RECAPPED, self.language);
        }
    }
}
