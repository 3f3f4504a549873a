//! Nothing that a repository names is run, and its filtered files are right all the same.

use std::fs;

use sayso_workspace::Error;

use crate::project::{LARGE, LINES, Project, read, replace, write};
use crate::proposing::add_remote;

#[test]
fn no_program_that_a_repository_names_is_run() {
    let project =
        Project::with(&[("a", LINES), ("b", LINES), (".gitattributes", "a filter=trap diff=trap merge=trap\n")]);
    project.sh("git init -q ../library; git -C ../library commit -q --allow-empty -m Begin; git submodule -q add ../library; git commit -qm Library");
    add_remote(&project);
    let ran = project.root.join("ran");
    let hooks = "post-checkout reference-transaction post-index-change pre-commit post-commit pre-push pre-auto-gc";
    for folder in ["shop/.git/hooks", "shop/.git/modules/library/hooks"] {
        for path in hooks.split(' ').map(|hook| format!("{folder}/{hook}")).chain(["trap".to_owned()]) {
            project.program(&path, &format!("echo $0 $* >> {}", ran.display()));
        }
    }
    let settings = "core.fsmonitor core.sshCommand core.askPass core.pager core.alternateRefsCommand filter.trap.clean \
        filter.trap.smudge filter.lfs.process diff.trap.textconv diff.external merge.trap.driver gpg.program \
        credential.helper remote.origin.receivepack remote.origin.uploadpack";
    let trap = project.root.join("trap").display().to_string();
    project.sh(&format!(
        "git config submodule.library.update '!{trap}'; git config include.path ../../included
         for name in {settings}; do for file in .git/config ../included .git/modules/library/config; do git config -f $file $name {trap}; done; done"
    ));
    replace(&project.top, "a", "4", "uncommitted");

    let mut tree = project.task();
    replace(tree.directory(), "b", "first", "task");
    tree.pull_request("Edit b", "").unwrap();
    replace(tree.directory(), "a", "first", "task");
    let error = tree.pull_request("Edit a", "").unwrap_err();
    assert!(matches!(error, Error::Failed(_)) && error.to_string().contains("runs no filter"), "{error}");
    replace(&project.top, "a", "last", "user");
    tree.diff().unwrap();
    tree.put_away().unwrap();
    tree.restore().unwrap();
    assert_eq!(project.land(&tree), ["a", "b"]);
    tree.put_away().unwrap();
    assert_eq!(fs::read_to_string(&ran).unwrap_or_default(), "");

    project.sh("git status || true");
    assert!(ran.exists(), "the traps do not work");
}

#[test]
fn encrypted_files_are_plain_in_the_task_and_encrypted_in_its_pull_request() {
    let project = Project::with(&[]);
    project.sh("git-crypt init; echo '*.key filter=git-crypt diff=git-crypt' > .gitattributes");
    write(&project.top, "a.key", LINES);
    project.sh("git add -A; git commit -qm Keys");
    add_remote(&project);
    let tree = project.task();
    assert_eq!(read(tree.directory(), "a.key"), LINES);
    assert_eq!(project.work(&tree, "touch a.key; git status -s"), "");

    replace(tree.directory(), "a.key", "first", "task");
    write(tree.directory(), "new.key", "SECRET");
    tree.pull_request("Keys", "").unwrap();
    for name in ["a.key", "new.key"] {
        assert!(project.sh(&format!("git -C ../remote.git show sayso/docs:{name}")).starts_with("\0GITCRYPT"));
    }
    assert_eq!(project.sh("git cat-file --filters sayso/docs:new.key"), "SECRET");
    replace(&project.top, "a.key", "last", "user");
    project.land(&tree);
    assert_eq!(read(&project.top, "a.key"), "task\n2\n3\n4\n5\n6\n7\nuser\n");
}

#[test]
fn lfs_files_are_not_copied_at_full_size_and_are_pushed_as_pointers_with_their_objects() {
    let project = Project::with(&[]);
    project.sh("git lfs install --local; git lfs track '*.bin'");
    write(&project.top, "small.bin", "small");
    write(&project.top, "large.bin", vec![1; LARGE]);
    project.sh("git add -A; git commit -qm Assets");
    add_remote(&project);
    project.settle_index();
    let shares_blocks = reflink_copy::reflink(project.top.join("large.bin"), project.root.join("shared")).is_ok();

    let tree = project.task();
    let size = |top: &std::path::Path| top.join("large.bin").metadata().unwrap().len() as usize;
    assert_eq!(size(tree.directory()) == LARGE, shares_blocks);
    assert_eq!(project.work(&tree, "git status -s; cat small.bin"), "small");
    assert_eq!(project.land(&tree), [""; 0]);
    project.work(&tree, "git lfs checkout; printf task > small.bin");
    assert_eq!(size(tree.directory()), LARGE);

    tree.pull_request("Assets", "").unwrap();
    assert!(project.sh("git -C ../remote.git show sayso/docs:small.bin").starts_with("version https://git-lfs"));
    assert_eq!(project.sh("git diff --name-only main sayso/docs"), "small.bin");
    assert_eq!(project.sh("grep -rlx task ../remote.git/lfs/objects | wc -l").trim(), "1");
    assert_eq!(project.land(&tree), ["small.bin"]);
    assert_eq!((read(&project.top, "small.bin"), size(&project.top)), ("task".to_owned(), LARGE));
}

#[test]
fn line_endings_stay_as_they_are_on_disk_and_are_converted_for_a_commit() {
    let project = Project::with(&[]);
    project.sh("git config core.autocrlf true");
    write(&project.top, "a", LINES.replace('\n', "\r\n"));
    project.sh("git add -A; git commit -qm Text");
    add_remote(&project);
    let tree = project.task();
    replace(tree.directory(), "a", "first", "task");
    tree.pull_request("Text", "").unwrap();
    assert_eq!(project.sh("git show sayso/docs:a"), LINES.replace("first", "task").trim_end());
    replace(&project.top, "a", "last", "user");
    project.land(&tree);
    assert_eq!(read(&project.top, "a"), "task\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\nuser\r\n");
}
