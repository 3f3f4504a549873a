//! A bot's call in one server: joins where it is wished, stays connected, and obeys Discord's close codes.

mod connection;
mod deafness;
mod ear;
mod mouth;
mod packet;
mod pulse;
mod seat;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;
use songbird::ConnectionInfo;
use songbird::model::CloseCode;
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

/// Discord does not answer at all if the channel is full or forbidden.
const JOINING: Duration = Duration::from_secs(10);
const LEAVING: Duration = Duration::from_secs(3);
/// A call that is moved to another channel or server is closed first, and told of its new place within this time.
const MOVING: Duration = Duration::from_secs(3);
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
    State { channel: Option<Id>, session: String },
    Server { endpoint: String, token: String },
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
}

impl State {
    fn take_in(&mut self, signal: Signal) {
        match signal {
            Signal::State { channel, session } => (self.channel, self.session) = (channel, session),
            Signal::Server { endpoint, token } => self.server = Some((endpoint, token)),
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
            self.state.server = None;
            self.ask_for(Some(channel));
            let _ =
                timeout(JOINING, self.until(|state| state.channel == Some(channel) && state.server.is_some())).await;
            let mut broke = Break::NewServer;
            while let Break::NewServer = broke {
                broke = self.converse(channel, &mut rejoins).await;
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
        let (channel_id, guild_id, user_id) = (channel.0.into(), self.guild.0.into(), self.user.0.into());
        let session_id = self.state.session.clone();
        let mut connection =
            Connection::open(ConnectionInfo { channel_id, endpoint, guild_id, session_id, token, user_id });
        let mut seat = Seat::new(self.tallies.clone());
        let mut ticks = tokio::time::interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut is_connected = false;
        self.wished.mark_changed();
        let code = loop {
            tokio::select! {
                // What has arrived goes first, or a stall on this machine would look like a pause in the speech.
                biased;
                Some(happening) = connection.happenings.recv() => match happening {
                    ConnectionEvent::Connected if is_connected => seat.doubt(),
                    ConnectionEvent::Connected => is_connected = true,
                    ConnectionEvent::Lost(code) => break code,
                    ConnectionEvent::Speaker { ssrc, user, is_speaking } => seat.identify(ssrc, user, is_speaking),
                    ConnectionEvent::Gone(user) => seat.forget(user),
                    ConnectionEvent::Packet(packet) => seat.hear(packet),
                    ConnectionEvent::Report => seat.hear_report(),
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
                    if let Some(report) = seat.tick(&mut connection) { (self.report)(report); }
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
            Some(CloseCode::Disconnected | CloseCode::CallTerminated) => {
                let _ = timeout(MOVING, self.until(|it| it.channel != Some(channel) || it.server.is_some())).await;
                self.displacement(channel).unwrap_or(Break::Over(End::Removed))
            }
            Some(
                code @ (CloseCode::RateLimited | CloseCode::DaveProtocolRequired | CloseCode::UnknownEncryptionMode),
            ) => Break::Over(End::Refused(code as u16)),
            _ => Break::Failed,
        }
    }

    fn displacement(&self, channel: Id) -> Option<Break> {
        match self.state.channel {
            None => Some(Break::Over(End::Removed)),
            Some(other) if other != channel => Some(Break::Over(End::MovedTo(other))),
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
