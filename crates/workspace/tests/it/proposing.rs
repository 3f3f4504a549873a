//! Pull requests, with a bare repository as the remote and a script in place of `gh`.

use sayso_workspace::{Destination, Error};

use crate::project::{LINES, Project, conflicts, picture, read, ready, replace};

const URL: &str = "https://example.com/shop/pull/1";

pub fn add_remote(project: &Project) {
    project
        .sh("git init -q --bare ../remote.git; git remote add origin \"$HOME/remote.git\"; git push -qu origin main");
    project.program("bin/gh", &format!("printf '%s\\n' \"$@\" > \"$HOME/asked\"; echo {URL}"));
}

fn project() -> Project {
    let project = Project::with(&[("a", LINES), ("b", "b\n"), ("c", "c\n")]);
    add_remote(&project);
    project
}

#[test]
fn only_the_tasks_own_work_is_pushed_even_if_its_agent_committed_everything() {
    let project = project();
    replace(&project.top, "a", "last", "PRIVATE");
    project.sh("echo PRIVATE > b; git add b; echo PRIVATE > notes; git config user.name 'For this project'");
    let (tree, before) = (project.task(), (picture(&project.top), project.sh("git status -s")));
    replace(tree.directory(), "a", "first", "task");
    project.work(&tree, "echo task > new; git add -A; git commit -qm Everything; rm c");

    let made = tree.pull_request("--Tidy $(up)", "Why.\n\nHow.").unwrap();
    assert_eq!((made.branch.as_str(), made.url.as_deref()), ("sayso/docs", Ok(URL)));
    let asked = "pr\ncreate\n--head=sayso/docs\n--base=main\n--title=--Tidy $(up)\n--body=Why.\n\nHow.\n";
    assert_eq!(read(&project.root, "asked"), asked);
    let log = project.sh("git -C ../remote.git log --format='%an: %s' --name-status main..sayso/docs");
    assert_eq!(log, "For this project: --Tidy $(up)\n\nM\ta\nD\tc\nA\tnew");
    assert!(!project.sh("git -C ../remote.git cat-file --batch-all-objects --batch").contains("PRIVATE"));
    assert_eq!((picture(&project.top), project.sh("git status -s")), before);
    assert_eq!(project.work(&tree, "git status -s"), " M a\n M b\n?? notes");
    assert!(project.sh("git log -g --format=%s sayso/docs").contains("Everything"));
    assert_eq!(tree.put_away().unwrap().kept_branch.as_deref(), Some("sayso/docs"));
}

#[test]
fn more_work_is_added_to_the_same_pull_request_without_force() {
    let project = project();
    let tree = project.task();
    project.work(&tree, "echo task > b");
    tree.pull_request("First", "").unwrap();
    project.sh("echo user > c; git commit -qam Later; git push -q");
    ready(&tree);
    project.work(&tree, "echo task > new");
    project.program("bin/gh", &format!("[ $2 = view ] && echo {URL}"));
    assert_eq!(tree.pull_request("Second", "").unwrap().url.as_deref(), Ok(URL));
    tree.pull_request("Nothing new", "").unwrap();
    let look = "cd ../remote.git; git log --format=%s main..sayso/docs; git diff --name-only main...sayso/docs";
    assert_eq!(project.sh(look), "Second\nFirst\nb\nnew");
}

#[test]
fn work_that_cannot_be_parted_from_the_users_is_not_pushed() {
    let changes = [("echo task >> b", "b"), ("echo task >> notes", "notes"), ("mv notes renamed", "renamed")];
    for (change, file) in changes {
        let project = project();
        project.sh("echo PRIVATE >> b; echo PRIVATE > notes");
        let tree = project.task();
        assert!(matches!(tree.pull_request("Title", ""), Err(Error::NothingChanged)));
        project.work(&tree, change);
        assert!(matches!(tree.pull_request("Title", ""), Err(Error::BuildsOnUncommitted(files)) if files == [file]));
        assert_eq!(project.sh("git -C ../remote.git branch"), "* main");

        // As the message advises.
        project.sh("git add -A; git commit -qm Mine");
        tree.pull_request("Title", "").unwrap();
        assert_eq!(project.sh("git -C ../remote.git log --format=%s sayso/docs"), "Title\nMine\nBegin");
    }
}

#[test]
fn a_conflict_is_not_pushed() {
    let project = project();
    let tree = project.task();
    project.work(&tree, "echo task > b");
    project.sh("echo user > b");
    conflicts(&tree);
    assert!(matches!(tree.pull_request("Title", ""), Err(Error::Conflicts(files)) if files == ["b"]));
}

#[test]
fn the_destination_counts_the_users_unpushed_commits_and_hides_a_password() {
    let project = Project::with(&[]);
    assert!(matches!(project.task().destination(), Err(Error::NoRemote)));
    add_remote(&project);
    project.sh("git checkout -qb feature; git commit -q --allow-empty -m Mine");
    project.sh("git remote set-url origin https://me:token@example.com/shop@2.git");
    let (remote, url) = ("origin".to_owned(), "https://example.com/shop@2.git".to_owned());
    assert_eq!(project.task().destination().unwrap(), Destination { remote, url, base: None, unpushed: 1 });
    project.sh("git init -q --bare inner.git; git remote set-url origin inner");
    assert!(project.task().destination().unwrap_err().to_string().contains("lies inside the project"));
}

#[test]
fn a_failure_to_push_or_to_open_says_how_far_it_got() {
    let project = project();
    let tree = project.task();
    project.work(&tree, "echo task > b");
    project.program("remote.git/hooks/pre-receive", "echo closed today >&2; exit 1");
    let error = tree.pull_request("Title", "").unwrap_err().to_string();
    assert!(error.contains("committed on sayso/docs, but was not pushed") && error.contains("closed today"), "{error}");

    project.sh("rm ../remote.git/hooks/pre-receive");
    project.program("bin/gh", "echo log in first >&2; exit 4");
    assert_eq!(tree.pull_request("Title", "").unwrap().url, Err("gh failed: log in first".into()));
    assert_eq!(project.sh("git -C ../remote.git show sayso/docs:b"), "task");
}
