//! Carries out side tasks' orders about their worktrees, none of which the room waits for.

use std::sync::Arc;

use sayso_core::changes::{TreeNews, Unavailable};
use sayso_core::input::Input;
use sayso_core::memory::TaskId;
use sayso_core::room::Workspace;
use sayso_core::side::{Landed, Worktree, WorktreeNews, WorktreeOrder};
use sayso_workspace::{Error, State, Tree, Trees};

use super::checkpoints::Place;
use super::errands::{Outcome, blocking};
use super::landing::Job;
use super::tasks::TaskHost;
use super::{Host, opening};

impl Host {
    pub(super) fn do_worktree_order(&mut self, task: TaskId, order: WorktreeOrder) {
        match order {
            WorktreeOrder::Create { name } => self.open_tree(task, move |trees| trees.create(&name).map(Ok)),
            WorktreeOrder::Reopen(Worktree { key, .. }) => self.open_tree(task, move |trees| reopen(trees, &key)),
            WorktreeOrder::Share { with } => {
                let host = self.tasks.get(with).map(|it| TaskHost::reading(it.directory.clone(), it.tree.clone()));
                let host = host.unwrap_or_else(|| TaskHost::reading(self.lease.room.directory.clone(), None));
                self.tasks.add(task, host);
            }
            WorktreeOrder::Inspect(extra) => {
                let command = self.check_command();
                self.start_job(task, |job| job.inspect(extra, command));
            }
            WorktreeOrder::Land { step, check } => {
                let place = opening::checkpoint_place(&self.with, &self.lease.room);
                self.start_job(task, |job| job.land(place, step, check));
            }
            WorktreeOrder::PullRequest { title, body } => self.start_job(task, |job| job.propose(title, body)),
            WorktreeOrder::Abandon => self.errands.abandon(task),
            WorktreeOrder::Remove => self.remove_tree(task),
            WorktreeOrder::Release => {
                self.errands.abandon(task);
                self.tasks.release(task);
            }
        }
    }

    /// `open` gives the news itself, for a tree that there is no more work in.
    fn open_tree(
        &mut self,
        task: TaskId,
        open: impl FnOnce(&Trees) -> Result<Result<Tree, WorktreeNews>, Error> + Send + 'static,
    ) {
        let checkpoints = match self.tasks.checkpointer(TaskId::MAIN).map(|main| main.checkpoints()) {
            Some(Ok(checkpoints)) => checkpoints,
            Some(Err(Unavailable::Failed(reason))) => return self.tell_task(task, WorktreeNews::Failed(reason)),
            _ => return self.tell_task(task, WorktreeNews::NoRepository),
        };
        let environment = self.with.home.environment().iter().map(|(name, value)| (name.clone(), value.clone()));
        let trees = Trees::new(self.with.home.data(), checkpoints, environment.collect());
        self.errands.start(task, |_| async move {
            match blocking(move || open(&trees)).await {
                Ok(Ok(tree)) => Outcome::Opened(tree),
                Ok(Err(news)) => Outcome::News(news),
                Err(error) => Outcome::News(WorktreeNews::Failed(error.to_string())),
            }
        });
    }

    fn start_job<F>(&mut self, task: TaskId, run: impl FnOnce(Job) -> F)
    where
        F: Future<Output = Result<WorktreeNews, Error>> + Send + 'static,
    {
        let settings = &self.with.settings;
        let Some((tree, host)) = self.tasks.get(task).and_then(|host| Some((host.tree.clone()?, host))) else {
            return self.tell_task(task, WorktreeNews::Failed(Error::Unknown.to_string()));
        };
        let (directory, environment) = (host.directory.clone(), host.environment(settings.agents_environment()));
        let check_limit = settings.team.check_timeout.limit();
        self.errands.start(task, |errand| {
            let job = run(Job { tree, directory, environment, check_limit, errand });
            async move {
                Outcome::News(match job.await {
                    Ok(news) => news,
                    Err(Error::Abandoned) => WorktreeNews::Abandoned,
                    Err(Error::Conflicts(files)) => WorktreeNews::Conflicted(files),
                    Err(error) => WorktreeNews::Failed(error.to_string()),
                })
            }
        });
    }

