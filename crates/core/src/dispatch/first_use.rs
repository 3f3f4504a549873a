//! The first-use dialog, for a room and for the plugin alike: keep the route, or pick another phase and its scope.

use serde::{Deserialize, Serialize};

use std::collections::BTreeSet;

use super::Gate;
use crate::routing::{Edit, RowKey, Scope, Table};
use crate::specialist::{Specialist, suggested_phase};

/// How many first-use questions one run asks while the gate learns.
const QUESTIONS_PER_RUN: usize = 3;

/// What one run has asked, and what it does not ask about again.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FirstUses {
    put_off: BTreeSet<RowKey>,
    put_off_phases: BTreeSet<String>,
    questions_asked: usize,
}

/// A row on its phase, or with no row a phase itself, that the user has yet to endorse.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FirstUse {
    pub row: Option<RowKey>,
    pub phase: String,
}

/// Any answer but "later".
#[derive(Debug)]
pub(crate) enum Pick {
    Keep,
    /// With its scope, once that has been asked.
    Phase(String, Option<Scope>),
}

#[derive(Debug)]
pub(crate) enum Next {
    /// Ask whether this phase holds everywhere, or in this project.
    AskScope(String),
    Write(Vec<Edit>),
    /// There is no row to change, so this phase holds for the work in hand alone.
    Once(String),
}

impl FirstUses {
    pub fn may_ask(&self, table: &Table, gate: Gate) -> bool {
        table.may_ask() && (gate != Gate::Learn || self.questions_asked < QUESTIONS_PER_RUN)
    }

    pub fn is_row_undecided(&self, row: &RowKey, table: &Table) -> bool {
        table.row(row).is_none_or(|row| !row.decided) && !self.is_put_off(row)
    }

    pub fn is_phase_undecided(&self, phase: &str, table: &Table) -> bool {
        !table.phase_decided(phase) && !self.put_off_phases.contains(phase)
    }

    pub fn is_put_off(&self, row: &RowKey) -> bool {
        self.put_off.contains(row)
    }

    pub fn rows_put_off(&self) -> Vec<RowKey> {
        self.put_off.iter().cloned().collect()
    }

    pub fn count_question(&mut self) {
        self.questions_asked += 1;
    }

    pub fn put_off_row(&mut self, row: RowKey) {
        self.put_off.insert(row);
    }

    pub fn put_off_phase(&mut self, phase: String) {
        self.put_off_phases.insert(phase);
    }
}

impl FirstUse {
    /// `holder` is the row's specialist or skill.
    pub fn after(&self, pick: Pick, table: &Table, holder: Option<&Specialist>) -> Next {
        match (pick, self.row.clone()) {
            (Pick::Keep, row) => Next::Write(vec![Edit::Keep { row, phase: self.phase.clone() }]),
            (Pick::Phase(to, _), None) => Next::Once(to),
            (Pick::Phase(to, None), Some(_)) if table.has_repo_key() => Next::AskScope(to),
            (Pick::Phase(to, scope), Some(row)) => {
                let scope = scope.unwrap_or(Scope::Everywhere);
                // With no row to confirm, every other project would ask again.
                let base = holder.filter(|_| scope == Scope::Project && table.row(&row).is_none());
                let base = base.map(|it| Edit::Keep { row: Some(row.clone()), phase: suggested_phase(it).to_owned() });
                Next::Write(base.into_iter().chain([Edit::Change { row, to, scope }]).collect())
            }
        }
    }
}
