//! The background process: it hosts the rooms of all the user's terminals, and ends when it has nothing to do.

mod attachment;
mod away;
pub mod client;
mod guest;
mod pages;
mod requests;
mod terminals;

use std::fs::File;
use std::os::fd::AsRawFd;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::net::UnixListener;
use tokio::task::{JoinHandle, JoinSet};

pub use self::pages::serve;
pub use self::requests::Role;
use self::requests::Server;
use super::converse::{exit_code, runtime};
use crate::disk::home::Home;
use crate::disk::settings::Settings;
use crate::host::{Ending, Journal};
use crate::hub::{Hub, Opener};
use crate::protocol::background::{Connection, lock_file};
use crate::protocol::socket::LockedSocket;

const BETWEEN_ROUNDS: Duration = Duration::from_secs(1);
/// How long a new process waits for the terminal that started it.
const FIRST_CALL: Duration = Duration::from_secs(10);
/// How long terminals get to take their last updates.
const FAREWELL: Duration = Duration::from_secs(2);

pub fn run(home: Home) -> Result<ExitCode> {
    let Some(socket) = LockedSocket::take(&lock_file(&home)?)? else { return Ok(ExitCode::SUCCESS) };
    // It opens no room for itself: each guest brings its settings.
    let hub = Hub::new(Opener::new(home, Settings::default(), "/".into(), Journal::new(None)?))?;
    let runtime = runtime()?;
    let ending = runtime.block_on(async {
        hub.end_on_signals()?;
        let listening = listen(hub, socket, Role::Background)?;
        let null = File::options().write(true).open("/dev/null")?;
        // Whoever started us reads standard error to its end, and then knows that we listen.
        // SAFETY: both descriptors are open, and no pointers are passed.
        unsafe { libc::dup2(null.as_raw_fd(), libc::STDERR_FILENO) };
        anyhow::Ok(listening.await?)
    });
    runtime.shutdown_background();
    Ok(exit_code(ending?, ExitCode::SUCCESS))
}

/// Lets terminals attach until the hub ends. The socket is kept until every room has closed, so that a successor finds
/// them free.
pub fn listen(hub: Hub, socket: LockedSocket, role: Role) -> Result<JoinHandle<Ending>> {
    let (listener, server) = (socket.listen()?, Server::new(hub.clone(), role));
    Ok(tokio::spawn(async move {
        let mut calls = JoinSet::new();
        tokio::select! {
            () = take_calls(&server, &socket, listener, &mut calls) => {}
            () = hub.ending() => {}
        }
        let ending = hub.shut_down(Ending::Done).await;
        drop(socket);
        drop(tokio::time::timeout(FAREWELL, async { while calls.join_next().await.is_some() {} }).await);
        ending
    }))
}

/// Returns when the process has nothing left to do.
async fn take_calls(server: &Server, socket: &LockedSocket, mut listener: UnixListener, calls: &mut JoinSet<()>) {
    let mut awaited_until = Some(Instant::now() + FIRST_CALL);
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => drop(calls.spawn(server.clone().answer(Connection::new(stream)))),
                // A want of file descriptors passes.
                Err(_) => tokio::time::sleep(BETWEEN_ROUNDS).await,
            },
            Some(_) = calls.join_next() => awaited_until = None,
            () = tokio::time::sleep(BETWEEN_ROUNDS) => {}
        }
        server.terminals.note_what_is_seen(&server.hub);
        let has_rooms = server.hub.close_unused();
        if !socket.path().exists() && socket.is_held() {
            listener = socket.listen().unwrap_or(listener);
        }
        // Without its lock file no terminal can find it again, and another process may open the same rooms.
        let is_awaited = awaited_until.is_some_and(|until| Instant::now() < until);
        let is_needed = !calls.is_empty() || (has_rooms || is_awaited) && socket.is_held();
        if server.role == Role::Background && !is_needed {
            return;
        }
    }
}
