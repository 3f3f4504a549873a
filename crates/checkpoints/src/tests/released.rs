//! Stores as version 0.1.0 wrote them, whose checkpoints have only a stamp for each ignored file.

use std::fs;
use std::os::unix::fs::MetadataExt;

use sayso_core::changes::{Doubt, Reach};
use serde_json::{Value, json};

use super::Repository;
use crate::git::output;
use crate::survey::stamp;
use crate::{Checkpoint, inside};

fn repository() -> Repository {
    Repository::with(&[(".gitignore", ".env\n"), (".env", "SECRET"), ("a", "1")])
}

/// Writes the checkpoint of a tree with no folders, and its survey.
fn take_as_released(repository: &Repository) -> Checkpoint {
    let store = &repository.checkpoints.store;
    store.git.create().unwrap();
    let mut stream =
        "commit refs/latest\ncommitter sayso <> 0 +0000\ndata 0\nM 100644 inline format\ndata 1\n1\n".to_owned();
    let mut survey = "/\0".to_owned();
    let mut files: Vec<_> = inside(&repository.top).filter(|file| file.is_file()).collect();
    files.sort();
    for file in files {
        let (name, found) = (file.file_name().unwrap().to_str().unwrap(), file.metadata().unwrap());
        let is_ignored = name == ".env";
        let part = if is_ignored { "skipped" } else { "files" };
        let content = if is_ignored { stamp(&found).to_string() } else { fs::read_to_string(&file).unwrap() };
        stream += &format!("M 100644 inline {part}/{name}\ndata {}\n{content}\n", content.len());
        let (ignored, mode) = (u8::from(is_ignored), found.mode() & 0o7777);
        survey += &format!("0 {ignored} 1 {mode} {} {}/{name}\0", found.len(), stamp(&found));
    }
    let mut import = store.git.command(&["fast-import", "--quiet", "--force"]);
    let printed = output(&mut import, |input| writeln!(input, "{stream}ls \"\"\n")).unwrap();
    let checkpoint = Checkpoint(String::from_utf8(printed).unwrap().split_whitespace().nth(2).unwrap().to_owned());
    store.keep(&checkpoint).unwrap();
    fs::write(store.file("survey"), format!("{survey}0/{}\0", checkpoint.0)).unwrap();
    checkpoint
}

fn turn_as_released(repository: &Repository, files: &[&str], unkept: &[&str], work: impl FnOnce()) {
    let before = take_as_released(repository);
    // Its times are whole seconds, and the files must be older than the turn.
    let second = || std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let time = second() + 1;
    while second() < time {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    repository.let_the_clock_tick();
    work();
    let after = if files.is_empty() { Value::Null } else { json!(take_as_released(repository)) };
    let step = json!({
        "id": 1, "origin": 1, "room": 1, "kind": "turn", "request": "do the work", "time": time, "before": before,
        "after": after, "head": repository.checkpoints.layout.head(), "files": files, "unexplained": [],
        "unkept": unkept, "moved_head": false, "ran_commands": false, "baseline": null,
    });
    fs::write(repository.checkpoints.store.file("steps.json"), json!([step]).to_string()).unwrap();
}

#[test]
fn its_turn_is_shown_undone_and_redone_beside_new_ones() {
    let repository = repository();
    turn_as_released(&repository, &["a", "new"], &[], || ["a", "new"].iter().for_each(|it| repository.write(it, "2")));
    assert!(repository.steps().describe(None).unwrap().patch.contains("-1\n"));
    repository.turn(&[], || repository.write(".env", "changed"));
    assert_eq!(repository.undo(Reach::Last).files, [".env"]);
    assert_eq!(repository.undo(Reach::Earlier).files, ["a", "new"]);
    let files = || [".env", "a", "new"].map(|path| repository.read(path).unwrap_or_default());
    assert_eq!(files(), ["SECRET", "1", ""]);
    repository.undo(Reach::Redo);
    assert_eq!(files(), ["SECRET", "2", "2"]);
    repository.git(&["switch", "-qc", "release"]);
    assert!(repository.preview().branches.is_some() && repository.checkpoints.news().is_empty());
}

#[test]
fn a_turn_that_it_left_open_did_not_create_the_ignored_files() {
    let repository = repository();
    turn_as_released(&repository, &[], &[], || repository.write("a", "2"));
    let preview = repository.preview();
    assert_eq!((preview.doubted, preview.subject.beyond.files), (vec![("a".into(), Doubt::Unexplained)], vec![]));
    repository.undo(Reach::Last);
    assert_eq!([".env", "a"].map(|path| repository.read(path).unwrap()), ["SECRET", "1"]);
}

#[test]
fn an_ignored_file_that_its_turn_renamed_is_not_deleted() {
    let repository = repository();
    turn_as_released(&repository, &["settings.env"], &[".env"], || repository.rename(".env", "settings.env"));
    assert_eq!(repository.preview().left.irreplaceable, ["settings.env"]);
    assert_eq!(repository.steps().describe(None).unwrap().patch, "");
    repository.undo(Reach::Last);
    assert_eq!(repository.read("settings.env").unwrap(), "SECRET");
}

#[test]
fn a_kept_file_that_its_turn_renamed_and_edited_is_moved_back() {
    let repository = repository();
    turn_as_released(&repository, &["a", "b"], &[], || {
        repository.rename("a", "b");
        repository.write("b", "2");
    });
    assert_eq!(repository.undo(Reach::Last).files, ["a", "b"]);
}

#[test]
fn a_team_resumed_from_its_baseline_is_not_shown_the_ignored_files() {
    let repository = repository();
    let baseline = take_as_released(&repository);
    repository.write("a", "2");
    let (diff, _) = repository.checkpoints.diff_since(&baseline).unwrap();
    assert!(diff.files.len() == 1 && diff.unshown.is_empty() && !diff.patch.contains("SECRET"), "{diff:?}");
}
