//! How long to wait before trying again.

use std::time::{Duration, Instant};

const FIRST: Duration = Duration::from_millis(500);
/// An attempt that lasted this long was a success, however it ended.
const HELD: Duration = Duration::from_secs(120);

/// Doubles with each failure in a row.
pub(crate) struct Backoff {
    longest: Duration,
    failures: u32,
    attempt_began: Instant,
}

impl Backoff {
    pub fn up_to(longest: Duration) -> Self {
        Self { longest, failures: 0, attempt_began: Instant::now() }
    }

    /// Counts a failure, and gives the wait before the next attempt.
    pub fn fail(&mut self, now: Instant) -> Duration {
        if now.saturating_duration_since(self.attempt_began) > HELD {
            self.failures = 0;
        }
        let wait = FIRST.saturating_mul(2_u32.saturating_pow(self.failures)).min(self.longest);
        self.failures = self.failures.saturating_add(1);
        self.attempt_began = now + wait;
        wait
    }

    pub fn failures(&self) -> u32 {
        self.failures
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_doubles_to_its_limit_and_starts_over_after_a_success() {
        let (mut backoff, mut now) = (Backoff::up_to(Duration::from_secs(300)), Instant::now());
        let mut fail_after = |lasted| {
            let wait = backoff.fail(now + lasted);
            now += lasted + wait;
            wait.as_millis()
        };
        let waits: Vec<_> = (0..100).map(|_| fail_after(Duration::from_secs(1))).collect();
        assert_eq!((&waits[..4], waits[99]), (&[500, 1000, 2000, 4000][..], 300_000));
        assert_eq!(fail_after(HELD * 2), 500);
    }
}
