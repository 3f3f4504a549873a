//! Undo deletes nothing that may have no other copy.

use std::fs;

use sayso_core::agent::Action;
use sayso_core::changes::{Doubt, Reach};

use super::{Repository, picture};
use crate::survey::MAX_IGNORED_BYTES;

fn with_unkept_files() -> Repository {
    let repository = Repository::with(&[(".gitignore", "*.db\ndata/\n"), ("a", "1"), ("data/rows", "rows")]);
    repository.write("big.db", vec![7; MAX_IGNORED_BYTES as usize + 1]);
    repository.write("../letter", "dear");
    repository
}

#[test]
fn a_file_that_was_moved_in_from_where_no_copy_is_kept_stays() {
    let moves = [
        ("big.db", "big.bin", "big.bin"),
        ("big.db", "a", "a"),
        ("data/rows", "rows", "rows"),
        ("data", "tables", "tables/rows"),
        ("../letter", "letter", "letter"),
    ];
    for (from, to, file) in moves {
        let repository = with_unkept_files();
        repository.turn(&[from, to], || {
            repository.rename(from, to);
            repository.write("new", "x");
        });
        let content = fs::read(repository.top.join(file)).unwrap();
        assert_eq!(repository.preview().left.irreplaceable, [file]);
        assert_eq!(repository.undo(Reach::Last).files, ["new"]);
        assert!(fs::read(repository.top.join(file)).unwrap() == content);
    }
}

#[test]
fn what_a_command_made_as_such_a_file_vanished_is_asked_about() {
    let repository = with_unkept_files();
    repository.watched_turn(|evidence| {
        repository.call(evidence, &super::command(), &["big.db", "big.gz"], || {
            repository.write("big.gz", "packed");
            fs::remove_file(repository.top.join("big.db")).unwrap();
        });
        repository.call(evidence, &Action::Edit { changes: Vec::new() }, &["a"], || repository.write("a", "22"));
    });
    let preview = repository.preview();
    assert_eq!((preview.explained, preview.doubted), (vec!["a".into()], vec![("big.gz".into(), Doubt::Derived)]));
}

#[test]
fn a_kept_file_that_is_renamed_edited_or_linked_is_undone_with_one_yes() {
    let repository = Repository::with(&[("a", "1"), ("src/b", "2"), ("c", "3")]);
    let before = picture(&repository.top);
    repository.turn(&["a", "moved", "src", "lib", "linked"], || {
        repository.rename("a", "moved");
        repository.write("moved", "nothing like it");
        repository.rename("src", "lib");
        fs::hard_link(repository.top.join("c"), repository.top.join("linked")).unwrap();
    });
    assert_eq!(repository.doubted(), []);
    repository.undo(Reach::Last);
    assert_eq!(picture(&repository.top), before);
}

#[test]
fn a_renamed_file_stays_if_its_old_name_has_been_taken_since() {
    let repository = Repository::with(&[(".gitignore", ".env\n"), (".env", "KEY=1")]);
    repository.turn(&[".env", "settings.env"], || repository.rename(".env", "settings.env"));
    repository.write(".env", "mine");
    let left = repository.preview().left;
    repository.steps().restore(repository.preview().step, &["settings.env".into()]).unwrap();
    assert_eq!([left.edited_since, left.irreplaceable], [[".env"], ["settings.env"]]);
    assert_eq!(repository.read("settings.env").unwrap(), "KEY=1");
}
