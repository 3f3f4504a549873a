//! The ways in which things are said.

use super::Floor;
use super::narrator::{Author, Role, SpokenLine};
use crate::effect::LineId;
use crate::event::Event;
use crate::input::Playback;
use crate::language::{Language, Sentence, Slots};
use crate::memory::Exchange;
use crate::output::{Direction, Manner};
use crate::plan::without_blocks;
use crate::question::Owner;
use crate::setup::Front;
use crate::speakable::sentences;
use crate::time::Time;
use crate::visit::VisitId;

/// With this many lines unspoken, a visitor is refused more.
const MOST_UNSPOKEN: usize = 40;

/// What has lately been said.
#[derive(Debug)]
pub(super) struct Said {
    /// The last that was more than an acknowledgement.
    pub repeatable: Vec<String>,
    last_agent: String,
    pub last_at: Time,
    failure: Option<String>,
}

impl Said {
    pub fn new(last: Option<&Exchange>, default_agent: &str, language: Language) -> Self {
        Self {
            repeatable: last.map(|last| sentences(&without_blocks(&last.answer), language)).unwrap_or_default(),
            last_agent: last.map_or(default_agent, |last| &last.agent).to_owned(),
            last_at: Time::ZERO,
            failure: None,
        }
    }
}

impl Floor {
    pub fn say(&mut self, owner: Owner, text: String, manner: Manner) {
        if matches!(manner, Manner::Error) && self.has_focus(owner) {
            self.take_just_failed();
        }
        let text = if self.has_focus(owner) { Some(text) } else { self.say_from_afar(owner, text, manner) };
        let Some(text) = text else { return };
        if matches!(manner, Manner::Inform | Manner::Error) {
            self.said.repeatable = vec![text.clone()];
        }
        let role = match manner {
            Manner::Reply | Manner::Named | Manner::Inform | Manner::Notice => Role::Notice,
            Manner::Filler => Role::Filler,
            Manner::Progress => Role::Progress,
            Manner::Plan => Role::Plan,
            Manner::Error => Role::Error,
        };
        let line = SpokenLine { text, role, author: self.author(owner) };
        match manner {
            Manner::Reply | Manner::Named | Manner::Inform => {
                self.narrator.interject(line, self.now, &mut self.effects)
            }
            Manner::Error if self.questions.awaits_permission() => self.narrator.queue_next(line),
            _ => self.narrator.queue(line),
        }
    }

    pub(super) fn reply(&mut self, sentence: Sentence, slots: Slots) {
        self.say(Owner::Room, sentence.with(self.language, slots), Manner::Reply);
    }

    pub(super) fn tell(&mut self, sentence: Sentence, slots: Slots) {
        self.say(Owner::Room, sentence.with(self.language, slots), Manner::Notice);
    }

    pub(super) fn note(&mut self, sentence: Sentence, slots: Slots) {
        self.emit(Owner::Room, Event::Note { text: sentence.with(self.language, slots) });
    }

    /// `agent` is a name and a label. It is named aloud if it is not the one who spoke last.
    pub fn narrate(&mut self, owner: Owner, agent: Option<(String, String)>, sentences: Vec<String>, is_aside: bool) {
        if !self.has_focus(owner) {
            return;
        }
        self.take_just_failed();
        let author = if is_aside { Author { owner, turn: None } } else { self.author(owner) };
        self.queue_passage(author, agent, sentences);
    }

    pub(super) fn queue_passage(&mut self, author: Author, agent: Option<(String, String)>, sentences: Vec<String>) {
        (self.tasks.spoken_of, self.tasks.are_the_topic) = (None, false);
        let mut unnamed = agent.filter(|(name, _)| *name != self.said.last_agent);
        for mut sentence in sentences {
            if let Some((name, label)) = unnamed.take() {
                self.set_speaker(name);
                sentence = Sentence::AgentSays.with(self.language, &[("agent", &label), ("words", &sentence)]);
            }
            if !self.narrator.in_passage() {
                self.said.repeatable.clear();
            }
            self.said.repeatable.push(sentence.clone());
            self.narrator.narrate(sentence, author, self.language);
        }
    }

