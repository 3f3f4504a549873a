//! `sayso quit`.

use anyhow::{Result, bail};

use super::background::client;
use super::converse::runtime;
use crate::console::print;
use crate::disk::home::{Home, real_directory};
use crate::protocol::background::{Notice, Request};

pub fn run(home: &Home, all: bool) -> Result<()> {
    let directory = (!all).then(|| real_directory(None)).transpose()?;
    let has_ended = runtime()?.block_on(async {
        let Some((mut connection, _)) = client::connect(home).await? else { return Ok(false) };
        connection.outgoing.send(&Request::Quit(directory)).await?;
        match connection.incoming.receive().await? {
            Some(Notice::Failed(cause)) => bail!(cause),
            Some(Notice::Declined) => return Ok(false),
            _ => connection.incoming.closed().await,
        }
        Ok(true)
    })?;
    Ok(print(match (has_ended, all) {
        (true, false) => "Ended this directory's room. Unfinished work is offered again at the next start.",
        (true, true) => "Ended every room and the background process. Unfinished work is offered again.",
        (false, false) => "No room of this directory is running in the background. See: sayso status",
        (false, true) => "No background process is running.",
    })?)
}
