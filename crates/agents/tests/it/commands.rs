//! How the prompt reaches a plain command, and what comes back.

use sayso_agents::Resume;
use sayso_core::agent::{FailureKind, Prompt};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::roster::settings;
use crate::subject::install;
use crate::talk::{INSTRUCTIONS, RECAP, Talk, is_running, prompt, read_only};

const AWKWARD: &str = "it's $(touch pwned); `touch pwned` \"{prompt}\" *";

fn open(command: Value) -> (TempDir, Talk) {
    let project = tempfile::tempdir().unwrap();
    // Like the real one, it hands its arguments to a shell.
    install(&project.path().join("ssh"), "shift; exec sh -c \"$*\"");
    let talk = Talk::open(
        "mine",
        &settings(json!({"protocol": "command", "command": command})),
        project.path(),
        Resume::Fresh,
    );
    (project, talk)
}

#[tokio::test]
async fn the_prompt_arrives_unchanged_by_any_way_and_standard_input_ends() {
    let ways = [
        json!(["cat"]),
        json!(["sh", "-c", "cat; printf %s \"$1\"", "sh", "{prompt}"]),
        json!(["./ssh", "box", "printf", "%s", "{prompt}"]),
    ];
    for command in ways {
        let (project, mut talk) = open(command);
        for _ in 0..2 {
            assert_eq!(talk.ask(prompt(AWKWARD)).await, format!("{INSTRUCTIONS}\n\n{RECAP}\n\n{AWKWARD}"));
        }
        assert!(!project.path().join("pwned").exists());
    }
}

#[tokio::test]
async fn a_prompt_larger_than_a_pipe_does_not_deadlock() {
    let (_project, mut talk) = open(json!(["cat"]));
    let text = "말".repeat(300_000);
    assert!(talk.ask(Prompt { recap: None, ..prompt(&*text) }).await.ends_with(&text));
}

#[tokio::test]
async fn a_failure_carries_the_end_of_a_flood_of_error_output() {
    let (_project, mut talk) = open(json!(["sh", "-c", "yes noise | head -c 5000000 >&2; echo the cause >&2; exit 3"]));
    let detail = talk.fail(prompt("go"), FailureKind::Crashed).await;
    assert!(detail.ends_with("the cause\n(exit status: 3)") && detail.len() <= 4096, "{detail}");
}

#[tokio::test]
async fn an_endless_reply_is_cut_off_and_its_writer_ended() {
    let (project, mut talk) = open(json!(["sh", "-c", "exec yes \"$PWD\""]));
    assert!(talk.fail(prompt("go"), FailureKind::Other).await.contains("cut off"));
    assert!(talk.reply().len() < 3 << 20 && !is_running(project.path()));
}

#[tokio::test]
async fn a_server_that_holds_the_pipes_neither_holds_the_turn_nor_dies_with_it() {
    let server = "sh -c 'until [ -e go ]; do sleep 0.05; done; head -c 1000000 /dev/zero && : > alive'";
    let (project, mut talk) = open(json!(["sh", "-c", format!("{server} & printf 'Started \\377.'")]));
    assert_eq!(talk.ask(prompt("go")).await, "Started \u{fffd}.");
    std::fs::write(project.path().join("go"), "").unwrap();
    crate::talk::eventually(|| project.path().join("alive").exists()).await;
}

#[tokio::test]
async fn without_read_only_arguments_it_is_not_run_for_a_read_only_turn() {
    let (project, mut talk) = open(json!(["touch", "ran"]));
    talk.fail(read_only("plan"), FailureKind::NoReadOnly).await;
    assert!(!project.path().join("ran").exists());
}