    pub fn set_speaker(&mut self, agent: String) {
        self.said.last_agent = agent;
    }

    /// Returns the sentences.
    pub fn read_out(&mut self, owner: Owner, markdown: &str) -> Vec<String> {
        let sentences = sentences(markdown, self.language);
        for sentence in &sentences {
            self.say(owner, sentence.clone(), Manner::Notice);
        }
        sentences
    }

    pub fn say_for_visitor(&mut self, visit: VisitId, markdown: &str) -> crate::visit::Answer {
        if self.narrator.unspoken() >= MOST_UNSPOKEN {
            return Err("Too much is still waiting to be spoken. Try again later.".to_owned());
        }
        let sentences = self.read_out(Owner::Visitor(visit), markdown);
        if sentences.is_empty() {
            return Err("Nothing in that can be spoken. Put it in words.".to_owned());
        }
        self.said.repeatable = sentences;
        let speaks = self.front.speaks();
        Ok(if speaks { "It will be said in its turn." } else { "It is shown as text, since no speaker is on." }
            .to_owned())
    }

    /// A task without the focus can silence only itself.
    pub fn direct(&mut self, owner: Owner, direction: Direction) {
        use Direction::{AskAgain, AwaitWords, EndPassage, ForgetRest, Hush, OfferEarlier, ReadQuestion};
        use Direction::{EndAnswer, StopTalking, TakeBackPassage};
        match direction {
            ReadQuestion => self.read_question(),
            AskAgain if self.questions.is_shown() => self.ask_again(),
            AskAgain => {}
            AwaitWords => self.attention.await_words(self.now),
            Hush | StopTalking if !self.has_focus(owner) => {
                self.narrator.drop_lines_of(owner, self.now, &mut self.effects)
            }
            _ if !self.has_focus(owner) => {}
            Hush => self.hush(),
            StopTalking => {
                self.hush();
                self.stop_reading_question();
            }
            ForgetRest => self.narrator.forget_shelf(),
            EndPassage => self.narrator.end_passage(),
            EndAnswer => self.narrator.end_answer(self.language),
            TakeBackPassage => self.narrator.take_back_passage(self.now, &mut self.effects),
            OfferEarlier => self.narrator.offer_earlier(self.language),
        }
    }

    /// Falls silent, keeping the rest for "go on".
    pub fn hush(&mut self) {
        self.narrator.shelve(self.now, &mut self.effects);
    }

    /// Hands lines to the voice. With `urgent_only` the rest wait, so that the user can get a word in.
    pub fn speak(&mut self, urgent_only: bool) {
        if !self.narrator.is_quiet() {
            self.note_spoke();
        }
        self.narrator.pump(urgent_only, self.language, self.now, &mut self.effects);
        for mark in self.narrator.take_marks() {
            self.questions.note(mark);
        }
    }

    pub fn played(&mut self, line: LineId, progress: Playback, at: Time) {
        self.note_spoke();
        match progress {
            Playback::Started => self.narrator.started(line, at, &mut self.effects),
            Playback::Finished => self.narrator.finished(line, at),
            Playback::Failed(cause) => {
                if let Some(SpokenLine {
                    text,
                    role: Role::Notice | Role::Progress | Role::Announcement { is_error: false },
                    author,
                }) = self.narrator.remove(line, at)
                {
                    self.emit(author.owner, Event::Note { text });
                }
                // Shown only, since speaking it would fail in turn.
                if self.said.failure.replace(cause.clone()).as_ref() != Some(&cause) {
                    let message = Sentence::VoiceFailed.with(self.language, &[("cause", &cause)]);
                    self.emit(Owner::Room, Event::Error { message });
                }
            }
        }
    }

    /// Since when nothing has been said, if a remark on progress would interrupt nobody.
    pub fn silent_since(&self) -> Option<Time> {
        (self.is_user_free() && self.is_quiet() && self.front != Front::Headless).then_some(self.said.last_at)
    }

    fn note_spoke(&mut self) {
        self.attention.note_activity(self.now);
        self.said.last_at = self.now;
    }
}
