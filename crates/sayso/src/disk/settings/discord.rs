//! `[discord]`: who may speak, where they may work, and the bots.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use sayso_discord::{Api, Id};
use serde::{Deserialize, Deserializer};

use super::resolve;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Discord {
    pub allowed_users: BTreeSet<Id>,
    pub roots: Vec<PathBuf>,
    pub bots: BTreeMap<String, Bot>,
    api_url: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bot {
    pub token_env: String,
    #[serde(deserialize_with = "name_or_id")]
    pub voice_channel: Option<String>,
    #[serde(deserialize_with = "name_or_id")]
    pub text_channel: Option<String>,
    pub directory: Option<PathBuf>,
    pub follow: Option<bool>,
}

impl Default for Bot {
    fn default() -> Self {
        let (voice_channel, text_channel, directory, follow) = Default::default();
        Self { token_env: Self::USUAL_TOKEN.to_owned(), voice_channel, text_channel, directory, follow }
    }
}

impl Bot {
    pub const USUAL_NAME: &str = "main";
    pub const USUAL_TOKEN: &str = "SAYSO_DISCORD_TOKEN";

    pub fn follows(&self) -> bool {
        self.follow.unwrap_or(self.voice_channel.is_none())
    }
}

impl Discord {
    pub(super) fn check(&mut self, folder: &Path) -> Result<()> {
        self.api()?;
        for (name, Bot { token_env, .. }) in &self.bots {
            let is_name = !token_env.is_empty() && token_env.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
            // The value is not repeated, since it may well be the token itself.
            ensure!(
                is_name,
                "discord.bots.{name}.token_env must name a variable. Store a token with: sayso setup discord"
            );
        }
        for path in self.roots.iter_mut().chain(self.bots.values_mut().filter_map(|bot| bot.directory.as_mut())) {
            *path = resolve(path, folder);
        }
        Ok(())
    }

    pub fn api(&self) -> Result<Api> {
        let parsed = self.api_url.as_deref().map(str::parse).transpose();
        Ok(parsed.map_err(|error: &str| anyhow!("discord.api_url: {error}"))?.unwrap_or_default())
    }

    /// The variables that no agent may see.
    pub fn token_variables(&self) -> Vec<String> {
        self.bots.values().map(|bot| bot.token_env.clone()).chain([Bot::USUAL_TOKEN.to_owned()]).collect()
    }

    /// Fails unless the directory, with its links followed, may be chosen from Discord.
    pub fn admit(&self, directory: &Path) -> Result<()> {
        let real = |path: &Path| path.canonicalize().ok();
        let mut roots = self.roots.iter().filter_map(|root| real(root));
        ensure!(
            real(directory).is_some_and(|directory| roots.any(|root| directory.starts_with(root))),
            "{} cannot be chosen from Discord. Add a folder that holds it to discord.roots, and restart sayso",
            directory.display()
        );
        Ok(())
    }
}

fn name_or_id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a channel's name or id")]
    enum Written {
        Name(String),
        Id(u64),
    }
    Ok(match Written::deserialize(deserializer)? {
        Written::Name(name) => Some(name).filter(|name| !name.trim().is_empty()),
        Written::Id(id) => Some(id.to_string()),
    })
}
