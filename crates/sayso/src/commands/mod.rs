//! One file for each command, or family of commands.

mod attach;
mod background;
mod board;
pub mod cli;
mod converse;
mod ctl;
mod doctor;
mod explain;
mod history;
mod hook;
mod import;
mod latency;
mod manual;
mod mcp;
mod project;
mod push;
mod quit;
mod route;
mod say;
mod serve;
mod service;
mod setup;
mod status;
mod tasks;
mod transcribe;
mod voices;

use std::io::{IsTerminal, stdin, stdout};
use std::process::ExitCode;

use anyhow::{Context, Result};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::commands::cli::{Cli, Command, SetupTopic};
use crate::disk::home::{Home, LOG, open_private};

pub fn run(cli: Cli) -> Result<ExitCode> {
    let home = Home::find()?;
    start_log(&home)?;
    let store = home.store();
    carry_out(cli, home).map_err(|error| crate::disk::store::explain(error, &store))
}

fn carry_out(cli: Cli, home: Home) -> Result<ExitCode> {
    // A hook runs at each of Claude Code's steps, and leaves all speaking to a room.
    if !matches!(cli.command, Some(Command::Hook { .. })) {
        crate::disk::credentials::withhold(&home);
    }
    let succeeded = |result: Result<()>| result.map(|()| ExitCode::SUCCESS);
    match cli.command.unwrap_or(Command::Talk(cli.talk)) {
        Command::Talk(talk) if !talk.pipe && stdin().is_terminal() && stdout().is_terminal() => {
            attach::run(home, &talk)
        }
        Command::Talk(talk) => converse::talk(home, talk),
        Command::Chat { json, conversation } => converse::chat(home, &conversation, json),
        Command::Ask { resume: Some(run), conversation, .. } => converse::resume_team(home, &conversation, run),
        Command::Ask { text, team, conversation, .. } => converse::ask(home, &conversation, text.join(" "), team),
        Command::Board { run, list, json } => succeeded(board::run(&home, run, list, json)),
        Command::Serve(flags) => serve::run(home, &flags),
        Command::Quit { all } => succeeded(quit::run(&home, all)),
        Command::Background => background::run(home),
        Command::Say { text, output, voice } => {
            succeeded(say::run(&home, &text.join(" "), output.as_deref(), voice.as_deref()))
        }
        Command::Voices { action, json } => succeeded(voices::run(&home, action, json)),
        Command::Transcribe { files, language } => transcribe::run(&home, &files, language),
        Command::Explain { text, json } => succeeded(explain::run(&home, &text.join(" "), json)),
        Command::Project { action } => succeeded(project::run(&home, action)),
        Command::Import { file, dry_run, .. } => succeeded(import::run(&home, file.as_deref(), dry_run)),
        Command::Push { action } => succeeded(push::run(&home, action)),
        Command::Route { action } => succeeded(route::run(&home, action)),
        Command::Setup { topic: None, yes } => succeeded(setup::run(&home, yes)),
        Command::Setup { topic: Some(SetupTopic::Discord { bot }), .. } => {
            succeeded(converse::runtime()?.block_on(setup::discord::run(&home, &bot)))
        }
        Command::Hook { action } => succeeded(hook::run(&home, action)),
        Command::Mcp(flags) => succeeded(mcp::run(home, flags)),
        Command::Tasks { json, restore, forget } => {
            succeeded(tasks::run(&home, json, restore.as_deref(), forget.as_deref()))
        }
        Command::Status { json } => succeeded(status::run(&home, json)),
        Command::Ctl { key, state, room } => succeeded(ctl::run(&home, key, state, room.as_deref())),
        Command::Doctor { json, ask_agents } => doctor::run(&home, json, ask_agents),
        Command::Service { action, manager } => succeeded(service::run(&home, manager, action)),
        Command::Completions { shell } => succeeded(manual::completions(shell)),
        Command::Man { output } => succeeded(manual::man(output.as_deref())),
        Command::History { action } => succeeded(history::run(&home, action)),
        Command::Latency { json } => succeeded(latency::run(&home, json)),
    }
}

/// Nothing is logged unless `SAYSO_LOG` names a level, and then to a file, since the terminal is the conversation's.
fn start_log(home: &Home) -> Result<()> {
    let Some(level) = std::env::var("SAYSO_LOG").ok().filter(|level| !level.is_empty()) else { return Ok(()) };
    let level: tracing::Level = level.parse().context("SAYSO_LOG")?;
    let file = open_private(&home.data_file(LOG)?)?;
    // Below a warning, other crates log keys, tokens and whole messages.
    let targets = Targets::new().with_default(level.min(tracing::Level::WARN)).with_target("sayso", level);
    let log = tracing_subscriber::fmt().with_max_level(level).with_writer(std::sync::Mutex::new(file)).finish();
    log.with(targets).init();
    tracing::info!(version = env!("CARGO_PKG_VERSION"), "started");
    Ok(())
}
