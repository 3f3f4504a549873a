//! Plays the room's part in a conversation.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use sayso_agents::{AgentSettings, Conversation, Open, Resume, Roster};
use sayso_core::agent::{
    Abilities, Access, Action, BackgroundCommand, Failure, FailureKind, Model, Order, Outcome, Progress, Prompt,
    Report, TurnId, Verdict,
};
use tokio::sync::mpsc;

/// Only a test that has already failed waits this long.
const PATIENCE: Duration = Duration::from_secs(150);
pub const INSTRUCTIONS: &str = "Your reader is listening.";
pub const RECAP: &str = "Earlier we chose tabs.";

pub struct Talk {
    pub conversation: Conversation,
    reports: mpsc::Receiver<Report>,
    pub turn: TurnId,
    /// The progress of the latest turn.
    pub heard: Vec<Progress>,
    pub session: Option<String>,
    pub abilities: Option<Abilities>,
    pub models: Models,
    pub commands: Vec<String>,
    pub unavailable: Vec<Failure>,
    pub background: Vec<BackgroundCommand>,
    /// What it has said between turns, and of which request.
    pub remarks: Vec<(TurnId, String)>,
    /// The request that it waits to go on with.
    pub woken: Option<TurnId>,
}

/// What the agent last said of its models.
#[derive(Debug, Default)]
pub struct Models {
    pub running: Option<String>,
    pub own: Option<String>,
    pub offered: Vec<Model>,
}

pub fn prompt(text: impl Into<String>) -> Prompt {
    let recap = Some(RECAP.to_owned());
    Prompt { turn: TurnId(0), text: text.into(), recap, ..Prompt::default() }
}

pub fn read_only(text: impl Into<String>) -> Prompt {
    Prompt { access: Access::ReadOnly, ..prompt(text) }
}

pub fn roster(name: &str, settings: &AgentSettings) -> Roster {
    Roster::new(&BTreeMap::from([(name.to_owned(), settings.clone())])).unwrap()
}

impl Talk {
    pub fn open(name: &str, settings: &AgentSettings, project: &Path, resume: Resume) -> Self {
        let instructions = INSTRUCTIONS.to_owned();
        Self::open_with(name, settings, Open { directory: project.to_owned(), instructions, resume, ..Open::default() })
    }

    pub fn open_with(name: &str, settings: &AgentSettings, options: Open) -> Self {
        let (sender, reports) = mpsc::channel(16);
        let conversation = roster(name, settings).open(name, options, sender);
        let (heard, unavailable) = (Vec::new(), Vec::new());
        Self {
            conversation,
            reports,
            turn: TurnId(0),
            heard,
            session: None,
            abilities: None,
            models: Models::default(),
            commands: Vec::new(),
            unavailable,
            background: Vec::new(),
            remarks: Vec::new(),
            woken: None,
        }
    }

    /// Takes in one report, and returns it if it is about a turn.
    pub async fn next(&mut self) -> Option<(TurnId, Progress)> {
        let report = tokio::time::timeout(PATIENCE, self.reports.recv()).await;
        match report.unwrap_or_else(|_| panic!("nothing more came after {:#?}", self.heard)).unwrap() {
            Report::Session { session, abilities, model, own_model, models, commands } => {
                (self.session, self.abilities, self.commands) = (session, Some(abilities), commands);
                self.models = Models { running: model, own: own_model, offered: models };
            }
            Report::Unavailable(failure) => self.unavailable.push(failure),
            Report::Untrusted(files) => panic!("no trust check was asked for, yet it found {files:?}"),
            Report::Background(commands) => self.background = commands,
            Report::Remark { origin, text } => self.remarks.push((origin, text)),
            Report::Woke { origin } => self.woken = Some(origin),
            Report::Rested => self.woken = None,
            Report::Lost(_) => {}
            Report::Turn(turn, progress) => return Some((turn, progress)),
        }
        None
    }

    pub async fn ready(&mut self) -> Abilities {
        while self.abilities.is_none() {
            assert_eq!(self.next().await, None);
            assert_eq!(self.unavailable, []);
        }
        self.abilities.unwrap()
    }

    pub async fn unavailable(&mut self) -> Failure {
        while self.unavailable.is_empty() {
            assert_eq!(self.next().await, None);
        }
        self.unavailable.remove(0)
    }

