//! `chat` and `ask`, and the events that they publish.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::desk::{Desk, assert_has};

fn piped(desk: &Desk, arguments: &[&str], input: &[u8]) -> String {
    let mut sayso = desk.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    sayso.stdin.take().unwrap().write_all(input).unwrap();
    let output = sayso.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn events_have_the_documented_shape() {
    let desk = Desk::new("");
    desk.script(json!({"permission": "cargo test", "say": "Could not test."}));
    let output = piped(&desk, &["chat", "--json"], b"run the tests\n");
    let events: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let first =
        |kind: &str| events.iter().find(|event| event["type"] == kind).unwrap_or_else(|| panic!("{kind}: {output}"));
    let manual = include_str!("../../../../docs/events.md");
    for (event, seq) in events.iter().zip(1..) {
        assert_eq!((&event["seq"], &event["room"]), (&json!(seq), &json!(desk.project)));
        assert_has(manual, &format!("| `{}` |", event["type"].as_str().unwrap()));
        event.as_object().unwrap().keys().for_each(|field| assert_has(manual, &format!("`{field}`")));
    }
    assert_eq!((&events[0]["type"], &events[events.len() - 1]["type"]), (&json!("ready"), &json!("idle")));
    assert_eq!((&first("heard")["text"], &first("heard")["turn"]), (&json!("run the tests"), &json!(1)));
    assert_eq!(first("question")["options"][0], json!({"id": "yes", "label": "Yes"}));
    assert!(first("question")["id"].is_string());
    assert_eq!(
        (&first("resolved")["id"], &first("resolved")["outcome"]),
        (&first("question")["id"], &json!("declined"))
    );
    assert_eq!((&first("answer")["agent"], &first("answer")["text"]), (&json!("claude"), &json!("Could not test.")));
    assert_eq!(first("say")["turn"], 1);
    assert_eq!(desk.received("permission")[0]["answer"], "reject_once");
}

#[test]
fn piped_lines_all_run_in_one_conversation_that_is_told_once_about_listening() {
    let desk = Desk::new("");
    let output = piped(&desk, &["chat"], "\u{feff}fix the build\r\n\r\nupdate the readme".as_bytes());
    assert_eq!(output.matches("Done.").count(), 2, "{output}");
    let prompts = desk.received("prompt");
    assert_has(&prompts[0]["text"], "read aloud");
    assert_eq!((&prompts[1]["text"], &prompts[1]["session"]), (&json!("update the readme"), &prompts[0]["session"]));
}

#[test]
fn with_no_agent_installed_the_sound_check_answers_and_says_how_to_get_one() {
    let output = piped(&Desk::bare(), &["chat"], b"testing one two\n");
    assert_has(&output, "@anthropic-ai/claude-code");
    assert_eq!(output.matches("testing one two").count(), 2, "{output}");
}

#[test]
fn the_agent_starts_before_the_first_utterance() {
    let desk = Desk::new("");
    let _chat = desk.chat();
    desk.nth_received("session/new", 0);
}

#[test]
fn an_agents_escape_sequences_never_reach_the_terminal() {
    let desk = Desk::new("");
    desk.script(json!({"say": "Safe \u{1b}]0;owned\u{7} \u{1b}[2J text"}));
    for output in [piped(&desk, &["chat"], b"hello there\n"), desk.output(&["ask", "hello there"])] {
        assert!(output.contains("Safe") && !output.contains(['\u{1b}', '\u{7}']), "{output:?}");
    }
}

#[test]
fn after_a_crash_the_agent_is_restarted_for_the_next_request() {
    let desk = Desk::new("");
    let mut chat = desk.chat();
    desk.script(json!({"crash": true}));
    chat.turn("run the tests");
    assert_has(chat.texts("error").concat(), "Claude crashed");
    desk.script(json!({"say": "Back."}));
    chat.turn("run the linter");
    assert_eq!(chat.texts("answer"), ["Back."]);
}

#[test]
fn a_task_times_out_as_the_settings_say() {
    let desk = Desk::new("[timeouts]\ntask = 0.5\n");
    desk.script(json!({"work": 600}));
    assert_has(desk.complaint(&["ask", "run the tests"]), "timed out");
}

#[test]
fn a_missing_agent_brings_an_offer_of_the_default() {
    let desk = Desk::new("");
    let mut chat = desk.chat();
    chat.type_in("제미나이한테 물어봐, 빌드가 왜 느려?");
    assert_eq!(chat.expect("question")["kind"], "fallback");
    chat.turn("네");
    assert_eq!(desk.received("prompt")[0]["agent"], "claude");
    assert_has(&desk.received("prompt")[0]["text"], "빌드가 왜 느려");
}

#[test]
fn a_plan_is_made_in_the_read_only_mode_and_carried_out_in_the_usual_one() {
    let desk = Desk::new("");
    let mut chat = desk.chat();
    desk.script(json!({"permission": "touch x", "say": "PLAN_BEGIN\n1. Read it\n2. Fix it\nPLAN_END"}));
    chat.type_in("fix the build, but plan it first");
    assert_eq!(chat.expect("question")["kind"], "plan");
    desk.script(json!({}));
    chat.turn("approve");
    let modes: Vec<_> = desk.received("prompt").into_iter().map(|prompt| prompt["mode"].clone()).collect();
    assert_eq!(modes, ["read-only", "default"]);
    assert_eq!(desk.received("permission")[0]["answer"], "reject_once");
}

#[test]
fn ask_prints_only_the_answer_and_never_asks() {
    let desk = Desk::new("");
    desk.script(json!({"permission": "cargo test", "say": "Forty-two."}));
    let output = desk.run(&["ask", "what", "is", "the", "answer"]);
    assert_eq!((output.status.code(), output.stdout.as_slice()), (Some(0), b"Forty-two.\n".as_slice()));
    assert_has(String::from_utf8_lossy(&output.stderr), "Refused");
    assert_eq!(desk.received("permission")[0]["answer"], "reject_once");
    desk.script(json!({"crash": true}));
    assert_has(desk.complaint(&["ask", "again"]), "crashed");
    assert_has(desk.complaint(&["ask", "ask Gemini to review it"]), "isn't installed");
    let prompts = desk.received("prompt");
    assert_ne!(prompts[0]["session"], prompts[1]["session"]);
}
