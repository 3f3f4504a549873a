//! Knows every bot, server and channel, and decides who deals with what. One thing is decided at a time.

mod commands;
mod messages;
mod presence;
mod sessions;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_core::language::Language;
use sayso_core::protocol::Message;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::timeout;
use twilight_gateway::{CloseFrame, MessageSender};

use crate::channel::{Channel, Chat};
use crate::gateway::{Gateway, Incoming};
use crate::rest::{Post, Rest};
use crate::voice::Signal;
use crate::wire::{ChannelInfo, Dispatch};
use crate::wording::Text;
use crate::{Binding, Bot, Host, Id, Outcome, Place, Settings};
use presence::Server;

/// For each step of saying goodbye.
const FAREWELL: Duration = Duration::from_secs(4);
/// Replies that may be waiting for Discord at once.
const MAX_REPLIES: usize = 256;

/// Runs the bots until `ending`. Fails if one of them cannot sign in at all.
pub async fn serve(settings: Settings, host: Arc<dyn Host>, ending: impl Future<Output = ()>) -> Outcome<()> {
    let Settings { api, allowed_users: allowed, bots } = settings;
    let (inbox, mut incoming) = mpsc::channel(256);
    let mut gateways = JoinSet::new();
    let start = |(index, mut settings): (usize, Bot)| {
        let (rest, name) = (Rest::new(&api, &settings.token), settings.name.clone());
        let (allowed, host, front) = (allowed.clone(), host.clone(), inbox.clone());
        let gateway = Gateway { index, name, rest: rest.clone(), allowed, host, front };
        gateways.spawn(gateway.run(std::mem::take(&mut settings.token)));
        Member { settings, rest, session: None, servers: HashMap::new() }
    };
    let bots = bots.into_iter().enumerate().map(start).collect();
    let (channels, chat, replies) = Default::default();
    let mut front = Front { host, allowed, bots, channels, chat, replies, inbox };

    let mut minutes = tokio::time::interval(Duration::from_secs(60));
    let work = async {
        loop {
            tokio::select! {
                Some((bot, incoming)) = incoming.recv() => front.handle(bot, incoming).await?,
                _ = minutes.tick() => front.expire_chat(),
            }
        }
    };
    let result: Outcome<()> = tokio::select! {
        biased;
        () = ending => Ok(()),
        result = work => result,
    };
    drop(incoming);
    front.say_goodbye().await;
    let _ = timeout(FAREWELL, gateways.join_all()).await;
    result
}

struct Front {
    host: Arc<dyn Host>,
    allowed: BTreeSet<Id>,
    bots: Vec<Member>,
    /// Those whose room is open.
    channels: HashMap<Id, Channel>,
    chat: Chat,
    replies: JoinSet<()>,
    inbox: mpsc::Sender<(usize, Incoming)>,
}

/// A running bot.
struct Member {
    settings: Bot,
    rest: Rest,
    /// Its own user, and the way to its gateway.
    session: Option<(Id, MessageSender)>,
    servers: HashMap<Id, Server>,
}

/// A text channel, as one bot sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Spot {
    bot: usize,
    /// `None` in direct messages.
    guild: Option<Id>,
    channel: Id,
}

impl Front {
    async fn handle(&mut self, bot: usize, incoming: Incoming) -> Outcome<()> {
        match incoming {
            Incoming::Ready { user, gateway } => {
                self.bots[bot].session = Some((user, gateway));
                self.open_unfinished(bot, None).await;
            }
            Incoming::Dispatch(dispatch) => self.dispatch(bot, *dispatch).await,
            Incoming::Interaction { interaction, acknowledged } => {
                self.interaction(bot, interaction, acknowledged).await
            }
            Incoming::Voice { guild, report } => self.voice_report(bot, guild, report).await,
            Incoming::Stopped(reason) => {
                let member = &mut self.bots[bot];
                let line = format!("bot {}: {reason}", member.settings.name);
                // Once it has been up, there may be work that must go on without it.
                member.session.take().ok_or(&line)?;
                member.servers.clear();
                self.host.report(&line);
            }
        }
        Ok(())
    }

    async fn dispatch(&mut self, bot: usize, dispatch: Dispatch) {
        match dispatch {
            Dispatch::GuildCreate(info) if !info.unavailable => self.enter_server(bot, info).await,
            Dispatch::GuildDelete { id } => drop(self.bots[bot].servers.remove(&id)),
            Dispatch::ChannelUpdate(channel) => {
                if let Some(server) = channel.guild_id.and_then(|guild| self.bots[bot].servers.get_mut(&guild)) {
                    server.guild.channels.insert(channel.id, channel);
                }
            }
            Dispatch::ChannelDelete(ChannelInfo { id, guild_id: Some(guild), .. }) => {
                self.bots[bot].servers.get_mut(&guild).and_then(|server| server.guild.channels.remove(&id));
                self.reconsider(bot, guild, None).await;
            }
            Dispatch::VoiceStateUpdate(state) => self.voice_state(bot, state).await,
            Dispatch::VoiceServerUpdate { guild_id, endpoint, token } => {
                if let Some(server) = self.bots[bot].servers.get(&guild_id) {
                    server.call.signal(Signal::Server { endpoint, token });
                }
            }
            Dispatch::MessageCreate(message) => self.message(bot, message).await,
            _ => {}
        }
    }

    fn bindings(&self) -> Vec<Binding> {
        self.host.bindings().inspect_err(|error| self.host.report(error)).unwrap_or_default()
    }

    /// What the channel is bound to, or would be by default.
    fn binding(&self, spot: Spot) -> Binding {
        let stored = self.bindings().into_iter().find(|binding| binding.channel == spot.channel);
        let bot = self.bots[self.owner(spot).unwrap_or(spot.bot)].settings.name.clone();
        let (project, voice) = stored.map(|stored| (stored.project, stored.voice)).unwrap_or_default();
        Binding { channel: spot.channel, bot, project, voice }
    }

