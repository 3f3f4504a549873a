//! The conversation as a function: state, an input and the time go in, effects come out.
//!
//! Nothing here does I/O, starts a thread or reads a clock, so every test is a dialogue.

pub mod agent;
pub mod changes;
pub mod command;
mod context;
pub mod dispatch;
pub mod effect;
pub mod env_file;
pub mod event;
pub mod explain;
mod floor;
pub mod grammar;
pub mod hidden;
pub mod input;
mod inquiry;
pub mod language;
pub mod lookup;
pub mod memory;
mod notices;
mod output;
pub mod outside;
mod pattern;
pub mod permission;
pub mod plan;
pub mod plugin;
pub mod protocol;
mod pushes;
mod question;
pub mod recognizer_offer;
pub mod research;
pub mod room;
mod route_commands;
pub mod routing;
pub mod secrets;
mod setup;
pub mod side;
pub mod speakable;
pub mod specialist;
mod task;
pub mod team;
pub mod time;
pub mod visit;
mod visitors;
mod voice_choice;
pub mod voices;
pub mod word_list;
