//! The paths that an action sets out to change, as far as its arguments show.

use std::path::{Path, PathBuf};

use super::distinct;
use super::place::Workspace;
use super::steps::Steps;
use super::touches::{Effect, Touch};
use crate::agent::{Action, ChangeKind};

/// A folder stands for all that is in it. What a script, a build or a wildcard changes is not known.
pub fn writes(action: &Action, project: &Path) -> Vec<PathBuf> {
    match action {
        Action::Edit { changes } => {
            let moved_to = |kind: &ChangeKind| if let ChangeKind::Move { to } = kind { Some(to.clone()) } else { None };
            changes.iter().flat_map(|change| moved_to(&change.kind).into_iter().chain([change.path.clone()])).collect()
        }
        Action::Command { command, directory } => {
            // The command may have run already, so the disk no longer shows what it found.
            let steps = Steps::new(command, directory.as_deref(), Workspace::unseen(project));
            let is_named = |touch: &&Touch| touch.changes() && touch.effect != Effect::Builds;
            let touches = steps
                .list
                .iter()
                .flat_map(|step| step.touches.iter().filter(|_| !step.is_supplied()).chain(&step.redirected));
            let paths = touches.filter(is_named).map(|touch| touch.spot.path.clone());
            // A command's scratch files are no news.
            distinct(paths.filter(|path| path.starts_with(project) && path != project))
        }
        _ => Vec::new(),
    }
}
