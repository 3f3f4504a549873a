//! What follows from the new state, whichever input led to it, and what the host is told of that.

use super::Room;
use crate::effect::Effect;
use crate::event::{Event, Live, Status};
use crate::memory::TaskId;
use crate::question::Owner;
use crate::task::Task;

/// What the host has been told, so that it hears only of changes.
#[derive(Debug, Default)]
pub(super) struct Told {
    pub owes_idle: bool,
    /// A command's result has yet to come from the host.
    pub awaits_host: bool,
    /// The project whose room is about to take this one's place.
    pub leaving: Option<String>,
    status: Option<Status>,
    has_exited: bool,
}

impl Room {
    pub(super) fn advance(&mut self, by_user: bool) {
        // Declining a question can let a request through, and that request can raise the next.
        loop {
            for id in self.task_ids() {
                self.advance_task(id);
            }
            self.with_each_task(Task::report_state);
            if self.let_ended_tasks_go() {
                continue;
            }
            if !self.cx.is_unattended() || self.floor.open_question().is_none() {
                break;
            }
            while self.floor.open_question().is_some() {
                self.floor.show_unanswerable_question();
                self.with_asker(|asker, cx, open| asker.declined(cx, open));
            }
        }
        self.with_each_task(Task::come_to_rest);
        self.floor.advance();

        let status = self.status();
        if self.told.status.as_ref() != Some(&status) {
            self.told.status = Some(status.clone());
            self.floor.effect(Effect::Show(Live::Status(status.into())));
        }
        if self.is_idle() {
            self.idle();
        }
        for (id, task) in self.owners.tasks.iter().filter(|(_, task)| !task.is_question()) {
            if let Some(push) =
                self.pusher.follow_task(&self.cx, (*id, task.name(), task.watched()), self.floor.effects(), by_user)
            {
                self.floor.effect(push);
            }
        }
        self.pusher.follow_questions(&self.cx, self.floor.question_ids());
    }

    fn advance_task(&mut self, id: TaskId) {
        self.with_task(id, Task::advance);
        while self.floor.has_room_for_remark() && self.with_task(id, Task::say_remark) == Some(true) {
            self.floor.speak(false);
        }
        let is_user_free = self.floor.is_user_free();
        self.with_task(id, |task, cx| task.start_next(cx, is_user_free));
    }

    fn is_idle(&self) -> bool {
        let is_working =
            self.told.awaits_host || self.owners.voices.is_busy() || self.owners.tasks.values().any(Task::is_busy);
        !is_working && self.floor.open_question().is_none() && self.floor.is_quiet() && !self.floor.has_announcements()
    }

    fn idle(&mut self) {
        let exits = self.cx.floor.has_input_ended && !std::mem::replace(&mut self.told.has_exited, true);
        if exits && !self.cx.is_headless() {
            self.with_each_task(|task, cx| task.mention_kept_queue(cx));
        }
        if std::mem::take(&mut self.told.owes_idle) {
            self.floor.emit(Owner::Room, Event::Idle);
        }
        if self.floor.has_room_for_offer() && !self.focus().awaits_reply() {
            self.act(|owners, cx| owners.voices.offer_better_voice(cx));
            self.act(|owners, cx| owners.recognizer.offer(cx));
            self.floor.advance();
        }
        if exits {
            self.floor.effect(Effect::Exit);
        }
    }

    fn status(&self) -> Status {
        let of_task = self.focus().status(&self.cx);
        let tasks: Vec<_> = self.side_tasks().map(|(id, side)| side.summary(id)).collect();
        Status {
            main_state: Some(self.owners.tasks[&TaskId::MAIN].state()).filter(|it| it.is_active() && !tasks.is_empty()),
            activity: self.floor.activity().unwrap_or(of_task.activity),
            microphone: self.floor.microphone(),
            tasks,
            language: self.floor.language(),
            is_language_fixed: self.floor.is_language_fixed(),
            ..of_task
        }
    }
}
