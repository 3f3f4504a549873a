//! What is said stays out of the log, and out of other users' reach.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use serde_json::json;

use crate::desk::{Desk, assert_has};

/// Every private word in it begins with "tangerine".
fn converse(desk: &Desk, log_level: &str) {
    let mut command = desk.command(&["chat"]);
    command.env_remove("SAYSO_HOME").env("SAYSO_LOG", log_level).env("TAVILY_API_KEY", "tangerine-key");
    let mut chat = desk.start(command, Stdio::null());
    desk.script(
        json!({"permission": "touch tangerine-file", "raw": "74616e676572696e650a", "say": "tangerine-answer"}),
    );
    chat.type_in("explain the tangerine-request");
    chat.expect("question");
    chat.turn("yes");
    assert_eq!(chat.texts("answer"), ["tangerine-answer"]);
    desk.script(json!({"crash": true}));
    chat.turn("explain the tangerine-crash");
    assert!(chat.finish().success());
}

#[test]
fn nothing_is_logged_unasked_no_level_logs_words_and_every_file_is_private() {
    let desk = Desk::new("");
    let (config, data) = match cfg!(target_os = "macos") {
        true => ("Library/Application Support/sayso", "Library/Application Support/sayso"),
        false => (".config/sayso", ".local/share/sayso"),
    };
    let (config, data) = (desk.root.join(config), desk.root.join(data));
    fs::create_dir_all(&config).unwrap();
    fs::rename(desk.home.join("config.toml"), config.join("config.toml")).unwrap();

    converse(&desk, "");
    assert!(data.join("sayso.db").exists() && !data.join("sayso.log").exists());
    fs::remove_file(data.join("sayso.db")).unwrap();
    converse(&desk, "trace");
    let log = fs::read_to_string(data.join("sayso.log")).unwrap();
    assert_has(&log, "started");
    assert!(!log.contains("tangerine"), "{log}");
    for entry in walkdir::WalkDir::new(&data).min_depth(1).into_iter().map(Result::unwrap) {
        let is_private = entry.metadata().unwrap().permissions().mode() & 0o077 == 0;
        assert!(is_private || entry.file_name() == "config.toml", "{}", entry.path().display());
    }
}
