//! The core through its public API.

mod grammar;
mod permission;
mod routing;
mod secrets;
mod speakable;
mod table;
