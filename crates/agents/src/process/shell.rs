//! Runs a shell command under a supervisor, as an agent is run, so that nothing it starts outlives it.

use std::collections::VecDeque;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::time::Duration;

use super::Processes;
use crate::environment::Environment;
use crate::roster::Agent;

/// Build errors come first and test results last, so both ends of a long output are kept.
const HEAD: usize = 4_000;
const TAIL: usize = 12_000;

pub struct Finished {
    /// As a shell reports it. `None` if it ran out of time.
    pub status: Option<i32>,
    /// Both streams, in the order in which they were written.
    pub output: String,
}

/// Dropping the future ends the command and all that it started. So does its own end. It may run what an agent wrote,
/// so `environment` should be an agent's.
pub async fn run_shell(
    command: &str,
    directory: &Path,
    environment: Environment,
    limit: Option<Duration>,
) -> std::io::Result<Finished> {
    let processes = Processes::default();
    let arguments = ["-c".to_owned(), format!("exec 2>&1\n{command}")];
    let mut shell = Agent::unknown("sh");
    shell.inherited = environment;
    let mut pipes = processes.supervise(&shell, Path::new("/bin/sh"), &arguments, directory).await?;
    pipes.close_input();
    let mut ends = HeadAndTail::default();
    let read = async {
        loop {
            match pipes.output().await {
                Ok(bytes) => ends.add(&bytes),
                Err(status) => break status.code().unwrap_or(128 + status.signal().unwrap_or_default()),
            }
        }
    };
    let status = tokio::time::timeout(limit.unwrap_or(Duration::MAX), read).await.ok();
    processes.close().await;
    Ok(Finished { status, output: ends.text() })
}

#[derive(Default)]
struct HeadAndTail {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    left_out: usize,
}

impl HeadAndTail {
    fn add(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(HEAD - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        self.left_out += self.tail.drain(..self.tail.len().saturating_sub(TAIL)).len();
    }

    fn text(self) -> String {
        let gap =
            if self.left_out > 0 { format!("\n[… {} bytes left out …]\n", self.left_out) } else { String::new() };
        String::from_utf8_lossy(&[self.head, gap.into_bytes(), self.tail.into()].concat()).into_owned()
    }
}
