//! Finds the background process, and starts or replaces it if need be.

use std::io::Read;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use sayso_speech::Download;
use tokio::net::UnixStream;

use crate::console::{print, warn};
use crate::disk::home::{Home, folder_in};
use crate::front::web::Invitation;
use crate::hub::Opener;
use crate::outside::downloads::Downloads;
use crate::protocol::background::{Build, Caller, Connection, Greeting, Notice, PROTOCOL, Request, lock_file};
use crate::protocol::socket::LockedSocket;

pub const GONE: &str = "the background process has ended, and its agents with it. \
                        Start sayso again, and it offers what was unfinished";

const GREETING_PATIENCE: Duration = Duration::from_secs(10);
/// One that is ending keeps its place until its agents have ended and its last pushes are sent.
const START_PATIENCE: Duration = Duration::from_secs(30);
const BETWEEN_STARTS: Duration = Duration::from_millis(100);
/// Shells hand descriptors down under small numbers.
const INHERITED_DESCRIPTORS: std::ops::Range<i32> = 3..1024;

/// `None` if none is listening.
pub async fn connect(home: &Home) -> Result<Option<(Connection, Greeting)>> {
    let Ok(stream) = UnixStream::connect(LockedSocket::socket_named_in(&lock_file(home)?)).await else {
        return Ok(None);
    };
    let mut connection = Connection::new(stream);
    let greeting = tokio::time::timeout(GREETING_PATIENCE, connection.incoming.receive()).await.ok();
    let greeting = greeting.with_context(|| {
        let pid = connection.peer.unwrap_or_default();
        format!("the background process does not answer. If it is suspended, run: kill -CONT {pid}")
    })??;
    Ok(greeting.map(|greeting| (connection, greeting)))
}

/// A connection to one that is fit to host our room. `None` if there is none, or it has just given way to us.
pub async fn join(home: &Home) -> Result<Option<Connection>> {
    let Some((mut connection, greeting)) = connect(home).await? else { return Ok(None) };
    if connection.is_with_agent() {
        // One that is just ending cannot be placed either.
        let pid = connection.peer.unwrap_or_default();
        let is_back = connect(home).await?.is_some_and(|(again, _)| again.peer == connection.peer);
        ensure!(!is_back, "an agent started the background process ({pid}). End it with: sayso quit --all");
        return Ok(None);
    }
    let is_older = greeting.build < Build::own();
    if is_older {
        connection.outgoing.send(&Request::GiveWay).await?;
        if let Some(Notice::Done) | None = connection.incoming.receive().await? {
            connection.incoming.closed().await;
            return Ok(None);
        }
    }
    ensure!(
        greeting.protocol == PROTOCOL,
        "another version of sayso is still in use in the background. Wait for its work, or end it with: sayso quit --all"
    );
    if is_older {
        warn("An older sayso is still in use in the background. This one takes over once that is idle.");
    }
    Ok(Some(connection))
}

pub async fn join_or_start(home: &Home) -> Result<Connection> {
    let deadline = Instant::now() + START_PATIENCE;
    for attempt in 0.. {
        if let Some(connection) = join(home).await? {
            return Ok(connection);
        }
        if Instant::now() > deadline {
            break;
        } else if attempt > 0 {
            tokio::time::sleep(BETWEEN_STARTS).await;
        }
        start()?;
    }
    bail!("another process holds {} and does not listen. End it, or delete that file", lock_file(home)?.display())
}

/// Returns once it listens, or has found its place taken.
fn start() -> Result<()> {
    let mut command = Command::new(std::env::current_exe().context("cannot tell where sayso itself is")?);
    command.arg("background").current_dir("/").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    for variable in ["SAYSO_HOME", "SAYSO_MODELS"] {
        command.envs(folder_in(variable)?.map(|folder| (variable, folder)));
    }
    // In a session of its own, no hangup reaches it. Forked once more, it is not among the terminal's descendants, which
    // some terminals end as they close. Without the shell's descriptors, it keeps no ssh connection open.
    // SAFETY: these calls are safe between fork and exec, and take no pointers.
    unsafe {
        command.pre_exec(|| {
            for descriptor in INHERITED_DESCRIPTORS {
                libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
            }
            match (libc::setsid(), libc::fork()) {
                (-1, _) | (_, -1) => Err(std::io::Error::last_os_error()),
                (_, 0) => Ok(()),
                _ => libc::_exit(0),
            }
        });
    }
    let mut starter = command.spawn().context("cannot start the background process")?;
    let mut complaint = String::new();
    starter.stderr.take().context("it has no standard error")?.read_to_string(&mut complaint)?;
    starter.wait()?;
    // Libraries may have written there as well.
    match complaint.split_once("sayso: ") {
        Some((_, cause)) => bail!(cause.to_owned()),
        None => Ok(()),
    }
}

pub fn caller(opener: &Opener) -> Caller {
    let events = opener.journal.file().and_then(|file| file.canonicalize().ok()).filter(|file| file.is_file());
    Caller {
        arguments: std::env::args_os().collect(),
        environment: std::env::vars_os().collect(),
        directory: opener.directory.clone(),
        config: opener.home.config().into(),
        events: events.map(Into::into),
    }
}

/// Shows what is only for showing, and fails on a failure. `None` once the other end has gone.
pub async fn next_notice(connection: &mut Connection, downloads: &Downloads) -> Result<Option<Notice>> {
    loop {
        match connection.incoming.receive().await? {
            Some(Notice::Download { name, done, total, finished }) => {
                downloads.show(&Download { name, done, total, finished });
            }
            Some(Notice::Print(text)) => print(text)?,
            Some(Notice::Warn(text)) => warn(text),
            Some(Notice::Invitation { with_token, without_token }) => {
                Invitation { with_token, without_token }.print()?
            }
            Some(Notice::Failed(cause)) => bail!(cause),
            other => return Ok(other),
        }
    }
}
