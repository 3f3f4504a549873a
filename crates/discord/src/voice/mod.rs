//! A bot's call in one server: joins where it is wished, stays connected, and obeys Discord's close codes.

mod connection;
mod deafness;
mod ear;
mod keys;
mod mouth;
mod packet;
mod pulse;
mod seat;
mod signalling;
mod stream;
mod transport;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::{MissedTickBehavior, timeout};
use twilight_gateway::MessageSender;

use crate::backoff::Backoff;
use crate::wording::Text;
use crate::{Id, Room, lock};
use connection::{Connection, ConnectionEvent};
use deafness::Rejoins;
pub(crate) use ear::Tally;
use seat::Seat;
use signalling::{Closed, Ticket};

/// Discord does not answer at all if the channel is full or forbidden.
const JOINING: Duration = Duration::from_secs(10);
const LEAVING: Duration = Duration::from_secs(3);
/// A call that has been without a voice server for this long is worth a word.
const MOVING: Duration = Duration::from_secs(5);
/// Disconnected, and call terminated. The gateway says what for: a removal, another channel or another server.
const DISPLACED: [u16; 2] = [4014, 4022];
/// An unknown cipher, no DAVE, and too many requests.
const REFUSED: [u16; 3] = [4016, 4017, 4021];
const TICK: Duration = Duration::from_millis(10);
const FAILURES_BEFORE_TELLING: u32 = 2;

/// Dropping it hangs up.
pub(crate) struct Call {
    wishes: watch::Sender<Option<Wish>>,
    signals: mpsc::Sender<Signal>,
    tallies: Tallies,
    task: JoinHandle<()>,
}

type Tallies = Arc<Mutex<HashMap<Id, Tally>>>;

#[derive(Clone)]
pub(crate) struct Wish {
    /// A new one calls for a new connection. The channel never changes without it.
    pub serial: u64,
    pub channel: Id,
    pub room: Arc<dyn Room>,
    /// The allowed users who are there. Nobody else is heard.
    pub listeners: BTreeSet<Id>,
}

/// What the gateway says about the bot's own voice.
pub(crate) enum Signal {
    State {
        channel: Option<Id>,
        session: String,
    },
    /// With no endpoint, the call's server is gone and another is being found.
    Server {
        endpoint: Option<String>,
        token: String,
    },
}

pub(crate) enum Report {
    /// The call will not come back until it is wished anew.
    Ended {
        serial: u64,
        end: End,
    },
    Write(Text),
    Say(Text),
    /// Of this room, which may since have been replaced.
    AudioLost(Arc<dyn Room>),
    Failed(String),
}

pub(crate) enum End {
    Removed,
    MovedTo(Id),
    Refused(u16),
}

/// Why a connection stopped.
enum Break {
    Over(End),
    NewServer,
    /// The gateway has yet to say what became of the call.
    Displaced,
    Failed,
    Deaf,
}

impl Call {
    pub fn start(guild: Id, user: Id, gateway: MessageSender, report: Box<dyn Fn(Report) + Send + Sync>) -> Self {
        let ((wishes, wished), (signals, signalled)) = (watch::channel(None), mpsc::channel(64));
        let (tallies, state) = (Tallies::default(), State::default());
        let caller = Caller { guild, user, gateway, report, wished, signalled, tallies: tallies.clone(), state };
        Self { wishes, signals, tallies, task: tokio::spawn(caller.run()) }
    }

    pub fn wish(&self, wish: Option<Wish>) {
        self.wishes.send_replace(wish);
    }

    pub fn signal(&self, signal: Signal) {
        // The caller takes them at all times. Were one lost, the join would time out and be tried again.
        let _ = self.signals.try_send(signal);
    }

    pub fn tally(&self, user: Id) -> Tally {
        lock(&self.tallies).get(&user).copied().unwrap_or_default()
    }

    pub fn hang_up(self) -> JoinHandle<()> {
        self.task
    }
}

struct Caller {
    guild: Id,
    user: Id,
    gateway: MessageSender,
    report: Box<dyn Fn(Report) + Send + Sync>,
    wished: watch::Receiver<Option<Wish>>,
    signalled: mpsc::Receiver<Signal>,
    tallies: Tallies,
    state: State,
}

/// What the signals add up to.
#[derive(Default)]
struct State {
    channel: Option<Id>,
    session: String,
    /// An endpoint and its token, until they are used.
    server: Option<(String, String)>,
    awaits_server: bool,
}

impl State {
    fn take_in(&mut self, signal: Signal) {
        match signal {
            Signal::State { channel, session } => (self.channel, self.session) = (channel, session),
            Signal::Server { endpoint, token } => {
                self.server = endpoint.map(|endpoint| (endpoint, token));
                self.awaits_server = self.server.is_none();
            }
        }
    }
}

impl Caller {
    async fn run(mut self) {
        let (mut wished, mut done) = (self.wished.clone(), None);
        loop {
            let next = async { wished.wait_for(|wish| serial(wish) > done).await.ok().and_then(|wish| wish.clone()) };
            let wish = tokio::select! {
                wish = next => wish,
                () = self.until(|_| false) => None,
            };
            let Some(Wish { serial: wanted, channel, .. }) = wish else { return };
            lock(&self.tallies).clear();
            let withdrawn = async { drop(wished.wait_for(|wish| serial(wish) != Some(wanted)).await) };
            tokio::select! {
                biased;
                () = withdrawn => {}
                end = self.keep_up(channel) => {
                    done = Some(wanted);
                    (self.report)(Report::Ended { serial: wanted, end });
                }
            }
            self.leave().await;
        }
    }

