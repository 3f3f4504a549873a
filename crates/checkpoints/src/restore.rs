//! Puts files back as a checkpoint has them. It may be cut short at any point, and run again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::contents::{Contents, LINK, Names, Version, version_on_disk};
use crate::objects::Objects;
use crate::{Checkpoint, Checkpoints, folders_above, is_inside, may_be_killed, path_of, shown};

/// One fixed name, so that the next attempt clears away what a killed one left.
const DRAFT: &str = ".sayso-draft";
const OWNER_ALL: u32 = 0o700;

/// The way from some files as they are in one checkpoint to how they are in another, judged against the disk.
pub struct Plan<'a> {
    top: &'a Path,
    objects: Objects<'a>,
    from: Contents,
    to: Contents,
    /// As `from` has them.
    pub restorable: BTreeSet<PathBuf>,
    /// Already as `to` has them.
    pub done: BTreeSet<PathBuf>,
    pub edited_since: BTreeSet<PathBuf>,
    /// The store has lost one of the two versions.
    pub damaged: BTreeSet<PathBuf>,
    /// Restoring them might destroy the only copy of something.
    pub irreplaceable: BTreeSet<PathBuf>,
}

impl Checkpoints {
    pub(crate) fn plan(&self, from: &Checkpoint, to: &Checkpoint, paths: BTreeSet<PathBuf>) -> Result<Plan<'_>> {
        let mut plan = Plan {
            top: &self.layout.top,
            objects: Objects::of(&self.store),
            from: self.contents(from, &paths)?,
            to: self.contents(to, &paths)?,
            restorable: BTreeSet::new(),
            done: BTreeSet::new(),
            edited_since: BTreeSet::new(),
            damaged: BTreeSet::new(),
            irreplaceable: BTreeSet::new(),
        };
        let mut names = Names::default();
        for path in paths {
            let now = version_on_disk(plan.top, &path).map(|now| now.filter(|_| names.has(plan.top, &path)));
            let is_as_in = |it: &Contents| now.as_ref().is_ok_and(|now| now.as_ref() == it.files.get(&path));
            let group = match (is_as_in(&plan.to), is_as_in(&plan.from)) {
                (true, _) => &mut plan.done,
                (_, false) => &mut plan.edited_since,
                _ if plan.has_both_versions(&path)? => &mut plan.restorable,
                _ => &mut plan.damaged,
            };
            group.insert(path);
        }
        Ok(plan)
    }
}

