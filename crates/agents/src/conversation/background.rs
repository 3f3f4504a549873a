//! Follows what ended turns have left running: what the agent says it has, and what its processes show.

use std::time::Duration;

use sayso_core::agent::{BackgroundCommand, Report};

use crate::driver::Context;
use crate::process::Leftover;

/// How often to look whether a process that was left running has ended.
const POLL: Duration = Duration::from_secs(1);
/// A process has no command line while it starts a program or exits, and only a later look tells which it was.
const SECOND_LOOKS: usize = 25;
const BETWEEN_LOOKS: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct Background {
    /// As the driver last listed them.
    listed: Vec<BackgroundCommand>,
    found: Vec<Leftover>,
    ended: Vec<Leftover>,
    reported: Vec<BackgroundCommand>,
}

impl Background {
    pub fn is_listed(&self, listed: &[BackgroundCommand]) -> bool {
        self.listed == listed
    }

    pub fn reported(&self) -> &[BackgroundCommand] {
        &self.reported
    }

    /// Looks again, and gives the report if anything has changed.
    pub async fn scan(&mut self, listed: Vec<BackgroundCommand>, context: &Context) -> Option<Report> {
        let mut found = context.processes.leftovers().await;
        for _ in 0..SECOND_LOOKS {
            if found.iter().all(|it| !it.command.is_empty()) {
                break;
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
            found = context.processes.leftovers().await;
        }
        let own = context.agent.acp_quirks().own_process;
        found.retain(|it| !it.command.is_empty() && own.is_none_or(|own| !it.command.starts_with(own)));
        let before = std::mem::replace(&mut self.found, found);
        self.ended.extend(before.into_iter().filter(|process| !process.is_running()));
        // The agent's name for a command is the better one: its process is wrapped in shells and sandboxes.
        let unlisted = self.found.iter().filter(|found| listed.iter().all(|it| it.origin != found.origin));
        let unlisted = unlisted.map(|it| BackgroundCommand { origin: it.origin, command: Some(it.command.clone()) });
        let all: Vec<_> = listed.iter().cloned().chain(unlisted).collect();
        self.listed = listed;
        (std::mem::replace(&mut self.reported, all.clone()) != all).then_some(Report::Background(all))
    }

    /// The processes that a scan has found to have ended.
    pub fn take_ended(&mut self) -> Vec<Leftover> {
        std::mem::take(&mut self.ended)
    }

    /// Completes once one of the processes has ended. Cancel safe.
    pub async fn one_ended(&self) {
        if self.found.is_empty() {
            return std::future::pending().await;
        }
        while self.found.iter().all(Leftover::is_running) {
            tokio::time::sleep(POLL).await;
        }
    }
}
