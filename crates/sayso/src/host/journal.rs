//! Numbers events and writes them out, one JSON object a line.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use sayso_core::agent::TurnId;
use sayso_core::event::Event;
use serde::Serialize;

use crate::disk::home::open_private;
use crate::disk::store::RoomRecord;

#[derive(Clone)]
pub struct Journal {
    seq: i64,
    file: Option<(PathBuf, Arc<File>)>,
    to_stdout: bool,
}

#[derive(Serialize)]
struct PublicEvent<'a> {
    #[serde(flatten)]
    event: &'a Event,
    room: &'a str,
    seq: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<TurnId>,
    /// Seconds since 1970.
    time: f64,
}

impl Journal {
    pub fn new(file: Option<&Path>, to_stdout: bool) -> Result<Self> {
        let file = file.map(|path| open_private(path).map(|file| (path.to_owned(), Arc::new(file)))).transpose();
        Ok(Self { seq: 0, file: file.context("--events")?, to_stdout })
    }

    pub(super) fn continue_from(&mut self, seq: i64) {
        self.seq = seq;
    }

    pub(super) fn number(&mut self, room: &RoomRecord, turn: Option<TurnId>, event: &Event) -> (i64, String) {
        self.seq += 1;
        let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as f64 / 1000.0;
        let line = serde_json::to_string(&PublicEvent { event, room: &room.key, seq: self.seq, turn, time });
        (self.seq, line.expect("an event has only text keys"))
    }

    /// False once nobody reads our standard output any more.
    pub(super) fn publish(&mut self, line: &str) -> Result<bool> {
        // One write, so that lines from two processes in one file never mix.
        let line = format!("{line}\n");
        if self.to_stdout {
            match std::io::stdout().write_all(line.as_bytes()) {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(false),
                written => written.context("cannot write events to standard output")?,
            }
        }
        if let Some((path, file)) = &mut self.file {
            file.write_all(line.as_bytes()).with_context(|| format!("cannot write events to {}", path.display()))?;
        }
        Ok(true)
    }
}
