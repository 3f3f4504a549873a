//! The voice server: version 8 of its WebSocket, and its packets.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;

use aes_gcm::Aes256Gcm;
use aes_gcm::aead::{Aead, KeyInit, Nonce, Payload};
use axum::extract::ws::Message;
use chacha20poly1305::XChaCha20Poly1305;
use davey::{MediaType, OPUS_SILENCE_PACKET};
use opus2::{Channels, Decoder};
use serde_json::{Value, json};

use super::group::Group;
use super::{GUILD, Peer, World};

const AES: &str = "aead_aes256_gcm_rtpsize";
const CHACHA: &str = "aead_xchacha20_poly1305_rtpsize";
const KEY: [u8; 32] = [7; 32];
const HEARTBEAT_MS: f64 = 13_750.0;

/// One bot's connection. Its SSRC is its id, and a person gets a new one each time that they connect.
pub struct Call {
    pub channel: u64,
    bot: u64,
    peer: Peer,
    address: Option<SocketAddr>,
    /// The bot's router has given it another port, and drops what is sent to the one that the bot has chosen.
    is_forgotten: bool,
    is_chacha: bool,
    counter: u32,
    people: BTreeSet<u64>,
    streams: BTreeMap<u64, u32>,
    last_ssrc: u32,
    /// Every message that has a number, for a resume.
    numbered: Vec<Message>,
    /// Nothing passes over the WebSocket, though it has not been closed.
    is_severed: bool,
    /// The bot has said which stream is its own, with a speaking mode that allows audio.
    is_named: bool,
    /// The call has been downgraded at some time.
    allows_plain: bool,
    /// The nonce and the timestamp of the bot's last packet.
    last_sent: Option<(u32, u32)>,
    /// Of audio that came without DAVE.
    pub plain_frames: usize,
    /// The bot is ready for the latest transition, and has been told to execute it.
    pub is_in_step: bool,
    /// The times that the bot has said that a commit did not fit.
    pub complaints: usize,
    group: Group,
    /// The id of the latest change of keys. An earlier one is never executed.
    transition: u16,
    /// The bot has sent a key package since the group was last dissolved.
    has_package: bool,
    decoder: Decoder,
    /// What a person in the call has heard of the bot, at 16 kHz.
    pub played: Vec<f32>,
    /// The bot has sent audio since the last person left, whether or not anyone could decrypt it.
    pub has_spoken: bool,
}

impl World {
    pub(super) fn voice(&mut self, peer: &mut Peer, message: Option<Message>) {
        let call =
            peer.bot.and_then(|bot| self.calls.get_mut(&bot)).filter(|it| it.peer.outbox.same_channel(&peer.outbox));
        match (message, call) {
            (None, _) => peer.send(json!({"op": 8, "d": {"heartbeat_interval": HEARTBEAT_MS}})),
            (_, Some(call)) if call.is_severed => {}
            (Some(Message::Binary(bytes)), _) if bytes[0] == 26 && self.loses_key_packages => {}
            (Some(Message::Binary(bytes)), Some(call)) => call.binary(bytes[0], &bytes[1..]),
            (Some(Message::Text(text)), Some(call)) => {
                let payload: Value = serde_json::from_str(&text).unwrap();
                call.is_forgotten |= payload["op"] == 1 && std::mem::take(&mut self.router_forgets);
                call.text(&payload);
            }
            (Some(Message::Text(text)), None) if peer.bot.is_none() => {
                self.admit(peer, &serde_json::from_str(&text).unwrap())
            }
            _ => {}
        }
    }

