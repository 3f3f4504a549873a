//! Which room is meant, and where it works.

use std::path::PathBuf;

use anyhow::Result;

use crate::disk::settings::Settings;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Address {
    Directory(PathBuf),
    /// A room with a name of its own, such as `discord:123`. In another directory than before, it starts over.
    Channel {
        key: String,
        directory: PathBuf,
        project: Option<String>,
        context: Option<String>,
    },
}

impl Address {
    /// How the key of a Discord channel's room begins.
    pub const DISCORD: &str = "discord:";

    /// Fails if a room may not move to this address.
    pub(super) fn admit(&self, settings: &Settings, has_guest_channel: bool) -> Result<()> {
        match self {
            Self::Channel { key, directory, .. } if key.starts_with(Self::DISCORD) => settings.discord.admit(directory),
            Self::Directory(directory) if has_guest_channel => settings.discord.admit(directory),
            _ => Ok(()),
        }
    }
}
