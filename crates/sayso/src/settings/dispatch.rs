//! `[dispatch]`: the entry gate, and this machine's layer of the routing table.

use sayso_core::dispatch::Gate;
use sayso_core::routing::Machine;
use serde::Deserialize;
use serde_json::{Map, Value};

/// The entries of the four tables are checked as they are merged, where a bad one costs only itself.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dispatch {
    pub gate: Gate,
    pub ask: bool,
    forbidden_models: Option<Vec<String>>,
    tiers: Map<String, Value>,
    phases: Map<String, Value>,
    skills: Map<String, Value>,
    agents: Map<String, Value>,
}

impl Default for Dispatch {
    fn default() -> Self {
        let [tiers, phases, skills, agents] = Default::default();
        Self { gate: Gate::Learn, ask: true, forbidden_models: None, tiers, phases, skills, agents }
    }
}

impl Dispatch {
    pub fn machine(&self) -> Machine {
        let Self { ask, forbidden_models, tiers, phases, skills, agents, .. } = self.clone();
        let tables = [("tiers", tiers), ("phases", phases), ("skills", skills), ("agents", agents)];
        let mut layer: Map<_, _> = tables.into_iter().map(|(name, table)| (name.to_owned(), table.into())).collect();
        layer.insert("ask".to_owned(), ask.into());
        layer.extend(forbidden_models.map(|models| ("forbidden_models".to_owned(), models.into())));
        Machine(layer)
    }
}
