//! The WebSocket to a voice server, in version 8, which replays on a resume whatever was missed.

use std::net::IpAddr;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_websockets::{ClientBuilder, MaybeTlsStream, Message, WebSocketStream};

use crate::Id;

/// For a handshake, a resume, or one message to be taken.
const PATIENCE: Duration = Duration::from_secs(10);
/// A socket that breaks again this soon after a resume is not worth another.
const BETWEEN_RESUMES: Duration = Duration::from_secs(2);
const MAX_UNANSWERED: u32 = 2;
const SERVER_CRASHED: u16 = 4015;
const MICROPHONE: u8 = 1;

/// What the gateway has said of a call. It has no `Debug`, so that the token cannot reach a log.
pub(super) struct Ticket {
    pub endpoint: String,
    pub token: String,
    pub session: String,
    pub guild: Id,
    pub channel: Id,
    pub user: Id,
}

/// With the close code, if there was one.
#[derive(Debug, Clone, Copy)]
pub(super) struct Closed(pub Option<u16>);

pub(super) enum Notice {
    Ready(Ready),
    Session(Session),
    /// Whose audio a stream is.
    Speaker(Speaker),
    Arrived(Vec<Id>),
    Gone(Id),
    Keys(KeyNotice),
}

#[derive(Deserialize)]
pub(super) struct Ready {
    pub ssrc: u32,
    pub ip: IpAddr,
    pub port: u16,
    pub modes: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Session {
    pub mode: String,
    pub secret_key: [u8; 32],
    #[serde(default)]
    pub dave_protocol_version: u16,
}

#[derive(Deserialize)]
pub(super) struct Speaker {
    pub ssrc: u32,
    pub user_id: Id,
}

pub(super) enum KeyNotice {
    PrepareTransition { transition: u16, version: u16 },
    ExecuteTransition(u16),
    NewGroup { version: u16 },
    ExternalSender(Vec<u8>),
    Proposals { are_revoked: bool, proposals: Vec<u8> },
    Commit { transition: u16, commit: Vec<u8> },
    Welcome { transition: u16, welcome: Vec<u8> },
}

/// Messages wait here, in order, while the socket is being resumed.
pub(super) struct Outbox(mpsc::UnboundedSender<Message>);

impl Outbox {
    pub fn select_protocol(&self, address: &str, port: u16, mode: &str) {
        self.send(text(1, json!({"protocol": "udp", "data": {"address": address, "port": port, "mode": mode}})));
    }

    pub fn transition_ready(&self, transition: u16) {
        self.send(text(23, json!({"transition_id": transition})));
    }

    pub fn key_package(&self, package: &[u8]) {
        self.send(Message::binary([&[26], package].concat()));
    }

    pub fn commit(&self, commit: &[u8], welcome: &[u8]) {
        self.send(Message::binary([&[28], commit, welcome].concat()));
    }

    pub fn invalid_transition(&self, transition: u16) {
        self.send(text(31, json!({"transition_id": transition})));
    }

    fn send(&self, message: Message) {
        // If the socket is gone, the connection is about to end.
        let _ = self.0.send(message);
    }
}

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub(super) struct Signalling {
    ticket: Ticket,
    socket: Socket,
    outgoing: mpsc::UnboundedReceiver<Message>,
    /// Of the bot's own stream.
    ssrc: Option<u32>,
    /// The number of the last message that had one.
    last_seen: i64,
    /// Its interval, and when the next is due.
    heartbeat: Option<(Duration, Instant)>,
    unanswered: u32,
    stage: Stage,
    /// When the socket was opened.
    since: Instant,
    has_resumed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Identifying,
    Resuming,
    Established,
}

impl Signalling {
    pub async fn open(ticket: Ticket) -> Result<(Self, Outbox), Closed> {
        let (socket, (outbox, outgoing)) = (connect(&ticket.endpoint).await?, mpsc::unbounded_channel());
        let identify = json!({
            "server_id": ticket.guild, "user_id": ticket.user, "session_id": ticket.session, "token": ticket.token,
            "max_dave_protocol_version": davey::DAVE_PROTOCOL_VERSION,
        });
        let (outbox, stage, since) = (Outbox(outbox), Stage::Identifying, Instant::now());
        outbox.send(text(0, identify));
        let ((ssrc, heartbeat, unanswered, has_resumed), last_seen) = (Default::default(), -1);
        let signalling =
            Self { ticket, socket, outgoing, ssrc, last_seen, heartbeat, unanswered, stage, since, has_resumed };
        Ok((signalling, outbox))
    }

    /// Sends, beats and resumes meanwhile. It must not be cancelled and called again.
    pub async fn next(&mut self) -> Result<Notice, Closed> {
        loop {
            match self.step().await {
                Ok(Some(notice)) => return Ok(notice),
                Ok(None) => {}
                Err(closed) if self.may_resume(closed) => self.resume().await?,
                Err(closed) => return Err(closed),
            }
        }
    }

