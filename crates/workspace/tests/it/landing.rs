use std::fs;

use sayso_checkpoints::{Checkpoints, Steps};
use sayso_core::changes::Reach;
use sayso_workspace::{Error, Landing};

use crate::project::{LARGE, LINES, Project, conflicts, picture, read, ready, replace, write};

const NOTE: &str = "SAYSO-CONFLICTS.txt";

#[test]
fn landing_keeps_the_users_edits_and_index_and_is_undone_like_a_turn() {
    let project = Project::with(&[("a", LINES), ("b", "b"), ("old/c", "c"), ("tool", "t")]);
    project.sh("echo staged > b; git add b; echo unstaged >> b; echo notes > notes; chmod 600 a");
    let tree = project.task();
    replace(tree.directory(), "a", "first", "task");
    project.work(
        &tree,
        "rm -r old; mkdir new; echo d > new/d; chmod +x tool; ln -s a link; git add new; git commit -qm d new",
    );
    replace(&project.top, "a", "last", "user");
    project.sh("echo later > later");
    let (before, index) = (picture(&project.top), fs::read(project.top.join(".git/index")).unwrap());

    let merged = ready(&tree);
    assert_eq!(picture(&project.top), before);
    let checked = picture(tree.directory());
    assert_eq!(project.apply(&tree, &merged).unwrap().files, ["a", "link", "new/d", "old/c", "tool"]);
    assert_eq!(picture(&project.top), checked);
    assert_eq!(read(&project.top, "a"), "task\n2\n3\n4\n5\n6\n7\nuser\n");
    assert_eq!(
        project.sh("cat b later notes; find a -perm 600; git log --format=%s"),
        "staged\nunstaged\nlater\nnotes\na\nBegin"
    );
    assert_eq!(fs::read(project.top.join(".git/index")).unwrap(), index);

    assert_eq!(project.undo(), "land docs");
    assert_eq!(picture(&project.top), before);
    project.land(&tree);
    assert_eq!(picture(&project.top), checked);
    assert_eq!(project.land(&tree), [""; 0]);
}

#[test]
fn the_task_follows_the_users_commits_and_renames() {
    let project = Project::with(&[("a", LINES), ("b", "b")]);
    let tree = project.task();
    replace(tree.directory(), "a", "first", "task");
    project.sh("git mv a moved; echo user > b; git commit -qam Later");
    assert_eq!(ready(&tree).files(), ["moved"]);
    assert_eq!(project.work(&tree, "git log -1 --format=%s; git status -s"), "Later\n M moved");
    let diff = tree.diff().unwrap();
    assert!(diff.files.len() == 1 && diff.patch.contains("-first\n+task\n"), "{diff:?}");
    project.land(&tree);
    assert_eq!(project.sh("git status -s; head -1 moved"), " M moved\ntask");
    assert_eq!(tree.put_away().unwrap().kept_branch, None);
}

#[test]
fn nothing_lands_on_a_tree_that_moved_after_the_check_or_that_another_is_writing_to() {
    let project = Project::with(&[("a", "a"), ("b", "b"), (".gitignore", "*.log")]);
    let tree = project.task();
    project.work(&tree, "echo task > a");
    let merged = ready(&tree);
    project.sh("echo user > b");
    assert!(matches!(project.apply(&tree, &merged), Err(Error::Moved)));

    let (merged, writer) = (ready(&tree), project.checkpoints().write_lock(|| true).unwrap());
    let landing = Landing { room: Some(1), directory: &project.top, request: "" };
    assert!(matches!(tree.land(&merged, landing, || false), Err(Error::Abandoned)));
    assert_eq!(read(&project.top, "a"), "a");
    drop(writer);

    project.sh("echo noise > server.log");
    project.work(&tree, "echo 'by the check' > coverage");
    let landed = project.apply(&tree, &merged).unwrap();
    assert_eq!((landed.files, landed.remaining), (vec!["a".to_owned()], vec!["coverage".to_owned()]));
    assert!(!project.top.join("coverage").exists());
}

#[test]
fn a_conflict_stays_in_the_tasks_tree_until_it_is_settled() {
    let project = Project::with(&[("text", LINES), ("binary", "\0"), ("dropped", LINES), ("kept", "1")]);
    let tree = project.task();
    replace(tree.directory(), "text", "first", "task");
    project.work(&tree, "printf '\\0task' > binary; echo task >> dropped; echo task > kept");
    replace(&project.top, "text", "first", "user");
    project.sh("printf '\\0user' > binary; rm dropped");
    let before = picture(&project.top);

    assert_eq!(conflicts(&tree), ["binary", "dropped", "text"]);
    assert!(read(tree.directory(), "text").starts_with("<<<<<<< this-task\ntask\n=======\nuser\n>>>>>>> main-tree\n"));
    assert!(read(tree.directory(), NOTE).contains("- dropped\n  This task changed it, and it has been deleted"));
    let tree = project.trees().get(tree.id()).unwrap();
    assert_eq!(conflicts(&tree), ["binary", "dropped", "text"]);
    project.work(&tree, &format!("rm {NOTE} dropped"));
    assert_eq!(conflicts(&tree), ["text"]);
    assert_eq!(picture(&project.top), before);

    write(tree.directory(), "text", LINES.replace("first", "both"));
    assert_eq!(project.land(&tree), ["binary", "kept", "text"]);
    assert_eq!(project.sh("head -1 text; ls"), "both\nbinary\nkept\ntext");
}

