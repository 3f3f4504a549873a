//! The steps by which a side task's work is inspected, landed or proposed.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use sayso_agents::Environment;
use sayso_checkpoints::Diff;
use sayso_core::changes::Account;
use sayso_core::side::{Destination, Extra, Inspection, Landed, WorktreeNews};
use sayso_core::team::{Check, Exit};
use sayso_workspace::{Error, Landing, Merged, Tree};

use super::checkpoint_worker::LOCK_POLL;
use super::checkpoints::Place;
use super::errands::{Errand, blocking};

/// How often a landing begins again because the user's tree has changed under it. Each of the other tasks may land
/// meanwhile.
const MOST_TRIES: usize = sayso_core::side::MOST_TASKS + 4;

/// Two seconds, which is longer than another landing holds the tree.
const POLLS_UNMENTIONED: usize = 80;

pub struct Job {
    pub tree: Arc<Tree>,
    /// Where the check runs.
    pub directory: PathBuf,
    pub environment: Environment,
    pub check_limit: Option<Duration>,
    pub errand: Errand,
}

impl Job {
    pub async fn inspect(self, extra: Extra, command: Option<String>) -> Result<WorktreeNews, Error> {
        let Diff { patch, files, .. } = self.on_tree(|tree, _| tree.diff()).await?;
        let files: Vec<_> = files.into_iter().map(|file| file.path).collect();
        let mut found = Inspection { patch, files, command, ..Inspection::default() };
        match (extra, &found.command) {
            _ if found.files.is_empty() => {}
            (Extra::Check, Some(command)) => found.check = Some(self.check(command).await?),
            (Extra::Destination, _) => {
                let to = self.on_tree(|tree, _| tree.destination()).await?;
                found.destination = Some(Destination { remote: to.remote, address: to.url, unpushed: to.unpushed });
            }
            (Extra::Check | Extra::Nothing, _) => {}
        }
        if self.errand.is_wanted() { Ok(WorktreeNews::Inspected(Box::new(found))) } else { Err(Error::Abandoned) }
    }

    /// Only what has passed the check lands. The user's tree is not locked while that runs, so it may have moved on.
    pub async fn land(self, place: Place, step: String, check: Option<String>) -> Result<WorktreeNews, Error> {
        for _ in 0..MOST_TRIES {
            let ready = match self.on_tree(|tree, errand| tree.merge(waiting(errand))).await? {
                Merged::Conflicts(files) => return Ok(WorktreeNews::Conflicted(files)),
                Merged::Ready(ready) if ready.files().is_empty() => return Ok(WorktreeNews::Landed(Landed::default())),
                Merged::Ready(ready) => ready,
            };
            if let Some(command) = &check {
                let check = self.check(command).await?;
                if check.exit != Exit::Status(0) {
                    return Ok(WorktreeNews::CheckFailed(check));
                }
            }
            let (room, directory, step) = (place.room, place.directory.clone(), step.clone());
            let writing = self.errand.writing();
            let land = move |tree: &Tree, errand| {
                let _writing = writing;
                tree.land(&ready, Landing { room, directory: &directory, request: &step }, waiting(errand))
            };
            match self.on_tree(land).await {
                Err(Error::Moved) => {}
                Err(error) => return Err(error),
                Ok(sayso_workspace::Landed { files, remaining }) => {
                    return Ok(WorktreeNews::Landed(Landed { files, remaining }));
                }
            }
        }
        Err(Error::Moved)
    }

    pub async fn propose(self, title: String, body: String) -> Result<WorktreeNews, Error> {
        let request = self.on_tree(move |tree, _| tree.pull_request(&title, &body)).await?;
        Ok(match request.url {
            Ok(address) => WorktreeNews::Proposed(address),
            Err(why) => WorktreeNews::OnlyPushed(format!("The branch is {}. {why}", request.branch)),
        })
    }

    async fn check(&self, command: &str) -> Result<Check, Error> {
        tokio::select! {
            check = super::team::check(command, &self.directory, self.environment.clone(), self.check_limit) => Ok(check),
            () = self.errand.abandoned() => Err(Error::Abandoned),
        }
    }

    async fn on_tree<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Tree, Errand) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (tree, errand) = (self.tree.clone(), self.errand.clone());
        blocking(move || if errand.is_wanted() { work(&tree, errand) } else { Err(Error::Abandoned) }).await
    }
}

/// Waits for a tree's write lock for as long as the errand is wanted.
fn waiting(errand: Errand) -> impl FnMut() -> bool {
    let mut polls = 0;
    move || {
        polls += 1;
        if polls == POLLS_UNMENTIONED {
            errand.report(WorktreeNews::AwaitsWriter);
        }
        std::thread::sleep(LOCK_POLL);
        errand.is_wanted()
    }
}

pub fn account(Diff { patch, files, .. }: Diff) -> Account {
    Account { patch, files, ..Account::default() }
}
