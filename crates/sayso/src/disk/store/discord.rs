//! What Discord's channels are bound to, and where their rooms are.

use anyhow::{Result, anyhow};
use rusqlite::params;
use sayso_discord::{Binding, Id};

use super::Store;

impl Store {
    pub fn discord_bindings(&self) -> Result<Vec<Binding>> {
        let sql = "SELECT channel, bot, project, voice FROM discord_channels ORDER BY channel";
        let rows: Vec<(String, String, Option<String>, Option<String>)> = self.all(sql, [], |row| row.try_into())?;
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

    pub fn place_discord_room(&self, key: &str, binding: &Binding, server: Option<Id>) -> Result<()> {
        let row = params![key, binding.channel.to_string(), server.map(|server| server.to_string()), binding.bot];
        self.run("INSERT OR REPLACE INTO discord_rooms VALUES (?, ?, ?, ?)", row).map(drop)
    }

    /// Those whose room has requests or a plan.
    pub fn unfinished_discord_channels(&self, bot: &str, server: Option<Id>) -> Result<Vec<Id>> {
        let sql = "SELECT channel FROM discord_rooms JOIN rooms USING (key) WHERE bot = ? AND server IS ?
                   AND id IN (SELECT room FROM requests UNION SELECT room FROM plans)";
        let server = server.map(|server| server.to_string());
        self.all(sql, params![bot, server], |row| row.get(0))?.into_iter().map(id).collect()
    }
}

fn id(text: String) -> Result<Id> {
    text.parse().map_err(|error: String| anyhow!(error))
}
