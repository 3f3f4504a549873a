//! The voice server: version 4 of its WebSocket, and its packets.

use std::collections::BTreeSet;
use std::net::SocketAddr;
use std::time::Instant;

use aes_gcm::Aes256Gcm;
use aes_gcm::aead::{Aead, KeyInit, Nonce, Payload};
use axum::extract::ws::Message;
use chacha20poly1305::XChaCha20Poly1305;
use davey::{MediaType, OPUS_SILENCE_PACKET};
use opus2::{Channels, Decoder};
use serde_json::{Value, json};

use super::group::Group;
use super::{Peer, World};

const AES: &str = "aead_aes256_gcm_rtpsize";
const CHACHA: &str = "aead_xchacha20_poly1305_rtpsize";
const KEY: [u8; 32] = [7; 32];
const AUDIBLE: f32 = 0.015;

/// One bot's connection. Everyone's SSRC is their id.
pub struct Call {
    pub channel: u64,
    bot: u64,
    peer: Peer,
    address: Option<SocketAddr>,
    is_chacha: bool,
    counter: u32,
    people: BTreeSet<u64>,
    /// Those whose SSRC the bot has been told.
    announced: BTreeSet<u64>,
    group: Group,
    /// The bot has sent a key package since the group was last dissolved.
    has_package: bool,
    decoder: Decoder,
    /// What a person in the call has heard of the bot, at 16 kHz.
    pub played: Vec<f32>,
    pub last_audible: Option<Instant>,
    /// The bot has sent audio since the last person left, whether or not anyone could decrypt it.
    pub has_spoken: bool,
}

impl World {
    pub(super) fn voice(&mut self, peer: &mut Peer, message: Option<Message>) {
        let call =
            peer.bot.and_then(|bot| self.calls.get_mut(&bot)).filter(|it| it.peer.outbox.same_channel(&peer.outbox));
        match (message, call) {
            (None, _) => peer.send(json!({"op": 8, "d": {"v": 4, "heartbeat_interval": 13_750.0}})),
            (Some(Message::Binary(bytes)), Some(call)) => call.binary(bytes[0], &bytes[1..]),
            (Some(Message::Text(text)), Some(call)) => call.text(&serde_json::from_str(&text).unwrap()),
            (Some(Message::Text(text)), None) if peer.bot.is_none() => {
                self.admit(peer, &serde_json::from_str(&text).unwrap())
            }
            _ => {}
        }
    }

    fn admit(&mut self, peer: &mut Peer, payload: &Value) {
        if payload["op"] == 7 {
            let Some(call) = self.calls.values_mut().next() else { return peer.close(4006) };
            peer.bot = Some(call.bot);
            call.peer = peer.clone();
            self.voice_resumes += 1;
            return peer.send(json!({"op": 9, "d": null}));
        }
        let id = &payload["d"]["user_id"];
        let bot = id.as_u64().unwrap_or_else(|| id.as_str().unwrap().parse().unwrap());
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
            is_chacha: false,
            counter: 0,
            people: people.map(|(user, _)| *user).collect(),
            announced: BTreeSet::new(),
            group: Group::new(channel),
            has_package: false,
            decoder: Decoder::new(16_000, Channels::Mono).unwrap(),
            played: Vec::new(),
            last_audible: None,
            has_spoken: false,
        };
        self.calls.insert(bot, call);
    }

    pub(super) fn datagram(&mut self, packet: &[u8], from: SocketAddr) {
        if let [0, 1, 0, 70, a, b, c, d, ..] = *packet {
            let mut answer = packet.to_vec();
            answer[1] = 2;
            answer[8..17].copy_from_slice(b"127.0.0.1");
            answer[72..].copy_from_slice(&from.port().to_be_bytes());
            self.udp.send_to(&answer, from).unwrap();
            self.calls.entry(u32::from_be_bytes([a, b, c, d]).into()).and_modify(|call| call.address = Some(from));
        } else if let Some(call) = self.calls.values_mut().find(|call| call.address == Some(from) && packet.len() > 32)
        {
            call.receive(packet);
        }
    }

    /// The call that this person shares with a bot, once both have its keys.
    pub fn call_with(&mut self, user: u64) -> Option<&mut Call> {
        self.calls.values_mut().find(|call| call.group.members.contains_key(&user))
    }

    /// Sends the bot an RTCP receiver report with no blocks, and returns whether there was a way to.
    pub fn report(&mut self, bot: u64) -> bool {
        let Some(call) = self.calls.get_mut(&bot) else { return false };
        let packet = call.seal(&[0x80, 201, 0, 1, 0, 0, 0, 1], &[]);
        call.address.is_some_and(|address| self.udp.send_to(&packet, address).is_ok())
    }

    pub(super) fn transmit(&mut self, user: u64, packet: &[u8]) {
        if let Some(address) = self.call_with(user).and_then(|call| call.address) {
            let _ = self.udp.send_to(packet, address);
        }
    }
}

impl Call {
    pub fn close(&self, code: u16) {
        self.peer.close(code);
    }

