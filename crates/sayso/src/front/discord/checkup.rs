//! What `sayso doctor` asks Discord about a bot. It does not connect to the gateway, so a running bot is not disturbed.

use anyhow::{Result, ensure};
use sayso_discord::{Api, Bot, ChannelInfo, Rest, find_channel};

/// Blocks, and returns what was found if all is well.
pub fn run(api: &Api, bot: &Bot) -> Result<String> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(examine(api, bot))
}

async fn examine(api: &Api, bot: &Bot) -> Result<String> {
    super::check_certificates()?;
    let rest = Rest::new(api, &bot.token);
    let (application, servers) = (rest.application().await?, rest.servers().await?);
    ensure!(!servers.is_empty(), "{} is in no server. Invite it: {}", application.name, application.invitation());
    let mut channels = Vec::new();
    for server in &servers {
        channels.push(rest.channels(server.id).await?);
    }
    let voice = ("voice_channel", &bot.voice_channel, ChannelInfo::is_voice as fn(&_) -> _);
    for (key, written, is_kind) in [voice, ("text_channel", &bot.text_channel, ChannelInfo::is_text)] {
        let Some(written) = written else { continue };
        ensure!(
            channels.iter().any(|of_server| find_channel(of_server, written, is_kind).len() == 1),
            "its {key} {written:?} is in none of its servers, or is there twice. Run: sayso setup discord --bot {}",
            bot.name
        );
    }
    let names: Vec<_> = servers.iter().map(|server| server.name.as_str()).collect();
    let limit =
        if application.reads_messages() { "" } else { ", but Message Content Intent is off, so use slash commands" };
    Ok(format!("{} is in {}{limit}", application.name, names.join(", ")))
}
