use std::collections::BTreeSet;
use std::fs;
use std::net::TcpListener;
use std::path::Path;

use sayso_workspace::{Error, State, Tree};

use crate::project::{LINES, Project, picture, read, write};

const UNCOMMITTED: &str = "echo staged >> a; git add a; echo unstaged >> a; echo more >> b; git mv c moved; rm d; \
    mkdir -p new/empty; echo new > 'new/한 글'; echo soon > soon; git add -N soon; ln -s a link; chmod 700 b";

fn files(project: &Project) {
    project.sh("mkdir deep; for name in a b c d deep/one deep/other; do echo $name > $name; done; git add -A; git commit -qm Files");
}

fn port(tree: &Tree) -> u16 {
    tree.environment().iter().find(|(name, _)| name == "SAYSO_PORT").unwrap().1.parse().unwrap()
}

#[test]
fn a_task_begins_with_the_users_staged_unstaged_and_untracked_work_in_every_kind_of_repository() {
    let mut kinds = vec![
        ("", "true"),
        ("", "git update-index --index-version 4"),
        ("", "git update-index --split-index; git config core.untrackedCache true; git status"),
        ("", "git checkout -q --detach; git pack-refs --all"),
        ("", "git sparse-checkout set --cone --sparse-index new"),
        ("--object-format=sha256", "true"),
        ("--separate-git-dir=elsewhere", "true"),
    ];
    if Project::with(&[]).sh("git init -h || true").contains("ref-format") {
        kinds.push(("--ref-format=reftable", "true"));
    }
    for (options, setting) in kinds {
        let project = Project::made_with(options, &[]);
        files(&project);
        project.sh(setting);
        project.sh(UNCOMMITTED);
        project.settle_index();
        let look = "git --no-optional-locks status --porcelain=v2; git diff; git diff --cached; git rev-parse HEAD";
        let (seen, before) = (project.sh(look), picture(&project.top));

        let tree = project.task();
        assert_eq!(project.work(&tree, look), seen, "{options} {setting}");
        assert_eq!(picture(tree.directory()), before);
        assert!(tree.directory().join("new/empty").is_dir());
        assert_eq!(project.work(&tree, "git branch --show-current"), "sayso/docs");
        assert_eq!(tree.diff().unwrap().files, []);
        project.work(&tree, "echo task > task; git add task; git commit -qm Task task; git fsck --no-dangling");
        assert_eq!((project.sh(look), picture(&project.top)), (seen, before));
        assert!(project.sh("git worktree prune; git worktree list").contains("[sayso/docs]"));
        assert_eq!(project.land(&tree), ["task"]);
        assert_eq!(tree.put_away().unwrap().kept_branch.as_deref(), Some("sayso/docs"));
        assert_eq!(project.sh("git worktree list").lines().count(), 1);
    }
}

#[test]
fn git_need_not_read_the_copies_of_clean_files_and_is_not_fooled_by_dirty_ones() {
    let project = Project::with(&[("clean", "1"), ("dirty", "1")]);
    project.settle_index();
    project.sh("cp -p dirty ../stamp; printf 2 > dirty; touch -r ../stamp dirty");
    let tree = project.task();
    // This command goes by `stat` alone.
    assert_eq!(project.work(&tree, "git diff-files --name-only"), "dirty");
    assert_eq!(project.work(&tree, "git -c core.checkStat=minimal -c core.trustCtime=false status -s"), " M dirty");
}

#[test]
fn a_task_may_begin_from_a_worktree_and_is_not_nested_in_it() {
    let project = Project::with(&[("sub/a", LINES)]);
    project.sh("git worktree add -q -b feature ../linked/shop; cd ../linked/shop; git commit -q --allow-empty -m More");
    fs::copy(project.root.join(".gitconfig"), project.root.join("linked/.gitconfig")).unwrap();
    let linked = Project::at(project.root.join("linked"));
    let tree = linked.task();
    assert_eq!(linked.work(&tree, "git log -1 --format=%s"), "More");
    assert_eq!(tree.directory_for(&linked.top.join("sub")), tree.directory().join("sub"));
    assert_eq!(tree.directory_for(&linked.top), tree.directory());
    project.sh("git worktree remove ../linked/shop");
    assert_eq!(linked.work(&tree, "git status -sb"), "## sayso/docs");
}

