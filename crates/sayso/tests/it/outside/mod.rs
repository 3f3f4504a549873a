//! Pushes, research and smart progress, each against a service on loopback.

mod clients;
pub mod fake;
mod progress;
mod push;
mod real_research;
mod research;

use std::process::Stdio;

use crate::desk::{Desk, Session, eventually};
pub use push::ntfy_for;

fn chat_with(desk: &Desk, variables: &[(&str, &str)]) -> Session {
    let mut command = desk.command(&["chat"]);
    command.envs(variables.iter().copied());
    desk.start(command, Stdio::null())
}

/// Waits for an event of that type with these words in it.
fn shown(chat: &Session, kind: &str, words: &str) -> String {
    eventually(&format!("a {kind} with {words:?}"), || chat.texts(kind).into_iter().find(|text| text.contains(words)))
}
