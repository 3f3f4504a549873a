//! The routing table: its layers, its edits and the resolver.

mod drift;
mod edits;
mod layers;
mod repo_key;
mod resolver;
mod runtime;

use sayso_core::agent::Model;
use sayso_core::routing::{Document, Machine, Route, RowKey, STARTER, Table, Want, resolve};
use serde_json::{Value, json};

const REPO: &str = "example.com/team/app";

fn document(file: &Value) -> Document {
    Document::parse(&file.to_string()).unwrap()
}

/// A table for a directory whose repo key is [`REPO`].
fn layered(file: Value, machine: Value) -> Table {
    Table::new(document(&file), Some(REPO.into()), Machine(machine.as_object().unwrap().clone()))
}

fn table(file: Value) -> Table {
    layered(file, json!({}))
}

fn starter() -> Value {
    serde_json::from_str(STARTER).unwrap()
}

fn reviewer() -> RowKey {
    RowKey::specialist("reviewer")
}

fn model(id: &str, efforts: &[&str]) -> Model {
    Model { id: id.into(), name: id.into(), efforts: efforts.iter().map(|effort| effort.to_string()).collect() }
}

fn offer(ids: &[&str]) -> Vec<Model> {
    ids.iter().map(|id| model(id, &["low", "medium", "high", "xhigh", "max"])).collect()
}

/// "opus high", with "own" for what is left to the agent.
fn brief(route: Route) -> String {
    format!("{} {}", route.model.map_or("own".into(), |model| model.id), route.effort.unwrap_or("own".into()))
}

/// Where Claude runs a phase.
fn runs(table: &Table, phase: &str) -> String {
    let offered = offer(&["haiku", "sonnet", "opus", "fable"]);
    brief(resolve(table, &Want { agent: "claude", offered: &offered, phase: Some(phase), ..Want::default() }).unwrap())
}

/// A row's phase, and whether it is decided.
fn row(table: &Table, key: &RowKey) -> Option<(String, bool)> {
    table.row(key).map(|row| (row.phase, row.decided))
}
