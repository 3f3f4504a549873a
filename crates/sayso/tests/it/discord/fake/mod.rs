//! Discord on loopback: the HTTP API, the gateway, and a voice server with transport encryption and DAVE.
//!
//! It shares its DAVE library with the bot, so it cannot show that the real Discord agrees.

mod files;
mod gateway;
mod group;
mod rest;
mod talker;
mod voice;

use std::collections::{BTreeMap, VecDeque};
use std::net::{SocketAddr, TcpListener, UdpSocket};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::Router;
use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use axum::http::Uri;
use axum::routing::get;
use axum_server::tls_rustls::RustlsConfig;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use serde_json::Value;
use tempfile::NamedTempFile;
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::watch;

pub use rest::{Fault, Posted};
pub use talker::{FRAME, Talker};
use voice::Call;

pub const GUILD: u64 = 100;
pub const DESK: u64 = 201;
pub const SHOP: u64 = 202;
pub const LOUNGE: u64 = 301;
pub const WAR_ROOM: u64 = 302;
/// The direct messages of the owner and the first bot.
pub const DIRECT: u64 = 251;
/// The role that Discord made for the first bot.
pub const BOT_ROLE: u64 = 501;
/// Id, name and type.
const CHANNELS: [(u64, &str, u8); 4] =
    [(DESK, "desk", 0), (SHOP, "shop", 0), (LOUNGE, "Lounge", 2), (WAR_ROOM, "War Room", 2)];
pub const OWNER: u64 = 401;
pub const COLLEAGUE: u64 = 402;
pub const STRANGER: u64 = 403;
pub const BOT: u64 = 901;
pub const OTHER_BOT: u64 = 902;

/// It has the shape of a real one.
pub fn token(bot: u64) -> String {
    format!("M{bot}{}.abcdef.{}", "a".repeat(21), "b".repeat(38))
}

fn bot_with(credential: &str) -> Option<u64> {
    [BOT, OTHER_BOT].into_iter().find(|bot| credential == format!("Bot {}", token(*bot)))
}

pub struct Fake {
    world: Shared,
    authority: NamedTempFile,
    _runtime: Runtime,
}

