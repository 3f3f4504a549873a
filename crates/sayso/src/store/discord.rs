//! What Discord's channels are bound to.

use anyhow::{Result, anyhow};
use rusqlite::params;
use sayso_discord::{Binding, Id};

use super::Store;

impl Store {
    pub fn discord_bindings(&self) -> Result<Vec<Binding>> {
        let sql = "SELECT channel, bot, project, voice FROM discord_channels ORDER BY channel";
        let rows: Vec<(String, String, Option<String>, Option<String>)> = self.all(sql, [], |row| row.try_into())?;
        let id = |text: String| text.parse::<Id>().map_err(|error| anyhow!(error));
        rows.into_iter()
            .map(|(channel, bot, project, voice)| {
                Ok(Binding { channel: id(channel)?, bot, project, voice: voice.map(id).transpose()? })
            })
            .collect()
    }

    /// A voice channel goes to one text channel, so it is taken from any other.
    pub fn bind_discord_channel(&self, binding: &Binding) -> Result<()> {
        let (channel, voice) = (binding.channel.to_string(), binding.voice.map(|voice| voice.to_string()));
        let transaction = self.0.unchecked_transaction()?;
        self.run("UPDATE discord_channels SET voice = NULL WHERE voice = ?", [&voice])?;
        let row = params![channel, binding.bot, binding.project, voice];
        self.run("INSERT OR REPLACE INTO discord_channels VALUES (?, ?, ?, ?)", row)?;
        Ok(transaction.commit()?)
    }
}
