//! Real agent CLIs as MCP clients, and their own questions to the user. Run by `./check --agents`.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::desk::{Desk, GATE_OFF, Session, assert_has};
use crate::real_agents::command;
use crate::rig::{Rig, marker};

/// What makes the mock model call one of sayso's tools.
fn calling(agent: &str, tool: &str, arguments: Value) -> String {
    marker(json!({"tool": match agent {
        "codex" => json!({"name": "exec", "args": format!("text(await tools.mcp__sayso__{tool}({arguments}))")}),
        "gemini" => json!({"name": format!("mcp_sayso_{}", tool.replace("user", "user_aloud")), "args": arguments}),
        "opencode" => json!({"name": format!("sayso_{tool}"), "args": arguments}),
        _ => json!({"name": format!("mcp__sayso__{tool}"), "args": arguments}),
    }}))
}

fn results(rig: &Rig) -> String {
    rig.requests().iter().map(|request| request["tool_result"].to_string()).collect()
}

fn add_server(rig: &Rig, desk: &Desk, flags: &[&str]) {
    let (home, sayso) = (format!("SAYSO_HOME={}", desk.home.display()), env!("CARGO_BIN_EXE_sayso"));
    let mut add = rig.native();
    let added = add.args(["mcp", "add", "sayso", "--env", &home, "--", sayso, "mcp"]).args(flags).output().unwrap();
    assert!(added.status.success(), "{added:?}");
}

fn room_with(agent: &str) -> (Desk, Rig, Session) {
    let (desk, rig) = (Desk::bare(), Rig::real(agent));
    desk.configure(&format!("{GATE_OFF}ask = false\n"));
    // Gemini starts no MCP server in a folder that it does not trust.
    rig.configure(".gemini/trustedFolders.json", json!({rig.project.to_str().unwrap(): "TRUST_FOLDER"}));
    // The room's server must take the place of one that the user has added, which here would lead nowhere.
    if ["claude", "codex"].contains(&agent) {
        add_server(&rig, &desk, &["--room", "elsewhere"]);
    }
    let chat = desk.start(command(&desk, &rig, &["chat"]), Stdio::null());
    (desk, rig, chat)
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_and_codex_ask_from_their_own_terminals() {
    let desk = Desk::new("");
    let mut chat = desk.chat();
    let runs = [("claude", ["--allowedTools=mcp__sayso", "-p"]), ("codex", ["exec", "--skip-git-repo-check"])];
    for (agent, flags) in runs {
        let rig = Rig::real(agent);
        add_server(&rig, &desk, &[]);
        let mut native = rig.native();
        native.args(flags).arg(calling(agent, "ask_user", json!({"question": "Which fruit?"})));
        let mut running = native.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        assert_has(
            chat.expect("question")["text"].as_str().unwrap().to_lowercase(),
            &format!("{agent} asks: which fruit?"),
        );
        chat.turn("a ripe kiwi");
        assert!(running.wait().unwrap().success());
        assert_has(results(&rig), "a ripe kiwi");
    }
}

/// The first question is the agent's own: no permission was asked for the tool.
fn asks_through_mcp(agent: &str, opening: &str, rig: &Rig, chat: &mut Session) {
    chat.type_in(&format!("{opening} {}", calling(agent, "ask_user", json!({"question": "Which fruit?"}))));
    let question = chat.expect("question");
    assert_eq!(question["kind"], "interview", "{question}");
    let answer = format!("kiwi number {}", question["id"].as_str().unwrap());
    chat.type_in(&answer);
    chat.expect("idle");
    assert_has(results(rig), &answer);
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_in_a_room_asks_both_ways_and_changes_phase() {
    let (desk, rig, mut chat) = room_with("claude");
    // The room does the routing, so the plugin must keep out of it.
    assert!(desk.command(&["hook", "install"]).env("HOME", &rig.home).output().unwrap().status.success());
    chat.turn("new conversation");
    asks_through_mcp("claude", "pick", &rig, &mut chat);

    let options = ["Redis", "Files"].map(|label| json!({"label": label, "description": "A store"}));
    let questions = json!([{"question": "Which store?", "header": "Store", "multiSelect": false, "options": options}]);
    chat.type_in(&format!(
        "cache it {}",
        marker(json!({"tool": {"name": "AskUserQuestion", "args": {"questions": questions}}}))
    ));
    assert_eq!(chat.expect("question")["text"], "Claude asks: Which store? Redis, or Files?");
    chat.turn("the second one");
    assert_has(results(&rig), "=\\\\\\\"Files");

    chat.turn(&format!("check it {}", calling("claude", "route", json!({"phase": "verify"}))));
    let last = rig.requests().pop().unwrap();
    assert_has(&last["model"], "sonnet");
    assert_eq!(last["effort"], "xhigh");
    asks_through_mcp("claude", "Plan it first: pick", &rig, &mut chat);
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_codex_in_a_room_asks_both_ways() {
    let (_desk, rig, mut chat) = room_with("codex");
    asks_through_mcp("codex", "pick", &rig, &mut chat);
    let questions = json!([{"title": "Which store?", "options": ["Redis", "Files"]}]);
    let script = json!({"tool": {"name": "request_user_input_async", "args": {"questions": questions}}});
    chat.type_in(&format!("cache it {}", marker(script)));
    assert_eq!(chat.expect("question")["text"], "Codex asks: Which store? Redis, or Files?");
    chat.turn("the second one");
    assert_has(&rig.requests().pop().unwrap()["prompts"], "The user answered: Files");
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_opencode_in_a_room_asks_through_mcp() {
    let (_desk, rig, mut chat) = room_with("opencode");
    asks_through_mcp("opencode", "pick", &rig, &mut chat);
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_gemini_in_a_room_asks_through_mcp_and_declares_a_phase() {
    let (_desk, rig, mut chat) = room_with("gemini");
    asks_through_mcp("gemini", "pick", &rig, &mut chat);
    chat.turn(&format!("check it {}", calling("gemini", "route", json!({"phase": "verify"}))));
    assert_has(results(&rig), "the phase verify");
    asks_through_mcp("gemini", "Plan it first: pick", &rig, &mut chat);
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_and_codex_pass_on_an_undo_that_sayso_missed() {
    for agent in ["claude", "codex"] {
        let (_desk, rig, mut chat) = room_with(agent);
        let file = rig.project.join("notes.txt");
        chat.asked(&format!("write notes {}", marker(json!({"write": file}))));
        chat.turn("yes");
        assert_has(
            chat.asked(&format!("bin all of that {}", calling(agent, "undo", json!({})))),
            "I'd delete notes.txt.",
        );
        assert!(file.exists());
        chat.turn("yes");
        assert!(!file.exists());
    }
}
