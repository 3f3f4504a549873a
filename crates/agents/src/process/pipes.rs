//! An agent's three pipes. Both outputs are always drained, and nothing here grows without a limit.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::os::fd::AsFd;
use std::process::ExitStatus;
use std::time::Duration;

use sayso_core::agent::{Failure, FailureKind};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::mpsc;

use crate::failure::{DETAIL_LIMIT, explained, failure};

/// A longer message is not read. The longest real ones are tool results that hold an image.
const MESSAGE_LIMIT: usize = 8 << 20;
/// Enough of such a message to tell its kind.
const OPENING: usize = 200;
/// Messages waiting for an agent that has stopped reading.
const INPUT_LIMIT: usize = 1024;
const CHUNK: usize = 32 << 10;
/// More than any pipe holds.
const LAST_OUTPUT_LIMIT: u64 = 1 << 20;
/// How long an agent that has closed its output may take to exit.
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

pub(crate) struct Pipes {
    input: Option<mpsc::Sender<Vec<u8>>>,
    pieces: mpsc::Receiver<Chunk>,
    messages: LineCutter,
    log: LineCutter,
    log_tail: VecDeque<u8>,
    exit: Option<ExitStatus>,
    output_closed: bool,
}

/// What comes from an agent that writes one JSON message a line.
pub(crate) enum Piece {
    Message(Value),
    /// A line of its error output.
    Log(String),
}

enum Chunk {
    Output(Vec<u8>),
    OutputClosed,
    Log(Vec<u8>),
    Exit(ExitStatus),
}

impl Pipes {
    pub(super) fn attach(child: &mut Child, exit: impl Future<Output = ExitStatus> + Send + 'static) -> Self {
        let (Some(stdin), Some(stdout), Some(stderr)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("the child was spawned with three pipes")
        };
        let (input, to_write) = mpsc::channel(INPUT_LIMIT);
        let (chunks, pieces) = mpsc::channel(8);
        tokio::spawn(write(stdin, to_write));
        tokio::spawn(read(stdout, stderr, exit, chunks));
        Self {
            input: Some(input),
            pieces,
            messages: LineCutter::new(MESSAGE_LIMIT),
            log: LineCutter::new(4 * DETAIL_LIMIT),
            log_tail: VecDeque::new(),
            exit: None,
            output_closed: false,
        }
    }

    pub fn send(&mut self, message: &Value) {
        self.write(format!("{message}\n"));
    }

