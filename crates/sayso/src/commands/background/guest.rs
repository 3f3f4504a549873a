//! Takes up a command that was run in another process, as that process would have.

use std::path::Path;

use anyhow::{Result, bail};
use clap::Parser;
use sayso_speech::Download;

use crate::commands::cli::{Cli, Command, Conversation, Serve, Talk, Web};
use crate::commands::converse;
use crate::disk::credentials;
use crate::front::web::Invitation;
use crate::hub::{Hub, Opener};
use crate::protocol::background::{Caller, Connection, Notice};

pub fn talk(hub: &Hub, caller: Caller) -> Result<(Talk, Opener)> {
    let cli = Cli::try_parse_from(&caller.arguments)?;
    let Command::Talk(mut talk) = cli.command.unwrap_or(Command::Talk(cli.talk)) else { bail!("that is not `talk`") };
    let opener = opener(hub, caller, &mut talk.conversation, &mut talk.page)?;
    Ok((talk, opener))
}

pub fn serve(hub: &Hub, caller: Caller) -> Result<(Serve, Opener)> {
    let Some(Command::Serve(mut serve)) = Cli::try_parse_from(&caller.arguments)?.command else {
        bail!("that is not `serve`")
    };
    if serve.conversation.events.is_some() && caller.events.is_none() {
        bail!("--events must name an ordinary file, since the background process writes it");
    }
    let opener = opener(hub, caller, &mut serve.conversation, &mut serve.page)?;
    Ok((serve, opener))
}

fn opener(hub: &Hub, caller: Caller, conversation: &mut Conversation, page: &mut Web) -> Result<Opener> {
    for file in [&mut page.cert, &mut page.key].into_iter().flatten() {
        *file = Path::join(&caller.directory, &file);
    }
    conversation.events = caller.events.map(Into::into);
    let home = hub.home().seen_from(caller.config.into(), caller.environment.into_iter().collect());
    credentials::withhold(&home);
    converse::opener(home, conversation, caller.directory)
}

pub fn invitation(Invitation { with_token, without_token }: Invitation) -> Notice {
    Notice::Invitation { with_token, without_token }
}

/// Shows the guest what is being downloaded while it waits for `work`. Fails if the guest goes first.
pub async fn with_progress<T>(hub: &Hub, connection: &mut Connection, work: impl Future<Output = T>) -> Result<T> {
    let (mut work, mut progress) = (std::pin::pin!(work), hub.engines().downloads.watch());
    loop {
        tokio::select! {
            biased;
            Some(Download { name, done, total, finished }) = progress.recv() => {
                connection.outgoing.send(&Notice::Download { name, done, total, finished }).await?;
            }
            done = &mut work => return Ok(done),
            () = connection.incoming.closed() => bail!("the terminal has gone"),
        }
    }
}
