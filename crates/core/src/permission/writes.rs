//! The paths that an action sets out to change, as far as its arguments show.

use std::path::{Path, PathBuf};

use super::steps::{Step, Steps};
use super::{listed, place};
use crate::agent::{Action, ChangeKind};

/// Each changes every path that it is given.
const CHANGE_ALL: &str = "rm rmdir mv touch mkdir chmod tee truncate unlink";
/// Each changes only the last.
const CHANGE_LAST: &str = "cp ln install";

/// A folder stands for all that is in it. What a script, a build or a wildcard changes is not known.
pub fn writes(action: &Action, project: &Path) -> Vec<PathBuf> {
    match action {
        Action::Edit { changes } => {
            let moved_to = |kind: &ChangeKind| if let ChangeKind::Move { to } = kind { Some(to.clone()) } else { None };
            changes.iter().flat_map(|change| moved_to(&change.kind).into_iter().chain([change.path.clone()])).collect()
        }
        Action::Command { command, directory } => {
            let steps = Steps::new(command, directory.as_deref(), project);
            let paths = steps.list.iter().flat_map(|step| {
                targets(step)
                    .into_iter()
                    .flat_map(|word| step.folders.iter().map(|folder| place::resolve(word, folder)))
            });
            // A command's scratch files, and /dev/null, are no news.
            paths.filter(|path| path.starts_with(project) && path != project).collect()
        }
        _ => Vec::new(),
    }
}

fn targets(step: &Step) -> Vec<&str> {
    let words = || step.arguments().iter().filter(|word| !word.expands).map(|word| word.text.as_str());
    let mut operands: Vec<_> = words().filter(|word| !word.starts_with('-')).collect();
    let name = step.name();
    let unchanged = match name.as_str() {
        _ if listed(CHANGE_ALL, &name) => 0,
        _ if listed(CHANGE_LAST, &name) => operands.len().saturating_sub(1),
        "sed" | "perl" if words().any(|word| listed("-i* -pi* --in-place*", word)) => 0,
        "git" if operands.first().is_some_and(|verb| listed("mv rm restore", verb)) => 1,
        _ => operands.len(),
    };
    operands.drain(..unchanged);
    operands.extend(step.writes().map(|redirect| redirect.target.text.as_str()));
    operands
}