    fn admit(&mut self, peer: &mut Peer, payload: &Value) {
        if self.voice_token.is_none() {
            self.offences.push("a bot connected while the call had no voice server".to_owned());
        }
        if payload["d"]["token"].as_str() != self.voice_token.as_deref() {
            return peer.close(4004);
        }
        if payload["d"]["session_id"] != "session" || payload["d"]["server_id"].as_str() != Some(&GUILD.to_string()) {
            return peer.close(4006);
        }
        if payload["op"] == 7 {
            let Some(call) = self.calls.values_mut().next() else { return peer.close(4006) };
            peer.bot = Some(call.bot);
            (call.peer, call.is_severed) = (peer.clone(), false);
            self.voice_resumes += 1;
            peer.send(json!({"op": 9, "d": null}));
            let missed = &call.numbered[payload["d"]["seq_ack"].as_u64().unwrap_or(0) as usize..];
            return missed.iter().for_each(|message| drop(peer.outbox.send(message.clone())));
        }
        let id = &payload["d"]["user_id"];
        let bot = id.as_str().unwrap().parse().unwrap();
        let Some(&channel) = self.places.get(&bot) else { return peer.close(4006) };
        if payload["d"]["max_dave_protocol_version"] != 1 {
            return peer.close(4017);
        }
        peer.bot = Some(bot);
        let modes = if self.offers_only_chacha { vec![CHACHA] } else { vec![AES, CHACHA] };
        let port = self.udp.local_addr().unwrap().port();
        peer.send(json!({"op": 2, "d": {"ssrc": bot, "ip": "127.0.0.1", "port": port, "modes": modes}}));
        let people = self.places.iter().filter(|(user, place)| **place == channel && **user != bot);
        let call = Call {
            channel,
            bot,
            peer: peer.clone(),
            address: None,
            is_forgotten: false,
            is_chacha: false,
            counter: 0,
            people: people.map(|(user, _)| *user).collect(),
            streams: BTreeMap::new(),
            last_ssrc: 10_000,
            numbered: Vec::new(),
            is_severed: false,
            is_named: false,
            allows_plain: false,
            last_sent: None,
            plain_frames: 0,
            is_in_step: true,
            complaints: 0,
            group: Group::new(channel),
            transition: 0,
            has_package: false,
            decoder: Decoder::new(16_000, Channels::Mono).unwrap(),
            played: Vec::new(),
            has_spoken: false,
        };
        self.calls.insert(bot, call);
    }

    pub(super) fn datagram(&mut self, packet: &[u8], from: SocketAddr) {
        if let [0, 1, 0, 70, a, b, c, d, ..] = *packet {
            let Some(call) = self.calls.get(&u32::from_be_bytes([a, b, c, d]).into()) else { return };
            let mut answer: [u8; 74] = packet.try_into().unwrap();
            answer[1] = 2;
            answer[8..17].copy_from_slice(b"127.0.0.1");
            answer[72..].copy_from_slice(&(from.port() ^ u16::from(call.is_forgotten)).to_be_bytes());
            self.udp.send_to(&answer, from).unwrap();
        } else if let Some(call) = self.calls.values_mut().find(|call| call.address == Some(from) && packet.len() > 32)
        {
            self.offences.extend(call.receive(packet).err().map(str::to_owned));
        }
    }

    /// The call that this person shares with a bot, once both have its keys.
    pub fn call_with(&mut self, user: u64) -> Option<&mut Call> {
        self.calls.values_mut().find(|call| call.group.members.contains_key(&user))
    }

    pub(super) fn transmit(&mut self, user: u64, packet: &[u8]) {
        if let Some(address) = self.call_with(user).filter(|call| !call.is_forgotten).and_then(|call| call.address) {
            let _ = self.udp.send_to(packet, address);
        }
    }
}

impl Call {
    pub fn close(&self, code: u16) {
        self.peer.close(code);
    }

    /// The bot is first told to beat fast, so that it notices soon. Its next socket has the usual pace.
    pub fn sever(&mut self) {
        self.peer.send(json!({"op": 8, "d": {"heartbeat_interval": 100}}));
        self.is_severed = true;
    }

    pub fn is_abandoned(&self) -> bool {
        self.peer.outbox.is_closed()
    }

    fn text(&mut self, payload: &Value) {
        let data = &payload["d"];
        match payload["op"].as_u64().unwrap() {
            1 => {
                let mode = &data["data"]["mode"];
                let (host, port) = (data["data"]["address"].as_str().unwrap(), &data["data"]["port"]);
                (self.is_chacha, self.address) = (mode == CHACHA, Some(format!("{host}:{port}").parse().unwrap()));
                self.announce_arrival(&self.people.iter().copied().collect::<Vec<_>>());
                self.send(json!({"op": 4, "d": {"mode": mode, "secret_key": KEY, "dave_protocol_version": 1}}));
                self.send_binary(&[&[25], &self.group.external_sender()]);
                // Those who were there first have talked before.
                self.people.clone().into_iter().for_each(|user| _ = self.stream_of(user));
            }
            3 if data["seq_ack"].is_i64() => self.peer.send(json!({"op": 6, "d": {"t": data["t"]}})),
            3 => self.close(4020),
            5 => self.is_named = data["ssrc"] == self.bot && data["speaking"] != 0,
            31 => self.complaints += 1,
            23 if data["transition_id"] == self.transition => {
                self.send(json!({"op": 22, "d": {"transition_id": self.transition}}));
                self.is_in_step = true;
                self.group.transition();
                self.propose_changes();
            }
            23 => {}
            _ => self.close(4001),
        }
    }

