//! One connection to a voice server: its WebSocket, its packets and its keys, on a task of their own.
//!
//! It reports every audio packet, whether or not it can be decrypted, which is why this is not left to songbird. In 0.6.1
//! that drops such a packet with no event, so a call that has gone deaf looks like a quiet one. It also forgets a speaker
//! who is back within five seconds, and speaks version 4 of the gateway, whose resume loses changes of keys. It keeps its
//! socket and its keys to itself, so none of that can be mended from outside. All cryptography is still that of the
//! crates which it uses.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;
use tokio::time::MissedTickBehavior;

use super::keys::Keys;
use super::signalling::{Closed, KeyNotice, Notice, Signalling, Speaker, Ticket};
use super::transport::{Arrival, Route, Transport};
use crate::{Id, lock};

/// Several seconds of a full channel.
const BACKLOG: usize = 4096;
const FRAMES_WAITING: usize = 50;
const KEEP_ALIVE: Duration = Duration::from_secs(5);

/// Dropping it disconnects.
pub(super) struct Connection {
    /// It ends with the connection.
    pub happenings: mpsc::Receiver<ConnectionEvent>,
    keys: Arc<Mutex<Keys>>,
    sounds: mpsc::Sender<Sound>,
    task: JoinHandle<()>,
}

pub(super) enum ConnectionEvent {
    Connected,
    Lost(Closed),
    Speaker(Speaker),
    Gone(Id),
    Arrival(Arrival),
    /// The server has been asked for our address.
    Probed,
}

/// One frame of the bot's voice.
#[derive(Debug)]
pub(super) struct Sound {
    pub opus: Vec<u8>,
    pub due: Instant,
}

impl Connection {
    pub fn open(ticket: Ticket) -> Self {
        let keys = Arc::new(Mutex::new(Keys::new(ticket.user, ticket.channel)));
        let ((events, happenings), (sounds, to_send)) = (mpsc::channel(BACKLOG), mpsc::channel(FRAMES_WAITING));
        let task = tokio::spawn(Driver { keys: keys.clone(), events }.run(ticket, to_send));
        Self { happenings, keys, sounds, task }
    }

    pub fn keys(&self) -> MutexGuard<'_, Keys> {
        lock(&self.keys)
    }

    /// Sound that cannot go out in time is dropped.
    pub fn send(&self, sound: Sound) {
        let _ = self.sounds.try_send(sound);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.task.abort();
    }
}

struct Driver {
    keys: Arc<Mutex<Keys>>,
    events: mpsc::Sender<ConnectionEvent>,
}

impl Driver {
    /// Packets go on while the WebSocket is being resumed.
    async fn run(self, ticket: Ticket, sounds: mpsc::Receiver<Sound>) {
        let (secured, transport) = oneshot::channel();
        let carry = async {
            match transport.await {
                Ok(transport) => self.carry(transport, sounds).await,
                Err(_) => std::future::pending().await,
            }
        };
        let Err(closed) = tokio::select! {
            biased;
            ended = self.signal(ticket, secured) => ended,
            never = carry => match never {},
        };
        self.tell(ConnectionEvent::Lost(closed)).await;
    }

    async fn signal(&self, ticket: Ticket, secured: oneshot::Sender<Transport>) -> Result<Infallible, Closed> {
        let (mut signalling, outbox) = Signalling::open(ticket).await?;
        let (mut route, mut secured) = (None, Some(secured));
        loop {
            match signalling.next().await? {
                Notice::Ready(ready) => {
                    let found = Route::discover(ready).await;
                    let found = found.inspect_err(|error| tracing::info!(%error, "the voice server takes no UDP"));
                    let found = route.insert(found.map_err(|_| Closed(None))?);
                    outbox.select_protocol(&found.address.0, found.address.1, found.mode);
                }
                // A second one would be a new key for the transport, and is met with a new connection.
                Notice::Session(session) => {
                    let transport = route.take().and_then(|route: Route| route.secure(&session));
                    let (transport, secured) = transport.zip(secured.take()).ok_or(Closed(None))?;
                    lock(&self.keys).follow(KeyNotice::NewGroup { version: session.dave_protocol_version }, &outbox);
                    let _ = secured.send(transport);
                    self.tell(ConnectionEvent::Connected).await;
                }
                Notice::Speaker(speaker) => self.tell(ConnectionEvent::Speaker(speaker)).await,
                Notice::Arrived(users) => lock(&self.keys).admit(&users),
                Notice::Gone(user) => {
                    lock(&self.keys).dismiss(user);
                    self.tell(ConnectionEvent::Gone(user)).await;
                }
                Notice::Keys(notice) => lock(&self.keys).follow(notice, &outbox),
            }
        }
    }

    async fn carry(&self, mut transport: Transport, mut sounds: mpsc::Receiver<Sound>) -> Infallible {
        let mut keep_alive = tokio::time::interval(KEEP_ALIVE);
        keep_alive.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                // Audio that cannot be kept up with is dropped, and nothing else is.
                arrival = transport.receive() => drop(self.events.try_send(ConnectionEvent::Arrival(arrival))),
                Some(Sound { opus, due }) = sounds.recv() => {
                    let frame = lock(&self.keys).encrypt(&opus);
                    if let Some(frame) = frame { transport.send(&frame, due).await; }
                }
                _ = keep_alive.tick() => {
                    transport.keep_alive().await;
                    self.tell(ConnectionEvent::Probed).await;
                }
            }
        }
    }

    async fn tell(&self, event: ConnectionEvent) {
        let _ = self.events.send(event).await;
    }
}
