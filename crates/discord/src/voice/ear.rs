//! Turns one speaker's packets into unbroken audio. A packet that is in order is never kept waiting.

use std::time::{Duration, Instant};

use opus2::{Channels, Decoder};

use super::packet::{Frame, Packet};
use crate::Microphone;

const RATE: u32 = 16_000;
const FRAME: usize = RATE as usize / 50;
/// The longest that Opus allows, 120 ms.
const LONGEST_FRAME: usize = FRAME * 6;
/// A missing packet is given up once more than this many have overtaken it, or after this long.
const REORDER_PACKETS: usize = 3;
const REORDER_TIME: Duration = Duration::from_millis(60);
/// Lost frames in a row that are made up from their neighbours. Beyond them is silence.
const MAX_CONCEALED: u32 = 5;
/// A jump in the numbering greater than this is a new start.
const MAX_JUMP: i16 = 50;
/// No packet marks the end of speech for sure, so the silence after it comes from the clock. It begins this long after
/// a silence frame, or else only once the packets can hardly be just late.
const AFTER_SILENCE: Duration = Duration::from_millis(30);
const AFTER_VOICE: Duration = Duration::from_millis(200);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub heard: u64,
    pub lost: u64,
}

pub(super) struct Ear {
    microphone: Microphone,
    decoder: Decoder,
    /// The stream, and the number of its next packet.
    next: Option<(u32, u16)>,
    early: Vec<(Packet, Instant)>,
    frame_length: usize,
    lost_in_a_row: u32,
    fed_until: Instant,
    /// When the clock takes over.
    quiet_from: Instant,
    is_quiet: bool,
    tally: Tally,
}

impl Ear {
    pub fn new(microphone: Microphone, now: Instant) -> Result<Self, opus2::Error> {
        Ok(Self {
            microphone,
            decoder: Decoder::new(RATE, Channels::Mono)?,
            next: None,
            early: Vec::new(),
            frame_length: FRAME,
            lost_in_a_row: 0,
            fed_until: now,
            quiet_from: now,
            is_quiet: true,
            tally: Tally::default(),
        })
    }

    pub fn hear(&mut self, packet: Packet, now: Instant) {
        let ahead = self.next.filter(|(ssrc, _)| *ssrc == packet.ssrc).map(|(_, it)| packet.sequence.wrapping_sub(it));
        let is_twice = self.early.iter().any(|(early, _)| early.sequence == packet.sequence);
        match ahead.map(u16::cast_signed) {
            Some(ahead) if is_twice || (-MAX_JUMP..0).contains(&ahead) => return,
            Some(0..=MAX_JUMP) => {}
            _ => {
                if ahead.is_some() {
                    (self.microphone)(None);
                }
                self.early.clear();
                self.next = Some((packet.ssrc, packet.sequence));
            }
        }
        self.early.push((packet, now));
        self.drain(now);
    }

    /// Call it every few milliseconds. Returns the packets since the last call.
    pub fn tick(&mut self, now: Instant) -> Tally {
        self.drain(now);
        if self.early.is_empty() && now >= self.quiet_from {
            // A machine that slept owes nobody the hours between.
            let owed = now.saturating_duration_since(self.fed_until).min(Duration::from_secs(2));
            (self.microphone)(Some(&vec![0.0; (owed.as_secs_f64() * f64::from(RATE)).round() as usize]));
            (self.fed_until, self.is_quiet) = (now, true);
        }
        std::mem::take(&mut self.tally)
    }

    fn drain(&mut self, now: Instant) {
        while let (Some((ssrc, next)), Some((_, first_arrival))) = (self.next, self.early.first()) {
            let place = |sequence| self.early.iter().position(|(packet, _)| packet.sequence == sequence);
            if let Some(index) = place(next) {
                let frame = self.early.remove(index).0.frame;
                self.play(&frame, now);
            } else if self.early.len() > REORDER_PACKETS || now >= *first_arrival + REORDER_TIME {
                let following = place(next.wrapping_add(1)).map(|index| self.early[index].0.frame.clone());
                self.conceal(following);
            } else {
                return;
            }
            self.next = Some((ssrc, next.wrapping_add(1)));
        }
    }

    fn play(&mut self, frame: &Frame, now: Instant) {
        let (opus, grace) = match frame {
            Frame::Voice(opus) => (&opus[..], AFTER_VOICE),
            Frame::Silence => (&davey::OPUS_SILENCE_PACKET[..], AFTER_SILENCE),
            Frame::Unreadable => return self.conceal(None),
            Frame::Empty => return,
        };
        let mut samples = [0.0; LONGEST_FRAME];
        match self.decoder.decode_float(opus, &mut samples, false) {
            Ok(length) => {
                (self.microphone)(Some(&samples[..length]));
                (self.frame_length, self.lost_in_a_row, self.is_quiet) = (length, 0, false);
                self.tally.heard += u64::from(*frame != Frame::Silence);
            }
            Err(_) => self.conceal(None),
        }
        (self.fed_until, self.quiet_from) = (now, now + grace);
    }

