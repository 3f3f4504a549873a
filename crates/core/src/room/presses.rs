//! Tells a screen how the tasks stand, and carries out what is pressed there.

use super::Room;
use crate::agent::TurnId;
use crate::command::Stale;
use crate::event::{Event, QuestionKind};
use crate::memory::TaskId;
use crate::question::Owner;
use crate::screen::{Overview, Press};
use crate::task::APPROVE;

impl Room {
    pub fn overview(&self) -> Overview {
        let tasks = self.owners.tasks.values().filter(|task| !task.is_question());
        Overview {
            focus: self.floor.focus(),
            question: self.floor.open_question().map(|(_, open)| open.id.to_string()),
            tasks: tasks.map(|task| task.overview(&self.cx)).collect(),
        }
    }

    /// Each running turn that has begun to answer, with its agent and its reply so far.
    pub fn replies(&self) -> impl Iterator<Item = (TaskId, TurnId, &str, &str)> {
        self.owners.tasks.values().filter_map(|task| task.reply().map(|(turn, who, text)| (task.id(), turn, who, text)))
    }

    pub(super) fn staleness_of_press(&self, id: TaskId, press: &Press) -> Option<Stale> {
        let Some(task) = self.owners.tasks.get(&id).filter(|task| !task.is_question()) else {
            return Some(Stale::Task);
        };
        match press {
            Press::Stop { request } => (task.last_begun() != *request).then_some(Stale::Request),
            Press::Undo { request, .. } => (task.last_begun() != *request).then_some(Stale::Changes),
            Press::Withdraw { request } => (!task.has_queued(*request)).then_some(Stale::Queued),
            Press::Move { request, before } => {
                before.iter().chain([request]).any(|id| !task.has_queued(*id)).then_some(Stale::Queued)
            }
            Press::Request { .. } => task.is_leaving().then_some(Stale::Task),
            Press::ApprovePlan { reading, steps } => {
                let open = self.floor.open_question().map(|(owner, open)| (owner, open.kind));
                let is_as_shown = open == Some((Owner::Task(id), QuestionKind::Plan)) && task.has_plan(*reading, steps);
                (!is_as_shown).then_some(Stale::Steps)
            }
        }
    }

    pub(super) fn press(&mut self, id: TaskId, press: Press) {
        match press {
            Press::Stop { .. } => self.stop_task(id),
            Press::Undo { names, .. } => _ = self.with_task(id, |task, cx| task.propose_undo(cx, names)),
            Press::Withdraw { request } => _ = self.with_task(id, |task, cx| task.withdraw(cx, Some(request))),
            Press::Move { request, before } => _ = self.with_task(id, |task, _| task.move_queued(request, before)),
            Press::Request { text, files } => {
                self.floor.follow_language(&text);
                let names = files.iter().map(|file| format!("\n[{}]", file.file_name().unwrap_or_default().display()));
                let heard = Event::Heard { text: text.clone() + &names.collect::<String>() };
                self.floor.emit(Owner::Task(id), heard);
                self.with_task(id, |task, cx| task.submit_with(cx, text, files));
            }
            Press::ApprovePlan { .. } => self.answer_with(APPROVE),
        }
    }
}
