//! The room's running conversations, and their reports as one stream.

use std::collections::HashMap;

use sayso_agents::{Conversation, Open, Roster};
use sayso_core::agent::{Order, Report};
use sayso_core::effect::{ConversationId, Resume};
use sayso_core::memory::TaskId;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;

use crate::protocol::agent_tools;

/// An agent that is this many reports ahead of the room waits for it.
const REPORTS_AHEAD: usize = 256;

pub struct Agents {
    open: HashMap<ConversationId, Conversation>,
    running: HashMap<ConversationId, watch::Receiver<()>>,
    closing: JoinSet<()>,
    trusted: watch::Sender<bool>,
    sender: mpsc::Sender<(ConversationId, Report)>,
    reports: mpsc::Receiver<(ConversationId, Report)>,
}

impl Agents {
    pub fn new() -> Self {
        let (sender, reports) = mpsc::channel(REPORTS_AHEAD);
        Self {
            open: HashMap::new(),
            running: HashMap::new(),
            closing: JoinSet::new(),
            trusted: watch::Sender::new(false),
            sender,
            reports,
        }
    }

    pub async fn next(&mut self) -> Option<(ConversationId, Report)> {
        self.reports.recv().await
    }

    /// `running` is kept until the agent has ended.
    fn open(&mut self, roster: &Roster, id: ConversationId, agent: &str, options: Open, running: watch::Receiver<()>) {
        let (reports, mut reported) = mpsc::channel(1);
        self.open.insert(id, roster.open(agent, options, reports));
        let sender = self.sender.clone();
        self.running.insert(id, running);
        tokio::spawn(async move {
            while let Some(report) = reported.recv().await {
                // After the room has gone the reports are still taken, so that the agent can finish closing.
                let _ = sender.send((id, report)).await;
            }
        });
    }

    /// Whether they may load the project's own settings.
    pub fn set_trusted(&self, trusted: bool) {
        self.trusted.send_replace(trusted);
    }

    pub fn send(&self, id: ConversationId, order: Order) {
        if let Some(conversation) = self.open.get(&id) {
            conversation.send(order);
        }
    }

    pub fn close(&mut self, id: ConversationId) {
        while self.closing.try_join_next().is_some() {}
        if let Some(conversation) = self.open.remove(&id) {
            let running = self.running.remove(&id);
            self.closing.spawn(async move {
                conversation.close().await;
                drop(running);
            });
        }
    }

    pub fn close_every_one(&mut self) {
        // Closing takes a moment, in which trust in the next room's project must not reach them.
        self.trusted = watch::Sender::new(false);
        for id in self.open.keys().copied().collect::<Vec<_>>() {
            self.close(id);
        }
    }

    /// Returns when every agent has ended.
    pub async fn shut_down(mut self) {
        self.reports.close();
        self.close_every_one();
        self.closing.join_all().await;
    }
}

impl super::Host {
    pub(super) fn open_conversation(
        &mut self,
        task: TaskId,
        id: ConversationId,
        agent: &str,
        (resume, instructions): (Resume, String),
    ) {
        let Some(host) = self.tasks.get(task) else { return };
        let resume = match resume {
            Resume::Fresh => sayso_agents::Resume::Fresh,
            Resume::Session(session) => sayso_agents::Resume::Session(session),
            Resume::Latest => sayso_agents::Resume::Latest,
        };
        let ours = agent_tools::server(&self.with.home, self.lease.socket(), id).filter(|_| !self.with.is_headless);
        let (directory, mcp_servers) = (host.directory.clone(), Vec::from_iter(ours));
        let of_room = self.with.home.conversations(self.lease.room.id);
        let store = Some(task.if_side().map_or(of_room.clone(), |task| of_room.join(format!("task-{}", task.0))));
        let disk = super::undoable::of_project(&self.with.home, &directory);
        let trusted = Some(self.agents.trusted.subscribe());
        let options = Open { directory, disk, instructions, resume, mcp_servers, store, trusted };
        let roster = self.with.roster.clone().inheriting(&host.environment(self.with.settings.agents_environment()));
        self.agents.open(&roster, id, agent, options, host.agents.subscribe());
        self.tasks.opened(id, task);
    }
}
