//! What "always" and "for this task" grant.

use std::path::Path;

use super::known::Kind;
use super::place::{self, Place, Workspace};
use super::programs::PYTHON_TOOLS;
use super::shell::{Clarity, Connector, Flow, Word};
use super::steps::{Step, Steps};
use super::touches::{Effect, Touch};
use super::{Wording, danger, distinct, listed, spoken};
use crate::agent::{Action, ChangeKind, FileChange};
use crate::language::{Language, fill};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rule {
    /// Creating, changing and moving files inside the project, but not the settings of git or an agent.
    Edits,
    /// Those edits, and the known forms of commands that read, build, test or change the project and nothing beyond it.
    Routine,
    /// In the forms that are known to be safe, on paths inside the project.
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
            Self::Routine => wording.routine_rule.to_owned(),
            Self::Program { program, subcommand: None } => program.clone(),
            Self::Program { program, subcommand: Some(subcommand) } => format!("{program} {subcommand}"),
            Self::Exact { command } => fill(wording.exact_rule, &[("command", &spoken::brief(command, language))]),
        }
    }

    /// `git stash` includes `git stash pop`.
    fn includes(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Program { program, subcommand: Some(own) },
                Self::Program { program: its, subcommand: Some(whole) },
            ) => {
                // To these, `run test` is `test`. Bun has a test runner of its own.
                let [own, whole] = [own, whole].map(|words| {
                    words.strip_prefix("run ").filter(|_| listed("npm pnpm yarn", program)).unwrap_or(words)
                });
                program == its && whole.strip_prefix(own).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
            }
            (Self::Routine, Self::Edits) => true,
            _ => self == other,
        }
    }
}

/// Whether `rules` allow all of `action`, so that the user need not be asked.
pub fn covers(rules: &[Rule], action: &Action, workspace: Workspace) -> bool {
    let has = |needed: &Rule| rules.iter().any(|rule| rule.includes(needed));
    match action {
        Action::Command { command, directory } => {
            let is_met = |need: &Need| {
                need.is_routine && has(&Rule::Routine)
                    || need.offered.iter().all(has)
                    || need.exact.as_ref().is_some_and(has)
            };
            needs(&Steps::new(command, directory.as_deref(), workspace)).is_some_and(|needs| needs.iter().all(is_met))
        }
        Action::Edit { changes } => for_edit(changes, workspace).is_some_and(|needed| needed.iter().all(has)),
        _ => false,
    }
}

pub(super) fn for_edit(changes: &[FileChange], workspace: Workspace) -> Option<Vec<Rule>> {
    let is_inside = |path: &Path| workspace.find_file(path).place == Place::Inside;
    let is_plain = |change: &FileChange| match &change.kind {
        ChangeKind::Create | ChangeKind::Modify => is_inside(&change.path),
        ChangeKind::Move { to } => is_inside(&change.path) && is_inside(to),
        ChangeKind::Delete => false,
    };
    let is_safe = !changes.is_empty() && changes.iter().all(is_plain) && danger::of_edit(changes, workspace).is_empty();
    is_safe.then(|| vec![Rule::Edits])
}

/// The rules that together cover a command, if any may.
pub(super) fn for_command(steps: &Steps) -> Option<Vec<Rule>> {
    let all = distinct(needs(steps)?.into_iter().flat_map(|need| need.offered));
    Some(all.iter().filter(|rule| !all.iter().any(|other| other != *rule && other.includes(rule))).cloned().collect())
}

/// What covers one step.
struct Need {
    offered: Vec<Rule>,
    /// This does too, as when it was granted before the step's form was known.
    exact: Option<Rule>,
    /// It only looks, moves about or keeps a log, so it needs nothing beside a step that does more.
    is_incidental: bool,
    is_routine: bool,
}

