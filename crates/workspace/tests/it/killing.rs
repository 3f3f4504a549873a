//! A real `kill -9`. The checkpoints' own tests stop a landing at each of its moments.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use sayso_workspace::State;

use crate::project::{Project, picture, write};

const ROOT: &str = "SAYSO_TEST_VICTIM";
const FILES: usize = 400;

fn name(number: usize) -> String {
    format!("folder-{}/file-{number:03}", number / 50)
}

/// Runs this test again in another process, and kills that once `is_under_way`.
fn kill(test: &str, project: &Project, is_under_way: impl Fn() -> bool) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let mut victim = command.args(["--exact", test]).env(ROOT, &project.root).stdout(Stdio::null()).spawn().unwrap();
    while !is_under_way() && victim.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    victim.kill().unwrap();
    victim.wait().unwrap();
}

fn victim() -> Option<Project> {
    std::env::var_os(ROOT).map(|root| Project::at(root.into()))
}

fn fill(top: &Path, content: &str) {
    for number in 0..FILES {
        write(top, &name(number), format!("{content} {number}"));
    }
}

#[test]
fn a_landing_that_is_killed_half_way_is_taken_back_and_can_be_made_again() {
    if let Some(project) = victim() {
        project.land(&project.trees().get("docs").unwrap());
        return;
    }
    // On a busy machine the landing may finish first.
    for _ in 0..20 {
        let project = Project::with(&[]);
        fill(&project.top, "user");
        let (tree, before) = (project.task(), picture(&project.top));
        fill(tree.directory(), "task");
        let after = picture(tree.directory());
        let has_begun = || fs::read(project.top.join(name(10))).unwrap().starts_with(b"task");
        kill("killing::a_landing_that_is_killed_half_way_is_taken_back_and_can_be_made_again", &project, has_begun);
        let was_half_way = ![&before, &after].contains(&&picture(&project.top));

        project.checkpoints().recover().unwrap();
        if was_half_way {
            assert_eq!(picture(&project.top), before);
            assert_eq!((tree.state(), project.land(&tree).len()), (State::Present, FILES));
            return assert_eq!(picture(&project.top), after);
        }
        assert!([before, after].contains(&picture(&project.top)));
    }
    panic!("no landing was caught half way");
}

#[test]
fn a_start_that_is_killed_is_cleared_away_by_the_next() {
    if let Some(project) = victim() {
        project.task();
        return;
    }
    for _ in 0..20 {
        let project = Project::with(&[]);
        fill(&project.top, "user");
        let has_begun = || project.data().join("trees/docs/shop").exists();
        kill("killing::a_start_that_is_killed_is_cleared_away_by_the_next", &project, has_begun);
        if sayso_workspace::list(&project.data()).is_empty() {
            assert!(has_begun());
            let tree = project.trees().create("next").unwrap();
            assert_eq!(project.sh("git for-each-ref --format='%(refname:short)'"), "main\nsayso/next");
            assert!(!has_begun());
            return assert_eq!(picture(tree.directory()), picture(&project.top));
        }
    }
    panic!("no start was caught half way");
}
