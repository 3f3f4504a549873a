//! One message that shows all of a room's side tasks, and who needs the user.

use sayso_core::language::Language;
use sayso_core::memory::TaskId;
use sayso_core::side::{TaskState, TaskSummary};

use crate::Id;
use crate::markup::plain;
use crate::wording::Text;

#[derive(Default)]
pub(super) struct TaskList {
    tasks: Vec<TaskSummary>,
    pub focus: Option<TaskId>,
    /// It is edited in place, until a task begins or needs the user.
    pub message: Option<Id>,
}

impl TaskList {
    /// The message's new text, if it has one.
    pub fn update(&mut self, tasks: Vec<TaskSummary>, focus: Option<TaskId>, language: Language) -> Option<String> {
        // One that is still starting may turn out to have no worktree, and be queued instead.
        let tasks: Vec<_> = tasks.into_iter().filter(|task| task.directory.is_some()).collect();
        if (&tasks, focus) == (&self.tasks, self.focus) {
            return None;
        }
        let is_news = |task: &TaskSummary| match self.tasks.iter().find(|known| known.id == task.id) {
            Some(known) => task.state.needs_user() && !known.state.needs_user(),
            None => true,
        };
        if tasks.iter().any(is_news) {
            self.message = None;
        }
        (self.tasks, self.focus) = (tasks, focus);
        let rows = self.tasks.iter().map(|task| {
            let mark = match task.state {
                TaskState::Waiting => "❓",
                TaskState::Done | TaskState::Landed => "✓",
                TaskState::Failed => "✗",
                TaskState::Stopped | TaskState::Discarded => "■",
                TaskState::Starting | TaskState::Working | TaskState::Landing => "▸",
            };
            let pointer = if self.focus == Some(task.id) { " ←" } else { "" };
            format!("\n{mark} {} · {}{pointer}", plain(&task.name), task.state.label(language))
        });
        let heading = if self.tasks.is_empty() { Text::NoTasks } else { Text::Tasks };
        Some(heading.with(language, &[]) + &rows.collect::<String>())
    }

    /// What goes above the answer of a task that does not have the focus.
    pub fn heading(&self, task: Option<TaskId>, language: Language) -> String {
        match task.map(|task| self.tasks.iter().find(|known| known.id == task)) {
            None => Text::OfMainTask.with(language, &[]),
            Some(Some(known)) => Text::OfTask.with(language, &[("name", &plain(&known.name))]),
            Some(None) => Text::OfSideQuestion.with(language, &[]),
        }
    }
}
