//! A turn that Claude begins by itself, until one of ours takes it over or it ends.

use sayso_core::agent::TurnId;
use serde_json::Value;

use crate::driver::Outbox;

#[derive(Default)]
pub(super) struct Unprompted {
    /// The room has been told, and has not yet given it a turn.
    is_awake: bool,
    /// Its requests, which wait for that turn.
    held: Vec<Value>,
    /// What it has said. A message that stops at the model's limit goes on in the next.
    said: String,
}

impl Unprompted {
    pub fn wake(&mut self, origin: TurnId, out: &mut Outbox) {
        if !std::mem::replace(&mut self.is_awake, true) {
            out.woke(origin);
        }
    }

    pub fn hold(&mut self, request: Value) {
        self.held.push(request);
    }

    pub fn withdraw(&mut self, id: &str) {
        self.held.retain(|held| held["request_id"] != id);
    }

    pub fn add_words(&mut self, words: &str) {
        self.said.extend([if ends_sentence(&self.said) { "\n\n" } else { " " }, words]);
    }

    /// What it has said is whole.
    pub fn pass_on(&mut self, origin: TurnId, out: &mut Outbox) {
        out.remark(origin, &self.take_words());
    }

    pub fn take_words(&mut self) -> String {
        std::mem::take(&mut self.said)
    }

    pub fn rest(&mut self, out: &mut Outbox) {
        if self.held.is_empty() && std::mem::take(&mut self.is_awake) {
            out.rested();
        }
    }

    /// The requests that it has waiting. `None` if it is not at work.
    pub fn take_over(&mut self) -> Option<Vec<Value>> {
        std::mem::take(&mut self.is_awake).then(|| std::mem::take(&mut self.held))
    }
}

pub(super) fn ends_sentence(text: &str) -> bool {
    text.trim_end().ends_with(['.', '?', '!', ':', '`'])
}
