//! Sorts what allowed users write and press into commands, utterances, answers and chat.

use std::sync::Arc;
use std::time::Instant;

use tokio::task::JoinHandle;

use super::commands::{Asker, Reply};
use super::{Front, Spot};
use crate::command::{self, Command, Mistake};
use crate::parcel::Parcel;
use crate::rest::Post;
use crate::slash;
use crate::wire::{Interaction, Message};
use crate::wording::Text;

impl Front {
    pub(super) async fn message(&mut self, bot: usize, message: Message) {
        let spot = Spot { bot, guild: message.guild_id, channel: message.channel_id };
        let (addressee, rest) = addressee(&message.body.content);
        let addressed_bot = addressee.and_then(|mention| self.bot_meant(spot, mention));
        let owner = self.owner(spot);
        // Every bot in the server sees the message, and one of them must deal with it.
        let first_here = || self.bots.iter().position(|it| spot.guild.is_some_and(|id| it.servers.contains_key(&id)));
        if addressed_bot.or(owner).or_else(first_here) != Some(bot) {
            return;
        }
        let is_for_us = addressed_bot.is_some() || (owner.is_some() && addressee.is_none());
        let words = if addressed_bot.is_some() { rest } else { message.body.content.trim() };
        let mut parcel = Parcel::enclosed_in(&message);
        words.clone_into(&mut parcel.words);
        let text = parcel.as_text(self.language(spot));
        let command = match command::in_message(words) {
            Some(Err(Mistake::Unknown)) if !is_for_us => return,
            Some(command) => command,
            None if text.is_empty() => return,
            None if is_for_us => Ok(Command::Ask(words.to_owned())),
            None => return self.note_chat(spot, &message.author.username, &text),
        };
        let asker = Asker { spot, user: message.author.id, message: message.id };
        let reply = self.run(asker, command, parcel).await;
        let (rest, language) = (self.bots[bot].rest.clone(), self.language(spot));
        self.send(spot, async move {
            let Some(text) = reply.text(false, language).await else { return Ok(()) };
            rest.post(spot.channel, &Post::of(text)).await.map(drop)
        });
    }

    /// One that can see the message. Discord offers a bot's role beside the bot, under the same name.
    fn bot_meant(&self, spot: Spot, mention: &str) -> Option<usize> {
        let user = match mention.strip_prefix("<@&") {
            Some(role) => *self.server(spot)?.guild.bot_roles.get(&role.strip_suffix('>')?.parse().ok()?)?,
            None => mention.parse().ok()?,
        };
        let is_user = |bot: &usize| self.bots[*bot].session.as_ref().is_some_and(|(own, _)| *own == user);
        (0..self.bots.len())
            .find(is_user)
            .filter(|bot| *bot == spot.bot || self.server(Spot { bot: *bot, ..spot }).is_some())
    }

    /// The chat of a voice channel belongs to the room that its call goes to.
    fn note_chat(&mut self, spot: Spot, author: &str, text: &str) {
        let targets = self.bots.iter().flat_map(|member| member.servers.values()).filter_map(|server| server.target());
        let call = { targets }.find(|target| target.voice == spot.channel);
        let channel = call.map_or(spot.channel, |target| target.text.channel);
        self.chat.note(channel, author, text, Instant::now());
        self.offer_chat(channel);
    }

    pub(super) async fn interaction(
        &mut self,
        bot: usize,
        interaction: Arc<Interaction>,
        acknowledged: JoinHandle<()>,
    ) {
        let spot = Spot { bot, guild: interaction.guild_id, channel: interaction.channel_id };
        let Some(user) = interaction.user() else { return };
        let reply = match &interaction.message {
            Some(message) => {
                let pressed =
                    self.channels.get(&spot.channel).map(|it| it.press(message.id, &interaction.data.custom_id));
                match pressed {
                    Some(receipt) => Reply::Sent { receipt, echo: None },
                    None => Reply::Text(self.text(spot, Text::QuestionClosed, &[])),
                }
            }
            None => {
                let (asker, data) = (Asker { spot, user, message: interaction.id }, &interaction.data);
                let files = Parcel::of_files(data.resolved.attachments.values().cloned().collect());
                self.run(asker, slash::read(data), files).await
            }
        };
        let (rest, language) = (self.bots[bot].rest.clone(), self.language(spot));
        self.send(spot, async move {
            let Some(text) = reply.text(true, language).await else { return Ok(()) };
            let _ = acknowledged.await;
            rest.reply(&interaction, &text).await
        });
    }
}

/// The mention that the text begins with, of a user, a role or everyone, and the rest of it.
fn addressee(text: &str) -> (Option<&str>, &str) {
    let text = text.trim();
    let is_word = |all: &&str| text.strip_prefix(all).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    let everyone = || ["@everyone", "@here"].into_iter().find(is_word).map(str::len);
    let length = text.find('>').filter(|_| text.starts_with("<@")).map(|end| end + 1).or_else(everyone);
    let (mention, rest) = text.split_at(length.unwrap_or(0));
    (length.map(|_| mention), rest.trim_start_matches([',', ':']).trim_start())
}
