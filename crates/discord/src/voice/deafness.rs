//! Notices that someone talks and is not heard.
//!
//! Songbird drops a packet that DAVE cannot decrypt without a word. But the silence frames that end each stretch of
//! speech need no key, and their numbers show how much went missing before them.

use std::time::{Duration, Instant};

use super::packet::Frame;
use crate::wording::Text;

/// Most of a second of speech, with nothing heard in between. A change of keys costs a few packets at most.
const MAX_UNHEARD: u32 = 40;
const PACKET_TIME: Duration = Duration::from_millis(20);
/// From Discord's word that someone is speaking until any packet of theirs must have come.
const MAX_WAIT: Duration = Duration::from_secs(5);
const MAX_REJOINS: usize = 2;
const REJOINS_COUNT_FOR: Duration = Duration::from_secs(600);

/// The evidence about one stream.
#[derive(Default)]
pub(super) struct Deafness {
    last: Option<u16>,
    last_arrival: Option<Instant>,
    unheard: u32,
    announced: Option<Instant>,
}

impl Deafness {
    /// Discord says that its user has begun to speak.
    pub fn announce(&mut self, now: Instant) {
        // The word travels apart from the packets, and may come after them.
        if self.last_arrival.is_none_or(|then| now >= then + MAX_WAIT) {
            self.announced.get_or_insert(now);
        }
    }

    pub fn note(&mut self, sequence: u16, frame: &Frame, now: Instant) {
        self.last_arrival = Some(now);
        let announced = self.announced.take();
        let skipped = match self.last.map(|last| sequence.wrapping_sub(last).cast_signed()) {
            Some(step @ 1..) => u32::from(step.unsigned_abs()) - 1,
            Some(_) if !matches!(frame, Frame::Voice(_)) => return,
            Some(_) => 0,
            None => announced.map_or(0, |then| (now - then).div_duration_f32(PACKET_TIME) as u32),
        };
        self.last = Some(sequence);
        self.unheard = match frame {
            Frame::Voice(_) => 0,
            Frame::Silence | Frame::Empty => self.unheard.saturating_add(skipped),
            Frame::Unreadable => self.unheard.saturating_add(1),
        };
    }

    /// The same evidence is not given twice.
    pub fn take_verdict(&mut self, now: Instant) -> bool {
        let is_deaf = self.unheard >= MAX_UNHEARD || self.announced.is_some_and(|then| now >= then + MAX_WAIT);
        if is_deaf {
            (self.unheard, self.announced) = (0, None);
        }
        is_deaf
    }
}

/// Keeps a fault that rejoining does not cure from becoming a loop.
#[derive(Default)]
pub(super) struct Rejoins {
    times: Vec<Instant>,
    has_given_up: bool,
    owes_apology: bool,
}

impl Rejoins {
    /// If not, the user is told so, once.
    pub fn allow(&mut self, now: Instant) -> Result<(), Option<Text>> {
        self.times.retain(|then| now < *then + REJOINS_COUNT_FOR);
        let is_over = self.times.len() >= MAX_REJOINS;
        let had_given_up = std::mem::replace(&mut self.has_given_up, is_over);
        if is_over {
            return Err((!had_given_up).then_some(Text::StillDeaf));
        }
        self.times.push(now);
        self.owes_apology = true;
        Ok(())
    }

    /// Whether the user is yet to be asked to repeat themselves.
    pub fn take_apology(&mut self) -> bool {
        std::mem::take(&mut self.owes_apology)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_deaf(packets: &[(u16, Frame)]) -> bool {
        let (mut deafness, now) = (Deafness::default(), Instant::now());
        packets.iter().for_each(|(sequence, frame)| deafness.note(*sequence, frame, now));
        deafness.take_verdict(now + MAX_WAIT)
    }

    #[test]
    fn speech_of_which_only_the_end_arrives_is_noticed() {
        let voice = || Frame::Voice(vec![1]);
        assert!(is_deaf(&[(65_530, voice()), (60, Frame::Silence)]));
        assert!(is_deaf(&[(1, Frame::Silence), (25, Frame::Silence), (50, Frame::Silence)]));
        assert!(is_deaf(&(0..50).map(|sequence| (sequence, Frame::Unreadable)).collect::<Vec<_>>()));
        assert!(!is_deaf(&[(1, voice()), (200, voice()), (205, Frame::Silence)]), "an outage that passed");
        assert!(!is_deaf(&(0..500).map(|sequence| (sequence, Frame::Silence)).collect::<Vec<_>>()));
    }

    #[test]
    fn a_speaker_who_is_announced_must_be_heard_from() {
        let (mut silent, mut fine, now) = (Deafness::default(), Deafness::default(), Instant::now());
        [&mut silent, &mut fine].into_iter().for_each(|deafness| deafness.announce(now));
        fine.note(1, &Frame::Silence, now + PACKET_TIME);
        assert!(!silent.take_verdict(now + MAX_WAIT / 2) && !fine.take_verdict(now + MAX_WAIT));
        assert!(silent.take_verdict(now + MAX_WAIT) && !silent.take_verdict(now + MAX_WAIT));
    }

    #[test]
    fn rejoining_is_given_up_with_one_word_and_tried_again_much_later() {
        let (mut rejoins, now) = (Rejoins::default(), Instant::now());
        let tries = [now, now, now, now, now + REJOINS_COUNT_FOR].map(|at| rejoins.allow(at));
        assert_eq!(tries, [Ok(()), Ok(()), Err(Some(Text::StillDeaf)), Err(None), Ok(())]);
    }
}
