//! The terminal front end: a live view for a person, plain lines for everything else.

mod area;
mod editor;
mod keyboard;
mod lines;
mod live;
mod modes;
mod plain;
pub(crate) mod prompt;
mod quitting;
mod screen;
mod scrollback;
mod tasks;
#[cfg(test)]
mod tests;
mod text;
mod transcript;
mod view;
mod wording;

pub use lines::{read_lines, read_to_end};
pub use live::{News, run_live};
pub use plain::Plain;
pub use wording::Wording;
