//! What a team asks of its host, and the host's replies.

use super::{Limits, Patch};
use crate::agent::{Failure, FailureKind};

/// Each but `KeepCheck` and `Stop` is answered with one [`News`], which may take long.
#[derive(Debug, Clone, PartialEq)]
pub enum Job {
    Prepare,
    /// A run that is resumed has an `earlier` one, to which is added what others have changed since.
    TakeBaseline {
        earlier: Option<String>,
    },
    /// Find those of its files that undo could not restore.
    Examine(Patch),
    Apply(Patch),
    /// Run the command, and then take the diff since `baseline`.
    Inspect {
        baseline: Option<String>,
        command: Option<String>,
    },
    /// The user has approved this as the project's check command.
    KeepCheck(String),
    /// End the running job, and all that it started.
    Stop,
}

#[derive(Debug, Clone, PartialEq)]
pub enum News {
    /// `command` is the project's approved check command.
    Prepared {
        limits: Limits,
        command: Option<String>,
    },
    /// `None` outside git.
    Baseline(Option<String>),
    Examined {
        unkept: Vec<String>,
    },
    /// The changed files, by their paths in the project.
    Applied(Result<Vec<String>, Setback>),
    /// The diff is `None` if none can be taken. Both have passed the secret filter.
    Inspected {
        diff: Option<String>,
        check: Option<Check>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Check {
    pub exit: Exit,
    /// Both streams. A long output has lost its middle.
    pub output: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Status(i32),
    /// After this many seconds.
    TimedOut(u64),
    /// The output says why.
    NotStarted,
}

/// The ways in which a delegate fails. Each text is a detail for the screen.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Setback {
    Unavailable(String),
    TimedOut,
    OutOfQuota(String),
    EmptyDiff,
    /// It has a question, and there is no architect to answer it.
    Unsure(String),
    DoesNotApply(String),
    /// The diff touches a file that it may not.
    Forbidden(String),
}

impl From<Failure> for Setback {
    fn from(Failure { kind, detail, .. }: Failure) -> Self {
        match kind {
            FailureKind::RateLimited => Self::OutOfQuota(detail),
            FailureKind::TimedOut => Self::TimedOut,
            _ => Self::Unavailable(detail),
        }
    }
}
