//! All that the live view knows. It does no I/O and reads no clock.

use std::time::Instant;

use sayso_core::event::{Choice, Event, Live, Status};
use sayso_core::protocol::{OnScreen, Update};

use super::editor::Editor;
use super::keyboard::Keyboard;
use super::quitting::Quitting;
use super::scrollback::Scrollback;
use super::transcript::Transcript;

#[derive(Default)]
pub(super) struct View {
    transcript: Transcript,
    pub scrollback: Scrollback,
    pub editor: Editor,
    pub keyboard: Keyboard,
    pub ready: bool,
    pub status: Status,
    pub level: f32,
    pub partial: String,
    /// The last is open, and has suspended the others.
    questions: Vec<Question>,
    /// When the open question came into view.
    pub asked: Option<Instant>,
    /// The option that Enter would choose. A question opens with none.
    pub selected: Option<usize>,
    /// Stands in front of the room's questions.
    pub quitting: Option<Quitting>,
}

pub(super) struct Question {
    pub id: String,
    pub text: String,
    pub options: Vec<Choice>,
}

impl View {
    pub fn update(&mut self, update: Update, width: usize, now: Instant) {
        for entry in self.transcript.entries(&update) {
            self.scrollback.add(entry, width);
        }
        let was_open = self.question().map(|question| question.id.clone());
        match update {
            Update::Live(Live::Level(level)) => self.level = level,
            Update::Live(Live::Partial(text)) => self.partial = text,
            Update::Live(Live::Status(status)) => self.status = *status,
            Update::Event(record) => self.event(&record.event),
            Update::Moved => self.questions.clear(),
            Update::CaughtUp => self.ready = true,
            Update::Live(Live::Reply { .. }) | Update::Gap(_) => {}
        }
        if self.question().map(|question| &question.id) != was_open.as_ref() {
            (self.asked, self.selected) = (Some(now), None);
        }
    }

    fn event(&mut self, event: &Event) {
        match event {
            Event::Question { id, text, options, .. } => {
                self.questions.retain(|question| question.id != *id);
                self.questions.push(Question { id: id.clone(), text: text.clone(), options: options.clone() });
            }
            Event::Resolved { id, .. } => self.questions.retain(|question| question.id != *id),
            _ => {}
        }
    }

    /// What a line that `began` then can be an answer to. The view may be behind the room.
    pub fn on_screen_since(&self, began: Instant) -> OnScreen {
        match self.question() {
            Some(question) if self.asked.is_some_and(|asked| asked <= began) => OnScreen::Question(question.id.clone()),
            _ => OnScreen::NoQuestion,
        }
    }

    pub fn question(&self) -> Option<&Question> {
        self.questions.last()
    }
}
