//! What the loudspeaker has lately said, and when.

use std::collections::VecDeque;
use std::time::Duration;

use crate::effect::LineId;
use crate::time::Time;

/// How long after a line has ended its sound may still reach the microphone.
const ECHO_TAIL: Duration = Duration::from_millis(300);
/// How long playback goes on after speech has begun, until it is noticed and paused.
const TIME_TO_PAUSE: Duration = Duration::from_millis(300);
const LINES_REMEMBERED: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Played(VecDeque<Entry>);

#[derive(Debug)]
struct Entry {
    id: LineId,
    text: String,
    /// As the voice said it.
    words: String,
    is_answer: bool,
    from: Time,
    to: Option<Time>,
}

impl Played {
    pub fn note_start(&mut self, id: LineId, text: String, words: String, is_answer: bool, at: Time) {
        if self.0.len() == LINES_REMEMBERED {
            self.0.pop_front();
        }
        self.0.push_back(Entry { id, text, words, is_answer, from: at, to: None });
    }

    pub fn note_end(&mut self, id: LineId, at: Time) {
        if let Some(played) = self.0.iter_mut().rfind(|played| played.id == id) {
            played.to.get_or_insert(at);
        }
    }

    /// What the loudspeaker was saying as speech began at `began`, and went on to say until `ended`.
    pub fn spoken_over(&self, began: Time, ended: Time) -> Option<String> {
        let overlapping: Vec<_> = self
            .0
            .iter()
            .filter(|played| played.from <= ended && played.to.is_none_or(|to| began < to + ECHO_TAIL))
            .map(|played| played.words.as_str())
            .collect();
        (!overlapping.is_empty()).then(|| overlapping.join(" "))
    }

    /// Whether a sound could be wholly our own. Speech pauses playback, so an echo dies away soon after it is noticed.
    pub fn could_be_echo(&self, began: Time, ended: Time) -> bool {
        let paused = began + TIME_TO_PAUSE;
        let outlasts = |played: &Entry| ended <= played.to.map_or(paused, |to| to.min(paused)) + ECHO_TAIL;
        self.0.iter().any(|played| played.from <= paused && outlasts(played))
    }

    /// How long an answer had been playing at `at`, counting from `since`.
    pub fn answer_played(&self, since: Time, at: Time) -> Duration {
        let first = self.0.iter().find(|played| played.is_answer && played.from >= since);
        first.map_or(Duration::ZERO, |played| at.saturating_sub(played.from))
    }

    pub fn last_answer(&self) -> Option<&str> {
        self.0.iter().rfind(|played| played.is_answer).map(|played| played.text.as_str())
    }
}
