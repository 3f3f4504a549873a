//! Decides which voice channel each bot is in, and which room its call goes to.

use std::sync::Arc;

use sayso_core::protocol::Message;

use super::commands::{Asker, Refusal};
use super::{Front, Spot};
use crate::Id;
use crate::gateway::Incoming;
use crate::guild::Guild;
use crate::markup::plain;
use crate::rest::Post;
use crate::voice::{Call, End, Report, Signal, Wish};
use crate::wire::{ChannelInfo, GuildInfo, VoiceState};
use crate::wording::Text;

/// A server, as one bot is in it.
pub(super) struct Server {
    pub guild: Guild,
    pub call: Call,
    target: Option<Target>,
    /// Why the bot keeps out, until it is called or an allowed user enters a channel.
    dismissed: Option<Dismissal>,
    /// Counts the times that a new connection was wanted.
    serial: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Target {
    pub voice: Id,
    pub text: Spot,
}

#[derive(PartialEq, Eq)]
enum Dismissal {
    ByUser,
    ByDiscord,
}

impl Server {
    pub fn target(&self) -> Option<Target> {
        self.target.filter(|_| self.dismissed.is_none())
    }

    /// The text channel of a call that someone is in.
    pub fn listened_to(&self) -> Option<Spot> {
        self.target().filter(|target| !self.guild.listeners(target.voice).is_empty()).map(|target| target.text)
    }

    fn aim(&mut self, target: Option<Target>) {
        (self.target, self.dismissed) = (target, None);
        self.serial += 1;
    }
}

impl Front {
    /// Also after a new session with the gateway, which leaves any call of the last one dead.
    pub(super) async fn enter_server(&mut self, bot: usize, info: GuildInfo) {
        let (id, member, inbox) = (info.id, &mut self.bots[bot], self.inbox.clone());
        let Some((user, gateway)) = member.session.clone() else { return };
        let server = member.servers.entry(id).or_insert_with(|| {
            // The front may be waiting for a room, and audio must not wait with it.
            let report = move |report| {
                let inbox = inbox.clone();
                tokio::spawn(async move { inbox.send((bot, Incoming::Voice { guild: id, report })).await.is_ok() });
            };
            let call = Call::start(id, user, gateway, Box::new(report));
            Server { guild: Guild::default(), call, target: None, dismissed: None, serial: 0 }
        });
        let own_state = info.voice_states.iter().find(|state| state.user_id == user);
        let (channel, session) =
            own_state.map(|state| (state.channel_id, state.session_id.clone())).unwrap_or_default();
        server.call.signal(Signal::State { channel, session });
        server.guild = Guild::new(info, &self.allowed);
        server.dismissed.take_if(|dismissal| *dismissal == Dismissal::ByDiscord);
        server.serial += 1;

        let settings = &member.settings;
        let voice = ("voice_channel", &settings.voice_channel, ChannelInfo::is_voice as fn(&_) -> _);
        for (key, written, is_kind) in [voice, ("text_channel", &settings.text_channel, ChannelInfo::is_text)] {
            if let Some(written) = written.as_ref().filter(|written| server.guild.find(written, is_kind).is_err()) {
                let name = &settings.name;
                self.host.report(&format!(
                    "discord.bots.{name}.{key}: server {id} has no such channel as {written:?}, or more than one"
                ));
            }
        }
        self.reconsider(bot, id, None).await;
        self.open_unfinished(bot, Some(id)).await;
    }

    pub(super) async fn voice_state(&mut self, bot: usize, state: VoiceState) {
        let member = &mut self.bots[bot];
        let Some((guild, server)) = state.guild_id.and_then(|id| Some((id, member.servers.get_mut(&id)?))) else {
            return;
        };
        if member.session.as_ref().is_some_and(|(user, _)| *user == state.user_id) {
            server.call.signal(Signal::State { channel: state.channel_id, session: state.session_id });
        } else if self.allowed.contains(&state.user_id) {
            let entered = server.guild.update(&state);
            self.reconsider(bot, guild, entered).await;
        }
    }

