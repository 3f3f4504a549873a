//! Tells the session when a turn has written files in the project.

use std::ops::Range;
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;
use sayso_core::agent::Action;
use sayso_core::dispatch::Gate;
use sayso_core::permission::writes;
use serde_json::Value;

use super::Hook;

/// A hook starts a little after its command has ended.
const HOOK_DELAY_MS: u64 = 1000;
const MOST_FILES: usize = 200_000;

impl Hook<'_> {
    pub(super) fn used(&self, tool: &str, input: &Value, duration_ms: u64) -> Result<()> {
        let (now, planning) = (milliseconds(SystemTime::now()), self.at.permission_mode.as_deref() == Some("plan"));
        if self.settings.dispatch.gate == Gate::Off {
            return Ok(());
        }
        self.in_session(|session| match input["command"].as_str() {
            _ if tool == "ExitPlanMode" => session.plan_approved(),
            _ if !session.minds_writes(planning) => {}
            _ if self.names_a_write(input) => session.wrote_files(planning),
            Some(_) => session.ran_command(now.saturating_sub(duration_ms).saturating_sub(HOOK_DELAY_MS)..now + 1),
            None => {}
        })
    }

    /// Finds what scripts and formatters wrote. That takes a walk of the project, so no turn waits for it.
    pub(super) fn look_for_writes(&self) -> Result<()> {
        let (commands, project) = (self.in_session(|session| session.take_commands())?, self.project());
        // Elsewhere there is no telling the project's files from the rest.
        let is_repository = sayso_repository::root(project).is_some() && dirs::home_dir().as_deref() != Some(project);
        if !commands.is_empty() && is_repository && was_written(project, &commands) {
            self.in_session(|session| session.wrote_files(false))?;
        }
        Ok(())
    }

    fn names_a_write(&self, input: &Value) -> bool {
        if let Some(command) = input["command"].as_str() {
            let action = Action::Command { command: command.to_owned(), directory: Some(self.at.cwd.clone()) };
            return !writes(&action, self.project()).is_empty();
        }
        let file = input["file_path"].as_str().or(input["notebook_path"].as_str());
        file.is_some_and(|file| self.at.cwd.join(file).starts_with(self.project()))
    }
}

/// Only the times of the commands count, since the user may be editing too. Hidden and ignored files are passed over.
fn was_written(project: &Path, commands: &[Range<u64>]) -> bool {
    let entries = ignore::Walk::new(project).flatten().take(MOST_FILES);
    let files = entries.filter_map(|entry| entry.metadata().ok()).filter(|it| it.is_file());
    let mut times = files.filter_map(|file| file.modified().ok()).map(milliseconds);
    times.any(|time| commands.iter().any(|during| during.contains(&time)))
}

fn milliseconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}
