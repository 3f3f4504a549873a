//! A bad setting, file or flag gets a message that names it.

use crate::desk::{Desk, assert_has};

#[test]
fn bad_arguments_are_named() {
    let desk = Desk::new("");
    for (arguments, named) in [
        (&["talk", "--loud"][..], "--loud"),
        (&["fix the tests"], "put `ask` before it"),
        (&["chat", "--agent", "clyde"], "clyde"),
        (&["chat", "--language", "fr"], "--language"),
        (&["talk", "--pipe", "--events", "/no/such/folder/events"], "/no/such/folder/events"),
        (&["ask", " "], "empty"),
        (&["say", "🙂"], "nothing to pronounce"),
        (&["transcribe", "missing.wav"], "missing.wav"),
        (&["project", "add", "shop", "/no/such/folder"], "/no/such/folder"),
        (&["project", "remove", "shop"], "shop"),
        (&["project", "revoke", "3"], "no rule 3"),
        (&["ctl", "stop"], "not running"),
    ] {
        assert_has(desk.complaint(arguments), named);
    }
}

#[test]
fn a_bad_settings_file_is_named_with_its_line() {
    let desk = Desk::bare();
    desk.configure("language = 'en'\n[speech]\ncues = 'maybe'\n");
    let complaint = desk.complaint(&["chat"]);
    ["config.toml", "line 3", "cues"].into_iter().for_each(|part| assert_has(&complaint, part));
}

#[test]
fn settings_in_the_project_are_never_read() {
    let desk = Desk::bare();
    std::fs::write(desk.project.join("config.toml"), "not even TOML").unwrap();
    assert_has(desk.output(&["ask", "testing one two"]), "testing one two");
}

#[test]
fn a_damaged_store_is_named_and_left_alone() {
    let desk = Desk::bare();
    let store = desk.home.join("sayso.db");
    std::fs::write(&store, "precious, but not a database. ".repeat(100)).unwrap();
    assert_has(desk.complaint(&["chat"]), "sayso.db");
    assert!(std::fs::read_to_string(store).unwrap().starts_with("precious"));
}
