//! What sets apart each agent that is run once per turn.

/// How to run an agent that starts anew for each turn.
pub(crate) struct PerTurn {
    pub model_args: &'static [&'static str],
    pub effort_args: &'static [&'static str],
    pub read_only_args: Option<&'static [&'static str]>,
    pub outside_git_args: &'static [&'static str],
    pub history: Option<HistoryFile>,
    pub output: Output,
}

/// The agent keeps a conversation in a file, whose path serves as the session id.
pub(crate) struct HistoryFile {
    pub flag: &'static str,
    /// What comes before and after the id in the name of one of ours.
    pub ours: (&'static str, &'static str),
    /// The one that it uses in its own terminal, at the root of the repository.
    pub native: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum Output {
    /// All of it is the answer.
    Plain,
    Aider,
}

pub(crate) const PLAIN: PerTurn = PerTurn {
    model_args: &[],
    effort_args: &[],
    read_only_args: None,
    outside_git_args: &[],
    history: None,
    output: Output::Plain,
};

pub(super) const AIDER: PerTurn = PerTurn {
    model_args: &["--model={model}"],
    effort_args: &["--reasoning-effort={effort}"],
    read_only_args: Some(&["--chat-mode=ask", "--dry-run"]),
    // It would otherwise create a repository, having been told yes to everything.
    outside_git_args: &["--no-git"],
    history: Some(HistoryFile {
        flag: "--chat-history-file",
        ours: (".aider.chat.", ".md"),
        native: ".aider.chat.history.md",
    }),
    output: Output::Aider,
};
