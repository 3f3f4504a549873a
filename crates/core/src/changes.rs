//! What a room and its host say to each other about the working tree.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::agent::TurnId;
use crate::event::ChangedFile;

/// The word after one of these is the name of what a line of code defines.
pub const DEFINING: &str = "def fn func fun function sub class struct enum trait interface impl module";

/// An undo step goes by the id of its first turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StepId(pub TurnId);

/// Marks out the work that one "undo" takes back.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StepOrder {
    /// Once every earlier step has ended, take the write lock and a checkpoint. Prompts and team jobs wait for that.
    Begin {
        step: StepId,
        /// In brief.
        request: String,
        /// It goes on with the paused step, if it can.
        resumes: bool,
    },
    /// None of its turns is writing any more. One that `pauses` has left commands running, which may.
    End { step: StepId, pauses: bool },
    /// Add to the paused step what its commands have written since.
    CatchUp,
}

/// The host answers each but `Abandon` with [`TreeNews`], in its own time.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TreeOrder {
    /// `so_far` is set while a turn is running.
    Describe {
        so_far: bool,
    },
    /// All that has changed today or on this branch. It is answered as `Describe` is.
    DescribeSince(Span),
    Preview(Reach),
    /// The last change to one file, which has two names if it was renamed.
    PreviewFile(Vec<String>),
    Restore {
        step: u64,
        files: Vec<String>,
    },
    /// A restore that still waits for the write lock gives up.
    Abandon,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Span {
    LastTurn,
    /// Since the day's first turn began.
    Today,
    /// Since the branch left the main one, with what is not yet committed.
    Branch,
}

/// Which step to revert.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    /// The last that changed files, even if that was an undo.
    Last,
    /// The last turn before it that has not been undone.
    Earlier,
    /// The last undo.
    Redo,
}

#[derive(Debug, Clone, PartialEq)]
pub enum TreeNews {
    /// A prompt or a restore is held up, or with `None` no longer is.
    Held(Option<Hold>),
    /// The turn was cancelled while its prompt was held up, so no agent will report its end.
    NeverSent(TurnId),
    /// Whether a turn's changes have yet to be recorded. Until they are, the room is not idle.
    Recording(bool),
    /// A turn goes without a checkpoint, for this reason.
    Unprotected(String),
    Described(Result<Account, Unavailable>),
    Previewed(Result<Preview, Unavailable>),
    Restored(Result<Restored, Unavailable>),
    /// An undo that was cut short has been taken up again.
    Resumed(Result<Resumed, Unavailable>),
    /// Some checkpoints were found damaged.
    Damaged,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unavailable {
    NoRepository,
    Abandoned,
    /// Another branch was checked out while the question was open.
    BranchChanged,
    /// This process was started by the turn that is writing to the tree.
    WithinTurn,
    Failed(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    /// Another room or process is writing to the tree.
    Writer,
    /// The checkpoint is taking long, as the first of a large tree does.
    Checkpoint,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum StepKind {
    #[default]
    Turn,
    Undo,
    Redo,
    /// All of the tree vanished between two turns.
    Loss,
}

/// The step that an answer is about.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Subject {
    /// `None` if there is no such step.
    pub kind: Option<StepKind>,
    /// The turn's request, in brief.
    pub request: String,
    pub beyond: Beyond,
    /// A turn that came after it, and changed no file that is kept.
    pub later_turn: Option<Beyond>,
}

/// What a turn did that no checkpoint can take back.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Beyond {
    /// Too large, in an ignored folder, or outside the tree.
    pub files: Vec<String>,
    pub commits: bool,
    /// `.git` itself is gone.
    pub repository: bool,
    pub commands: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Account {
    pub subject: Subject,
    pub patch: String,
    pub files: Vec<ChangedFile>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Preview {
    /// Its task may have left work running, which would go on writing.
    pub is_paused: bool,
    pub subject: Subject,
    pub step: u64,
    /// The files that the step created, and that restoring therefore deletes.
    pub created: BTreeSet<String>,
    /// Paths that can be restored, and that the turn's tool events account for.
    pub explained: Vec<String>,
    /// Paths that can be restored, but need a question of their own.
    pub doubted: Vec<(String, Doubt)>,
    pub left: Left,
    /// The branch that the step was on and the one that is checked out, if they differ.
    pub branches: Option<(String, String)>,
}

/// Why restoring a file might cost the user something.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// The user or another program may have made its changes.
    Unexplained,
    /// They may have made some of them.
    Mixed,
    /// It may have been made from something that has no other copy.
    Derived,
}

/// The paths that an undo leaves as they are.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Left {
    pub edited_since: Vec<String>,
    /// The checkpoint's copy cannot be read.
    pub damaged: Vec<String>,
    /// Moved from somewhere that cannot be restored, so perhaps the only copy.
    pub irreplaceable: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Restored {
    pub files: Vec<String>,
    pub left: Left,
    /// Each path that could not be written, with the reason.
    pub failed: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Resumed {
    pub is_redo: bool,
    pub request: String,
    pub restored: Restored,
}
