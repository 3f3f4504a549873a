//! Listening and speaking, on this machine. Knows nothing of agents or rooms.

mod error;
mod http;
mod language;
mod models;
mod scheduler;

pub use error::Error;
pub use language::Language;
pub use models::{Download, Models};
pub use scheduler::{Cancel, Priority, Scheduler, Slot};

/// Audio between the parts is mono `f32` at this rate, unless it carries its own.
pub const RATE: u32 = 16_000;
