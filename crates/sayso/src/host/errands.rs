//! Work on side tasks' worktrees that is under way, off the room's thread.

use std::collections::HashMap;
use std::sync::Arc;

use sayso_core::changes::{Account, Unavailable};
use sayso_core::memory::TaskId;
use sayso_core::side::WorktreeNews;
use sayso_workspace::{Error, Tree};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;

pub enum Outcome {
    News(WorktreeNews),
    Opened(Tree),
    /// With the reason.
    NotRemoved(Arc<Tree>, String),
    Described(Result<Account, Unavailable>),
}

pub struct Errands {
    running: JoinSet<()>,
    wanted: HashMap<TaskId, watch::Sender<()>>,
    /// Each step that may write to the user's tree holds a receiver.
    writers: watch::Sender<()>,
    sender: mpsc::UnboundedSender<(TaskId, Outcome)>,
    outcomes: mpsc::UnboundedReceiver<(TaskId, Outcome)>,
}

/// An errand's own side.
#[derive(Clone)]
pub struct Errand {
    task: TaskId,
    wanted: watch::Receiver<()>,
    writers: watch::Sender<()>,
    sender: mpsc::UnboundedSender<(TaskId, Outcome)>,
}

impl Errands {
    pub fn new() -> Self {
        let (sender, outcomes) = mpsc::unbounded_channel();
        Self { running: JoinSet::new(), wanted: HashMap::new(), writers: watch::Sender::new(()), sender, outcomes }
    }

    /// Cancel safe.
    pub async fn next(&mut self) -> Option<(TaskId, Outcome)> {
        self.outcomes.recv().await
    }

    /// One that the task can abandon.
    pub fn start<F: Future<Output = Outcome> + Send + 'static>(&mut self, task: TaskId, run: impl FnOnce(Errand) -> F) {
        let (wanting, wanted) = watch::channel(());
        self.wanted.insert(task, wanting);
        self.spawn(task, run(Errand { task, wanted, writers: self.writers.clone(), sender: self.sender.clone() }));
    }

    pub fn spawn(&mut self, task: TaskId, errand: impl Future<Output = Outcome> + Send + 'static) {
        while self.running.try_join_next().is_some() {}
        let sender = self.sender.clone();
        self.running.spawn(async move { drop(sender.send((task, errand.await))) });
    }

    pub fn abandon(&mut self, task: TaskId) {
        self.wanted.remove(&task);
    }

    /// Ends them all, and drops their outcomes. A step that has begun to write to a tree still runs to its end.
    pub fn start_over(&mut self) {
        *self = Self { writers: self.writers.clone(), ..Self::new() };
    }

    /// The process may end after this, which must not leave half of a landing in the user's tree.
    pub async fn finish_writing(&self) {
        self.writers.closed().await;
    }
}

impl Errand {
    pub fn is_wanted(&self) -> bool {
        self.wanted.has_changed().is_ok()
    }

    pub async fn abandoned(&self) {
        while self.wanted.clone().changed().await.is_ok() {}
    }

    /// The room does not end while this is kept.
    pub fn writing(&self) -> watch::Receiver<()> {
        self.writers.subscribe()
    }

    pub fn report(&self, news: WorktreeNews) {
        let _ = self.sender.send((self.task, Outcome::News(news)));
    }
}

pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T, Error> + Send + 'static) -> Result<T, Error> {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|panic| Err(Error::Failed(panic.into())))
}
