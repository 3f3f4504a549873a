//! Which task each line belongs to, and all the tasks at a glance.

use std::collections::HashMap;

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use sayso_core::event::{Event, Live, Status};
use sayso_core::language::Language;
use sayso_core::memory::TaskId;
use sayso_core::protocol::Update;
use sayso_core::side::TaskState;
use unicode_width::UnicodeWidthStr;

use super::text::one_line;

const MAIN: &str = "main";
/// A side question has no name.
const NAMELESS: &str = "on the side";
const MARGIN: &str = "  ";
const BETWEEN_STATES: &str = "   ";

#[derive(Default)]
pub(super) struct Names {
    known: HashMap<TaskId, String>,
    pub focus: Option<TaskId>,
}

impl Names {
    pub fn follow(&mut self, update: &Update) {
        let tasks = match update {
            Update::Live(Live::Status(status)) => {
                self.focus = status.focus;
                &status.tasks[..]
            }
            Update::Event(record) if let Event::Task(task) = &record.event => std::slice::from_ref(task),
            _ => return,
        };
        self.known.extend(tasks.iter().map(|task| (task.id, one_line(&task.name))));
    }

    /// `None` for the main task, while it has the focus.
    pub fn of(&self, task: Option<TaskId>) -> Option<&str> {
        match task {
            Some(task) => Some(self.known.get(&task).map_or(NAMELESS, String::as_str)),
            None => self.focus.map(|_| MAIN),
        }
    }
}

/// The side task that words go to.
pub(super) fn focus(status: &Status) -> Option<String> {
    status.tasks.iter().find(|task| Some(task.id) == status.focus).map(|task| format!("{} task", task.name))
}

/// The tasks by state, beginning with who needs the user. Each state has a mark and a word, so it shows without colour.
pub(super) fn rows(status: &Status, width: usize) -> Vec<Line<'static>> {
    let main = status.main_state.map(|state| (MAIN, state));
    let all: Vec<_> = main.into_iter().chain(status.tasks.iter().map(|task| (&*task.name, task.state))).collect();
    let mut rows: Vec<Line> = Vec::new();
    for state in TaskState::BY_URGENCY {
        let (mark, style) = look(state);
        let mut names =
            all.iter().filter(|(_, its)| *its == state).map(|(name, _)| one_line(name)).enumerate().peekable();
        while let Some((index, name)) = names.next() {
            let (gap, lead) = match index {
                0 => (BETWEEN_STATES, format!("{mark} {}: ", state.label(Language::English))),
                _ => (" ", String::new()),
            };
            let piece = Span::styled(format!("{lead}{name}{}", names.peek().map_or("", |_| ",")), style);
            match rows.last_mut().filter(|row| row.width() + gap.width() + piece.width() <= width) {
                Some(row) => row.spans.extend([gap.into(), piece]),
                None => rows.push(Line::from(vec![MARGIN.repeat(1 + index.min(1)).into(), piece])),
            }
        }
    }
    rows
}

fn look(state: TaskState) -> (char, Style) {
    let plain = Style::new();
    match state {
        TaskState::Waiting => ('?', plain.yellow().bold()),
        TaskState::Failed => ('×', plain.red()),
        TaskState::Done | TaskState::Landed => ('✓', plain.green()),
        TaskState::Starting | TaskState::Working | TaskState::Landing => ('▸', plain.magenta()),
        TaskState::Stopped | TaskState::Discarded => ('■', plain.dim()),
    }
}