    async fn step(&mut self) -> Result<Option<Notice>, Closed> {
        let beat = self.heartbeat.map(|(_, due)| due).filter(|_| self.stage == Stage::Established);
        tokio::select! {
            biased;
            message = self.socket.next() => return self.read(message.and_then(Result::ok).ok_or(Closed(None))?).await,
            Some(message) = self.outgoing.recv(), if self.stage != Stage::Resuming => self.send(message).await?,
            () = sleep_until(beat.unwrap_or(self.since)), if beat.is_some() => self.beat().await?,
            () = sleep_until(self.since + PATIENCE), if self.stage != Stage::Established => return Err(Closed(None)),
        }
        Ok(None)
    }

    async fn read(&mut self, message: Message) -> Result<Option<Notice>, Closed> {
        if let Some((code, _)) = message.as_close() {
            return Err(Closed(Some(code.into())));
        }
        if let (true, [high, low, opcode, payload @ ..]) = (message.is_binary(), &message.as_payload()[..]) {
            self.last_seen = u16::from_be_bytes([*high, *low]).into();
            return Ok(read_binary(*opcode, payload).map(Notice::Keys));
        }
        let Some(json) = message.as_text().and_then(|json| serde_json::from_str::<Value>(json).ok()) else {
            return Ok(None);
        };
        self.last_seen = json["seq"].as_i64().unwrap_or(self.last_seen);
        let (opcode, data) = (json["op"].as_u64().unwrap_or_default(), &json["d"]);
        match opcode {
            2 => self.ssrc = u32::deserialize(&data["ssrc"]).ok(),
            4 | 9 => {
                // A mode, which holds for the whole call. Set for each sentence, it would race that sentence's packets,
                // and wait out a resume. Clients tell who is talking from the packets.
                self.send(text(5, json!({"speaking": MICROPHONE, "delay": 0, "ssrc": self.ssrc}))).await?;
                self.stage = Stage::Established;
            }
            6 => self.unanswered = 0,
            8 => {
                let milliseconds = data["heartbeat_interval"].as_f64().ok_or(Closed(None))?.clamp(100.0, 60_000.0);
                let interval = Duration::from_secs_f64(milliseconds / 1000.0);
                self.heartbeat = Some((interval, Instant::now() + interval));
            }
            _ => {}
        }
        match read_json(opcode, data) {
            None if matches!(opcode, 2 | 4) => Err(Closed(None)),
            notice => Ok(notice),
        }
    }

    async fn beat(&mut self) -> Result<(), Closed> {
        if self.unanswered == MAX_UNANSWERED {
            return Err(Closed(None));
        }
        self.unanswered += 1;
        self.heartbeat = self.heartbeat.map(|(interval, _)| (interval, Instant::now() + interval));
        let nonce = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        self.send(text(3, json!({"t": nonce, "seq_ack": self.last_seen}))).await
    }

    async fn send(&mut self, message: Message) -> Result<(), Closed> {
        timeout(PATIENCE, self.socket.send(message)).await.ok().and_then(Result::ok).ok_or(Closed(None))
    }

    /// Discord's own codes say that the session is over, but for one.
    fn may_resume(&self, Closed(code): Closed) -> bool {
        self.stage == Stage::Established
            && code.is_none_or(|code| code < 4000 || code == SERVER_CRASHED)
            && !(self.has_resumed && self.since.elapsed() < BETWEEN_RESUMES)
    }

