//! An architect, a developer and an independent verifier, who take turns on a board.

mod board;

pub use board::{Ending, Entry, EntryKind, Member};
