//! Deleting one room's history leaves the others theirs.

use sayso_core::changes::Reach;

use super::{Repository, open};
use crate::objects::{Objects, blob_id};
use crate::{Owners, Steps, forget};

fn turn(steps: &Steps, repository: &Repository, request: &str) {
    steps.begin(request).unwrap();
    repository.write("a", request);
    steps.end(&Default::default()).unwrap();
}

fn holds(repository: &Repository, content: &str) -> bool {
    Objects::of(&repository.checkpoints.store).read(&blob_id(content.as_bytes())).unwrap().is_some()
}

#[test]
fn only_the_turns_of_those_rooms_and_that_directory_go() {
    let repository = Repository::with(&[("a", "private")]);
    let (data, sub) = (repository.root.join("home"), repository.top.join("sub"));
    turn(&Steps { room: Some(2), directory: &sub, ..repository.steps() }, &repository, "by room 2");
    turn(&Steps { room: None, directory: &sub, ..repository.steps() }, &repository, "asked in sub");
    turn(&Steps { room: None, ..repository.steps() }, &repository, "asked at the top");
    turn(&repository.steps(), &repository, "by room 1");

    let owners = Owners { rooms: &[2], directory: Some(&sub) };
    assert!(owners.have_any(&data));
    forget(&data, &owners).unwrap();
    assert!(!owners.have_any(&data));
    assert_eq!(["private", "by room 2", "asked in sub"].map(|it| holds(&repository, it)), [false, false, true]);
    repository.undo(Reach::Last);
    repository.undo(Reach::Earlier);
    assert_eq!(repository.read("a").unwrap(), "asked in sub");
    assert_eq!(repository.steps().preview(Reach::Earlier).unwrap().subject.kind, None);
    assert_eq!(repository.checkpoints.news(), []);

    forget(&data, &Owners { rooms: &[1], directory: Some(&repository.top) }).unwrap();
    assert!(!repository.checkpoints.store.file("").exists());
}

#[test]
fn another_rooms_running_turn_keeps_its_lock_and_its_checkpoint() {
    let repository = Repository::with(&[("a", "1")]);
    turn(&Steps { room: Some(2), ..repository.steps() }, &repository, "by room 2");
    let _lock = repository.checkpoints.write_lock(|| true).unwrap();
    repository.turn(&[], || {
        repository.write("a", "by room 1");
        forget(&repository.root.join("home"), &Owners { rooms: &[2], directory: Some(&repository.top) }).unwrap();
    });
    assert!(open(&repository.root).write_lock(|| false).unwrap().is_none());
    repository.undo(Reach::Last);
    assert_eq!(repository.read("a").unwrap(), "by room 2");
}
