//! The plugin for Claude Code: installs it, and answers its events. The decisions are [`sayso_core::plugin`]'s.

mod cache;
mod events;
mod install;
mod routes;
mod session;
mod settings_hooks;
mod writes;

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
pub use install::{examine, install, uninstall};
use sayso_core::plugin::{Mod, Plugin, Session, Site, Step};
use sayso_core::specialist::Specialist;
use serde::Deserialize;
use serde_json::Value;

use crate::disk::home::{Home, folder_in};
use crate::disk::routing::RoutingFile;
use crate::disk::settings::Settings;

/// An event carries the whole of a file that was written.
const MAX_EVENT_BYTES: u64 = 32 << 20;
/// The mod sets this once it runs, and then routes sub-agents itself.
const MOD_IS_RUNNING: &str = "SAYSO_MOD";

/// The events whose names begin with `Mod` are those of our own JavaScript.
#[derive(Deserialize)]
#[serde(tag = "hook_event_name")]
enum Event {
    SessionStart,
    UserPromptSubmit {
        prompt: String,
    },
    PreToolUse {
        tool_name: String,
        tool_input: Value,
    },
    /// A command that failed may have written all the same.
    #[serde(alias = "PostToolUseFailure")]
    PostToolUse {
        tool_name: String,
        tool_input: Value,
        duration_ms: Option<f64>,
    },
    Stop {
        last_assistant_message: Option<String>,
    },
    StopFailure {
        error: Option<String>,
    },
    Notification {
        notification_type: Option<String>,
    },
    ModStart,
    /// With a `step`, this is the answer to a dialog.
    ModRoute {
        site: Site,
        can_ask: bool,
        step: Option<Step>,
        answer: Option<String>,
    },
    ModCommand {
        arguments: String,
    },
    #[serde(other)]
    Other,
}

/// What every event says of its session.
#[derive(Deserialize)]
struct Circumstances {
    session_id: String,
    cwd: PathBuf,
    /// A name, in most events.
    #[serde(default)]
    model: Value,
    permission_mode: Option<String>,
}

struct Hook<'a> {
    home: &'a Home,
    settings: Settings,
    at: Circumstances,
    mod_state: Mod,
}

/// Prints the answer as JSON, or nothing.
pub fn run(home: &Home) -> Result<()> {
    let mut input = Vec::new();
    std::io::stdin().take(MAX_EVENT_BYTES).read_to_end(&mut input)?;
    // A room routes the agents that it starts.
    if std::env::var_os(sayso_agents::STARTED_BY_US).is_some() {
        return Ok(());
    }
    let read = serde_json::from_slice(&input).and_then(|event| Ok((event, serde_json::from_slice(&input)?)));
    let (event, at) = read.context("that is no event of Claude Code's")?;
    let mod_state = match std::env::var(MOD_IS_RUNNING).as_deref() {
        Ok("headless") => Mod::Headless,
        Ok(_) => Mod::Interactive,
        Err(_) => Mod::Absent,
    };
    let (settings, fault) = match Settings::load(home) {
        // The mod starts only once, so it must be there when the file has been mended.
        Err(error) if matches!(event, Event::ModStart) => (Settings::default(), Some(format!("{error:#}"))),
        loaded => (loaded?, None),
    };
    let hook = Hook { home, settings, at, mod_state };
    let answer = match event {
        Event::SessionStart => hook.prepare()?,
        Event::UserPromptSubmit { prompt } => hook.prompted(&prompt)?,
        Event::PreToolUse { tool_name, tool_input } => match tool_name.as_str() {
            "AskUserQuestion" => hook.asks(&tool_input)?,
            "Agent" | "Task" if tool_input.is_object() => hook.spawning(tool_input)?,
            _ => Value::Null,
        },
        Event::PostToolUse { tool_name, tool_input, duration_ms } => {
            hook.used(&tool_name, &tool_input, duration_ms.unwrap_or_default() as u64).map(|()| Value::Null)?
        }
        Event::Stop { last_assistant_message } => hook.finished(last_assistant_message.as_deref())?,
        Event::StopFailure { error } => hook.failed(error.as_deref())?,
        Event::Notification { notification_type } => hook.notified(notification_type.as_deref())?,
        Event::ModStart => hook.start_mod(fault),
        Event::ModRoute { site, step: Some(step), answer, .. } => hook.answered(&site, &step, answer.as_deref())?,
        Event::ModRoute { site, can_ask, .. } => hook.route(&site, can_ask)?,
        Event::ModCommand { arguments } => hook.obey(&arguments)?,
        Event::Other => Value::Null,
    };
    Ok(if answer.is_null() { Ok(()) } else { writeln!(std::io::stdout(), "{answer}") }?)
}

impl Hook<'_> {
    fn routing(&self) -> RoutingFile {
        RoutingFile::open(self.home, &self.settings, &self.at.cwd)
    }

    fn in_session<T>(&self, change: impl FnOnce(&mut Session) -> T) -> Result<T> {
        session::change(self.home, &self.at.session_id, change)
    }

    fn decide<T>(
        &self,
        routing: &RoutingFile,
        roster: &[Specialist],
        decide: impl FnOnce(&mut Plugin) -> T,
    ) -> Result<T> {
        let (gate, language) = (self.settings.dispatch.gate, self.settings.language.fixed().unwrap_or_default());
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let moved = folder_in("CLAUDE_CONFIG_DIR")?;
        let (table, claude_folder) = (routing.table(), moved.as_deref());
        self.in_session(|session| decide(&mut Plugin { session, table, roster, claude_folder, gate, language, now }))
    }

    /// The top of the repository, or else the session's directory.
    fn project(&self) -> &Path {
        sayso_repository::root(&self.at.cwd).unwrap_or(&self.at.cwd)
    }
}
