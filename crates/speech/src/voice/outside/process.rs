//! A child in a process group and a folder of its own, all of which end when it is dropped.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, bounded};
use tempfile::TempDir;

use super::environment::inherited;
use super::{Halt, Patience, RECHECK};

const COMPLAINT_BYTES: usize = 2048;
const COMPLAINT_LETTERS: usize = 300;
/// How long the last of standard error may lag behind the exit.
const LAST_WORDS: Duration = Duration::from_secs(1);

pub(super) struct Process {
    child: Child,
    ended: bool,
    complaints: Arc<Mutex<Vec<u8>>>,
    complaints_end: Receiver<()>,
    _parent: Sender<()>,
}

/// Engines write here and run here. The project is no place for either: Python would import from it.
pub(super) fn scratch() -> Result<TempDir, String> {
    let made = tempfile::Builder::new().prefix("sayso-voice-").permissions(PermissionsExt::from_mode(0o700)).tempdir();
    made.map_err(|error| format!("has no temporary folder to work in: {error}"))
}

impl Process {
    /// `advice` says how to get the program, should it be missing.
    pub fn start(
        line: &[String],
        environment: &BTreeMap<String, String>,
        folder: &Path,
        advice: &str,
    ) -> Result<(Self, ChildStdin, ChildStdout), Halt> {
        let (program, arguments) = line.split_first().ok_or_else(|| Halt::Failed("has no command".to_owned()))?;
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder).process_group(0);
        command.env_clear().envs(inherited()).env("PYTHONUTF8", "1").envs(environment);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, parent) = spawn(command).map_err(|error| {
            Halt::Failed(match error.kind() {
                io::ErrorKind::NotFound => format!("needs {program}, which was not found. {advice}"),
                _ => format!("cannot start {program}: {error}"),
            })
        })?;
        let (Some(input), Some(output), Some(mut errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three were piped")
        };
        let (complaints, (end, complaints_end)) = (Arc::new(Mutex::new(Vec::new())), bounded(0));
        let tail = complaints.clone();
        thread::spawn(move || {
            let (_end, mut buffer): (Sender<()>, _) = (end, [0; COMPLAINT_BYTES]);
            while let Ok(count @ 1..) = errors.read(&mut buffer) {
                let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
                tail.extend_from_slice(&buffer[..count]);
                let excess = tail.len().saturating_sub(COMPLAINT_BYTES);
                tail.drain(..excess);
            }
        });
        Ok((Self { child, ended: false, complaints, complaints_end, _parent: parent }, input, output))
    }

    pub fn wait(&mut self, patience: &Patience) -> Result<ExitStatus, Halt> {
        loop {
            match self.child.try_wait() {
                Ok(Some(status)) => return Ok(status),
                Ok(None) => patience.check()?,
                Err(error) => return Err(Halt::Failed(format!("was lost: {error}"))),
            }
            thread::sleep(RECHECK / 4);
        }
    }

    pub fn end(&mut self) {
        if !std::mem::replace(&mut self.ended, true) {
            // SAFETY: no pointers are passed. A group keeps its id for as long as any process is left in it.
            unsafe { libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL) };
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }

    /// `what` went wrong, with the program's last words: on standard error, or else in `printed`.
    pub fn failure(&self, what: &str, printed: &[u8]) -> Halt {
        let _ = self.complaints_end.recv_timeout(LAST_WORDS);
        let complaints = self.complaints.lock().unwrap_or_else(PoisonError::into_inner);
        let last_words =
            last_line(&String::from_utf8_lossy(&complaints)).or_else(|| last_line(str::from_utf8(printed).ok()?));
        Halt::Failed(last_words.map_or_else(|| what.to_owned(), |words| format!("{what}: {words}")))
    }
}

pub(super) fn last_line(text: &str) -> Option<String> {
    let line = text.split(['\n', '\r']).map(str::trim).rfind(|line| !line.is_empty())?;
    Some(line.chars().filter(|letter| !letter.is_control()).take(COMPLAINT_LETTERS).collect())
}

/// Linux ends the child when the thread that started it ends, however sayso dies. So it gets a thread that lasts as
/// long as the sender.
fn spawn(mut command: Command) -> io::Result<(Child, Sender<()>)> {
    // SAFETY: `prctl` is safe between fork and exec, and takes no pointers here.
    #[cfg(target_os = "linux")]
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
    let ((started, child), (parent, dropped)) = (bounded(1), bounded(0));
    thread::spawn(move || {
        let _ = started.send(command.spawn());
        let _ = dropped.recv();
    });
    Ok((child.recv().map_err(io::Error::other)??, parent))
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
