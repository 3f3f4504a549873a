//! Starts side tasks and side questions, hands each command to the task that it names, and lets go of those that end.

use std::time::Duration;

use super::Room;
use crate::changes::{Reach, Span};
use crate::command::Command;
use crate::context::Context;
use crate::grammar::{self, KnownTask, Scene, TaskScene};
use crate::language::Sentence;
use crate::memory::{TaskId, brief};
use crate::output::Direction;
use crate::question::{NO, Owner};
use crate::side::{MOST_QUESTIONS, MOST_TASKS, SideMemory, TaskAction, TaskCommand, TaskState, WorktreeNews, called};
use crate::task::{Intent, Task};
use crate::time::Time;

/// For how long "stop it" is about the task that the user has asked after.
const STILL_IN_MIND: Duration = Duration::from_secs(20);

impl Room {
    pub(super) fn side_tasks(&self) -> impl Iterator<Item = (TaskId, &SideMemory)> {
        self.owners.tasks.iter().filter_map(|(id, task)| Some((*id, task.side()?)))
    }

    /// Tells the grammar which tasks the user's next words may be about.
    pub(super) fn set_task_scene(&mut self) {
        let known = |(id, side): (_, &SideMemory)| KnownTask { id, name: side.name.clone(), title: side.title.clone() };
        let is_in_mind = |(task, at): &(TaskId, Time)| {
            self.cx.now <= *at + STILL_IN_MIND && self.owners.tasks.get(task).is_some_and(Task::is_at_work)
        };
        let tasks = self.owners.tasks.values().filter(|task| !task.is_question());
        self.cx.tasks = TaskScene {
            asked_after: self.asked_after.filter(is_in_mind).map(|(task, _)| task),
            agents: tasks.map(|task| (task.id(), task.working_agent(&self.cx))).collect(),
            tasks: self.side_tasks().map(known).collect(),
            focus: self.floor.focus().if_side(),
            it: self.floor.spoken_of(),
            are_the_topic: self.floor.are_tasks_the_topic(),
            is_asking: self.floor.open_question().is_some(),
            is_working: self.focus().is_at_work(),
        };
    }

    pub(super) fn task_command(&mut self, command: TaskCommand) {
        // It names its own task, whichever one's question the words came after.
        self.addressee = None;
        match command {
            TaskCommand::Start { request: Some(request), agent } => self.start_task(&request, agent),
            TaskCommand::Question { text: Some(text) } => {
                self.fork_question(self.floor.focus(), false, |task, cx| submit(task, cx, &text, None));
            }
            TaskCommand::Start { .. } => self.await_words(command, Sentence::WhatShallItDo),
            TaskCommand::Question { .. } => self.await_words(command, Sentence::GoAheadAndAsk),
            TaskCommand::Promote => self.promote(),
            TaskCommand::List => self.list_tasks(),
            TaskCommand::StopAll => self.stop_everything(),
            TaskCommand::On { task: Some(task), action } => self.direct_task(task, action),
            TaskCommand::OnEach { action: TaskAction::Status, .. } => self.list_tasks(),
            TaskCommand::OnEach { tasks, action } => {
                tasks.into_iter().for_each(|task| self.direct_task(task, action.clone()))
            }
            TaskCommand::On { task: None, .. } => {
                match self.joined_names(self.owners.tasks.values().filter(|task| task.side().is_some())) {
                    Some(names) => self.act(|_, cx| cx.reply(Sentence::WhichTask, &[("names", &names)])),
                    None => self.act(|_, cx| cx.reply(Sentence::NoSideTasks, &[])),
                }
            }
        }
    }

    fn await_words(&mut self, command: TaskCommand, invitation: Sentence) {
        self.lead_in = Some((command, self.cx.now));
        self.act(|_, cx| {
            cx.reply(invitation, &[]);
            cx.direct(Direction::AwaitWords);
        });
    }

    fn start_task(&mut self, words: &str, agent: Option<String>) {
        let request = request_in(&self.cx, words);
        self.fork(&request, |task, cx| submit(task, cx, words, agent));
    }

