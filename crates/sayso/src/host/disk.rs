//! Lets permissions ask the checkpoints what undo would bring back.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sayso_agents::{Keeper, RealDisk};
use sayso_checkpoints::Checkpoints;

use crate::home::Home;

pub fn of_project(home: &Home, directory: &Path) -> RealDisk {
    let keeper = Kept { data: home.data().to_owned(), directory: directory.to_owned(), checkpoints: OnceLock::new() };
    RealDisk { keeper: Some(Arc::new(keeper)) }
}

struct Kept {
    data: PathBuf,
    directory: PathBuf,
    /// Apart from the tree worker's, so that no question waits for a checkpoint to be taken.
    checkpoints: OnceLock<Checkpoints>,
}

impl Kept {
    /// A project may be put in git while its room is open.
    fn checkpoints(&self) -> Option<&Checkpoints> {
        self.checkpoints.get().or_else(|| {
            let opened = Checkpoints::open(&self.data, &self.directory).ok()??;
            Some(self.checkpoints.get_or_init(|| opened))
        })
    }
}

impl Keeper for Kept {
    fn has_undo(&self) -> bool {
        self.checkpoints().is_some()
    }

    fn can_restore(&self, path: &Path) -> bool {
        self.checkpoints().is_some_and(|checkpoints| checkpoints.could_restore(path))
    }
}

impl fmt::Debug for Kept {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Kept").field(&self.directory).finish()
    }
}
