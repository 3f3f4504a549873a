//! Small ignored files are restored, and never shown.

use std::fs;

use sayso_core::changes::Reach;
use sayso_core::event::FileStatus::{Added, Deleted, Modified};

use super::{Repository, picture};
use crate::record::MAX_NEW_IGNORED_BYTES;
use crate::survey::{MAX_FILE_BYTES, MAX_IGNORED_BYTES};

const SECRETS: &str = "USER=SECRET-one\nPASSWORD=SECRET-two\nHOST=SECRET-three\n";

fn with_secrets() -> Repository {
    Repository::with(&[(".gitignore", ".env*\nbuild/\n"), (".env", SECRETS), ("a", "1\n"), ("notes", "n\n")])
}

#[test]
fn whatever_a_turn_does_to_an_ignored_file_is_undone_and_in_no_diff() {
    let turns: [fn(&Repository); 9] = [
        |it| it.write(".env", "KEY=SECRET-new\n"),
        |it| it.write(".env.local", "KEY=SECRET-new\n"),
        |it| fs::remove_file(it.top.join(".env")).unwrap(),
        |it| it.rename(".env", "settings.env"),
        |it| it.rename(".env", "notes"),
        |it| it.write("copy", SECRETS),
        |it| it.write("copy", SECRETS.replace("USER", "NAME")),
        |it| {
            it.rename(".env", "settings.env");
            it.write("settings.env", "ALL=SECRET-two\n");
        },
        |it| {
            it.write(".gitignore", "");
            it.write(".env", "KEY=SECRET-new\n");
        },
    ];
    for (number, turn) in turns.into_iter().enumerate() {
        let repository = with_secrets();
        let (before, baseline) = (picture(&repository.top), repository.checkpoints.take().unwrap());
        repository.turn(&[], || {
            turn(&repository);
            repository.write("a", "2\n");
            let (for_team, _) = super::open(&repository.root).diff_since(&baseline).unwrap();
            assert!(!for_team.patch.contains("SECRET") && !for_team.unshown.is_empty(), "{number}: {for_team:?}");
        });
        let after = picture(&repository.top);
        for expected in [&before, &after, &before] {
            let patch = repository.steps().describe(None).unwrap().patch;
            assert!(!patch.contains("SECRET") && patch.contains("+++ b/a"), "{number}: {patch}");
            repository.undo(Reach::Last);
            assert_eq!(&picture(&repository.top), expected, "{number}");
        }
    }
}

#[test]
fn ignored_files_are_named_among_the_changes() {
    let repository = with_secrets();
    repository.write(".env.old", "x");
    repository.turn(&[], || {
        [".env", ".env.new"].iter().for_each(|path| repository.write(path, "y"));
        fs::remove_file(repository.top.join(".env.old")).unwrap();
    });
    let account = repository.steps().describe(None).unwrap();
    let files: Vec<_> = account.files.iter().map(|file| (file.path.as_str(), file.status)).collect();
    assert_eq!((&*account.patch, &*files), ("", &[(".env", Modified), (".env.new", Added), (".env.old", Deleted)][..]));
}

#[test]
fn an_example_that_an_ignored_file_was_copied_from_is_still_shown() {
    let repository = Repository::with(&[(".gitignore", ".env\n"), (".env", "KEY=\n"), ("example", "KEY=\n")]);
    repository.turn(&[], || repository.write("example", "KEY=\nPORT=\n"));
    assert!(repository.steps().describe(None).unwrap().patch.contains("+PORT="));
}

#[test]
fn many_changes_are_shown_beside_an_ignored_one() {
    let repository = with_secrets();
    repository.turn(&[], || {
        repository.rename(".env", "settings.env");
        (0..600).for_each(|number| repository.write(format!("many/{number}"), format!("line {number}\n")));
    });
    let account = repository.steps().describe(None).unwrap();
    assert!(account.files.len() == 602 && account.patch.contains("+line 599") && !account.patch.contains("SECRET"));
}

#[test]
fn a_file_that_outgrows_its_limit_or_is_ignored_with_its_folder_is_still_undone() {
    let repository = with_secrets();
    ["docs/b", "docs/c", "docs/same"].iter().for_each(|path| repository.write(path, path));
    let before = picture(&repository.top);
    repository.turn(&[], || {
        repository.write(".env", vec![1; MAX_IGNORED_BYTES as usize + 1]);
        repository.write("a", vec![0; MAX_FILE_BYTES as usize + 1]);
        repository.write(".gitignore", ".env\ndocs/\n");
        repository.write("docs/b", "SECRET");
        fs::remove_file(repository.top.join("docs/c")).unwrap();
    });
    let after = picture(&repository.top);
    assert!(!repository.steps().describe(None).unwrap().patch.contains("SECRET"));
    assert_eq!(repository.undo(Reach::Last).files, [".env", ".gitignore", "a", "docs/b", "docs/c"]);
    assert!(picture(&repository.top) == before);
    repository.undo(Reach::Redo);
    assert!(picture(&repository.top) == after);
}

#[test]
fn a_flood_of_ignored_files_costs_neither_the_checkpoint_nor_the_small_ones() {
    let repository = with_secrets();
    for number in 0..=MAX_NEW_IGNORED_BYTES / MAX_IGNORED_BYTES {
        repository.write(format!(".env{number}"), vec![0; MAX_IGNORED_BYTES as usize]);
    }
    repository.checkpoints.take().unwrap();
    let could_restore = |name| repository.checkpoints.could_restore(&repository.top.join(name));
    assert_eq!([".env", ".env0"].map(could_restore), [true, false]);
}

#[test]
fn a_tracked_file_in_an_ignored_folder_is_kept_whatever_the_form_of_the_index() {
    let forms: [(&[&str], &[&str]); 4] = [
        (&["--object-format=sha256"], &["status"]),
        (&["--object-format=sha256"], &["update-index", "--split-index"]),
        (&[], &["update-index", "--split-index"]),
        (&[], &["sparse-checkout", "set", "--sparse-index", "dist"]),
    ];
    for (options, afterwards) in forms {
        let repository = Repository::made_with(options, &[("dist/kept", "1"), ("other/file", "1")]);
        repository.git(afterwards);
        repository.checkpoints.take().unwrap();
        repository.write(".gitignore", "dist/\n");
        let before = picture(&repository.top);
        repository.turn(&[], || repository.write("dist/kept", "2"));
        assert!(repository.steps().describe(None).unwrap().patch.contains("+2"), "{options:?} {afterwards:?}");
        repository.undo(Reach::Last);
        assert_eq!(picture(&repository.top), before);
    }
}

#[test]
fn a_list_that_the_repositorys_settings_name_is_obeyed() {
    let repository = Repository::with(&[("patterns", "private\n")]);
    repository.checkpoints.take().unwrap();
    repository.git(&["config", "core.excludesFile", "patterns"]);
    repository.turn(&[], || repository.write("private", "SECRET"));
    let account = repository.steps().describe(None).unwrap();
    assert_eq!((&*account.patch, account.files.len()), ("", 1));
}