    fn promote(&mut self) {
        let (from, Some(request)) = (self.floor.focus(), self.focus().newest_queued().cloned()) else {
            return self.act(|_, cx| cx.reply(Sentence::QueueEmpty, &[]));
        };
        if self.fork(request.gist(), |task, cx| task.adopt(cx, request.clone())) {
            self.with_task(from, |task, _| task.give_up_queued(&request));
        }
    }

    /// Returns whether there was room for another task.
    fn fork(&mut self, request: &str, submit: impl FnOnce(&mut Task, &mut Context)) -> bool {
        if self.side_tasks().count() >= MOST_TASKS {
            let limit = MOST_TASKS.to_string();
            self.act(|_, cx| cx.complain(cx.text(Sentence::TooManyTasks, &[("limit", &limit)]), &[request]));
            return false;
        }
        let agents = self.cx.real_agents().filter(|agent| agent.installed);
        let agents = agents.flat_map(|agent| [&agent.label].into_iter().chain(agent.local_labels.values()));
        let taken: Vec<_> = self.side_tasks().map(|(_, side)| &side.name).chain(agents).cloned().collect();
        let side =
            SideMemory { name: grammar::task_name(request, &taken), title: brief(request), ..Default::default() };
        let task = self.with_focus(|task, cx| task.fork(cx, side, grammar::refers_back(request)));
        self.floor.mention(task.id());
        self.add_task(task, self.floor.focus(), submit);
        true
    }

    fn fork_question(&mut self, of: TaskId, verifies: bool, submit: impl FnOnce(&mut Task, &mut Context)) {
        if self.owners.tasks.values().filter(|task| task.is_question()).count() >= MOST_QUESTIONS {
            let limit = MOST_QUESTIONS.to_string();
            return self.act(|_, cx| cx.reply(Sentence::TooManySideQuestions, &[("limit", &limit)]));
        }
        if let Some(task) = self.with_task(of, |task, cx| task.fork_question(cx, verifies)) {
            self.add_task(task, of, submit);
        }
    }

    fn add_task(&mut self, task: Task, parent: TaskId, submit: impl FnOnce(&mut Task, &mut Context)) {
        let id = task.id();
        self.floor.add_task(id, task.side().map(|side| side.name.clone()));
        self.owners.tasks.insert(id, task);
        self.with_task(id, |task, cx| task.open_workspace(cx, parent));
        self.with_task(id, submit);
    }

    /// Brings up the side tasks that an earlier run has left.
    pub(super) fn reopen_tasks(&mut self) {
        for (id, name) in self.side_tasks().map(|(id, side)| (id, side.name.clone())).collect::<Vec<_>>() {
            self.floor.add_task(id, Some(name));
            self.with_task(id, |task, cx| task.open_workspace(cx, TaskId::MAIN));
        }
        if self.side_tasks().next().is_some() {
            let states = self.states();
            self.act(|_, cx| cx.tell(Sentence::TasksFromBefore, &[("states", &states)]));
        }
    }

    fn direct_task(&mut self, id: TaskId, action: TaskAction) {
        self.floor.mention(id);
        let intent = match action {
            TaskAction::Land => Intent::Land,
            TaskAction::Verify => Intent::Verify,
            TaskAction::PullRequest => Intent::PullRequest,
            TaskAction::Discard => Intent::Discard,
            TaskAction::Status => {
                self.floor.turn_to(id);
                self.asked_after = Some((id, self.cx.now));
                return self.with_task(id, |task, cx| task.say_standing(cx)).unwrap_or_default();
            }
            TaskAction::Stop => return self.stop_task(id),
            _ if self.owners.tasks[&id].is_leaving() => return self.act(|_, cx| cx.reply(Sentence::NotNow, &[])),
            TaskAction::GoOn => return self.with_task(id, |task, cx| task.go_on(cx, true)).unwrap_or_default(),
            TaskAction::Undo => return self.command_for(id, Command::Undo(Reach::Last)),
            TaskAction::Tell(words) => return self.tell_task(id, &words),
            TaskAction::Focus => {
                self.switch_to_task(id);
                let task = &self.owners.tasks[&id];
                let last = task.history().exchanges.last().filter(|_| id != TaskId::MAIN && !task.state().is_active());
                return last.map_or((), |last| self.floor.read_last_answer(last));
            }
            TaskAction::Review => {
                self.switch_to_task(id);
                let span = if id == TaskId::MAIN { Span::LastTurn } else { Span::Branch };
                return self.with_focus(|task, cx| task.describe(cx, Some(span)));
            }
        };
        self.with_task(id, |task, cx| task.consider(cx, intent));
    }

