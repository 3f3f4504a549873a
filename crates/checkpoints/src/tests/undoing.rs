use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};

use sayso_core::changes::{Doubt, Reach, StepKind, TreeNews};
use sayso_core::event::FileStatus::{Added, Deleted, Modified, Renamed};

use super::{Repository, all_of, is_killed, open, picture};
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
    let diff = repository.checkpoints.diff_since(&before).unwrap().0;
    assert!(diff.patch.len() < 501_000 && diff.patch.ends_with("+a line\n[The rest of the diff is left out.]\n"));
    assert_eq!(diff.files.iter().map(|file| file.added).collect::<Vec<_>>(), [200_000, 1]);
}

#[test]
fn files_are_sorted_into_explained_unexplained_and_edited_since() {
    let repository = Repository::with(&[("a", "1"), ("b", "1"), ("c", "1"), ("old/d", "1")]);
    repository
        .turn(&["a", "c", "old"], || ["a", "b", "c", "old/d"].iter().for_each(|path| repository.write(path, "2")));
    repository.write("c", "mine");
    let preview = repository.steps().preview(Reach::Last).unwrap();
    assert_eq!([preview.explained.join(" "), preview.left.edited_since.join(" ")], ["a old/d", "c"]);
    assert_eq!(preview.doubted, [("b".into(), Doubt::Unexplained)]);

    repository.write("a", "edited while the question was open");
    let restored = repository.steps().restore(preview.step, &preview.explained).unwrap();
    assert_eq!((restored.files, restored.left.edited_since), (vec!["old/d".into()], vec!["a".into()]));
    repository.steps().restore(preview.step, &["b".into()]).unwrap();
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
        ["a", "build/out"].iter().for_each(|path| repository.write(path, "22"));
        repository.write("private", vec![0; survey::MAX_IGNORED_BYTES as usize + 1]);
        repository.git(&["commit", "-qam", "Work"]);
        fs::File::create(repository.top.join("huge")).unwrap().set_len(survey::MAX_FILE_BYTES + 1).unwrap();
    });
    let preview = repository.steps().preview(Reach::Last).unwrap();
    assert_eq!(preview.subject.beyond.files, ["/etc/elsewhere", "build/out", "huge", "private"]);
    assert!(preview.subject.beyond.commits);
    assert_eq!((preview.explained, preview.doubted), (vec!["a".into()], vec![]));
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
        let steps = Steps { room, ..repository.steps() };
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
    assert_eq!((preview.subject.kind, preview.doubted), (Some(StepKind::Turn), vec![("a".into(), Doubt::Unexplained)]));
}