    /// The bot stays while an allowed user does. Otherwise it goes to one, or waits in its own channel.
    pub(super) async fn reconsider(&mut self, bot: usize, guild: Id, entered: Option<Id>) {
        let member = &self.bots[bot];
        let Some(server) = member.servers.get(&guild) else { return };
        let (current, home) = (server.target.map(|target| target.voice), self.home(bot, guild, &server.guild));
        let stays = current.filter(|current| server.guild.occupied().any(|channel| channel == *current));
        let may_enter = |channel: &Id| {
            let is_wanted =
                self.claimant(guild, &server.guild, *channel).map_or(member.settings.follow, |it| it == bot);
            is_wanted && server.guild.can_talk_in(*channel) && !self.is_taken(bot, guild, *channel)
        };
        let wanted = stays.or_else(|| entered.into_iter().chain(server.guild.occupied()).find(may_enter)).or(home);
        let is_due =
            if server.dismissed.is_some() { entered.is_some() && entered == wanted } else { wanted != current };
        if is_due {
            let target = wanted.map(|voice| Target { voice, text: self.text_of(bot, guild, voice) });
            self.bots[bot].servers.entry(guild).and_modify(|server| server.aim(target));
        }
        self.make_wish(bot, guild).await;
    }

    fn home(&self, bot: usize, id: Id, guild: &Guild) -> Option<Id> {
        let home = guild.find(self.bots[bot].settings.voice_channel.as_ref()?, ChannelInfo::is_voice).ok();
        home.filter(|home| !self.is_taken(bot, id, *home))
    }

    /// The bot that a voice channel is attached to or configured for.
    fn claimant(&self, id: Id, guild: &Guild, voice: Id) -> Option<usize> {
        let attached = self.bindings().into_iter().find(|binding| binding.voice == Some(voice));
        let attached = attached.and_then(|it| self.owner(Spot { bot: 0, guild: Some(id), channel: it.channel }));
        attached.or_else(|| (0..self.bots.len()).find(|bot| self.home(*bot, id, guild) == Some(voice)))
    }

    /// Two bots in one channel would each do what is said.
    fn is_taken(&self, bot: usize, guild: Id, voice: Id) -> bool {
        let others = self.bots.iter().enumerate().filter(|(other, _)| *other != bot);
        others.filter_map(|(_, other)| other.servers.get(&guild)?.target()).any(|target| target.voice == voice)
    }

    /// Where a call is written down: in the channel that it is attached to, the bot's own, or the voice channel's chat.
    fn text_of(&self, bot: usize, guild: Id, voice: Id) -> Spot {
        let attached = self.bindings().into_iter().find(|binding| binding.voice == Some(voice));
        let channel = attached.map(|binding| binding.channel).or(self.own_text_channel(bot, guild)).unwrap_or(voice);
        Spot { bot, guild: Some(guild), channel }
    }

    /// In the chat of a voice channel, commands are for the room that its call goes to.
    pub(super) fn with_call(&self, spot: Spot) -> Spot {
        let target = self.server(spot).and_then(Server::target);
        target.filter(|target| target.voice == spot.channel).map_or(spot, |target| target.text)
    }

    pub(super) fn server(&self, spot: Spot) -> Option<&Server> {
        self.bots[spot.bot].servers.get(&spot.guild?)
    }

    fn server_mut(&mut self, spot: Spot) -> Option<&mut Server> {
        self.bots[spot.bot].servers.get_mut(&spot.guild?)
    }

    /// Tells the call where it should be, for which room, and who is there.
    pub(super) async fn make_wish(&mut self, bot: usize, guild: Id) {
        let Some(server) = self.bots[bot].servers.get(&guild) else { return };
        let Some(Target { voice, text }) = server.target() else { return server.call.wish(None) };
        let (serial, listeners) = (server.serial, server.guild.listeners(voice));
        let opened = self.open(text).await.map(|channel| {
            channel.has_had_call = true;
            Wish { serial, channel: voice, room: channel.room.clone(), listeners }
        });
        if let Err(cause) = &opened {
            self.post(text, Post::of(self.failure(text, cause)));
        }
        if let Some(server) = self.server(text) {
            server.call.wish(opened.clone().ok());
        }
    }

