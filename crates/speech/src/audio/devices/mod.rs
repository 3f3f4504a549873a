//! The microphone and the loudspeaker.
//!
//! Audio callbacks only move samples through rings. A playback thread and a capture thread do the work at the rings'
//! other ends. Each device also has a keeper thread that opens and reopens it, since those calls can block for seconds.

mod capture;
mod choice;
mod keeper;
mod playback;
#[cfg(target_os = "linux")]
mod pulse;
mod stream;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fmt, thread};

use super::{Duplex, Notice};
use crate::{Error, Speaker};
use choice::{Choice, Direction};
use keeper::DeviceKeeper;

/// How long a thread sleeps when no callback wakes it.
const IDLE_CHECK: Duration = Duration::from_millis(100);
const OPEN_LIMIT: Duration = Duration::from_secs(20);

/// Stops when dropped.
pub struct Devices {
    shared: Arc<Shared>,
    opened: Vec<Direction>,
}

struct Shared {
    stopped: AtomicBool,
    /// There is a microphone, and it has given only zeros so far.
    awaiting_audio: AtomicBool,
    /// Speech has gone out since the capture thread last looked.
    spoke: AtomicBool,
    on_notice: Box<dyn Fn(Notice) + Send + Sync>,
}

impl Devices {
    /// A name matches by any part, in any case; without one the default is used. It opens if at least one of the two
    /// does, unless the other was asked for by name.
    pub fn open(
        input: Option<&str>,
        output: Option<&str>,
        duplex: Duplex,
        speaker: Speaker,
        on_input: impl FnMut(&[f32]) + Send + 'static,
        on_notice: impl Fn(Notice) + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let choices = vec![Choice::new(Direction::Input, input), Choice::new(Direction::Output, output)];
        Self::start(choices, duplex, speaker, on_input, on_notice)
    }

    /// Leaves the microphone alone.
    pub fn open_output(output: Option<&str>, speaker: Speaker) -> Result<Self, Error> {
        Self::start(vec![Choice::new(Direction::Output, output)], Duplex::default(), speaker, |_| {}, drop)
    }

    /// The inputs and the outputs.
    pub fn names() -> (Vec<String>, Vec<String>) {
        let host = choice::default_host();
        (Direction::Input.names(&host), Direction::Output.names(&host))
    }

    pub fn has_input(&self) -> bool {
        self.opened.contains(&Direction::Input)
    }

    pub fn has_output(&self) -> bool {
        self.opened.contains(&Direction::Output)
    }

    fn start(
        choices: Vec<Choice>,
        duplex: Duplex,
        speaker: Speaker,
        on_input: impl FnMut(&[f32]) + Send + 'static,
        on_notice: impl Fn(Notice) + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let (stopped, awaiting_audio, spoke) = (false.into(), true.into(), false.into());
        let shared = Arc::new(Shared { stopped, awaiting_audio, spoke, on_notice: Box::new(on_notice) });
        let mut devices = Self { shared: shared.clone(), opened: Vec::new() };
        let ((taps, new_taps), (feeds, new_feeds)) = (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
        let [for_capture, for_playback] = [shared.clone(), shared.clone()];
        let capture = thread::spawn(move || capture::run(for_capture, duplex, new_taps, on_input));
        let playback = thread::spawn(move || playback::run(for_playback, speaker, new_feeds));

        let host = choice::default_host().id();
        let start = |choice: Choice| {
            let worker = if choice.direction == Direction::Input { &capture } else { &playback }.thread().clone();
            let (shared, taps, feeds) = (shared.clone(), taps.clone(), feeds.clone());
            (choice.clone(), DeviceKeeper { host, choice, shared, taps, feeds, worker }.spawn())
        };
        let mut problem = Error::NoAudioDevice;
        for (choice, outcome) in choices.into_iter().map(start).collect::<Vec<_>>() {
            match outcome.recv_timeout(OPEN_LIMIT).unwrap_or_else(|_| Err(choice.cannot_open(&"it does not answer"))) {
                Ok(()) => devices.opened.push(choice.direction),
                Err(error) if choice.name.is_some() => return Err(error),
                Err(Error::NoAudioDevice) => {}
                Err(error) => {
                    tracing::warn!(%error, "going on without an audio device");
                    problem = error;
                }
            }
        }
        if devices.opened.is_empty() {
            return Err(problem);
        }
        shared.awaiting_audio.fetch_and(devices.has_input(), Ordering::Relaxed);
        Ok(devices)
    }
}

impl Drop for Devices {
    fn drop(&mut self) {
        self.shared.stopped.store(true, Ordering::Relaxed);
    }
}

impl fmt::Debug for Devices {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Devices").field("opened", &self.opened).finish_non_exhaustive()
    }
}
