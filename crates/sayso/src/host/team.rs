//! What a team needs from outside the conversation: its diff, its check command and its delegate's patches.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use sayso_agents::Environment;
use sayso_checkpoints::{Checkpoint, Checkpoints, Diff, apply_patch};
use sayso_core::agent::TurnId;
use sayso_core::input::Input;
use sayso_core::memory::TaskId;
use sayso_core::secrets::redact;
use sayso_core::team::{Check, Exit, Job, News, Patch, Setback};

use super::Host;
use super::team_job::TeamJob;
use crate::disk::home::Home;

/// The most of a diff that a verifier is given. It can read the files for the rest.
const DIFF_BYTES: usize = 80_000;
const FILES_LISTED: usize = 300;

impl Host {
    /// The project's, whichever tree it is run in.
    pub(super) fn check_command(&mut self) -> Option<String> {
        self.with.store.check_command(&self.lease.room.directory).unwrap_or_else(|error| {
            self.check_store(Err(error));
            None
        })
    }

    pub(super) fn do_team_job(&mut self, task: TaskId, turn: TurnId, job: Job) {
        let Some(host) = self.tasks.get(task) else { return };
        let tree = Tree { home: self.with.home.clone(), directory: host.directory.clone() };
        let settings = self.with.settings.team;
        let environment = host.environment(self.with.settings.agents_environment());
        match job {
            Job::Prepare => {
                let command = self.check_command();
                self.pending
                    .push_back(Input::Team { turn, news: News::Prepared { limits: settings.limits(), command } });
            }
            Job::TakeBaseline { earlier } => host.team_job.start(turn, async move {
                News::Baseline(tree.look(|checkpoints| Ok(checkpoints.baseline(earlier.map(Checkpoint))?.0)).await)
            }),
            Job::Examine(patch) => host.team_job.start(turn, async move {
                let (all, directory) = (paths(&patch), tree.directory.clone());
                let unkept = tree.look(move |checkpoints| checkpoints.unkept(&directory, &patch)).await;
                News::Examined { unkept: unkept.unwrap_or(all) }
            }),
            Job::Apply(patch) => {
                let (reply, applied) = tokio::sync::oneshot::channel();
                let files = patch.paths().iter().map(|path| tree.directory.join(path)).collect();
                // A "stop" that comes first keeps it from beginning. Once begun, it is applied whole.
                let Some(checkpointer) = &mut host.checkpointer else { return };
                checkpointer.write(files, move || {
                    if !reply.is_closed() {
                        let _ = reply.send(apply_patch(&tree.directory, &patch).map(|()| paths(&patch)));
                    }
                });
                let lost = |_| Err(Setback::DoesNotApply("sayso could not run git".to_owned()));
                host.team_job.start(turn, async move { News::Applied(applied.await.unwrap_or_else(lost)) });
            }
            Job::Inspect { baseline, command } => host.team_job.start(turn, async move {
                let check = match command {
                    Some(command) => {
                        Some(check(&command, &tree.directory, environment, settings.check_timeout.limit()).await)
                    }
                    None => None,
                };
                let diff = match baseline {
                    Some(baseline) => tree.look(|checkpoints| changes_since(checkpoints, baseline)).await,
                    None => None,
                };
                News::Inspected { diff, check }
            }),
            Job::KeepCheck(command) => {
                self.check_store(self.with.store.set_check_command(&self.lease.room.directory, Some(&command)));
            }
            Job::Stop => host.team_job = TeamJob::default(),
        }
    }
}

struct Tree {
    home: Home,
    directory: PathBuf,
}

impl Tree {
    /// `None` outside git, or if git fails. The room then goes on without, and says so.
    async fn look<T: Send + 'static>(self, at: impl FnOnce(&Checkpoints) -> Result<T> + Send + 'static) -> Option<T> {
        let look = move || Checkpoints::open(self.home.data(), &self.directory)?.as_ref().map(at).transpose();
        let looked = tokio::task::spawn_blocking(look).await.ok()?;
        looked.inspect_err(|error| tracing::warn!("the team has no checkpoint: {error:#}")).ok()?
    }
}

fn changes_since(checkpoints: &Checkpoints, baseline: String) -> Result<String> {
    let (Diff { patch, files, unshown }, now) = checkpoints.diff_since(&Checkpoint(baseline))?;
    let unshown =
        unshown.iter().take(FILES_LISTED).map(|name| format!("[Changed, but ignored or too large: {name}]\n"));
    // They go first, where no cut reaches them.
    let patch = redact(&(unshown.collect::<String>() + &patch));
    if patch.len() <= DIFF_BYTES {
        return Ok(patch);
    }
    let names: Vec<_> = files.iter().take(FILES_LISTED).map(|file| file.path.as_str()).collect();
    let shown = &patch[..patch.floor_char_boundary(DIFF_BYTES)];
    // The tree's id keeps two diffs apart that differ only past the cut.
    Ok(format!(
        "{shown}\n[Cut short. Tree {} differs in {} files; read them: {}]",
        now.0,
        files.len(),
        names.join(", ")
    ))
}

pub(super) async fn check(command: &str, directory: &Path, environment: Environment, limit: Option<Duration>) -> Check {
    match sayso_agents::run_shell(command, directory, environment, limit).await {
        Ok(finished) => Check {
            exit: finished.status.map_or(Exit::TimedOut(limit.unwrap_or_default().as_secs()), Exit::Status),
            output: redact(&finished.output),
        },
        Err(error) => Check { exit: Exit::NotStarted, output: error.to_string() },
    }
}

fn paths(patch: &Patch) -> Vec<String> {
    patch.paths().into_iter().map(str::to_owned).collect()
}