#[derive(Clone)]
struct Shared(Arc<Mutex<World>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, World> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct World {
    http: SocketAddr,
    tls: SocketAddr,
    udp: UdpSocket,
    last_id: u64,
    sessions: BTreeMap<u64, gateway::Session>,
    /// What the bots have sent to the gateway, heartbeats aside.
    pub sent: Vec<Value>,
    /// Who is in which voice channel.
    pub places: BTreeMap<u64, u64>,
    /// By bot.
    pub calls: BTreeMap<u64, Call>,
    pub voice_resumes: usize,
    /// The bot's router changes its port right after the next bot has chosen its way for packets.
    pub router_forgets: bool,
    /// No key package arrives.
    pub loses_key_packages: bool,
    /// `None` while there is no voice server.
    voice_token: Option<String>,
    /// The transport cipher on offer is the one that every client must have, not the preferred one.
    pub offers_only_chacha: bool,
    /// Messages and replies to interactions, as they stand after any edits.
    pub posted: Vec<Posted>,
    pub commands: Value,
    /// What people have attached, by id.
    files: BTreeMap<u64, (String, Vec<u8>)>,
    /// The names of those that were asked for.
    pub fetched: Vec<String>,
    /// None is served while this is true.
    pub files_are_slow: watch::Sender<bool>,
    /// The files that the bots have begun to send.
    pub uploads: usize,
    /// What goes wrong with the next messages.
    pub faults: VecDeque<Fault>,
    /// A message with buttons is posted, and a proxy loses the answer.
    pub loses_answers_to_questions: bool,
    limited_until: Option<std::time::Instant>,
    /// What the real service would refuse or punish, or what would ping someone.
    pub offences: Vec<String>,
}

impl Fake {
    pub fn start() -> Self {
        sayso_http::install_tls_provider();
        let listen = || TcpListener::bind("127.0.0.1:0").and_then(|it| it.set_nonblocking(true).map(|()| it)).unwrap();
        let (http, tls, udp) = (listen(), listen(), UdpSocket::bind("127.0.0.1:0").unwrap());
        udp.set_nonblocking(true).unwrap();
        let world = Shared(Arc::new(Mutex::new(World {
            http: http.local_addr().unwrap(),
            tls: tls.local_addr().unwrap(),
            udp: udp.try_clone().unwrap(),
            last_id: 1_000_000,
            sessions: BTreeMap::new(),
            sent: Vec::new(),
            places: BTreeMap::new(),
            calls: BTreeMap::new(),
            voice_resumes: 0,
            router_forgets: false,
            loses_key_packages: false,
            voice_token: Some("first".to_owned()),
            offers_only_chacha: false,
            posted: Vec::new(),
            commands: Value::Null,
            files: BTreeMap::new(),
            fetched: Vec::new(),
            files_are_slow: watch::Sender::new(false),
            uploads: 0,
            faults: VecDeque::new(),
            loses_answers_to_questions: false,
            limited_until: None,
            offences: Vec::new(),
        })));

        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(DnType::CommonName, "throwaway authority");
        let issuer = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let leaf = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&key, &issuer).unwrap();
        let authority = NamedTempFile::new().unwrap();
        std::fs::write(&authority, issuer.pem()).unwrap();

        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        runtime.block_on(async {
            let identity = RustlsConfig::from_der(vec![leaf.der().to_vec()], key.serialize_der()).await.unwrap();
            let api = socket(World::gateway, "v=10").route("/attachments/{id}/{name}", get(files::serve));
            let api = api.fallback(rest::handle).with_state(world.clone());
            let voice = socket(World::voice, "v=8").with_state(world.clone());
            tokio::spawn(axum_server::from_tcp(http).unwrap().serve(api.into_make_service()));
            tokio::spawn(axum_server::from_tcp_rustls(tls, identity).unwrap().serve(voice.into_make_service()));
            let (udp, world) = (tokio::net::UdpSocket::from_std(udp).unwrap(), world.clone());
            tokio::spawn(async move {
                let mut packet = [0; 1500];
                while let Ok((length, from)) = udp.recv_from(&mut packet).await {
                    world.lock().datagram(&packet[..length], from);
                }
            });
        });
        Self { world, authority, _runtime: runtime }
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock()
    }

    /// The value of `discord.api_url`.
    pub fn url(&self) -> String {
        format!("http://{}", self.world().http)
    }

    /// The program then trusts this fake's certificate and no other, so it cannot talk to the real service.
    pub fn be_trusted_by(&self, command: &mut Command) {
        command.env("SSL_CERT_FILE", self.authority.path()).env_remove("SSL_CERT_DIR");
    }

    pub fn talker(&self, user: u64, bitrate: i32) -> Talker {
        Talker::new(self.world.clone(), user, bitrate)
    }
}

impl World {
    fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }
}

/// The server's end of a WebSocket.
#[derive(Clone)]
struct Peer {
    outbox: UnboundedSender<Message>,
    /// Once it has identified itself.
    bot: Option<u64>,
}

impl Peer {
    fn send(&self, json: Value) {
        let _ = self.outbox.send(Message::text(json.to_string()));
    }

    fn close(&self, code: u16) {
        let _ = self.outbox.send(Message::Close(Some(CloseFrame { code, reason: "".into() })));
    }
}

/// It gets `None` as the socket opens, and then each message.
type Handler = fn(&mut World, &mut Peer, Option<Message>);

fn socket(handle: Handler, version: &'static str) -> Router<Shared> {
    let accept = move |State(world): State<Shared>, uri: Uri, upgrade: WebSocketUpgrade| async move {
        if !uri.query().is_some_and(|query| query.split('&').any(|pair| pair == version)) {
            world.lock().offences.push(format!("{uri} does not ask for {version}"));
        }
        upgrade.on_upgrade(move |socket| converse(world, socket, handle))
    };
    Router::new().route("/", get(accept))
}

async fn converse(world: Shared, mut socket: WebSocket, handle: Handler) {
    let (outbox, mut outgoing) = unbounded_channel();
    let mut peer = Peer { outbox, bot: None };
    handle(&mut world.lock(), &mut peer, None);
    loop {
        tokio::select! {
            Some(message) = outgoing.recv() => drop(socket.send(message).await),
            message = socket.recv() => match message {
                Some(Ok(message)) => handle(&mut world.lock(), &mut peer, Some(message)),
                _ => return,
            },
        }
    }
}