    /// The named voice channel, or else the one that the asker is in.
    pub(super) fn voice_channel(&self, asker: Asker, named: Option<&str>) -> Result<Id, Refusal> {
        let spot = asker.spot;
        let (guild, server) = spot.guild.zip(self.server(spot)).ok_or(self.refusal(spot, Text::OnlyInServer, &[]))?;
        let found = match named {
            Some(name) => server.guild.find(name, ChannelInfo::is_voice),
            None => {
                server.guild.channel_of(asker.user).filter(|it| server.guild.can_talk_in(*it)).ok_or(Text::WhichChannel)
            }
        };
        let voice = found.map_err(|text| self.refusal(spot, text, &[("name", &plain(named.unwrap_or_default()))]))?;
        if self.is_taken(spot.bot, guild, voice) {
            return Err(self.refusal(spot, Text::ChannelTaken, &[("voice", &format!("<#{voice}>"))]));
        }
        Ok(voice)
    }

    pub(super) fn go_to(&mut self, text: Spot, voice: Id) {
        if let Some(server) = self.server_mut(text) {
            server.aim(Some(Target { voice, text }));
        }
    }

    /// Always makes a new connection, which is also the cure for a bad one.
    pub(super) async fn join(&mut self, asker: Asker, named: Option<&str>) -> Result<String, Refusal> {
        let (spot, voice) = (asker.spot, self.voice_channel(asker, named)?);
        let guild = spot.guild.ok_or(self.refusal(spot, Text::OnlyInServer, &[]))?;
        let text = if self.owner(spot) == Some(spot.bot) { spot } else { self.text_of(spot.bot, guild, voice) };
        self.open(text).await?;
        self.go_to(text, voice);
        self.make_wish(spot.bot, guild).await;
        Ok(self.text(
            spot,
            Text::Joining,
            &[("voice", &format!("<#{voice}>")), ("text", &format!("<#{}>", text.channel))],
        ))
    }

    pub(super) fn leave(&mut self, spot: Spot) -> Text {
        let Some(server) = self.server_mut(spot).filter(|server| server.target().is_some()) else {
            return Text::NotInVoice;
        };
        server.dismissed = Some(Dismissal::ByUser);
        server.call.wish(None);
        Text::Left
    }

    pub(super) fn describe_call(&self, spot: Spot) -> String {
        let Some((server, target)) = self.server(spot).and_then(|server| Some((server, server.target()?))) else {
            return self.text(spot, Text::NotInVoice, &[]);
        };
        let mut lines = vec![self.text(spot, Text::InVoice, &[("voice", &format!("<#{}>", target.voice))])];
        for user in server.guild.listeners(target.voice) {
            let tally = server.call.tally(user);
            let (user, heard, lost) = (format!("<@{user}>"), tally.heard.to_string(), tally.lost.to_string());
            lines.push(self.text(spot, Text::Packets, &[("user", &user), ("heard", &heard), ("lost", &lost)]));
        }
        lines.join("\n")
    }

    pub(super) async fn voice_report(&mut self, bot: usize, guild: Id, report: Report) {
        let is_taken = matches!(&report, Report::Ended { end: End::MovedTo(to), .. } if self.is_taken(bot, guild, *to));
        let Some(server) = self.bots[bot].servers.get_mut(&guild) else { return };
        let Some(Target { voice, text: spot }) = server.target() else { return };
        let text = match report {
            Report::Ended { serial, .. } if serial != server.serial => return,
            Report::Ended { end: End::MovedTo(voice), .. } if server.guild.can_talk_in(voice) && !is_taken => {
                self.go_to(self.text_of(bot, guild, voice), voice);
                return self.make_wish(bot, guild).await;
            }
            Report::Ended { end, .. } => {
                server.dismissed = Some(Dismissal::ByDiscord);
                server.call.wish(None);
                match end {
                    End::Refused(code) => self.text(spot, Text::CallRefused, &[("code", &code.to_string())]),
                    _ => self.text(spot, Text::Removed, &[]),
                }
            }
            Report::Write(text) => self.text(spot, text, &[("voice", &format!("<#{voice}>"))]),
            Report::Say(text) => {
                if let Some(channel) = self.channels.get(&spot.channel) {
                    drop(channel.room.send(Message::Say { text: self.text(spot, text, &[]) }));
                }
                return;
            }
            Report::AudioLost(room) => match self.channels.get(&spot.channel) {
                Some(channel) if Arc::ptr_eq(&channel.room, &room) => self.text(spot, Text::AudioTaken, &[]),
                _ => return,
            },
            Report::Failed(cause) => self.failure(spot, &cause),
        };
        self.post(spot, Post::of(text));
    }
}