    /// Waits, with no turn running, until the reports have brought this about.
    pub async fn between_turns(&mut self, has_come: impl Fn(&Self) -> bool) {
        while !has_come(self) {
            assert_eq!(self.next().await, None);
        }
    }

    /// Gives it the turn that it woke up for.
    pub fn go_on(&mut self) {
        let continues = self.woken.take();
        assert!(continues.is_some());
        self.begin(Prompt { continues, ..prompt("") });
    }

    pub fn begin(&mut self, prompt: Prompt) {
        self.turn.0 += 1;
        self.heard.clear();
        self.conversation.send(Order::Prompt(Prompt { turn: self.turn, ..prompt }));
    }

    pub async fn progress(&mut self) -> Progress {
        loop {
            if let Some((turn, progress)) = self.next().await {
                assert_eq!(turn, self.turn, "{progress:?} is for another turn");
                self.heard.push(progress.clone());
                return progress;
            }
        }
    }

    /// Allows whatever is asked on the way.
    pub async fn until(&mut self, wanted: impl Fn(&Progress) -> bool) -> Progress {
        loop {
            match self.progress().await {
                progress if wanted(&progress) => return progress,
                Progress::Permission { id, .. } => self.answer(&id, Verdict::Allow),
                Progress::Ended(_) => panic!("the turn ended too soon: {:#?}", self.heard),
                _ => {}
            }
        }
    }

    /// Goes on with the turn, allowing whatever is asked, until something has happened outside it.
    pub async fn until_outside(&mut self, happened: impl Fn() -> bool) {
        tokio::select! {
            _ = self.until(|_| false) => {}
            () = eventually(happened) => {}
        }
    }

    pub async fn question(&mut self) -> (String, Action) {
        match self.until(|progress| matches!(progress, Progress::Permission { .. })).await {
            Progress::Permission { id, action, .. } => (id, action),
            _ => unreachable!(),
        }
    }

    pub fn answer(&self, id: &str, verdict: Verdict) {
        self.conversation.send(Order::Answer { turn: self.turn, id: id.to_owned(), verdict });
    }

    pub async fn end(&mut self) -> Outcome {
        match self.until(|progress| matches!(progress, Progress::Ended(_))).await {
            Progress::Ended(outcome) => outcome,
            _ => unreachable!(),
        }
    }

    pub async fn cancel(&mut self) {
        self.conversation.send(Order::Cancel { turn: self.turn });
        assert_eq!(self.end().await, Outcome::Cancelled, "{:#?}", self.heard);
    }

    /// A whole turn that must go well. Returns the reply.
    pub async fn ask(&mut self, prompt: Prompt) -> String {
        self.begin(prompt);
        assert_eq!(self.end().await, Outcome::Completed, "{:#?}", self.heard);
        self.reply()
    }

    /// A whole turn that must fail.
    pub async fn fail(&mut self, prompt: Prompt, kind: FailureKind) -> String {
        self.begin(prompt);
        match self.end().await {
            Outcome::Failed(failure) if failure.kind == kind => failure.detail,
            _ => panic!("expected {kind:?}: {:#?}", self.heard),
        }
    }

    pub fn reply(&self) -> String {
        let mut reply = String::new();
        for progress in &self.heard {
            match progress {
                Progress::Text(text) => reply.push_str(text),
                Progress::Cut { kept } => reply.truncate(*kept),
                _ => {}
            }
        }
        reply.trim().to_owned()
    }

    pub fn count(&self, wanted: impl Fn(&Progress) -> bool) -> usize {
        self.heard.iter().filter(|progress| wanted(progress)).count()
    }

    pub async fn close(self) {
        self.conversation.close().await;
    }
}

pub async fn eventually(happened: impl Fn() -> bool) {
    let deadline = std::time::Instant::now() + PATIENCE;
    while !happened() {
        assert!(std::time::Instant::now() < deadline, "it never happened");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// Whether any process has `marker` in its command line.
pub fn is_running(marker: &Path) -> bool {
    let listing = std::process::Command::new("ps").args(["-A", "-ww", "-o", "args="]).output().unwrap();
    assert!(listing.status.success());
    String::from_utf8_lossy(&listing.stdout).contains(marker.to_str().unwrap())
}
