//! The record of what each turn, and each undo, did to the tree. All rooms and processes share it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use sayso_core::changes::StepKind;
use serde::{Deserialize, Serialize};

use crate::compare::Changes;
use crate::{Checkpoint, Checkpoints, shown};

const FILE: &str = "steps.json";
const MAX_STEPS: usize = 100;
const MAX_UNKEPT: usize = 200;

/// One room's view of the record.
pub struct Steps<'a> {
    pub checkpoints: &'a Checkpoints,
    /// `None` for a headless turn, which any room of the tree may undo.
    pub room: Option<i64>,
}

/// What a turn's tool events say that it did.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// Absolute paths of the files, and whole folders, that it set out to change.
    pub paths: BTreeSet<PathBuf>,
    pub ran_commands: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    pub id: u64,
    /// The id of the turn's own step, which its undoing and redoing share.
    pub origin: u64,
    pub room: Option<i64>,
    #[serde(with = "Kind")]
    pub kind: StepKind,
    pub request: String,
    /// Seconds since 1970.
    pub time: u64,
    pub before: Checkpoint,
    /// `None` while the turn runs, or if its process died.
    pub after: Option<Checkpoint>,
    pub head: String,
    /// The files that it is about: all that differ for a turn, and those that were restored for an undo.
    pub files: BTreeSet<String>,
    pub unexplained: BTreeSet<String>,
    /// Files that it changed and that no checkpoint keeps.
    pub unkept: BTreeSet<String>,
    pub moved_head: bool,
    pub ran_commands: bool,
    /// What a team measured its change from, if the turn was a team's.
    pub baseline: Option<Checkpoint>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "StepKind", rename_all = "snake_case")]
enum Kind {
    Turn,
    Undo,
    Redo,
}

impl Steps<'_> {
    /// Starts a turn's step. The caller holds the write lock until [`Self::end`].
    pub fn begin(&self, request: &str) -> Result<()> {
        let before = self.checkpoints.take()?;
        self.checkpoints.edit_steps(|steps| {
            self.checkpoints.close(steps, &before, &Evidence::default());
            let id = next_id(steps);
            steps.push(Step {
                id,
                origin: id,
                room: self.room,
                kind: StepKind::Turn,
                request: request.to_owned(),
                time: seconds(SystemTime::now()),
                before: before.clone(),
                after: None,
                head: self.checkpoints.layout.head(),
                files: BTreeSet::new(),
                unexplained: BTreeSet::new(),
                unkept: BTreeSet::new(),
                moved_head: false,
                ran_commands: false,
                baseline: None,
            });
            Ok(())
        })
    }

    pub fn end(&self, evidence: &Evidence) -> Result<()> {
        let after = self.checkpoints.take()?;
        self.checkpoints.edit_steps(|steps| {
            self.checkpoints.close(steps, &after, evidence);
            Ok(())
        })
    }

    /// Closes the step of a turn whose process died. Nothing explains its files, so undo asks about them all.
    pub fn recover(&self) -> Result<()> {
        let is_open = self.checkpoints.edit_steps(|steps| Ok(steps.iter().any(|step| step.after.is_none())))?;
        match is_open.then(|| self.checkpoints.write_lock(|| false)).transpose()?.flatten() {
            Some(_lock) => self.end(&Evidence::default()),
            None => Ok(()),
        }
    }

    /// Newest first.
    pub(crate) fn own(&self) -> Result<Vec<Step>> {
        let is_own = |step: &&Step| step.room == self.room || step.room.is_none();
        self.checkpoints.edit_steps(|steps| Ok(steps.iter().rev().filter(is_own).cloned().collect()))
    }
}

impl Checkpoints {
    pub(crate) fn edit_steps<T>(&self, edit: impl FnOnce(&mut Vec<Step>) -> Result<T>) -> Result<T> {
        let _steps = self.lock("steps")?;
        // A damaged record costs the way back from earlier turns, and must not cost it for all later ones.
        let stored = std::fs::read(self.git.folder.join(FILE)).unwrap_or_default();
        let mut steps = serde_json::from_slice(&stored).unwrap_or_default();
        let result = edit(&mut steps)?;
        steps.drain(..steps.len().saturating_sub(MAX_STEPS));
        let edited = serde_json::to_vec(&steps)?;
        if edited != stored {
            self.replace(FILE, &edited).context("cannot record the turn. Check the free disk space")?;
        }
        Ok(result)
    }

    fn close(&self, steps: &mut Vec<Step>, after: &Checkpoint, evidence: &Evidence) {
        let Some(mut step) = steps.iter().position(|step| step.after.is_none()).map(|index| steps.remove(index)) else {
            return;
        };
        // Its checkpoint is gone, so there is nothing to go back to.
        let Ok(changes) = self.changes(&step.before, after) else { return };
        self.complete(&mut step, after, &changes, evidence);
        // Of the turns that changed nothing, only a room's last is worth a word. A team may yet resume from its own.
        steps.retain(|earlier| earlier.room != step.room || !earlier.files.is_empty() || earlier.baseline.is_some());
        steps.push(step);
    }

    pub(crate) fn complete(&self, step: &mut Step, after: &Checkpoint, changes: &Changes, evidence: &Evidence) {
        let top = &self.layout.top;
        let is_explained = |path: &&PathBuf| {
            crate::folders_above(path).chain([path.as_path()]).any(|path| evidence.paths.contains(&top.join(path)))
        };
        step.files = changes.files.iter().map(|path| shown(path)).collect();
        step.unexplained = changes.files.iter().filter(|path| !is_explained(path)).map(|path| shown(path)).collect();
        // The checkpoints do not look inside an ignored folder, or outside the tree.
        let unseen = evidence.paths.iter().filter_map(|path| match path.strip_prefix(top) {
            Ok(inside) => self.is_in_skipped_folder(inside).then_some(inside),
            Err(_) => Some(path.as_path()),
        });
        step.unkept = changes.skipped.iter().map(PathBuf::as_path).chain(unseen).take(MAX_UNKEPT).map(shown).collect();
        (step.after, step.ran_commands) = (Some(after.clone()), evidence.ran_commands);
        step.moved_head = step.head != self.layout.head();
    }

    fn is_in_skipped_folder(&self, path: &Path) -> bool {
        let known = self.known.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let Some((survey, _)) = &known.last else { return false };
        crate::folders_above(path).any(|folder| survey.entry(folder).is_some_and(|entry| entry.is_ignored))
    }
}

impl Step {
    pub fn age(&self, now: SystemTime) -> Duration {
        Duration::from_secs(seconds(now).saturating_sub(self.time))
    }

    pub fn checkpoints(&self) -> impl Iterator<Item = &Checkpoint> {
        self.after.iter().chain([&self.before])
    }
}

pub(crate) fn next_id(steps: &[Step]) -> u64 {
    steps.iter().map(|step| step.id).max().unwrap_or(0) + 1
}

pub(crate) fn seconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}
