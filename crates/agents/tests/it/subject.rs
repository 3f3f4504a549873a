//! An agent under test, real or fake, with what may be expected of it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use sayso_agents::{AgentSettings, Resume};
use serde_json::Value;

use crate::rig::Rig;
use crate::talk::Talk;

const FAKE_AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fake/agent.py");

pub struct Subject {
    pub rig: Rig,
    pub settings: AgentSettings,
    /// A model other than its own: as the user names it, and part of the name that the API is sent.
    pub other_model: (&'static str, &'static str),
    pub takes_effort: bool,
    pub counts_tokens: bool,
    /// It gives a failure's cause, or at least a sign of it.
    pub explains_failures: bool,
}

impl Subject {
    pub fn real(name: &str) -> Self {
        let mut subject = Self::new(Rig::real(name));
        subject.other_model = match name {
            "claude" => ("sonnet", "sonnet"),
            "gemini" => ("gemini-2.5-pro", "gemini-2.5-pro"),
            "aider" => ("openai/gpt-4.1", "gpt-4.1"),
            "openclaw" => ("mock/mock-2", "mock-2"),
            _ => subject.other_model,
        };
        subject.takes_effort = !matches!(name, "gemini" | "hermes");
        (subject.counts_tokens, subject.explains_failures) = (name != "openclaw", name != "openclaw");
        subject
    }

    /// `name` is claude, codex, cursor or command. The first three are found on PATH, as the real ones are.
    pub fn fake(name: &str) -> Self {
        let mut subject = Self::new(Rig::new(name, Vec::new()));
        let folder = subject.rig.home.join("bin");
        let program = folder.join(if name == "cursor" { "cursor-agent" } else { name });
        install(&program, &format!("exec python3 -B '{FAKE_AGENT}' {name} \"$@\""));
        let settings = &mut subject.settings;
        settings.env.insert("PATH".into(), format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        settings.command = None;
        if name == "command" {
            settings.protocol = Some(sayso_agents::Protocol::Command);
            settings.command = Some(vec![program.display().to_string()]);
            settings.model_args = Some(vec!["--model={model}".into()]);
            settings.effort_args = Some(vec!["--effort={effort}".into()]);
            settings.read_only_args = Some(vec!["--read-only".into()]);
        }
        subject.counts_tokens = matches!(name, "claude" | "codex");
        subject
    }

    fn new(rig: Rig) -> Self {
        let settings = AgentSettings { command: Some(rig.command.clone()), env: rig.env.clone(), ..Default::default() };
        let other_model = ("mock-2", "mock-2");
        Self { rig, settings, other_model, takes_effort: true, counts_tokens: true, explains_failures: true }
    }

    pub fn open(&self, resume: Resume) -> Talk {
        Talk::open(&self.rig.name, &self.settings, &self.rig.project, resume)
    }

    /// Claude knows of usage limits only when it is signed in to a subscription.
    pub fn open_as_subscriber(&self) -> Talk {
        let mut settings = self.settings.clone();
        if let Some(dummy) = settings.env.remove("ANTHROPIC_API_KEY") {
            settings.env.insert("CLAUDE_CODE_OAUTH_TOKEN".into(), dummy);
        }
        Talk::open(&self.rig.name, &settings, &self.rig.project, Resume::Fresh)
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.rig.project.join(name)
    }

    /// The main request that held `words`. Side requests, such as for a title, are much shorter.
    pub fn request_with(&self, words: &str) -> Value {
        let has_words = |request: &Value| request["body"].to_string().contains(words);
        let requests: Vec<Value> = self.rig.requests().into_iter().filter(has_words).collect();
        let size = |request: &&Value| request["body"].to_string().len();
        let largest = requests.iter().map(|request| size(&request)).max();
        let largest = largest.unwrap_or_else(|| panic!("{words:?} never reached the model"));
        requests.iter().find(|request| size(request) * 2 > largest).unwrap().clone()
    }

    pub fn sent_with(&self, words: &str) -> String {
        self.request_with(words)["body"].to_string()
    }
}

/// Writes a shell script. It is copied into place, because a file that this process had open for writing while another
/// test forked cannot be run until that child has gone.
pub fn install(program: &Path, script: &str) {
    let draft = program.with_extension("draft");
    fs::create_dir_all(program.parent().unwrap()).unwrap();
    fs::write(&draft, format!("#!/bin/sh\n{script}\n")).unwrap();
    assert!(std::process::Command::new("cp").args([&draft, program]).status().unwrap().success());
    fs::set_permissions(program, fs::Permissions::from_mode(0o755)).unwrap();
}
