//! No agent, and nothing that a stopped turn started, is left behind.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::desk::{Desk, eventually};

/// Whether a live process has this in its command line.
fn is_running(marker: &str) -> bool {
    let listed = Command::new("ps").args(["-A", "-ww", "-o", "args="]).output().unwrap();
    String::from_utf8_lossy(&listed.stdout).contains(marker)
}

/// Has the agent leave a command running that ignores SIGTERM. Returns what its command line holds.
fn leave_running(desk: &Desk, name: &str, work: u32) -> String {
    let script = desk.root.join(name);
    std::fs::write(&script, "trap '' TERM; : > \"$0.started\"; sleep 600; :").unwrap();
    desk.script(json!({"run": format!("sh {} &", script.display()), "work": work}));
    script.display().to_string()
}

fn wait_for_start_of(command: &str) {
    eventually("the command to start", || Path::new(&format!("{command}.started")).exists().then_some(()));
}

#[test]
fn stop_ends_this_turns_commands_but_not_an_earlier_turns() {
    let desk = Desk::new("");
    let mut chat = desk.chat();
    let server = leave_running(&desk, "server", 0);
    chat.turn("start the dev server");
    wait_for_start_of(&server);
    let straggler = leave_running(&desk, "straggler", 600);
    chat.type_in("run the slow tests");
    wait_for_start_of(&straggler);
    chat.turn("stop");
    eventually("the command to end", || (!is_running(&straggler)).then_some(()));
    desk.script(json!({}));
    chat.turn("update the readme");
    assert!(is_running(&server));
}

#[test]
fn nothing_outlives_sayso_however_it_ends() {
    for signal in ["-KILL", "-TERM", "-INT", "-HUP"] {
        let desk = Desk::new("");
        let straggler = leave_running(&desk, "straggler", 600);
        let mut chat = desk.chat();
        chat.type_in("run the slow tests");
        wait_for_start_of(&straggler);
        assert!(Command::new("kill").args([signal, &chat.child.id().to_string()]).status().unwrap().success());
        eventually("sayso to end", || chat.child.try_wait().unwrap());
        eventually(&format!("everything to end on {signal}"), || {
            (!is_running(desk.root.to_str().unwrap())).then_some(())
        });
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
