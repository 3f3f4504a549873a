//! Answers "what changed?" and "undo that" from the record of steps.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use sayso_core::changes::{Account, Beyond, Doubt, Left, Preview, Reach, Restored, StepKind, Subject};

use crate::journal::Journal;
use crate::restore::Plan;
use crate::steps::{self, Step};
use crate::{Checkpoint, Checkpoints, Evidence, Steps, layout, may_be_killed, shown};

const LOST: &str = "the checkpoint before that turn was damaged, so it cannot be shown or undone. New turns can be";

impl Steps<'_> {
    /// The last step that changed files. With `so_far`, the turn that is running.
    pub fn describe(&self, so_far: Option<&Evidence>) -> Result<Account> {
        self.recover()?;
        let (checkpoints, mut steps) = (self.checkpoints, self.own()?);
        if let Some((evidence, open)) = so_far.zip(steps.iter_mut().find(|step| step.after.is_none())) {
            checkpoints.complete(open, evidence)?;
            steps.truncate(1);
        }
        let step = choose(&steps, Reach::Last);
        let subject = self.subject(&steps, step, Reach::Last);
        let Some(step) = step else { return Ok(Account { subject, ..Account::default() }) };
        let [before, after] = step.ends()?;
        let changes = checkpoints.changes(before, after)?;
        // A copy that was not shown as it came is not shown as an undo takes it away.
        let turn = steps.iter().find(|it| it.id == step.origin).unwrap_or(step);
        let ends = if step.kind == StepKind::Undo { [after, before] } else { [before, after] };
        let forwards = checkpoints.changes(ends[0], ends[1])?;
        let withheld = checkpoints.withheld(ends, &forwards, &checkpoints.traced(turn, &forwards))?;
        let diff = checkpoints.diff([before, after], &changes, &step.files, &withheld)?;
        Ok(Account { subject, patch: diff.patch, files: diff.files })
    }

    pub fn preview(&self, reach: Reach) -> Result<Preview> {
        self.recover()?;
        // It repairs a damaged store from the files that are still there. An undo does not depend on it.
        let _ = self.checkpoints.take();
        let steps = self.own()?;
        let Some(step) = choose(&steps, reach) else {
            return Ok(Preview { subject: self.subject(&steps, None, reach), ..Preview::default() });
        };
        // An undo that could not write some files is taken up again before it is taken back.
        if let Some(reverted) = steps.iter().find(|it| Some(it.id) == step.reverted && !step.failed.is_empty())
            && (reach == Reach::Last)
            && let retry = self.preview_of(reverted, &step.failed, self.subject(&steps, Some(reverted), reach))?
            && !(retry.explained.is_empty() && retry.doubted.is_empty())
        {
            return Ok(retry);
        }
        self.preview_of(step, &step.files, self.subject(&steps, Some(step), reach))
    }

    /// The last change to a file, unless that has been undone.
    pub fn preview_file(&self, names: &[String]) -> Result<Preview> {
        self.recover()?;
        let (steps, names) = (self.own()?, names.iter().cloned().collect());
        let last = steps.iter().find(|step| step.after.is_some() && !step.files.is_disjoint(&names));
        let Some(step) = last.filter(|step| step.kind != StepKind::Undo) else { return Ok(Preview::default()) };
        let subject = Subject { kind: Some(step.kind), request: step.request.clone(), ..Subject::default() };
        self.preview_of(step, &names, subject)
    }

    fn preview_of(&self, step: &Step, names: &BTreeSet<String>, subject: Subject) -> Result<Preview> {
        let plan = self.checkpoints.plan_for(step, names)?;
        let mut preview = Preview { subject, step: step.id, left: left_by(&plan), ..Preview::default() };
        preview.is_paused = self.checkpoints.paused_step() == Some(step.id);
        let doubts =
            [(&step.derived, Doubt::Derived), (&step.mixed, Doubt::Mixed), (&step.unexplained, Doubt::Unexplained)];
        for path in &plan.restorable {
            let name = shown(path);
            preview.created.extend(plan.deletes(path).then(|| name.clone()));
            match doubts.iter().find(|(names, _)| names.contains(&name)) {
                Some((_, doubt)) => preview.doubted.push((name, *doubt)),
                None => preview.explained.push(name),
            }
        }
        let then = step.branch.clone().or_else(|| layout::branch_of(&step.head));
        preview.branches = then.zip(self.checkpoints.branch()).filter(|(then, now)| then != now);
        Ok(preview)
    }

    /// Reverts these files of a step, unless they have been edited meanwhile. The caller holds the write lock.
    pub fn restore(&self, id: u64, names: &[String]) -> Result<Restored> {
        self.checkpoints.settle()?;
        let step = self.own()?.into_iter().find(|step| step.id == id).context("that turn is no longer on record")?;
        let journal = Journal { room: self.room, step: id, files: names.iter().cloned().collect(), is_applying: false };
        self.checkpoints.revert(step, journal, false)
    }

    fn subject(&self, newest_first: &[Step], step: Option<&Step>, reach: Reach) -> Subject {
        let has_repository = self.checkpoints.layout.has_head();
        let beyond = |step: &Step| Beyond {
            files: step.unkept.iter().cloned().collect(),
            commits: step.moved_head && has_repository,
            repository: !has_repository,
            commands: step.ran_commands,
        };
        let last = newest_first.iter().find(|step| step.after.is_some());
        Subject {
            kind: step.map(|step| step.kind),
            request: step.map(|step| step.request.clone()).unwrap_or_default(),
            beyond: step.map(beyond).unwrap_or_default(),
            later_turn: last.filter(|last| reach == Reach::Last && !last.has_changes()).map(beyond),
        }
    }
}

