//! A home that sayso 0.1.0 left opens whole. `bench/old_home.py` tells how each thing came to be in it.

use std::fs;
use std::process::Command;

use rusqlite::Connection;
use rusqlite::types::Value as Cell;
use serde_json::json;

use crate::desk::{Desk, assert_has};
use crate::team::{TASK, as_edit, assert_goes_on_from_board, board, cast, kinds};
use crate::undo::read;

fn old_home(project: &str) -> Desk {
    crate::old_home::lay_out("0.1.0", project)
}

fn rows(desk: &Desk, sql: &str) -> Vec<Vec<Cell>> {
    let store = Connection::open(desk.home.join("sayso.db")).unwrap();
    let mut query = store.prepare(sql).unwrap();
    let columns = query.column_count();
    query.query_map([], |row| (0..columns).map(|at| row.get(at)).collect()).unwrap().map(Result::unwrap).collect()
}

fn all_rows(desk: &Desk, table: &str) -> Vec<Vec<Cell>> {
    rows(desk, &format!("SELECT * FROM {table}"))
}

#[test]
fn unfinished_work_and_the_queues_of_both_rooms_are_offered_and_run_in_order() {
    let desk = old_home("shop");
    let old_session = rows(&desk, "SELECT session FROM sessions WHERE agent = 'codex'").remove(0).remove(0);
    let mut chat = desk.chat();
    let offer = chat.expect("question");
    let waiting = ["fix the build", "update the readme", "bump the version", "sort the invoices"];
    assert_eq!(offer["detail"], waiting.join("\n"));
    assert!(desk.prompts().is_empty());

    chat.turn("yes");
    let prompts = desk.received("prompt");
    assert_eq!(prompts.len(), waiting.len());
    for (prompt, request) in prompts.iter().zip(waiting) {
        assert_has(&prompt["text"], request);
        assert_eq!(prompt["agent"], "codex");
        assert_eq!(Cell::Text(prompt["session"].as_str().unwrap().into()), old_session);
    }
    let first_turn = chat.events().into_iter().find(|event| event["type"] == "answer").unwrap()["turn"].clone();
    assert_eq!((&offer["id"], first_turn, &chat.events()[0]["seq"]), (&json!("q2"), json!(4), &json!(36)));
    assert_eq!(chat.texts("error"), [""; 0]);
}

#[test]
fn rules_history_routes_and_credentials_still_hold() {
    let desk = old_home("shop");
    let mut chat = desk.chat();
    chat.question();
    chat.turn("no");
    desk.script(json!({"permission": "cargo test", "say": "It read dummy7Qx4Lz9Tk2w there."}));
    chat.turn("switch to Claude and run the tests");
    assert_eq!(desk.received("permission")[0]["answer"], "allow_once");
    // Claude missed that turn, so it is handed over.
    assert_has(&desk.prompts()[0], "I replaced the parser.");
    assert_has(chat.texts("say").concat(), "It read");
    assert!(!chat.texts("say").concat().contains("dummy7Qx4Lz9Tk2w"));

    chat.turn("have the writer update the changelog");
    assert_eq!(desk.received("prompt")[1]["model"], "haiku");
    assert_has(desk.output(&["project"]), "Amounts are in cents.");
}

#[test]
fn an_old_turn_is_undone() {
    let desk = old_home("shop");
    let mut chat = desk.chat();
    chat.question();
    chat.turn("no");
    assert_has(chat.asked("undo that"), "replace the parser. I'd restore main.rs and old.rs. I'd delete new.rs.");
    chat.turn("yes");
    let files = ["main.rs", "old.rs", "new.rs"].map(|name| read(&desk, name));
    assert_eq!(files, [Some("one\n".into()), Some("old\n".into()), None]);
}

#[test]
fn an_open_plan_keeps_its_edit_and_its_decision_and_can_be_approved() {
    let desk = old_home("book");
    let mut chat = desk.chat();
    assert_eq!(chat.expect("question")["id"], "q4");
    chat.asked("read it again");
    chat.wait_to_hear("Write the index");
    chat.turn("approve");
    let prompt = &desk.prompts()[0];
    for part in ["publish the book", "1. Read the outline", "2. Write the index", "PDF"] {
        assert_has(prompt, part);
    }
    assert!(!prompt.contains("3. Write the index"), "{prompt}");
}

#[test]
fn a_team_that_was_stopped_or_killed_goes_on_from_its_board() {
    for (project, words, ending) in [("stopped", "resume the team", " ending"), ("killed", "yes", "")] {
        let desk = old_home(project);
        assert_goes_on_from_board(&desk, &mut desk.chat(), words);
        let expected = format!("task design result check fail{ending} result check pass ending");
        assert_eq!(kinds(&board(&desk, &desk.project)), expected);
    }
}

#[test]
fn a_new_team_run_does_not_get_the_number_of_a_deleted_one() {
    let desk = old_home("stopped");
    desk.script(cast(as_edit("hello"), json!({})));
    desk.output(&["ask", "--team", TASK]);
    let list = desk.output(&["board", "--list"]);
    assert_eq!(Vec::from_iter(list.lines().filter_map(|line| line.split_whitespace().next())), ["1", "4"]);
}

#[test]
fn events_spellings_and_boards_come_through_unchanged_and_the_store_is_like_a_new_one() {
    let (desk, new) = (old_home("shop"), Desk::bare());
    let kept = || ["events", "spellings", "board", "check_commands"].map(|table| all_rows(&desk, table));
    let before = kept();
    for desk in [&desk, &new] {
        desk.output(&["status"]);
    }
    assert!(kept() == before && before.iter().all(|rows| !rows.is_empty()));
    let schema = |desk| rows(desk, "SELECT type, name, sql FROM sqlite_schema ORDER BY name");
    assert_eq!(schema(&desk), schema(&new));
    assert!(rows(&desk, "PRAGMA foreign_key_check").is_empty());
}

#[test]
fn a_migration_that_is_cut_short_leaves_the_old_store_whole() {
    let desk = old_home("shop");
    let tables = ["pragma_user_version", "sqlite_schema", "rooms", "requests", "plan_steps", "board", "sessions"];
    let contents = || tables.map(|table| all_rows(&desk, table));
    let before = contents();

    // The system kills a process at the write that passes this limit, which the migration's log does.
    let mut limited = Command::new("/bin/sh");
    limited.args(["-c", "ulimit -c 0; ulimit -f 80; exec \"$0\" status", env!("CARGO_BIN_EXE_sayso")]);
    limited.env_clear().env("HOME", &desk.root).env("SAYSO_HOME", &desk.home).current_dir(&desk.project);
    assert!(!limited.output().unwrap().status.success());
    assert!(fs::metadata(desk.home.join("sayso.db-wal")).unwrap().len() > 0);
    assert_eq!(contents(), before);

    assert_has(desk.chat().question(), "fix the build");
}

#[test]
fn a_side_task_starts_in_it_and_outlasts_a_restart() {
    let desk = old_home("shop");
    crate::tasks::git(&desk.project, &["commit", "-q", "--allow-empty", "-m", "Begin"]);
    let mut chat = desk.chat();
    chat.expect("question");
    chat.turn("no");
    chat.type_in("/task ask Codex to rework the parser");
    chat.wait_to_hear("Started the parser task.");
    chat.kill_9();
    desk.chat().wait_to_hear("There are side tasks from last time. parser: ");
}
