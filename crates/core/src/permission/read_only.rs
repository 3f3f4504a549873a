//! Tells whether an action only reads inside the project.

use super::place::{Place, Workspace};
use super::shell::Clarity;
use super::steps::{Step, Steps};
use crate::agent::Action;

/// Whether `action` is sure to change nothing, run nothing of the project's, and read nothing outside it.
pub fn only_reads(action: &Action, workspace: Workspace) -> bool {
    match action {
        Action::Read { path } => workspace.find_file(path).is_in_project(),
        Action::Command { command, directory } => {
            let steps = Steps::new(command, directory.as_deref(), workspace);
            let only_reads = |step: &Step| {
                (step.runs_nothing() || step.is_reader() && step.program == 0)
                    && step.dangers.is_empty()
                    && !step.expands()
                    && step.folders.iter().all(|folder| workspace.find_file(folder).place == Place::Inside)
                    && step.all_touches().all(|touch| !touch.changes() && touch.spot.is_in_project())
            };
            steps.clarity == Clarity::Plain && !steps.list.is_empty() && steps.list.iter().all(only_reads)
        }
        _ => false,
    }
}
