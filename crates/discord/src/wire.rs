//! The parts of Discord's payloads that we read. All else is ignored, so that a new field cannot cost us an event.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::Id;

#[derive(Deserialize)]
#[serde(tag = "t", content = "d", rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum Dispatch {
    Ready {
        user: User,
    },
    GuildCreate(GuildInfo),
    GuildDelete {
        id: Id,
    },
    #[serde(alias = "CHANNEL_CREATE")]
    ChannelUpdate(ChannelInfo),
    ChannelDelete(ChannelInfo),
    VoiceStateUpdate(VoiceState),
    VoiceServerUpdate {
        guild_id: Id,
        endpoint: Option<String>,
        token: String,
    },
    MessageCreate(Message),
    InteractionCreate(Interaction),
}

#[derive(Debug, Deserialize)]
pub struct Application {
    pub id: Id,
    pub name: String,
    pub owner: Option<Named>,
    /// If a team owns it, `owner` is nobody who can speak.
    pub team: Option<Value>,
    #[serde(default)]
    flags: u64,
}

impl Application {
    /// What the invitation asks for: view, send, send in threads, attach, history, connect, speak, voice activity.
    const PERMISSIONS: u64 = 1 << 10 | 1 << 11 | 1 << 38 | 1 << 15 | 1 << 16 | 1 << 20 | 1 << 21 | 1 << 25;

    /// Whether the Message Content intent is on. Unverified and verified bots have a flag each.
    pub fn reads_messages(&self) -> bool {
        self.flags & (1 << 18 | 1 << 19) != 0
    }

    pub fn invitation(&self) -> String {
        let (id, permissions) = (self.id, Self::PERMISSIONS);
        format!(
            "https://discord.com/oauth2/authorize?client_id={id}&scope=bot+applications.commands&permissions={permissions}"
        )
    }
}

/// A server or a user.
#[derive(Debug, Clone, Deserialize)]
pub struct Named {
    pub id: Id,
    #[serde(alias = "username")]
    pub name: String,
}

#[derive(Deserialize)]
pub(crate) struct Entrance {
    pub url: String,
    pub session_start_limit: StartLimit,
}

#[derive(Deserialize)]
pub(crate) struct StartLimit {
    pub remaining: u32,
    /// In milliseconds.
    pub reset_after: u64,
}

#[derive(Deserialize)]
pub(crate) struct GuildInfo {
    pub id: Id,
    #[serde(default)]
    pub unavailable: bool,
    pub afk_channel_id: Option<Id>,
    #[serde(default)]
    pub channels: Vec<ChannelInfo>,
    #[serde(default)]
    pub voice_states: Vec<VoiceState>,
    #[serde(default)]
    pub roles: Vec<Role>,
}

#[derive(Deserialize)]
pub(crate) struct Role {
    pub id: Id,
    pub tags: Option<RoleTags>,
}

#[derive(Deserialize)]
pub(crate) struct RoleTags {
    /// Discord makes a role for each bot, and gives it the bot's name.
    pub bot_id: Option<Id>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct ChannelInfo {
    pub id: Id,
    pub guild_id: Option<Id>,
    #[serde(default)]
    pub name: String,
    #[serde(rename = "type")]
    kind: u16,
}

impl ChannelInfo {
    pub fn is_text(&self) -> bool {
        matches!(self.kind, 0 | 5)
    }

    /// A stage is not, since its audio is not encrypted from end to end.
    pub fn is_voice(&self) -> bool {
        self.kind == 2
    }
}

#[derive(Deserialize)]
pub(crate) struct VoiceState {
    pub guild_id: Option<Id>,
    pub channel_id: Option<Id>,
    pub user_id: Id,
    pub session_id: String,
    #[serde(default)]
    pub deaf: bool,
    #[serde(default)]
    pub self_deaf: bool,
}

#[derive(Deserialize)]
pub(crate) struct User {
    pub id: Id,
    #[serde(default)]
    pub username: String,
}

#[derive(Deserialize)]
pub(crate) struct Message {
    pub id: Id,
    pub channel_id: Id,
    pub guild_id: Option<Id>,
    pub author: User,
    #[serde(flatten)]
    pub body: Content,
    /// What a forward holds. Its own content is empty.
    #[serde(default)]
    pub message_snapshots: Vec<Snapshot>,
    #[serde(default)]
    flags: u64,
    #[serde(rename = "type", default)]
    kind: u16,
}

impl Message {
    /// Discord itself writes messages in a user's name, as when they pin one or start a thread.
    pub fn is_written(&self) -> bool {
        matches!(self.kind, 0 | 19)
    }

    pub fn is_voice(&self) -> bool {
        self.flags & 1 << 13 != 0
    }
}

#[derive(Deserialize)]
pub(crate) struct Snapshot {
    pub message: Content,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Content {
    pub content: String,
    pub attachments: Vec<Attachment>,
    embeds: Vec<Value>,
}

impl Content {
    /// Other bots, such as one that reports a failed build, write in embeds.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let embedded = self.embeds.iter().flat_map(|embed| {
            let fields = embed["fields"].as_array().into_iter().flatten().flat_map(|it| [&it["name"], &it["value"]]);
            [&embed["title"], &embed["url"], &embed["description"]].into_iter().chain(fields)
        });
        [self.content.as_str()].into_iter().chain(embedded.filter_map(Value::as_str)).filter(|text| !text.is_empty())
    }
}

#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Attachment {
    pub filename: String,
    pub url: String,
    pub duration_secs: Option<f64>,
}

#[derive(Deserialize)]
pub(crate) struct Interaction {
    pub id: Id,
    pub application_id: Id,
    pub token: String,
    pub guild_id: Option<Id>,
    pub channel_id: Id,
    member: Option<Member>,
    user: Option<User>,
    /// The message whose button was pressed.
    pub message: Option<Posted>,
    pub data: InteractionData,
}

impl Interaction {
    pub fn user(&self) -> Option<Id> {
        self.member.as_ref().map(|member| &member.user).or(self.user.as_ref()).map(|user| user.id)
    }
}

#[derive(Deserialize)]
struct Member {
    user: User,
}

#[derive(Deserialize)]
pub(crate) struct Posted {
    pub id: Id,
}

/// A button, a command, a subcommand or an option.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct InteractionData {
    pub custom_id: String,
    pub name: String,
    pub value: Value,
    pub options: Vec<InteractionData>,
    pub resolved: Resolved,
}

/// What a command's options name by id.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Resolved {
    pub attachments: BTreeMap<String, Attachment>,
}
