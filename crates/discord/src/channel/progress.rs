//! The one message that follows a turn's work.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use sayso_core::language::Language;

use crate::Id;
use crate::markup::plain;
use crate::wording::Text;

const STEPS_SHOWN: usize = 8;
/// Leaves most of a channel's rate limit to answers and questions.
const BETWEEN_EDITS: Duration = Duration::from_millis(1500);

pub(super) struct Progress {
    pub turn: Option<u64>,
    pub message: Option<Id>,
    agent: String,
    began: Instant,
    /// Each with the key by which it may be updated.
    steps: VecDeque<(Option<String>, String)>,
    earlier: usize,
    shown: Option<Instant>,
    is_stale: bool,
}

impl Progress {
    pub fn new(turn: Option<u64>, agent: String, began: Instant) -> Self {
        Self { turn, message: None, agent, began, steps: VecDeque::new(), earlier: 0, shown: None, is_stale: false }
    }

    /// `line` is Markdown.
    pub fn step(&mut self, key: Option<String>, line: String) {
        self.is_stale = true;
        match self.steps.iter_mut().find(|(known, old)| if key.is_some() { *known == key } else { *old == line }) {
            Some((_, old)) => *old = line,
            None => self.steps.push_back((key, line)),
        }
        if self.steps.len() > STEPS_SHOWN {
            self.steps.pop_front();
            self.earlier += 1;
        }
    }

    pub fn is_new(&self) -> bool {
        self.shown.is_none()
    }

    /// When the message should next be edited. One that could not be posted is let be, as refusals count against us.
    pub fn due(&self) -> Option<Instant> {
        self.shown.filter(|_| self.is_stale && self.message.is_some()).map(|shown| shown + BETWEEN_EDITS)
    }

    pub fn show(&mut self, is_over: bool, language: Language) -> String {
        (self.shown, self.is_stale) = (Some(Instant::now()), false);
        let seconds = self.began.elapsed().as_secs();
        let time = format!("{}:{:02}", seconds / 60, seconds % 60);
        let title = if is_over { Text::Worked } else { Text::Working };
        let mut lines = vec![title.with(language, &[("agent", &plain(&self.agent)), ("time", &time)])];
        if self.earlier > 0 {
            lines.push(Text::EarlierSteps.with(language, &[("count", &self.earlier.to_string())]));
        }
        lines.extend(self.steps.iter().map(|(_, line)| line.clone()));
        lines.join("\n")
    }
}
