//! English.

pub(crate) mod actions;
pub(crate) mod phrases;
mod phrases_commands;
pub(crate) mod phrases_dispatch;
mod phrases_kinds;
mod phrases_outside;
mod phrases_plan;
mod phrases_replies;
mod phrases_voices;
pub(crate) mod sentences;
pub(crate) mod speech;
