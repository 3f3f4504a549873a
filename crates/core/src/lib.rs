//! The conversation as a function: state, an input and the time go in, effects come out.
//!
//! Nothing here does I/O, starts a thread or reads a clock, so every test is a dialogue.

pub mod agent;
mod attention;
mod background;
mod backlog;
pub mod changes;
mod conversations;
pub mod dispatch;
pub mod effect;
pub mod env_file;
pub mod event;
pub mod grammar;
mod handoff;
pub mod hidden;
pub mod input;
pub mod language;
pub mod memory;
mod narrator;
pub mod outside;
mod pattern;
pub mod permission;
pub mod plan;
pub mod plugin;
pub mod protocol;
mod question;
pub mod research;
pub mod room;
pub mod routing;
pub mod secrets;
pub mod speakable;
pub mod specialist;
pub mod team;
pub mod time;
mod turn;
pub mod visit;
pub mod voices;
pub mod word_list;
