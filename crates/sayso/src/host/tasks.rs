//! What the host keeps for each task of a room: where it works, its checkpoints, and what runs for it.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use futures_util::future::select_all;
use sayso_agents::Environment;
use sayso_core::agent::Order;
use sayso_core::effect::ConversationId;
use sayso_core::input::Input;
use sayso_core::memory::TaskId;
use sayso_workspace::Tree;
use tokio::sync::watch;
use tokio::task::JoinSet;

use super::checkpoints::{Checkpointer, Place, Released};
use super::team_job::TeamJob;

pub struct Tasks {
    /// The main task is always among them. A side task joins once it has its worktree.
    all: BTreeMap<TaskId, TaskHost>,
    conversations: HashMap<ConversationId, TaskId>,
    /// The last undo steps of tasks that have been let go.
    closing: JoinSet<()>,
}

pub struct TaskHost {
    pub directory: PathBuf,
    pub tree: Option<Arc<Tree>>,
    /// A side question writes nothing, and has none.
    pub checkpointer: Option<Checkpointer>,
    pub team_job: TeamJob,
    /// Each of its agents holds a receiver until it has ended.
    pub agents: watch::Sender<()>,
}

impl TaskHost {
    pub fn writing(place: Place, tree: Option<Arc<Tree>>) -> Self {
        let reading = Self::reading(place.directory.clone(), tree);
        Self { checkpointer: Some(Checkpointer::new(place)), ..reading }
    }

    pub fn reading(directory: PathBuf, tree: Option<Arc<Tree>>) -> Self {
        Self { directory, tree, checkpointer: None, team_job: TeamJob::default(), agents: watch::Sender::new(()) }
    }

    /// With its own ports, if it has a worktree.
    pub fn environment(&self, of_room: Environment) -> Environment {
        let own = self.tree.iter().flat_map(|tree| tree.environment());
        own.fold(of_room, |environment, (name, value)| environment.with(&name, value))
    }

    /// `None` if its checkpointer has moved on, which may have released something.
    async fn next(&mut self) -> Option<Input> {
        let Some(checkpointer) = &mut self.checkpointer else { return std::future::pending().await };
        tokio::select! {
            biased;
            Some(input) = self.team_job.finished() => {
                checkpointer.observe(&input);
                Some(input)
            }
            Some(done) = checkpointer.next() => {
                checkpointer.done(done);
                None
            }
            else => std::future::pending().await,
        }
    }
}

impl Tasks {
    pub fn new(main: Place) -> Self {
        let all = [(TaskId::MAIN, TaskHost::writing(main, None))].into();
        Self { all, conversations: HashMap::new(), closing: JoinSet::new() }
    }

    pub fn get(&mut self, task: TaskId) -> Option<&mut TaskHost> {
        self.all.get_mut(&task)
    }

    pub fn checkpointer(&mut self, task: TaskId) -> Option<&mut Checkpointer> {
        self.get(task)?.checkpointer.as_mut()
    }

    pub fn add(&mut self, task: TaskId, host: TaskHost) {
        self.all.insert(task, host);
    }

    pub fn take(&mut self, task: TaskId) -> Option<TaskHost> {
        self.all.remove(&task)
    }

    pub fn release(&mut self, task: TaskId) {
        while self.closing.try_join_next().is_some() {}
        if let Some(checkpointer) = self.take(task).and_then(|host| host.checkpointer) {
            self.closing.spawn(checkpointer.shut_down());
        }
    }

    pub fn opened(&mut self, conversation: ConversationId, task: TaskId) {
        self.conversations.insert(conversation, task);
    }

    pub fn closed(&mut self, conversation: ConversationId) {
        self.conversations.remove(&conversation);
    }

    /// Gives the order back if it need not wait for any checkpoint.
    pub fn hold(&mut self, conversation: ConversationId, order: Order) -> Option<Order> {
        let Some(checkpointer) = self.checkpointer_of(conversation) else { return Some(order) };
        checkpointer.send_to_agent(conversation, order);
        None
    }

    fn checkpointer_of(&mut self, conversation: ConversationId) -> Option<&mut Checkpointer> {
        self.checkpointer(*self.conversations.get(&conversation)?)
    }

    /// Sees each input before the room does.
    pub fn observe(&mut self, input: &Input, focus: TaskId) {
        let checkpointer = match input {
            Input::Agent { conversation, .. } => self.checkpointer_of(*conversation),
            // Only its tree is looked at ahead of time, or each task would slow the hearing down.
            Input::SpeechStarted => self.checkpointer(focus),
            _ => None,
        };
        if let Some(checkpointer) = checkpointer {
            checkpointer.observe(input);
        }
    }

    pub fn take_released(&mut self) -> Option<(TaskId, Released)> {
        self.all.iter_mut().find_map(|(task, host)| Some((*task, host.checkpointer.as_mut()?.take_released()?)))
    }

    /// Cancel safe. `None` if there is only something for [`Self::take_released`].
    pub async fn next(&mut self) -> Option<Input> {
        select_all(self.all.values_mut().map(|host| Box::pin(host.next()))).await.0
    }

    /// Another room has taken the place of the one whose tasks these were.
    pub fn start_over(&mut self, main: Place) {
        for task in self.all.keys().filter_map(|task| task.if_side()).collect::<Vec<_>>() {
            self.release(task);
        }
        self.conversations.clear();
        if let Some(TaskHost { directory, checkpointer: Some(checkpointer), team_job, .. }) = self.get(TaskId::MAIN) {
            (*directory, *team_job) = (main.directory.clone(), TeamJob::default());
            checkpointer.start_over(main);
        }
    }

    pub fn stop_team_jobs(&mut self) {
        for host in self.all.values_mut() {
            host.team_job = TeamJob::default();
        }
    }

    /// Waits until every open undo step is on record. Call it once the agents have ended.
    pub async fn shut_down(mut self) {
        for task in self.all.keys().copied().collect::<Vec<_>>() {
            self.release(task);
        }
        self.closing.join_all().await;
    }
}
