//! What a room tells its front ends. [`Event`] is the public record; [`Live`] only keeps a screen current.

use serde::{Deserialize, Serialize};

use crate::agent::{Model, Usage};
use crate::language::Language;
use crate::memory::{RequestId, TaskId};
use crate::side::{TaskState, TaskSummary};
use crate::team::Entry;

/// Fields and variants may be added, never renamed or removed: see docs/events.md.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Ready,
    Heard {
        text: String,
    },
    Question {
        id: String,
        kind: QuestionKind,
        text: String,
        options: Vec<Choice>,
        /// The exact command or diff that the question is about.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        detail: Option<String>,
    },
    Resolved {
        id: String,
        /// The chosen option's id, or how else it ended: `withdrawn`, `declined` or `edited`.
        outcome: String,
    },
    Say {
        text: String,
        source: Source,
    },
    Answer {
        agent: String,
        text: String,
    },
    /// What an agent had written of a reply that will get no [`Event::Answer`].
    CutShort {
        agent: String,
        text: String,
    },
    /// The pages behind a piece of research.
    Sources {
        sources: Vec<Link>,
    },
    Error {
        message: String,
    },
    Idle,
    /// Shown and not spoken.
    Note {
        text: String,
    },
    Tool {
        agent: String,
        id: String,
        /// One line, such as `cargo test` or `edit src/main.rs`.
        summary: String,
        status: ToolState,
    },
    /// What changed in the working tree, when the user asks.
    Diff {
        /// A unified diff, cut short if it is very long.
        patch: String,
        files: Vec<ChangedFile>,
    },
    Usage {
        agent: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        model: Option<String>,
        #[serde(flatten)]
        usage: Usage,
    },
    /// An entry was added to a team's board.
    Board(Entry),
    /// A turn was given a specialist or skill, a phase, a model or an effort.
    Route {
        agent: String,
        specialist: Option<String>,
        phase: Option<String>,
        model: Option<String>,
        effort: Option<String>,
    },
    /// The open plan, whenever it is read out, and as it is approved after edits. Its steps go by these numbers until
    /// the next reading.
    Plan {
        steps: Vec<String>,
    },
    /// A side task has begun, or its state has changed.
    Task(TaskSummary),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum QuestionKind {
    Permission,
    Fallback,
    Plan,
    Decision,
    Route,
    Scope,
    Specialist,
    Interview,
    Confirm,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub id: String,
    pub label: String,
}

/// `url` is always http or https. `title` is a stranger's text, on one line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub title: String,
    pub url: String,
}

/// Where spoken words came from. A screen prints only a `Notice`: the others have fuller events of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Notice,
    Answer,
    Question,
    Plan,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolState {
    Started,
    Done,
    Failed,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChangedFile {
    /// From the top of the working tree.
    pub path: String,
    pub status: FileStatus,
    /// The earlier path of a renamed file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// Lines. A binary file has none.
    pub added: usize,
    pub removed: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileStatus {
    Added,
    Modified,
    Deleted,
    Renamed,
}

/// Passing state, which is neither numbered nor stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Live {
    /// The next piece of a reply. [`Event::Answer`] later holds the whole of it, unless the turn is cut short.
    Reply {
        agent: String,
        delta: String,
    },
    /// What the user seems to be saying. Empty once it has been settled or discarded.
    Partial(String),
    /// The input's loudness, from 0 to 1.
    Level(f32),
    Status(Box<Status>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    pub activity: Activity,
    pub microphone: Microphone,
    /// The label of the agent that is working, or that the next request goes to.
    pub agent: String,
    pub model: Option<String>,
    pub project: Option<String>,
    pub queued: usize,
    /// The request that was begun last, for [`Command::StopRequest`](crate::command::Command::StopRequest).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request_id: Option<RequestId>,
    /// The names of the running turn's sub-agents.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sub_agents: Vec<String>,
    /// What ended turns have left running.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub background: Vec<String>,
    /// The side tasks, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tasks: Vec<TaskSummary>,
    /// The main task's, while it is at work or waits beside them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub main_state: Option<TaskState>,
    /// The side task that gets words which name no other, and that the rest of this is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub focus: Option<TaskId>,
    /// Progress is spoken during work.
    #[serde(default)]
    pub verbose: bool,
    #[serde(skip)]
    pub menu: ModelMenu,
    /// The one that sayso speaks now.
    #[serde(skip)]
    pub language: Language,
    /// Otherwise it follows the user's words.
    #[serde(skip)]
    pub is_language_fixed: bool,
}

/// What a picker offers for the agent that the next request goes to.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct ModelMenu {
    /// That agent's name.
    pub agent: String,
    pub offered: Vec<Model>,
    /// The id of the model that the user has chosen.
    pub pinned: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    #[default]
    Listening,
    /// The user is speaking.
    Hearing,
    Thinking,
    Speaking,
    /// A question is open.
    Asking,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Microphone {
    /// There is no audio input: typing only.
    #[default]
    Absent,
    Open,
    /// Only its name or "start listening" gets through.
    Dozing,
    Muted,
}
