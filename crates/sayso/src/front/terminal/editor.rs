//! The line being typed, and the lines typed before it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use sayso_core::protocol::{Message, OnScreen};
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};
use unicode_width::UnicodeWidthStr;

use super::lines::utterance;
use super::text::{head, one_line, tail};

const HISTORY: usize = 200;

#[derive(Default)]
pub(super) struct Editor {
    input: Input,
    /// The first keystroke of the line, or `None` while it is empty.
    began: Option<Instant>,
    /// Newest first.
    history: VecDeque<String>,
    /// While the history is browsed: the place in it, and the line that was put aside with its first keystroke.
    recalled: Option<(usize, Input, Option<Instant>)>,
}

impl Editor {
    pub fn is_empty(&self) -> bool {
        self.input.value().is_empty()
    }

    pub fn edit(&mut self, key: KeyEvent, now: Instant) {
        let request = match (key.code, key.modifiers) {
            (KeyCode::Up, _) | (KeyCode::Char('p'), KeyModifiers::CONTROL) => return self.older(now),
            (KeyCode::Down, _) | (KeyCode::Char('n'), KeyModifiers::CONTROL) => return self.newer(now),
            (KeyCode::Left | KeyCode::Char('b'), KeyModifiers::ALT) => Some(InputRequest::GoToPrevWord),
            (KeyCode::Right | KeyCode::Char('f'), KeyModifiers::ALT) => Some(InputRequest::GoToNextWord),
            (KeyCode::Backspace, KeyModifiers::SHIFT) => Some(InputRequest::DeletePrevChar),
            (KeyCode::Char('d'), KeyModifiers::CONTROL) => Some(InputRequest::DeleteNextChar),
            _ => to_input_request(&Event::Key(key)),
        };
        if let Some(request) = request {
            self.input.handle(request);
            self.changed(now);
        }
    }

    /// Line breaks are kept, so several lines make one utterance.
    pub fn paste(&mut self, text: &str, now: Instant) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let (before, after) = self.around_cursor();
        let cursor = self.input.cursor() + text.chars().count();
        self.input = Input::new(format!("{before}{text}{after}")).with_cursor(cursor);
        self.changed(now);
    }

    /// When the line's first key was pressed.
    pub fn began(&self) -> Option<Instant> {
        self.began
    }

    pub fn submit(&mut self, age: Duration, on_screen: OnScreen) -> Option<Message> {
        let message = utterance(self.input.value(), age, on_screen);
        if let Some(Message::Typed { text, .. }) = &message
            && self.history.front() != Some(text)
        {
            self.history.push_front(text.clone());
            self.history.truncate(HISTORY);
        }
        self.clear();
        message
    }

    pub fn clear(&mut self) {
        (self.input, self.began, self.recalled) = (Input::default(), None, None);
    }

    /// The stretch of the line that fits in `width` columns, and the cursor's column in it.
    pub fn window(&self, width: usize) -> (String, usize) {
        // Cut before and after escaping: the first keeps a huge paste cheap to draw, the second makes it fit.
        let (before, after) = self.around_cursor();
        let (before, after) = (one_line(tail(before, width)), one_line(head(after, width)));
        let room_after = after.width().min(width / 4).max(1);
        let before = tail(&before, width.saturating_sub(room_after));
        (format!("{before}{}", head(&after, width - before.width())), before.width())
    }

    fn around_cursor(&self) -> (&str, &str) {
        let value = self.input.value();
        value.split_at(value.char_indices().nth(self.input.cursor()).map_or(value.len(), |(at, _)| at))
    }

    fn changed(&mut self, now: Instant) {
        self.began = if self.is_empty() { None } else { self.began.or(Some(now)) };
    }

    fn older(&mut self, now: Instant) {
        let place = self.recalled.as_ref().map_or(0, |(place, ..)| place + 1);
        if place < self.history.len() {
            self.recall(place, now);
        }
    }

    fn newer(&mut self, now: Instant) {
        match self.recalled.as_ref().map(|(place, ..)| place.checked_sub(1)) {
            Some(Some(place)) => self.recall(place, now),
            Some(None) => (_, self.input, self.began) = self.recalled.take().unwrap_or_default(),
            None => {}
        }
    }

    fn recall(&mut self, place: usize, now: Instant) {
        let shown = std::mem::replace(&mut self.input, Input::new(self.history[place].clone()));
        self.recalled.get_or_insert((place, shown, self.began)).0 = place;
        self.changed(now);
    }
}
