//! Teams and delegates.

mod checks;
pub mod delegates;
mod endings;
mod resuming;
mod seats;
mod talk;
mod tree;

use sayso_core::memory::Memory;
use sayso_core::room::Setup;
pub use tree::Tree;

use super::dialogue::play;
use super::stage::{Stage, TEXT, setup};

/// A project whose check command has been approved.
pub fn ready(setup: Setup) -> Stage {
    let mut stage = Stage::new(setup, Memory::default());
    stage.host.tree.command = Some("make test".into());
    stage
}

fn team(script: &str) -> Stage {
    let mut stage = ready(setup(TEXT));
    play(&mut stage, script);
    stage
}

const DEVELOPING: &str = "> /team add a logout button\n< answers Acceptance: it logs out.";
const VERIFYING: &str = "> /team add a logout button\n< answers Acceptance: it logs out.\n< answers I added it.";
