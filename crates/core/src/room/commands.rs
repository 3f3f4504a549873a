//! Hands each command, and each request of a visitor, to the part that carries it out.

use super::Room;
use crate::command::{Command, Stale};
use crate::effect::{ConversationId, DispatchOrder, Effect};
use crate::grammar::RouteCommand;
use crate::language::{Language, Sentence};
use crate::lookup::Lookup;
use crate::memory::TaskId;
use crate::output::{Direction, Output};
use crate::protocol::Refusal;
use crate::question::{NO, Owner};
use crate::side::TaskCommand;
use crate::task::Task;
use crate::visit::{Visit, VisitId, Visitor};
use crate::{pushes, route_commands, task, visitors};

impl Room {
    /// A command that may have waited on its way.
    pub(super) fn command_from_outside(&mut self, command: Command) {
        let flaw = || command.flaw(&self.cx.surroundings.agents, self.cx.dispatch.roster()).map(Refusal::Because);
        if let Some(refusal) = self.staleness(&command).map(Refusal::Stale).or_else(flaw) {
            return self.floor.effect(Effect::Refuse(refusal));
        }
        if let Some(request) = command.submission(&|_| None).and_then(|submission| submission.text) {
            self.floor.follow_language(&request);
        }
        self.told.owes_idle = true;
        self.command(command);
    }

    fn staleness(&self, command: &Command) -> Option<Stale> {
        let is_gone = |task: &TaskId| self.owners.tasks.get(task).is_none_or(Task::is_question);
        match command {
            Command::StopRequest { request } => (self.focus().last_begun() != *request).then_some(Stale::Request),
            Command::EditPlan { reading, .. } => {
                let takes_edit = |task: &Task| task.plan_reading() == Some(*reading) && !task.is_revising();
                self.task_that(takes_edit).is_none().then_some(Stale::Plan)
            }
            Command::Press { task, press } => self.staleness_of_press(*task, press),
            Command::Choose { question, option } => {
                let open = self.floor.open_question().filter(|(_, open)| open.id.to_string() == *question);
                open.is_none_or(|(_, open)| open.label_of(option).is_none()).then_some(Stale::Question)
            }
            Command::Task(TaskCommand::On { task: Some(task), .. }) => is_gone(task).then_some(Stale::Task),
            Command::Task(TaskCommand::OnEach { tasks, .. }) => tasks.iter().any(is_gone).then_some(Stale::Task),
            _ => None,
        }
    }

