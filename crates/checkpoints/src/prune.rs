//! Forgets checkpoints: old ones, those of trees that are no longer worked in, and those that the user deletes.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

use crate::git::LATEST;
use crate::steps::{self, Step};
use crate::store::{OBJECTS, STEPS, Store};
use crate::{Checkpoint, inside, survey};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
pub const KEPT_FOR: Duration = DAY.saturating_mul(7);
const STORE_KEPT_FOR: Duration = DAY.saturating_mul(30);
/// Besides those that a step needs.
const MAX_CHECKPOINTS: usize = 500;
/// Each costs every prompt a `stat`.
const MAX_LOOSE_OBJECTS: usize = 1_000;
/// Its time says when the store was last pruned, and so roughly when it was last used.
const MARK: &str = "pruned";

/// Whose turns to forget.
pub struct Owners<'a> {
    pub rooms: &'a [i64],
    /// Also the headless turns that ran in this directory.
    pub directory: Option<&'a Path>,
}

impl Owners<'_> {
    /// Whether any tree has a turn of theirs on record.
    pub fn have_any(&self, data: &Path) -> bool {
        Store::folders_in(data).any(|folder| self.have_any_in(data, &folder))
    }

    fn have_any_in(&self, data: &Path, folder: &Path) -> bool {
        steps::read(folder).unwrap_or_default().iter().any(|step| self.own(step, data, folder))
    }

    fn own(&self, step: &Step, data: &Path, folder: &Path) -> bool {
        match (step.room, &step.directory) {
            (Some(room), _) => self.rooms.contains(&room),
            (None, Some(directory)) => self.directory == Some(Path::new(directory)),
            (None, None) => self.directory.is_some_and(|top| Store::folder_of(data, top) == folder),
        }
    }
}

/// Deletes their turns in every tree, and each copy of a file that no other turn needs.
pub fn forget(data: &Path, owners: &Owners) -> Result<()> {
    // A room that never had a turn has still left the checkpoint that it took as it opened.
    let around = owners.directory.into_iter().flat_map(Path::ancestors).map(|top| Store::folder_of(data, top));
    let around = { around }.find(|folder| folder.exists());
    for folder in Store::folders_in(data) {
        if around.as_ref() == Some(&folder) || owners.have_any_in(data, &folder) {
            let forgotten = Store::at(folder.clone())?.forget(|step| owners.own(step, data, &folder));
            forgotten.with_context(|| format!("cannot delete the checkpoints in {}", folder.display()))?;
        }
    }
    Ok(())
}

impl Store {
    fn forget(&self, is_meant: impl Fn(&Step) -> bool) -> Result<()> {
        let write_lock = self.write_lock(|| false)?;
        let is_running = |step: &Step| write_lock.is_none() && step.after.is_none();
        // An undo that was cut short must still be finished.
        let undoing = self.journal().map(|journal| journal.step);
        self.edit_steps(|steps| {
            for step in steps.iter_mut().filter(|step| is_meant(step) && Some(step.id) == undoing) {
                step.request.clear();
            }
            steps.retain(|step| !is_meant(step) || is_running(step) || Some(step.id) == undoing);
        })?;
        let _locks = (self.lock(STEPS)?, self.lock(OBJECTS)?);
        let mut needed = self.needed_by(&steps::read(&self.git.folder).unwrap_or_default());
        match write_lock {
            Some(_) if needed.is_empty() => return Ok(fs::remove_dir_all(&self.git.folder)?),
            Some(_) => {}
            // The writer may be about to put its first checkpoint on record.
            None => needed.extend(self.newest()),
        }
        for (_, checkpoint) in self.checkpoints().iter().filter(|(_, it)| !needed.contains(it)) {
            fs::remove_file(self.reference(checkpoint))?;
        }
        self.set_mark(survey::FILE, false);
        self.pack(&["-a"])
    }

    pub fn prune_if_due(&self, now: SystemTime) -> Result<()> {
        if age(&self.file(MARK), now).is_some_and(|age| age < DAY) {
            let is_cluttered = self.loose_objects().len() > MAX_LOOSE_OBJECTS;
            return if is_cluttered { self.lock(OBJECTS).and_then(|_objects| self.pack(&[])) } else { Ok(()) };
        }
        let needed = self.edit_steps(|steps| {
            let undoing = self.journal().map(|journal| journal.step);
            steps.retain(|step| step.age(now) < KEPT_FOR || Some(step.id) == undoing);
            self.needed_by(steps)
        })?;
        let _objects = self.lock(OBJECTS)?;
        self.replace(MARK, b"")?;
        let mut checkpoints = self.checkpoints();
        let surplus = checkpoints.len().saturating_sub(MAX_CHECKPOINTS);
        // The newest stays, so that the next checkpoint need not read every file.
        checkpoints.pop();
        let mut dropped = 0;
        for (index, (time, checkpoint)) in checkpoints.iter().enumerate() {
            let is_old = now.duration_since(*time).is_ok_and(|age| age >= KEPT_FOR);
            if (index < surplus || is_old) && !needed.contains(checkpoint) {
                fs::remove_file(self.reference(checkpoint))?;
                dropped += 1;
            }
        }
        if dropped > 0 {
            self.pack(&["-a"])?;
        }
        // A fork's store has no other stores beside it.
        if self.base().is_some() {
            return Ok(());
        }
        let stores = self.git.folder.parent().into_iter().flat_map(inside).filter(|store| *store != self.git.folder);
        for store in stores.filter(|store| age(&store.join(MARK), now).is_some_and(|age| age >= STORE_KEPT_FOR)) {
            fs::remove_dir_all(store)?;
        }
        Ok(())
    }

    /// Packs the objects that checkpoints need, and deletes the loose ones that none does.
    fn pack(&self, options: &[&str]) -> Result<()> {
        self.set_mark(LATEST, false);
        let repack = [&["repack", "-d", "-n", "-q", "--window=0", "--no-write-bitmap-index"], options].concat();
        let pack = || self.git.run(&repack).and_then(|_| self.git.run(&["prune", "--expire=now"]));
        if self.resealing(pack).is_ok() {
            return Ok(());
        }
        // git packs nothing while a checkpoint lacks an object.
        self.repair()?;
        for (_, checkpoint) in self.checkpoints() {
            if !self.are_whole(std::slice::from_ref(&checkpoint)) {
                fs::remove_file(self.reference(&checkpoint))?;
            }
        }
        self.resealing(pack).map(drop)
    }

    fn needed_by(&self, steps: &[Step]) -> Vec<Checkpoint> {
        let ends = steps.iter().flat_map(|step| step.after.iter().chain(&step.baseline).chain([&step.before]));
        ends.cloned().chain(self.base()).collect()
    }
}

fn age(file: &Path, now: SystemTime) -> Option<Duration> {
    Some(now.duration_since(file.metadata().ok()?.modified().ok()?).unwrap_or_default())
}
