//! What "always" and "for this task" grant.

use std::path::Path;

use super::danger::is_flag;
use super::place::{self, Place};
use super::programs::{PLAIN, READERS, SUBCOMMANDS, WIDENING_FLAGS};
use super::shell::{Clarity, Flow, Joint};
use super::steps::{Step, Steps, distinct};
use super::{Wording, listed, spoken};
use crate::agent::{Action, ChangeKind, FileChange};
use crate::language::{Language, fill};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rule {
    /// Creating, changing and moving files inside the project, but not the settings of git or an agent.
    Edits,
    /// With any arguments that stay inside the project.
    Program {
        program: String,
        subcommand: Option<String>,
    },
    Exact {
        command: String,
    },
}

impl Rule {
    /// A noun phrase to speak, such as "edits inside this project" or "cargo test".
    pub fn describe(&self, language: Language) -> String {
        let wording = Wording::of(language);
        match self {
            Self::Edits => wording.edits_rule.to_owned(),
            Self::Program { program, subcommand: None } => program.clone(),
            Self::Program { program, subcommand: Some(subcommand) } => format!("{program} {subcommand}"),
            Self::Exact { command } => fill(wording.exact_rule, &[("command", &spoken::brief(command, language))]),
        }
    }
}

/// Whether `rules` allow all of `action`, so that the user need not be asked.
pub fn covers(rules: &[Rule], action: &Action, project: &Path) -> bool {
    let needed = match action {
        Action::Command { command, directory } => for_command(&Steps::new(command, directory.as_deref(), project)),
        Action::Edit { changes } => for_edit(changes, project),
        _ => None,
    };
    needed.is_some_and(|needed| !needed.is_empty() && needed.iter().all(|rule| rules.contains(rule)))
}

pub(super) fn for_edit(changes: &[FileChange], project: &Path) -> Option<Vec<Rule>> {
    (!changes.is_empty() && changes.iter().all(|it| is_plain_edit(it, project))).then(|| vec![Rule::Edits])
}

fn is_plain_edit(change: &FileChange, project: &Path) -> bool {
    // `..` shows that links were not resolved, so the path may lead anywhere.
    let is_inside =
        |path: &Path| !path.iter().any(|part| part == "..") && place::locate_file(path, project) == Place::Inside;
    match &change.kind {
        ChangeKind::Create | ChangeKind::Modify => is_inside(&change.path),
        ChangeKind::Move { to } => is_inside(&change.path) && is_inside(to),
        ChangeKind::Delete => false,
    }
}

/// The rules that together cover a command, if any may. Both offering and checking use this, so they agree.
pub(super) fn for_command(steps: &Steps) -> Option<Vec<Rule>> {
    let is_contained = |step: &Step| {
        step.folders.iter().all(|folder| place::locate(folder, steps.project) == Place::Inside)
            && step.reaches(steps.project).is_empty()
    };
    if steps.clarity != Clarity::Plain
        || !steps.list.iter().all(|it| it.dangers.is_empty() && !it.expands() && is_contained(it))
    {
        return None;
    }
    let mut rules = Vec::new();
    let mut pipeline = String::new();
    for step in steps.list.iter().filter(|step| !step.is_nested) {
        let written = written(step, steps.project);
        pipeline = if step.joint == Joint::Pipe { format!("{pipeline} | {written}") } else { written };
        if let Some(rule) = program_rule(step) {
            rules.push(rule);
            rules.extend(step.writes().next().map(|_| Rule::Edits));
        } else if step.runs_nothing() && step.redirects.is_empty() {
            continue;
        } else if step.folders.len() > 1
            || step.runs_nothing()
            || pipeline.contains("<<")
            || pipeline.starts_with(" | ")
        {
            // Its text does not show all that it depends on.
            return None;
        } else {
            // What is piped to a program can be code for it, so that is part of the exact command.
            rules.push(Rule::Exact { command: pipeline.clone() });
        }
    }
    // Moving about inside the project needs no rule of its own.
    let cd = Rule::Program { program: "cd".to_owned(), subcommand: None };
    if rules.iter().any(|rule| *rule != cd) {
        rules.retain(|rule| *rule != cd);
    }
    Some(distinct(rules))
}

fn program_rule(step: &Step) -> Option<Rule> {
    let program = &step.words.first().filter(|_| step.program == 0)?.text;
    let arguments: Vec<&str> = step.arguments().iter().map(|word| word.text.as_str()).collect();
    let mut widening =
        WIDENING_FLAGS.iter().filter(|(programs, _)| listed(programs, program)).flat_map(|(_, it)| it.split(' '));
    if widening.any(|flag| arguments.iter().any(|word| is_flag(word, flag))) {
        return None;
    }
    if listed(READERS, program) || listed(PLAIN, program) {
        return Some(Rule::Program { program: program.clone(), subcommand: None });
    }
    let (_, subcommands) = SUBCOMMANDS.iter().find(|(programs, _)| listed(programs, program))?;
    let subcommand =
        *arguments.first().filter(|word| listed(subcommands, word) && word.starts_with(char::is_alphabetic))?;
    // A build tool's further operands are more targets, or variables that can hold a command.
    let has_more_targets = *subcommands == "*"
        && (subcommand.contains(['=', ' ']) || arguments[1..].iter().any(|it| !it.starts_with('-')));
    let names_a_host =
        arguments.iter().any(|word| spoken::host(word).is_some() && !word.contains(' ') || word.starts_with("ext::"));
    let pushes_elsewhere = subcommand == "push" && arguments.iter().any(|word| word.contains(':'));
    (!has_more_targets && !names_a_host && !pushes_elsewhere)
        .then(|| Rule::Program { program: program.clone(), subcommand: Some(subcommand.to_owned()) })
}

/// The step in one spelling, whatever its quotes and spacing were, with the folder that it runs in.
fn written(step: &Step, project: &Path) -> String {
    let quoted = |text: &str| {
        let is_plain = !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "_-+=./:,@%".contains(it));
        if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
    };
    let folder = step.folders.first().filter(|folder| *folder != project && step.joint != Joint::Pipe);
    let folder = folder.map(|folder| format!("cd {} &&", quoted(&place::shown(folder, project))));
    let redirects = step.redirects.iter().map(|redirect| {
        let sign = match redirect.flow {
            Flow::Read => "<",
            Flow::Write => ">",
            Flow::Append => ">>",
        };
        format!("{sign} {}", quoted(&redirect.target.text))
    });
    let input = step.input.as_ref().map(|_| "<<".to_owned());
    let words = step.words.iter().map(|word| quoted(&word.text));
    folder.into_iter().chain(words).chain(redirects).chain(input).collect::<Vec<_>>().join(" ")
}
