//! Leaving a terminal and coming back to it.

mod process;
mod rooms;
mod voice;

use std::process::Command;

use serde_json::{Value, json};

use crate::desk::{Desk, eventually, wait_for_end_of};
use crate::terminal::Terminal;

/// With no microphone the page is served, and tests must not share its port.
const ANY_PORT: &str = "[web]\nlisten = '127.0.0.1:0'\n";

pub fn desk() -> Desk {
    Desk::new(ANY_PORT)
}

/// What `sayso status` says of each room that runs.
fn running(desk: &Desk) -> Vec<Value> {
    let status: Value = serde_json::from_str(&desk.output(&["status", "--json"])).unwrap();
    status["rooms"].as_array().unwrap().iter().map(|room| room["running"].clone()).filter(Value::is_object).collect()
}

fn host(desk: &Desk) -> String {
    running(desk)[0]["pid"].to_string()
}

/// Returns once the agent has the request. It works until [`finish`].
fn set_to_work(desk: &Desk, terminal: &mut Terminal, request: &str) {
    desk.script(json!({"until": desk.root.join("finish"), "say": "The parser is mended."}));
    terminal.type_in(request);
    eventually("the prompt", || desk.prompts().into_iter().find(|prompt| prompt.contains(request)));
}

fn finish(desk: &Desk) {
    std::fs::write(desk.root.join("finish"), "").unwrap();
}

fn signal(name: &str, pid: &str) {
    assert!(Command::new("kill").args([name, pid]).status().unwrap().success());
}

fn kill_9(pid: &str) {
    signal("-KILL", pid);
    wait_for_end_of(pid);
}
