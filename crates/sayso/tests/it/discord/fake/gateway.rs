//! The gateway, and what people do in the server.

use axum::extract::ws::Message;
use serde_json::{Value, json};

use super::{BOT, BOT_ROLE, CHANNELS, DIRECT, GUILD, Peer, World, bot_with};

pub struct Session {
    peer: Peer,
    /// All that was dispatched, for a resume.
    events: Vec<Value>,
}

impl World {
    pub(super) fn gateway(&mut self, peer: &mut Peer, message: Option<Message>) {
        let payload: Value = match message {
            None => return peer.send(json!({"t": null, "s": null, "op": 10, "d": {"heartbeat_interval": 41_250}})),
            Some(Message::Text(text)) => serde_json::from_str(&text).unwrap(),
            Some(Message::Close(Some(frame))) if frame.code == 1000 => {
                return peer.bot.into_iter().for_each(|bot| self.put(bot, None));
            }
            Some(_) => return,
        };
        if payload["op"] == 1 {
            return peer.send(json!({"t": null, "s": null, "op": 11, "d": null}));
        }
        self.sent.push(payload.clone());
        let data = &payload["d"];
        peer.bot = peer.bot.or(data["token"].as_str().and_then(bot_with));
        let Some(bot) = peer.bot else { return peer.close(4004) };
        match payload["op"].as_u64().unwrap() {
            2 => self.identify(bot, peer),
            6 => match self.sessions.get_mut(&bot) {
                Some(session) => {
                    session.peer = peer.clone();
                    let missed = &session.events[data["seq"].as_u64().unwrap() as usize..];
                    missed.iter().for_each(|event| peer.send(event.clone()));
                    self.dispatch_to(bot, "RESUMED", &json!({}));
                }
                None => peer.send(json!({"t": null, "s": null, "op": 9, "d": false})),
            },
            4 => self.put(bot, data["channel_id"].as_str().map(|id| id.parse().unwrap())),
            other => self.offences.push(format!("gateway opcode {other}")),
        }
    }

    fn identify(&mut self, bot: u64, peer: &Peer) {
        self.sessions.insert(bot, Session { peer: peer.clone(), events: Vec::new() });
        let ready = json!({
            "v": 10, "user": user(bot), "guilds": [{"id": GUILD.to_string(), "unavailable": true}],
            "session_id": "session", "resume_gateway_url": format!("ws://{}", self.http),
            "application": {"id": bot.to_string(), "flags": 0},
        });
        self.dispatch_to(bot, "READY", &ready);
        let states: Vec<_> = self.places.iter().map(|(user, channel)| voice_state(*user, Some(*channel))).collect();
        let guild = json!({
            "id": GUILD.to_string(), "name": "Workshop", "afk_channel_id": null, "channels": channels(),
            "voice_states": states,
            "roles": [{"id": GUILD.to_string()}, {"id": BOT_ROLE.to_string(), "tags": {"bot_id": BOT.to_string()}}],
        });
        self.dispatch_to(bot, "GUILD_CREATE", &guild);
    }

    fn dispatch_to(&mut self, bot: u64, kind: &str, data: &Value) {
        let Some(session) = self.sessions.get_mut(&bot) else { return };
        let event = json!({"t": kind, "s": session.events.len() + 1, "op": 0, "d": data});
        session.peer.send(event.clone());
        session.events.push(event);
    }

    pub(super) fn dispatch(&mut self, kind: &str, data: &Value) {
        for bot in self.sessions.keys().copied().collect::<Vec<_>>() {
            self.dispatch_to(bot, kind, data);
        }
    }

    pub fn is_online(&self, bot: u64) -> bool {
        self.sessions.contains_key(&bot)
    }

    /// How many times the bots have sent this opcode.
    pub fn count(&self, opcode: u64) -> usize {
        self.sent.iter().filter(|payload| payload["op"] == opcode).count()
    }

    pub fn joins(&self) -> usize {
        self.sent.iter().filter(|payload| payload["op"] == 4 && payload["d"]["channel_id"].is_string()).count()
    }

    pub fn close_gateway(&mut self, code: u16) {
        self.sessions[&BOT].peer.close(code);
        // These end the session, and its call with it.
        if matches!(code, 4004 | 4007 | 4009) {
            self.sessions.remove(&BOT);
            self.put(BOT, None);
        }
    }

    /// Puts a person or a bot in a voice channel, or takes them out.
    pub fn put(&mut self, user: u64, channel: Option<u64>) {
        let before = self.places.remove(&user);
        self.places.extend(channel.map(|channel| (user, channel)));
        if before == channel {
            return;
        }
        self.calls.remove(&user).into_iter().for_each(|call| call.close(4014));
        self.dispatch("VOICE_STATE_UPDATE", &voice_state(user, channel));
        if channel.is_some() {
            self.name_voice_server(user);
        }
        for call in self.calls.values_mut() {
            match Some(call.channel) {
                here if here == before => call.part(user),
                here if here == channel => call.meet(user),
                _ => {}
            }
        }
    }

