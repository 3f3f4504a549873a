//! Rules and "confirm" on the real disk, with real checkpoints. The agent only asks, and runs nothing.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::desk::{Desk, Session, assert_has};
use crate::undo::make_repository;

/// The word that would approve `command`, which is then given `answer`.
fn asked(desk: &Desk, chat: &mut Session, command: &str, answer: &str) -> String {
    desk.script(json!({"permission": command}));
    chat.type_in("carry out the work");
    let question = chat.expect("question");
    chat.turn(answer);
    question["options"][0]["id"].as_str().unwrap().to_owned()
}

#[test]
fn a_rule_stops_where_undo_does() {
    let desk = Desk::new("");
    make_repository(&desk.project, &desk.root.join("bin"));
    for folder in ["data", ".git/hooks", "../outside"] {
        fs::create_dir_all(desk.project.join(folder)).unwrap();
    }
    for file in ["a", ".env", "data/app.db", "../outside/hosts"] {
        fs::write(desk.project.join(file), "kept").unwrap();
    }
    fs::write(desk.project.join(".gitignore"), ".env\ndata/\n").unwrap();
    fs::File::create(desk.project.join("model.bin")).unwrap().set_len(21 << 20).unwrap();
    symlink("../outside", desk.project.join("out")).unwrap();
    symlink(".git", desk.project.join("meta")).unwrap();

    let mut chat = desk.chat();
    assert_eq!(asked(&desk, &mut chat, "cp a b", "always"), "yes");
    desk.script(json!({"permission": "cp a .env"}));
    chat.turn("carry out the work");
    assert_eq!(desk.nth_received("permission", 1)["answer"], "allow_once");
    for target in ["out/hosts", "meta/hooks/pre-commit", "data/app.db", "model.bin", "~/.bashrc"] {
        assert_eq!(asked(&desk, &mut chat, &format!("cp a {target}"), "no"), "confirm", "{target}");
    }
}

#[test]
fn outside_git_only_a_new_file_passes_on_a_yes() {
    let desk = Desk::new("");
    fs::write(desk.project.join(".env"), "kept").unwrap();
    let mut chat = desk.chat();
    assert_eq!(asked(&desk, &mut chat, "cp a b", "always"), "yes");
    assert_eq!(asked(&desk, &mut chat, "cp a .env", "no"), "confirm");
}

#[test]
fn a_rule_stops_at_content_that_no_checkpoint_holds() {
    let desk = Desk::new("");
    make_repository(&desk.project, &desk.root.join("bin"));
    fs::create_dir(desk.project.join("data")).unwrap();
    for (file, text) in [("a", "a"), (".env", "A=1"), ("data/users", "the only copy"), (".gitignore", ".env\ndata/\n")]
    {
        fs::write(desk.project.join(file), text).unwrap();
    }
    let mut chat = desk.chat();
    assert_eq!(asked(&desk, &mut chat, "cp a b", "always"), "yes");
    desk.script(json!({"edit": {"own": "the agent's"}, "permission": "cp a own"}));
    chat.turn("carry out the work");
    assert_eq!(desk.nth_received("permission", 1)["answer"], "allow_once");

    let mut question_after = |name: &str, meanwhile: &dyn Fn()| {
        let signal = desk.root.join(format!("signal{name}"));
        desk.script(json!({"edit": {"own": name}, "until": signal, "permission": format!("cp a {name}")}));
        chat.type_in("carry out the work");
        chat.expect("tool");
        meanwhile();
        fs::write(signal, "").unwrap();
        let question = chat.expect("question");
        chat.turn("no");
        question
    };
    let question = question_after(".env", &|| fs::write(desk.project.join(".env"), "A=1\nKEY=mine").unwrap());
    assert_has(&question["text"], "which may be yours");
    let question =
        question_after("u", &|| fs::rename(desk.project.join("data/users"), desk.project.join("u")).unwrap());
    assert_eq!(question["options"][0]["id"], "confirm");
}
