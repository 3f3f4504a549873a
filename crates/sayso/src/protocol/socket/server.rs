//! The room's end of its socket.

use anyhow::Result;
use sayso_core::command::Command;
use sayso_core::protocol::{Message, Refusal};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{UnixListener, UnixStream};

use super::PATIENCE;
use crate::protocol::inbox::Sender;

const MAX_MESSAGE_BYTES: u64 = 64 << 10;

pub(super) async fn serve(listener: UnixListener, messages: Sender) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(answer(stream, messages.clone()))),
            // A want of file descriptors passes, and the room must be reachable when it has.
            Err(_) => tokio::time::sleep(PATIENCE / 10).await,
        }
    }
}

/// Agents can reach the socket, so nothing that it takes can make a request, answer a question or grant anything.
fn is_allowed(message: &Message) -> bool {
    matches!(
        message,
        Message::Status
            | Message::ReloadRouting
            | Message::Mute { .. }
            | Message::Talk { .. }
            | Message::Command { command: Command::StopRequest { .. } }
            | Message::Visit { .. }
    )
}

async fn answer(mut stream: UnixStream, messages: Sender) -> Result<()> {
    let (reader, mut writer) = stream.split();
    let (mut reader, mut line) = (BufReader::new(reader.take(MAX_MESSAGE_BYTES)), String::new());
    tokio::time::timeout(PATIENCE, reader.read_line(&mut line)).await??;
    let message = serde_json::from_str(&line)?;
    let ack = if is_allowed(&message) {
        // A visit lasts as long as its connection, so a question ends when whoever asked it goes away.
        let is_visit = matches!(message, Message::Visit { .. });
        tokio::select! {
            ack = messages.send(message) => ack,
            _ = reader.read_u8(), if is_visit => return Ok(()),
        }
    } else {
        Err(Refusal::Because("Only the user can do that, and not through this socket.".to_owned()))
    };
    Ok(writer.write_all(format!("{}\n", serde_json::to_string(&ack)?).as_bytes()).await?)
}
