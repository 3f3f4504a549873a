//! The `sayso` program: settings, the store, and the loop that carries out a room's effects.

pub mod front;
pub mod terminal;
