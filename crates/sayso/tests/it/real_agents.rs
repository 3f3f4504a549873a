//! The main job, with nothing faked but the model's API. Run by `./check --agents`.

use serde_json::json;

use crate::desk::{Desk, GATE_OFF, assert_has};
use crate::rig::{Rig, marker};
use crate::sound::{Call, assert_heard, floor, voice};

const REQUEST: &str = "Write the notes for the next release.";
const ANSWER: &str = "I have written the notes. They cover every change that we made this week.";

/// sayso finds the agent on its PATH, and passes on the environment that aims it at the mock.
pub fn command(desk: &Desk, rig: &Rig, arguments: &[&str]) -> std::process::Command {
    let program = std::path::Path::new(&rig.command[0]);
    let _ = std::os::unix::fs::symlink(program, desk.root.join("bin").join(&rig.name));
    let mut command = desk.command(arguments);
    command.envs(&rig.env).current_dir(&rig.project);
    command.env("PATH", format!("{}:{}", desk.root.join("bin").display(), rig.env["PATH"]));
    command.args(["--agent", &rig.name]);
    command
}

fn a_spoken_request_and_a_spoken_yes_write_a_file(agent: &str) {
    let _floor = floor();
    let request = voice(REQUEST);
    let (desk, rig) = (Desk::bare(), Rig::real(agent));
    desk.configure(&format!("{GATE_OFF}[speech]\ncues = false\n"));
    let file = rig.project.join("notes.txt");
    rig.script(json!({"write": file, "content": "hello\n", "say": ANSWER}));
    let mut call = Call::with(&desk, command(&desk, &rig, &["talk", "--pipe"]), 0.0);

    call.speak(&request);
    let question = call.session.expect("question");
    assert_eq!(question["kind"], "permission");
    assert_has(&question["text"], "notes");
    assert_has(&question["detail"], "+hello");
    call.hear_out("Shall I let it?");
    assert_heard(call.played(), question["text"].as_str().unwrap());
    assert!(!file.exists());

    assert_eq!(call.answer("Yes."), "yes");
    assert_eq!(call.session.expect("answer")["agent"], agent);
    call.session.expect("idle");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "hello\n");
    assert_heard(call.played(), ANSWER);
    let (requests, heard) = (rig.requests(), call.session.texts("heard"));
    assert_heard(&heard[0], REQUEST);
    assert!(requests.iter().any(|request| request["prompts"].to_string().contains(&heard[0])));
    assert!(requests.iter().any(|request| request["body"].to_string().contains("read aloud")));
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_by_voice() {
    a_spoken_request_and_a_spoken_yes_write_a_file("claude");
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_codex_by_voice() {
    a_spoken_request_and_a_spoken_yes_write_a_file("codex");
}

fn an_edit_and_a_command_are_explained_by_their_tool_events_and_undone(agent: &str) {
    let (desk, rig) = (Desk::bare(), Rig::real(agent));
    desk.configure(GATE_OFF);
    crate::undo::make_repository(&rig.project, &desk.root.join("bin"));
    let mut chat = desk.start(command(&desk, &rig, &["chat"]), std::process::Stdio::null());
    let file = rig.project.join("notes.txt");
    for script in [json!({"write": file}), json!({"shell": "echo hello > notes.txt"})] {
        rig.script(script);
        chat.type_in(REQUEST);
        let question = chat.expect("question");
        chat.turn(question["options"][0]["id"].as_str().unwrap());
        assert!(file.exists());
        chat.type_in("undo that");
        assert_has(&chat.expect("question")["text"], "next release. I'd delete notes.txt.");
        chat.turn("yes");
        assert!(!file.exists());
    }
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_and_codex_turns_are_undone() {
    ["claude", "codex"].into_iter().for_each(an_edit_and_a_command_are_explained_by_their_tool_events_and_undone);
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_gemini_by_voice() {
    a_spoken_request_and_a_spoken_yes_write_a_file("gemini");
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_conversations_go_both_ways_between_sayso_and_its_own_terminal() {
    let (desk, rig) = (Desk::bare(), Rig::real("claude"));
    desk.configure(GATE_OFF);
    assert!(rig.native().args(["-p", "the password is tangerine"]).output().unwrap().status.success());
    let mut chat = desk.start(command(&desk, &rig, &["chat"]), std::process::Stdio::null());
    chat.turn("Continue my last Claude conversation");
    chat.turn(&format!("and the city is Lisbon {}", marker(json!({"say": "Noted."}))));
    assert_eq!(chat.texts("answer"), ["Noted."]);
    assert_has(&rig.requests().last().unwrap()["prompts"], "tangerine");
    chat.finish();

    let status = desk.output(&["status"]);
    let session = status.split_once("claude --resume ").expect(&status).1.split_whitespace().next().unwrap();
    assert!(rig.native().args(["--resume", session, "-p", "where was it?"]).output().unwrap().status.success());
    assert_has(&rig.requests().last().unwrap()["prompts"], "Lisbon");
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_runs_a_specialist_on_the_model_and_effort_of_its_row() {
    let (desk, rig) = (Desk::bare(), Rig::real("claude"));
    let mut chat = desk.start(command(&desk, &rig, &["chat"]), std::process::Stdio::null());
    chat.type_in("Have the explorer find the config loader");
    assert_has(&chat.expect("question")["text"], "Sonnet");
    chat.turn("keep");
    let requests = rig.requests();
    let request =
        requests.iter().rfind(|request| request["body"].to_string().contains("You are the explorer")).unwrap();
    assert_has(&request["model"], "sonnet");
    assert_eq!(request["effort"], "medium");
    assert_eq!(chat.events().into_iter().find(|event| event["type"] == "usage").unwrap()["model"], request["model"]);
}
