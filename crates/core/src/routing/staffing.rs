//! The resolver's first step: which agent does the work, and on what terms.

use super::{Refusal, Table, Want};
use crate::agent::{ECHO, Profile};

/// The agent that verifies, wherever it is installed.
const VERIFIER: &str = "claude";

/// What the work is. With no `task`, the runtime table chooses nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Work<'a> {
    pub duty: Duty,
    pub task: Option<&'a str>,
    /// The agents that the work could go to instead of [`Want::agent`].
    pub agents: &'a [Profile],
    /// The user chose the agent, or the choice has been made already.
    pub is_placed: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Duty {
    #[default]
    Do,
    /// Frame a change, on the user's own model.
    Frame,
    Verify,
}

/// How the work may touch the project.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Terms {
    /// It edits, asking first.
    #[default]
    Edits,
    ReadOnly,
    /// Read-only, in a conversation in which nothing has been said.
    Independent,
    /// The table chose this agent. Unless it `edits`, it is read-only and returns a diff.
    Delegate {
        edits: bool,
    },
}

pub(super) fn staff(table: &Table, want: &Want, reasons: &mut Vec<String>) -> Result<(String, Terms), Refusal> {
    let Want { agent: own, work, .. } = *want;
    let is_installed = |agent: &str| work.agents.iter().any(|profile| profile.name == agent && profile.installed);
    match work.duty {
        Duty::Frame => Ok((own.to_owned(), Terms::ReadOnly)),
        // Nothing that the user or the table names is looked at, so nothing can make the author its own judge.
        Duty::Verify => {
            let agent = [VERIFIER, own].into_iter().find(|agent| is_installed(agent)).ok_or(Refusal::NoVerifier)?;
            reasons.push(format!("The verifier is a fresh, read-only conversation of {agent}."));
            Ok((agent.to_owned(), Terms::Independent))
        }
        Duty::Do => {
            let is_open = table.enabled() && !work.is_placed && want.named_model.is_none() && own != ECHO;
            let nature = work.task.filter(|_| is_open).and_then(|task| table.runtimes.nature_of(task));
            let Some((nature, word)) = nature else { return Ok((own.to_owned(), Terms::Edits)) };
            let (name, agent) = (&nature.name, &nature.agent);
            let obstacle = match () {
                () if agent == own => Some(String::new()),
                () if !is_installed(agent) => Some(format!(", but it is not installed, so {own} keeps it")),
                () if !table.delegates() => Some(format!(", but delegation is off on this machine, so {own} keeps it")),
                () => None,
            };
            let (shown, but) = (shown_by(word), obstacle.as_deref().unwrap_or(", as a delegate"));
            reasons.push(format!("The task's nature is {name}{shown}, which goes to {agent}{but}."));
            Ok(match obstacle {
                Some(_) => (own.to_owned(), Terms::Edits),
                None => (agent.clone(), Terms::Delegate { edits: table.delegate_edits() }),
            })
        }
    }
}

/// Whether `agent` verifies only because the user has no better one, which they must be told.
pub fn is_stand_in_verifier(agent: &str) -> bool {
    agent != VERIFIER
}

pub(super) fn shown_by(word: Option<&str>) -> String {
    word.map(|word| format!(" (\"{word}\")")).unwrap_or_default()
}
