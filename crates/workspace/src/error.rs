//! Why something was not done. No work is lost in any of these cases.

const MOST_NAMED: usize = 5;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("This folder is not in a git repository, so a task cannot have a worktree. Run git init and commit.")]
    NoRepository,
    #[error("This repository has no commit yet for a task's branch to begin from. Make a first commit.")]
    NoCommit,
    #[error("A task's worktree needs git 2.38 or later. Upgrade git.")]
    OldGit,
    #[error("There is no record of that task's worktree.")]
    Unknown,
    #[error("The task's worktree has been deleted. Restore it to get back its work, as of its last checkpoint.")]
    Vanished,
    #[error("The task has been landed or discarded. Restore it first.")]
    PutAway,
    #[error("Something else is still writing to the tree. Try again when it has finished.")]
    Abandoned,
    #[error("Your files changed after the task was merged with them, so nothing was landed. Land it again.")]
    Moved,
    #[error("There are conflicts in {}. Settle them in the task's worktree first.", some(.0))]
    Conflicts(Vec<String>),
    #[error(
        "Files over 20 MiB cannot be landed, since that could not be undone: {}. Make them the same in both trees, then land again.",
        some(.0)
    )]
    TooLarge(Vec<String>),
    #[error("This would overwrite files that git ignores, or that have just changed: {}. Move them, then try again.", some(.0))]
    InTheWay(Vec<String>),
    #[error("The task has changed nothing that git would commit.")]
    NothingChanged,
    #[error("This repository has no remote to push to. Add one with git remote add.")]
    NoRemote,
    #[error("The task's work builds on your uncommitted changes to {}. Commit those first, or land it instead.", some(.0))]
    BuildsOnUncommitted(Vec<String>),
    #[error("The task changed files in a submodule, which a pull request cannot hold: {}. Land it instead.", some(.0))]
    InSubmodule(Vec<String>),
    #[error(
        "The task added or changed a submodule that you have not checked out: {}. Check it out with git submodule update --init, or git submodule add, then try again.",
        some(.0)
    )]
    MissingSubmodule(Vec<String>),
    #[error("{0:#}")]
    Failed(anyhow::Error),
}

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(error.into())
    }
}

fn some(files: &[String]) -> String {
    match files.split_at_checked(MOST_NAMED) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => files.join(", "),
    }
}
