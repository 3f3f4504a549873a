//! Reads what words would mean at this moment, without acting on them.

use super::owners::Owners;
use crate::command::Command;
use crate::context::Context;
use crate::floor::{Floor, Meanings};
use crate::grammar::{self, Alarm, Dispatch, Scene};
use crate::question::{Answer, Asker, Attempt, Given, Question, Stake, Words};
use crate::task::Task;

pub(super) struct Reader<'a> {
    cx: &'a Context,
    owners: &'a Owners,
    pub task: &'a Task,
    pub open: Option<(&'a dyn Asker, Question)>,
    pub is_heard_out: bool,
    is_speaking: bool,
    is_answering: bool,
}

impl<'a> Reader<'a> {
    pub fn new(cx: &'a Context, owners: &'a Owners, floor: &Floor) -> Self {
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

    pub fn attempt(&self, text: &str, command: Option<&Command>) -> Option<Attempt> {
        // "Stop the docs task" is no refusal of another task's question.
        let (asker, open) = self.open.as_ref().filter(|_| !matches!(command, Some(Command::Task(_))))?;
        asker.read_answer(self.cx, open, Words { text, command, is_heard_out: self.is_heard_out })
    }

    pub fn phrase_in(&self, text: &str) -> Option<Command> {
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
    pub fn own_command_in(&self, text: &str, is_mid_request: bool) -> Option<Command> {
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
    pub fn alarm_in(&self, text: &str, command: Option<&Command>) -> Option<Alarm> {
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

    pub fn task_meant_by(&self, text: &str) -> &'a Task {
        self.cx.task_spoken_of(text).flatten().and_then(|task| self.owners.tasks.get(&task)).unwrap_or(self.task)
    }

    /// Alarm that cannot be the second half of a request, as "kill it" can.
    pub fn is_cry(&self, text: &str) -> bool {
        self.alarm_in(text, None) == Some(Alarm::Cry)
            && self.own_command_in(text, true) == self.own_command_in(text, false)
    }

    /// A command that holds only in some situations, and so gives way to any answer.
    pub fn situated_command_in(&self, text: &str) -> Option<Command> {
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
