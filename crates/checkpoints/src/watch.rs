//! Glances at the tree during a turn, for saves that fall between the agent's tool calls.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::survey::{Survey, find};
use crate::{Checkpoint, Checkpoints, Evidence, Known};

/// More changes to one file than any agent announces. A log would otherwise grow the list for as long as the turn.
const MAX_STAMPS: usize = 1_000;

/// What is known of the running turn, in the process that runs it.
#[derive(Clone)]
pub struct Watch {
    /// The tree as the turn began.
    pub survey: Arc<Survey>,
    pub checkpoint: Checkpoint,
    /// The other stamps that files have been seen with.
    pub glimpsed: HashMap<PathBuf, Vec<u64>>,
    /// What the task's earlier turns account for.
    pub earlier: Evidence,
}

impl Watch {
    pub fn new(survey: Arc<Survey>, checkpoint: Checkpoint) -> Self {
        Self { survey, checkpoint, glimpsed: HashMap::new(), earlier: Evidence::default() }
    }
}

impl Checkpoints {
    /// Costs one `stat` a file, and stores nothing.
    pub fn glance(&self) -> Result<()> {
        let Known { turn: Some(watch), ignoring, last, .. } = &mut *self.known() else { return Ok(()) };
        let now = self.survey(ignoring, last.as_ref().map(|(survey, _)| &**survey))?;
        for (folder, entries) in &now.folders {
            let then = watch.survey.entries(Path::new(folder));
            // An empty file may be in the middle of being written.
            for entry in entries.iter().filter(|entry| entry.size > 0) {
                if find(then, &entry.name).is_none_or(|then| then.stamp != entry.stamp) {
                    let stamps = watch.glimpsed.entry(Path::new(folder).join(&entry.name)).or_default();
                    if stamps.last() != Some(&entry.stamp) && stamps.len() < MAX_STAMPS {
                        stamps.push(entry.stamp);
                    }
                }
            }
        }
        Ok(())
    }
}
