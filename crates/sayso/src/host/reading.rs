//! Tells a front end what some words would be to the room, without acting on them.

use sayso_core::grammar::{self, Names, TaskScene};

use super::Host;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// One of sayso's own phrases, with none of the user's free text in it.
    SetPhrase,
    /// A command around free text, such as "ask Codex why it fails", or words that only the room itself can place.
    DirectedRequest,
    Other,
}

impl Host {
    pub(super) fn reading_of(&self, words: &str) -> Reading {
        if self.room.is_set_phrase(words) {
            return Reading::SetPhrase;
        }
        let agents = &self.with.roster.profiles(&self.lease.room.directory);
        let is_command = !self.room.expects_nothing()
            || grammar::task_command(words, agents, &TaskScene::default()).is_some()
            || grammar::command(words, &Names { agents, ..Names::default() }).is_some();
        if is_command { Reading::DirectedRequest } else { Reading::Other }
    }
}
