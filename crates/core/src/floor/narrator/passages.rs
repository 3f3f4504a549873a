//! An answer is spoken a breath at a time, and its rest is kept on a shelf for "go on".

use std::collections::VecDeque;
use std::time::Duration;

use super::{Author, Narrator, Role, SpokenLine};
use crate::effect::Effect;
use crate::language::{Language, Sentence};
use crate::question::Owner;
use crate::speakable::speaking_time;
use crate::time::Time;

/// How long an answer runs before it offers to go on.
const BREATH: Duration = Duration::from_secs(25);
/// A sentence that takes less than this to say may be a heading.
const HEADING: Duration = Duration::from_secs(2);

impl Narrator {
    /// Adds a sentence to the agent's current passage.
    pub fn narrate(&mut self, text: String, author: Author, language: Language) {
        if !self.passage_open {
            self.begin_passage(author);
        }
        self.breathe(SpokenLine { text, role: Role::Answer { passage: self.passage }, author }, language);
    }

    /// Reads the first `count` sentences, and offers the rest.
    pub fn recap(&mut self, sentences: Vec<String>, count: usize, author: Author, language: Language) {
        self.end_passage();
        for (index, sentence) in sentences.into_iter().enumerate() {
            if index == count {
                self.breath_used = BREATH;
            }
            self.narrate(sentence, author, language);
        }
        self.end_passage();
    }

    pub fn end_passage(&mut self) {
        self.passage_open = false;
    }

    /// Drops whatever of the current passage has not been heard.
    pub fn take_back_passage(&mut self, now: Time, out: &mut Vec<Effect>) {
        if !std::mem::take(&mut self.passage_open) {
            return;
        }
        let role = Role::Answer { passage: self.passage };
        if self.sent.iter().any(|sent| sent.line.role == role) {
            self.recall(now, out);
        }
        self.waiting.retain(|line| line.role != role && line.role != Role::Offer);
        self.clear_shelf();
    }

    pub fn in_passage(&self) -> bool {
        self.passage_open
    }

    fn begin_passage(&mut self, author: Author) {
        // An agent remarks on its work faster than a voice can follow. Remarks two tools ago are no longer news.
        let latest = self.passage;
        self.waiting.retain(|line| match line.role {
            Role::Answer { passage } => line.author != author || passage >= latest,
            role => role != Role::Offer,
        });
        self.passage += 1;
        self.passage_open = true;
        // A queued turn begins by itself, which is no sign that the user is done with the last answer.
        if self.shelf.first().is_some_and(|line| line.author != author && line.role != Role::Plan) {
            self.earlier.append(&mut self.shelf);
        }
        self.earlier_is_owed |= self.offered && !self.earlier.is_empty();
        self.clear_shelf();
    }

    /// Offers the rest of an earlier answer again, once the answer that cut across it is over.
    pub fn offer_earlier(&mut self, language: Language) {
        if self.earlier_is_owed && self.shelf.is_empty() && !self.shelving && !self.passage_open {
            (self.earlier_is_owed, self.offered) = (false, true);
            let author = Author { owner: Owner::Room, turn: None };
            self.queue(SpokenLine { text: Sentence::OfferEarlier.plain(language), role: Role::Offer, author });
        }
    }

    fn breathe(&mut self, line: SpokenLine, language: Language) {
        let length = speaking_time(&line.text);
        let is_heading = line.text.ends_with(':') || length < HEADING;
        // A list of short items must still end somewhere.
        let goes_on = std::mem::replace(&mut self.leads_on, is_heading) && self.breath_used < BREATH;
        if !self.shelving && !goes_on && !self.breath_used.is_zero() && self.breath_used + length > BREATH {
            self.shelving = true;
            self.offered = true;
            self.queue(SpokenLine {
                text: Sentence::OfferMore.plain(language),
                role: Role::Offer,
                author: line.author,
            });
        }
        if self.shelving {
            self.shelf.push(line);
        } else {
            self.breath_used += length;
            self.waiting.push_back(line);
        }
    }

    /// Falls silent, keeping the rest of the answer for [`Self::go_on`]. A question is still asked.
    pub fn shelve(&mut self, now: Time, out: &mut Vec<Effect>) {
        self.recall(now, out);
        self.put_announcements_back();
        let is_question = |line: &SpokenLine| matches!(line.role, Role::Question { .. });
        self.urgent.retain(is_question);
        let (questions, rest): (VecDeque<_>, _) = self.waiting.drain(..).partition(is_question);
        self.waiting = questions;
        self.shelf.splice(..0, rest.into_iter().filter(|line| matches!(line.role, Role::Answer { .. } | Role::Plan)));
        self.shelving = true;
        self.offered = false;
    }

    /// Whether there was anything to go on with.
    pub fn go_on(&mut self, language: Language) -> bool {
        if self.shelf.is_empty() && !(self.shelving && self.passage_open) {
            (self.shelf, self.earlier_is_owed) = (std::mem::take(&mut self.earlier), false);
        }
        let had_more = !self.shelf.is_empty() || (self.shelving && self.passage_open);
        let shelf = std::mem::take(&mut self.shelf);
        self.clear_shelf();
        self.waiting.retain(|line| line.role != Role::Offer);
        for line in shelf {
            self.breathe(line, language);
        }
        self.offer_earlier(language);
        had_more
    }

    pub fn forget_shelf(&mut self) {
        (self.earlier, self.earlier_is_owed) = Default::default();
        self.clear_shelf();
    }

    /// Forgets the rest of the latest answer alone.
    pub fn clear_shelf(&mut self) {
        self.shelf.clear();
        self.shelving = false;
        self.offered = false;
        self.awaits_ending = false;
        self.breath_used = Duration::ZERO;
    }

    /// Whether the last thing said was an offer to go on.
    pub fn is_offering(&self) -> bool {
        self.offered
    }

    /// If the user has yet to hear the whole answer, the last sentence that they did hear.
    pub fn heard_up_to(&self) -> Option<&str> {
        let cut_short = self.voiced && self.lines().chain(&self.shelf).any(super::endings::is_answer);
        self.played.last_answer().filter(|_| cut_short)
    }
}
