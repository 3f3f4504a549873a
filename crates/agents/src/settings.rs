//! What the user may say about an agent in `config.toml`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// The Agent Client Protocol, version 1.
    Acp,
    /// Claude Code's stream-json.
    Claude,
    /// `codex app-server`.
    Codex,
    /// One process per turn, whose output is the answer.
    Command,
}

/// One `[agents.NAME]` table. It overrides a built-in agent or defines a new one.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AgentSettings {
    pub protocol: Option<Protocol>,
    /// The program and its arguments. No shell reads them.
    pub command: Option<Vec<String>>,
    pub label: Option<String>,
    /// Added to the built-in ones.
    pub aliases: Vec<String>,
    /// Used for prompts that name none.
    pub model: Option<String>,
    pub effort: Option<String>,
    pub env: BTreeMap<String, String>,
    /// For [`Protocol::Command`]: added when a model is chosen, with `{model}` replaced.
    pub model_args: Option<Vec<String>>,
    /// For [`Protocol::Command`]: added when an effort is chosen, with `{effort}` replaced.
    pub effort_args: Option<Vec<String>>,
    /// For [`Protocol::Command`]: added to make a turn read-only. Without them the agent is given no such turn.
    pub read_only_args: Option<Vec<String>>,
}