/// Both offering and checking use this, so they agree.
fn needs(steps: &Steps) -> Option<Vec<Need>> {
    let workspace = steps.workspace;
    let is_contained = |step: &Step| {
        let is_reader = step.is_reader();
        step.folders.iter().all(|folder| workspace.find_file(folder).place == Place::Inside)
            && step.touches.iter().all(|touch| is_allowed(touch, is_reader, workspace))
            && step.redirected.iter().all(|touch| is_allowed(touch, touch.changes() || is_reader, workspace))
    };
    if steps.clarity != Clarity::Plain
        || !steps.list.iter().all(|it| it.dangers.is_empty() && !it.expands() && is_contained(it))
        || !steps.unsaved().is_empty()
    {
        return None;
    }
    let runs_python_tool = steps.list.iter().any(|step| step.known.is_some() && listed(PYTHON_TOOLS, &step.name()));
    let mut needs = Vec::new();
    let mut pipeline = String::new();
    for step in steps.list.iter().filter(|step| !step.is_nested) {
        // What is piped to a program can be code for it, so that is part of the exact command.
        let written = written(step, workspace);
        pipeline = if step.connector == Connector::Pipe { format!("{pipeline} | {written}") } else { written };
        if step.runs_nothing() && step.redirected.is_empty() && step.input.is_none() {
            continue;
        }
        // Otherwise its text does not show all that it depends on.
        let is_whole =
            step.folders.len() == 1 && !step.runs_nothing() && !pipeline.contains("<<") && !pipeline.starts_with(" | ");
        let exact = is_whole.then(|| Rule::Exact { command: pipeline.clone() });
        needs.push(match known_need(step) {
            Some(need) => Need { exact, ..need },
            None if runs_python_tool && is_activation(step) => continue,
            None => Need { offered: vec![exact?], exact: None, is_incidental: false, is_routine: false },
        });
    }
    if needs.iter().any(|need| !need.is_incidental) {
        needs.retain(|need| !need.is_incidental);
    } else if let Some(main) = needs.iter().position(|need| !need.offered.contains(&program("cd", &[]))) {
        needs = vec![needs.swap_remove(main)];
    }
    (!needs.is_empty()).then_some(needs)
}

fn known_need(step: &Step) -> Option<Need> {
    let edits = |touch: &Touch| touch.changes() && touch.spot.is_in_project();
    let (kind, subcommand) = step.known.as_ref().filter(|(kind, _)| *kind != Kind::Other)?;
    // `find -exec` is known only as far as the command that it runs.
    if step.is_supplied() || step.name() == "find" && step.arguments().iter().any(|word| listed("; +", &word.text)) {
        return None;
    }
    // Another remote may be a deployment.
    let mut after_push = step.arguments().iter().skip_while(|word| word.text != "push").skip(1);
    if step.name() == "git"
        && subcommand == &["push"]
        && after_push.find(|word| !word.text.starts_with('-')).is_some_and(|remote| remote.text != "origin")
    {
        return None;
    }
    let is_reader = *kind == Kind::Reader;
    let needs_edits = step.redirected.iter().any(edits) || is_reader && step.touches.iter().any(edits);
    let offered = [program(&step.name(), subcommand)].into_iter().chain(needs_edits.then_some(Rule::Edits)).collect();
    let writes_elsewhere = step.connector != Connector::Pipe && step.all_touches().any(Touch::changes);
    // These take any target, so their forms cannot tell.
    let is_usual_target = listed("make just gradle gradlew mvn mvnw", &step.name())
        && matches!(&subcommand[..], [target] if listed("test tests lint build compile check typecheck format fmt", target));
    let is_routine = is_reader || *kind == Kind::Local || is_usual_target;
    Some(Need { offered, exact: None, is_routine, is_incidental: is_reader && !needs_edits && !writes_elsewhere })
}

fn program(name: &str, subcommand: &[String]) -> Rule {
    // The flag of `node --test` is all that tells it from `node`. That of `git branch --list` adds nothing.
    let words = subcommand.iter().enumerate().filter(|(at, word)| *at == 0 || !word.starts_with('-'));
    let subcommand = words.map(|(_, word)| word.as_str()).collect::<Vec<_>>().join(" ");
    Rule::Program { program: name.to_owned(), subcommand: (!subcommand.is_empty()).then_some(subcommand) }
}

/// Entering the project's virtualenv is the same as naming a tool by its path there.
fn is_activation(step: &Step) -> bool {
    let is_script = |word: &Word| listed(".venv/bin/activate venv/bin/activate", word.text.trim_start_matches("./"));
    matches!(&step.words[..], [source, script] if listed("source .", &source.text) && is_script(script))
        && step.redirects.is_empty()
}

fn is_allowed(touch: &Touch, may_use_scratch: bool, workspace: Workspace) -> bool {
    let path = &touch.spot.path;
    match touch.spot.place {
        // Were undo to take back the move, it would delete the only copy.
        Place::Inside if touch.effect == Effect::MovesAway => {
            !workspace.disk.has_undo() || workspace.disk.can_restore(path) && !workspace.disk.has_unsaved_work(path)
        }
        Place::Inside => true,
        Place::Protected => touch.effect == Effect::Reads,
        // A log of its own, and not a file in some other program's folder.
        Place::Temporary => {
            may_use_scratch
                && !workspace.is_folder(path)
                && (workspace.disk.entry(path).is_none() || path.parent() == place::temporary_folder(path))
        }
        Place::Outside => false,
    }
}

/// The step in one spelling, whatever its quotes and spacing were, with the folder that it runs in.
fn written(step: &Step, workspace: Workspace) -> String {
    let quoted = |text: &str| Word::plain(text).quoted();
    let folder = step.folders.first().filter(|folder| *folder != workspace.root && step.connector != Connector::Pipe);
    let folder = folder.map(|folder| format!("cd {} &&", quoted(&workspace.shown(folder))));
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
