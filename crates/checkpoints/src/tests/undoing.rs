use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};

use sayso_core::changes::{Reach, StepKind};
use sayso_core::event::FileStatus::{Added, Deleted, Modified, Renamed};

use super::{Repository, open, picture};
use crate::{Checkpoints, Steps, prune, survey};

const POEM: &str = "one\ntwo\nthree\nfour\nfive\n";

#[test]
fn the_diff_holds_the_turns_changes_and_none_of_the_users() {
    let repository = Repository::with(&[("a.rs", "old\n"), ("gone.rs", "x\ny\n"), ("poem", POEM), ("key", "k")]);
    repository.write("a.rs", "old\nmine\n");
    repository.turn(&[], || {
        repository.write("a.rs", "new\nmine\n");
        repository.write("logo.png", [0, 1, 2]);
        fs::remove_file(repository.top.join("gone.rs")).unwrap();
        fs::rename(repository.top.join("poem"), repository.top.join("verse")).unwrap();
        fs::set_permissions(repository.top.join("key"), fs::Permissions::from_mode(0o400)).unwrap();
    });
    let account = repository.steps().describe(None).unwrap();
    let files: Vec<_> = account.files.iter().map(|it| (it.path.as_str(), it.status, it.added, it.removed)).collect();
    let expected = [
        ("a.rs", Modified, 1, 1),
        ("gone.rs", Deleted, 0, 2),
        ("logo.png", Added, 0, 0),
        ("verse", Renamed, 0, 0),
        ("key", Modified, 0, 0),
    ];
    assert_eq!(files, expected);
    assert!(
        account.patch.contains("--- a/a.rs\n+++ b/a.rs\n@@ -1,2 +1,2 @@\n-old\n+new\n mine\n"),
        "{}",
        account.patch
    );
}

#[test]
fn a_very_long_diff_is_cut_short_and_its_list_is_not() {
    let repository = Repository::with(&[]);
    let before = repository.checkpoints.take().unwrap();
    repository.write("long", "a line\n".repeat(200_000));
    repository.write("short", "a line\n");
    let diff = repository.checkpoints.diff(&before, &repository.checkpoints.take().unwrap()).unwrap();
    assert!(diff.patch.len() < 201_000 && diff.patch.ends_with("+a line\n[The rest of the diff is left out.]\n"));
    assert_eq!(diff.files.iter().map(|file| file.added).collect::<Vec<_>>(), [200_000, 1]);
}

#[test]
fn files_are_sorted_into_explained_unexplained_and_edited_since() {
    let repository = Repository::with(&[("a", "1"), ("b", "1"), ("c", "1"), ("old/d", "1")]);
    repository
        .turn(&["a", "c", "old"], || ["a", "b", "c", "old/d"].iter().for_each(|path| repository.write(path, "2")));
    repository.write("c", "mine");
    let preview = repository.steps().preview(Reach::Last).unwrap();
    assert_eq!(
        [preview.explained.join(" "), preview.unexplained.join(" "), preview.edited_since.join(" ")],
        ["a old/d", "b", "c"]
    );

    repository.write("a", "edited while the question was open");
    let restored = repository.steps().restore(preview.step, &preview.explained).unwrap();
    assert_eq!((restored.files, restored.edited_since), (vec!["old/d".into()], vec!["a".into()]));
    repository.steps().restore(preview.step, &preview.unexplained).unwrap();
    assert_eq!(repository.undo(Reach::Last).files, ["b", "old/d"], "the two answers make one undo");
    assert_eq!(repository.read("c").unwrap(), "mine");
}

#[test]
fn a_file_that_stops_being_ignored_is_neither_shown_nor_deleted() {
    let repository = Repository::with(&[(".gitignore", ".env\nbuild/\n"), (".env", "SECRET"), ("build/out", "x")]);
    repository.turn(&[".gitignore"], || repository.write(".gitignore", ""));
    let account = repository.steps().describe(None).unwrap();
    assert!(!account.patch.contains("SECRET") && account.files.len() == 1, "{account:?}");
    assert_eq!(repository.undo(Reach::Last).files, [".gitignore"]);
    assert_eq!([repository.read(".env").unwrap(), repository.read("build/out").unwrap()], ["SECRET", "x"]);
}

