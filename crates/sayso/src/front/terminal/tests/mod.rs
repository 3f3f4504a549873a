//! The live view runs here against a terminal emulator, which is fed the very bytes that a terminal would get.

mod keys;
mod lines;
mod screen;
mod tasks;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Size;
use sayso_core::event::{Activity, Choice, Event, Live, Microphone, QuestionKind, Status};
use sayso_core::protocol::{Message, OnScreen, Record, Update};

use super::area::Area;
use super::screen::Screen;
use super::view::View;
use crate::protocol::background::FromTerminal;

struct Desk {
    view: View,
    screen: Screen,
    terminal: vt100::Parser,
    size: Size,
    now: Instant,
}

impl Desk {
    fn new(width: u16, height: u16) -> Self {
        let mut desk = Self {
            view: View::default(),
            screen: Screen::default(),
            terminal: vt100::Parser::new(height.try_into().unwrap(), width.try_into().unwrap(), 0),
            size: Size::new(width, height),
            now: Instant::now(),
        };
        desk.show([Update::CaughtUp, status(Activity::Listening, Microphone::Open)]);
        desk
    }

    /// Returns how many bytes were written.
    fn show(&mut self, updates: impl IntoIterator<Item = Update>) -> usize {
        let mut written = 0;
        for update in updates {
            self.view.update(update, self.size.width.into(), self.now);
            written += self.paint();
        }
        written
    }

    fn paint(&mut self) -> usize {
        let area = Area::of(&self.view, self.size, self.now);
        let bytes = self.screen.paint(&self.view.scrollback.take_finished(), area, self.size).unwrap();
        self.terminal.process(&bytes);
        bytes.len()
    }

    /// What the key says to the room.
    fn press(&mut self, key: impl Into<KeyEvent>) -> Option<Message> {
        self.press_any(key).map(|pressed| match pressed {
            FromTerminal::Message(message) => message,
            other => panic!("{other:?} is not for the room"),
        })
    }

    fn press_any(&mut self, key: impl Into<KeyEvent>) -> Option<FromTerminal> {
        let control = self.view.key(key.into(), self.now);
        self.paint();
        control
    }

    fn type_in(&mut self, text: &str) {
        text.chars().for_each(|character| assert_eq!(self.press(KeyCode::Char(character)), None));
    }

    fn wait(&mut self, milliseconds: u64) {
        self.now += Duration::from_millis(milliseconds);
    }

    fn text(&self) -> String {
        let rows: Vec<_> = self.terminal.screen().rows(0, self.size.width).collect();
        rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>().join("\n").trim().to_owned()
    }
}

fn event(event: Event) -> Update {
    Update::Event(Arc::new(Record { seq: 0, turn: None, task: None, event, json: String::new() }))
}

fn ctrl(character: char) -> KeyEvent {
    KeyEvent::new(KeyCode::Char(character), KeyModifiers::CONTROL)
}

fn status(activity: Activity, microphone: Microphone) -> Update {
    let (model, project) = (Some("opus".into()), Some("shop".into()));
    Update::Live(Live::Status(
        Status { activity, microphone, agent: "Claude".into(), model, project, ..Status::default() }.into(),
    ))
}

fn delta(text: &str) -> Update {
    Update::Live(Live::Reply { agent: "Claude".into(), delta: text.into() })
}

fn answer(text: &str) -> Update {
    event(Event::Answer { agent: "Claude".into(), text: text.into() })
}

fn permission(id: &str, detail: &str) -> Update {
    let options = [("yes", "Yes"), ("task", "Yes, for this task"), ("always", "Always"), ("no", "No")];
    event(Event::Question {
        id: id.into(),
        kind: QuestionKind::Permission,
        text: "Claude wants to go ahead. Allow it?".into(),
        options: options.map(|(id, label)| Choice { id: id.into(), label: label.into() }).into(),
        detail: Some(detail.into()),
    })
}

fn resolved(id: &str, outcome: &str) -> Update {
    event(Event::Resolved { id: id.into(), outcome: outcome.into() })
}

/// A turn with every kind of event in it.
fn whole_turn() -> Vec<Update> {
    use sayso_core::agent::Usage;
    use sayso_core::event::{Source, ToolState};
    let tool = |id: &str, summary: &str, status| {
        event(Event::Tool { agent: "Claude".into(), id: id.into(), summary: summary.into(), status })
    };
    let reply = "The parser dropped the last token of every line, so two tests failed.\n\n```\nlet end = len;\n```\n";
    let usage = Usage { input_tokens: 1200, output_tokens: 80, cost_usd: Some(0.0214), context: None };
    let mut updates = vec![
        event(Event::Heard { text: "run the tests and fix what fails".into() }),
        event(Event::Plan { steps: vec!["Run the tests".into(), "Fix them".into()] }),
        delta("Let me look."),
        tool("1", "cargo test", ToolState::Started),
        tool("1", "cargo test", ToolState::Failed),
        permission("q1", "--- src/lib.rs\n@@ -1 +1 @@\n-let end = len - 1;\n+let end = len;"),
        event(Event::Say { text: "Allow it?".into(), source: Source::Question }),
        resolved("q1", "task"),
        tool("2", "edit src/lib.rs", ToolState::Started),
        tool("2", "edit src/lib.rs", ToolState::Done),
        delta("\n\n"),
    ];
    updates.extend(reply.split_inclusive(' ').map(delta));
    updates.extend([
        answer(&format!("Let me look.\n\n{reply}")),
        event(Event::Usage { agent: "Claude".into(), model: Some("opus".into()), usage }),
        event(Event::Say { text: "One request is queued.".into(), source: Source::Notice }),
        event(Event::Error { message: "Codex is signed out. Run `codex login`.".into() }),
        event(Event::Idle),
    ]);
    updates
}
