//! Gathers the timers of all parts, and fires the one that is due.

use super::Room;
use crate::memory::TaskId;
use crate::question::LATER;
use crate::task;
use crate::time::Time;

#[derive(Debug)]
enum Timer {
    Task(TaskId, task::Timer),
    /// Nobody has said anything for a long time.
    Doze,
    /// The open question has gone unanswered.
    Silence,
    /// It makes way for another task's.
    NextQuestion,
    /// It has been quiet for long enough to say how another task has fared.
    Announce,
    /// It has waited long enough to be pushed.
    Push,
    /// The voice sample has not come.
    NoSample,
}

impl Room {
    /// When the host must next send [`Input::Tick`](crate::input::Input::Tick).
    pub fn next_deadline(&self) -> Option<Time> {
        self.next_timer().map(|(_, due)| due)
    }

    fn next_timer(&self) -> Option<(Timer, Time)> {
        let of_tasks = self.owners.tasks.iter().filter_map(|(id, task)| {
            let silent_since = self.floor.silent_since().filter(|_| *id == self.floor.focus());
            task.next_timer(&self.cx, silent_since).map(|(timer, due)| (Timer::Task(*id, timer), due))
        });
        let own = [
            (Timer::Doze, self.floor.doze_due()),
            (Timer::NextQuestion, self.floor.next_question_due()),
            (Timer::Announce, self.floor.announcement_due()),
            (Timer::Silence, self.floor.silence_due()),
            (Timer::Push, self.floor.open_question().and_then(|(_, open)| self.pusher.question_due(open.id))),
            (Timer::NoSample, self.owners.voices.sample_due().filter(|_| !self.floor.is_user_speaking())),
        ];
        of_tasks.chain(own.into_iter().filter_map(|(timer, due)| Some((timer, due?)))).min_by_key(|(_, due)| *due)
    }

    pub(super) fn tick(&mut self) {
        let Some((timer, _)) = self.next_timer().filter(|(_, due)| *due <= self.cx.now) else { return };
        match timer {
            Timer::Task(id, timer) => _ = self.with_task(id, |task, cx| task.fire(cx, timer)),
            Timer::Doze => self.floor.doze(),
            Timer::NextQuestion => self.floor.turn_question_over(),
            // The floor makes it as it advances.
            Timer::Announce => {}
            Timer::Silence => {
                if self.floor.question_went_unanswered() {
                    self.answer_with(LATER);
                }
            }
            Timer::Push => {
                let Some((owner, open)) = self.floor.open_question() else { return };
                let task = &self.owners.tasks[&owner.task().unwrap_or(self.floor.focus())];
                let text = self.floor.named(owner, open.pushed_as.as_ref().unwrap_or(&open.action));
                let push =
                    self.pusher.push_question(&self.cx, (&task.working_agent(&self.cx), task.name()), open.id, &text);
                self.push(push);
            }
            Timer::NoSample => self.act(|owners, cx| owners.voices.give_up_on_sample(cx)),
        }
    }
}