    /// Never waits. If the agent has died or stopped reading, reading from it or a timeout will tell.
    pub fn write(&mut self, text: String) {
        if self.input.as_ref().is_some_and(|input| input.try_send(text.into_bytes()).is_err()) {
            self.close_input();
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// The next message or line of the log, or why there will be no more. Cancel safe.
    ///
    /// `is_awaited` tells by its opening whether a message that is too long to read would leave either side waiting.
    pub async fn next(&mut self, is_awaited: fn(&str) -> bool) -> Result<Piece, Failure> {
        loop {
            while let Some(line) = self.messages.pop() {
                match line {
                    // Anything else is a banner or a stray print.
                    OutputLine::Whole(line) if let Ok(message @ Value::Object(_)) = serde_json::from_str(&line) => {
                        return Ok(Piece::Message(message));
                    }
                    OutputLine::Overlong { opening } if opening.starts_with('{') && is_awaited(&opening) => {
                        let detail = format!(
                            "the agent sent a message of over {} MiB. Have it work on less at a time",
                            MESSAGE_LIMIT >> 20
                        );
                        return Err(failure(FailureKind::Other, detail));
                    }
                    _ => {}
                }
            }
            if let Some(OutputLine::Whole(line) | OutputLine::Overlong { opening: line }) = self.log.pop() {
                return Ok(Piece::Log(line));
            }
            if let Some(status) = self.exit {
                return Err(self.crash(status, ""));
            }
            let patience = if self.output_closed { EXIT_TIMEOUT } else { Duration::MAX };
            match tokio::time::timeout(patience, self.receive()).await {
                Ok(Chunk::Output(bytes)) => self.messages.push(&bytes),
                Ok(Chunk::Log(bytes)) => self.log.push(&bytes),
                Ok(Chunk::OutputClosed) => self.output_closed = true,
                Ok(Chunk::Exit(_)) => self.messages.push(b"\n"),
                Err(_) => return Err(failure(FailureKind::Crashed, "the agent closed its output")),
            }
        }
    }

    /// The next bytes of plain output, or the exit status once there are no more. Cancel safe.
    pub async fn output(&mut self) -> Result<Vec<u8>, ExitStatus> {
        loop {
            match self.receive().await {
                Chunk::Output(bytes) => return Ok(bytes),
                Chunk::Exit(status) => return Err(status),
                Chunk::Log(_) | Chunk::OutputClosed => {}
            }
        }
    }

    /// Explains an exit by the end of the error output, or failing that by `last_words`.
    pub fn crash(&self, status: ExitStatus, last_words: &str) -> Failure {
        let log = String::from_utf8_lossy(&Vec::from(self.log_tail.clone())).into_owned();
        let words = if log.trim().is_empty() { last_words } else { &log }.trim();
        // An old complaint in the log of an agent that was killed is not the reason.
        let kind = explained(if status.code().is_some() { words } else { "" }, FailureKind::Crashed).kind;
        failure(kind, format!("{words}\n({status})"))
    }

    async fn receive(&mut self) -> Chunk {
        // The reader stops early only when the runtime is shutting down.
        let chunk = self.pieces.recv().await.unwrap_or(Chunk::Exit(self.exit.unwrap_or_default()));
        match &chunk {
            Chunk::Log(bytes) => {
                self.log_tail.extend(bytes);
                self.log_tail.drain(..self.log_tail.len().saturating_sub(DETAIL_LIMIT));
            }
            Chunk::Exit(status) => self.exit = Some(*status),
            Chunk::Output(_) | Chunk::OutputClosed => {}
        }
        chunk
    }

    /// Forgets the error output so far, so that it is not given as the reason for a later crash.
    pub fn forget_log(&mut self) {
        self.log_tail.clear();
    }
}

async fn write(mut stdin: ChildStdin, mut messages: mpsc::Receiver<Vec<u8>>) {
    while let Some(message) = messages.recv().await
        && stdin.write_all(&message).await.is_ok()
    {}
}

/// The end of an agent is its exit, not the end of its pipes: a server that it started may hold those for hours.
async fn read(
    mut stdout: ChildStdout,
    mut stderr: ChildStderr,
    exit: impl Future<Output = ExitStatus>,
    chunks: mpsc::Sender<Chunk>,
) {
    let mut exit = std::pin::pin!(exit);
    let (mut output_open, mut log_open) = (true, true);
    let status = loop {
        let chunk = tokio::select! {
            bytes = read_some(&mut stdout), if output_open => {
                output_open = !bytes.is_empty();
                if output_open { Chunk::Output(bytes) } else { Chunk::OutputClosed }
            }
            bytes = read_some(&mut stderr), if log_open => {
                log_open = !bytes.is_empty();
                Chunk::Log(bytes)
            }
            status = &mut exit => break status,
        };
        let _ = chunks.send(chunk).await;
    };
    for chunk in [Chunk::Output(left_in(&stdout)), Chunk::Log(left_in(&stderr)), Chunk::Exit(status)] {
        let _ = chunks.send(chunk).await;
    }
    drop(chunks);
    // Such a server would die of a closed pipe, or block on a full one.
    let (mut sink, mut other_sink) = (tokio::io::sink(), tokio::io::sink());
    let _ = tokio::join!(tokio::io::copy(&mut stdout, &mut sink), tokio::io::copy(&mut stderr, &mut other_sink));
}

/// Empty at the end of the pipe.
async fn read_some(pipe: &mut (impl AsyncRead + Unpin)) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(CHUNK);
    let _ = pipe.read_buf(&mut bytes).await;
    bytes
}

/// What can be read from a non-blocking pipe right now.
fn left_in(pipe: &impl AsFd) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Ok(pipe) = pipe.as_fd().try_clone_to_owned() {
        let _ = File::from(pipe).take(LAST_OUTPUT_LIMIT).read_to_end(&mut bytes);
    }
    bytes
}

enum OutputLine {
    Whole(String),
    Overlong { opening: String },
}

/// Cuts bytes into lines.
struct LineCutter {
    limit: usize,
    partial: Vec<u8>,
    skipping: bool,
    ready: VecDeque<OutputLine>,
}

impl LineCutter {
    fn new(limit: usize) -> Self {
        Self { limit, partial: Vec::new(), skipping: false, ready: VecDeque::new() }
    }

    fn push(&mut self, bytes: &[u8]) {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.skipping && self.partial.len() + part.len() > self.limit {
                tracing::warn!(limit = self.limit, "skipped an overlong line from an agent");
                let opening: Vec<u8> = self.partial.iter().chain(part).copied().take(OPENING).collect();
                self.ready.push_back(OutputLine::Overlong { opening: String::from_utf8_lossy(&opening).into_owned() });
                (self.skipping, self.partial) = (true, Vec::new());
            }
            if !self.skipping {
                self.partial.extend_from_slice(part);
            }
            if part.ends_with(b"\n") && !std::mem::take(&mut self.skipping) {
                let line = String::from_utf8_lossy(&std::mem::take(&mut self.partial)).into_owned();
                self.ready.push_back(OutputLine::Whole(line));
            }
        }
    }

    fn pop(&mut self) -> Option<OutputLine> {
        self.ready.pop_front()
    }
}
