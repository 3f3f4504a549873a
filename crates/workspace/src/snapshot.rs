//! Puts a tree away, and brings it back. What the task changed is kept as plain files, which need no tool to read.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Context;
use sayso_checkpoints::{Applied, Checkpoints, Content, Edit, Edits, Files, folders_above, inside};

use crate::included::copy_all;
use crate::record::{Folder, Record, SNAPSHOT};
use crate::repository::Repository;
use crate::{Error, Result, State, Tree, names, remove_folder, submodules, trash};

/// A snapshot's folders: the files that the task changed, as they were and as it left them.
const BEFORE: &str = "before";
const AFTER: &str = "after";
/// What it wrote that no diff shows: files that are large, or that git ignores.
const OTHER: &str = "other";
/// An ignored folder with more that is new than this is taken for a build's, or for dependencies.
const MAX_IGNORED_BYTES: u64 = 32 << 20;

#[derive(Debug, PartialEq)]
pub struct PutAway {
    pub snapshot: PathBuf,
    /// The branch stays if it has commits of its own.
    pub kept_branch: Option<String>,
}

impl Tree {
    /// Keeps a snapshot of the task's work, and leaves its tree for [`trash::empty_trash`]. Its agents must have ended.
    pub fn put_away(&self) -> Result<PutAway> {
        let _lock = self.folder.lock()?;
        let kept_branch = self.put_away_locked(&mut self.folder.read()?)?;
        Ok(PutAway { snapshot: self.folder.file(SNAPSHOT), kept_branch })
    }

    /// A new tree from the user's as it is now, with the task's files as it left them. One that has vanished gets them
    /// from its last checkpoint.
    pub fn restore(&mut self) -> Result<()> {
        let _lock = self.folder.lock()?;
        let (trees, folder, mut record) = (&self.trees, &self.folder, self.folder.read()?);
        if folder.state(&record) != Some(State::Present) {
            let (repository, commit) = trees.starting_point()?;
            self.put_away_locked(&mut record)?;
            trees.reserve(Folder::lock_all(&trees.data)?, folder, &mut record, &repository, commit)?;
            let made = trees.make(folder, &mut record, &repository, |own| unpack(&folder.file(SNAPSHOT), own));
            made.inspect_err(|_| _ = folder.take_down(&record))?;
            remove_folder(&folder.file(SNAPSHOT))?;
        }
        (self.branch, self.port) = (record.branch, record.port);
        Ok(())
    }

    /// Deletes the snapshot of a tree that has been put away, for good.
    pub fn forget(&self) -> Result<()> {
        let _lock = self.folder.lock()?;
        let record = self.folder.read()?;
        if record.is_in_use {
            return Err(anyhow::anyhow!("The task still has its worktree. Land or discard it first.").into());
        }
        self.folder.take_down(&record)?;
        remove_folder(self.folder.path())?;
        trash::empty_trash(&self.trees.data)
    }

    fn put_away_locked(&self, record: &mut Record) -> Result<Option<String>> {
        if !record.is_in_use {
            return self.folder.take_down(record);
        }
        let own = Checkpoints::of_fork(&self.trees.data, &self.directory)?;
        let _writing = own.write_lock(crate::briefly())?.ok_or(Error::Abandoned)?;
        let (draft, snapshot) = (self.folder.file("next-snapshot"), self.folder.file(SNAPSHOT));
        remove_folder(&draft)?;
        self.pack(record, &own, &draft).context("cannot keep a snapshot, so the worktree stays")?;
        remove_folder(&snapshot)?;
        fs::rename(draft, snapshot)?;
        record.is_in_use = false;
        self.folder.write(record)?;
        trash::throw_away(&self.trees.data, &self.directory);
        self.folder.take_down(record)
    }

