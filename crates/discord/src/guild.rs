//! What a bot knows of a server: its channels, and where the allowed users are.

use std::collections::{BTreeMap, BTreeSet};

use crate::Id;
use crate::wire::{ChannelInfo, GuildInfo, VoiceState};
use crate::wording::Text;

#[derive(Default)]
pub(crate) struct Guild {
    pub channels: BTreeMap<Id, ChannelInfo>,
    /// The bot whose own role each is.
    pub bot_roles: BTreeMap<Id, Id>,
    afk_channel: Option<Id>,
    users: BTreeMap<Id, Presence>,
}

struct Presence {
    channel: Id,
    hears: bool,
}

impl Guild {
    pub fn new(info: GuildInfo, allowed: &BTreeSet<Id>) -> Self {
        let channels = info.channels.into_iter().map(|channel| (channel.id, channel)).collect();
        let bot_roles = info.roles.into_iter().filter_map(|role| Some((role.id, role.tags?.bot_id?))).collect();
        let mut guild = Self { channels, bot_roles, afk_channel: info.afk_channel_id, users: BTreeMap::new() };
        for state in info.voice_states.iter().filter(|state| allowed.contains(&state.user_id)) {
            guild.update(state);
        }
        guild
    }

    /// Returns the channel that the user entered, if they did.
    pub fn update(&mut self, state: &VoiceState) -> Option<Id> {
        let before = self.users.remove(&state.user_id).map(|presence| presence.channel);
        let channel = state.channel_id?;
        self.users.insert(state.user_id, Presence { channel, hears: !state.deaf && !state.self_deaf });
        (before != Some(channel)).then_some(channel)
    }

    pub fn channel_of(&self, user: Id) -> Option<Id> {
        self.users.get(&user).map(|presence| presence.channel)
    }

    pub fn occupied(&self) -> impl Iterator<Item = Id> {
        self.users.values().map(|presence| presence.channel)
    }

    /// Someone who has deafened themselves is as good as away.
    pub fn listeners(&self, channel: Id) -> BTreeSet<Id> {
        let here = self.users.iter().filter(|(_, presence)| presence.channel == channel && presence.hears);
        here.map(|(user, _)| *user).collect()
    }

    pub fn can_talk_in(&self, channel: Id) -> bool {
        self.channels.get(&channel).is_some_and(ChannelInfo::is_voice) && self.afk_channel != Some(channel)
    }

    pub fn find(&self, written: &str, is_kind: fn(&ChannelInfo) -> bool) -> Result<Id, Text> {
        match find_channel(self.channels.values(), written, is_kind)[..] {
            [channel] => Ok(channel),
            [] => Err(Text::NoSuchChannel),
            _ => Err(Text::AmbiguousChannel),
        }
    }
}

/// The channels of a kind that go by this name, id or mention.
pub fn find_channel<'a>(
    channels: impl IntoIterator<Item = &'a ChannelInfo>,
    written: &str,
    is_kind: fn(&ChannelInfo) -> bool,
) -> Vec<Id> {
    let (id, name) = (written.parse().ok(), written.trim().trim_start_matches('#').to_lowercase());
    let is_meant = |channel: &&ChannelInfo| Some(channel.id) == id || channel.name.to_lowercase() == name;
    channels.into_iter().filter(|channel| is_kind(channel)).filter(is_meant).map(|channel| channel.id).collect()
}
