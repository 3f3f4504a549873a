use std::fs;
use std::os::unix::fs::PermissionsExt;

use sayso_core::team::{Patch, Setback};

use super::{Repository, picture};
use crate::apply_patch;
use crate::survey::MAX_FILE_BYTES;

const EDIT: &str = "--- a/src/a.txt\n+++ b/src/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n";

fn apply(repository: &Repository, text: &str) -> Result<(), Setback> {
    apply_patch(&repository.top, &Patch::parse(text)?)
}

fn creating(path: &str) -> String {
    format!("--- /dev/null\n+++ {path}\n@@ -0,0 +1 @@\n+new\n")
}

#[test]
fn a_patch_edits_creates_and_renames() {
    let repository = Repository::with(&[("src/a.txt", "one\ntwo\n"), ("old", "x\n")]);
    let file = repository.top.join("src/a.txt");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    let rename = "diff --git a/old b/moved\nsimilarity index 100%\nrename from old\nrename to moved\n";
    apply(&repository, &format!("{rename}{EDIT}{}", creating("b/docs/new"))).unwrap();
    let others = ["docs/new", "moved", "old"].map(|path| repository.read(path));
    assert_eq!(others, [Some("new\n".into()), Some("x\n".into()), None]);
    assert_eq!(repository.read("src/a.txt").unwrap(), "one\n2\n");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_patch_applies_as_models_write_them() {
    let miscounted = EDIT.replace("-1,2 +1,2", "-1,7 +1,1");
    let unprefixed = EDIT.replace(" a/", " ").replace(" b/", " ");
    for (patch, end) in [(&*miscounted, "\n"), (&unprefixed, "\n"), (EDIT.trim_end(), "\n"), (EDIT, "\r\n")] {
        let repository = Repository::with(&[("src/a.txt", &format!("one{end}two{end}"))]);
        apply(&repository, patch).unwrap();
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
        let refused = apply(&repository, &format!("{EDIT}{}", creating(path)));
        assert_eq!(refused, Err(Setback::Forbidden(path.trim_start_matches("b/").into())));
    }
    let stale = format!("{}{}", creating("b/new"), EDIT.replace("-two", "-three"));
    assert!(matches!(apply(&repository, &stale), Err(Setback::DoesNotApply(_))));
    assert_eq!(picture(&repository.root), before);
}

#[test]
fn several_miscounted_files_are_all_applied_whole() {
    let repository = Repository::with(&[("src/a.txt", "one\ntwo\n")]);
    let longer = "--- /dev/null\n+++ b/run.sh\n@@ -0,0 +1,2 @@\n+1\n+2\n+3\n";
    let unannounced = "--- a/other\n+++ b/other\n@@ -0,0 +1,5 @@\n+x\n";
    apply(&repository, &[longer, &EDIT.replace("-1,2 +1,2", "-1,3 +1,3"), unannounced].join("\n")).unwrap();
    let written = ["run.sh", "src/a.txt", "other"].map(|path| repository.read(path).unwrap());
    assert_eq!(written, ["1\n2\n3\n", "one\n2\n", "x\n"]);
}

#[test]
fn what_git_itself_prints_is_applied_exactly() {
    let lines = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n";
    let files =
        [("한 글.txt", lines), ("café", "a\n\n"), ("say \"hi\"", "b"), ("run", "c\n"), ("gone", "d\n"), ("void", "")];
    let (theirs, ours) = (Repository::with(&files), Repository::with(&files));
    ["한 글.txt", "gone", "void"].iter().for_each(|path| fs::remove_file(theirs.top.join(path)).unwrap());
    theirs.write("새/이름.txt", lines.replace("1\n2", "0\n2"));
    theirs.write("café", "z\n\n");
    theirs.write("say \"hi\"", "b\r\nno end");
    fs::set_permissions(theirs.top.join("run"), fs::Permissions::from_mode(0o755)).unwrap();
    theirs.git(&["add", "-A"]);
    theirs.git(&["diff", "--cached", "-M", "--output=../printed"]);
    let printed = theirs.read("../printed").unwrap();
    assert!(printed.contains("rename from \"\\355"), "{printed}");
    apply(&ours, &printed).unwrap();
    ours.git(&["add", "-A"]);
    ours.git(&["diff", "--cached", "-M", "--output=../printed"]);
    assert_eq!(ours.read("../printed").unwrap(), printed);
}

#[test]
fn the_files_that_undo_could_not_restore_are_known_beforehand() {
    let repository = Repository::with(&[("app/kept.log", ""), ("app/a", ""), ("app/notes", "")]);
    repository.write(".gitignore", ".env\nbuild/\n*.log\n");
    ["app/.env", "app/build/old"].iter().for_each(|path| repository.write(path, "x\n"));
    fs::File::create(repository.top.join("app/huge")).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    let names = [".env", "a", "build/new", "build/old", "huge", "kept.log", "new", "new.log", "notes"];
    let ignoring = creating("b/.gitignore").replace("+new", "+/notes");
    let patch = Patch::parse(&(names.map(creating).concat() + &ignoring)).unwrap();
    let unkept = repository.checkpoints.unkept(&repository.top.join("app"), &patch).unwrap();
    assert_eq!(unkept, [".env", "build/new", "build/old", "huge", "new.log", "notes"]);
}
