//! `sayso` and `sayso talk` at a terminal: the live view of a room that the background process hosts.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use sayso_core::protocol::Update;
use tokio::sync::mpsc;

use super::background::client;
use super::cli::Talk;
use super::converse::{exit_code, opener, runtime};
use crate::console::print;
use crate::disk::home::{Home, real_directory};
use crate::front::terminal::{News, Wording, run_live};
use crate::host::{Ending, Journal};
use crate::hub::{Opener, next_signal};
use crate::outside::downloads::Downloads;
use crate::protocol::background::{Connection, FromTerminal, Incoming, Notice, Outgoing, Request};
use crate::protocol::updates;

/// Beyond this the background process keeps the backlog, or the view refuses a key.
const WAITING: usize = 256;
/// A terminal that has hung up may never take the view's last bytes.
const LAST_PAINT: Duration = Duration::from_secs(2);

enum Parting {
    Ended(Ending),
    Left,
}

pub fn run(home: Home, talk: &Talk) -> Result<ExitCode> {
    let opener = opener(home, &talk.conversation, real_directory(None)?)?;
    let wording = Wording::of(opener.settings.language.fixed().unwrap_or_default());
    let runtime = runtime()?;
    let parting = runtime.block_on(attend(&opener, wording));
    runtime.shutdown_background();
    match parting? {
        Parting::Ended(ending) => Ok(exit_code(ending, ExitCode::SUCCESS)),
        Parting::Left => Ok(print(wording.left).map(|()| ExitCode::SUCCESS)?),
    }
}

async fn attend(opener: &Opener, wording: &'static Wording) -> Result<Parting> {
    let mut connection = client::join_or_start(&opener.home).await?;
    connection.outgoing.send(&Request::Talk(client::caller(opener))).await?;
    let downloads = Downloads::default();
    let Some(Notice::Attached { unwritten_after }) = client::next_notice(&mut connection, &downloads).await? else {
        bail!(client::GONE)
    };
    downloads.hide();

    let signal = next_signal()?;
    let ((news, shown), (keys, pressed)) = (mpsc::channel(WAITING), mpsc::channel(WAITING));
    let mut screen = tokio::task::spawn_blocking(move || run_live(shown, &keys, wording));
    let Connection { incoming, outgoing, .. } = connection;
    let shown_to_its_end = async {
        let parting = tokio::select! {
            parting = receive(incoming, news, &opener.journal, unwritten_after) => parting,
            () = send(outgoing, pressed) => Ok(Parting::Left),
        };
        (&mut screen).await??;
        parting
    };
    // These count until the view has ended too, since one that is reading a closed terminal never does.
    let ending = tokio::select! {
        parting = shown_to_its_end => return parting,
        ending = signal => ending,
        Ok(true) = tokio::task::spawn_blocking(await_hangup) => Ending::Signal(libc::SIGHUP),
    };
    drop(tokio::time::timeout(LAST_PAINT, screen).await);
    Ok(Parting::Ended(ending))
}

/// A terminal that closes does not signal every program in it, and the microphone must close all the same. False where
/// the system cannot tell.
fn await_hangup() -> bool {
    let mut terminal = libc::pollfd { fd: libc::STDIN_FILENO, events: 0, revents: 0 };
    // SAFETY: the pointer and the count describe `terminal`.
    while unsafe { libc::poll(&mut terminal, 1, -1) } == -1 {
        if std::io::Error::last_os_error().kind() != std::io::ErrorKind::Interrupted {
            return false;
        }
    }
    terminal.revents & libc::POLLHUP != 0
}

/// Resolves when the view has ended.
async fn send(mut outgoing: Outgoing, mut pressed: mpsc::Receiver<FromTerminal>) {
    while let Some(pressed) = pressed.recv().await {
        // If the other end has gone, what it said last tells why.
        let _ = outgoing.send(&pressed).await;
    }
}

async fn receive(
    mut incoming: Incoming,
    news: mpsc::Sender<News>,
    journal: &Journal,
    mut unwritten_after: Option<i64>,
) -> Result<Parting> {
    let gap = |error: anyhow::Error| News::Update(Update::Gap(format!("{error:#}")));
    loop {
        let next = match incoming.receive().await {
            Ok(Some(Notice::Event(json))) => {
                let record = updates::parse(json).and_then(|record| {
                    if unwritten_after.is_some_and(|after| record.seq > after) {
                        journal.append(&record.json).inspect_err(|_| unwritten_after = None)?;
                    }
                    Ok(record)
                });
                record.map_or_else(gap, |record| News::Update(Update::Event(Arc::new(record))))
            }
            Ok(Some(Notice::Live(live))) => News::Update(Update::Live(live)),
            Ok(Some(Notice::CaughtUp)) => {
                // Another project's room has numbers of its own.
                unwritten_after = unwritten_after.map(|_| 0);
                News::Update(Update::CaughtUp)
            }
            Ok(Some(Notice::Moved)) => News::Update(Update::Moved),
            Ok(Some(Notice::Gap(cause))) => News::Update(Update::Gap(cause)),
            Ok(Some(Notice::Refused(refusal))) => News::Refused(refusal),
            Ok(Some(Notice::Working)) => News::Working,
            Ok(Some(Notice::Done)) => return Ok(Parting::Ended(Ending::Done)),
            Ok(Some(Notice::Left)) => return Ok(Parting::Left),
            Ok(Some(Notice::Failed(cause))) => bail!(cause),
            Ok(Some(_)) => continue,
            Ok(None) => bail!(client::GONE),
            Err(error) => gap(error),
        };
        let _ = news.send(next).await;
    }
}