    fn text(&mut self, payload: &Value) {
        let data = &payload["d"];
        match payload["op"].as_u64().unwrap() {
            1 => {
                let mode = &data["data"]["mode"];
                self.is_chacha = mode == CHACHA;
                self.announce_arrival(&self.people.iter().copied().collect::<Vec<_>>());
                self.peer.send(json!({"op": 4, "d": {"mode": mode, "secret_key": KEY, "dave_protocol_version": 1}}));
                self.send_binary(&[&[25], &self.group.external_sender()]);
            }
            3 => self.peer.send(json!({"op": 6, "d": data})),
            23 => {
                self.peer.send(json!({"op": 22, "d": {"transition_id": data["transition_id"]}}));
                self.group.transition();
                self.add_newcomers();
            }
            _ => {}
        }
    }

    fn binary(&mut self, opcode: u8, payload: &[u8]) {
        if opcode == 26 {
            self.has_package = true;
            self.group.dissolve();
            if let Some(welcome) = self.group.form(&self.people.iter().copied().collect::<Vec<_>>(), payload) {
                self.send_binary(&[&[30, 0, 0], &welcome]);
            }
        } else if opcode == 28 && self.group.is_changing() {
            let commit = self.group.accept(payload);
            self.send_binary(&[&[29, 0, 1], &commit]);
        }
    }

    fn send_binary(&self, parts: &[&[u8]]) {
        let _ = self.peer.outbox.send(Message::binary(parts.concat()));
    }

    fn announce_arrival(&self, people: &[u64]) {
        self.peer.send(json!({"op": 11, "d": {"user_ids": people.iter().map(u64::to_string).collect::<Vec<_>>()}}));
    }

    pub(super) fn meet(&mut self, user: u64) {
        self.people.insert(user);
        self.announce_arrival(&[user]);
        self.add_newcomers();
    }

    fn add_newcomers(&mut self) {
        let new: Vec<_> = self.people.iter().copied().filter(|user| !self.group.members.contains_key(user)).collect();
        if self.has_package && !self.group.is_changing() && !new.is_empty() {
            let proposals = self.group.propose(&new, None);
            self.send_binary(&[&[27, 0], &proposals]);
        }
    }

    /// The group begins again, as it does on Discord when one member is left.
    pub(super) fn part(&mut self, user: u64) {
        self.people.remove(&user);
        self.announced.remove(&user);
        (self.has_package, self.has_spoken) = (false, false);
        self.group.dissolve();
        self.peer.send(json!({"op": 13, "d": {"user_id": user.to_string()}}));
        self.peer.send(json!({"op": 24, "d": {"protocol_version": 1, "epoch": 1}}));
    }

    /// Encrypts a frame from end to end. Before a person's first, the bot is told whose the stream is.
    pub(super) fn protect(&mut self, user: u64, opus: &[u8]) -> Vec<u8> {
        if self.announced.insert(user) {
            self.peer.send(json!({"op": 5, "d": {"speaking": 1, "ssrc": user, "user_id": user.to_string()}}));
        }
        self.group.members.get_mut(&user).unwrap().encrypt_opus(opus).unwrap().into_owned()
    }

    /// Encrypts for the transport.
    pub(super) fn seal(&mut self, header: &[u8], body: &[u8]) -> Vec<u8> {
        self.counter += 1;
        let (counter, payload) = (self.counter.to_be_bytes(), Payload { msg: body, aad: header });
        let cipher = if self.is_chacha { crypt::<XChaCha20Poly1305> } else { crypt::<Aes256Gcm> };
        [header, &cipher(&counter, payload, true), &counter].concat()
    }

    fn receive(&mut self, packet: &[u8]) {
        let (sealed, counter) = packet.split_at(packet.len() - 4);
        let cipher = if self.is_chacha { crypt::<XChaCha20Poly1305> } else { crypt::<Aes256Gcm> };
        let frame = cipher(counter, Payload { msg: &sealed[12..], aad: &sealed[..12] }, false);
        self.has_spoken |= !self.people.is_empty();
        // Like a real client, it plays nothing that is not encrypted from end to end.
        let listener = self.group.members.values_mut().next().filter(|_| frame != OPUS_SILENCE_PACKET);
        let Some(opus) = listener.and_then(|it| it.decrypt(self.bot, MediaType::AUDIO, &frame).ok()) else { return };
        let mut samples = [0.0; 1920];
        let length = self.decoder.decode_float(&opus, &mut samples, false).unwrap();
        self.played.extend(&samples[..length]);
        if samples.iter().any(|sample| sample.abs() > AUDIBLE) {
            self.last_audible = Some(Instant::now());
        }
    }
}

fn crypt<C: Aead + KeyInit>(counter: &[u8], payload: Payload, encrypt: bool) -> Vec<u8> {
    let (cipher, mut nonce) = (C::new_from_slice(&KEY).unwrap(), Nonce::<C>::default());
    nonce[..4].copy_from_slice(counter);
    if encrypt { cipher.encrypt(&nonce, payload) } else { cipher.decrypt(&nonce, payload) }.unwrap()
}