    fn binary(&mut self, opcode: u8, payload: &[u8]) {
        if opcode == 26 {
            self.has_package = true;
            if let Some([proposals, commit, welcome]) = self.group.readmit(self.bot, payload) {
                self.transition += 1;
                return self.welcome(self.transition, [proposals, commit, welcome]);
            }
            // The bot may found the group too, and loses the race. The first transition waits for nobody.
            self.dissolve();
            let people = Vec::from_iter(self.people.iter().copied());
            if !people.is_empty() {
                let proposals = self.group.propose(&people, None);
                let (commit, welcome) = self.group.form(&people, payload).unwrap();
                self.welcome(0, [proposals, commit, welcome]);
                self.group.transition();
            }
        } else if opcode == 28
            && let Some(commit) = self.group.accept(payload)
        {
            self.transition += 1;
            self.send_binary(&[&[29], &self.transition.to_be_bytes(), &commit]);
        }
    }

    /// The proposals and the commit are broadcast, and are of no use to one who is welcomed.
    fn welcome(&mut self, transition: u16, [proposals, commit, welcome]: [Vec<u8>; 3]) {
        self.send_binary(&[&[27, 0], &proposals]);
        self.send_binary(&[&[29], &transition.to_be_bytes(), &commit]);
        self.send_binary(&[&[30], &transition.to_be_bytes(), &welcome]);
    }

    fn dissolve(&mut self) {
        self.transition += 1;
        self.group.dissolve();
    }

    fn send(&mut self, mut json: Value) {
        json["seq"] = (self.numbered.len() + 1).into();
        self.send_numbered(Message::text(json.to_string()));
    }

    fn send_binary(&mut self, parts: &[&[u8]]) {
        let number = (self.numbered.len() as u16 + 1).to_be_bytes();
        self.send_numbered(Message::binary([&number[..], &parts.concat()].concat()));
    }

    fn send_numbered(&mut self, message: Message) {
        if !self.is_severed {
            let _ = self.peer.outbox.send(message.clone());
        }
        self.numbered.push(message);
    }

    fn announce_arrival(&mut self, people: &[u64]) {
        self.send(json!({"op": 11, "d": {"user_ids": people.iter().map(u64::to_string).collect::<Vec<_>>()}}));
    }

    pub(super) fn meet(&mut self, user: u64) {
        self.people.insert(user);
        self.announce_arrival(&[user]);
        self.propose_changes();
    }

    fn propose_changes(&mut self) {
        let new: Vec<_> = self.people.iter().copied().filter(|user| !self.group.members.contains_key(user)).collect();
        if self.has_package && !self.group.is_changing() && (!new.is_empty() || self.group.has_departed()) {
            let proposals = self.group.propose(&new, None);
            self.send_binary(&[&[27, 0], &proposals]);
        }
    }

    /// The group begins again when one member is left, as on Discord, and here also in the middle of a change.
    pub(super) fn part(&mut self, user: u64) {
        self.people.remove(&user);
        self.streams.remove(&user);
        self.has_spoken = false;
        self.announce_departure(user);
        if !self.people.is_empty() && !self.group.is_changing() && self.group.see_off(user) {
            return self.propose_changes();
        }
        self.begin_new_group();
    }

    /// The call goes on without DAVE.
    pub fn downgrade(&mut self) {
        (self.transition, self.allows_plain, self.is_in_step) = (self.transition + 1, true, false);
        self.send(json!({"op": 21, "d": {"protocol_version": 0, "transition_id": self.transition}}));
    }

    pub fn begin_new_group(&mut self) {
        self.has_package = false;
        self.dissolve();
        self.send(json!({"op": 24, "d": {"protocol_version": 1, "epoch": 1}}));
        self.send(json!({"op": 21, "d": {"protocol_version": 1, "transition_id": 0}}));
    }

