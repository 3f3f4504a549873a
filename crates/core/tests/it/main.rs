//! The core through its public API.

mod grammar;
mod permission;
mod secrets;
mod speakable;
mod table;
