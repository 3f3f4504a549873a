//! Makes edits to the tree, all or none. They are journalled first, and taken back if they are cut short.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::edits::Content;
use crate::journal::Journal;
use crate::steps::{self, Step};
use crate::undo::names;
use crate::{Checkpoints, Edits, Steps, may_be_killed, shown};

#[derive(Debug, PartialEq)]
#[must_use]
pub enum Applied {
    All,
    /// These files are not as the edits expect them.
    None(Vec<String>),
}

impl Steps<'_> {
    /// As one step, which is undone like a turn. The caller holds the write lock.
    pub fn apply(&self, request: &str, edits: &Edits) -> Result<Applied> {
        let directory = Some(shown(self.directory));
        let step = Step { room: self.room, directory, request: request.to_owned(), ..Step::default() };
        self.checkpoints.apply(step, edits, |_| Ok(()))
    }
}

impl Checkpoints {
    /// Edits a fork and its base together. That is no step: were it undone, the fork would seem to have made the
    /// reverse of the base's edits. The caller holds the write lock.
    pub fn apply_with_base(&self, to_tree: &Edits, to_base: &Edits) -> Result<Applied> {
        self.settle()?;
        let old = self.base()?;
        let new = self.edited(&old, to_base)?;
        self.apply(Step { baseline: Some(old), ..Step::default() }, to_tree, |id| {
            self.store.set_base(&new)?;
            may_be_killed();
            self.store.edit_steps(|steps| steps.retain(|step| step.id != id))
        })
    }

    fn apply(&self, mut step: Step, edits: &Edits, finish: impl FnOnce(u64) -> Result<()>) -> Result<Applied> {
        self.settle()?;
        let (before, paths): (_, BTreeSet<PathBuf>) = (self.take()?, edits.keys().cloned().collect());
        let after = self.edited(&before, edits)?;
        let mut plan = self.plan(&before, &after, paths.clone())?;
        let unexpected =
            edits.iter().filter(|(path, edit)| plan.was(path) != edit.old.as_ref().map(Content::version).as_ref());
        let refused = names(unexpected.map(|(path, _)| path).chain(&plan.edited_since).chain(&plan.damaged));
        if !refused.is_empty() {
            return Ok(Applied::None(refused.into_iter().collect()));
        }

        (step.files, step.began) = (names(&plan.restorable), Some(self.store.now()?));
        (step.head, step.branch) = (self.layout.head(), self.branch());
        self.trace_moves(&mut step, &self.changes(&before, &after)?, None);
        (step.before, step.after) = (before, Some(after));
        let room = step.room;
        // The journal comes first: one whose step is not on record has nothing to take back.
        let id = self.store.edit_steps(|steps| {
            steps::add(steps, step);
            let id = steps[steps.len() - 1].id;
            let journal = Journal { room, step: id, files: BTreeSet::new(), is_applying: true };
            self.store
                .open_journal(&journal)
                .inspect(|()| may_be_killed())
                .inspect_err(|_| _ = steps.pop())
                .map(|()| id)
        })??;

        let failed = plan.carry_out();
        may_be_killed();
        let applied = match failed.first_key_value() {
            Some((path, why)) => Err(anyhow!("cannot write {}: {why}", shown(path))),
            None if plan.edited_since.is_empty() => finish(id).map(|()| Applied::All),
            None => Ok(Applied::None(names(&plan.edited_since).into_iter().collect())),
        };
        may_be_killed();
        match applied {
            Ok(Applied::All) => self.store.close_journal(),
            _ => self.take_back(id),
        }
        applied
    }

    /// If a file cannot be put back, the step stays on record, so that an undo can try again.
    pub(crate) fn take_back(&self, id: u64) {
        let revert = || {
            let step = self.store.step(id)?;
            if let Some(base) = &step.baseline {
                self.store.set_base(base)?;
            }
            let [before, after] = step.ends()?;
            let paths = self.changes(before, after)?.files.into_keys().filter(|it| step.files.contains(&shown(it)));
            let failed = self.plan(after, before, paths.collect())?.carry_out();
            may_be_killed();
            self.store.edit_steps(|steps| steps.retain(|step| step.id != id || !failed.is_empty()))
        };
        let _: Result<()> = revert();
        self.store.close_journal();
    }
}
