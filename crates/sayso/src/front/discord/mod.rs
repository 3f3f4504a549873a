//! Connects the Discord crate to the hub.

pub mod checkup;
mod errors;
mod feed;
mod files;
mod host;
mod room;
mod visit;

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use sayso_discord::Bot;

use crate::disk::credentials;
use crate::disk::home::{Home, real_directory};
use crate::disk::settings::{self, Settings};
use crate::hub::Hub;

/// Runs the bots, if there are any, until the process is to end.
pub async fn serve(hub: Hub) -> Result<()> {
    let Some(settings) = configured(hub.home(), hub.settings())? else {
        hub.ending().await;
        return Ok(());
    };
    check_certificates()?;
    let host = Arc::new(host::Host(hub.clone()));
    sayso_discord::serve(settings, host, hub.ending()).await.map_err(|error| anyhow!("Discord: {error}"))
}

/// The bots with their tokens. `None` if Discord has not been set up at all.
pub fn configured(home: &Home, settings: &Settings) -> Result<Option<sayso_discord::Settings>> {
    let discord = &settings.discord;
    let mut tables = discord.bots.clone();
    if tables.is_empty() {
        if discord.allowed_users.is_empty() && credentials::find(home, settings::Bot::USUAL_TOKEN)?.is_none() {
            return Ok(None);
        }
        tables.insert(settings::Bot::USUAL_NAME.to_owned(), settings::Bot::default());
    }
    ensure!(
        !discord.allowed_users.is_empty(),
        "discord.allowed_users is empty, and speech becomes shell commands. Name who may speak with: sayso setup discord"
    );
    let mut bots: Vec<Bot> = Vec::new();
    for (name, table) in tables {
        let variable = &table.token_env;
        let token = credentials::find(home, variable)?.with_context(|| {
            format!("Discord bot {name} has no token. Set {variable}, or run: sayso setup discord --bot {name}")
        })?;
        let token = bare_token(token.expose()).to_owned();
        if let Some(Bot { name: other, .. }) = bots.iter().find(|other| other.token == token) {
            bail!(
                "Discord bots {other} and {name} have the same token, and would take the call from each other. \
                 Give one its own with: sayso setup discord --bot {name}"
            );
        }
        if let Some(directory) = &table.directory {
            real_directory(Some(directory)).with_context(|| format!("discord.bots.{name}.directory"))?;
        }
        let follow = table.follows();
        bots.push(Bot { name, token, voice_channel: table.voice_channel, text_channel: table.text_channel, follow });
    }
    Ok(Some(sayso_discord::Settings { api: discord.api()?, allowed_users: discord.allowed_users.clone(), bots }))
}

/// Without what is often pasted along with it.
pub fn bare_token(token: &str) -> &str {
    let token = token.trim().trim_matches(['"', '\'']);
    token.strip_prefix("Bot ").unwrap_or(token).trim()
}

/// Twilight panics on a machine that has none.
pub fn check_certificates() -> Result<()> {
    sayso_http::Destination::Elsewhere
        .client()
        .map(drop)
        .context("cannot load the system's certificates. Install ca-certificates")
}
