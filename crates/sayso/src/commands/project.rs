//! `sayso project`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use sayso_core::language::Language;

use super::print;
use crate::cli::ProjectAction;
use crate::home::{Home, real_directory};
use crate::store::{Project, Store};

const MAX_NAME_CHARS: usize = 64;
const MAX_CONTEXT_BYTES: usize = 20_000;

pub fn run(home: &Home, action: Option<ProjectAction>) -> Result<()> {
    let store = Store::open(home)?;
    match action.unwrap_or(ProjectAction::List) {
        ProjectAction::List => list(&store),
        ProjectAction::Add { name, directory, context } => add(&store, name.trim(), directory.as_deref(), context),
        ProjectAction::Remove { name } => {
            ensure!(store.remove_project(&name)?, "there is no project called {name:?}. See: sayso project list");
            Ok(print(format!("Removed project {name}."))?)
        }
        ProjectAction::Trust { directory } => {
            let directory = real_directory(directory.as_deref())?;
            store.set_trusted(&directory, true)?;
            Ok(print(format!("Agents may load the hooks and settings in {}.", directory.display()))?)
        }
        ProjectAction::Untrust { directory } => {
            let directory = real_directory(directory.as_deref())?;
            store.set_trusted(&directory, false)?;
            Ok(print(format!("sayso will ask before agents load the hooks and settings in {}.", directory.display()))?)
        }
        ProjectAction::Check { command, clear } => check(&store, command.as_deref().map(str::trim), clear),
        ProjectAction::Rules => rules(&store),
        ProjectAction::Revoke { numbers, all } => revoke(&store, (!all).then_some(&numbers)),
    }
}

fn list(store: &Store) -> Result<()> {
    let projects = store.projects()?;
    if projects.is_empty() {
        print("No projects yet. Add one with: sayso project add NAME [DIRECTORY] [--context TEXT]")?;
    }
    for Project { name, directory, context } in projects {
        print(format!("{name}  {}", directory.display()))?;
        context.iter().flat_map(|context| context.lines()).try_for_each(|line| print(format!("    {line}")))?;
    }
    Ok(())
}

fn add(store: &Store, name: &str, directory: Option<&Path>, context: Option<String>) -> Result<()> {
    let project = define(store, name, directory, context)?;
    Ok(print(format!("Project {name} is {}.", project.directory.display()))?)
}

/// What is not given stays as the project had it.
pub fn define(store: &Store, name: &str, directory: Option<&Path>, context: Option<String>) -> Result<Project> {
    check_wording(name, context.as_deref())?;
    let old = store.project_named(name)?;
    let directory = real_directory(directory.or(old.as_ref().map(|old| old.directory.as_path())))?;
    let context = context.or(old.and_then(|old| old.context)).filter(|context| !context.trim().is_empty());
    let project = Project { name: name.to_owned(), directory, context };
    store.save_project(&project).map(|()| project)
}

pub fn check_wording(name: &str, context: Option<&str>) -> Result<()> {
    let can_be_said = name.chars().any(char::is_alphanumeric) && !name.chars().any(char::is_control);
    ensure!(
        can_be_said && name.chars().count() <= MAX_NAME_CHARS,
        "{name:?} cannot be a project's name. Choose up to {MAX_NAME_CHARS} characters that you can say aloud"
    );
    ensure!(
        context.is_none_or(|context| context.len() <= MAX_CONTEXT_BYTES),
        "the context is over {MAX_CONTEXT_BYTES} bytes. Put the rest in the project's AGENTS.md"
    );
    Ok(())
}

fn check(store: &Store, command: Option<&str>, clear: bool) -> Result<()> {
    let directory = real_directory(None)?;
    ensure!(command != Some(""), "the command is empty. To have none, run: sayso project check --clear");
    if clear || command.is_some() {
        store.set_check_command(&directory, command)?;
    }
    Ok(print(match store.check_command(&directory)? {
        Some(command) => format!("A team's work in {} is checked with: {command}", directory.display()),
        None => format!("{} has no check command. Set one with: sayso project check COMMAND", directory.display()),
    })?)
}

fn rules(store: &Store) -> Result<()> {
    let directory = real_directory(None)?;
    let rules = store.rules(&directory)?;
    if rules.is_empty() {
        print(format!("Nothing is allowed in advance in {}.", directory.display()))?;
    }
    Ok(rules
        .iter()
        .zip(1..)
        .try_for_each(|(rule, number)| print(format!("{number}. {}", rule.describe(Language::English))))?)
}

/// `None` revokes them all.
fn revoke(store: &Store, numbers: Option<&[usize]>) -> Result<()> {
    let directory = real_directory(None)?;
    let rules = store.rules(&directory)?;
    let numbered = |number: &usize| {
        let rule = number.checked_sub(1).and_then(|index| rules.get(index));
        rule.cloned().with_context(|| format!("there is no rule {number}. See: sayso project rules"))
    };
    let revoked = numbers.map_or(Ok(rules.clone()), |numbers| numbers.iter().map(numbered).collect())?;
    store.revoke(&directory, &revoked)?;
    Ok(revoked.iter().try_for_each(|rule| print(format!("Revoked: {}", rule.describe(Language::English))))?)
}
