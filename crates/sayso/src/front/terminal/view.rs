//! All that the live view knows. It does no I/O and reads no clock.

use std::time::Instant;

use sayso_core::event::{Choice, Event, Live, Status};

use super::editor::Editor;
use super::keyboard::Keyboard;
use super::scrollback::Scrollback;
use super::transcript::Transcript;
use crate::protocol::Update;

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
            Update::Live(Live::Status(status)) => self.status = status,
            Update::Event(Event::Ready) => self.ready = true,
            Update::Event(Event::Question { id, text, options, .. }) => {
                self.questions.retain(|question| question.id != id);
                self.questions.push(Question { id, text, options });
            }
            Update::Event(Event::Resolved { id, .. }) => self.questions.retain(|question| question.id != id),
            Update::Event(_) | Update::Live(Live::Reply { .. }) => {}
        }
        if self.question().map(|question| &question.id) != was_open.as_ref() {
            (self.asked, self.selected) = (Some(now), None);
        }
    }

    pub fn question(&self) -> Option<&Question> {
        self.questions.last()
    }
}
