//! What a screen shows of a room's tasks, and what its user can press there.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::agent::TurnId;
use crate::memory::{RequestId, TaskId, TaskMemory, brief, clip};
use crate::plan::Step;
use crate::secrets::redact;
use crate::side::TaskState;

const LINE_BYTES: usize = 300;
/// How much of a reply's end is searched for its last line.
const TAIL_BYTES: usize = 4_000;

/// A room's tasks at one moment, the main one first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub focus: TaskId,
    /// The id of the open question.
    pub question: Option<String>,
    pub tasks: Vec<TaskOverview>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TaskOverview {
    pub id: TaskId,
    /// `None` for the main task.
    pub name: Option<String>,
    /// A side task's first request, or the main task's latest, in brief.
    pub title: String,
    pub state: TaskState,
    /// Its label.
    pub agent: Option<String>,
    /// The request that was begun last.
    pub request: Option<RequestId>,
    pub last_line: String,
    pub queue: Vec<Queued>,
    /// "Go on" would take something up.
    pub is_paused: bool,
    pub plan: Option<PlanOverview>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Queued {
    pub id: RequestId,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanOverview {
    pub reading: u64,
    pub steps: Vec<Step>,
    /// An agent is rewriting it, so it takes no edits.
    pub is_in_revision: bool,
}

impl TaskOverview {
    /// As far as what is stored can tell.
    pub fn of(id: TaskId, memory: &TaskMemory) -> Self {
        let (side, last) = (memory.side.as_ref(), memory.history.exchanges.last());
        let latest = memory.unfinished.first().map(|request| &request.text).or(last.map(|last| &last.request));
        let queued = memory.queue.iter().map(|it| Queued { id: it.id, text: clip(it.gist(), LINE_BYTES) });
        let plan = memory.plan.as_ref();
        Self {
            id,
            name: side.map(|side| side.name.clone()),
            title: side.map(|side| side.title.clone()).or(latest.map(|text| brief(text))).unwrap_or_default(),
            state: side.map_or(TaskState::Stopped, |side| side.state),
            agent: None,
            request: None,
            last_line: last.map(|last| last_line(&last.answer)).unwrap_or_default(),
            queue: queued.collect(),
            is_paused: !memory.unfinished.is_empty() || !memory.queue.is_empty(),
            plan: plan.map(|it| PlanOverview { reading: it.reading, steps: it.steps.clone(), is_in_revision: false }),
        }
    }
}

pub(crate) fn last_line(reply: &str) -> String {
    // A key in PEM is known only by all of its lines.
    let safe = redact(&clip(&crate::plan::without_blocks(reply), TAIL_BYTES));
    let line = safe.lines().rfind(|line| line.contains(char::is_alphanumeric) && !line.starts_with("```"));
    clip(line.unwrap_or_default().trim(), LINE_BYTES)
}

/// The reply of a turn that is still running.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub task: TaskId,
    pub turn: TurnId,
    pub agent: String,
    pub text: String,
}

/// What is done to one task by pointing. Each `request` beside a stop or an undo is the [`TaskOverview::request`] that
/// was on screen.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Press {
    Stop {
        request: Option<RequestId>,
    },
    /// Proposes to undo the last change to a file, by its one or two names. With none, the last turn.
    Undo {
        request: Option<RequestId>,
        names: Vec<String>,
    },
    Withdraw {
        request: RequestId,
    },
    /// `None` is the end of the queue.
    Move {
        request: RequestId,
        before: Option<RequestId>,
    },
    /// Text that is a request whatever it says, with files on this machine.
    Request {
        text: String,
        files: Vec<PathBuf>,
    },
    /// It may follow edits whose new question its sender has yet to see, so it holds only for exactly these steps.
    ApprovePlan {
        reading: u64,
        steps: Vec<String>,
    },
}