    /// The following frame may carry a rough copy of the lost one.
    fn conceal(&mut self, following: Option<Frame>) {
        self.tally.lost += 1;
        self.lost_in_a_row += 1;
        if self.lost_in_a_row > MAX_CONCEALED {
            (self.microphone)(None);
        }
        // The clock has filled that time already.
        if self.is_quiet {
            return;
        }
        let mut samples = vec![0.0; self.frame_length];
        if self.lost_in_a_row <= MAX_CONCEALED {
            let copy = if let Some(Frame::Voice(opus)) = following { opus } else { Vec::new() };
            // If it fails, the samples stay silent.
            let _ = self.decoder.decode_float(&copy, &mut samples, !copy.is_empty());
        }
        (self.microphone)(Some(&samples));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use opus2::{Application, Bitrate, Encoder};

    use super::*;

    const STEP: Duration = Duration::from_millis(20);
    /// Stands in what is heard for word that sound is missing.
    const MISSING: f32 = 9.0;

    /// A rising tone, so that no frame is like another.
    fn frames() -> Vec<Vec<u8>> {
        let mut encoder = Encoder::new(48_000, Channels::Mono, Application::Audio).unwrap();
        encoder.set_bitrate(Bitrate::Bits(96_000)).unwrap();
        let tone: Vec<_> = (0..48_000).map(|at| (at as f32 * (0.03 + at as f32 * 1e-6)).sin() * 0.5).collect();
        tone.chunks(960).map(|frame| encoder.encode_vec_float(frame, 1000).unwrap()).collect()
    }

    /// What is heard when the frames of these numbers arrive, and then nothing for `after`. Any past 49 is unreadable.
    fn heard(order: impl IntoIterator<Item = usize>, after: Duration) -> (Vec<f32>, Tally) {
        let (frames, heard, mut now) = (frames(), Arc::new(Mutex::new(Vec::new())), Instant::now());
        let fed = heard.clone();
        let hear = move |samples: Option<&[f32]>| fed.lock().unwrap().extend_from_slice(samples.unwrap_or(&[MISSING]));
        let mut ear = Ear::new(Box::new(hear), now).unwrap();
        for index in order {
            now += STEP;
            // The numbers wrap around on the way.
            let sequence = 65_520_u16.wrapping_add(index as u16);
            let frame = frames.get(index).cloned().map_or(Frame::Unreadable, Frame::Voice);
            ear.hear(Packet { ssrc: 1, sequence, frame }, now);
        }
        let tally = ear.tick(now + after);
        (heard.lock().unwrap().clone(), tally)
    }

    #[test]
    fn packets_out_of_order_or_twice_sound_the_same() {
        let shuffled = [0, 2, 1, 1, 5, 3, 5, 4].into_iter().chain(6..15).chain([16, 15, 9]).chain(17..50);
        assert_eq!(heard(shuffled, Duration::ZERO), heard(0..50, Duration::ZERO));
    }

    #[test]
    fn a_loss_is_concealed_and_takes_its_own_time() {
        let (samples, tally) = heard((0..50).filter(|index| ![10, 11, 30].contains(index)), Duration::ZERO);
        assert_eq!((samples.len(), tally), (50 * FRAME, Tally { heard: 47, lost: 3 }));
        assert!(samples[10 * FRAME..12 * FRAME].chunks(80).all(|part| part.iter().any(|sample| sample.abs() > 0.05)));
    }

    #[test]
    fn a_loss_too_long_to_conceal_is_told() {
        let is_told = |lost: usize| heard((0..10).chain(10 + lost..50), Duration::ZERO).0.contains(&MISSING);
        assert_eq!([is_told(5), is_told(6)], [false, true]);
    }

    #[test]
    fn a_sentence_whose_end_does_not_decrypt_is_known_to_be_cut() {
        let (samples, tally) = heard(0..56, Duration::ZERO);
        assert_eq!((samples.contains(&MISSING), tally), (true, Tally { heard: 50, lost: 6 }));
        assert!(!heard(0..52, Duration::ZERO).0.contains(&MISSING));
    }

    #[test]
    fn a_late_packet_is_no_pause_but_silence_follows_the_last_one() {
        assert_eq!(heard(0..10, AFTER_VOICE / 2).0.len(), 10 * FRAME);
        assert_eq!(heard(0..10, STEP * 50).0.len(), 60 * FRAME);
    }

    #[test]
    fn mangled_frames_in_any_order_stay_sound_and_the_next_sentence_is_heard() {
        let frames = frames();
        for mut dice in crate::mangle::cases(150) {
            let hear = |samples: Option<&[f32]>| assert!(samples.unwrap_or_default().iter().all(|it| it.is_finite()));
            let mut now = Instant::now();
            let mut ear = Ear::new(Box::new(hear), now).unwrap();
            for (index, opus) in frames[..20].iter().enumerate() {
                let sequence = (65_530 + index + *dice.pick(&[0, 0, 0, 0, 1, 3, 49, 60, 32_768, 65_534])) as u16;
                let opus = dice.bytes(opus);
                let frame = [Frame::Silence, Frame::Empty, Frame::Unreadable].into_iter().nth(dice.below(12));
                ear.hear(Packet { ssrc: 1, sequence, frame: frame.unwrap_or(Frame::Voice(opus)) }, now);
                now += STEP * dice.below(5) as u32;
                ear.tick(now);
            }
            for (sequence, opus) in (10_000..).zip(&frames[..5]) {
                ear.hear(Packet { ssrc: 1, sequence, frame: Frame::Voice(opus.clone()) }, now);
            }
            assert_eq!(ear.tick(now), Tally { heard: 5, lost: 0 });
        }
    }
}
