//! `[dispatch]`: the entry gate, and this machine's layer of the routing table.

use sayso_core::dispatch::Gate;
use sayso_core::routing::Machine;
use serde::Deserialize;
use serde_json::{Map, Value};

/// The entries of the tables are checked as they are merged, where a bad one costs only itself.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dispatch {
    pub gate: Gate,
    pub ask: bool,
    delegate: bool,
    delegate_edits: bool,
    forbidden_models: Option<Vec<String>>,
    tiers: Map<String, Value>,
    phases: Map<String, Value>,
    skills: Map<String, Value>,
    agents: Map<String, Value>,
    natures: Map<String, Value>,
    complexity: Map<String, Value>,
}

impl Default for Dispatch {
    fn default() -> Self {
        let [tiers, phases, skills, agents, natures, complexity] = Default::default();
        let (gate, delegate, delegate_edits) = (Gate::Learn, false, false);
        Self {
            gate,
            ask: true,
            delegate,
            delegate_edits,
            forbidden_models: None,
            tiers,
            phases,
            skills,
            agents,
            natures,
            complexity,
        }
    }
}

impl Dispatch {
    pub fn machine(&self) -> Machine {
        let Self { ask, forbidden_models, tiers, phases, skills, agents, natures, complexity, .. } = self.clone();
        let tables = [
            ("tiers", tiers),
            ("phases", phases),
            ("skills", skills),
            ("agents", agents),
            ("natures", natures),
            ("complexity", complexity),
        ];
        let mut layer: Map<_, _> = tables.into_iter().map(|(name, table)| (name.to_owned(), table.into())).collect();
        layer.insert("ask".to_owned(), ask.into());
        layer.insert("delegate".to_owned(), self.delegate.into());
        layer.insert("delegate_edits".to_owned(), self.delegate_edits.into());
        layer.extend(forbidden_models.map(|models| ("forbidden_models".to_owned(), models.into())));
        Machine(layer)
    }
}
