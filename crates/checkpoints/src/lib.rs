//! Checkpoints of a working tree, kept in a git object store of sayso's own. Every call here blocks.
//!
//! git never opens the user's repository, so none of its settings, hooks or filters can run, and it never reads or
//! writes a checkpointed file, so no line ending is converted. docs/undo.md describes the store.

mod applying;
mod authorship;
mod baseline;
mod compare;
mod contents;
mod coverage;
mod diff;
mod edits;
mod evidence;
mod fork;
pub mod git;
mod health;
mod ignoring;
mod journal;
mod layout;
mod merging;
mod moves;
mod objects;
mod pack;
mod parallel;
mod patch;
mod pausing;
mod prune;
mod record;
mod restore;
mod revisions;
mod spans;
mod steps;
mod store;
mod survey;
#[cfg(test)]
mod tests;
mod turn_end;
mod undo;
mod watch;

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result};
use sayso_core::changes::TreeNews;
use serde::{Deserialize, Serialize};

pub use applying::Applied;
pub use authorship::Authorship;
pub use diff::Diff;
pub use edits::{Content, Edit, Edits, Files, Work};
pub use evidence::Evidence;
pub use fork::{Copied, FORKS, Fork, Inventory, OWN_FOLDER, Stat, copy_file};
pub use layout::Layout;
pub use merging::{Merge, has_markers, merge, merge_trees};
pub use parallel::map_in_parallel;
pub use patch::apply_patch;
pub use prune::{Owners, forget};
pub use steps::Steps;
pub use store::{WriteLock, create_private_folder, hex};

use ignoring::Ignoring;
use store::Store;
use survey::Survey;
use watch::Watch;

/// In the data folder, with a store for each working tree.
pub const FOLDER: &str = "checkpoints";

/// The id of a git tree in the store. It stays valid for a week, across restarts.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint(pub String);

pub struct Checkpoints {
    layout: Layout,
    store: Store,
    /// sayso's own data, which the tree may happen to hold.
    own_folder: PathBuf,
    known: Mutex<Known>,
}

/// A checkpoint, with the survey that it was made from.
type Surveyed = (Arc<Survey>, Checkpoint);

#[derive(Default)]
struct Known {
    /// Lets the next checkpoint read only the files that have changed.
    last: Option<Surveyed>,
    is_saved: bool,
    turn: Option<Watch>,
    /// The step of a task that has left work running, by its id.
    paused: Option<(u64, Watch)>,
    ignoring: Ignoring,
    untold: Vec<TreeNews>,
}

impl Checkpoints {
    /// For the whole working tree that `directory` is in. `None` outside git. `data` is sayso's data folder.
    pub fn open(data: &Path, directory: &Path) -> Result<Option<Self>> {
        // A repository of dotfiles does not make a project of everything that the user owns.
        let home = std::env::home_dir().and_then(|folder| folder.canonicalize().ok());
        let repository = Layout::around(directory).filter(|it| it.has_head() && Some(&it.top) != home.as_ref());
        // Undo is needed most where a turn has deleted the repository itself.
        let former = || directory.ancestors().find(|top| steps::any_in(&Store::folder_of(data, top))).map(Layout::at);
        let Some(layout) = repository.or_else(former) else { return Ok(None) };
        Self::of(data, layout).map(Some)
    }

    fn of(data: &Path, layout: Layout) -> Result<Self> {
        store::create_private_folder(data)?;
        let (store, own_folder) = (Store::at(Store::folder_of(data, &layout.top))?, data.canonicalize()?);
        Ok(Self { store, layout, own_folder, known: Mutex::default() })
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The tree as it is now. If nothing has changed since the last one, this costs one `stat` a file.
    pub fn take(&self) -> Result<Checkpoint> {
        self.take_surveyed().map(|(_, checkpoint)| checkpoint)
    }

    fn take_surveyed(&self) -> Result<Surveyed> {
        let mut known = self.known();
        let _store = self.store.lock(store::OBJECTS)?;
        let taken = self.take_with(&mut known);
        self.store.set_mark(store::FAILING, taken.is_err());
        taken
    }

    fn take_with(&self, known: &mut Known) -> Result<Surveyed> {
        self.store.git.create()?;
        let is_sound = self.store.is_sealed() || self.store.repair()?;
        let last = known.last.take().or_else(|| Survey::load(&self.store.file(survey::FILE)));
        let last = last.filter(|(_, checkpoint)| is_sound && self.store.holds(checkpoint));
        known.ignoring.refresh(&self.store.git, &self.layout)?;
        let survey = self.survey(&mut known.ignoring, last.as_ref().map(|(survey, _)| &**survey))?;
        let checkpoint = match self.record(&survey, last.as_ref()) {
            // The last checkpoint may be one that another process has found damaged.
            Err(_) if last.is_some() => self.record(&survey, None),
            recorded => recorded,
        }?;
        self.store.keep(&checkpoint).context("cannot keep a checkpoint. Check the free disk space")?;
        known.is_saved &= last.is_some_and(|(last, _)| *last == survey);
        Ok(known.last.insert((Arc::new(survey), checkpoint)).clone())
    }

    /// The chores that no prompt should wait for.
    pub fn tidy(&self) -> Result<()> {
        let mut known = self.known();
        if !self.store.git.exists() {
            return Ok(());
        }
        if let Some((survey, checkpoint)) = known.last.as_ref().filter(|_| !known.is_saved) {
            self.store.replace(survey::FILE, &survey.to_bytes(checkpoint))?;
            known.is_saved = true;
        }
        self.store.prune_if_due(SystemTime::now())
    }

    /// What has come to light since the last call, and that the user should be told.
    pub fn news(&self) -> Vec<TreeNews> {
        let damage = std::fs::remove_file(self.store.file(store::DAMAGED)).ok().map(|()| TreeNews::Damaged);
        damage.into_iter().chain(std::mem::take(&mut self.known().untold)).collect()
    }

    /// `keep_waiting` is asked while another has it.
    pub fn write_lock(&self, keep_waiting: impl FnMut() -> bool) -> Result<Option<WriteLock>> {
        self.store.write_lock(keep_waiting)
    }

    /// The process that last took the write lock.
    pub fn writer(&self) -> Option<u32> {
        self.store.writer()
    }

    /// The branch that is checked out, or else the commit.
    pub fn branch(&self) -> Option<String> {
        layout::branch_of(&self.layout.head_in_any_format())
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A path as the user reads it. Bytes that are not UTF-8 are escaped, so that two names never look alike.
pub fn shown(path: &Path) -> String {
    path.to_str().map_or_else(|| path.as_os_str().as_bytes().escape_ascii().to_string(), str::to_owned)
}

pub fn path_of(bytes: &[u8]) -> &Path {
    Path::new(std::ffi::OsStr::from_bytes(bytes))
}

/// The parts of what git prints with `-z`.
pub fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|field| !field.is_empty())
}

/// Whether a path from the top stays inside the tree, out of `.git`, and reaches its folder through no link.
pub fn is_inside(top: &Path, path: &Path) -> bool {
    use std::path::Component::Normal;
    path.components().all(|part| matches!(part, Normal(name) if !name.eq_ignore_ascii_case(".git")))
        && !folders_above(path).any(|folder| top.join(folder).is_symlink())
}

/// Nearest first, without the top itself.
pub fn folders_above(path: &Path) -> impl Iterator<Item = &Path> {
    path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty())
}

/// What a folder holds. Nothing, if it cannot be read.
pub fn inside(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Marks a moment of an undo at which tests stop it dead, as `kill -9` might.
fn may_be_killed() {
    #[cfg(test)]
    tests::kill_if_due();
}
