//! Whom rooms are opened for: the command that this process was started with, or one that has attached to it.

use std::path::PathBuf;

use tokio::sync::{mpsc, watch};

use crate::disk::home::Home;
use crate::disk::settings::Settings;
use crate::host::Journal;

pub struct Opener {
    pub home: Home,
    pub settings: Settings,
    pub directory: PathBuf,
    pub journal: Journal,
    /// Where its warnings go, if not to our own standard error.
    pub warnings: Option<mpsc::Sender<String>>,
    pub(super) is_dismissed: watch::Sender<bool>,
}

impl Opener {
    pub fn new(home: Home, settings: Settings, directory: PathBuf, journal: Journal) -> Self {
        Self { home, settings, directory, journal, warnings: None, is_dismissed: watch::Sender::new(false) }
    }
}
