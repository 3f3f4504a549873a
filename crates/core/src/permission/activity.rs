//! Names an action in a few words, for the screen and for progress reports.

use std::path::Path;

use super::place::{self, Workspace};
use super::spoken::Speech;
use super::steps::{Step, Steps};
use super::{known, listed};
use crate::agent::{Action, ChangeKind, FileChange};
use crate::language::{Language, fill};
use crate::outside::fit_to_send;
use crate::secrets::Secrets;
use crate::speakable::words::{audible, file_name};

const LONGEST_SUMMARY: usize = 120;

/// One line for the screen, such as `cargo test` or `edit src/main.rs`.
pub fn summary(action: &Action, project: &Path) -> String {
    let whole = match action {
        Action::Command { command, .. } => fit_to_send(command).trim().replace('\n', " ; "),
        Action::Edit { changes } if changes.is_empty() => "edit".to_owned(),
        Action::Edit { changes } => changes.iter().map(|it| change_summary(it, project)).collect::<Vec<_>>().join(", "),
        Action::Read { path } => format!("read {}", Workspace::unseen(project).shown(path)),
        Action::Search { query } => format!("search {query}"),
        Action::Fetch { url } => format!("fetch {url}"),
        Action::Other { name, .. } => name.clone(),
    };
    let line = fit_to_send(&whole)
        .chars()
        .filter_map(audible)
        .collect::<String>()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    match line.char_indices().nth(LONGEST_SUMMARY) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

/// A short sentence to speak, such as "Running cargo test."
pub fn activity(action: &Action, language: Language) -> String {
    let mut speech = Speech::new(Workspace::unseen(Path::new(place::UNKNOWN)), "", language);
    let wording = speech.wording;
    let (template, what) = match action {
        Action::Command { command, .. } => {
            speech.secrets = Secrets::of(command);
            let steps = Steps::new(command, None, speech.workspace);
            let is_main = |step: &&Step| {
                !(step.has_script || step.name().is_empty() || listed("cd export source . set", &step.name()))
            };
            let main = steps.list.iter().find(is_main).and_then(|step| speech.phrase(&headline(step)));
            (wording.running, main.unwrap_or_else(|| wording.a_command.to_owned()))
        }
        Action::Edit { changes } => {
            let is_uniform = changes.windows(2).all(|pair| pair[0].kind == pair[1].kind);
            let template = match changes.first().filter(|_| is_uniform).map(|change| &change.kind) {
                Some(ChangeKind::Create) => wording.creating,
                Some(ChangeKind::Delete) => wording.deleting,
                Some(ChangeKind::Move { .. }) => wording.moving,
                Some(ChangeKind::Modify) | None => wording.editing,
            };
            let names = changes.iter().map(|change| change.path.file_name().map_or(Path::new(""), Path::new)).collect();
            let names = speech.files(names);
            (template, speech.names(names).unwrap_or_else(|| wording.some_files.to_owned()))
        }
        Action::Read { path } => (wording.reading, speech.file(path)),
        Action::Search { query } => {
            (wording.searching, speech.phrase(query).unwrap_or_else(|| wording.something.to_owned()))
        }
        Action::Fetch { url } => (wording.fetching, speech.site(url)),
        Action::Other { name, .. } => (wording.using, speech.tool_name(name)),
    };
    fill(template, &[("what", &what)])
}

pub(super) fn change_summary(change: &FileChange, project: &Path) -> String {
    let workspace = Workspace::unseen(project);
    let path = workspace.shown(&change.path);
    match &change.kind {
        ChangeKind::Create => format!("create {path}"),
        ChangeKind::Modify => format!("edit {path}"),
        ChangeKind::Delete => format!("delete {path}"),
        ChangeKind::Move { to } => format!("move {path} to {}", workspace.shown(to)),
    }
}

/// The program, and its subcommand or script.
pub(super) fn headline(step: &Step) -> String {
    let name = step.name();
    let has_subcommands =
        known::forms().any(|form| listed(form.programs, &name) && form.subcommand.starts_with(|it: char| it != '-'));
    let mut operands = step.arguments().iter().map(|word| word.text.as_str()).filter(|it| !it.starts_with(['-', '+']));
    let first = operands
        .next()
        .filter(|it| !it.contains([' ', '(', '$']) && (has_subcommands || listed("python* node sh bash", &name)));
    let second = operands.next().filter(|_| first == Some("run") && name != "cargo");
    [Some(name.as_str()), first.map(file_name), second.map(file_name)]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}
