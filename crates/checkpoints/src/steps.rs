//! The record of what each turn, and each undo, did to the tree. All rooms and processes share it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use sayso_core::changes::StepKind;
use serde::{Deserialize, Serialize};

use crate::store::{DAMAGED, STEPS, Store};
use crate::watch::Watch;
use crate::{Checkpoint, Checkpoints, Evidence, inside, shown};

const FILE: &str = "steps.json";
const MAX_STEPS: usize = 100;

/// One room's view of the record.
pub struct Steps<'a> {
    pub checkpoints: &'a Checkpoints,
    /// `None` for a headless turn, which any room of the tree may undo.
    pub room: Option<i64>,
    pub directory: &'a Path,
}

/// Files are named as they are shown. A field that an earlier version did not write has its default.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    pub id: u64,
    /// The id of the turn's own step, which its undoing and redoing share.
    pub origin: u64,
    pub room: Option<i64>,
    pub directory: Option<String>,
    #[serde(with = "Kind")]
    pub kind: StepKind,
    pub request: String,
    /// Seconds since 1970.
    pub time: u64,
    /// When the turn began, by the clock that stamps files. Without it, its moves have not been traced.
    pub began: Option<SystemTime>,
    pub before: Checkpoint,
    /// `None` while the turn runs, or if its process died.
    pub after: Option<Checkpoint>,
    /// Its checkpoints were too damaged to tell what it changed.
    pub is_lost: bool,
    pub head: String,
    /// The one that it ended on.
    pub branch: Option<String>,
    /// The files that it is about: all that differ for a turn, and those that were restored for an undo.
    pub files: BTreeSet<String>,
    /// Files that no tool call accounts for.
    pub unexplained: BTreeSet<String>,
    /// Files that tool calls account for only in part.
    pub mixed: BTreeSet<String>,
    /// Files that may have been made from something which is gone, and which no checkpoint keeps.
    pub derived: BTreeSet<String>,
    /// Files that are older than the turn, and that no checkpoint had under any name.
    pub moved_in: BTreeSet<String>,
    /// For each file that holds what another did before the step, that other.
    pub sources: BTreeMap<String, String>,
    /// Files that it changed and that no checkpoint keeps.
    pub unkept: BTreeSet<String>,
    pub moved_head: bool,
    pub ran_commands: bool,
    /// What a team measured its change from, if the turn was a team's.
    pub baseline: Option<Checkpoint>,
    /// For an undo or a redo, the step that it reverted.
    pub reverted: Option<u64>,
    /// Those of that step's files that could not be written.
    pub failed: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "StepKind", rename_all = "snake_case")]
enum Kind {
    Turn,
    Undo,
    Redo,
    Loss,
}

impl Steps<'_> {
    /// Starts a turn's step. The caller holds the write lock until [`Self::end`].
    pub fn begin(&self, request: &str) -> Result<()> {
        let checkpoints = self.checkpoints;
        checkpoints.settle()?;
        let (survey, before) = checkpoints.take_surveyed()?;
        let step = Step {
            room: self.room,
            directory: Some(shown(self.directory)),
            request: request.to_owned(),
            began: checkpoints.store.now().ok(),
            before: before.clone(),
            head: checkpoints.layout.head(),
            ..Step::default()
        };
        checkpoints.known().turn = Some(Watch::new(survey, before));
        checkpoints.store.edit_steps(|steps| add(steps, step))
    }

    pub fn end(&self, evidence: &Evidence) -> Result<()> {
        self.checkpoints.close(evidence)
    }

    pub fn recover(&self) -> Result<()> {
        self.checkpoints.recover()
    }

    /// Newest first.
    pub(crate) fn own(&self) -> Result<Vec<Step>> {
        let is_own = |step: &Step| step.room == self.room || step.room.is_none();
        Ok(self.checkpoints.store.steps()?.into_iter().rev().filter(is_own).collect())
    }
}

