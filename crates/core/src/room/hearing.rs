//! The one way in: decides whether words were meant for sayso, then what they are.

use std::time::Duration;

use super::recall::Undo;
use super::{Front, Room};
use crate::attention::Alertness;
use crate::effect::{Cue, Effect, VoiceOrder};
use crate::event::Event;
use crate::grammar::{self, Command, Dispatch, DispatchReply, Names, PlanCommand, Reply};
use crate::input::Utterance;
use crate::language::{Language, Sentence};
use crate::memory::Request;
use crate::question::{ANSWER_WINDOW, Subject, Timing, Topic};
use crate::time::Time;

/// Speech that begins this soon after a request is its second half...
const CONTINUATION_GAP: Duration = Duration::from_millis(2_500);
/// ...unless the user had heard this much of the answer, and so is replying to it.
const ANSWER_REGISTERED: Duration = Duration::from_millis(1_000);

#[derive(Debug, Default)]
pub(super) struct Ear {
    /// Someone is speaking, and their words have not come yet.
    pub speaking: bool,
    pub muted: bool,
    /// The last spoken request and when it ended, while a second half could still follow.
    first_half: Option<(Request, Time)>,
    /// The last utterance was ended for its length, after this many minutes.
    pub cut_after: Option<usize>,
}

impl Room {
    pub(super) fn hear(&mut self, utterance: Utterance) {
        if !utterance.spoken {
            return self.accept(utterance);
        }
        self.ear.speaking = false;
        if !self.takes_as_sample(&utterance)
            && !self.is_murmur(&utterance)
            && !self.is_own_voice(&utterance)
            && let Some(utterance) = self.addressed_to_us(utterance)
        {
            self.accept(utterance);
        }
    }

    fn is_own_voice(&mut self, utterance: &Utterance) -> bool {
        let spoken = self.narrator.spoken_over(utterance.began, utterance.ended);
        let is_our_words = spoken.is_some_and(|spoken| grammar::is_echo(&utterance.text, &spoken));
        // A scrap of our voice is recognised as almost anything. No request is that short.
        let is_scrap = self.narrator.could_be_echo(utterance.began, utterance.ended)
            && !self.is_set_phrase(&utterance.text)
            && !self.is_prompt_answer(utterance);
        let is_echo = is_our_words || is_scrap;
        if is_echo {
            self.note(Sentence::OwnVoice, &[("words", &utterance.text)]);
        }
        is_echo
    }

    /// "Mm-hmm" means carry on, unless it could be an answer.
    fn is_murmur(&self, utterance: &Utterance) -> bool {
        let over_us = self.narrator.spoken_over(utterance.began, utterance.ended).is_some();
        let could_answer = match self.questions.open() {
            Some(open) => match open.timing(utterance) {
                Timing::Before => false,
                Timing::Early => is_bare_reply(&utterance.text),
                Timing::Prompt | Timing::Late => true,
            },
            None => self.narrator.is_offering(),
        };
        (over_us || self.turn.is_some()) && !could_answer && grammar::is_murmur(&utterance.text)
    }

    /// The utterance without the wake word, if it was meant for sayso.
    fn addressed_to_us(&mut self, utterance: Utterance) -> Option<Utterance> {
        let after_name = self.attention.after_name(&utterance.text);
        let named = after_name.is_some();
        let utterance = Utterance { text: after_name.unwrap_or(utterance.text), ..utterance };
        let command = self.command_in(&utterance.text);
        if self.attention.alertness == Alertness::Asleep {
            let wakes = matches!(command, Some(Command::StartListening));
            return (wakes || self.attention.is_listening(utterance.began)).then_some(utterance);
        }
        if named && !utterance.text.chars().any(char::is_alphanumeric) {
            self.attention.addressed();
            self.attention.await_words(self.now);
            self.reply(Sentence::Attending, &[]);
            return None;
        }
        let wakes = self.attention.alertness == Alertness::Dozing && matches!(command, Some(Command::StartListening));
        let expected = self.is_prompt_answer(&utterance) || self.continues_request(&utterance);
        if named || wakes || expected || self.attention.is_listening(utterance.began) {
            return Some(utterance);
        }
        let name = self.attention.name().to_owned();
        self.note(Sentence::NotAddressed, &[("name", &name)]);
        None
    }

