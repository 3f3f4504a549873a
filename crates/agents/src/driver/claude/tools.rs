//! What Claude Code's tools do.

use std::path::Path;

use sayso_core::agent::Action;
use serde_json::Value;

use crate::action;
use crate::driver::{items, text};

/// The tools of a read-only turn. A sub-agent's tools pass the same check.
const LOOKING: &str = "Read Grep Glob LSP WebFetch WebSearch ToolSearch Task Agent Skill AskUserQuestion ListAgents \
    TodoWrite TaskCreate TaskGet TaskUpdate TaskList ReportFindings ListMcpResourcesTool ReadMcpResourceTool";

pub(super) fn action(name: &str, input: &Value, project: &Path) -> Action {
    recognised(name, input, project).unwrap_or_else(|| action::other(name, input))
}

fn recognised(name: &str, input: &Value, project: &Path) -> Option<Action> {
    let argument = |key: &str| input[key].as_str();
    let edit = |change| Action::Edit { changes: vec![change] };
    Some(match name {
        "Bash" | "Monitor" => action::command(argument("command")?, None, project),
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

/// Whether the call can change nothing. An isolated sub-agent would create a worktree.
pub(super) fn only_looks(name: &str, input: &Value) -> bool {
    LOOKING.split_whitespace().any(|tool| tool == name) && input["isolation"].is_null()
}

/// Whether it is a command that stays within its turn and its sandbox.
pub(super) fn runs_and_ends(name: &str, input: &Value) -> bool {
    name == "Bash" && input["run_in_background"] != true && !leaves_sandbox(name, input)
}

pub(super) fn leaves_sandbox(name: &str, input: &Value) -> bool {
    let is_command = matches!(name, "Bash" | "Monitor");
    let asks_for_more = input["dangerouslyDisableSandbox"] == true || !items(&input["allowed_domains"]).is_empty();
    name == "SandboxNetworkAccess" || (is_command && asks_for_more)
}

/// The text of a tool's result, which is a string or a list of parts.
pub(super) fn output(content: &Value) -> String {
    let parts = items(content).iter().map(|part| text(&part["text"]));
    content.as_str().into_iter().chain(parts).collect::<Vec<_>>().join("\n")
}
