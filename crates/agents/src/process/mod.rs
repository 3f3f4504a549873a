//! Starts a conversation's processes, and ends the right ones.

mod family;
mod pipes;
mod relay;
mod shell;
mod supervisor;
mod table;

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use sayso_core::agent::{Failure, FailureKind, TurnId};
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;
use tokio::net::unix::OwnedWriteHalf;
use tokio::process::Child;

pub(crate) use self::family::Leftover;
use self::family::{Family, Role};
pub(crate) use self::pipes::{Piece, Pipes};
pub(crate) use self::relay::{Caller, Relay};
pub use self::shell::{Finished, run_shell};
pub use self::supervisor::{is_of_other_agent, run_helper_if_asked};
use self::table::StartTime;
pub use self::table::is_ancestor;
use crate::failure::failure;
use crate::roster::Agent;

/// How long a supervisor may take to end all that is under it.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(5);
const TURNS_KEPT: usize = 4096;

/// All the processes of one conversation. They end when the last clone is dropped.
#[derive(Clone, Default)]
pub(crate) struct Processes(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// The last is the agent in use. Earlier ones stay for the sake of what they left running.
    supervised: Vec<Supervised>,
    turn: Option<(StartTime, TurnId)>,
}

struct Supervised {
    family: Family,
    supervisor: Child,
    _lifeline: OwnedWriteHalf,
}

impl Processes {
    /// Runs the agent's program in `directory`.
    pub async fn spawn(&self, agent: &Agent, arguments: &[String], directory: &Path) -> Result<Pipes, Failure> {
        let program = locate(agent, directory)?;
        self.supervise(agent, &program, arguments, directory).await.map_err(|error| {
            // The file is there, so what is missing is the interpreter on its first line.
            let missing = error.kind() == io::ErrorKind::NotFound;
            let kind = if missing { FailureKind::NotInstalled } else { FailureKind::Other };
            failure(kind, format!("could not start {}: {error}", program.display()))
        })
    }

    async fn supervise(
        &self,
        agent: &Agent,
        program: &Path,
        arguments: &[String],
        directory: &Path,
    ) -> io::Result<Pipes> {
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        let mut command = supervisor::command(&theirs)?;
        agent.inherited.apply_to(&mut command);
        let mut supervisor = tokio::process::Command::from(command)
            .arg(program)
            .args(arguments)
            .current_dir(directory)
            .env("PWD", directory)
            .envs(agent.environment())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        drop(theirs);
        ours.set_nonblocking(true)?;
        let (mut news, lifeline) = UnixStream::from_std(ours)?.into_split();
        let agent = news.read_i32().await?;
        if agent < 0 {
            return Err(io::Error::from_raw_os_error(-agent));
        }
        let exit = async move { ExitStatus::from_raw(news.read_i32().await.unwrap_or(libc::SIGKILL)) };
        let pipes = Pipes::attach(&mut supervisor, exit);
        let pid = supervisor.id().expect("it has not been waited for") as table::Pid;
        let mut state = self.state();
        let family = Family { supervisor: pid, agent, first_turn: None, turns: Vec::from_iter(state.turn) };
        state.supervised.retain_mut(Supervised::is_running);
        state.supervised.push(Supervised { family, supervisor, _lifeline: lifeline });
        Ok(pipes)
    }

    /// From now on, new commands belong to this request.
    pub fn begin_turn(&self, origin: TurnId) {
        let now = table::now();
        let mut state = self.state();
        state.turn = Some((now, origin));
        if let Some(Supervised { family, .. }) = state.supervised.last_mut() {
            family.first_turn.get_or_insert(now);
            // What is older than the turns that are kept then counts as the first one's.
            if family.turns.len() == TURNS_KEPT {
                family.turns.remove(1);
            }
            family.turns.push((now, origin));
        }
    }

    /// From now on, what is started is not part of a turn.
    pub fn end_turn(&self) {
        self.state().turn = None;
    }

    /// Ends a request's commands, once the agent has had `head_start` to do so itself.
    pub async fn end_commands(&self, origin: TurnId, head_start: Duration) {
        tokio::time::sleep(head_start).await;
        end(self.families(), Role::Command(origin)).await;
    }

    pub async fn leftovers(&self) -> Vec<Leftover> {
        let families = self.families();
        let found = tokio::task::spawn_blocking(move || families.iter().flat_map(Family::leftovers).collect());
        found.await.unwrap_or_default()
    }

    /// Ends the agent and its helpers, and leaves running what earlier turns started.
    pub async fn end_agent(&self) {
        end(self.families(), Role::Machinery).await;
    }

    fn families(&self) -> Vec<Family> {
        // A supervisor that has been waited for may have given its id to a stranger.
        self.state().supervised.iter_mut().filter_map(|it| it.is_running().then(|| it.family.clone())).collect()
    }

    /// Waits until the agent in use has exited, along with all that it started.
    pub async fn agent_gone(&self) {
        while self.state().supervised.last_mut().is_some_and(Supervised::is_running) {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    /// Ends everything, and waits until it is gone.
    pub async fn close(&self) {
        let supervised = std::mem::take(&mut self.state().supervised);
        // Collected first, so that all the lifelines are cut at once.
        let supervisors: Vec<Child> = supervised.into_iter().map(|supervised| supervised.supervisor).collect();
        for mut supervisor in supervisors {
            let _ = tokio::time::timeout(CLOSE_TIMEOUT, supervisor.wait()).await;
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Supervised {
    fn is_running(&mut self) -> bool {
        matches!(self.supervisor.try_wait(), Ok(None))
    }
}

async fn end(families: Vec<Family>, role: Role) {
    let _ = tokio::task::spawn_blocking(move || families.iter().for_each(|family| family.end(role))).await;
}

/// The agent's program, or why it cannot be run in `directory`.
pub(crate) fn locate(agent: &Agent, directory: &Path) -> Result<std::path::PathBuf, Failure> {
    if !directory.is_dir() {
        return Err(failure(FailureKind::Other, format!("the folder {} does not exist", directory.display())));
    }
    agent.program(directory).ok_or_else(|| {
        let detail = match agent.command.first() {
            Some(program) if program.contains('/') => format!("{program} is not an executable file"),
            Some(program) => format!("{program} was not found on PATH"),
            None => format!("no agent is named {0}: define it under [agents.{0}]", agent.name),
        };
        failure(FailureKind::NotInstalled, detail)
    })
}
