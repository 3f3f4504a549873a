use sayso_core::changes::Reach;

use super::Repository;
use crate::{Checkpoint, Diff};

const LINES: &str = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

/// Returns its baseline, and the lines that differ from it at the end.
fn sitting(repository: &Repository, earlier: Option<Checkpoint>, work: impl FnOnce()) -> (Option<Checkpoint>, String) {
    let (checkpoints, mut taken) = (&repository.checkpoints, None);
    repository.turn(&[], || {
        taken = Some(checkpoints.baseline(earlier).unwrap());
        work();
    });
    let baseline = taken.unwrap();
    let (Diff { patch, unshown, .. }, _) = checkpoints.diff_since(&baseline).unwrap();
    assert!(unshown.is_empty(), "{unshown:?}");
    let changed = patch.lines().filter(|line| line.starts_with(['+', '-']) && !line.contains('/'));
    (Some(baseline), changed.collect::<Vec<_>>().join(" "))
}

#[test]
fn what_others_change_between_sittings_is_not_the_teams_work() {
    let repository = Repository::with(&[("shared", LINES), ("mine", "a\n"), ("old", "b\n"), (".gitignore", ".env\n")]);
    let edit = |from: &str, to: &str| repository.write("shared", repository.read("shared").unwrap().replace(from, to));
    let (baseline, _) = sitting(&repository, None, || {});
    repository.turn(&[], || repository.write("by another turn", "c\n"));
    let (baseline, diff) = sitting(&repository, baseline, || edit("2", "two"));
    assert_eq!(diff, "-2 +two");

    edit("8", "eight");
    ["mine", ".env"].iter().for_each(|path| repository.write(path, "z\n"));
    std::fs::remove_file(repository.top.join("old")).unwrap();
    let (baseline, diff) = sitting(&repository, baseline, || repository.write("team", "new\n"));
    assert_eq!(diff, "-2 +two +new");

    // An edit of the team's own lines cannot be told apart from them.
    edit("two", "deux");
    repository.write("team", "newer\n");
    assert_eq!(sitting(&repository, baseline, || {}).1, "-2 +deux +newer");
}

#[test]
fn a_sitting_that_was_undone_or_killed_hides_nothing() {
    let repository = Repository::with(&[("shared", LINES)]);
    let (baseline, _) = sitting(&repository, None, || repository.write("shared", LINES.replace('2', "two")));
    repository.undo(Reach::Last);
    let (baseline, diff) = sitting(&repository, baseline, || {});
    assert_eq!(diff, "");

    repository.steps().begin("do the work").unwrap();
    let baseline = repository.checkpoints.baseline(baseline).ok();
    repository.write("half done", "x\n");
    assert_eq!(sitting(&repository, baseline, || {}).1, "+x");
}
