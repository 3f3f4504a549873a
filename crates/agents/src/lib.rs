//! Drives coding agents. Every protocol comes out as the same reports.
//!
//! A [`Roster`] knows the agents and opens a [`Conversation`] with one. The conversation owns everything that does
//! not depend on the protocol: starting, resuming, cancelling, and what the agent is told. Below it, one driver per
//! protocol translates, and the process layer sees to it that nothing outlives us.

mod action;
mod catalog;
mod conversation;
mod disk;
mod driver;
mod environment;
mod failure;
mod guard;
mod lookup;
#[cfg(test)]
#[path = "../../../fuzz/mangle.rs"]
mod mangle;
mod process;
mod project_hooks;
mod roster;
mod settings;

pub use conversation::{Conversation, McpServer, Open, Resume};
pub use disk::{RealDisk, UndoRecord};
pub use driver::stray_transcripts;
pub use environment::Environment;
pub use process::{Finished, is_ancestor, is_of_other_agent, run_helper_if_asked, run_shell};
pub use project_hooks::project_hooks;
pub use roster::{Roster, RosterError, STARTED_BY_US};
pub use settings::{AgentSettings, Protocol};
