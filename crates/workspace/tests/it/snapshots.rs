use std::fs;

use sayso_checkpoints::Checkpoints;
use sayso_workspace::{Error, State, empty_trash, has_trash};

use crate::project::{LARGE, LINES, Project, picture, read, replace, write};

#[test]
fn a_discarded_task_frees_its_disk_and_comes_back_as_it_was() {
    let project = Project::with(&[
        ("a", LINES),
        ("b", "b"),
        ("bulk", &"x".repeat(1 << 20)),
        (".gitignore", ".env\nout\ncache\n"),
    ]);
    let mut tree = project.task();
    replace(tree.directory(), "a", "first", "task");
    project.work(
        &tree,
        "rm b; mkdir b out; echo in > b/c; ln -s a link; echo KEY > .env; chmod 600 .env; echo done > out/report",
    );
    let (left, before) = (picture(tree.directory()), picture(&project.top));
    project.work(&tree, "mkdir cache; touch cache/CACHEDIR.TAG cache/built; chmod 555 cache");

    let put = tree.put_away().unwrap();
    assert_eq!((put.kept_branch, tree.state(), tree.directory().exists()), (None, State::Discarded, false));
    assert_eq!(read(&put.snapshot, "after/b/c"), "in\n");
    assert_eq!(project.sh("git branch; git worktree list | wc -l | tr -d ' '"), "* main\n1");
    assert_eq!(picture(&project.top), before);
    let listed = &sayso_workspace::list(&project.data())[0];
    assert!(listed.bytes < 1 << 19 && listed.directory == put.snapshot, "{listed:?}");
    assert!(matches!(tree.merge(|| true), Err(Error::PutAway)));

    let copies = || project.run(&project.data(), "find . -name bulk | wc -l | tr -d ' '");
    assert!(has_trash(&project.data()) && copies() == "1");
    empty_trash(&project.data()).unwrap();
    assert!(!has_trash(&project.data()) && copies() == "0");

    let other = project.task();
    tree.restore().unwrap();
    assert_eq!((tree.state(), picture(tree.directory())), (State::Present, left));
    assert_ne!(tree.environment(), other.environment());
    assert_eq!(project.work(&other, "git status -sb"), "## sayso/docs-2");
    tree.put_away().unwrap();
    tree.restore().unwrap();
    assert_eq!(read(tree.directory(), "out/report"), "done\n");
}

#[test]
fn a_restored_task_keeps_what_the_user_has_done_since() {
    let project = Project::with(&[("a", LINES), ("b", "b")]);
    let mut tree = project.task();
    replace(tree.directory(), "a", "first", "task");
    tree.put_away().unwrap();
    replace(&project.top, "a", "last", "user");
    project.sh("echo user > b; git commit -qam Later");
    tree.restore().unwrap();
    assert_eq!(project.land(&tree), ["a"]);
    assert_eq!(project.sh("cat a b"), "task\n2\n3\n4\n5\n6\n7\nuser\nuser");
}

#[test]
fn a_landing_that_was_undone_can_still_be_restored_until_it_is_forgotten() {
    let project = Project::with(&[("a", "a")]);
    let mut tree = project.task();
    project.work(&tree, "echo task > a");
    project.land(&tree);
    assert!(tree.forget().is_err());
    tree.put_away().unwrap();
    assert_eq!(tree.state(), State::Landed);
    project.undo();
    tree.restore().unwrap();
    assert_eq!(project.land(&tree), ["a"]);
    tree.put_away().unwrap();
    tree.forget().unwrap();
    assert_eq!((sayso_workspace::list(&project.data()), has_trash(&project.data())), (vec![], false));
}

#[test]
fn a_large_file_that_the_task_made_is_in_its_snapshot() {
    let project = Project::with(&[]);
    let mut tree = project.task();
    write(tree.directory(), "video", vec![3; LARGE]);
    tree.put_away().unwrap();
    tree.restore().unwrap();
    assert!(fs::read(tree.directory().join("video")).unwrap() == vec![3; LARGE]);
    assert!(matches!(tree.merge(|| true), Err(Error::TooLarge(_))));
}

#[test]
fn a_vanished_tree_is_noticed_lands_no_deletion_and_is_restored_from_its_last_checkpoint() {
    for vanish in
        ["rm -rf \"$PWD\"", "git worktree remove --force .", "rm -rf .git b", "rm -rf \"$(git rev-parse --git-dir)\""]
    {
        let project = Project::with(&[("a", "a"), ("b", "b")]);
        let mut tree = project.task();
        let own = Checkpoints::open(&project.data(), tree.directory()).unwrap().unwrap();
        project.work(&tree, "echo task > a");
        own.take().unwrap();
        project.work(&tree, vanish);
        // The turn during which it vanished ends with a checkpoint too.
        own.take().unwrap();

        assert_eq!(
            (tree.state(), sayso_workspace::list(&project.data())[0].state),
            (State::Vanished, State::Vanished),
            "{vanish}"
        );
        assert!(matches!(tree.merge(|| true), Err(Error::Vanished)));
        tree.restore().unwrap();
        assert_eq!(project.work(&tree, "git status -s"), " M a", "{vanish}");
        assert_eq!(project.land(&tree), ["a"]);
    }
}

#[test]
fn a_snapshot_is_kept_even_if_the_project_is_gone() {
    let project = Project::with(&[("a", "a")]);
    let tree = project.task();
    project.work(&tree, "echo task > a");
    fs::remove_dir_all(&project.top).unwrap();
    assert_eq!(read(&tree.put_away().unwrap().snapshot, "after/a"), "task\n");
}

#[test]
fn a_repository_that_the_task_made_keeps_its_commits() {
    let project = Project::with(&[]);
    let mut tree = project.task();
    project
        .work(&tree, "git init -q tool; cd tool; echo 1 > file; git add .; git commit -qm Mine; git pack-refs --all");
    tree.put_away().unwrap();
    tree.restore().unwrap();
    assert_eq!(project.work(&tree, "cd tool; git log --format=%s; git status -s"), "Mine");
}
