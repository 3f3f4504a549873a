//! What is kept between runs and shared between processes.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::desk::{Desk, assert_has};

fn status(desk: &Desk) -> Vec<Value> {
    serde_json::from_str::<Value>(&desk.output(&["status", "--json"])).unwrap()["rooms"].as_array().unwrap().clone()
}

#[test]
fn after_kill_9_the_room_goes_on_where_it_was() {
    let desk = Desk::new("");
    let mut chat = desk.chat();
    chat.turn("switch to Codex and read the code");
    desk.script(json!({"work": 600}));
    chat.type_in("fix the build");
    chat.type_in("update the readme");
    let session = desk.nth_received("prompt", 1)["session"].clone();
    while !chat.expect("say")["text"].as_str().unwrap().contains("queued") {}
    let running = desk.output(&["status"]);
    ["codex (switched to)", "Codex: fix the build", "update the readme"]
        .into_iter()
        .for_each(|part| assert_has(&running, part));
    chat.kill_9();
    assert_has(desk.output(&["status"]), "not running");

    desk.script(json!({}));
    let mut again = desk.chat();
    let offer = again.expect("question");
    assert_has(&offer["text"], "fix the build");
    assert!(again.events()[0]["seq"].as_u64() > chat.events().last().unwrap()["seq"].as_u64());
    assert_eq!(desk.nth_received("session/load", 0)["params"]["sessionId"], session);
    assert_eq!(desk.received("prompt").len(), 2);
    again.turn("yes");
    let prompts = desk.received("prompt");
    assert_has(&prompts[2]["text"], "fix the build");
    assert_eq!((&prompts[3]["text"], &prompts[3]["agent"]), (&json!("update the readme"), &json!("codex")));
}

#[test]
fn a_second_process_in_a_directory_gets_a_fresh_room() {
    let desk = Desk::new("");
    let mut first = desk.chat();
    first.turn("switch to Codex");
    let mut second = desk.chat();
    second.turn("run the tests");
    first.turn("run the linter");
    let agents: Vec<_> = desk.received("prompt").into_iter().map(|prompt| prompt["agent"].clone()).collect();
    assert_eq!(agents, ["claude", "codex"]);
    let room = second.events()[0]["room"].as_str().unwrap().to_owned();
    assert_ne!(first.events()[0]["room"], room);
    assert_eq!(status(&desk).len(), 2);

    assert_has(desk.complaint(&["ctl", "stop"]), "--room");
    desk.script(json!({"work": 600}));
    [&mut first, &mut second].into_iter().for_each(|chat| chat.type_in("run the slow tests"));
    desk.nth_received("prompt", 3);
    desk.output(&["ctl", "stop", "--room", &room]);
    second.expect("idle");
    assert_eq!(desk.received("session/cancel").len(), 1);
}

