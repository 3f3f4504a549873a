//! Says what an agent is asking to do, judges whether it is destructive, and decides what "always" covers.
//!
//! `shell` parses a command, and `steps` finds the programs that would really run. `usage` reads their arguments against
//! the forms in `known`, and `touches` follows their paths on the disk. `danger` and `rules` judge the result, and
//! `spoken` words it. What is not understood is never covered.

mod activity;
mod build_outputs;
mod call;
mod checks;
mod command;
mod danger;
mod disk;
mod implicit_writes;
mod known;
mod launch;
mod nested;
mod place;
mod programs;
mod read_only;
mod rules;
mod shell;
mod spoken;
mod steps;
mod supply;
mod terms;
mod touches;
mod usage;
mod wildcards;
mod wording;
mod writes;

use std::path::Path;

use crate::agent::{Action, ChangeKind, FileChange};
use crate::language::Language;
use crate::secrets::Secrets;
use crate::word_list::listed;
pub use activity::{activity, summary};
pub use checks::reports_failure;
pub(crate) use checks::{Check, Run, checks_in};
pub(crate) use danger::Danger;
pub use disk::{CallNews, Disk, Entry, NoFiles, resolved};
pub use place::Workspace;
pub use read_only::only_reads;
pub use rules::{Rule, covers};
use spoken::Speech;
pub(crate) use spoken::brief;
use steps::Steps;
pub(crate) use terms::{terms, value_of};
pub(crate) use wording::Wording;
pub use writes::writes;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Assessment {
    /// Whole sentences, with no closing question and no word that approves, since the microphone may hear them.
    pub spoken: String,
    /// "Edit cart.py", if one sentence says all of it.
    pub brief: Option<String>,
    /// The exact command or diff, for the screen.
    pub detail: String,
    pub destructive: bool,
    /// What "always" and "for this task" would grant. Empty when they cannot be offered.
    pub rules: Vec<Rule>,
}

/// `agent` is the label to say.
pub fn assess(action: &Action, workspace: Workspace, agent: &str, language: Language) -> Assessment {
    let mut speech = Speech::new(workspace, agent, language);
    let (mut dangers, mut rules) = (Vec::new(), None);
    match action {
        Action::Command { command, directory } => {
            let steps = Steps::new(command, directory.as_deref(), workspace);
            speech.secrets = Secrets::of(command);
            speech.command(&steps);
            (dangers, rules) = (steps.dangers(), rules::for_command(&steps));
        }
        Action::Edit { changes } => {
            speech.changes(changes);
            (dangers, rules) = (danger::of_edit(changes, workspace), rules::for_edit(changes, workspace));
        }
        Action::Read { path } => speech.read(path),
        Action::Search { query } => speech.search(query),
        Action::Fetch { url } => speech.fetch(url),
        Action::Other { name, arguments } => {
            speech.tool(name, arguments);
            dangers = danger::of_tool(name, arguments, workspace);
        }
    }
    let deletes = matches!(action, Action::Edit { changes } if changes.iter().any(|it| it.kind == ChangeKind::Delete));
    Assessment {
        brief: speech.brief().filter(|_| dangers.is_empty()),
        spoken: speech.finish(&dangers),
        detail: detail(action, workspace.root),
        destructive: deletes || !dangers.is_empty(),
        rules: rules.unwrap_or_default(),
    }
}

fn detail(action: &Action, project: &Path) -> String {
    let with_diff = |change: &FileChange| format!("{}\n{}", activity::change_summary(change, project), change.diff);
    match action {
        Action::Command { command, directory: Some(directory) } if directory != project => {
            format!("# in {}\n{command}", directory.display())
        }
        Action::Command { command, .. } => command.clone(),
        Action::Edit { changes } => changes
            .iter()
            .map(|change| with_diff(change).trim_end_matches('\n').to_owned())
            .collect::<Vec<_>>()
            .join("\n"),
        Action::Read { path } => path.display().to_string(),
        Action::Search { query } => query.clone(),
        Action::Fetch { url } => url.clone(),
        Action::Other { name, arguments } => format!("{name} {arguments}"),
    }
}

fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
