//! The terminal front end: a live view for a person, plain lines for everything else.

mod area;
mod editor;
mod keyboard;
mod lines;
mod live;
mod modes;
mod plain;
pub(crate) mod prompt;
mod screen;
mod scrollback;
#[cfg(test)]
mod tests;
mod text;
mod transcript;
mod view;

pub use lines::{read_lines, read_to_end};
pub use live::run_live;
pub use plain::Plain;