    fn pack(&self, record: &Record, own: &Checkpoints, to: &Path) -> anyhow::Result<()> {
        let has_files = self.directory.join(".git").exists();
        let last = if has_files { own.settle().and_then(|()| own.take()) } else { own.last_with_files() }?;
        let (base, mut other) = (own.base()?, Vec::new());
        let mut work = own.work(&base, &last)?;
        if !has_files && self.directory.is_dir() {
            // Files that have gone with the tree's `.git` were not deleted by the task.
            let present = own.work(&base, &own.take()?)?.edits;
            work.edits.extend(present);
            work.edits.retain(|_, edit| edit.new.is_some());
        }
        let unshared = self.unshared(record).unwrap_or_default();
        work.edits.retain(|path, _| unshared.is_work(path));
        // A repository that the task made may have commits that are nowhere else.
        let folders: BTreeSet<_> = work.edits.keys().flat_map(|path| folders_above(path)).collect();
        let repositories = folders.into_iter().map(|folder| folder.join(".git"));
        other.extend(repositories.filter(|it| self.directory.join(it).symlink_metadata().is_ok_and(|it| it.is_dir())));
        fs::create_dir(to)?;
        for (path, Edit { old, new }) in &work.edits {
            for (folder, content) in [(BEFORE, old), (AFTER, new)] {
                content.iter().try_for_each(|content| content.create(&to.join(folder).join(path)))?;
            }
        }
        for (path, content) in own.files(&last, &work.ignored)? {
            content.create(&to.join(OTHER).join(path))?;
        }
        other.extend(record.large.changed_by_task(own, &self.trees.main));
        for (path, _) in own.inventory().ignored.into_iter().filter(|(_, is_kept)| !is_kept) {
            other.extend(written_since(&self.directory, &path, record.made));
        }
        copy_all(&self.directory, &to.join(OTHER), &other)
    }
}

impl Folder {
    /// Removes the tree and all that leads to it, however much of that there is. Returns the branch, if that stays.
    pub fn take_down(&self, record: &Record) -> Result<Option<String>> {
        let (top, mut kept) = (self.top(record), None);
        if let Some(repository) = Repository::at(&record.project)? {
            repository.remove_worktree(&top)?;
            kept = repository.tip(&record.branch)?.map(|_| record.branch.clone());
            // It fails if the branch has moved. One that the user has checked out is theirs.
            if repository.branch() != kept {
                kept.take_if(|branch| repository.delete_branch(branch, &record.tip).is_ok());
            }
        }
        remove_folder(&top)?;
        remove_folder(&self.file(sayso_checkpoints::FOLDER))?;
        submodules::remove_unused(&self.file(submodules::FOLDER))?;
        Ok(kept)
    }
}

/// The files at or under a path that were written after the tree was made. None, if they are a cache or too much.
fn written_since(top: &Path, path: &Path, made: Option<SystemTime>) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(top.join(path)).follow_root_links(false).into_iter();
    let is_cache = |it: &walkdir::DirEntry| it.file_type().is_dir() && it.path().join("CACHEDIR.TAG").exists();
    let (mut files, mut bytes) = (Vec::new(), 0);
    for entry in walk.filter_entry(|entry| !is_cache(entry)).flatten() {
        let Some(file) = entry.metadata().ok().filter(|it| !it.is_dir() && it.modified().ok() >= made) else {
            continue;
        };
        bytes += file.blocks() * 512;
        if bytes > MAX_IGNORED_BYTES {
            return Vec::new();
        }
        files.extend(entry.path().strip_prefix(top).map(Path::to_owned));
    }
    files
}

/// The base gets the files as they were before the task, so that a merge finds what the user has done to them since.
fn unpack(snapshot: &Path, own: &Checkpoints) -> Result<()> {
    let (top, mut before, mut after) = (&own.layout().top, read(&snapshot.join(BEFORE))?, read(&snapshot.join(AFTER))?);
    let paths: BTreeSet<_> = before.keys().chain(after.keys()).cloned().collect();
    let mut now = own.files(&own.base()?, &paths)?;
    let (mut to_tree, mut to_base) = (Edits::new(), Edits::new());
    for path in paths {
        let old = now.remove(&path);
        to_base.insert(path.clone(), Edit { old: old.clone(), new: before.remove(&path) });
        to_tree.insert(path.clone(), Edit { old, new: after.remove(&path) });
    }
    if let Applied::None(files) = own.apply_with_base(&to_tree, &to_base)? {
        return Err(Error::InTheWay(files));
    }
    let other = paths_in(&snapshot.join(OTHER));
    let blocked: Vec<_> = other.iter().filter(|path| folders_above(path).any(|it| top.join(it).is_symlink())).collect();
    if !blocked.is_empty() {
        return Err(Error::InTheWay(names(blocked)));
    }
    for path in &other {
        let _ = fs::remove_file(top.join(path));
    }
    // By whole folders, as git needs its empty ones.
    let all: Vec<_> = inside(&snapshot.join(OTHER)).filter_map(|path| path.file_name().map(PathBuf::from)).collect();
    Ok(copy_all(&snapshot.join(OTHER), top, &all)?)
}

fn read(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    for path in paths_in(folder) {
        files.extend(Content::read(folder, &path)?.map(|content| (path, content)));
    }
    Ok(files)
}

fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| !entry.file_type().is_dir());
    files.filter_map(|entry| entry.path().strip_prefix(folder).ok().map(Path::to_owned)).collect()
}