impl Checkpoints {
    /// With `is_resumed`, the files that are back already count as restored.
    pub(crate) fn revert(&self, step: Step, mut journal: Journal, is_resumed: bool) -> Result<Restored> {
        let mut plan = self.plan_for(&step, &journal.files)?;
        if !is_resumed {
            // Those that are back already stay on the list, as others may have been moved from them.
            journal.files = names(plan.restorable.union(&plan.done));
            self.store.open_journal(&journal)?;
        }
        may_be_killed();
        // The way back is on record before anything is touched.
        let recorded = self.edit_reversal(&step, journal.room, |it| it.files.extend(names(&plan.restorable)));
        recorded.inspect_err(|_| self.store.close_journal())?;
        let failed = plan.carry_out();
        let failed_names = names(failed.keys());
        let earlier = plan.done.iter().filter(|_| is_resumed);
        let restored = names(plan.restorable.iter().chain(earlier).filter(|path| !failed.contains_key(*path)));
        may_be_killed();
        // If this fails, the record names a few files too many, which the next undo finds to be back already.
        let _ = self.edit_reversal(&step, journal.room, |reversal| {
            reversal.files.retain(|name| !failed_names.contains(name));
            reversal.failed = &(&reversal.failed | &failed_names) - &restored;
        });
        // An undo that leaves the tree empty must not look like its loss.
        let _ = self.take();
        if step.kind == StepKind::Loss && failed.is_empty() {
            self.store.edit_steps(|steps| steps.retain(|it| it.id != step.id))?;
        }
        may_be_killed();
        self.store.close_journal();
        Ok(Restored {
            files: restored.into_iter().collect(),
            left: left_by(&plan),
            failed: failed.iter().map(|(path, why)| format!("{}: {why}", shown(path))).collect(),
        })
    }

    fn plan_for(&self, step: &Step, names: &BTreeSet<String>) -> Result<Plan<'_>> {
        let [before, after] = step.ends()?;
        let changes = self.changes(before, after)?;
        let step = self.traced(step, &changes);
        // A source that was asked about earlier may be back by now.
        let sources: BTreeSet<_> = names.iter().filter_map(|name| step.sources.get(name)).collect();
        let is_meant = |name: String| step.files.contains(&name) && (names.contains(&name) || sources.contains(&name));
        let mut plan =
            self.plan(after, before, changes.files.into_keys().filter(|it| is_meant(shown(it))).collect())?;
        for group in [&mut plan.restorable, &mut plan.edited_since, &mut plan.damaged] {
            group.retain(|path| names.contains(&shown(path)));
        }
        plan.spare(&step.moved_in, &step.sources);
        Ok(plan)
    }

    /// An undo is its step with the two checkpoints swapped, for the files that it restores.
    fn edit_reversal(&self, step: &Step, room: Option<i64>, edit: impl FnOnce(&mut Step)) -> Result<()> {
        let [before, after] = step.ends()?;
        let kind = match step.kind {
            StepKind::Loss => return Ok(()),
            StepKind::Undo => StepKind::Redo,
            StepKind::Turn | StepKind::Redo => StepKind::Undo,
        };
        self.store.edit_steps(|steps| {
            // The files that were asked about separately belong to the same undo.
            let last = steps.iter().rposition(|last| last.room == room);
            let begun = last.filter(|at| steps[*at].origin == step.origin && steps[*at].kind == kind);
            if begun.is_none() {
                let reversal = Step {
                    origin: step.origin,
                    room,
                    directory: step.directory.clone(),
                    kind,
                    request: step.request.clone(),
                    before: after.clone(),
                    after: Some(before.clone()),
                    branch: self.branch(),
                    reverted: Some(step.id),
                    ..Step::default()
                };
                steps::add(steps, reversal);
            }
            let at = begun.unwrap_or(steps.len() - 1);
            edit(&mut steps[at]);
            if steps[at].files.is_empty() {
                steps.remove(at);
            }
        })
    }
}

impl Step {
    /// Its checkpoints, before and after.
    pub(crate) fn ends(&self) -> Result<[&Checkpoint; 2]> {
        ensure!(!self.is_lost, LOST);
        Ok([&self.before, self.after.as_ref().context("that turn has not ended")?])
    }
}

/// The step that is meant, among a room's.
fn choose(newest_first: &[Step], reach: Reach) -> Option<&Step> {
    let changing = newest_first.iter().filter(|step| step.after.is_some() && step.has_changes());
    // Each turn is spoken for by the newest of its steps.
    let mut seen = BTreeSet::new();
    let mut current = changing.filter(|step| seen.insert(step.origin));
    match reach {
        Reach::Last => current.next(),
        Reach::Earlier => current.skip(1).find(|step| step.kind != StepKind::Undo),
        Reach::Redo => current.find(|step| step.kind == StepKind::Undo),
    }
}

fn left_by(plan: &Plan) -> Left {
    let [edited_since, damaged, irreplaceable] =
        [&plan.edited_since, &plan.damaged, &plan.irreplaceable].map(|paths| names(paths).into_iter().collect());
    Left { edited_since, damaged, irreplaceable }
}

pub fn names<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> BTreeSet<String> {
    paths.into_iter().map(|path| shown(path)).collect()
}
