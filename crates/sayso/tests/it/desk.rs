//! A throwaway home and project with scripted agents, and a running sayso in them.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const GATE_OFF: &str = "[dispatch]\ngate = 'off'\n";
pub const SCRIPTED_AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../bench/scripted_agent.py");
/// Only ever reached by a failing test, so it can allow for a very busy machine.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let found = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output().unwrap();
    String::from_utf8(found.stdout).unwrap().trim().to_owned()
});

pub struct Desk {
    pub home: PathBuf,
    pub project: PathBuf,
    pub root: PathBuf,
    _folder: TempDir,
}

impl Desk {
    /// No agent is installed, and there are no settings.
    pub fn bare() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let [home, project, bin] = ["home", "project", "bin"].map(|name| root.join(name));
        [&home, &project, &bin].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
        // sayso looks for agents on PATH, so it gets one that holds none.
        for program in ["espeak-ng", "sh", "sleep", "ps"] {
            let path = std::env::var_os("PATH").unwrap();
            if let Some(found) = std::env::split_paths(&path).map(|folder| folder.join(program)).find(|it| it.exists())
            {
                std::os::unix::fs::symlink(found, bin.join(program)).unwrap();
            }
        }
        fs::write(home.join("parakeet-offered"), "").unwrap();
        Self { home, project, root, _folder: folder }
    }

    /// Claude, the default, and Codex are scripted, and the gate is off. `extra` goes at the end of the settings.
    pub fn new(extra: &str) -> Self {
        Self::dispatching(&format!("{GATE_OFF}{extra}"))
    }

    /// The same, with dispatch as it is by default.
    pub fn dispatching(extra: &str) -> Self {
        let desk = Self::bare();
        let table = |name| {
            format!(
                "[agents.{name}]\nprotocol = 'acp'\ncommand = {}\n",
                json!([*PYTHON, SCRIPTED_AGENT, name, desk.home])
            )
        };
        desk.configure(&format!("{}{}{extra}", table("claude"), table("codex")));
        desk
    }

    pub fn configure(&self, settings: &str) {
        fs::write(self.home.join("config.toml"), settings).unwrap();
    }

    /// See `bench/scripted_agent.py`.
    pub fn script(&self, script: Value) {
        // In one step, since an agent may be reading it.
        let draft = self.root.join("script.draft");
        fs::write(&draft, script.to_string()).and_then(|()| fs::rename(draft, self.home.join("script.json"))).unwrap();
    }

    /// What the scripted agents have logged of this kind.
    pub fn received(&self, kind: &str) -> Vec<Value> {
        json_lines(&self.home.join("agents.jsonl")).into_iter().filter(|entry| entry["event"] == kind).collect()
    }

    /// The text of each prompt so far.
    pub fn prompts(&self) -> Vec<String> {
        self.received("prompt").iter().map(|prompt| prompt["text"].as_str().unwrap().to_owned()).collect()
    }

    pub fn nth_received(&self, kind: &str, index: usize) -> Value {
        eventually(&format!("an agent to get {kind} {index}"), || self.received(kind).get(index).cloned())
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        // The variable puts an installed sayso to the test.
        let program = std::env::var_os("SAYSO_TEST_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_sayso").into());
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.project).env_clear().stdin(Stdio::null());
        command.env("PATH", self.root.join("bin")).env("HOME", &self.root).env("SAYSO_HOME", &self.home);
        command.env("SAYSO_MODELS", crate::models::models().folder()).env("HF_ENDPOINT", "nowhere");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// Standard output of a run that must succeed.
    pub fn output(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Standard error of a run that must fail.
    pub fn complaint(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(!output.status.success(), "{arguments:?} succeeded");
        String::from_utf8(output.stderr).unwrap()
    }

    pub fn chat(&self) -> Session {
        self.start(self.command(&["chat"]), Stdio::null())
    }

    /// Returns once it is ready.
    pub fn start(&self, mut command: Command, stdout: Stdio) -> Session {
        let scratch = || tempfile::NamedTempFile::new_in(&self.root).unwrap().keep().unwrap();
        let ((_, events), (stderr, errors)) = (scratch(), scratch());
        command.arg("--events").arg(&events).stdin(Stdio::piped()).stdout(stdout).stderr(stderr);
        let mut session = Session { child: command.spawn().unwrap(), events, errors, seen: 0 };
        session.expect("ready");
        session
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        if fs::read(self.home.join("run/background.lock")).is_ok_and(|socket| !socket.is_empty()) {
            let _ = self.command(&["quit", "--all"]).output();
        }
    }
}

pub struct Session {
    pub child: Child,
    events: PathBuf,
    errors: PathBuf,
    seen: usize,
}

impl Session {
    pub fn type_in(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// Types a line and waits until it has been dealt with.
    pub fn turn(&mut self, line: &str) {
        self.type_in(line);
        self.expect("idle");
    }

    pub fn events(&self) -> Vec<Value> {
        json_lines(&self.events)
    }

    pub fn texts(&self, kind: &str) -> Vec<String> {
        let of_kind = self.events().into_iter().filter(|event| event["type"] == kind);
        of_kind.map(|event| event["text"].as_str().or(event["message"].as_str()).unwrap().to_owned()).collect()
    }

    /// The next event of this type, after the one that was last expected.
    pub fn expect(&mut self, kind: &str) -> Value {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let has_ended = self.child.try_wait().unwrap().is_some();
            let events = self.events();
            if let Some(offset) = events[self.seen..].iter().position(|event| event["type"] == kind) {
                self.seen += offset + 1;
                return events[self.seen - 1].clone();
            }
            assert!(!has_ended && Instant::now() < deadline, "no {kind} event came:\n{}", self.story());
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Waits until that is true of all the events so far.
    pub fn until(&self, what: &str, mut is_so: impl FnMut(&[Value]) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !is_so(&self.events()) {
            assert!(Instant::now() < deadline, "gave up waiting for {what}:\n{}", self.story());
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn story(&self) -> String {
        [&self.events, &self.errors].map(|path| fs::read_to_string(path).unwrap()).concat()
    }

    /// The text of the question that the line brings.
    pub fn asked(&mut self, line: &str) -> String {
        self.type_in(line);
        self.question()
    }

    /// The text of the next question.
    pub fn question(&mut self) -> String {
        self.expect("question")["text"].as_str().unwrap().to_owned()
    }

    pub fn wait_to_hear(&self, words: &str) {
        self.until(words, |_| self.texts("say").iter().any(|said| said.contains(words)));
    }

    /// Ends the input and waits for sayso to exit.
    pub fn finish(&mut self) -> ExitStatus {
        drop(self.child.stdin.take());
        eventually("sayso to exit", || self.child.try_wait().unwrap())
    }

    pub fn kill_9(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn wait_for_end_of(pid: &str) {
    let state = || Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
    eventually("a process to end", || state().trim_ascii().first().is_none_or(|it| *it == b'Z').then_some(()));
}

/// The whole lines of a file that may still be growing.
pub fn json_lines(path: &Path) -> Vec<Value> {
    let bytes = fs::read(path).unwrap_or_default();
    let whole = bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n"));
    whole.map(|line| serde_json::from_slice(line).unwrap()).collect()
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
