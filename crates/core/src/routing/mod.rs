//! Which model and effort a piece of work runs on: the routing table, the edits to it, and the one resolver.

mod document;
mod drift;
mod edit;
mod effort;
mod models;
mod overview;
mod repo_key;
mod resolve;
mod runtime;
mod show;
mod staffing;
mod table;

pub use document::{Document, MAX_BYTES, STARTER};
pub use drift::{Drift, drift};
pub use edit::{Edit, Forget, Scope};
pub use overview::Overview;
pub use repo_key::repo_key;
pub use resolve::{Refusal, Route, Want, resolve};
pub use show::{show, show_pending};
pub use staffing::{Duty, Terms, Work, is_stand_in_verifier};
pub use table::{Definition, Layer, Machine, Table};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum RowKind {
    Skill,
    Specialist,
}

impl RowKind {
    pub const ALL: [Self; 2] = [Self::Skill, Self::Specialist];

    /// The key that holds these rows, in every layer.
    fn section(self) -> &'static str {
        match self {
            Self::Skill => "skills",
            Self::Specialist => "agents",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct RowKey {
    pub kind: RowKind,
    pub name: String,
}

impl RowKey {
    pub fn skill(name: &str) -> Self {
        Self { kind: RowKind::Skill, name: name.to_owned() }
    }

    pub fn specialist(name: &str) -> Self {
        Self { kind: RowKind::Specialist, name: name.to_owned() }
    }
}

impl std::fmt::Display for RowKey {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.kind {
            RowKind::Skill => write!(formatter, "skill {}", self.name),
            RowKind::Specialist => write!(formatter, "specialist {}", self.name),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    pub phase: String,
    /// The user has endorsed this phase, so there is nothing to ask.
    pub decided: bool,
}

/// Why a routing file cannot be used or an edit cannot be made, in words for the user.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invalid(String);

impl std::fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Invalid {}
