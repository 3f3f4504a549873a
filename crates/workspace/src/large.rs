//! Files that are too large for a checkpoint. They are copied to a task, but never landed, as that could not be undone.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sayso_checkpoints::git::line;
use sayso_checkpoints::{Checkpoints, Copied, Inventory, copy_file, is_inside, shown};
use serde::{Deserialize, Serialize};

use crate::index::Index;
use crate::repository::Repository;

const POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";
const MAX_POINTER_BYTES: u64 = 1024;

/// Their stamps, when the two trees last agreed.
#[derive(Default, Serialize, Deserialize)]
pub struct Large {
    in_task: Vec<(OsString, u64)>,
    in_main: Vec<(OsString, u64)>,
}

impl Large {
    pub fn note(task: Inventory, main: Inventory) -> Self {
        let stamps = |tree: Inventory| tree.large.into_iter().map(|(path, it)| (path.into(), it)).collect();
        Self { in_task: stamps(task), in_main: stamps(main) }
    }

    /// Those that the task has added, changed or deleted, unless the user's are just the same. Each tree is as its
    /// last checkpoint found it.
    pub fn changed_by_task(&self, task: &Checkpoints, main: &Checkpoints) -> BTreeSet<PathBuf> {
        differing(&self.in_task, task, main)
    }

    pub fn changed_by_user(&self, task: &Checkpoints, main: &Checkpoints) -> BTreeSet<PathBuf> {
        differing(&self.in_main, main, task)
    }
}

fn differing(then: &[(OsString, u64)], tree: &Checkpoints, other: &Checkpoints) -> BTreeSet<PathBuf> {
    let then: BTreeMap<_, _> = then.iter().map(|(path, stamp)| (PathBuf::from(path), *stamp)).collect();
    let (inventory, tops) = (tree.inventory(), [tree, other].map(|it| &it.layout().top));
    let is_ignored = |path: &Path| path.ancestors().any(|path| inventory.ignored.contains_key(path));
    let changed = then.keys().chain(inventory.large.keys()).filter(|it| then.get(*it) != inventory.large.get(*it));
    changed
        .filter(|path| !is_ignored(path) && !are_alike(tops.map(|top| top.join(path))).unwrap_or(false))
        .cloned()
        .collect()
}

fn are_alike([one, other]: [PathBuf; 2]) -> io::Result<bool> {
    let size = |file: &Path| file.symlink_metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
    if size(&one) != size(&other) || size(&one).is_none() {
        return Ok(size(&one) == size(&other));
    }
    let open = |file| File::open(file).map(|file| BufReader::with_capacity(1 << 20, file));
    let (mut one, mut other) = (open(one)?, open(other)?);
    loop {
        let (ours, theirs) = (one.fill_buf()?, other.fill_buf()?);
        let length = ours.len().min(theirs.len());
        if length == 0 || ours[..length] != theirs[..length] {
            return Ok(ours.is_empty() && theirs.is_empty());
        }
        one.consume(length);
        other.consume(length);
    }
}

/// Where the file system cannot share blocks, an LFS file that is as it is staged becomes its pointer. Paths are from
/// the repository's top, and `to` stands for that.
pub fn copy(repository: &Repository, index: Option<&Index>, to: &Path, path: &Path) -> Result<Option<Copied>> {
    let (from, to) = (repository.layout.top.join(path), to.join(path));
    if reflink_copy::reflink(&from, &to).is_ok() {
        fs::set_permissions(&to, from.metadata()?.permissions())?;
        return Ok(Some(Copied::note(&from, &to)?));
    }
    let pointer = || {
        let blob = index?.staged(path, &Copied::stat(&from.symlink_metadata().ok()?))?;
        let size: u64 = line(&mut repository.git.command(&["cat-file", "-s", &blob])).ok()?.parse().ok()?;
        let content = (size <= MAX_POINTER_BYTES).then(|| repository.git.run(&["cat-file", "blob", &blob]).ok())??;
        content.starts_with(POINTER).then_some(content)
    };
    match pointer() {
        Some(pointer) => {
            fs::write(&to, pointer)?;
            Ok(fs::set_permissions(&to, from.metadata()?.permissions()).map(|()| None)?)
        }
        None => Ok(copy_file(&from, &to, false)?),
    }
}

/// Makes the task's file like the user's, in one step. One that is no longer large is left to the merge to bring.
pub fn update(task: &Checkpoints, main: &Checkpoints, path: &Path, is_large: bool, draft: &Path) -> Result<()> {
    let (top, from) = (&task.layout().top, main.layout().top.join(path));
    let (to, failed) = (top.join(path), || format!("cannot update {} in the task's tree", shown(path)));
    ensure!(is_inside(top, path), "{}: a link is in the way", failed());
    if !is_large {
        return if task.inventory().large.contains_key(path) {
            fs::remove_file(to).with_context(failed)
        } else {
            Ok(())
        };
    }
    let replace = || {
        to.parent().map(fs::create_dir_all).transpose()?;
        copy_file(&from, draft, false)?.map(|_| fs::rename(draft, &to)).transpose()
    };
    replace().map(drop).with_context(failed)
}
