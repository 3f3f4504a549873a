//! Stands in for the side tasks' worktrees.

use sayso_core::memory::TaskId;
use sayso_core::room::Workspace;
use sayso_core::side::{Destination, Extra, Inspection, Landed, Worktree, WorktreeNews, WorktreeOrder};
use sayso_core::team::{Check, Exit};

#[derive(Clone, Default)]
pub struct Worktrees {
    /// The answer to the next order, in place of the usual one.
    pub next: Option<WorktreeNews>,
    /// Orders go unanswered.
    pub is_slow: bool,
}

impl Worktrees {
    pub fn carry_out(&mut self, task: TaskId, order: WorktreeOrder) -> Option<WorktreeNews> {
        let opened = |worktree: Worktree| {
            WorktreeNews::Opened(Workspace { directory: worktree.directory.clone(), ..Workspace::default() }, worktree)
        };
        let usual = match order {
            WorktreeOrder::Share { .. } | WorktreeOrder::Release => return None,
            WorktreeOrder::Abandon => return Some(WorktreeNews::Abandoned),
            _ if self.is_slow => return None,
            WorktreeOrder::Create { name } => opened(Worktree {
                key: task.0.to_string(),
                directory: format!("/trees/{name}").into(),
                branch: format!("sayso/{name}"),
            }),
            WorktreeOrder::Reopen(worktree) => opened(worktree),
            WorktreeOrder::Inspect(extra) => WorktreeNews::Inspected(Box::new(Inspection {
                patch: "+new".into(),
                files: vec!["README.md".into()],
                command: Some("make test".into()),
                check: (extra == Extra::Check).then(|| Check { exit: Exit::Status(0), output: String::new() }),
                destination: (extra == Extra::Destination)
                    .then(|| Destination { remote: "origin".into(), ..Destination::default() }),
            })),
            WorktreeOrder::Land { .. } => {
                WorktreeNews::Landed(Landed { files: vec!["README.md".into()], remaining: Vec::new() })
            }
            WorktreeOrder::PullRequest { .. } => WorktreeNews::Proposed("https://example.com/pull/1".into()),
            WorktreeOrder::Remove => WorktreeNews::Removed(Some("sayso tasks --restore 1".into())),
        };
        Some(self.next.take().unwrap_or(usual))
    }
}