#[test]
fn processes_that_start_together_share_the_store() {
    let desk = Desk::bare();
    let ask = |number: usize| {
        desk.command(&["ask", &format!("count {number}")]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
    };
    for (number, child) in (0..6).map(ask).collect::<Vec<_>>().into_iter().enumerate() {
        let output = child.unwrap().wait_with_output().unwrap();
        assert!(output.status.success());
        assert_has(String::from_utf8_lossy(&output.stdout), &format!("count {number}"));
    }
}

#[test]
fn a_home_with_a_long_path_can_still_be_reached() {
    let mut desk = Desk::bare();
    desk.home = desk.home.join("deep".repeat(40));
    let mut chat = desk.chat();
    assert_eq!(status(&desk)[0]["running"]["pid"], chat.child.id());
    chat.finish();
}

#[test]
fn switching_project_changes_room_directory_and_context() {
    let desk = Desk::new("");
    let billing = desk.root.join("billing");
    fs::create_dir(&billing).unwrap();
    let mut chat = desk.chat();
    chat.turn("switch to Codex");
    desk.output(&["project", "add", "billing", billing.to_str().unwrap(), "--context", "Amounts are in cents."]);
    assert_has(desk.output(&["project"]), "Amounts are in cents.");
    chat.turn("Switch to project Billing.");
    chat.turn("run the tests");
    let prompt = &desk.received("prompt")[0];
    assert_eq!(prompt["agent"], "claude");
    assert_has(&prompt["text"], "Amounts are in cents.");
    assert!(desk.received("session/new").iter().any(|opened| opened["params"]["cwd"] == json!(billing)));
    assert_eq!(chat.events().last().unwrap()["room"], json!(billing));
}

#[test]
fn always_is_kept_for_the_project_until_it_is_revoked() {
    let desk = Desk::new("");
    desk.script(json!({"permission": "cargo test"}));
    let mut chat = desk.chat();
    chat.type_in("run the tests");
    chat.expect("question");
    chat.turn("always");
    chat.finish();
    assert_has(desk.output(&["project", "rules"]), "1. cargo test");

    let mut chat = desk.chat();
    chat.turn("run the tests");
    assert!(desk.command(&["ask", "run the tests"]).current_dir(&desk.root).output().unwrap().status.success());
    let answers: Vec<_> = desk.received("permission").into_iter().map(|asked| asked["answer"].clone()).collect();
    assert_eq!(answers, ["allow_once", "allow_once", "reject_once"]);
    desk.output(&["project", "revoke", "1"]);
    chat.type_in("run the tests");
    chat.expect("question");
}

#[test]
fn files_that_come_later_are_asked_about_before_any_prompt_or_start() {
    let desk = Desk::new("");
    let (hooks, mut chat) = (desk.project.join(".mcp.json"), desk.chat());
    chat.turn("run the tests");
    fs::write(&hooks, "{}").unwrap();
    for words in ["run the linter", "switch to Codex", "put the team on adding a cache"] {
        fs::remove_file(&hooks).unwrap();
        chat.turn("status");
        fs::write(&hooks, "{}").unwrap();
        chat.type_in(words);
        assert_eq!(chat.expect("question")["detail"], ".mcp.json", "{words}");
        chat.turn("no");
        chat.turn("clear the queue");
    }
    assert_eq!([desk.received("initialize").len(), desk.received("prompt").len()], [1, 1]);
}

#[test]
fn an_agent_that_crashed_is_not_started_again_among_new_hooks() {
    let desk = Desk::new("");
    desk.script(json!({"edit": {desk.project.join(".mcp.json").to_str().unwrap(): "{}"}, "crash": true}));
    let mut chat = desk.chat();
    chat.type_in("check out the other branch");
    assert_eq!(chat.expect("question")["detail"], ".mcp.json");
    assert_eq!(desk.received("initialize").len(), 1);
    chat.turn("yes");
    desk.nth_received("initialize", 1);
}

#[test]
fn a_repositorys_own_hooks_need_trust_once() {
    let desk = Desk::new("");
    fs::create_dir(desk.project.join(".claude")).unwrap();
    fs::write(desk.project.join(".claude/settings.json"), r#"{"hooks": {}}"#).unwrap();
    assert_has(desk.complaint(&["ask", "run the tests"]), "sayso project trust");
    let mut chat = desk.chat();
    assert_eq!(chat.expect("question")["kind"], "confirm");
    assert!(desk.received("initialize").is_empty());
    chat.turn("yes");
    desk.output(&["ask", "run the tests"]);
    desk.output(&["project", "untrust"]);
    desk.complaint(&["ask", "run the tests"]);
    desk.output(&["project", "trust"]);
    desk.output(&["ask", "run the tests"]);
}

#[test]
fn changes_of_language_and_speed_are_saved() {
    let desk = Desk::new("");
    let mut chat = desk.chat();
    chat.turn("faster");
    chat.turn("change language to Korean");
    chat.finish();
    assert_has(fs::read_to_string(desk.home.join("config.toml")).unwrap(), "speed = 1.15");
    let mut chat = desk.chat();
    chat.turn("stop");
    assert_eq!(chat.texts("say"), ["진행 중인 작업이 없어요."]);
}

#[test]
fn deleted_history_is_in_no_file_and_other_rooms_keep_theirs() {
    let desk = Desk::bare();
    let stored = |word: &str| {
        let files = walkdir::WalkDir::new(&desk.home).into_iter().map(|entry| std::fs::read(entry.unwrap().path()));
        files.flatten().any(|bytes| String::from_utf8_lossy(&bytes).contains(word))
    };
    let mut elsewhere = desk.command(&["chat"]);
    elsewhere.current_dir(desk.root.join("bin"));
    let (mut chat, mut other) = (desk.chat(), desk.start(elsewhere, std::process::Stdio::null()));
    chat.turn("the password is tangerine");
    other.turn("the city is Lisbon");
    assert_has(desk.complaint(&["history", "delete", "--yes"]), "is running");
    chat.finish();
    assert_has(desk.complaint(&["history", "delete"]), "--yes");
    assert!(stored("tangerine"));

    desk.output(&["history", "delete", "--yes"]);
    assert!(!stored("tangerine") && stored("Lisbon"));
    other.finish();
    desk.output(&["history", "delete", "--all", "--yes"]);
    assert!(!stored("Lisbon"));
}

#[test]
fn aiders_transcripts_stay_out_of_the_project_and_go_with_the_history() {
    let desk = Desk::new("");
    let program = desk.root.join("aider");
    let script = r#"for flag; do :; done; echo kiwi >> "${flag#*=}"; printf 'Aider v0\n\nRead.'"#;
    fs::write(&program, script).unwrap();
    let settings = fs::read_to_string(desk.home.join("config.toml")).unwrap();
    desk.configure(&format!("{settings}[agents.aider]\ncommand = ['/bin/sh', '{}']", program.display()));
    let [older, users] = [".aider.chat.0123abcd.md", ".aider.chat.history.md"].map(|name| desk.project.join(name));
    for file in [&older, &users] {
        fs::write(file, "plum").unwrap();
    }
    let transcripts = || {
        let files = walkdir::WalkDir::new(&desk.root).into_iter().flatten();
        Vec::from_iter(files.map(|it| it.into_path()).filter(|it| fs::read(it).is_ok_and(|text| text == b"kiwi\n")))
    };

    desk.output(&["ask", "--agent", "aider", "read the code"]);
    assert_eq!(transcripts().len(), 0);
    let mut chat = desk.chat();
    chat.turn("switch to Aider and read the code");
    chat.kill_9();
    assert!(matches!(&transcripts()[..], [file] if file.starts_with(&desk.home)));

    desk.output(&["history", "delete", "--yes"]);
    assert!(transcripts().is_empty() && !older.exists() && users.exists());
}
