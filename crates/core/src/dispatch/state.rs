//! What all tasks share of dispatch: the routing table, the roster, pinned models and rate limits.

use super::first_use::FirstUses;
use std::collections::BTreeMap;

use super::{DOWN_FOR, Gate};
use crate::agent::Model;
use crate::grammar::Cast;
use crate::language::Language;
use crate::memory::{Request, TaskId};
use crate::routing::{Edit, Table};
use crate::specialist::{Specialist, spoken_name};
use crate::time::Time;

#[derive(Debug, Default)]
pub(crate) struct DispatchState {
    gate: Gate,
    table: Table,
    roster: Vec<Specialist>,
    /// The ids and names of the models that each task's agents offer.
    models: BTreeMap<TaskId, Vec<String>>,
    cast: Cast,
    first_uses: FirstUses,
    /// "/route on" or "off", for this run.
    enabled: Option<bool>,
    /// The id of the model that each agent stays on.
    pinned: BTreeMap<String, String>,
    /// Rate-limited models, and until when.
    down: Vec<(String, Time)>,
}

impl DispatchState {
    pub fn new(gate: Gate) -> Self {
        Self { gate, ..Self::default() }
    }

    /// Takes over what holds for the whole run.
    pub fn inherit(&mut self, left: Self) {
        let pinned = std::mem::take(&mut self.pinned).into_iter().chain(left.pinned).collect();
        *self = Self { gate: self.gate, models: BTreeMap::new(), pinned, ..left };
    }

    pub fn gate(&self) -> Gate {
        self.gate
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn roster(&self) -> &[Specialist] {
        &self.roster
    }

    pub fn cast(&self) -> &Cast {
        &self.cast
    }

    pub fn first_uses(&self) -> &FirstUses {
        &self.first_uses
    }

    pub fn first_uses_mut(&mut self) -> &mut FirstUses {
        &mut self.first_uses
    }

    pub fn set_roster(&mut self, roster: Vec<Specialist>) {
        self.roster = roster;
        self.recast();
    }

    pub fn set_table(&mut self, table: Table) {
        self.table = match self.enabled {
            Some(enabled) => table.after(&Edit::Enabled(enabled)),
            None => table,
        };
        self.recast();
    }

    pub fn set_enabled(&mut self, enabled: bool) {
        self.enabled = Some(enabled);
        self.set_table(self.table.clone());
    }

    pub fn set_models<'a>(&mut self, task: TaskId, offered: impl IntoIterator<Item = &'a Model>) {
        let names = offered.into_iter().flat_map(|model| [model.id.clone(), model.name.clone()]);
        self.models.insert(task, names.collect());
        self.recast();
    }

    pub fn forget_models(&mut self, task: TaskId) {
        self.models.remove(&task);
    }

    fn recast(&mut self) {
        let models = self.models.values().flatten().chain(self.table.forbidden_models());
        self.cast = Cast::new(&self.roster, &self.table.phases(), models.map(String::as_str));
    }

    pub fn pinned(&self, agent: &str) -> Option<&str> {
        self.pinned.get(agent).map(String::as_str)
    }

    pub fn pins(&self) -> &BTreeMap<String, String> {
        &self.pinned
    }

    /// `None` gives the choice back to the table.
    pub fn pin(&mut self, agent: &str, model: Option<String>) {
        match model {
            Some(model) => self.pinned.insert(agent.to_owned(), model),
            None => self.pinned.remove(agent),
        };
    }

    pub fn note_rate_limit(&mut self, model: String, now: Time) {
        self.down.retain(|(_, until)| now < *until);
        self.down.push((model, now + DOWN_FOR));
    }

    /// The models that are being stepped past.
    pub fn models_down(&self, now: Time) -> Vec<String> {
        self.down.iter().filter(|(_, until)| now < *until).map(|(model, _)| model.clone()).collect()
    }

    pub fn holder(&self, request: &Request) -> Option<&Specialist> {
        request.assignment.holder(&self.roster)
    }

    pub fn phase_of(&self, request: &Request) -> Option<String> {
        request.assignment.phase_in(&self.table, &self.roster)
    }

    pub fn specialist_aloud(&self, name: &str, language: Language) -> String {
        let found = self.roster.iter().find(|one| one.name == name);
        found.map_or_else(|| name.to_owned(), |one| spoken_name(one, language))
    }
}
