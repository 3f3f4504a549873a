//! Copies a tree together with what is known of it, so that the copy's first checkpoint need not read its files.
//!
//! A fork remembers its base: the checkpoint that its own work is measured from. As that cannot be taken again, a
//! fork's store lies beside it, and not among those that may be deleted.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs::{self, DirBuilder, Metadata, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, UTIME_OMIT, utimensat};

use crate::git::output;
use crate::ignoring::Ignoring;
use crate::record::{Part, USUAL_FOLDER};
use crate::store::{OBJECTS, Store};
use crate::survey::{Entry, GitStatus, Kind, Survey, stamp};
use crate::{Checkpoint, Checkpoints, FOLDER, Known, Layout, inside, map_in_parallel, shown};

/// In the data folder. Each of its folders holds one fork, and [`OWN_FOLDER`].
pub const FORKS: &str = "trees";
pub const OWN_FOLDER: &str = ".sayso";
const BASE: &str = "base";
const FILES_PER_BATCH: usize = 64;

/// A copy that is not yet a repository's working tree.
pub struct Fork {
    top: PathBuf,
    /// The original's, with the stamps of the copies.
    survey: Survey,
    checkpoint: Checkpoint,
    ignoring: Ignoring,
    /// By path from the top.
    pub copied: HashMap<OsString, Copied>,
}

/// What git's index notes of a file: its two times, device, inode, mode, owner, group and size.
pub type Stat = [u32; 10];

#[derive(Clone, Copy)]
pub struct Copied {
    /// As it was once it had been copied.
    pub original: Stat,
    pub copy: Stat,
    stamps: [u64; 2],
    inode: u64,
}

/// What a checkpoint leaves out of a tree, or a diff of it.
#[derive(Default)]
pub struct Inventory {
    /// Files that git does not ignore, and that are too large to keep. Each with a stamp that changes as it does.
    pub large: BTreeMap<PathBuf, u64>,
    /// Files and whole folders that git ignores. Each with whether a checkpoint keeps it.
    pub ignored: BTreeMap<PathBuf, bool>,
}

impl Checkpoints {
    /// Copies the files that git does not ignore, apart from the [`Inventory::large`] ones, to a new folder.
    pub fn fork(&self, top: &Path) -> Result<Fork> {
        let (survey, checkpoint) = self.take_surveyed()?;
        let (mut survey, ignoring) = (Survey::clone(&survey), self.known().ignoring.clone());
        let store = Store::at(store_of(&self.own_folder, top).context("a fork belongs in the data folder")?)?;
        let copied = std::thread::scope(|scope| {
            let packing = scope.spawn(|| store.fill_from(&self.store, &checkpoint));
            let copied = copy_tree(&self.layout.top, top, &mut survey);
            packing.join().expect("packing does not panic").and(copied)
        })?;
        Ok(Fork { top: top.to_owned(), survey, checkpoint, ignoring, copied })
    }

    /// For the fork at `top`, even if that has vanished.
    pub fn of_fork(data: &Path, top: &Path) -> Result<Self> {
        Self::of(data, Layout::around(top).filter(|layout| layout.top == top).unwrap_or_else(|| Layout::at(top)))
    }

    pub fn base(&self) -> Result<Checkpoint> {
        self.store.base().context("the record of what the task began from is gone")
    }

    /// The last that was taken while the tree had files in it.
    pub fn last_with_files(&self) -> Result<Checkpoint> {
        let base = self.base()?;
        let has_files = |checkpoint: &Checkpoint| {
            self.store.git.run(&["ls-tree", &checkpoint.0, "--", Part::Files.name()]).is_ok_and(|it| !it.is_empty())
        };
        Ok(self.store.checkpoints().into_iter().rev().map(|(_, it)| it).find(has_files).unwrap_or(base))
    }

    /// As the last checkpoint that was taken here found it.
    pub fn inventory(&self) -> Inventory {
        let (mut inventory, last) = (Inventory::default(), self.known().last.clone());
        for (folder, entries) in last.iter().flat_map(|(survey, _)| &survey.folders) {
            for entry in entries {
                let path = || Path::new(folder).join(&entry.name);
                let is_file = || self.layout.top.join(path()).symlink_metadata().is_ok_and(|it| it.is_file());
                if entry.git_status != GitStatus::Plain {
                    inventory.ignored.insert(path(), entry.is_kept());
                } else if entry.kind == Kind::Other && is_file() {
                    inventory.large.insert(path(), entry.stamp);
                }
            }
        }
        inventory
    }
}

impl Fork {
    /// Once the copy has its `.git`, and all else that it begins with. It is then its own base.
    pub fn finish(self, data: &Path) -> Result<Checkpoints> {
        let Self { top, mut survey, checkpoint, ignoring, .. } = self;
        let fork = Checkpoints::of_fork(data, &top)?;
        let ignoring = ignoring.for_copy(&fork.layout);
        survey.note_rules(&ignoring);
        *fork.known() = Known { last: Some((Arc::new(survey), checkpoint.clone())), ignoring, ..Known::default() };
        let base = fork.take()?;
        if base != checkpoint {
            fs::remove_file(fork.store.reference(&checkpoint))?;
        }
        fork.store.set_base(&base)?;
        fork.tidy().map(|()| fork)
    }
}

impl Store {
    pub fn base(&self) -> Option<Checkpoint> {
        fs::read_to_string(self.file(BASE)).ok().map(Checkpoint)
    }