    fn is_prompt_answer(&self, utterance: &Utterance) -> bool {
        let Some(open) = self.questions.open() else {
            return self.narrator.is_offering()
                && utterance.began <= self.attention.last_activity() + ANSWER_WINDOW
                && (matches!(grammar::reply(&utterance.text, &[]), Reply::Yes | Reply::No)
                    || matches!(self.command_in(&utterance.text), Some(Command::GoOn)));
        };
        if open.subject.asker().is_some() {
            return open.timing(utterance) == Timing::Prompt;
        }
        if let Subject::Dispatch(topic) = &open.subject {
            let answers = matches!(topic, Topic::Interview) || self.dispatch_option(topic, &utterance.text).is_some();
            return answers && open.timing(utterance) == Timing::Prompt;
        }
        open.timing(utterance) == Timing::Prompt
            && (self.read_reply(open, &utterance.text) != Reply::Unrelated
                || matches!(open.subject, Subject::Team)
                || (open.subject.is_about_plan() && grammar::plan_command(&utterance.text).is_some()))
    }

    fn continues_request(&self, utterance: &Utterance) -> bool {
        self.ear.first_half.as_ref().is_some_and(|(_, ended)| {
            utterance.spoken
                && utterance.began <= *ended + CONTINUATION_GAP
                && self.narrator.answer_played(*ended, utterance.began) < ANSWER_REGISTERED
        })
    }

    fn accept(&mut self, utterance: Utterance) {
        let text = utterance.text.trim();
        if text.is_empty() {
            return;
        }
        self.emit(Event::Heard { text: text.to_owned() });
        self.told.owed_idle = true;
        self.attention.addressed();
        self.attention.note_activity(self.now);
        if self.setup.language.is_none() {
            // A command's name is English in every language.
            let words = if text.starts_with('/') { text.trim_start_matches(|it: char| it.is_ascii()) } else { text };
            self.language = Language::of(words).unwrap_or(self.language);
        }
        let continues = self.continues_request(&utterance);
        let first_half = self.ear.first_half.take().filter(|_| continues);
        let command = self.command_in(text);
        let keeps_last_heard = matches!(command, Some(Command::WhatDidYouHear));
        let undo_before = self.recall.undos;
        // Or talking on to a colleague would never need the wake word again.
        let may_go_on = !continues || self.setup.wake_words.is_empty();

        let cut_after = self.ear.cut_after.take();
        if !utterance.is_whole && cut_after.is_none() {
            self.note(Sentence::MayHaveMissedPart, &[]);
        }

        match (first_half, command) {
            (Some((first_half, _)), None) if !self.is_set_phrase(text) => {
                self.complete_request(first_half, text);
                if let Some(minutes) = cut_after {
                    self.tell(Sentence::SpeechJoined, &[("minutes", &minutes.to_string())]);
                }
            }
            (_, command) if !utterance.is_whole && self.could_agree(text, command.as_ref()) => self.ask_for_all_of_it(),
            (_, command) if self.answer(&utterance, command.as_ref()) => {}
            (_, Some(command)) => self.command(command),
            (_, None) if self.dispatch_command(text) => {}
            (_, None) => self.request_or_remark(&utterance),
        }

        if !keeps_last_heard {
            self.recall.last_heard = Some(text.to_owned());
        }
        if utterance.spoken
            && self.recall.undos != undo_before
            && let Some(Undo::Request(request)) = &self.recall.undo
        {
            self.ear.first_half = may_go_on.then(|| (request.clone(), utterance.ended));
            self.out.push(Effect::Voice(VoiceOrder::Cue(Cue::Heard)));
        }
    }

    /// Whether the words are one of sayso's own phrases, with none of the user's free text in them.
    pub fn is_set_phrase(&self, text: &str) -> bool {
        match self.command_in(text) {
            Some(Command::TellTeam { .. }) => false,
            Some(command) => !carries_request(&command),
            None => {
                let edit = self.plan.as_ref().and_then(|_| grammar::plan_command(text));
                let cast = &self.gate.cast;
                let is_dispatch = (self.gate.is_busy() && grammar::dispatch_reply(text, cast).is_some())
                    || matches!(grammar::dispatch(text, cast), Some(Dispatch::Reassign { .. } | Dispatch::Route(_)));
                is_bare_reply(text)
                    || is_dispatch
                    || edit.is_some_and(|edit| !matches!(edit, PlanCommand::Add { .. } | PlanCommand::Change { .. }))
            }
        }
    }

    pub(super) fn command_in(&self, text: &str) -> Option<Command> {
        let known = &self.setup.surroundings;
        let names = Names { agents: &known.agents, projects: &known.projects, voices: &known.voices };
        let command = grammar::command(text, &names)?;
        let command = Some(command).filter(|command| self.has_team_for(command, text))?;
        // With no conversation to steer, only a command that carries a request means anything.
        (self.setup.front != Front::Headless || carries_request(&command) || command == Command::ResumeTeam)
            .then_some(command)
    }

