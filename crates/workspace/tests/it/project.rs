//! A user's repository, with a home and a data folder of its own.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use sayso_checkpoints::{Checkpoints, Content, Steps};
use sayso_core::changes::Reach;
use sayso_workspace::{Error, Landed, Landing, Merged, Ready, Tree, Trees};

/// Far enough apart for an edit to each to merge.
pub const LINES: &str = "first\n2\n3\n4\n5\n6\n7\nlast\n";
pub const LARGE: usize = (20 << 20) + 1;

pub struct Project {
    pub root: PathBuf,
    pub top: PathBuf,
    _folder: Option<tempfile::TempDir>,
}

impl Project {
    /// The files are committed.
    pub fn with(files: &[(&str, &str)]) -> Self {
        Self::made_with("", files)
    }

    pub fn made_with(options: &str, files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = Self::at(folder.path().canonicalize().unwrap());
        let settings = "[user]\nname = Test\nemail = test@example.com\n[protocol \"file\"]\nallow = always\n\
            [init]\ndefaultBranch = main\n[maintenance]\nauto = false\n";
        write(&project.root, ".gitconfig", settings);
        project.run(&project.root, &format!("git init -q {options} shop"));
        for (path, content) in files {
            write(&project.top, path, content);
        }
        project.sh("git add -A && git commit -q --allow-empty -m Begin");
        Self { _folder: Some(folder), ..project }
    }

    pub fn at(root: PathBuf) -> Self {
        Self { top: root.join("shop"), root, _folder: None }
    }

    pub fn data(&self) -> PathBuf {
        self.root.join("data: sayso's")
    }

    fn environment(&self) -> Vec<(OsString, OsString)> {
        let path = format!("{}/bin:{}", self.root.display(), std::env::var("PATH").unwrap());
        let variables = [("HOME", self.root.to_str().unwrap()), ("PATH", &path), ("GIT_CONFIG_NOSYSTEM", "1")];
        variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect()
    }

    pub fn checkpoints(&self) -> Checkpoints {
        Checkpoints::open(&self.data(), &self.top).unwrap().unwrap()
    }

    /// Each is as a new process would have it.
    pub fn trees(&self) -> Trees {
        Trees::new(&self.data(), Arc::new(self.checkpoints()), self.environment())
    }

    pub fn task(&self) -> Tree {
        self.trees().create("docs").unwrap()
    }

    /// In the user's tree.
    pub fn sh(&self, script: &str) -> String {
        self.run(&self.top, script)
    }

    /// As the task's agent.
    pub fn work(&self, tree: &Tree, script: &str) -> String {
        self.run(tree.directory(), script)
    }

    pub fn run(&self, directory: &Path, script: &str) -> String {
        let mut command = Command::new("sh");
        command.env_clear().envs(self.environment()).current_dir(directory);
        let output = command.args(["-ec", script]).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
    }

    pub fn program(&self, path: &str, script: &str) {
        write(&self.root, path, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.root.join(path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn apply(&self, tree: &Tree, ready: &Ready) -> Result<Landed, Error> {
        tree.land(ready, Landing { room: Some(1), directory: &self.top, request: "land docs" }, || true)
    }

    pub fn land(&self, tree: &Tree) -> Vec<String> {
        self.apply(tree, &ready(tree)).unwrap().files
    }

    /// Returns the request that was undone.
    pub fn undo(&self) -> String {
        let steps = Steps { checkpoints: &self.checkpoints(), room: Some(1), directory: &self.top };
        let preview = steps.preview(Reach::Last).unwrap();
        assert_eq!(preview.doubted, []);
        assert_eq!(steps.restore(preview.step, &preview.explained).unwrap().left, Default::default());
        preview.subject.request
    }

    /// Until git no longer doubts that the files are as its index says.
    pub fn settle_index(&self) {
        self.sh("touch ../then; until touch ../now && [ -n \"$(find ../now -newer ../then)\" ]; do :; done");
        self.sh("git update-index -q --refresh || true; git update-index --force-write-index");
    }
}

pub fn ready(tree: &Tree) -> Ready {
    match tree.merge(|| true).unwrap() {
        Merged::Ready(ready) => ready,
        Merged::Conflicts(files) => panic!("conflicts in {files:?}"),
    }
}

pub fn conflicts(tree: &Tree) -> Vec<String> {
    match tree.merge(|| true).unwrap() {
        Merged::Ready(ready) => panic!("no conflict in {:?}", ready.files()),
        Merged::Conflicts(files) => files,
    }
}

pub fn write(top: &Path, path: &str, content: impl AsRef<[u8]>) {
    fs::create_dir_all(top.join(path).parent().unwrap()).unwrap();
    fs::write(top.join(path), content).unwrap();
}

pub fn read(top: &Path, path: &str) -> String {
    fs::read_to_string(top.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

pub fn replace(top: &Path, path: &str, old: &str, new: &str) {
    write(top, path, read(top, path).replace(old, new));
}

/// Every file and link, apart from git's own.
pub fn picture(top: &Path) -> BTreeMap<PathBuf, Content> {
    let entries = walkdir::WalkDir::new(top).into_iter().filter_entry(|entry| entry.file_name() != ".git");
    let paths = entries.map(|entry| entry.unwrap().path().strip_prefix(top).unwrap().to_owned());
    paths.filter_map(|path| Content::read(top, &path).unwrap().map(|content| (path, content))).collect()
}
