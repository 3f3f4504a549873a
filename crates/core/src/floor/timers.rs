//! What the floor does because the user has been silent.

use std::time::Duration;

use super::Floor;
use super::attention::Alertness;
use crate::language::Sentence;
use crate::question::Urgency;
use crate::time::Time;

/// A line with no keystroke for this long is no longer being typed.
const LINE_ABANDONED: Duration = Duration::from_secs(20);

impl Floor {
    pub fn is_user_speaking(&self) -> bool {
        self.ear.is_speaking
    }

    /// When the open question has gone unanswered for long enough.
    pub fn silence_due(&self) -> Option<Time> {
        self.once_silent(self.questions.silence_due())
    }

    /// When it makes way for another task's.
    pub fn next_question_due(&self) -> Option<Time> {
        self.once_silent(self.turn_over_due())
    }

    fn once_silent(&self, due: Option<Time>) -> Option<Time> {
        let due = due.filter(|_| !self.ear.is_speaking && !self.is_reading_question())?;
        Some(self.ear.typed_at.map_or(due, |typed| due.max(typed + LINE_ABANDONED)))
    }

    /// Reminds the user of the question. Returns whether it lapses instead.
    pub fn question_went_unanswered(&mut self) -> bool {
        let lapses = self.open_question().is_some_and(|(_, open)| matches!(open.urgency, Urgency::Lapses(_)));
        if !lapses {
            self.remind();
        }
        lapses
    }

    /// When nobody has said anything for a long time.
    pub fn doze_due(&self) -> Option<Time> {
        self.attention.doze_due().filter(|_| self.turns.is_empty() && !self.ear.is_muted && !self.ear.is_speaking)
    }

    pub fn doze(&mut self) {
        self.attention.alertness = Alertness::Dozing;
        let name = self.attention.name().to_owned();
        self.tell(Sentence::Dozing, &[("name", &name)]);
    }
}
