//! The one way in for speech and typing. Words become an answer, a command or a request.

use std::time::Duration;

use super::Room;
use super::owners::Owners;
use crate::command::Command;
use crate::context::Context;
use crate::floor::{Heard, Meanings, Ruling};
use crate::grammar;
use crate::grammar::{Alarm, DictationCommand, Dispatch, Grant, Reply, Scene, UnsureStop, VoiceCommand};
use crate::input::Utterance;
use crate::language::Sentence;
use crate::memory::TaskId;
use crate::question::{Answer, Asker, Attempt, Given, NO, Owner, Question, Stake, Words};
use crate::side::TaskCommand;
use crate::task::Task;

const LEAD_IN_LASTS: Duration = Duration::from_secs(30);

/// Reads words without acting on them.
struct Reader<'a> {
    cx: &'a Context,
    owners: &'a Owners,
    task: &'a Task,
    open: Option<(&'a dyn Asker, Question)>,
    is_heard_out: bool,
    is_speaking: bool,
    is_answering: bool,
}

impl<'a> Reader<'a> {
    fn new(cx: &'a Context, owners: &'a Owners, floor: &crate::floor::Floor) -> Self {
        let open = floor.open_question().and_then(|(owner, open)| Some((owners.asker(owner)?, open.clone())));
        Self {
            cx,
            owners,
            task: &owners.tasks[&floor.focus()],
            open,
            is_heard_out: !floor.is_reading_question(),
            is_speaking: !floor.is_quiet(),
            is_answering: floor.is_answering(),
        }
    }

    fn attempt(&self, text: &str, command: Option<&Command>) -> Option<Attempt> {
        // "Stop the docs task" is no refusal of another task's question.
        let (asker, open) = self.open.as_ref().filter(|_| !matches!(command, Some(Command::Task(_))))?;
        asker.read_answer(self.cx, open, Words { text, command, is_heard_out: self.is_heard_out })
    }

    fn phrase_in(&self, text: &str) -> Option<Command> {
        let command = self.cx.command_in(text).filter(|command| command.is_meant(text, self.task.team_run()))?;
        let in_review = || self.task.is_at_a_hunk().then(|| grammar::review_command(text))?;
        Some(match (&command, self.task.queued().last()) {
            (Command::Stop, Some(last)) if grammar::names_last_request(text) => {
                Command::Withdraw { request: Some(last.id) }
            }
            (Command::GoOn | Command::Undo(_), _) if !self.is_answering => in_review().map_or(command, Command::Review),
            _ => command,
        })
    }

    /// It gives way to whatever else the words can be, unless it is about being heard or is a stop.
    fn own_command_in(&self, text: &str, is_mid_request: bool) -> Option<Command> {
        use Command::{Faster, Repeat, Slower, Stop, StopListening};
        let queue: Vec<_> = self.task.queued().map(|request| (request.id, request.text.as_str())).collect();
        let (is_working, is_asking) = (self.task.is_at_work(), self.open.is_some());
        let scene = Scene { is_working, is_speaking: self.is_speaking, is_asking, is_mid_request, queue: &queue };
        let command = self.cx.own_command_in(text, &scene).filter(|it| it.is_meant(text, self.task.team_run()))?;
        let gives_way = match command {
            // It would reach the focus.
            _ if self
                .cx
                .task_spoken_of(text)
                .is_some_and(|task| task.map_or(command == Stop, |it| it != self.task.id())) =>
            {
                true
            }
            Stop | StopListening | Repeat | Slower | Faster => {
                self.attempt(text, None).is_some_and(|attempt| attempt.stake == Stake::Choice)
            }
            _ => self.answers_question(text) || self.situated_command_in(text).is_some(),
        };
        (!gives_way).then_some(command)
    }

