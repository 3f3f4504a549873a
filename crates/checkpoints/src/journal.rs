//! An undo is written down before it touches a file, so that one which is killed can be finished.

use std::collections::BTreeSet;
use std::fs::{self, File};

use anyhow::{Context, Result};
use sayso_core::changes::{Resumed, StepKind, TreeNews, Unavailable};
use serde::{Deserialize, Serialize};

use crate::store::{DAMAGED, Store};
use crate::{Checkpoints, may_be_killed};

const FILE: &str = "undoing.json";

#[derive(Serialize, Deserialize)]
pub struct Journal {
    /// The room that asked.
    pub room: Option<i64>,
    pub step: u64,
    pub files: BTreeSet<String>,
    /// The step is being applied, not undone. If that is cut short, it is taken back and leaves no trace.
    #[serde(default)]
    pub is_applying: bool,
}

impl Store {
    pub fn journal(&self) -> Option<Journal> {
        serde_json::from_slice(&fs::read(self.file(FILE)).ok()?).ok()
    }

    pub fn open_journal(&self, journal: &Journal) -> Result<()> {
        may_be_killed();
        let written = self.replace(FILE, &serde_json::to_vec(journal)?);
        let synced = written.and_then(|()| Ok(File::open(self.file(FILE))?.sync_all()?));
        synced.inspect_err(|_| self.close_journal()).context("cannot record the undo. Check the free disk space")
    }

    pub fn close_journal(&self) {
        self.set_mark(FILE, false);
    }
}

impl Checkpoints {
    /// Whether an undo was cut short, or is running in another process.
    pub fn has_unfinished_undo(&self) -> bool {
        self.store.file(FILE).exists()
    }

    /// The caller holds the write lock.
    pub(crate) fn finish_undo(&self) {
        if !self.has_unfinished_undo() {
            return;
        }
        let Some(journal) = self.store.journal() else {
            self.store.set_mark(DAMAGED, true);
            return self.store.close_journal();
        };
        if journal.is_applying {
            return self.take_back(journal.step);
        }
        let finished = self.store.step(journal.step).and_then(|step| {
            let (is_redo, request) = (step.kind == StepKind::Undo, step.request.clone());
            Ok(Resumed { is_redo, request, restored: self.revert(step, journal, true)? })
        });
        self.store.close_journal();
        let finished = finished.map_err(|error| Unavailable::Failed(format!("{error:#}")));
        self.known().untold.push(TreeNews::Resumed(finished));
    }
}
