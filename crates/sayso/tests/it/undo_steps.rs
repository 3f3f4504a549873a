//! Where an undo step begins and ends, and what waits for it.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::desk::{Desk, Session, assert_has, eventually, wait_for_end_of};
use crate::undo::{make_repository, read, repository};

const WAITING: &str = "Another conversation is changing this project";

/// Another room, whose turn keeps the tree until the file is written.
fn other_writer(desk: &Desk) -> (Session, PathBuf) {
    let (mut other, signal) = (desk.chat(), desk.root.join("finish"));
    desk.script(json!({"edit": {"other.rs": "1\n"}, "until": signal}));
    other.type_in("write the other file");
    other.expect("tool");
    (other, signal)
}

fn begin_endless_edit(desk: &Desk, chat: &mut Session, file: &str) {
    desk.script(json!({"edit": {file: "1\n"}, "work": 600}));
    chat.type_in("fix the build");
    chat.expect("tool");
}

fn undo(chat: &mut Session, words: &str, effect: &str) {
    assert_has(chat.asked(words), effect);
    chat.turn("yes");
}

#[test]
fn a_task_that_a_rate_limit_moved_to_the_next_model_is_undone_whole() {
    let desk = repository();
    let limited = json!({"if": [], "on": "opus", "edit": {"main.rs": "two\n"}, "fail": "HTTP 429"});
    desk.script(json!({"edit": {"lib.rs": "1\n"}, "cases": [limited]}));
    let settings = fs::read_to_string(desk.home.join("config.toml")).unwrap();
    desk.configure(&settings.replace("[dispatch]\n", "[dispatch]\nask = false\n"));
    let mut chat = desk.chat();
    chat.turn("have the architect restructure the parser");
    assert_eq!(Vec::from_iter(desk.received("prompt").iter().map(|it| it["model"].clone())), ["opus", "sonnet"]);
    undo(&mut chat, "undo that", "I'd restore main.rs. I'd delete lib.rs.");
    assert_eq!([read(&desk, "main.rs"), read(&desk, "lib.rs")], [Some("one\n".into()), None]);
}

#[test]
fn a_turn_that_was_restarted_with_a_remark_is_one_step() {
    let desk = repository();
    let mut chat = desk.chat();
    begin_endless_edit(&desk, &mut chat, "a.rs");
    desk.script(json!({"edit": {"b.rs": "1\n"}}));
    chat.turn("no, don't touch the tests");
    assert_has(&desk.prompts()[1], "don't touch the tests");
    undo(&mut chat, "undo that", "I'd delete a.rs and b.rs.");
}

#[test]
fn a_request_that_follows_a_stop_at_once_is_a_step_of_its_own_although_it_begins_alike() {
    let desk = repository();
    let mut chat = desk.chat();
    begin_endless_edit(&desk, &mut chat, "a.rs");
    desk.script(json!({"edit": {"b.rs": "1\n"}}));
    chat.type_in("stop\nfix the build script");
    chat.expect("answer");
    chat.expect("idle");
    undo(&mut chat, "undo that", "fix the build script. I'd delete b.rs.");
    undo(&mut chat, "undo the one before that", "fix the build. I'd delete a.rs.");
}

#[test]
fn a_remark_on_a_request_that_waits_for_another_writer_does_not_let_it_through() {
    let desk = repository();
    let mut chat = desk.chat();
    let (mut other, signal) = other_writer(&desk);
    desk.script(json!({"edit": {"a.rs": "1\n"}}));
    chat.type_in("fix the build");
    chat.wait_to_hear(WAITING);
    chat.type_in("no, don't touch the tests\nhow's it going");
    chat.wait_to_hear("has been working");
    assert_eq!(desk.prompts().len(), 1);

    fs::write(signal, "").unwrap();
    other.expect("idle");
    chat.expect("idle");
    assert_eq!(desk.prompts().len(), 2);
    assert_has(&desk.prompts()[1], "don't touch the tests");
    undo(&mut chat, "undo that", "I'd delete a.rs.");
}

#[test]
fn a_team_that_is_stopped_while_it_waits_for_another_writer_never_starts_and_planning_does_not_wait() {
    let desk = repository();
    let mut chat = desk.chat();
    let _other = other_writer(&desk);
    chat.type_in("/team add a cache");
    chat.wait_to_hear(WAITING);
    chat.turn("stop");
    desk.script(json!({"say": "PLAN_BEGIN\n1. Write it\nPLAN_END"}));
    chat.asked("/plan add an index");
    assert_eq!(desk.prompts().len(), 2);
    assert!(chat.finish().success());
}

#[test]
fn after_a_switch_of_project_each_tree_has_its_own_steps_and_the_first_is_free() {
    let desk = repository();
    let billing = desk.root.join("billing");
    fs::create_dir(&billing).unwrap();
    make_repository(&billing, &desk.root.join("bin"));
    desk.output(&["project", "add", "billing", billing.to_str().unwrap()]);
    let mut chat = desk.chat();
    begin_endless_edit(&desk, &mut chat, "a.rs");
    desk.script(json!({"edit": {"b.rs": "1\n"}}));
    chat.type_in("stop\nswitch to project billing");
    chat.wait_to_hear("We're in project billing");
    chat.type_in("add the tax");
    chat.expect("answer");
    chat.expect("idle");
    undo(&mut chat, "undo that", "add the tax. I'd delete b.rs.");

    undo(&mut desk.chat(), "undo that", "fix the build. I'd delete a.rs.");
    assert!(!billing.join("b.rs").exists() && read(&desk, "a.rs").is_none());
}

#[test]
fn what_a_background_command_writes_after_its_turn_is_undone_with_it() {
    let desk = repository();
    let command = "sh -c 'until [ -e ../go ]; do sleep 0.1; done; echo 1 > late.rs; sleep 600' &";
    desk.script(json!({"edit": {"a.rs": "1\n"}, "run": command}));
    let mut chat = desk.chat();
    chat.turn("start the generator");
    fs::write(desk.root.join("go"), "").unwrap();
    eventually("the command to write", || read(&desk, "late.rs").filter(|text| !text.is_empty()));
    assert_has(chat.asked("undo that"), "I'd delete a.rs.");
    undo(&mut chat, "yes", "late.rs");
    assert_eq!([read(&desk, "a.rs"), read(&desk, "late.rs")], [None, None]);
}

#[test]
fn a_stop_ends_the_commands_of_a_task_whose_next_turn_waits_for_another_writer() {
    let desk = repository();
    let commands = "sleep 600 & echo $! > ../server; sh -c 'until [ -e ../go ]; do sleep 0.1; done' &";
    desk.script(json!({"run": commands}));
    let mut chat = desk.chat();
    chat.turn("start the server and the tests");
    let _other = other_writer(&desk);
    fs::write(desk.root.join("go"), "").unwrap();
    chat.wait_to_hear(WAITING);
    chat.turn("stop");
    wait_for_end_of(&fs::read_to_string(desk.root.join("server")).unwrap());
}
