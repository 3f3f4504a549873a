//! What allowed users wrote lately that was not meant for a room.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use crate::Id;
use crate::markup::clip;

const KEPT: usize = 6;
const MAX_LENGTH: usize = 500;
const RECENT: Duration = Duration::from_secs(600);

/// By text channel.
#[derive(Default)]
pub(crate) struct Chat(HashMap<Id, VecDeque<(Instant, String)>>);

impl Chat {
    pub fn note(&mut self, channel: Id, author: &str, text: &str, now: Instant) {
        let lines = self.0.entry(channel).or_default();
        if lines.len() == KEPT {
            lines.pop_front();
        }
        lines.push_back((now, format!("{author}: {}", clip(&text.replace('\n', " "), MAX_LENGTH))));
    }

    pub fn of(&self, channel: Id) -> String {
        self.0.get(&channel).into_iter().flatten().map(|(_, line)| line.as_str()).collect::<Vec<_>>().join("\n")
    }

    /// Drops what is no longer recent, and returns the channels that have nothing left.
    pub fn expire(&mut self, now: Instant) -> Vec<Id> {
        self.0.values_mut().for_each(|lines| lines.retain(|(at, _)| now.saturating_duration_since(*at) < RECENT));
        self.0.extract_if(|_, lines| lines.is_empty()).map(|(channel, _)| channel).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_few_recent_lines_are_kept() {
        let (mut chat, channel, now) = (Chat::default(), "1".parse().unwrap(), Instant::now());
        (0..8).for_each(|minute| chat.note(channel, "me", &minute.to_string(), now + RECENT / 10 * minute));
        assert!(chat.of(channel).starts_with("me: 2\nme: 3"));
        assert_eq!((chat.expire(now + RECENT / 10 * 16), chat.of(channel).as_str()), (vec![], "me: 7"));
        assert_eq!((chat.expire(now + RECENT * 2), chat.of(channel).as_str()), (vec![channel], ""));
    }
}
