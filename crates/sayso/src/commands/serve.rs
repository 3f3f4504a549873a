//! `serve`: rooms for the web page and Discord, with no terminal view.
//!
//! They must be the rooms that terminals attach to. So it has the background process serve them, or where there is none,
//! takes its place.

use std::process::ExitCode;

use anyhow::{Result, bail};

use super::background::{self, Role, client};
use super::converse::{exit_code, opener, runtime};
use crate::commands::cli::Serve;
use crate::disk::home::{Home, real_directory};
use crate::front::web::Server;
use crate::host::Ending;
use crate::hub::{Hub, Opener, next_signal};
use crate::outside::downloads::Downloads;
use crate::protocol::background::{Notice, Request, lock_file};
use crate::protocol::socket::LockedSocket;

pub fn run(home: Home, flags: &Serve) -> Result<ExitCode> {
    let opener = opener(home, &flags.conversation, real_directory(None)?)?;
    let runtime = runtime()?;
    let ending = runtime.block_on(async {
        let mut socket = LockedSocket::take(&lock_file(&opener.home)?)?;
        if socket.is_none() {
            let signal = next_signal()?;
            let ending = tokio::select! {
                ending = as_guest(&opener) => ending?,
                ending = signal => Some(ending),
            };
            if let Some(ending) = ending {
                return Ok(ending);
            }
            socket = LockedSocket::take(&lock_file(&opener.home)?)?;
        }
        as_host(Hub::new(opener)?, flags, socket).await
    });
    runtime.shutdown_background();
    Ok(exit_code(ending?, ExitCode::SUCCESS))
}

/// `None` if there is no background process to serve for us, as beside another `serve`.
async fn as_guest(opener: &Opener) -> Result<Option<Ending>> {
    let Some(mut connection) = client::join(&opener.home).await? else { return Ok(None) };
    connection.outgoing.send(&Request::Serve(client::caller(opener))).await?;
    let downloads = Downloads::default();
    loop {
        match client::next_notice(&mut connection, &downloads).await? {
            Some(Notice::Declined) => return Ok(None),
            Some(Notice::Done) => return Ok(Some(Ending::Done)),
            Some(_) => {}
            None => bail!(client::GONE),
        }
    }
}

async fn as_host(hub: Hub, flags: &Serve, socket: Option<LockedSocket>) -> Result<Ending> {
    let page = Server::bind(hub.home(), &flags.page.over(&hub.settings().web), flags.page.new_token)?;
    hub.end_on_signals()?;
    let listening = socket.map(|socket| background::listen(hub.clone(), socket, Role::Serve)).transpose()?;
    page.invitation().print()?;
    let served = background::serve(&hub, page).await;
    let ending = hub.shut_down(Ending::Done).await;
    if let Some(listening) = listening {
        listening.await?;
    }
    served.map(|()| ending)
}