impl Checkpoints {
    /// Deals with what a process that died has left, unless another is writing to the tree.
    pub fn recover(&self) -> Result<()> {
        let is_unsettled = self.has_unfinished_undo() || self.store.open_step()?.is_some() || self.is_bare();
        match is_unsettled.then(|| self.write_lock(|| false)).transpose()?.flatten() {
            Some(_lock) => self.settle(),
            None => Ok(()),
        }
    }

    /// The caller holds the write lock, so nothing that is still open has an owner.
    pub fn settle(&self) -> Result<()> {
        self.finish_undo();
        // Nothing explains the files of a turn whose process died, so undo asks about them all.
        self.close(&Evidence::default())?;
        self.note_loss()
    }

    /// Whether the tree has nothing in it, or is gone.
    fn is_bare(&self) -> bool {
        inside(&self.layout.top).all(|path| path.ends_with(".git"))
    }

    /// If all of the tree has vanished outside any turn, that becomes a step which any room may undo.
    fn note_loss(&self) -> Result<()> {
        let Some(before) = self.is_bare().then(|| self.store.newest()).flatten() else { return Ok(()) };
        let after = self.take()?;
        let Ok(changes) = self.changes(&before, &after) else { return Ok(()) };
        let step = Step {
            kind: StepKind::Loss,
            before,
            after: Some(after),
            files: changes.files.keys().map(|path| shown(path)).collect(),
            unkept: changes.skipped.keys().map(|path| shown(path)).collect(),
            ..Step::default()
        };
        if step.files.is_empty() { Ok(()) } else { self.store.edit_steps(|steps| add(steps, step)) }
    }
}

impl Store {
    /// Oldest first.
    pub fn steps(&self) -> Result<Vec<Step>> {
        read(&self.git.folder).map_or_else(|| self.edit_steps(|steps| steps.clone()), Ok)
    }

    pub fn step(&self, id: u64) -> Result<Step> {
        self.steps()?.into_iter().find(|step| step.id == id).context("that turn is no longer on record")
    }

    pub fn open_step(&self) -> Result<Option<Step>> {
        Ok(self.steps()?.into_iter().find(|step| step.after.is_none()))
    }

    pub fn edit_steps<T>(&self, edit: impl FnOnce(&mut Vec<Step>) -> T) -> Result<T> {
        let _steps = self.lock(STEPS)?;
        // A damaged record costs the way back from earlier turns, and must not cost it for all later ones.
        let stored = read(&self.git.folder);
        if stored.is_none() {
            self.set_mark(DAMAGED, true);
        }
        let mut steps = stored.clone().unwrap_or_default();
        let result = edit(&mut steps);
        steps.drain(..steps.len().saturating_sub(MAX_STEPS));
        if stored.as_ref() != Some(&steps) {
            let written = self.replace(FILE, &serde_json::to_vec(&steps)?);
            written.context("cannot record the turn. Check the free disk space")?;
        }
        Ok(result)
    }
}

impl Step {
    pub fn age(&self, now: SystemTime) -> Duration {
        Duration::from_secs(seconds(now).saturating_sub(self.time))
    }

    pub fn has_changes(&self) -> bool {
        !self.files.is_empty() || self.is_lost
    }
}

/// The steps of the store in this folder. `None` if their record is damaged.
pub fn read(folder: &Path) -> Option<Vec<Step>> {
    match std::fs::read(folder.join(FILE)) {
        Ok(stored) => serde_json::from_slice(&stored).ok(),
        Err(error) => (error.kind() == ErrorKind::NotFound).then(Vec::new),
    }
}

pub fn any_in(folder: &Path) -> bool {
    read(folder).is_some_and(|steps| !steps.is_empty())
}

/// Gives it an id and the time. One that has no origin is its own.
pub fn add(steps: &mut Vec<Step>, step: Step) {
    let id = steps.iter().map(|step| step.id).max().unwrap_or(0) + 1;
    let origin = if step.origin == 0 { id } else { step.origin };
    steps.push(Step { id, origin, time: seconds(SystemTime::now()), ..step });
}

fn seconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}
