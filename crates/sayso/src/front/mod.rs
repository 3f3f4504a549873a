//! The front ends: the ways in which a person or an agent reaches a room.

pub mod discord;
pub(crate) mod hook;
pub(crate) mod mcp;
pub mod terminal;
pub(crate) mod web;
