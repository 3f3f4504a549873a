//! What each key does.

use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use sayso_core::command::Command;
use sayso_core::event::{Activity, Microphone};
use sayso_core::protocol::Message;

use super::view::View;
use crate::protocol::background::FromTerminal;

/// Keys pressed sooner than this after a question appears were meant for whatever was there before.
const TIME_TO_NOTICE: Duration = Duration::from_millis(600);
/// Longer than the usual delay before a held key repeats.
const KEY_REPEAT: Duration = Duration::from_millis(700);
const SECOND_INTERRUPT: Duration = Duration::from_secs(2);
const BETWEEN_SIGNS_OF_TYPING: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Keyboard {
    /// Whether the terminal reports key releases, so push-to-talk can be held.
    pub reports_releases: bool,
    pub talking: bool,
    talk_pressed: Option<Instant>,
    told_of_typing: Option<Instant>,
    /// When Ctrl-C was pressed, if it was the last key.
    interrupted: Option<Instant>,
}

impl Keyboard {
    /// The moment until which another Ctrl-C quits.
    pub fn quits_until(&self, now: Instant) -> Option<Instant> {
        self.interrupted.map(|at| at + SECOND_INTERRUPT).filter(|until| now < *until)
    }
}

impl View {
    pub fn key(&mut self, key: KeyEvent, now: Instant) -> Option<FromTerminal> {
        // Ctrl may come up before T does, so a held T counts with any modifiers.
        let held = self.keyboard.talking && self.keyboard.reports_releases && key.kind != KeyEventKind::Press;
        if held && matches!(key.code, KeyCode::Char('t' | 'T')) {
            return if key.kind == KeyEventKind::Release { self.end_talk().map(FromTerminal::Message) } else { None };
        }
        if key.kind == KeyEventKind::Release {
            return None;
        }
        let (code, control) = match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Char('j' | 'm'), true) => (KeyCode::Enter, false),
            other => other,
        };
        let acts_once = matches!((code, control), (KeyCode::Char('c' | 'd' | 'o' | 't'), true) | (KeyCode::Esc, _));
        if acts_once && key.kind == KeyEventKind::Repeat {
            return None;
        }
        if let Some(quitting) = &mut self.quitting {
            let choice = quitting.key(code, control);
            if choice.is_some() || code == KeyCode::Esc {
                self.quitting = None;
            }
            return choice;
        }
        let second_interrupt = self.keyboard.quits_until(now).is_some();
        self.keyboard.interrupted = None;
        let selected = self.selected.take();
        match (code, control) {
            (KeyCode::Char('c'), true) if second_interrupt => Some(FromTerminal::Leave),
            (KeyCode::Char('c'), true) => self.interrupt(now),
            (KeyCode::Char('d'), true) if self.editor.is_empty() => Some(FromTerminal::Quit),
            _ => self.key_for_room(key, (code, control), selected, now).map(FromTerminal::Message),
        }
    }

    fn key_for_room(
        &mut self,
        key: KeyEvent,
        meaning: (KeyCode, bool),
        selected: Option<usize>,
        now: Instant,
    ) -> Option<Message> {
        let has_microphone = self.status.microphone != Microphone::Absent;
        match meaning {
            (KeyCode::Char('o'), true) => return has_microphone.then_some(Message::Mute { on: None }),
            (KeyCode::Char('t'), true) if has_microphone || self.keyboard.talking => return self.talk_key(now),
            // Esc backs out of a selection first, as it would in any menu.
            (KeyCode::Esc, _) => return selected.is_none().then(|| Message::stop(&self.status)),
            (KeyCode::Tab, _) => self.select(selected, true, now),
            (KeyCode::BackTab, _) => self.select(selected, false, now),
            (KeyCode::Enter, _) if key.modifiers.intersects(KeyModifiers::ALT | KeyModifiers::SHIFT) => {
                self.editor.paste("\n", now);
            }
            (KeyCode::Enter, _) => return self.choice(selected).or_else(|| self.submit(now)),
            _ => self.editor.edit(key, now),
        }
        None
    }

    pub fn paste(&mut self, text: &str, now: Instant) {
        self.selected = None;
        self.editor.paste(text, now);
    }

    /// After a key that sent nothing else, so that a question does not lapse under the user's fingers.
    pub fn sign_of_typing(&mut self, now: Instant) -> Option<Message> {
        let is_due = self.keyboard.told_of_typing.is_none_or(|told| now >= told + BETWEEN_SIGNS_OF_TYPING);
        (is_due && (!self.editor.is_empty() || self.selected.is_some())).then(|| {
            self.keyboard.told_of_typing = Some(now);
            Message::Typing
        })
    }

    /// A release goes to whichever window has the focus, so a held key must not wait for it.
    pub fn focus_lost(&mut self) -> Option<Message> {
        if self.keyboard.reports_releases { self.end_talk() } else { None }
    }

    fn end_talk(&mut self) -> Option<Message> {
        std::mem::take(&mut self.keyboard.talking).then_some(Message::Talk { held: Some(false) })
    }

    fn talk_key(&mut self, now: Instant) -> Option<Message> {
        let keyboard = &mut self.keyboard;
        let previous = keyboard.talk_pressed.replace(now);
        // Without releases, a key that is held down looks like a run of presses.
        if !keyboard.reports_releases && previous.is_some_and(|at| now - at < KEY_REPEAT) {
            return None;
        }
        keyboard.talking = !keyboard.talking;
        Some(Message::Talk { held: Some(keyboard.talking) })
    }

    fn interrupt(&mut self, now: Instant) -> Option<FromTerminal> {
        self.keyboard.interrupted = Some(now);
        if !self.editor.is_empty() {
            self.editor.clear();
            return None;
        }
        // Hearing may be only noise in the room, and there is nothing in it to stop.
        let idle = matches!(self.status.activity, Activity::Listening | Activity::Hearing) && self.status.queued == 0;
        Some(if idle { FromTerminal::Quit } else { FromTerminal::Message(Message::stop(&self.status)) })
    }

    /// Only from an empty line: in the middle of one, Tab is a shell user's habit of completing a word.
    fn select(&mut self, selected: Option<usize>, forward: bool, now: Instant) {
        let count = self.question().map_or(0, |question| question.options.len());
        let noticed = self.asked.is_some_and(|at| now >= at + TIME_TO_NOTICE);
        if count > 0 && noticed && self.editor.is_empty() {
            self.selected = Some(match (selected, forward) {
                (None, true) => 0,
                (Some(index), true) => (index + 1) % count,
                (index, false) => (index.unwrap_or(0) + count - 1) % count,
            });
        }
    }

    fn submit(&mut self, now: Instant) -> Option<Message> {
        let began = self.editor.began()?;
        self.keyboard.told_of_typing = None;
        self.editor.submit(now - began, self.on_screen_since(began))
    }

    fn choice(&self, selected: Option<usize>) -> Option<Message> {
        let question = self.question()?;
        let option = question.options.get(selected?)?.id.clone();
        Some(Command::Choose { question: question.id.clone(), option }.into())
    }
}
