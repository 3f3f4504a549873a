//! A room's audio, lent to a front end that carries it over a network.

use sayso_speech::{Outlet, Speaker};
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::watch;

use super::ears::{Ears, Microphone};
use super::{SeatId, Sound};

/// Dropping it gives the audio up.
pub struct AudioLink {
    pub(super) seat: SeatId,
    pub(super) speaker: Speaker,
    pub(super) ears: Ears,
    pub(super) sounds: UnboundedSender<Sound>,
    /// Closed when the room stops using this line.
    pub(super) held: watch::Receiver<()>,
}

impl AudioLink {
    /// What is to be played, at `rate`.
    pub fn outlet(&self, rate: u32) -> Outlet {
        self.speaker.outlet(rate)
    }

    /// One for each speaker, so that they are heard separately.
    pub fn microphone(&self) -> Microphone {
        self.ears.microphone(self.seat)
    }

    /// Resolves when another has taken the audio, or the room has closed.
    pub async fn lost(&self) {
        let _ = self.held.clone().changed().await;
    }
}

impl Drop for AudioLink {
    fn drop(&mut self) {
        self.ears.unplug(|ear| ear.seat == self.seat);
        let _ = self.sounds.send(Sound::HungUp(self.seat));
    }
}
