//! The question that quitting during work brings. It is this terminal's own: nobody else sees or answers it.

use crossterm::event::KeyCode;
use sayso_core::event::Choice;

use super::view::Question;
use super::wording::Wording;
use crate::protocol::background::FromTerminal;

const LEAVE: usize = 0;
const STOP: usize = 1;

pub(super) struct Quitting {
    pub question: Question,
    pub selected: usize,
}

impl Quitting {
    /// It opens on the choice that loses nothing.
    pub fn new(wording: &Wording) -> Self {
        let options = [wording.leave, wording.stop].map(|label| Choice { id: String::new(), label: label.to_owned() });
        let question = Question { id: String::new(), text: wording.still_working.to_owned(), options: options.into() };
        Self { question, selected: LEAVE }
    }

    /// Letters choose nothing, so that words typed ahead cannot stop the work.
    pub fn key(&mut self, code: KeyCode, control: bool) -> Option<FromTerminal> {
        match (code, control) {
            (KeyCode::Tab | KeyCode::BackTab | KeyCode::Left | KeyCode::Right | KeyCode::Up | KeyCode::Down, _) => {
                self.selected = if self.selected == LEAVE { STOP } else { LEAVE };
                None
            }
            (KeyCode::Enter, _) if self.selected == STOP => Some(FromTerminal::StopAndQuit),
            (KeyCode::Enter, _) | (KeyCode::Char('c' | 'd'), true) => Some(FromTerminal::Leave),
            _ => None,
        }
    }
}
