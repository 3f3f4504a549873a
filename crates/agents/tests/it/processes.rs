//! Nothing outlives the program that opened the agent.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use sayso_agents::Resume;
use serde_json::json;

use crate::roster::settings;
use crate::subject::install;
use crate::talk::{Talk, eventually, is_running, prompt};

/// Makes the test executable stand in for sayso, with an agent at work in the folder that it names.
pub const HOST_VARIABLE: &str = "SAYSO_TEST_HOST";

/// An agent that ignores every polite signal, as does a child of its that has left it and cleared its environment.
const STUBBORN: &str = r#"trap '' TERM INT HUP
(python3 -c 'import os, sys; os.setsid(); os.execve("/bin/sh", ["sh", "-c", ": > $0; sleep 600; :", sys.argv[1]], {})' \
    "$PWD/started" &)
sleep 600; :"#;

fn at_work(project: &Path) -> Talk {
    let table = settings(json!({"protocol": "command", "command": [project.join("agent")]}));
    let mut talk = Talk::open("mine", &table, project, Resume::Fresh);
    talk.begin(prompt("work"));
    talk
}

fn project() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().canonicalize().unwrap();
    install(&project.join("agent"), STUBBORN);
    (folder, project)
}

pub fn be_the_host(project: &Path) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async { at_work(project).end().await });
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux lets a supervisor adopt an orphan in a new session")]
async fn nothing_survives_kill_9_of_the_whole_process_group() {
    let (_folder, project) = project();
    let mut host = Command::new(std::env::current_exe().unwrap());
    let mut host = host.env(HOST_VARIABLE, &project).stdin(Stdio::null()).process_group(0).spawn().unwrap();
    eventually(|| project.join("started").exists()).await;
    assert!(is_running(&project.join("agent")) && is_running(&project.join("started")));

    // SAFETY: `kill` takes no pointers, and the group is the one made above.
    unsafe { libc::kill(-(host.id() as i32), libc::SIGKILL) };
    host.wait().unwrap();
    eventually(|| !is_running(&project)).await;
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux lets a supervisor adopt an orphan in a new session")]
async fn dropping_a_conversation_ends_everything() {
    let (_folder, project) = project();
    let talk = at_work(&project);
    eventually(|| project.join("started").exists()).await;
    drop(talk);
    eventually(|| !is_running(&project)).await;
}

#[tokio::test]
async fn an_agent_is_out_of_reach_of_the_terminal_and_its_signals_work() {
    let project = tempfile::tempdir().unwrap();
    let report = "import os, signal; print(os.getsid(0), signal.getsignal(signal.SIGTERM) == signal.SIG_DFL)";
    let table = settings(json!({"protocol": "command", "command": ["python3", "-c", report]}));
    let reply = Talk::open("mine", &table, project.path(), Resume::Fresh).ask(prompt("")).await;
    let (session, default_signals) = reply.split_once(' ').unwrap();
    // SAFETY: `getsid` takes no pointers.
    assert_ne!(session.parse::<i32>().unwrap(), unsafe { libc::getsid(0) });
    assert_eq!(default_signals, "True");
}