#[test]
fn it_names_what_it_cannot_undo() {
    let repository =
        Repository::with(&[(".gitignore", ".env\nbuild/\n"), (".env", "1"), ("build/out", "1"), ("a", "1")]);
    repository.write(".git/info/exclude", "private\n");
    repository.turn(&["a", "build/out", "/etc/elsewhere"], || {
        ["a", ".env", "build/out", "private"].iter().for_each(|path| repository.write(path, "22"));
        repository.git(&["commit", "-qam", "Work"]);
        fs::File::create(repository.top.join("huge")).unwrap().set_len(survey::MAX_FILE_BYTES + 1).unwrap();
    });
    let preview = repository.steps().preview(Reach::Last).unwrap();
    assert_eq!(preview.subject.beyond.files, [".env", "/etc/elsewhere", "build/out", "huge", "private"]);
    assert!(preview.subject.beyond.commits);
    assert_eq!((preview.explained, preview.unexplained), (vec!["a".into()], vec![]));
}

#[test]
fn tracked_files_that_match_a_pattern_and_files_of_inner_repositories_are_kept() {
    let repository = Repository::with(&[(".gitignore", "dist/\n"), ("dist/kept", "1"), ("dist/not", "1")]);
    repository.git(&["add", "-f", "dist/kept"]);
    repository.git(&["init", "-q", "inner"]);
    repository.write("inner/file", "1");
    repository
        .turn(&[], || ["dist/kept", "dist/not", "inner/file"].iter().for_each(|path| repository.write(path, "2")));
    assert_eq!(repository.undo(Reach::Last).files, ["dist/kept", "inner/file"]);
}

#[test]
fn nothing_that_a_repository_names_is_run_and_its_git_folder_is_left_alone() {
    let repository = Repository::with(&[(".gitattributes", "* filter=own diff=own\n"), ("a", "1\n")]);
    repository.git(&["init", "-q", "inner"]);
    let (script, mark) = (repository.root.join("script"), repository.root.join("ran"));
    for file in [
        &script,
        &repository.top.join(".git/hooks/post-index-change"),
        &repository.top.join(".git/hooks/reference-transaction"),
    ] {
        repository.write(file, format!("#!/bin/sh\n: > '{}'\ncat\n", mark.display()));
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
    }
    for key in ["core.fsmonitor", "filter.own.clean", "filter.own.smudge", "diff.own.textconv", "diff.external"] {
        for file in [".git/config", "inner/.git/config"] {
            repository.git(&["config", "--file", file, key, script.to_str().unwrap()]);
        }
    }
    let before = picture(&repository.top);
    repository.turn(&[], || {
        crate::apply_patch(
            &repository.top,
            &sayso_core::team::Patch::parse("--- a/a\n+++ b/a\n@@ -1 +1 @@\n-1\n+2\n").unwrap(),
        )
        .unwrap();
    });
    assert!(repository.steps().describe(None).unwrap().patch.contains("+2"));
    repository.undo(Reach::Last);
    assert_eq!(picture(&repository.top), before);
    assert!(!mark.exists());
    repository.git(&["add", "a"]);
    assert!(mark.exists(), "plain git would have run it");
}

#[test]
fn undo_does_not_write_through_a_link_that_has_taken_a_folders_place() {
    let repository = Repository::with(&[("src/a", "1")]);
    repository.turn(&[], || fs::remove_dir_all(repository.top.join("src")).unwrap());
    let outside = repository.root.join("outside");
    fs::create_dir(&outside).unwrap();
    std::os::unix::fs::symlink(&outside, repository.top.join("src")).unwrap();
    assert_eq!(repository.undo(Reach::Last).failed, ["src/a: a link is in the way"]);
    assert_eq!(fs::read_dir(outside).unwrap().count(), 0);
}

