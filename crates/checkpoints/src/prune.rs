//! Forgets old checkpoints, and the stores of trees that are no longer worked in.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;

use crate::{Checkpoints, git};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
pub const KEPT_FOR: Duration = DAY.saturating_mul(7);
const STORE_KEPT_FOR: Duration = DAY.saturating_mul(30);
/// Besides those that a step needs.
const MAX_CHECKPOINTS: usize = 500;
/// Its time says when the store was last pruned, and so roughly when it was last used.
const MARK: &str = "pruned";

impl Checkpoints {
    pub(crate) fn prune_if_due(&self, now: SystemTime) -> Result<()> {
        let last_pruned = age(&self.git.folder.join(MARK), now);
        if last_pruned.is_some_and(|age| age < DAY) {
            return Ok(());
        }
        let needed = self.edit_steps(|steps| {
            steps.retain(|step| step.age(now) < KEPT_FOR);
            Ok(steps.iter().flat_map(|step| step.checkpoints()).map(|it| self.reference(it)).collect::<Vec<_>>())
        })?;
        let _store = self.lock("store")?;
        self.replace(MARK, b"")?;
        let mut references: Vec<_> =
            inside(&self.git.folder.join(git::CHECKPOINTS)).map(|it| (age(&it, now), it)).collect();
        references.sort_by_key(|(age, _)| Reverse(*age));
        let surplus = references.len().saturating_sub(MAX_CHECKPOINTS);
        // The newest stays, so that the next checkpoint need not read every file.
        references.pop();
        let mut dropped = 0;
        for (index, (age, reference)) in references.iter().enumerate() {
            if (index < surplus || age.is_none_or(|age| age >= KEPT_FOR)) && !needed.contains(reference) {
                fs::remove_file(reference)?;
                dropped += 1;
            }
        }
        if dropped > 0 {
            self.git.run(&["repack", "-a", "-d", "-n", "-q", "--window=0", "--no-write-bitmap-index"])?;
            self.git.run(&["prune", "--expire=now"])?;
        }
        let stores = self.git.folder.parent().into_iter().flat_map(inside).filter(|store| *store != self.git.folder);
        for store in stores.filter(|store| age(&store.join(MARK), now).is_some_and(|age| age >= STORE_KEPT_FOR)) {
            fs::remove_dir_all(store)?;
        }
        Ok(())
    }
}

fn inside(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn age(file: &Path, now: SystemTime) -> Option<Duration> {
    Some(now.duration_since(file.metadata().ok()?.modified().ok()?).unwrap_or_default())
}