#[test]
fn only_what_is_both_ignored_and_listed_is_included_however_the_list_is_saved() {
    let list = "# secrets\n.env\nmodules/\n!modules/cache/\nbuild/keys/*.pem\nuntracked\n";
    for list in [list.to_owned(), format!("\u{feff}{}", list.replace('\n', "\r\n").replace("# secrets\r\n", ""))] {
        let project = Project::with(&[(".gitignore", ".env\n*.log\nmodules\nbuild\n"), (".worktreeinclude", &list)]);
        let included = [".env", "app/.env", "modules/a/index.js", "build/keys/dev.pem", "untracked"];
        for path in
            included.iter().chain(&["run.log", "modules/cache/x", "build/out", "build/.env.d/x", "build/x/.env"])
        {
            write(&project.top, path, path);
        }
        project.sh("chmod 600 .env; ln -s a/index.js modules/main; touch -t 200101010000 modules/a/index.js");
        let tree = project.task();
        let mut wanted = picture(&project.top);
        let others = [".gitignore", ".worktreeinclude", "modules/main"];
        wanted.retain(|path, _| included.iter().chain(&others).any(|it| Path::new(it) == path));
        assert_eq!(picture(tree.directory()), wanted);
        let written = |top: &Path| top.join("modules/a/index.js").metadata().unwrap().modified().unwrap();
        assert_eq!(written(tree.directory()), written(&project.top));
        assert_eq!(project.land(&tree), [""; 0]);
    }
}

#[test]
fn a_start_that_fails_says_why_and_leaves_nothing() {
    let project = Project::with(&[]);
    write(&project.top, ".worktreeinclude", b"\xff\xfe.\0e\0");
    let error = project.trees().create("docs").err().unwrap();
    assert_eq!(error.to_string(), "cannot read .worktreeinclude. Save it as UTF-8");
    assert_eq!(project.sh("git for-each-ref --format='%(refname)'"), "refs/heads/main");
    assert!(!project.data().join("trees/docs").exists());

    let trees = project.trees();
    project.sh("git update-ref -d refs/heads/main");
    assert!(matches!(trees.create("docs"), Err(Error::NoCommit)));
    project.sh("rm -rf .git");
    assert!(matches!(trees.create("docs"), Err(Error::NoRepository)));
}

#[test]
fn tasks_that_start_at_once_each_get_a_folder_a_branch_and_ports() {
    let project = Project::with(&[("a", LINES)]);
    project.sh("git branch sayso/docs; git update-ref refs/remotes/origin/sayso/docs-2 HEAD");
    let trees: Vec<_> = std::thread::scope(|scope| {
        let starting: Vec<_> = (0..8).map(|_| scope.spawn(|| project.task())).collect();
        starting.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let branches: BTreeSet<_> = trees.iter().map(|tree| project.work(tree, "git branch --show-current")).collect();
    assert_eq!(branches, (3..=10).map(|number| format!("sayso/docs-{number}")).collect());
    let ports: BTreeSet<_> = trees.iter().flat_map(|tree| port(tree)..port(tree) + 10).collect();
    assert_eq!(ports.len(), 80);

    let listed = sayso_workspace::list(&project.data());
    assert_eq!(listed.len(), 8);
    write(&listed[0].directory, "big", vec![7; 1 << 20]);
    assert!((1 << 20..2 << 20).contains(&(sayso_workspace::list(&project.data())[0].bytes - listed[0].bytes)));
    assert!(listed.iter().all(|it| it.state == State::Present && read(&it.directory, "a") == LINES));
}

#[test]
fn ports_that_something_listens_on_are_passed_over() {
    let project = Project::with(&[]);
    let first = project.task();
    first.put_away().unwrap();
    // Another test may be trying that port just now.
    let _listener = (0..1000).find_map(|_| TcpListener::bind(("127.0.0.1", port(&first) + 3)).ok()).unwrap();
    assert_ne!(port(&project.task()), port(&first));
}

#[test]
fn any_name_gives_a_sound_folder_and_branch() {
    let project = Project::with(&[]);
    let names = [("문서 정리", "문서-정리"), ("../../Fix $(it).lock", "fix-it-lock"), ("--", "task")];
    for (name, id) in names {
        let tree = project.trees().create(name).unwrap();
        assert_eq!((tree.id(), project.work(&tree, "git branch --show-current")), (id, format!("sayso/{id}")));
        assert_eq!(project.trees().get(id).unwrap().directory(), tree.directory());
    }
    assert!(matches!(project.trees().get("../trees/task"), Err(Error::Unknown)));
    let project = Project::with(&[]);
    project.sh("git branch sayso");
    assert_eq!(project.task().branch(), "sayso-docs");
}
