//! Notices that someone talks and is not heard, from packets that come and cannot be decrypted.

use std::time::{Duration, Instant};

use super::packet::Frame;
use crate::wording::Text;

/// Half a second of speech, with nothing heard in between. A change of keys costs a few packets at most.
const MAX_UNHEARD: u32 = 25;
/// Packets may outrun their keys and their sender's name, which come by another way.
const MAX_WAIT: Duration = Duration::from_secs(2);
const MAX_REJOINS: usize = 2;
const REJOINS_COUNT_FOR: Duration = Duration::from_secs(600);

/// The evidence about one stream.
#[derive(Default)]
pub(super) struct Deafness {
    unheard: u32,
    /// When there came to be too many.
    since: Option<Instant>,
}

impl Deafness {
    pub fn note(&mut self, frame: &Frame, now: Instant) {
        match frame {
            Frame::Voice(_) => *self = Self::default(),
            // These can come without a key, and show nothing.
            Frame::Silence | Frame::Empty => {}
            Frame::Unreadable => self.unheard = self.unheard.saturating_add(1),
        }
        if self.unheard >= MAX_UNHEARD {
            self.since.get_or_insert(now);
        }
    }

    /// The same evidence is not given twice.
    pub fn take_verdict(&mut self, now: Instant) -> bool {
        let is_deaf = self.since.is_some_and(|since| now >= since + MAX_WAIT);
        if is_deaf {
            *self = Self::default();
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

    /// Each frame comes so many times. The verdicts are those at once, after the wait, and once more.
    fn verdicts(runs: &[(usize, Frame)]) -> [bool; 3] {
        let (mut deafness, now) = (Deafness::default(), Instant::now());
        let frames = runs.iter().flat_map(|(count, frame)| std::iter::repeat_n(frame, *count));
        frames.for_each(|frame| deafness.note(frame, now));
        [now, now + MAX_WAIT, now + MAX_WAIT * 2].map(|at| deafness.take_verdict(at))
    }

    #[test]
    fn packets_that_do_not_decrypt_are_noticed_once_unless_a_later_one_does() {
        let (lost, voice) = (|count| (count, Frame::Unreadable), || (1, Frame::Voice(vec![1])));
        assert_eq!(verdicts(&[voice(), lost(25)]), [false, true, false]);
        assert_eq!(verdicts(&[lost(15), (5, Frame::Silence), lost(15)]), [false, true, false], "two short words");
        assert_eq!(verdicts(&[lost(90), voice(), lost(5)]), [false; 3], "keys that came late");
        assert_eq!(verdicts(&[(500, Frame::Silence), (500, Frame::Empty)]), [false; 3]);
    }

    #[test]
    fn rejoining_is_given_up_with_one_word_and_tried_again_much_later() {
        let (mut rejoins, now) = (Rejoins::default(), Instant::now());
        let tries = [now, now, now, now, now + REJOINS_COUNT_FOR].map(|at| rejoins.allow(at));
        assert_eq!(tries, [Ok(()), Ok(()), Err(Some(Text::StillDeaf)), Err(None), Ok(())]);
    }
}
