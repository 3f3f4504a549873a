//! The layers, merged: built-in phases, the file, the file's entry for this repository, then this machine.

use std::collections::BTreeMap;

use serde_json::Value;

use super::document::{self, Document, Object};
use super::runtime::Runtimes;
use super::{Edit, Invalid, Row, RowKey, RowKind, effort, models};
use crate::agent::Model;

/// In a tier, the list for agents that have none of their own.
pub(super) const ANY_AGENT: &str = "*";

#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    pub(super) file: Document,
    pub(super) repo_key: Option<String>,
    machine: Machine,
    readable: bool,
    /// Tier, then agent, then models in order of preference.
    pub(super) tiers: BTreeMap<String, BTreeMap<String, Vec<String>>>,
    pub(super) phases: Vec<Phase>,
    pub(super) rows: BTreeMap<RowKey, (String, Layer)>,
    pub(super) runtimes: Runtimes,
    forbidden: Vec<String>,
    problems: Vec<String>,
}

/// What `[dispatch]` in `config.toml` says, with the keys that the file has.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Machine(pub serde_json::Map<String, Value>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    BuiltIn,
    File,
    Project,
    Machine,
}

/// All that decides what a phase runs on, for telling whether that has changed.
#[derive(Debug, PartialEq)]
pub struct Definition {
    runs_on: Option<RunsOn>,
    effort: Option<String>,
    models: Option<BTreeMap<String, Vec<String>>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Phase {
    pub name: String,
    pub runs_on: Option<RunsOn>,
    pub effort: Option<String>,
    pub about: String,
    pub layer: Layer,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum RunsOn {
    Tier(String),
    Model(String),
}

impl Default for Table {
    fn default() -> Self {
        Self::new(Document::starter(), None, Machine::default())
    }
}

impl Table {
    pub fn new(file: Document, repo_key: Option<String>, machine: Machine) -> Self {
        let mut table = Self {
            file: file.clone(),
            repo_key: repo_key.clone(),
            machine: machine.clone(),
            readable: true,
            tiers: BTreeMap::new(),
            phases: Vec::new(),
            rows: BTreeMap::new(),
            runtimes: Runtimes::default(),
            forbidden: Vec::new(),
            problems: Vec::new(),
        };
        let starter = Document::starter();
        let layers = [(Layer::BuiltIn, &starter.0), (Layer::File, &file.0), (Layer::Machine, &machine.0)];
        table.merge(&layers, "tiers", Self::add_tier);
        table.merge(&layers, "phases", Self::add_phase);
        table.merge(&layers, "natures", |table, layer, name, value| {
            table.runtimes.add_nature(name, value, layer == Layer::BuiltIn)
        });
        table.merge(&layers, "complexity", |table, _, name, value| table.runtimes.add_level(name, value));
        let forbidden = layers.iter().rev().find_map(|(_, layer)| document::names(layer.get("forbidden_models")?));
        table.forbidden = forbidden.unwrap_or_default();

        let project = repo_key.and_then(|key| file.get(&["projects", &key]));
        if project.is_some_and(|project| !project.is_object()) {
            table.problems.push(format!("{}: it must be an object, so it is ignored", Layer::Project));
        }
        let nothing = Object::new();
        let project = project.and_then(Value::as_object).unwrap_or(&nothing);
        let layers = [(Layer::File, &file.0), (Layer::Project, project), (Layer::Machine, &machine.0)];
        for kind in RowKind::ALL {
            table.merge(&layers, kind.section(), |table, layer, name, value| {
                table.add_row(layer, RowKey { kind, name: name.to_owned() }, value)
            });
        }
        table
    }

    /// The same routes, while the file cannot be read and so no answer could be recorded.
    pub fn while_unreadable(self) -> Self {
        Self { readable: false, ..self }
    }

    /// The same file and machine, seen from another repository.
    pub fn in_repository(&self, repo_key: Option<String>) -> Self {
        Self { readable: self.readable, ..Self::new(self.file.clone(), repo_key, self.machine.clone()) }
    }

    /// As it will be once `edit` is written, so that a choice applies at once. Unchanged if it would be refused.
    pub fn after(&self, edit: &Edit) -> Self {
        let file = self.edited(edit).unwrap_or_else(|_| self.file.clone());
        Self { readable: self.readable, ..Self::new(file, self.repo_key.clone(), self.machine.clone()) }
    }

    pub fn row(&self, key: &RowKey) -> Option<Row> {
        let (phase, layer) = self.rows.get(key)?;
        // Comparing the phase means that a row edited by hand is asked about again.
        let confirmed = self.file.text(&["confirmed", key.kind.section(), &key.name]) == Some(phase);
        Some(Row { phase: phase.clone(), decided: confirmed || *layer != Layer::File })
    }

    pub fn layer_of(&self, key: &RowKey) -> Option<Layer> {
        self.rows.get(key).map(|(_, layer)| *layer)
    }

    pub fn phases(&self) -> Vec<&str> {
        self.phases.iter().map(|phase| phase.name.as_str()).collect()
    }

    /// The phase that a model means by `name`, or what to tell the model.
    pub fn declared_phase(&self, name: &str) -> Result<&str, String> {
        if !self.enabled() {
            return Err("Routing is off. Carry on as you are.".to_owned());
        }
        let found = self.phases().into_iter().find(|phase| phase.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| format!("There is no such phase. The phases are {}.", self.phases().join(", ")))
    }

    /// What a model is told about the `route` tool.
    pub fn route_tool_description(&self) -> String {
        let phases: String = self.phases.iter().map(|phase| format!("\n- {}: {}", phase.name, phase.about)).collect();
        format!(
            "Declare the kind of work that your next step is, so that it runs on the model and effort that the user \
             has chosen for such work. Call it alone, and only when the kind of work changes for a longer stretch. \
             It changes no setting. The phases:{phases}"
        )
    }

    pub fn phase_decided(&self, phase: &str) -> bool {
        self.file.text(&["confirmed", "phases", phase]) == Some(phase)
            || self.phase(phase).is_some_and(|phase| phase.layer == Layer::Machine)
    }

    /// When off, rows and phases choose nothing. A named model and `forbidden_models` still hold.
    pub fn enabled(&self) -> bool {
        self.file.0.get("enabled") != Some(&Value::Bool(false))
    }

    /// Whether a task's nature may send it to another agent. Only this machine's settings can say so.
    pub fn delegates(&self) -> bool {
        self.machine.0.get("delegate") == Some(&Value::Bool(true))
    }

    pub(super) fn delegate_edits(&self) -> bool {
        self.machine.0.get("delegate_edits") == Some(&Value::Bool(true))
    }

    /// Whether the row is still as the first start wrote it, and so says nothing of what the user wants.
    pub fn is_untouched(&self, key: &RowKey) -> bool {
        let starter = Document::starter();
        let first = starter.text(&[key.kind.section(), &key.name]);
        self.row(key).is_some_and(|row| !row.decided && first == Some(&row.phase))
    }

    pub fn may_ask(&self) -> bool {
        self.why_not_ask().is_none()
    }

    pub fn why_not_ask(&self) -> Option<&'static str> {
        let silent = |layer: &Object| layer.get("ask") == Some(&Value::Bool(false));
        let reasons = [
            (!self.readable, "routing.json cannot be read"),
            (!self.enabled(), "routing is off"),
            (silent(&self.machine.0), "ask is false in config.toml"),
            (silent(&self.file.0), "ask is false in routing.json"),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }

    pub fn has_repo_key(&self) -> bool {
        self.repo_key.is_some()
    }

    /// The rows that their first use will ask about.
    pub fn pending(&self) -> Vec<RowKey> {
        self.rows.keys().filter(|key| self.row(key).is_some_and(|row| !row.decided)).cloned().collect()
    }

    pub fn forbidden_models(&self) -> &[String] {
        &self.forbidden
    }

    /// The entries that were left out, and why.
    pub fn problems(&self) -> &[String] {
        &self.problems
    }

    pub(crate) fn forbids(&self, model: &Model) -> bool {
        self.forbidden.iter().any(|name| models::is_called(model, name))
    }

    pub fn definition(&self, phase: &str) -> Option<Definition> {
        let Phase { runs_on, effort, .. } = self.phase(phase)?;
        let models = match runs_on {
            Some(RunsOn::Tier(tier)) => self.tiers.get(tier).cloned(),
            _ => None,
        };
        Some(Definition { runs_on: runs_on.clone(), effort: effort.clone(), models })
    }

    pub(super) fn phase(&self, name: &str) -> Option<&Phase> {
        self.phases.iter().find(|phase| phase.name == name)
    }

    pub(super) fn known_phase(&self, name: &str) -> Result<&Phase, Invalid> {
        let unknown = || Invalid(format!("there is no phase {name:?}. The phases are {}", self.phases().join(", ")));
        self.phase(name).ok_or_else(unknown)
    }

    /// The row as every project has it, whatever this project or machine puts over it.
    pub(super) fn base_row(&self, key: &RowKey) -> Option<&Phase> {
        self.phase(self.file.text(&[key.kind.section(), &key.name])?)
    }

    /// The names to try for `agent`, best first.
    pub(super) fn preferences<'a>(&'a self, runs_on: &'a RunsOn, agent: &str) -> &'a [String] {
        match runs_on {
            RunsOn::Model(model) => std::slice::from_ref(model),
            RunsOn::Tier(tier) => {
                let list = self.tiers.get(tier).and_then(|lists| lists.get(agent).or_else(|| lists.get(ANY_AGENT)));
                list.map_or(&[], Vec::as_slice)
            }
        }
    }

    /// Adds each entry of `section`, layer by layer. A bad entry leaves the earlier one of that name in place.
    fn merge(
        &mut self,
        layers: &[(Layer, &Object)],
        section: &str,
        add: impl Fn(&mut Self, Layer, &str, &Value) -> Result<(), Invalid>,
    ) {
        for (layer, object) in layers {
            match object.get(section) {
                None => {}
                Some(Value::Object(entries)) => {
                    for (name, value) in entries {
                        if let Err(reason) = add(self, *layer, name, value) {
                            self.problems.push(format!("{layer}: {section}.{name} is ignored: {reason}"));
                        }
                    }
                }
                Some(_) => self.problems.push(format!("{layer}: {section} is ignored: it must be an object")),
            }
        }
    }

    fn add_tier(&mut self, _: Layer, name: &str, value: &Value) -> Result<(), Invalid> {
        let list = |agent: &str, models| Some((agent.to_owned(), document::names(models)?));
        let lists: Option<Vec<_>> = match value {
            Value::Object(by_agent) => by_agent.iter().map(|(agent, models)| list(agent, models)).collect(),
            models => list(ANY_AGENT, models).map(|list| vec![list]),
        };
        let lists = lists.ok_or_else(|| Invalid("it must give each agent a list of model names".into()))?;
        self.tiers.entry(name.to_owned()).or_default().extend(lists);
        Ok(())
    }

    /// What an entry leaves out stays as the earlier layer has it.
    fn add_phase(&mut self, layer: Layer, name: &str, value: &Value) -> Result<(), Invalid> {
        let field = |key| super::runtime::name_in(value, key);
        let runs_on = match (field("tier")?, field("model")?) {
            (Some(_), Some(_)) => return Err(Invalid("it has both a tier and a model. Keep one".into())),
            (Some(tier), None) if !self.tiers.contains_key(&tier) => {
                let tiers: Vec<_> = self.tiers.keys().map(String::as_str).collect();
                return Err(Invalid(format!("there is no tier {tier:?}. The tiers are {}", tiers.join(", "))));
            }
            (tier, model) => tier.map(RunsOn::Tier).or(model.map(RunsOn::Model)),
        };
        let effort = field("effort")?.map(|effort| match effort::level(&effort) {
            Some(level) => Ok(effort::LEVELS[level].to_owned()),
            None => {
                Err(Invalid(format!("there is no effort {effort:?}. The efforts are {}", effort::LEVELS.join(", "))))
            }
        });
        let effort = effort.transpose()?;
        if runs_on.is_none() && effort.is_none() {
            return Err(Invalid("it needs a tier, a model or an effort".into()));
        }
        let about = value.get("about").and_then(Value::as_str).map(|about| about.chars().take(120).collect());
        match self.phases.iter_mut().find(|phase| phase.name == name) {
            Some(phase) => {
                phase.runs_on = runs_on.or(phase.runs_on.take());
                phase.effort = effort.or(phase.effort.take());
                phase.about = about.unwrap_or(std::mem::take(&mut phase.about));
                phase.layer = layer;
            }
            None => {
                let about = about.unwrap_or_default();
                self.phases.push(Phase { name: name.to_owned(), runs_on, effort, about, layer });
            }
        }
        Ok(())
    }

    fn add_row(&mut self, layer: Layer, key: RowKey, value: &Value) -> Result<(), Invalid> {
        match value {
            // TOML has no null.
            Value::Null | Value::Bool(false) => self.rows.remove(&key),
            Value::String(phase) => {
                let phase = self.known_phase(phase)?.name.clone();
                self.rows.insert(key, (phase, layer))
            }
            _ => return Err(Invalid("it must be the name of a phase".into())),
        };
        Ok(())
    }
}

impl std::fmt::Display for Layer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::BuiltIn => "built in",
            Self::File => "routing.json",
            Self::Project => "this project in routing.json",
            Self::Machine => "config.toml",
        })
    }
}

impl std::fmt::Display for RunsOn {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Tier(tier) => write!(formatter, "tier {tier}"),
            Self::Model(model) => write!(formatter, "model {model}"),
        }
    }
}
