//! One conversation with one agent, across however many processes that takes.

mod background;
mod briefing;
mod host;
mod inbox;
mod trust;
mod turn;

use std::collections::BTreeMap;
use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::sync::Arc;

use sayso_core::agent::{Order, Report};
use sayso_core::permission::Workspace;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::JoinHandle;

use self::host::Host;
use self::inbox::Inbox;
use crate::disk::RealDisk;
use crate::driver::{Context, Driver};
use crate::process::Processes;
use crate::roster::Agent;

#[derive(Debug, Clone, Default)]
pub struct Open {
    pub directory: PathBuf,
    pub disk: RealDisk,
    /// Told to the agent once per conversation, or every turn if it keeps no history.
    pub instructions: String,
    pub resume: Resume,
    /// Offered to the agent besides its own. An agent that is run once per turn gets none.
    pub mcp_servers: Vec<McpServer>,
    /// Where to keep what an agent does not keep by itself, such as Aider's transcript. It is made when needed.
    pub store: Option<PathBuf>,
    /// Whether the user trusts the directory. While they do not, files there that grant power hold up every start and
    /// prompt, and [`Report::Untrusted`] names them. `None` if the caller has seen to that.
    pub trusted: Option<watch::Receiver<bool>>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Resume {
    #[default]
    Fresh,
    /// A session that [`Report::Session`] gave earlier.
    Session(String),
    /// The newest conversation from the agent's own terminal in this directory. If there is none, or the agent cannot
    /// tell, [`Report::Unavailable`] says so, and prompts run in a fresh conversation.
    Latest,
}

/// An MCP server that the agent starts and talks to over standard input and output.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct McpServer {
    pub name: String,
    pub command: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// Tools that change nothing. They run unasked, in a read-only turn too.
    pub harmless: Vec<String>,
}

impl Open {
    pub fn workspace(&self) -> Workspace<'_> {
        Workspace { root: &self.directory, disk: &self.disk }
    }

    /// A file in [`Open::store`], which only the user can enter.
    pub(crate) fn stored_file(&self, name: &str) -> Option<PathBuf> {
        let folder = self.store.as_ref()?;
        DirBuilder::new().recursive(true).mode(0o700).create(folder).ok().map(|()| folder.join(name))
    }

    /// Whether `name` is a harmless tool, as Claude or OpenCode spells it.
    pub(crate) fn is_harmless(&self, name: &str) -> bool {
        let is_its = |McpServer { name: server, harmless, .. }: &McpServer| {
            harmless.iter().any(|tool| name == format!("mcp__{server}__{tool}") || name == format!("{server}_{tool}"))
        };
        self.mcp_servers.iter().any(is_its)
    }
}

/// Dropping it ends the agent and all that the agent started. No reports follow, not even the end of a running turn.
#[derive(Debug)]
pub struct Conversation {
    orders: mpsc::UnboundedSender<Order>,
    _open: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

impl Conversation {
    pub(crate) fn start<D: Driver>(agent: Arc<Agent>, mut options: Open, reports: mpsc::Sender<Report>) -> Self {
        // Agents file their sessions under the real path.
        options.directory = options.directory.canonicalize().unwrap_or(options.directory);
        let processes = Processes::default();
        let context = Context { agent, options: Arc::new(options), processes: processes.clone() };
        // A full channel would have to lose a Cancel. The inbox empties this one and has its own limit.
        let (orders, received) = mpsc::unbounded_channel();
        let (open, closed) = oneshot::channel();
        let task = tokio::spawn(async move {
            let mut host = Host::<D>::new(context, Inbox::new(received, reports));
            tokio::select! {
                biased;
                _ = closed => {}
                () = host.run() => {}
            }
            host.leave().await;
            processes.close().await;
        });
        Self { orders, _open: open, task }
    }

    pub fn send(&self, order: Order) {
        // The task outlives this handle unless the runtime is shutting down.
        let _ = self.orders.send(order);
    }

    /// Like dropping it, but waits until the processes are gone.
    pub async fn close(self) {
        drop(self._open);
        let _ = self.task.await;
    }
}
