//! English.

pub(crate) mod actions;
pub(crate) mod phrases;
mod phrases_commands;
mod phrases_plan;
mod phrases_replies;
pub(crate) mod speech;
