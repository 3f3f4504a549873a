//! A task that leaves work running is still one step, though others may use the tree while it waits.

use anyhow::Result;

use crate::steps::Step;
use crate::watch::Watch;
use crate::{Checkpoints, Evidence, Steps};

impl Steps<'_> {
    /// Ends the step so that [`Self::resume`] can open it again.
    pub fn pause(&self, evidence: &Evidence) -> Result<()> {
        let (step, watch) = (self.checkpoints.store.open_step()?, self.checkpoints.known().turn.clone());
        self.checkpoints.known().paused = step
            .zip(watch)
            .map(|(step, watch)| (step.id, Watch { earlier: watch.earlier.then(evidence).ended(), ..watch }));
        self.end(evidence)
    }

    /// Opens the paused step again, from its first checkpoint. What has changed meanwhile is judged as if it had changed
    /// during the turn. False if a later step has changed files, since undoing this one must not take that back too.
    /// The caller holds the write lock.
    pub fn resume(&self) -> Result<bool> {
        self.checkpoints.settle()?;
        let Some((id, watch)) = self.checkpoints.known().paused.take() else { return Ok(false) };
        let is_open = self.checkpoints.store.edit_steps(|steps| {
            let at = steps.iter().rposition(|step| step.id == id || step.has_changes());
            let Some(step) = at.map(|at| &mut steps[at]).filter(|step| step.id == id) else { return false };
            let Step { origin, room, directory, request, time, began, before, head, .. } = std::mem::take(step);
            *step = Step { id, origin, room, directory, request, time, began, before, head, ..Step::default() };
            true
        })?;
        self.checkpoints.known().turn = is_open.then_some(watch);
        Ok(is_open)
    }
}

impl Checkpoints {
    pub(crate) fn paused_step(&self) -> Option<u64> {
        self.known().paused.as_ref().map(|(id, _)| *id)
    }
}
