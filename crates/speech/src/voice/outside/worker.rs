//! An engine that stays running, and is spoken to in JSON lines. docs/voices.md describes the protocol.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{ChildStdin, ChildStdout};
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded};
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

use super::process::{self, Process};
use super::template::Values;
use super::{Engine, Halt, Patience, read_audio};

/// Serves the presets whose engines are only libraries.
const SCRIPT: &str = include_str!("sayso_worker.py");
const LONGEST_LINE: u64 = 64 * 1024;

pub(super) struct Worker {
    /// The command line but for its folder, which tells whether two workers are the same.
    identity: Vec<String>,
    line: Vec<String>,
    environment: BTreeMap<String, String>,
    advice: String,
    /// Holds the process while nobody is using it. Unlike a lock, it can be waited for with patience.
    rest: (Sender<Option<Running>>, Receiver<Option<Running>>),
    folder: TempDir,
}

struct Running {
    process: Process,
    input: ChildStdin,
    messages: Receiver<Message>,
    ready: bool,
    asked: u64,
    /// The last request has no answer yet, because its line was cancelled.
    busy: bool,
}

#[derive(Deserialize)]
struct Message {
    #[serde(rename = "type")]
    kind: Option<String>,
    id: Option<Value>,
    ok: Option<bool>,
    error: Option<Value>,
}

impl Worker {
    pub fn new(engine: &Engine, values: &Values) -> Result<Self, String> {
        let (folder, mut values) = (process::scratch()?, values.clone());
        let identity = values.fill(&engine.command);
        let script = folder.path().join("sayso_worker.py");
        fs::write(&script, SCRIPT).map_err(|error| format!("cannot write {}: {error}", script.display()))?;
        values.set_path("worker", &script);
        values.set_path("folder", folder.path());
        let (line, environment, rest) = (values.fill(&engine.command), engine.environment.clone(), bounded(1));
        let _ = rest.0.send(None);
        Ok(Self { identity, line, environment, advice: engine.advice(), rest, folder })
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (&self.identity, &self.environment) == (&other.identity, &other.environment)
    }

    /// A worker that fails is ended. One whose line is cancelled goes on, since starting again costs more.
    pub fn ask(&self, values: Values, patience: &Patience) -> Result<Vec<u8>, Halt> {
        let mut running = patience.receive(&self.rest.1)?.flatten();
        let result = self.converse(&mut running, values, patience);
        let _ = self.rest.0.send(running.filter(|_| !matches!(result, Err(Halt::Failed(_)))));
        result
    }

    fn converse(
        &self,
        running: &mut Option<Running>,
        mut values: Values,
        patience: &Patience,
    ) -> Result<Vec<u8>, Halt> {
        let running = match running {
            Some(running) => running,
            None => running.insert(self.start()?),
        };
        while !running.ready {
            running.ready = running.next(patience)?.kind.as_deref() == Some("ready");
        }
        if running.busy {
            running.answer(patience)?;
        }
        let _ = fs::remove_file(self.output());

        (running.asked, running.busy) = (running.asked + 1, true);
        values.set("id", running.asked.to_string());
        values.set_path("output_audio_path", &self.output());
        let request = Value::from_iter(values.0);
        // It has answered every earlier request, so the pipe is empty. A worker that has died shows below.
        let _ = running.input.write_all(format!("{request}\n").as_bytes());
        let answer = running.answer(&patience.renewed())?;
        if answer.ok != Some(true) {
            let error = answer.error.as_ref().and_then(Value::as_str).and_then(process::last_line);
            return Err(Halt::Failed(format!("failed: {}", error.as_deref().unwrap_or("it gave no reason"))));
        }
        let sound = File::open(self.output()).and_then(read_audio).unwrap_or_default();
        let _ = fs::remove_file(self.output());
        Ok(sound)
    }

    fn start(&self) -> Result<Running, Halt> {
        let (process, input, output) = Process::start(&self.line, &self.environment, self.folder.path(), &self.advice)?;
        let (sender, messages) = bounded(16);
        thread::spawn(move || listen(output, &sender));
        Ok(Running { process, input, messages, ready: false, asked: 0, busy: false })
    }

    fn output(&self) -> PathBuf {
        self.folder.path().join("speech.wav")
    }
}

impl Running {
    fn answer(&mut self, patience: &Patience) -> Result<Message, Halt> {
        let id = Some(Value::from(self.asked.to_string()));
        loop {
            let message = self.next(patience)?;
            if message.id == id {
                self.busy = false;
                return Ok(message);
            }
        }
    }

    fn next(&mut self, patience: &Patience) -> Result<Message, Halt> {
        patience.check()?;
        patience.receive(&self.messages)?.ok_or_else(|| self.process.failure("stopped", &[]))
    }
}

/// Libraries print as they load, so lines that are no message are passed over.
fn listen(output: ChildStdout, messages: &Sender<Message>) {
    let (mut output, mut line) = (BufReader::new(output), Vec::new());
    while let Ok(1..) = output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
        if serde_json::from_slice(&line).is_ok_and(|message| messages.send(message).is_err()) {
            return;
        }
        line.clear();
    }
}