    async fn resume(&mut self) -> Result<(), Closed> {
        tracing::info!("resuming the voice connection");
        self.socket = connect(&self.ticket.endpoint).await?;
        (self.stage, self.since, self.has_resumed, self.unanswered) = (Stage::Resuming, Instant::now(), true, 0);
        let Ticket { guild, session, token, .. } = &self.ticket;
        let resume = json!({"server_id": guild, "session_id": session, "token": token, "seq_ack": self.last_seen});
        self.send(text(7, resume)).await
    }
}

async fn connect(endpoint: &str) -> Result<Socket, Closed> {
    let builder = ClientBuilder::new().uri(&format!("wss://{endpoint}/?v=8")).map_err(|_| Closed(None))?;
    let connected = timeout(PATIENCE, builder.connect()).await.map_err(|_| Closed(None))?;
    connected.map(|(socket, _)| socket).map_err(|error| {
        tracing::info!(%error, "cannot reach the voice server");
        Closed(None)
    })
}

fn text(opcode: u8, data: Value) -> Message {
    Message::text(json!({"op": opcode, "d": data}).to_string())
}

/// `None` for all that we have no use for.
fn read_json(opcode: u64, data: &Value) -> Option<Notice> {
    let number = |name: &str| u16::deserialize(&data[name]).ok();
    Some(match opcode {
        2 => Notice::Ready(Ready::deserialize(data).ok()?),
        4 => Notice::Session(Session::deserialize(data).ok()?),
        5 => Notice::Speaker(Speaker::deserialize(data).ok()?),
        11 => Notice::Arrived(Vec::deserialize(&data["user_ids"]).ok()?),
        13 => Notice::Gone(Id::deserialize(&data["user_id"]).ok()?),
        21 => Notice::Keys(KeyNotice::PrepareTransition {
            transition: number("transition_id")?,
            version: number("protocol_version")?,
        }),
        22 => Notice::Keys(KeyNotice::ExecuteTransition(number("transition_id")?)),
        24 if data["epoch"] == 1 => Notice::Keys(KeyNotice::NewGroup { version: number("protocol_version")? }),
        _ => return None,
    })
}

fn read_binary(opcode: u8, payload: &[u8]) -> Option<KeyNotice> {
    Some(match (opcode, payload) {
        (25, sender) => KeyNotice::ExternalSender(sender.to_vec()),
        (27, [operation, rest @ ..]) => KeyNotice::Proposals { are_revoked: *operation == 1, proposals: rest.to_vec() },
        (29, [high, low, rest @ ..]) => {
            KeyNotice::Commit { transition: u16::from_be_bytes([*high, *low]), commit: rest.to_vec() }
        }
        (30, [high, low, rest @ ..]) => {
            KeyNotice::Welcome { transition: u16::from_be_bytes([*high, *low]), welcome: rest.to_vec() }
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mangled_frames_never_make_a_call_plain_or_let_anyone_in() {
        let texts = [
            (2, json!({"ssrc": 1, "ip": "203.0.113.7", "port": 50_000, "modes": ["aead_aes256_gcm_rtpsize"]})),
            (4, json!({"mode": "aead_aes256_gcm_rtpsize", "secret_key": vec![1; 32], "dave_protocol_version": 1})),
            (5, json!({"ssrc": 9, "user_id": "2", "speaking": 1})),
            (11, json!({"user_ids": ["2", "3"]})),
            (13, json!({"user_id": "2"})),
            (21, json!({"transition_id": 0, "protocol_version": 1})),
            (21, json!({"transition_id": 1, "protocol_version": 1})),
            (22, json!({"transition_id": 1})),
            (24, json!({"epoch": 1, "protocol_version": 1})),
        ];
        // In MLS's encoding: the server's key and name, its proposal to remove a member, a commit and a welcome.
        let (group, signature) = ([&[0, 1, 0, 1, 8][..], &7_u64.to_be_bytes(), &[0; 8]].concat(), [4, 1, 2, 3, 4]);
        let proposal = [&group[..], &[2, 0, 0, 0, 0, 0, 2, 0, 3, 0, 0, 0, 1], &signature].concat();
        let binaries: [(u8, &[u8], Vec<u8>); 5] = [
            (25, &[], [&[0x40, 65, 4][..], &[1; 64], &[0, 1, 1, 0]].concat()),
            (27, &[0], [&[proposal.len() as u8][..], &proposal].concat()),
            (27, &[1], [&[33, 32][..], &[1; 32]].concat()),
            (29, &[0, 1], [&group[..], &[1, 0, 0, 0, 0, 0, 3, 0, 0], &signature, &signature, &signature].concat()),
            (30, &[0, 1], [&[0, 2, 15][..], &signature, &signature, &signature, &signature].concat()),
        ];
        let [bot, user, channel] = ["1", "2", "7"].map(|id| id.parse::<Id>().unwrap());
        for mut dice in crate::mangle::cases(15) {
            let (mut keys, outbox) = (super::super::keys::Keys::new(bot, channel), Outbox(mpsc::unbounded_channel().0));
            keys.follow(KeyNotice::NewGroup { version: 1 }, &outbox);
            keys.follow(read_binary(25, &binaries[0].2).unwrap(), &outbox);
            for _ in 0..40 {
                let ((opcode, data), (binary_opcode, head, mls)) = (dice.pick(&texts), dice.pick(&binaries));
                let data = dice.json(data);
                // Only a whole MLS message goes on to the keys, since tls_codec asserts its lengths in a debug build.
                let (length, mut head) = (head.len(), dice.bytes(head));
                assert_eq!(read_binary(*binary_opcode, &head).is_some(), head.len() >= length);
                head.resize(length, 0);
                let binary = read_binary(*binary_opcode, &[&head[..], mls].concat()).map(Notice::Keys);
                // Version 0 is how the server does make a call plain.
                let text = read_json(*opcode, &data).filter(|_| data["protocol_version"] != 0);
                for notice in [text, binary] {
                    match notice {
                        Some(Notice::Keys(notice)) => keys.follow(notice, &outbox),
                        Some(Notice::Arrived(users)) => keys.admit(&users),
                        _ => {}
                    }
                }
                assert!(!keys.reach(user));
                assert_eq!((keys.encrypt(b"opus"), keys.decrypt(user, b"opus")), (None, None));
            }
        }
    }
}
