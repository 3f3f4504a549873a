//! Checkpoints and undo on real repositories, with the real git.

mod applying;
mod baselines;
mod coverage;
mod damage;
mod forgetting;
mod ignored;
mod last_copies;
mod own_edits;
mod patches;
mod pausing;
mod properties;
mod released;
mod spans;
mod undoing;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use sayso_core::agent::{Action, ToolStatus};
use sayso_core::changes::{Doubt, Preview, Reach, Restored};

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
    Folder { mode: u32 },
}

thread_local! {
    /// How many more moments an undo on this thread lives through.
    static LIFE: Cell<Option<usize>> = const { Cell::new(None) };
}

/// The undo cleans nothing up as it unwinds, so all that is left is as after `kill -9`.
pub fn kill_if_due() {
    if LIFE.replace(LIFE.get().and_then(|left| left.checked_sub(1))) == Some(0) {
        std::panic::resume_unwind(Box::new("killed"));
    }
}

/// Whether the work was killed, at the given one of its moments.
fn is_killed(moment: usize, work: impl FnOnce()) -> bool {
    LIFE.set(Some(moment));
    let ended = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    let is_killed = LIFE.take().is_none();
    assert_eq!(ended.is_err(), is_killed);
    is_killed
}

impl Repository {
    /// The files are committed.
    fn with(files: &[(&str, &str)]) -> Self {
        Self::made_with(&[], files)
    }

    fn made_with(options: &[&str], files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let top = root.join("shop");
        fs::create_dir_all(top.join(".git")).unwrap();
        fs::write(top.join(".git/HEAD"), "ref: refs/heads/main\n").unwrap();
        let repository = Self { checkpoints: open(&root), top, root, _folder: folder };
        fs::remove_dir_all(repository.top.join(".git")).unwrap();
        repository.git(&[&["init", "-q", "-b", "main", "--template="], options].concat());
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
        Steps { checkpoints: &self.checkpoints, room: Some(1), directory: &self.top }
    }

    /// A turn whose tool events name these paths.
    fn turn(&self, named: &[&str], work: impl FnOnce()) {
        self.watched_turn(|evidence| self.call(evidence, &command(), named, work));
    }

    fn watched_turn(&self, work: impl FnOnce(&mut Evidence)) {
        self.let_the_clock_tick();
        self.steps().begin("do the work").unwrap();
        let mut evidence = Evidence::default();
        work(&mut evidence);
        self.steps().end(&evidence).unwrap();
    }

    fn call(&self, evidence: &mut Evidence, action: &Action, named: &[&str], work: impl FnOnce()) {
        self.report(evidence, action, named, &ToolStatus::Started);
        work();
        self.report(evidence, action, named, &ToolStatus::Done);
    }

    fn report(&self, evidence: &mut Evidence, action: &Action, named: &[&str], status: &ToolStatus) {
        evidence.observe("call", action, named.iter().map(|path| self.top.join(path)).collect(), status);
    }

    /// Until a file that is written next is stamped later than all that has happened.
    fn let_the_clock_tick(&self) {
        let now = SystemTime::now();
        while tempfile::tempfile_in(&self.root).unwrap().metadata().unwrap().modified().unwrap() <= now {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.top.join(from), self.top.join(to)).unwrap();
    }

    fn restart(&mut self) {
        self.checkpoints = open(&self.root);
    }

    fn preview(&self) -> Preview {
        self.steps().preview(Reach::Last).unwrap()
    }

    /// The files that the second question is about.
    fn doubted(&self) -> Vec<(String, Doubt)> {
        self.preview().doubted
    }

    /// Says yes to both questions.
    fn undo(&self, reach: Reach) -> Restored {
        let preview = self.steps().preview(reach).unwrap();
        self.steps().restore(preview.step, &all_of(&preview)).unwrap()
    }
}

fn all_of(preview: &Preview) -> Vec<String> {
    preview.explained.iter().chain(preview.doubted.iter().map(|(name, _)| name)).cloned().collect()
}

fn command() -> Action {
    Action::Command { command: String::new(), directory: None }
}

fn open(root: &Path) -> Checkpoints {
    Checkpoints::open(&root.join("home"), &root.join("shop")).unwrap().unwrap()
}

/// Everything in a folder, `.git` included.
fn picture(top: &Path) -> BTreeMap<PathBuf, Item> {
    let item = |entry: walkdir::DirEntry| {
        let (path, kind) = (entry.path(), entry.file_type());
        let item = if kind.is_dir() {
            Item::Folder { mode: entry.metadata().unwrap().permissions().mode() }
        } else if kind.is_symlink() {
            Item::Link(fs::read_link(path).unwrap().into_os_string().into_vec())
        } else {
            Item::File { mode: entry.metadata().unwrap().permissions().mode(), content: fs::read(path).unwrap() }
        };
        (path.strip_prefix(top).unwrap().to_owned(), item)
    };
    walkdir::WalkDir::new(top).into_iter().map(Result::unwrap).map(item).collect()
}
