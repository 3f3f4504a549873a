//! A page's microphone and loudspeaker.
//!
//! Each frame from the microphone says how much the page has played by then. That one count tells how late our
//! sound is heard, which decides whether a "yes" can be an answer; pairs it with its echo; and holds it back from a
//! page that has stopped playing.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sayso_speech::audio::{Duplex, EchoGuard, Resampler};
use sayso_speech::{Outlet, RATE, Sound};
use tokio::sync::{mpsc, oneshot};

use super::codec::{OUTPUT_RATE, Packer, Unpacker};
use super::wire::{AudioState, Outgoing};
use crate::hub::{AudioLink, Microphone};

const FRAME_TIME: Duration = Duration::from_millis(20);
const OUTPUT_FRAME: usize = OUTPUT_RATE as usize / 50;
/// How long before its time a frame is sent, which is all the jitter that playback can take unbroken.
const LEAD: Duration = Duration::from_millis(40);
/// Silence after which nothing is sent until there is sound again, and the page's queue drains.
const SPELL_END: Duration = Duration::from_millis(500);
/// A second of sound.
const MAX_UNPLAYED: usize = 50;
/// A page that plays nothing, or sends nothing, for this long is not listening.
const STALL: Duration = Duration::from_secs(15);
const IDLE_CHECK: Duration = Duration::from_millis(100);
const MAX_ARRIVALS: usize = 1500;

/// Holds the room's audio until it is dropped.
pub struct PageAudio {
    line: AudioLink,
    microphone: Microphone,
    unpacker: Unpacker,
    shared: Arc<Shared>,
    arrivals: SyncSender<Arrival>,
    stalled: oneshot::Receiver<()>,
}

struct Shared {
    stopped: AtomicBool,
    half_duplex: AtomicBool,
    sent: Mutex<Sent>,
}

struct Sent {
    played: u32,
    unplayed: VecDeque<Frame>,
    last_arrival: Instant,
}

struct Frame {
    samples: [f32; OUTPUT_FRAME],
    sound: Sound,
    begins_spell: bool,
}

struct Arrival {
    input: Vec<f32>,
    played: Vec<Frame>,
}

impl PageAudio {
    /// `output_latency` is from the page's playing a sample to its being heard.
    pub fn start(
        line: AudioLink,
        (packer, unpacker): (Packer, Unpacker),
        duplex: Duplex,
        output_latency: Duration,
        outgoing: mpsc::Sender<Outgoing>,
    ) -> Self {
        let sent = Mutex::new(Sent { played: 0, unplayed: VecDeque::new(), last_arrival: Instant::now() });
        let shared = Arc::new(Shared { stopped: false.into(), half_duplex: duplex.half_duplex.into(), sent });
        let (arrivals, to_filter) = sync_channel(MAX_ARRIVALS);
        let (stall, stalled) = oneshot::channel();
        let (microphone, outlet) = (line.microphone(), line.outlet(OUTPUT_RATE));
        // Or a hitch in the network or the browser would end the turn, and send half a sentence to the agent.
        microphone.wait_out_stalls();
        let (filtering, pacing) = (shared.clone(), shared.clone());
        let fed = microphone.clone();
        thread::spawn(move || filtering.filter(duplex, &to_filter, &fed));
        thread::spawn(move || {
            pacing.pace(outlet, packer, output_latency, &outgoing);
            stall.send(())
        });
        Self { line, microphone, unpacker, shared, arrivals, stalled }
    }

    pub fn hear(&mut self, message: &[u8]) -> Result<()> {
        let parts = message.split_first_chunk().and_then(|(count, sound)| Some((count, self.unpacker.unpack(sound)?)));
        let (count, input) = parts.context("the page sent sound in an unknown form. Reload it")?;
        let mut sent = self.shared.sent();
        // A count that runs ahead of us is left over from the last time that the page had the audio.
        let newly =
            u32::from_le_bytes(*count).checked_sub(sent.played).filter(|&it| it as usize <= sent.unplayed.len());
        sent.played += newly.unwrap_or(0);
        sent.last_arrival = Instant::now();
        let played = sent.unplayed.drain(..newly.unwrap_or(0) as usize).collect();
        if self.arrivals.try_send(Arrival { input, played }).is_err() {
            self.microphone.lose_audio();
        }
        Ok(())
    }