    pub fn announce_departure(&mut self, user: u64) {
        self.send(json!({"op": 13, "d": {"user_id": user.to_string()}}));
    }

    /// The people go on with keys of which the bot hears nothing.
    pub fn change_keys_unseen(&mut self) {
        let package = self.group.session(self.bot).create_key_package().unwrap();
        self.dissolve();
        self.group.form(&Vec::from_iter(self.people.iter().copied()), &package);
        self.group.transition();
    }

    pub fn announce_damaged_commit(&mut self) {
        self.transition += 1;
        self.send_binary(&[&[29], &self.transition.to_be_bytes(), b"not a commit"]);
    }

    /// Gives a person a stream, and does not tell the bot whose it is.
    pub fn open_stream(&mut self, user: u64) {
        self.last_ssrc += 1;
        self.streams.insert(user, self.last_ssrc);
    }

    /// The bot is told whose a stream is once, as its first packet is sent.
    pub fn stream_of(&mut self, user: u64) -> u32 {
        if !self.streams.contains_key(&user) {
            self.open_stream(user);
            self.name_stream(user);
        }
        self.streams[&user]
    }

    pub fn name_stream(&mut self, user: u64) {
        self.send(json!({"op": 5, "d": {"speaking": 1, "ssrc": self.streams[&user], "user_id": user.to_string()}}));
    }

    /// Encrypts a frame from end to end.
    pub(super) fn protect(&mut self, user: u64, opus: &[u8]) -> Vec<u8> {
        self.group.members.get_mut(&user).unwrap().encrypt_opus(opus).unwrap().into_owned()
    }

    /// Encrypts for the transport.
    pub(super) fn seal(&mut self, header: &[u8], body: &[u8]) -> Vec<u8> {
        self.counter += 1;
        let (counter, payload) = (self.counter.to_be_bytes(), Payload { msg: body, aad: header });
        let cipher = if self.is_chacha { crypt::<XChaCha20Poly1305> } else { crypt::<Aes256Gcm> };
        [header, &cipher(&counter, payload, true), &counter].concat()
    }

    /// Fails with what Discord would hold against the bot.
    fn receive(&mut self, packet: &[u8]) -> Result<(), &'static str> {
        let (sealed, counter) = packet.split_at(packet.len() - 4);
        let cipher = if self.is_chacha { crypt::<XChaCha20Poly1305> } else { crypt::<Aes256Gcm> };
        let frame = cipher(counter, Payload { msg: &sealed[12..], aad: &sealed[..12] }, false);
        if !self.is_named || packet[..2] != [0x80, 0x78] || packet[8..12] != (self.bot as u32).to_be_bytes() {
            return Err("a bot sent audio that is not of a stream which it has named");
        }
        let [nonce, time] = [counter, &packet[4..8]].map(|bytes| u32::from_be_bytes(bytes.try_into().unwrap()));
        if self.last_sent.replace((nonce, time)).is_some_and(|last| nonce <= last.0 || time < last.1 + 960) {
            return Err("a bot used a nonce or a time twice");
        }
        if frame != OPUS_SILENCE_PACKET && !frame.ends_with(&[0xFA, 0xFA]) {
            self.plain_frames += 1;
            return self.allows_plain.then_some(()).ok_or("a bot sent audio without DAVE");
        }
        self.has_spoken |= !self.people.is_empty();
        // Like a real client, it plays nothing that is not encrypted from end to end.
        let listener = self.group.members.values_mut().next().filter(|_| frame != OPUS_SILENCE_PACKET);
        let Some(opus) = listener.and_then(|it| it.decrypt(self.bot, MediaType::AUDIO, &frame).ok()) else {
            return Ok(());
        };
        let mut samples = [0.0; 1920];
        let length = self.decoder.decode_float(&opus, &mut samples, false).unwrap();
        self.played.extend(&samples[..length]);
        Ok(())
    }
}

fn crypt<C: Aead + KeyInit>(counter: &[u8], payload: Payload, encrypt: bool) -> Vec<u8> {
    let (cipher, mut nonce) = (C::new_from_slice(&KEY).unwrap(), Nonce::<C>::default());
    nonce[..4].copy_from_slice(counter);
    if encrypt { cipher.encrypt(&nonce, payload) } else { cipher.decrypt(&nonce, payload) }.unwrap()
}
