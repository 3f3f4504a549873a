//! The end of an answer, which is often what matters: it is read when it asks something, or when the user skips to it.

use super::{Narrator, Role, SpokenLine};
use crate::effect::Effect;
use crate::grammar;
use crate::language::{Language, Sentence};
use crate::time::Time;

/// The sentences of an ending. A question needs the one before it to make sense.
const ENDING: usize = 2;
/// A closing question may have a few words after it: "Let me know."
const QUESTION_WITHIN: usize = 3;
/// One that is put to the user may have its options after it as well.
const CHOICE_WITHIN: usize = 12;

pub(super) fn is_answer(line: &SpokenLine) -> bool {
    matches!(line.role, Role::Answer { .. })
}

impl Narrator {
    /// The answer is whole.
    pub fn end_answer(&mut self, language: Language) {
        if std::mem::take(&mut self.awaits_ending) {
            return self.read_ending();
        }
        if !self.offered || self.shelf.is_empty() {
            return;
        }
        let offer =
            self.waiting.iter().position(|line| line.role == Role::Offer).and_then(|at| self.waiting.remove(at));
        match self.closing_question() {
            // A yes is for the last thing said, so the offer comes after any notice.
            None => self.waiting.extend(offer),
            Some(0 | 1) => self.read_from(0),
            Some(start) => {
                let text = Sentence::SkippingToEnd.plain(language);
                self.waiting.push_back(SpokenLine { text, role: Role::Offer, author: self.shelf[start].author });
                // "Go on" reads what was left out, and a yes is now the agent's.
                self.waiting.extend(self.shelf[start..].iter().cloned());
                self.offered = false;
            }
        }
    }

    /// Returns whether a sentence of an answer was being read.
    pub fn skip_sentence(&mut self, now: Time, out: &mut Vec<Effect>) -> bool {
        self.recall(now, out);
        self.waiting.iter().position(is_answer).and_then(|at| self.waiting.remove(at)).is_some()
    }

    /// Returns whether there was anything to skip.
    pub fn skip_to_end(&mut self, now: Time, out: &mut Vec<Effect>) -> bool {
        if !self.is_answering() && self.shelf.is_empty() && !self.passage_open {
            return false;
        }
        // Unlike a hush, this keeps notices: one may say that the answer is wrong.
        self.recall(now, out);
        let (answer, others): (Vec<_>, Vec<_>) = self.waiting.drain(..).partition(is_answer);
        if self.offered || self.shelf.is_empty() {
            self.shelf.splice(..0, answer);
        }
        (self.shelving, self.offered, self.awaits_ending) = (true, false, self.passage_open);
        if !self.passage_open {
            self.read_ending();
        }
        let is_still_news = |line: &SpokenLine| line.role != Role::Offer;
        self.waiting.extend(others.into_iter().filter(is_still_news));
        true
    }

    fn read_ending(&mut self) {
        self.read_from(self.closing_question().unwrap_or(self.shelf.len().saturating_sub(ENDING)));
    }

    fn read_from(&mut self, start: usize) {
        self.waiting.extend(self.shelf.drain(start..));
        self.clear_shelf();
    }

    /// Where on the shelf an ending begins that asks the user something.
    fn closing_question(&self) -> Option<usize> {
        let asks = |at: &usize| {
            let text = self.shelf[*at].text.trim_end_matches(['"', '”', ')']);
            text.ends_with(['?', '？'])
                && (self.shelf.len() - at <= QUESTION_WITHIN || grammar::addresses_the_user(text))
        };
        let mut ending = self.shelf.len().saturating_sub(CHOICE_WITHIN)..self.shelf.len();
        Some((ending.find(asks)? + 1).saturating_sub(ENDING))
    }
}
