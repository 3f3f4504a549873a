//! "What changed?", "undo that" and the write lock, in a real repository.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use crate::desk::{Desk, Session, assert_has, eventually};

pub fn make_repository(project: &std::path::Path, bin: &std::path::Path) {
    let git = install("git", bin);
    assert!(
        Command::new(git)
            .args(["init", "-q", "--template="])
            .current_dir(project)
            .env_clear()
            .status()
            .unwrap()
            .success()
    );
}

fn install(program: &str, bin: &std::path::Path) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    let found = std::env::split_paths(&path).map(|folder| folder.join(program)).find(|file| file.exists()).unwrap();
    let _ = std::os::unix::fs::symlink(&found, bin.join(program));
    found
}

pub fn repository() -> Desk {
    let desk = Desk::new("");
    make_repository(&desk.project, &desk.root.join("bin"));
    write(&desk, "main.rs", "one\n");
    desk
}

pub fn write(desk: &Desk, name: &str, text: &str) {
    fs::write(desk.project.join(name), text).unwrap();
}

pub fn read(desk: &Desk, name: &str) -> Option<String> {
    fs::read_to_string(desk.project.join(name)).ok()
}

#[test]
fn a_turn_is_described_undone_after_a_restart_and_redone() {
    let desk = repository();
    write(&desk, "old.rs", "old\n");
    let mut session = desk.chat();
    session.turn("hello");
    write(&desk, "main.rs", "one\nmine\n");
    desk.script(json!({"edit": {"main.rs": "two\nmine\n", "src/new.rs": "new\n", "old.rs": null}}));
    session.turn("fix the build");
    session.type_in("What changed?");
    let diff = session.expect("diff");
    assert_has(diff["patch"].as_str().unwrap(), "-one\n+two\n mine\n");
    assert_eq!(diff["files"][2], json!({"path": "src/new.rs", "status": "added", "added": 1, "removed": 0}));
    session.wait_to_hear("3 files changed. Edited main.rs. Added new.rs. Deleted old.rs.");
    assert!(session.finish().success());

    let mut session = desk.chat();
    assert_has(session.asked("Undo that."), "fix the build. I'd restore main.rs and old.rs. I'd delete new.rs.");
    assert_eq!(read(&desk, "main.rs").unwrap(), "two\nmine\n");
    session.turn("yes");
    assert_eq!([read(&desk, "main.rs").unwrap(), read(&desk, "old.rs").unwrap()], ["one\nmine\n", "old\n"]);
    assert!(!desk.project.join("src").exists());

    assert_has(session.asked("undo that"), "take back the undo");
    session.turn("yes");
    assert_eq!([read(&desk, "src/new.rs"), read(&desk, "old.rs")], [Some("new\n".into()), None]);
    assert_eq!(desk.received("prompt").len(), 2);
}

#[test]
fn the_users_own_edits_during_and_after_the_turn_are_kept() {
    let desk = repository();
    desk.script(json!({"edit": {"main.rs": "two\n", "lib.rs": "lib\n"}, "write": {"notes.md": "mine\n"}}));
    let mut session = desk.chat();
    session.turn("fix the build");
    write(&desk, "lib.rs", "lib\nand mine\n");
    assert_has(session.asked("undo that"), "I'd restore main.rs. I won't touch what has been edited since: lib.rs.");
    assert_has(session.asked("yes"), "don't explain the changes to notes.md");
    session.turn("no");
    assert_eq!(
        ["main.rs", "lib.rs", "notes.md"].map(|name| read(&desk, name).unwrap()),
        ["one\n", "lib\nand mine\n", "mine\n"]
    );
}

#[test]
fn a_turn_that_was_stopped_killed_or_headless_can_be_undone() {
    let desk = repository();
    let begin_endless_turn = |session: &mut Session| {
        desk.script(json!({"edit": {"main.rs": "half done\n"}, "work": 600}));
        session.type_in("fix the build");
        session.expect("tool");
    };
    let undo = |session: &mut Session| {
        session.asked("undo that");
        session.turn("yes");
        assert_eq!(read(&desk, "main.rs").unwrap(), "one\n");
    };
    let mut session = desk.chat();
    begin_endless_turn(&mut session);
    session.type_in("what changed");
    assert_has(&session.expect("diff")["patch"], "+half done");
    session.type_in("stop");
    undo(&mut session);

    begin_endless_turn(&mut session);
    session.kill_9();
    let mut session = desk.chat();
    session.expect("question");
    session.turn("no");
    undo(&mut session);

    desk.script(json!({"edit": {"main.rs": "asked\n"}}));
    desk.output(&["ask", "fix it again"]);
    assert_eq!(read(&desk, "main.rs").unwrap(), "asked\n");
    undo(&mut session);
}

