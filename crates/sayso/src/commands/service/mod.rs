//! Has the system's own service manager keep `sayso serve` running.

mod command;
mod launchd;
mod systemd;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub use self::command::run;
use super::cli::Manager;
use crate::disk::home::{folder_in, own_program, real_directory};

/// A bot that restarts in a tight loop has its token reset by Discord, at 1,000 starts a day.
const RESTART_SECONDS: u32 = 100;
/// Without these, sayso would not find its own files, nor the agents their sign-ins.
const FOLDER_VARIABLES: [&str; 7] = [
    "SAYSO_HOME",
    "SAYSO_MODELS",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_CACHE_HOME",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
];

/// What is to be kept running.
pub struct Service {
    command: Vec<String>,
    directory: String,
    environment: Vec<(&'static str, String)>,
}

impl Service {
    /// This program, serving the current directory with the agents that are on PATH now.
    pub fn here(flags: &[String]) -> Result<Self> {
        let text =
            |path: &Path| path.to_str().map(str::to_owned).with_context(|| format!("{} is not UTF-8", path.display()));
        let mut environment: Vec<_> = std::env::var("PATH").map(|path| ("PATH", path)).into_iter().collect();
        for name in FOLDER_VARIABLES {
            environment.extend(folder_in(name)?.as_deref().map(text).transpose()?.map(|folder| (name, folder)));
        }
        let command = [&[own_program()?, "serve".to_owned()], flags].concat();
        let directory = text(&real_directory(None)?)?;
        for text in command.iter().chain([&directory]).chain(environment.iter().map(|(_, value)| value)) {
            ensure!(!text.contains(char::is_control), "{text:?} holds a control character. Rename it");
        }
        Ok(Self { command, directory, environment })
    }
}

impl Manager {
    pub const NATIVE: Self = if cfg!(target_os = "macos") { Self::Launchd } else { Self::Systemd };

    pub fn definition(self, service: &Service) -> Result<String> {
        match self {
            Self::Systemd => Ok(systemd::unit(service)),
            Self::Launchd => launchd::property_list(service),
        }
    }

    pub fn file(self) -> Result<PathBuf> {
        let file = match self {
            Self::Systemd => dirs::config_dir().map(|folder| folder.join("systemd/user").join(systemd::UNIT)),
            Self::Launchd => {
                dirs::home_dir().map(|home| home.join(format!("Library/LaunchAgents/{}.plist", launchd::LABEL)))
            }
        };
        file.context("cannot find your home folder. Set HOME")
    }

    /// Starts it now, in place of an older one, and at every login.
    pub fn start(self) -> Result<()> {
        match self {
            Self::Systemd => systemd::start(),
            Self::Launchd => launchd::start(&self.file()?),
        }
    }

    pub fn stop(self) -> Result<()> {
        match self {
            Self::Systemd => systemd::stop(),
            Self::Launchd => launchd::stop(),
        }
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::Systemd => systemd::ADVICE,
            Self::Launchd => launchd::ADVICE,
        }
    }
}

fn run_tool(program: &str, arguments: &[&str]) -> Result<()> {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} {} failed: {}", arguments.join(" "), complaint.trim());
    Ok(())
}
