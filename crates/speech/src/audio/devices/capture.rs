//! Takes what the microphone recorded, removes what the loudspeaker played, and hands it on.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use crossbeam_channel::Receiver;

use super::choice::Direction;
use super::stream::Tap;
use super::{IDLE_CHECK, Shared};
use crate::Sound;
use crate::audio::{Duplex, EchoGuard, Notice, samples_in};

const SILENT_MICROPHONE: usize = samples_in(Duration::from_secs(5), crate::RATE);

/// `taps` brings each new stream.
pub(super) fn run(
    shared: Arc<Shared>,
    duplex: Duplex,
    taps: Receiver<(Direction, Tap)>,
    mut on_input: impl FnMut(&[f32]),
) {
    let mut guard = EchoGuard::new(duplex);
    let (mut microphone, mut loudspeaker) = (None, None);
    let (mut zeros, mut reported) = (0, false);
    while !shared.stopped.load(Relaxed) {
        thread::park_timeout(IDLE_CHECK);
        for (direction, tap) in taps.try_iter() {
            *if direction == Direction::Input { &mut microphone } else { &mut loudspeaker } = Some(tap);
            guard.realign();
            guard.begin_spell();
        }
        // In this order, so that no echo is taken before the sound that made it.
        let recorded = microphone.as_mut().map(Tap::take).unwrap_or_default();
        let played = loudspeaker.as_mut().map(Tap::take).unwrap_or_default();
        guard.played(&played, if shared.spoke.swap(false, Relaxed) { Sound::Speech } else { Sound::Silence });

        if recorded.iter().any(|&sample| sample != 0.0) {
            shared.awaiting_audio.store(false, Relaxed);
            zeros = 0;
        } else {
            zeros = SILENT_MICROPHONE.min(zeros + recorded.len());
        }
        if zeros == SILENT_MICROPHONE && !std::mem::replace(&mut reported, true) {
            (shared.on_notice)(Notice::SilentMicrophone);
        }
        let clean = guard.filter(&recorded);
        if !clean.is_empty() {
            on_input(&clean);
        }
    }
}