    async fn keep_up(&mut self, channel: Id) -> End {
        let (mut backoff, mut rejoins) = (Backoff::up_to(Duration::from_secs(60)), Rejoins::default());
        // Discord may still count us in from before a crash, and would then name no server.
        if self.state.channel.is_some() {
            self.leave().await;
        }
        loop {
            (self.state.server, self.state.awaits_server) = (None, false);
            self.ask_for(Some(channel));
            let is_let_in = |it: &State| it.channel == Some(channel) && (it.server.is_some() || it.awaits_server);
            let _ = timeout(JOINING, self.until(is_let_in)).await;
            let mut broke = self.displacement(channel).filter(|_| is_let_in(&self.state)).unwrap_or(Break::Failed);
            loop {
                broke = match broke {
                    Break::NewServer => self.converse(channel, &mut rejoins).await,
                    Break::Displaced => self.await_word(channel).await,
                    _ => break,
                };
            }
            match broke {
                Break::Over(end) => return end,
                Break::Deaf => (self.report)(Report::Write(Text::Deaf)),
                _ if backoff.failures() == FAILURES_BEFORE_TELLING => (self.report)(Report::Write(Text::CannotConnect)),
                _ => {}
            }
            self.leave().await;
            let _ = timeout(backoff.fail(Instant::now()), self.until(|_| false)).await;
        }
    }

    /// Lasts as long as one connection to a voice server.
    async fn converse(&mut self, channel: Id, rejoins: &mut Rejoins) -> Break {
        let Some((endpoint, token)) = self.state.server.take().filter(|_| self.state.channel == Some(channel)) else {
            return Break::Failed;
        };
        let (guild, user, session) = (self.guild, self.user, self.state.session.clone());
        let mut connection = Connection::open(Ticket { endpoint, token, session, guild, channel, user });
        let mut seat = Seat::new(self.tallies.clone());
        let mut ticks = tokio::time::interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut is_connected = false;
        self.wished.mark_changed();
        let code = loop {
            tokio::select! {
                // What has arrived goes first, or a stall on this machine would look like a pause in the speech.
                biased;
                happening = connection.happenings.recv() => match happening {
                    Some(ConnectionEvent::Connected) => is_connected = true,
                    Some(ConnectionEvent::Speaker(speaker)) => seat.identify(speaker, &connection),
                    Some(ConnectionEvent::Gone(user)) => seat.see_off(user),
                    Some(ConnectionEvent::Arrival(arrival)) => seat.hear(arrival, &connection),
                    Some(ConnectionEvent::Probed) => seat.probed(),
                    Some(ConnectionEvent::Lost(Closed(code))) => break code,
                    None => break None,
                },
                Some(signal) = self.signalled.recv() => {
                    self.state.take_in(signal);
                    if let Some(broke) = self.displacement(channel) {
                        return broke;
                    }
                }
                Ok(()) = self.wished.changed(), if is_connected => {
                    let wish = self.wished.borrow_and_update().clone();
                    if let Some(wish) = wish { seat.follow(wish); }
                }
                report = seat.change() => match report {
                    Some(report) => (self.report)(report),
                    None if rejoins.take_apology() => (self.report)(Report::Say(Text::SayAgain)),
                    None => {}
                },
                _ = ticks.tick(), if seat.is_held() => {
                    if let Some(report) = seat.tick(&connection) { (self.report)(report); }
                    if seat.take_deafness() {
                        match rejoins.allow(Instant::now()) {
                            Ok(()) => return Break::Deaf,
                            Err(tell) => tell.into_iter().map(Report::Say).for_each(&self.report),
                        }
                    }
                }
            }
        };
        drop((seat, connection));
        tracing::info!(?code, "the voice connection closed");
        match code {
            Some(code) if DISPLACED.contains(&code) => Break::Displaced,
            Some(code) if REFUSED.contains(&code) => Break::Over(End::Refused(code)),
            _ => Break::Failed,
        }
    }

    /// Discord sets no limit on how long a new server may take, and forbids connecting before then.
    async fn await_word(&mut self, channel: Id) -> Break {
        let is_told = |state: &State| state.channel != Some(channel) || state.server.is_some();
        if timeout(MOVING, self.until(is_told)).await.is_err() {
            (self.report)(Report::Write(Text::AwaitingServer));
            self.until(is_told).await;
        }
        self.displacement(channel).filter(|_| is_told(&self.state)).unwrap_or(Break::Failed)
    }

    fn displacement(&self, channel: Id) -> Option<Break> {
        match self.state.channel {
            None => Some(Break::Over(End::Removed)),
            Some(other) if other != channel => Some(Break::Over(End::MovedTo(other))),
            Some(_) if self.state.awaits_server => Some(Break::Displaced),
            Some(_) => self.state.server.is_some().then_some(Break::NewServer),
        }
    }

    /// Waits for Discord to agree, so that its word is not taken for a removal from the next call.
    async fn leave(&mut self) {
        self.ask_for(None);
        let _ = timeout(LEAVING, self.until(|state| state.channel.is_none())).await;
    }

    fn ask_for(&self, channel: Option<Id>) {
        let state = json!({"guild_id": self.guild, "channel_id": channel, "self_mute": false, "self_deaf": false});
        // If the gateway is gone for good, so will we be in a moment.
        let _ = self.gateway.send(json!({"op": 4, "d": state}).to_string());
    }

    /// Also returns if no more signals can come.
    async fn until(&mut self, is_so: impl Fn(&State) -> bool) {
        while !is_so(&self.state) {
            let Some(signal) = self.signalled.recv().await else { return };
            self.state.take_in(signal);
        }
    }
}

fn serial(wish: &Option<Wish>) -> Option<u64> {
    wish.as_ref().map(|wish| wish.serial)
}