#[test]
fn a_settled_file_that_changes_in_disguise_is_noticed() {
    let repository = Repository::with(&[("a", "1")]);
    let file = repository.top.join("a");
    let time = file.metadata().unwrap().modified().unwrap();
    std::thread::sleep(Duration::from_millis(3_100));
    let before = repository.checkpoints.take().unwrap();
    assert_eq!(repository.checkpoints.take().unwrap(), before);
    repository.write("a", "2");
    fs::File::open(file).unwrap().set_modified(time).unwrap();
    assert_ne!(repository.checkpoints.take().unwrap(), before);
}

#[test]
fn each_room_undoes_its_own_turns_and_headless_ones() {
    let repository = Repository::with(&[]);
    for (room, file) in [(None, "asked"), (Some(1), "first"), (Some(2), "second")] {
        let steps = Steps { checkpoints: &repository.checkpoints, room };
        steps.begin(file).unwrap();
        repository.write(file, "x");
        steps.end(&Default::default()).unwrap();
    }
    repository.turn(&[], || {});
    let subject = repository.steps().preview(Reach::Last).unwrap().subject;
    assert_eq!((subject.request.as_str(), subject.later_turn.is_some()), ("first", true));
    assert_eq!(repository.undo(Reach::Last).files, ["first"]);
    assert_eq!(repository.undo(Reach::Earlier).files, ["asked"]);
    assert_eq!(repository.steps().preview(Reach::Earlier).unwrap().subject.kind, None);
}

#[test]
fn a_turn_whose_process_died_can_be_undone_after_asking() {
    let mut repository = Repository::with(&[("a", "1")]);
    repository.steps().begin("work").unwrap();
    repository.write("a", "2");
    repository.checkpoints = open(&repository.root);
    let preview = repository.steps().preview(Reach::Last).unwrap();
    assert_eq!((preview.subject.kind, preview.unexplained), (Some(StepKind::Turn), vec!["a".into()]));
}

#[test]
fn old_checkpoints_go_with_their_content() {
    let repository = Repository::with(&[("a", "1")]);
    let checkpoints = &repository.checkpoints;
    let old = checkpoints.take().unwrap();
    repository.turn(&[], || repository.write("a", "2"));
    checkpoints.prune_if_due(SystemTime::now()).unwrap();
    assert_eq!(repository.steps().preview(Reach::Last).unwrap().unexplained, ["a"]);

    checkpoints.prune_if_due(SystemTime::now() + prune::KEPT_FOR * 2).unwrap();
    assert_eq!(repository.steps().preview(Reach::Last).unwrap().subject.kind, None);
    assert!(checkpoints.git.run(&["ls-tree", &old.0]).is_err());
    repository.turn(&[], || repository.write("a", "3"));
    repository.undo(Reach::Last);
    assert_eq!(repository.read("a").unwrap(), "2");
}

#[test]
fn a_store_that_was_deleted_or_damaged_starts_again() {
    let repository = Repository::with(&[("a", "1")]);
    let store = &repository.checkpoints.git.folder;
    repository.turn(&[], || repository.write("a", "2"));
    fs::remove_dir_all(store).unwrap();
    repository.turn(&[], || repository.write("a", "3"));
    fs::write(store.join("steps.json"), "[{").unwrap();
    repository.turn(&[], || repository.write("a", "4"));
    repository.undo(Reach::Last);
    assert_eq!(repository.read("a").unwrap(), "3");
}

#[test]
fn a_home_inside_the_tree_is_not_checkpointed_and_a_plain_folder_has_no_checkpoints() {
    let repository = Repository::with(&[("a", "1")]);
    let home = repository.top.join("state");
    let checkpoints = Checkpoints::open(&home, &repository.top).unwrap().unwrap();
    assert_eq!(checkpoints.take().unwrap(), checkpoints.take().unwrap());
    assert!(Checkpoints::open(&home, &repository.root).unwrap().is_none());
}

#[test]
fn one_writer_at_a_time() {
    let repository = Repository::with(&[]);
    let other = open(&repository.root);
    let mut first = repository.checkpoints.write_lock(|| true).unwrap();
    assert!(other.write_lock(|| false).unwrap().is_none());
    let release = || {
        first = None;
        true
    };
    assert!(other.write_lock(release).unwrap().is_some());
}
