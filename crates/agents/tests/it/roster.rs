//! Settings, profiles and finding programs.

use std::collections::BTreeMap;
use std::path::Path;

use sayso_agents::{AgentSettings, Resume, Roster};
use sayso_core::agent::{FailureKind, Profile};
use sayso_core::language::Language;
use serde_json::{Value, json};

use crate::subject::install;
use crate::talk::{Talk, prompt, roster};

pub fn settings(table: Value) -> AgentSettings {
    serde_json::from_value(table).unwrap()
}

fn profile(name: &str, table: Value, project: &Path) -> Profile {
    roster(name, &settings(table)).profiles(project).into_iter().find(|profile| profile.name == name).unwrap()
}

#[test]
fn the_users_agents_come_after_the_eight_and_before_echo() {
    let roster = roster("mine", &settings(json!({"protocol": "acp", "command": ["mine"]})));
    let names: Vec<String> = roster.profiles(Path::new("/")).into_iter().map(|profile| profile.name).collect();
    assert_eq!(names.join(" "), "claude codex gemini opencode openclaw aider cursor hermes mine echo");
}

#[test]
fn an_override_keeps_the_names_of_the_built_in() {
    let table = json!({"protocol": "acp", "command": ["sh"], "aliases": ["helper"]});
    let aider = profile("aider", table, Path::new("/"));
    assert_eq!((aider.label.as_str(), aider.label_in(Language::Korean)), ("Aider", "에이더"));
    assert!(["에이더", "helper"].iter().all(|alias| aider.aliases.contains(&(*alias).to_owned())));
    assert!(aider.installed && aider.abilities.asks_first);
}

#[test]
fn a_bad_table_is_named_with_its_fix() {
    let cases = [
        ("mine", json!({"protocol": "acp"}), "needs a command"),
        ("mine", json!({"command": ["x"]}), "needs a protocol"),
        ("claude", json!({"command": []}), "empty command"),
        ("claude", json!({"protocol": "acp"}), "also needs the command"),
        ("codex", json!({"read_only_args": ["-r"]}), "read_only_args"),
        ("my agent", json!({"protocol": "acp", "command": ["x"]}), "not a usable name"),
    ];
    for (name, table, fix) in cases {
        let error = Roster::new(&BTreeMap::from([(name.to_owned(), settings(table))])).err().unwrap().to_string();
        assert!(error.starts_with("[agents.") && error.contains(name) && error.contains(fix), "{error}");
    }
}

#[test]
fn programs_are_found_quoted_under_home_and_relative_to_the_project() {
    let project = tempfile::tempdir().unwrap();
    let folder = project.path().join("my tools");
    install(&folder.join("agent"), "true");
    let cases = [
        ("my tools/agent", "/nowhere", true),
        ("\"./my tools/agent\"", "/nowhere", true),
        ("'~/agent'", "/nowhere", true),
        ("agent", folder.to_str().unwrap(), true),
        ("agent", "my tools:.", false),
        ("my tools/agent.draft", "/nowhere", false),
        ("./my tools", "/nowhere", false),
    ];
    for (program, path, installed) in cases {
        let table = json!({"protocol": "command", "command": [program], "env": {"PATH": path, "HOME": folder}});
        assert_eq!(profile("mine", table, project.path()).installed, installed, "{program} on {path}");
    }
}

#[tokio::test]
async fn each_built_in_gets_its_flags_only_when_the_command_runs_it() {
    let cases = [
        ("openclaw", json!(["./openclaw"]), "acp"),
        ("openclaw", json!(["./openclaw", "acp", "--verbose"]), "acp --verbose"),
        ("hermes", json!(["./ssh", "box", "hermes"]), "box hermes acp"),
        ("hermes", json!(["./ssh", "box", "/opt/hermes", "acp"]), "box /opt/hermes acp"),
        ("gemini", json!(["./other", "gemini", "folder"]), "gemini folder"),
        ("codex", json!(["./codex"]), "app-server"),
        ("codex", json!(["./codex", "app-server"]), "app-server"),
    ];
    for (name, command, arguments) in cases {
        let project = tempfile::tempdir().unwrap();
        install(&project.path().join(command[0].as_str().unwrap()), "echo \"<$*>\" >&2; exit 1");
        let mut talk = Talk::open(name, &settings(json!({"command": command})), project.path(), Resume::Fresh);
        let failure = talk.unavailable().await;
        // Codex is also given our hook, whose address differs each time.
        let given = failure.detail.split(['>', '\n']).next().unwrap().split(" -c hooks.").next().unwrap();
        assert_eq!(given, format!("<{arguments}"), "{command}: {failure:?}");
    }
}

#[tokio::test]
async fn a_missing_agent_is_reported_and_tried_again_with_each_prompt() {
    let project = tempfile::tempdir().unwrap();
    let table = settings(json!({"protocol": "command", "command": ["./later"]}));
    let mut talk = Talk::open("mine", &table, project.path(), Resume::Fresh);
    assert_eq!(talk.unavailable().await.kind, FailureKind::NotInstalled);
    assert!(talk.fail(prompt("hello"), FailureKind::NotInstalled).await.contains("./later"));
    install(&project.path().join("later"), "echo Here.");
    assert_eq!(talk.ask(prompt("hello")).await, "Here.");
}

#[tokio::test]
async fn echo_repeats_the_words_and_nothing_else() {
    let mut talk = Talk::open("echo", &AgentSettings::default(), Path::new("/"), Resume::Session("old".into()));
    assert_eq!(talk.ask(prompt("/testing, 하나 둘")).await, "/testing, 하나 둘");
}

#[test]
fn the_native_command_is_safe_to_paste() {
    let roster = roster("work", &settings(json!({"protocol": "claude", "command": ["claude"]})));
    let command = |agent, session| roster.native_resume_command(agent, session);
    assert_eq!(command("work", "abc-1").unwrap(), "claude --resume abc-1");
    assert_eq!(command("codex", "a; rm b").unwrap(), "codex resume 'a; rm b'");
    assert_eq!((command("echo", "x"), command("nobody", "x")), (None, None));
}
