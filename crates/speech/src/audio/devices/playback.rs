//! Gives the loudspeaker just as much as it wants.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

use super::stream::Feed;
use super::{IDLE_CHECK, Shared};
use crate::{Outlet, RATE, Sound, Speaker};

/// How long lines wait for a lost loudspeaker to come back.
const GRACE: Duration = Duration::from_secs(5);

/// `feeds` brings each new stream, and None when the old one has gone.
pub(super) fn run(shared: Arc<Shared>, speaker: Speaker, feeds: Receiver<Option<Box<dyn Feed>>>) {
    let nowhere = speaker.outlet(RATE);
    let mut output = None;
    let mut give_up_at = Instant::now() + GRACE;
    while !shared.stopped.load(Relaxed) {
        for feed in feeds.try_iter() {
            output = feed.map(|feed| (speaker.outlet(feed.rate()), feed));
            give_up_at = Instant::now() + GRACE;
        }
        match &mut output {
            Some((outlet, feed)) => top_up(&shared, outlet, &mut **feed),
            None if Instant::now() >= give_up_at => nowhere.refuse("there is no speaker to play on. Connect one"),
            None => {}
        }
        thread::park_timeout(IDLE_CHECK);
    }
}

fn top_up(shared: &Shared, outlet: &mut Outlet, feed: &mut dyn Feed) {
    let (samples, delay) = feed.wanted();
    let mut frame = vec![0.0; samples];
    outlet.hold_ready_cue(shared.awaiting_audio.load(Relaxed));
    let sound = outlet.fill(&mut frame, Instant::now() + delay);
    shared.spoke.fetch_or(sound == Sound::Speech, Relaxed);
    feed.push(&frame);
}
