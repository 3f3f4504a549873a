//! The conversation as a function: state, an input and the time go in, effects come out.
//!
//! Nothing here does I/O, starts a thread or reads a clock, so every test is a dialogue.

pub mod agent;
pub mod event;
pub mod grammar;
pub mod language;
mod pattern;
pub mod permission;
pub mod routing;
pub mod secrets;
pub mod speakable;
pub mod specialist;
