//! `sayso hook`.

use anyhow::Result;

use crate::commands::cli::HookAction;
use crate::console::print;
use crate::disk::home::Home;
use crate::front::hook;

pub fn run(home: &Home, action: HookAction) -> Result<()> {
    let lines = match action {
        HookAction::Install => hook::install()?,
        HookAction::Uninstall => hook::uninstall()?,
        HookAction::Run => return hook::run(home),
    };
    Ok(lines.iter().try_for_each(print)?)
}
