//! Whether an answer counts. Every spoken or typed approval passes through [`rule`].

use super::Floor;
use super::ear::Meanings;
use super::questions::Timing;
use crate::command::Command;
use crate::grammar;
use crate::grammar::Reply;
use crate::input::Utterance;
use crate::language::Sentence;
use crate::question::{Attempt, Stake, Words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ruling {
    Counts,
    /// The words are about something else.
    NotAnAnswer,
    /// They may be an answer, but it is not safe to take them for one.
    AskAgain(Doubt),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Doubt {
    /// The part that is missing may be a condition, or a change of mind.
    PartlyHeard,
    /// The end of our own question, coming back, can pass for a yes.
    OurVoice,
    /// The question had not been heard, or not lately.
    Untimely,
}

fn rule(attempt: &Attempt, timing: Timing, is_whole: bool, could_be_echo: bool) -> Ruling {
    use Timing::{Before, Early, Late, Prompt};
    match (attempt.stake, timing) {
        (Stake::Nothing, _) => Ruling::Counts,
        (stake, _) if !is_whole && stake != Stake::Refusal => Ruling::AskAgain(Doubt::PartlyHeard),
        (Stake::Order, _) => Ruling::Counts,
        (_, Before) if attempt.stands_alone => Ruling::NotAnAnswer,
        (_, Before) | (Stake::Consent | Stake::Choice, Early | Late) => Ruling::AskAgain(Doubt::Untimely),
        (Stake::Consent | Stake::Advice, _) if could_be_echo => Ruling::AskAgain(Doubt::OurVoice),
        (Stake::Consent | Stake::Choice, Prompt) | (Stake::Advice | Stake::Refusal, _) => Ruling::Counts,
    }
}

impl Floor {
    /// Rules on an attempt at the open question, and asks again if need be.
    pub fn judge(&mut self, attempt: &Attempt, words: Words, utterance: &Utterance) -> Ruling {
        let Some(timing) = self.questions.timing(utterance) else { return Ruling::NotAnAnswer };
        // A no or a stop counts however little of it was heard.
        let is_whole_enough = utterance.is_whole || words.is_refusal();
        let ruling = rule(attempt, timing, is_whole_enough, self.could_be_echo(utterance));
        match ruling {
            Ruling::Counts | Ruling::NotAnAnswer => {}
            Ruling::AskAgain(Doubt::PartlyHeard) => self.ask_again_with(Sentence::SayItAllAgain),
            Ruling::AskAgain(Doubt::OurVoice) => {
                self.stop_reading_question();
                self.reply(Sentence::TalkedOverYou, &[]);
            }
            Ruling::AskAgain(Doubt::Untimely) if self.is_reading_question() => {
                self.reply(Sentence::HearItFirst, &[]);
                self.read_question();
            }
            Ruling::AskAgain(Doubt::Untimely) => self.ask_again_with(Sentence::AskingAgain),
        }
        ruling
    }

    pub fn ask_again_with(&mut self, sentence: Sentence) {
        self.reply(sentence, &[]);
        self.ask_again();
    }

    /// Whether words that answer no question of ours could still set something off that a missing part forbade.
    pub fn could_agree(&self, text: &str, command: Option<&Command>, meanings: &impl Meanings) -> bool {
        use Command::{DoThatNow, GoOn, Team, Undo};
        match (self.open_question(), command) {
            // An agent may have put a question in its answer.
            (None, None) => {
                let reply = grammar::reply(text, &[]);
                (reply.approves() || matches!(reply, Reply::YesBut(_))) && !self.narrator.is_offering()
            }
            (None, Some(_)) => false,
            (Some(_), None) => meanings.is_set_phrase(text),
            (Some(_), Some(command)) => matches!(command, GoOn | DoThatNow | Undo(_) | Team { request: None }),
        }
    }

    /// Takes a yes or no to "Shall I go on?". Returns whether that was on offer.
    pub fn answer_offer(&mut self, reply: &str) -> bool {
        let is_offering = self.narrator.is_offering();
        match grammar::reply(reply, &[]) {
            _ if !is_offering => {}
            Reply::No => self.hush(),
            _ => _ = self.narrator.go_on(self.language),
        }
        is_offering
    }

    /// Whether a yes or no, with no question open, was meant for one that has closed or is our own voice.
    pub fn is_stale_reply(&self, utterance: &Utterance, has_agent_asked: bool) -> bool {
        self.could_be_echo(utterance) || (self.questions.was_just_closed(utterance.began) && !has_agent_asked)
    }
}
