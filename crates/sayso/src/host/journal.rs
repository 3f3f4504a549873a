//! Numbers events, and appends them to the `--events` file, one JSON object a line.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use sayso_core::agent::TurnId;
use sayso_core::event::Event;
use sayso_core::memory::TaskId;
use sayso_core::protocol::Record;
use serde::Serialize;

use crate::disk::home::open_private;
use crate::disk::store::RoomRecord;

#[derive(Clone)]
pub struct Journal {
    seq: i64,
    file: Option<(PathBuf, Arc<File>)>,
}

#[derive(Serialize)]
struct PublicEvent<'a> {
    #[serde(flatten)]
    event: &'a Event,
    room: &'a str,
    seq: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<TurnId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<TaskId>,
    /// Seconds since 1970.
    time: f64,
}

impl Journal {
    pub fn new(file: Option<&Path>) -> Result<Self> {
        let file = file.map(|path| open_private(path).map(|file| (path.to_owned(), Arc::new(file)))).transpose();
        Ok(Self { seq: 0, file: file.context("--events")? })
    }

    pub(super) fn continue_from(&mut self, seq: i64) {
        self.seq = seq;
    }

    pub(super) fn number(
        &mut self,
        room: &RoomRecord,
        task: Option<TaskId>,
        turn: Option<TurnId>,
        event: Event,
    ) -> Record {
        self.seq += 1;
        let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as f64 / 1000.0;
        let json =
            serde_json::to_string(&PublicEvent { event: &event, room: &room.key, seq: self.seq, turn, task, time });
        Record { seq: self.seq, turn, task, event, json: json.expect("an event has only text keys") }
    }

    pub fn file(&self) -> Option<&Path> {
        self.file.as_ref().map(|(path, _)| path.as_path())
    }

    pub fn append(&self, json: &str) -> Result<()> {
        let Some((path, file)) = &self.file else { return Ok(()) };
        // One write, so that lines from two processes in one file never mix.
        let written = file.as_ref().write_all(format!("{json}\n").as_bytes());
        written.with_context(|| format!("cannot write events to {}", path.display()))
    }
}