    /// The bot for which plain messages in the channel are utterances.
    fn owner(&self, spot: Spot) -> Option<usize> {
        let Some(guild) = spot.guild else { return Some(spot.bot) };
        let stored = self.bindings().into_iter().find(|binding| binding.channel == spot.channel);
        let is_here = |bot: &usize| self.bots[*bot].servers.contains_key(&guild);
        let bots = || (0..self.bots.len()).filter(is_here);
        let had_call = self.channels.get(&spot.channel).filter(|channel| channel.has_had_call);
        // The bot that it was bound with may have been renamed or removed since.
        let bound = stored.and_then(|stored| {
            bots().find(|bot| self.bots[*bot].settings.name == stored.bot).or_else(|| bots().next())
        });
        bound
            .or_else(|| bots().find(|bot| self.own_text_channel(*bot, guild) == Some(spot.channel)))
            .or(had_call.map(|channel| channel.bot).filter(is_here))
    }

    fn own_text_channel(&self, bot: usize, guild: Id) -> Option<Id> {
        let Member { settings, servers, .. } = &self.bots[bot];
        servers.get(&guild)?.guild.find(settings.text_channel.as_ref()?, ChannelInfo::is_text).ok()
    }

    /// Opens the channel's room, unless it is open.
    async fn open(&mut self, spot: Spot) -> Outcome<&mut Channel> {
        self.channels.retain(|_, channel| !channel.poster.is_finished());
        if self.channels.get(&spot.channel).is_some_and(|channel| channel.room.gives_way())
            && let Some(own) = self.channels.remove(&spot.channel)
        {
            own.room.close().await;
        }
        if !self.channels.contains_key(&spot.channel) {
            let server = spot.guild.map_or("@me".to_owned(), |guild| guild.to_string());
            let link = format!("https://discord.com/channels/{server}/{}", spot.channel);
            let (room, feed) = self.host.room(Place { binding: self.binding(spot), server: spot.guild, link }).await?;
            drop(room.send(Message::Context { chat: self.chat.of(spot.channel) }));
            if room.is_terminals() {
                let directory = crate::markup::plain(&room.directory());
                self.post(spot, Post::silent(self.text(spot, Text::JoinedTerminal, &[("directory", &directory)])));
            }
            let bot = self.owner(spot).unwrap_or(spot.bot);
            let channel = Channel::open(spot.channel, bot, self.bots[bot].rest.clone(), self.host.clone(), room, feed);
            self.channels.insert(spot.channel, channel);
        }
        Ok(self.channels.get_mut(&spot.channel).expect("it is there or was just put there"))
    }

    /// A room that opens offers to take up what a restart left, so nobody has to write first. `None` is direct messages.
    async fn open_unfinished(&mut self, bot: usize, guild: Option<Id>) {
        let channels = self.host.unfinished(&self.bots[bot].settings.name, guild);
        for channel in channels.inspect_err(|error| self.host.report(error)).unwrap_or_default() {
            let spot = Spot { bot, guild, channel };
            if let Err(cause) = self.open(spot).await {
                self.post(spot, Post::of(self.failure(spot, &cause)));
            }
        }
    }

    fn expire_chat(&mut self) {
        for channel in self.chat.expire(Instant::now()) {
            self.offer_chat(channel);
        }
    }

    fn offer_chat(&self, channel: Id) {
        if let Some(open) = self.channels.get(&channel) {
            drop(open.room.send(Message::Context { chat: self.chat.of(channel) }));
        }
    }

    fn language(&self, spot: Spot) -> Language {
        self.channels.get(&spot.channel).map_or_else(|| self.host.language(), Channel::language)
    }

    fn text(&self, spot: Spot, text: Text, slots: &[(&str, &str)]) -> String {
        text.with(self.language(spot), slots)
    }

    fn failure(&self, spot: Spot, cause: &str) -> String {
        self.text(spot, Text::Failed, &[("cause", &crate::markup::plain(cause))])
    }

    fn post(&mut self, spot: Spot, post: Post) {
        let rest = self.bots[spot.bot].rest.clone();
        self.send(spot, async move { rest.post(spot.channel, &post).await.map(drop) });
    }

    /// In the background, so that a slow request holds nobody's "stop" up.
    fn send(&mut self, spot: Spot, request: impl Future<Output = Result<(), crate::Error>> + Send + 'static) {
        while self.replies.try_join_next().is_some() {}
        let host = self.host.clone();
        let report = move |cause: &str| host.report(&format!("cannot reply in channel {}: {cause}", spot.channel));
        if self.replies.len() >= MAX_REPLIES {
            return report("too many replies are waiting for Discord");
        }
        self.replies.spawn(async move { request.await.unwrap_or_else(|error| report(&error.to_string())) });
    }

    async fn say_goodbye(mut self) {
        let servers: Vec<_> = self.bots.iter_mut().flat_map(|member| member.servers.drain()).collect();
        let mut calls = Vec::new();
        for (_, server) in servers {
            if let Some(spot) = server.listened_to() {
                self.post(spot, Post::silent(self.text(spot, Text::Goodbye, &[])));
            }
            calls.push(server.call.hang_up());
        }
        let tasks = calls.into_iter().chain(self.channels.into_values().map(|channel| channel.poster));
        let finish = async {
            for task in tasks {
                let _ = task.await;
            }
            self.replies.join_all().await;
        };
        let _ = timeout(FAREWELL, finish).await;
        for (_, gateway) in self.bots.iter().filter_map(|member| member.session.as_ref()) {
            let _ = gateway.close(CloseFrame::NORMAL);
        }
    }
}
