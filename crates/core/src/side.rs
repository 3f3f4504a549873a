//! Tasks beside the main one: how they are shown and commanded, and what a room and its host say about their worktrees.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::language::{Language, Sentence};
use crate::memory::TaskId;
use crate::setup::Workspace;
use crate::team::Check;

/// The most side tasks that a room keeps, running or waiting to be landed.
pub const MOST_TASKS: usize = 16;
/// The most side questions that are being answered at once.
pub const MOST_QUESTIONS: usize = 4;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TaskSummary {
    pub id: TaskId,
    pub name: String,
    pub state: TaskState,
    /// These two are `None` until its worktree has been made.
    pub directory: Option<String>,
    pub branch: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskState {
    #[default]
    Starting,
    Working,
    /// It has a question for the user.
    Waiting,
    Done,
    Stopped,
    Failed,
    Landing,
    Landed,
    Discarded,
}

impl TaskState {
    pub const ALL: [Self; 9] = {
        use TaskState::*;
        [Starting, Working, Waiting, Done, Stopped, Failed, Landing, Landed, Discarded]
    };

    /// Those of tasks that are on the list, beginning with who needs the user.
    pub const BY_URGENCY: [Self; 7] = {
        use TaskState::*;
        [Waiting, Failed, Done, Landing, Working, Starting, Stopped]
    };

    pub fn needs_user(self) -> bool {
        self == Self::Waiting
    }

    /// Whether it holds only for as long as its room is running.
    pub fn is_active(self) -> bool {
        matches!(self, Self::Starting | Self::Working | Self::Waiting | Self::Landing)
    }

    pub fn is_gone(self) -> bool {
        matches!(self, Self::Landed | Self::Discarded)
    }

    /// As in events.
    pub fn name(self) -> &'static str {
        match self {
            Self::Starting => "starting",
            Self::Working => "working",
            Self::Waiting => "waiting",
            Self::Done => "done",
            Self::Stopped => "stopped",
            Self::Failed => "failed",
            Self::Landing => "landing",
            Self::Landed => "landed",
            Self::Discarded => "discarded",
        }
    }

    /// A word or two for a list on screen.
    pub fn label(self, language: Language) -> String {
        match self {
            Self::Starting => Sentence::StateStarting,
            Self::Working => Sentence::StateWorking,
            Self::Waiting => Sentence::StateWaiting,
            Self::Done => Sentence::StateDone,
            Self::Stopped => Sentence::StateStopped,
            Self::Failed => Sentence::StateFailed,
            Self::Landing => Sentence::StateLanding,
            Self::Landed => Sentence::StateLanded,
            Self::Discarded => Sentence::StateDiscarded,
        }
        .plain(language)
    }
}

impl fmt::Display for TaskState {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// What is stored of a side task, beside all that any task has.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SideMemory {
    pub name: String,
    /// Its first request, in brief.
    pub title: String,
    pub state: TaskState,
    pub worktree: Option<Worktree>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Worktree {
    /// What the host knows it by.
    pub key: String,
    /// Where its agents work.
    pub directory: PathBuf,
    pub branch: String,
}

impl SideMemory {
    pub fn summary(&self, id: TaskId) -> TaskSummary {
        let (directory, branch) =
            self.worktree.as_ref().map(|it| (it.directory.display().to_string(), it.branch.clone())).unzip();
        TaskSummary { id, name: self.name.clone(), state: self.state, directory, branch }
    }
}

/// Where the text is `None`, it is the user's next words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskCommand {
    Start {
        request: Option<String>,
        agent: Option<String>,
    },
    /// The newest queued request becomes a task.
    Promote,
    Question {
        text: Option<String>,
    },
    List,
    StopAll,
    /// `task` is `None` if the user's words fit none of them, or several.
    On {
        task: Option<TaskId>,
        action: TaskAction,
    },
    OnEach {
        tasks: Vec<TaskId>,
        action: TaskAction,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskAction {
    Status,
    Tell(String),
    Focus,
    Stop,
    GoOn,
    Undo,
    Review,
    Verify,
    Land,
    PullRequest,
    Discard,
}

impl TaskCommand {
    /// The user's own words in it.
    pub(crate) fn text(&self) -> Option<&String> {
        match self {
            Self::Start { request: text, .. } | Self::Question { text } => text.as_ref(),
            Self::On { action: TaskAction::Tell(text), .. } => Some(text),
            _ => None,
        }
    }

    pub(crate) fn is_stop(&self) -> bool {
        matches!(
            self,
            Self::StopAll | Self::On { action: TaskAction::Stop, .. } | Self::OnEach { action: TaskAction::Stop, .. }
        )
    }
}

/// The host answers each but `Share`, `Abandon` and `Release` with one [`WorktreeNews`], in its own time.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum WorktreeOrder {
    /// Make one from the room's tree as it is now.
    Create {
        name: String,
    },
    /// Take up one from an earlier run, and settle a landing that was cut short.
    Reopen(Worktree),
    /// A side question reads that task's tree.
    Share {
        with: TaskId,
    },
    /// All that the task has changed.
    Inspect(Extra),
    /// Merge, run `check` on the result, and bring that into the room's tree as an undo step called `step`.
    Land {
        step: String,
        check: Option<String>,
    },
    /// An inspection gives up, and so does a landing that has not begun to write.
    Abandon,
    PullRequest {
        title: String,
        body: String,
    },
    /// Keep a snapshot and remove the worktree, once the task's agents have ended.
    Remove,
    /// The task is over.
    Release,
}

#[derive(Debug, Clone, PartialEq)]
pub enum WorktreeNews {
    Opened(Workspace, Worktree),
    NoRepository,
    Inspected(Box<Inspection>),
    /// Not an answer yet: the landing waits for whoever is writing to the room's tree.
    AwaitsWriter,
    Landed(Landed),
    /// These files of the task's tree hold conflicts.
    Conflicted(Vec<String>),
    CheckFailed(Check),
    Abandoned,
    /// The pull request's address.
    Proposed(String),
    /// The branch is on the remote, but has no pull request for this reason.
    OnlyPushed(String),
    /// With the command that brings the snapshot back.
    Removed(Option<String>),
    Failed(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Landed {
    /// What has changed in the room's tree.
    pub files: Vec<String>,
    /// What changed in the task's tree after the merge, and so is only in its snapshot.
    pub remaining: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Inspection {
    pub patch: String,
    pub files: Vec<String>,
    /// The project's check, which the user has approved.
    pub command: Option<String>,
    pub check: Option<Check>,
    pub destination: Option<Destination>,
}

/// What an inspection finds out beside the changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extra {
    Nothing,
    /// How the project's check goes in the task's tree.
    Check,
    Destination,
}

/// Where a pull request would go.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Destination {
    pub remote: String,
    pub address: String,
    /// The user's own commits that would be pushed with it.
    pub unpushed: usize,
}

/// "The docs task", without its article. `None` is the main one.
pub(crate) fn called(name: Option<&str>, language: Language) -> String {
    name.map_or_else(
        || Sentence::MainTask.plain(language),
        |name| Sentence::NamedTask.with(language, &[("name", name)]),
    )
}