#[test]
fn a_file_where_the_other_has_a_folder_is_a_conflict_that_loses_neither() {
    let project = Project::with(&[]);
    let tree = project.task();
    project.work(&tree, "echo task > name");
    project.sh("mkdir name; echo user > name/inside");
    assert_eq!(conflicts(&tree), ["name~this-task"]);
    assert_eq!(project.work(&tree, "cat name/inside name~this-task"), "user\ntask");
}

#[test]
fn an_agent_that_tidies_its_tree_does_not_erase_the_users_uncommitted_work() {
    for tidy in ["git stash -qu", "git reset -q --hard; git clean -fdq"] {
        let project =
            Project::with(&[("a", "1\n"), ("crlf.bat", "1\r\n"), ("gone", "1"), (".gitattributes", "*.bat eol=crlf")]);
        project.sh("echo user >> a; printf 'user\\r\\n' >> crlf.bat; echo mine > notes; rm gone");
        let (tree, before) = (project.task(), picture(&project.top));
        project.work(&tree, &format!("{tidy}; echo task > new"));
        assert_eq!(conflicts(&tree), ["a", "crlf.bat", "gone", "notes"]);
        project.work(&tree, &format!("rm {NOTE}"));
        assert_eq!(project.land(&tree), ["new"]);
        project.sh("rm new");
        assert_eq!(picture(&project.top), before);

        // Once it has been told, it means it.
        project.work(&tree, "rm notes");
        assert_eq!(project.land(&tree), ["new", "notes"]);
    }
}

#[test]
fn an_uncommitted_file_may_be_renamed_or_edited() {
    let project = Project::with(&[("a", "1\n")]);
    project.sh("echo user >> a; echo mine > notes");
    let tree = project.task();
    project.work(&tree, "mv notes NOTES.md; echo task >> a");
    assert_eq!(project.land(&tree), ["NOTES.md", "a", "notes"]);
}

#[test]
fn changing_what_is_ignored_deletes_and_overwrites_nothing() {
    let project = Project::with(&[(".gitignore", ".env\n")]);
    project.sh("echo SECRET > .env; echo mine > notes; mkdir drafts; echo mine > drafts/one");
    let tree = project.task();
    project.work(&tree, "printf 'notes\\ndrafts\\n' > .gitignore; echo EXAMPLE > .env");
    let before = picture(&project.top);
    assert!(matches!(project.apply(&tree, &ready(&tree)), Err(Error::InTheWay(files)) if files == [".env"]));
    assert_eq!(picture(&project.top), before);
    project.work(&tree, "rm .env");
    assert_eq!(project.land(&tree), [".gitignore"]);
    assert_eq!(project.sh("cat .env notes drafts/one"), "SECRET\nmine\nmine");
}

#[test]
fn a_task_cannot_land_through_a_link() {
    let project = Project::with(&[(".gitignore", "/out\n")]);
    project.sh("mkdir ../outside; ln -s ../outside out");
    let tree = project.task();
    project.work(&tree, "echo > .gitignore; mkdir out; echo task > out/file");
    let before = picture(&project.top);
    assert!(project.apply(&tree, &ready(&tree)).is_err());
    assert_eq!((picture(&project.top), project.sh("ls ../outside")), (before, String::new()));
}

#[test]
fn a_large_file_reaches_the_task_and_one_that_it_changes_is_never_dropped_silently() {
    let project = Project::with(&[("a", "a")]);
    write(&project.top, "large", vec![1; LARGE]);
    let tree = project.task();
    let first_byte = || fs::read(tree.directory().join("large")).unwrap()[0];
    assert_eq!(first_byte(), 1);
    write(&project.top, "large", vec![2; LARGE]);
    assert_eq!((ready(&tree).files().len(), first_byte()), (0, 2));

    for change in ["echo task >> large", "echo small > large", "rm large"] {
        project.work(&tree, change);
        assert!(matches!(tree.merge(|| true), Err(Error::TooLarge(files)) if files == ["large"]), "{change}");
    }
    project.sh("rm large");
    project.work(&tree, "echo task > a");
    assert_eq!(project.land(&tree), ["a"]);
}

#[test]
fn undo_in_the_tasks_tree_takes_back_its_turn_and_never_the_merge() {
    let project = Project::with(&[("a", "a"), ("b", "b")]);
    let tree = project.task();
    let own = Checkpoints::open(&project.data(), tree.directory()).unwrap().unwrap();
    let steps = Steps { checkpoints: &own, room: Some(1), directory: tree.directory() };
    steps.begin("the task's turn").unwrap();
    project.work(&tree, "echo task > a");
    steps.end(&Default::default()).unwrap();
    project.sh("echo user > b");
    assert_eq!(ready(&tree).files(), ["a"]);

    let preview = steps.preview(Reach::Last).unwrap();
    assert_eq!(preview.subject.request, "the task's turn");
    steps.restore(preview.step, &["a".into()]).unwrap();
    assert_eq!(project.land(&tree), [""; 0]);
    assert_eq!(own.news(), []);
}

#[test]
fn a_task_lands_after_the_users_checkpoints_are_deleted() {
    let project = Project::with(&[("a", LINES)]);
    replace(&project.top, "a", "4", "uncommitted");
    let tree = project.task();
    replace(tree.directory(), "a", "first", "task");
    replace(&project.top, "a", "last", "user");
    fs::remove_dir_all(project.data().join("checkpoints")).unwrap();
    project.land(&tree);
    assert_eq!(read(&project.top, "a"), "task\n2\n3\nuncommitted\n5\n6\n7\nuser\n");
}