    pub(super) fn command(&mut self, command: Command) {
        // Asking to hear of a failure again, or differently, is not moving on from it.
        let is_about_hearing =
            matches!(command, Command::Repeat | Command::Slower | Command::Faster | Command::ReadError);
        let just_failed = if is_about_hearing { None } else { self.floor.take_just_failed() };
        match command {
            Command::Stop | Command::StopRequest { .. } => self.stop(),
            Command::GoOn if just_failed.is_some_and(|task| self.try_again(task)) => {}
            Command::GoOn => self.go_on(),
            Command::Choose { option, .. } => self.answer_with(&option),
            Command::SetLanguage(language) => self.set_language(language),
            Command::NewConversation => self.new_conversation(),
            Command::SwitchProject { name } => self.switch_project(name),

            Command::Task(command) => self.task_command(command),
            Command::Press { task, press } => self.press(task, press),
            Command::StopTalking | Command::Wait => {
                if command == Command::StopTalking {
                    self.floor.dismiss_announcement();
                }
                self.floor.direct(Owner::Room, Direction::StopTalking);
            }
            Command::Skip => self.floor.skip(),
            Command::SkipToEnd => self.floor.skip_to_end(),
            Command::Aloud(is_aloud) => self.floor.set_aloud(is_aloud),
            Command::WhatDidIMiss => self.catch_up(),
            Command::Spending => self.act(|_, cx| cx.output(Output::Look(Lookup::Spending))),
            Command::Repeat => self.floor.repeat(),
            Command::Slower => self.floor.speak_slower(),
            Command::Faster => self.floor.speak_faster(),
            Command::Pronounce(wish) => self.floor.pronounce(wish),
            Command::NormalSpeed => self.floor.speak_normally(),
            Command::WhatDidYouHear => self.floor.say_what_was_heard(),
            Command::NotACommand => match self.floor.take_last_command() {
                Some(words) => self.with_focus(|task, cx| task.take_words(cx, &words, false)),
                None => self.act(|_, cx| cx.reply(Sentence::NoCommandToSend, &[])),
            },
            Command::SetSensitivity(sensitivity) => self.floor.set_sensitivity(sensitivity),
            Command::StopListening => self.floor.stop_listening(),
            Command::StartListening => self.floor.start_listening(),
            Command::Help => self.floor.say_help(),

            Command::Voice(command) => self.act(|owners, cx| owners.voices.command(cx, command)),
            Command::Notify(notify) => self.act(|_, cx| pushes::set_notify(cx, notify)),
            Command::SmartProgress(on) => self.act(|_, cx| task::set_smart_progress(cx, on)),
            Command::Verbose(verbose) => {
                self.cx.services.verbose = verbose;
                self.with_each_task(|task, _| task.forget_progress());
                self.act(|_, cx| cx.reply(if verbose { Sentence::VerboseOn } else { Sentence::VerboseOff }, &[]));
            }
            Command::Route(RouteCommand::Model(model)) => {
                self.command(Command::PinModel { agent: self.focus().current_agent(&self.cx), model });
            }
            Command::Route(command) => self.act(|_, cx| route_commands::obey(cx, command)),
            Command::WhichSpecialist { task } => {
                self.act(|_, cx| cx.output(Output::Dispatch(DispatchOrder::Rank(task))))
            }

            Command::EditPlan { reading, edit } => {
                self.with_task_that(
                    |task| task.plan_reading() == Some(reading),
                    |task, cx| task.plan_command(cx, edit),
                );
            }
            Command::Status if !self.focus().is_at_work() => self.list_tasks(),
            Command::Status => self.with_focus(|task, cx| task.say_status(cx)),
            Command::WhoIsThis => self.with_focus(|task, cx| task.say_who(cx)),
            Command::ContextUsed => self.with_focus(|task, cx| task.say_context(cx)),
            Command::Dictation(command) => self.with_focus(|task, cx| task.dictation_command(cx, command)),
            Command::WalkChanges(span) => self.with_focus(|task, cx| task.walk_changes(cx, span)),
            Command::Review(command) => self.with_focus(|task, cx| task.review_command(cx, command)),
            Command::ShowQueue => self.with_focus(|task, cx| task.say_queue(cx)),
            Command::ClearQueue => self.with_focus(Task::clear_queue),
            Command::Withdraw { request } => self.with_focus(|task, cx| task.withdraw(cx, request)),
            Command::DoThatNow => self.with_focus(Task::do_that_now),
            Command::ScratchThat => {
                let latest = self.task_that(Task::has_latest).filter(|_| !self.focus().has_latest());
                self.with_task(latest.unwrap_or(self.focus().id()), Task::scratch_that);
            }
            Command::WhatChanged => self.with_focus(Task::what_changed),
            Command::Undo(reach) => self.with_focus(|task, cx| task.undo(cx, reach)),
            Command::ReadError => _ = self.with_task(self.asking_task(), |task, cx| task.read_error(cx)),
            Command::ReadCommand => _ = self.with_task(self.asking_task(), |task, cx| task.read_command(cx)),
            Command::SpellIt => _ = self.with_task(self.asking_task(), |task, cx| task.spell(cx)),
            Command::ListRules => self.with_focus(|task, cx| task.list_rules(cx)),
            Command::RevokeRules => self.with_focus(Task::revoke_all),
            Command::Spelling { word } => self.with_focus(|task, cx| task.learn_spelling(cx, word)),
            Command::AskBare { agent } => self.with_focus(|task, cx| task.ask_agent_next(cx, agent)),
            Command::Switch { agent, request: None } => self.with_focus(|task, cx| task.switch(cx, agent)),
            Command::HandOver { agent } => self.with_focus(|task, cx| task.hand_over(cx, agent)),
            Command::BackToDefault => self.with_focus(Task::back_to_default),
            Command::ContinueNative { agent } => self.with_focus(|task, cx| task.continue_native(cx, agent)),
            Command::PinModel { agent, model } => self.with_focus(|task, cx| task.pin_model(cx, agent, model)),
            Command::Reassign { specialist } => self.with_focus(|task, cx| task.reassign(cx, &specialist)),
            Command::CreateSpecialist => self.with_focus(Task::create_specialist),
            Command::TellTeam { remark } => self.with_focus(|task, cx| task.tell_team(cx, &remark)),
            Command::ResumeTeam => self.with_focus(Task::resume_team),
            Command::ShowBoard => self.with_focus(|task, cx| task.show_board(cx)),
            Command::Ask { .. }
            | Command::AgentCommand { .. }
            | Command::Switch { .. }
            | Command::Research { .. }
            | Command::Plan { .. }
            | Command::Team { .. } => self.with_focus(|task, cx| task.submit_command(cx, &command)),
        }
    }