    pub fn set_base(&self, base: &Checkpoint) -> Result<()> {
        self.replace(BASE, base.0.as_bytes())
    }

    fn fill_from(&self, other: &Self, checkpoint: &Checkpoint) -> Result<()> {
        let _objects = other.lock(OBJECTS)?;
        self.git.create()?;
        let mut command = self.git.borrowing(&other.git).command(&["-c", "core.fsync=none", "pack-objects", "-q"]);
        command.args(["--revs", "--window=0", "objects/pack/pack"]);
        output(&mut command, |input| writeln!(input, "{}", checkpoint.0))?;
        self.keep(checkpoint)?;
        self.seal()
    }
}

pub(crate) fn store_of(data: &Path, top: &Path) -> Option<PathBuf> {
    let (folder, forks) = (top.parent()?, top.parent()?.parent()?);
    let is_fork = forks.ends_with(FORKS) && forks.canonicalize().ok()? == data.join(FORKS).canonicalize().ok()?;
    is_fork.then(|| folder.join(OWN_FOLDER).join(FOLDER))
}

pub(crate) fn stores_in(data: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let forks = data.join(FORKS).canonicalize().unwrap_or_default();
    inside(&forks).map(|folder| folder.join(OWN_FOLDER).join(FOLDER)).filter(|store| store.exists())
}

/// Gives the survey the stamps of the copies. Whatever is not copied is then found to be gone.
fn copy_tree(from: &Path, to: &Path, survey: &mut Survey) -> Result<HashMap<OsString, Copied>> {
    let is_copied = |it: &Entry| it.git_status == GitStatus::Plain && matches!(it.kind, Kind::File | Kind::Link);
    let (mut files, mut unusual) = (Vec::new(), Vec::new());
    // A folder sorts before those in it.
    for (folder, entries) in &survey.folders {
        let folder = Path::new(folder);
        let mode = survey.entry(folder).map_or(USUAL_FOLDER, |entry| entry.mode);
        let made = DirBuilder::new().mode(mode | 0o700).create(to.join(folder));
        made.with_context(|| format!("cannot create {}", to.join(folder).display()))?;
        unusual.extend((mode != USUAL_FOLDER).then(|| (to.join(folder), mode)));
        files.extend(entries.iter().filter(|it| is_copied(it)).map(|it| (folder.join(&it.name), it.kind)));
    }
    let batches: Vec<_> = files.chunks(FILES_PER_BATCH).collect();
    let copy = |(path, kind): &(PathBuf, Kind)| {
        copy_file(&from.join(path), &to.join(path), *kind == Kind::Link)
            .with_context(|| format!("cannot copy {}", shown(path)))
    };
    let results = map_in_parallel(&batches, 1, |batch| batch.iter().map(copy).collect::<Result<Vec<_>>>());
    let results = results.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten();

    let mut all = HashMap::with_capacity(files.len());
    let entries = survey.folders.values_mut().flatten().filter(|entry| is_copied(entry));
    for ((entry, (path, _)), copied) in entries.zip(files).zip(results) {
        let Some(copied) = copied else { continue };
        // A copy has its original's time, so a write that comes in the same tick still alters its stamp.
        entry.is_settled &= entry.stamp == copied.stamps[0];
        (entry.stamp, entry.inode) = (copied.stamps[1], copied.inode);
        all.insert(path.into_os_string(), copied);
    }
    for (folder, mode) in unusual.into_iter().rev() {
        fs::set_permissions(folder, Permissions::from_mode(mode))?;
    }
    Ok(all)
}

/// Keeps its permissions, and its time, which builds go by. Where the file system can, the two share their blocks.
/// `None` if the original is gone, or may not be read.
pub fn copy_file(from: &Path, to: &Path, is_link: bool) -> io::Result<Option<Copied>> {
    let made = match is_link {
        true => fs::read_link(from).and_then(|target| std::os::unix::fs::symlink(target, to)),
        false => fs::copy(from, to).map(drop),
    };
    let is_unreadable = || {
        let error = if is_link { fs::read_link(from).err() } else { fs::File::open(from).err() };
        error.is_some_and(|error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied))
    };
    match made.and_then(|()| Copied::note(from, to)) {
        Err(_) if is_unreadable() => Ok(None),
        copied => copied.map(Some),
    }
}

impl Copied {
    /// Gives a new copy its original's time.
    pub fn note(from: &Path, to: &Path) -> io::Result<Self> {
        let original = from.symlink_metadata()?;
        let last_modification = Timespec { tv_sec: original.mtime(), tv_nsec: original.mtime_nsec() as _ };
        let times = Timestamps { last_access: Timespec { tv_sec: 0, tv_nsec: UTIME_OMIT }, last_modification };
        utimensat(CWD, to, &times, AtFlags::SYMLINK_NOFOLLOW)?;
        let copy = to.symlink_metadata()?;
        let stamps = [stamp(&original), stamp(&copy)];
        Ok(Self { original: Self::stat(&original), copy: Self::stat(&copy), stamps, inode: copy.ino() })
    }

    /// git keeps the low half of each number.
    pub fn stat(file: &Metadata) -> Stat {
        let [changed, changed_nanos, written, written_nanos] =
            [file.ctime(), file.ctime_nsec(), file.mtime(), file.mtime_nsec()].map(|time| time as u32);
        let [device, inode, size] = [file.dev(), file.ino(), file.size()].map(|number| number as u32);
        [changed, changed_nanos, written, written_nanos, device, inode, file.mode(), file.uid(), file.gid(), size]
    }
}
