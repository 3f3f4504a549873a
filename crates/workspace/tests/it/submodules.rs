use sayso_workspace::Error;

use crate::project::{Project, picture};
use crate::proposing::add_remote;

/// With a submodule in a submodule, and one that is not checked out. None can be fetched any more.
fn project() -> Project {
    let project = Project::with(&[("a", "a")]);
    project.sh(
        "for name in inner library unused; do git init -q ../$name; (cd ../$name; echo $name > file; git add .; git commit -qm Begin); done
         (cd ../library; git submodule -q add ../inner; git commit -qm Inner)
         git submodule -q add ../library vendor/library; git submodule -q add ../unused; git commit -qm Libraries
         git submodule -q update --init --recursive; git submodule -q deinit unused; rm -rf ../inner ../library ../unused",
    );
    project
}

#[test]
fn submodules_work_in_a_task_and_edits_in_them_land() {
    let project = project();
    project.sh("echo uncommitted >> vendor/library/file");
    let look =
        "git status --porcelain=v2; git submodule status --recursive; git submodule foreach --recursive git status -s";
    let (tree, seen) = (project.task(), project.sh(look));
    assert_eq!(picture(tree.directory()), picture(&project.top));
    assert_eq!(project.work(&tree, look), seen);

    project.work(&tree, "git submodule update --recursive vendor/library; echo task >> vendor/library/inner/file");
    assert_eq!(project.sh(look), seen);
    add_remote(&project);
    let refused = tree.pull_request("Title", "");
    assert!(matches!(refused, Err(Error::InSubmodule(files)) if files == ["vendor/library/inner/file"]));
    assert_eq!(project.land(&tree), ["vendor/library/inner/file"]);
    tree.put_away().unwrap();
    assert_eq!(
        project.sh("cd vendor/library; git status -s; cat file inner/file"),
        " M file\n m inner\nlibrary\nuncommitted\ninner\ntask"
    );
}

#[test]
fn a_commit_in_a_submodule_outlives_the_tree() {
    let project = project();
    let tree = project.task();
    let own = project
        .work(&tree, "cd vendor/library; echo task > file; git commit -qam Task; git rev-parse --absolute-git-dir");
    tree.put_away().unwrap();
    assert_eq!(project.run(own.as_ref(), "git log -1 --format=%s; ls .. | wc -l | tr -d ' '"), "Task\n1");
    assert_eq!(project.sh("git -C vendor/library log -1 --format=%s"), "Inner");
}

#[test]
fn a_submodule_that_only_the_task_has_checked_out_is_not_its_work() {
    let project = Project::with(&[("a", "a")]);
    project.sh("git init -q ../library; (cd ../library; echo 1 > file; git add .; git commit -qm Begin)
         git submodule -q add ../library; git commit -qm Library; git submodule -q deinit library");
    add_remote(&project);
    let tree = project.task();
    project.work(&tree, "git submodule -q update --init; echo task > a; test -f library/file");
    assert_eq!(tree.diff().unwrap().files.iter().map(|file| &file.path).collect::<Vec<_>>(), ["a"]);
    tree.pull_request("Title", "").unwrap();
    assert_eq!(project.sh("git diff --name-only main sayso/docs"), "a");
    assert_eq!(project.land(&tree), ["a"]);

    for change in ["echo task > library/new", "cd library; git add new; git commit -qm New"] {
        project.work(&tree, change);
        assert!(matches!(tree.merge(|| true), Err(Error::MissingSubmodule(paths)) if paths == ["library"]));
    }
    project.sh("git submodule -q update --init");
    assert_eq!(project.land(&tree), ["library/new"]);
}
