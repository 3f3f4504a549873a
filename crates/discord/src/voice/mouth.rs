//! Gives the room's voice to songbird, one frame at a time, so that an interruption leaves nothing queued.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use songbird::input::{Input, RawAdapter};
use symphonia::core::io::MediaSource;

use crate::{AudioLink, Outlet, lock};

/// Songbird would resample and buffer any other.
const RATE: u32 = 48_000;
const FRAME: usize = RATE as usize / 50;
/// Frames of silence that end a track. They last longer than the gap between two sentences.
const SILENT_FRAMES: u32 = 25;
/// About how long a frame takes to reach the listener. An answer counts only from when its question was heard.
const DELAY: Duration = Duration::from_millis(60);

type SharedOutlet = Mutex<Box<dyn Outlet>>;

/// Dropping it ends the track.
pub(super) struct Mouth(Arc<SharedOutlet>);

impl Mouth {
    pub fn new(line: &dyn AudioLink) -> Self {
        Self(Arc::new(Mutex::new(line.outlet(RATE))))
    }

    pub fn is_playing(&self) -> bool {
        Arc::weak_count(&self.0) > 0
    }

    /// A track to play, if there is something to say and none is playing. An endless one would transmit for ever.
    pub fn next_track(&self) -> Option<Input> {
        (!self.is_playing() && lock(&self.0).has_sound()).then(|| {
            let track = Track { outlet: Arc::downgrade(&self.0), bytes: VecDeque::new(), silent_frames: 0 };
            RawAdapter::new(track, RATE, 1).into()
        })
    }
}

struct Track {
    /// Let go of as soon as the track is over.
    outlet: Weak<SharedOutlet>,
    /// What is left of the current frame.
    bytes: VecDeque<u8>,
    silent_frames: u32,
}

impl Read for Track {
    /// Runs on songbird's mixer thread, which asks for far more than one frame and would keep it.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(outlet) = self.outlet.upgrade().filter(|_| self.bytes.is_empty()) {
            let mut frame = [0.0; FRAME];
            let has_sound = lock(&outlet).fill(&mut frame, Instant::now() + DELAY);
            self.bytes.extend(frame.into_iter().flat_map(f32::to_le_bytes));
            self.silent_frames = if has_sound { 0 } else { self.silent_frames + 1 };
            if self.silent_frames == SILENT_FRAMES {
                self.outlet = Weak::new();
            }
        }
        self.bytes.read(buffer)
    }
}

impl Seek for Track {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl MediaSource for Track {
    fn is_seekable(&self) -> bool {
        false
    }

    fn byte_len(&self) -> Option<u64> {
        None
    }
}
