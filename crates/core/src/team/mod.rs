//! An architect, a developer and an independent verifier, who take turns on a board.

mod board;
mod delivery;
mod host;
mod patch;
pub mod reply;
mod run;

pub use board::{Ending, Entry, EntryKind, Member};
pub use delivery::Delivery;
pub use host::{Check, Exit, Job, News, Setback};
pub use patch::Patch;
pub use run::{Limits, Run, Step};
