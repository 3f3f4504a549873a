//! Lets permissions ask the checkpoints what undo would bring back.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use sayso_agents::{RealDisk, UndoRecord};
use sayso_checkpoints::{Authorship, Checkpoints};
use sayso_core::permission::CallNews;

use crate::disk::home::Home;

pub fn of_project(home: &Home, directory: &Path) -> RealDisk {
    let undo_record = Kept {
        data: home.data().to_owned(),
        directory: directory.to_owned(),
        checkpoints: OnceLock::new(),
        agent: Mutex::default(),
    };
    RealDisk { undo_record: Some(Arc::new(undo_record)) }
}

struct Kept {
    data: PathBuf,
    directory: PathBuf,
    /// Apart from the checkpoint worker's, so that no question waits for a checkpoint to be taken.
    checkpoints: OnceLock<Checkpoints>,
    agent: Mutex<Authorship>,
}

impl Kept {
    fn agent(&self) -> MutexGuard<'_, Authorship> {
        self.agent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A project may be put in git while its room is open.
    fn checkpoints(&self) -> Option<&Checkpoints> {
        self.checkpoints.get().or_else(|| {
            let opened = Checkpoints::open(&self.data, &self.directory).ok()??;
            Some(self.checkpoints.get_or_init(|| opened))
        })
    }
}

impl UndoRecord for Kept {
    fn has_undo(&self) -> bool {
        self.checkpoints().is_some()
    }

    fn can_restore(&self, path: &Path) -> bool {
        self.checkpoints().is_some_and(|checkpoints| checkpoints.could_restore(path))
    }

    fn leaves_out(&self, folder: &Path) -> bool {
        self.checkpoints().is_some_and(|checkpoints| checkpoints.leaves_out(folder))
    }

    fn has_unsaved_work(&self, file: &Path) -> bool {
        self.checkpoints().is_some_and(|checkpoints| checkpoints.has_unsaved_work(file, &self.agent()))
    }

    fn added_by(&self, revision: &str) -> Vec<PathBuf> {
        self.checkpoints().map(|checkpoints| checkpoints.added_by(revision)).unwrap_or_default()
    }

    fn witness(&self, news: CallNews) {
        match news {
            CallNews::Started { id, paths } => self.agent().start(id, paths),
            CallNews::Resumed => self.agent().resume(),
            CallNews::Ended { id, paths, is_command } => self.agent().end(id, paths, is_command),
        }
    }
}

impl fmt::Debug for Kept {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Kept").field(&self.directory).finish()
    }
}
