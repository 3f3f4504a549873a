//! Tells whether an action only reads inside the project.

use std::path::Path;

use super::known::Kind;
use super::place::{self, Place};
use super::shell::{Clarity, Flow};
use super::steps::{Step, Steps};
use super::usage::{Role, Usage};
use crate::agent::Action;

/// Whether `action` is sure to change nothing, run nothing of the project's, and read nothing outside it.
pub fn only_reads(action: &Action, project: &Path) -> bool {
    match action {
        Action::Read { path } => place::locate_file(path, project) != Place::Outside,
        Action::Command { command, directory } => {
            let steps = Steps::new(command, directory.as_deref(), project);
            steps.clarity == Clarity::Plain
                && !steps.list.is_empty()
                && steps.list.iter().all(|step| step_only_reads(step, project))
        }
        _ => false,
    }
}

fn step_only_reads(step: &Step, project: &Path) -> bool {
    let is_reader = |usage: Usage| {
        usage.form.kind == Kind::Reader
            && usage.is_known()
            && usage.with(Role::Out).next().is_none()
            && usage
                .arguments
                .iter()
                .filter(|(role, _)| role.is_path())
                .all(|(_, word)| step.paths(&word.text).all(|path| place::locate(&path, project) != Place::Outside))
    };
    let program = step.words.first().map(|word| word.text.as_str());
    step.dangers.is_empty()
        && !step.expands()
        && step.program == 0
        && step.folders.iter().all(|folder| place::locate(folder, project) == Place::Inside)
        && step.reaches(project).is_empty()
        && step.redirects.iter().all(|it| it.flow == Flow::Read || place::is_stream(&it.target.text))
        && program.is_none_or(|program| Usage::of(program, step.arguments()).is_some_and(is_reader))
}
