//! The table as data, for a front end that draws it.

use serde::Serialize;

use super::table::RunsOn;
use super::{Layer, RowKind, Table};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Overview {
    pub phases: Vec<PhaseOverview>,
    pub rows: Vec<RowOverview>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PhaseOverview {
    pub name: String,
    pub tier: Option<String>,
    /// What the agent in question would try, best first.
    pub models: Vec<String>,
    pub effort: Option<String>,
    pub decided: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RowOverview {
    pub name: String,
    pub is_skill: bool,
    pub phase: String,
    pub decided: bool,
    pub this_project: bool,
    pub this_machine: bool,
}

impl Table {
    pub fn overview(&self, agent: &str) -> Overview {
        let phases = self.phases.iter().map(|phase| PhaseOverview {
            name: phase.name.clone(),
            tier: match &phase.runs_on {
                Some(RunsOn::Tier(tier)) => Some(tier.clone()),
                _ => None,
            },
            models: phase.runs_on.iter().flat_map(|runs_on| self.preferences(runs_on, agent)).cloned().collect(),
            effort: phase.effort.clone(),
            decided: self.phase_decided(&phase.name),
        });
        let rows = self.rows.iter().map(|(key, (phase, layer))| RowOverview {
            name: key.name.clone(),
            is_skill: key.kind == RowKind::Skill,
            phase: phase.clone(),
            decided: self.row(key).is_some_and(|row| row.decided),
            this_project: *layer == Layer::Project,
            this_machine: *layer == Layer::Machine,
        });
        Overview { phases: phases.collect(), rows: rows.collect() }
    }
}