    /// "Wait, wait", "whoa, what are you doing?" and "enough" in a silence are more than the commands that they hold.
    fn alarm_in(&self, text: &str, command: Option<&Command>) -> Option<Alarm> {
        let may_be_alarm = match command {
            None => true,
            // With no voice to pause, it is the work that is to wait.
            Some(Command::Wait) if self.open.is_none() && !self.is_speaking && grammar::is_bare_wait(text) => {
                return self.is_working().then_some(Alarm::Cry);
            }
            Some(Command::Wait | Command::Status) => self.open.is_none(),
            Some(Command::StopTalking) => self.open.is_none() && !self.is_speaking,
            Some(_) => false,
        };
        (may_be_alarm && self.task_meant_by(text).running().is_some()).then(|| self.cx.alarm_in(text))?
    }

    fn task_meant_by(&self, text: &str) -> &'a Task {
        self.cx.task_spoken_of(text).flatten().and_then(|task| self.owners.tasks.get(&task)).unwrap_or(self.task)
    }

    /// Alarm that cannot be the second half of a request, as "kill it" can.
    fn is_cry(&self, text: &str) -> bool {
        self.alarm_in(text, None) == Some(Alarm::Cry)
            && self.own_command_in(text, true) == self.own_command_in(text, false)
    }

    /// A command that holds only in some situations, and so gives way to any answer.
    fn situated_command_in(&self, text: &str) -> Option<Command> {
        let dispatch = grammar::dispatch(text, self.cx.dispatch.cast()).filter(|_| !self.cx.is_headless());
        let command = dispatch.and_then(Command::of_dispatch).or_else(|| self.task.situated_command_in(text));
        command.or_else(|| self.moving_on_in(text))
    }

    /// "Next" and "skip", while there is something to move through.
    fn moving_on_in(&self, text: &str) -> Option<Command> {
        let skip = (self.is_answering && grammar::is_skip(text)).then_some(Command::Skip);
        skip.or_else(|| self.task.is_reviewing().then(|| grammar::review_command(text).map(Command::Review))?)
    }
}

impl Meanings for Reader<'_> {
    fn command_in(&self, text: &str) -> Option<Command> {
        self.phrase_in(text).or_else(|| self.own_command_in(text, false))
    }

    fn is_set_phrase(&self, text: &str) -> bool {
        match self.phrase_in(text) {
            Some(Command::TellTeam { .. }) => false,
            Some(Command::Task(command)) => command.text().is_none(),
            Some(command) => !command.carries_request(),
            None => {
                let dispatch = grammar::dispatch(text, self.cx.dispatch.cast());
                grammar::is_bare_reply(text)
                    || matches!(dispatch, Some(Dispatch::Reassign { .. } | Dispatch::Route(_)))
                    || self.task.is_set_phrase(self.cx, text)
                    || self.is_cry(text)
                    || self.moving_on_in(text).is_some()
                    || (self.task.is_dictating() && grammar::dictation_command(text).is_some())
            }
        }
    }

    fn answers_question(&self, text: &str) -> bool {
        // Any few words pass for these two, so they are no sign that sayso was meant.
        let is_loose = |answer: &Answer| matches!(answer, Answer::Misheard | Answer::Given(Given::OnModel(_)));
        self.attempt(text.trim(), None).is_some_and(|attempt| !is_loose(&attempt.answer))
    }

    fn is_working(&self) -> bool {
        self.task.running().is_some()
    }
}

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
        let command = self.after_lead_in(text, command);
        let is_second_half = command.is_none() && self.completes_request(text, &heard);
        if !is_second_half && !self.answers(utterance, command.as_ref()) {
            let reader = self.reader();
            let command = command.clone().or_else(|| reader.situated_command_in(text));
            let (alarm, meant) = (reader.alarm_in(text, command.as_ref()), reader.task_meant_by(text).id());
            let stop = command.is_none().then(|| grammar::unsure_stop(text, &self.cx.tasks)).flatten();
            match (alarm, command) {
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
        let is_late = self.floor.is_stale_reply(utterance, task.history().ends_in_question());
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