    /// The page's sound has broken off, so an utterance that is under way is not whole.
    pub fn cut(&self) {
        self.microphone.abandon();
    }

    pub fn set_half_duplex(&self, on: bool) {
        self.shared.half_duplex.store(on, Ordering::Relaxed);
    }

    /// Resolves once, and the voice is then to be dropped.
    pub async fn ended(&mut self) -> AudioState {
        tokio::select! {
            () = self.line.lost() => AudioState::Elsewhere,
            _ = &mut self.stalled => AudioState::Stalled,
        }
    }
}

impl Drop for PageAudio {
    fn drop(&mut self) {
        self.shared.stopped.store(true, Ordering::Relaxed);
    }
}

impl Shared {
    /// Browsers remove echo too, but not all of them remove that of a page's own sound.
    fn filter(&self, mut duplex: Duplex, arrivals: &Receiver<Arrival>, microphone: &Microphone) {
        let (mut guard, mut resampler) = (EchoGuard::new(duplex), Resampler::new(OUTPUT_RATE, RATE));
        for Arrival { input, played } in arrivals.iter().take_while(|_| !self.is_stopped()) {
            if duplex.half_duplex != self.half_duplex.load(Ordering::Relaxed) {
                duplex.half_duplex = !duplex.half_duplex;
                guard = EchoGuard::new(duplex);
            }
            for frame in played {
                if frame.begins_spell {
                    guard.begin_spell();
                }
                guard.played(&resampler.push(&frame.samples), frame.sound);
            }
            let clean = guard.filter(&input);
            if !clean.is_empty() {
                microphone.feed(&clean);
            }
        }
    }

    /// Returns when the page has stalled, or the voice is dropped.
    fn pace(
        &self,
        mut outlet: Outlet,
        mut packer: Packer,
        output_latency: Duration,
        outgoing: &mpsc::Sender<Outgoing>,
    ) {
        while !self.is_stopped() && self.sent().last_arrival.elapsed() < STALL {
            if outlet.wait(IDLE_CHECK) && self.play_spell(&mut outlet, &mut packer, output_latency, outgoing).is_none()
            {
                return;
            }
        }
    }

    fn play_spell(
        &self,
        outlet: &mut Outlet,
        packer: &mut Packer,
        output_latency: Duration,
        outgoing: &mpsc::Sender<Outgoing>,
    ) -> Option<()> {
        let (mut playhead, mut silence, mut begins_spell) = (Instant::now(), Duration::ZERO, true);
        while silence < SPELL_END {
            let unplayed = self.wait_for_room()?;
            // Lost time is never made up: the page has run dry meanwhile, and a burst would only queue.
            playhead = playhead.max(Instant::now());
            // What is unplayed covers the page's queue and the way there and back, which its "yes" must also travel.
            let heard_at = playhead.max(Instant::now() + FRAME_TIME * unplayed) + output_latency;
            let mut samples = [0.0; OUTPUT_FRAME];
            let sound = outlet.fill(&mut samples, heard_at);
            silence = if sound == Sound::Silence { silence + FRAME_TIME } else { Duration::ZERO };
            self.sent().unplayed.push_back(Frame { samples, sound, begins_spell: std::mem::take(&mut begins_spell) });
            outgoing.try_send(Outgoing::Play(packer.pack(&samples)?)).ok()?;
            playhead += FRAME_TIME;
            thread::sleep(playhead.saturating_duration_since(Instant::now() + LEAD));
        }
        Some(())
    }

    /// How many frames are unplayed, once another may be sent.
    fn wait_for_room(&self) -> Option<u32> {
        let deadline = Instant::now() + STALL;
        while !self.is_stopped() && Instant::now() < deadline {
            let unplayed = self.sent().unplayed.len();
            if unplayed < MAX_UNPLAYED {
                return Some(unplayed as u32);
            }
            thread::sleep(FRAME_TIME);
        }
        None
    }

    fn sent(&self) -> MutexGuard<'_, Sent> {
        self.sent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }
}
