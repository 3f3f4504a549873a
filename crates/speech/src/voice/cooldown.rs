//! The voices that have failed, and when they are tried again. Time is an argument.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::Language;

const LONGEST_REST: Duration = Duration::from_secs(3600);

#[derive(Default)]
pub(super) struct Cooldown {
    /// The name of each language's voice that is out of use.
    pub voices: BTreeMap<Language, String>,
    /// The last rest, and its end.
    rest: Option<(Duration, Instant)>,
    is_on_trial: bool,
}

impl Cooldown {
    /// Each failure doubles the rest, unless the last was long ago.
    pub fn rest(&mut self, first: Duration, now: Instant) {
        let recent = self.rest.filter(|(_, end)| now < *end + LONGEST_REST);
        let length = recent.map_or(first, |(length, _)| (length * 2).min(LONGEST_REST));
        self.rest = Some((length, now + length));
    }

    /// The voices to try, if it is time. None is given again before [`end_trial`](Self::end_trial).
    pub fn begin_trial(&mut self, now: Instant) -> Option<BTreeMap<Language, String>> {
        let is_due = !self.is_on_trial && !self.voices.is_empty() && self.rest.is_some_and(|(_, end)| end <= now);
        self.is_on_trial |= is_due;
        is_due.then(|| self.voices.clone())
    }

    pub fn end_trial(&mut self, first: Duration, now: Instant) {
        self.is_on_trial = false;
        if !self.voices.is_empty() {
            self.rest(first, now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    #[test]
    fn rests_double_up_to_an_hour_and_start_afresh_after_a_good_one() {
        let (mut cooldown, start) = (Cooldown::default(), Instant::now());
        cooldown.voices.insert(Language::English, "mine".into());
        cooldown.rest(MINUTE, start);
        let mut trials = Vec::new();
        for (minute, now) in (0..200).map(|minute| (minute, start + MINUTE * minute)) {
            if cooldown.begin_trial(now).is_some() {
                assert!(cooldown.begin_trial(now).is_none());
                cooldown.end_trial(MINUTE, now);
                trials.push(minute);
            }
        }
        assert_eq!(trials, [1, 3, 7, 15, 31, 63, 123, 183]);

        cooldown.rest(MINUTE, start + MINUTE * 400);
        assert!(cooldown.begin_trial(start + MINUTE * 401).is_some());
    }
}
