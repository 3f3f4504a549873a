//! `sayso route`.

use anyhow::{Result, bail, ensure};
use sayso_core::routing::{Edit, Layer, RowKey, Scope, Table, show, show_pending};
use sayso_core::specialist::Kind;

use crate::commands::cli::{RouteAction, Switch};
use crate::console::{print, warn};
use crate::disk::home::{Home, real_directory};
use crate::disk::routing::{RoutingFile, check};
use crate::disk::settings::Settings;
use crate::disk::specialists::{self, Loaded};
use crate::protocol::socket::reload_running;

pub fn run(home: &Home, action: Option<RouteAction>) -> Result<()> {
    let directory = real_directory(None)?;
    let mut routing = RoutingFile::open(home, &Settings::load(home)?, &directory);
    let roster = || specialists::load(home, &directory);
    let edit = match action.unwrap_or(RouteAction::Show) {
        RouteAction::Show => {
            return report(&routing, format!("File: {}\n{}", routing.path().display(), show(routing.table())));
        }
        RouteAction::Pending => return report(&routing, show_pending(routing.table(), &[])),
        RouteAction::Reload => {
            tell_running(home);
            return report(&routing, format!("Read {}.", routing.path().display()));
        }
        RouteAction::Check => {
            let roster = roster();
            roster.problems.iter().try_for_each(|problem| print(format!("warning: {problem}")))?;
            let check = check(&routing, &roster.specialists);
            check.lines.iter().try_for_each(print)?;
            ensure!(check.failures == 0, "the check failed. Correct those files, or move a row with `sayso route set`");
            return Ok(());
        }
        RouteAction::On => Edit::Enabled(true),
        RouteAction::Off => Edit::Enabled(false),
        RouteAction::Ask { state } => Edit::Ask(state == Switch::On),
        RouteAction::Forget { name } => Edit::Forget(name.as_str().into()),
        RouteAction::Set { name, phase, project, skill, specialist } => {
            let row = match (skill, specialist) {
                (true, _) => RowKey::skill(&name),
                (_, true) => RowKey::specialist(&name),
                _ => row_named(&name, routing.table(), &roster())?,
            };
            Edit::Change { row, to: phase, scope: if project { Scope::Project } else { Scope::Everywhere } }
        }
    };
    routing.apply(&edit)?;
    tell_running(home);
    report(&routing, format!("{} Changed {}.", outcome(&edit, routing.table()), routing.path().display()))
}

/// A name that nothing has yet is taken for a specialist's, since the file also serves machines that have others.
fn row_named(name: &str, table: &Table, roster: &Loaded) -> Result<RowKey> {
    let exists = |(row, kind): &(RowKey, Kind)| {
        table.row(row).is_some() || roster.specialists.iter().any(|it| it.kind == *kind && it.name == name)
    };
    let both = [(RowKey::specialist(name), Kind::Specialist), (RowKey::skill(name), Kind::Skill)];
    let mut found = both.into_iter().filter(exists).map(|(row, _)| row);
    match (found.next(), found.next()) {
        (Some(_), Some(_)) => bail!("{name} is both a specialist and a skill. Add --specialist or --skill"),
        (Some(row), None) => Ok(row),
        (None, _) => {
            // One of these may be why.
            roster.problems.iter().for_each(warn);
            warn(format!(
                "No specialist or skill here is called {name:?}. Its row waits for a specialist of that name."
            ));
            Ok(RowKey::specialist(name))
        }
    }
}

fn outcome(edit: &Edit, table: &Table) -> String {
    match edit {
        Edit::Change { row, to, .. } if table.layer_of(row).is_none_or(|layer| layer == Layer::Machine) => {
            format!("The {row} is set to {to}, but config.toml overrides that on this machine.")
        }
        Edit::Change { row, to, scope: Scope::Project } => format!("The {row} now runs in {to}, in this project only."),
        Edit::Change { row, to, scope: Scope::Everywhere } => format!("The {row} now runs in {to}."),
        Edit::Enabled(true) => "Routing is on.".into(),
        Edit::Enabled(false) => "Routing is off, so agents keep their own models.".into(),
        Edit::Ask(false) => "First-use questions are off.".into(),
        Edit::Ask(true) => match table.why_not_ask() {
            Some(reason) => format!("First-use questions are on in the file, but {reason}."),
            None => "First-use questions are on.".into(),
        },
        Edit::Forget(_) => "Forgotten.".into(),
        Edit::Keep { .. } => "Kept.".into(),
    }
}

/// A table that left out the user's file would pass for the real one, so it is not shown.
fn report(routing: &RoutingFile, text: String) -> Result<()> {
    let problems = routing.problems();
    ensure!(routing.is_current(), "{}", problems.join("\n"));
    problems.iter().for_each(warn);
    Ok(text.lines().try_for_each(print)?)
}

fn tell_running(home: &Home) {
    reload_running(home).iter().for_each(|error| warn(format!("Not reloaded there: {error}")));
}