    /// Words that are no command and answer no question.
    fn request_or_remark(&mut self, utterance: &Utterance) {
        let text = utterance.text.trim();
        if self.plan.is_some()
            && let Some(command) = grammar::plan_command(text)
        {
            return self.plan_command(command);
        }
        if self.route.next.is_armed() && self.turn.is_none() && grammar::plan_command(text) == Some(PlanCommand::Cancel)
        {
            return self.stop();
        }
        // The question that they answer has lapsed.
        if matches!(grammar::dispatch_reply(text, &self.gate.cast), Some(DispatchReply::Keep | DispatchReply::Later))
            && self.recall.route_asked.is_some_and(|asked| utterance.began <= asked + ANSWER_WINDOW * 2)
            && !is_bare_reply(text)
        {
            return self.reply(Sentence::NothingToAnswer, &[]);
        }
        if is_bare_reply(text) && self.questions.is_empty() {
            if self.narrator.is_offering() {
                return match grammar::reply(text, &[]) {
                    Reply::No => self.hush(),
                    _ => self.speak_on(),
                };
            }
            if self.is_stale_reply(utterance) {
                return self.reply(Sentence::NothingToAnswer, &[]);
            }
        }
        let talked_over = utterance.spoken && self.narrator.is_speaking();
        if (self.turn.is_some() || self.gate.pending.is_some()) && grammar::is_correction(text) {
            if !grammar::is_about_running_work(text) && self.amend_queued(text) {
                return;
            }
            self.recall.queued = None;
            self.recall.remember(Undo::Remark(text.to_owned()));
            self.steer(text);
            return self.reply(Sentence::PassedOn, &[]);
        }
        if talked_over && self.setup.interruption_cancels {
            self.cancel_turn();
            self.backlog.hold();
        }
        self.submit(Request::work(text));
    }

    /// A yes or no with no question of ours open goes to the agent only if it can be meant for the agent.
    fn is_stale_reply(&self, utterance: &Utterance) -> bool {
        let agent_asked = self.history.exchanges.last().is_some_and(|last| last.answer.contains(['?', '？']));
        let just_closed = self.recall.question_closed.is_some_and(|closed| utterance.began <= closed + ANSWER_WINDOW);
        let could_be_echo = utterance.spoken && self.narrator.could_be_echo(utterance.began, utterance.ended);
        self.turn.is_some() || self.tree.errand.is_some() || could_be_echo || (just_closed && !agent_asked)
    }

    /// The user went on just after the first half was sent, so both go again as one request.
    fn complete_request(&mut self, first_half: Request, rest: &str) {
        let whole = Request { text: join(&first_half.text, rest), ..first_half.clone() };
        self.recall.remember(Undo::Request(whole.clone()));
        if let Some(queued) = self.backlog.queue.iter_mut().rfind(|queued| queued.text == first_half.text) {
            queued.text = whole.text;
            return;
        }
        if self.abandon_pending().is_none() {
            self.route.asides.push(self.text(Sentence::AsideWholeRequest, &[]));
        }
        self.cancel_turn();
        self.withdraw_questions(|subject| !matches!(subject, Subject::Trust));
        self.drop_speech();
        let switched_for = self.recall.switched_for.take();
        self.submit(whole);
        self.recall.switched_for = switched_for;
    }

    pub(super) fn set_muted(&mut self, muted: bool) {
        self.ear.muted = muted;
        self.out.push(Effect::Mute(muted));
        if !muted {
            self.attention.alertness = Alertness::Awake;
            self.attention.note_activity(self.now);
        }
    }
}

pub(super) fn carries_request(command: &Command) -> bool {
    matches!(
        command,
        Command::Ask { .. }
            | Command::Research { .. }
            | Command::Switch { request: Some(_), .. }
            | Command::Plan { request: Some(_) }
            | Command::Team { request: Some(_) }
    )
}

fn is_bare_reply(text: &str) -> bool {
    matches!(grammar::reply(text, &[]), Reply::Yes | Reply::YesForTask | Reply::Always | Reply::Confirm | Reply::No)
}

/// The recogniser closes every stretch with a full stop, which is wrong in the middle of a sentence.
fn join(first: &str, second: &str) -> String {
    let (first, second) = (first.trim(), second.trim());
    let goes_on = second.starts_with(char::is_lowercase);
    format!("{} {second}", if goes_on { first.trim_end_matches('.') } else { first })
}
