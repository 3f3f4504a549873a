//! Songbird's driver, which speaks to a voice server, encrypts, and resumes by itself where Discord allows it.

use std::num::NonZeroU8;

use async_trait::async_trait;
use songbird::driver::retry::Retry;
use songbird::driver::{Bitrate, MixMode};
use songbird::events::context_data::DisconnectReason;
use songbird::input::Input;
use songbird::model::{CloseCode, SpeakingState};
use songbird::{Config, ConnectionInfo, CoreEvent, Driver, Event, EventContext, EventHandler};
use tokio::sync::mpsc;

use super::packet::Packet;
use crate::Id;

/// Ample for a voice, and half of songbird's own, which matters on a phone.
const BITRATE: i32 = 64_000;
/// Several seconds of a full channel.
const BACKLOG: usize = 4096;

/// Dropping it disconnects.
pub(super) struct Connection {
    driver: Driver,
    pub happenings: mpsc::Receiver<ConnectionEvent>,
}

pub(super) enum ConnectionEvent {
    Connected,
    Lost(Option<CloseCode>),
    /// Whose audio a stream is.
    Speaker {
        ssrc: u32,
        user: Id,
        is_speaking: bool,
    },
    Gone(Id),
    Packet(Packet),
    /// An RTCP packet, which shows that the way for packets is open.
    Report,
}

impl Connection {
    pub fn open(info: ConnectionInfo) -> Self {
        // After that it is better to ask the gateway for a new server.
        let retry = Retry { retry_limit: NonZeroU8::new(1), ..Retry::default() };
        let mut driver = Driver::new(Config::default().mix_mode(MixMode::Mono).driver_retry(retry));
        driver.set_bitrate(Bitrate::Bits(BITRATE));
        let (sender, happenings) = mpsc::channel(BACKLOG);
        // Before connecting, since the speakers who are there already are named only once.
        for event in [
            CoreEvent::DriverConnect,
            CoreEvent::DriverReconnect,
            CoreEvent::DriverDisconnect,
            CoreEvent::SpeakingStateUpdate,
            CoreEvent::ClientDisconnect,
            CoreEvent::RtpPacket,
            CoreEvent::RtcpPacket,
        ] {
            driver.add_global_event(event.into(), Relay(sender.clone()));
        }
        // The events tell the outcome, and with it the close code.
        drop(driver.connect(info));
        Self { driver, happenings }
    }

    pub fn play(&mut self, input: Input) {
        self.driver.play_only_input(input);
    }
}

struct Relay(mpsc::Sender<ConnectionEvent>);

#[async_trait]
impl EventHandler for Relay {
    async fn act(&self, context: &EventContext<'_>) -> Option<Event> {
        let id = |user: songbird::model::id::UserId| user.0.try_into().ok().map(Id);
        let happening = match context {
            EventContext::RtpPacket(data) => {
                // Audio that cannot be kept up with is dropped, and nothing else is.
                let _ = self.0.try_send(ConnectionEvent::Packet(Packet::read(data)));
                return None;
            }
            EventContext::RtcpPacket(_) => ConnectionEvent::Report,
            EventContext::DriverConnect(_) | EventContext::DriverReconnect(_) => ConnectionEvent::Connected,
            EventContext::DriverDisconnect(data) => ConnectionEvent::Lost(match data.reason {
                Some(DisconnectReason::WsClosed(code)) => code,
                _ => None,
            }),
            EventContext::SpeakingStateUpdate(update) => ConnectionEvent::Speaker {
                ssrc: update.ssrc,
                user: id(update.user_id?)?,
                is_speaking: update.speaking.contains(SpeakingState::MICROPHONE),
            },
            EventContext::ClientDisconnect(update) => ConnectionEvent::Gone(id(update.user_id)?),
            _ => return None,
        };
        let _ = self.0.send(happening).await;
        None
    }
}
