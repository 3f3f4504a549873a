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
