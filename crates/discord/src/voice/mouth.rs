//! Encodes the room's voice one frame at a time, as each is due, so that an interruption leaves nothing queued.

use std::time::{Duration, Instant};

use davey::OPUS_SILENCE_PACKET;
use opus2::{Application, Bitrate, Channels, Encoder};

use super::TICK;
use super::connection::Sound;
use crate::{AudioLink, Outlet};

const RATE: u32 = 48_000;
const FRAME: usize = RATE as usize / 50;
const FRAME_TIME: Duration = Duration::from_millis(20);
/// Ample for a voice, and no burden on a phone.
const BITRATE: i32 = 64_000;
const MAX_FRAME_BYTES: usize = 1000;
/// Quiet frames that end a transmission. They last longer than the gap between two sentences.
const QUIET_FRAMES: u32 = 25;
/// Discord asks for so many frames of Opus's own silence after the last.
const CLOSING_FRAMES: u32 = 5;
/// About how long a frame takes to reach the listener. An answer counts only from when its question was heard.
const DELAY: Duration = Duration::from_millis(60);
/// After a longer stall the voice goes on from where it was, and does not hurry to catch up.
const MAX_LAG: Duration = Duration::from_millis(100);

pub(super) struct Mouth {
    outlet: Box<dyn Outlet>,
    encoder: Encoder,
    /// When the next frame is, while it transmits.
    due: Option<Instant>,
    quiet_frames: u32,
}

impl Mouth {
    pub fn new(line: &dyn AudioLink) -> Result<Self, opus2::Error> {
        Self::of(line.outlet(RATE))
    }

    fn of(outlet: Box<dyn Outlet>) -> Result<Self, opus2::Error> {
        let mut encoder = Encoder::new(RATE, Channels::Mono, Application::Audio)?;
        encoder.set_bitrate(Bitrate::Bits(BITRATE))?;
        Ok(Self { outlet, encoder, due: None, quiet_frames: 0 })
    }

    /// Call it at each tick at which someone could hear.
    pub fn tick(&mut self, now: Instant, mut send: impl FnMut(Sound)) {
        if self.due.is_none() && self.outlet.has_sound() {
            (self.due, self.quiet_frames) = (Some(now), 0);
        }
        // Ticks are never quite on time, and a frame belongs to the nearest.
        while let Some(due) = self.due.filter(|due| *due <= now + TICK / 2) {
            let due = if now > due + MAX_LAG { now } else { due };
            self.due = Some(due + FRAME_TIME);
            let mut samples = [0.0; FRAME];
            let has_sound = self.outlet.fill(&mut samples, now + DELAY);
            self.quiet_frames = if has_sound { 0 } else { self.quiet_frames + 1 };
            if self.quiet_frames > QUIET_FRAMES {
                send(Sound { opus: OPUS_SILENCE_PACKET.to_vec(), due });
            } else if let Ok(opus) = self.encoder.encode_vec_float(&samples, MAX_FRAME_BYTES) {
                send(Sound { opus, due });
            }
            if self.quiet_frames == QUIET_FRAMES + CLOSING_FRAMES {
                self.due = None;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// So many frames of sound.
    struct Hum(u32);

    impl Outlet for Hum {
        fn has_sound(&self) -> bool {
            self.0 > 0
        }

        fn fill(&mut self, frame: &mut [f32], _: Instant) -> bool {
            let has_sound = self.has_sound();
            frame.iter_mut().step_by(100).for_each(|sample| *sample = if has_sound { 0.5 } else { 0.0 });
            self.0 = self.0.saturating_sub(1);
            has_sound
        }
    }

    /// What is sent at ticks at these times, with the time of each.
    fn sent(frames: u32, ticks: impl IntoIterator<Item = u64>) -> Vec<(u64, Sound)> {
        let (mut mouth, start, mut sent) = (Mouth::of(Box::new(Hum(frames))).unwrap(), Instant::now(), Vec::new());
        for at in ticks {
            mouth.tick(start + Duration::from_millis(at), |sound| sent.push((at, sound)));
        }
        sent
    }

    #[test]
    fn frames_keep_time_on_uneven_ticks_and_end_in_five_of_silence() {
        let frames = sent(10, (0..200).map(|tick| tick * 10 + (tick + 2) % 3));
        assert!(frames.windows(2).all(|pair| pair[1].1.due - pair[0].1.due == FRAME_TIME));
        assert_eq!(Vec::from_iter(frames.iter().map(|(at, _)| at / 10)), Vec::from_iter((0..80).step_by(2)));
        assert!(frames[35..].iter().all(|(_, sound)| sound.opus == OPUS_SILENCE_PACKET));
    }

    #[test]
    fn a_short_stall_is_made_up_for_and_a_long_one_is_not() {
        let times = Vec::from_iter(sent(100, [0, 60, 5000, 5020]).into_iter().map(|(at, _)| at));
        assert_eq!(times, [0, 60, 60, 60, 5000, 5020]);
    }
}