    fn switch_to_task(&mut self, id: TaskId) {
        self.floor.set_focus(id);
        let name = self.focus().side().map(|side| side.name.clone());
        self.act(|_, cx| cx.reply(Sentence::NowOnTask, &[("task", &called(name.as_deref(), cx.language))]));
    }

    fn tell_task(&mut self, id: TaskId, words: &str) {
        self.attend_to(id);
        let task = &self.owners.tasks[&id];
        // An answer counts only once its question has been put.
        if task.state().needs_user()
            && grammar::is_bare_reply(words)
            && self.cx.command_in(words) != Some(Command::Stop)
        {
            return self.direct_task(id, TaskAction::Status);
        }
        let scene = Scene { is_working: task.is_at_work(), ..Scene::default() };
        match self.cx.command_in(words).or_else(|| self.cx.own_command_in(words, &scene)) {
            Some(Command::Stop | Command::Task(TaskCommand::StopAll)) => self.stop_task(id),
            Some(Command::Status) => self.direct_task(id, TaskAction::Status),
            Some(Command::GoOn) => _ = self.with_task(id, |task, cx| task.go_on(cx, true)),
            Some(command)
                if command.carries_request() || matches!(command, Command::Undo(_) | Command::Switch { .. }) =>
            {
                self.command_for(id, command)
            }
            _ => _ = self.with_task(id, |task, cx| task.tell(cx, words)),
        }
    }

    /// "Go on", to the news that a task without the focus has failed. Returns whether it had anything to go on with.
    pub(super) fn try_again(&mut self, id: TaskId) -> bool {
        let is_kept = |task: &TaskId| self.owners.tasks.get(task).is_some_and(|task| !task.is_leaving());
        let command = match self.unanswered.take_if(|(question, _)| *question == id) {
            Some((_, TaskCommand::On { task: Some(verified), .. })) if !is_kept(&verified) => return false,
            Some((_, command)) => command,
            None if is_kept(&id) && self.owners.tasks[&id].state() == TaskState::Failed => {
                TaskCommand::On { task: Some(id), action: TaskAction::GoOn }
            }
            None => return false,
        };
        self.task_command(command);
        true
    }

    /// The user's last words were for this task, so "scratch that" can be about no other.
    pub(super) fn attend_to(&mut self, id: TaskId) {
        for (_, other) in self.owners.tasks.iter_mut().filter(|(other, _)| **other != id) {
            other.forget_latest();
        }
    }

    pub(super) fn stop_task(&mut self, id: TaskId) {
        let is_asking = self.floor.open_question().is_some_and(|(owner, _)| owner == Owner::Task(id));
        match self.with_task(id, Task::stop) {
            Some(false) if is_asking => self.answer_with(NO),
            Some(false) => _ = self.with_task(id, |task, cx| task.stop_background(cx, false)),
            _ => {}
        }
    }

    pub(super) fn is_running_aside(&self, id: TaskId) -> bool {
        id != self.floor.focus() && self.owners.tasks.get(&id).is_some_and(|task| task.running().is_some())
    }

    /// Words that went on to the focus must not pass for having stopped one of the others.
    pub(super) fn say_no_such_task(&mut self) {
        if let Some(names) = self.others_at_work() {
            self.act(|_, cx| cx.reply(Sentence::NoSuchTask, &[("names", &names)]));
        }
    }

    fn stop_everything(&mut self) {
        self.floor.dismiss_announcement();
        self.floor.hush();
        let mut had_work = false;
        for id in self.task_ids() {
            had_work |= self.with_task(id, Task::stop_all) == Some(true);
        }
        self.floor.direct(Owner::Room, Direction::StopTalking);
        self.act(|_, cx| cx.reply(if had_work { Sentence::StoppedEverything } else { Sentence::NothingRunning }, &[]));
    }

