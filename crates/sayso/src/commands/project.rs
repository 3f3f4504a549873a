//! `sayso project`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use sayso_core::language::Language;

use crate::commands::cli::ProjectAction;
use crate::console::print;
use crate::disk::home::{Home, real_directory};
use crate::disk::store::{Project, Store};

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
    let project = store.define_project(name, directory, context)?;
    Ok(print(format!("Project {name} is {}.", project.directory.display()))?)
}

fn check(store: &Store, command: Option<&str>, clear: bool) -> Result<()> {
    let directory = real_directory(None)?;
    ensure!(command != Some(""), "the command is empty. To have none, run: sayso project check --clear");
    if clear || command.is_some() {
        store.set_check_command(&directory, command)?;
    }
    Ok(print(match store.check_command(&directory)? {
        Some(command) => {
            format!("The work of teams and side tasks in {} is checked with: {command}", directory.display())
        }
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
