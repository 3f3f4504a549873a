//! Answers "what changed?" and "undo that" from the record of steps.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result};
use sayso_core::changes::{Account, Beyond, Preview, Reach, Restored, StepKind, Subject};

use crate::steps::{Evidence, Step, next_id, seconds};
use crate::{Checkpoint, Steps, shown};

/// A step's files that are not yet back as they were.
#[derive(Default)]
struct Standing {
    restorable: BTreeSet<PathBuf>,
    edited_since: Vec<String>,
}

impl Steps<'_> {
    /// The last step that changed files. With `so_far`, the turn that is running.
    pub fn describe(&self, so_far: Option<&Evidence>) -> Result<Account> {
        self.recover()?;
        let mut steps = self.own()?;
        if let Some((evidence, open)) = so_far.zip(steps.iter_mut().find(|step| step.after.is_none())) {
            let now = self.checkpoints.take()?;
            let changes = self.checkpoints.changes(&open.before, &now)?;
            self.checkpoints.complete(open, &now, &changes, evidence);
            steps.truncate(1);
        }
        let (subject, step) = choose(&steps, Reach::Last);
        let Some((step, after)) = step else { return Ok(Account { subject, ..Account::default() }) };
        let changes = self.checkpoints.changes(&step.before, after)?;
        let diff = self.checkpoints.diff_of(&step.before, after, &changes, Some(&step.files))?;
        Ok(Account { subject, patch: diff.patch, files: diff.files })
    }

    pub fn preview(&self, reach: Reach) -> Result<Preview> {
        self.recover()?;
        let steps = self.own()?;
        let (subject, step) = choose(&steps, reach);
        let Some((step, after)) = step else { return Ok(Preview { subject, ..Preview::default() }) };
        let Standing { restorable, edited_since } = self.standing(step, after, &step.files)?;
        let (unexplained, explained) =
            restorable.iter().map(|path| shown(path)).partition(|name| step.unexplained.contains(name));
        let changes = self.checkpoints.changes(&step.before, after)?;
        let diff = self.checkpoints.diff_of(&step.before, after, &changes, Some(&step.files))?;
        Ok(Preview { subject, step: step.id, files: diff.files, explained, unexplained, edited_since })
    }

    /// Reverts these files of a step, unless they have been edited meanwhile. The caller holds the write lock.
    pub fn restore(&self, id: u64, names: &[String]) -> Result<Restored> {
        let step = self.own()?.into_iter().find(|step| step.id == id);
        let (step, after) =
            step.and_then(|step| Some((step.clone(), step.after?))).context("that turn is no longer on record")?;
        let Standing { restorable, edited_since } = self.standing(&step, &after, &names.iter().cloned().collect())?;
        // The way back is on record before anything is touched.
        self.record_reversal(&step, &after, restorable.iter().map(|path| shown(path)).collect())?;
        let failed = self.checkpoints.restore(&after, &step.before, &restorable)?;
        let is_restored = |path: &&PathBuf| failed.iter().all(|(failed, _)| failed != *path);
        Ok(Restored {
            files: restorable.iter().filter(is_restored).map(|path| shown(path)).collect(),
            edited_since,
            failed: failed.iter().map(|(path, why)| format!("{}: {why}", shown(path))).collect(),
        })
    }

    fn standing(&self, step: &Step, after: &Checkpoint, names: &BTreeSet<String>) -> Result<Standing> {
        let now = self.checkpoints.take()?;
        let [made, since, overall] = [(&step.before, after), (after, &now), (&step.before, &now)]
            .map(|(from, to)| self.checkpoints.changes(from, to));
        let (since, overall, mut standing) = (since?, overall?, Standing::default());
        for path in made?.files.into_iter().filter(|path| names.contains(&shown(path)) && overall.touch(path)) {
            if since.touch(&path) {
                standing.edited_since.push(shown(&path));
            } else {
                standing.restorable.insert(path);
            }
        }
        Ok(standing)
    }

    /// An undo is its step with the two checkpoints swapped, for the files that it restores.
    fn record_reversal(&self, step: &Step, after: &Checkpoint, files: BTreeSet<String>) -> Result<()> {
        let kind = if step.kind == StepKind::Undo { StepKind::Redo } else { StepKind::Undo };
        self.checkpoints.edit_steps(|steps| {
            let id = next_id(steps);
            match steps.iter_mut().rfind(|last| last.room == self.room) {
                // The files that were asked about separately belong to the same undo.
                Some(last) if last.origin == step.origin && last.kind == kind => last.files.extend(files),
                _ if files.is_empty() => {}
                _ => steps.push(Step {
                    id,
                    room: self.room,
                    kind,
                    time: seconds(SystemTime::now()),
                    before: after.clone(),
                    after: Some(step.before.clone()),
                    files,
                    unexplained: BTreeSet::new(),
                    unkept: BTreeSet::new(),
                    moved_head: false,
                    ran_commands: false,
                    baseline: None,
                    ..step.clone()
                }),
            }
            Ok(())
        })
    }
}

/// The step that is meant, among a room's, with its second checkpoint.
fn choose(newest_first: &[Step], reach: Reach) -> (Subject, Option<(&Step, &Checkpoint)>) {
    let ended = || newest_first.iter().filter(|step| step.after.is_some());
    let changing = || ended().filter(|step| !step.files.is_empty());
    // Each turn is spoken for by the newest of its steps.
    let mut seen = BTreeSet::new();
    let mut current = changing().filter(|step| seen.insert(step.origin));
    let step = match reach {
        Reach::Last => current.next(),
        Reach::Earlier => current.skip(1).find(|step| step.kind != StepKind::Undo),
        Reach::Redo => current.find(|step| step.kind == StepKind::Undo),
    };
    let beyond = |step: &Step| Beyond {
        files: step.unkept.iter().cloned().collect(),
        commits: step.moved_head,
        commands: step.ran_commands,
    };
    let subject = Subject {
        kind: step.map(|step| step.kind),
        request: step.map(|step| step.request.clone()).unwrap_or_default(),
        beyond: step.map(beyond).unwrap_or_default(),
        later_turn: ended().next().filter(|last| reach == Reach::Last && last.files.is_empty()).map(beyond),
    };
    (subject, step.and_then(|step| Some((step, step.after.as_ref()?))))
}
