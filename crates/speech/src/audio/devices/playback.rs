//! Keeps the loudspeaker's ring just full enough.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

use super::stream::{Feed, OUTPUT_PERIOD};
use super::{IDLE_CHECK, Shared};
use crate::audio::{duration_of, samples_in};
use crate::{Outlet, RATE, Sound, Speaker};

/// How long lines wait for a lost loudspeaker to come back.
const GRACE: Duration = Duration::from_secs(5);
/// Bounds on what a device may claim, so that a wrong figure cannot hold the conversation up.
const MAX_LATENCY: Duration = Duration::from_secs(1);
const MAX_APPETITE: Duration = Duration::from_millis(500);

/// `feeds` brings each new stream, and None when the old one has gone.
pub(super) fn run(shared: Arc<Shared>, speaker: Speaker, feeds: Receiver<Option<Feed>>) {
    let nowhere = speaker.outlet(RATE);
    let mut output = None;
    let mut give_up_at = Instant::now() + GRACE;
    while !shared.stopped.load(Relaxed) {
        for feed in feeds.try_iter() {
            output = feed.map(|feed| (speaker.outlet(feed.rate), feed));
            give_up_at = Instant::now() + GRACE;
        }
        match &mut output {
            Some((outlet, feed)) => top_up(&shared, outlet, feed),
            None if Instant::now() >= give_up_at => nowhere.refuse("there is no speaker to play on. Connect one"),
            None => {}
        }
        thread::park_timeout(IDLE_CHECK);
    }
}

/// Stays two periods ahead of the device, unless it takes larger bites.
fn top_up(shared: &Shared, outlet: &mut Outlet, Feed { rate, ring, vitals }: &mut Feed) {
    let appetite = duration_of(vitals.appetite.load(Relaxed), *rate).clamp(2 * OUTPUT_PERIOD, MAX_APPETITE);
    let queued = ring.buffer().capacity() - ring.slots();
    let latency = Duration::from_micros(vitals.latency_micros.load(Relaxed)).min(MAX_LATENCY);
    let mut frame = vec![0.0; samples_in(appetite, *rate).saturating_sub(queued)];

    outlet.hold_ready_cue(shared.awaiting_audio.load(Relaxed));
    let sound = outlet.fill(&mut frame, Instant::now() + duration_of(queued, *rate) + latency);
    shared.spoke.fetch_or(sound == Sound::Speech, Relaxed);
    frame.into_iter().for_each(|sample| _ = ring.push(sample));
}