    /// Returns whether any was being answered.
    pub(super) fn stop_side_questions(&mut self) -> bool {
        let asked: Vec<_> = self.owners.tasks.values().filter(|task| task.is_question()).map(Task::id).collect();
        for id in &asked {
            self.with_task(*id, Task::stop_all);
        }
        !asked.is_empty()
    }

    /// Of the tasks without the focus that are at work, for a stop that has found nothing to end.
    pub(super) fn others_at_work(&self) -> Option<String> {
        let others = self.owners.tasks.values().filter(|task| task.id() != self.floor.focus() && task.is_at_work());
        self.joined_names(others)
    }

    fn joined_names<'a>(&self, tasks: impl Iterator<Item = &'a Task>) -> Option<String> {
        let main = || called(None, self.floor.language());
        let names =
            tasks.filter(|task| !task.is_question()).map(|it| it.side().map_or_else(main, |it| it.name.clone()));
        Some(names.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty())
    }

    /// One short sentence for each state.
    fn states(&self) -> String {
        let language = self.floor.language();
        let sentences = TaskState::BY_URGENCY.into_iter().filter_map(|state| {
            let is_listed = |task: &&Task| task.state() == state && (task.side().is_some() || state.is_active());
            let names = self.joined_names(self.owners.tasks.values().filter(is_listed))?;
            Some(Sentence::TasksInState.with(language, &[("names", &names), ("state", &state.label(language))]))
        });
        sentences.collect::<Vec<_>>().join(" ")
    }

    pub(super) fn list_tasks(&mut self) {
        let (count, states) = (self.side_tasks().count(), self.states());
        if count == 0 {
            return self.with_focus(|task, cx| task.say_status(cx));
        }
        self.floor.mention_all();
        self.act(|_, cx| {
            cx.inform(format!("{} {states}", cx.language.count(count, Sentence::OneSideTask, Sentence::SideTasks)));
            cx.direct(Direction::ReadQuestion);
        });
    }

    pub(super) fn worktree_news(&mut self, id: TaskId, news: WorktreeNews) {
        if let Some(Some(prompt)) = self.with_task(id, |task, cx| task.worktree_news(cx, news)) {
            self.fork_question(id, true, |task, cx| task.begin_unprompted(cx, prompt));
        }
    }

    /// Returns whether any left a request for the main task.
    pub(super) fn let_ended_tasks_go(&mut self) -> bool {
        if self.focus().is_leaving() {
            self.floor.leave_task(self.floor.focus());
        }
        let mut has_handed_back = false;
        while let Some(id) = self.task_that(Task::is_over) {
            let handover = self.with_task(id, Task::end).unwrap_or_default();
            self.owners.tasks.remove(&id);
            self.floor.remove_task(id);
            self.unanswered = handover.retry.map(|command| (id, command)).or(self.unanswered.take());
            if let Some((heir, aside)) = handover.aside {
                self.with_task(heir, |task, _| task.brief(aside));
            }
            for request in handover.requests {
                has_handed_back = true;
                self.with_task(TaskId::MAIN, |task, cx| task.adopt(cx, request));
            }
        }
        has_handed_back
    }
}

/// The words without "ask Codex to" or "plan it first".
fn request_in(cx: &Context, words: &str) -> String {
    let submission = cx.command_in(words).and_then(|command| command.submission(&|text| cx.command_in(text)));
    submission.and_then(|submission| submission.text).unwrap_or_else(|| words.to_owned())
}

/// The first request of a task, which stays with the agent that this names.
fn submit(task: &mut Task, cx: &mut Context, words: &str, agent: Option<String>) {
    let command = cx.command_in(words).filter(Command::carries_request);
    let named = command.as_ref().and_then(|command| command.submission(&|text| cx.command_in(text))?.agent);
    task.stay_with(agent.or(named));
    match command {
        Some(command) => task.submit_command(cx, &command),
        None => task.submit_words(cx, words.to_owned()),
    }
}