    /// Ends the first there is of: a recording, the work, the speech and the question, and what runs in the background.
    fn stop(&mut self) {
        if self.act(|owners, cx| owners.voices.stop_recording(cx)) {
            return self.act(|_, cx| cx.reply(Sentence::SampleCancelled, &[]));
        }
        let was_speaking = !self.floor.is_quiet();
        self.floor.dismiss_announcement();
        let was_armed = self.with_focus(|task, _| task.disarm()) | self.lead_in.take().is_some();
        let was_awaiting = self.stop_side_questions() || was_armed;
        let is_another_asking = self.asking_task() != self.floor.focus();
        if is_another_asking {
            self.floor.direct(Owner::Room, Direction::StopTalking);
        }
        if self.with_focus(Task::stop) {
            return;
        }
        self.floor.hush();
        let others = self.others_at_work().filter(|_| !was_speaking && !self.focus().has_left_work_running());
        match (self.floor.open_question(), others) {
            (Some(_), _) if !is_another_asking => self.answer_with(NO),
            _ if was_awaiting => self.act(|_, cx| cx.reply(Sentence::AllRight, &[])),
            (_, Some(names)) => self.act(|_, cx| cx.reply(Sentence::OthersStillWork, &[("names", &names)])),
            (Some(_), None) => {}
            (None, None) => self.with_focus(|task, cx| task.stop_background(cx, was_speaking)),
        }
    }

    /// Takes up whatever was last put down: the answer, the question, or the work.
    fn go_on(&mut self) {
        if !self.floor.go_on() {
            let is_quiet = self.floor.is_quiet();
            self.with_focus(|task, cx| task.go_on(cx, is_quiet));
        }
    }

    /// What has ended since the user's last request, and then what is going on.
    fn catch_up(&mut self) {
        let task = &self.owners.tasks[&self.floor.focus()];
        let last = task.history().exchanges.last().map(|last| (last, self.cx.label(&last.agent)));
        let is_busy = task.is_at_work() || self.floor.open_question().is_some();
        match (self.floor.catch_up(last), is_busy) {
            _ if self.side_tasks().next().is_some() => self.list_tasks(),
            (_, true) => self.with_focus(|task, cx| task.say_status(cx)),
            (false, false) => self.act(|_, cx| cx.reply(Sentence::MissedNothing, &[])),
            (true, false) => {}
        }
    }

    fn set_language(&mut self, language: Option<Language>) {
        self.floor.set_language(language);
        self.with_each_task(|task, cx| task.mention_language(cx));
    }

    fn new_conversation(&mut self) {
        if self.with_focus(|task, cx| task.may_start_over(cx)) {
            self.withdraw_outside_questions();
            self.act(|_, cx| cx.output(Output::Dispatch(DispatchOrder::Reread { roster: true })));
            self.with_focus(Task::new_conversation);
        }
    }

    fn switch_project(&mut self, name: String) {
        let is_free =
            self.task_ids().into_iter().all(|id| self.with_task(id, |task, cx| task.may_start_over(cx)) == Some(true));
        if is_free && self.act(|_, cx| crate::notices::may_switch_to(cx, &name)) {
            self.withdraw_outside_questions();
            self.with_each_task(Task::leave);
            self.floor.hush();
            // The room that opens says when the switch has been dealt with.
            (self.told.owes_idle, self.told.leaving) = (false, Some(name));
        }
    }

    pub(super) fn visit(&mut self, id: VisitId, visitor: &Visitor, visit: Visit) {
        let own_task =
            self.task_that(|task| visitor.conversation.is_some_and(|it| task.is_working_in(ConversationId(it))));
        let answer = match (visit.check().map(|()| visit), own_task) {
            (Err(fault), _) => Some(Err(fault)),
            (Ok(Visit::Say(text)), _) => Some(self.floor.say_for_visitor(id, &text)),
            (Ok(Visit::Language(language)), _) => {
                self.set_language(language);
                Some(Ok(format!("The language is now {}.", language.map_or("auto", |language| language.code()))))
            }
            (Ok(Visit::Control(control)), task) => {
                self.with_task(task.unwrap_or(self.floor.focus()), |task, cx| task.control(cx, visitor, control))
            }
            (Ok(Visit::Route(phase)), Some(task)) => {
                self.with_task(task, |task, cx| task.change_phase(cx, phase.trim()))
            }
            (Ok(Visit::Route(phase)), None) => Some(self.with_focus(|task, cx| {
                let who = visitor.conversation.is_none().then(|| visitors::name_aloud(cx, visitor));
                task.declare_next_phase(cx, phase.trim(), who)
            })),
            (Ok(Visit::Ask(inquiry)), Some(task)) => {
                self.with_task(task, |task, cx| task.ask_for_visitor(cx, id, inquiry));
                None
            }
            (Ok(Visit::Ask(inquiry)), None) => {
                self.act_as(Owner::Visitor(id), |owners, cx| owners.visitors.ask(cx, id, visitor, inquiry));
                None
            }
        };
        if let Some(answer) = answer {
            self.floor.effect(Effect::AnswerVisit { visit: id, answer });
        }
    }
}
