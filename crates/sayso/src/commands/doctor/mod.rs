//! Tries each part of an installation, and says how to mend what fails. It writes and downloads nothing.

pub mod agents;
mod command;
mod files;
mod outside;
mod services;
pub mod speech;

use std::fmt;
use std::process::{Command, Stdio};

use serde::Serialize;

pub use self::command::run;
use crate::disk::home::Home;
use crate::disk::settings::Settings;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// Such as `settings`, `microphone` or `agent claude`.
    pub part: String,
    pub state: State,
    pub detail: String,
    /// What to do about it, where `detail` does not say.
    pub fix: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Ok,
    /// Not in use, or not tried.
    Skipped,
    /// sayso runs, but lacks something.
    Warning,
    Failed,
}

/// Blocks for some seconds.
pub fn examine(home: &Home) -> Vec<Finding> {
    let mut findings = Vec::new();
    examine_each(home, agents::Depth::Start, |finding| findings.push(finding));
    findings
}

/// Gives each finding as soon as it is known.
pub fn examine_each(home: &Home, depth: agents::Depth, mut report: impl FnMut(Finding)) {
    report(program());
    let settings = Settings::load(home);
    report(files::settings(home, settings.as_ref().err()));
    files::stored(home).into_iter().for_each(&mut report);
    report(files::specialists(home));
    report(git());
    report(plugin());
    let Ok(settings) = settings else {
        return report(Finding::new("the rest", State::Skipped, "it depends on the settings"));
    };
    for engine in settings.voice_engines.all() {
        let part = format!("voice {}", engine.name);
        engine.ignored.iter().for_each(|ignored| report(Finding::new(&part, State::Warning, ignored)));
    }
    report(speech::models(&settings));
    speech::devices(&settings).into_iter().for_each(&mut report);
    agents::examine(&settings, depth).into_iter().for_each(&mut report);
    outside::examine(home, &settings).into_iter().for_each(&mut report);
    services::examine(home, &settings).into_iter().for_each(&mut report);
}

fn program() -> Finding {
    use std::env::consts::{ARCH, OS};
    let built = format!("{} for {OS} on {ARCH} {}", env!("CARGO_PKG_VERSION"), crate::processor::needs());
    Finding::new("sayso", State::Ok, built.trim_end())
}

fn git() -> Finding {
    // On a Mac without Apple's developer tools there is a git, which only offers to install them.
    let output = Command::new("git").arg("--version").current_dir("/").stdin(Stdio::null()).output();
    match output.ok().filter(|output| output.status.success()) {
        Some(output) => Finding::new("git", State::Ok, String::from_utf8_lossy(&output.stdout).trim()),
        None => Finding::new("git", State::Warning, "it is missing, so nothing can be undone and teams have no diff")
            .with_fix(if cfg!(target_os = "macos") { "xcode-select --install" } else { "install git" }),
    }
}

fn plugin() -> Finding {
    match crate::front::hook::examine() {
        Ok(Some(folder)) => Finding::new("plugin", State::Ok, folder.display().to_string()),
        Ok(None) => Finding::new("plugin", State::Skipped, "not installed"),
        Err(error) => Finding::new("plugin", State::Warning, error.to_string()),
    }
}

impl Finding {
    fn new(part: impl Into<String>, state: State, detail: impl Into<String>) -> Self {
        Self { part: part.into(), state, detail: detail.into(), fix: None }
    }

    /// Our errors name their own next step.
    fn of(part: &str, result: anyhow::Result<String>) -> Self {
        match result {
            Ok(detail) => Self::new(part, State::Ok, detail),
            Err(error) => Self::new(part, State::Failed, format!("{error:#}").trim_end()),
        }
    }

    fn with_fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let state = match self.state {
            State::Ok => "ok",
            State::Skipped => "-",
            State::Warning => "warning",
            State::Failed => "FAILED",
        };
        let fix = self.fix.as_ref().map(|fix| format!("\nFix: {fix}")).unwrap_or_default();
        let text = format!("{}{fix}", self.detail).replace('\n', &format!("\n{:25}", ""));
        write!(formatter, "{state:8}{:16} {text}", self.part)
    }
}
