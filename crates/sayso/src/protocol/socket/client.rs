//! Another process's end of a room's socket.

use std::io::{BufRead, Write};
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use sayso_core::protocol::{Ack, Message, Refusal, Reply, Running};
use sayso_core::visit::{Visit, Visitor};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt};

use super::PATIENCE;
use super::lease::socket_of;
use crate::disk::home::Home;
use crate::disk::store::RoomRecord;

/// `None` if no process holds the room. A refusal is an error.
pub fn send(home: &Home, room: &RoomRecord, message: &Message) -> Result<Option<Reply>> {
    let Ok(mut stream) = std::os::unix::net::UnixStream::connect(socket_of(home, room)?) else { return Ok(None) };
    let mut exchange = || -> Result<Ack> {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.write_all(as_line(message)?.as_bytes())?;
        let mut line = String::new();
        std::io::BufReader::new(&stream).read_line(&mut line)?;
        Ok(serde_json::from_str(&line)?)
    };
    let silent = |_| anyhow!("the sayso in {} does not answer. It may be starting or suspended", room.key);
    match exchange().map_err(silent)? {
        Err(Refusal::Closed) => Ok(None),
        ack => Ok(Some(ack?)),
    }
}

/// By a process, however busy that is.
pub fn is_held(home: &Home, room: &RoomRecord) -> Result<bool> {
    Ok(std::os::unix::net::UnixStream::connect(socket_of(home, room)?).is_ok())
}

/// `None` if no process holds the room.
pub fn status(home: &Home, room: &RoomRecord) -> Result<Option<Running>> {
    match send(home, room, &Message::Status)? {
        Some(Reply::Status(running)) => Ok(Some(*running)),
        Some(_) => bail!("the sayso in {} gave no status", room.key),
        None => Ok(None),
    }
}

/// Waits without limit for the answer to a question. Dropping the future withdraws it.
pub async fn visit(socket: &Path, visitor: Visitor, visit: Visit) -> Result<String> {
    visit.check().map_err(|fault| anyhow!(fault))?;
    let waits_for_user = matches!(visit, Visit::Ask(_));
    let exchange = async {
        let mut stream = tokio::net::UnixStream::connect(socket).await.or(Err(Refusal::Closed))?;
        stream.write_all(as_line(&Message::Visit { visitor, visit })?.as_bytes()).await?;
        let mut line = String::new();
        tokio::io::BufReader::new(stream).read_line(&mut line).await?;
        match serde_json::from_str::<Ack>(&line).unwrap_or(Err(Refusal::Closed))? {
            Reply::Answer(answer) => Ok(answer),
            _ => bail!("sayso gave no answer."),
        }
    };
    tokio::select! {
        answer = exchange => answer,
        () = tokio::time::sleep(PATIENCE * 5), if !waits_for_user => bail!("sayso does not answer. It may be suspended."),
    }
}

fn as_line(message: &Message) -> Result<String> {
    Ok(serde_json::to_string(message)? + "\n")
}
