//! Starts each installed agent in an empty folder, and finds out whether it is signed in and has been tested.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::Result;
use sayso_agents::{Open, Roster};
use sayso_core::agent::{
    Access, ECHO, Failure, FailureKind, Order, Outcome, Profile, Progress, Prompt, Report, TurnId,
};
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::{Finding, State};
use crate::disk::settings::Settings;
use crate::host::default_agent;

const PATIENCE: Duration = Duration::from_secs(90);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Start,
    /// Also has each answer a request, which uses its model.
    Ask,
}

pub fn examine(settings: &Settings, depth: Depth) -> Vec<Finding> {
    let examined = || -> Result<_> {
        let (roster, folder) = (settings.roster()?, tempfile::tempdir()?);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(runtime.block_on(examine_all(settings, &roster, folder.path(), depth)))
    };
    examined().unwrap_or_else(|error| vec![Finding::of("agents", Err(error))])
}

pub fn part(agent: &str) -> String {
    format!("agent {agent}")
}

async fn examine_all(settings: &Settings, roster: &Roster, folder: &Path, depth: Depth) -> Vec<Finding> {
    let profiles = roster.profiles(folder);
    let default = default_agent(settings, &profiles);
    let is_wanted =
        |agent: &&Profile| agent.installed || agent.name == default || settings.agents.contains_key(&agent.name);
    let wanted: Vec<_> = profiles.iter().filter(|agent| agent.name != ECHO).filter(is_wanted).collect();
    if wanted.is_empty() {
        let commands: Vec<_> = profiles.iter().filter_map(|agent| agent.install_command.clone()).collect();
        let finding = Finding::new("agents", State::Failed, "none is installed");
        return vec![finding.with_fix(format!("install one:\n{}", commands.join("\n")))];
    }
    let each = wanted.into_iter().map(|agent| async {
        let mut finding = examine_one(roster, agent, folder, depth).await;
        if let Some((installed, tested)) = untested_version(roster, agent, folder).await {
            finding.detail += &format!("\nversion {installed} is newer than {tested}, which sayso was tested with");
            finding.fix.get_or_insert(format!("if it misbehaves, update sayso, or go back to {tested}"));
            finding.state = if finding.state == State::Ok { State::Warning } else { finding.state };
        }
        // sayso works without the others.
        let is_spare = finding.state == State::Failed && agent.name != default;
        Finding { state: if is_spare { State::Warning } else { finding.state }, ..finding }
    });
    futures_util::future::join_all(each).await
}

async fn examine_one(roster: &Roster, agent: &Profile, folder: &Path, depth: Depth) -> Finding {
    let finding = |state, detail: &str| Finding::new(part(&agent.name), state, detail);
    let sign_in = agent.sign_in_command.clone();
    let failure = match converse(roster, agent, folder, depth).await {
        Ok(()) if depth == Depth::Ask => return finding(State::Ok, "answers"),
        Ok(()) => {
            return match is_signed_in(roster, agent, folder).await {
                Some(true) => finding(State::Ok, "starts, and is signed in"),
                Some(false) => {
                    let detail =
                        "starts, but says that it is signed out. That is fine if it has another provider's key";
                    Finding { fix: sign_in, ..finding(State::Warning, detail) }
                }
                None => finding(State::Ok, "is ready for a request. To try its sign-in too, add --ask-agents"),
            };
        }
        Err(failure) => failure,
    };
    let (what, fix) = match failure.kind {
        FailureKind::NotInstalled => ("is not installed", agent.install_command.clone()),
        FailureKind::SignedOut => ("is signed out", sign_in),
        FailureKind::RateLimited => ("is rate limited", Some("wait, or use another agent".to_owned())),
        FailureKind::TimedOut => ("does not answer", None),
        FailureKind::OutOfCredit => ("has run out of credit", None),
        FailureKind::Blocked => ("is stopped by one of its hooks", None),
        FailureKind::Crashed | FailureKind::NoReadOnly | FailureKind::Incomplete | FailureKind::Other => {
            ("fails", None)
        }
    };
    let fix = fix.unwrap_or_else(|| format!("run it by itself, and check [agents.{}] in the settings", agent.name));
    finding(State::Failed, format!("{what}\n{}", failure.detail.trim()).trim_end()).with_fix(fix)
}

async fn converse(roster: &Roster, agent: &Profile, folder: &Path, depth: Depth) -> Result<(), Failure> {
    let (reports, mut reported) = mpsc::channel(16);
    let conversation = roster.open(&agent.name, Open { directory: folder.to_owned(), ..Open::default() }, reports);
    if depth == Depth::Ask {
        let access = if agent.abilities.read_only { Access::ReadOnly } else { Access::Ask };
        let text = "This is a connection test. Use no tools, and reply with the one word: ready".to_owned();
        conversation.send(Order::Prompt(Prompt { turn: TurnId(1), text, access, ..Prompt::default() }));
    }
    let failure = |kind| Failure::new(kind, "");
    let result = timeout(PATIENCE, async {
        loop {
            match reported.recv().await.ok_or(failure(FailureKind::Crashed))? {
                Report::Session { .. } if depth == Depth::Start => return Ok(()),
                Report::Turn(_, Progress::Ended(Outcome::Completed)) => return Ok(()),
                Report::Unavailable(failure)
                | Report::Turn(_, Progress::Ended(Outcome::Failed(failure)) | Progress::Retrying(failure)) => {
                    return Err(failure);
                }
                _ => {}
            }
        }
    });
    let result = result.await.unwrap_or(Err(failure(FailureKind::TimedOut)));
    drop(reported);
    conversation.close().await;
    result
}

/// `None` if the agent has no way to say.
async fn is_signed_in(roster: &Roster, agent: &Profile, folder: &Path) -> Option<bool> {
    let mut command = tokio::process::Command::from(roster.sign_in_check(&agent.name, folder)?);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true);
    Some(timeout(PATIENCE, command.status()).await.ok()?.ok()?.success())
}

/// The installed version and the tested one, if the first is newer.
async fn untested_version(roster: &Roster, agent: &Profile, folder: &Path) -> Option<(String, &'static str)> {
    let (command, tested) = roster.version_check(&agent.name, folder)?;
    let mut command = tokio::process::Command::from(command);
    let output = timeout(PATIENCE, command.stdin(Stdio::null()).kill_on_drop(true).output()).await.ok()?.ok()?;
    Some((newer_version(&String::from_utf8_lossy(&output.stdout), tested)?.to_owned(), tested))
}

/// The first version in `printed`, if it is newer than `tested`.
fn newer_version<'a>(printed: &'a str, tested: &str) -> Option<&'a str> {
    let numbers = |version: &str| version.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u64>>>();
    let mut words = printed.split(|letter: char| !letter.is_ascii_digit() && letter != '.');
    let installed = words.find(|word| numbers(word).is_some_and(|numbers| numbers.len() > 1))?;
    (numbers(installed) > numbers(tested)).then_some(installed)
}

#[cfg(test)]
mod tests {
    #[test]
    fn versions_are_compared_by_number() {
        let cases = [
            ("2.1.1000 (Claude Code)", "2.1.358", Some("2.1.1000")),
            ("2.1.358 (Claude Code)", "2.1.358", None),
            ("codex-cli 0.99.0", "0.177.3", None),
            ("OpenClaw v2026.10.1-beta.2 (eb377ac)", "2026.9.6", Some("2026.10.1")),
            ("Try 3 times.", "0.19.0", None),
        ];
        for (printed, tested, newer) in cases {
            assert_eq!(super::newer_version(printed, tested), newer, "{printed}");
        }
    }
}
