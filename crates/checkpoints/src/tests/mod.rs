//! Checkpoints and undo on real repositories, with the real git.

mod baselines;
mod coverage;
mod patches;
mod properties;
mod undoing;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use sayso_core::changes::{Reach, Restored};

use super::{Checkpoints, Evidence, Steps};

struct Repository {
    top: PathBuf,
    root: PathBuf,
    checkpoints: Checkpoints,
    _folder: tempfile::TempDir,
}

#[derive(Debug, Clone, PartialEq)]
enum Item {
    File { mode: u32, content: Vec<u8> },
    Link(Vec<u8>),
    Folder,
}

impl Repository {
    /// The files are committed.
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let top = root.join("shop");
        fs::create_dir_all(top.join(".git")).unwrap();
        fs::write(top.join(".git/HEAD"), "ref: refs/heads/main\n").unwrap();
        let repository = Self { checkpoints: open(&root), top, root, _folder: folder };
        repository.git(&["init", "-q", "--template="]);
        files.iter().for_each(|(path, content)| repository.write(path, content));
        repository.git(&["add", "-A"]);
        repository.git(&["commit", "-q", "--allow-empty", "-m", "Begin"]);
        repository
    }

    fn git(&self, arguments: &[&str]) {
        let mut command = Command::new("git");
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false"]);
        let output = command.args(arguments).current_dir(&self.top).output().unwrap();
        assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    }

    fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let file = self.top.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.top.join(path)).ok()
    }

    fn steps(&self) -> Steps<'_> {
        Steps { checkpoints: &self.checkpoints, room: Some(1) }
    }

    /// A turn whose tool events name these paths.
    fn turn(&self, named: &[&str], work: impl FnOnce()) {
        self.steps().begin("do the work").unwrap();
        work();
        let paths = named.iter().map(|path| self.top.join(path)).collect();
        self.steps().end(&Evidence { paths, ran_commands: false }).unwrap();
    }

    /// Says yes to both questions.
    fn undo(&self, reach: Reach) -> Restored {
        let preview = self.steps().preview(reach).unwrap();
        self.steps().restore(preview.step, &[preview.explained, preview.unexplained].concat()).unwrap()
    }
}

fn open(root: &Path) -> Checkpoints {
    Checkpoints::open(&root.join("home"), &root.join("shop")).unwrap().unwrap()
}

/// Everything in a folder, `.git` included.
fn picture(top: &Path) -> BTreeMap<PathBuf, Item> {
    let item = |entry: walkdir::DirEntry| {
        let (path, kind) = (entry.path(), entry.file_type());
        let item = if kind.is_dir() {
            Item::Folder
        } else if kind.is_symlink() {
            Item::Link(fs::read_link(path).unwrap().into_os_string().into_vec())
        } else {
            Item::File { mode: entry.metadata().unwrap().permissions().mode(), content: fs::read(path).unwrap() }
        };
        (path.strip_prefix(top).unwrap().to_owned(), item)
    };
    walkdir::WalkDir::new(top).into_iter().map(Result::unwrap).map(item).collect()
}
