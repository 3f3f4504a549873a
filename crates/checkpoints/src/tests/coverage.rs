use std::fs;

use super::Repository;
use crate::survey::{MAX_FILE_BYTES, MAX_IGNORED_BYTES};

#[test]
fn it_knows_beforehand_what_it_could_restore() {
    let repository = Repository::with(&[(".gitignore", "build/\n*.log\n"), ("src/a", "1"), ("app/build/out", "1")]);
    repository.write("untracked", "1");
    repository.write("src/small.log", "1");
    repository.write("large.log", vec![0; MAX_IGNORED_BYTES as usize + 1]);
    repository.write("inner/.git/HEAD", "");
    std::os::unix::fs::symlink(&repository.root, repository.top.join("link")).unwrap();
    fs::File::create(repository.top.join("huge")).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    let could_restore = |path: &&str| repository.checkpoints.could_restore(&repository.top.join(path));

    let kept = ["src/a", "src/small.log", "src", "untracked", "link", "not/there"];
    assert_eq!(kept.into_iter().filter(could_restore).collect::<Vec<_>>(), kept);
    let lost = [
        "app/build/out",
        "app/build",
        "app",
        "huge",
        "large.log",
        "inner",
        ".git/HEAD",
        "",
        "link/x",
        "../x",
        "/etc/hosts",
    ];
    assert_eq!(lost.into_iter().find(could_restore), None);
}

fn wait(milliseconds: u64) {
    std::thread::sleep(std::time::Duration::from_millis(milliseconds));
}

#[test]
fn a_file_that_was_moved_in_is_lost_until_a_checkpoint_holds_it() {
    let kept = [(".gitignore", "data/\n"), ("a", "a"), ("b", "b"), ("src/c", "c")];
    let repository = Repository::with(&kept);
    for name in ["data/users", "data/orders", "data/uploads/p"] {
        repository.write(name, name);
    }
    wait(50);
    repository.checkpoints.take().unwrap();
    for (from, to) in [("data/users", "u"), ("data/orders", "b"), ("data/uploads", "up"), ("a", "a2"), ("src", "lib")] {
        repository.rename(from, to);
    }
    repository.write("new", "new");
    let could_restore = |name| repository.checkpoints.could_restore(&repository.top.join(name));
    assert_eq!(["u", "b", "up", "up/p"].map(could_restore), [false; 4]);
    assert_eq!(["a2", "lib", "lib/c", "new"].map(could_restore), [true; 4]);
    repository.checkpoints.take().unwrap();
    assert_eq!(["u", "b", "up", "up/p"].map(could_restore), [true; 4]);
    assert_eq!(
        ["data", "lib", ""].map(|it| repository.checkpoints.leaves_out(&repository.top.join(it))),
        [true, false, false]
    );
}

#[test]
fn the_users_edit_during_a_turn_is_unsaved_work_and_the_agents_is_not() {
    let names = ["untouched", "own", "formatted", "edited", "edited_by_both", "edited_while_asked"];
    let repository = Repository::with(&names.map(|name| (name, name)));
    repository.checkpoints.take().unwrap();
    wait(50);
    let (mut agent, path) = (crate::Authorship::default(), |name: &str| repository.top.join(name));
    repository.write("edited", "a key");
    repository.write("edited_by_both", "a key");
    wait(300);
    for name in ["own", "formatted", "edited_by_both"] {
        agent.start("edit", vec![path(name)]);
        repository.write(name, "the agent's");
        agent.end("edit", Vec::new(), false);
    }
    agent.start("formatter", Vec::new());
    repository.write("formatted", "neater");
    agent.end("formatter", Vec::new(), true);
    wait(50);
    agent.start("refused", vec![path("edited_while_asked")]);
    repository.write("edited_while_asked", "a key");
    agent.resume();
    agent.end("refused", Vec::new(), true);
    let is_unsaved = |name| repository.checkpoints.has_unsaved_work(&path(name), &agent);
    assert_eq!(names.map(is_unsaved), [false, false, false, true, true, true]);
    repository.checkpoints.take().unwrap();
    assert_eq!(names.map(is_unsaved), [false; 6]);
}

#[test]
fn it_knows_what_another_branch_would_bring() {
    let repository = Repository::with(&[(".gitignore", "data/\n"), ("a", "1")]);
    let commit =
        || repository.git(&["-c", "user.name=a", "-c", "user.email=a@a", "commit", "--allow-empty", "-qm", "a"]);
    commit();
    repository.git(&["switch", "-qc", "old"]);
    repository.write("data/app.db", "old");
    repository.git(&["add", "-f", "data/app.db"]);
    commit();
    repository.git(&["update-ref", "refs/remotes/origin/theirs", "old"]);
    repository.git(&["switch", "-q", "-"]);
    for revision in ["old", "theirs", "origin/theirs", "@{-1}"] {
        assert_eq!(repository.checkpoints.added_by(revision), [repository.top.join("data/app.db")], "{revision}");
    }
    assert!(["HEAD", "nowhere", "--all"].iter().all(|it| repository.checkpoints.added_by(it).is_empty()));
}
