use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use super::{Repository, picture};
use crate::worktree::{PatchError, apply_patch};

const EDIT: &str = "--- a/src/a.txt\n+++ b/src/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n";

fn creating(path: &str) -> String {
    format!("--- /dev/null\n+++ {path}\n@@ -0,0 +1 @@\n+new\n")
}

#[test]
fn a_patch_edits_creates_and_renames() {
    let repository = Repository::with(&[("src/a.txt", "one\ntwo\n"), ("old", "x\n")]);
    let file = repository.top.join("src/a.txt");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    let rename = "diff --git a/old b/moved\nsimilarity index 100%\nrename from old\nrename to moved\n";
    let changed = apply_patch(&repository.top, &format!("{EDIT}{}{rename}", creating("b/docs/new"))).unwrap();
    assert_eq!(changed, ["docs/new", "moved", "old", "src/a.txt"].map(PathBuf::from));
    assert_eq!(repository.read("src/a.txt").unwrap(), "one\n2\n");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_patch_applies_as_models_write_them() {
    let miscounted = EDIT.replace("-1,2 +1,2", "-1,7 +1,1");
    let unprefixed = EDIT.replace(" a/", " ").replace(" b/", " ");
    for (patch, end) in [(&*miscounted, "\n"), (&unprefixed, "\n"), (EDIT.trim_end(), "\n"), (EDIT, "\r\n")] {
        let repository = Repository::with(&[("src/a.txt", &format!("one{end}two{end}"))]);
        apply_patch(&repository.top, patch).unwrap();
        assert_eq!(repository.read("src/a.txt").unwrap(), format!("one{end}2{end}"));
    }
}

#[test]
fn a_patch_that_is_refused_changes_nothing() {
    let repository = Repository::with(&[("src/a.txt", "one\ntwo\n")]);
    std::os::unix::fs::symlink(&repository.root, repository.top.join("link")).unwrap();
    let before = picture(&repository.root);
    let absolute = repository.root.join("escaped").display().to_string();
    for path in ["b/../escaped", "b/.git/hooks/pre-commit", "b/src/.GIT/config", "b/link/escaped", &absolute] {
        let refused = apply_patch(&repository.top, &format!("{EDIT}{}", creating(path)));
        assert_eq!(refused, Err(PatchError::Forbidden(path.trim_start_matches("b/").into())));
    }
    let stale = format!("{}{}", creating("b/new"), EDIT.replace("-two", "-three"));
    assert!(matches!(apply_patch(&repository.top, &stale), Err(PatchError::DoesNotApply(_))));
    assert_eq!(apply_patch(&repository.top, "I found nothing to change.\n"), Err(PatchError::Empty));
    assert_eq!(picture(&repository.root), before);
}