    fn name_voice_server(&mut self, bot: u64) {
        let endpoint = self.voice_token.as_ref().map(|_| self.tls.to_string());
        let token = self.voice_token.as_deref().unwrap_or_default();
        let server = json!({"token": token, "guild_id": GUILD.to_string(), "endpoint": endpoint});
        self.dispatch_to(bot, "VOICE_SERVER_UPDATE", &server);
    }

    /// The gateway says so with an endpoint of null, and the call itself may not be closed until later.
    pub fn lose_voice_server(&mut self) {
        self.voice_token = None;
        self.name_voice_server(BOT);
    }

    pub fn find_voice_server(&mut self) {
        self.voice_token = Some(format!("token {}", self.new_id()));
        self.calls.remove(&BOT).into_iter().for_each(|call| call.close(4022));
        self.name_voice_server(BOT);
    }

    pub fn write(&mut self, author: u64, channel: u64, text: &str) {
        let id = self.new_id();
        self.deliver(id, author, channel, text);
    }

    /// A message that was written now, and reaches the bots when the closure is called.
    pub fn write_slowly(&mut self, author: u64, channel: u64, text: &'static str) -> impl FnOnce(&mut Self) + use<> {
        let id = self.new_id();
        move |world| world.deliver(id, author, channel, text)
    }

    /// `more` has the message's other fields.
    pub fn write_with(&mut self, author: u64, channel: u64, text: &str, more: Value) {
        let mut message = message(self.new_id(), author, channel, text);
        message.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.dispatch("MESSAGE_CREATE", &message);
    }

    /// Options come in the order in which the user filled them in.
    pub fn ask_with_file(&mut self, author: u64, channel: u64, text: &str, file: &Value) {
        let options = json!([{"name": "file", "type": 11, "value": "7"}, {"name": "text", "type": 3, "value": text}]);
        let data =
            json!({"id": "1", "type": 1, "name": "ask", "options": options, "resolved": {"attachments": {"7": file}}});
        self.interact(author, channel, json!({"type": 2, "data": data}));
    }

    pub(super) fn deliver(&mut self, id: u64, author: u64, channel: u64, text: &str) {
        let message = message(id, author, channel, text);
        match channel {
            DIRECT => self.dispatch_to(BOT, "MESSAGE_CREATE", &message),
            _ => self.dispatch("MESSAGE_CREATE", &message),
        }
    }

    /// Returns the interaction's id, which is also the channel that its replies are filed under.
    pub fn slash(&mut self, author: u64, channel: u64, name: &str, options: Value) -> u64 {
        self.interact(
            author,
            channel,
            json!({"type": 2, "data": {"id": "1", "type": 1, "name": name, "options": options}}),
        )
    }

    pub fn press(&mut self, author: u64, message: &super::Posted, label: &str) -> u64 {
        let button = message.buttons().into_iter().find(|button| button["label"] == label).unwrap();
        let data = json!({"custom_id": button["custom_id"], "component_type": 2});
        self.interact(
            author,
            message.channel,
            json!({"type": 3, "data": data, "message": {"id": message.id.to_string()}}),
        )
    }

    fn interact(&mut self, author: u64, channel: u64, mut interaction: Value) -> u64 {
        let id = self.new_id();
        for (key, value) in [("id", id), ("token", id), ("application_id", BOT), ("channel_id", channel)] {
            interaction[key] = value.to_string().into();
        }
        if channel == DIRECT {
            interaction["user"] = user(author);
        } else {
            interaction["guild_id"] = GUILD.to_string().into();
            interaction["member"] = json!({"user": user(author), "roles": []});
        }
        self.dispatch_to(BOT, "INTERACTION_CREATE", &interaction);
        id
    }
}

fn message(id: u64, author: u64, channel: u64, text: &str) -> Value {
    let mut message = json!({
        "id": id.to_string(), "type": 0, "channel_id": channel.to_string(),
        "author": user(author), "content": text, "attachments": [], "embeds": [], "mentions": [],
    });
    if channel != DIRECT {
        message["guild_id"] = GUILD.to_string().into();
    }
    message
}

pub fn user(id: u64) -> Value {
    json!({"id": id.to_string(), "username": format!("user{id}"), "discriminator": "0", "avatar": null})
}

pub fn channels() -> Value {
    CHANNELS.iter().map(|(id, name, kind)| json!({"id": id.to_string(), "name": name, "type": kind})).collect()
}

fn voice_state(user: u64, channel: Option<u64>) -> Value {
    json!({
        "guild_id": GUILD.to_string(), "channel_id": channel.map(|id| id.to_string()), "user_id": user.to_string(),
        "session_id": "session", "deaf": false, "mute": false, "self_deaf": false, "self_mute": false,
    })
}
