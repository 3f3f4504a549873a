//! The room, tested as dialogues. `dialogue.rs` explains the notation.

mod answers;
mod background;
mod changes;
mod corrections;
mod dialogue;
mod dispatch;
mod during_work;
mod explain;
mod failures;
mod host;
mod invariants;
mod listening;
mod memory;
mod outside;
mod partly_heard;
mod plans;
mod presence;
mod routing;
mod say_so;
mod secrets;
mod stage;
mod team;
mod visits;
mod voices;
