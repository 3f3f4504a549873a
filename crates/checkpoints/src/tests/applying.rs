//! Edits are made all or not at all, wherever they are cut short.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use sayso_core::changes::Reach;

use super::{Repository, is_killed, picture};
use crate::prune::KEPT_FOR;
use crate::{Applied, Checkpoints, Content, Edit, Edits, FORKS, Owners, forget};

fn repository() -> Repository {
    Repository::with(&[("a", "1"), ("gone/deep/b", "2"), ("turns", "a file"), ("same", "3")])
}

fn edits(top: &Path) -> Edits {
    let new =
        [("a", Some("one")), ("gone/deep/b", None), ("turns", None), ("turns/c", Some("in")), ("new/d", Some("4"))];
    let edit = |(path, new): (&str, Option<&str>)| {
        let new = new.map(|text| Content { mode: 0o644, bytes: text.into() });
        (path.into(), Edit { old: Content::read(top, Path::new(path)).unwrap(), new })
    };
    new.into_iter().map(edit).collect()
}

fn fork(repository: &Repository) -> Checkpoints {
    let data = repository.root.join("home");
    fs::create_dir_all(data.join(FORKS).join("task")).unwrap();
    repository.checkpoints.fork(&data.join(FORKS).join("task/shop")).unwrap().finish(&data).unwrap()
}

#[test]
fn edits_that_are_killed_at_any_moment_are_taken_back_and_leave_no_step() {
    for moment in 0.. {
        let mut repository = repository();
        let (before, edits) = (picture(&repository.top), edits(&repository.top));
        let apply = || assert_eq!(repository.steps().apply("land it", &edits).unwrap(), Applied::All);
        if !is_killed(moment, apply) {
            assert!(moment > 15, "only {moment} moments");
            assert_eq!(["a", "turns/c", "new/d"].map(|it| repository.read(it).unwrap()), ["one", "in", "4"]);
            assert!(!repository.top.join("gone").exists());
            assert_eq!(repository.doubted(), []);
            repository.undo(Reach::Last);
            return assert_eq!(picture(&repository.top), before);
        }
        repository.restart();
        // Taking them back may be killed too.
        is_killed(moment / 2, || repository.steps().recover().unwrap());
        repository.restart();
        repository.steps().recover().unwrap();
        assert_eq!(picture(&repository.top), before, "at moment {moment}");
        assert_eq!(repository.preview().subject.kind, None, "at moment {moment}");
    }
}

#[test]
fn a_fork_and_its_base_change_together_wherever_that_is_killed() {
    for moment in 0.. {
        let repository = repository();
        let fork = fork(&repository);
        let (top, edits) = (fork.layout.top.clone(), edits(&fork.layout.top));
        let was_killed = is_killed(moment, || assert_eq!(fork.apply_with_base(&edits, &edits).unwrap(), Applied::All));
        let fork = Checkpoints::of_fork(&repository.root.join("home"), &top).unwrap();
        fork.recover().unwrap();
        assert_eq!(fork.work(&fork.base().unwrap(), &fork.take().unwrap()).unwrap().edits, Edits::new(), "at {moment}");
        assert!(fork.store.steps().unwrap().is_empty());
        if !was_killed {
            return assert_eq!(fs::read(top.join("a")).unwrap(), b"one");
        }
    }
}

#[test]
fn one_file_that_is_not_as_expected_or_cannot_be_written_stops_them_all() {
    let repository = repository();
    let edits = edits(&repository.top);
    repository.write("gone/deep/b", "edited meanwhile");
    let before = picture(&repository.top);
    assert_eq!(repository.steps().apply("", &edits).unwrap(), Applied::None(vec!["gone/deep/b".into()]));
    assert_eq!(picture(&repository.top), before);

    repository.write("gone/deep/b", "2");
    repository.write("new/d/kept", "a folder is where the file belongs");
    let before = picture(&repository.top);
    let error = repository.steps().apply("", &edits).unwrap_err();
    assert!(error.to_string().starts_with("cannot write new/d"), "{error}");
    assert_eq!(picture(&repository.top), before);
    assert_eq!(repository.preview().subject.kind, None);
}

#[test]
fn a_forks_base_outlasts_pruning_and_the_deletion_of_history() {
    let repository = Repository::with(&[("a", "1"), ("pruned", "named as a store's mark is")]);
    let fork = fork(&repository);
    let top = fork.layout.top.clone();
    let steps = crate::Steps { checkpoints: &fork, room: Some(1), directory: &top };
    steps.begin("private words").unwrap();
    fs::write(top.join("a"), "2").unwrap();
    steps.end(&Default::default()).unwrap();

    let data = repository.root.join("home");
    forget(&data, &Owners { rooms: &[1], directory: Some(&repository.top) }).unwrap();
    assert!(fork.store.steps().unwrap().is_empty());
    let now = fork.take().unwrap();
    fork.store.prune_if_due(SystemTime::now() + KEPT_FOR * 10).unwrap();
    let edit = &fork.work(&fork.base().unwrap(), &now).unwrap().edits[Path::new("a")];
    assert_eq!([&edit.old, &edit.new].map(|it| it.clone().unwrap().bytes), [b"1", b"2"]);
}
