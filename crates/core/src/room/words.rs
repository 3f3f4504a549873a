//! The one way in for speech and typing. Words become an answer, a command or a request.

use std::time::Duration;

use super::Room;
use super::reader::Reader;
use crate::command::Command;
use crate::floor::{Heard, Meanings, Ruling};
use crate::grammar;
use crate::grammar::{Alarm, DictationCommand, Grant, Reply, UnsureStop, VoiceCommand};
use crate::input::Utterance;
use crate::language::Sentence;
use crate::memory::TaskId;
use crate::question::{Answer, NO, Owner, Stake, Words};
use crate::side::TaskCommand;
use crate::task::Task;

const LEAD_IN_LASTS: Duration = Duration::from_secs(30);

impl Room {
    /// Whether the words are one of sayso's own phrases, with none of the user's free text in them.
    pub fn is_set_phrase(&self, text: &str) -> bool {
        self.reader().is_set_phrase(text)
    }

    fn reader(&self) -> Reader<'_> {
        Reader::new(&self.cx, &self.owners, &self.floor)
    }

    pub(super) fn hear(&mut self, utterance: Utterance) {
        if !utterance.spoken {
            self.cx.files.clone_from(&utterance.files);
            return self.accept(&utterance);
        }
        self.floor.set_user_speaking(false);
        if self.takes_as_sample(&utterance) {
            return;
        }
        let reader = Reader::new(&self.cx, &self.owners, &self.floor);
        if let Some(utterance) = self.floor.screen(utterance, &reader) {
            self.accept(&utterance);
        }
    }

    /// Whether the speech ends here: as the voice sample, or by calling it off. It needs no wake word.
    fn takes_as_sample(&mut self, speech: &Utterance) -> bool {
        if !self.owners.voices.awaits_sample(speech.began) || self.floor.may_be_our_voice(speech) {
            return false;
        }
        let (text, reader) = (speech.text.trim(), self.reader());
        let (reply, cancel) = (grammar::reply(text, &[]), Command::Voice(VoiceCommand::CancelSample));
        let calls_off =
            reply == Reply::No || reader.command_in(text).is_some_and(|it| it == Command::Stop || it == cancel);
        let is_answer =
            reader.attempt(text, None).is_some_and(|it| it.stake == Stake::Choice || reply != Reply::Unrelated);
        if is_answer || (!calls_off && (reader.is_set_phrase(text) || grammar::is_murmur(text))) {
            return false;
        }
        self.floor.note_heard(text);
        self.told.owes_idle = true;
        if calls_off {
            self.command(cancel)
        } else {
            self.act(|owners, cx| owners.voices.keep_sample(cx))
        }
        true
    }

    fn accept(&mut self, utterance: &Utterance) {
        let text = utterance.text.trim();
        if text.is_empty() {
            return;
        }
        let heard = self.floor.accept(utterance);
        (self.told.owes_idle, self.asked_after) = (true, None);
        self.look_at_floor(Owner::Room);
        if self.takes_as_dictation(utterance) {
            return self.floor.finish_words(utterance, &heard, None);
        }
        let reader = self.reader();
        let command = reader.phrase_in(text).or_else(|| reader.own_command_in(text, heard.first_half.is_some()));
        let mut command = self.after_lead_in(text, command);
        let is_second_half = command.is_none() && self.completes_request(text, &heard);
        if !is_second_half && !self.answers(utterance, command.as_ref()) {
            let reader = self.reader();
            command = command.or_else(|| reader.situated_command_in(text));
            let (alarm, meant) = (reader.alarm_in(text, command.as_ref()), reader.task_meant_by(text).id());
            let stop = command.is_none().then(|| grammar::unsure_stop(text, &self.cx.tasks)).flatten();
            match (alarm, command.clone()) {
                _ if let Some(UnsureStop::Namesake(task)) = stop
                    && self.is_running_aside(task) =>
                {
                    self.with_task(task, |task, cx| task.take_alarm(cx, Alarm::Namesake, text));
                }
                (Some(alarm), _) => _ = self.with_task(meant, |task, cx| task.take_alarm(cx, alarm, text)),
                (None, Some(command)) => self.command(command),
                (None, None) => self.request(utterance),
            }
            if stop == Some(UnsureStop::NoSuchTask) {
                self.say_no_such_task();
            }
        }
        self.floor.finish_words(utterance, &heard, command.as_ref());
    }

    /// What the words are, if they are the request or the question that the user's last words led up to.
    fn after_lead_in(&mut self, text: &str, command: Option<Command>) -> Option<Command> {
        let lead_in = self.lead_in.clone().filter(|(_, at)| self.cx.now <= *at + LEAD_IN_LASTS);
        let is_request = command.as_ref().map_or_else(|| !grammar::is_bare_reply(text), Command::carries_request);
        self.lead_in.take_if(|_| command != Some(Command::Stop));
        Some(Command::Task(match lead_in.filter(|_| is_request) {
            Some((TaskCommand::Start { agent, .. }, _)) => TaskCommand::Start { request: Some(text.to_owned()), agent },
            Some(_) => TaskCommand::Question { text: Some(text.to_owned()) },
            None => return command,
        }))
    }

    /// While the user dictates, only a stop, an answer or a word about listening is anything else.
    fn takes_as_dictation(&mut self, utterance: &Utterance) -> bool {
        let (text, reader) = (utterance.text.trim(), self.reader());
        let (begins, words, sends) = grammar::split_dictation(text);
        if self.cx.is_headless() || !(begins || reader.task.is_dictating()) {
            return false;
        }
        let own = grammar::dictation_command(text);
        let is_otherwise_meant = match reader.phrase_in(text) {
            // With nothing to stop, "cancel" is about the dictation.
            Some(Command::Stop) => reader.task.is_at_work() || reader.open.is_some() || own.is_none(),
            Some(Command::StopListening | Command::StartListening | Command::StopTalking) => true,
            Some(Command::Task(command)) if command.is_stop() => true,
            Some(_) => text.starts_with('/') && own.is_none(),
            None if reader.own_command_in(text, false) == Some(Command::StopListening) => true,
            None => reader.is_cry(text) || (reader.answers_question(text) && grammar::is_bare_reply(text)),
        };
        match own {
            _ if is_otherwise_meant => return false,
            // The part that is missing may be "don't".
            Some(DictationCommand::Send | DictationCommand::Discard) if !utterance.is_whole => {
                self.floor.ask_again_with(Sentence::SayItAllAgain)
            }
            Some(command) => self.command(Command::Dictation(command)),
            None => self.with_focus(|task, cx| task.dictate(cx, words, sends && utterance.is_whole)),
        }
        true
    }

    /// The user went on just after a request was sent, so both halves go again as one.
    fn completes_request(&mut self, rest: &str, heard: &Heard) -> bool {
        let of_task = |request| Some((request, self.task_that(|task| task.can_complete(request))?));
        let Some((request, task)) = heard.first_half.and_then(of_task) else { return false };
        if self.is_set_phrase(rest) {
            return false;
        }
        if !self.owners.tasks[&task].has_queued(request) {
            self.withdraw_outside_questions();
        }
        self.with_task(task, |task, cx| {
            task.complete_request(cx, rest);
            if let Some(minutes) = heard.cut_after {
                cx.tell(Sentence::SpeechJoined, &[("minutes", &minutes.to_string())]);
            }
        });
        true
    }

    /// Whether the words were taken as an answer, or an attempt at one.
    fn answers(&mut self, utterance: &Utterance, command: Option<&Command>) -> bool {
        let (text, reader) = (utterance.text.trim(), self.reader());
        let words = Words { text, command, is_heard_out: reader.is_heard_out };
        let attempt = reader.attempt(text, command);
        if attempt.is_none() && !utterance.is_whole && self.floor.could_agree(text, command, &reader) {
            self.floor.ask_again_with(Sentence::SayItAllAgain);
            return true;
        }
        match attempt.map(|attempt| (self.floor.judge(&attempt, words, utterance), attempt.answer)) {
            Some((Ruling::Counts, answer)) => self.take_answer(self.asking_task(), answer),
            Some((Ruling::AskAgain(_), Answer::Given(answer))) if utterance.is_whole => {
                _ = self.with_asker(|asker, _, _| asker.answered_too_soon(&answer))
            }
            Some((Ruling::AskAgain(_), _)) => {}
            Some((Ruling::NotAnAnswer, _)) | None => {
                return self.with_asker(|asker, cx, open| asker.passed_over(cx, open, words)) == Some(true);
            }
        }
        true
    }

    /// What follows a no is for the task that asked.
    fn take_answer(&mut self, task: TaskId, answer: Answer) {
        match answer {
            Answer::Given(answer) => _ = self.with_asker(|asker, cx, open| asker.answered(cx, open, answer)),
            Answer::NoAnd(rest) => {
                self.answer_with(NO);
                let command = self.reader().command_in(&rest);
                self.take_answer(task, command.map_or(Answer::Request(rest), Answer::Command));
            }
            Answer::Command(Command::Stop) if task != self.floor.focus() => self.stop_task(task),
            Answer::Command(command) => self.command_for(task, command),
            Answer::Request(text) => _ = self.with_task(task, |task, cx| task.submit_words(cx, text)),
            Answer::Unclear(sentence) => self.floor.ask_again_with(sentence),
            Answer::Misheard => self.floor.ask_again_with(Sentence::NotUnderstood),
            Answer::Unsure(sentence) => self.act(|_, cx| cx.reply(sentence, &[])),
            Answer::Aside(aside) => _ = self.with_asker(|asker, cx, open| asker.aside(cx, open, aside)),
        }
    }

    /// Words that are no command and answer no question.
    fn request(&mut self, utterance: &Utterance) {
        let (text, task) = (utterance.text.trim(), self.focus());
        let is_stale = task.answers_lapsed_question(&self.cx, utterance);
        let is_unasked_reply = grammar::is_bare_reply(text) && self.floor.open_question().is_none();
        // A yes or no goes to the agent only if it can be meant for the agent.
        let is_late = self.floor.is_stale_reply(utterance, task.history().may_have_asked());
        let (is_for_nobody, is_working) = (task.is_deaf_to_replies() || is_late, task.running().is_some());
        if is_unasked_reply
            && grammar::reply(text, &[]) == Reply::Grant(Grant::RoutineForGood)
            && !self.cx.is_headless()
        {
            return self.with_focus(Task::keep_routine);
        }
        if is_unasked_reply && self.floor.answer_offer(text) {
            return;
        }
        if is_working && self.cx.forbids_stopping(text) {
            return self.act(|_, cx| cx.reply(Sentence::AllRight, &[]));
        }
        if is_working && is_unasked_reply && !is_late && grammar::reply(text, &[]) == Reply::No {
            return self.with_focus(|task, cx| task.take_alarm(cx, Alarm::Cry, text));
        }
        if is_stale || (is_unasked_reply && is_for_nobody) {
            return self.act(|_, cx| cx.reply(Sentence::NothingToAnswer, &[]));
        }
        let cancels = self.interruption_cancels && self.floor.is_talked_over_by(utterance);
        self.with_focus(|task, cx| task.take_words(cx, text, cancels));
    }
}
