//! What Claude Code's tools do.

use std::path::Path;

use sayso_core::agent::Action;
use serde_json::Value;

use crate::action;
use crate::driver::{items, text};

/// The tools of a read-only turn. A sub-agent's tools pass the same check.
const LOOKING: &[&str] =
    &["Read", "Grep", "Glob", "WebFetch", "WebSearch", "ToolSearch", "Task", "Agent", "AskUserQuestion"];

pub(super) fn action(name: &str, input: &Value, project: &Path) -> Action {
    recognised(name, input, project).unwrap_or_else(|| action::other(name, input))
}

fn recognised(name: &str, input: &Value, project: &Path) -> Option<Action> {
    let argument = |key: &str| input[key].as_str();
    let edit = |change| Action::Edit { changes: vec![change] };
    Some(match name {
        "Bash" => action::command(argument("command")?, None, project),
        "Write" => edit(action::change(project, argument("file_path")?, None, argument("content")?)),
        "Edit" => {
            edit(action::change(project, argument("file_path")?, argument("old_string"), argument("new_string")?))
        }
        "MultiEdit" => {
            let mut change = action::touched(project, argument("file_path")?);
            let diff = |edit: &Value| action::diff(text(&edit["old_string"]), text(&edit["new_string"]));
            change.diff = items(&input["edits"]).iter().map(diff).collect();
            edit(change)
        }
        "NotebookEdit" => {
            edit(action::change(project, argument("notebook_path")?, Some(""), text(&input["new_source"])))
        }
        "Read" => Action::Read { path: action::resolved(project, argument("file_path")?) },
        "Grep" | "Glob" => Action::Search { query: argument("pattern")?.to_owned() },
        "WebSearch" => Action::Search { query: argument("query")?.to_owned() },
        "WebFetch" => Action::Fetch { url: argument("url")?.to_owned() },
        _ => return None,
    })
}

/// Whether the call that a hook describes can change nothing. An isolated sub-agent would create a worktree.
pub(super) fn only_looks(call: &Value) -> bool {
    LOOKING.contains(&text(&call["tool_name"])) && call["tool_input"]["isolation"].is_null()
}

/// The text of a tool's result, which is a string or a list of parts.
pub(super) fn output(content: &Value) -> String {
    let parts = items(content).iter().map(|part| text(&part["text"]));
    content.as_str().into_iter().chain(parts).collect::<Vec<_>>().join("\n")
}
