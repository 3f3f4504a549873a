//! What a room is given when it opens.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::agent::{Action, ToolStatus};
use crate::dispatch::Gate;
use crate::input::Surroundings;
use crate::language::Language;
use crate::outside::Services;
use crate::permission::{self, CallNews, Disk, NoFiles, writes};
use crate::speakable::Pronunciations;

#[derive(Debug, Clone, Default)]
pub struct Setup {
    pub project: Project,
    pub workspace: Workspace,
    pub surroundings: Surroundings,
    pub default_agent: String,
    pub front: Front,
    pub gate: Gate,
    /// `None` follows whichever language the user speaks.
    pub language: Option<Language>,
    pub speed: f32,
    pub pronunciations: Pronunciations,
    pub services: Services,
    pub wake_words: Vec<String>,
    pub doze_after: Option<Duration>,
    /// Talking over an answer also cancels the agent.
    pub interruption_cancels: bool,
    pub chat_timeout: Option<Duration>,
    pub task_timeout: Option<Duration>,
    /// How long an agent other than the current one stays running unused.
    pub retire_after: Option<Duration>,
    /// Line and conversation ids start above this, so a host can tell one room's from the next's.
    pub first_id: u64,
    pub opening: Opening,
}

/// What holds for every task, wherever it works.
#[derive(Debug, Clone, Default)]
pub struct Project {
    pub name: Option<String>,
    /// What every agent is told about the project.
    pub context: Option<String>,
}

/// The tree that a task writes to. Paths are judged against it.
#[derive(Debug, Clone, Default)]
pub struct Workspace {
    /// Absolute, with links resolved.
    pub directory: PathBuf,
    /// Its own agent settings, while the user has not trusted them.
    pub untrusted: Vec<String>,
    /// `None` where no agent runs.
    pub disk: Option<Arc<dyn Disk>>,
}

impl PartialEq for Workspace {
    fn eq(&self, other: &Self) -> bool {
        (&self.directory, &self.untrusted) == (&other.directory, &other.untrusted)
    }
}

impl Workspace {
    pub(crate) fn files(&self) -> permission::Workspace<'_> {
        permission::Workspace { root: &self.directory, disk: self.disk.as_deref().unwrap_or(&NoFiles) }
    }

    pub(crate) fn witness(&self, id: &str, action: &Action, status: &ToolStatus) {
        let Some(disk) = &self.disk else { return };
        let paths = writes(action, &self.directory);
        disk.witness(match status {
            ToolStatus::Started => CallNews::Started { id, paths },
            _ => CallNews::Ended { id, paths, is_command: matches!(action, Action::Command { .. }) },
        });
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Front {
    /// Someone is there to answer. With neither flag they only type and read.
    Attended { hears: bool, speaks: bool },
    /// One request and nobody to ask.
    #[default]
    Headless,
}

impl Front {
    pub(crate) fn hears(self) -> bool {
        matches!(self, Self::Attended { hears: true, .. })
    }

    pub(crate) fn speaks(self) -> bool {
        matches!(self, Self::Attended { speaks: true, .. })
    }
}

/// What the room mentions as it opens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Opening {
    /// The user asked for this project in another room.
    pub switched: bool,
    /// Another process holds the directory's own room.
    pub is_second: bool,
    /// No real agent is installed, so the default is the sound check.
    pub no_agent: bool,
    /// The user wanted to talk, whether or not there are devices for it.
    pub wanted_audio: bool,
}
