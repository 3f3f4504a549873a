//! What is known of one stream of packets: whose it is, and whether it is being heard.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::deafness::Deafness;
use super::packet::{Frame, Packet};
use super::transport::Sealed;
use crate::Id;

const MAX_WAITING: usize = 50;
/// Older words are not played, since a "yes" must not answer a question that came after it.
const FRESH: Duration = Duration::from_millis(500);
/// How many packets back a copy is looked for.
const COPIES_WITHIN: u16 = 1000;

#[derive(Default)]
pub(super) struct Stream {
    pub user: Option<Id>,
    /// Its user is said to have left. The name is kept, since that word can come after they are back.
    pub has_left: bool,
    pub deafness: Deafness,
    /// Packets that outran the stream's name, which comes by another way. They hold someone's first word.
    waiting: VecDeque<(Sealed, Instant)>,
    /// The number of the last packet that could be read.
    last_read: Option<u16>,
}

impl Stream {
    /// Returns the packets that waited for this. Those that are too old come without their frames, and so count as lost.
    pub fn name(&mut self, user: Id, now: Instant) -> Vec<Sealed> {
        let waiting = std::mem::take(&mut self.waiting);
        if self.user != Some(user) {
            *self = Self { user: Some(user), ..Self::default() };
        }
        self.has_left = false;
        let aged =
            |(sealed, came): (Sealed, Instant)| Sealed { frame: sealed.frame.filter(|_| now < came + FRESH), ..sealed };
        waiting.into_iter().map(aged).collect()
    }

    /// `None` for a packet that has to wait for the stream's name, or is a copy.
    ///
    /// Only the key of the one whom the server has named is tried. Any member of a call can work out any other's, so a
    /// key that fits does not say who spoke.
    pub fn open(
        &mut self,
        sealed: Sealed,
        now: Instant,
        decrypt: impl FnOnce(Id, &[u8]) -> Option<Vec<u8>>,
    ) -> Option<Packet> {
        let packet = Packet::open(&sealed, |frame| decrypt(self.user?, frame));
        let is_behind = self.last_read.is_some_and(|last| last.wrapping_sub(packet.sequence) < COPIES_WITHIN);
        match packet.frame {
            // DAVE decrypts a frame only once, and clients send some again. That is no sign of lost keys.
            Frame::Unreadable if is_behind => return None,
            Frame::Voice(_) | Frame::Silence if !is_behind => self.last_read = Some(packet.sequence),
            _ => {}
        }
        self.deafness.note(&packet.frame, now);
        self.has_left &= !matches!(packet.frame, Frame::Voice(_));
        if self.user.is_some() {
            return Some(packet);
        }
        if self.waiting.len() == MAX_WAITING {
            // The ear would not know of a beginning that is simply gone.
            self.waiting.pop_front();
            self.waiting.iter_mut().for_each(|(sealed, _)| sealed.frame = None);
        }
        self.waiting.push_back((sealed, now));
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const USER: Id = Id(std::num::NonZeroU64::MIN);

    fn sealed(sequence: u16) -> Sealed {
        Sealed { ssrc: 1, sequence, frame: Some(vec![7]) }
    }

    #[test]
    fn packets_wait_for_their_name_and_old_ones_are_lost() {
        let (mut stream, now) = (Stream::default(), Instant::now());
        for (sequence, at) in [(1, now), (2, now + FRESH)] {
            assert!(stream.open(sealed(sequence), at, |_, _| panic!("no key may be tried")).is_none());
        }
        assert_eq!(stream.name(USER, now + FRESH), [Sealed { frame: None, ..sealed(1) }, sealed(2)]);
        assert!(stream.name(USER, now + FRESH).is_empty());

        let mut stream = Stream::default();
        (0..60).for_each(|sequence| drop(stream.open(sealed(sequence), now, |_, _| None)));
        assert!(stream.name(USER, now)[..40].iter().all(|sealed| sealed.frame.is_none()), "too many came at once");
    }

    #[test]
    fn only_new_packets_that_do_not_decrypt_are_a_sign_of_lost_keys() {
        let is_deaf_after = |sequences: std::ops::Range<u16>| {
            let (mut stream, now) = (Stream::default(), Instant::now());
            stream.name(USER, now);
            stream.open(sealed(100), now, |_, frame| Some(frame.to_vec()));
            sequences.for_each(|sequence| drop(stream.open(sealed(sequence), now, |_, _| None)));
            stream.deafness.take_verdict(now + Duration::from_secs(60))
        };
        assert_eq!([is_deaf_after(30..101), is_deaf_after(101..140)], [false, true]);
    }
}
