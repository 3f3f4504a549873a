//! Specialists and routes, from the words to the model that the agent is really given.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::desk::{Desk, assert_has};

fn routing(desk: &Desk) -> Value {
    serde_json::from_str(&fs::read_to_string(desk.home.join("routing.json")).unwrap()).unwrap()
}

fn last_route(desk: &Desk) -> Value {
    let prompt = desk.received("prompt").pop().unwrap();
    json!([prompt["model"], prompt["thought_level"]])
}

fn explain(desk: &Desk, text: &str) -> Value {
    serde_json::from_str(&desk.output(&["explain", "--json", text])).unwrap()
}

#[test]
fn a_route_is_asked_about_once_and_holds_in_every_project() {
    let desk = Desk::dispatching("");
    let mut chat = desk.chat();
    chat.type_in("Have the writer update the changelog");
    let question = chat.expect("question");
    assert_eq!(
        (&question["kind"], &question["text"]),
        (&json!("route"), &json!("The writer, on Sonnet at high effort. Keep that?"))
    );
    chat.turn("keep");
    assert_eq!(last_route(&desk), json!(["sonnet", "high"]));
    assert_eq!(
        routing(&desk)["confirmed"],
        json!({"skills": {}, "agents": {"writer": "write"}, "phases": {"write": "write"}})
    );
    let usage = chat.events().into_iter().find(|event| event["type"] == "usage").unwrap();
    assert_eq!((&usage["model"], &usage["input_tokens"]), (&json!("sonnet"), &json!(100)));

    let mut elsewhere = desk.command(&["chat"]);
    elsewhere.current_dir(&desk.root);
    desk.start(elsewhere, Stdio::null()).turn("Have the writer update the readme");
    assert_eq!(last_route(&desk), json!(["sonnet", "high"]));
}

#[test]
fn this_project_only_writes_a_project_row() {
    let desk = Desk::dispatching("");
    fs::create_dir(desk.project.join(".git")).unwrap();
    fs::write(desk.project.join(".git/config"), "[remote \"origin\"]\nurl = https://me:secret@example.com/a/b.git\n")
        .unwrap();
    let mut chat = desk.chat();
    for line in ["Have the writer update the changelog", "mechanical"] {
        chat.type_in(line);
        chat.expect("question");
    }
    chat.turn("this project only");
    assert_eq!(last_route(&desk), json!(["haiku", "low"]));
    assert_eq!(routing(&desk)["projects"], json!({"example.com/a/b": {"agents": {"writer": "mechanical"}}}));
}

#[test]
fn a_file_that_has_gone_is_not_written_and_the_task_runs() {
    let desk = Desk::dispatching("");
    let mut chat = desk.chat();
    chat.type_in("Have the writer update the changelog");
    chat.expect("question");
    fs::remove_file(desk.home.join("routing.json")).unwrap();
    chat.turn("keep");
    assert_has(chat.texts("error").concat(), "routing.json");
    assert_eq!((desk.received("prompt").len(), desk.home.join("routing.json").exists()), (1, false));
}

#[test]
fn a_change_on_the_command_line_reaches_a_running_room() {
    let desk = Desk::dispatching("");
    let mut chat = desk.chat();
    desk.output(&["route", "set", "writer", "mechanical"]);
    chat.turn("Have the writer update the changelog");
    assert_eq!(last_route(&desk), json!(["haiku", "low"]));
}

#[test]
fn a_correction_teaches_the_matcher_for_good() {
    let desk = Desk::dispatching("[dispatch]\nask = false\n");
    let task = "frobnicate the quarterly widgets";
    assert_ne!(explain(&desk, task)["specialist"], "tester");
    let mut chat = desk.chat();
    chat.turn(task);
    chat.turn("no, the tester");
    assert_has(&desk.received("prompt")[1]["text"], "You are the tester");
    assert_eq!(explain(&desk, task)["specialist"], "tester");
}

#[test]
fn a_specialist_from_an_interview_is_saved_and_used() {
    let desk = Desk::dispatching("[dispatch]\ngate = 'off'\nask = false\n");
    desk.script(json!({"say": "```\n---\nname: baker\ndescription: Bakes cakes.\n---\nWeigh everything.\n```"}));
    let mut chat = desk.chat();
    for line in ["create a specialist", "It bakes", "Only cakes", "No nuts"] {
        chat.type_in(line);
        chat.expect("question");
    }
    chat.turn("yes");
    assert_has(fs::read_to_string(desk.home.join("specialists/baker.md")).unwrap(), "name: baker");
    chat.turn("have the baker make a sponge");
    assert_has(&desk.received("prompt")[1]["text"], "Weigh everything.");
}

#[test]
fn explain_gives_each_choice_and_runs_no_work() {
    let desk = Desk::new("");
    let found = explain(&desk, "ask Codex to review my last commit");
    let chosen = ["kind", "specialist", "phase", "agent", "model", "effort"].map(|field| found[field].clone());
    assert_eq!(chosen, ["task", "reviewer", "reflect", "codex", "opus", "high"]);
    assert_eq!(found["candidates"][0]["name"], "reviewer");
    assert_eq!([&explain(&desk, "stop talking")["kind"], &explain(&desk, "good morning")["kind"]], ["command", "chat"]);
    assert_has(desk.output(&["explain", "use fable to fix the build"]), "forbidden_models");
    assert!(desk.received("prompt").is_empty());
}

#[test]
fn ask_honours_a_named_model_before_its_agent_has_started() {
    let desk = Desk::dispatching("");
    desk.output(&["ask", "use haiku to fix the typo in the README"]);
    assert_eq!(last_route(&desk)[0], "haiku");
    assert!(!desk.received("prompt")[0]["text"].to_string().contains("use haiku"));
}
