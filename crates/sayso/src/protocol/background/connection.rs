//! Lines of JSON, both ways.

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};

/// Well above the longest reply, even if all of it has to be escaped.
const MAX_LINE: usize = 128 << 20;

pub struct Connection {
    pub incoming: Incoming,
    pub outgoing: Outgoing,
    /// The other end's process, as the system names it.
    pub peer: Option<u32>,
}

pub struct Incoming {
    reader: BufReader<OwnedReadHalf>,
    line: Vec<u8>,
}

pub struct Outgoing(OwnedWriteHalf);

impl Connection {
    pub fn new(stream: UnixStream) -> Self {
        let peer = stream.peer_cred().ok().and_then(|peer| peer.pid()?.try_into().ok());
        let (reader, writer) = stream.into_split();
        let incoming = Incoming { reader: BufReader::new(reader), line: Vec::new() };
        Self { incoming, outgoing: Outgoing(writer), peer }
    }

    pub fn is_with_agent(&self) -> bool {
        self.peer.is_none_or(sayso_agents::is_of_other_agent)
    }
}

impl Incoming {
    /// `None` once the other end has gone. Loses nothing if it is cancelled.
    pub async fn receive<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let room = (MAX_LINE - self.line.len()) as u64;
        let _ = (&mut self.reader).take(room).read_until(b'\n', &mut self.line).await;
        let line = std::mem::take(&mut self.line);
        ensure!(line.len() < MAX_LINE, "a message between two sayso processes was over {MAX_LINE} bytes");
        let whole = line.ends_with(b"\n").then(|| serde_json::from_slice(&line));
        whole.transpose().context("cannot read a message from another build of sayso")
    }

    /// Resolves when the other end has gone. What it sends is left to be received.
    pub async fn closed(&mut self) {
        if self.reader.fill_buf().await.is_ok_and(|waiting| !waiting.is_empty()) {
            std::future::pending().await
        }
    }
}

impl Outgoing {
    pub async fn send(&mut self, message: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(message)? + "\n";
        self.0.write_all(line.as_bytes()).await.ok().context("the other sayso process has gone")
    }
}
