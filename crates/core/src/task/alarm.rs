//! Words that may be meant to stop the work. The agent's next action waits until the user has said whether they are.

use super::Task;
use super::questions::{Permission, Requester, Subject};
use crate::agent::Action;
use crate::command::Command;
use crate::context::Context;
use crate::event::QuestionKind;
use crate::grammar;
use crate::grammar::{Alarm, Reply};
use crate::language::Sentence;
use crate::output::Output;
use crate::question::{Answer, Attempt, Given, NO, Question, Stake, Urgency, WITHDRAWN, Words, YES};

#[derive(Debug)]
pub(super) struct Doubt {
    alarm: Alarm,
    words: String,
}

/// A request for permission that is neither asked about nor allowed by a rule meanwhile.
#[derive(Debug)]
pub(super) struct Held {
    pub key: String,
    pub action: Action,
    pub leaves_sandbox: bool,
}

pub(super) fn read_answer(cx: &Context, words: Words) -> Option<Attempt> {
    // Stopping loses nothing that "go on" does not bring back. Going on may let a rule allow what was held.
    let (stop, go_on) = (Attempt::option(Stake::Refusal, YES), Attempt::option(Stake::Consent, NO));
    match (words.command, grammar::reply(words.text, &[])) {
        (Some(Command::Stop), _) => None,
        _ if cx.alarm_in(words.text).is_some() => Some(stop),
        _ if grammar::is_reassurance(words.text) => Some(go_on),
        (Some(Command::GoOn), _) | (None, Reply::No) => Some(go_on),
        (Some(_), _) => None,
        (None, Reply::Yes | Reply::Confirm | Reply::YesBut(_)) => Some(stop),
        (None, Reply::NoInstead(instead)) => {
            Some(Attempt::new(Stake::Refusal, Answer::Given(Given::NoBut(instead))).standing_alone())
        }
        // "Wait." … "Use the other file."
        (None, Reply::Unrelated) if grammar::is_correction(words.text) => {
            Some(Attempt::new(Stake::Refusal, Answer::Given(Given::NoBut(words.text.to_owned()))).standing_alone())
        }
        (None, Reply::Unrelated) => words.is_brief().then(Attempt::misheard),
        (None, _) => Some(Attempt::not_understood(Stake::Consent)),
    }
}

impl Task {
    pub fn take_alarm(&mut self, cx: &mut Context, alarm: Alarm, words: &str) {
        if self.questions.any(Subject::is_doubt) {
            self.stop(cx);
            return;
        }
        let Some(turn) = self.stage.turn_mut() else { return };
        // A permission would go ahead of this question, and get its yes.
        let is_agents =
            |it: &Subject| matches!(it, Subject::Permission(Permission { requester: Requester::Agent(_), .. }));
        while let Some(Subject::Permission(Permission {
            requester: Requester::Agent(key),
            action,
            leaves_sandbox,
            ..
        })) = self.questions.close_first(cx, is_agents, WITHDRAWN)
        {
            turn.held.push(Held { key, action, leaves_sandbox });
        }
        let asked = cx.text(Sentence::ShallIStop, &[]);
        let question = Question::new(QuestionKind::Confirm, Urgency::Permission, asked, cx.yes_or_no());
        self.questions.ask(cx, Subject::Doubt(Doubt { alarm, words: words.to_owned() }), question);
    }

    pub(super) fn doubt_answered(&mut self, cx: &mut Context, doubt: Doubt, answer: Given) {
        let held = self.stage.turn_mut().map(|turn| std::mem::take(&mut turn.held)).unwrap_or_default();
        match answer {
            Given::Option(option) if option == YES => _ = self.stop(cx),
            Given::NoBut(instead) => {
                for Held { key, .. } in held {
                    self.deny(cx, Requester::Agent(key), None);
                }
                self.correct_work(cx, &instead);
            }
            _ => {
                for Held { key, action, leaves_sandbox } in held {
                    self.ask_permission(cx, key, action, leaves_sandbox);
                }
                match doubt.alarm {
                    Alarm::Cry => cx.reply(Sentence::AllRight, &[]),
                    Alarm::Complaint => self.correct_work(cx, &doubt.words),
                    Alarm::Order => self.take_words(cx, &doubt.words, false),
                    Alarm::Namesake => cx.output(Output::ForFocus(doubt.words)),
                }
            }
        }
    }

    /// The turn has ended first. Returns what there was in the words for the agent.
    pub(super) fn drop_doubt(&mut self, cx: &mut Context) -> Option<String> {
        match self.questions.close_first(cx, Subject::is_doubt, WITHDRAWN)? {
            Subject::Doubt(Doubt { alarm: Alarm::Complaint | Alarm::Order, words }) => Some(words),
            Subject::Doubt(Doubt { alarm: Alarm::Namesake, words }) => {
                cx.output(Output::ForFocus(words));
                None
            }
            _ => None,
        }
    }
}
