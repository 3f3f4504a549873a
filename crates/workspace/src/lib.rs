//! A git worktree for each task that writes. Every call here blocks. docs/tasks.md describes what users see.
//!
//! A task's tree is a copy of the user's files, and its work is merged and landed as the bytes that are on disk. So no
//! hook or filter has to run, and encrypted, LFS and CRLF files need no care of their own.

mod conflicts;
mod creating;
mod error;
mod included;
mod index;
mod landing;
mod large;
mod listing;
mod ports;
mod proposing;
mod record;
mod repository;
mod snapshot;
mod submodules;
mod trash;
mod user_git;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_checkpoints::{Checkpoint, Checkpoints, Diff, Edits, Layout};

pub use error::Error;
pub use landing::{Landed, Landing, Merged, Ready};
pub use listing::{Listed, list};
pub use proposing::{Destination, PullRequest};
pub use snapshot::PutAway;
pub use trash::{empty_trash, has_trash};

use record::{Folder, Record};
use submodules::Unshared;

type Result<T, E = Error> = std::result::Result<T, E>;

/// The trees of one project's tasks.
#[derive(Clone)]
pub struct Trees {
    data: PathBuf,
    main: Arc<Checkpoints>,
    environment: Arc<[(OsString, OsString)]>,
}

#[derive(Clone)]
pub struct Tree {
    trees: Trees,
    folder: Folder,
    directory: PathBuf,
    branch: String,
    port: u16,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Present,
    /// Something else has deleted its folder, or git's record of it.
    Vanished,
    /// Only its snapshot is left.
    Landed,
    Discarded,
}

impl Trees {
    /// `main` is the user's own tree. git and `gh` get `environment` where they act as the user.
    pub fn new(data: &Path, main: Arc<Checkpoints>, environment: Vec<(OsString, OsString)>) -> Self {
        Self { data: data.to_owned(), main, environment: environment.into() }
    }

    pub fn get(&self, id: &str) -> Result<Tree> {
        let folder = Folder::all(&self.data).find(|folder| folder.id() == id).ok_or(Error::Unknown)?;
        let record = folder.read()?;
        if record.project != self.layout().top || folder.state(&record).is_none() {
            return Err(Error::Unknown);
        }
        Ok(self.tree(folder, &record))
    }

    fn tree(&self, folder: Folder, record: &Record) -> Tree {
        let (directory, branch) = (folder.top(record), record.branch.clone());
        Tree { trees: self.clone(), folder, directory, branch, port: record.port }
    }

    fn layout(&self) -> &Layout {
        self.main.layout()
    }
}

impl Tree {
    /// Unique among all projects' trees.
    pub fn id(&self) -> &str {
        self.folder.id()
    }

    pub fn branch(&self) -> &str {
        &self.branch
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// The folder that stands for one of the user's tree, or else the top.
    pub fn directory_for(&self, in_main: &Path) -> PathBuf {
        let in_main = in_main.canonicalize().unwrap_or_else(|_| in_main.to_owned());
        let within = in_main.strip_prefix(&self.trees.layout().top).ok().filter(|it| !it.as_os_str().is_empty());
        within.map(|it| self.directory.join(it)).filter(|it| it.is_dir()).unwrap_or_else(|| self.directory.clone())
    }

    /// For the task's agents and its check.
    pub fn environment(&self) -> Vec<(String, String)> {
        ports::variables(self.port)
    }

    pub fn state(&self) -> State {
        self.folder.read().ok().and_then(|record| self.folder.state(&record)).unwrap_or(State::Vanished)
    }

    /// All of the task's own work, and none of the user's.
    pub fn diff(&self) -> Result<Diff> {
        let (record, own) = self.open()?;
        own.recover()?;
        let unshared = self.unshared(&record)?;
        Ok(own.diff_where(&own.base()?, |path| unshared.is_work(path))?.0)
    }

    /// What there is to land or to propose, as of a checkpoint.
    fn edits(&self, record: &Record, own: &Checkpoints, now: &Checkpoint) -> Result<Edits> {
        let (unshared, mut edits) = (self.unshared(record)?, own.work(&own.base()?, now)?.edits);
        unshared.ensure_unchanged()?;
        edits.retain(|path, _| unshared.is_work(path));
        Ok(edits)
    }

    fn unshared(&self, record: &Record) -> anyhow::Result<Unshared> {
        Unshared::find(&self.directory, &self.trees.layout().top, record)
    }

    fn open(&self) -> Result<(Record, Checkpoints)> {
        let record = self.folder.read()?;
        match self.folder.state(&record) {
            Some(State::Present) => Ok((record, Checkpoints::of_fork(&self.trees.data, &self.directory)?)),
            Some(State::Vanished) | None => Err(Error::Vanished),
            Some(State::Landed | State::Discarded) => Err(Error::PutAway),
        }
    }
}

/// Waits for a write lock that a turn which has ended may hold until its last checkpoint is taken.
fn briefly() -> impl FnMut() -> bool {
    let began = Instant::now();
    move || {
        std::thread::sleep(Duration::from_millis(20));
        began.elapsed() < Duration::from_secs(30)
    }
}

fn names<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Vec<String> {
    paths.into_iter().map(|path| sayso_checkpoints::shown(path)).collect()
}

/// With all that is in it, even where its permissions forbid that, as those of Go's module cache do.
fn remove_folder(folder: &Path) -> anyhow::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    fn open_up(folder: &Path) {
        if folder.symlink_metadata().is_ok_and(|it| it.is_dir()) {
            let _ = std::fs::set_permissions(folder, std::fs::Permissions::from_mode(0o700));
            for path in sayso_checkpoints::inside(folder) {
                open_up(&path);
            }
        }
    }
    if std::fs::remove_dir_all(folder).is_ok() || folder.symlink_metadata().is_err() {
        return Ok(());
    }
    open_up(folder);
    anyhow::Context::with_context(std::fs::remove_dir_all(folder), || format!("cannot delete {}", folder.display()))
}