#[test]
fn one_process_writes_at_a_time_and_each_undoes_its_own_turn() {
    let desk = repository();
    let (mut first, mut second, signal) = (desk.chat(), desk.chat(), desk.root.join("finish"));
    desk.script(json!({"edit": {"first.rs": "1\n"}, "until": signal}));
    first.type_in("write the first file");
    first.expect("tool");
    desk.script(json!({"edit": {"second.rs": "2\n"}}));
    second.type_in("write a file that is never written");
    second.wait_to_hear("Another conversation is changing this project");
    second.turn("stop");
    second.type_in("write the second file");
    second.type_in("how's it going");
    second.wait_to_hear("has been working");
    assert_eq!(desk.received("prompt").len(), 1);

    fs::write(signal, "").unwrap();
    first.expect("idle");
    second.expect("idle");
    assert_eq!(desk.received("prompt").len(), 2);
    assert_has(first.asked("undo that"), "I'd delete first.rs.");
    first.turn("yes");
    assert_eq!([read(&desk, "first.rs"), read(&desk, "second.rs")], [None, Some("2\n".into())]);
}

#[test]
fn an_edit_of_the_agents_file_during_its_turn_is_asked_about() {
    let desk = repository();
    let signal = desk.root.join("finish");
    desk.script(json!({"edit": {"lib.rs": "lib\n", "main.rs": "two\n"}, "until": signal, "say": "Done."}));
    let mut session = desk.chat();
    session.type_in("fix the build");
    let is_reported = |event: &&serde_json::Value| event["type"] == "tool" && event["status"] == "done";
    eventually("both edits", || (session.events().iter().filter(is_reported).count() == 2).then_some(()));
    write(&desk, "main.rs", "two\nmine\n");
    fs::write(signal, "").unwrap();
    session.expect("idle");
    assert_has(session.asked("undo that"), "fix the build. I'd delete lib.rs.");
    assert_has(session.asked("yes"), "changes to main.rs in full, so some may be your own");
    session.turn("no");
    assert_eq!([read(&desk, "main.rs"), read(&desk, "lib.rs")], [Some("two\nmine\n".into()), None]);
}

#[test]
fn an_ignored_file_that_was_renamed_is_moved_back_and_never_shown() {
    let desk = repository();
    install("mv", &desk.root.join("bin"));
    write(&desk, ".gitignore", ".env\n");
    write(&desk, ".env", "CITY=Lisbon\n");
    desk.script(json!({"run": "mv .env settings.env"}));
    let mut session = desk.chat();
    session.turn("rename the settings");
    session.turn("what changed");
    assert_has(session.asked("undo that"), "I'd restore .env. I'd delete settings.env.");
    session.turn("yes");
    assert_eq!([read(&desk, ".env"), read(&desk, "settings.env")], [Some("CITY=Lisbon\n".into()), None]);
    assert!(!json!(session.events()).to_string().contains("Lisbon"));
}

#[test]
fn an_undo_that_was_killed_is_finished_at_the_next_start() {
    let desk = repository();
    let names: Vec<_> = (0..1_500).map(|number| format!("file{number:04}")).collect();
    names.iter().for_each(|name| write(&desk, name, name));
    desk.script(json!({"write": serde_json::Map::from_iter(names.iter().map(|name| (name.clone(), json!("new"))))}));
    let mut session = desk.chat();
    session.turn("reformat everything");
    session.asked("undo that");
    session.type_in("yes");
    while read(&desk, &names[0]).unwrap() == "new" {
        assert!(session.child.try_wait().unwrap().is_none());
    }
    session.kill_9();
    let was_cut_short = read(&desk, &names[1_499]).unwrap() == "new";

    let mut session = desk.chat();
    assert!(session.finish().success());
    assert!(names.iter().all(|name| read(&desk, name).as_ref() == Some(name)));
    assert_eq!(fs::read_dir(&desk.project).unwrap().count(), 1_502);
    if was_cut_short {
        assert_has(session.texts("say").concat(), "An undo was interrupted, so I've finished it. Done. 1500 files");
    }
}

