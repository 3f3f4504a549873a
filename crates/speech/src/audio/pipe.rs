//! Audio over a pair of byte streams: raw 16 kHz mono s16le.
//!
//! Output comes in spells. Within one it is unbroken, so the echo keeps its delay. Between spells nothing is written:
//! a reader that once fell behind an endless stream would stay behind for good, and every answer would be late.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, SendTimeoutError, Sender};

use super::{Duplex, EchoGuard, Notice, from_pcm, samples_in, to_pcm};
use crate::{Outlet, RATE, Sound, Speaker};

const FRAME_TIME: Duration = Duration::from_millis(10);
const FRAME: usize = samples_in(FRAME_TIME, RATE);
/// How long before its time a frame is written. With the frame itself, that is 30 ms ahead at most.
const LEAD: Duration = Duration::from_millis(20);
/// Silence that ends a spell. It is longer than the gap between two sentences.
const SPELL_END: Duration = Duration::from_millis(500);
/// After this long without input, what we played meanwhile has no echo left to come.
const INPUT_GAP: Duration = Duration::from_millis(500);
/// A reader that takes nothing for this long is not listening.
const OUTPUT_STALL: Duration = Duration::from_secs(2);
const IDLE_CHECK: Duration = Duration::from_millis(100);
/// Frames kept while no input comes, and reads that may wait for the echo guard.
const MAX_PLAYED: usize = 200;
const MAX_READS: usize = 1000;

/// Stops when dropped. A thread that is blocked on the reader or the writer ends when that call returns.
#[derive(Debug)]
pub struct Pipe(Arc<AtomicBool>);

struct Shared {
    stopped: Arc<AtomicBool>,
    played: Mutex<Played>,
    on_notice: Box<dyn Fn(Notice) + Send + Sync>,
}

/// What has gone out since the last read.
#[derive(Default)]
struct Played {
    began_spell: bool,
    frames: VecDeque<([f32; FRAME], Sound)>,
}

/// Input, paired on arrival with what was played, so that the two stay in step however late they are processed.
struct Arrival {
    input: Vec<f32>,
    after_gap: bool,
    played: Played,
}

impl Pipe {
    pub fn start(
        reader: impl Read + Send + 'static,
        writer: impl Write + Send + 'static,
        duplex: Duplex,
        speaker: Speaker,
        on_input: impl FnMut(&[f32]) + Send + 'static,
        on_notice: impl Fn(Notice) + Send + Sync + 'static,
    ) -> Self {
        let stopped = Arc::new(AtomicBool::new(false));
        let shared =
            Arc::new(Shared { stopped: stopped.clone(), played: Mutex::default(), on_notice: Box::new(on_notice) });
        let (frames, to_write) = crossbeam_channel::bounded(0);
        let (arrivals, to_filter) = crossbeam_channel::bounded(MAX_READS);
        let [reading, filtering, writing] = [shared.clone(), shared.clone(), shared.clone()];
        thread::spawn(move || reading.read(reader, &arrivals));
        thread::spawn(move || filtering.filter(EchoGuard::new(duplex), &to_filter, on_input));
        thread::spawn(move || writing.write(writer, &to_write));
        thread::spawn(move || shared.pace(speaker.outlet(RATE), &frames));
        Self(stopped)
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Shared {
    fn read(&self, mut reader: impl Read, arrivals: &Sender<Arrival>) {
        let mut bytes = [0; 4096];
        let mut held = 0;
        loop {
            let asked = Instant::now();
            match reader.read(&mut bytes[held..]) {
                _ if self.is_stopped() => return,
                Ok(count @ 1..) => held += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) if error.kind() == ErrorKind::WouldBlock => thread::sleep(FRAME_TIME),
                Ok(0) | Err(_) => return,
            }
            let (pairs, odd) = bytes[..held].as_chunks();
            let input = pairs.iter().map(|&pair| from_pcm(i16::from_le_bytes(pair))).collect();
            (bytes[0], held) = (odd.first().copied().unwrap_or(0), odd.len());

            let played = std::mem::take(&mut *self.played());
            if arrivals.send(Arrival { input, after_gap: asked.elapsed() > INPUT_GAP, played }).is_err() {
                return;
            }
        }
    }

    /// On a thread of its own: output that had to wait for this would break up, and make its echo harder to remove.
    fn filter(&self, mut guard: EchoGuard, arrivals: &Receiver<Arrival>, mut on_input: impl FnMut(&[f32])) {
        for Arrival { input, after_gap, played } in arrivals.iter().take_while(|_| !self.is_stopped()) {
            if played.began_spell {
                guard.begin_spell();
            }
            played.frames.iter().for_each(|(frame, sound)| guard.played(frame, *sound));
            if after_gap {
                guard.realign();
            }
            let clean = guard.filter(&input);
            if !clean.is_empty() {
                on_input(&clean);
            }
        }
        if !self.is_stopped() {
            (self.on_notice)(Notice::InputEnded);
        }
    }

    /// On a thread of its own, because a write blocks for as long as the reader likes.
    fn write(&self, mut writer: impl Write, frames: &Receiver<Vec<u8>>) {
        if frames.iter().try_for_each(|frame| writer.write_all(&frame).and_then(|()| writer.flush())).is_err() {
            (self.on_notice)(Notice::OutputClosed);
        }
    }

    fn pace(&self, mut outlet: Outlet, frames: &Sender<Vec<u8>>) {
        while !self.is_stopped() {
            if !outlet.wait(IDLE_CHECK) {
                continue;
            }
            match self.play_spell(&mut outlet, frames) {
                Ok(()) => {}
                Err(SendTimeoutError::Timeout(_)) => {
                    while !self.is_stopped()
                        && frames.send_timeout(Vec::new(), IDLE_CHECK).is_err_and(|e| e.is_timeout())
                    {
                        outlet.refuse("nothing is reading the audio output. Check the program that it is piped to");
                    }
                }
                Err(SendTimeoutError::Disconnected(_)) => {
                    while !self.is_stopped() {
                        outlet.refuse("the audio output was closed. Check the program that it is piped to");
                        thread::sleep(IDLE_CHECK);
                    }
                }
            }
        }
    }

    fn play_spell(&self, outlet: &mut Outlet, frames: &Sender<Vec<u8>>) -> Result<(), SendTimeoutError<Vec<u8>>> {
        self.played().began_spell = true;
        let mut playhead = Instant::now();
        let mut silence = Duration::ZERO;
        while silence < SPELL_END && !self.is_stopped() {
            // Lost time is never made up: the loudspeaker has run dry meanwhile, and a burst would only queue.
            playhead = playhead.max(Instant::now());
            let mut frame = [0.0; FRAME];
            let sound = outlet.fill(&mut frame, playhead);
            silence = if sound == Sound::Silence { silence + FRAME_TIME } else { Duration::ZERO };
            self.note_played(frame, sound);
            frames
                .send_timeout(frame.iter().flat_map(|&sample| to_pcm(sample).to_le_bytes()).collect(), OUTPUT_STALL)?;
            playhead += FRAME_TIME;
            thread::sleep(playhead.saturating_duration_since(Instant::now() + LEAD));
        }
        Ok(())
    }

    fn note_played(&self, frame: [f32; FRAME], sound: Sound) {
        let frames = &mut self.played().frames;
        if frames.len() == MAX_PLAYED {
            frames.pop_front();
        }
        frames.push_back((frame, sound));
    }

    fn played(&self) -> MutexGuard<'_, Played> {
        self.played.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }
}
