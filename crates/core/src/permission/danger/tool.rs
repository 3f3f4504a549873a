//! Judges a tool by the verb in its name, and by any command, query or file among its arguments.

use serde_json::Value;

use super::verbs::{DESTROYING, parts, starts_reading};
use super::{Danger, database};
use crate::permission::place::Workspace;
use crate::permission::shell::Word;
use crate::permission::steps::Steps;
use crate::permission::touches::{Effect, Touch};
use crate::permission::{distinct, listed};

pub(in crate::permission) fn of_tool(name: &str, arguments: &str, workspace: Workspace) -> Vec<Danger> {
    let is_harmful = |name: &str| parts(name).iter().any(|it| listed(DESTROYING, it) || listed("publish deploy", it));
    // The name of its server comes first, and says nothing of what it does.
    let own = name.rsplit("__").next().unwrap_or(name);
    let only_looks = starts_reading(own) && !parts(own).iter().any(|part| part == "and");
    let writes = parts(own).iter().any(|part| listed("write edit save move copy create", part));
    let mut dangers = Vec::from_iter((is_harmful(own) && !only_looks).then_some(Danger::Tool));
    let arguments: Value = serde_json::from_str(arguments).unwrap_or_default();
    for (key, value) in arguments.as_object().into_iter().flatten() {
        match (key.as_str(), value.as_str()) {
            ("command" | "cmd" | "script", Some(command)) => {
                dangers.extend(Steps::new(command, None, workspace).dangers())
            }
            ("sql" | "statement", Some(text)) if database::destroys(text) => dangers.push(Danger::Database),
            ("query", Some(text)) if !own.contains("search") && database::is_destroying_statement(text) => {
                dangers.push(Danger::Database);
            }
            ("method" | "action" | "operation", Some(verb)) if is_harmful(verb) => dangers.push(Danger::Tool),
            ("path" | "file_path" | "destination", Some(path)) if writes => {
                let touch =
                    Touch { spot: workspace.find(&Word::plain(path), workspace.root), effect: Effect::Replaces };
                dangers.extend(touch.is_beyond_undo(workspace).then_some(Danger::Overwrites));
            }
            _ => {}
        }
    }
    distinct(dangers)
}
