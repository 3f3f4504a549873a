//! `sayso completions` and `sayso man`, both made from the command line's own description.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;

use crate::commands::cli::Cli;

pub fn completions(shell: Shell) -> Result<()> {
    // It panics if a write fails, so it never gets a pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "sayso", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

pub fn man(folder: Option<&Path>) -> Result<()> {
    let Some(folder) = folder else { return Ok(clap_mangen::Man::new(Cli::command()).render(&mut std::io::stdout())?) };
    let written = std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(Cli::command(), folder));
    written.with_context(|| format!("cannot write the pages to {}", folder.display()))
}
