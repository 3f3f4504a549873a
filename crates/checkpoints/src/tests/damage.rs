//! Damage to the store is told, costs as little as it can, and never costs a later turn.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use sayso_core::changes::{Reach, TreeNews};

use super::Repository;
use crate::objects::blob_id;

/// Enough files that git packs the first checkpoint.
fn large() -> Repository {
    let repository = Repository::with(&[("a", "1")]);
    (0..150).for_each(|number| repository.write(format!("src/{number}"), format!("{number} ").repeat(50)));
    repository
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

fn spoil(file: &Path, change: fn(&mut Vec<u8>)) {
    let mut content = fs::read(file).unwrap();
    change(&mut content);
    fs::set_permissions(file, fs::Permissions::from_mode(0o600)).unwrap();
    fs::write(file, content).unwrap();
}

#[test]
fn damage_is_told_before_the_next_turn_which_can_be_undone() {
    let harms: [fn(&Path); 4] = [
        |file| spoil(file, Vec::clear),
        |file| spoil(file, |content| content.truncate(content.len() / 2)),
        |file| spoil(file, |content| content.iter_mut().skip(20).step_by(40).for_each(|byte| *byte ^= 1)),
        |file| fs::remove_file(file).unwrap(),
    ];
    for (number, (harm, folder)) in harms.into_iter().zip(["", "objects", "objects", "objects"]).enumerate() {
        let mut repository = large();
        repository.turn(&[], || repository.write("a", "2"));
        repository.checkpoints.tidy().unwrap();
        assert_eq!(repository.checkpoints.news(), []);
        files_in(&repository.checkpoints.store.file(folder)).iter().for_each(|file| harm(file));
        if number % 2 == 0 {
            repository.restart();
        }
        repository.turn(&[], || {
            assert_eq!(repository.checkpoints.news(), [TreeNews::Damaged], "{number}");
            ["a", "src/7"].iter().for_each(|path| repository.write(path, "3"));
        });
        assert_eq!(repository.undo(Reach::Last).files, ["a", "src/7"], "{number}");
        assert_eq!([repository.read("a").unwrap(), repository.read("src/7").unwrap()], ["2", &"7 ".repeat(50)]);
        assert_eq!(repository.checkpoints.news(), [], "{number}");
    }
}

#[test]
fn a_file_whose_copy_is_damaged_is_named_and_left_and_the_rest_are_restored() {
    let repository = Repository::with(&[("a", "old a"), ("b", "old b")]);
    repository.turn(&[], || ["a", "b"].iter().for_each(|path| repository.write(path, "new")));
    let loose = repository.checkpoints.store.loose_objects();
    let file_of = |content: &str| &loose.iter().find(|(id, _)| *id == blob_id(content.as_bytes())).unwrap().1;
    // A sound object under another's name, which git itself would hand over.
    fs::remove_file(file_of("old a")).unwrap();
    fs::copy(file_of("old b"), file_of("old a")).unwrap();
    assert_eq!(repository.preview().left.damaged, ["a"]);
    assert_eq!(repository.checkpoints.news(), [TreeNews::Damaged]);
    assert_eq!(repository.undo(Reach::Last).files, ["b"]);
    assert_eq!(repository.read("a").unwrap(), "new");
}

#[test]
fn a_turn_whose_checkpoint_is_lost_is_not_passed_over_for_an_earlier_one() {
    let repository = Repository::with(&[("a", "1")]);
    repository.turn(&[], || repository.write("b", "1"));
    repository.turn(&[], || {
        repository.write("a", "2");
        fs::remove_dir_all(repository.checkpoints.store.file("objects")).unwrap();
    });
    assert_eq!(repository.checkpoints.news(), [TreeNews::Damaged]);
    assert!(repository.steps().preview(Reach::Last).unwrap_err().to_string().contains("damaged"));
}

#[test]
fn a_store_that_was_deleted_or_only_unsealed_is_not_called_damaged() {
    let repository = large();
    repository.turn(&[], || repository.write("a", "2"));
    fs::remove_dir_all(repository.checkpoints.store.file("")).unwrap();
    repository.turn(&[], || repository.write("a", "3"));
    repository.checkpoints.store.break_seal();
    repository.undo(Reach::Last);
    assert_eq!((repository.read("a").unwrap(), repository.checkpoints.news()), ("2".into(), vec![]));
}

#[test]
fn a_pile_of_loose_objects_is_packed() {
    let repository = Repository::with(&[]);
    let store = &repository.checkpoints.store;
    for turn in 0..12 {
        repository.turn(&[], || (0..90).for_each(|it| repository.write(format!("{it}"), format!("{turn} {it}"))));
        repository.checkpoints.tidy().unwrap();
    }
    assert!(store.loose_objects().len() < 200 && store.is_sealed());
    assert_eq!(repository.undo(Reach::Last).files.len(), 90);
}