#[test]
fn a_project_that_the_agent_deleted_comes_back() {
    let desk = repository();
    install("rm", &desk.root.join("bin"));
    desk.script(json!({"run": format!("rm -rf {}", desk.project.display())}));
    let mut session = desk.chat();
    session.turn("clean up");
    assert!(!desk.project.exists());
    assert_has(session.asked("undo that"), "I'd restore main.rs. The git repository itself is gone");
    session.turn("yes");
    assert_eq!(read(&desk, "main.rs").unwrap(), "one\n");
}

#[test]
fn a_change_of_branch_is_told_even_while_the_question_is_open() {
    let desk = repository();
    desk.script(json!({"edit": {"main.rs": "two\n"}}));
    let mut session = desk.chat();
    session.turn("fix the build");
    session.asked("undo that");
    write(&desk, ".git/HEAD", "ref: refs/heads/release\n");
    session.turn("yes");
    assert_has(session.texts("say").pop().unwrap(), "The branch has changed since I asked");
    assert_eq!(read(&desk, "main.rs").unwrap(), "two\n");
    assert_has(session.asked("undo that"), "this would change the files on release");
    session.turn("yes");
    assert_eq!(read(&desk, "main.rs").unwrap(), "one\n");
}

#[test]
fn an_agent_can_ask_sayso_in_its_own_tree_and_that_is_undone_with_its_turn() {
    let desk = repository();
    let inner = json!({"if": ["inner"], "run": ":", "edit": {"inner.rs": "1\n"}});
    desk.script(
        json!({"run": format!("{} ask 'write the inner file'", env!("CARGO_BIN_EXE_sayso")), "cases": [inner]}),
    );
    let mut session = desk.chat();
    session.turn("fix the build");
    assert_eq!((&desk.received("ran")[1]["status"], read(&desk, "inner.rs")), (&json!(0), Some("1\n".into())));
    assert_has(session.asked("undo that"), "your request: fix the build");
    session.turn("yes");
    assert_eq!(read(&desk, "inner.rs"), None);
}

#[test]
fn deleting_a_subfolders_history_leaves_the_other_rooms_their_undo_and_their_lock() {
    let desk = repository();
    let (folder, signal) = (desk.project.join("sub"), desk.root.join("finish"));
    fs::create_dir(&folder).unwrap();
    let in_folder = |arguments: &[&str]| {
        let mut command = desk.command(arguments);
        command.current_dir(&folder);
        command
    };
    desk.script(json!({"edit": {"sub.rs": "1\n"}}));
    assert!(in_folder(&["ask", "write the tangerine file"]).output().unwrap().status.success());
    desk.script(json!({"edit": {"main.rs": "two\n"}, "until": signal}));
    let (mut first, mut second) = (desk.chat(), desk.chat());
    first.type_in("fix the build");
    first.expect("tool");
    assert!(in_folder(&["history", "delete", "--yes"]).output().unwrap().status.success());

    second.type_in("write another file");
    second.wait_to_hear("Another conversation is changing this project");
    second.turn("stop");
    fs::write(signal, "").unwrap();
    first.expect("idle");
    first.asked("undo that");
    first.turn("yes");
    assert_eq!(read(&desk, "main.rs").unwrap(), "one\n");
    first.turn("undo the one before that");
    assert_has(first.texts("say").pop().unwrap(), "nothing that I can undo");
}

#[test]
fn outside_git_or_without_it_work_goes_on_and_undo_is_unavailable() {
    let desk = Desk::new("");
    let mut session = desk.chat();
    session.turn("fix the build");
    session.turn("undo that");
    assert_has(session.texts("say").pop().unwrap(), "isn't a git project");

    make_repository(&desk.project, &desk.root);
    session.turn("fix the tests");
    session.turn("undo that");
    assert_has(session.texts("error").concat(), "git is not on PATH");
    assert_eq!(session.texts("answer").len(), 2);
}
