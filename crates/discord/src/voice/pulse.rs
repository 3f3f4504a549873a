//! Notices that the way for packets has died while the WebSocket lives, as when a router forgets the call.
//!
//! A quiet call carries no audio, but a voice server may go on sending RTCP reports. Discord does not promise them, so
//! they are missed only once they have been seen to come with nobody talking.

use std::time::{Duration, Instant};

/// A report this soon after any audio may be about that audio, and the last of its kind.
const AFTER_AUDIO: Duration = Duration::from_secs(3);
const REPORTS_TO_EXPECT_MORE: u32 = 5;
const REPORTS_MISSED: u32 = 5;
const SHORTEST_WAIT: Duration = Duration::from_secs(10);

pub(super) struct Pulse {
    last_audio: Instant,
    last_packet: Instant,
    quiet_reports: u32,
    longest_gap: Duration,
}

impl Pulse {
    pub fn new(now: Instant) -> Self {
        Self { last_audio: now, last_packet: now, quiet_reports: 0, longest_gap: Duration::ZERO }
    }

    pub fn audio_sent(&mut self, now: Instant) {
        self.last_audio = now;
    }

    pub fn audio_came(&mut self, now: Instant) {
        (self.last_audio, self.last_packet) = (now, now);
    }

    pub fn report_came(&mut self, now: Instant) {
        let gap = now - std::mem::replace(&mut self.last_packet, now);
        if now >= self.last_audio + AFTER_AUDIO {
            self.quiet_reports = self.quiet_reports.saturating_add(1);
            self.longest_gap = self.longest_gap.max(gap);
        }
    }

    /// Whether it has stopped. The same evidence is not given twice.
    pub fn take_verdict(&mut self, now: Instant) -> bool {
        let wait = SHORTEST_WAIT.max(self.longest_gap * REPORTS_MISSED);
        let has_stopped = self.quiet_reports >= REPORTS_TO_EXPECT_MORE && now >= self.last_packet + wait;
        if has_stopped {
            *self = Self::new(now);
        }
        has_stopped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds from the last of 20 reports until the verdict. The bot talks until `talks_until`.
    fn noticed_after(interval: u64, talks_until: u64) -> Option<u64> {
        let start = Instant::now();
        let (mut pulse, at) = (Pulse::new(start), |second| start + Duration::from_secs(second));
        for second in (1..=20).map(|count| count * interval) {
            pulse.audio_sent(at(second.min(talks_until)));
            assert!(!pulse.take_verdict(at(second)));
            pulse.report_came(at(second));
        }
        (0..3600).find(|waited| pulse.take_verdict(at(20 * interval + waited)))
    }

    #[test]
    fn only_reports_that_came_with_nobody_talking_are_missed() {
        assert_eq!([noticed_after(1, 0), noticed_after(15, 0), noticed_after(1, 16)], [Some(10), Some(75), None]);
    }
}