impl Plan<'_> {
    fn has_both_versions(&mut self, path: &Path) -> Result<bool> {
        for version in [&self.from, &self.to].into_iter().filter_map(|contents| contents.files.get(path)) {
            if self.objects.read(&version.blob)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn was(&self, path: &Path) -> Option<&Version> {
        self.from.files.get(path)
    }

    pub fn deletes(&self, path: &Path) -> bool {
        !self.to.files.contains_key(path)
    }

    /// Leaves what was `moved_in`, and each file that was moved from one which is not going to be restored.
    pub fn spare(&mut self, moved_in: &BTreeSet<String>, sources: &BTreeMap<String, String>) {
        loop {
            let safe: BTreeSet<_> = self.restorable.iter().chain(&self.done).map(|path| shown(path)).collect();
            let is_last_copy = |path: &PathBuf| {
                moved_in.contains(&shown(path)) || sources.get(&shown(path)).is_some_and(|it| !safe.contains(it))
            };
            let spared: Vec<_> = self.restorable.extract_if(.., is_last_copy).collect();
            if spared.is_empty() {
                return;
            }
            self.irreplaceable.extend(spared);
        }
    }

    /// Restores the restorable files, each in one step, and the folders. Returns those that failed, with the reason.
    pub fn carry_out(&mut self) -> BTreeMap<PathBuf, String> {
        let paths: Vec<_> = self.restorable.iter().chain(&self.done).chain(&self.edited_since).cloned().collect();
        let parents: BTreeSet<_> = paths.iter().flat_map(|path| folders_above(path)).collect();
        for folder in &parents {
            if let Some(mode) = self.mode_of(folder).filter(|mode| self.from.folder_modes.get(*folder) == Some(mode)) {
                self.set_mode(folder, mode | OWNER_ALL);
            }
        }
        for folder in parents.iter().copied().chain([Path::new("")]).filter(|folder| self.mode_of(folder).is_some()) {
            let _ = fs::remove_file(self.top.join(folder).join(DRAFT));
        }

        // Removals come first, since a file may be where a folder belongs, or differ from another only in case.
        let (unwanted, wanted): (Vec<_>, Vec<_>) = self.restorable.iter().cloned().partition(|it| self.deletes(it));
        let mut failed = BTreeMap::new();
        failed.extend(unwanted.into_iter().filter_map(|path| self.attempt(path)));
        self.remove_folders();
        failed.extend(wanted.into_iter().filter_map(|path| self.attempt(path)));
        // One that a file still blocks comes back when that file is restored.
        for folder in self.to.empty_folders.difference(&self.from.empty_folders) {
            let _ = self.make_folder(folder);
        }
        self.restore_folder_modes(&parents);
        failed
    }

    fn attempt(&mut self, path: PathBuf) -> Option<(PathBuf, String)> {
        may_be_killed();
        match self.restore(&path) {
            Ok(true) => None,
            Ok(false) => {
                self.restorable.remove(&path);
                self.edited_since.insert(path);
                None
            }
            Err(error) => Some((path, format!("{error:#}"))),
        }
    }

    /// False if it has been edited since the plan was made, which in a long undo there is time for.
    fn restore(&mut self, path: &Path) -> Result<bool> {
        ensure!(is_inside(self.top, path), "a link is in the way");
        let file = self.top.join(path);
        let is_unedited = || anyhow::Ok(version_on_disk(self.top, path)?.as_ref() == self.from.files.get(path));
        let Some(version) = self.to.files.get(path) else {
            let is_unedited = is_unedited()?;
            if is_unedited {
                fs::remove_file(file)?;
            }
            return Ok(is_unedited);
        };
        let content = self.objects.read(&version.blob)?.context("the checkpoint has lost this file")?;
        self.make_folder(path.parent().context("it has no folder")?)?;
        let draft = file.with_file_name(DRAFT);
        let replace = || {
            write_draft(&draft, version, &content, &file)?;
            may_be_killed();
            if !is_unedited()? {
                return Ok(false);
            }
            // This succeeds only if an empty folder has taken the file's place.
            let _ = fs::remove_dir(&file);
            may_be_killed();
            Ok(fs::rename(&draft, &file).map(|()| true)?)
        };
        let replaced = replace();
        let _ = fs::remove_file(&draft);
        replaced
    }

    /// Those that were made empty, or for files that are now gone.
    fn remove_folders(&self) {
        let gone = self.restorable.iter().chain(&self.done).filter(|path| self.deletes(path));
        let made = self.from.empty_folders.difference(&self.to.empty_folders).map(PathBuf::as_path);
        for innermost in gone.filter_map(|path| folders_above(path).next()).chain(made) {
            let folders = std::iter::once(innermost).chain(folders_above(innermost));
            for folder in folders.take_while(|folder| !self.to.folders.contains(*folder) && is_inside(self.top, folder))
            {
                may_be_killed();
                if fs::remove_dir(self.top.join(folder)).is_err_and(|error| error.kind() != ErrorKind::NotFound) {
                    break;
                }
            }
        }
    }

    /// With those above it. A private folder is private from the start.
    fn make_folder(&self, folder: &Path) -> Result<()> {
        let Some(parent) = folder.parent() else { return Ok(fs::create_dir_all(self.top)?) };
        if self.mode_of(folder).is_none() {
            self.make_folder(parent)?;
            let mode = self.to.folder_modes.get(folder).map(|mode| mode | OWNER_ALL);
            may_be_killed();
            DirBuilder::new().mode(mode.map_or(0o777, |_| OWNER_ALL)).create(self.top.join(folder))?;
            if let Some(mode) = mode {
                self.set_mode(folder, mode);
            }
        }
        Ok(())
    }

    /// Innermost first, as a folder's mode may shut us out. One that somebody has changed since is left.
    fn restore_folder_modes(&self, entered: &BTreeSet<&Path>) {
        for (folder, wanted) in self.to.folder_modes.iter().rev() {
            let was = self.from.folder_modes.get(folder);
            let ours = was.map_or([OWNER_ALL; 2], |was| [*was, was | OWNER_ALL]);
            let is_ours = |mode: u32| ours.contains(&mode) || mode == wanted | OWNER_ALL;
            if (was != Some(wanted) || entered.contains(folder.as_path())) && self.mode_of(folder).is_some_and(is_ours)
            {
                self.set_mode(folder, *wanted);
            }
        }
    }

    /// `None` if it is no folder of the tree.
    fn mode_of(&self, folder: &Path) -> Option<u32> {
        let found = self.top.join(folder).symlink_metadata().ok()?;
        (found.is_dir() && is_inside(self.top, folder)).then(|| found.mode() & 0o7777)
    }

    fn set_mode(&self, folder: &Path, mode: u32) {
        if self.mode_of(folder) != Some(mode) {
            may_be_killed();
            let _ = fs::set_permissions(self.top.join(folder), Permissions::from_mode(mode));
        }
    }
}

fn write_draft(draft: &Path, version: &Version, content: &[u8], replaced: &Path) -> Result<()> {
    if version.mode == LINK {
        return Ok(std::os::unix::fs::symlink(path_of(content), draft)?);
    }
    let mut file = File::options().write(true).create_new(true).mode(0o600).open(draft)?;
    may_be_killed();
    file.write_all(content)?;
    if let Ok(old) = replaced.symlink_metadata()
        && old.is_file()
    {
        inherit(&file, replaced, &old);
    }
    Ok(file.set_permissions(Permissions::from_mode(version.mode))?)
}

/// A file that is replaced keeps its owner and extended attributes, as far as we may set them.
fn inherit(file: &File, replaced: &Path, old: &fs::Metadata) {
    use rustix::fs::{XattrFlags, fsetxattr, lgetxattr, llistxattr};
    const MAX_BYTES: usize = 1 << 16;

    let _ = std::os::unix::fs::fchown(file, Some(old.uid()), Some(old.gid()));
    let (mut names, mut value) = (vec![0; MAX_BYTES], vec![0; MAX_BYTES]);
    let length = llistxattr(replaced, &mut names[..]).unwrap_or(0);
    for name in crate::fields(&names[..length]) {
        if let Ok(length) = lgetxattr(replaced, name, &mut value[..]) {
            let _ = fsetxattr(file, name, &value[..length], XattrFlags::empty());
        }
    }
}