#[test]
fn old_checkpoints_go_with_their_content() {
    let repository = Repository::with(&[("a", "1")]);
    let checkpoints = &repository.checkpoints;
    let old = checkpoints.take().unwrap();
    repository.turn(&[], || repository.write("a", "2"));
    checkpoints.store.prune_if_due(SystemTime::now()).unwrap();
    assert_eq!(all_of(&repository.preview()), ["a"]);

    checkpoints.store.prune_if_due(SystemTime::now() + prune::KEPT_FOR * 2).unwrap();
    assert_eq!(repository.steps().preview(Reach::Last).unwrap().subject.kind, None);
    assert!(checkpoints.store.git.run(&["ls-tree", &old.0]).is_err());
    repository.turn(&[], || repository.write("a", "3"));
    repository.undo(Reach::Last);
    assert_eq!(repository.read("a").unwrap(), "2");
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
fn an_undo_that_is_killed_at_any_moment_is_finished_at_the_next_start() {
    let mut repository = Repository::with(&[("a", "1"), ("old/deep/b", "1"), ("swap", "1")]);
    fs::set_permissions(repository.top.join("old"), fs::Permissions::from_mode(0o500)).unwrap();
    let before = picture(&repository.top);
    repository.turn(&[], || {
        fs::set_permissions(repository.top.join("old"), fs::Permissions::from_mode(0o700)).unwrap();
        fs::remove_dir_all(repository.top.join("old")).unwrap();
        fs::remove_file(repository.top.join("swap")).unwrap();
        ["a", "new/deep/c", "swap/d"].iter().for_each(|path| repository.write(path, "22"));
    });
    let after = picture(&repository.top);
    // The first moment comes before anything is written down, or touched.
    for moment in 1.. {
        if !is_killed(moment, || drop(repository.undo(Reach::Last))) {
            assert!(moment > 15, "only {moment} moments");
            break;
        }
        repository.restart();
        assert!(repository.checkpoints.has_unfinished_undo());
        repository.steps().recover().unwrap();
        let news = repository.checkpoints.news();
        assert!(matches!(&news[..], [TreeNews::Resumed(Ok(it))] if it.restored.files.len() == 5), "{news:?}");
        assert_eq!(picture(&repository.top), before, "killed at {moment}");
        repository.undo(Reach::Redo);
        assert_eq!(picture(&repository.top), after, "killed at {moment}");
    }
    fs::set_permissions(repository.top.join("old"), fs::Permissions::from_mode(0o700)).unwrap();
}

#[test]
fn finishing_an_undo_leaves_what_was_edited_meanwhile_and_comes_before_the_next_turn() {
    let mut repository = Repository::with(&[("a", "1"), ("b", "1"), ("c", "1")]);
    repository.turn(&[], || ["a", "b", "c"].iter().for_each(|path| repository.write(path, "2")));
    assert!(is_killed(6, || drop(repository.undo(Reach::Last))));
    assert_eq!(["a", "b", "c"].map(|path| repository.read(path).unwrap()), ["1", "2", "2"]);
    repository.write("b", "mine");
    repository.restart();
    repository.turn(&[], || repository.write("d", "new"));
    let [TreeNews::Resumed(Ok(resumed))] = &repository.checkpoints.news()[..] else { panic!("not told") };
    assert_eq!(resumed.restored.left.edited_since, ["b"]);
    assert_eq!(repository.undo(Reach::Last).files, ["d"]);
    assert_eq!(["a", "b", "c"].map(|path| repository.read(path).unwrap()), ["1", "mine", "1"]);
}

#[test]
fn files_that_could_not_be_restored_are_tried_again() {
    let repository = Repository::with(&[("a", "1"), ("src/b", "1")]);
    repository.turn(&[], || {
        repository.write("a", "2");
        fs::remove_dir_all(repository.top.join("src")).unwrap();
    });
    repository.write("src", "in the way");
    assert_eq!(repository.undo(Reach::Last).failed.len(), 1);
    fs::remove_file(repository.top.join("src")).unwrap();
    assert_eq!(repository.undo(Reach::Last).files, ["src/b"]);
    assert_eq!(repository.undo(Reach::Last).files, ["a", "src/b"], "the two make one undo");
}

#[test]
fn a_project_that_was_deleted_comes_back() {
    for is_by_turn in [true, false] {
        let mut repository = Repository::with(&[(".gitignore", ".env"), (".env", "1"), ("src/a", "1")]);
        repository.turn(&[], || repository.write("src/a", "2"));
        let mut before = picture(&repository.top);
        before.retain(|path, _| !path.starts_with(".git"));
        let delete = || fs::remove_dir_all(&repository.top).unwrap();
        if is_by_turn {
            repository.turn(&[], delete)
        } else {
            delete()
        }
        repository.restart();
        let subject = repository.preview().subject;
        assert_eq!(subject.kind, Some(if is_by_turn { StepKind::Turn } else { StepKind::Loss }));
        assert!(subject.beyond.repository && !subject.beyond.commits);
        repository.undo(Reach::Last);
        assert_eq!(picture(&repository.top), before);
        repository.undo(if is_by_turn { Reach::Earlier } else { Reach::Last });
        assert_eq!(repository.read("src/a").unwrap(), "1");
    }
}

#[test]
fn undoing_a_projects_first_turn_is_not_its_loss() {
    let repository = Repository::with(&[]);
    repository.turn(&[], || repository.write("a", "1"));
    repository.undo(Reach::Last);
    assert_eq!(repository.preview().subject.kind, Some(StepKind::Undo));
}

#[test]
fn a_change_of_branch_is_told_and_a_commit_is_not() {
    let usage = std::process::Command::new("git").args(["init", "-h"]).output().unwrap().stdout;
    let has_reftable = String::from_utf8_lossy(&usage).contains("--ref-format");
    for options in [&[][..]].into_iter().chain(has_reftable.then_some(&["--ref-format=reftable"][..])) {
        let repository = Repository::made_with(options, &[("a", "1")]);
        repository.turn(&[], || repository.write("a", "2"));
        repository.git(&["commit", "-qam", "Work"]);
        assert_eq!(repository.preview().branches, None);
        repository.git(&["switch", "-qc", "release"]);
        assert_eq!(repository.preview().branches, Some(("main".into(), "release".into())));
        repository.undo(Reach::Last);
        assert_eq!(repository.preview().branches, None);
        repository.git(&["switch", "-q", "--detach"]);
        let (then, now) = repository.preview().branches.unwrap();
        assert_eq!((&*then, now.len()), ("release", 7));
    }
}

#[test]
#[ignore = "needs extended attributes"]
fn a_file_that_is_replaced_keeps_its_extended_attributes() {
    let repository = Repository::with(&[("a", "1")]);
    let file = repository.top.join("a");
    rustix::fs::setxattr(&file, "user.tag", b"red", rustix::fs::XattrFlags::empty()).unwrap();
    repository.turn(&[], || repository.write("a", "2"));
    repository.undo(Reach::Last);
    let mut value = [0; 3];
    rustix::fs::getxattr(&file, "user.tag", &mut value[..]).unwrap();
    assert_eq!((&value, &*repository.read("a").unwrap()), (b"red", "1"));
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
