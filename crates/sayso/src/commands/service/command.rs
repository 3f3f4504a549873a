//! `sayso service`.

use anyhow::{Context, Result, anyhow};
use clap::Parser;

use super::Service;
use crate::commands::cli::{Cli, Manager, ServiceAction};
use crate::console::{print, warn};
use crate::disk::home::Home;
use crate::disk::settings::Settings;
use crate::disk::whole_file;

pub fn run(home: &Home, manager: Option<Manager>, action: ServiceAction) -> Result<()> {
    let manager = manager.unwrap_or(Manager::NATIVE);
    match action {
        ServiceAction::Install { flags } => install(home, manager, &flags),
        ServiceAction::Show { flags } => Ok(print(definition(manager, &flags)?.trim_end())?),
        ServiceAction::Uninstall => uninstall(manager),
    }
}

fn definition(manager: Manager, flags: &[String]) -> Result<String> {
    let line = ["sayso", "serve"].into_iter().chain(flags.iter().map(String::as_str));
    Cli::try_parse_from(line).map_err(|error| anyhow!("sayso serve would not take those flags:\n{error}"))?;
    manager.definition(&Service::here(flags)?)
}

fn install(home: &Home, manager: Manager, flags: &[String]) -> Result<()> {
    // A mistake would otherwise show only in the service's log.
    Settings::load(home)?;
    let file = manager.file()?;
    whole_file::replace(&file, &definition(manager, flags)?)?;
    manager.start().with_context(|| format!("{} is written, but could not be started", file.display()))?;
    print(format!("sayso serve now runs in this directory, and starts at every login: {}", file.display()))?;
    print(format!("It sees none of this shell's keys: put them in {}", home.credentials().display()))?;
    Ok(print(manager.advice())?)
}

fn uninstall(manager: Manager) -> Result<()> {
    let file = manager.file()?;
    if !file.exists() {
        return Ok(print("No service is installed.")?);
    }
    if let Err(error) = manager.stop() {
        warn(format!("sayso: {error:#}"));
    }
    std::fs::remove_file(&file).with_context(|| format!("cannot remove {}", file.display()))?;
    Ok(print(format!("Removed {}", file.display()))?)
}
