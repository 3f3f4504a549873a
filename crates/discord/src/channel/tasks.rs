//! One message that shows all of a room's tasks, and who needs the user.

use sayso_core::event::Status;
use sayso_core::language::Language;
use sayso_core::memory::TaskId;
use sayso_core::side::{TaskState, TaskSummary};

use crate::Id;
use crate::markup::plain;
use crate::wording::Text;

#[derive(Default)]
pub(super) struct TaskList {
    tasks: Vec<TaskSummary>,
    /// While the main task is at work beside them.
    main: Option<TaskState>,
    pub focus: Option<TaskId>,
    /// It is edited in place, until a task begins or needs the user.
    pub message: Option<Id>,
}

impl TaskList {
    /// The message's new text, if it has one.
    pub fn update(&mut self, Status { tasks, main_state, focus, .. }: Status, language: Language) -> Option<String> {
        // One that is still starting may turn out to have no worktree, and be queued instead.
        let tasks: Vec<_> = tasks.into_iter().filter(|task| task.directory.is_some()).collect();
        let main = main_state.filter(|_| !tasks.is_empty());
        if (&tasks, main, focus) == (&self.tasks, self.main, self.focus) {
            return None;
        }
        let is_news = |task: &TaskSummary| match self.tasks.iter().find(|known| known.id == task.id) {
            Some(known) => task.state.needs_user() && !known.state.needs_user(),
            None => true,
        };
        if tasks.iter().any(is_news) || (main != self.main && main.is_some_and(TaskState::needs_user)) {
            self.message = None;
        }
        (self.tasks, self.main, self.focus) = (tasks, main, focus);
        let main = main.map(|state| (Text::MainTask.with(language, &[]), state, false));
        let sides = self.tasks.iter().map(|task| (plain(&task.name), task.state, focus == Some(task.id)));
        let rows = sides.chain(main).map(|(name, state, has_focus)| {
            let mark = match state {
                TaskState::Waiting => "❓",
                TaskState::Done | TaskState::Landed => "✓",
                TaskState::Failed => "✗",
                TaskState::Stopped | TaskState::Discarded => "■",
                TaskState::Starting | TaskState::Working | TaskState::Landing => "▸",
            };
            let pointer = if has_focus { " ←" } else { "" };
            format!("\n{mark} {name} · {}{pointer}", state.label(language))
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