    /// The snapshot is taken only once nothing can write to the tree any more.
    fn remove_tree(&mut self, task: TaskId) {
        let Some(TaskHost { tree: Some(tree), checkpointer, agents, .. }) = self.tasks.take(task) else {
            // It could not be opened. Whatever is left of it stays on disk, where `sayso tasks` shows it.
            return self.tell_task(task, WorktreeNews::Removed(None));
        };
        self.errands.start(task, |_| async move {
            agents.closed().await;
            if let Some(checkpointer) = checkpointer {
                checkpointer.shut_down().await;
            }
            let (kept, command) = (tree.clone(), format!("sayso tasks --restore {}", tree.id()));
            match blocking(move || tree.put_away()).await {
                Ok(_) => Outcome::News(WorktreeNews::Removed(Some(command))),
                Err(error) => Outcome::NotRemoved(kept, error.to_string()),
            }
        });
    }

    /// In a side task, "this branch" is all of the task's own work. Returns whether it is one.
    pub(super) fn describe_worktree(&mut self, task: TaskId) -> bool {
        let Some(tree) = self.tasks.get(task).and_then(|host| host.tree.clone()) else { return false };
        self.errands.spawn(task, async move {
            let diff = blocking(move || tree.diff()).await.map_err(|error| Unavailable::Failed(error.to_string()));
            Outcome::Described(diff.map(super::landing::account))
        });
        true
    }

    pub(super) fn errand_done(&mut self, task: TaskId, outcome: Outcome) {
        if matches!(outcome, Outcome::News(WorktreeNews::Removed(_)) | Outcome::Opened(_)) {
            self.trash.empty(self.with.home.data());
        }
        let input = match outcome {
            Outcome::News(news) => Input::Worktree { task, news },
            Outcome::Described(account) => Input::Tree { task, news: TreeNews::Described(account) },
            Outcome::NotRemoved(tree, reason) => {
                self.enter_tree(task, tree);
                Input::Worktree { task, news: WorktreeNews::Failed(reason) }
            }
            Outcome::Opened(tree) => {
                let (key, branch) = (tree.id().to_owned(), tree.branch().to_owned());
                let directory = self.enter_tree(task, Arc::new(tree));
                let disk = Arc::new(super::undoable::of_project(&self.with.home, &directory));
                // Each agent looks for untrusted settings itself, before it starts.
                let workspace = Workspace { directory: directory.clone(), untrusted: Vec::new(), disk: Some(disk) };
                Input::Worktree { task, news: WorktreeNews::Opened(workspace, Worktree { key, directory, branch }) }
            }
        };
        self.step(input);
    }

    /// Returns the folder in it that matches the room's.
    fn enter_tree(&mut self, task: TaskId, tree: Arc<Tree>) -> std::path::PathBuf {
        let directory = tree.directory_for(&self.lease.room.directory);
        let directory = directory.canonicalize().unwrap_or(directory);
        let place = Place { directory: directory.clone(), ..opening::checkpoint_place(&self.with, &self.lease.room) };
        self.tasks.add(task, TaskHost::writing(place, Some(tree)));
        directory
    }

    fn tell_task(&mut self, task: TaskId, news: WorktreeNews) {
        self.pending.push_back(Input::Worktree { task, news });
    }
}

fn reopen(trees: &Trees, key: &str) -> Result<Result<Tree, WorktreeNews>, Error> {
    let mut tree = trees.get(key)?;
    match tree.state() {
        State::Present => {}
        State::Vanished => tree.restore()?,
        State::Landed => return Ok(Err(WorktreeNews::Landed(Landed::default()))),
        State::Discarded => return Ok(Err(WorktreeNews::Removed(None))),
    }
    Ok(Ok(tree))
}
