//! Keeps one device open for as long as it is wanted.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, Thread};
use std::time::Duration;

use cpal::traits::DeviceTrait;
use cpal::{Device, Host, HostId, SupportedStreamConfig};
use crossbeam_channel::{Receiver, Sender};

use super::Shared;
use super::choice::{Choice, Direction, name_of};
use super::stream::{self, Feed, Opened, StreamHealth, Tap};
use crate::Error;
use crate::audio::Notice;

/// Waits are counted in ticks, so a machine that slept or froze is not taken for a dead device.
const TICK: Duration = Duration::from_millis(100);
const TICKS_TO_STALL: u32 = 50;
const TICKS_TO_RETRY: u32 = 7;
const TICKS_TO_RECHECK: u32 = 20;

pub(super) struct DeviceKeeper {
    /// Fixed, because falling back to the hardware while a sound server restarts would lock the server out.
    pub host: HostId,
    pub choice: Choice,
    pub shared: Arc<Shared>,
    pub taps: Sender<(Direction, Tap)>,
    pub feeds: Sender<Option<Box<dyn Feed>>>,
    /// The thread that this device's callbacks wake.
    pub worker: Thread,
}

struct Open {
    _stream: Box<dyn Any>,
    health: Arc<StreamHealth>,
    host: Host,
    device: Device,
    config: SupportedStreamConfig,
}

enum Ending {
    Stopped,
    Lost,
    /// The choice now means another device, or the same one in another format.
    Superseded,
}

impl DeviceKeeper {
    /// The receiver gets the outcome of the first attempt. If that fails there is no other.
    pub fn spawn(self) -> Receiver<Result<(), Error>> {
        let (report, outcome) = crossbeam_channel::bounded(1);
        thread::spawn(move || match self.open() {
            Ok(open) => {
                let _ = report.send(Ok(()));
                self.keep(open);
            }
            Err(error) => drop(report.send(Err(error))),
        });
        outcome
    }

    fn keep(&self, mut open: Open) {
        let mut lost = false;
        loop {
            let ending = self.watch(&open, &mut lost);
            let device = name_of(&open.device);
            if self.choice.direction == Direction::Output {
                let _ = self.feeds.send(None);
            }
            match ending {
                Ending::Stopped => return,
                Ending::Lost => self.report_lost(&device, &mut lost),
                Ending::Superseded => {}
            }
            drop(open);
            open = loop {
                match self.open() {
                    Ok(open) => break open,
                    Err(_) => self.report_lost(&device, &mut lost),
                }
                if !(0..TICKS_TO_RETRY).all(|_| self.tick()) {
                    return;
                }
            };
        }
    }

    fn open(&self) -> Result<Open, Error> {
        let direction = self.choice.direction;
        let host = cpal::host_from_id(self.host).map_err(|error| self.choice.cannot_open(&error))?;
        let (device, config) = self.choice.find(&host)?;
        let Opened { stream: _stream, health, tap, feed } =
            stream::open(&device, &config, direction, &self.worker).map_err(|error| self.choice.cannot_open(&error))?;
        let _ = self.taps.send((direction, tap));
        if feed.is_some() {
            let _ = self.feeds.send(feed);
        }
        Ok(Open { _stream, health, host, device, config })
    }

    fn watch(&self, open: &Open, lost: &mut bool) -> Ending {
        let (mut ticks, mut idle_ticks) = (0, 0);
        while self.tick() {
            let flowing = open.health.callbacks.swap(0, Relaxed) > 0;
            (ticks, idle_ticks) = ((ticks + 1) % TICKS_TO_RECHECK, if flowing { 0 } else { idle_ticks + 1 });
            if open.health.failed.load(Relaxed) || idle_ticks >= TICKS_TO_STALL {
                return Ending::Lost;
            }
            if flowing && std::mem::take(lost) {
                (self.shared.on_notice)(Notice::Restored { device: name_of(&open.device) });
            }
            if ticks == 0 && self.is_superseded(open) {
                return Ending::Superseded;
            }
        }
        Ending::Stopped
    }

    /// A sound server moves a stream off a vanished device without a word, so we have to ask. ALSA fails the stream
    /// instead, and would only answer that the device is busy.
    fn is_superseded(&self, open: &Open) -> bool {
        let identity = |device: &Device, config: &SupportedStreamConfig| (device.id().ok(), config.sample_rate());
        self.host.name() != "ALSA"
            && !self
                .choice
                .find(&open.host)
                .is_ok_and(|(device, config)| identity(&device, &config) == identity(&open.device, &open.config))
    }

    fn report_lost(&self, device: &str, lost: &mut bool) {
        if !std::mem::replace(lost, true) {
            (self.shared.on_notice)(Notice::Lost { device: device.to_owned() });
        }
    }

    /// Sleeps, and says whether the device is still wanted.
    fn tick(&self) -> bool {
        thread::sleep(TICK);
        !self.shared.stopped.load(Relaxed)
    }
}
