//! The core through its public API.

mod grammar;
mod patches;
mod permission;
mod plugin;
mod room;
mod routing;
mod secrets;
mod speakable;
mod specialist;
mod table;
mod team_replies;
