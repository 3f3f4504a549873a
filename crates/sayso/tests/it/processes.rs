//! No agent, and nothing that a stopped turn started, is left behind.

use std::process::Command;

use serde_json::json;

use crate::desk::{Desk, eventually};

/// Whether a live process has this in its command line.
fn is_running(marker: &str) -> bool {
    let listed = Command::new("ps").args(["-A", "-ww", "-o", "args="]).output().unwrap();
    String::from_utf8_lossy(&listed.stdout).contains(marker)
}

#[test]
fn stop_ends_this_turns_commands_but_not_an_earlier_turns() {
    let desk = Desk::new("");
    let [server, straggler] = ["server", "straggler"].map(|name| desk.root.join(name));
    let mut chat = desk.chat();
    desk.script(json!({"orphan": server}));
    chat.turn("start the dev server");
    desk.script(json!({"orphan": straggler, "work": 600}));
    chat.type_in("run the slow tests");
    eventually("the command to start", || is_running(straggler.to_str().unwrap()).then_some(()));
    chat.turn("stop");
    eventually("the command to end", || (!is_running(straggler.to_str().unwrap())).then_some(()));
    eventually("the server to write its file", || server.exists().then_some(()));
    assert!(!straggler.exists());
}

#[test]
fn nothing_outlives_sayso_however_it_ends() {
    for signal in ["-KILL", "-TERM", "-INT", "-HUP"] {
        let desk = Desk::new("");
        let straggler = desk.root.join("straggler");
        desk.script(json!({"orphan": straggler, "work": 600}));
        let mut chat = desk.chat();
        chat.type_in("run the slow tests");
        eventually("the command to start", || is_running(straggler.to_str().unwrap()).then_some(()));
        assert!(Command::new("kill").args([signal, &chat.child.id().to_string()]).status().unwrap().success());
        eventually("sayso to end", || chat.child.try_wait().unwrap());
        eventually("everything to end", || (!is_running(desk.root.to_str().unwrap())).then_some(()));
        assert!(!straggler.exists(), "{signal}");
    }
}

#[test]
fn an_idle_agent_is_shut_down_and_resumed_without_speaking_its_history() {
    let desk = Desk::new("[timeouts]\nidle_agent = 0.2\n");
    let mut chat = desk.chat();
    let codex = format!("codex {}", desk.home.display());
    for _ in 0..3 {
        chat.turn("ask Codex to review it");
        eventually("Codex to be shut down", || (!is_running(&codex)).then_some(()));
    }
    assert_eq!(desk.received("session/load").len(), 2);
    assert_eq!(chat.texts("answer"), ["Done."; 3]);
}
