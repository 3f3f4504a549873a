//! Services outside the process: pushes, search, progress summaries, voice engines and model downloads.

pub mod downloads;
mod exchange;
pub mod progress;
pub mod push;
pub mod research;
pub mod voices;
