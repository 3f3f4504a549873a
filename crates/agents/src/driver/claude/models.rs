//! The models that Claude offers, and the one that it runs on when left to itself.

use sayso_core::agent::Model;
use serde_json::Value;

use crate::driver::{items, listed_model, some_text, text};
use crate::roster::Agent;

const MODEL_VARIABLE: &str = "ANTHROPIC_MODEL";

/// From the reply to `initialize`. `default` only points at a model, and would hide which one from a ban.
pub(super) fn offered(hello: &Value) -> Vec<Model> {
    let entries = items(&hello["models"]);
    let described = |entry: &Value| {
        let efforts = items(&entry["supportedEffortLevels"]).iter().filter_map(some_text).collect();
        if entry["value"] != "default" {
            return listed_model(text(&entry["value"]), text(&entry["displayName"]), efforts);
        }
        let is_alone = entries.iter().filter(|other| other["resolvedModel"] == entry["resolvedModel"]).count() == 1;
        listed_model(text(&entry["resolvedModel"]), "", efforts).filter(|_| is_alone)
    };
    entries.iter().filter_map(described).collect()
}

/// The model that the user has set for Claude, in its order of precedence. `settings` is the reply to `get_settings`.
pub(super) fn configured(agent: &Agent, settings: &Value) -> Option<String> {
    let mut words = agent.command.iter().flat_map(|word| word.splitn(2, '='));
    let flag = words.find(|word| *word == "--model").and_then(|_| words.next()).map(str::to_owned);
    flag.or_else(|| some_text(&settings["effective"]["env"][MODEL_VARIABLE]))
        .or_else(|| agent.variable(MODEL_VARIABLE)?.into_string().ok())
        .or_else(|| some_text(&settings["effective"]["model"]))
}
